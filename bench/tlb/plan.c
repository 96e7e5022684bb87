#include <math.h>

#include "args.h"
#include "base/parallel.h"
#include "base/text.h"
#include "findings.h"
#include "plan/benchmark.h"
#include "plan/support.h"

enum { NEAR, SPREAD };
enum { TABLE };
enum { BLOCK_ACCESSES = TLB_BLOCK * READS_PER_THREAD };

static const char *const variants[] = {"near", "spread", NULL};

static const struct option_spec options[] = {
    [SIZE] = RANGE_OPTION("size", OPTION_SIZE, 128 * KIB, TIB,
                          "Memory that the reads are spread over (default: a sweep up to nearly "
                          "all that is free; half of that beside another process)"),
    [ACCESSES] = RANGE_OPTION("accesses", OPTION_AMOUNT, BLOCK_ACCESSES, GIB,
                              "Reads, each from a cache line of its own (default: 16 Mi; fewer in "
                              "little memory)"),
};

/* Equal GPUs must get equal sizes. So the last one follows from the GPU's whole memory where it
 * can, and otherwise from what is free, in coarse steps. */
static uint64_t largest_size(const struct geometry *geometry)
{
    const struct plan plan = {.geometry = geometry};
    const uint64_t spare = plan_spare_bytes(&plan);
    const uint64_t room = spare - smaller(spare, eviction_bytes(geometry) + MIB);
    const uint64_t memory = geometry->memory_bytes;
    const uint64_t nearly_all = whole_units(memory - memory / 64, power_of_two_below(memory) / 64);
    if (geometry->emulated)
        return 8 * geometry->last_level_bytes;
    return nearly_all <= room ? nearly_all
                              : whole_units(room, larger(power_of_two_below(room) / 4, MIB));
}

static uint64_t accesses_for(const struct geometry *geometry, const struct parameters *parameters,
                             uint64_t size)
{
    const uint64_t lines = smaller(size, geometry->memory_bytes / 16) / geometry->line_bytes;
    const uint64_t usual = smaller((geometry->emulated ? 2 : 16) * geometry->sample_cycles, lines);
    return parameters->given[ACCESSES] ? whole_units(parameters->value[ACCESSES], BLOCK_ACCESSES)
                                       : power_of_two_below(larger(usual, BLOCK_ACCESSES));
}

static const char *why_not(const struct geometry *geometry)
{
    const struct parameters none = {.seed = 0};
    const uint64_t near = accesses_for(geometry, &none, UINT64_MAX) * geometry->line_bytes;
    return largest_size(geometry) < 2 * near ? "too little of the GPU's memory is free" : NULL;
}

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    if (points[0].given[SIZE])
        return 1;
    const uint64_t largest = largest_size(geometry);
    const uint64_t near = accesses_for(geometry, points, largest / 2) * geometry->line_bytes;
    const uint64_t last = whole_units(largest, near);
    size_t count = 0;
    for (uint64_t size = 2 * near; size < last; size *= 2)
        parameter_give(&points[count++], SIZE, size);
    parameter_give(&points[count++], SIZE, last);
    return count;
}

static uint64_t near_bytes(const struct plan *plan)
{
    return plan->parameters.value[ACCESSES] * plan->geometry->line_bytes;
}

static struct tlb_args args_of(const struct plan *plan, size_t variant)
{
    const uint64_t *value = plan->parameters.value;
    const uint32_t line = plan->geometry->line_bytes;
    const uint64_t lines = variant == NEAR ? value[ACCESSES] : value[SIZE] / line;
    return (struct tlb_args){.cells = shuffle_of(value[ACCESSES], plan_key(plan, 1)),
                             .data_key = plan_key(plan, TABLE),
                             .cell_lines = (lines << CELL_FRACTION_BITS) / value[ACCESSES],
                             .line_words = line / WORD_BYTES};
}

/* No vendor offers a counter of TLB misses. The predictions show that the caches are not the
 * difference: a read fetches from a sector to a line, and its translation at most as much again. */
