/* C++ only because cupti_profiler_host.h is. */
#include "config.h"

#include "chip.h"

#include <cupti_profiler_host.h>
#include <cupti_version.h>
#include <dlfcn.h>
#include <string.h>

static void *cupti;
static CUpti_Profiler_Host_Object *host;

#define SUCCEEDS(function, params)                                                                 \
    (((decltype(&function))dlsym(cupti, #function))(&(params)) == CUPTI_SUCCESS)

bool chip_open(const char *name)
{
    /* Listed before CUDA 13, but with only part of its metrics. */
    if (CUPTI_API_VERSION < 130000 && strcmp(name, "GB20B") == 0)
        return false;
    cupti = dlopen(CUPTI_DIR "/libcupti.so", RTLD_NOW | RTLD_LOCAL);
    CUpti_Profiler_Host_Initialize_Params start = {};
    start.structSize = CUpti_Profiler_Host_Initialize_Params_STRUCT_SIZE;
    start.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    start.pChipName = name;
    const bool started = cupti && SUCCEEDS(cuptiProfilerHostInitialize, start);
    host = start.pHostObject;
    return started;
}

bool chip_has_metric(const char *metric)
{
    CUpti_Profiler_Host_ConfigAddMetrics_Params add = {};
    add.structSize = CUpti_Profiler_Host_ConfigAddMetrics_Params_STRUCT_SIZE;
    add.pHostObject = host;
    add.ppMetricNames = &metric;
    add.numMetrics = 1;
    return SUCCEEDS(cuptiProfilerHostConfigAddMetrics, add);
}
