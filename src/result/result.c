#include "result/result.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "base/text.h"

#define METRIC_INFO(constant, ...) [constant] = {__VA_ARGS__},
const struct metric_info metric_infos[METRIC_COUNT] = {METRICS(METRIC_INFO)};

const char *const provoked_and_control[] = {"provoked", "control", NULL};
const char *const verdict_names[] = {"", "pass", "note", "unknown", "fail"};
const char *const direction_names[] = {"", "lower", "higher"};
const char *const status_names[] = {"ok", "skipped", "inconclusive", "error", "failed"};
const char *const culprit_names[] = {"", "gpu", "neighbour"};
const char *const disturbance_names[] = {"other_process", "throttled", "clock_change",
                                         "late_launch"};
const char *const vendor_names[] = {"", "nvidia", "amd"};
const char *const throttle_names[] = {"power_cap", "thermal", "hardware", "clock_setting"};

struct result *report_add_result(struct report *report)
{
    if (report->count == report->capacity) {
        const size_t capacity = 2 * report->capacity + 8;
        struct result *results = reallocarray(report->results, capacity, sizeof *results);
        if (!results)
            return NULL;
        report->results = results;
        report->capacity = capacity;
    }
    struct result *result = &report->results[report->count++];
    *result = (struct result){
        .state = no_gpu_state, .effect = no_estimate, .level = {"", NAN, NAN, NAN, NAN}};
    return result;
}

static void clear_figures(struct variant_result *variant)
{
    for (size_t kind = 0; kind < METRIC_COUNT; kind++) {
        free(variant->metrics[kind].samples);
        variant->metrics[kind] = (struct metric){.estimate = no_estimate, .limit = NAN};
    }
    variant->against_first = no_estimate;
}

struct variant_result *result_add_variant(struct result *result, const char *name)
{
    struct variant_result *variant = APPEND(result->variants, result->variant_count);
    if (!variant)
        return NULL;
    *variant = (struct variant_result){.clock_hz = NAN};
    TEXT_SET(variant->name, "%s", name);
    clear_figures(variant);
    return variant;
}

struct counter_result *variant_add_counter(struct variant_result *variant, const char *name)
{
    struct counter_result *counter = APPEND(variant->counters, variant->counter_count);
    if (!counter)
        return NULL;
    *counter = (struct counter_result){.expected = NAN, .low = NAN, .high = NAN, .measured = NAN};
    TEXT_SET(counter->name, "%s", name);
    return counter;
}

struct picture *result_add_picture(struct result *result, uint32_t rows, uint32_t columns)
{
    struct picture_cell *cells = reallocarray(NULL, rows, columns * sizeof *cells);
    struct picture *picture = cells ? APPEND(result->pictures, result->picture_count) : NULL;
    if (!picture) {
        free(cells);
        return NULL;
    }
    memset(cells, 0, (size_t)rows * columns * sizeof *cells);
    *picture = (struct picture){.rows = rows, .columns = columns, .cells = cells};
    return picture;
}

struct finding *result_add_finding(struct result *result, const char *subject, const char *name,
                                   double value, const char *unit)
{
    static _Thread_local struct finding discarded;
    struct finding *finding = APPEND(result->findings, result->finding_count);
    if (!finding) {
        result_set_status(result, STATUS_ERROR, "the host is out of memory");
        finding = &discarded;
    }
    *finding = (struct finding){.value = value, .expected = NAN};
    TEXT_SET(finding->subject, "%s", subject);
    TEXT_SET(finding->name, "%s", name);
    TEXT_SET(finding->unit, "%s", unit);
    return finding;
}

struct finding *result_add_cell(struct result *result, const char *table, const char *subject,
                                const char *name, double value, const char *unit)
{
    struct finding *cell = result_add_finding(result, subject, name, value, unit);
    TEXT_SET(cell->table, "%s", table);
    return cell;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): APPEND raises the count */
static bool add_word(char ***words, size_t *count, const char *word)
{
    char *copy = strdup(word);
    char **added = copy ? APPEND(*words, *count) : NULL;
    if (added)
        *added = copy;
    else
        free(copy);
    return added != NULL;
}

