/* The untimed steps that plans share, and references for the data that they make. */
#ifndef GPUGAUGE_PLAN_SUPPORT_H
#define GPUGAUGE_PLAN_SUPPORT_H

#include "kernel/data.h"
#include "plan/plan.h"

/* A part of a buffer, in whole vectors. */
struct extent {
    uint8_t buffer;
    uint64_t offset, bytes;
};

static inline struct extent front_of(uint8_t buffer, uint64_t bytes)
{
    return (struct extent){.buffer = buffer, .bytes = bytes};
}

/* Writes the buffer's seeded data; writes zeroes; adds the words to the checksum, weighted by
 * their position in the extent. */
void step_fill(const struct plan *plan, struct steps *steps, struct extent extent);
void step_zero(const struct plan *plan, struct steps *steps, struct extent extent);
void step_digest(const struct plan *plan, struct steps *steps, struct extent extent);

/* Leaves the caches clean, and full of something else: a buffer of eviction_bytes. */
void step_evict(struct plan *plan, struct steps *steps);
uint64_t eviction_bytes(const struct geometry *geometry);

/* Declares a buffer. A benchmark numbers its own from 0, below MAX_BUFFERS. */
void plan_buffer(struct plan *plan, uint8_t buffer, struct buffer description);
/* Each also gives the buffer a content: seeded data, or a chain of warp-wide rows. */
void plan_data_buffer(struct plan *plan, uint8_t buffer, uint64_t bytes);
void plan_chain_buffer(struct plan *plan, uint8_t buffer, uint64_t bytes);

uint64_t row_bytes(const struct geometry *geometry);
struct shuffle plan_chain_order(const struct plan *plan, uint8_t buffer);

/* As many blocks of this size as run at one time. With one more, the last would run alone. */
uint64_t filling_blocks(const struct geometry *geometry, uint64_t block);

/* Adds a step whose threads stride over `items`, and gives it a shape that fills the device. */
void step_striding(const struct plan *plan, struct steps *steps, uint64_t items,
                   struct step_spec spec);

/* What step_digest makes of the data that step_fill writes there. */
uint64_t digest_checksum(const struct plan *plan, struct extent extent);
/* The checksum of reading `bytes` round the first `ring_bytes` of a data buffer. */
uint64_t stream_checksum(const struct plan *plan, uint8_t buffer, uint64_t ring_bytes,
                         uint64_t bytes);

struct stream {
    uint64_t ring_bytes, total_bytes;
    uint64_t reads; /* per thread */
};

/* Whether no cache can serve any of it, once they were evicted. */
bool stream_always_misses(const struct geometry *geometry, struct stream stream);

/* For a ring that exceeds the caches: from which size on that is so. */
uint64_t least_missing_ring(const struct geometry *geometry, struct stream stream);
/* Whether a ring is so small that reads are merged on their way to L2, however it is read. */
bool l2_would_merge(const struct geometry *geometry, uint64_t ring_bytes);
/* For a ring that fits L2: NULL if all reads reach L2, so that their rate is that of L2. */
const char *why_l2_is_unproven(const struct geometry *geometry, struct stream stream);

/* What the L2 and DRAM counters must read for a stream that bypasses L1. A ring that fits L2 must
 * have been warmed, and a larger one evicted. */
void predict_stream(const struct plan *plan, struct variant *variant, struct stream stream);

/* Marks the variant as unproven if other traffic could hide where so few bytes came from. */
void doubt_small_traffic(const struct plan *plan, struct variant *variant, double bytes);

/* Widens the slack by what a profiler may make L2 fetch again. */
void predict_l2_misses(const struct plan *plan, struct variant *variant, double sectors,
                       double slack);

/* DRAM traffic that a launch sees beside its own: code, page tables, the counters' records. */
double dram_background_bytes(const struct geometry *geometry);

#endif
