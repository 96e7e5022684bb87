/* Each load of a chase gives the address of the next, so no two overlap, and the time of each is
 * the latency of the level that holds the chain. */
#include "args.h"
#include "kernel/read_together.cuh"

DEVICE char *node_at(struct memory memory, struct chase_args args, uint64_t position)
{
    return (char *)memory.buffer[0] + node_offset(args, position);
}

DEVICE uint64_t offset_of(struct memory memory, const void *node)
{
    return (uint64_t)((const char *)node - (const char *)memory.buffer[0]);
}

/* Nodes hold whole pointers, so that nothing but the load lies between two loads. */
KERNEL(support_link_pointers, struct chase_args)
{
    for (uint64_t at = grid_thread(); at < chain_length(args); at += grid_threads())
        store_pointer(node_at(memory, args, at), node_at(memory, args, at + 1));
}

struct outcome {
    uint64_t checksum, cycles;
};

DEVICE struct outcome follow_chain(struct memory memory, struct chase_args args,
                                   const enum load_policy policy)
{
    struct outcome outcome = {0, 0};
    const void *node = node_at(memory, args, 0);
    NO_UNROLL
    for (uint32_t reading = 0; reading < args.readings; reading++) {
        const uint32_t start = cycles_after((uint32_t)(uintptr_t)node);
        UNROLL
        for (uint32_t step = 0; step < STEPS_PER_READING; step++)
            node = load_pointer(node, policy);
        outcome.cycles += cycles_between(start, cycles_after((uint32_t)(uintptr_t)node));
        outcome.checksum += offset_of(memory, node) * (reading + 1);
    }
    return outcome;
}

DEVICE void warm_and_chase(struct memory memory, struct chase_args args,
                           const enum load_policy policy)
{
    /* The block leaves the caches as an earlier lap would have, in a fraction of its time. */
    uint64_t warming = 0;
    for (uint64_t at = chain_length(args) - args.warmed + thread_index(); at < chain_length(args);
         at += block_threads())
        warming += offset_of(memory, load_pointer(node_at(memory, args, at), policy));
    barrier();

    struct outcome outcome = {0, 0};
    if (thread_index() == 0)
        outcome = follow_chain(memory, args, policy);
    /* The other warps would otherwise report, through L1, during the chase. */
    barrier();
    report_checksum(memory, warming + outcome.checksum);
    report_cycles(memory, outcome.cycles);
}

KERNEL(latency_chase_global, struct chase_args)
{
    warm_and_chase(memory, args, LOAD_PLAIN);
}

KERNEL(latency_chase_past_l1, struct chase_args)
{
    warm_and_chase(memory, args, LOAD_BYPASS_L1);
}

/* The first block chases, and its loads queue behind those of all the others. */
KERNEL(latency_chase_loaded, struct loaded_args)
{
    struct outcome outcome = {0, 0};
    if (block_index() > 0) {
        uint32_t run = block_index() - 1;
        NO_UNROLL
        for (uint32_t round = 0; round < args.rounds; round++) {
            const uint64_t first = (uint64_t)run * TRAFFIC_LOADS * block_threads() + thread_index();
            outcome.checksum += read_together(memory.buffer[1], first, TRAFFIC_LOADS, args.zero);
            run += block_count() - 1;
            run -= run >= args.runs ? args.runs : 0;
        }
    } else if (thread_index() == 0) {
        outcome = follow_chain(memory, args.chase, LOAD_PLAIN);
    }
    barrier();
    report_checksum(memory, outcome.checksum);
    report_cycles(memory, outcome.cycles);
}

KERNEL(latency_chase_shared, struct chase_args)
{
    for (uint32_t at = thread_index(); at < args.order.count; at += block_threads()) {
        const struct vector next = {(uint32_t)chain_node(args.order, at + 1) * args.pitch, 0, 0, 0};
        shared_store((uint32_t)chain_node(args.order, at) * args.pitch, WORD_BYTES, next);
    }
    barrier();

    uint64_t checksum = 0;
    uint64_t cycles = 0;
    if (thread_index() == 0) {
        uint32_t offset = (uint32_t)chain_node(args.order, 0) * args.pitch;
        NO_UNROLL
        for (uint32_t reading = 0; reading < args.readings; reading++) {
            const uint32_t start = cycles_after(offset);
            UNROLL
            for (uint32_t step = 0; step < STEPS_PER_READING; step++)
                offset = shared_load(offset, WORD_BYTES).x;
            cycles += cycles_between(start, cycles_after(offset));
            checksum += (uint64_t)offset * (reading + 1);
        }
    }
    barrier();
    report_checksum(memory, checksum);
    report_cycles(memory, cycles);
}
