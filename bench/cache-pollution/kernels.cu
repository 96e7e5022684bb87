/* Data that is read once (the stream) pushes data that is read again (the hot set) out of a cache.
 * A hint on the stream's loads can prevent that. The kernels differ only in that hint, and a block
 * has its compute unit to itself. */
#include "args.h"
#include "kernel/stream_read.cuh"

enum { HOT, STREAM };

/* One warp walks the whole hot set, each load waiting for the last, and times itself. */
DEVICE uint64_t reread_hot_set(const uint32_t *hot, uint32_t rows, enum load_policy policy,
                               uint64_t *cycles)
{
    uint64_t checksum = 0;
    const char *column = own_column(hot);
    uint32_t row = 0;
    NO_UNROLL
    for (uint32_t done = 0; done < rows; done += LOADS_PER_READING) {
        const uint32_t loads = rows - done < LOADS_PER_READING ? rows - done : LOADS_PER_READING;
        const uint32_t start = cycles_after(row);
        const uint32_t first = row = next_row(column, row, policy);
        if (loads == LOADS_PER_READING) {
            UNROLL
            for (uint32_t i = 1; i < LOADS_PER_READING; i++)
                row = next_row(column, row, policy);
        } else {
            NO_UNROLL
            for (uint32_t i = 1; i < loads; i++)
                row = next_row(column, row, policy);
        }
        *cycles += cycles_between(start, cycles_after(row));
        checksum += weighted(first + row, done);
    }
    return checksum;
}

DEVICE void stream_and_reread(struct memory memory, struct pollution_args args,
                              const enum load_policy stream_policy,
                              const enum load_policy hot_policy)
{
    const uint32_t *hot = (const uint32_t *)memory.buffer[HOT];
    uint64_t checksum = 0;
    uint64_t cycles = 0;
    for (uint32_t word = thread_index(); word < args.hot_words; word += block_threads())
        checksum += load_word(&hot[word], hot_policy);

    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        const uint64_t run = (uint64_t)block_index() * args.rounds + round;
        barrier();
        checksum += read_run(memory.buffer[STREAM], args.burst, run, stream_policy);
        barrier();
        if (warp_index() == 0)
            checksum += reread_hot_set(hot, args.hot_words / warp_width(), hot_policy, &cycles);
    }
    report_checksum(memory, checksum);
    report_cycles(memory, cycles);
}

DEVICE void stream_and_gather(struct memory memory, struct pollution_args args,
                              const enum load_policy stream_policy)
{
    const uint32_t *table = (const uint32_t *)memory.buffer[HOT];
    const struct vector *stream = (const struct vector *)memory.buffer[STREAM];
    uint64_t checksum = 0;
    NO_UNROLL
    for (uint32_t row = block_index(); row < args.burst.rows; row += block_count()) {
        const uint32_t streamed = fold(load_vector(&stream[row_element(row)], stream_policy));
        uint32_t found = 0;
        for (uint32_t i = 0; i < args.lookups; i++)
            found += load_word(&table[lookup_place(streamed, i, args.hot_words)], LOAD_PLAIN);
        checksum += weighted(streamed + found, row_element(row));
    }
    report_checksum(memory, checksum);
}

#define L1_KERNELS(variant, policy)                                                                \
    KERNEL(cache_pollution_##variant##_reread, struct pollution_args)                              \
    {                                                                                              \
        stream_and_reread(memory, args, policy, LOAD_PLAIN);                                       \
    }                                                                                              \
    KERNEL(cache_pollution_##variant##_gather, struct pollution_args)                              \
    {                                                                                              \
        stream_and_gather(memory, args, policy);                                                   \
    }

L1_KERNELS(provoked, LOAD_PLAIN)
L1_KERNELS(control, LOAD_PROTECT_L1)
L1_KERNELS(plain, LOAD_PLAIN)
L1_KERNELS(nc, LOAD_NC)
L1_KERNELS(no_allocate, LOAD_NO_ALLOCATE)
L1_KERNELS(no_allocate_256, LOAD_NO_ALLOCATE_256)
L1_KERNELS(evict_first, LOAD_EVICT_FIRST)
L1_KERNELS(cg, LOAD_CG)
L1_KERNELS(cs, LOAD_CS)
L1_KERNELS(nontemporal, LOAD_NONTEMPORAL)

#define L2_KERNEL(variant, policy)                                                                 \
    KERNEL(cache_pollution_##variant##_l2, struct pollution_args)                                  \
    {                                                                                              \
        stream_and_reread(memory, args, policy, LOAD_STAY_IN_L2);                                  \
    }

L2_KERNEL(provoked, LOAD_PLAIN)
L2_KERNEL(control, LOAD_PROTECT_L2)
L2_KERNEL(persisting, LOAD_PLAIN)
