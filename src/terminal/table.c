#include "terminal/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "result/conclusion.h"
#include "result/verdict.h"
#include "terminal/grid.h"

void table_print_device(FILE *stream, const char *title, const struct result *results, size_t count)
{
    const struct device *device = &results[0].device;
    const double clock_hz = usual_clock_hz(results, count);
    char details[128] = "nothing is timed";
    if (!device->geometry.emulated)
        TEXT_SET(details, "%s:%" PRIu32 ", %s, %" PRIu32 " %ss", device->backend, device->index,
                 device->geometry.architecture, device->geometry.units,
                 unit_name(&device->geometry));
    if (!isnan(clock_hz))
        TEXT_APPEND(details, ", %.0f MHz", clock_hz / 1e6);
    text_print_wrapped(stream, 2, "%s on %s (%s)", title, device->name, details);
}

static struct phrase percentage(const char *prefix, double share)
{
    struct phrase phrase = {"-"};
    if (!isnan(share))
        TEXT_SET(phrase.text, "%s%.1f%%", prefix, 100 * share);
    return phrase;
}

static void print_variants(FILE *stream, const struct result *result)
{
    struct phrase against;
    TEXT_SET(against.text, "against %s", result->variant_count > 0 ? result->variants[0].name : "");
    struct grid grid = {.stands_apart = true};
    grid_row(&grid);
    grid_text(&grid, "variant");
    for (enum metric_kind kind = 0; kind < METRIC_COUNT; kind++)
        grid_number(&grid, describe_metric(kind, &result->device.geometry).text);
    grid_number(&grid, "95%");
    grid_number(&grid, "of limit");
    grid_text(&grid, against.text);

    for (size_t i = 0; i < result->variant_count; i++) {
        const struct variant_result *variant = &result->variants[i];
        if (isnan(variant->metrics[METRIC_TIME].estimate.value))
            continue;
        grid_row(&grid);
        grid_text(&grid, variant->name);
        double share = NAN;
        for (enum metric_kind kind = 0; kind < METRIC_COUNT; kind++) {
            const struct metric *metric = &variant->metrics[kind];
            grid_number(&grid, describe_figure(kind, metric->estimate.value).text);
            share = fmax(share, metric->estimate.value / metric->limit);
        }
        const struct estimate shown = variant->metrics[result->headline].estimate;
        const double reach = fmax(shown.high - shown.value, shown.value - shown.low);
        grid_number(&grid, percentage("+-", reach / shown.value).text);
        grid_number(&grid, percentage("", share).text);
        grid_text(&grid, describe_comparison(variant->against_first.value).text);
    }
    grid_print(&grid, stream);
}

static bool is_users(const struct counter_result *counter)
{
    return isnan(counter->low) || counter->basis == BASIS_USER;
}

static struct phrase verdict_with_factor(const struct counter_result *counter)
{
    const double factor = counter_error_factor(counter);
    struct phrase phrase;
    if (factor == 1)
        TEXT_SET(phrase.text, "%s", counter_verdict(counter));
    else if (counter->advisory)
        TEXT_SET(phrase.text, factor > 1 ? "differs (%gx)" : "differs (1/%g)",
                 fmax(factor, 1 / factor));
    else
        TEXT_SET(phrase.text, "%gx too %s", fmax(factor, 1 / factor), factor > 1 ? "high" : "low");
    return phrase;
}

void table_print_counters(FILE *stream, const struct result *result)
{
    struct grid grid = {.stands_apart = true};
    grid_row(&grid);
    grid_text(&grid, "variant");
    grid_text(&grid, result->device.geometry.emulated ? "emulated counter" : "counter");
    grid_number(&grid, "must be");
    grid_number(&grid, result->device.geometry.emulated ? "counted" : "measured");
    grid_text(&grid, "verdict");
    for (size_t v = 0; v < result->variant_count; v++)
        for (size_t i = 0; i < result->variants[v].counter_count; i++) {
            const struct counter_result *counter = &result->variants[v].counters[i];
            if (is_users(counter) || (isnan(counter->measured) && !result->profiled))
                continue;
            grid_row(&grid);
            grid_text(&grid, result->variants[v].name);
            grid_text(&grid, counter->name);
            grid_number(&grid, describe_prediction(counter).text);
            grid_number(&grid,
                        isnan(counter->measured) ? "-" : format_number(counter->measured).text);
            grid_text(&grid, verdict_with_factor(counter).text);
        }
    grid_print(&grid, stream);
}

/* Vendor names are too long for a column. */
static void print_extra_counters(FILE *stream, const struct result *result, const char *point)
{
    for (size_t v = 0; v < result->variant_count; v++)
        for (size_t i = 0; i < result->variants[v].counter_count; i++) {
            const struct counter_result *counter = &result->variants[v].counters[i];
            if (!is_users(counter))
                continue;
            if (isnan(counter->measured)) {
                if (result->profiled && !isnan(counter->low))
                    text_print_wrapped(stream, 2, "%s%s: %s must be %s", point,
                                       result->variants[v].name, counter->name,
                                       describe_prediction(counter).text);
                continue;
            }
            char check[128] = "";
            if (!isnan(counter->low))
                TEXT_SET(check, " (must be %s: %s)", describe_prediction(counter).text,
                         counter->agrees == TRISTATE_UNKNOWN ? "not judged"
                                                             : verdict_with_factor(counter).text);
            text_print_wrapped(stream, 2, "%s%s: %s = %s%s", point, result->variants[v].name,
                               counter->name, format_number(counter->measured).text, check);
        }
}

