#include <inttypes.h>
#include <math.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "occupancy.h"
#include "plan/stays.h"
#include "result/conclusion.h"

const char *const occupancy_variants[OCCUPANCY_VARIANTS + 1] = {[LOADS] = "latency",
                                                                [LOADS_FULL] = "latency-full",
                                                                [LOADS_TAIL] = "latency-tail",
                                                                [SUMS] = "arithmetic",
                                                                [SUMS_FULL] = "arithmetic-full",
                                                                [SUMS_WAVE] = "arithmetic-wave",
                                                                [SUMS_TAIL] = "arithmetic-tail"};

static const char *const limit_names[LIMITS] = {[BY_WARPS] = "warps",
                                                [BY_BLOCKS] = "blocks",
                                                [BY_REGISTERS] = "registers",
                                                [BY_SHARED] = "shared"};

bool inspect_waves(const struct plan *plan, size_t variant, const void *record, bool timed,
                   struct error *error)
{
    (void)error;
    if (timed)
        note_first_wave(record, plan->variants[variant].shapes->blocks,
                        &plan->state->most_at_once[variant]);
    return true;
}

/* A tail has one block more than should fit, so it shows an error in either direction. */
static void check_waves(const struct plan *plan, struct result *result)
{
    for (size_t i = 0; i < plan->variant_count; i++) {
        const uint32_t seen = plan->state->most_at_once[i];
        const uint32_t expected =
            plan->variants[i == LOADS_FULL || i == SUMS_FULL ? LOADS_FULL : LOADS].shapes->blocks;
        if (seen == 0 || seen == expected)
            continue;
        result_set_status(result, STATUS_INCONCLUSIVE,
                          "%" PRIu32 " blocks of %s ran at once, where %" PRIu32
                          " should; MPS or a CU mask may keep some units back",
                          seen, plan->variants[i].name, expected);
        result_withhold_figures(result);
    }
}

static double ratio_between(const struct result *result, enum trial_kind first,
                            enum trial_kind second, enum metric_kind metric)
{
    return result_figure(result, occupancy_variants[first], metric) /
           result_figure(result, occupancy_variants[second], metric);
}

/* What the resident warps do to a chain of loads and to one of sums. NAN where it is not known. */
struct speeds {
    double loads, sums;         /* as a share of the speed on a full unit */
    double load_tail, sum_tail; /* the time with one block more, over that of a wave */
};

