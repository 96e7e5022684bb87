/* `gpugauge validate` */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "cli/interrupt.h"
#include "cli/printing.h"
#include "cli/proving.h"
#include "cli/recording.h"
#include "cli/values.h"
#include "measure/suite.h"
#include "profiler/profiler.h"

/* The counters of memory and time also see a display, so one bad reading proves nothing. */
enum { READINGS_BEFORE_FAILURE = 3 };

enum { PROFILER, KNOWN_FAILURE, VERBOSE, FORMAT, PROFILE };

/* The first is read by the back end itself. */
static const char *const profiler_names[] = {"cupti", "ncu", "rocprofv3", NULL};

static const struct option_spec options[] = {
    [PROFILER] = CHOICE_OPTION("profiler", profiler_names,
                               "The profiler to test (default: cupti for NVIDIA, and rocprofv3 "
                               "for AMD)"),
    [KNOWN_FAILURE] = KNOWN_FAILURE_OPTION,
    [VERBOSE] = FLAG_OPTION("verbose", "List every counter"),
    [FORMAT] =
        CHOICE_OPTION("format", proof_format_names, "Format of standard output (default: table)"),
    [PROFILE] = FLAG_OPTION("profile", "Launch each workload once and read nothing; print the "
                                       "commands with which you can run the profiler yourself"),
    CHOICE_OPTION("backend", backend_names, "Which back end to use (default: auto)"),
    TEXT_OPTION("device", "ID", "Which GPU to use: an index, UUID or PCI address (default: 0)"),
    TEXT_OPTION("output", "FILE",
                "Also save the results as JSON, or as CSV if FILE ends in .csv; %h stands for the "
                "host, %d for the device and %t for the time"),
    FLAG_OPTION("quiet", "Print no progress and no table"),
};

struct validation {
    struct run_options options;
    const char *profiler; /* NULL unless given */
    bool prints_junit;
    struct counter_patterns asked, known_failures, doubted, read_again;
    struct targets targets;
    const struct profiler *outside; /* NULL if the back end reads the counters */
    struct report report;
    struct output_files output;
    struct display display;
};

static bool take_option(void *context, size_t option, const char *text, struct error *error)
{
    struct validation *validation = context;
    uint64_t value = 0;
    switch (option) {
    case PROFILER:
    case FORMAT:
        if (!parse_value(&options[option], text, &value, error))
            return false;
        if (option == PROFILER) {
            validation->profiler = profiler_names[value];
        } else {
            validation->prints_junit = value == FORMAT_JUNIT;
            validation->options.format =
                validation->prints_junit ? FORMAT_TABLE : (enum format)value;
        }
        return true;
    case KNOWN_FAILURE:
        return take_patterns(&validation->known_failures, "--known-failure", text, error);
    case VERBOSE:
        validation->options.verbose = true;
        return true;
    default:
        return run_options_take(&validation->options, options[option].name, text, error);
    }
}

static bool take_counter(void *context, const char *text, struct error *error)
{
    struct validation *validation = context;
    return take_patterns(&validation->asked, "COUNTER", text, error) &&
           (report_add_counter(&validation->report, text) || FAIL_NO_MEMORY(error));
}

static bool choose_profiler(struct validation *validation, struct error *error)
{
    const struct target *target = validation->targets.items;
    const struct geometry *geometry = &target->device.geometry;
    const struct profiler *outside = profiler_for(geometry);
    const bool only_launches = validation->options.settings.profile;
    const char *own =
        target->backend->count && !only_launches ? target->backend->counter_source : "";
    const char *wanted = validation->profiler ? validation->profiler
                         : own[0] != '\0'     ? own
                                              : outside->name;
    if (!geometry->known)
        return FAIL(error, EXIT_NO_GPU,
                    "gpugauge does not know %s, so it predicts no counter; try a later release",
                    geometry->architecture);
    if (only_launches)
        return strcmp(wanted, outside->name) == 0 ||
               FAIL(error, EXIT_USAGE,
                    "--profile prints the commands of %s for this GPU; leave out --profiler=%s",
                    outside->name, wanted);
    if (strcmp(wanted, own) == 0)
        return true;
    if (geometry->emulated)
        return FAIL(error, EXIT_CANNOT_RUN,
                    "%s cannot see the emulator; leave out --profiler, or use a real GPU", wanted);
    validation->outside = outside;
    return strcmp(wanted, outside->name) == 0 ||
           FAIL(error, EXIT_CANNOT_RUN,
                "%s cannot read the counters of %s through the %s back end of this build; use "
                "--profiler=%s",
                wanted, target->device.name, target->device.backend, outside->name);
}