static const char *how_it_differs(const struct variant_result *variant)
{
    for (enum metric_kind kind = 0; kind < METRIC_COUNT; kind++)
        if (exceeds_limit(kind, &variant->metrics[kind], 0))
            return "a figure is above the limit that follows from the clocks and the bus. Those "
                   "are not always known rightly, so the verified times stand";
    for (size_t i = 0; i < variant->counter_count; i++)
        if (variant->counters[i].agrees == TRISTATE_NO && variant->counters[i].advisory)
            return "a counter does not read as it does on the chips that gpugauge has measured. "
                   "That is no fault, and the verified times stand";
    return "";
}

/* Makes each remark once, with all the variants that it is made of. */
static void print_grouped(FILE *stream, const struct result *results, size_t count,
                          const char *opening, remark_on *remark_of)
{
    enum { MOST_REMARKS = 16 };
    struct {
        const char *text;
        char names[MESSAGE_SIZE];
    } remarks[MOST_REMARKS];
    size_t remark_count = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t v = 0; v < results[i].variant_count; v++) {
            const char *text = remark_of(&results[i].variants[v]);
            size_t at = 0;
            while (at < remark_count && strcmp(remarks[at].text, text) != 0)
                at++;
            if (text[0] == '\0' || at == MOST_REMARKS)
                continue;
            if (at == remark_count)
                remarks[remark_count++].names[0] = '\0';
            remarks[at].text = text;
            char name[NAME_SIZE + 2];
            TEXT_SET(name, " %s,", results[i].variants[v].name);
            if (!strstr(remarks[at].names, name))
                TEXT_APPEND(remarks[at].names, "%s", name);
        }
    for (size_t i = 0; i < remark_count; i++)
        text_print_wrapped(stream, 2, "%s%.*s: %s.", opening, (int)strlen(remarks[i].names) - 1,
                           remarks[i].names, remarks[i].text);
}

/* The clock that the figures belong to, if a limit of the GPU set it. */
static void print_limits(FILE *stream, const struct result *results, size_t count)
{
    struct gpu_state at = no_gpu_state;
    double lowest_hz = NAN;
    double highest_hz = NAN;
    for (const struct result *result = results; result < results + count; result++) {
        at.throttle |= result->state.throttle;
        if (result->state.throttle & THROTTLE_POWER_CAP)
            at.power_limit = result->state.power_limit;
        if (result->state.throttle & THROTTLE_THERMAL)
            at.temperature = fmax(at.temperature, result->state.temperature);
        for (size_t v = 0; v < result->variant_count; v++) {
            lowest_hz = fmin(lowest_hz, result->variants[v].clock_hz);
            highest_hz = fmax(highest_hz, result->variants[v].clock_hz);
        }
    }
    char text[MESSAGE_SIZE] = "";
    if (at.throttle & THROTTLE_POWER_CAP)
        TEXT_APPEND(text, "its power cap");
    if (!isnan(at.power_limit))
        TEXT_APPEND(text, " of %.0f W", at.power_limit);
    if (at.throttle & THROTTLE_THERMAL)
        TEXT_JOIN(text, " and ", "its temperature limit");
    if (!isnan(at.temperature))
        TEXT_APPEND(text, " (%.0f C)", at.temperature - ZERO_CELSIUS);
    if (text[0] == '\0')
        return;
    if (!isnan(lowest_hz))
        TEXT_APPEND(text, ", with a clock of %.0f", lowest_hz * 1e-6);
    if (highest_hz - lowest_hz >= 1e6)
        TEXT_APPEND(text, " to %.0f", highest_hz * 1e-6);
    text_print_wrapped(stream, 2, "The GPU ran at %s%s.", text, isnan(lowest_hz) ? "" : " MHz");
}

void table_print_conditions(FILE *stream, const struct result *results, size_t count)
{
    print_limits(stream, results, count);
    size_t noted = 0;
    bool any_read = false;
    const char *lacking = NULL;
    for (size_t i = 0; i < count; i++) {
        noted = results[i].counters_note[0] != '\0' ? i + 1 : noted;
        any_read |= results[i].verified && results[i].counters_note[0] == '\0';
        if (results[i].lacking_counters[0] != '\0')
            lacking = results[i].lacking_counters;
    }
    if (noted > 0)
        text_print_wrapped(stream, 2, "No counters%s: %s.", any_read ? " for some results" : "",
                           results[noted - 1].counters_note);
    else if (lacking)
        text_print_wrapped(stream, 2, "This chip has no counter for: %s.", lacking);
}

