/* Lets a warp follow several chains at once, with each chain in a register of its own. */
#ifndef GPUGAUGE_BENCH_MEMORY_STALLS_CHAINS_H
#define GPUGAUGE_BENCH_MEMORY_STALLS_CHAINS_H

#include "args.h"
#include "kernel/kernel.cuh"

/* Runs for each chain below `count`. The literal bound lets every compiler unroll it in full;
 * otherwise older clangs keep the chains in memory. */
#define FOR_EACH_CHAIN(chain, count)                                                               \
    UNROLL                                                                                         \
    for (uint32_t chain = 0; (chain) < MAX_CHAINS; (chain)++)                                      \
        if ((chain) < (count))

/* Runs once, with `constant` equal to `value` and known to the compiler. Each count of chains so
 * gets a loop of its own, since a test between two loads would stall them. */
#define WITH_CONSTANT(constant, value, most)                                                       \
    UNROLL                                                                                         \
    for (uint32_t constant = 1; (constant) <= MAX_CHAINS; (constant)++)                            \
        if ((constant) <= (most) && (constant) == (value))

#endif
