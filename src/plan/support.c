#include "plan/support.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "kernel/support.h"

enum { SUPPORT_BLOCK = 256 };

uint64_t filling_blocks(const struct geometry *geometry, uint64_t block)
{
    return geometry->units * larger(geometry->max_unit_threads / block, 1);
}

void step_striding(const struct plan *plan, struct steps *steps, uint64_t items,
                   struct step_spec spec)
{
    const struct geometry *geometry = plan->geometry;
    const uint64_t resident = (uint64_t)geometry->units * geometry->max_unit_threads;
    spec.blocks = divide_up(smaller(items, resident), SUPPORT_BLOCK);
    spec.threads = SUPPORT_BLOCK;
    steps_add(steps, &spec);
}

/* Data is a function of the sum of key and position. */
static uint64_t key_of(const struct plan *plan, struct extent extent)
{
    return plan_key(plan, extent.buffer) + extent.offset / VECTOR_BYTES;
}

static void step_over_span(const struct plan *plan, struct steps *steps, const char *kernel,
                           struct extent extent)
{
    const struct span_args args = {extent.bytes / VECTOR_BYTES, key_of(plan, extent)};
    step_striding(plan, steps, args.vectors,
                  (struct step_spec){.kernel = kernel,
                                     .buffers = {extent.buffer},
                                     .offsets = {extent.offset},
                                     WITH_ARGS(args)});
}

void step_fill(const struct plan *plan, struct steps *steps, struct extent extent)
{
    step_over_span(plan, steps, "support_fill", extent);
}

void step_zero(const struct plan *plan, struct steps *steps, struct extent extent)
{
    step_over_span(plan, steps, "support_zero", extent);
}

void step_digest(const struct plan *plan, struct steps *steps, struct extent extent)
{
    step_over_span(plan, steps, "support_digest", extent);
}

void plan_buffer(struct plan *plan, uint8_t buffer, struct buffer description)
{
    if (buffer < ALL_BUFFERS)
        plan->buffers[buffer] = description;
    else
        plan->overflowed = true;
}

void plan_data_buffer(struct plan *plan, uint8_t buffer, uint64_t bytes)
{
    plan_buffer(plan, buffer, (struct buffer){.bytes = bytes});
    step_fill(plan, &plan->setup, front_of(buffer, bytes));
}

uint64_t eviction_bytes(const struct geometry *geometry)
{
    return 4 * geometry->last_level_bytes;
}

void step_evict(struct plan *plan, struct steps *steps)
{
    const uint64_t bytes = eviction_bytes(plan->geometry);
    if (plan->buffers[BUFFER_EVICTION].bytes == 0)
        plan_data_buffer(plan, BUFFER_EVICTION, bytes);
    step_digest(plan, steps, front_of(BUFFER_EVICTION, bytes));
}

uint64_t row_bytes(const struct geometry *geometry)
{
    return (uint64_t)geometry->warp * WORD_BYTES;
}

struct shuffle plan_chain_order(const struct plan *plan, uint8_t buffer)
{
    return shuffle_of(plan->buffers[buffer].bytes / row_bytes(plan->geometry),
                      plan_key(plan, buffer));
}

void plan_chain_buffer(struct plan *plan, uint8_t buffer, uint64_t bytes)
{
    plan_buffer(plan, buffer, (struct buffer){.bytes = bytes});
    const struct link_args args = {plan_chain_order(plan, buffer)};
    step_striding(
        plan, &plan->setup, bytes / WORD_BYTES,
        (struct step_spec){.kernel = "support_link_rows", .buffers = {buffer}, WITH_ARGS(args)});
}

static uint64_t digest_terms(const void *context, uint64_t first, uint64_t end)
{
    const uint64_t key = *(const uint64_t *)context;
    uint64_t sum = 0;
    for (uint64_t i = first; i < end; i++)
        sum += weighted_words(data_vector(key, i), i);
    return sum;
}
VECTORISED_SUM(sum_digest, digest_terms)

uint64_t digest_checksum(const struct plan *plan, struct extent extent)
{
    const uint64_t key = key_of(plan, extent);
    return parallel_sum(sum_digest, &key, extent.bytes / VECTOR_BYTES);
}

