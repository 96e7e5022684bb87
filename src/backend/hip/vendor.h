/* The HIP runtime's names, for backend/gpu. */
#ifndef GPUGAUGE_BACKEND_HIP_VENDOR_H
#define GPUGAUGE_BACKEND_HIP_VENDOR_H

#include <hip/hip_runtime_api.h>

#define GPU(name) hip##name
#define GPU_OUT_OF_MEMORY hipErrorOutOfMemory
#define GPU_ALLOCATE_PINNED(buffer, bytes) hipHostMalloc(buffer, bytes, hipHostMallocDefault)
#define GPU_RELEASE_PINNED hipHostFree

typedef hipError_t gpu_status;
typedef hipStream_t gpu_stream;
typedef hipEvent_t gpu_event;

#ifdef __HIP_PLATFORM_NVIDIA__

#include "backend/cuda/mps.h"

#define GPU_EVENT_FLAGS hipEventDefault
#define GPU_UPLOAD_GRAPH(graph, stream) hipCUDAErrorTohipError(cudaGraphUpload(graph, stream))

struct vendor_session {
    void *nvml_device;
    struct mps mps;
};

#else

#include "device/amdgpu_neighbours.h"

/* A default event carries a fence that writes back and invalidates caches. HIP 5.2 has no flag
 * that leaves it out. */
#ifdef hipEventDisableSystemFence
#define GPU_EVENT_FLAGS hipEventDisableSystemFence
#else
#define GPU_EVENT_FLAGS hipEventDefault
#endif

/* HIP 5.2 lacks the call. */
#define GPU_UPLOAD_GRAPH(graph, stream) hipSuccess

/* Processes run side by side, so a ping would find none, and its fence would spoil the caches. */
#define GPU_WITHOUT_PINGS

struct vendor_session {
    struct amdgpu_watch watch;
    struct amdgpu_slowdowns slowdowns;
};

#endif

#endif
