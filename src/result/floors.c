#include "result/floors.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "device/targets.h"

#define TIGHT_SHARE 0.80
#define USUAL_SHARE 0.65
#define LENIENT_SHARE 0.50

/* Of the nominal clock. The lowest that a driver offers is 7% or more, as 210 MHz on an RTX 4090.
 */
#define LOWEST_SETTABLE_SHARE 0.05

/* Of the nominal clock. The floors hold in full down to this. */
#define AMPLE_CLOCK_SHARE 0.9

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

static double share_of_power_allowed(const struct gpu_state *state)
{
    return fmin(1, state->power_limit / state->default_power_limit);
}

static struct memory_floor usual_floor(const struct device *device, const struct gpu_state *state)
{
    const struct geometry *geometry = &device->geometry;
    if (geometry->vendor != VENDOR_NVIDIA)
        return floor_at(device, LENIENT_SHARE, "this vendor's GPUs");
    /* Without NVML, only the name tells of MIG. */
    if (state->mig == TRISTATE_YES || strstr(device->name, " MIG "))
        return floor_at(device, LENIENT_SHARE, "a MIG instance");
    const struct nvidia_target *target = nvidia_target_or_plain(geometry->architecture);
    if (target->tight_floor_units > 0 && geometry->units >= target->tight_floor_units)
        return floor_at(device, TIGHT_SHARE, "HBM on Hopper");
    if (target->has_hbm)
        return floor_at(device, USUAL_SHARE, "HBM");
    return state->ecc == TRISTATE_NO ? floor_at(device, USUAL_SHARE, "GDDR without ECC")
                                     : floor_at(device, LENIENT_SHARE, "GDDR that may use ECC");
}

struct memory_floor memory_floor(const struct device *device, const struct gpu_state *state,
                                 double best, double clock_hz)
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

    /* A stream alone takes an H200 to its power cap, so the cap excuses only the clock that it
     * costs. The bandwidth falls no faster than the clock. */
    const struct memory_floor usual = usual_floor(device, state);
    const double kept = unit_cycles > 0 ? clock_hz / (AMPLE_CLOCK_SHARE * geometry->clock_hz) : NAN;
    if (!(state->throttle & THROTTLE_POWER_CAP) || kept >= 1)
        return usual;
    return floor_at(device, fmax(usual.share * kept, LENIENT_SHARE) * share_of_power_allowed(state),
                    "a GPU at its power limit");
}

/* A stream that is not proven to come from DRAM counts only where no other does. */
static double rank_of(const struct result *result, const struct variant_result *variant)
{
    if (result->status != STATUS_OK || !variant->keeps_dram_busy ||
        !(variant->metrics[METRIC_TIME].estimate.value >= SHORTEST_STREAM_SECONDS))
        return 0;
    return variant->unproven[0] != '\0' ? 1 : variant->metrics[METRIC_BANDWIDTH].estimate.value;
}

void judge_dram(struct result *results, size_t count)
{
    struct result *owner = NULL;
    double best = 0, clock_hz = NAN;
    for (struct result *result = results; result < results + count; result++)
        for (size_t i = 0; i < result->variant_count; i++)
            if (rank_of(result, &result->variants[i]) > best) {
                best = rank_of(result, &result->variants[i]);
                clock_hz = result->variants[i].clock_hz;
                owner = result;
            }
    if (!owner)
        return;
    const struct memory_floor floor =
        best > 1 ? memory_floor(&owner->device, &owner->state, best, clock_hz)
                 : no_floor("it is not proven that the data came from DRAM");
    struct finding *finding = result_add_finding(owner, DRAM_SUBJECT, DRAM_FINDING,
                                                 floor.share * best / floor.bandwidth, "share");
    finding->expected = floor.share;
    finding->is_too_slow = best < floor.bandwidth;
    finding->verdict = isnan(floor.share)     ? VERDICT_UNKNOWN
                       : finding->is_too_slow ? VERDICT_FAIL
                                              : VERDICT_PASS;
    TEXT_SET(finding->text, isnan(floor.share) ? "not judged: %s" : "the floor is that of %s",
             floor.basis);
}

double least_share_of_nominal(const struct result *result)
{
    const struct gpu_state *state = &result->state;
    /* The clock of an integrated GPU follows power modes of which no driver tells. */
    if (result->device.geometry.is_integrated)
        return 0;
    if (state->throttle & THROTTLE_CLOCK_SETTING)
        return LOWEST_SETTABLE_SHARE;
    return LEAST_SHARE_OF_NOMINAL * share_of_power_allowed(state);
}
