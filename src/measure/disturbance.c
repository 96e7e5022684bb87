#include "measure/disturbance.h"

#include <math.h>

/* A compositor takes a short turn every frame, so a long launch is never alone. Such turns are
 * taken out of its time, as long as they are small and what stays in doubt cannot make 3%. */
#define TOLERATED_AWAY_SHARE 0.1
#define TOLERATED_LOST_SHARE 0.02
#define TOLERATED_CLOCK_CHANGE 0.015
/* Holding a limit of power or temperature takes constant steps of the clock, also within a launch.
 */
#define TOLERATED_CLOCK_STEP_AT_LIMIT 0.05

double sample_clock_hz(const struct sample *sample)
{
    return (sample->timing.clock_before_hz + sample->timing.clock_after_hz) / 2;
}

bool is_at_limit(uint32_t throttle)
{
    return (throttle & (THROTTLE_POWER_CAP | THROTTLE_THERMAL)) != 0;
}

bool clocks_are_comparable(double one_hz, double other_hz)
{
    return fabs(one_hz - other_hz) <= TOLERATED_CLOCK_CHANGE * (one_hz + other_hz);
}

enum disturbance outside_disturbance(const struct sample *sample)
{
    const struct timing *timing = &sample->timing;
    /* A kernel's own clock readings cannot be mended. */
    const double doubt = timing->lost_seconds + (sample->cycles > 0 ? timing->away_seconds : 0);
    if (timing->suspicion || timing->away_seconds > TOLERATED_AWAY_SHARE * timing->seconds ||
        doubt > TOLERATED_LOST_SHARE * timing->seconds)
        return DISTURBED_BY_PROCESS;
    return timing->late || !(timing->seconds > 0) ? DISTURBED_BY_HOST : DISTURBANCE_COUNT;
}

enum disturbance sample_disturbance(const struct sample *sample, double clock_hz)
{
    const struct timing *timing = &sample->timing;
    const enum disturbance outside = outside_disturbance(sample);
    if (outside != DISTURBANCE_COUNT)
        return outside;
    if (sample->throttle & THROTTLE_HARDWARE)
        return DISTURBED_BY_THROTTLE;
    /* The clock after a launch is the one that its own load led to, so it must match closely. */
    const double step =
        is_at_limit(sample->throttle) ? TOLERATED_CLOCK_STEP_AT_LIMIT : TOLERATED_CLOCK_CHANGE;
    const bool steady =
        fabs(timing->clock_before_hz - clock_hz) <= step * clock_hz &&
        fabs(timing->clock_after_hz - clock_hz) <= TOLERATED_CLOCK_CHANGE * clock_hz;
    return steady || sample->ignores_clock ? DISTURBANCE_COUNT : DISTURBED_BY_CLOCK;
}

static const char *advice_for(enum disturbance cause, uint32_t throttle, const char *suspicion)
{
    switch (cause) {
    case DISTURBED_BY_PROCESS:
        return suspicion ? suspicion
                         : "another process is using the GPU; stop it, or choose another GPU with "
                           "--device";
    case DISTURBED_BY_THROTTLE:
        return throttle & THROTTLE_THERMAL
                   ? "the GPU's hardware slowdown is active, and the GPU is hot; check its cooling"
                   : "the GPU's hardware slowdown is active; check its power supply and cooling";
    case DISTURBED_BY_CLOCK:
        return "the GPU's clock keeps changing; try a longer --max-time or more --warmups";
    default:
        return "launches reach the GPU late, as under a profiler or a sanitizer, or on an "
               "overloaded host; with such a tool, use --profile";
    }
}

bool disturbance_fail(const char *samples, enum disturbance cause, uint32_t throttle,
                      const char *suspicion, struct error *error)
{
    error_set(error, EXIT_INCONCLUSIVE, "%s were disturbed: %s", samples,
              advice_for(cause, throttle, suspicion));
    error->culprit = cause == DISTURBED_BY_PROCESS ? CULPRIT_NEIGHBOUR : CULPRIT_OTHER;
    return false;
}
