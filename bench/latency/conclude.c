#include "conclude.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "latency.h"
#include "levels.h"
#include "plan/sweep.h"
#include "result/conclusion.h"

static void mark(struct result *result, const char *name, double cycles, double capacity,
                 uint64_t reported_bytes)
{
    result->level = (struct level){
        .cycles = cycles,
        .seconds = cycles / result->variants[0].clock_hz,
        .capacity = capacity,
        .reported_capacity = reported_bytes > 0 ? (double)reported_bytes : NAN,
    };
    TEXT_SET(result->level.name, "%s", name ? name : "");
    result_tabulate_level(result, result->point.value[SIZE]);
}

/* Only a chain of single nodes, through L1 on an idle GPU, shows the levels. */
static bool shows_levels(const struct result *result)
{
    const struct parameters *point = &result->point;
    return result->status == STATUS_OK && !point->used[PAIRS] && !point->used[TRAFFIC] &&
           point->value[L1] == USE_L1;
}

void latency_conclude(struct result *results, size_t count)
{
    struct curve_point curve[MAX_POINTS] = {{0, 0}};
    struct result *owners[MAX_POINTS] = {NULL};
    size_t points = 0;
    bool has_shared = false;
    for (struct result *result = results; result < results + count; result++) {
        if (!shows_levels(result))
            continue;
        const double cycles = result->variants[0].metrics[METRIC_LATENCY].estimate.value;
        const double bytes = (double)result->point.value[SIZE];
        if (isnan(cycles))
            continue;
        if (result->point.value[SPACE] == SHARED) {
            if (!has_shared)
                mark(result, "shared", cycles, NAN, 0);
            has_shared = true;
            continue;
        }
        /* At any other pitch, a size is not what the chain takes up in a cache. */
        if (result->point.value[PITCH] != result->device.geometry.line_bytes)
            continue;
        /* The user's list need not be in order. */
        size_t at = points++;
        for (; at > 0 && curve[at - 1].bytes > bytes; at--) {
            curve[at] = curve[at - 1];
            owners[at] = owners[at - 1];
        }
        curve[at] = (struct curve_point){bytes, cycles};
        owners[at] = result;
    }

    struct plateau plateaus[MAX_PLATEAUS];
    const size_t found = find_plateaus(curve, points, &results->device.geometry, plateaus);
    for (const struct plateau *plateau = plateaus; plateau < plateaus + found; plateau++) {
        assert(plateau->last < points);
        const bool is_memory = plateau->name && strcmp(plateau->name, "DRAM") == 0;
        const bool ends = shows_end(curve, points, plateau) && !is_memory;
        mark(owners[plateau->last], plateau->name, plateau->cycles,
             ends ? curve[plateau->last].bytes : NAN, plateau->reported_bytes);
        if (plateau->name && strcmp(plateau->name, FAR_L2) == 0)
            result_conclude(owners[plateau->last],
                            "The %s of L2 are built in two parts, which is normal: an SM reads the "
                            "near one as \"L2\", and the rest as \"" FAR_L2 "\".",
                            format_bytes(plateau->reported_bytes).text);
    }
    pairs_conclude(results, count);
}