static struct profiler_job job_of(const struct validation *validation,
                                  const struct settings *settings)
{
    return (struct profiler_job){validation->options.benchmarks, settings, &validation->report};
}

/* Runs the workloads, and appends their results with the readings of these counters. */
static bool take_readings(struct validation *validation, const struct counter_patterns *counters,
                          struct report *report, struct error *error)
{
    struct settings settings = validation->options.settings;
    settings.validated = counters;
    settings.counters = validation->outside ? COUNTERS_OFF : COUNTERS_AUTO;
    const struct suite suite = {.benchmarks = validation->options.benchmarks,
                                .sweep = &validation->options.sweep,
                                .settings = &settings};
    display_progress(&validation->display,
                     report == &validation->report ? "reading the counters" : "reading some again");
    const bool ran = suite_run(&suite, validation->targets.items, report, error);
    settings.counters = COUNTERS_AUTO;
    const struct profiler_job job = job_of(validation, &settings);
    if (ran && validation->outside && report->count > 0 && !*settings.stop)
        profiler_run(&job, report->results, report->count);
    display_progress(&validation->display, "");
    return ran;
}

/* Where the profiler failed, predictions are left without a source. That is no verdict on any
 * counter. Other notes only say that a workload moves none of the counters that were named. */
static void heed_unread(struct report *report)
{
    for (struct result *result = report->results; result < report->results + report->count;
         result++) {
        bool is_unread = false;
        for (size_t v = 0; v < result->variant_count; v++)
            for (size_t i = 0; i < result->variants[v].counter_count; i++)
                is_unread |= result->variants[v].counters[i].source[0] == '\0';
        if (is_unread && result->counters_note[0] != '\0')
            result_set_status(result, STATUS_ERROR, "the counters were not read: %s",
                              result->counters_note);
        else
            result->counters_note[0] = '\0';
    }
}

static bool find_doubted(struct validation *validation, struct error *error)
{
    const struct proof_request request = {.known_failures = &validation->known_failures};
    struct counter_patterns *doubted = &validation->doubted;
    struct report copy = {.count = 0}; /* making a proof changes the readings' verdicts */
    struct proof proof = {.count = 0};
    bool done = true;
    for (size_t i = 0; done && i < validation->report.count; i++) {
        done = report_add_copy(&copy, &validation->report.results[i]) || FAIL_NO_MEMORY(error);
    }
    done = done && proof_make(&copy, &request, &proof, error);
    doubted->count = 0;
    for (size_t i = 0; done && i < proof.count; i++)
        if (proof.counters[i].may_be_disturbed && !proof.counters[i].is_known_failure)
            text_format(doubted->items[doubted->count++], COUNTER_NAME_SIZE, "%s",
                        proof.counters[i].name);
    free(proof.counters);
    report_free(&copy);
    return done;
}

static bool read_doubted_again(struct validation *validation, struct error *error)
{
    bool done = true;
    for (int reading = 1; done && reading < READINGS_BEFORE_FAILURE; reading++) {
        done = find_doubted(validation, error);
        if (!done || validation->doubted.count == 0 || *validation->options.settings.stop)
            break;
        if (reading == 1)
            validation->read_again = validation->doubted;
        struct report again = {.count = 0};
        done = take_readings(validation, &validation->doubted, &again, error);
        adopt_agreeing_readings(&validation->report, &again);
        report_free(&again);
    }
    return done;
}

