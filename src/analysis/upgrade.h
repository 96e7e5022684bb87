/* The one place that knows what the files of earlier releases lack. */
#ifndef GPUGAUGE_ANALYSIS_UPGRADE_H
#define GPUGAUGE_ANALYSIS_UPGRADE_H

#include "result/result.h"

/* Makes a report that was read like one of this release, with what its benchmarks know of it. Fails
 * only if memory is out. */
bool report_upgrade(struct report *report, struct error *error);

#endif
