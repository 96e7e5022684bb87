#include "analysis/figure.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"
#include "base/dictionary.h"

/* Sizes further apart say nothing about the slope between them. */
#define NEAR_IN_SIZE 1.25
/* Latency grows with the size. A point this far above the next larger one is a fault, not a step.
 */
#define PEAK 1.1

bool is_measured(const struct result *result)
{
    return (result->status == STATUS_OK || result_is_only_slow(result)) && result->verified &&
           !result->profiled && !result->device.geometry.emulated;
}

void describe_unmeasured(const struct result *result, char text[MESSAGE_SIZE])
{
    if (result->status != STATUS_OK)
        text_format(text, MESSAGE_SIZE, "%s%s%s", status_names[result->status],
                    result->reason[0] != '\0' ? ": " : "", result->reason);
    else
        text_format(text, MESSAGE_SIZE, "%s",
                    result->device.geometry.emulated ? "emulated, so nothing was timed"
                    : result->profiled               ? "run with --profile, so nothing was timed"
                    : !result->verified              ? "not verified"
                                                     : "without a figure");
    const size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '.')
        text[length - 1] = '\0';
}

static const struct point_index *index_of(struct span sweep, const struct result *result)
{
    return &sweep.index[result - sweep.results];
}

/* "l2" and "dram" are typed in lower case, but read better as "L2" and "DRAM". */
static struct phrase describe_choice(const struct parameter *parameter)
{
    static const char *const abbreviations[] = {"L1", "L2", "L3", "DRAM"};
    struct phrase phrase = describe_value(parameter);
    for (size_t i = 0; i < COUNT_OF(abbreviations); i++)
        if (strcasecmp(phrase.text, abbreviations[i]) == 0)
            TEXT_SET(phrase.text, "%s", abbreviations[i]);
    return phrase;
}

struct label point_label(struct span sweep, const struct result *result)
{
    struct label label = {""};
    for (size_t i = 0; i < result->parameter_count; i++) {
        const struct parameter *parameter = &result->parameters[i];
        if ((index_of(sweep, result)->telling_parameters >> i & 1) == 0)
            continue;
        const bool speaks_for_itself = parameter->text[0] != '\0' || parameter == main_size(result);
        TEXT_JOIN(label.text, " ", "%s%s%s", speaks_for_itself ? "" : parameter->name,
                  speaks_for_itself ? "" : "=", describe_choice(parameter).text);
    }
    return label;
}

struct label figure_label(struct span sweep, const struct result *result,
                          const struct variant_result *variant)
{
    const struct label point = point_label(sweep, result);
    struct label label;
    TEXT_SET(label.text, "%s%s%s", result->benchmark, point.text[0] != '\0' ? " " : "", point.text);
    if (variant)
        TEXT_APPEND(label.text, " %s", variant->name);
    return label;
}

struct label label_with_peer(struct label label, const struct result *result)
{
    if (result->device.geometry.has_peer)
        TEXT_APPEND(label.text, " to GPU %" PRIu32, result->device.peer.index);
    return label;
}

/* Of a load. The cycles of an instruction owe nothing to any clock, and are judged as they are. */
static bool is_latency(enum metric_kind metric)
{
    return metric == METRIC_LATENCY;
}

/* The latency at a neighbouring size over that of the result; NAN if there is none. */
static double ratio_to(const struct result *neighbour, const struct result *result,
                       const struct variant_result *variant)
{
    const struct variant_result *twin = neighbour ? result_variant(neighbour, variant->name) : NULL;
    return twin ? twin->metrics[result->headline].estimate.value /
                      variant->metrics[result->headline].estimate.value
                : NAN;
}

/* The share by which the latency differs at a neighbouring size; NAN if there is none close by. */
static double step_to(const struct result *neighbour, const struct result *result,
                      const struct variant_result *variant)
{
    if (!neighbour)
        return NAN;
    const double sizes = (double)main_size(neighbour)->number / (double)main_size(result)->number;
    const double ratio = ratio_to(neighbour, result, variant);
    return fmax(sizes, 1 / sizes) <= NEAR_IN_SIZE ? fmax(ratio, 1 / ratio) - 1 : NAN;
}

static double step_allowance(struct span sweep, const struct result *result,
                             const struct variant_result *variant)
{
    const struct point_index *index = index_of(sweep, result);
    if (ratio_to(index->larger, result, variant) < 1 / PEAK)
        return 0;
    return fmax(
        fmin(step_to(index->smaller, result, variant), step_to(index->larger, result, variant)), 0);
}

static bool is_per_cycle(enum metric_kind metric)
{
    return metric_infos[metric].form == FORM_PER_CYCLE_AND_UNIT;
}

/* A figure in cycles or per cycle stays the same when the clock slows down, so it is judged in
 * seconds or per second. */
