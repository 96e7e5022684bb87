#include "result/json.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* A node of the document. All share one flag, since only a lack of memory can fail. */
struct node {
    json_t *json;
    bool *failed;
};

/* `key` is NULL in an array. */
static struct node put(struct node parent, const char *key, json_t *value)
{
    const bool added = (key ? json_object_set_new(parent.json, key, value)
                            : json_array_append_new(parent.json, value)) == 0;
    *parent.failed |= !added;
    return (struct node){added ? value : NULL, parent.failed};
}

/* A file name on the command line need not be UTF-8, and must not cost the result. */
static json_t *string_of(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *c = ascii; *c != '\0'; c++)
        if ((unsigned char)*c >= 0x80)
            *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

static void put_text(struct node parent, const char *key, const char *text)
{
    if (text[0] != '\0')
        put(parent, key, string_of(text));
}

static void put_number(struct node parent, const char *key, double value)
{
    if (value == floor(value) && fabs(value) <= 0x1p53)
        put(parent, key, json_integer((json_int_t)value));
    else if (isfinite(value))
        put(parent, key, json_real(value));
}

/* A measured figure has no more than eight digits to tell. Counts keep all theirs. */
static void put_figure(struct node parent, const char *key, double value)
{
    struct phrase digits;
    TEXT_SET(digits.text, "%.8g", value);
    put_number(parent, key, strtod(digits.text, NULL));
}

/* For amounts of which 0 means unknown or none. */
static void put_nonzero(struct node parent, const char *key, double value)
{
    if (value != 0)
        put_number(parent, key, value);
}

static void put_tristate(struct node parent, const char *key, enum tristate value)
{
    if (value != TRISTATE_UNKNOWN)
        put(parent, key, json_boolean(value == TRISTATE_YES));
}

static void put_flag(struct node parent, const char *key, bool value)
{
    put_tristate(parent, key, value ? TRISTATE_YES : TRISTATE_UNKNOWN);
}

static void put_estimate(struct node parent, const char *key, struct estimate estimate)
{
    put_figure(parent, key, estimate.value);
    put_figure(parent, "low", estimate.low);
    put_figure(parent, "high", estimate.high);
}

static void drop_if_empty(struct node parent, const char *key)
{
    const json_t *member = json_object_get(parent.json, key);
    if (json_object_size(member) + json_array_size(member) == 0)
        json_object_del(parent.json, key);
}

static void put_device(struct node parent, const struct device *device)
{
    const struct geometry *geometry = &device->geometry;
    const struct node node = put(parent, "device", json_object());
    put_text(node, "backend", device->backend);
    if (device->name[0] == '\0')
        return;
    put_number(node, "index", device->index);
    put_text(node, "name", device->name);
    put_text(node, "uuid", device->uuid);
    put_text(node, "pci", device->pci);
    put_text(node, "driver", device->driver);
    put_text(node, "vendor", vendor_names[geometry->vendor]);
    put_text(node, "architecture", geometry->architecture);
    put(node, "emulated", json_boolean(geometry->emulated));
    put_nonzero(node, "units", geometry->units);
    put_nonzero(node, "warp", geometry->warp);
    put_nonzero(node, "sector_bytes", geometry->sector_bytes);
    put_nonzero(node, "l1_bytes", (double)geometry->l1_bytes);
    put_nonzero(node, "l2_bytes", (double)geometry->l2_bytes);
    put_nonzero(node, "l3_bytes", (double)geometry->l3_bytes);
    put_nonzero(node, "memory_bytes", (double)geometry->memory_bytes);
    put_nonzero(node, "nominal_clock", geometry->clock_hz);
    put_nonzero(node, "pin_bandwidth", geometry->pin_bandwidth);
    if (geometry->has_peer) {
        const struct node peer = put(node, "peer", json_object());
        put_number(peer, "index", device->peer.index);
        put_text(peer, "identity", device->peer.identity);
        put(peer, "direct", json_boolean(geometry->peer_is_direct));
    }
}

static void put_throttle(struct node parent, uint32_t throttle)
{
    const struct node reasons = put(parent, "throttle", json_array());
    for (size_t bit = 0; bit < THROTTLE_KINDS; bit++)
        if (throttle >> bit & 1)
            put_text(reasons, NULL, throttle_names[bit]);
}

static void put_state(struct node parent, const struct gpu_state *state)
{
    const struct node node = put(parent, "state", json_object());
    put_number(node, "temperature", state->temperature);
    put_number(node, "power", state->power);
    put_number(node, "power_limit", state->power_limit);
    put_number(node, "memory_clock", state->memory_clock_hz);
    if (state->throttle_known)
        put_throttle(node, state->throttle);
    put_tristate(node, "ecc", state->ecc);
    put_tristate(node, "mig", state->mig);
    drop_if_empty(parent, "state");
}

