#ifndef GPUGAUGE_BENCH_LATENCY_ARGS_H
#define GPUGAUGE_BENCH_LATENCY_ARGS_H

#include "kernel/data.h"

/* A reading must fit the narrowest cycle counter. */
enum { STEPS_PER_READING = 256 };

/* The loads of each thread that makes traffic. All but the last are followed by another. */
enum { TRAFFIC_LOADS = 4, TRAFFIC_OVERLAPS = 3 };

struct chase_args {
    struct shuffle order; /* of the cells, which hold a node or a pair of nodes each */
    uint64_t warmed;      /* nodes before the start of the chain that are touched first */
    uint32_t pitch;       /* bytes from cell to cell */
    uint32_t gap;         /* between the nodes of a pair; 0 for single nodes */
    uint32_t readings;
};

/* A run is what one block has in flight. */
struct loaded_args {
    struct chase_args chase;
    uint32_t runs;   /* in the streamed ring; a multiple of the blocks that stream */
    uint32_t rounds; /* runs that each of those blocks reads */
    uint32_t zero;   /* that the compiler does not know */
};

ANYWHERE uint64_t chain_length(struct chase_args args)
{
    return args.gap > 0 ? 2 * args.order.count : args.order.count;
}

/* A pair lies anywhere in its cell, so that pairs spread over all sets of a cache. Its addresses
 * differ in one bit, so they share any aligned block that is larger than the gap. */
ANYWHERE uint64_t node_offset(struct chase_args args, uint64_t position)
{
    if (args.gap == 0)
        return chain_node(args.order, position) * args.pitch;
    const uint64_t cell = chain_node(args.order, position / 2);
    const uint64_t first = mix(args.order.key + cell) & (args.pitch - sizeof(uint64_t));
    return cell * args.pitch + (first ^ position % 2 * args.gap);
}

#endif
