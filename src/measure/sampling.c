#include "measure/sampling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/statistics.h"
#include "base/text.h"
#include "measure/disturbance.h"
#include "measure/figures.h"

enum {
    /* From nine on, the interval no longer rests on the extremes. */
    FEWEST_FOR_PRECISION = 9,
    MOST_FOR_PRECISION = 200,
    /* How many launches may go into each sample that is needed. */
    ATTEMPTS_PER_SAMPLE = 4,
    /* A clock that wanders is at the chosen one only now and then, so it gets more of them. */
    ATTEMPTS_AT_OTHER_CLOCKS = 6,
    /* How many of the clocks that were seen are tried as the one to keep samples at. */
    CLOCK_CANDIDATES = 33,
    TUNING_ROUNDS = 3,
};

/* Sampling stops when the interval reaches no further than this from the median. */
#define PRECISION 0.005

struct series {
    struct sample *all, *kept;
    size_t count, kept_count;
    uint64_t discarded[DISTURBANCE_COUNT];
};

struct sampler {
    struct experiment *experiment;
    struct series series[MAX_VARIANTS];
    size_t capacity;
    double *scratch;
    uint32_t throttle;
    const char *suspicion;
};

/* The launches that choose a shape or a setting warm the chosen one up too. */
static uint64_t launches_to_choose(const struct variant *variant)
{
    return variant->shape_count > 1 || variant->tuning ? TUNING_ROUNDS : 0;
}

static bool warm_up(struct experiment *experiment, struct error *error)
{
    for (uint64_t round = 0; round < experiment->settings->warmups; round++)
        for (size_t i = 0; i < experiment->trial_count; i++) {
            struct sample ignored;
            const struct trial *trial = &experiment->trials[i];
            if (round >= launches_to_choose(trial->variant) &&
                !trial_time(experiment, trial, &ignored, error))
                return false;
        }
    return true;
}

/* Whatever its last launch takes, a shape's median lies between the times of its first two. */
static bool may_be_fastest(double seconds[MAX_SHAPES][TUNING_ROUNDS], size_t shapes, size_t shape)
{
    _Static_assert(TUNING_ROUNDS == 3, "the median is one of three");
    for (size_t other = 0; other < shapes; other++)
        if (fmax(seconds[other][0], seconds[other][1]) < fmin(seconds[shape][0], seconds[shape][1]))
            return false;
    return true;
}

/* These launches only choose; the figure comes from fresh ones, so luck here cannot flatter it. The
 * median decides, since a shape that varies much can have the fastest single launch. */
static bool pick_shape(struct experiment *experiment, struct trial *trial, struct error *error)
{
    const size_t shapes = trial->variant->shape_count;
    if (shapes == 1)
        return true;
    double seconds[MAX_SHAPES][TUNING_ROUNDS] = {{0}};
    struct trial candidate = *trial;
    for (size_t round = 0; round < TUNING_ROUNDS; round++)
        for (candidate.shape = 0; candidate.shape < shapes; candidate.shape++) {
            struct sample sample = {.timing.seconds = INFINITY};
            const bool matters =
                round < TUNING_ROUNDS - 1 || may_be_fastest(seconds, shapes, candidate.shape);
            if (matters && !trial_time(experiment, &candidate, &sample, error))
                return false;
            seconds[candidate.shape][round] = sample.timing.seconds - sample.timing.away_seconds;
        }
    double fastest = INFINITY;
    for (size_t shape = 0; shape < shapes; shape++) {
        const double usual = median_of(seconds[shape], TUNING_ROUNDS).value;
        if (usual < fastest) {
            fastest = usual;
            trial->shape = shape;
        }
    }
    return true;
}

static bool tune(struct experiment *experiment, struct trial *trial, struct error *error)
{
    const struct tuning *tuning = trial->variant->tuning;
    for (size_t round = 0; tuning && round < tuning->rounds; round++) {
        double settings[TUNING_ROUNDS], seconds = 0;
        size_t count = 0;
        /* A launch that outlasts the plan's time for sampling is steady enough alone. */
        while (count < TUNING_ROUNDS && seconds <= experiment->plan->max_seconds) {
            struct sample sample;
            if (!trial_time(experiment, trial, &sample, error))
                return false;
            settings[count++] = tuning->better(trial->setting, &sample.timing);
            seconds = sample.timing.seconds;
        }
        trial->setting = median_of(settings, count).value;
    }
    return true;
}