static void replace_cycles(struct figure *figure, enum metric_kind metric)
{
    const double measured_hz = figure->variant->clock_hz;
    const double hz = measured_hz > 0 ? measured_hz : figure->point->device.geometry.clock_hz;
    const double by = is_latency(metric) ? hz : 1 / hz;
    figure->estimate =
        hz > 0 ? ratio_of(figure->estimate, (struct estimate){by, by, by}) : no_estimate;
    const char *unit = metric_infos[metric].unit;
    TEXT_SET(figure->quantity.unit, "%.*ss", (int)(strstr(unit, "cycle") - unit), unit);
}

/* A latency may cover only some of a kernel's loads, so the kernel's time is judged too. */
static size_t figures_per_variant(const struct result *result)
{
    return is_latency(result->headline) && !result->about.ignores_launch_time ? 2 : 1;
}

size_t variant_figure_count(const struct result *result)
{
    return result->about.is_untimed ? 0 : result->variant_count * figures_per_variant(result);
}

size_t figure_count(const struct result *result)
{
    return variant_figure_count(result) + result->finding_count;
}

/* The time stands in for a figure per cycle, which would hide a slower clock, and for one that
 * this variant does not have. */
static enum metric_kind main_metric(const struct result *result,
                                    const struct variant_result *variant)
{
    const bool stands_in = is_per_cycle(result->headline) && !result->about.ignores_launch_time;
    return stands_in || isnan(variant->metrics[result->headline].estimate.value) ? METRIC_TIME
                                                                                 : result->headline;
}

static struct figure variant_figure(struct span sweep, const struct result *result,
                                    const struct variant_result *variant, bool is_main)
{
    const enum metric_kind metric = is_main ? main_metric(result, variant) : METRIC_TIME;
    struct figure figure = {
        .point = result,
        .label = figure_label(sweep, result, result->variant_count > 1 ? variant : NULL),
        .variant = variant,
        .quantity = {.higher_is_better = metric_infos[metric].higher_is_better},
        .estimate = variant->metrics[metric].estimate,
        .allowance = variant->leeway +
                     (is_latency(result->headline) ? step_allowance(sweep, result, variant) : 0),
    };
    TEXT_SET(figure.id, "%s" KEY_GAP "%s", metric_infos[metric].name, variant->name);
    TEXT_SET(figure.quantity.unit, "%s", metric_infos[metric].unit);
    if (is_latency(metric) || is_per_cycle(metric))
        replace_cycles(&figure, metric);
    if (!is_main)
        TEXT_APPEND(figure.label.text, " time");
    return figure;
}

static struct figure finding_figure(struct span sweep, const struct result *result,
                                    const struct finding *finding)
{
    const bool is_judged = finding->better != NO_DIRECTION && finding->value >= 0;
    struct figure figure = {
        .point = index_of(sweep, result)->findings_point,
        .quantity = {.higher_is_better = finding->better == HIGHER_IS_BETTER},
        .estimate = {is_judged ? finding->value : NAN, NAN, NAN},
    };
    TEXT_SET(figure.id, "finding" KEY_GAP "%s" KEY_GAP "%s" KEY_GAP "%s", finding->subject,
             finding->name, finding->unit);
    TEXT_SET(figure.quantity.unit, "%s", finding->unit);
    TEXT_SET(figure.label.text, "%s", result->benchmark);
    if (figure.point == result)
        figure.label = figure_label(sweep, result, NULL);
    TEXT_APPEND(figure.label.text, "%s%s %s", finding->subject[0] != '\0' ? " " : "",
                finding->subject, finding->name);
    return figure;
}

struct figure figure_at(struct span sweep, const struct result *result, size_t position)
{
    const size_t of_variants = variant_figure_count(result);
    const size_t each = figures_per_variant(result);
    return position < of_variants
               ? variant_figure(sweep, result, &result->variants[position / each],
                                position % each == 0)
               : finding_figure(sweep, result, &result->findings[position - of_variants]);
}

void figure_key(const struct figure *figure, char key[FIGURE_KEY_SIZE])
{
    describe_point(figure->point, key);
    text_append(key, FIGURE_KEY_SIZE, KEY_GAP "%s" KEY_GAP "%s" KEY_GAP "%d",
                figure->point->benchmark, figure->id,
                figure->point->device.geometry.peer_is_direct);
}

double ratio_between(double first, double second)
{
    return first == second ? 1 : first / second;
}

double cost_ratio(struct quantity quantity, double value, double base)
{
    return quantity.higher_is_better ? ratio_between(base, value) : ratio_between(value, base);
}

struct phrase describe_change(double ratio)
{
    struct phrase phrase;
    TEXT_SET(phrase.text, "%+.1f%%", fabs(ratio - 1) < 0.0005 ? 0 : 100 * (ratio - 1));
    return phrase;
}

struct phrase describe_throttle(const struct gpu_state *state)
{
    struct phrase phrase = {""};
    for (size_t bit = 0; bit < THROTTLE_KINDS; bit++)
        if (state->throttle >> bit & 1)
            TEXT_JOIN(phrase.text, ", ", "%s", throttle_names[bit]);
    for (char *gap = strchr(phrase.text, '_'); gap; gap = strchr(gap, '_'))
        *gap = ' ';
    if (state->throttle_known && state->throttle == 0)
        TEXT_SET(phrase.text, "none");
    return phrase;
}
