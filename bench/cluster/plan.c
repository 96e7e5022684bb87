#include "base/text.h"
#include "cluster.h"
#include "device/architecture.h"
#include "device/targets.h"
#include "kernel/stay.h"
#include "plan/benchmark.h"
#include "plan/support.h"

/* Larger clusters are only for some GPUs. */
enum { PORTABLE_CLUSTER = 8, LARGEST_CLUSTER = 16 };
enum { CHAIN_ROWS = 256 };

static const char *const measures[] = {[LATENCY] = "latency", [BANDWIDTH] = "bandwidth", NULL};

static const struct option_spec options[] = {
    [MEASURE] = CHOICE_OPTION("measure", measures, "What to measure (default: both)"),
    [CLUSTER] = RANGE_OPTION("cluster", OPTION_AMOUNT, 2, LARGEST_CLUSTER,
                             "Blocks per cluster (default: a sweep from 2)"),
};

static const char *why_not(const struct geometry *geometry)
{
    return geometry->features & FEATURE_BIT(FEATURE_CLUSTERS)
               ? NULL
               : "it needs clusters of blocks, which NVIDIA's GPUs have from Hopper on";
}

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    const struct parameters asked = points[0];
    const uint64_t largest = geometry->emulated           ? 4
                             : is_observed_chip(geometry) ? LARGEST_CLUSTER
                                                          : PORTABLE_CLUSTER;
    size_t count = 0;
    for (uint64_t measure = LATENCY; measure <= (asked.given[MEASURE] ? LATENCY : BANDWIDTH);
         measure++)
        for (uint64_t cluster = 2; cluster <= (asked.given[CLUSTER] ? 2 : largest); cluster *= 2) {
            if (!asked.given[MEASURE])
                parameter_give(&points[count], MEASURE, measure);
            if (!asked.given[CLUSTER])
                parameter_give(&points[count], CLUSTER, cluster);
            count++;
        }
    return count;
}

static void describe_walk(const struct plan *plan, enum source source, struct cluster_args *args,
                          struct step_spec *step, struct variant *variant)
{
    const uint64_t bytes = plan->buffers[DATA].bytes;
    const uint32_t neighbours = args->cluster_blocks - 1;
    args->rows = (uint32_t)(bytes / row_bytes(plan->geometry));
    args->laps = (uint32_t)rounded_up(16, neighbours);
    step->blocks = args->cluster_blocks;
    step->threads = plan->geometry->warp;
    variant->work.amounts[METRIC_LATENCY] = (uint64_t)args->laps * STEPS_PER_LAP;
    const double loads = (double)(args->laps + 1) * STEPS_PER_LAP;
    const double copies = (double)step->blocks * args->rows;
    if (source != NEIGHBOUR)
        predict_count(variant, COUNTER_SHARED_REQUESTS, copies + (source == OWN ? loads : 0), 0);
}

static uint64_t tile_threads(const struct geometry *geometry)
{
    return geometry->emulated ? geometry->warp : geometry->max_block_threads;
}

/* Enough for every unit, in two halves of whole clusters. */
static uint64_t tile_blocks(const struct plan *plan)
{
    const uint64_t pair = 2 * plan->parameters.value[CLUSTER];
    return rounded_up(plan->geometry->units, pair);
}

static void describe_reads(const struct plan *plan, enum source source, struct cluster_args *args,
                           struct step_spec *step, struct variant *variant)
{
    const struct geometry *geometry = plan->geometry;
    args->laps = geometry->emulated ? 16 : source == OWN ? 128 : 64;
    step->blocks = tile_blocks(plan);
    step->threads = (uint32_t)tile_threads(geometry);
    variant->work.amounts[METRIC_BYTES_PER_CYCLE] = plan->buffers[DATA].bytes * args->laps;
    variant->work.busy_units = geometry->units;
    variant->work.limits[METRIC_BYTES_PER_CYCLE] = geometry->shared_bytes_per_cycle;
    const double rows = (double)plan->buffers[DATA].bytes / VECTOR_BYTES / geometry->warp;
    if (source == OWN)
        predict_count(variant, COUNTER_SHARED_REQUESTS, rows * (args->laps + 1), 0);
    if (source != L2)
        return;
    step_digest(plan, &variant->prepare, front_of(DATA, plan->buffers[DATA].bytes));
    predict_range(variant, COUNTER_DRAM_READ_BYTES, 0,
                  (double)plan->buffers[DATA].bytes + dram_background_bytes(geometry));
}

