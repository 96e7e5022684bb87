/* Why a GPU may be slow, from the state that its run recorded. */
#include "analysis/fleet/fleet.h"

#include <math.h>
#include <stddef.h>

#include "base/arithmetic.h"
#include "base/array.h"
#include "base/statistics.h"

#define CLOCK_TOLERANCE 0.99
#define MUCH_HOTTER 15.0

static double sensor_of(const struct fleet_gpu *gpu, size_t offset)
{
    double reading = 0;
    memcpy(&reading, (const char *)&gpu->condition + offset, sizeof reading);
    return reading;
}

/* The median of the GPUs of its model that are not slow. */
static double usual_reading(const struct fleet *fleet, const struct fleet_gpu *gpu, size_t offset,
                            double *scratch)
{
    size_t count = 0;
    for (const struct fleet_gpu *other = fleet->gpus; other < fleet->gpus + fleet->gpu_count;
         other++) {
        scratch[count] = sensor_of(other, offset);
        count += other->model == gpu->model && !other->is_slow && !isnan(scratch[count]);
    }
    return median_of(scratch, count).value;
}

/* A setting that most of the healthy GPUs share explains nothing. */
static void add_rare_settings(const struct fleet *fleet, const struct fleet_gpu *gpu,
                              struct sentence *causes)
{
    const struct gpu_state *own = &gpu->condition.state;
    size_t healthy = 0;
    size_t same_throttle[THROTTLE_KINDS] = {0};
    size_t same_ecc = 0;
    size_t same_driver = 0;
    for (const struct fleet_gpu *other = fleet->gpus; other < fleet->gpus + fleet->gpu_count;
         other++) {
        if (other->model != gpu->model || other->is_slow)
            continue;
        healthy++;
        for (size_t bit = 0; bit < THROTTLE_KINDS; bit++)
            same_throttle[bit] += other->condition.state.throttle >> bit & 1;
        same_ecc += other->condition.state.ecc == own->ecc;
        same_driver += strcmp(other->driver, gpu->driver) == 0;
    }
    struct gpu_state rare = {.throttle = own->throttle};
    for (size_t bit = 0; bit < THROTTLE_KINDS; bit++)
        if (2 * same_throttle[bit] > healthy)
            rare.throttle &= ~(UINT32_C(1) << bit);
    if (rare.throttle != 0)
        TEXT_JOIN(causes->text, "; ", "throttling (%s)", describe_throttle(&rare).text);
    if (own->ecc == TRISTATE_YES && 2 * same_ecc < healthy)
        TEXT_JOIN(causes->text, "; ", "ECC is on, unlike on most");
    if (gpu->driver[0] != '\0' && 2 * same_driver < healthy)
        TEXT_JOIN(causes->text, "; ", "driver %s, which %zu of the %zu healthy GPUs have",
                  gpu->driver, same_driver, healthy);
}

bool fleet_likely_cause(const struct fleet *fleet, const struct fleet_gpu *gpu,
                        struct sentence *causes, struct error *error)
{
    static const struct {
        const char *name, *unit;
        size_t offset;
        double scale;
    } sensors[] = {
        {"memory clock", "MHz", offsetof(struct condition, state.memory_clock_hz), 1e6},
        {"clock", "MHz", offsetof(struct condition, clock_hz), 1e6},
        {"power limit", "W", offsetof(struct condition, state.power_limit), 1},
    };
    const struct condition *own = &gpu->condition;
    double *scratch = calloc(fleet->gpu_count + 1, sizeof *scratch);
    if (!scratch)
        return FAIL_NO_MEMORY(error);
    causes->text[0] = '\0';
    add_rare_settings(fleet, gpu, causes);
    for (size_t i = 0; i < COUNT_OF(sensors); i++) {
        const double reading = sensor_of(gpu, sensors[i].offset) / sensors[i].scale;
        const double usual =
            usual_reading(fleet, gpu, sensors[i].offset, scratch) / sensors[i].scale;
        if (reading < usual * CLOCK_TOLERANCE)
            TEXT_JOIN(causes->text, "; ", "%s %.0f %s against the usual %.0f", sensors[i].name,
                      reading, sensors[i].unit, usual);
    }
    const double kelvin =
        usual_reading(fleet, gpu, offsetof(struct condition, state.temperature), scratch);
    free(scratch);
    if (own->state.temperature > kelvin + MUCH_HOTTER)
        TEXT_JOIN(causes->text, "; ", "temperature %.0f C against the usual %.0f",
                  own->state.temperature - ZERO_CELSIUS, kelvin - ZERO_CELSIUS);
    if (causes->text[0] == '\0' && own->interruptions > 0)
        TEXT_SET(causes->text,
                 "another process interrupted some samples; run again on the idle GPU");
    if (causes->text[0] == '\0')
        TEXT_SET(causes->text,
                 "nothing in the recorded state; run again, and if it stays, suspect the "
                 "GPU itself");
    return true;
}