static void predict(const struct plan *plan, struct variant *variant)
{
    const struct geometry *geometry = plan->geometry;
    const double accesses = (double)plan->parameters.value[ACCESSES];
    const double least = 0.99 * accesses * geometry->sector_bytes;
    const double most = 2 * accesses * geometry->line_bytes + dram_background_bytes(geometry);
    predict_count(variant, COUNTER_SECTORS_PER_LOAD, geometry->warp, 1e-6);
    predict_range(variant, COUNTER_DRAM_READ_BYTES, least, most);
    predict_range(variant, COUNTER_L2_MISSES, least / geometry->sector_bytes,
                  most / geometry->sector_bytes);
}

static bool add_variant(struct plan *plan, size_t index, struct error *error)
{
    static const char *const kernels[] = {[NEAR] = "tlb_near", [SPREAD] = "tlb_spread"};
    const struct tlb_args args = args_of(plan, index);
    struct variant *variant = plan_add_variant(plan, variants[index]);
    step_striding(
        plan, &plan->setup, args.cells.count,
        (struct step_spec){.kernel = "support_plant_words", .buffers = {TABLE}, WITH_ARGS(args)});
    step_evict(plan, &variant->prepare);
    variant->work.amounts[METRIC_RATE] = args.cells.count;
    variant->work.amounts[METRIC_BANDWIDTH] = args.cells.count * WORD_BYTES;
    variant->work.amounts[METRIC_MOVED_BANDWIDTH] = args.cells.count * plan->geometry->sector_bytes;
    variant->work.from_dram = true;
    predict(plan, variant);
    if (index == SPREAD && plan->parameters.value[SIZE] < 2 * near_bytes(plan))
        variant->unproven = "it covers less than twice as much as near, which may be past the "
                            "reach too; try fewer --accesses";
    const struct step_spec launch = {.kernel = kernels[index],
                                     .blocks = args.cells.count / BLOCK_ACCESSES,
                                     .threads = TLB_BLOCK,
                                     .buffers = {TABLE},
                                     WITH_ARGS(args)};
    return variant_add_shape(plan, variant, &launch, error);
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    struct parameters *parameters = &plan->parameters;
    parameter_use(parameters, ACCESSES,
                  accesses_for(geometry, parameters, parameters->value[SIZE] / 2));
    uint64_t size = 0;
    if (!plan_multiple(plan, options, SIZE, 0, geometry->line_bytes, &size, error))
        return false;
    if (size < near_bytes(plan))
        return FAIL(
            error, EXIT_USAGE,
            "--size: each of these --accesses needs a cache line, so it must be at least %s",
            format_exact_bytes(near_bytes(plan)).text);
    plan_buffer(plan, TABLE, (struct buffer){.bytes = size});
    plan->headline = METRIC_RATE;
    plan->against_first = true;
    plan->max_seconds = 0.02;
    return add_variant(plan, NEAR, error) && add_variant(plan, SPREAD, error);
}

static uint64_t read_terms(const void *context, uint64_t first, uint64_t end)
{
    const struct tlb_args args = *(const struct tlb_args *)context;
    uint64_t sum = 0;
    for (uint64_t access = first; access < end; access++)
        sum += weighted(data_word(args.data_key, word_of_access(args, access)), access);
    return sum;
}
VECTORISED_SUM(sum_reads, read_terms)

static uint64_t reference(const struct plan *plan, size_t variant)
{
    const struct tlb_args args = args_of(plan, variant);
    return parallel_sum(sum_reads, &args, args.cells.count);
}

static void explain(const struct plan *plan, struct result *result)
{
    const uint64_t *value = plan->parameters.value;
    if (!isnan(tlb_slowdown(result)))
        TEXT_SET(result->summary, "Random reads over %s take %.3g times as long as over %s.",
                 format_bytes(value[SIZE]).text, tlb_slowdown(result),
                 format_bytes(near_bytes(plan)).text);
}

const struct benchmark tlb_benchmark = {
    .name = "tlb",
    .about = {.kind = KIND_SURVEY,
              .summary = "How much memory random reads can cover before the TLBs miss",
              .advice = "Past the reach of the TLBs, random reads wait for the page tables. Read a "
                        "larger table one part at a time, or in wider rows."},
    /* The sweep takes all of the memory, and the driver's clearing of that would slow what
     * follows. */
    .only_when_named = true,
    .why_not = why_not,
    WITH_OPTIONS(options),
    .variants = variants,
    .plan = make_plan,
    .reference = reference,
    .survey = survey,
    .explain = explain,
    .conclude = tlb_conclude,
};
