/* The streaming read that several kernels share. */
#ifndef GPUGAUGE_KERNEL_STREAM_READ_H
#define GPUGAUGE_KERNEL_STREAM_READ_H

#include "kernel/kernel.cuh"
#include "kernel/stream.h"

enum { LOADS_IN_FLIGHT = 4 };

DEVICE uint64_t row_element(uint32_t row)
{
    return (uint64_t)row * block_threads() + thread_index();
}

/* Reads `count` rows from `row` on, and returns their checksum. All loads go out before the first
 * is used: bandwidth needs bytes in flight. */
DEVICE uint64_t read_rows(const struct vector *data, uint32_t row, const uint32_t count,
                          enum load_policy policy)
{
    struct vector values[LOADS_IN_FLIGHT];
    UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++)
        if (i < count)
            values[i] = load_vector(&data[row_element(row + i)], policy);
    uint64_t checksum = 0;
    UNROLL
    for (uint32_t i = 0; i < LOADS_IN_FLIGHT; i++)
        if (i < count)
            checksum += weighted(fold(values[i]), row_element(row + i));
    return checksum;
}

/* Reads the rows of the `run`th run, and returns their checksum. After a change here, measure L2
 * again: nvcc easily ends up using one load of a batch before the last goes out. */
DEVICE uint64_t read_run(const void *buffer, struct stream_args stream, uint64_t run,
                         enum load_policy policy)
{
    const struct vector *data = (const struct vector *)buffer;
    uint32_t row = (uint32_t)wrapped(run * stream.reads, stream.rows);
    uint64_t checksum = 0;
    NO_UNROLL
    for (uint32_t left = stream.reads; left > 0;) {
        uint32_t done = left < stream.rows - row ? left : stream.rows - row;
        if (done >= LOADS_IN_FLIGHT) {
            checksum += read_rows(data, row, LOADS_IN_FLIGHT, policy);
            done = LOADS_IN_FLIGHT;
        } else if (done == 3) {
            checksum += read_rows(data, row, 3, policy);
        } else if (done == 2) {
            checksum += read_rows(data, row, 2, policy);
        } else {
            checksum += read_rows(data, row, 1, policy);
        }
        left -= done;
        row = row + done == stream.rows ? 0 : row + done;
    }
    return checksum;
}

#endif