void table_print_notes(FILE *stream, const struct result *results, size_t count)
{
    char opening[2 * NAME_SIZE];
    TEXT_SET(opening, "%s: not proven for", results->benchmark);
    print_grouped(stream, results, count, opening, why_unproven);
    TEXT_SET(opening, "%s: a difference in", results->benchmark);
    print_grouped(stream, results, count, opening, how_it_differs);
    if (count == 1 && results->status == STATUS_SKIPPED)
        text_print_wrapped(stream, 2, "%s: skipped: %s.", results->benchmark, results->reason);
    for (size_t i = 0; i < count; i++) {
        char point[NAME_SIZE + PARAMETERS_TEXT_SIZE + 8];
        char parameters[PARAMETERS_TEXT_SIZE] = "";
        if (count > 1)
            describe_parameters(&results[i], parameters);
        TEXT_SET(point, "%s%s%s: ", results->benchmark, count > 1 ? " " : "", parameters);
        print_extra_counters(stream, &results[i], point);
    }
}

static bool has_only_findings(const struct result *results, size_t count)
{
    return count > 1 && results->about.is_told_by_findings;
}

static void print_remarks(FILE *stream, const struct result *results, size_t count)
{
    uint64_t discarded = 0;
    for (size_t i = 0; i < count; i++) {
        const struct result *result = &results[i];
        for (size_t v = 0; v < result->variant_count; v++) {
            const struct variant_result *variant = &result->variants[v];
            for (size_t cause = 0; cause < DISTURBANCE_COUNT; cause++)
                discarded += variant->discarded[cause];
        }
    }
    if (!has_only_findings(results, count))
        print_grouped(stream, results, count, "Skipped", why_skipped);
    print_grouped(stream, results, count, "Not proven for", why_unproven);
    print_grouped(stream, results, count, "A difference in", how_it_differs);
    if (discarded > 0)
        fprintf(stream, "Disturbed samples left out: %" PRIu64 ".\n", discarded);
    table_print_conditions(stream, results, count);
}

/* A reason may start with figures of its own point, up to a colon. */
static const char *cause_in(const char *reason)
{
    const char *colon = strstr(reason, ": ");
    return colon ? colon : reason;
}

bool results_share_cause(const struct result *a, const struct result *b)
{
    return a->status == STATUS_INCONCLUSIVE && b->status == STATUS_INCONCLUSIVE &&
           strcmp(cause_in(a->reason), cause_in(b->reason)) == 0;
}

static void print_outcomes(FILE *stream, const struct result *results, size_t count)
{
    size_t repeats = 0;
    for (size_t i = 0; i < count; i++) {
        const struct result *result = &results[i];
        char point[PARAMETERS_TEXT_SIZE] = "";
        if (count > 1) {
            describe_parameters(result, point);
            TEXT_APPEND(point, ": ");
        }
        print_extra_counters(stream, result, point);
        if (i > 0 && results_share_cause(result, result - 1))
            repeats++;
        else if (result->status > (has_only_findings(results, count) ? STATUS_SKIPPED : STATUS_OK))
            text_print_wrapped(stream, 2, "%s%s: %s.", point, status_names[result->status],
                               result->reason);
    }
    if (repeats > 0)
        fprintf(stream, "More points that are inconclusive for the same cause: %zu.\n", repeats);
}

static void print_parameters(FILE *stream, const struct result *result)
{
    char parameters[PARAMETERS_TEXT_SIZE];
    describe_parameters(result, parameters);
    text_print_wrapped(stream, 0, "%s", parameters);
}

/* Points that measure different things would leave most cells of one table empty. */
static void print_in_parts(FILE *stream, const struct result *results, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && (results[end].headline == results[first].headline ||
                               results[end].variant_count == 0))
            end++;
        if (first > 0)
            fputc('\n', stream);
        if (end - first > 1 || results[first].status != STATUS_OK ||
            results->device.geometry.emulated) {
            table_print_sweep(stream, &results[first], end - first);
            continue;
        }
        print_parameters(stream, &results[first]);
        print_variants(stream, &results[first]);
    }
}

void table_print(FILE *stream, const struct result *results, size_t count)
{
    table_print_device(stream, results[0].benchmark, results, count);
    if (has_only_findings(results, count)) {
        table_print_as_findings(stream, results, count);
    } else if (count > 1) {
        print_in_parts(stream, results, count);
        table_print_findings(stream, results, count);
    } else {
        print_parameters(stream, results);
        print_variants(stream, results);
        table_print_counters(stream, results);
        for (size_t i = 0; i < results->picture_count; i++)
            table_print_picture(stream, &results->pictures[i]);
        table_print_findings(stream, results, count);
        fputc('\n', stream);
    }
    print_remarks(stream, results, count);
    print_outcomes(stream, results, count);
    const struct sentence conclusions = describe_conclusions(results, count);
    if (conclusions.text[0] != '\0')
        text_print_wrapped(stream, 0, "%s", conclusions.text);
    if (count == 1 && results[0].summary[0] != '\0')
        text_print_wrapped(stream, 0, "%s", results[0].summary);
}
