#include "conclude.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "latency.h"
#include "levels.h"
#include "plan/sweep.h"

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
}

/* Only a chain of single nodes, through L1 on an idle GPU, shows the levels. */
static bool shows_levels(const struct result *result)
{
    const struct parameter *l1 = result_parameter(result, "l1");
    return result->status == STATUS_OK && !result_parameter(result, "pairs") &&
           !result_parameter(result, "traffic") && (!l1 || strcmp(l1->text, "use") == 0);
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
        const double bytes = (double)result_parameter(result, "size")->number;
        if (isnan(cycles))
            continue;
        if (strcmp(result_parameter(result, "space")->text, "shared") == 0) {
            if (!has_shared)
                mark(result, "shared", cycles, NAN, 0);
            has_shared = true;
            continue;
        }
        /* At any other pitch, a size is not what the chain takes up in a cache. */
        if (result_parameter(result, "pitch")->number != result->device.geometry.line_bytes)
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
    }
    pairs_conclude(results, count);
}

static struct finding *add_cell(struct result *result, const char *name, double value,
                                const char *unit)
{
    const char *level = result->level.name[0] != '\0' ? result->level.name : "unnamed";
    struct finding *cell = result_add_finding(result, level, name, value, unit);
    TEXT_SET(cell->table, "%s", LEVELS_TABLE);
    return cell;
}

static void add_to_levels(struct result *result, const char *name, double value, const char *unit)
{
    if (!isnan(value))
        add_cell(result, name, value, unit);
}

/* Where the sweep does not show the end of a cache, its last size there is a lower bound. */
static void add_capacity(struct result *result)
{
    const struct parameter *size = result_parameter(result, "size");
    const char *level = result->level.name;
    if (isnan(result->level.capacity) && size && strcmp(level, "DRAM") != 0 &&
        strcmp(level, "shared") != 0)
        TEXT_SET(add_cell(result, "holds", NAN, "B")->text, "%s or more",
                 format_bytes(size->number).text);
    else
        add_to_levels(result, "holds", result->level.capacity, "B");
}

void latency_summarise(struct result *results, size_t count)
{
    for (struct result *result = results; result < results + count; result++) {
        if (result->status != STATUS_OK || isnan(result->level.cycles))
            continue;
        add_to_levels(result, "latency", result->level.cycles, "cycles");
        add_to_levels(result, "time", result->level.seconds, "s");
        add_capacity(result);
        add_to_levels(result, "reported", result->level.reported_capacity, "B");
    }
}
