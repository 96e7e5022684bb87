#include "result/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/array.h"
#include "base/text.h"
#include "result/json_document.h"
#include "result/json_field.h"

/* Well above what a run writes; they bound the memory that a file can claim. */
enum { MOST_RESULTS = 1 << 15, MOST_VARIANTS = 16, MOST_COUNTERS = 256, MOST_WORDS = 4096 };
enum { MOST_FINDINGS = 4096, MOST_PICTURES = 64, MOST_CELLS = 1 << 16, MOST_MOMENTS = 1024 };
enum { MOST_MIB_IN_MEMORY = 512 };
/* Results beyond this are kept only once the whole file has proved good. */
#define MOST_BYTES_ON_TRUST (32 * MIB)
#define MOST_EXACT (UINT64_C(1) << 53)
#define EXAMPLE_DATE "2026-12-31T05:55:05Z"

static const char *string_of(const struct field *parent, const char *key)
{
    return json_string_value(field_member(parent, key, JSON_STRING).json);
}

static double amount_or_zero(const struct field *parent, const char *key)
{
    return fmax(field_number(parent, key), 0);
}

static struct estimate read_estimate(const struct field *node, const char *key)
{
    return (struct estimate){field_positive(node, key), field_positive(node, "low"),
                             field_positive(node, "high")};
}

/* The time stands in for a metric that this version does not know. */
static enum metric_kind read_kind(const struct field *parent, const char *key)
{
    const char *name = string_of(parent, key);
    for (enum metric_kind kind = 0; name && kind < METRIC_COUNT; kind++)
        if (strcmp(name, metric_infos[kind].name) == 0)
            return kind;
    return METRIC_TIME;
}

static void read_device(const struct field *parent, struct device *device)
{
    const struct field node = field_member(parent, "device", JSON_OBJECT);
    struct geometry *geometry = &device->geometry;
    FIELD_NAME(&node, "backend", device->backend);
    device->index = (uint32_t)field_whole(&node, "index", UINT32_MAX);
    FIELD_NAME(&node, "name", device->name);
    FIELD_NAME(&node, "uuid", device->uuid);
    FIELD_NAME(&node, "pci", device->pci);
    FIELD_NAME(&node, "driver", device->driver);
    const size_t vendor =
        position_among(string_of(&node, "vendor"), vendor_names, COUNT_OF(vendor_names));
    geometry->vendor = vendor < COUNT_OF(vendor_names) ? (enum vendor)vendor : VENDOR_UNKNOWN;
    FIELD_NAME(&node, "architecture", geometry->architecture);
    geometry->emulated = field_tristate(&node, "emulated") == TRISTATE_YES ||
                         strcmp(device->backend, "emulator") == 0;
    geometry->units = (uint32_t)field_whole(&node, "units", UINT32_MAX);
    geometry->warp = (uint32_t)field_whole(&node, "warp", UINT32_MAX);
    geometry->sector_bytes = (uint32_t)field_whole(&node, "sector_bytes", UINT32_MAX);
    geometry->l1_bytes = field_whole(&node, "l1_bytes", MOST_EXACT);
    geometry->l2_bytes = field_whole(&node, "l2_bytes", MOST_EXACT);
    geometry->l3_bytes = field_whole(&node, "l3_bytes", MOST_EXACT);
    geometry->memory_bytes = field_whole(&node, "memory_bytes", MOST_EXACT);
    geometry->clock_hz = amount_or_zero(&node, "nominal_clock");
    geometry->pin_bandwidth = amount_or_zero(&node, "pin_bandwidth");
    geometry->is_slice = strncmp(device->uuid, "MIG", strlen("MIG")) == 0;
    const struct field peer = field_member(&node, "peer", JSON_OBJECT);
    geometry->has_peer = peer.json != NULL;
    geometry->peer_is_direct = field_tristate(&peer, "direct") == TRISTATE_YES;
    device->peer.index = (uint32_t)field_whole(&peer, "index", UINT32_MAX);
    FIELD_NAME(&peer, "identity", device->peer.identity);
}

static uint32_t read_throttle(const struct field *parent)
{
    const struct field reasons = field_member(parent, "throttle", JSON_ARRAY);
    uint32_t throttle = 0;
    for (size_t i = 0; i < json_array_size(reasons.json); i++) {
        const char *name = json_string_value(field_element(&reasons, i, JSON_STRING).json);
        const size_t bit = position_among(name, throttle_names, THROTTLE_KINDS);
        throttle |= bit < THROTTLE_KINDS ? UINT32_C(1) << bit : 0;
    }
    return throttle;
}

