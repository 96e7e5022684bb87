#include <math.h>

#include "plan/support.h"
#include "pollution.h"

static bool keeps_out_of_l1(const struct geometry *geometry, enum load_policy policy)
{
    return geometry->hint_protects_l1 && (policy == LOAD_PROTECT_L1 || policy == LOAD_NO_ALLOCATE ||
                                          policy == LOAD_NO_ALLOCATE_256);
}

static bool fills_l1(enum load_policy policy)
{
    return policy == LOAD_PLAIN || policy == LOAD_NC;
}

static double reread_sectors(const struct plan *plan)
{
    const uint64_t *value = plan->parameters.value;
    return (double)value[BLOCKS] * (double)value[ROUNDS] * (double)value[HOT_SIZE] /
           plan->geometry->sector_bytes;
}

static void predict_l1(const struct plan *plan, struct variant *variant, enum load_policy policy)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    const double rereads = reread_sectors(plan);
    /* Nothing is predicted where blocks share an L1, or where the stream itself can hit. */
    if (value[BLOCKS] > geometry->units || value[STREAM_SIZE] < 4 * geometry->l1_bytes)
        return;
    if (keeps_out_of_l1(geometry, policy) && value[HOT_SIZE] <= geometry->l1_bytes / 2)
        predict_count(variant, COUNTER_L1_HITS, rereads, rereads / 1000)->basis = BASIS_HINT;
    if (fills_l1(policy) && value[BURST] >= 2 * geometry->l1_bytes)
        predict_count(variant, COUNTER_L1_HITS, 0, rereads / 1000);
    /* This is what keeps L2's own pollution out of the figure. */
    const double streamed = (double)value[BLOCKS] * (double)value[ROUNDS] * (double)value[BURST];
    if (fits_l2(geometry, value[HOT_SIZE] + value[STREAM_SIZE]))
        predict_count(variant, COUNTER_DRAM_READ_BYTES, 0,
                      streamed / 1000 + dram_background_bytes(geometry));
}

static void predict_l2(const struct plan *plan, struct variant *variant, enum load_policy policy,
                       bool persisting)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    const double rereads = reread_sectors(plan);
    if (value[BLOCKS] > 1 || value[BURST] < 4 * geometry->l2_bytes ||
        value[STREAM_SIZE] < 4 * geometry->l2_bytes)
        return;
    /* L2 is not strictly least-recently-used, so a few lines go or stay against the rule. */
    const double slack = rereads / 10;
    if (!persisting && policy == LOAD_PLAIN)
        predict_count(variant, COUNTER_L2_HITS, 0, slack);
    /* Persisting lines go too, in the end: an H200 keeps hardly any past 12 times its L2. */
    else if (value[HOT_SIZE] > geometry->l2_bytes / 8 ||
             (persisting && value[BURST] >= 8 * geometry->l2_bytes))
        return;
    /* A split L2 pins a line in its home half only, and a hit in the far half counts as a miss. */
    else if (persisting)
        predict_range(variant, COUNTER_L2_HITS, rereads / 2 - slack, rereads + slack)->basis =
            BASIS_HINT;
    else if (geometry->hint_protects_l1)
        predict_count(variant, COUNTER_L2_HITS, rereads, slack)->basis = BASIS_HINT;
}

void pollution_predict(const struct plan *plan, struct variant *variant, enum load_policy policy,
                       bool persisting)
{
    const uint64_t *value = plan->parameters.value;
    const double streamed = (double)value[STREAM_SIZE];
    if (value[LEVEL] == IN_L2)
        predict_l2(plan, variant, policy, persisting);
    else if (value[WORKLOAD] == REREAD)
        predict_l1(plan, variant, policy);
    /* How often a look-up hits depends on timing; what comes from DRAM does not. */
    else if (fits_l2(plan->geometry, 8 * value[HOT_SIZE]))
        predict_count(variant, COUNTER_DRAM_READ_BYTES, streamed + (double)value[HOT_SIZE],
                      fmax(streamed / 100, dram_background_bytes(plan->geometry)));
}
