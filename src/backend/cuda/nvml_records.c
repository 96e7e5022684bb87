#include "backend/cuda/nvml_records.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/cuda/nvml.h"
#include "backend/cuda/nvml_calls.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "device/host_limits.h"

enum {
    NVML_ERROR_NOT_SUPPORTED = 3,
    NVML_ERROR_INSUFFICIENT_POWER = 8,
    NVML_ERROR_IRQ_ISSUE = 11,
    NVML_ERROR_GPU_IS_LOST = 15,
    NVML_ERROR_RESET_REQUIRED = 16,
    NVML_ERROR_UNKNOWN = 999,
};
enum { NVML_CORRECTED = 0, NVML_UNCORRECTED = 1, NVML_VOLATILE_ECC = 0 };
enum { NVML_FI_DEV_GET_GPU_RECOVERY_ACTION = 230 };

/* nvmlEccSramErrorStatus_v1_t */
struct sram_status {
    unsigned version;
    unsigned long long counts[11];
    unsigned threshold_exceeded;
};

/* nvmlPciInfo_t */
struct pci_info {
    char legacy_address[16];
    unsigned domain, bus, device, device_id, subsystem_id;
    char address[32];
};

typedef int errors_function(void *handle, unsigned type, unsigned period,
                            unsigned long long *count);
typedef int rows_function(void *handle, unsigned *corrected, unsigned *uncorrected,
                          unsigned *pending, unsigned *failed);
typedef int sram_function(void *handle, struct sram_status *status);
typedef int count_function(unsigned *count);
typedef int index_function(unsigned index, void **handle);
typedef int find_function(const char *address, void **handle);
typedef int text_function(void *handle, char *text, unsigned size);
typedef int pci_function(void *handle, struct pci_info *info);
typedef const char *message_function(int status);

static double error_count(void *handle, unsigned type)
{
    unsigned long long count = 0;
    return CALL(errors_function, "nvmlDeviceGetTotalEccErrors", handle, type, NVML_VOLATILE_ECC,
                &count)
               ? (double)count
               : NAN;
}

/* Ampere and later remap rows; earlier GPUs retire pages, and keep no record of a failure. */
static void read_repairs(void *handle, struct gpu_records *records)
{
    unsigned rows[2] = {0, 0};
    unsigned pending = 0;
    unsigned failed = 0;
    if (CALL(rows_function, "nvmlDeviceGetRemappedRows", handle, &rows[0], &rows[1], &pending,
             &failed)) {
        records->values[RECORD_REMAP_PENDING] = pending != 0;
        records->values[RECORD_REMAP_FAILED] = failed != 0;
    } else if (CALL(value_function, "nvmlDeviceGetRetiredPagesPendingStatus", handle, &pending)) {
        records->values[RECORD_REMAP_PENDING] = pending != 0;
        records->not_kept[RECORD_REMAP_FAILED] = true;
    }
    struct sram_status sram = {.version = sizeof sram | 1U << 24};
    const int status = STATUS_OF(sram_function, "nvmlDeviceGetSramEccErrorStatus", handle, &sram);
    if (status == NVML_SUCCESS)
        records->values[RECORD_SRAM_WORN] = sram.threshold_exceeded != 0;
    records->not_kept[RECORD_SRAM_WORN] = status == NVML_ERROR_NOT_SUPPORTED;
}

static void read_recovery(void *handle, struct gpu_records *records)
{
    /* Only a reset or a reboot is asked for because the GPU is broken. */
    static const struct {
        const char *text;
        bool is_fault;
    } actions[] = {
        {"", false},
        {"a reset of the GPU", true},
        {"a reboot of the node", true},
        {"an end to its peer-to-peer work", false},
        {"a reset of the GPU, once its work has ended", true},
        {"a recovery of the IMEX domain", false},
    };
    const double action = nvml_field(handle, NVML_FI_DEV_GET_GPU_RECOVERY_ACTION);
    if (isnan(action))
        return;
    const bool is_known = (size_t)action < COUNT_OF(actions);
    records->values[RECORD_NEEDS_RECOVERY] = action > 0;
    records->recovery_is_advice = !is_known || !actions[(size_t)action].is_fault;
    TEXT_SET(records->recovery, "%s",
             is_known ? actions[(size_t)action].text : "the action that 'nvidia-smi -q' shows");
}

/* CUDA may have no more than "unknown error" to say of a GPU that fell off the bus in the test. */
static void read_loss(const struct device *device, struct gpu_records *records)
{
    void *handle = NULL;
    unsigned power = 0;
    int status = STATUS_OF(find_function, "nvmlDeviceGetHandleByPciBusId_v2", device->pci, &handle);
    if (status == NVML_SUCCESS)
        status = STATUS_OF(value_function, "nvmlDeviceGetPowerUsage", handle, &power);
    if (status != NVML_ERROR_GPU_IS_LOST && status != NVML_ERROR_RESET_REQUIRED)
        return;
    records->values[RECORD_NEEDS_RECOVERY] = 1;
    records->recovery_is_advice = false;
    TEXT_SET(records->recovery, "%s",
             status == NVML_ERROR_GPU_IS_LOST ? "a reboot of the node, since it has lost the GPU"
                                              : "a reset of the GPU");
}

