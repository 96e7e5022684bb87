/* Whether a GPU kept its speed through a series over time. */
#ifndef GPUGAUGE_RESULT_SUSTAINED_H
#define GPUGAUGE_RESULT_SUSTAINED_H

#include "result/result.h"

/* The deepest fall of a series. A speed counts once it was held for two stretches and for a
 * twentieth of the time. All fields are NAN where there are fewer than four stretches. */
struct sustained {
    double best, worst;   /* in the unit of the metric; the worst came after the best */
    double share;         /* of the best speed that the worst is; near or over 1 without a fall */
    double worst_seconds; /* when the worst began, from the start of the series */
};

/* `metric` is the result's headline. Stretches that end by `from_seconds` are left out. */
struct sustained sustained_speed(const struct variant_result *variant, enum metric_kind metric,
                                 double from_seconds);
/* Adds a finding on the deepest fall of any variant, once the GPU had settled. `first_power_limit`
 * is that before the series, or NAN. */
void judge_fall(struct result *result, double first_power_limit);

/* Laptops and other GPUs for consumers, which have no ECC, are built to run at a set temperature.
 * That does not halve their clock. */
bool holds_temperature_by_design(const struct result *result);

/* Of its own earlier speed, or of a sibling's, that a healthy GPU with these enum throttle bits
 * keeps. */
double least_share_of_speed(uint32_t throttle);

#endif
