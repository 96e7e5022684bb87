#ifndef GPUGAUGE_BENCH_LOCAL_MEMORY_ARGS_H
#define GPUGAUGE_BENCH_LOCAL_MEMORY_ARGS_H

#include "kernel/abi.h"

/* The array of each thread. A round updates every word once. */
enum { ARRAY_WORDS = 16 };

struct local_args {
    uint32_t indices; /* that the lanes of a warp use at one time */
    uint32_t rounds;
    uint32_t factor; /* an argument, so that no compiler can fold the rounds into one */
};

ANYWHERE uint32_t first_value(uint32_t seed, uint32_t word)
{
    return seed + word;
}

/* What that step of a round adds to the word that it updates. */
ANYWHERE uint32_t step_term(uint32_t step)
{
    return 2 * step + 1;
}

#endif
