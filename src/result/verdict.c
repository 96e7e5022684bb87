#include "result/verdict.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "device/architecture.h"
#include "result/describe.h"

bool basis_is_advisory(enum basis basis, const struct geometry *geometry)
{
    return basis != BASIS_PROGRAM && basis != BASIS_USER && !is_observed_chip(geometry);
}

bool recorded_formula(const struct geometry *geometry, const struct counter_result *counter,
                      struct formula *formula)
{
    enum counter id = COUNTER_COUNT;
    if (counter_by_name(counter->name, &id) && counter_formula(geometry, id, formula))
        return true;
    *formula = (struct formula){ONE_TERM(counter->name)};
    return id == COUNTER_COUNT || isnan(counter->low) || counter->basis == BASIS_USER;
}

void counters_wanted(const struct geometry *geometry, const struct variant_result *variant,
                     struct readings *readings)
{
    for (size_t i = 0; i < variant->counter_count; i++) {
        struct formula formula;
        if (recorded_formula(geometry, &variant->counters[i], &formula))
            readings_want_formula(readings, &formula);
    }
}

enum strictness counter_strictness(const struct counter_result *counter)
{
    const double width = counter->high - counter->low;
    /* An exact ratio is given room for rounding. */
    if (width <= 1e-6 * counter->low && width < 1)
        return STRICTNESS_EXACT;
    return isfinite(width) && width <= 0.1 * (1 + 1e-9) * fmax(counter->expected, counter->low)
               ? STRICTNESS_NARROW
               : STRICTNESS_WIDE;
}

double counter_error_factor(const struct counter_result *counter)
{
    static const double factors[] = {2, 32, 64, 1.0 / 2, 1.0 / 32, 1.0 / 64};
    /* A wide range would fit some factor by chance. */
    if (counter->agrees != TRISTATE_NO || counter_strictness(counter) == STRICTNESS_WIDE)
        return 1;
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        if (counter->measured >= factors[i] * counter->low &&
            counter->measured <= factors[i] * counter->high)
            return factors[i];
    return 1;
}

/* A counter that counts nothing fails on any chip. */
static bool is_dead(const struct counter_result *counter)
{
    return counter->agrees == TRISTATE_NO &&
           (isnan(counter->measured) || (counter->measured == 0 && counter->basis != BASIS_HINT));
}

static bool contradiction(const struct variant_result *variant,
                          const struct counter_result *counter, const struct formula *formula,
                          const struct readings *readings, struct error *error)
{
    struct readings needed = {.count = 0};
    readings_want_formula(&needed, formula);
    for (size_t i = 0; i < needed.count; i++)
        if (isnan(readings_value(readings, needed.names[i])))
            return FAIL(error, EXIT_CHECK_FAILED, "the counter %s is missing for %s",
                        needed.names[i], variant->name);
    if (counter->measured == 0 || isnan(counter->measured))
        return FAIL(error, EXIT_CHECK_FAILED,
                    "the counter %s is stuck at zero for %s, where %s should be %s",
                    counter->measured == 0 ? formula->terms[0].name : formula->per, variant->name,
                    counter->name, describe_prediction(counter).text);
    error_set(error, EXIT_CHECK_FAILED, "the counters contradict %s: %s of %s is %s instead of %s",
              counter->basis == BASIS_USER ? "--counter" : "the prediction", counter->name,
              variant->name, format_number(counter->measured).text,
              describe_prediction(counter).text);
    const double factor = counter_error_factor(counter);
    if (factor != 1)
        TEXT_APPEND(error->message, ", which is too %s by a factor of %g",
                    factor > 1 ? "high" : "low", fmax(factor, 1 / factor));
    for (size_t i = 0; i < needed.count; i++)
        if (strcmp(needed.names[i], counter->name) != 0)
            TEXT_APPEND(error->message, "%s%s", i == 0 ? "; it comes from " : " and ",
                        needed.names[i]);
    return false;
}

/* False if the counter fails its result. */
static bool take_reading(const struct geometry *geometry, double reading,
                         struct counter_result *counter)
{
    /* What an earlier reading showed no longer counts. */
    if (is_dead(counter))
        counter->advisory = basis_is_advisory(counter->basis, geometry);
    counter->measured = reading;
    if (isnan(counter->low))
        return true;
    const bool agrees = reading >= counter->low && reading <= counter->high;
    counter->agrees = agrees ? TRISTATE_YES : TRISTATE_NO;
    counter->advisory &= !is_dead(counter);
    return agrees || counter->advisory;
}

bool counters_judge(const struct geometry *geometry, const struct readings *readings,
                    const char *source, struct variant_result *variant, struct error *error)
{
    bool all_pass = true;
    for (size_t i = 0; i < variant->counter_count; i++) {
        struct counter_result *counter = &variant->counters[i];
        struct formula formula;
        if (!recorded_formula(geometry, counter, &formula))
            continue;
        TEXT_SET(counter->source, "%s", source);
        if (!take_reading(geometry, formula_value(&formula, readings), counter) && all_pass)
            all_pass = contradiction(variant, counter, &formula, readings, error);
    }
    return all_pass;
}
