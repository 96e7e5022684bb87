/* The records of an NVIDIA GPU, from NVML. */
#ifndef GPUGAUGE_BACKEND_CUDA_NVML_RECORDS_H
#define GPUGAUGE_BACKEND_CUDA_NVML_RECORDS_H

#include <stddef.h>

#include "device/records.h"

/* As in struct backend. */
C_LINKAGE void nvml_read_records(const struct device *device, struct gpu_records *records);
C_LINKAGE size_t nvml_find_lost(const struct device *listed, size_t count, struct lost_gpu *lost,
                                size_t capacity);

/* For when CUDA does not start. Each replaces the error only if it finds a cause: that a GPU is
 * lost, or that all have MIG on. */
C_LINKAGE void nvml_blame_lost(struct error *error);
C_LINKAGE bool nvml_explain_mig(struct error *error);

#endif
