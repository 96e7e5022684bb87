/* NVML, as the node's description has it. A call whose fact is missing is not supported. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "../cuda/nvml_export.h"
#include "base/text.h"
#include "device/backend.h"
#include "facts.h"

static char handles[MAX_DEVICES];

static uint32_t gpu_of(const void *handle)
{
    return (uint32_t)((const char *)handle - handles);
}

static int give(double value, unsigned *answer)
{
    if (isnan(value))
        return NOT_SUPPORTED;
    *answer = (unsigned)value;
    return SUCCESS;
}

static int find(const char *name, const char *text, void **handle)
{
    for (uint32_t gpu = 0; gpu < gpu_count(); gpu++)
        if (strcmp(fact_text(gpu, name).text, text) == 0) {
            *handle = &handles[gpu];
            return SUCCESS;
        }
    return NOT_SUPPORTED;
}

static double field_of(uint32_t gpu, unsigned field)
{
    switch (field) {
    case 170:
        return fact(gpu, "c2c_links");
    case 171:
        return isnan(fact(gpu, "c2c_links")) ? NAN : 1;
    case 172:
        return fact(gpu, "c2c_link_mbs");
    case 230:
        return fact(gpu, "recovery_action");
    default:
        return NAN;
    }
}

#define VALUE(function, name, scale)                                                               \
    EXPORT(function(void *handle, unsigned *value))                                                \
    {                                                                                              \
        return give(fact(gpu_of(handle), name) * (scale), value);                                  \
    }
#define SENSOR(function, name)                                                                     \
    EXPORT(function(void *handle, unsigned sensor, unsigned *value))                               \
    {                                                                                              \
        (void)sensor;                                                                              \
        return give(fact(gpu_of(handle), name), value);                                            \
    }
#define MODE(function, name)                                                                       \
    EXPORT(function(void *handle, unsigned *current, unsigned *pending))                           \
    {                                                                                              \
        (void)give(fact(gpu_of(handle), name), pending);                                           \
        return give(fact(gpu_of(handle), name), current);                                          \
    }
#define PROCESSES(function, own)                                                                   \
    EXPORT(function(void *handle, unsigned *count, struct process_info *infos))                    \
    {                                                                                              \
        (void)handle;                                                                              \
        *count = own;                                                                              \
        infos[0] = (struct process_info){.pid = (unsigned)getpid(), .bytes = CONTEXT_BYTES};       \
        return SUCCESS;                                                                            \
    }

enum { CONTEXT_BYTES = 500 << 20 };

/* NOLINTBEGIN(readability-identifier-naming) */
VALUE(nvmlDeviceGetCurrPcieLinkGeneration, "trained_generation", 1)
VALUE(nvmlDeviceGetCurrPcieLinkWidth, "trained_width", 1)
VALUE(nvmlDeviceGetGpuMaxPcieLinkGeneration, "best_generation", 1)
VALUE(nvmlDeviceGetMaxPcieLinkWidth, "best_width", 1)
VALUE(nvmlDeviceGetMaxPcieLinkGeneration, "common_generation", 1)
VALUE(nvmlDeviceGetMemoryBusWidth, "bus_bits", 1)
VALUE(nvmlDeviceGetPcieReplayCounter, "replays", 1)
VALUE(nvmlDeviceGetPowerUsage, "watts", 1000)
VALUE(nvmlDeviceGetEnforcedPowerLimit, "limit_watts", 1000)
VALUE(nvmlDeviceGetPowerManagementDefaultLimit, "limit_watts", 1000)
VALUE(nvmlDeviceGetRetiredPagesPendingStatus, "pending_pages", 1)
SENSOR(nvmlDeviceGetTemperature, "celsius")
SENSOR(nvmlDeviceGetClockInfo, "memory_mhz")
MODE(nvmlDeviceGetEccMode, "ecc")
MODE(nvmlDeviceGetMigMode, "mig")
PROCESSES(nvmlDeviceGetComputeRunningProcesses_v2, 1)
PROCESSES(nvmlDeviceGetMPSComputeRunningProcesses_v2, 0)
PROCESSES(nvmlDeviceGetGraphicsRunningProcesses_v2, 0)

EXPORT(nvmlInit_v2(void))
{
    return SUCCESS;
}

EXPORT(nvmlDeviceGetCount_v2(unsigned *count))
{
    return give(gpu_count(), count);
}

EXPORT(nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **handle))
{
    return find("gpu", address, handle);
}

EXPORT(nvmlDeviceGetHandleByUUID(const char *uuid, void **handle))
{
    return find("uuid", uuid, handle);
}

EXPORT(nvmlDeviceGetMemoryInfo_v2(void *handle, struct memory_info *memory))
{
    (void)handle;
    memory->used = CONTEXT_BYTES;
    return SUCCESS;
}

EXPORT(nvmlDeviceGetCurrentClocksEventReasons(void *handle, unsigned long long *reasons))
{
    const uint32_t gpu = gpu_of(handle);
    const double always = fact_or(gpu, "reasons", 0);
    *reasons = (unsigned long long)(is_under_load ? fact_or(gpu, "load_reasons", always) : always);
    return SUCCESS;
}

EXPORT(nvmlDeviceGetFieldValues(void *handle, int count, struct field_info *fields))
{
    for (struct field_info *field = fields; field < fields + count; field++)
        field->status = give(field_of(gpu_of(handle), field->field), &field->value.number);
    return SUCCESS;
}

EXPORT(nvmlDeviceGetTotalEccErrors(void *handle, unsigned type, unsigned period,
                                   unsigned long long *count))
{
    (void)type;
    (void)period;
    *count = 0;
    return fact(gpu_of(handle), "ecc") == 1 ? SUCCESS : NOT_SUPPORTED;
}

EXPORT(nvmlDeviceGetRemappedRows(void *handle, unsigned *corrected, unsigned *uncorrected,
                                 unsigned *pending, unsigned *failed))
{
    *corrected = *uncorrected = *failed = 0;
    return give(fact(gpu_of(handle), "pending_rows"), pending);
}

EXPORT(nvmlDeviceGetSramEccErrorStatus(void *handle, struct sram_info *status))
{
    return give(fact(gpu_of(handle), "sram_worn"), &status->threshold_exceeded);
}
/* NOLINTEND(readability-identifier-naming) */