static void put_metrics(struct node parent, const struct metric *metrics)
{
    const struct node all = put(parent, "metrics", json_object());
    for (size_t kind = 0; kind < METRIC_COUNT; kind++) {
        const struct metric *metric = &metrics[kind];
        if (isnan(metric->estimate.value))
            continue;
        const struct node node = put(all, metric_infos[kind].name, json_object());
        put_text(node, "unit", metric_infos[kind].unit);
        put_estimate(node, "median", metric->estimate);
        put_number(node, "limit", metric->limit);
        if (metric->sample_count == 0)
            continue;
        const struct node samples = put(node, "samples", json_array());
        for (size_t i = 0; i < metric->sample_count; i++)
            put_figure(samples, NULL, metric->samples[i]);
    }
    drop_if_empty(parent, "metrics");
}

static void put_counters(struct node parent, const struct variant_result *variant)
{
    const struct node all = put(parent, "counters", json_object());
    for (size_t i = 0; i < variant->counter_count; i++) {
        const struct counter_result *counter = &variant->counters[i];
        const struct node node = put(all, counter->name, json_object());
        put_number(node, "expected", counter->expected);
        put_number(node, "low", counter->low);
        put_number(node, "high", counter->high);
        if (!isnan(counter->low)) {
            put_text(node, "basis", basis_names[counter->basis]);
            put(node, "advisory", json_boolean(counter->advisory));
        }
        put_number(node, "measured", counter->measured);
        put_text(node, "source", counter->source);
        put_tristate(node, "agrees", counter->agrees);
    }
    drop_if_empty(parent, "counters");
}

static void put_series(struct node parent, const struct variant_result *variant)
{
    const struct node all = put(parent, "series", json_array());
    for (size_t i = 0; i < variant->series_count; i++) {
        const struct moment *moment = &variant->series[i];
        const struct node node = put(all, NULL, json_object());
        put_figure(node, "time", moment->seconds);
        put_figure(node, "value", moment->value);
        put_figure(node, "clock", moment->clock_hz);
        put_figure(node, "temperature", moment->temperature);
        put_figure(node, "power", moment->power);
        if (moment->throttle != 0)
            put_throttle(node, moment->throttle);
    }
    drop_if_empty(parent, "series");
}

static void put_variant(struct node parent, const struct variant_result *variant)
{
    const struct node node = put(parent, NULL, json_object());
    put_text(node, "name", variant->name);
    put_text(node, "skipped", variant->skip_reason);
    put_text(node, "unproven", variant->unproven);
    put_nonzero(node, "leeway", variant->leeway);
    put_text(node, "kernel", variant->kernel);
    put_nonzero(node, "blocks", (double)variant->blocks);
    put_nonzero(node, "block", (double)variant->threads);
    put_text(node, "later_kernels", variant->later_kernels);
    put_nonzero(node, "repeats", variant->repeats > 1 ? (double)variant->repeats : 0);
    put_figure(node, "clock", variant->clock_hz);
    const struct node discarded = put(node, "discarded", json_object());
    for (size_t cause = 0; cause < DISTURBANCE_COUNT; cause++)
        put_nonzero(discarded, disturbance_names[cause], (double)variant->discarded[cause]);
    drop_if_empty(node, "discarded");
    put_metrics(node, variant->metrics);
    if (!isnan(variant->against_first.value)) {
        const struct node comparison = put(node, "comparison", json_object());
        put_estimate(comparison, "ratio", variant->against_first);
        put_text(comparison, "verdict", speed_verdict(variant->against_first.value));
    }
    put_counters(node, variant);
    put_series(node, variant);
}

/* A count or an address keeps all of its digits. */
static void put_amount(struct node parent, const char *key, double value)
{
    (value == floor(value) ? put_number : put_figure)(parent, key, value);
}

static void put_findings(struct node parent, const struct result *result)
{
    const struct node all = put(parent, "findings", json_array());
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        const struct node node = put(all, NULL, json_object());
        put_text(node, "subject", finding->subject);
        put_text(node, "name", finding->name);
        put_amount(node, "value", finding->value);
        put_text(node, "unit", finding->unit);
        put_amount(node, "expected", finding->expected);
        put_text(node, "verdict", verdict_names[finding->verdict]);
        put_flag(node, "too_slow", finding->is_too_slow);
        put_text(node, "better", direction_names[finding->better]);
        put_text(node, "text", finding->text);
        put_text(node, "table", finding->table);
    }
    drop_if_empty(parent, "findings");
}

static void put_picture(struct node parent, const struct picture *picture)
{
    const struct node node = put(parent, NULL, json_object());
    put_text(node, "title", picture->title);
    put_number(node, "columns", picture->columns);
    const struct node cells = put(node, "cells", json_array());
    const struct node marked = put(node, "marked", json_array());
    for (size_t i = 0; i < (size_t)picture->rows * picture->columns; i++) {
        put(cells, NULL, string_of(picture->cells[i].text));
        if (picture->cells[i].marked)
            put_number(marked, NULL, (double)i);
    }
}

