/* Atomic updates of one word take turns, while updates of different words run side by side.
 *
 * How many threads share a word is known only at run time, and every lane adds a value of its own.
 * So no compiler can merge a warp's atomics into one. */
#include "args.h"
#include "kernel/kernel.cuh"

DEVICE void update_global(struct memory memory, struct contention_args args)
{
    uint32_t *word = (uint32_t *)memory.buffer[0] + grid_thread() / args.sharing;
    uint32_t value = data_word(args.key, grid_thread());
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        UNROLL
        for (uint32_t i = 0; i < UPDATES_PER_ROUND; i++)
            atomic_add(word, value++);
    }
}

DEVICE void update_shared(struct memory memory, struct contention_args args)
{
    const struct vector zero = {0, 0, 0, 0};
    const uint32_t word = thread_index() / args.sharing * WORD_BYTES;
    uint32_t value = data_word(args.key, grid_thread());
    shared_store(thread_index() * WORD_BYTES, WORD_BYTES, zero);
    barrier();
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        UNROLL
        for (uint32_t i = 0; i < UPDATES_PER_ROUND; i++)
            shared_atomic_add(word, value++);
    }
    barrier();
    const uint32_t sum = shared_load(thread_index() * WORD_BYTES, WORD_BYTES).x;
    report_checksum(memory, weighted(sum, grid_thread()));
}

#define CONTENTION_KERNEL(variant, space)                                                          \
    KERNEL(atomic_contention_##variant##_##space, struct contention_args)                          \
    {                                                                                              \
        update_##space(memory, args);                                                              \
    }

CONTENTION_KERNEL(provoked, global)
CONTENTION_KERNEL(control, global)
CONTENTION_KERNEL(provoked, shared)
CONTENTION_KERNEL(control, shared)
