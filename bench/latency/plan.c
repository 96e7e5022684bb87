#include "base/arithmetic.h"
#include "base/parallel.h"
#include "base/text.h"
#include "conclude.h"
#include "latency.h"
#include "plan/support.h"

enum { FEWEST_NODES = 3 };

static const char *const spaces[] = {"global", "shared", NULL};
static const char *const l1_uses[] = {"use", "bypass", NULL};
static const char *const variants[] = {"chase", NULL};

static const struct option_spec options[] = {
    [SPACE] = CHOICE_OPTION("space", spaces,
                            "The memory to chase in (default: both; global with --size)"),
    [L1] = CHOICE_OPTION("l1", l1_uses, "Whether the loads go through L1 (default: use)"),
    [SIZE] = RANGE_OPTION("size", OPTION_SIZE, KIB, TIB,
                          "Memory that the chain covers (default: a sweep to 8 times the caches)"),
    [PITCH] = RANGE_OPTION("pitch", OPTION_SIZE, 8, GIB,
                           "Bytes from node to node (default: a cache line)"),
    [TRAFFIC] = RANGE_OPTION("traffic", OPTION_SIZE, 0, 64 * KIB,
                             "Chase in DRAM while every other compute unit keeps so many bytes of "
                             "reads in flight (default: no traffic)"),
    [PAIRS] = RANGE_OPTION("pairs", OPTION_AMOUNT, FEWEST_NODES, 64 * KIB,
                           "Chase so many pairs of nodes (default: one number that shows L1's "
                           "sector size, and one for its line size)"),
    [GAP] = RANGE_OPTION("gap", OPTION_SIZE, 8, PAIR_PITCH / 2,
                         "Bytes between the nodes of a pair, a power of two (default: a sweep)"),
    [STEPS] = RANGE_OPTION("steps", OPTION_AMOUNT, STEPS_PER_READING, 16 * MIB,
                           "Timed loads (default: 2048; 512 with --traffic)"),
    [BLOCK] = BLOCK_OPTION("1024; all warm the caches, one chases"),
};

/* Steps are finer where a level is due to end. */
static double growth_at(const struct geometry *geometry, uint64_t bytes)
{
    const uint64_t caches[] = {geometry->l1_bytes, geometry->l2_bytes, geometry->l3_bytes};
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        if (bytes >= caches[i] / (i == 1 ? 4 : 2) && bytes < caches[i] + caches[i] / 4)
            return 1.125;
    return bytes >= geometry->last_level_bytes ? 1.5 : 2;
}

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    const struct parameters asked = points[0];
    const bool shared = asked.given[SPACE] && asked.value[SPACE] == SHARED;
    if (!shared && (asked.given[PAIRS] || asked.given[GAP]))
        return pairs_survey(geometry, points);
    if (shared || asked.given[SIZE] || asked.given[TRAFFIC])
        return 1;
    const bool is_whole_map = !asked.given[SPACE] && !asked.given[PITCH] && !asked.given[L1];
    size_t count = 0;
    if (is_whole_map)
        parameter_give(&points[count++], SPACE, SHARED);
    const uint64_t largest = smaller(8 * geometry->last_level_bytes, geometry->memory_bytes / 4);
    uint64_t bytes = larger(geometry->l1_bytes / 16, larger(KIB, 4 * asked.value[PITCH]));
    do {
        parameter_give(&points[count++], SIZE, bytes);
        /* Round sizes, in sixteenths of a power of two. */
        const uint64_t unit = power_of_two_below(bytes) / 16;
        bytes = whole_units((uint64_t)((double)bytes * growth_at(geometry, bytes)), unit);
    } while (bytes <= largest && count < MAX_DEFAULT_POINTS - MOST_PAIR_POINTS);
    return count + (is_whole_map ? pairs_survey(geometry, &points[count]) : 0);
}

static bool bypasses_l1(const struct plan *plan)
{
    return plan->parameters.used[L1] && plan->parameters.value[L1] == BYPASS_L1;
}

/* The count is odd, so that no reading is whole laps, which would end where it began with no load
 * at all. */
