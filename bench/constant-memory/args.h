#ifndef GPUGAUGE_BENCH_CONSTANT_MEMORY_ARGS_H
#define GPUGAUGE_BENCH_CONSTANT_MEMORY_ARGS_H

#include "kernel/abi.h"

enum {
    LOADS_PER_ROUND = 32,
    /* Words between the loads of a round. Neighbouring ones would be merged into wider loads. */
    LOAD_DISTANCE = 5,
    /* Each round starts one word further, up to so many, or its loads would leave the loop. */
    ROUND_SHIFTS = 32,
    MAX_ADDRESSES = 64,
    /* The table fits the first constant cache of any GPU. */
    TABLE_WORDS = 256,
};

/* A compiler has to fill the table, so this is a macro. */
#define TABLE_WORD(index) ((uint32_t)(((index) + 1U) * ((index) + 77U) * ((index) ^ 0x9e3779b9U)))

struct constant_args {
    uint32_t addresses; /* that the lanes of a warp read at one time */
    uint32_t rounds;
};

#endif
