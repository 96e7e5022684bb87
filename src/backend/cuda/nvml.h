/* Reads GPU state through NVML, where the driver has it. Changes no setting. */
#ifndef GPUGAUGE_BACKEND_CUDA_NVML_H
#define GPUGAUGE_BACKEND_CUDA_NVML_H

#include <stddef.h>

#include "base/linkage.h"
#include "device/backend.h"

/* NVML's handle for the GPU, or NULL, which the readers accept. */
C_LINKAGE void *nvml_find(const struct device *device);
/* Likewise, but for a MIG instance its own handle, which knows its processes and its memory. */
C_LINKAGE void *nvml_find_instance(const struct device *device);

/* These leave alone what they cannot read. */
C_LINKAGE void nvml_driver_version(char *version, size_t size);
C_LINKAGE void nvml_read_throttle(void *handle, struct gpu_state *state);
C_LINKAGE void nvml_read_state(void *handle, struct gpu_state *state);
C_LINKAGE void nvml_read_link(void *handle, struct pcie_state *link);

/* As in struct backend. */
C_LINKAGE bool nvml_read_company(const struct device *device, struct company *company);
C_LINKAGE double nvml_link_traffic(void *handle);

/* From a container, newer drivers list only the processes inside it. The others show as memory in
 * use that no listed process holds. */
C_LINKAGE bool nvml_may_miss_processes(void);
/* These return false where NVML cannot tell. */
C_LINKAGE bool nvml_count_mps_clients(void *handle, size_t *count);
C_LINKAGE bool nvml_unlisted_bytes(void *handle, uint64_t *bytes);

#endif