void nvml_read_records(const struct device *device, struct gpu_records *records)
{
    void *handle = nvml_find(device);
    unsigned value = 0;
    if (handle) {
        records->values[RECORD_UNCORRECTED_ERRORS] = error_count(handle, NVML_UNCORRECTED);
        records->values[RECORD_CORRECTED_ERRORS] = error_count(handle, NVML_CORRECTED);
        read_repairs(handle, records);
        read_recovery(handle, records);
        if (CALL(value_function, "nvmlDeviceGetPcieReplayCounter", handle, &value))
            records->values[RECORD_LINK_REPLAYS] = value;
    }
    read_loss(device, records);
}

static unsigned count_gpus(void)
{
    unsigned gpus = 0;
    return CALL(count_function, "nvmlDeviceGetCount_v2", &gpus) ? gpus : 0;
}

static unsigned count_gpus_with_mig(void)
{
    unsigned with_mig = 0;
    for (unsigned i = 0, gpus = count_gpus(); i < gpus; i++) {
        void *handle = NULL;
        unsigned mig = 0;
        unsigned pending = 0;
        with_mig += CALL(index_function, "nvmlDeviceGetHandleByIndex_v2", i, &handle) &&
                    CALL(mode_function, "nvmlDeviceGetMigMode", handle, &mig, &pending) && mig;
    }
    return with_mig;
}

/* Why CUDA may list fewer GPUs than the driver, or NULL. */
static const char *why_cuda_hides_some(void)
{
    if (count_gpus_with_mig() > 0)
        return "MIG is on in this node, and CUDA shows no instance of this GPU";
    if (getenv("CUDA_MPS_PIPE_DIRECTORY") || access("/tmp/nvidia-mps/control", F_OK) == 0)
        return "the MPS daemon does not serve this GPU";
    return NULL;
}

/* NVML answers "unknown error" for many a GPU that has fallen off the bus, but also when this
 * process runs out of files. */
static bool shows_broken_gpu(int status)
{
    return status == NVML_ERROR_GPU_IS_LOST || status == NVML_ERROR_RESET_REQUIRED ||
           status == NVML_ERROR_INSUFFICIENT_POWER || status == NVML_ERROR_IRQ_ISSUE ||
           (status == NVML_ERROR_UNKNOWN && !host_limits_are_tight());
}

static const char *message_of(int status)
{
    message_function *message = __extension__(message_function *) nvml_look_up("nvmlErrorString");
    return message ? message(status) : "no reason given";
}

void nvml_blame_lost(struct error *error)
{
    for (unsigned i = 0, gpus = count_gpus(); i < gpus; i++) {
        void *handle = NULL;
        const int status = STATUS_OF(index_function, "nvmlDeviceGetHandleByIndex_v2", i, &handle);
        if (shows_broken_gpu(status))
            (void)BLAME(error, CULPRIT_GPU,
                        "the driver cannot reach GPU %u of nvidia-smi (%s); see Xid messages in "
                        "the kernel log",
                        i, message_of(status));
    }
}

bool nvml_explain_mig(struct error *error)
{
    const unsigned with_mig = count_gpus_with_mig();
    if (error->culprit == CULPRIT_GPU || with_mig == 0 || with_mig < count_gpus() ||
        getenv("CUDA_VISIBLE_DEVICES") || host_limits_are_tight())
        return false;
    error_set(error, EXIT_CANNOT_RUN, "MIG is on, and CUDA finds no instance; see nvidia-smi -L");
    return true;
}

static bool is_listed(void *handle, const struct device *listed, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (nvml_find(&listed[i]) == handle)
            return true;
    return false;
}

static void describe_lost(void *handle, struct lost_gpu *lost)
{
    struct device *device = &lost->device;
    struct pci_info pci;
    (void)CALL(text_function, "nvmlDeviceGetName", handle, device->name, sizeof device->name);
    (void)CALL(text_function, "nvmlDeviceGetUUID", handle, device->uuid, sizeof device->uuid);
    if (CALL(pci_function, "nvmlDeviceGetPciInfo_v3", handle, &pci))
        TEXT_SET(device->pci, "%04x:%02x:%02x.0", pci.domain, pci.bus, pci.device);
    const char *why_hidden = why_cuda_hides_some();
    lost->is_hidden = why_hidden != NULL;
    TEXT_SET(lost->why, "%s",
             why_hidden ? why_hidden
                        : "the driver lists it, but CUDA cannot use it; see nvidia-smi, and Xid "
                          "messages in the kernel log");
}

size_t nvml_find_lost(const struct device *listed, size_t count, struct lost_gpu *lost,
                      size_t capacity)
{
    /* A job that was given some GPUs does not answer for the others. */
    const unsigned gpus = getenv("CUDA_VISIBLE_DEVICES") ? 0 : count_gpus();
    size_t found = 0;
    for (unsigned i = 0; i < gpus && found < capacity; i++) {
        void *handle = NULL;
        const int status = STATUS_OF(index_function, "nvmlDeviceGetHandleByIndex_v2", i, &handle);
        if (status == NVML_SUCCESS ? is_listed(handle, listed, count) : !shows_broken_gpu(status))
            continue;
        struct lost_gpu *gpu = &lost[found++];
        TEXT_SET(gpu->device.name, "GPU %u of nvidia-smi", i);
        if (status == NVML_SUCCESS)
            describe_lost(handle, gpu);
        else
            TEXT_SET(gpu->why,
                     "the driver cannot reach it (%s); see Xid messages in the kernel log",
                     message_of(status));
    }
    return found;
}
