/* Each warp waits for one thing again and again, until its own clock shows that the time is over.
 * So the cycles are known in advance on any chip. No round changes the thread's value. */
#ifndef GPUGAUGE_BENCH_EVENTS_STALLS_H
#define GPUGAUGE_BENCH_EVENTS_STALLS_H

#include "../common/forms/forms.cuh"
#include "../common/waits.cuh"
#include "args.h"

DEVICE void sleep_briefly(void)
{
#if defined(__HIP__)
    __builtin_amdgcn_s_sleep(32);
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
    __nanosleep(1000);
#endif
}

enum { FLOAT_ONE = 0x3f800000 };

/* In one chain, a warp waits for its last result. In many, it waits for its turn. */
DEVICE uint32_t add_zeroes(uint32_t value, uint32_t zero, uint32_t count)
{
    uint32_t chains[STALL_CHAINS];
    UNROLL
    for (uint32_t i = 0; i < STALL_CHAINS; i++)
        chains[i] = FLOAT_ONE + value + i;
    UNROLL
    for (uint32_t step = 0; step < STALL_CHAINS * STALLS_OF_A_ROUND; step++)
        chains[step % count] = (uint32_t)form_add_f32(chains[step % count], zero, 0, 1);
    uint32_t changes = 0;
    UNROLL
    for (uint32_t i = 0; i < STALL_CHAINS; i++)
        changes |= chains[i] ^ (FLOAT_ONE + value + i);
    return value + changes;
}

/* Multiplications of integers by 1 have a pipe of half the width. */
DEVICE uint32_t fill_pipe(uint32_t value, uint32_t zero)
{
    uint32_t chains[STALL_CHAINS];
    UNROLL
    for (uint32_t i = 0; i < STALL_CHAINS; i++)
        chains[i] = value + i;
    UNROLL
    for (uint32_t step = 0; step < STALL_CHAINS * STALLS_OF_A_ROUND; step++)
        chains[step % STALL_CHAINS] =
            (uint32_t)form_mul_u32(chains[step % STALL_CHAINS], zero + 1, 0, 1);
    uint32_t changes = 0;
    UNROLL
    for (uint32_t i = 0; i < STALL_CHAINS; i++)
        changes |= chains[i] ^ (value + i);
    return value + changes;
}

/* `value` is the thread's place in shared memory, which both of its words hold. */
DEVICE uint32_t stall_once(enum stall stall, uint32_t *word, uint32_t value, uint32_t zero)
{
    const struct vector vector = {value, 0, 0, 0};
    if (stall == STALL_RESULT || stall == STALL_OTHER_WARP)
        return add_zeroes(value, zero, stall == STALL_RESULT ? 1 : STALL_CHAINS);
    if (stall == STALL_BUSY_PIPE)
        return fill_pipe(value, zero);
    if (stall == STALL_GLOBAL_LOAD) {
        const uint32_t after_last_load = value * zero;
        return load_word(word + after_last_load, LOAD_BYPASS_L1);
    }
    if (stall == STALL_SLEEP)
        sleep_briefly();
    if (stall == STALL_FENCE) {
        store_word(word, value);
        fence(OF_DEVICE);
    }
    UNROLL
    for (uint32_t step = 0; step < STALLS_OF_A_ROUND; step++) {
        if (stall == STALL_SHARED_LOAD)
            value = shared_load(value, WORD_BYTES).x;
        if (stall == STALL_SHARED_QUEUE)
            shared_store(value, WORD_BYTES, vector);
        if (stall == STALL_GLOBAL_QUEUE && step < SCATTERED_STORES)
            store_word(word + step, value);
    }
    return value;
}

DEVICE void stall_for_a_time(struct memory memory, struct stall_args args, enum stall stall)
{
    uint32_t value = thread_index() * (stall == STALL_SHARED_QUEUE ? SHARED_PITCH : WORD_BYTES);
    uint32_t *word = (uint32_t *)((char *)memory.buffer[0] + grid_thread() * GLOBAL_PITCH);
    const struct vector vector = {value, 0, 0, 0};
    if (stall == STALL_SHARED_LOAD)
        shared_store(value, WORD_BYTES, vector);
    if (stall == STALL_GLOBAL_LOAD)
        store_word(word, value);
    /* At the barrier, all others wait for the first warp. */
    if (stall != STALL_BARRIER || warp_index() == 0) {
        uint32_t before = cycles_after(0), elapsed = 0, round;
        NO_UNROLL
        do {
            value = stall_once(stall, word, value, args.zero);
            const uint32_t now = cycles_after(value);
            round = cycles_between(before, now);
            elapsed += round;
            before = now;
            /* A clock that stands still, as on a simulator, must not make this endless. */
        } while (round > 0 && elapsed < args.cycles);
    }
    if (stall == STALL_BARRIER)
        barrier();
    report_checksum(memory, weighted(value + args.salt, thread_index()));
}

#define STALL_KERNEL(id, name, stall, threads, share)                                              \
    KERNEL_WITH(events_##id, struct stall_args, threads, 0U)                                       \
    {                                                                                              \
        stall_for_a_time(memory, args, STALL_##stall);                                             \
    }

STALL_WORKLOADS(STALL_KERNEL)

/* The control for the counters of time. */
KERNEL_WITH(events_idle, struct stall_args, WORKLOAD_THREADS, 0U)
{
    report_checksum(memory, weighted(thread_index() * WORD_BYTES + args.salt, thread_index()));
}

#endif
