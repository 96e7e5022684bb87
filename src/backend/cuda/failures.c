#include "backend/cuda/failures.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/cuda/nvml_records.h"
#include "backend/gpu/runtime.h"
#include "base/arithmetic.h"
#include "device/host_limits.h"
#include "device/sysfs.h"

struct phrase cuda_version(int version)
{
    struct phrase phrase;
    TEXT_SET(phrase.text, "CUDA %d.%d", version / 1000, version % 1000 / 10);
    return phrase;
}

static int is_compatibility_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    (void)context;
    return strstr(library->dlpi_name, "/libcuda.so") && strstr(library->dlpi_name, "/compat/");
}

static bool explain_mismatch(struct error *error)
{
    /* That library is this process's own choice, so other jobs may still start. */
    if (dl_iterate_phdr(is_compatibility_library, NULL))
        return FAIL(error, EXIT_CANNOT_RUN,
                    "the libcuda of cuda-compat does not match the driver; take it out of the "
                    "library path");
    return BLAME(error, CULPRIT_GPU,
                 "libcuda and the driver do not match; reboot the node, and if that does not "
                 "help, install the driver again");
}

/* CUDA gives any of these errors when it runs out of files or addresses. */
static bool explain_shortage(cudaError_t status, const char *call, struct error *error)
{
    error_set(error, EXIT_CANNOT_RUN, "%s failed: %s", call, cudaGetErrorString(status));
    if (host_limits_explain(error))
        return false;
    if (status == cudaErrorDevicesUnavailable)
        return BLAME(error, CULPRIT_NEIGHBOUR,
                     "the GPU is in exclusive use or closed to compute; see nvidia-smi");
    if (status == cudaErrorMemoryAllocation)
        return BLAME(error, CULPRIT_NEIGHBOUR,
                     "the GPU's memory is full; nvidia-smi shows which processes hold it");
    TEXT_APPEND(error->message, "; see nvidia-smi, and Xid messages in the kernel log");
    return false;
}

bool vendor_failure(const struct session *session, cudaError_t status, const char *call,
                    struct error *error)
{
    (void)cudaGetLastError();
    const char *architecture = session ? session->device.geometry.architecture : "ARCH";
    switch (status) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
        return FAIL(error, EXIT_CANNOT_RUN,
                    "this build has no kernel for this GPU (%s); configure --with-cuda-arch=%s",
                    architecture, architecture);
    case cudaErrorLaunchTimeout:
        return FAIL(error, EXIT_CANNOT_RUN,
                    "the display's watchdog stopped %s; try less work per launch", call);
    case cudaErrorSystemNotReady:
        return BLAME(error, CULPRIT_GPU,
                     "the GPUs' fabric is not ready; start nvidia-fabricmanager, and see its log");
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return explain_mismatch(error);
    case cudaErrorMpsConnectionFailed:
    case cudaErrorMpsRpcFailure:
    case cudaErrorMpsServerNotReady:
        return FAIL(error, EXIT_CANNOT_RUN, "%s failed: %s; see the MPS server's log", call,
                    cudaGetErrorString(status));
    case cudaErrorMpsMaxClientsReached:
    case cudaErrorMpsMaxConnectionsReached:
        return BLAME(error, CULPRIT_NEIGHBOUR,
                     "the MPS server has no room for another client; try again when one has ended");
    /* The kernels are known to be right, so only the GPU can have made one of them fail. But under
     * MPS, the fault of one client is reported to all. */
    case cudaErrorIllegalAddress:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
        if (session && session->vendor.mps.is_client)
            return FAIL(error, EXIT_CANNOT_RUN,
                        "%s failed, perhaps through another client of MPS: %s; try without MPS",
                        call, cudaGetErrorString(status));
        __attribute__((fallthrough));
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
        return BLAME(error, CULPRIT_GPU,
                     "%s failed: %s; see nvidia-smi, and Xid messages in the kernel log", call,
                     cudaGetErrorString(status));
    default:
        return explain_shortage(status, call, error);
    }
}