static uint64_t cells_of(const struct plan *plan)
{
    const uint64_t *value = plan->parameters.value;
    return ((plan->parameters.used[PAIRS] ? value[PAIRS] : value[SIZE] / value[PITCH]) - 1) | 1;
}

static struct chase_args chase_of(const struct plan *plan)
{
    const uint64_t *value = plan->parameters.value;
    const struct geometry *geometry = plan->geometry;
    struct chase_args chase = {.order = shuffle_of(cells_of(plan), plan_key(plan, CHAIN)),
                               .pitch = (uint32_t)value[PITCH],
                               .readings = (uint32_t)(value[STEPS] / STEPS_PER_READING)};
    if (plan->parameters.used[PAIRS]) {
        chase.pitch = PAIR_PITCH;
        chase.gap = (uint32_t)value[GAP];
        chase.warmed = chain_length(chase);
    } else if (value[SPACE] == GLOBAL && !plan->parameters.used[TRAFFIC]) {
        /* Nodes that were warmed any earlier would be evicted again. */
        chase.warmed =
            smaller(chain_length(chase),
                    2 * geometry->last_level_bytes / smaller(value[PITCH], geometry->line_bytes));
    }
    return chase;
}

/* Between the levels some loads hit, by a replacement policy that no vendor documents. */
static void predict(const struct plan *plan, struct variant *variant)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    const double steps = (double)value[STEPS];
    if (value[SPACE] == SHARED) {
        const uint64_t stores = divide_up(cells_of(plan), geometry->warp);
        predict_count(variant, COUNTER_SHARED_REQUESTS, steps + (double)stores, 0);
        return;
    }
    if (value[PITCH] != geometry->line_bytes)
        return;
    const bool past_l1 = bypasses_l1(plan) || value[SIZE] >= 4 * geometry->l1_bytes;
    if (!past_l1 && value[SIZE] <= geometry->l1_bytes / 2)
        predict_count(variant, COUNTER_L1_HITS, steps, steps / 1000);
    else if (past_l1 && fits_l2(geometry, value[SIZE]))
        predict_count(variant, COUNTER_L2_HITS, steps, steps / 20);
    else if (value[SIZE] >= 4 * geometry->l2_bytes)
        predict_count(variant, COUNTER_L2_HITS, 0, steps / 20);
}

static bool settle_chain(struct plan *plan, bool shared, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    struct parameters *parameters = &plan->parameters;
    if (!shared && parameters->given[PAIRS]) {
        parameter_use(parameters, PAIRS, parameters->value[PAIRS]);
        const uint64_t gap = parameter_use(parameters, GAP, parameters->value[GAP]);
        return gap == power_of_two_below(gap) ||
               FAIL(error, EXIT_USAGE, "--gap: %s is not a power of two", format_count(gap).text);
    }
    const bool loaded = !shared && parameters->given[TRAFFIC];
    if (loaded)
        parameter_use(parameters, TRAFFIC, parameters->value[TRAFFIC]);
    else if (!shared)
        parameter_or(parameters, L1, USE_L1);
    uint64_t pitch = 0;
    uint64_t size = 0;
    if (!plan_multiple(plan, options, PITCH, geometry->line_bytes, sizeof(uint64_t), &pitch, error))
        return false;
    const uint64_t widest = whole_units(geometry->shared_bytes / FEWEST_NODES, sizeof(uint64_t));
    if (shared && pitch > widest)
        return FAIL(error, EXIT_USAGE, "--pitch: in shared memory it may be up to %s",
                    format_exact_bytes(widest).text);
    const uint64_t least = FEWEST_NODES * pitch;
    if (parameters->given[SIZE] && parameters->value[SIZE] < least)
        return FAIL(error, EXIT_USAGE, "--size: with this --pitch it must be at least %s",
                    format_exact_bytes(least).text);
    const uint64_t usual = loaded ? plan_dram_bytes(plan, 8, 4) : 16 * KIB;
    if (!plan_multiple(plan, options, SIZE, larger(usual, least), pitch, &size, error))
        return false;
    if (shared && size > geometry->shared_bytes)
        return FAIL(error, EXIT_USAGE, "--size: a block may have up to %s of shared memory",
                    format_bytes(geometry->shared_bytes).text);
    return true;
}

