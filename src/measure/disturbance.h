/* Which samples to trust. */
#ifndef GPUGAUGE_MEASURE_DISTURBANCE_H
#define GPUGAUGE_MEASURE_DISTURBANCE_H

#include "measure/experiment.h"

/* The core clock during a sample, from the readings on both sides of it. */
double sample_clock_hz(const struct sample *sample);

/* Whether the driver lowers the clock to hold a power cap or a temperature, as is normal for many
 * GPUs. `throttle` has enum throttle bits. */
bool is_at_limit(uint32_t throttle);

/* Whether times at these clocks may be divided by each other. */
bool clocks_are_comparable(double one_hz, double other_hz);

/* DISTURBANCE_COUNT unless another process or the host spoilt the sample. */
enum disturbance outside_disturbance(const struct sample *sample);
/* DISTURBANCE_COUNT for a sample to keep, in a series that is taken at `clock_hz`. */
enum disturbance sample_disturbance(const struct sample *sample, double clock_hz);

/* Says that `samples` were disturbed, and what to try. `throttle` is all that was seen, and
 * `suspicion` any sample's. Returns false. */
bool disturbance_fail(const char *samples, enum disturbance cause, uint32_t throttle,
                      const char *suspicion, struct error *error);

#endif