/* How many samples the poorest of the series [first, end) would keep at a clock. */
static size_t yield_at(const struct series *first, const struct series *end, double clock_hz)
{
    size_t fewest = SIZE_MAX;
    for (const struct series *series = first; series < end; series++) {
        size_t kept = 0;
        for (size_t i = 0; i < series->count; i++)
            kept += sample_disturbance(&series->all[i], clock_hz) == DISTURBANCE_COUNT;
        fewest = (size_t)smaller(fewest, kept);
    }
    return fewest;
}

/* Of the clocks that were seen, the one with the best yield; among equals, the most central. */
static double best_clock_hz(const struct series *first, const struct series *end, double *clocks)
{
    size_t count = 0;
    for (const struct series *series = first; series < end; series++)
        for (size_t i = 0; i < series->count; i++)
            clocks[count++] = series->all[i].timing.clock_after_hz;
    const double median_hz = median_of(clocks, count).value;
    double best_hz = INFINITY;
    size_t best_yield = 0;
    for (size_t i = 0; i < CLOCK_CANDIDATES; i++) {
        const double clock_hz = clocks[i * (count - 1) / (CLOCK_CANDIDATES - 1)];
        const size_t yield = yield_at(first, end, clock_hz);
        if (yield > best_yield ||
            (yield == best_yield && fabs(clock_hz - median_hz) < fabs(best_hz - median_hz))) {
            best_hz = clock_hz;
            best_yield = yield;
        }
    }
    return best_hz;
}

static void keep_at(struct series *series, double clock_hz)
{
    series->kept_count = 0;
    memset(series->discarded, 0, sizeof series->discarded);
    for (size_t i = 0; i < series->count; i++) {
        const enum disturbance cause = sample_disturbance(&series->all[i], clock_hz);
        if (cause == DISTURBANCE_COUNT)
            series->kept[series->kept_count++] = series->all[i];
        else
            series->discarded[cause]++;
    }
}

static void keep_at_one_clock(struct sampler *sampler)
{
    struct series *end = sampler->series + sampler->experiment->trial_count;
    const double clock_hz = best_clock_hz(sampler->series, end, sampler->scratch);
    for (struct series *series = sampler->series; series < end; series++)
        keep_at(series, clock_hz);
}

static void keep_at_own_clocks(struct sampler *sampler)
{
    const struct series *end = sampler->series + sampler->experiment->trial_count;
    for (struct series *series = sampler->series; series < end; series++)
        keep_at(series, best_clock_hz(series, series + 1, sampler->scratch));
}

/* At a limit, a variant that draws more power runs at a lower clock. That is part of its figure,
 * unless the figure goes into a ratio. */
static void sort_out(struct sampler *sampler)
{
    const struct plan *plan = sampler->experiment->plan;
    const bool has_ratio = plan->against_first || plan->provoked_text[0] != '\0';
    if (is_at_limit(sampler->throttle) && !has_ratio)
        keep_at_own_clocks(sampler);
    else
        keep_at_one_clock(sampler);
}

static size_t fewest_samples(const struct settings *settings)
{
    return settings->samples > 0 ? (size_t)smaller(settings->samples, FEWEST_FOR_INTERVAL)
                                 : FEWEST_FOR_INTERVAL;
}

static bool is_precise(const struct sampler *sampler, size_t trial)
{
    const struct series *series = &sampler->series[trial];
    const struct plan *plan = sampler->experiment->plan;
    const struct work *work = &sampler->experiment->trials[trial].variant->work;
    for (size_t i = 0; i < series->kept_count; i++)
        sampler->scratch[i] = sample_figure(work, &series->kept[i], plan->cost);
    const struct estimate cost = median_of(sampler->scratch, series->kept_count);
    return series->kept_count >= MOST_FOR_PRECISION ||
           (series->kept_count >= FEWEST_FOR_PRECISION &&
            fmax(cost.high - cost.value, cost.value - cost.low) <= PRECISION * cost.value);
}

static bool wants_more(const struct sampler *sampler, size_t trial, double elapsed)
{
    const struct settings *settings = sampler->experiment->settings;
    const struct series *series = &sampler->series[trial];
    const size_t fewest = fewest_samples(settings);
    const bool time_given = settings->max_seconds > 0;
    const bool out_of_time =
        elapsed >= (time_given ? settings->max_seconds : sampler->experiment->plan->max_seconds);
    const uint64_t at_other_clocks = series->discarded[DISTURBED_BY_CLOCK];
    const uint64_t attempts =
        series->count - at_other_clocks + at_other_clocks / ATTEMPTS_AT_OTHER_CLOCKS;
    const bool hopeless = attempts >= ATTEMPTS_PER_SAMPLE * (series->kept_count + fewest);
    if (series->count == sampler->capacity || (out_of_time && hopeless))
        return false;
    if (series->kept_count < fewest)
        return true;
    if (settings->samples > 0)
        return series->kept_count < settings->samples && !(time_given && out_of_time);
    return !out_of_time && !is_precise(sampler, trial);
}

