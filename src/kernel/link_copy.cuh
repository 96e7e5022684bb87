/* The kernel that copies over a link. The link is slow and far away, so it needs many loads in
 * flight and little else. */
#ifndef GPUGAUGE_KERNEL_LINK_COPY_H
#define GPUGAUGE_KERNEL_LINK_COPY_H

#include "kernel/kernel.cuh"
#include "kernel/link.h"

/* Copies `count` vectors each wanted way, from `at` on and one grid apart. All loads go out before
 * the first store. A thread that copies both ways keeps the two directions in step. */
DEVICE void copy_vectors(struct memory memory, struct link_copy_args args, uint64_t at,
                         const uint32_t count, const bool inward, const bool outward)
{
    struct vector *own = (struct vector *)memory.buffer[OWN_END];
    struct vector *far = (struct vector *)memory.buffer[FAR_END];
    struct vector arriving[LINK_LOADS_IN_FLIGHT];
    struct vector leaving[LINK_LOADS_IN_FLIGHT];
    UNROLL
    for (uint32_t i = 0; i < LINK_LOADS_IN_FLIGHT; i++) {
        if (inward && i < count)
            arriving[i] = load_vector(&far[at + i * grid_threads()], LOAD_PLAIN);
        if (outward && i < count)
            leaving[i] = load_vector(&own[at + i * grid_threads()], LOAD_PLAIN);
    }
    UNROLL
    for (uint32_t i = 0; i < LINK_LOADS_IN_FLIGHT; i++) {
        if (outward && i < count)
            store_vector(&far[args.second_part + at + i * grid_threads()], leaving[i]);
        if (inward && i < count)
            store_vector(&own[args.second_part + at + i * grid_threads()], arriving[i]);
    }
}

DEVICE void copy_over_link(struct memory memory, struct link_copy_args args, const bool inward,
                           const bool outward)
{
    uint64_t at = grid_thread();
    NO_UNROLL
    for (; at + (LINK_LOADS_IN_FLIGHT - 1) * grid_threads() < args.vectors;
         at += LINK_LOADS_IN_FLIGHT * grid_threads())
        copy_vectors(memory, args, at, LINK_LOADS_IN_FLIGHT, inward, outward);
    NO_UNROLL
    for (; at < args.vectors; at += grid_threads())
        copy_vectors(memory, args, at, 1, inward, outward);
}

#endif
