/* Kernels that would measure the wrong thing, beside sound ones. They are compiled, never run. */
#include "args.h"
#include "kernel/kernel.cuh"

#define SUM_KERNEL(name, term)                                                                     \
    KERNEL(name, struct broken_args)                                                               \
    {                                                                                              \
        const struct vector *data = (const struct vector *)memory.buffer[0] + thread_index();      \
        uint64_t sum = 0;                                                                          \
        NO_UNROLL                                                                                  \
        for (uint32_t i = 0; i < args.count; i++)                                                  \
            sum += weighted((term), i);                                                            \
        report_checksum(memory, sum);                                                              \
    }

DEVICE uint32_t word_after(const struct vector *data, uint32_t index)
{
    return load_word(&data[index].x, LOAD_PLAIN);
}

SUM_KERNEL(sound_stream, fold(load_vector(&data[i], LOAD_BYPASS_L1)))
SUM_KERNEL(hoisted_stream, fold(*data))
SUM_KERNEL(narrow_stream, load_word(&data[i].x, LOAD_BYPASS_L1))
SUM_KERNEL(unhinted_stream, fold(load_vector(&data[i], LOAD_PLAIN)))
SUM_KERNEL(sound_pair, word_after(data, i) + word_after(data, 2 * i))
SUM_KERNEL(serial_pair, word_after(data, word_after(data, i)))
SUM_KERNEL(forgotten, data[i].x)

KERNEL(sound_chase, struct broken_args)
{
    const uint32_t start = cycles_after(args.count);
    const void *node = load_pointer(memory.buffer[0], LOAD_PLAIN);
    report_cycles(memory, cycles_between(start, cycles_after((uint32_t)(uintptr_t)node)));
    report_checksum(memory, (uintptr_t)node);
}

KERNEL(unawaited_chase, struct broken_args)
{
    const uint32_t start = cycles_after(args.count);
    const void *node = load_pointer(memory.buffer[0], LOAD_PLAIN);
    report_cycles(memory, cycles_between(start, cycles_after(args.count)));
    barrier();
    report_checksum(memory, (uintptr_t)node);
}

KERNEL(untimed_chase, struct broken_args)
{
    const uint32_t node = (uint32_t)((uintptr_t)load_pointer(memory.buffer[0], LOAD_PLAIN) >> 4);
    const uint32_t start = cycles_after(node);
    report_cycles(memory, cycles_between(start, cycles_after(args.count)));
}

#ifdef __HIP__
/* Through the scalar cache, as for any uniform address that the compiler takes to be constant. */
KERNEL(uniform_chase, struct broken_args)
{
    const uint32_t start = cycles_after(args.count);
    const uint64_t node =
        ((const __attribute__((address_space(4))) uint64_t *)memory.buffer[0])[start];
    report_cycles(memory, cycles_between(start, cycles_after((uint32_t)(node >> 4))));
}
#endif

KERNEL(sound_stores, struct broken_args)
{
    (void)memory;
    const struct vector value = {args.count, 0, 0, 0};
    UNROLL
    for (uint32_t i = 0; i < STORES; i++)
        shared_store(thread_index() * VECTOR_BYTES, WORD_BYTES, value);
}

KERNEL(merged_stores, struct broken_args)
{
    (void)memory;
    UNROLL
    for (uint32_t i = 0; i < STORES; i++)
        shared_memory[thread_index()].x = args.count;
}

DEVICE void add_products(struct memory memory, struct broken_args args, bool each_time)
{
    const float factor = (float)thread_index();
    float sum = 1;
    NO_UNROLL
    for (uint32_t round = 0; round < args.count; round++) {
        UNROLL
        for (uint32_t i = 0; i < STORES; i++)
            sum = each_time ? __builtin_fmaf(sum, factor, 1)
                            : sum + __builtin_fmaf(factor, factor, 1);
    }
    report_checksum(memory, (uint32_t)sum);
}

KERNEL(sound_products, struct broken_args)
{
    add_products(memory, args, true);
}

KERNEL(hoisted_products, struct broken_args)
{
    add_products(memory, args, false);
}

KERNEL(missing_matrix, struct broken_args)
{
    report_checksum(memory, args.count);
}

/* Nothing tells the compiler in which memory a loaded pointer lies. */
KERNEL(flat_access, struct broken_args)
{
    *(volatile uint32_t *)load_pointer(memory.buffer[0], LOAD_PLAIN) = args.count;
}

KERNEL(spilled_array, struct broken_args)
{
    uint32_t array[ARRAY_WORDS];
    NO_UNROLL
    for (uint32_t i = 0; i < ARRAY_WORDS; i++)
        array[i] = data_word(args.count, i);
    report_checksum(memory, array[thread_index() % ARRAY_WORDS]);
}

/* Its index is a constant, so it needs none of the local memory that its rule asks for. */
KERNEL(unspilled_array, struct broken_args)
{
    const uint32_t array[2] = {args.count, thread_index()};
    store_word((uint32_t *)memory.buffer[0], array[1]);
}