/* All variants go on while any needs to, so that each sees the same stretch of time. */
static bool take_samples(struct sampler *sampler, struct error *error)
{
    struct experiment *experiment = sampler->experiment;
    const double start = host_seconds();
    bool more = true;
    for (size_t round = 1, next_look = 1; more; round++) {
        for (size_t i = 0; i < experiment->trial_count; i++) {
            struct series *series = &sampler->series[i];
            struct sample *sample = &series->all[series->count++];
            if (!trial_time(experiment, &experiment->trials[i], sample, error))
                return false;
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each trial has its series */
            sampler->throttle |= sample->throttle;
            if (sample->timing.suspicion)
                sampler->suspicion = sample->timing.suspicion;
        }
        /* A look sorts every sample, so a long series is looked at less and less often. */
        if (round < next_look)
            continue;
        next_look = (size_t)smaller(round + round / 32 + 1, sampler->capacity);
        sort_out(sampler);
        more = false;
        for (size_t i = 0; i < experiment->trial_count; i++)
            more |= wants_more(sampler, i, host_seconds() - start);
    }
    /* Variants that never meet at one clock still have their own figures, though no ratio. */
    for (size_t i = 0; i < experiment->trial_count; i++)
        if (sampler->series[i].kept_count < fewest_samples(experiment->settings)) {
            keep_at_own_clocks(sampler);
            break;
        }
    return true;
}

static bool enough_left(const struct sampler *sampler, size_t trial, struct error *error)
{
    const struct series *series = &sampler->series[trial];
    if (series->kept_count >= fewest_samples(sampler->experiment->settings))
        return true;
    enum disturbance main_cause = 0;
    for (enum disturbance cause = 0; cause < DISTURBANCE_COUNT; cause++)
        if (series->discarded[cause] > series->discarded[main_cause])
            main_cause = cause;
    struct phrase which;
    TEXT_SET(which.text, "%zu of %zu samples", series->count - series->kept_count, series->count);
    return disturbance_fail(which.text, main_cause, sampler->throttle, sampler->suspicion, error);
}

static bool record(struct sampler *sampler, struct result *result, struct error *error)
{
    const struct experiment *experiment = sampler->experiment;
    const uint64_t wanted = experiment->settings->samples;
    result->state.throttle |= sampler->throttle;
    bool recorded = true;
    for (size_t i = 0; i < experiment->trial_count; i++) {
        const struct series *series = &sampler->series[i];
        const struct trial *trial = &experiment->trials[i];
        struct variant_result *variant = &result->variants[trial->position];
        const size_t count = (size_t)smaller(series->kept_count, wanted > 0 ? wanted : SIZE_MAX);
        memcpy(variant->discarded, series->discarded, sizeof variant->discarded);
        recorded = recorded && enough_left(sampler, i, error) &&
                   figures_record(experiment->plan->geometry, &trial->variant->work, series->kept,
                                  count, variant, error);
    }
    return recorded;
}

bool sample_experiment(struct experiment *experiment, struct result *result, struct error *error)
{
    if (!warm_up(experiment, error))
        return false;
    for (size_t i = 0; i < experiment->trial_count; i++)
        if (!pick_shape(experiment, &experiment->trials[i], error) ||
            !tune(experiment, &experiment->trials[i], error))
            return false;

    const size_t capacity =
        ATTEMPTS_PER_SAMPLE * (size_t)larger(experiment->settings->samples, MOST_FOR_PRECISION);
    struct sampler sampler = {
        .experiment = experiment,
        .capacity = capacity,
        .scratch = calloc(capacity * MAX_VARIANTS, sizeof *sampler.scratch),
    };
    struct sample *samples = calloc(2 * capacity * MAX_VARIANTS, sizeof *samples);
    bool sampled = (samples && sampler.scratch) || FAIL_NO_MEMORY(error);
    for (size_t i = 0; sampled && i < experiment->trial_count; i++) {
        sampler.series[i].all = samples + 2 * i * capacity;
        sampler.series[i].kept = sampler.series[i].all + capacity;
    }
    sampled = sampled && take_samples(&sampler, error) && record(&sampler, result, error);
    free(samples);
    free(sampler.scratch);
    return sampled;
}
