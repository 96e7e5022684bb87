#ifndef GPUGAUGE_BENCH_COALESCING_ARGS_H
#define GPUGAUGE_BENCH_COALESCING_ARGS_H

#include <stdint.h>

enum { LOADS_PER_THREAD = 8 };

/* All sizes are in words. Each warp reads one span of LOADS_PER_THREAD requests. */
struct coalescing_args {
    uint64_t spans; /* that the buffer holds; further warps start over */
    uint32_t stride;
    uint32_t offset;
};

#endif
