/* One compute unit chases pointers in DRAM, and all others stream from it. */
#include <math.h>

#include "base/text.h"
#include "latency.h"
#include "plan/support.h"
#include "result/describe.h"

/* A round of the stream waits for DRAM as a step of the chase does, so the stream outlasts the
 * chase. */
enum { ROUNDS_PER_STEP = 2 };

static uint64_t streaming_units(const struct plan *plan)
{
    return plan->parameters.value[TRAFFIC] > 0 ? larger(plan->geometry->units - 1, 1) : 0;
}

static uint64_t round_bytes(const struct plan *plan)
{
    return streaming_units(plan) * plan->parameters.value[TRAFFIC];
}

static uint64_t rounds_of(const struct plan *plan)
{
    return ROUNDS_PER_STEP * plan->parameters.value[STEPS];
}

/* Whole rounds, so that a line is only ever read by one unit, and no unit fetches for another. */
static uint64_t ring_bytes(const struct plan *plan)
{
    const uint64_t round = round_bytes(plan);
    if (round == 0)
        return 0;
    return smaller(divide_up(16 * plan->geometry->last_level_bytes, round), rounds_of(plan)) *
           round;
}

static void predict(const struct plan *plan, struct variant *variant)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t *value = plan->parameters.value;
    if (!exceeds_caches(geometry, value[SIZE]) || value[STEPS] >= value[SIZE] / value[PITCH] ||
        value[PITCH] < geometry->line_bytes) {
        variant->unproven = "the caches may hold some of this chain; try a larger --size";
        return;
    }
    variant->work.from_dram = true;
    /* The last units to finish have L2 to themselves, and may find their lines there. */
    const double streamed = (double)variant->work.amounts[METRIC_BANDWIDTH];
    const double least = 0.95 * (streamed + (double)value[STEPS] * geometry->sector_bytes);
    const double most = 1.01 * streamed + (double)value[STEPS] * geometry->line_bytes +
                        dram_background_bytes(geometry);
    predict_range(variant, COUNTER_DRAM_READ_BYTES, least, most);
    predict_range(variant, COUNTER_L2_MISSES, least / geometry->sector_bytes,
                  most / geometry->sector_bytes);
}

bool traffic_plan(struct plan *plan, struct variant *variant, struct chase_args chase,
                  struct error *error)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t thread_bytes = (uint64_t)TRAFFIC_LOADS * VECTOR_BYTES;
    const uint64_t warp_bytes = thread_bytes * geometry->warp;
    const uint64_t asked = plan->parameters.value[TRAFFIC];
    if (asked > 0 && (asked < warp_bytes || asked > thread_bytes * geometry->max_block_threads))
        return FAIL(error, EXIT_USAGE, "--traffic: on %s it must be 0, or from %s to %s",
                    geometry->architecture, format_exact_bytes(warp_bytes).text,
                    format_exact_bytes(thread_bytes * geometry->max_block_threads).text);
    const uint64_t traffic = parameter_use(&plan->parameters, TRAFFIC, asked - asked % warp_bytes);
    struct loaded_args args = {.chase = chase, .rounds = (uint32_t)rounds_of(plan)};
    if (traffic > 0) {
        plan_data_buffer(plan, STREAM, ring_bytes(plan));
        args.runs = (uint32_t)(ring_bytes(plan) / traffic);
    }
    variant->work.amounts[METRIC_BANDWIDTH] = rounds_of(plan) * round_bytes(plan);
    /* Near the limit of DRAM, a little more traffic means much longer queues. */
    variant->leeway = traffic > 0 ? 0.1 : 0;
    predict(plan, variant);
    const struct step_spec launch = {.kernel = "latency_chase_loaded",
                                     .blocks = 1 + streaming_units(plan),
                                     .threads =
                                         (uint32_t)larger(traffic / thread_bytes, geometry->warp),
                                     .buffers = {CHAIN, STREAM},
                                     WITH_ARGS(args)};
    return variant_add_shape(plan, variant, &launch, error);
}

uint64_t traffic_checksum(const struct plan *plan)
{
    return round_bytes(plan) == 0 ? 0
                                  : stream_checksum(plan, STREAM, ring_bytes(plan),
                                                    rounds_of(plan) * round_bytes(plan));
}

void traffic_explain(const struct plan *plan, struct result *result)
{
    if (!plan->parameters.used[TRAFFIC] || result->status != STATUS_OK)
        return;
    struct variant_result *chase = &result->variants[0];
    const uint64_t traffic = plan->parameters.value[TRAFFIC];
    const double cycles = chase->metrics[METRIC_LATENCY].estimate.value;
    const double seconds = cycles / chase->clock_hz;
    /* A launch that ends with the chase says nothing of when the traffic ended. */
    if (traffic > 0 && seconds * (double)plan->parameters.value[STEPS] >
                           0.9 * chase->metrics[METRIC_TIME].estimate.value)
        TEXT_SET(chase->unproven, "%s", "the traffic may have ended before the chase did");
    if (isnan(cycles) || chase->unproven[0] != '\0')
        return;
    const struct {
        const char *name, *unit;
        double value;
    } cells[] = {
        {"bandwidth", "B/s", traffic > 0 ? chase->metrics[METRIC_BANDWIDTH].estimate.value : 0},
        {"latency", "cycles", cycles},
        {"time", "s", seconds},
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        struct finding *finding = result_add_finding(result, format_bytes(traffic).text,
                                                     cells[i].name, cells[i].value, cells[i].unit);
        TEXT_SET(finding->table, "traffic per %s", unit_name(plan->geometry));
    }
}