static struct speeds add_speeds(const char *subject, struct result *result)
{
    if (result->status != STATUS_OK)
        return (struct speeds){NAN, NAN, NAN, NAN};
    const struct speeds speeds = {
        .loads = ratio_between(result, LOADS, LOADS_FULL, METRIC_BANDWIDTH),
        .sums = ratio_between(result, SUMS, SUMS_FULL, METRIC_OPERATIONS),
        .load_tail = ratio_between(result, LOADS_TAIL, LOADS, METRIC_TIME),
        .sum_tail = ratio_between(result, SUMS_TAIL, SUMS_WAVE, METRIC_TIME),
    };
    const struct {
        const char *name, *unit;
        double value;
    } cells[] = {
        {"loads", "share", speeds.loads},
        {"sums", "share", speeds.sums},
        {"load tail", "ratio", speeds.load_tail},
        {"sum tail", "ratio", speeds.sum_tail},
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        if (!isnan(cells[i].value))
            result_add_cell(result, "kernel", subject, cells[i].name, cells[i].value,
                            cells[i].unit);
    return speeds;
}

/* Lowers just those demands that stand in the way of one more block. */
static bool give_up_for_a_block(const struct geometry *geometry, struct demands *demands)
{
    const struct residency now = residency_of(geometry, *demands);
    if (now.blocks_by[BY_WARPS] == now.blocks || now.blocks_by[BY_BLOCKS] == now.blocks)
        return false;
    while (demands->registers > 1 &&
           residency_of(geometry, *demands).blocks_by[BY_REGISTERS] == now.blocks)
        demands->registers--;
    while (demands->shared_bytes > 0 &&
           residency_of(geometry, *demands).blocks_by[BY_SHARED] == now.blocks)
        demands->shared_bytes--;
    return residency_of(geometry, *demands).blocks > now.blocks;
}

/* Finds the size of block with the most warps, if that is more than `warps`. Of several, it takes
 * the nearest. */
static bool resize_block(const struct geometry *geometry, uint32_t warps, struct demands *demands)
{
    const uint32_t given = demands->threads;
    struct demands other = *demands;
    for (uint32_t away = geometry->warp; away < geometry->max_block_threads; away += geometry->warp)
        for (int side = 0; side < 2; side++) {
            other.threads = side == 0 ? given + away : given - away;
            if (other.threads - 1 < geometry->max_block_threads &&
                residency_of(geometry, other).warps > warps) {
                warps = residency_of(geometry, other).warps;
                *demands = other;
            }
        }
    return demands->threads != given;
}

/* With large blocks, one more of them can cost many registers. Blocks of another size may need
 * fewer. */
static bool find_smaller_sacrifice(const struct geometry *geometry, uint32_t registers_for_a_block,
                                   struct demands *demands)
{
    const uint32_t warps = residency_of(geometry, *demands).warps;
    for (; demands->registers > registers_for_a_block; demands->registers--)
        if (resize_block(geometry, warps, demands))
            return true;
    return false;
}

static struct sentence describe_step(const struct geometry *geometry, struct demands now,
                                     struct demands next)
{
    struct sentence step = {""};
    if (next.registers != now.registers)
        TEXT_SET(step.text, "%" PRIu32 " registers", next.registers);
    if (next.shared_bytes != now.shared_bytes)
        TEXT_JOIN(step.text, " and ", "%s bytes of shared memory",
                  format_number(next.shared_bytes).text);
    if (next.threads != now.threads)
        TEXT_JOIN(step.text, " and ", "blocks of %" PRIu32 " threads", next.threads);
    TEXT_APPEND(step.text, " would give %" PRIu32, residency_of(geometry, next).warps);
    return step;
}

/* NULL if nothing would give more warps. */
static const struct finding *add_next_step(const struct geometry *geometry, struct demands demands,
                                           const char *subject, struct result *result)
{
    struct demands next = demands, other = demands;
    const bool adds_a_block = give_up_for_a_block(geometry, &next);
    if (!adds_a_block) {
        next = demands;
        if (!resize_block(geometry, residency_of(geometry, demands).warps, &next))
            return NULL;
    }
    struct finding *step = result_add_finding(result, subject, "next step", NAN, "");
    TEXT_SET(step->text, "%s of %" PRIu32 " warps", describe_step(geometry, demands, next).text,
             unit_room_of(geometry).warps);
    if (find_smaller_sacrifice(geometry, next.registers, &other))
        TEXT_APPEND(step->text, ", or %s", describe_step(geometry, demands, other).text);
    return step;
}

/* `step` may be NULL. */
static void put_in_words(const struct plan *plan, struct speeds speeds, const struct finding *step,
                         struct result *result)
{
    const struct geometry *geometry = plan->geometry;
    const struct demands demands = demands_of(plan);
    const struct residency residency = residency_of(geometry, demands);
    struct phrase shared = {""};
    struct sentence shares = {""};
    if (demands.shared_bytes > 0)
        TEXT_SET(shared.text, ", %s of shared memory", format_bytes(demands.shared_bytes).text);
    if (!isnan(speeds.loads + speeds.sums))
        TEXT_SET(shares.text,
                 ": a chain of loads has %.0f%% of its speed on a full %s, and a chain of "
                 "sums %.0f%%",
                 100 * speeds.loads, unit_name(geometry), 100 * speeds.sums);
    const bool is_confirmed =
        plan->state->most_at_once[LOADS] > 0 || plan->state->most_at_once[SUMS] > 0;
    result_conclude(result,
                    "With %" PRIu32 " registers%s and blocks of %" PRIu32 " threads, %" PRIu32
                    " of %" PRIu32 " warps %s resident%s.",
                    demands.registers, shared.text, demands.threads, residency.warps,
                    unit_room_of(geometry).warps, is_confirmed ? "are" : "should be", shares.text);
    if (step)
        result_conclude(result, "The next step: %s.", step->text);
    if (geometry->emulated)
        result_conclude(result, "A wave has %" PRIu32 " block%s for each %s.", residency.blocks,
                        residency.blocks > 1 ? "s" : "", unit_name(geometry));
    else
        result_conclude(result, "A wave has %" PRIu64 " blocks.",
                        (uint64_t)residency.blocks * geometry->units);
    if (!isnan(speeds.load_tail + speeds.sum_tail))
        result_conclude(
            result, "With one block more, the loads take %.2f times as long, and the sums %.2f.",
            speeds.load_tail, speeds.sum_tail);
}

void explain_occupancy(const struct plan *plan, struct result *result)
{
    const struct demands demands = demands_of(plan);
    const struct residency residency = residency_of(plan->geometry, demands);
    if (result->status == STATUS_OK)
        check_waves(plan, result);
    char subject[NAME_SIZE];
    TEXT_SET(subject, "%" PRIu32 " registers", demands.registers);
    result_add_cell(result, "kernel", subject, "resident warps", residency.warps, "");
    struct finding *cause = result_add_cell(result, "kernel", subject, "limited by", NAN, "");
    for (enum limit limit = 0; limit < LIMITS; limit++)
        if (residency.blocks_by[limit] == residency.blocks) {
            TEXT_JOIN(cause->text, "+", "%s", limit_names[limit]);
            /* Less of the others would then gain nothing. */
            if (limit < BY_REGISTERS)
                break;
        }
    const struct speeds speeds = add_speeds(subject, result);
    const struct finding *step = add_next_step(plan->geometry, demands, subject, result);
    if (result->status == STATUS_OK && !is_in_sweep(&plan->parameters))
        put_in_words(plan, speeds, step, result);
}