/* A GPU or a profiler that is missing becomes a result, so that every format tells of it. */
static bool measure(struct validation *validation, bool *can_judge, struct error *error)
{
    const struct run_options *run = &validation->options;
    const char *asked = run->device ? run->device : "0";
    struct error cause;
    const bool selected =
        targets_select(run->backend, "--device", asked, &validation->targets, &cause);
    recording_note_gpus(&validation->report, asked, validation->targets.offered);
    if (selected && validation->targets.count > 1)
        return FAIL(error, EXIT_USAGE, "--device: name one GPU, and run the command for each");
    if (!selected || !choose_profiler(validation, &cause)) {
        struct device none = {.index = 0};
        TEXT_SET(none.backend, "%s", backend_names[run->backend]);
        *error = cause;
        if (cause.status == EXIT_NO_GPU)
            error_report(&cause);
        return cause.status != EXIT_USAGE &&
               suite_record_absence(run->benchmarks,
                                    selected ? &validation->targets.items->device : &none, &cause,
                                    &validation->report, error);
    }
    if (!take_readings(validation, &validation->asked, &validation->report, error))
        return false;
    if (run->settings.profile)
        return true;
    heed_unread(&validation->report);
    if (!read_doubted_again(validation, error))
        return false;
    /* A GPU that computes wrongly says nothing about its profiler. */
    *can_judge = report_exit_status(&validation->report) != EXIT_CHECK_FAILED;
    return true;
}

static enum exit_status execute(struct validation *validation)
{
    const struct run_options *run = &validation->options;
    struct report *report = &validation->report;
    struct error error;
    bool can_judge = false;
    if (!measure(validation, &can_judge, &error))
        return error_report(&error);
    if (*run->settings.stop)
        return EXIT_CANNOT_RUN;
    const struct profiler_job job = job_of(validation, &run->settings);
    const struct proof_request request = {&validation->asked, &validation->known_failures,
                                          &validation->read_again};
    const struct proof_output output = {.format = validation->prints_junit ? (uint64_t)FORMAT_JUNIT
                                                                           : run->format,
                                        .quiet = run->quiet,
                                        .lists_all = run->verbose || validation->asked.count > 0};
    const bool printed = run->settings.profile
                             ? print_profiler_commands(&job, run, &error)
                             : prove_and_print(report, can_judge ? &request : NULL, output, &error);
    if (run->settings.profile)
        report_problems(report->results, report->count, false);
    const enum exit_status status = report_exit_status(report);
    return printed && recording_write(report, &validation->output, run, &error)
               ? status
               : error_report_after(status, &error);
}

static bool prepare(struct validation *validation, int argc, char **argv, struct error *error)
{
    static const struct command_syntax syntax = {
        .operands = "[COUNTER...]",
        .summary = "Run workloads under a profiler, and judge each of its counters, or those that "
                   "are named.\vExit status: 0 right, 1 wrong or dead, 3 no profiler, 4 not "
                   "judged, 77 no GPU. See gpugauge-validate(1).",
        .groups[0] = {"Options:", options, COUNT_OF(options), take_option},
        .take_operand = take_counter,
    };
    struct run_options *run = &validation->options;
    run->sweep.seed = 1;
    run->settings.stop = interrupt_watch();
    for (size_t i = 0, count = 0; all_benchmarks[i]; i++)
        if (all_benchmarks[i]->takes_census)
            run->benchmarks[count++] = all_benchmarks[i];
    if (!recording_start(&validation->report, &validation->output, "validate", argc, argv, error) ||
        !arguments_parse(&syntax, argc, argv, validation, error))
        return false;
    if (validation->prints_junit && run->output && output_file_is_stdout(run->output))
        return FAIL(error, EXIT_USAGE, JUNIT_NEEDS_STDOUT);
    if (!recording_prepare(&validation->output, run, error))
        return false;
    validation->display = display_for(run, &validation->report);
    return true;
}

enum exit_status command_validate(int argc, char **argv)
{
    struct error error;
    struct validation *validation = calloc(1, sizeof *validation);
    const bool ready =
        (validation || FAIL_NO_MEMORY(&error)) && prepare(validation, argc, argv, &error);
    const enum exit_status status = ready ? execute(validation) : error_report(&error);
    if (validation)
        report_free(&validation->report);
    free(validation);
    return status;
}
