/* The whole GPU reads, writes, copies or combines arrays, 16 bytes for each thread at a time. The
 * size of the arrays decides which level of the memory system serves them. */
#include "args.h"
#include "kernel/stream_read.cuh"

KERNEL(bandwidth_read, struct transfer_args)
{
    report_checksum(memory,
                    read_run(memory.buffer[SOURCE], args.stream, block_index(), LOAD_BYPASS_L1));
}

/* L1 outruns the arithmetic of read_run, so here offsets are constant and a batch has one weight.
 * Warps start at different batches, so that they do not all wait for the first lap's misses. */
KERNEL(bandwidth_read_l1, struct l1_args)
{
    const struct vector *data = (const struct vector *)memory.buffer[SOURCE] + lane_index();
    uint32_t batch = warp_index() % args.batches;
    uint64_t checksum = 0;
    NO_UNROLL
    for (uint32_t left = args.batches * args.laps; left > 0; left--) {
        const struct vector *first = data + (uint64_t)batch * L1_LOADS_IN_FLIGHT * warp_width();
        uint32_t sum = 0;
        UNROLL
        for (uint32_t i = 0; i < L1_LOADS_IN_FLIGHT; i++)
            sum += fold(load_vector(first + (uint64_t)i * warp_width(), LOAD_PLAIN));
        checksum += weighted(sum, batch * warp_width() + lane_index());
        batch = batch + 1 == args.batches ? 0 : batch + 1;
    }
    report_checksum(memory, checksum);
}

DEVICE struct vector produce(const struct vector *source, struct transfer_args args,
                             uint64_t element, const enum transfer transfer)
{
    if (transfer == TRANSFER_WRITE)
        return data_vector(args.key, element);
    const struct vector b = load_vector(&source[element], LOAD_BYPASS_L1);
    if (transfer == TRANSFER_COPY)
        return b;
    const uint64_t elements = (uint64_t)args.stream.rows * block_threads();
    const struct vector c = load_vector(&source[elements + element], LOAD_BYPASS_L1);
    const struct vector a = {b.x + TRIAD_FACTOR * c.x, b.y + TRIAD_FACTOR * c.y,
                             b.z + TRIAD_FACTOR * c.z, b.w + TRIAD_FACTOR * c.w};
    return a;
}

/* Stores `count` rows from `row` on. All their loads go out before the first store. */
DEVICE void store_rows(struct memory memory, struct transfer_args args, uint32_t row,
                       const uint32_t count, const enum transfer transfer)
{
    const struct vector *source = (const struct vector *)memory.buffer[SOURCE];
    struct vector *destination = (struct vector *)memory.buffer[DESTINATION];
    struct vector values[LOADS_IN_FLIGHT];
    UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++)
        if (i < count)
            values[i] = produce(source, args, row_element(row + i), transfer);
    UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++)
        if (i < count)
            store_vector(&destination[row_element(row + i)], values[i]);
}

/* Stores whole batches, and then the rest. With one row, even the loops would cost more than the
 * store. */
DEVICE void store_in_batches(struct memory memory, struct transfer_args args, uint32_t row,
                             const enum transfer transfer)
{
    const uint32_t batch = transfer == TRANSFER_TRIAD ? LOADS_IN_FLIGHT / 2 : LOADS_IN_FLIGHT;
    uint32_t left = args.stream.reads;
    if (left == 1) {
        store_rows(memory, args, row, 1, transfer);
        left = 0;
    }
    NO_UNROLL
    for (; left >= batch; left -= batch, row += batch)
        store_rows(memory, args, row, batch, transfer);
    NO_UNROLL
    for (; left > 0; left--, row++)
        store_rows(memory, args, row, 1, transfer);
}

/* Each block stores a run of rows. The plan makes the array whole runs, so none wraps. */
DEVICE void store_run(struct memory memory, struct transfer_args args, const enum transfer transfer)
{
    const uint64_t start = (uint64_t)block_index() * args.stream.reads;
    store_in_batches(memory, args, (uint32_t)wrapped(start, args.stream.rows), transfer);
    /* A later lap leaves no trace in memory, so the checksum counts the vectors that it stored. */
    if (start >= args.stream.rows && warp_index() == 0)
        report_checksum(memory, (uint64_t)args.stream.reads * (block_threads() / warp_width()));
}

KERNEL(bandwidth_write, struct transfer_args)
{
    store_run(memory, args, TRANSFER_WRITE);
}

KERNEL(bandwidth_copy, struct transfer_args)
{
    store_run(memory, args, TRANSFER_COPY);
}

KERNEL(bandwidth_triad, struct transfer_args)
{
    store_run(memory, args, TRANSFER_TRIAD);
}
