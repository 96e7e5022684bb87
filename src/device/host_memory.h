/* How much memory a GPU may take that uses the host's. */
#ifndef GPUGAUGE_DEVICE_HOST_MEMORY_H
#define GPUGAUGE_DEVICE_HOST_MEMORY_H

#include "base/linkage.h"
#include "device/device.h"

/* What to set `free_bytes` to, given what the runtime calls free. That stays as it is for a GPU
 * with memory of its own. `root` is "" but in tests. */
C_LINKAGE uint64_t host_memory_free_bytes(const char *root, const struct geometry *geometry,
                                          uint64_t runtime_free_bytes);

#endif
