#include "measure/counting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "counters/vendor_counter.h"
#include "measure/predictions.h"
#include "result/verdict.h"

/* Counters of the memory system see the whole GPU, a display included. What the kernel itself
 * does repeats, so only a contradiction in every reading counts. */
enum { READINGS_BEFORE_FAILURE = 3, LAUNCHES_THAT_PROVE_SHARING = 2 };

/* A trial that still needs a reading. */
struct range {
    struct experiment *experiment;
    const struct trial *trial;
    struct result *result;
    bool has_neighbour; /* one was seen while it or a later point was timed */
    int readings;
};

struct pass {
    struct station *station;
    const struct settings *settings;
    struct range ranges[MAX_POINTS_IN_A_PASS * MAX_VARIANTS]; /* those of a point side by side */
    size_t count;
    size_t requested; /* the first so many are being read */
    struct readings wanted;
    /* Readings borrow their names, and those in a variant move when one is dropped. */
    char names[MAX_READINGS][COUNTER_NAME_SIZE];
    bool lacking[MAX_READINGS];
    struct result *culprit; /* whose experiment broke the replay off */
};

static struct variant_result *variant_of(const struct range *range)
{
    return &range->result->variants[range->trial->position];
}

static void want_counters(const struct pass *pass, const struct range *range,
                          struct readings *readings)
{
    /* A copy is no kernel, and the counters do not see it. */
    if (variant_of(range)->kernel[0] == '\0')
        return;
    for (size_t i = 0; i < pass->settings->extra_counter_count; i++) {
        const char *name = pass->settings->extra_counters[i].name;
        enum counter id = COUNTER_COUNT;
        struct formula formula;
        if (!counter_by_name(name, &id) ||
            !counter_formula(range->experiment->plan->geometry, id, &formula))
            readings_want(readings, name);
    }
    counters_wanted(range->experiment->plan->geometry, variant_of(range), readings);
}

static bool has_users_value(const struct settings *settings)
{
    bool has_value = false;
    for (size_t i = 0; i < settings->extra_counter_count; i++)
        has_value |= !isnan(settings->extra_counters[i].expected);
    return has_value;
}

static void add_point(struct pass *pass, struct point *point, struct result *result,
                      bool has_neighbour)
{
    struct experiment *experiment = &point->experiment;
    pass->settings = experiment->settings;
    for (size_t i = 0; i < experiment->trial_count; i++) {
        const struct range range = {experiment, &experiment->trials[i], result, has_neighbour, 0};
        struct error error;
        if (variant_of(&range)->kernel[0] != '\0' &&
            !record_user_counters(pass->settings, variant_of(&range), &error))
            result_record_error(result, &error);
        struct readings readings = {.count = 0};
        want_counters(pass, &range, &readings);
        const bool is_unknown = !experiment->plan->geometry->known;
        if (readings.count > 0)
            pass->ranges[pass->count++] = range;
        else if (variant_of(&range)->kernel[0] != '\0')
            TEXT_SET(result->counters_note, "%s %s; name the ones to read with --counter",
                     is_unknown ? "nothing can be predicted for" : "gpugauge knows none of",
                     experiment->plan->geometry->architecture);
        else if (has_users_value(pass->settings))
            TEXT_SET(result->counters_note, "they see only kernels, and %s is a copy by an engine",
                     variant_of(&range)->name);
    }
}

/* Only one point has its buffers at a time, so each pass makes them anew. */
static bool replay(void *context, struct error *error)
{
    struct pass *pass = context;
    for (size_t next = 0; next < pass->requested;) {
        struct experiment *experiment = pass->ranges[next].experiment;
        struct result *result = pass->ranges[next].result;
        /* The device may have been opened anew since the point was timed. */
        experiment->session = pass->station->session;
        experiment->peer_session = pass->station->peer_session;
        bool ran = experiment_begin(experiment, error);
        for (; ran && next < pass->requested && pass->ranges[next].experiment == experiment; next++)
            ran = trial_count(experiment, pass->ranges[next].trial, next, error);
        struct error later; /* the first error is the one to report */
        if (!experiment_end(experiment, ran ? error : &later) || !ran) {
            pass->culprit = result;
            return false;
        }
    }
    return true;
}

/* Someone else's turn disturbs caches, traffic and waits. It adds none of our instructions, and
 * stops no counter. */
