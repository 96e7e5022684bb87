#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "kernel/stay.h"
#include "occupancy.h"
#include "plan/benchmark.h"
#include "plan/support.h"

enum { SEEDS = DATA + 1 };
enum { FULL_BLOCK = 256 };
/* A scheduler serves its oldest warps first, so in a single wave the others would end alone. */
enum { WAVES_OF_SUMS = 16 };

static const struct option_spec options[] = {
    [REGISTERS] = RANGE_OPTION("registers", OPTION_AMOUNT, 1, MOST_REGISTERS,
                               "Registers per thread (default: 128)"),
    [SHARED] = RANGE_OPTION("shared", OPTION_SIZE, 0, MIB, "Shared memory per block (default: 0)"),
    [BLOCK] = BLOCK_OPTION("256"),
};

static const char *why_not(const struct geometry *geometry)
{
    return unit_room_of(geometry).warps > 0
               ? NULL
               : "gpugauge does not know how this architecture shares out its registers";
}

static bool check_demands(const struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    const struct unit_room room = unit_room_of(geometry);
    struct demands demands = demands_of(plan);
    const struct residency residency = residency_of(geometry, demands);
    const uint64_t most_shared = room.shared_kib * KIB - room.reserved_bytes;
    if (residency.blocks_by[BY_SHARED] == 0)
        return FAIL(error, EXIT_USAGE, "--shared: on %s a block can have up to %s",
                    geometry->architecture, format_exact_bytes(most_shared).text);
    /* NVIDIA's last register always reads 0. */
    if (geometry->vendor == VENDOR_NVIDIA && demands.registers == MOST_REGISTERS)
        demands.registers--;
    else if (residency.blocks > 0)
        return true;
    while (demands.registers > 1 && residency_of(geometry, demands).blocks == 0)
        demands.registers--;
    return FAIL(error, EXIT_USAGE,
                "--registers: on %s a block of %" PRIu32 " threads can have up to %" PRIu32
                " registers for each",
                geometry->architecture, demands.threads, demands.registers);
}

static bool is_full(enum trial_kind kind)
{
    return kind == LOADS_FULL || kind == SUMS_FULL;
}

/* What the kernel that stands for the user's takes. */
static struct demands stand_in(const struct plan *plan, enum trial_kind kind)
{
    if (is_full(kind))
        return (struct demands){.registers = 1, .threads = FULL_BLOCK};
    struct demands demands = demands_of(plan);
    demands.registers =
        (uint32_t)larger(rounded_up(demands.registers, REGISTER_STEP), FEWEST_REGISTERS);
    /* Without any, the CUDA back end would leave too little for what the driver reserves. */
    if (unit_room_of(plan->geometry).reserved_bytes > 0)
        demands.shared_bytes = (uint32_t)larger(demands.shared_bytes, 1);
    return demands;
}

static bool can_stand_in(const struct plan *plan, struct demands demands)
{
    const struct geometry *geometry = plan->geometry;
    return residency_of(geometry, demands).warps ==
               residency_of(geometry, demands_of(plan)).warps &&
           (geometry->emulated || demands.shared_bytes <= geometry->shared_bytes) &&
           (geometry->vendor != VENDOR_AMD ||
            demands.threads <= AMD_THREADS_WITH(demands.registers));
}

/* The blocks that the GPU should run at once. */
static uint64_t wave_of(const struct plan *plan, enum trial_kind kind)
{
    const struct geometry *geometry = plan->geometry;
    return (uint64_t)geometry->units *
           (geometry->emulated ? 1 : residency_of(geometry, stand_in(plan, kind)).blocks);
}

static uint64_t blocks_of(const struct plan *plan, enum trial_kind kind)
{
    const bool has_waves = (kind == SUMS || kind == SUMS_FULL) && !plan->geometry->emulated;
    return wave_of(plan, kind) * (has_waves ? WAVES_OF_SUMS : 1) +
           (kind == LOADS_TAIL || kind == SUMS_TAIL);
}

static uint64_t warps_of(const struct plan *plan, enum trial_kind kind)
{
    return blocks_of(plan, kind) * stand_in(plan, kind).threads / plan->geometry->warp;
}

static uint32_t steps_of(const struct plan *plan, enum trial_kind kind)
{
    if (plan->geometry->emulated)
        return kind < SUMS ? 16 : STEPS_PER_ROUND;
    if (kind >= SUMS)
        return (kind < SUMS_WAVE ? 64 : 512) * STEPS_PER_ROUND;
    /* Fewer warps walk further, so that a launch reads about as much. */
    const uint64_t warps = warps_of(plan, kind == LOADS_FULL ? kind : LOADS);
    const uint64_t rows =
        larger(384 * warps_of(plan, LOADS_FULL), 512 * MIB / row_bytes(plan->geometry));
    return (uint32_t)smaller(rows / warps, 2 * KIB);
}

/* The steps of all warps. */
static uint64_t rows_of(const struct plan *plan, enum trial_kind kind)
{
    return warps_of(plan, kind) * steps_of(plan, kind);
}

