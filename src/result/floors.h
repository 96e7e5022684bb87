/* The least speeds that a healthy GPU reaches. gpugauge(7) gives the reason for each. */
#ifndef GPUGAUGE_RESULT_FLOORS_H
#define GPUGAUGE_RESULT_FLOORS_H

#include "result/result.h"

struct memory_floor {
    double share;      /* of the pin bandwidth; NAN if this GPU cannot be judged */
    double bandwidth;  /* the same in B/s */
    const char *basis; /* "HBM on Hopper", or why the GPU cannot be judged, which is to be shown */
};

/* `best` is the bandwidth of the fastest stream through DRAM, in B/s, and `clock_hz` its clock
 * or NAN. The GPU is too slow if `best < floor.bandwidth`, which is never true without a floor. */
struct memory_floor memory_floor(const struct device *device, const struct gpu_state *state,
                                 double best, double clock_hz);

#define DRAM_SUBJECT "DRAM"
#define DRAM_FINDING "share of the pins"

/* Adds that finding for the fastest of a sweep's streams that keep DRAM busy, if it has any. Other
 * variants may be slow by design. */
void judge_dram(struct result *results, size_t count);

/* A third must fail. Half must pass, since a lock of the clock need not show in what the driver
 * tells, and since a kernel may reach only half of the rate where it was never measured. */
#define LEAST_SHARE_OF_NOMINAL 0.4

/* Of the nominal clock, and of the rate that it gives. What an administrator chose lowers it. */
double least_share_of_nominal(const struct result *result);

#endif
