#include "analysis/judge/judge.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/array.h"
#include "base/text.h"
#include "result/verdict.h"

#define NCU_OPTIONS "--cache-control none --replay-mode application"

struct geometry profiled_geometry(const struct result *result)
{
    struct geometry geometry = result->device.geometry;
    geometry.emulated = false;
    return geometry;
}

static int by_kernel(const void *first, const void *second)
{
    const struct judged_launch *a = first;
    const struct judged_launch *b = second;
    if (a->kernel != b->kernel)
        return ORDER(a->kernel, b->kernel);
    return ORDER(a->order, b->order);
}

static int by_order(const void *first, const void *second)
{
    return ORDER(((const struct judged_launch *)first)->order,
                 ((const struct judged_launch *)second)->order);
}

static bool add_launch(struct judge *judge, struct result *result, struct variant_result *variant,
                       const char *kernel, struct error *error)
{
    struct judged_launch *launch = APPEND(judge->launches, judge->count);
    if (!launch)
        return FAIL_NO_MEMORY(error);
    launch->result = result;
    launch->variant = variant;
    launch->order = judge->count;
    launch->is_later = judge->count > 1 && launch[-1].variant == variant;
    const struct geometry geometry = profiled_geometry(result);
    counters_wanted(&geometry, variant, &launch->readings);
    for (size_t i = 0; i < launch->readings.count; i++)
        if (!dictionary_add(&judge->counters, launch->readings.names[i], error))
            return false;
    const struct word *word = dictionary_add(&judge->kernels, kernel, error);
    if (!word)
        return false;
    launch->name = word->text;
    launch->kernel = word->number;
    return true;
}

/* Of the vendor's counters that a user may name, only these say that they can be added up. */
static bool is_a_sum(const char *name)
{
    enum counter id = COUNTER_COUNT;
    const char *ending = strrchr(name, '.');
    return counter_by_name(name, &id) || (ending && strcmp(ending, ".sum") == 0);
}

static bool add_launches(struct judge *judge, struct result *result, struct variant_result *variant,
                         struct error *error)
{
    const bool has_several = variant->repeats > 1 || variant->later_kernels[0] != '\0';
    for (size_t i = 0; has_several && i < variant->counter_count; i++)
        if (!is_a_sum(variant->counters[i].name))
            return FAIL(error, EXIT_USAGE,
                        "%s of %s has several launches, and %s cannot be added up over them; name "
                        "a counter that ends in .sum",
                        variant->name, result->benchmark, variant->counters[i].name);
    bool done = true;
    for (uint64_t round = 0; done && round < larger(variant->repeats, 1); round++) {
        char names[sizeof variant->later_kernels];
        TEXT_SET(names, "%s", variant->later_kernels);
        done = add_launch(judge, result, variant, variant->kernel, error);
        for (const char *name = strtok(names, " "); done && name; name = strtok(NULL, " "))
            done = add_launch(judge, result, variant, name, error);
    }
    return done;
}

bool result_is_judged(const struct result *result)
{
    if (!result->profiled || !result->verified)
        return false;
    for (size_t v = 0; v < result->variant_count; v++)
        for (size_t i = 0; i < result->variants[v].counter_count; i++)
            if (!isnan(result->variants[v].counters[i].measured))
                return true;
    /* With the right output and no times, only missing counters can have given it these. */
    return result->status == STATUS_FAILED || result->status == STATUS_INCONCLUSIVE ||
           (result->validates && result->finding_count > 0);
}

/* Readings and verdicts are overwritten anyway, but a status can only get worse. */
static void forget_status(struct result *result)
{
    result->status = STATUS_OK;
    result->reason[0] = '\0';
    if (result->validates) {
        result->finding_count = 0;
        result->conclusion[0] = '\0';
    }
}

bool judge_begin(struct judge *judge, const char *path, struct report *report, struct error *error)
{
    for (size_t i = 0; i < report->count; i++) {
        struct result *result = &report->results[i];
        if (result_is_judged(result))
            forget_status(result);
        for (size_t v = 0; v < result->variant_count; v++) {
            if (result->variants[v].kernel[0] == '\0')
                continue;
            if (!result->profiled)
                return FAIL(error, EXIT_USAGE,
                            "%s: was not made with --profile, so its launches cannot be matched",
                            path);
            if (!add_launches(judge, result, &result->variants[v], error))
                return false;
        }
    }
    SORT(judge->launches, judge->count, by_kernel);
    return judge->counters.count > 0 ||
           FAIL(error, EXIT_INCONCLUSIVE,
                "%s: predicts no counter that a profiler reads, so there is nothing to judge",
                path);
}