static bool add_idle_chase(struct plan *plan, struct variant *variant, struct chase_args args,
                           struct error *error)
{
    const uint64_t *value = plan->parameters.value;
    const bool shared = value[SPACE] == SHARED;
    uint32_t block = 0;
    if (!plan_block(plan, BLOCK, 1024, &block, error))
        return false;
    /* The label names a size and no level. */
    variant->checksum_proves_label = true;
    if (args.gap > 0)
        pairs_predict(plan, variant);
    else
        predict(plan, variant);
    const struct step_spec launch = {.kernel = shared              ? "latency_chase_shared"
                                               : bypasses_l1(plan) ? "latency_chase_past_l1"
                                                                   : "latency_chase_global",
                                     .blocks = 1,
                                     .threads = block,
                                     .shared_bytes = shared ? (uint32_t)value[SIZE] : 0,
                                     .buffers = {CHAIN},
                                     WITH_ARGS(args)};
    return variant_add_shape(plan, variant, &launch, error);
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const struct parameters *parameters = &plan->parameters;
    const bool shared = parameter_or(&plan->parameters, SPACE, GLOBAL) == SHARED;
    uint64_t steps = 0;
    if (!settle_chain(plan, shared, error) ||
        !plan_multiple(plan, options, STEPS,
                       plan->geometry->sample_cycles / (parameters->used[TRAFFIC] ? 2048 : 512),
                       STEPS_PER_READING, &steps, error))
        return false;

    const struct chase_args args = chase_of(plan);
    struct variant *variant = plan_add_variant(plan, variants[0]);
    if (!shared) {
        const uint64_t bytes =
            args.gap > 0 ? parameters->value[PAIRS] * PAIR_PITCH : parameters->value[SIZE];
        plan_buffer(plan, CHAIN, (struct buffer){.bytes = bytes});
        step_striding(plan, &plan->setup, chain_length(args),
                      (struct step_spec){.kernel = "support_link_pointers", WITH_ARGS(args)});
        /* Pairs are about L1, which every launch finds empty. */
        if (args.gap == 0)
            step_evict(plan, &variant->prepare);
    }
    variant->work.amounts[METRIC_LATENCY] = steps;
    variant->work.manner.timer = TIMED_BY_KERNEL;
    plan->headline = plan->cost = METRIC_LATENCY;
    plan->max_seconds = args.gap > 0 ? 0.005 : 0.02;
    return parameters->used[TRAFFIC] ? traffic_plan(plan, variant, args, error)
                                     : add_idle_chase(plan, variant, args, error);
}

static uint64_t sum_warmed_links(const void *context, uint64_t first, uint64_t end)
{
    const struct chase_args *chase = context;
    uint64_t sum = 0;
    for (uint64_t i = first; i < end; i++)
        sum += node_offset(*chase, chain_length(*chase) - i);
    return sum;
}

static uint64_t reference(const struct plan *plan, size_t variant)
{
    (void)variant;
    const struct chase_args chase = chase_of(plan);
    uint64_t checksum = parallel_sum(sum_warmed_links, &chase, chase.warmed);
    for (uint64_t reading = 1; reading <= chase.readings; reading++)
        checksum += node_offset(chase, reading * STEPS_PER_READING) * reading;
    return checksum + (plan->parameters.used[TRAFFIC] ? traffic_checksum(plan) : 0);
}

const struct benchmark latency_benchmark = {
    .name = "latency",
    .about = {.kind = KIND_SURVEY,
              .summary = "Size and latency of each memory level, by a pointer chase",
              .advice = "One thread follows a chain of pointers, so each load waits for the one "
                        "before. Each plateau is a level of the memory system, and each step is "
                        "where the chain outgrows one.",
              .size_option = "size",
              .ignores_launch_time = true},
    WITH_OPTIONS(options),
    .variants = variants,
    .plan = make_plan,
    .reference = reference,
    .survey = survey,
    .explain = traffic_explain,
    .conclude = latency_conclude,
};
