/* Reads with an exact number of loads in flight. */
#ifndef GPUGAUGE_KERNEL_READ_TOGETHER_H
#define GPUGAUGE_KERNEL_READ_TOGETHER_H

#include "kernel/kernel.cuh"

enum { MOST_LOADS_TOGETHER = 8 };

/* Asks for `loads` vectors, one from each row of a block's width, and waits for all of them.
 * Returns their checksum.
 *
 * To save registers, a compiler would wait for some loads before it issues the rest. That saves
 * none if every word needs a zero that comes from all of the loads. So `zero` must be one that the
 * compiler does not know. */
DEVICE uint64_t read_together(const void *buffer, uint64_t first, const uint32_t loads,
                              uint32_t zero)
{
    const struct vector *data = (const struct vector *)buffer;
    struct vector values[MOST_LOADS_TOGETHER];
    UNROLL
    for (uint32_t i = 0; i < MOST_LOADS_TOGETHER; i++)
        if (i < loads)
            values[i] = load_vector(&data[first + (uint64_t)i * block_threads()], LOAD_BYPASS_L1);
#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
    /* Or the work on that zero may start before the last load goes out. */
    __builtin_amdgcn_sched_barrier(0);
#endif
    UNROLL
    for (uint32_t i = 0; i < MOST_LOADS_TOGETHER; i++)
        if (i < loads)
            zero &= loads > 2 ? values[i].w : 0;
    uint64_t checksum = 0;
    UNROLL
    for (uint32_t i = 0; i < MOST_LOADS_TOGETHER; i++)
        if (i < loads) {
            const struct vector value = {values[i].x ^ zero, values[i].y ^ zero, values[i].z ^ zero,
                                         values[i].w ^ zero};
            checksum += weighted(fold(value), first + (uint64_t)i * block_threads());
        }
    return checksum;
}

#endif
