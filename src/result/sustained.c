#include "result/sustained.h"

#include <math.h>

#include "base/text.h"
#include "device/targets.h"

enum { FEWEST_STRETCHES = 2 };
/* Half of a tenth, so that a fall in the last tenth holds a whole window. */
#define SHORTEST_SHARE_OF_TIME 0.05
#define LONGEST_WINDOW_SECONDS 10.0
#define SETTLING_SECONDS 2.0
#define MOST_LEEWAY_OF_A_GPU 0.2

struct course {
    const struct moment *moments;
    size_t count;
    bool higher_is_better;
    double window_seconds;
};

/* The stretches from `first` up to, and without, `end`. */
struct window {
    size_t first, end;
    double speed;
};

/* Turns a value of the metric into a speed, and a speed into a value. */
static double converted(const struct course *course, double number)
{
    return course->higher_is_better ? number : 1 / number;
}

static double speed_of(const struct course *course, size_t stretch)
{
    return converted(course, course->moments[stretch].value);
}

static double start_of(const struct course *course, size_t stretch)
{
    return stretch > 0 ? course->moments[stretch - 1].seconds : 0;
}

static double length_of(const struct course *course, size_t stretch)
{
    return course->moments[stretch].seconds - start_of(course, stretch);
}

/* A file may have stretches without a value, or out of order. */
static bool is_usable(const struct course *course, size_t stretch)
{
    const double speed = speed_of(course, stretch);
    return isfinite(speed) && speed > 0 && length_of(course, stretch) > 0;
}

/* The shortest window from `first` that is long enough; its speed is NAN if there is none. That
 * speed is the mean over time without one stretch: the fastest if `sign` is 1, the slowest if -1.
 * So no single stretch makes a best or a worst. */
static struct window window_from(const struct course *course, size_t first, int sign)
{
    double seconds = 0;
    double work = 0;
    size_t used = 0;
    size_t extreme = first;
    for (size_t i = first; i < course->count; i++) {
        if (!is_usable(course, i))
            continue;
        if (used++ == 0 || sign * speed_of(course, i) > sign * speed_of(course, extreme))
            extreme = i;
        seconds += length_of(course, i);
        work += length_of(course, i) * speed_of(course, i);
        if (used >= FEWEST_STRETCHES && seconds >= course->window_seconds) {
            const double left_out = length_of(course, extreme);
            return (struct window){
                first, i + 1, (work - left_out * speed_of(course, extreme)) / (seconds - left_out)};
        }
    }
    return (struct window){first, course->count, NAN};
}

/* The worst window may lie anywhere in a long slow time, or start just before a short one. */
static double start_of_fall(const struct course *course, struct window best, struct window worst)
{
    const double halfway = (best.speed + worst.speed) / 2;
    size_t first = worst.first;
    while (first + 1 < worst.end && !(speed_of(course, first) <= halfway))
        first++;
    while (first > best.end && speed_of(course, first - 1) <= halfway)
        first--;
    return start_of(course, first);
}

struct sustained sustained_speed(const struct variant_result *variant, enum metric_kind metric,
                                 double from_seconds)
{
    struct sustained deepest = {NAN, NAN, NAN, NAN};
    struct course course = {.moments = variant->series,
                            .count = variant->series_count,
                            .higher_is_better = metric_infos[metric].higher_is_better};
    size_t first = 0;
    while (first < course.count && course.moments[first].seconds <= from_seconds)
        first++;
    const double seconds = start_of(&course, course.count) - start_of(&course, first);
    course.window_seconds = fmin(SHORTEST_SHARE_OF_TIME * seconds, LONGEST_WINDOW_SECONDS);

    /* Each window is held against the best of those before it. The best of the whole series could
     * come after a dip, and hide it. */
    struct window best = {.speed = NAN};
    struct window next = window_from(&course, first, 1);
    for (size_t i = first; i < course.count; i++) {
        for (; next.end <= i; next = window_from(&course, next.first + 1, 1))
            if (isnan(best.speed) || next.speed > best.speed)
                best = next;
        const struct window worst = window_from(&course, i, -1);
        const double share = worst.speed / best.speed;
        if (!isnan(share) && !(share >= deepest.share))
            deepest =
                (struct sustained){converted(&course, best.speed), converted(&course, worst.speed),
                                   share, start_of_fall(&course, best, worst)};
    }
    return deepest;
}

/* A GPU starts at its boost clock, and can lose half of it as its power cap acts. So a cap gets
 * some time to act, and then some to settle. Only NVIDIA's driver tells at once that it acts. */
static double settling_seconds(const struct result *result, const struct variant_result *variant)
{
    const struct moment *end = variant->series + variant->series_count;
    const struct moment *capped = variant->series;
    if (result->device.geometry.vendor != VENDOR_NVIDIA || !result->state.throttle_known)
        return SETTLING_SECONDS;
    while (capped < end && !(capped->throttle & THROTTLE_POWER_CAP))
        capped++;
    const bool caps_early = capped < end && capped->seconds <= SETTLING_SECONDS;
    return (caps_early ? capped->seconds : 0) + fmin(SETTLING_SECONDS, end[-1].seconds / 4);
}

bool holds_temperature_by_design(const struct result *result)
{
    const struct geometry *geometry = &result->device.geometry;
    bool keeps_half = true;
    for (size_t v = 0; v < result->variant_count; v++)
        for (size_t i = 0; i < result->variants[v].series_count; i++)
            keeps_half &= !(result->variants[v].series[i].clock_hz < geometry->clock_hz / 2);
    return keeps_half && result->state.ecc != TRISTATE_YES &&
           !target_is_for_servers(geometry->architecture);
}

void judge_fall(struct result *result, double first_power_limit)
{
    const uint32_t throttle = result->state.throttle;
    struct sustained deepest = {.share = INFINITY};
    const char *name = NULL;
    for (size_t i = 0; i < result->variant_count; i++) {
        const struct variant_result *variant = &result->variants[i];
        if (variant->series_count == 0)
            continue;
        struct sustained speed =
            sustained_speed(variant, result->headline, settling_seconds(result, variant));
        /* The host sets the pace of such a variant, so its falls are not the GPU's. */
        speed.share *= variant->leeway > MOST_LEEWAY_OF_A_GPU ? 1 + variant->leeway : 1;
        if (speed.share < deepest.share) {
            deepest = speed;
            name = variant->name;
        }
    }
    if (!name)
        return;
    struct finding *kept =
        result_add_finding(result, "speed", "kept", fmin(deepest.share, 1), "share");
    kept->expected = least_share_of_speed(throttle);
    kept->verdict = VERDICT_PASS;
    if (kept->value >= kept->expected)
        return;
    const bool is_set =
        (throttle & THROTTLE_CLOCK_SETTING) || result->state.power_limit < first_power_limit - 1;
    const bool is_held = (throttle & THROTTLE_THERMAL) && holds_temperature_by_design(result);
    kept->is_too_slow = !is_set && !is_held;
    kept->verdict = is_held ? VERDICT_NOTE : is_set ? VERDICT_UNKNOWN : VERDICT_FAIL;
    TEXT_SET(kept->text, "%s fell after %s; %s", name, format_seconds(deepest.worst_seconds).text,
             is_held  ? "the driver holds the temperature"
             : is_set ? "an administrator may have changed the clocks or the power limit"
                      : "check the cooling and the power supply");
}

/* At a limit the clock follows what the chip leaks, which grows with heat and differs by chip. */
double least_share_of_speed(uint32_t throttle)
{
    return throttle & (THROTTLE_POWER_CAP | THROTTLE_THERMAL) ? 0.6 : 0.75;
}
