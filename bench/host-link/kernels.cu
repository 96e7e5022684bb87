/* A kernel can use pinned host memory as if it were the GPU's own. Each access then crosses the
 * link: many at once reach its bandwidth, and one at a time shows its latency. */
#include "args.h"
#include "kernel/link_copy.cuh"

KERNEL(host_link_to_device, struct link_copy_args)
{
    copy_over_link(memory, args, true, false);
}

KERNEL(host_link_to_host, struct link_copy_args)
{
    copy_over_link(memory, args, false, true);
}

KERNEL(host_link_both, struct link_copy_args)
{
    copy_over_link(memory, args, true, true);
}

/* One warp follows a chain through host memory, so each load waits for the one before. */
KERNEL(host_link_load, struct host_load_args)
{
    const char *column = own_column(memory.buffer[0]);
    uint32_t row = args.first_row;
    uint64_t checksum = 0;
    uint64_t cycles = 0;
    NO_UNROLL
    for (uint32_t reading = 0; reading < args.readings; reading++) {
        const uint32_t start = cycles_after(row);
        UNROLL
        for (uint32_t i = 0; i < HOST_LOADS_PER_READING; i++)
            row = next_row(column, row, LOAD_PLAIN);
        cycles += cycles_between(start, cycles_after(row));
        checksum += weighted(row, reading);
    }
    report_checksum(memory, checksum);
    report_cycles(memory, cycles);
}