bool report_add_command_word(struct report *report, const char *word)
{
    return add_word(&report->command, &report->command_count, word);
}

bool report_add_counter(struct report *report, const char *pattern)
{
    return add_word(&report->counters, &report->counter_count, pattern);
}

#define MAP(items, count) ((items) = map(context, (items), &(count), sizeof *(items)))

void result_map_arrays(struct result *result, array_map *map, void *context)
{
    MAP(result->variants, result->variant_count);
    for (size_t i = 0; i < result->variant_count; i++) {
        struct variant_result *variant = &result->variants[i];
        for (size_t kind = 0; kind < METRIC_COUNT; kind++)
            MAP(variant->metrics[kind].samples, variant->metrics[kind].sample_count);
        MAP(variant->counters, variant->counter_count);
        MAP(variant->series, variant->series_count);
    }
    MAP(result->findings, result->finding_count);
    MAP(result->pictures, result->picture_count);
    for (size_t i = 0; i < result->picture_count; i++) {
        size_t cells = (size_t)result->pictures[i].rows * result->pictures[i].columns;
        MAP(result->pictures[i].cells, cells);
    }
}

/* The copy has the room that APPEND expects of an array of its length. */
static void *copy_array(void *has_failed, void *items, size_t *count, size_t size)
{
    void *copy = *count > 0 ? calloc(2 * *count, size) : NULL;
    if (copy)
        return memcpy(copy, items, *count * size);
    *(bool *)has_failed |= *count > 0;
    *count = 0;
    return NULL;
}

struct result *report_add_copy(struct report *report, const struct result *original)
{
    struct result *copy = report_add_result(report);
    if (!copy)
        return NULL;
    bool has_failed = false;
    *copy = *original;
    result_map_arrays(copy, copy_array, &has_failed);
    if (has_failed)
        report_drop_last_result(report);
    return has_failed ? NULL : copy;
}

void report_drop_last_result(struct report *report)
{
    struct result *result = &report->results[--report->count];
    result_withhold_figures(result);
    for (size_t i = 0; i < result->variant_count; i++) {
        free(result->variants[i].counters);
        free(result->variants[i].series);
    }
    free(result->variants);
    free(result->findings);
    for (size_t i = 0; i < result->picture_count; i++)
        free(result->pictures[i].cells);
    free(result->pictures);
}

void report_free(struct report *report)
{
    while (report->count > 0)
        report_drop_last_result(report);
    free(report->results);
    for (size_t i = 0; i < report->command_count; i++)
        free(report->command[i]);
    free(report->command);
    for (size_t i = 0; i < report->counter_count; i++)
        free(report->counters[i]);
    free(report->counters);
    memset(report, 0, sizeof *report);
}

const struct variant_result *result_variant(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->variant_count; i++)
        if (strcmp(result->variants[i].name, name) == 0)
            return &result->variants[i];
    return NULL;
}

double result_figure(const struct result *result, const char *variant, enum metric_kind kind)
{
    const struct variant_result *found = result_variant(result, variant);
    return found ? found->metrics[kind].estimate.value : NAN;
}

double result_proven_figure(const struct result *result, const char *variant, enum metric_kind kind)
{
    const struct variant_result *found = result_variant(result, variant);
    return result->status == STATUS_OK && found && found->unproven[0] == '\0'
               ? found->metrics[kind].estimate.value
               : NAN;
}

double usual_clock_hz(const struct result *results, size_t count)
{
    size_t variants = 0;
    for (size_t i = 0; i < count; i++)
        variants += results[i].variant_count;
    double *clocks = calloc(variants + 1, sizeof *clocks);
    if (!clocks)
        return NAN;
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t v = 0; v < results[i].variant_count; v++)
            if (!isnan(results[i].variants[v].clock_hz))
                clocks[known++] = results[i].variants[v].clock_hz;
    /* Of an even number, take a clock that was seen and not a mean. median_of has sorted them. */
    const double clock_hz = isnan(median_of(clocks, known).value) ? NAN : clocks[known / 2];
    free(clocks);
    return clock_hz;
}

