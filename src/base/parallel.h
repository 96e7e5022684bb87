#ifndef GPUGAUGE_BASE_PARALLEL_H
#define GPUGAUGE_BASE_PARALLEL_H

#include <stdint.h>

/* Sums the terms [first, end) of a series. */
typedef uint64_t partial_sum(const void *context, uint64_t first, uint64_t end);

/* Defines the partial_sum `name` from a function `terms` of that type, with a second copy for CPUs
 * that multiply eight 64-bit numbers at once. A reference has billions of terms, and a job often
 * has one core. The loop in `terms` should have no branch. */
#if defined(__x86_64__) && defined(__GNUC__)
#ifdef __clang__
#define WIDE_CODE __attribute__((flatten, target("avx512f,avx512dq,avx512vl")))
#else
#define WIDE_CODE __attribute__((flatten, target("avx512f,avx512dq,avx512vl"), optimize("O3")))
#endif
#define HAS_WIDE_CPU (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
#else
#define WIDE_CODE
#define HAS_WIDE_CPU 0
#endif
#define VECTORISED_SUM(name, terms)                                                                \
    WIDE_CODE static uint64_t name##_wide(const void *context, uint64_t first, uint64_t end)       \
    {                                                                                              \
        return terms(context, first, end);                                                         \
    }                                                                                              \
    static uint64_t name(const void *context, uint64_t first, uint64_t end)                        \
    {                                                                                              \
        return (HAS_WIDE_CPU ? name##_wide : (terms))(context, first, end);                        \
    }

/* How many this process may use. */
uint64_t usable_cpus(void);

/* Sums the terms [0, count) modulo 2^64 on the CPUs that this process may use. */
uint64_t parallel_sum(partial_sum *sum, const void *context, uint64_t count);

/* Likewise for `count` terms of a series that starts over after `period`. */
uint64_t parallel_ring_sum(partial_sum *sum, const void *context, uint64_t period, uint64_t count);

#endif
