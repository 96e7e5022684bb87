#include "args.h"
#include "base/parallel.h"
#include "base/text.h"
#include "launch.h"
#include "plan/benchmark.h"
#include "plan/loop.h"

#define ROW_BYTES ((uint64_t)LAYER_THREADS * VECTOR_BYTES)

enum { USUAL_LAUNCHES = 256, FEWEST_LAUNCHES = 4 };

static const struct option_spec options[] = {
    [BYTES] = RANGE_OPTION("bytes", OPTION_SIZE, 0, 16 * GIB,
                           "Cold data that each kernel reads (default: 0, and a sweep from 2 MiB)"),
    [LAUNCHES] = RANGE_OPTION("launches", OPTION_AMOUNT, 2, 1000,
                              "Kernels in the chain (default: 256, or fewer large ones)"),
};

/* What one variant launches. */
struct chain {
    uint64_t launches, bytes, blocks; /* the last two are of each launch */
    struct layer_args args;
};

static enum way way_of(const struct variant *variant)
{
    return (enum way)position_among(variant->name, way_names, WAYS);
}

static struct chain chain_of(const struct plan *plan, enum way way)
{
    const uint64_t *value = plan->parameters.value;
    const uint64_t bytes = value[BYTES] * (way == FUSED ? value[LAUNCHES] : 1);
    const uint64_t rows = bytes / ROW_BYTES;
    const uint64_t blocks = larger(plan->geometry->units, divide_up(rows, MOST_READS));
    return (struct chain){.launches = way < SINGLE ? value[LAUNCHES] : 1,
                          .bytes = bytes,
                          .blocks = blocks,
                          .args = {.words = plan->geometry->units,
                                   .rows = (uint32_t)rows,
                                   .reads = (uint32_t)divide_up(rows, blocks)}};
}

static void describe_work(const struct plan *plan, enum way way, struct variant *variant)
{
    const struct chain chain = chain_of(plan, way);
    const uint64_t bytes = chain.bytes * chain.launches;
    const bool by_host = way == STREAM || way == SINGLE;
    variant->work = (struct work){.amounts[METRIC_TIME_PER_LAUNCH] =
                                      way == SINGLE ? 1 : plan->parameters.value[LAUNCHES],
                                  .amounts[METRIC_BANDWIDTH] = bytes,
                                  .from_dram = bytes > 0,
                                  .manner = {.timer = by_host ? TIMED_BY_HOST : TIMED_BY_DEVICE,
                                             .in_graph = way == GRAPH || way == DEPENDENT,
                                             .repeats = (uint32_t)chain.launches / 2},
                                  .ignores_clock = true,
                                  .short_by_design = way == SINGLE};
    /* On one H100, the gap between queued kernels differed by 11% from one run to the next. */
    variant->leeway = by_host ? 0.5 : way == QUEUED ? 0.15 : 0.05;
    variant->checksum_proves_label = true;
    if (bytes == 0)
        return;
    predict_count(variant, COUNTER_DRAM_READ_BYTES, (double)bytes,
                  (double)bytes / 100 + dram_background_bytes(plan->geometry));
    doubt_small_traffic(plan, variant, (double)bytes);
}

/* Two steps take turns, so that each one's output is the other's input. */
static bool add_way(struct plan *plan, enum way way, struct error *error)
{
    struct variant *variant = plan_add_variant(plan, way_names[way]);
    if (way == DEPENDENT && !variant_needs(plan, variant, FEATURE_DEPENDENT_LAUNCH))
        return true;
    const struct chain chain = chain_of(plan, way);
    describe_work(plan, way, variant);
    if (chain.bytes > 0)
        step_evict(plan, &variant->prepare);
    const uint64_t word_bytes = plan->buffers[INPUT].bytes;
    step_fill(plan, &variant->prepare, front_of(INPUT, word_bytes));
    step_zero(plan, &variant->prepare, front_of(OUTPUT, word_bytes));
    step_digest(plan, &variant->digest, front_of(chain.launches == 1 ? OUTPUT : INPUT, word_bytes));

    char kernel[KERNEL_NAME_SIZE];
    TEXT_SET(kernel, "launch_%s", variant->name);
    struct step_spec step = {.kernel = kernel,
                             .buffers = {WEIGHTS, INPUT, OUTPUT},
                             .blocks = chain.blocks,
                             .threads = LAYER_THREADS,
                             .advance_bytes = 2 * chain.bytes,
                             .mode.is_dependent = way == DEPENDENT,
                             WITH_ARGS(chain.args)};
    if (!variant_add_shape(plan, variant, &step, error))
        return false;
    step.buffers[INPUT] = OUTPUT;
    step.buffers[OUTPUT] = INPUT;
    step.offsets[WEIGHTS] = chain.bytes;
    if (chain.launches > 1)
        steps_add(&variant->beside, &step);
    return true;
}

