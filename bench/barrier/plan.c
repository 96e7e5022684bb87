#include <string.h>

#include "barrier.h"
#include "base/text.h"
#include "plan/benchmark.h"
#include "plan/support.h"

enum { USUAL_BLOCK = 256 };
/* For the kernels that take turns. */
enum { OTHER_EXCHANGE = SIGNAL };

static const struct option_spec options[] = {
    [KIND] = {.name = "kind",
              .type = OPTION_CHOICE,
              .choices = wait_names,
              .placeholder = "KIND",
              .help = "warp, block, mbarrier, cluster, grid, block-fence, device-fence, "
                      "system-fence or atomic (default: each in turn)"},
    [BLOCK] = BLOCK_OPTION("256"),
    [CLUSTER] = RANGE_OPTION("cluster", OPTION_AMOUNT, 2, 8, "Blocks per cluster (default: 2)"),
    [ROUNDS] = RANGE_OPTION("rounds", OPTION_AMOUNT, ROUNDS_PER_LAP, 16 * KIB,
                            "Rounds that are timed (default: 128)"),
};

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    (void)geometry;
    if (points->given[KIND])
        return 1;
    for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++)
        parameter_give(&points[kind], KIND, kind);
    return WAIT_KINDS;
}

/* The blocks, their threads and how they are launched. */
static struct step_spec shape_of(const struct plan *plan, enum wait_kind kind)
{
    const uint64_t *value = plan->parameters.value;
    const uint32_t warp = plan->geometry->warp, block = (uint32_t)value[BLOCK];
    switch (kind) {
    case BLOCK_BARRIER:
    case MBARRIER:
        return (struct step_spec){.blocks = 1, .threads = block};
    case CLUSTER_BARRIER:
        return (struct step_spec){.blocks = value[CLUSTER],
                                  .threads = block,
                                  .mode.cluster_blocks = (uint32_t)value[CLUSTER]};
    case GRID_BARRIER:
        return (struct step_spec){
            .blocks = plan->geometry->units, .threads = block, .mode.is_cooperative = true};
    case BLOCK_FENCE:
        return (struct step_spec){.blocks = 1, .threads = 2 * warp};
    case DEVICE_FENCE:
    case SYSTEM_FENCE:
        return (struct step_spec){.blocks = 2, .threads = warp};
    case WARP_BARRIER:
    case ATOMIC:
    case WAIT_KINDS:
        break;
    }
    return (struct step_spec){.blocks = 1, .threads = warp};
}

static bool is_possible(const struct plan *plan, enum wait_kind kind, struct variant *variant)
{
    return (kind != MBARRIER || variant_needs(plan, variant, FEATURE_MBARRIER)) &&
           (kind != CLUSTER_BARRIER || variant_needs(plan, variant, FEATURE_CLUSTERS)) &&
           (kind != GRID_BARRIER || variant_needs(plan, variant, FEATURE_COOPERATIVE_LAUNCH));
}

static void predict_ring(const struct plan *plan, size_t which, struct variant *variant)
{
    const enum wait_kind kind = (enum wait_kind)plan->parameters.value[KIND];
    const uint64_t warps = variant->shapes->threads / plan->geometry->warp;
    const double rounds = (double)(warps * all_rounds(plan, which));
    if (kind == WARP_BARRIER || kind == BLOCK_BARRIER)
        predict_count(variant, COUNTER_SHARED_REQUESTS, 2 * rounds, 0);
    if (kind == BLOCK_BARRIER)
        predict_count(variant, COUNTER_BARRIERS, (which == TWICE ? 2 : 1) * rounds + (double)warps,
                      0);
}

static bool add_waits(struct plan *plan, size_t which, struct error *error)
{
    const uint64_t *value = plan->parameters.value;
    const enum wait_kind kind = (enum wait_kind)value[KIND];
    struct variant *variant = plan_add_variant(plan, barrier_variants[which]);
    if (!is_possible(plan, kind, variant))
        return true;
    variant->work = (struct work){.amounts[METRIC_CYCLES_PER_ROUND] = value[ROUNDS],
                                  .manner = {.timer = TIMED_BY_KERNEL, .is_brief = true},
                                  .ignores_clock = true};
    variant->checksum_proves_label = true;
    /* What waits for L2 depends on which slice of it has the word: the fences of two
     * H200s differ by 31%. */
    variant->leeway = kind >= CLUSTER_BARRIER ? 0.4 : 0;
    (kind == ATOMIC ? step_fill : step_zero)(plan, &variant->prepare,
                                             front_of(EXCHANGE, plan->buffers[EXCHANGE].bytes));

    char kernel[KERNEL_NAME_SIZE];
    TEXT_SET(kernel, "barrier_%s_%s", wait_names[kind], variant->name);
    struct step_spec step = shape_of(plan, kind);
    const struct barrier_args args = {.laps = (uint32_t)value[ROUNDS] / ROUNDS_PER_LAP,
                                      .cluster_blocks = step.mode.cluster_blocks};
    step.kernel = kernel;
    memcpy(step.buffers, (uint8_t[]){SEEDS, EXCHANGE, BUFFER_RECORD}, sizeof step.buffers);
    step.shared_bytes = kind < GRID_BARRIER ? MBARRIER_BYTES + 2 * step.threads * WORD_BYTES : 0;
    step.args = &args;
    step.args_size = sizeof args;
    if (!variant_add_shape(plan, variant, &step, error))
        return false;
    predict_ring(plan, which, variant);
    return true;
}

