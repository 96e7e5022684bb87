#include "measure/predictions.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "counters/map.h"
#include "counters/vendor_counter.h"
#include "result/verdict.h"

/* Every launch of kernels predicts its warps, whichever shape was picked. */
static struct prediction predict_warps(const struct geometry *geometry, const struct trial *trial)
{
    const struct variant *variant = trial->variant;
    uint64_t threads = 0;
    for (size_t i = 0; i <= variant->beside.count; i++) {
        const struct step *step =
            i == 0 ? &variant->shapes[trial->shape] : &variant->beside.items[i - 1];
        threads += (uint64_t)step->blocks * step->threads;
    }
    const uint64_t warps = threads / geometry->warp * larger(variant->work.manner.repeats, 1);
    return (struct prediction){.made = warps > 0 && geometry->known,
                               .expected = (double)warps,
                               .low = (double)warps,
                               .high = (double)warps,
                               .basis = counter_infos[COUNTER_WARPS].basis};
}

static bool record(const struct geometry *geometry, const char *name, struct prediction prediction,
                   struct variant_result *result, struct error *error)
{
    struct counter_result *counter = variant_add_counter(result, name);
    if (!counter)
        return FAIL_NO_MEMORY(error);
    counter->expected = prediction.expected;
    counter->low = prediction.low;
    counter->high = prediction.high;
    counter->basis = prediction.basis;
    counter->advisory = basis_is_advisory(prediction.basis, geometry);
    return true;
}

bool record_predictions(const struct geometry *geometry, const struct trial *trial,
                        struct variant_result *result, struct error *error)
{
    for (enum counter id = 0; id < COUNTER_COUNT; id++) {
        const struct prediction prediction =
            id == COUNTER_WARPS ? predict_warps(geometry, trial) : trial->variant->predictions[id];
        struct formula formula;
        if (prediction.made && counter_formula(geometry, id, &formula) &&
            !record(geometry, counter_infos[id].name, prediction, result, error))
            return false;
    }
    return true;
}

bool record_vendor_predictions(const struct experiment *experiment, const struct trial *trial,
                               struct variant_result *result, struct error *error)
{
    const struct geometry *geometry = experiment->plan->geometry;
    const struct census *census = &trial->variant->census;
    const struct vendor_counter *counter =
        vendor_counters_for(geometry, experiment->settings->profile);
    for (; counter->name && census->lanes > 0 && geometry->known; counter++) {
        const struct bounds bounds = vendor_counter_bounds(counter, census, geometry->warp);
        const struct prediction prediction = {.expected =
                                                  bounds.least == bounds.most ? bounds.least : NAN,
                                              .low = bounds.least,
                                              .high = bounds.most,
                                              .basis = counter->basis};
        if ((bounds.least > 0 || isfinite(bounds.most)) &&
            vendor_counter_is_on(counter, geometry) &&
            patterns_select(experiment->settings->validated, counter->name) &&
            !record(geometry, counter->name, prediction, result, error))
            return false;
    }
    return true;
}

bool record_user_counters(const struct settings *settings, struct variant_result *variant,
                          struct error *error)
{
    for (size_t i = 0; i < settings->extra_counter_count; i++) {
        const struct user_counter *wanted = &settings->extra_counters[i];
        struct counter_result *counter = NULL;
        for (size_t c = 0; c < variant->counter_count; c++)
            if (strcmp(variant->counters[c].name, wanted->name) == 0)
                counter = &variant->counters[c];
        counter = counter ? counter : variant_add_counter(variant, wanted->name);
        if (!counter)
            return FAIL_NO_MEMORY(error);
        if (isnan(wanted->expected))
            continue;
        counter->expected = wanted->expected;
        counter->low = fmax(wanted->expected - wanted->tolerance, 0);
        counter->high = wanted->expected + wanted->tolerance;
        counter->basis = BASIS_USER;
        counter->advisory = false;
    }
    return true;
}
