/* The chain visits a node and then its partner, which is `gap` bytes away.
 *
 * - With many more pairs than L1 has lines, the first of a pair always misses. The second hits if
 *   the miss brought it in: if the gap is less than a sector.
 * - With somewhat fewer pairs than L1 has lines, the chain fits if each pair takes only one: if the
 *   gap is less than a line.
 *
 * So in each series, the latency jumps at the size that is looked for. */
#include <math.h>

#include "base/text.h"
#include "latency.h"
#include "result/conclusion.h"

enum { SMALLEST_GAP = 16 };
#define SMALLEST_JUMP 1.25

enum series { FOR_SECTOR, FOR_LINE, NO_SERIES };

static uint64_t l1_lines(const struct geometry *geometry)
{
    return geometry->l1_bytes / geometry->l1_line_bytes;
}

static uint64_t widest_gap(const struct geometry *geometry)
{
    return smaller(2 * (uint64_t)geometry->l1_line_bytes, PAIR_PITCH / 2);
}

static enum series series_of(const struct geometry *geometry, uint64_t pairs)
{
    const uint64_t lines = l1_lines(geometry);
    return pairs >= 4 * lines                   ? FOR_SECTOR
           : 2 * pairs > lines && pairs < lines ? FOR_LINE
                                                : NO_SERIES;
}

size_t pairs_survey(const struct geometry *geometry, struct parameters *points)
{
    const struct parameters asked = points[0];
    const uint64_t pairs[] = {
        [FOR_SECTOR] = 4 * l1_lines(geometry), [FOR_LINE] = l1_lines(geometry) * 11 / 16};
    const uint64_t widest = widest_gap(geometry);
    size_t count = 0;
    for (size_t series = 0; series < (asked.given[PAIRS] ? 1 : COUNT_OF(pairs)); series++)
        for (uint64_t gap = asked.given[GAP] ? asked.value[GAP] : (uint64_t)SMALLEST_GAP << series;
             gap <= (asked.given[GAP] ? asked.value[GAP] : widest); gap *= 2) {
            parameter_give(&points[count], PAIRS,
                           asked.given[PAIRS] ? asked.value[PAIRS] : pairs[series]);
            parameter_give(&points[count++], GAP, gap);
        }
    return count;
}

/* Near L1's capacity, the hits depend on how lines fall into its sets. */
void pairs_predict(const struct plan *plan, struct variant *variant)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    const double steps = (double)value[STEPS];
    const enum series series = series_of(geometry, value[PAIRS]);
    const bool is_paired_in_line = value[GAP] < geometry->l1_line_bytes;
    variant->leeway = series == FOR_SECTOR ? 0 : 0.25;
    if (series == FOR_SECTOR)
        predict_count(variant, COUNTER_L1_HITS, value[GAP] < geometry->sector_bytes ? steps / 2 : 0,
                      steps / 20);
    else if (series == FOR_LINE && is_paired_in_line && 4 * value[PAIRS] <= 3 * l1_lines(geometry))
        predict_range(variant, COUNTER_L1_HITS, steps / 2, steps * 1.05);
    else if (series == FOR_LINE && !is_paired_in_line && 3 * value[PAIRS] >= 2 * l1_lines(geometry))
        predict_range(variant, COUNTER_L1_HITS, 0, steps / 2);
}

static double cycles_at(const struct result *results, size_t count, uint64_t pairs, uint64_t gap)
{
    for (const struct result *result = results; result < results + count; result++) {
        const struct parameters *own = &result->point;
        if (own->used[PAIRS] && own->value[PAIRS] == pairs && own->value[GAP] == gap &&
            result->status == STATUS_OK)
            return result->variants[0].metrics[METRIC_LATENCY].estimate.value;
    }
    return NAN;
}

/* The gap at which the latency makes most of its rise, or 0. */
static uint64_t find_jump(const struct result *results, size_t count, uint64_t pairs)
{
    double lowest = INFINITY;
    double highest = 0;
    double largest_rise = 0;
    uint64_t found = 0;
    double before = NAN;
    for (uint64_t gap = sizeof(uint64_t); gap < PAIR_PITCH; gap *= 2) {
        const double cycles = cycles_at(results, count, pairs, gap);
        lowest = fmin(lowest, cycles);
        highest = fmax(highest, cycles);
        if (cycles >= SMALLEST_JUMP * before && cycles - before > largest_rise) {
            largest_rise = cycles - before;
            found = gap;
        }
        before = cycles;
    }
    return largest_rise > (highest - lowest) / 2 ? found : 0;
}

void pairs_conclude(struct result *results, size_t count)
{
    static const char *const names[] = {[FOR_SECTOR] = "sector", [FOR_LINE] = "line"};
    bool found[NO_SERIES] = {false};
    for (struct result *result = results; result < results + count; result++) {
        const uint64_t pairs = result->point.value[PAIRS];
        if (!result->point.used[PAIRS] || result->status != STATUS_OK)
            continue;
        const enum series series = series_of(&result->device.geometry, pairs);
        if (series == NO_SERIES || found[series])
            continue;
        /* The series for the line has a smaller jump at the sector, which alone would pass for the
         * line. */
        if (series == FOR_LINE &&
            isnan(cycles_at(results, count, pairs, widest_gap(&result->device.geometry))))
            continue;
        const uint64_t gap = find_jump(results, count, pairs);
        found[series] = gap > 0;
        if (!found[series])
            continue;
        result_add_finding(result, "L1", names[series], (double)gap, "B");
        result_conclude(result, "A %s of L1 has %s.", names[series], format_bytes(gap).text);
    }
}
