/* Each thread stores, adds and then loads, in memory that stays near its compute unit. The host
 * says how often. */
#ifndef GPUGAUGE_BENCH_EVENTS_ON_CHIP_H
#define GPUGAUGE_BENCH_EVENTS_ON_CHIP_H

#include "args.h"
#include "kernel/kernel.cuh"

DEVICE uint32_t use_shared(struct on_chip_args args, enum on_chip_access access)
{
    const uint32_t own = thread_index() * args.pitch;
    /* Eight lanes name the rows of a matrix, in which each lane then has its own word. */
    const uint32_t row = (thread_index() / 32 * 8 + thread_index() % 8) * VECTOR_BYTES;
    NO_UNROLL
    for (uint32_t step = 0; step < args.stores; step++) {
        const struct vector value = {thread_index() + step, 0, 0, 0};
        if (access == REPEAT_MATRIX_STORES)
            shared_store_matrices(row + step * args.advance, 1, value);
        else
            shared_store(own, WORD_BYTES, value);
    }
    barrier();
    NO_UNROLL
    for (uint32_t step = 0; access == REPEAT_SHARED_ATOMICS && step < args.atomics; step++)
        shared_atomic_add(own + step * args.advance, step);
    uint32_t sum = 0;
    NO_UNROLL
    for (uint32_t step = 0; step < args.loads; step++)
        sum += access == REPEAT_MATRIX_LOADS ? shared_load_matrices(row + step * args.advance, 1).x
                                             : shared_load(own, WORD_BYTES).x;
    return sum;
}

DEVICE uint32_t use_local(struct on_chip_args args)
{
    uint32_t array[ARRAY_WORDS] __attribute__((aligned(4)));
    NO_UNROLL
    for (uint32_t step = 0; step < args.stores; step++)
        local_store(array, step % ARRAY_WORDS, thread_index() + step);
    uint32_t sum = 0;
    NO_UNROLL
    for (uint32_t step = 0; step < args.loads; step++)
        sum += local_load(array, step % ARRAY_WORDS);
    return sum;
}

#define FOUR_WORDS(n) TABLE_WORD(n), TABLE_WORD((n) + 1), TABLE_WORD((n) + 2), TABLE_WORD((n) + 3)
CONSTANT_TABLE uint32_t table[ARRAY_WORDS] = {FOUR_WORDS(0U), FOUR_WORDS(4U), FOUR_WORDS(8U),
                                              FOUR_WORDS(12U)};

DEVICE uint32_t use_constants(struct on_chip_args args)
{
    const uint32_t first = warp_uniform(warp_index());
    uint32_t sum = 0;
    NO_UNROLL
    for (uint32_t step = 0; step < args.loads; step++)
        sum += constant_load(table, (first + step) % ARRAY_WORDS, 0, true);
    return sum;
}

DEVICE void use_memory(struct memory memory, struct on_chip_args args, enum on_chip_access access)
{
    const uint32_t sum = access == REPEAT_CONSTANT_LOADS ? use_constants(args)
                         : access >= REPEAT_LOCAL_LOADS  ? use_local(args)
                                                         : use_shared(args, access);
    report_checksum(memory, weighted(sum + args.salt, thread_index()));
}

#define ON_CHIP_KERNEL(id, name, access, pitch, features)                                          \
    KERNEL_WITH(events_##id, struct on_chip_args, WORKLOAD_THREADS, features)                      \
    {                                                                                              \
        use_memory(memory, args, REPEAT_##access);                                                 \
    }

ON_CHIP_WORKLOADS(ON_CHIP_KERNEL)

#endif
