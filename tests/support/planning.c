#include "planning.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "measure/suite.h"
#include "result/verdict.h"

static struct run_options options;
static const struct benchmark *benchmark;
static struct plan plan;

const struct run_options *parse_line(const char *line, struct error *error)
{
    static char text[4096];
    char *words[128];
    int count = 0;
    TEXT_SET(text, "%s", line);
    for (char *word = strtok(text, " "); word && count < 127; word = strtok(NULL, " "))
        words[count++] = word;
    words[count] = NULL;
    ck_assert_int_gt(count, 0);
    const struct benchmark *named = benchmark_named(words[0]);
    ck_assert_msg(named || strcmp(words[0], "run") == 0, "no benchmark in '%s'", line);
    return run_options_parse(named, count, words, &options, error) ? &options : NULL;
}

static bool try_points(const struct geometry *geometry, const char *line, struct points *points,
                       struct error *error)
{
    *points = (struct points){.items = NULL};
    return parse_line(line, error) && sweep_points(options.benchmarks[0], &options.sweep, geometry,
                                                   options.settings.variant, points, error);
}

struct points points_of(const struct geometry *geometry, const char *line)
{
    struct points points;
    struct error error;
    ck_assert_msg(try_points(geometry, line, &points, &error), "%s: %s", line, error.message);
    return points;
}

void assert_refused(const struct geometry *geometry, const char *line, const char *part)
{
    struct points points;
    struct error error;
    ck_assert_msg(!try_points(geometry, line, &points, &error), "%s was accepted", line);
    free(points.items);
    ck_assert_int_eq(error.status, EXIT_USAGE);
    assert_holds(error.message, part);
}

struct state *fresh_state(const struct benchmark *owner)
{
    static struct state *state;
    free(state);
    state = calloc(owner->state_bytes + 1, 1);
    ck_assert_ptr_nonnull(state);
    return state;
}

const struct plan *plan_of(const struct geometry *geometry, const char *line)
{
    const struct points points = points_of(geometry, line);
    struct error error;
    benchmark = options.benchmarks[0];
    ck_assert(
        benchmark_plan(benchmark, geometry, points.items, fresh_state(benchmark), &plan, &error));
    free(points.items);
    return &plan;
}

uint64_t planned(const char *option)
{
    for (size_t i = 0; i < benchmark->option_count; i++)
        if (plan.parameters.used[i] && strcmp(benchmark->options[i].name, option) == 0)
            return plan.parameters.value[i];
    ck_abort_msg("the plan uses no --%s", option);
    return 0;
}

const struct variant *planned_variant(const char *name)
{
    size_t i = 0;
    while (i < plan.variant_count && strcmp(plan.variants[i].name, name) != 0)
        i++;
    ck_assert_msg(i < plan.variant_count, "the plan has no variant %s", name);
    return &plan.variants[i];
}

uint64_t planned_checksum(const char *variant)
{
    return benchmark->reference(&plan, (size_t)(planned_variant(variant) - plan.variants));
}

struct prediction predicted(const char *variant, enum counter counter)
{
    const struct prediction prediction = planned_variant(variant)->predictions[counter];
    return prediction.made ? prediction
                           : (struct prediction){.expected = NAN, .low = NAN, .high = NAN};
}

static const struct target *emulator_of(const char *architecture)
{
    static struct targets targets;
    char folder[PATH_MAX];
    const char *programs = getenv("GPUGAUGE_BIN");
    TEXT_SET(folder, "%s/modules", programs ? programs : ".");
    ck_assert_int_eq(setenv("GPUGAUGE_MODULE_DIR", folder, 1), 0);
    struct error error;
    ck_assert_msg(targets_select(BACKEND_EMULATOR, "--device", architecture, &targets, &error),
                  "%s", error.message);
    return &targets.items[0];
}

const struct geometry *emulated(const char *architecture)
{
    static struct geometry geometry;
    geometry = emulator_of(architecture)->device.geometry;
    geometry.free_bytes = geometry.peer_free_bytes = geometry.memory_bytes;
    geometry.has_peer = geometry.peer_is_direct = true;
    return &geometry;
}

static void ignore_point(void *listener, const struct result *result, size_t index, size_t count)
{
    (void)listener, (void)result, (void)index, (void)count;
}

static void ignore_results(void *listener, const struct result *results, size_t count)
{
    (void)listener, (void)results, (void)count;
}

struct report emulate(const char *architecture, const char *line)
{
    return emulate_these(architecture, line, options.benchmarks);
}

struct report emulate_these(const char *architecture, const char *line,
                            const struct benchmark *const *benchmarks)
{
    static const volatile sig_atomic_t never;
    struct error error;
    ck_assert_msg(parse_line(line, &error), "%s: %s", line, error.message);
    options.settings.stop = &never;
    const struct target *target = emulator_of(architecture);
    const struct suite suite = {
        .benchmarks = benchmarks,
        .sweep = &options.sweep,
        .settings = &options.settings,
        .peers = target,
        .peer_count = 1,
        .may_be_own_peer = true,
        .point_starts = ignore_point,
        .benchmark_ends = ignore_results,
    };
    struct report report = {.count = 0};
    ck_assert_msg(suite_run(&suite, target, &report, &error), "%s: %s", line, error.message);
    ck_assert_uint_gt(report.count, 0);
    return report;
}

void assert_emulates(const char *line)
{
    static const char *const architectures[] = {"sm_90", "gfx90a"};
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        struct report report = emulate(architectures[i], line);
        for (const struct result *result = report.results; result < report.results + report.count;
             result++)
            ck_assert_msg(result->status == STATUS_OK && result->verified, "%s on %s: %s", line,
                          architectures[i], result->reason);
        report_free(&report);
    }
}

static void assert_contradicts(const struct result *result, size_t counted, size_t predicting)
{
    const struct variant_result *source = &result->variants[counted];
    struct variant_result *judged = &result->variants[predicting];
    struct readings readings = {.count = 0};
    for (size_t i = 0; i < source->counter_count; i++) {
        readings_want(&readings, source->counters[i].name);
        readings.values[i] = source->counters[i].measured;
    }
    /* A counter that only one of them predicts was not read for the other, and proves nothing. */
    struct counter_result shared[COUNTER_COUNT];
    struct variant_result copy = {.counters = shared};
    for (size_t i = 0; i < judged->counter_count; i++)
        if (!isnan(readings_value(&readings, judged->counters[i].name)))
            shared[copy.counter_count++] = judged->counters[i];
    struct error error;
    ck_assert_msg(!counters_judge(&result->device.geometry, &readings, "test", &copy, &error),
                  "%s: the counts of %s pass for those of %s", result->benchmark, source->name,
                  judged->name);
}

void assert_counters_tell_apart(const char *line)
{
    struct report report = emulate("sm_90", line);
    for (size_t i = 0; i < report.count; i++) {
        ck_assert_msg(report.results[i].status == STATUS_OK, "%s", report.results[i].reason);
        assert_contradicts(&report.results[i], CONTROL, PROVOKED);
        assert_contradicts(&report.results[i], PROVOKED, CONTROL);
    }
    report_free(&report);
}
