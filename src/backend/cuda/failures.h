/* Why CUDA fails, and who is to blame. vendor_failure of backend/gpu/runtime.h is here too. */
#ifndef GPUGAUGE_BACKEND_CUDA_FAILURES_H
#define GPUGAUGE_BACKEND_CUDA_FAILURES_H

#include "base/error.h"
#include "base/text.h"

/* "CUDA 13.0" */
struct phrase cuda_version(int version);

/* Gives the number of GPUs, and the version of CUDA that the driver has. */
bool cuda_start(int *count, int *driver, struct error *error);

#endif