static bool neighbour_explains(const struct variant_result *variant)
{
    for (size_t i = 0; i < variant->counter_count; i++) {
        const struct counter_result *counter = &variant->counters[i];
        enum counter id = COUNTER_COUNT;
        const bool disturbable =
            !counter_by_name(counter->name, &id) || counter_infos[id].neighbours_disturb;
        if (counter->agrees == TRISTATE_NO && !counter->advisory &&
            !(counter->measured > 0 && disturbable))
            return false;
    }
    return true;
}

static void withdraw_readings(const struct range *range, const char *why)
{
    struct variant_result *variant = variant_of(range);
    for (size_t i = 0; i < variant->counter_count; i++) {
        variant->counters[i].measured = NAN;
        variant->counters[i].agrees = TRISTATE_UNKNOWN;
        variant->counters[i].source[0] = '\0';
    }
    TEXT_SET(range->result->counters_note, "%s", why);
}

static bool is_lacking(const struct pass *pass, const char *name)
{
    for (size_t i = 0; i < pass->wanted.count; i++)
        if (pass->lacking[i] && strcmp(pass->wanted.names[i], name) == 0)
            return true;
    return false;
}

/* A counter of ours that this chip lacks takes its own prediction along, and no other. */
static void drop_lacking(const struct pass *pass, const struct range *range)
{
    struct variant_result *variant = variant_of(range);
    size_t kept = 0;
    for (size_t i = 0; i < variant->counter_count; i++) {
        const struct variant_result alone = {.counters = &variant->counters[i], .counter_count = 1};
        struct readings needed = {.count = 0};
        counters_wanted(range->experiment->plan->geometry, &alone, &needed);
        size_t at = 0;
        while (at < needed.count && !is_lacking(pass, needed.names[at]))
            at++;
        if (at == needed.count || variant->counters[i].basis == BASIS_USER)
            variant->counters[kept++] = variant->counters[i];
        else if (!strstr(range->result->lacking_counters, variant->counters[i].name))
            TEXT_APPEND(range->result->lacking_counters, "%s%s",
                        range->result->lacking_counters[0] != '\0' ? ", " : "",
                        variant->counters[i].name);
    }
    if (kept == 0 && variant->counter_count > 0)
        TEXT_SET(range->result->counters_note, "this chip has no counter of those predicted");
    variant->counter_count = kept;
}

/* Leaves the ranges that need another reading. */
static void judge_ranges(struct pass *pass, const double *values)
{
    const char *source = pass->station->target.backend->counter_source;
    const size_t count = pass->count;
    pass->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct range range = pass->ranges[i];
        if (i >= pass->requested) {
            pass->ranges[pass->count++] = range;
            continue;
        }
        struct variant_result *variant = variant_of(&range);
        struct readings readings = pass->wanted;
        memcpy(readings.values, &values[i * readings.count], readings.count * sizeof *values);
        drop_lacking(pass, &range);
        struct error contradiction;
        if (!counters_judge(range.experiment->plan->geometry, &readings, source, variant,
                            &contradiction) &&
            !range.result->validates) {
            if (++range.readings < READINGS_BEFORE_FAILURE) {
                pass->ranges[pass->count++] = range;
                continue;
            }
            if (range.has_neighbour && neighbour_explains(variant)) {
                withdraw_readings(&range, "another process or a display is using the GPU, and they "
                                          "count its work too; use an idle GPU");
                continue;
            }
            result_set_status(range.result, STATUS_FAILED, "%s", contradiction.message);
        }
    }
}

static bool check_users_names(const struct pass *pass, struct error *error)
{
    for (size_t i = 0; i < pass->settings->extra_counter_count; i++)
        if (is_lacking(pass, pass->settings->extra_counters[i].name))
            return FAIL(
                error, EXIT_USAGE, "this device has no counter '%s'; %s",
                pass->settings->extra_counters[i].name,
                pass->station->target.device.geometry.emulated
                    ? "gpugauge(7) lists those of the emulator"
                    : "'ncu --query-metrics' lists them, and a name ends in a suffix such as .sum");
    return true;
}