static uint64_t stream_terms(const void *key, uint64_t first, uint64_t end)
{
    uint64_t sum = 0;
    for (uint64_t i = first; i < end; i++)
        sum += weighted(fold(data_vector(*(const uint64_t *)key, i)), i);
    return sum;
}
VECTORISED_SUM(sum_stream, stream_terms)

uint64_t stream_checksum(const struct plan *plan, uint8_t buffer, uint64_t ring_bytes,
                         uint64_t bytes)
{
    const uint64_t key = plan_key(plan, buffer);
    return parallel_ring_sum(sum_stream, &key, ring_bytes / VECTOR_BYTES, bytes / VECTOR_BYTES);
}

double dram_background_bytes(const struct geometry *geometry)
{
    return (double)(larger(geometry->l2_bytes / 16, geometry->background_bytes) +
                    geometry->refetched_bytes);
}

void doubt_small_traffic(const struct plan *plan, struct variant *variant, double bytes)
{
    if (!variant->unproven && bytes < 4 * dram_background_bytes(plan->geometry))
        variant->unproven = "so little data moves that the counters cannot tell it from other "
                            "traffic; ask for more work";
}

void predict_l2_misses(const struct plan *plan, struct variant *variant, double sectors,
                       double slack)
{
    const struct geometry *geometry = plan->geometry;
    predict_count(variant, COUNTER_L2_MISSES, sectors,
                  slack + (double)geometry->refetched_bytes / geometry->sector_bytes);
}

/* The stretch of the stream that the blocks on the device cover at one time. */
static uint64_t under_way(const struct geometry *geometry, struct stream stream)
{
    return smaller(stream.total_bytes, (uint64_t)geometry->units * geometry->max_unit_threads *
                                           stream.reads * VECTOR_BYTES);
}

/* Blocks that run at the same time must not meet on different laps. */
uint64_t least_missing_ring(const struct geometry *geometry, struct stream stream)
{
    return smaller(stream.total_bytes, 2 * under_way(geometry, stream));
}

bool l2_would_merge(const struct geometry *geometry, uint64_t ring_bytes)
{
    return geometry->merges_l2_reads && ring_bytes < geometry->l2_bytes / 6;
}

/* Reads of one line that arrive together can be merged before L2 sees them. Blocks meet like that
 * the more often, the smaller the ring and the longer their runs. */
const char *why_l2_is_unproven(const struct geometry *geometry, struct stream stream)
{
    if (!l2_would_merge(geometry, stream.ring_bytes) &&
        (!geometry->merges_l2_reads || under_way(geometry, stream) <= 20 * stream.ring_bytes))
        return NULL;
    return "blocks read the same lines at the same time, and the GPU may merge such reads before "
           "they reach L2";
}

bool stream_always_misses(const struct geometry *geometry, struct stream stream)
{
    return !fits_l2(geometry, stream.ring_bytes) &&
           (stream.total_bytes <= stream.ring_bytes ||
            (exceeds_caches(geometry, stream.ring_bytes) &&
             stream.ring_bytes >= least_missing_ring(geometry, stream)));
}

void predict_stream(const struct plan *plan, struct variant *variant, struct stream stream)
{
    const struct geometry *geometry = plan->geometry;
    const double bytes = (double)stream.total_bytes;
    const double sectors = bytes / geometry->sector_bytes;
    const double background = dram_background_bytes(geometry);
    if (stream_always_misses(geometry, stream)) {
        predict_count(variant, COUNTER_L2_HITS, 0, sectors / 1000);
        predict_l2_misses(plan, variant, sectors, sectors / 1000);
        predict_count(variant, COUNTER_DRAM_READ_BYTES, bytes, fmax(bytes / 100, background));
    } else if (fits_l2(geometry, stream.ring_bytes)) {
        /* In a split L2, a line's first use from the other half misses there. */
        const double slack = sectors / 1000 + (double)stream.ring_bytes / geometry->sector_bytes;
        predict_l2_misses(plan, variant, 0, slack);
        predict_count(variant, COUNTER_DRAM_READ_BYTES, 0, bytes / 1000 + background);
        if (!why_l2_is_unproven(geometry, stream))
            predict_range(variant, COUNTER_L2_HITS, 0.95 * sectors - slack, sectors);
    }
}
