/* Shared memory is a row of banks, and a bank serves one word at a time. Lanes that need different
 * words of one bank take turns, so the stride between the lanes sets the speed.
 *
 * The inner loops hold nothing but shared accesses at constant offsets. */
#include "args.h"
#include "kernel/kernel.cuh"

DEVICE void load_strided(struct memory memory, struct bank_args args, const uint32_t width)
{
    for (uint32_t i = thread_index(); i < args.elements; i += block_threads())
        shared_store(i * width, width, data_vector(args.key, i));
    barrier();

    const uint32_t first = lane_index() * args.stride * width;
    uint64_t total = 0;
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        uint32_t sum = 0;
        UNROLL
        for (uint32_t i = 0; i < ACCESSES_PER_ROUND; i++)
            sum += fold(shared_load(first + i * width, width));
        total += weighted(sum, lane_index());
    }
    report_checksum(memory, total);
}

/* Warps fill each other's gaps, so that no two of them store to one element. */
DEVICE uint32_t own_element(uint32_t stride)
{
    if (stride == 0)
        return warp_index();
    return (warp_index() / stride * warp_width() + lane_index()) * stride + warp_index() % stride;
}

DEVICE void store_strided(struct memory memory, struct bank_args args, const uint32_t width)
{
    const uint32_t element = own_element(args.stride);
    struct vector value = data_vector(args.key, element);
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        value.x += args.stride > 0; /* lanes that share an element must agree, or they race */
        UNROLL
        for (uint32_t i = 0; i < ACCESSES_PER_ROUND; i++)
            shared_store(element * width, width, value);
    }
    barrier();
    report_checksum(memory, weighted(fold(shared_load(element * width, width)), thread_index()));
}

#define BANK_KERNEL(variant, op, width)                                                            \
    KERNEL(bank_conflicts_##variant##_##op##width, struct bank_args)                               \
    {                                                                                              \
        op##_strided(memory, args, width);                                                         \
    }
#define BOTH_VARIANTS(op, width) BANK_KERNEL(provoked, op, width) BANK_KERNEL(control, op, width)

BOTH_VARIANTS(load, 4)
BOTH_VARIANTS(load, 8)
BOTH_VARIANTS(load, 16)
BOTH_VARIANTS(store, 4)
BOTH_VARIANTS(store, 8)
BOTH_VARIANTS(store, 16)
