#include "measure/suite.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "measure/counting.h"
#include "result/floors.h"

static struct result *add_result(struct report *report, const struct benchmark *benchmark,
                                 const struct device *device)
{
    struct result *result = report_add_result(report);
    if (result) {
        TEXT_SET(result->benchmark, "%s", benchmark->name);
        result->about = benchmark->about;
        result->device = *device;
    }
    return result;
}

static bool record_absence(const struct benchmark *benchmark, const struct device *device,
                           const struct error *cause, struct report *report, struct error *error)
{
    struct result *result = add_result(report, benchmark, device);
    if (result)
        result_record_error(result, cause);
    return result || FAIL_NO_MEMORY(error);
}

bool suite_record_absence(const struct benchmark *const *benchmarks, const struct device *device,
                          const struct error *cause, struct report *report, struct error *error)
{
    bool recorded = true;
    for (; recorded && *benchmarks; benchmarks++)
        recorded = record_absence(*benchmarks, device, cause, report, error);
    return recorded;
}

/* The last points, which are timed and wait for their counters. */
struct batch {
    const struct benchmark *benchmark; /* the one that runs now */
    struct point *points;              /* MAX_POINTS_IN_A_PASS of them */
    size_t count;
    size_t first_waiting; /* the result of the first of those points */
};

/* Fails only for bad usage. */
static bool count_batch(struct station *station, struct batch *batch, struct report *report,
                        struct error *error)
{
    if (batch->count == 0)
        return true;
    struct result *results = &report->results[batch->first_waiting];
    bool any_awaits = false;
    for (size_t i = 0; i < batch->count; i++)
        any_awaits |= batch->points[i].awaits_counters;
    /* A failed launch may have closed it. */
    if (any_awaits && !station_open(station, error))
        TEXT_SET(station->counters_unavailable, "%s", error->message);
    const bool counted = count_points(station, batch->points, results, batch->count, error);
    for (size_t i = 0; i < batch->count; i++)
        point_finish(&batch->points[i], &results[i]);
    batch->count = 0;
    if (!counted)
        station_close(station);
    return counted || error->status != EXIT_USAGE;
}

static bool run_point(const struct suite *suite, struct station *station,
                      const struct parameters *parameters, struct batch *batch,
                      struct report *report, struct error *error)
{
    struct result *result = &report->results[report->count - 1];
    if (batch->count == 0)
        batch->first_waiting = report->count - 1;
    struct point *point = &batch->points[batch->count++];
    if (point_measure(point, station, suite->settings, batch->benchmark, parameters, result, error))
        return true;
    if (error->status == EXIT_CANNOT_RUN && *suite->settings->stop) {
        point_finish(&batch->points[--batch->count], result);
        report_drop_last_result(report);
    } else if (error->status == EXIT_CANNOT_RUN) {
        /* A failed launch leaves the context unusable. */
        station_close(station);
    }
    return error->status != EXIT_USAGE;
}

/* The results of a batch lie side by side, so that of a skipped benchmark ends it. */
static bool has_room(const struct batch *batch, const struct report *report)
{
    return batch->count < MAX_POINTS_IN_A_PASS &&
           batch->first_waiting + batch->count == report->count;
}

static bool run_points(const struct suite *suite, struct station *station, struct batch *batch,
                       const struct points *points, struct report *report, struct error *error)
{
    if (suite->values_are_rounded && points->rounding[0] != '\0')
        suite->values_are_rounded(suite->listener, points->rounding);
    bool ran = true;
    for (size_t i = 0; ran && i < points->count && !*suite->settings->stop; i++) {
        if (!has_room(batch, report) && !count_batch(station, batch, report, error))
            return false;
        struct error cause;
        if (!station_open(station, &cause))
            return record_absence(batch->benchmark, &station->target.device, &cause, report, error);
        const struct result *result = add_result(report, batch->benchmark, &station->target.device);
        if (result && suite->point_starts)
            suite->point_starts(suite->listener, result, i, points->count);
        ran = (result || FAIL_NO_MEMORY(error)) &&
              run_point(suite, station, &points->items[i], batch, report, error);
    }
    return ran;
}

static bool is_runnable(const struct benchmark *benchmark, const struct geometry *geometry,
                        struct error *error)
{
    const char *reason = benchmark_why_not(benchmark, geometry);
    return !reason || FAIL(error, EXIT_NO_GPU, "%s", reason);
}

static bool run_sweep(const struct suite *suite, struct station *station, struct batch *batch,
                      struct report *report, struct error *error)
{
    const struct device *device = &station->target.device;
    struct error cause;
    if (!station_open(station, &cause) || !is_runnable(batch->benchmark, &device->geometry, &cause))
        return record_absence(batch->benchmark, device, &cause, report, error);
    struct points points = {.items = NULL};
    const bool ran = sweep_points(batch->benchmark, suite->sweep, &device->geometry,
                                  suite->settings->variant, &points, error) &&
                     run_points(suite, station, batch, &points, report, error);
    free(points.items);
    return ran;
}

