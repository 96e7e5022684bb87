#include "measure/point.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "measure/figures.h"
#include "measure/predictions.h"
#include "measure/sampling.h"
#include "measure/series.h"

void record_parameters(const struct benchmark *benchmark, const struct parameters *parameters,
                       struct result *result)
{
    result->point = *parameters;
    for (size_t i = 0; i < benchmark->option_count; i++) {
        const struct option_spec *option = &benchmark->options[i];
        const uint64_t value = parameters->value[i];
        if (!parameters->used[i])
            continue;
        struct parameter *parameter = &result->parameters[result->parameter_count++];
        TEXT_SET(parameter->name, "%s", option->name);
        parameter->is_size = option->type == OPTION_SIZE;
        parameter->is_swept = parameters->swept[i];
        parameter->is_fitted = parameters->fitted[i];
        parameter->number = option->choices || option->type == OPTION_TEXT ? 0 : value;
        if (option->type == OPTION_TEXT)
            TEXT_SET(parameter->text, "%s", parameters->text[i]);
        for (size_t choice = 0; option->choices && option->choices[choice]; choice++)
            if (option->type == OPTION_SET ? value >> choice & 1 : value == choice)
                TEXT_APPEND(parameter->text, "%s%s", parameter->text[0] != '\0' ? "," : "",
                            option->choices[choice]);
    }
    result->parameters[result->parameter_count++] =
        (struct parameter){.name = "seed", .number = parameters->seed};
}

static bool choose_trials(struct experiment *experiment, struct result *result, struct error *error)
{
    const struct plan *plan = experiment->plan;
    const char *named = experiment->settings->variant;
    const char *wanted = named ? named : plan->parameters.variant;
    for (size_t i = 0; i < plan->variant_count; i++) {
        const struct variant *variant = &plan->variants[i];
        if (wanted && strcasecmp(wanted, variant->name) != 0)
            continue;
        struct variant_result *entry = result_add_variant(result, variant->name);
        if (!entry)
            return FAIL_NO_MEMORY(error);
        if (variant->skip_reason) {
            TEXT_SET(entry->skip_reason, "%s", variant->skip_reason);
            continue;
        }
        experiment->trials[experiment->trial_count++] =
            (struct trial){.variant = variant,
                           .setting = variant->tuning ? variant->tuning->start : 0,
                           .position = result->variant_count - 1};
        entry->leeway = variant->leeway;
        entry->keeps_dram_busy = variant->work.keeps_dram_busy;
        TEXT_SET(entry->unproven, "%s", variant->unproven ? variant->unproven : "");
    }
    if (experiment->trial_count > 0)
        return true;
    const char *why = result->variant_count > 0 ? result->variants[0].skip_reason
                                                : "these options have no such variant";
    for (size_t i = 1; i < result->variant_count; i++)
        if (strcmp(result->variants[i].skip_reason, result->variants[0].skip_reason) != 0)
            why = "no variant can run on this GPU; each has its own reason";
    return FAIL(error, EXIT_NO_GPU, "%s", why);
}

/* A profiler gets one launch of each variant; the emulator checks every shape. */
static bool run_untimed(struct experiment *experiment, struct error *error)
{
    for (size_t i = 0; i < experiment->trial_count; i++) {
        struct trial trial = experiment->trials[i];
        const size_t shapes = experiment->settings->profile ? 1 : trial.variant->shape_count;
        for (trial.shape = 0; trial.shape < shapes; trial.shape++)
            if (!trial_run(experiment, &trial, error))
                return false;
    }
    return true;
}

static bool reads_counters(const struct settings *settings)
{
    return !settings->profile && settings->counters != COUNTERS_OFF;
}

