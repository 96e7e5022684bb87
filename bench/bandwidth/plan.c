#include <math.h>

#include "bandwidth.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "plan/benchmark.h"
#include "plan/support.h"

static const char *const levels[] = {"l1", "l2", "dram", "between", NULL};
static const char *const variants[] = {"read", "write", "copy", "triad", NULL};

static const struct option_spec options[] = {
    [LEVEL] = CHOICE_OPTION(
        "level", levels, "Where the working set lies; follows from --size (default: l1,l2,dram)"),
    [SIZE] = RANGE_OPTION("size", OPTION_SIZE, 4 * KIB, TIB,
                          "Working set: all arrays together (default: one for each level)"),
    [SETS] = RANGE_OPTION("sets", OPTION_AMOUNT, 1, MIB,
                          "Separate working sets in L2 (default: enough to keep the blocks apart)"),
    [LAPS] = RANGE_OPTION("laps", OPTION_AMOUNT, 1, MIB,
                          "Times through the working set (default: enough for a few milliseconds)"),
    [VECTORS] = RANGE_OPTION("vectors", OPTION_AMOUNT, 1, 256,
                             "16-byte elements per thread (default: the fastest of a few)"),
    [BLOCK] = BLOCK_OPTION("the fastest of a few"),
};

struct shape {
    uint32_t block, vectors;
};

/* GPUs differ in which launch shape is fastest. A shape is tried if it divides the tile. */
enum { SHAPES = 5, SHORTEST_LONG_RUN = 16 };
static const struct shape reading_shapes[SHAPES] = {
    {256, 8}, {256, 64}, {256, 4}, {1024, 4}, {128, 1}};
static const struct shape storing_shapes[SHAPES] = {
    {256, 1}, {384, 1}, {768, 1}, {256, 4}, {128, 1}};

static uint64_t level_of(const struct geometry *geometry, uint64_t size)
{
    if (size <= larger(geometry->l1_bytes / 4 * 3, l1_batch_bytes(geometry)))
        return IN_L1;
    return fits_l2(geometry, size) ? IN_L2 : exceeds_caches(geometry, size) ? IN_DRAM : IN_BETWEEN;
}

/* Steps are fine where L2 and the levels behind it end. */
static uint64_t next_size(const struct geometry *geometry, uint64_t size)
{
    const uint64_t octave = power_of_two_below(size);
    if (size < l2_resident_bytes(geometry))
        return smaller(4 * size, l2_resident_bytes(geometry));
    return size < 2 * geometry->last_level_bytes ? size + octave / 2 : 2 * octave;
}

/* Every transfer at one size for each level, and between those a curve of reads. */
static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    if (points->given[LEVEL] || points->given[SIZE])
        return 1;
    bool wants_curve = !geometry->emulated;
    for (size_t option = 0; option < COUNT_OF(options); option++)
        wants_curve &= !points->given[option];
    const uint64_t usual_sizes[] = {
        [IN_L1] = whole_units(geometry->l1_bytes / 4, l1_batch_bytes(geometry)),
        [IN_L2] = l2_resident_bytes(geometry),
        [IN_DRAM] = 8 * geometry->last_level_bytes};
    size_t count = 0;
    uint64_t size = larger(power_of_two_below(geometry->l1_bytes / 16), l1_batch_bytes(geometry));
    for (size_t level = IN_L1; level <= IN_DRAM; level++) {
        for (; wants_curve && size <= usual_sizes[level]; size = next_size(geometry, size))
            if (size < usual_sizes[level]) {
                parameter_give(&points[count], SIZE, size);
                points[count++].variant = variants[TRANSFER_READ];
            }
        parameter_give(&points[count++], LEVEL, level);
    }
    return count;
}

/* A point of the curve of reads must be quick, since there are many. */
static bool is_on_curve(const struct plan *plan)
{
    return plan->parameters.variant != NULL;
}

static uint64_t sample_cycles(const struct plan *plan)
{
    return plan->geometry->sample_cycles / (is_on_curve(plan) ? 4 : 1);
}