static void put_conclusions(struct node node, const struct result *result)
{
    if (!isnan(result->effect.value)) {
        const struct node effect = put(node, "effect", json_object());
        put_text(effect, "metric", metric_infos[result->effect_metric].name);
        put_estimate(effect, "ratio", result->effect);
        put_text(effect, "verdict", effect_verdict(result->effect.value));
    }
    if (!isnan(result->level.cycles)) {
        const struct node level = put(node, "level", json_object());
        put_text(level, "name", result->level.name);
        put_figure(level, "latency", result->level.cycles);
        put_figure(level, "time", result->level.seconds);
        put_number(level, "capacity", result->level.capacity);
        put_number(level, "reported_capacity", result->level.reported_capacity);
    }
    put_findings(node, result);
    const struct node pictures = put(node, "pictures", json_array());
    for (size_t i = 0; i < result->picture_count; i++)
        put_picture(pictures, &result->pictures[i]);
    drop_if_empty(node, "pictures");
    put_text(node, "summary", result->summary);
    put_text(node, "conclusion", result->conclusion);
    put_text(node, "counters_note", result->counters_note);
    put_text(node, "lacking_counters", result->lacking_counters);
}

static void put_parameters(struct node parent, const struct result *result)
{
    const struct node all = put(parent, "parameters", json_object());
    const struct node swept = put(parent, "swept", json_array());
    const struct node fitted = put(parent, "fitted", json_array());
    for (size_t i = 0; i < result->parameter_count; i++) {
        const struct parameter *parameter = &result->parameters[i];
        if (parameter->text[0] != '\0')
            put_text(all, parameter->name, parameter->text);
        else
            put_number(all, parameter->name, (double)parameter->number);
        put_text(swept, NULL, parameter->is_swept ? parameter->name : "");
        put_text(fitted, NULL, parameter->is_fitted ? parameter->name : "");
    }
    drop_if_empty(parent, "fitted");
}

static void put_result(struct node parent, const struct result *result)
{
    const struct node node = put(parent, NULL, json_object());
    put_text(node, "benchmark", result->benchmark);
    put_device(node, &result->device);
    put_state(node, &result->state);
    put_parameters(node, result);
    put_text(node, "status", status_names[result->status]);
    put_text(node, "reason", result->reason);
    put_text(node, "culprit", culprit_names[result->culprit]);
    put_text(node, "doubt", result->doubt);
    put_flag(node, "optional", result->is_optional);
    put(node, "verified", json_boolean(result->verified));
    put_flag(node, "profile", result->profiled);
    put_flag(node, "validates", result->validates);
    put_text(node, "headline", metric_infos[result->headline].name);
    const struct node variants = put(node, "variants", json_array());
    for (size_t i = 0; i < result->variant_count; i++)
        put_variant(variants, &result->variants[i]);
    put_conclusions(node, result);
}

static void put_words(struct node parent, const char *name, char *const *words, size_t count)
{
    const struct node array = put(parent, name, json_array());
    for (size_t i = 0; i < count; i++)
        put(array, NULL, string_of(words[i]));
}

static void put_report(struct node root, const struct report *report)
{
    put_text(root, "format", "gpugauge");
    put_number(root, "version", RESULT_FORMAT_VERSION);
    const struct node context = put(root, "context", json_object());
    put_text(context, "host", report->host);
    put_text(context, "date", report->date);
    put_text(context, "gpugauge", report->version);
    put_words(context, "command", report->command, report->command_count);
    if (report->counter_count > 0)
        put_words(context, "counters", report->counters, report->counter_count);
    const struct node gpus = put(context, "gpus", json_object());
    put_text(gpus, "asked", report->gpus.asked);
    put_nonzero(gpus, "found", report->gpus.found);
    put_flag(gpus, "masked", report->gpus.is_masked);
    drop_if_empty(context, "gpus");
    put_flag(context, "interrupted", report->interrupted);
    const struct node results = put(root, "results", json_array());
    for (size_t i = 0; i < report->count; i++)
        put_result(results, &report->results[i]);
}

bool json_supported(struct error *error)
{
    (void)error;
    return true;
}

bool json_write_report(FILE *stream, const void *report, struct error *error)
{
    bool failed = false;
    const struct node root = {json_object(), &failed};
    put_report(root, report);
    bool written = !failed || FAIL_NO_MEMORY(error);
    if (written && (json_dumpf(root.json, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) != 0 ||
                    fputc('\n', stream) == EOF))
        written = FAIL(error, EXIT_CANNOT_RUN, "cannot write the result: %s", strerror(errno));
    json_decref(root.json);
    return written;
}
