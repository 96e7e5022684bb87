#include <inttypes.h>
#include <math.h>

#include "args.h"
#include "base/text.h"
#include "findings.h"
#include "plan/benchmark.h"
#include "plan/support.h"

enum { PLAIN, ASYNC, BULK };
enum { DATA };

static const struct option_spec options[] = {
    [BYTES] = RANGE_OPTION("bytes", OPTION_SIZE, 512, 128 * KIB,
                           "Bytes in flight on each compute unit (default: a sweep from 4 KiB)"),
    [THREADS] = RANGE_OPTION("threads", OPTION_AMOUNT, 32, 1024,
                             "Threads on each compute unit (default: what --bytes needs)"),
    [LOADS] = RANGE_OPTION("loads", OPTION_AMOUNT, 1, MOST_LOADS,
                           "16-byte loads that each thread has in flight: 1, 2, 4 or 8 (default: "
                           "as few as possible)"),
    [SIZE] = RANGE_OPTION("size", OPTION_SIZE, 128 * KIB, 512 * GIB,
                          "Buffer that is read once (default: 32 times the caches or more)"),
};

static uint64_t most_threads(const struct geometry *geometry)
{
    return smaller(geometry->max_block_threads, geometry->max_unit_threads);
}

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    const struct parameters asked = points[0];
    if (asked.given[BYTES] || (asked.given[THREADS] && asked.given[LOADS]))
        return 1;
    size_t count = 0;
    if (asked.given[THREADS]) {
        for (uint64_t loads = 1; loads <= MOST_LOADS; loads *= 2)
            parameter_give(&points[count++], LOADS, loads);
        return count;
    }
    const uint64_t each = VECTOR_BYTES * (asked.given[LOADS] ? asked.value[LOADS] : MOST_LOADS);
    const uint64_t least = larger(4 * KIB, asked.given[LOADS] ? each * geometry->warp : 0);
    for (uint64_t bytes = least; bytes <= each * most_threads(geometry); bytes *= 2)
        parameter_give(&points[count++], BYTES, bytes);
    return count;
}

/* The fewest loads per thread with which a block can have so many bytes in flight. */
static uint64_t fewest_loads(const struct geometry *geometry, uint64_t bytes)
{
    return power_of_two_above(divide_up(bytes, most_threads(geometry) * VECTOR_BYTES));
}

/* Bytes are threads times loads times 16, so any two of these options give the third. */
static bool settle_bytes(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    struct parameters *parameters = &plan->parameters;
    const bool *given = parameters->given;
    const uint64_t *value = parameters->value;
    if (given[LOADS] && value[LOADS] != power_of_two_below(value[LOADS]))
        return FAIL(error, EXIT_USAGE, "--loads: %" PRIu64 " is not one of 1, 2, 4 and 8",
                    value[LOADS]);
    const uint64_t loads = power_of_two_below(
        given[LOADS]     ? value[LOADS]
        : given[THREADS] ? value[BYTES] / VECTOR_BYTES / value[THREADS]
                         : smaller(fewest_loads(geometry, value[BYTES]), MOST_LOADS));
    const uint64_t wanted = given[THREADS] ? value[THREADS] : value[BYTES] / VECTOR_BYTES / loads;
    const uint64_t threads = wanted - wanted % geometry->warp;
    if (threads == 0 || threads > most_threads(geometry) || loads > MOST_LOADS)
        return FAIL(error, EXIT_USAGE,
                    "these options need %" PRIu64 " threads with %" PRIu64 " loads each; %s runs "
                    "%" PRIu32 " to %" PRIu64 " threads, with up to %d loads each",
                    wanted, loads, geometry->architecture, geometry->warp, most_threads(geometry),
                    MOST_LOADS);
    const uint64_t bytes = threads * loads * VECTOR_BYTES;
    if (given[BYTES] && given[THREADS] &&
        (given[LOADS] ? bytes != value[BYTES] : bytes > value[BYTES]))
        return FAIL(error, EXIT_USAGE,
                    "--bytes: these --threads and --loads have %s in flight; give only two of the "
                    "three options",
                    format_exact_bytes(bytes).text);
    parameter_use(parameters, BYTES, bytes);
    if (given[THREADS] || given[LOADS]) {
        parameter_use(parameters, THREADS, threads);
        parameter_use(parameters, LOADS, loads);
    }
    return true;
}

static uint64_t shared_bytes(size_t kind, uint64_t bytes, uint64_t loads)
{
    return kind == PLAIN ? 0 : kind == ASYNC ? bytes : ALL_SIGNALS_BYTES + bytes + bytes / loads;
}

