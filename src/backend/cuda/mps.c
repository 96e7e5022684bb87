#include "backend/cuda/mps.h"

#include "backend/cuda/nvml.h"
#include "base/arithmetic.h"

/* On an H100, the server and the driver hold 75 MiB, and a client without any data holds 274 MiB
 * with half of the units and 516 MiB with all. */
#define MOST_BYTES_WITHOUT_A_CLIENT (100 * MIB)

struct mps mps_find(const struct device *device, enum tristate enabled)
{
    struct mps mps = {
        .nvml_device = nvml_find_instance(device),
        .is_client = enabled == TRISTATE_YES,
        .in_container = nvml_may_miss_processes(),
    };
    size_t clients = 0;
    if (enabled == TRISTATE_UNKNOWN && nvml_count_mps_clients(mps.nvml_device, &clients))
        mps.is_client = clients > 0;
    return mps;
}

/* The driver does not say which clients are at work, so an idle one counts too. */
const char *mps_suspicion(const struct mps *mps)
{
    if (!mps->is_client)
        return NULL;
    size_t clients = 0;
    uint64_t unlisted_bytes = 0;
    if (!nvml_count_mps_clients(mps->nvml_device, &clients) ||
        (mps->in_container && !nvml_unlisted_bytes(mps->nvml_device, &unlisted_bytes)))
        return "another process may be using the GPU through MPS, and NVML (libnvidia-ml.so.1) "
               "cannot tell; run where nvidia-smi lists processes, or without MPS";
    if (clients > 1)
        return "another process is using the GPU through MPS; stop it, or choose another GPU with "
               "--device";
    if (unlisted_bytes > MOST_BYTES_WITHOUT_A_CLIENT)
        return "another process, outside this container, holds GPU memory and may be using the GPU "
               "through MPS; stop it, or run on the host";
    return NULL;
}