static void describe_work(struct plan *plan, enum trial_kind kind, struct variant *variant)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t steps = rows_of(plan, kind);
    if (kind >= SUMS) {
        variant->work.amounts[METRIC_OPERATIONS] = 2 * steps * geometry->warp;
        variant->checksum_proves_label = true;
        return;
    }
    const uint64_t bytes = steps * row_bytes(geometry);
    variant->work = (struct work){.amounts[METRIC_BANDWIDTH] = bytes, .from_dram = true};
    variant->leeway = 0.03;
    step_evict(plan, &variant->prepare);
    predict_count(variant, COUNTER_DRAM_READ_BYTES, (double)bytes,
                  (double)bytes / 50 + dram_background_bytes(geometry));
    /* The units start and end at slightly different times. */
    const double resident = (double)warps_of(plan, kind) / geometry->units;
    if (kind != LOADS_TAIL)
        predict_range(variant, COUNTER_RESIDENT_WARPS, 0.85 * resident, 1.01 * resident);
}

static bool add_variant(struct plan *plan, enum trial_kind kind, struct error *error)
{
    struct variant *variant = plan_add_variant(plan, occupancy_variants[kind]);
    const struct demands demands = stand_in(plan, kind);
    if (!is_full(kind) && !can_stand_in(plan, demands)) {
        variant->skip_reason = "gpugauge has no kernel with just these demands";
        return true;
    }
    describe_work(plan, kind, variant);
    char kernel[KERNEL_NAME_SIZE];
    TEXT_SET(kernel, "occupancy_%s_", occupancy_variants[kind < SUMS ? LOADS : SUMS]);
    if (is_full(kind))
        TEXT_APPEND(kernel, "full");
    else
        TEXT_APPEND(kernel, "%" PRIu32, demands.registers);
    const struct occupancy_args args = {
        .order = plan_chain_order(plan, DATA), .steps = steps_of(plan, kind), .one = 1};
    const struct step_spec step = {
        .kernel = kernel,
        .buffers = {[DATA] = kind < SUMS ? DATA : SEEDS, [STAYS] = BUFFER_RECORD},
        .blocks = blocks_of(plan, kind),
        .threads = demands.threads,
        .shared_bytes = plan->geometry->emulated ? 0 : demands.shared_bytes,
        WITH_ARGS(args)};
    return variant_add_shape(plan, variant, &step, error);
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    uint32_t block = 0;
    parameter_or(&plan->parameters, REGISTERS, 128);
    parameter_or(&plan->parameters, SHARED, 0);
    if (!plan_block(plan, BLOCK, FULL_BLOCK, &block, error) || !check_demands(plan, error))
        return false;
    const uint64_t rows = larger(rows_of(plan, LOADS_FULL), rows_of(plan, LOADS_TAIL));
    const uint64_t blocks = larger(blocks_of(plan, SUMS_FULL), blocks_of(plan, SUMS)) + 1;
    plan_chain_buffer(plan, DATA, rows * row_bytes(geometry));
    plan_data_buffer(plan, SEEDS, larger(block, FULL_BLOCK) * WORD_BYTES);
    plan_buffer(plan, BUFFER_RECORD, (struct buffer){.bytes = blocks * sizeof(struct stay)});
    plan->max_seconds = 0.02;
    for (enum trial_kind kind = 0; kind < OCCUPANCY_VARIANTS; kind++)
        if (!add_variant(plan, kind, error))
            return false;
    return true;
}

static uint64_t reference(const struct plan *plan, size_t variant)
{
    const struct step *step = plan->variants[variant].shapes;
    const uint64_t warp = plan->geometry->warp;
    struct occupancy_args args;
    memcpy(&args, step->args, sizeof args);
    uint64_t checksum = 0;
    if (variant >= SUMS) {
        for (uint32_t thread = 0; thread < step->threads; thread++)
            checksum += weighted(data_word(plan_key(plan, SEEDS), thread) + args.steps, thread);
        return checksum * step->blocks;
    }
    for (uint64_t first = 0; first < (uint64_t)step->blocks * step->threads; first += warp) {
        const uint64_t end = chain_node(args.order, (first / warp + 1) * args.steps);
        for (uint64_t thread = first; thread < first + warp; thread++)
            checksum += weighted((uint32_t)end, thread);
    }
    return checksum;
}

const struct benchmark occupancy_benchmark = {
    .name = "occupancy",
    .about = {.kind = KIND_SURVEY,
              .summary = "How many warps a kernel keeps resident, and what fewer of them cost",
              .advice = "A loop that waits for memory gains from every warp, and one that computes "
                        "needs only a few. Give a grid whole waves of blocks, or many waves.",
              .is_told_by_findings = true},
    .why_not = why_not,
    WITH_OPTIONS(options),
    .variants = occupancy_variants,
    .plan = make_plan,
    .reference = reference,
    .state_bytes = sizeof(struct state),
    .inspect = inspect_waves,
    .explain = explain_occupancy,
};