/* The kernel's driver may have GPUs that CUDA does not find. It answers EIO for one that it could
 * not start; any other answer may come from this process's permissions. */
static bool explain_no_device(struct error *error)
{
    glob_t gpus = sysfs_find(SYSTEM_ROOT "/proc/driver/nvidia/gpus/*/information");
    error_set(error, EXIT_NO_GPU, "the driver finds no GPU");
    for (size_t i = 0; i < gpus.gl_pathc && error->culprit != CULPRIT_GPU; i++) {
        const struct sysfs_file information = sysfs_read("%s", gpus.gl_pathv[i]);
        const char *minor = strstr(information.text, "Device Minor:");
        struct phrase path;
        TEXT_SET(path.text, SYSTEM_ROOT "/dev/nvidia%lu",
                 minor ? strtoul(minor + strlen("Device Minor:"), NULL, 10) : 0);
        const int file = open(path.text, O_RDWR | O_CLOEXEC);
        const int cause = file < 0 ? errno : 0;
        if (cause == EIO)
            (void)BLAME(error, CULPRIT_GPU,
                        "the driver cannot start %s; see NVRM messages in the kernel log",
                        path.text);
        else
            error_set(error, EXIT_CANNOT_RUN, "CUDA cannot use %s: %s", path.text,
                      file < 0 ? strerror(cause) : "see nvidia-smi, and the kernel log");
        if (file >= 0)
            close(file);
    }
    globfree(&gpus);
    return false;
}

static bool explain_variables(cudaError_t status, struct error *error)
{
    const char *order = getenv("CUDA_DEVICE_ORDER");
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (status == cudaErrorInvalidDevice && order && strcmp(order, "PCI_BUS_ID") != 0 &&
        strcmp(order, "FASTEST_FIRST") != 0)
        error_set(
            error, EXIT_CANNOT_RUN,
            "CUDA_DEVICE_ORDER=%.64s is refused; use PCI_BUS_ID or FASTEST_FIRST, in capitals",
            order);
    else if (status == cudaErrorInvalidDevice && visible)
        error_set(error, EXIT_CANNOT_RUN,
                  "CUDA_VISIBLE_DEVICES=%.64s is refused; name each GPU once, and in one way",
                  visible);
    else if (status == cudaErrorNoDevice && visible)
        error_set(error, EXIT_NO_GPU, "the driver finds no GPU; check CUDA_VISIBLE_DEVICES");
    else
        return false;
    return true;
}

bool cuda_start(int *count, int *driver, struct error *error)
{
    if (!GPU_CALL(NULL, cudaDriverGetVersion(driver), error))
        return false;
    const cudaError_t status = cudaGetDeviceCount(count);
    /* The runtime has one status for no driver and for an old one. */
    if (*driver == 0 || status == cudaErrorStubLibrary) {
        error_set(error, EXIT_NO_GPU, "no NVIDIA driver is installed (libcuda.so.1)");
        if (access(SYSTEM_ROOT "/proc/driver/nvidia/gpus", F_OK) == 0)
            error->has_unseen_gpus = !host_limits_explain(error);
        return false;
    }
    if (status == cudaErrorInsufficientDriver)
        return FAIL(error, EXIT_CANNOT_RUN,
                    "the NVIDIA driver is too old: it has %s and this build needs %s; update it, "
                    "or build with an older toolkit",
                    cuda_version(*driver).text, cuda_version(CUDART_VERSION).text);
    if (status == cudaSuccess)
        return true;
    if (status == cudaErrorNoDevice)
        (void)explain_no_device(error);
    else
        (void)vendor_failure(NULL, status, "starting CUDA", error);
    /* A job that was given other GPUs does not answer for a broken one. But a GPU that has fallen
     * off the bus can keep CUDA from starting on any. */
    if (!nvml_explain_mig(error) && !explain_variables(status, error) &&
        error->culprit != CULPRIT_GPU)
        nvml_blame_lost(error);
    return false;
}