static bool add_relaunch(struct plan *plan, struct error *error)
{
    const struct extent words = front_of(SEEDS, plan->buffers[SEEDS].bytes);
    const uint64_t launches = all_rounds(plan, RELAUNCH);
    struct variant *variant = plan_add_variant(plan, barrier_variants[RELAUNCH]);
    variant->work = (struct work){.amounts[METRIC_CYCLES_PER_ROUND] = launches,
                                  .manner = {.in_graph = true, .repeats = (uint32_t)launches / 2}};
    variant->checksum_proves_label = true;
    variant->leeway = 0.05;
    plan_buffer(plan, OTHER_EXCHANGE, (struct buffer){.bytes = words.bytes});
    step_fill(plan, &variant->prepare, front_of(OTHER_EXCHANGE, words.bytes));
    step_zero(plan, &variant->prepare, front_of(EXCHANGE, words.bytes));
    step_digest(plan, &variant->digest, front_of(OTHER_EXCHANGE, words.bytes));
    const struct barrier_args args = {.laps = 0};
    struct step_spec step = {.kernel = "barrier_grid_relaunch",
                             .buffers = {OTHER_EXCHANGE, EXCHANGE},
                             .blocks = plan->geometry->units,
                             .threads = (uint32_t)plan->parameters.value[BLOCK],
                             WITH_ARGS(args)};
    if (!variant_add_shape(plan, variant, &step, error))
        return false;
    step.buffers[0] = EXCHANGE;
    step.buffers[1] = OTHER_EXCHANGE;
    steps_add(&variant->beside, &step);
    return true;
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const enum wait_kind kind =
        (enum wait_kind)parameter_or(&plan->parameters, KIND, BLOCK_BARRIER);
    uint32_t block = 0;
    uint64_t rounds = 0;
    parameter_or(&plan->parameters, CLUSTER, 2);
    if (!plan_block(plan, BLOCK, USUAL_BLOCK, &block, error) ||
        !plan_multiple(plan, options, ROUNDS, usual_rounds(plan->geometry), ROUNDS_PER_LAP, &rounds,
                       error))
        return false;
    const struct step_spec shape = shape_of(plan, kind);
    const uint64_t ring_bytes = shape.blocks * shape.threads * WORD_BYTES;
    plan_data_buffer(plan, SEEDS, ring_bytes);
    const uint64_t words = kind == ATOMIC        ? (uint64_t)ATOMIC_WORDS * WORDS_APART
                           : kind > GRID_BARRIER ? 2 * all_rounds(plan, TWICE)
                                                 : 2 * shape.blocks * shape.threads;
    plan_buffer(plan, EXCHANGE, (struct buffer){.bytes = words * WORD_BYTES});
    plan_buffer(plan, BUFFER_RECORD, (struct buffer){.bytes = VECTOR_BYTES});
    plan->headline = plan->cost = METRIC_CYCLES_PER_ROUND;
    plan->max_seconds = 0.005;
    return add_waits(plan, ONCE, error) && add_waits(plan, TWICE, error) &&
           (kind != GRID_BARRIER || add_relaunch(plan, error));
}

const struct benchmark barrier_benchmark = {
    .name = "barrier",
    .about = {.kind = KIND_SURVEY,
              .summary = "What it costs to wait for each other: barriers, fences and atomics",
              .advice = "Wait for no more threads than share the data, and give a fence no wider "
                        "a scope than its readers have. A second buffer saves one barrier a round.",
              .is_told_by_findings = true},
    WITH_OPTIONS(options),
    .variants = barrier_variants,
    .plan = make_plan,
    .reference = barrier_reference,
    .survey = survey,
    .explain = explain_wait,
    .conclude = conclude_waits,
};
