/* The records of an AMD GPU, from sysfs. Changes no setting. */
#ifndef GPUGAUGE_DEVICE_AMDGPU_RECORDS_H
#define GPUGAUGE_DEVICE_AMDGPU_RECORDS_H

#include "device/amdgpu_state.h"
#include "device/records.h"

/* Leaves alone what it cannot read. */
void amdgpu_read_records(const char *root, const struct device *device,
                         struct gpu_records *records);

/* As `find_lost` in struct backend. `root` is as in device/kfd.h. */
size_t amdgpu_find_lost(const char *root, const struct device *listed, size_t count,
                        struct lost_gpu *lost, size_t capacity);

#endif
