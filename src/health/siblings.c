/* GPUs of one model in one node run the same tests, so the fast ones show what each should reach.
 */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "health/judging.h"
#include "measure/disturbance.h"
#include "result/standard.h"
#include "result/sustained.h"

/* A slice shares its memory and its power with the others, in turns that nobody sets. */
static bool are_siblings(const struct device *one, const struct device *other)
{
    return strcmp(one->name, other->name) == 0 && one->geometry.units == other->geometry.units &&
           one->geometry.clock_hz == other->geometry.clock_hz &&
           one->geometry.pin_bandwidth == other->geometry.pin_bandwidth && !one->geometry.is_slice;
}

static double cost_of(const struct result *result, const char *name)
{
    const struct variant_result *variant = result_variant(result, name);
    const double value = variant ? variant->metrics[result->headline].estimate.value : NAN;
    return metric_infos[result->headline].higher_is_better ? 1 / value : value;
}

/* No driver tells which clocks were chosen, so only a GPU at the same ones shows what they allow.
 */
static bool has_no_lower_setting(const struct result *own, const struct result *other,
                                 const char *variant)
{
    const struct variant_result *theirs = result_variant(other, variant);
    return !(own->state.throttle & THROTTLE_CLOCK_SETTING) ||
           (theirs &&
            clocks_are_comparable(result_variant(own, variant)->clock_hz, theirs->clock_hz) &&
            !(own->state.memory_clock_hz < other->state.memory_clock_hz));
}

struct standing {
    double share; /* of the usual speed; NAN without a sibling */
    bool is_slow;
};

/* `position` is that of `own` among the results of its part. */
static struct standing standing_of(const struct node *node, enum part part, size_t position,
                                   const struct result *own, const char *variant, double least)
{
    double costs[MAX_DEVICES];
    size_t count = 0;
    double allowed_power = 1;
    for (size_t i = 0; i < node->listed; i++) {
        const struct part_results theirs = results_of_part(&node->gpus[i], part);
        const struct result *other = position < theirs.count ? &theirs.first[position] : NULL;
        if (!other || other == own || !are_siblings(&own->device, &other->device) ||
            !has_no_lower_setting(own, other, variant))
            continue;
        allowed_power = fmin(allowed_power, own->state.power_limit / other->state.power_limit);
        costs[count] = cost_of(other, variant);
        count += isnan(costs[count]) ? 0 : 1;
    }
    /* The speed falls no faster than the power that is allowed. */
    const double cost = costs[count++] = cost_of(own, variant) * allowed_power;
    if (count < 2 || isnan(cost))
        return (struct standing){NAN, false};
    const struct standard standard = standard_of(costs, count, 1 / least - 1, 0);
    return (struct standing){standard.usual / cost, is_behind_standard(cost, standard)};
}

void judge_siblings(const struct node *node, const struct evidence *gpu, enum part part,
                    struct result *verdict)
{
    const struct part_results results = results_of_part(gpu, part);
    for (size_t position = 0; position < results.count; position++) {
        const struct result *own = &results.first[position];
        /* Not every driver tells of the cap that a long load always reaches. */
        const double least = least_share_of_speed(own->state.throttle |
                                                  (parts[part].is_series ? THROTTLE_POWER_CAP : 0));
        struct standing worst = {INFINITY, false};
        const char *variant = NULL;
        for (size_t i = 0; i < own->variant_count; i++) {
            const struct standing standing =
                standing_of(node, part, position, own, own->variants[i].name, least);
            if (standing.share < worst.share) {
                worst = standing;
                variant = own->variants[i].name;
            }
        }
        if (!variant || own->doubt[0] != '\0')
            continue;
        struct finding *finding = result_add_finding(
            verdict, parts[part].name, "share of its siblings", fmin(worst.share, 1), "share");
        finding->expected = least;
        finding->verdict = VERDICT_PASS;
        if (!worst.is_slow)
            continue;
        TEXT_SET(finding->text,
                 "it is far slower in %s; reset it, and see whether its clock is locked", variant);
        blame_slowness(finding, own);
    }
}