static void read_state(const struct field *parent, struct gpu_state *state)
{
    const struct field node = field_member(parent, "state", JSON_OBJECT);
    state->temperature = field_number(&node, "temperature");
    state->power = field_number(&node, "power");
    state->power_limit = field_number(&node, "power_limit");
    state->memory_clock_hz = field_number(&node, "memory_clock");
    state->throttle_known = field_member(&node, "throttle", JSON_ARRAY).json != NULL;
    state->throttle = read_throttle(&node);
    state->ecc = field_tristate(&node, "ecc");
    state->mig = field_tristate(&node, "mig");
}

static void read_parameter(const struct field *all, const char *name, struct result *result)
{
    const struct field field = {json_object_get(all->json, name), all->reading, all, name, 0};
    if (!field.json || json_is_null(field.json))
        return;
    struct parameter *parameter = &result->parameters[result->parameter_count++];
    field_copy_name(&field, name, parameter->name, sizeof parameter->name);
    if (json_is_string(field.json))
        FIELD_NAME(all, name, parameter->text);
    else
        parameter->number = field_whole(all, name, MOST_EXACT);
}

static int by_parameter_name(const void *first, const void *second)
{
    return strcmp(((const struct parameter *)first)->name,
                  ((const struct parameter *)second)->name);
}