static int by_launch(const void *first, const void *second)
{
    const struct profile_cell *a = first;
    const struct profile_cell *b = second;
    const int orders[] = {ORDER(a->table, b->table), ORDER(a->kernel, b->kernel),
                          ORDER(a->launch, b->launch), ORDER(a->counter, b->counter),
                          ORDER(a->process, b->process)};
    for (size_t i = 0; i < sizeof orders / sizeof orders[0]; i++)
        if (orders[i] != 0)
            return orders[i];
    return ORDER(a->line, b->line);
}

/* rocprofv3 may give a row per hardware instance, and perf one per interval or CPU. */
static void add_up_parts(struct profile *profile)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->count; i++) {
        struct profile_cell cell = profile->cells[i];
        struct profile_cell *sum = kept > 0 ? &profile->cells[kept - 1] : NULL;
        cell.line = sum ? sum->line : cell.line;
        if (sum && cell.is_part && by_launch(sum, &cell) == 0) {
            sum->value += cell.value;
            sum->rounding += cell.rounding;
        } else {
            profile->cells[kept++] = profile->cells[i];
        }
    }
    profile->count = kept;
}

static bool take_cell(const struct judge *judge, const char *path, const struct profile_cell *cell,
                      struct judged_launch *launch, struct error *error)
{
    const double threads = (double)launch->variant->blocks * (double)launch->variant->threads;
    if (!launch->is_later && threads > 0 && cell->threads > 0 && cell->threads != threads)
        return FAIL(error, EXIT_USAGE,
                    "%s: line %zu: %s has %s threads here and %s in the result; both files must "
                    "come from the same command",
                    path, cell->line, launch->name, format_number(cell->threads).text,
                    format_number(threads).text);
    struct readings *readings = &launch->readings;
    for (size_t i = 0; i < readings->count; i++) {
        const struct word *counter = dictionary_find(&judge->counters, readings->names[i]);
        if (!counter || counter->number != cell->counter)
            continue;
        if (fabs(readings->values[i] - cell->value) > launch->roundings[i] + cell->rounding)
            return FAIL(error, EXIT_USAGE,
                        "%s: line %zu: %s of %s already has another reading; judge one run of the "
                        "profiler at a time",
                        path, cell->line, readings->names[i], launch->name);
        if (isnan(readings->values[i]) || cell->rounding < launch->roundings[i]) {
            readings->values[i] = cell->value;
            launch->roundings[i] = cell->rounding;
            launch->caches[i] = cell->caches;
        }
    }
    return true;
}

/* The cells of one kernel in one table. Its launches are matched in order. */
static bool take_kernel(struct judge *judge, const char *path, const char *source,
                        const struct profile_cell *cells, size_t count, struct error *error)
{
    struct judged_launch *launch = judge->launches;
    size_t recorded = 0;
    for (size_t i = judge->count; i-- > 0;)
        if (cells->kernel == ANY_KERNEL || cells->kernel == judge->launches[i].kernel) {
            launch = &judge->launches[i];
            recorded++;
        }
    size_t seen = 1;
    for (size_t i = 1; i < count; i++)
        seen += cells[i].launch != cells[i - 1].launch;
    if (seen != recorded && cells->kernel == ANY_KERNEL)
        return FAIL(error, EXIT_USAGE,
                    "%s: perf counts a whole process, and the result has %zu launches; profile one "
                    "point of one benchmark, with --variant",
                    path, recorded);
    if (seen != recorded)
        return FAIL(error, EXIT_USAGE,
                    "%s: the launches of %s number %zu here and %zu in the result; both files must "
                    "come from the same command, with --profile",
                    path, launch->name, seen, recorded);
    for (size_t i = 0; i < count; i++) {
        launch += i > 0 && cells[i].launch != cells[i - 1].launch;
        launch->source = source;
        if (!take_cell(judge, path, &cells[i], launch, error))
            return false;
    }
    return true;
}

