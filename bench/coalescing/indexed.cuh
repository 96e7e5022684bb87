/* The kernels for --index. The host works out the expression, so its arithmetic is not timed. */
#ifndef GPUGAUGE_BENCH_COALESCING_INDEXED_CUH
#define GPUGAUGE_BENCH_COALESCING_INDEXED_CUH

#include "args.h"
#include "load_element.cuh"

/* The load has another width than the measured ones, so the machine-code rules can tell them
 * apart. */
DEVICE uint32_t own_offset(struct memory memory, uint32_t width)
{
    const char *entry =
        (const char *)memory.buffer[TABLE] + (size_t)lane_index() * TABLE_ENTRY_BYTES;
    return fold(
        load_element(entry, width == WORD_BYTES ? TABLE_ENTRY_BYTES : WORD_BYTES, LOAD_PLAIN));
}

/* Bytes arrive so fast that a request may cost only an addition and a multiply-add. */
DEVICE uint32_t read_batch(const char *address, uint64_t request_bytes, uint32_t width)
{
    struct vector found[NARROW_BATCH];
    UNROLL
    for (uint32_t i = 0; i < NARROW_BATCH; i++)
        if (i < BATCH_REQUESTS(width))
            found[i] = load_element(address + i * request_bytes, width, LOAD_BYPASS_L1);
#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
    /* Or clang saves registers, and waits for each load before it sends the next. */
    __builtin_amdgcn_sched_barrier(0);
    /* If it knows that the values are narrow, it keeps each weight in a register, and may spill. */
    UNROLL
    for (uint32_t i = 0; width < WORD_BYTES && i < NARROW_BATCH; i++)
        asm volatile("" : "+v"(found[i].x));
#endif
    uint32_t sum = 0;
    UNROLL
    for (uint32_t i = 0; i < NARROW_BATCH; i++)
        if (i < BATCH_REQUESTS(width))
            sum += fold(found[i]) * (2 * i + 1);
    return sum;
}

DEVICE void read_indexed(struct memory memory, struct walk walk, uint32_t width)
{
    const char *own = (const char *)memory.buffer[DATA] + own_offset(memory, width);
    uint32_t batch = (uint32_t)(grid_thread() / warp_width() * walk.warp_batches) % walk.batches;
    uint64_t checksum = 0;
    NO_UNROLL
    for (uint32_t i = 0; i < walk.warp_batches; i++) {
        const char *first = own + batch / walk.group_batches * walk.group_bytes +
                            batch % walk.group_batches * walk.batch_bytes;
        checksum += weighted(read_batch(first, walk.request_bytes, width),
                             batch * warp_width() + lane_index());
        batch = batch + 1 == walk.batches ? 0 : batch + 1;
    }
    report_checksum(memory, checksum);
}

/* A whole batch of narrow loads must find registers. */
#define INDEXED_KERNELS(width)                                                                     \
    KERNEL_FOR_FEW_WARPS(coalescing_provoked_width##width, struct walk, 0U)                        \
    {                                                                                              \
        read_indexed(memory, args, width);                                                         \
    }                                                                                              \
    KERNEL_FOR_FEW_WARPS(coalescing_control_width##width, struct walk, 0U)                         \
    {                                                                                              \
        read_indexed(memory, args, width);                                                         \
    }

INDEXED_KERNELS(1)
INDEXED_KERNELS(2)
INDEXED_KERNELS(4)
INDEXED_KERNELS(8)
INDEXED_KERNELS(16)

#endif
