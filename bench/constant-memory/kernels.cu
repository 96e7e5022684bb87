/* The constant cache serves one address at a time, to all lanes that want it. A warp whose lanes
 * want different words is served in turn on NVIDIA GPUs. On AMD GPUs it cannot use the scalar cache
 * at all, and takes the longer way through L1. */
#include "args.h"
#include "kernel/kernel.cuh"

#define WORDS_4(n) TABLE_WORD(n), TABLE_WORD((n) + 1), TABLE_WORD((n) + 2), TABLE_WORD((n) + 3)
#define WORDS_16(n) WORDS_4(n), WORDS_4((n) + 4), WORDS_4((n) + 8), WORDS_4((n) + 12)
#define WORDS_64(n) WORDS_16(n), WORDS_16((n) + 16), WORDS_16((n) + 32), WORDS_16((n) + 48)

CONSTANT_TABLE uint32_t table[TABLE_WORDS] = {WORDS_64(0U), WORDS_64(64U), WORDS_64(128U),
                                              WORDS_64(192U)};

enum source { OWN_CONSTANT, COMMON_CONSTANT, OWN_GLOBAL };

DEVICE void sum_table(struct memory memory, struct constant_args args, const enum source source)
{
    const uint32_t *copy = (const uint32_t *)memory.buffer[1];
    const uint32_t own = lane_index() % args.addresses;
    const uint32_t first = source == COMMON_CONSTANT ? warp_uniform(own) : own;
    uint32_t sum = 0;
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        const uint32_t start = first + round % ROUND_SHIFTS;
        UNROLL
        for (uint32_t i = 0; i < LOADS_PER_ROUND * LOAD_DISTANCE; i += LOAD_DISTANCE)
            sum += source == OWN_GLOBAL ? load_word(copy + start + i, LOAD_PLAIN)
                                        : constant_load(table, start, i, source == COMMON_CONSTANT);
    }
    report_checksum(memory, weighted(sum ^ own_seed(memory), thread_index()));
}

KERNEL(constant_memory_provoked, struct constant_args)
{
    sum_table(memory, args, OWN_CONSTANT);
}

KERNEL(constant_memory_control, struct constant_args)
{
    sum_table(memory, args, COMMON_CONSTANT);
}

KERNEL(constant_memory_global, struct constant_args)
{
    sum_table(memory, args, OWN_GLOBAL);
}
