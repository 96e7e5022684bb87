/* Each thread accesses global memory step by step: at one place, or along a stream. A load waits
 * for its data, so a cache never sees a request for what is still on its way. */
#ifndef GPUGAUGE_BENCH_EVENTS_GLOBAL_H
#define GPUGAUGE_BENCH_EVENTS_GLOBAL_H

#include "../common/copies.cuh"
#include "../common/waits.cuh"
#include "args.h"

#if defined(__HIP__)

/* After this, the compiler no longer knows which memory the pointer is to. */
DEVICE uint32_t *generic(uint32_t *word)
{
    asm volatile("" : "+v"(word));
    return word;
}

#define generic_load(word) (*generic(word))
#define generic_store(word, value) (*generic(word) = (value))

#elif defined(__CUDACC__)

DEVICE uint32_t generic_load(const uint32_t *word)
{
    uint32_t value;
    asm volatile("ld.u32 %0, [%1];" : "=r"(value) : "l"(word));
    return value;
}

DEVICE void generic_store(uint32_t *word, uint32_t value)
{
    asm volatile("st.u32 [%0], %1;" ::"l"(word), "r"(value));
}

#else

#define generic_load(word) load_word(word, LOAD_PLAIN)
#define generic_store store_word

#endif

/* Each warp makes its own bulk copies, and has a signal for them behind all copied data. */
DEVICE uint32_t own_signal(void)
{
    return (WORKLOAD_THREADS + warp_index()) * VECTOR_BYTES;
}

DEVICE uint32_t copied_word(enum global_access access, const struct vector *from, uint32_t step)
{
    const uint32_t own = thread_index() * VECTOR_BYTES;
    if (access == COPY_ASYNC) {
        copy_async(own, from);
        end_copy_group();
        wait_for_oldest_group(1);
    } else {
        /* No lane may still be reading what the copy replaces. */
        warp_barrier();
        if (lane_index() == 0)
            copy_bulk(own, from, warp_width() * VECTOR_BYTES, own_signal());
        warp_barrier();
        wait_for_signal(own_signal(), step % 2);
    }
    return fold(shared_load(own, VECTOR_BYTES));
}

/* Returns a term of the checksum. Every step changes a word that is written, and the last one
 * leaves it at its seeded value. */
DEVICE uint64_t access_once(enum global_access access, char *buffer, uint64_t offset,
                            struct global_args args, uint32_t step)
{
    uint32_t *word = (uint32_t *)(buffer + offset);
    struct vector *vector = (struct vector *)(buffer + offset);
    const uint64_t word_index = offset / WORD_BYTES, vector_index = offset / VECTOR_BYTES;
    const uint32_t after_step = data_word(args.key, word_index) - (args.steps - 1 - step);
    const uint32_t addend = step == 0 ? after_step : 1;
    switch (access) {
    case LOAD_THROUGH_L1:
        return weighted(load_word(word, LOAD_PLAIN), word_index);
    case LOAD_PAST_L1:
        return weighted(load_word(word, LOAD_BYPASS_L1), word_index);
    case LOAD_GENERIC:
        return weighted(generic_load(word), word_index);
    case LOAD_STREAM:
        return weighted(fold(load_vector(vector, LOAD_PLAIN)), vector_index);
    case COPY_ASYNC:
    case COPY_BULK:
        return weighted(copied_word(access, vector, step), vector_index);
    case STORE_AGAIN:
        store_word(word, after_step);
        break;
    case STORE_GENERIC:
        generic_store(word, after_step);
        break;
    case STORE_STREAM:
        store_vector(vector, data_vector(args.key, vector_index));
        break;
    case REDUCE:
        atomic_add(word, addend);
        break;
    case FETCH_AND_ADD:
        return (atomic_fetch_add(word, addend) + addend) ^ after_step;
    }
    return 0;
}

DEVICE void repeat_access(struct memory memory, struct global_args args, enum global_access access)
{
    if (access == COPY_BULK && lane_index() == 0)
        prepare_signal(own_signal());
    uint64_t offset = grid_thread() * args.pitch;
    uint64_t checksum = 0;
    NO_UNROLL
    for (uint32_t step = 0; step < args.steps; step++, offset += args.advance)
        checksum += access_once(access, (char *)memory.buffer[0], offset, args, step);
    report_checksum(memory, checksum);
}

#define GLOBAL_KERNEL(id, name, access, pitch, features)                                           \
    KERNEL_WITH(events_##id, struct global_args, WORKLOAD_THREADS, features)                       \
    {                                                                                              \
        repeat_access(memory, args, access);                                                       \
    }

GLOBAL_WORKLOADS(GLOBAL_KERNEL)

#endif
