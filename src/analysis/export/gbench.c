/* Google Benchmark's JSON: a row for each variant. */
#include "analysis/export/export.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "analysis/figure.h"

enum { RUN_NAME_SIZE = PARAMETERS_TEXT_SIZE + 4 * NAME_SIZE };

/* "cache-miss/provoked/size:4GiB/seed:1". The GPU is named only where a file has several, so
 * that files from two hosts compare. */
static void name_run(const struct source *source, const struct result *result,
                     const struct variant_result *variant, char name[RUN_NAME_SIZE])
{
    char parameters[PARAMETERS_TEXT_SIZE];
    describe_point(result, parameters);
    for (char *c = parameters; *c != '\0'; c++)
        if (*c == ' ' || *c == '=')
            *c = *c == ' ' ? '/' : ':';
    text_format(name, RUN_NAME_SIZE, "%s/%s%s%s", result->benchmark, variant->name,
                parameters[0] != '\0' ? "/" : "", parameters);
    if (source->run_count > 1)
        text_append(name, RUN_NAME_SIZE, "/device:%" PRIu32, result->device.index);
    if (result->device.geometry.has_peer)
        text_append(name, RUN_NAME_SIZE, "/peer:%" PRIu32, result->device.peer.index);
}

static bool add_counter(json_t *row, const char *name, double value)
{
    return !isfinite(value) || json_object_set_new(row, name, json_real(value)) == 0;
}

/* Findings have no time, so they cannot be rows. Each row of their result has them. */
static bool add_counters(json_t *row, const struct result *result,
                         const struct variant_result *variant)
{
    /* Any other metric has its own name. */
    static const char *const names[METRIC_COUNT] = {[METRIC_BANDWIDTH] = "bytes_per_second",
                                                    [METRIC_MOVED_BANDWIDTH] =
                                                        "moved_bytes_per_second",
                                                    [METRIC_RATE] = "items_per_second",
                                                    [METRIC_LATENCY] = "latency_cycles"};
    bool done =
        variant->unproven[0] == '\0' ||
        json_object_set_new(row, "label", json_sprintf("not proven: %s", variant->unproven)) == 0;
    for (size_t kind = 0; done && kind < METRIC_COUNT; kind++)
        done = kind == METRIC_TIME ||
               add_counter(row, names[kind] ? names[kind] : metric_infos[kind].name,
                           variant->metrics[kind].estimate.value);
    for (size_t i = 0; done && i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        char name[sizeof finding->subject + sizeof finding->name];
        TEXT_SET(name, "%s/%s", finding->subject, finding->name);
        done = add_counter(row, name, finding->value);
    }
    return done;
}

static json_t *row_of(const struct sources *sources, size_t file, const struct result *result,
                      const struct variant_result *variant)
{
    char name[RUN_NAME_SIZE];
    name_run(&sources->items[file], result, variant, name);
    const struct metric *time = &variant->metrics[METRIC_TIME];
    const double nanoseconds = time->estimate.value * 1e9;
    json_t *row = json_pack("{ss ss ss sI sI si sI sf sf ss}", "name", name, "run_name", name,
                            "run_type", "iteration", "repetitions", (json_int_t)sources->count,
                            "repetition_index", (json_int_t)file, "threads", 1, "iterations",
                            (json_int_t)(time->sample_count > 0 ? time->sample_count : 1),
                            "real_time", nanoseconds, "cpu_time", nanoseconds, "time_unit", "ns");
    if (row && add_counters(row, result, variant))
        return row;
    json_decref(row);
    return NULL;
}

static bool add_rows(const struct sources *sources, size_t file, json_t *rows)
{
    const struct report *report = &sources->items[file].report;
    for (const struct result *result = report->results; result < report->results + report->count;
         result++)
        for (size_t v = 0; is_measured(result) && v < result->variant_count; v++)
            if (!isnan(result->variants[v].metrics[METRIC_TIME].estimate.value) &&
                json_array_append_new(rows, row_of(sources, file, result, &result->variants[v])) !=
                    0)
                return false;
    return true;
}

static bool any_interrupted(const struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].report.interrupted)
            return true;
    return false;
}

bool export_gbench(FILE *stream, const void *content, struct error *error)
{
    const struct sources *sources = content;
    const struct gpu_run *run = sources->items->runs;
    const struct geometry *geometry = &run->device->geometry;
    json_t *root = json_pack(
        "{s{ss ss ss sI sf sb s[] ss ss ss sb} s[]}", "context", "date", run->report->date,
        "host_name", run->report->host, "executable", "gpugauge", "num_cpus",
        (json_int_t)geometry->units, "mhz_per_cpu", geometry->clock_hz / 1e6, "cpu_scaling_enabled",
        0, "caches", "library_build_type", "release", "device", run->device->name, "driver",
        run->device->driver, "interrupted", any_interrupted(sources), "benchmarks");
    bool done = root != NULL;
    for (size_t i = 0; done && i < sources->count; i++)
        done = add_rows(sources, i, json_object_get(root, "benchmarks"));
    /* The stream's owner checks it. */
    if (done && json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0)
        fputc('\n', stream);
    else
        done = done && ferror(stream);
    json_decref(root);
    return done || FAIL_NO_MEMORY(error);
}