static bool run_with_each_peer(const struct suite *suite, struct station *station,
                               struct batch *batch, struct report *report, struct error *error)
{
    bool ran = true;
    size_t pairs = 0;
    for (size_t i = 0; ran && i < suite->peer_count && !*suite->settings->stop; i++) {
        const struct target *peer = &suite->peers[i];
        if (peer->backend != station->target.backend ||
            (station_is_at(station, peer) && !suite->may_be_own_peer))
            continue;
        pairs++;
        station_set_peer(station, peer);
        struct error later; /* the first error is the one to report */
        ran = run_sweep(suite, station, batch, report, error);
        ran = count_batch(station, batch, report, ran ? error : &later) && ran;
    }
    station_set_peer(station, NULL);
    return pairs > 0 ? ran : run_sweep(suite, station, batch, report, error);
}

static void conclude_benchmark(const struct suite *suite, const struct benchmark *benchmark,
                               struct result *results, size_t count)
{
    if (benchmark->conclude)
        benchmark->conclude(results, count);
    judge_dram(results, count);
    for (size_t i = 0; i < count; i++)
        result_heed_findings(&results[i]);
    if (suite->settings->counters == COUNTERS_REQUIRE && !*suite->settings->stop)
        require_a_kernel(results, count);
    if (suite->benchmark_ends)
        suite->benchmark_ends(suite->listener, results, count);
}

/* What fails here fails again where a result can tell of it. */
static void reserve_pool(const struct suite *suite, struct station *station)
{
    const struct geometry *geometry = &station->target.device.geometry;
    struct error ignored;
    /* A run that yields to jobs takes memory only once it has looked for them. */
    if (!station_uses_pool(station, suite->settings) || geometry->yields_to_jobs ||
        !station_open(station, &ignored))
        return;
    uint64_t most = 0;
    for (const struct benchmark *const *benchmark = suite->benchmarks; *benchmark; benchmark++) {
        struct points points = {.items = NULL};
        const bool planned =
            !benchmark_why_not(*benchmark, geometry) &&
            sweep_points(*benchmark, suite->sweep, geometry, NULL, &points, &ignored);
        for (size_t i = 0; planned && i < points.count; i++) {
            struct plan plan;
            uint64_t offsets[ALL_BUFFERS];
            const uint64_t bytes =
                benchmark_plan(*benchmark, geometry, &points.items[i], NULL, &plan, &ignored)
                    ? pool_layout(&plan, offsets)
                    : 0;
            most = bytes <= geometry->free_bytes ? larger(most, bytes) : most;
        }
        free(points.items);
    }
    (void)pool_reserve(&station->pool, station->target.backend, station->session, most, &ignored);
}

/* Starting to count takes longer than timing most benchmarks, so those in a row share one start.
 * But each is replayed for every pass that the counters of the others add. So the effects, which
 * have many counters, keep to themselves, and what is too long for a plain run stays alone. */
static bool share_a_start(const struct benchmark *one, const struct benchmark *other)
{
    return !one->only_when_named && !other->only_when_named &&
           (one->about.kind == KIND_EFFECT) == (other->about.kind == KIND_EFFECT);
}

static size_t count_in_group(const struct benchmark *const *benchmarks)
{
    size_t count = 1;
    while (benchmarks[count] && share_a_start(benchmarks[0], benchmarks[count]))
        count++;
    return count;
}

static bool run_group(const struct suite *suite, struct station *station,
                      const struct benchmark *const *group, struct batch *batch,
                      struct report *report, struct error *error)
{
    size_t first = report->count;
    size_t finished = 0;
    bool ran = true;
    while (ran && finished < count_in_group(group) && !*suite->settings->stop) {
        batch->benchmark = group[finished];
        ran = (batch->benchmark->needs_peer ? run_with_each_peer : run_sweep)(suite, station, batch,
                                                                              report, error);
        finished += ran;
    }
    struct error later; /* the first error is the one to report */
    if (!count_batch(station, batch, report, ran ? error : &later))
        return false;
    for (size_t i = 0, end = first; i < finished; i++, first = end) {
        while (end < report->count && strcmp(report->results[end].benchmark, group[i]->name) == 0)
            end++;
        if (end > first)
            conclude_benchmark(suite, group[i], &report->results[first], end - first);
    }
    return ran;
}

bool suite_run_at(const struct suite *suite, struct station *station, struct report *report,
                  struct error *error)
{
    struct batch batch = {.points = calloc(MAX_POINTS_IN_A_PASS, sizeof *batch.points)};
    bool ran = batch.points || FAIL_NO_MEMORY(error);
    reserve_pool(suite, station);
    for (const struct benchmark *const *group = suite->benchmarks;
         ran && *group && !*suite->settings->stop; group += count_in_group(group))
        ran = run_group(suite, station, group, &batch, report, error);
    free(batch.points);
    return ran;
}

bool suite_run(const struct suite *suite, const struct target *target, struct report *report,
               struct error *error)
{
    struct station station = {.target = *target};
    const bool ran = suite_run_at(suite, &station, report, error);
    station_close(&station);
    return ran;
}