static bool plan_l1(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    uint32_t block = 0;
    uint64_t size = 0;
    if (!plan_block(plan, BLOCK, 1024, &block, error) ||
        !plan_multiple(plan, options, SIZE, geometry->l1_bytes / 4, l1_batch_bytes(geometry), &size,
                       error))
        return false;
    const uint64_t lap_bytes = size * l1_warps(plan);
    const uint64_t laps =
        parameter_or(&plan->parameters, LAPS,
                     smaller(divide_up(sample_cycles(plan) * 1024 * geometry->units, lap_bytes),
                             options[LAPS].max));
    plan_data_buffer(plan, ARRAYS, size);

    struct variant *read = plan_add_variant(plan, variants[TRANSFER_READ]);
    step_digest(plan, &read->prepare, front_of(ARRAYS, size));
    read->work = (struct work){
        .amounts =
            {[METRIC_BANDWIDTH] = lap_bytes * laps, [METRIC_BYTES_PER_CYCLE] = lap_bytes * laps},
        .limits[METRIC_BYTES_PER_CYCLE] = geometry->l1_bytes_per_cycle,
        .busy_units = geometry->units};
    /* Each unit misses every sector once, and other warps may ask before it has arrived. */
    const double first_lap = (double)size * geometry->units / geometry->sector_bytes;
    const double sectors = (double)read->work.amounts[METRIC_BANDWIDTH] / geometry->sector_bytes;
    predict_count(read, COUNTER_L1_HITS, sectors - first_lap, fmax(sectors / 1000, 4 * first_lap));
    read->leeway = is_on_curve(plan) ? 0.05 : 0;
    for (size_t transfer = TRANSFER_WRITE; variants[transfer]; transfer++)
        plan_add_variant(plan, variants[transfer])->skip_reason =
            "stores pass through L1, so they have no L1 figure";

    const struct l1_args args = {(uint32_t)(size / l1_batch_bytes(geometry)), (uint32_t)laps};
    const struct step_spec launch = {.kernel = "bandwidth_read_l1",
                                     .blocks = l1_blocks(plan),
                                     .threads = block,
                                     .buffers = {ARRAYS},
                                     WITH_ARGS(args)};
    return variant_add_shape(plan, read, &launch, error);
}

static void predict_stores(const struct plan *plan, struct variant *variant, uint64_t read_bytes,
                           uint64_t written_bytes)
{
    const double background = dram_background_bytes(plan->geometry);
    const double read = (double)read_bytes;
    const double written = (double)written_bytes;
    const double cached = (double)plan->geometry->last_level_bytes;
    if (variant->work.from_dram) {
        predict_count(variant, COUNTER_DRAM_READ_BYTES, read,
                      fmax((read + written) / 100, background));
        predict_count(variant, COUNTER_DRAM_WRITE_BYTES, written, written / 100 + cached);
    } else if (plan->parameters.value[LEVEL] == IN_L2) {
        /* L2 may clean a dirty line whenever it likes, but it needs to fetch none. */
        predict_count(variant, COUNTER_DRAM_READ_BYTES, 0, (read + written) / 1000 + background);
    }
}

static struct extent sources_of(const struct plan *plan, enum transfer transfer)
{
    const uint64_t sources = arrays_of[transfer] - (transfer != TRANSFER_READ);
    return front_of(ARRAYS, array_bytes(plan, transfer) * sources);
}

static void define_caches(struct plan *plan, struct variant *variant, enum transfer transfer)
{
    const struct extent sources = sources_of(plan, transfer);
    const struct extent destination = {
        .buffer = ARRAYS, .offset = sources.bytes, .bytes = array_bytes(plan, transfer)};
    step_evict(plan, &variant->prepare);
    if (plan->parameters.value[LEVEL] == IN_L2 && sources.bytes > 0)
        step_digest(plan, &variant->prepare, sources);
    if (transfer == TRANSFER_READ)
        return;
    /* Coming last, this step leaves the caches dirty: the launch then pays for as many write-backs
     * at its start as it leaves undone at its end. */
    step_zero(plan, &variant->prepare, destination);
    step_digest(plan, &variant->digest, destination);
    /* Other variants read this part. `write` stores the seeded data itself. */
    if (transfer != TRANSFER_WRITE)
        step_fill(plan, &variant->digest, destination);
}

static struct stream stream_of(const struct plan *plan, enum transfer transfer, uint64_t vectors)
{
    const uint64_t ring = array_bytes(plan, TRANSFER_READ);
    return (struct stream){.ring_bytes = ring,
                           .total_bytes = ring * plan->parameters.value[LAPS],
                           .reads = vectors * arrays_of[transfer]};
}

/* The fastest shape is picked, and one that a nearer cache helps would win. */
static bool stays_at_level(const struct plan *plan, enum transfer transfer, uint64_t vectors)
{
    const struct geometry *geometry = plan->geometry;
    const struct stream stream = stream_of(plan, transfer, vectors);
    const uint64_t level = plan->parameters.value[LEVEL];
    if (level == IN_DRAM)
        return stream_always_misses(geometry, stream);
    /* Where no shape is safe, or the user chose it, the result says that it is not proven. */
    return level != IN_L2 || !is_tuned(plan) || !why_l2_is_unproven(geometry, stream) ||
           why_l2_is_unproven(geometry, stream_of(plan, transfer, 1));
}

