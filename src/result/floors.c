#include "result/floors.h"

#include <math.h>
#include <string.h>

#include "device/targets.h"

#define TIGHT_SHARE 0.80
#define USUAL_SHARE 0.65
#define LENIENT_SHARE 0.50

/* In a shorter launch, the start and the end cost a visible part of the bandwidth. */
#define SHORTEST_STREAM_SECONDS 0.5e-3

/* Of the pin bandwidth, per compute unit and cycle. An H200 has 18, and an H20 up to 31. With much
 * more, as in a part of a GPU under MPS or MIG, the units set the pace and the memory does not. */
#define MOST_BYTES_PER_UNIT_CYCLE 40.0

static struct memory_floor no_floor(const char *why)
{
    return (struct memory_floor){.share = NAN, .bandwidth = NAN, .basis = why};
}

static struct memory_floor floor_at(const struct device *device, double share, const char *basis)
{
    return (struct memory_floor){
        .share = share, .bandwidth = share * device->geometry.pin_bandwidth, .basis = basis};
}

struct memory_floor memory_floor(const struct device *device, const struct gpu_state *state,
                                 double best)
{
    const struct geometry *geometry = &device->geometry;
    if (!(geometry->pin_bandwidth > 0))
        return no_floor("the pin bandwidth is not known");
    if (best > geometry->pin_bandwidth)
        return no_floor("the driver reports too low a pin bandwidth");
    if (state->throttle & THROTTLE_CLOCK_SETTING)
        return no_floor("an administrator has set the clocks");
    const double unit_cycles = geometry->units * geometry->clock_hz;
    if (unit_cycles > 0 && geometry->pin_bandwidth > MOST_BYTES_PER_UNIT_CYCLE * unit_cycles)
        return no_floor("there are too few compute units to keep the memory busy");

    if (geometry->vendor != VENDOR_NVIDIA)
        return floor_at(device, LENIENT_SHARE, "this vendor's GPUs");
    /* Without NVML, only the name tells of MIG. */
    if (state->mig == TRISTATE_YES || strstr(device->name, " MIG "))
        return floor_at(device, LENIENT_SHARE, "a MIG instance");
    if (state->throttle & THROTTLE_POWER_CAP)
        return floor_at(device, LENIENT_SHARE, "a GPU at its power limit");
    const struct nvidia_target *target = nvidia_target_or_plain(geometry->architecture);
    if (target->tight_floor_units > 0 && geometry->units >= target->tight_floor_units)
        return floor_at(device, TIGHT_SHARE, "HBM on Hopper");
    if (target->has_hbm)
        return floor_at(device, USUAL_SHARE, "HBM");
    return state->ecc == TRISTATE_NO ? floor_at(device, USUAL_SHARE, "GDDR without ECC")
                                     : floor_at(device, LENIENT_SHARE, "GDDR that may use ECC");
}

const struct variant_result *fastest_dram_stream(const struct result *result)
{
    if (!result->about.keeps_dram_busy || !result->about.keeps_dram_busy(result))
        return NULL;
    const struct variant_result *fastest = NULL;
    double best = 0;
    for (size_t i = 0; i < result->variant_count; i++) {
        const struct variant_result *variant = &result->variants[i];
        const struct metric *bandwidth = &variant->metrics[METRIC_BANDWIDTH];
        if (!isnan(bandwidth->limit) && bandwidth->estimate.value > best &&
            variant->unproven[0] == '\0' &&
            variant->metrics[METRIC_TIME].estimate.value >= SHORTEST_STREAM_SECONDS) {
            fastest = variant;
            best = bandwidth->estimate.value;
        }
    }
    return fastest;
}

double least_share_of_nominal(const struct result *result)
{
    const struct gpu_state *state = &result->state;
    /* The clock of an integrated GPU follows power modes of which no driver tells. */
    if ((state->throttle & THROTTLE_CLOCK_SETTING) || result->device.geometry.is_integrated)
        return 0;
    return LEAST_SHARE_OF_NOMINAL * fmin(1, state->power_limit / state->default_power_limit);
}
