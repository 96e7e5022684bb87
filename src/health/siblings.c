/* GPUs of one model in one node run the same tests, so the fastest shows what each should reach. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "health/judging.h"
#include "result/sustained.h"

/* A slice shares its memory and its power with the others, in turns that nobody sets. */
static bool are_siblings(const struct device *one, const struct device *other)
{
    return one != other && strcmp(one->name, other->name) == 0 &&
           one->geometry.units == other->geometry.units &&
           one->geometry.clock_hz == other->geometry.clock_hz &&
           one->geometry.pin_bandwidth == other->geometry.pin_bandwidth && !one->geometry.is_slice;
}

struct shortfall {
    double share; /* of a sibling's speed */
    const struct result *result;
    const char *variant;
    uint32_t sibling;
};

static void compare(const struct result *own, const struct result *other, struct shortfall *worst)
{
    /* The speed falls no faster than the power that is allowed. */
    const double allowed = fmin(1, own->state.power_limit / other->state.power_limit);
    for (size_t i = 0; i < own->variant_count; i++) {
        const struct variant_result *variant = &own->variants[i];
        const struct variant_result *theirs = result_variant(other, variant->name);
        const double ratio = theirs ? variant->metrics[own->headline].estimate.value /
                                          theirs->metrics[own->headline].estimate.value
                                    : NAN;
        const double share =
            (metric_infos[own->headline].higher_is_better ? ratio : 1 / ratio) / allowed;
        if (share < worst->share)
            *worst = (struct shortfall){share, own, variant->name, other->device.index};
    }
}

/* A GPU with the clocks of an administrator, or with some units masked, is not judged. */
static bool runs_as_it_can(const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (result->findings[i].verdict == VERDICT_UNKNOWN &&
            result->findings[i].value < result->findings[i].expected)
            return false;
    return !(result->state.throttle & THROTTLE_CLOCK_SETTING);
}

void judge_siblings(const struct node *node, const struct evidence *gpu, enum part part,
                    struct result *verdict)
{
    struct shortfall worst = {.share = INFINITY};
    const struct part_results own = results_of_part(gpu, part);
    for (const struct evidence *other = node->gpus; other < node->gpus + node->count; other++) {
        const struct part_results theirs = results_of_part(other, part);
        if (!are_siblings(&gpu->device, &other->device))
            continue;
        for (ptrdiff_t i = 0; i < own.end - own.first && i < theirs.end - theirs.first; i++)
            if (runs_as_it_can(&own.first[i]))
                compare(&own.first[i], &theirs.first[i], &worst);
    }
    if (!worst.result)
        return;
    struct finding *finding = result_add_finding(verdict, part_names[part], "share of the fastest",
                                                 fmin(worst.share, 1), "share");
    /* Not every driver tells of the cap that a full load always reaches. */
    finding->expected = least_share_of_speed(worst.result->state.throttle |
                                             (part == PART_LOAD ? THROTTLE_POWER_CAP : 0));
    finding->verdict = VERDICT_PASS;
    if (finding->value >= finding->expected)
        return;
    TEXT_SET(finding->text,
             "GPU %" PRIu32 " is far faster in %s; reset this GPU, and see whether "
             "its clock is locked",
             worst.sibling, worst.variant);
    blame_slowness(finding, worst.result);
}
