#include "analysis/source.h"

#include <math.h>

#include "analysis/upgrade.h"
#include "base/array.h"
#include "base/dictionary.h"
#include "result/json.h"

struct position {
    size_t device, benchmark, position;
};

static int by_place(const void *first, const void *second)
{
    const struct position *a = first;
    const struct position *b = second;
    if (a->device != b->device)
        return ORDER(a->device, b->device);
    return a->benchmark != b->benchmark ? ORDER(a->benchmark, b->benchmark)
                                        : ORDER(a->position, b->position);
}

static bool find_places(const struct report *report, struct position *places, struct error *error)
{
    struct dictionary devices = {0};
    struct dictionary benchmarks = {0};
    bool done = true;
    for (size_t i = 0; done && i < report->count; i++) {
        const struct result *result = &report->results[i];
        places[i].position = i;
        done = dictionary_number(&devices, device_identity(&result->device).text, &places[i].device,
                                 error) &&
               dictionary_number(&benchmarks, result->benchmark, &places[i].benchmark, error);
    }
    dictionary_free(&devices);
    dictionary_free(&benchmarks);
    SORT(places, report->count, by_place);
    return done;
}

/* A run writes them in this order, but a script may have sorted or merged them. */
static bool reorder(struct report *report, const struct position *places, struct error *error)
{
    size_t in_place = 0;
    while (in_place < report->count && places[in_place].position == in_place)
        in_place++;
    if (in_place == report->count)
        return true;
    struct result *results = calloc(report->capacity, sizeof *results);
    if (!results)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < report->count; i++)
        results[i] = report->results[places[i].position];
    free(report->results);
    report->results = results;
    return true;
}

static bool index_sweeps(struct source *source, const struct gpu_run *run, struct error *error)
{
    for (struct span sweep = {0}; run_next_benchmark(run, &sweep);)
        if (!sweep_index_build(sweep.results, sweep.count,
                               &source->index[sweep.results - source->report.results], error))
            return false;
    return true;
}

bool source_find_runs(const char *path, struct source *source, struct error *error)
{
    struct report *report = &source->report;
    if (report->count == 0)
        return FAIL(error, EXIT_USAGE, "%s: holds no results", path);
    struct position *places = calloc(report->count, sizeof *places);
    source->index = calloc(report->count, sizeof *source->index);
    bool done = ((places && source->index) || FAIL_NO_MEMORY(error)) &&
                find_places(report, places, error) && reorder(report, places, error) &&
                report_upgrade(report, error);
    for (size_t first = 0, end = 0; done && first < report->count; first = end) {
        while (end < report->count && places[end].device == places[first].device)
            end++;
        const struct result *results = &report->results[first];
        struct gpu_run *run = APPEND(source->runs, source->run_count);
        if (run)
            *run = (struct gpu_run){
                path, report, &results->device, {results, end - first, &source->index[first]}};
        done = run ? index_sweeps(source, run, error) : FAIL_NO_MEMORY(error);
    }
    free(places);
    return done;
}

bool result_file_load(const char *path, struct report *report, struct error *error)
{
    return json_read_report(path, report, error) && report_upgrade(report, error);
}

bool source_load(const char *path, struct source *source, struct error *error)
{
    return json_read_report(path, &source->report, error) && source_find_runs(path, source, error);
}

void source_free(struct source *source)
{
    report_free(&source->report);
    free(source->runs);
    free(source->index);
    memset(source, 0, sizeof *source);
}

bool sources_load(const char *const *paths, size_t count, struct sources *sources,
                  struct error *error)
{
    *sources = (struct sources){calloc(count, sizeof *sources->items), 0};
    bool done = sources->items || FAIL_NO_MEMORY(error);
    for (; done && sources->count < count; sources->count++)
        done = source_load(paths[sources->count], &sources->items[sources->count], error);
    return done;
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        source_free(&sources->items[i]);
    free(sources->items);
}

bool run_next_benchmark(const struct gpu_run *run, struct span *span)
{
    const struct result *first = span->results ? span->results + span->count : run->all.results;
    const size_t before = (size_t)(first - run->all.results);
    *span = (struct span){first, count_of_first_benchmark(first, run->all.count - before),
                          run->all.index + before};
    return span->count > 0;
}

struct span run_benchmark(const struct gpu_run *run, const char *name)
{
    struct span span = {0};
    while (run_next_benchmark(run, &span) && strcmp(span.results->benchmark, name) != 0)
        continue;
    return span;
}

struct condition run_condition(const struct gpu_run *run)
{
    struct condition condition = {no_gpu_state, usual_clock_hz(run->all.results, run->all.count),
                                  0};
    struct gpu_state *all = &condition.state;
    for (size_t i = 0; i < run->all.count; i++) {
        const struct result *result = &run->all.results[i];
        const struct gpu_state *state = &result->state;
        all->temperature = fmax(all->temperature, state->temperature);
        all->power = fmax(all->power, state->power);
        all->power_limit = fmax(all->power_limit, state->power_limit);
        all->memory_clock_hz = fmax(all->memory_clock_hz, state->memory_clock_hz);
        all->throttle_known |= state->throttle_known;
        all->throttle |= state->throttle;
        all->ecc = state->ecc > all->ecc ? state->ecc : all->ecc;
        all->mig = state->mig > all->mig ? state->mig : all->mig;
        for (size_t v = 0; v < result->variant_count; v++)
            condition.interruptions += result->variants[v].discarded[DISTURBED_BY_PROCESS];
    }
    return condition;
}