const struct parameter *result_parameter(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->parameter_count; i++)
        if (strcmp(result->parameters[i].name, name) == 0)
            return &result->parameters[i];
    return NULL;
}

bool device_is_absent(const struct device *device)
{
    return device->name[0] == '\0' ||
           (device->uuid[0] == '\0' && device->pci[0] == '\0' && device->geometry.units == 0);
}

struct identity device_identity(const struct device *device)
{
    struct identity identity = {"none"};
    if (device->uuid[0] != '\0' || device->pci[0] != '\0')
        TEXT_SET(identity.text, "%s", device->uuid[0] != '\0' ? device->uuid : device->pci);
    else if (device->geometry.emulated && device->geometry.architecture[0] != '\0')
        TEXT_SET(identity.text, "%s", device->geometry.architecture);
    else if (device->name[0] != '\0')
        TEXT_SET(identity.text, "%s-%" PRIu32, device->backend, device->index);
    return identity;
}

void result_set_status(struct result *result, enum status status, const char *format, ...)
{
    if (status <= result->status)
        return;
    result->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->reason, sizeof result->reason, format, arguments);
    va_end(arguments);
}

void result_withhold_figures(struct result *result)
{
    for (size_t i = 0; i < result->variant_count; i++)
        clear_figures(&result->variants[i]);
    result->effect = no_estimate;
    result->summary[0] = result->conclusion[0] = '\0';
}

bool result_is_unproven(const struct result *result)
{
    for (size_t i = 0; i < result->variant_count; i++)
        if (result->variants[i].unproven[0] != '\0')
            return true;
    return false;
}

bool results_share_device(const struct result *a, const struct result *b)
{
    return strcmp(device_identity(&a->device).text, device_identity(&b->device).text) == 0;
}

size_t count_of_first_benchmark(const struct result *results, size_t count)
{
    size_t same = 0;
    while (same < count && strcmp(results[same].benchmark, results->benchmark) == 0)
        same++;
    return same;
}

bool exceeds_limit(enum metric_kind kind, const struct metric *metric, double clock_doubt)
{
    /* A figure per cycle is only as exact as the measured clock. */
    const double margin =
        metric_infos[kind].form == FORM_PER_CYCLE_AND_UNIT ? 0.002 + clock_doubt : 0;
    return metric->estimate.value > metric->limit * (1 + margin);
}

int ratio_sign(double ratio)
{
    return (ratio > 1.05) - (ratio < 0.95);
}

const char *effect_verdict(double ratio)
{
    static const char *const verdicts[] = {"reversed", "absent", "present"};
    return verdicts[ratio_sign(ratio) + 1];
}

const char *speed_verdict(double time_ratio)
{
    static const char *const verdicts[] = {"faster", "equivalent", "slower"};
    return verdicts[ratio_sign(time_ratio) + 1];
}

double report_start(const struct report *report)
{
    struct tm utc = {0};
    const char *end = strptime(report->date, "%Y-%m-%dT%H:%M:%SZ", &utc);
    return end && *end == '\0' ? (double)timegm(&utc) : NAN;
}

enum exit_status report_exit_status(const struct report *report)
{
    static const enum exit_status exits[] = {
        [STATUS_OK] = EXIT_OK,
        [STATUS_SKIPPED] = EXIT_OK,
        [STATUS_INCONCLUSIVE] = EXIT_INCONCLUSIVE,
        [STATUS_ERROR] = EXIT_CANNOT_RUN,
        [STATUS_FAILED] = EXIT_CHECK_FAILED,
    };
    enum status gravest = STATUS_OK;
    bool all_skipped = true;
    for (size_t i = 0; i < report->count; i++) {
        const enum status status = report->results[i].status;
        gravest = status > gravest ? status : gravest;
        all_skipped &= status == STATUS_SKIPPED;
    }
    return all_skipped ? EXIT_NO_GPU : exits[gravest];
}
