/* A load takes hundreds of cycles to come back, so DRAM is busy only if enough bytes are under way
 * at all times. Each compute unit runs one block, which streams through the buffer and never has
 * more than `loads` rows in flight. */
#include "../common/copies.cuh"
#include "args.h"
#include "kernel/read_together.cuh"

DEVICE uint64_t own_element(uint32_t row)
{
    return (uint64_t)row * block_threads() + thread_index();
}

/* Plain loads land in registers. A thread asks for several vectors, and waits for all of them. */
DEVICE void read_plainly(struct memory memory, struct flight_args args, const uint32_t loads)
{
    const uint32_t stride = block_count() * loads;
    uint64_t next = own_element(block_index() * loads);
    uint64_t checksum = 0;
    NO_UNROLL
    for (uint32_t row = block_index() * loads; row < args.rows; row += stride) {
        checksum += read_together(memory.buffer[0], next, loads, args.zero);
        next += (uint64_t)stride * block_threads();
    }
    report_checksum(memory, checksum);
}

#define PLAIN_KERNEL(loads)                                                                        \
    KERNEL(in_flight_plain_##loads, struct flight_args)                                            \
    {                                                                                              \
        read_plainly(memory, args, loads);                                                         \
    }

PLAIN_KERNEL(1)
PLAIN_KERNEL(2)
PLAIN_KERNEL(4)
PLAIN_KERNEL(8)

DEVICE uint32_t own_place(uint32_t slot)
{
    return (slot * block_threads() + thread_index()) * VECTOR_BYTES;
}

DEVICE void fetch_own_vector(struct memory memory, struct flight_args args, uint32_t row,
                             uint32_t slot)
{
    if (row < args.rows)
        copy_async(own_place(slot), (const struct vector *)memory.buffer[0] + own_element(row));
    end_copy_group();
}

/* Asynchronous copies land in shared memory. A thread replaces each one as soon as it arrives. */
KERNEL_WITH(in_flight_async, struct flight_args, 1024, FEATURE_BIT(FEATURE_ASYNC_COPY))
{
    NO_UNROLL
    for (uint32_t slot = 0; slot < args.loads; slot++)
        fetch_own_vector(memory, args, block_index() + slot * block_count(), slot);
    uint64_t checksum = 0;
    uint32_t slot = 0;
    NO_UNROLL
    for (uint32_t row = block_index(); row < args.rows; row += block_count()) {
        wait_for_oldest_group(args.loads);
        checksum += weighted(fold(shared_load(own_place(slot), VECTOR_BYTES)), own_element(row));
        fetch_own_vector(memory, args, row + args.loads * block_count(), slot);
        slot = (slot + 1) & (args.loads - 1);
    }
    report_checksum(memory, checksum);
}

DEVICE void fetch_row(struct memory memory, struct flight_args args, uint32_t row, uint32_t slot)
{
    const uint32_t bytes = block_threads() * VECTOR_BYTES;
    if (thread_index() == 0 && row < args.rows)
        copy_bulk(ALL_SIGNALS_BYTES + slot * bytes,
                  (const struct vector *)memory.buffer[0] + (uint64_t)row * block_threads(), bytes,
                  slot * SIGNAL_BYTES);
}

/* One thread asks for a whole row with one instruction. When a row arrives, the next copy starts
 * into a spare slot, so none is held up while the block checks that row. */
KERNEL_WITH(in_flight_bulk, struct flight_args, 1024, FEATURE_BIT(FEATURE_BULK_COPY))
{
    if (thread_index() <= args.loads)
        prepare_signal(thread_index() * SIGNAL_BYTES);
    barrier();
    NO_UNROLL
    for (uint32_t slot = 0; slot < args.loads; slot++)
        fetch_row(memory, args, block_index() + slot * block_count(), slot);
    uint64_t checksum = 0;
    uint32_t slot = 0;
    uint32_t spare = args.loads;
    uint32_t parity = 0;
    NO_UNROLL
    for (uint32_t row = block_index(); row < args.rows; row += block_count()) {
        barrier(); /* all threads have read the spare slot */
        wait_for_signal(slot * SIGNAL_BYTES, parity);
        fetch_row(memory, args, row + args.loads * block_count(), spare);
        const struct vector value = shared_load(ALL_SIGNALS_BYTES + own_place(slot), VECTOR_BYTES);
        checksum += weighted(fold(value), own_element(row));
        spare = slot;
        slot = slot == args.loads ? 0 : slot + 1;
        parity ^= slot == 0;
    }
    report_checksum(memory, checksum);
}
