#include "plan/benchmark.h"

#include <string.h>

const char *benchmark_why_not(const struct benchmark *benchmark, const struct geometry *geometry)
{
    if (benchmark->needs_peer && !geometry->has_peer)
        return "it needs a second GPU";
    return benchmark->why_not ? benchmark->why_not(geometry) : NULL;
}

/* No label goes unproven in silence, whatever a plan forgot. */
static void settle_proof(const struct geometry *geometry, struct variant *variant)
{
    bool predicts = false;
    for (enum counter id = 0; id < COUNTER_COUNT; id++)
        predicts |= variant->predictions[id].made;
    if (!geometry->known)
        memset(variant->predictions, 0, sizeof variant->predictions);
    if (variant->skip_reason || variant->unproven || variant->checksum_proves_label)
        return;
    if (!geometry->known)
        variant->unproven = "gpugauge does not know this architecture, so it predicts no counter";
    else if (!predicts)
        variant->unproven = "no counter can be predicted with these options";
}

static bool has_overflowed(const struct plan *plan)
{
    bool overflowed = plan->overflowed || plan->setup.overflowed;
    for (size_t i = 0; i < plan->variant_count; i++) {
        const struct variant *variant = &plan->variants[i];
        overflowed |=
            variant->prepare.overflowed || variant->beside.overflowed || variant->digest.overflowed;
    }
    return overflowed;
}

bool benchmark_plan(const struct benchmark *benchmark, const struct geometry *geometry,
                    const struct parameters *parameters, struct state *state, struct plan *plan,
                    struct error *error)
{
    plan_start(plan, geometry, parameters);
    plan->state = state;
    if (!benchmark->plan(plan, error))
        return false;
    if (has_overflowed(plan))
        return FAIL(error, EXIT_USAGE,
                    "with these options %s needs more variants, steps or buffers than a plan holds",
                    benchmark->name);
    for (size_t i = 0; i < plan->variant_count; i++)
        settle_proof(geometry, &plan->variants[i]);
    return true;
}