bool judge_take_profile(struct judge *judge, const struct input *input, struct error *error)
{
    struct profile profile = {
        .kernels = &judge->kernels, .counters = &judge->counters, .collected = &judge->collected};
    bool done = profile_parse(input, &profile, error);
    if (done && profile.count == 0 && strcmp(profile.source, "perf") != 0)
        done = FAIL(error, EXIT_USAGE,
                    "%s: has no launch of %s or of the result's other kernels; both files must "
                    "come from the same command",
                    input->path, judge->launches[0].name);
    SORT(profile.cells, profile.count, by_launch);
    add_up_parts(&profile);
    const struct profile_cell *cells = profile.cells;
    for (size_t first = 0, end = 0; done && first < profile.count; first = end) {
        while (end < profile.count && cells[end].table == cells[first].table &&
               cells[end].kernel == cells[first].kernel)
            end++;
        done = take_kernel(judge, input->path, profile.source, &cells[first], end - first, error);
    }
    free(profile.cells);
    return done;
}

/* How far the rounding of the readings can move a counter. */
static double rounding_of(const struct judged_launch *launch, const struct geometry *geometry,
                          const struct counter_result *counter)
{
    struct formula formula;
    if (!recorded_formula(geometry, counter, &formula))
        return 0;
    double reach = 0;
    for (size_t i = 0; i < launch->readings.count; i++) {
        if (launch->roundings[i] == 0)
            continue;
        struct readings moved = launch->readings;
        moved.values[i] += launch->roundings[i];
        reach += fabs(formula_value(&formula, &moved) - counter->measured);
    }
    return reach;
}

/* Withdraws each verdict that could be different with more digits. Returns one such counter that
 * could have failed the result, or NULL. */
static const struct counter_result *withdraw_undecided(const struct judged_launch *launch,
                                                       const struct geometry *geometry)
{
    const struct counter_result *undecided = NULL;
    for (size_t i = 0; i < launch->variant->counter_count; i++) {
        struct counter_result *counter = &launch->variant->counters[i];
        const double reach = rounding_of(launch, geometry, counter);
        const double least = fmax(counter->measured - reach, 0);
        const double most = counter->measured + reach;
        if (reach > 0 && least <= counter->high && most >= counter->low &&
            (least < counter->low || most > counter->high)) {
            counter->agrees = TRISTATE_UNKNOWN;
            undecided = counter->advisory ? undecided : counter;
        }
    }
    return undecided;
}

static struct readings readings_for(const struct geometry *geometry,
                                    const struct counter_result *counter)
{
    struct readings needed = {.count = 0};
    struct formula formula;
    if (recorded_formula(geometry, counter, &formula))
        readings_want_formula(&needed, &formula);
    return needed;
}

/* One of the vendor's counters behind `counter` that no profile names, or NULL. */
static const char *uncollected_part(const struct judge *judge, const struct geometry *geometry,
                                    const struct counter_result *counter)
{
    const struct readings needed = readings_for(geometry, counter);
    for (size_t i = 0; !judge->asked_for_all && i < needed.count; i++)
        if (!dictionary_find(&judge->collected, needed.names[i]))
            return needed.names[i];
    return NULL;
}

/* Traffic and waits depend on what the caches hold. What follows from the program does not. */
static enum cache_state caches_behind(const struct judged_launch *launch,
                                      const struct geometry *geometry,
                                      const struct counter_result *counter)
{
    enum counter id = COUNTER_COUNT;
    enum cache_state worst = CACHES_KEPT;
    if (!counter_by_name(counter->name, &id) || !counter_infos[id].neighbours_disturb ||
        counter_infos[id].basis == BASIS_PROGRAM || isnan(counter->measured))
        return worst;
    const struct readings needed = readings_for(geometry, counter);
    for (size_t i = 0; i < launch->readings.count; i++)
        for (size_t n = 0; n < needed.count; n++)
            if (strcmp(launch->readings.names[i], needed.names[n]) == 0 &&
                launch->caches[i] > worst)
                worst = launch->caches[i];
    return worst;
}

