/* The arguments of the kernel that times loads from host memory. */
#ifndef GPUGAUGE_BENCH_HOST_LINK_ARGS_H
#define GPUGAUGE_BENCH_HOST_LINK_ARGS_H

#include <stdint.h>

/* A reading must fit the narrowest cycle counter, at some microseconds for each load. */
enum { HOST_LOADS_PER_READING = 32 };

struct host_load_args {
    uint32_t first_row;
    uint32_t readings;
};

#endif
