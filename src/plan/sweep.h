/* The points that a benchmark's options ask for. */
#ifndef GPUGAUGE_PLAN_SWEEP_H
#define GPUGAUGE_PLAN_SWEEP_H

#include "plan/benchmark.h"

enum { MAX_POINTS = 1024 };

struct value_list {
    uint64_t values[MAX_POINTS];
    size_t count;     /* 0 for an option that was not given */
    const char *text; /* the one value of an OPTION_TEXT */
};

struct sweep {
    uint64_t seed;
    struct value_list lists[MAX_OPTIONS];
};

struct points {
    struct parameters *items; /* the caller frees them */
    size_t count;
    /* Which given values the plans round by 1% or more, and to what; or empty. */
    char rounding[MESSAGE_SIZE];
};

/* Whether an answer that lies between these two points of a sweep may be given as one of them. The
 * default sweeps double. Across a wider gap, a conclusion gives the bounds and no value. */
static inline bool are_close_points(uint64_t before, uint64_t after)
{
    return after - after / 2 <= before;
}

/* The combinations of the given values. Fails past MAX_POINTS. */
bool sweep_size(const struct benchmark *benchmark, const struct sweep *sweep, size_t *count,
                struct error *error);

/* Every combination, with the last option changing fastest, and with the benchmark's survey. Each
 * is planned once, so that bad options, and ones that no point uses, fail before anything runs. */
bool sweep_points(const struct benchmark *benchmark, const struct sweep *sweep,
                  const struct geometry *geometry, const char *variant, struct points *points,
                  struct error *error);

#endif