/* Withdraws the verdict if the way in which the profiler was run explains it. */
static bool is_excused(const struct judge *judge, const struct judged_launch *launch,
                       const struct geometry *geometry, struct counter_result *counter)
{
    const char *uncollected = uncollected_part(judge, geometry, counter);
    if (uncollected)
        result_set_status(launch->result, STATUS_INCONCLUSIVE,
                          "the profiler did not collect %s; use the command that --profile prints",
                          uncollected);
    else if (counter->agrees == TRISTATE_NO && !counter->advisory &&
             caches_behind(launch, geometry, counter) == CACHES_DISTURBED)
        result_set_status(launch->result, STATUS_INCONCLUSIVE,
                          "%s of %s depends on what earlier kernels left in the caches, and ncu's "
                          "log does not show that it kept this; run ncu with " NCU_OPTIONS,
                          counter->name, launch->variant->name);
    else
        return false;
    counter->agrees = TRISTATE_UNKNOWN;
    counter->advisory = basis_is_advisory(counter->basis, geometry);
    return true;
}

/* Judges each counter alone, so that the message never names one whose verdict was withdrawn. */
static void name_contradiction(const struct judge *judge, const struct judged_launch *launch,
                               const struct geometry *geometry, const char *source)
{
    for (size_t i = 0; i < launch->variant->counter_count; i++) {
        struct variant_result alone = *launch->variant;
        alone.counters += i;
        alone.counter_count = 1;
        if (is_excused(judge, launch, geometry, alone.counters))
            continue;
        const char *hint = caches_behind(launch, geometry, alone.counters) == CACHES_UNTOLD
                               ? "make sure that ncu ran with " NCU_OPTIONS
                               : amd_zero_hint(geometry, &launch->readings);
        struct error cause;
        if (isnan(alone.counters->low) && isnan(alone.counters->measured))
            result_set_status(launch->result, STATUS_FAILED, "the counter %s is missing for %s",
                              alone.counters->name, alone.name);
        if (alone.counters->agrees == TRISTATE_NO &&
            !counters_judge(geometry, &launch->readings, source, &alone, &cause))
            result_set_status(launch->result, STATUS_FAILED, "%s%s%s", cause.message,
                              hint ? "; " : "", hint ? hint : "");
    }
}

/* For a result of validate, the proof gives the statuses, counter by counter. */
static void withdraw_unread(const struct judge *judge, const struct judged_launch *launch,
                            const struct geometry *geometry)
{
    for (size_t i = 0; i < launch->variant->counter_count; i++) {
        struct counter_result *counter = &launch->variant->counters[i];
        if (!launch->source || uncollected_part(judge, geometry, counter))
            counter->agrees = TRISTATE_UNKNOWN;
    }
}

static void conclude_launch(const struct judge *judge, const struct judged_launch *launch)
{
    const struct geometry geometry = profiled_geometry(launch->result);
    const char *source = launch->source ? launch->source : "";
    struct error first_cause;
    (void)counters_judge(&geometry, &launch->readings, source, launch->variant, &first_cause);
    const struct counter_result *undecided = withdraw_undecided(launch, &geometry);
    if (launch->result->validates) {
        withdraw_unread(judge, launch, &geometry);
        return;
    }
    if (undecided)
        result_set_status(launch->result, STATUS_INCONCLUSIVE,
                          "the profile has too few digits to judge %s of %s; use the profiler's "
                          "own file, and give ncu --print-units base",
                          undecided->name, launch->variant->name);
    name_contradiction(judge, launch, &geometry, source);
}

/* The launches of a variant want the same counters, in the same order. */
static void add_readings(struct judged_launch *sum, const struct judged_launch *later)
{
    for (size_t i = 0; i < sum->readings.count; i++) {
        sum->readings.values[i] += later->readings.values[i];
        sum->roundings[i] += later->roundings[i];
        sum->caches[i] = later->caches[i] > sum->caches[i] ? later->caches[i] : sum->caches[i];
    }
}

void judge_conclude(struct judge *judge)
{
    SORT(judge->launches, judge->count, by_order);
    for (size_t i = 0; i < judge->count;) {
        struct judged_launch *first = &judge->launches[i++];
        while (i < judge->count && judge->launches[i].is_later)
            add_readings(first, &judge->launches[i++]);
        first->result->summary[0] = '\0';
        conclude_launch(judge, first);
    }
}

void judge_free(struct judge *judge)
{
    dictionary_free(&judge->kernels);
    dictionary_free(&judge->counters);
    dictionary_free(&judge->collected);
    free(judge->launches);
}