static bool lists(const struct field *parent, const char *key, const char *name)
{
    const struct field names = field_member(parent, key, JSON_ARRAY);
    for (size_t i = 0; i < field_count(&names, MAX_PARAMETERS); i++) {
        const char *listed = json_string_value(field_element(&names, i, JSON_STRING).json);
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

/* The order of an object's members means nothing, so they are sorted, with the seed last. */
static void read_parameters(const struct field *parent, struct result *result)
{
    const struct field all = field_member(parent, "parameters", JSON_OBJECT);
    if (field_count(&all, MAX_PARAMETERS) == 0)
        return;
    for (void *at = json_object_iter(all.json); at; at = json_object_iter_next(all.json, at))
        if (strcmp(json_object_iter_key(at), "seed") != 0)
            read_parameter(&all, json_object_iter_key(at), result);
    SORT(result->parameters, result->parameter_count, by_parameter_name);
    read_parameter(&all, "seed", result);
    for (size_t i = 0; i < result->parameter_count; i++) {
        struct parameter *parameter = &result->parameters[i];
        parameter->is_swept = lists(parent, "swept", parameter->name);
        parameter->is_fitted = lists(parent, "fitted", parameter->name);
    }
}

static void read_metric(const struct field *all, enum metric_kind kind, struct metric *metric)
{
    const struct field node = field_member(all, metric_infos[kind].name, JSON_OBJECT);
    if (!node.json)
        return;
    const struct field unit = field_member(&node, "unit", JSON_STRING);
    if (unit.json && strcmp(json_string_value(unit.json), metric_infos[kind].unit) != 0)
        field_refuse(&unit, "is not the unit that gpugauge(5) gives this metric");
    field_require(&node, "median");
    metric->estimate = read_estimate(&node, "median");
    metric->limit = field_positive(&node, "limit");
    const struct field samples = field_member(&node, "samples", JSON_ARRAY);
    const size_t count = json_array_size(samples.json);
    if (count == 0)
        return;
    metric->samples = calloc(count, sizeof *metric->samples);
    if (!metric->samples)
        field_no_memory(&samples);
    for (size_t i = 0; metric->samples && i < count; i++)
        metric->samples[metric->sample_count++] =
            json_number_value(field_element(&samples, i, JSON_REAL).json);
}

/* As a run orders them: the neutral counters, then the vendor's. */
static int by_counter(const void *first, const void *second)
{
    const char *a = ((const struct counter_result *)first)->name;
    const char *b = ((const struct counter_result *)second)->name;
    enum counter rank_a = COUNTER_COUNT;
    enum counter rank_b = COUNTER_COUNT;
    (void)counter_by_name(a, &rank_a);
    (void)counter_by_name(b, &rank_b);
    return rank_a == rank_b ? strcmp(a, b) : ORDER(rank_a, rank_b);
}

static void read_counters(const struct field *parent, struct variant_result *variant)
{
    const struct field all = field_member(parent, "counters", JSON_OBJECT);
    if (field_count(&all, MOST_COUNTERS) == 0)
        return;
    for (void *at = json_object_iter(all.json); at; at = json_object_iter_next(all.json, at)) {
        const struct field node = field_member(&all, json_object_iter_key(at), JSON_OBJECT);
        struct counter_result *counter = variant_add_counter(variant, "");
        if (!counter) {
            field_no_memory(&node);
            return;
        }
        field_copy_name(&node, node.key, counter->name, sizeof counter->name);
        counter->expected = field_number(&node, "expected");
        counter->low = field_number(&node, "low");
        counter->high = field_number(&node, "high");
        if (!isnan(counter->low) && isnan(counter->high))
            counter->high = INFINITY;
        counter->measured = field_number(&node, "measured");
        FIELD_NAME(&node, "source", counter->source);
        counter->agrees = field_tristate(&node, "agrees");
        const size_t basis = position_among(string_of(&node, "basis"), basis_names, BASIS_COUNT);
        counter->lacks_basis = basis >= BASIS_COUNT;
        counter->basis = (enum basis)(counter->lacks_basis ? 0 : basis);
        counter->advisory = field_tristate(&node, "advisory") == TRISTATE_YES;
    }
    qsort(variant->counters, variant->counter_count, sizeof *variant->counters, by_counter);
}

static void read_series(const struct field *parent, struct variant_result *variant)
{
    const struct field all = field_member(parent, "series", JSON_ARRAY);
    for (size_t i = 0; i < field_count(&all, MOST_MOMENTS); i++) {
        const struct field node = field_element(&all, i, JSON_OBJECT);
        struct moment *moment = APPEND(variant->series, variant->series_count);
        if (!moment) {
            field_no_memory(&node);
            return;
        }
        field_require(&node, "time");
        *moment = (struct moment){.seconds = field_number(&node, "time"),
                                  .value = field_positive(&node, "value"),
                                  .clock_hz = field_number(&node, "clock"),
                                  .temperature = field_number(&node, "temperature"),
                                  .power = field_number(&node, "power"),
                                  .throttle = read_throttle(&node)};
    }
}

static void read_variant(const struct field *node, struct result *result)
{
    struct variant_result *variant = result_add_variant(result, "");
    if (!variant) {
        field_no_memory(node);
        return;
    }
    field_require(node, "name");
    FIELD_NAME(node, "name", variant->name);
    if (result_variant(result, variant->name) != variant)
        field_refuse(node, "has the name of an earlier variant");
    FIELD_PROSE(node, "skipped", variant->skip_reason);
    FIELD_PROSE(node, "unproven", variant->unproven);
    variant->leeway = amount_or_zero(node, "leeway");
    FIELD_NAME(node, "kernel", variant->kernel);
    variant->blocks = field_whole(node, "blocks", MOST_EXACT);
    variant->threads = field_whole(node, "block", MOST_EXACT);
    FIELD_NAME(node, "later_kernels", variant->later_kernels);
    variant->repeats = field_whole(node, "repeats", MOST_REPEATS);
    variant->clock_hz = field_number(node, "clock");
    const struct field discarded = field_member(node, "discarded", JSON_OBJECT);
    for (size_t cause = 0; cause < DISTURBANCE_COUNT; cause++)
        variant->discarded[cause] = field_whole(&discarded, disturbance_names[cause], MOST_EXACT);
    const struct field metrics = field_member(node, "metrics", JSON_OBJECT);
    for (enum metric_kind kind = 0; kind < METRIC_COUNT; kind++)
        read_metric(&metrics, kind, &variant->metrics[kind]);
    const struct field comparison = field_member(node, "comparison", JSON_OBJECT);
    variant->against_first = read_estimate(&comparison, "ratio");
    read_counters(node, variant);
    read_series(node, variant);
}

static void read_finding(const struct field *node, struct result *result)
{
    struct finding *finding = result_add_finding(result, "", "", field_number(node, "value"), "");
    field_require(node, "name");
    FIELD_NAME(node, "subject", finding->subject);
    FIELD_NAME(node, "name", finding->name);
    FIELD_NAME(node, "unit", finding->unit);
    FIELD_NAME(node, "table", finding->table);
    FIELD_PROSE(node, "text", finding->text);
    finding->expected = field_number(node, "expected");
    const size_t better =
        position_among(string_of(node, "better"), direction_names, DIRECTION_COUNT);
    finding->better = better < DIRECTION_COUNT ? (enum direction)better : NO_DIRECTION;
    finding->is_too_slow = field_tristate(node, "too_slow") == TRISTATE_YES;
    /* A verdict of a later version must not pass for a good one. */
    const char *word = string_of(node, "verdict");
    const size_t verdict = position_among(word ? word : "", verdict_names, VERDICT_COUNT);
    finding->verdict = verdict < VERDICT_COUNT ? (enum verdict)verdict : VERDICT_UNKNOWN;
}

static void read_picture(const struct field *node, struct result *result)
{
    const struct field cells = field_member(node, "cells", JSON_ARRAY);
    const size_t count = field_count(&cells, MOST_CELLS);
    const uint32_t columns = (uint32_t)field_whole(node, "columns", MOST_CELLS);
    if (columns == 0 || count == 0 || count % columns != 0) {
        field_refuse(&cells, "must be whole rows of as many cells as there are columns");
        return;
    }
    struct picture *picture = result_add_picture(result, (uint32_t)(count / columns), columns);
    if (!picture) {
        field_no_memory(node);
        return;
    }
    FIELD_PROSE(node, "title", picture->title);
    for (size_t i = 0; i < count; i++) {
        const struct field cell = field_element(&cells, i, JSON_STRING);
        field_copy_name(&cell, cell.json ? json_string_value(cell.json) : "",
                        picture->cells[i].text, sizeof picture->cells[i].text);
    }
    const struct field marked = field_member(node, "marked", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(marked.json); i++) {
        const struct field mark = field_element(&marked, i, JSON_REAL);
        const double cell = json_number_value(mark.json);
        if (cell >= 0 && cell < (double)count)
            picture->cells[(size_t)cell].marked = true;
        else
            field_refuse(&mark, "is not the position of a cell");
    }
}

static void read_each(const struct field *parent, const char *key, size_t most,
                      void (*read)(const struct field *node, struct result *result),
                      struct result *result)
{
    const struct field all = field_member(parent, key, JSON_ARRAY);
    for (size_t i = 0; i < field_count(&all, most); i++) {
        const struct field node = field_element(&all, i, JSON_OBJECT);
        read(&node, result);
    }
}

static void read_conclusions(const struct field *node, struct result *result)
{
    read_each(node, "findings", MOST_FINDINGS, read_finding, result);
    read_each(node, "pictures", MOST_PICTURES, read_picture, result);
    const struct field effect = field_member(node, "effect", JSON_OBJECT);
    result->effect_metric = read_kind(&effect, "metric");
    result->effect = read_estimate(&effect, "ratio");
    const struct field level = field_member(node, "level", JSON_OBJECT);
    FIELD_NAME(&level, "name", result->level.name);
    result->level.cycles = field_positive(&level, "latency");
    result->level.seconds = field_positive(&level, "time");
    result->level.capacity = field_positive(&level, "capacity");
    result->level.reported_capacity = field_positive(&level, "reported_capacity");
    FIELD_PROSE(node, "summary", result->summary);
    FIELD_PROSE(node, "conclusion", result->conclusion);
    FIELD_PROSE(node, "counters_note", result->counters_note);
    FIELD_PROSE(node, "lacking_counters", result->lacking_counters);
}

static void read_result(const struct field *node, struct result *result)
{
    field_require(node, "benchmark");
    FIELD_NAME(node, "benchmark", result->benchmark);
    read_device(node, &result->device);
    read_state(node, &result->state);
    read_parameters(node, result);
    const struct field status = field_member(node, "status", JSON_STRING);
    const size_t position =
        position_among(json_string_value(status.json), status_names, COUNT_OF(status_names));
    if (position < COUNT_OF(status_names))
        result->status = (enum status)position;
    else
        field_refuse(&status, "must be ok, skipped, inconclusive, error or failed");
    FIELD_PROSE(node, "reason", result->reason);
    const size_t culprit =
        position_among(string_of(node, "culprit"), culprit_names, COUNT_OF(culprit_names));
    result->culprit = culprit < COUNT_OF(culprit_names) ? (enum culprit)culprit : CULPRIT_OTHER;
    FIELD_PROSE(node, "doubt", result->doubt);
    result->is_optional = field_tristate(node, "optional") == TRISTATE_YES;
    result->is_old = !field_member(node, "swept", JSON_ARRAY).json;
    result->verified = field_tristate(node, "verified") == TRISTATE_YES;
    result->profiled = field_tristate(node, "profile") == TRISTATE_YES;
    result->validates = field_tristate(node, "validates") == TRISTATE_YES;
    result->headline = read_kind(node, "headline");
    read_each(node, "variants", MOST_VARIANTS, read_variant, result);
    read_conclusions(node, result);
}

/* The date decides which of two runs counts, so one that cannot be understood is refused. */
static void read_date(const struct field *context, struct report *report)
{
    FIELD_NAME(context, "date", report->date);
    const bool is_time =
        !isnan(report_start(report)) && strlen(report->date) == strlen(EXAMPLE_DATE);
    const struct field date = field_member(context, "date", JSON_STRING);
    if (report->date[0] != '\0' && !is_time)
        field_refuse(&date, "must be a time in UTC, such as " EXAMPLE_DATE);
}

static void read_words(const struct field *context, const char *name, struct report *report,
                       bool (*add)(struct report *report, const char *word))
{
    const struct field words = field_member(context, name, JSON_ARRAY);
    for (size_t i = 0; i < field_count(&words, MOST_WORDS); i++) {
        const char *word = json_string_value(field_element(&words, i, JSON_STRING).json);
        if (word && !add(report, word))
            field_no_memory(&words);
    }
}

static void read_context(const struct field *root, struct report *report)
{
    const struct field context = field_member(root, "context", JSON_OBJECT);
    FIELD_NAME(&context, "host", report->host);
    read_date(&context, report);
    FIELD_NAME(&context, "gpugauge", report->version);
    report->interrupted = field_tristate(&context, "interrupted") == TRISTATE_YES;
    const struct field gpus = field_member(&context, "gpus", JSON_OBJECT);
    FIELD_PROSE(&gpus, "asked", report->gpus.asked);
    report->gpus.found = (uint32_t)field_whole(&gpus, "found", UINT32_MAX);
    report->gpus.is_masked = field_tristate(&gpus, "masked") == TRISTATE_YES;
    read_words(&context, "command", report, report_add_command_word);
    read_words(&context, "counters", report, report_add_counter);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an array_map may change the count */
static void *add_bytes(void *bytes, void *items, size_t *count, size_t size)
{
    *(uint64_t *)bytes += (uint64_t)*count * size;
    return items;
}

static bool read_next_result(const struct document *document, const struct field *results,
                             struct result_cursor *cursor, struct report *report)
{
    struct reading *reading = results->reading;
    const size_t index = cursor->index;
    json_t *json = document_next_result(document, cursor, reading->error);
    if (!json)
        return false;
    const struct field node =
        field_typed((struct field){json, reading, results, NULL, index}, JSON_OBJECT);
    struct result *result = report_add_result(report);
    if (result)
        read_result(&node, result);
    else
        field_no_memory(&node);
    json_decref(json);
    return !reading->failed;
}

static bool read_results(const struct document *document, const struct field *results,
                         struct report *report)
{
    struct result_cursor first_dropped = {0};
    uint64_t bytes = 0;
    for (struct result_cursor cursor = {0}; cursor.index < document->result_count;) {
        if (!read_next_result(document, results, &cursor, report))
            return false;
        bytes += sizeof(struct result);
        result_map_arrays(&report->results[report->count - 1], add_bytes, &bytes);
        if (bytes > MOST_MIB_IN_MEMORY * MIB)
            return FAIL(results->reading->error, EXIT_USAGE,
                        "%s: its results need more than %d MiB of memory; split the file",
                        results->reading->path, MOST_MIB_IN_MEMORY);
        if (bytes > MOST_BYTES_ON_TRUST)
            report_drop_last_result(report);
        else
            first_dropped = cursor;
    }
    while (first_dropped.index < document->result_count)
        if (!read_next_result(document, results, &first_dropped, report))
            return false;
    return true;
}

static bool read_report(const struct document *document, struct reading *reading,
                        struct report *report)
{
    json_t *json = document->root;
    const char *format = json_string_value(json_object_get(json, "format"));
    if (!format || strcmp(format, "gpugauge") != 0)
        return FAIL(reading->error, EXIT_USAGE,
                    "%s: is JSON, but no gpugauge result: it lacks \"format\": \"gpugauge\"",
                    reading->path);
    const struct field root = {.json = json, .reading = reading};
    field_require(&root, "version");
    const double version = field_positive(&root, "version");
    if (!reading->failed && version != RESULT_FORMAT_VERSION)
        return FAIL(reading->error, EXIT_USAGE,
                    "%s: has version %g of the format, and this gpugauge reads version %d; use a "
                    "newer gpugauge",
                    reading->path, version, RESULT_FORMAT_VERSION);
    read_context(&root, report);
    field_require(&root, "results");
    const struct field results = field_member(&root, "results", JSON_ARRAY);
    return field_fits(&results, document->result_count, MOST_RESULTS) && !reading->failed &&
           read_results(document, &results, report);
}

bool json_parse_report(const struct input *input, struct report *report, struct error *error)
{
    struct document document;
    struct reading reading = {input->path, error, false};
    const bool done =
        document_parse(input, &document, error) && read_report(&document, &reading, report);
    json_decref(document.root);
    return done;
}

bool json_read_report(const char *path, struct report *report, struct error *error)
{
    struct input input;
    const bool done = input_read(path, &input, error) && json_parse_report(&input, report, error);
    free(input.text);
    return done;
}
