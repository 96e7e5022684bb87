/* The process that examines one GPU. */
#ifndef GPUGAUGE_HEALTH_WORKER_H
#define GPUGAUGE_HEALTH_WORKER_H

#include "health/health.h"

/* Without a device, it lists the GPUs and then examines the first, which saves one start of the
 * runtime. */
void worker_run(const struct examination *examination, const struct device *device, int channel);

#endif
