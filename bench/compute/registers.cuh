/* How the kernels hold their numbers, on any GPU. */
#ifndef GPUGAUGE_BENCH_COMPUTE_REGISTERS_H
#define GPUGAUGE_BENCH_COMPUTE_REGISTERS_H

#include "args.h"
#include "kernel/kernel.cuh"

/* One lane's share of a warp's matrices, in words. No GPU needs more than these. */
enum { ROW_WORDS = 16, COLUMN_WORDS = 32, SUM_WORDS = 32 };

struct __attribute__((aligned(8))) tile {
    uint32_t rows[TURNS][ROW_WORDS], columns[COLUMN_WORDS], sums[SUM_WORDS];
};

DEVICE float float_of(uint32_t from)
{
    float to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

DEVICE uint32_t bits_of_float(float from)
{
    uint32_t to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

DEVICE double double_of(uint64_t from)
{
    double to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

DEVICE uint64_t bits_of_double(double from)
{
    uint64_t to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

DEVICE uint64_t pack_of(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

DEVICE double double_at(const uint32_t words[2])
{
    return double_of(pack_of(words[0], words[1]));
}

DEVICE void put_double(uint32_t words[2], double value)
{
    words[0] = (uint32_t)bits_of_double(value);
    words[1] = (uint32_t)(bits_of_double(value) >> 32);
}

#endif