static bool add_source(struct plan *plan, enum source source, struct error *error)
{
    const uint64_t *value = plan->parameters.value;
    struct variant *variant = plan_add_variant(plan, cluster_sources[source]);
    char kernel[KERNEL_NAME_SIZE];
    TEXT_SET(kernel, "cluster_%s_%s", measures[value[MEASURE]], variant->name);
    struct cluster_args args = {.cluster_blocks = (uint32_t)value[CLUSTER]};
    /* With all of its shared memory, each block has a unit of its own. */
    struct step_spec step = {.kernel = kernel,
                             .buffers = {[DATA] = DATA, [STAYS] = BUFFER_RECORD},
                             .shared_bytes = plan->geometry->shared_bytes,
                             .mode.cluster_blocks = args.cluster_blocks,
                             WITH_ARGS(args)};
    variant->work.manner = (struct manner){.timer = TIMED_BY_KERNEL, .is_brief = true};
    variant->work.ignores_clock = true;
    variant->checksum_proves_label = true;
    /* Which units work together differs from one GPU to the next. */
    variant->leeway = source == OWN ? 0 : 0.1;
    (value[MEASURE] == LATENCY ? describe_walk : describe_reads)(plan, source, &args, &step,
                                                                 variant);
    return variant_add_shape(plan, variant, &step, error);
}

static bool make_plan(struct plan *plan, struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t cluster = parameter_or(&plan->parameters, CLUSTER, 2);
    if (cluster > PORTABLE_CLUSTER && !target_is_for_servers(geometry->architecture))
        return FAIL(error, EXIT_USAGE, "--cluster: %s has clusters of up to %d",
                    geometry->architecture, PORTABLE_CLUSTER);
    if (parameter_or(&plan->parameters, MEASURE, LATENCY) == LATENCY) {
        plan_chain_buffer(plan, DATA, (geometry->emulated ? 8 : CHAIN_ROWS) * row_bytes(geometry));
        plan->headline = plan->cost = METRIC_LATENCY;
    } else {
        plan_data_buffer(plan, DATA,
                         tile_blocks(plan) * tile_threads(geometry) * TILE_ROWS * VECTOR_BYTES);
        plan_buffer(plan, BUFFER_RECORD,
                    (struct buffer){.bytes = tile_blocks(plan) * sizeof(struct stay)});
        plan->headline = METRIC_BYTES_PER_CYCLE;
    }
    plan->max_seconds = 0.005;
    return add_source(plan, OWN, error) && add_source(plan, NEIGHBOUR, error) &&
           add_source(plan, L2, error);
}

const struct benchmark cluster_benchmark = {
    .name = "cluster",
    .about = {.kind = KIND_SURVEY,
              .summary = "A neighbour's shared memory, against a block's own and against L2",
              .advice = "A neighbour's shared memory answers sooner than L2, but delivers fewer "
                        "bytes. Use it for small exchanges, and count the units that large "
                        "clusters leave idle.",
              .ignores_launch_time = true},
    .why_not = why_not,
    WITH_OPTIONS(options),
    .variants = cluster_sources,
    .plan = make_plan,
    .reference = cluster_reference,
    .survey = survey,
    .state_bytes = sizeof(struct state),
    .inspect = inspect_stays,
    .explain = explain_cluster,
    .conclude = conclude_cluster,
};