static bool add_shapes(const struct plan *plan, size_t kind, struct variant *variant,
                       struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    const bool is_fixed = plan->parameters.used[LOADS];
    const uint64_t first = is_fixed ? value[LOADS] : fewest_loads(geometry, value[BYTES]);
    /* More threads beat more loads, but a bulk copy alone leaves a gap before the next. */
    const uint64_t last = is_fixed || kind != BULK ? first : smaller(2 * first, MOST_LOADS);
    for (uint64_t loads = first; loads <= last; loads *= 2) {
        const uint64_t row = value[BYTES] / loads;
        const uint64_t shared = shared_bytes(kind, value[BYTES], loads);
        if (row % ((uint64_t)geometry->warp * VECTOR_BYTES) != 0 || shared > geometry->shared_bytes)
            continue;
        char kernel[KERNEL_NAME_SIZE];
        TEXT_SET(kernel, "in_flight_%s", variant->name);
        if (kind == PLAIN)
            TEXT_APPEND(kernel, "_%" PRIu64, loads);
        const struct flight_args args = {.rows = (uint32_t)(value[SIZE] / row),
                                         .loads = (uint32_t)loads};
        const struct step_spec launch = {.kernel = kernel,
                                         .blocks = geometry->units,
                                         .threads = (uint32_t)(row / VECTOR_BYTES),
                                         .shared_bytes = (uint32_t)shared,
                                         .buffers = {DATA},
                                         WITH_ARGS(args)};
        if (!variant_add_shape(plan, variant, &launch, error))
            return false;
    }
    if (variant->shape_count == 0)
        variant->skip_reason = "a block's shared memory cannot hold so many bytes";
    return true;
}

static bool add_variant(struct plan *plan, size_t kind, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    struct variant *variant = plan_add_variant(plan, in_flight_variants[kind]);
    if (kind != PLAIN &&
        !variant_needs(plan, variant, kind == ASYNC ? FEATURE_ASYNC_COPY : FEATURE_BULK_COPY))
        return true;
    step_evict(plan, &variant->prepare);
    variant->work.amounts[METRIC_BANDWIDTH] = value[SIZE];
    variant->work.from_dram = true;
    const double bytes = (double)value[SIZE];
    predict_count(variant, COUNTER_DRAM_READ_BYTES, bytes,
                  fmax(bytes / 100, dram_background_bytes(geometry)));
    if (kind == PLAIN)
        predict_l2_misses(plan, variant, bytes / geometry->sector_bytes,
                          bytes / geometry->sector_bytes / 1000);
    if (value[SIZE] < 8 * value[BYTES] * geometry->units && !geometry->emulated)
        variant->unproven = "this --size is too small to keep so many bytes in flight";
    doubt_small_traffic(plan, variant, bytes);
    return add_shapes(plan, kind, variant, error);
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t usual_size = geometry->emulated ? 0 : plan_dram_bytes(plan, 32, 2);
    uint64_t size = 0;
    if (!settle_bytes(plan, error) || !plan_multiple(plan, options, SIZE, usual_size,
                                                     plan->parameters.value[BYTES], &size, error))
        return false;
    plan_data_buffer(plan, DATA, size);
    plan->headline = METRIC_BANDWIDTH;
    plan->max_seconds = 0.02;
    return add_variant(plan, PLAIN, error) && add_variant(plan, ASYNC, error) &&
           add_variant(plan, BULK, error);
}

/* All variants and points of a sweep read the same bytes, so the last answer is kept. */
static uint64_t reference(const struct plan *plan, size_t variant)
{
    static struct {
        uint64_t key, size, checksum;
    } last;
    (void)variant;
    const uint64_t size = plan->parameters.value[SIZE];
    if (last.size != size || last.key != plan_key(plan, DATA)) {
        last.key = plan_key(plan, DATA);
        last.size = size;
        last.checksum = stream_checksum(plan, DATA, size, size);
    }
    return last.checksum;
}

const struct benchmark in_flight_benchmark = {
    .name = "in-flight",
    .about = {.kind = KIND_SURVEY,
              .summary = "DRAM bandwidth against the bytes that are in flight",
              .advice = "DRAM is busy only while enough loads are under way. Keep the needed bytes "
                        "in flight on each compute unit: that can be several times what idle "
                        "latency times bandwidth gives."},
    WITH_OPTIONS(options),
    .variants = in_flight_variants,
    .plan = make_plan,
    .reference = reference,
    .survey = survey,
    .conclude = in_flight_conclude,
};