/* Of all layers together. */
static uint64_t usual_weights(const struct geometry *geometry)
{
    return geometry->emulated ? 64 * KIB : 512 * MIB;
}

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    if (points->given[BYTES])
        return 1;
    size_t count = 0;
    parameter_give(&points[count++], BYTES, 0);
    const uint64_t largest = usual_weights(geometry) / FEWEST_LAUNCHES;
    for (uint64_t bytes = larger(largest / 64, ROW_BYTES); bytes <= largest; bytes *= 4)
        parameter_give(&points[count++], BYTES, bytes);
    return count;
}

static bool make_plan(struct plan *plan, struct error *error)
{
    uint64_t bytes = parameter_or(&plan->parameters, BYTES, 0);
    if (bytes > 0)
        bytes = parameter_use(&plan->parameters, BYTES, whole_units(bytes, ROW_BYTES));
    const uint64_t fitting = usual_weights(plan->geometry) / larger(bytes, ROW_BYTES);
    uint64_t launches = 0;
    if (!plan_multiple(plan, options, LAUNCHES,
                       smaller(larger(fitting, FEWEST_LAUNCHES), USUAL_LAUNCHES), 2, &launches,
                       error))
        return false;
    /* The default follows from the bytes. */
    plan->parameters.used[LAUNCHES] = plan->parameters.given[LAUNCHES];
    const struct buffer words = {.bytes =
                                     divide_up(plan->geometry->units, VECTOR_WORDS) * VECTOR_BYTES};
    if (bytes > 0)
        plan_data_buffer(plan, WEIGHTS, bytes * launches);
    plan_buffer(plan, INPUT, words);
    plan_buffer(plan, OUTPUT, words);
    plan->headline = METRIC_TIME_PER_LAUNCH;
    plan->max_seconds = 0.01;
    for (enum way way = 0; way < SINGLE; way++)
        if (!add_way(plan, way, error))
            return false;
    return add_way(plan, bytes > 0 ? FUSED : SINGLE, error);
}

struct layers {
    uint64_t key, vectors; /* of each */
};

static uint64_t weight_terms(const void *context, uint64_t first, uint64_t end)
{
    const struct layers layers = *(const struct layers *)context;
    uint64_t sum = 0;
    while (first < end) {
        const uint64_t start = first - first % layers.vectors;
        const uint64_t stop = smaller(end, start + layers.vectors);
        for (uint64_t i = first; i < stop; i++)
            sum += weighted(fold(data_vector(layers.key, i)), i - start);
        first = stop;
    }
    return sum;
}
VECTORISED_SUM(sum_weights, weight_terms)

/* All chains of a point read the same, so the last answer is kept. */
static uint64_t weights_checksum(const struct plan *plan, struct chain chain)
{
    static struct {
        struct layers layers;
        uint64_t launches, checksum;
    } last;
    const struct layers layers = {plan_key(plan, WEIGHTS), chain.bytes / VECTOR_BYTES};
    if (last.layers.key != layers.key || last.layers.vectors != layers.vectors ||
        last.launches != chain.launches) {
        last.layers = layers;
        last.launches = chain.launches;
        last.checksum = parallel_sum(sum_weights, &layers, layers.vectors * chain.launches);
    }
    return last.checksum;
}

static uint64_t reference(const struct plan *plan, size_t variant)
{
    const struct chain chain = chain_of(plan, way_of(&plan->variants[variant]));
    const struct affine all = stirred_repeatedly(chain.launches);
    const uint64_t key = plan_key(plan, INPUT);
    uint64_t checksum = weights_checksum(plan, chain);
    for (uint64_t block = 0; block < chain.args.words; block++)
        checksum += weighted_word(
            data_word(key, (block + chain.launches) % chain.args.words) * all.factor + all.term,
            block);
    /* The words that only complete the last vector stay as they were. */
    for (uint64_t word = chain.args.words; chain.launches > 1 && word % VECTOR_WORDS != 0; word++)
        checksum += weighted_word(data_word(key, word), word);
    return checksum;
}

const struct benchmark launch_benchmark = {
    .name = "launch",
    .about = {.kind = KIND_SURVEY,
              .summary = "The time between kernels: in a stream, in a graph, and overlapped",
              .advice = "Where the host sets the gap, launch the kernels as a graph. A kernel that "
                        "reads little never brings DRAM up to speed: fuse it with the next, or "
                        "let that one start early."},
    WITH_OPTIONS(options),
    .variants = way_names,
    .plan = make_plan,
    .reference = reference,
    .survey = survey,
    .conclude = conclude_launches,
};
