/* All that one launch does, in terms of no vendor. Each of a vendor's counters follows from it. */
#ifndef GPUGAUGE_COUNTERS_CENSUS_H
#define GPUGAUGE_COUNTERS_CENSUS_H

#include <stdint.h>

/* An instruction or a request counts once for a warp. */
enum event {
    EVENT_BLOCKS,
    EVENT_WARPS, /* each also adds to the checksum, with a reduction that no other event has */

    EVENT_INSTRUCTIONS,
    EVENT_ANY_KIND, /* of the compiler's choice, for addresses, loops and checksums */
    EVENT_BRANCHES,
    EVENT_SCALAR_OPERATIONS,
    EVENT_SHIFTS,
    EVENT_INTEGER_PRODUCTS,
    EVENT_CONVERSIONS,
    EVENT_SPECIAL_FUNCTIONS,
    EVENT_F16_FMAS,
    EVENT_F32_SUMS,
    EVENT_F32_PRODUCTS,
    EVENT_F32_FMAS,
    EVENT_F64_SUMS,
    EVENT_F64_PRODUCTS,
    EVENT_F64_FMAS,

    /* Matrix instructions by the type of their factors, but those of a group of warps apart. */
    EVENT_F16_MATRICES,
    EVENT_BF16_MATRICES,
    EVENT_TF32_MATRICES,
    EVENT_FP8_MATRICES,
    EVENT_INT8_MATRICES,
    EVENT_F32_MATRICES,
    EVENT_F64_MATRICES,
    EVENT_WARPGROUP_MATRICES,
    /* The multiplications and additions in both of those. */
    EVENT_F16_MATRIX_OPERATIONS,
    EVENT_BF16_MATRIX_OPERATIONS,
    EVENT_TF32_MATRIX_OPERATIONS,
    EVENT_FP8_MATRIX_OPERATIONS,
    EVENT_INT8_MATRIX_OPERATIONS,
    EVENT_F32_MATRIX_OPERATIONS,
    EVENT_F64_MATRIX_OPERATIONS,

    EVENT_LOADS, /* of global memory, as are the next three */
    EVENT_STORES,
    EVENT_REDUCTIONS,
    EVENT_ATOMICS,       /* that return a value */
    EVENT_GENERIC_LOADS, /* through a pointer that could be to any memory; it is to global memory */
    EVENT_GENERIC_STORES,
    EVENT_LOCAL_LOADS,
    EVENT_LOCAL_STORES,
    EVENT_CONSTANT_LOADS,
    EVENT_ASYNC_COPIES,
    EVENT_BULK_COPIES,

    /* Of global memory. A sector counts once for each request that touches it. */
    EVENT_L1_HITS, /* of loads */
    EVENT_L1_MISSES,
    EVENT_FRESH_SECTORS,     /* of stores */
    EVENT_REWRITTEN_SECTORS, /* that the launch has stored before */
    EVENT_REDUCED_SECTORS,
    EVENT_ATOMIC_SECTORS,
    EVENT_ASYNC_SECTORS,
    EVENT_BULK_SECTORS,
    /* What the compute units ask of L2. */
    EVENT_L2_READ_LINES,
    EVENT_L2_READ_SECTORS,
    EVENT_L2_READ_HITS,
    EVENT_L2_READ_MISSES,
    EVENT_L2_WRITE_LINES,
    EVENT_L2_WRITE_SECTORS,
    /* What leaves and enters the caches. */
    EVENT_FETCHED_BYTES,
    EVENT_WRITTEN_BYTES,
    EVENT_BACKGROUND_BYTES, /* more of each, and of L2's traffic: code, page tables, a profiler */

    EVENT_SHARED_LOADS,
    EVENT_SHARED_STORES,
    EVENT_SHARED_ATOMICS,
    EVENT_MATRIX_LOADS,
    EVENT_MATRIX_STORES,
    EVENT_LOAD_PASSES, /* through the banks, also for matrices */
    EVENT_STORE_PASSES,
    EVENT_ATOMIC_PASSES,
    EVENT_LOAD_CONFLICTS, /* the passes after the first that a group of lanes needs */
    EVENT_STORE_CONFLICTS,
    EVENT_ATOMIC_CONFLICTS,

    EVENT_CYCLES,      /* from the start of the launch to its end */
    EVENT_UNIT_CYCLES, /* summed over the busy compute units, each of which has one block */
    EVENT_WARP_CYCLES, /* summed over the resident warps */
    /* A warp spends each of those cycles in one of these states, or in some other. */
    EVENT_STALL_BARRIER,
    EVENT_STALL_GLOBAL_LOAD,
    EVENT_STALL_SHARED_LOAD,
    EVENT_STALL_RESULT,
    EVENT_STALL_BUSY_PIPE,
    EVENT_STALL_OTHER_WARP,
    EVENT_STALL_SHARED_QUEUE,
    EVENT_STALL_GLOBAL_QUEUE,
    EVENT_STALL_FENCE,
    EVENT_STALL_SLEEP,

    EVENT_COUNT,
};

/* `most` is infinite where the program sets no bound. */
struct bounds {
    double least, most;
};

struct census {
    uint32_t lanes; /* that take part in the instructions that are certain; 0 without a census */
    struct bounds events[EVENT_COUNT];
};

#endif
