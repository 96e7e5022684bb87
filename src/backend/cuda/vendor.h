/* The CUDA runtime's names, for backend/gpu. */
#ifndef GPUGAUGE_BACKEND_CUDA_VENDOR_H
#define GPUGAUGE_BACKEND_CUDA_VENDOR_H

#include <cuda_runtime_api.h>

#include "backend/cuda/mps.h"

#define GPU(name) cuda##name
#define GPU_OUT_OF_MEMORY cudaErrorMemoryAllocation
#define GPU_ALLOCATE_PINNED(buffer, bytes) cudaHostAlloc(buffer, bytes, cudaHostAllocDefault)
#define GPU_RELEASE_PINNED cudaFreeHost
#define GPU_EVENT_FLAGS cudaEventDefault
#define GPU_UPLOAD_GRAPH cudaGraphUpload

typedef cudaError_t gpu_status;
typedef cudaStream_t gpu_stream;
typedef cudaEvent_t gpu_event;

struct vendor_session {
    void *nvml_device;
    struct mps mps;
    struct profiler *profiler;
    size_t own_persisting_limit; /* to put back after a launch with an access window */
};

#endif
