/* What CUDA needs for a launch: the kernel's settings, clusters and the access window. */
#include "backend/gpu/runtime.h"
#include "base/arithmetic.h"

#if CUDART_VERSION >= 11080

#define LARGE_CLUSTERS cudaFuncAttributeNonPortableClusterSizeAllowed

/* Clusters come first, since they alone matter to occupancy. */
static cudaLaunchConfig_t configure(const struct step *launch, cudaLaunchAttribute attributes[3],
                                    cudaStream_t stream)
{
    unsigned count = 0;
    if (launch->mode.cluster_blocks > 0)
        attributes[count++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeClusterDimension,
                                  .val.clusterDim = {launch->mode.cluster_blocks, 1, 1}};
    if (launch->mode.is_cooperative)
        attributes[count++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    if (launch->mode.is_dependent)
        attributes[count++] =
            (cudaLaunchAttribute){.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                  .val.programmaticStreamSerializationAllowed = 1};
    return (cudaLaunchConfig_t){.gridDim = {launch->blocks, 1, 1},
                                .blockDim = {launch->threads, 1, 1},
                                .dynamicSmemBytes = launch->shared_bytes,
                                .stream = stream,
                                .attrs = attributes,
                                .numAttrs = count};
}

cudaError_t vendor_launch(const struct step *launch, void **arguments, cudaStream_t stream)
{
    cudaLaunchAttribute attributes[3];
    const cudaLaunchConfig_t config = configure(launch, attributes, stream);
    return cudaLaunchKernelExC(&config, gpu_kernel(launch), arguments);
}

static cudaError_t count_clusters(const struct step *launch, int *count)
{
    cudaLaunchAttribute attributes[3];
    cudaLaunchConfig_t config = configure(launch, attributes, NULL);
    config.numAttrs = 1;
    const cudaError_t status = cudaOccupancyMaxActiveClusters(count, gpu_kernel(launch), &config);
    if (status != cudaErrorInvalidClusterSize)
        return status;
    (void)cudaGetLastError();
    *count = 0;
    return cudaSuccess;
}

#else /* These toolkits build no code that has clusters or dependent launches. */

#define LARGE_CLUSTERS cudaFuncAttributeMax
#define count_clusters(launch, count) cudaErrorNotSupported

cudaError_t vendor_launch(const struct step *launch, void **arguments, cudaStream_t stream)
{
    (void)launch, (void)arguments, (void)stream;
    return cudaErrorNotSupported;
}

#endif

static bool set_access_window(struct session *session, void *start, size_t bytes,
                              struct error *error)
{
    const cudaStreamAttrValue value = {.accessPolicyWindow = {
                                           .base_ptr = start,
                                           .num_bytes = bytes,
                                           .hitRatio = 1,
                                           .hitProp = cudaAccessPropertyPersisting,
                                           .missProp = cudaAccessPropertyStreaming,
                                       }};
    return GPU_CALL(session,
                    cudaStreamSetAttribute(session->queues[MAIN_QUEUE],
                                           cudaStreamAttributeAccessPolicyWindow, &value),
                    error);
}

static bool set_attribute(struct session *session, const struct step *launch,
                          enum cudaFuncAttribute attribute, int value, struct error *error)
{
    return GPU_CALL(session, cudaFuncSetAttribute(gpu_kernel(launch), attribute, value), error);
}

bool vendor_before_launch(struct session *session, const struct step *launch, struct error *error)
{
    const int carve_out =
        launch->shared_bytes > 0 ? cudaSharedmemCarveoutDefault : cudaSharedmemCarveoutMaxL1;
    /* A kernel gets more than 48 KiB, or clusters of more than 8 blocks, only on request. */
    if (!set_attribute(session, launch, cudaFuncAttributePreferredSharedMemoryCarveout, carve_out,
                       error) ||
        (launch->shared_bytes > 48 * KIB &&
         !set_attribute(session, launch, cudaFuncAttributeMaxDynamicSharedMemorySize,
                        (int)launch->shared_bytes, error)) ||
        (launch->mode.cluster_blocks > 8 &&
         !set_attribute(session, launch, LARGE_CLUSTERS, 1, error)))
        return false;
    if (launch->persisting_bytes == 0)
        return true;
    const enum cudaLimit limit = cudaLimitPersistingL2CacheSize;
    const size_t set_aside =
        (size_t)smaller(2 * launch->persisting_bytes, session->device.geometry.persisting_bytes);
    return GPU_CALL(session, cudaDeviceGetLimit(&session->vendor.own_persisting_limit, limit),
                    error) &&
           GPU_CALL(session, cudaDeviceSetLimit(limit, set_aside), error) &&
           set_access_window(session, launch->memory.buffer[0], (size_t)launch->persisting_bytes,
                             error);
}

bool vendor_after_launch(struct session *session, const struct step *launch, struct error *error)
{
    if (launch->persisting_bytes == 0)
        return true;
    /* Each step is tried, whatever became of the others. */
    const bool window_closed = set_access_window(session, NULL, 0, error);
    const bool lines_freed = GPU_CALL(session, cudaCtxResetPersistingL2Cache(), error);
    return GPU_CALL(session,
                    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize,
                                       session->vendor.own_persisting_limit),
                    error) &&
           window_closed && lines_freed;
}

bool vendor_occupancy(struct session *session, const struct step *launch,
                      struct occupancy *occupancy, struct error *error)
{
    const uint32_t cluster = launch->mode.cluster_blocks;
    struct cudaFuncAttributes code;
    int count = 0;
    if (!GPU_CALL(session, cudaFuncGetAttributes(&code, gpu_kernel(launch)), error) ||
        !gpu_check(session,
                   cluster > 0 ? count_clusters(launch, &count)
                               : cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                                     &count, gpu_kernel(launch), (int)launch->threads,
                                     launch->shared_bytes),
                   "finding the resident blocks", error))
        return false;
    occupancy->registers = (uint32_t)code.numRegs;
    occupancy->resident_blocks =
        (uint32_t)count * (cluster > 0 ? cluster : session->device.geometry.units);
    return true;
}