/* Long runs read L2 fastest. Where they would meet in a small ring, they are cut and not dropped.
 */
static struct shape tuned_shape(const struct plan *plan, enum transfer transfer, size_t index)
{
    struct shape shape = (transfer == TRANSFER_READ ? reading_shapes : storing_shapes)[index];
    while (plan->parameters.value[LEVEL] == IN_L2 && shape.vectors > SHORTEST_LONG_RUN &&
           !stays_at_level(plan, transfer, shape.vectors))
        shape.vectors /= 2;
    return shape;
}

/* Also finds the most vectors that a thread has in any of the shapes. */
static bool add_shapes(const struct plan *plan, struct variant *variant, enum transfer transfer,
                       uint64_t *most_vectors, struct error *error)
{
    const uint64_t *value = plan->parameters.value;
    const uint64_t elements = array_bytes(plan, transfer) / VECTOR_BYTES;
    const uint64_t tile = tile_bytes(plan, transfer) / VECTOR_BYTES;
    char kernel[KERNEL_NAME_SIZE];
    TEXT_SET(kernel, "bandwidth_%s", variant->name);
    error_set(error, EXIT_USAGE,
              "with so many --vectors, blocks would meet on different laps and hit L2; ask for "
              "fewer, for --laps=1, or for a larger --size");
    const size_t wanted = !is_tuned(plan) ? 1 : is_on_curve(plan) ? 2 : SHAPES;
    for (size_t i = 0; i < SHAPES && variant->shape_count < wanted; i++) {
        struct shape shape = {(uint32_t)value[BLOCK], (uint32_t)value[VECTORS]};
        if (is_tuned(plan))
            shape = tuned_shape(plan, transfer, i);
        if (tile % ((uint64_t)shape.block * shape.vectors) != 0 ||
            !stays_at_level(plan, transfer, shape.vectors))
            continue;
        const struct transfer_args args = {{(uint32_t)(elements / shape.block), shape.vectors},
                                           plan_key(plan, ARRAYS)};
        const struct step_spec launch = {
            .kernel = kernel,
            .blocks = saturating_multiply(elements / shape.block / shape.vectors, value[LAPS]),
            .threads = shape.block,
            .buffers = {ARRAYS, ARRAYS},
            .offsets[DESTINATION] =
                transfer == TRANSFER_READ ? 0 : sources_of(plan, transfer).bytes,
            WITH_ARGS(args)};
        /* One shape that the device can launch is enough. */
        if (variant_add_shape(plan, variant, &launch, error))
            *most_vectors = larger(*most_vectors, shape.vectors);
    }
    return variant->shape_count > 0;
}

static bool add_transfer(struct plan *plan, enum transfer transfer, struct error *error)
{
    const uint64_t *value = plan->parameters.value;
    const uint64_t of_each_array = array_bytes(plan, transfer) * value[LAPS];
    /* As in STREAM: each array counts once, and nothing for reads that a write may cause. */
    const uint64_t bytes = of_each_array * arrays_of[transfer];
    struct variant *variant = plan_add_variant(plan, variants[transfer]);
    uint64_t vectors = 0;
    if (!add_shapes(plan, variant, transfer, &vectors, error))
        return false;
    const struct stream stream = stream_of(plan, transfer, vectors);
    define_caches(plan, variant, transfer);
    variant->work.amounts[METRIC_BANDWIDTH] = bytes;
    variant->work.from_dram =
        value[LEVEL] == IN_DRAM ||
        (transfer == TRANSFER_READ && stream_always_misses(plan->geometry, stream));
    variant->work.keeps_dram_busy = variant->work.from_dram && is_tuned(plan);
    /* "between" names no level. */
    variant->checksum_proves_label = value[LEVEL] == IN_BETWEEN;
    variant->leeway = value[LEVEL] == IN_BETWEEN ? 0.5 : is_on_curve(plan) ? 0.05 : 0;
    if (value[LEVEL] == IN_L2 && transfer != TRANSFER_WRITE)
        variant->unproven = why_l2_is_unproven(plan->geometry, stream);
    if (value[LEVEL] != IN_BETWEEN)
        doubt_small_traffic(plan, variant, (double)bytes);
    if (transfer == TRANSFER_READ)
        predict_stream(plan, variant, stream);
    else
        predict_stores(plan, variant, bytes - of_each_array, of_each_array);
    return true;
}