static bool take_readings(struct pass *pass, struct error *error)
{
    pass->wanted.count = 0;
    pass->culprit = NULL;
    memset(pass->lacking, 0, sizeof pass->lacking);
    pass->requested = (size_t)smaller(pass->count, MAX_RANGES);
    for (size_t i = 0; i < pass->requested; i++)
        want_counters(pass, &pass->ranges[i], &pass->wanted);
    for (size_t i = 0; i < pass->wanted.count; i++) {
        TEXT_SET(pass->names[i], "%s", pass->wanted.names[i]);
        pass->wanted.names[i] = pass->names[i];
    }
    double *values = calloc(pass->requested * pass->wanted.count + 1, sizeof *values);
    if (!values)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < pass->requested * pass->wanted.count; i++)
        values[i] = NAN;
    const struct count_request request = {.names = pass->wanted.names,
                                          .name_count = pass->wanted.count,
                                          .range_count = pass->requested,
                                          .replay = replay,
                                          .context = pass,
                                          .lacking = pass->lacking,
                                          .values = values};
    const bool taken =
        pass->station->target.backend->count(pass->station->session, &request, error) &&
        check_users_names(pass, error);
    if (taken)
        judge_ranges(pass, values);
    free(values);
    return taken;
}

/* Its launches count against the GPU in this pass too. */
static bool go_on_without_culprit(struct pass *pass, struct error *error)
{
    result_record_error(pass->culprit, error);
    pass->culprit->verified = false;
    const size_t count = pass->count;
    pass->count = 0;
    for (size_t i = 0; i < count; i++)
        if (pass->ranges[i].result != pass->culprit)
            pass->ranges[pass->count++] = pass->ranges[i];
    if (error->status == EXIT_CHECK_FAILED)
        return true;
    /* A failed launch leaves the context unusable. */
    station_close(pass->station);
    return pass->count == 0 || station_open(pass->station, error);
}

static bool read_all(struct pass *pass, struct error *error)
{
    char *unavailable = pass->station->counters_unavailable;
    const char *why_unread = unavailable;
    bool usable = true;
    if (!pass->station->target.backend->count)
        text_format(unavailable, MESSAGE_SIZE,
                    "this back end reads none itself; use --profile and 'gpugauge judge'");
    while (pass->count > 0 && why_unread[0] == '\0') {
        if (*pass->settings->stop)
            why_unread = "the run was interrupted";
        else if (take_readings(pass, error) || *pass->settings->stop)
            continue;
        else if (error->status == EXIT_NO_GPU)
            text_format(unavailable, MESSAGE_SIZE, "%s", error->message);
        else {
            usable = pass->culprit && go_on_without_culprit(pass, error);
            why_unread = usable ? "" : error->message;
        }
    }
    for (size_t i = 0; i < pass->count; i++)
        withdraw_readings(&pass->ranges[i], why_unread);
    return usable;
}

/* Warps alone say nothing about a figure, so they are not worth a replay of the ranges from `first`
 * on, unless the user asks. */
static bool is_worth_a_replay(const struct pass *pass, size_t first)
{
    bool worth = pass->settings->counters == COUNTERS_REQUIRE ||
                 pass->settings->extra_counter_count > 0 || pass->settings->validated;
    for (size_t i = first; i < pass->count; i++)
        for (enum counter id = 0; id < COUNTER_COUNT; id++)
            worth |= pass->ranges[i].trial->variant->predictions[id].made;
    return worth;
}

static bool any_saw_neighbour(const struct point *points, size_t count)
{
    bool seen = false;
    for (size_t i = 0; i < count; i++)
        seen |= points[i].experiment.shared_launches >= LAUNCHES_THAT_PROVE_SHARING;
    return seen;
}

bool count_points(struct station *station, struct point *points, struct result *results,
                  size_t count, struct error *error)
{
    struct pass pass = {.station = station};
    for (size_t i = 0; i < count;) {
        const size_t first_range = pass.count;
        for (const size_t end = i + count_of_first_benchmark(&results[i], count - i); i < end; i++)
            if (points[i].awaits_counters)
                add_point(&pass, &points[i], &results[i], any_saw_neighbour(&points[i], count - i));
        if (pass.count > first_range && !is_worth_a_replay(&pass, first_range))
            pass.count = first_range;
    }
    const bool usable = pass.count == 0 || read_all(&pass, error);
    for (size_t i = 0; i < count; i++)
        if (results[i].counters_note[0] != '\0' && pass.settings && !*pass.settings->stop &&
            pass.settings->counters == COUNTERS_REQUIRE)
            result_set_status(&results[i], STATUS_ERROR, "counters are required, but %s",
                              results[i].counters_note);
    return usable;
}

void require_a_kernel(struct result *results, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t v = 0; v < results[i].variant_count; v++)
            if (results[i].variants[v].kernel[0] != '\0')
                return;
    for (size_t i = 0; i < count; i++)
        if (results[i].status == STATUS_OK)
            result_set_status(&results[i], STATUS_ERROR,
                              "counters are required, but they see only kernels, and these are "
                              "copies by an engine; copy by kernel, or use --counters=auto");
}
