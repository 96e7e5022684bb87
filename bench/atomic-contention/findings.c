#include "findings.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "result/conclusion.h"
#include "sums.h"

/* Copies fall unevenly on the slices of L2, so smaller gains are a matter of luck. */
#define ENOUGH 0.8

/* In numbers per second, so that packed types compare with single ones. NAN without a figure. */
static double rate_of(const struct result *result, size_t variant)
{
    if (!result)
        return NAN;
    return result_proven_figure(result, provoked_and_control[variant], METRIC_RATE) *
           format_of((enum sum_type)result->point.value[TYPE]).count;
}

static bool has_figures(const struct result *result)
{
    return !isnan(rate_of(result, PROVOKED));
}

/* Whether both have figures, and the same values of these options. */
static bool are_alike(const struct result *one, const struct result *other, uint32_t options)
{
    for (uint32_t option = 0; option < MAX_OPTIONS; option++)
        if (options & OPTION_BIT(option) && one->point.value[option] != other->point.value[option])
            return false;
    return has_figures(one) && has_figures(other);
}

static bool leads_its_kind(const struct result *results, size_t index, uint32_t options)
{
    for (size_t i = 0; i < index; i++)
        if (are_alike(&results[i], &results[index], options))
            return false;
    return has_figures(&results[index]);
}

static struct finding *add_cell(struct result *result, const char *name, double value,
                                const char *unit)
{
    char subject[NAME_SIZE];
    TEXT_SET(subject, "%s, %s", contention_types[result->point.value[TYPE]],
             format_number((double)result->point.value[SHARING]).text);
    return result_add_cell(result, "type, sharing", subject, name, value, unit);
}

static void add_type_row(struct result *result, const struct result *const in[2])
{
    static const char *const columns[][2] = {
        [PROVOKED] = {"busy global", "busy shared"}, [CONTROL] = {"own global", "own shared"}};
    for (size_t variant = PROVOKED; variant <= CONTROL; variant++)
        for (size_t space = GLOBAL; space <= SHARED; space++)
            if (!isnan(rate_of(in[space], variant)))
                add_cell(result, columns[variant][space], rate_of(in[space], variant),
                         metric_infos[METRIC_RATE].unit);
    if (!in[GLOBAL] || !in[SHARED])
        return;
    const double gain = rate_of(in[SHARED], PROVOKED) / rate_of(in[GLOBAL], PROVOKED);
    struct finding *advice = add_cell(result, "add in", NAN, "");
    if (ratio_sign(gain) == 0)
        TEXT_SET(advice->text, "either");
    else
        TEXT_SET(advice->text, "%s, %s", contention_spaces[gain > 1 ? SHARED : GLOBAL],
                 describe_amount(fmax(gain, 1 / gain), "ratio").text);
}

static void conclude_types(struct result *results, size_t count)
{
    const uint32_t row = OPTION_BIT(TYPE) | OPTION_BIT(SHARING);
    struct result *packed = NULL;
    for (size_t first = 0; first < count; first++) {
        if (!leads_its_kind(results, first, row))
            continue;
        const struct result *in[2] = {NULL, NULL};
        for (size_t i = first; i < count; i++)
            if (are_alike(&results[first], &results[i], row))
                in[results[i].point.value[SPACE]] = &results[i];
        if (!results[first].point.swept[TYPE] && !(in[GLOBAL] && in[SHARED]))
            continue;
        add_type_row(&results[first], in);
        if (format_of((enum sum_type)results[first].point.value[TYPE]).count > 1)
            packed = &results[first];
    }
    if (packed)
        result_conclude(
            packed,
            "The table by type counts each number of a packed atomic; the other counts atomics.");
}

static uint64_t spacing_of(const struct result *result)
{
    return result->point.value[SPACING];
}

static struct finding *add_spacing(struct result *result)
{
    const uint64_t *value = result->point.value;
    char subject[NAME_SIZE];
    TEXT_SET(subject, "%s %s, sharing %s,", contention_spaces[value[SPACE]],
             contention_types[value[TYPE]], format_number((double)value[SHARING]).text);
    return result_add_finding(result, subject, "spacing", NAN, "B");
}

/* `curve` is the first of the results that differ only in their spacing. */
static void advise_spacing(struct result *curve, const struct result *end, uint32_t options)
{
    const struct result *nearest = curve;
    const struct result *widest = curve;
    const struct result *best = curve;
    for (const struct result *point = curve; point < end; point++)
        if (are_alike(curve, point, options)) {
            nearest = spacing_of(point) < spacing_of(nearest) ? point : nearest;
            widest = spacing_of(point) > spacing_of(widest) ? point : widest;
            best = rate_of(point, PROVOKED) > rate_of(best, PROVOKED) ? point : best;
        }
    if (nearest == widest)
        return;
    struct finding *advice = add_spacing(curve);
    const uint64_t *value = curve->point.value;
    if (value[SHARING] == value[value[SPACE] == SHARED ? BLOCK : THREADS]) {
        TEXT_SET(advice->text, "there is only one copy; give a smaller --sharing");
        return;
    }
    const struct result *needed = best;
    for (const struct result *point = curve; point < end; point++)
        if (are_alike(curve, point, options) && spacing_of(point) < spacing_of(needed) &&
            rate_of(point, PROVOKED) >= ENOUGH * rate_of(best, PROVOKED))
            needed = point;
    advice->value = (double)spacing_of(needed);
    const double loss = rate_of(nearest, PROVOKED) / rate_of(widest, PROVOKED);
    if (needed == nearest && loss * ENOUGH > 1)
        TEXT_SET(advice->text, "copies %s apart cost %s as much",
                 format_bytes(spacing_of(widest)).text, describe_ratio(loss).text);
    else if (needed == nearest)
        TEXT_SET(advice->text, "copies up to %s apart gain little or nothing",
                 format_bytes(spacing_of(widest)).text);
    else
        TEXT_SET(
            advice->text, "copies so far apart take %s the additions of copies %s apart%s",
            describe_amount(rate_of(needed, PROVOKED) / rate_of(nearest, PROVOKED), "ratio").text,
            format_bytes(spacing_of(nearest)).text,
            needed == widest ? "; the sweep ends before the rate levels off" : "");
}

void contention_conclude(struct result *results, size_t count)
{
    const uint32_t curve = OPTION_BIT(TYPE) | OPTION_BIT(SPACE) | OPTION_BIT(SHARING);
    if (count > 0 && sweeps_only(&results->point, curve))
        conclude_types(results, count);
    for (size_t i = 0; i < count; i++)
        if (results[i].point.swept[SPACING] &&
            sweeps_only(&results[i].point, curve | OPTION_BIT(SPACING)) &&
            leads_its_kind(results, i, curve))
            advise_spacing(&results[i], results + count, curve);
}