/* The size is whole tiles, and never so few that it would belong to L1's kernel. */
static uint64_t round_size(struct plan *plan)
{
    const uint64_t tile = tile_bytes(plan, TRANSFER_READ);
    uint64_t size = parameter_use(&plan->parameters, SIZE, array_bytes(plan, TRANSFER_READ));
    while (level_of(plan->geometry, size) == IN_L1 || size != array_bytes(plan, TRANSFER_READ))
        size = parameter_use(&plan->parameters, SIZE, size + tile);
    return size;
}

/* All blocks in one small working set would read the same lines at the same time. */
static bool choose_sets(struct plan *plan, uint64_t size, struct error *error)
{
    const uint64_t most = plan->geometry->l2_bytes / 3 / size;
    if (plan->parameters.value[LEVEL] != IN_L2)
        return true;
    const uint64_t enough = l2_would_merge(plan->geometry, size)
                                ? smaller(divide_up(l2_resident_bytes(plan->geometry), size), most)
                                : 1;
    return parameter_or(&plan->parameters, SETS, enough) <= most ||
           FAIL(error, EXIT_USAGE, "--sets: L2 holds up to %s of this size",
                format_count(most).text);
}

static bool plan_beyond_l1(struct plan *plan, uint64_t usual_size, struct error *error)
{
    struct parameters *parameters = &plan->parameters;
    uint32_t block = 0;
    if (!is_tuned(plan)) {
        parameter_or(parameters, VECTORS, 4);
        if (!plan_block(plan, BLOCK, 256, &block, error))
            return false;
    }
    const uint64_t wanted = parameter_or(parameters, SIZE, usual_size);
    if (wanted < 3 * tile_bytes(plan, TRANSFER_READ))
        return FAIL(error, EXIT_USAGE,
                    "--size: with this --block and --vectors it must be at least %s",
                    format_exact_bytes(3 * tile_bytes(plan, TRANSFER_READ)).text);
    const uint64_t size = round_size(plan);
    parameter_use(parameters, LEVEL, level_of(plan->geometry, size));
    if (!choose_sets(plan, size, error))
        return false;
    const uint64_t usual_traffic = sample_cycles(plan) * 128 * plan->geometry->units;
    /* A single lap has every store verified. */
    parameter_or(parameters, LAPS,
                 parameters->value[LEVEL] == IN_DRAM && size * 4 > usual_traffic
                     ? 1
                     : smaller(larger(usual_traffic / footprint(plan), 1), options[LAPS].max));
    plan_data_buffer(plan, ARRAYS, footprint(plan));
    for (enum transfer transfer = TRANSFER_READ; variants[transfer]; transfer++)
        if (!add_transfer(plan, transfer, error))
            return false;
    return true;
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    struct parameters *parameters = &plan->parameters;
    if (parameters->given[SIZE] && parameters->given[LEVEL] &&
        parameters->value[LEVEL] != level_of(geometry, parameters->value[SIZE]))
        return FAIL(error, EXIT_USAGE, "--level: on this device a --size of %s is at level %s",
                    format_bytes(parameters->value[SIZE]).text,
                    levels[level_of(geometry, parameters->value[SIZE])]);
    const uint64_t usual_sizes[] = {0, l2_resident_bytes(plan->geometry),
                                    plan_dram_bytes(plan, 128, 3),
                                    power_of_two_below(geometry->last_level_bytes)};
    const uint64_t size =
        parameters->given[SIZE] ? parameters->value[SIZE] : usual_sizes[parameters->value[LEVEL]];
    plan->headline = METRIC_BANDWIDTH;
    plan->max_seconds = is_on_curve(plan) ? 0.002 : 0.25;
    return parameter_use(parameters, LEVEL, level_of(geometry, size)) == IN_L1
               ? plan_l1(plan, error)
               : plan_beyond_l1(plan, size, error);
}

const struct benchmark bandwidth_benchmark = {
    .name = "bandwidth",
    .about = {.kind = KIND_SURVEY,
              .summary = "Read, write, copy and triad bandwidth of L1, L2 and DRAM",
              .advice = "The whole GPU streams through a working set. Bytes are counted as STREAM "
                        "counts them, and the size decides which level serves them.",
              .size_option = "size",
              .level_option = "level"},
    WITH_OPTIONS(options),
    .variants = variants,
    .plan = make_plan,
    .reference = bandwidth_reference,
    .survey = survey,
    .conclude = bandwidth_conclude,
};
