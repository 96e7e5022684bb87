/* One allocation of device memory, from which every experiment of a run takes its buffers.
 *
 * A driver clears freed memory in the background. That takes DRAM bandwidth from the launches that
 * follow, and shows in their counters. So nothing is freed between points, passes or benchmarks. */
#ifndef GPUGAUGE_MEASURE_POOL_H
#define GPUGAUGE_MEASURE_POOL_H

#include "plan/plan.h"

/* Start from all zeroes. Closing the session frees its device memory. */
struct pool {
    char *start;
    uint64_t bytes;
    /* Pinning host memory takes longer than timing copies of it, so the last pinned buffer is kept
     * for a next point that wants the same. */
    void *pinned;
    struct buffer pinned_for;
};

/* Where each of the plan's device buffers lies in a pool. Returns the bytes that they need. */
uint64_t pool_layout(const struct plan *plan, uint64_t offsets[ALL_BUFFERS]);
/* Makes the pool at least so large. If it has to grow, its content is lost. */
bool pool_reserve(struct pool *pool, const struct backend *backend, struct session *session,
                  uint64_t bytes, struct error *error);
/* Gives the device memory back. */
bool pool_release(struct pool *pool, const struct backend *backend, struct session *session,
                  struct error *error);

/* The kept buffer if it is such a one, or else NULL. The pool then has it no longer. */
void *pool_take_pinned(struct pool *pool, const struct buffer *wanted);
/* Frees the kept buffer, and keeps `memory`, which may be NULL. */
bool pool_keep_pinned(struct pool *pool, const struct backend *backend, struct session *session,
                      void *memory, const struct buffer *buffer, struct error *error);

#endif