static bool record_launches(const struct experiment *experiment, struct result *result,
                            struct error *error)
{
    for (size_t i = 0; i < experiment->trial_count; i++) {
        const struct trial *trial = &experiment->trials[i];
        const struct step *step = &trial->variant->shapes[trial->shape];
        struct variant_result *variant = &result->variants[trial->position];
        TEXT_SET(variant->kernel, "%s", step->kind == STEP_KERNEL ? step->name : "");
        const struct steps *beside = &trial->variant->beside;
        for (const struct step *later = beside->items; later < beside->items + beside->count;
             later++)
            if (later->kind == STEP_KERNEL)
                TEXT_JOIN(variant->later_kernels, " ", "%s", later->name);
        variant->repeats = trial->variant->work.manner.repeats;
        variant->setting = trial->setting;
        variant->blocks = step->blocks;
        variant->threads = step->threads;
        if (result->validates
                ? !record_vendor_predictions(experiment, trial, variant, error)
                : !record_predictions(experiment->plan->geometry, trial, variant, error))
            return false;
        /* A profiler's readings come later, and need a place. */
        if (!reads_counters(experiment->settings) && step->kind == STEP_KERNEL &&
            !record_user_counters(experiment->settings, variant, error))
            return false;
    }
    return true;
}

static bool conduct(struct experiment *experiment, struct result *result, struct error *error)
{
    const struct settings *settings = experiment->settings;
    const struct plan *plan = experiment->plan;
    experiment_find_references(experiment);
    const bool has_clock = experiment->backend->time && !settings->profile;
    const bool timed = has_clock && !experiment->benchmark->about.is_untimed;
    const bool ran = has_clock && series_seconds(experiment) > 0
                         ? series_experiment(experiment, result, error)
                     : timed ? sample_experiment(experiment, result, error)
                             : run_untimed(experiment, error);
    struct error later; /* the first error is the one to report */
    experiment_record_state(experiment, result);
    if (!record_launches(experiment, result, ran ? error : &later) || !ran)
        return false;

    if (timed)
        figures_compare(plan, result);
    else if (plan->geometry->emulated)
        TEXT_SET(result->summary, "Emulated: the output is right, and nothing was measured.");
    else
        TEXT_SET(result->summary, "Each variant ran once, and its output is right.");
    return true;
}

void result_record_error(struct result *result, const struct error *error)
{
    const enum status status = error->status == EXIT_CHECK_FAILED   ? STATUS_FAILED
                               : error->status == EXIT_INCONCLUSIVE ? STATUS_INCONCLUSIVE
                               : error->status == EXIT_NO_GPU       ? STATUS_SKIPPED
                                                                    : STATUS_ERROR;
    result_set_status(result, status, "%s", error->message);
    result->culprit = error->culprit;
    result_withhold_figures(result);
}

bool point_measure(struct point *point, struct station *station, const struct settings *settings,
                   const struct benchmark *benchmark, const struct parameters *parameters,
                   struct result *result, struct error *error)
{
    struct plan *plan = &point->plan;
    struct experiment *experiment = &point->experiment;
    *experiment = (struct experiment){
        .backend = station->target.backend,
        .session = station->session,
        .peer_session = station->peer_session,
        .company = &station->company,
        .pool = station_uses_pool(station, settings) ? &station->pool : NULL,
        .settings = settings,
        .benchmark = benchmark,
        .plan = plan,
    };
    struct state *state = calloc(benchmark->state_bytes + 1, 1);
    point->planned = benchmark_plan(benchmark, &station->target.device.geometry, parameters, state,
                                    plan, error) &&
                     (state || FAIL_NO_MEMORY(error));
    record_parameters(benchmark, &plan->parameters, result);
    result->headline = plan->headline;
    result->is_optional = plan->is_optional;
    TEXT_SET(result->doubt, "%s", plan->doubt ? plan->doubt : "");
    result->profiled = settings->profile;
    result->validates = settings->validated != NULL;
    bool done = point->planned && choose_trials(experiment, result, error) &&
                experiment_begin(experiment, error) && conduct(experiment, result, error);
    result->verified = done || error->status == EXIT_INCONCLUSIVE;

    struct error later; /* the first error is the one to report */
    done = experiment_end(experiment, done ? error : &later) && done;
    if (!done)
        result_record_error(result, error);
    point->awaits_counters = done && reads_counters(settings);
    return done;
}

void point_finish(struct point *point, struct result *result)
{
    const struct experiment *experiment = &point->experiment;
    if (result->status == STATUS_FAILED)
        result->summary[0] = '\0'; /* the counters deny the cause that it names */
    if (point->planned && experiment->benchmark->explain)
        experiment->benchmark->explain(&point->plan, result);
    free(point->plan.state);
}
