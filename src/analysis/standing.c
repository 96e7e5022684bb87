#include "analysis/standing.h"

#include <string.h>

#include "analysis/figure.h"
#include "health/health.h"
#include "result/sustained.h"

bool is_undecided_check(const struct gpu_run *run)
{
    const struct span verdicts = run_benchmark(run, CHECK_RESULT);
    bool is_undecided = false;
    for (size_t i = 0; i < verdicts.count; i++) {
        const enum status status = verdicts.results[i].status;
        if (status == STATUS_FAILED)
            return false;
        is_undecided |= status == STATUS_INCONCLUSIVE || status == STATUS_ERROR;
    }
    return is_undecided;
}

static void excuse(struct result *results, size_t count, const struct result *verdict)
{
    const bool is_busy = strncmp(verdict->reason, "busy", strlen("busy")) == 0;
    for (struct result *result = results; result < results + count; result++) {
        if (result->status == STATUS_ERROR)
            result->status = STATUS_INCONCLUSIVE;
        else if (is_busy)
            result_set_status(result, STATUS_INCONCLUSIVE, "%s", verdict->reason);
    }
}

static void heed_series(struct result *result)
{
    for (size_t i = 0; is_measured(result) && i < result->variant_count; i++) {
        const struct variant_result *variant = &result->variants[i];
        const struct sustained speed = settled_speed(result, variant);
        if (speed.share < least_share_of_speed(result->state.throttle))
            result_set_status(result, STATUS_FAILED,
                              "%s fell to %.0f%% of its speed after %s; check the cooling and the "
                              "power supply",
                              variant->name, 100 * speed.share,
                              format_seconds(speed.worst_seconds).text);
    }
}

void source_revise_statuses(struct source *source)
{
    struct result *all = source->report.results;
    for (size_t i = 0; i < source->run_count; i++) {
        const struct gpu_run *run = &source->runs[i];
        if (is_undecided_check(run))
            excuse(&all[run->all.results - all], run->all.count,
                   run_benchmark(run, CHECK_RESULT).results);
    }
    for (size_t i = 0; i < source->report.count; i++)
        heed_series(&all[i]);
}
