#include "profiler/profiler.h"

#include <string.h>

#include "analysis/judge/judge.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "result/verdict.h"

static void add_all(struct words *command, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words_add(command, "%s", words[i]);
}

static void add_ncu_file(struct words *files, size_t pass, const char *stem)
{
    (void)pass;
    words_add(files, "%s.csv", stem);
}

/* Replaying the whole program, with the caches left alone, keeps the state that the untimed
 * kernels set up. The kernels that validate counters need none, and alone they take half the time.
 */
static void add_ncu_options(struct words *command, const struct collection *collection, size_t pass,
                            const char *stem)
{
    const char *const start[] = {"--csv",
                                 "--replay-mode",
                                 collection->first->validates ? "kernel" : "application",
                                 "--cache-control",
                                 "none",
                                 "--clock-control",
                                 "none",
                                 "--print-units",
                                 "base",
                                 "--log-file"};
    char metrics[MAX_READINGS * sizeof(struct counter_result)] = "";
    for (size_t i = 0; i < collection->counters.count; i++)
        TEXT_APPEND(metrics, "%s%s", i > 0 ? "," : "", collection->counters.names[i]);
    add_all(command, start, COUNT_OF(start));
    add_ncu_file(command, pass, stem);
    words_add(command, "--kernel-name");
    words_add(command, "regex:%s", collection->kernels);
    add_all(command, (const char *const[]){"--metrics", metrics}, 2);
}

static void add_rocprof_file(struct words *files, size_t pass, const char *stem)
{
    words_add(files, "%s/pass%zu_counter_collection.csv", stem, pass + 1);
}

static void add_rocprof_options(struct words *command, const struct collection *collection,
                                size_t pass, const char *stem)
{
    const char *const start[] = {"--output-format", "csv", "-d", stem, "-o"};
    add_all(command, start, COUNT_OF(start));
    words_add(command, "pass%zu", pass + 1);
    const char *const filter[] = {"--kernel-include-regex", collection->kernels, "--pmc"};
    add_all(command, filter, COUNT_OF(filter));
    for (size_t i = 0; i < collection->counters.count; i++)
        if (collection->pass_of[i] == pass)
            words_add(command, "%s", collection->counters.names[i]);
    words_add(command, "--");
}

/* clang-format off */
static const struct profiler profilers[] = {
    {.name = "ncu", .vendor = VENDOR_NVIDIA, .home_variable = "CUDA_HOME",
     .home = "/usr/local/cuda", .package = "Nsight Compute", .newest_option = "--print-units",
     .add_options = add_ncu_options, .add_file = add_ncu_file},
    {.name = "rocprofv3", .vendor = VENDOR_AMD, .home_variable = "ROCM_PATH", .home = "/opt/rocm",
     .package = "rocprofiler-sdk of ROCm 6.3 or later", .newest_option = "--pmc",
     .oldest_release = "ROCm 6.3", .why_needed = "on AMD GPUs they take extra runs",
     .split = amd_passes, .add_options = add_rocprof_options, .add_file = add_rocprof_file},
};
/* clang-format on */

/* The first row stands in for an unknown vendor's, of whose GPUs no counter is predicted. */
const struct profiler *profiler_for(const struct geometry *geometry)
{
    size_t i = COUNT_OF(profilers) - 1;
    while (i > 0 && profilers[i].vendor != geometry->vendor)
        i--;
    return &profilers[i];
}

void collection_plan(const struct profiler_job *job, const struct result *results, size_t count,
                     struct collection *collection)
{
    *collection = (struct collection){.pass_count = 1};
    struct geometry geometry = {.vendor = VENDOR_UNKNOWN};
    for (const struct result *result = results; result < results + count; result++) {
        if (!result->verified)
            continue;
        if (!collection->first) {
            collection->first = result;
            geometry = profiled_geometry(result);
        }
        const bool alike = strcmp(result->device.geometry.architecture, geometry.architecture) == 0;
        collection->mixed |= !alike;
        for (size_t v = 0; alike && v < result->variant_count; v++)
            counters_wanted(&geometry, &result->variants[v], &collection->counters);
    }
    /* A benchmark's kernels start with its name, and the untimed ones with "support". */
    for (size_t i = 0; job->benchmarks[i]; i++)
        TEXT_APPEND(collection->kernels, "%s%s", i == 0 ? "^(" : "|", job->benchmarks[i]->name);
    TEXT_APPEND(collection->kernels, ")_");
    for (char *dash = strchr(collection->kernels, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    const struct profiler *profiler = profiler_for(&geometry);
    if (profiler->split)
        collection->pass_count =
            profiler->split(&geometry, &collection->counters, collection->pass_of);
}

void command_add_arguments(struct words *command, const struct profiler_job *job,
                           const struct words *overrides)
{
    const struct report *report = job->report;
    size_t options_end = 1;
    while (options_end < report->command_count && strcmp(report->command[options_end], "--") != 0)
        options_end++;
    for (size_t i = 1; i < options_end; i++)
        words_add(command, "%s", report->command[i]);
    for (size_t i = 0; i < overrides->count; i++)
        words_add(command, "%s", overrides->items[i]);
    for (size_t i = options_end; i < report->command_count; i++)
        words_add(command, "%s", report->command[i]);
    command->out_of_memory |= overrides->out_of_memory;
}
