/* `gpugauge judge` */
#include <stdlib.h>

#include "analysis/judge/judge.h"
#include "analysis/judge/tally.h"
#include "analysis/source.h"
#include "base/arithmetic.h"
#include "cli/commands.h"
#include "cli/file_command.h"
#include "cli/options.h"
#include "cli/output_name.h"
#include "cli/printing.h"
#include "cli/proving.h"
#include "result/json.h"
#include "terminal/table.h"

static bool judge_files(const struct file_options *options, struct report *report,
                        struct error *error)
{
    struct judge judge = {.count = 0};
    bool done = profile_supported(error) && result_file_load(options->paths[0], report, error) &&
                judge_begin(&judge, options->paths[0], report, error);
    for (size_t i = 1; done && i < options->path_count; i++) {
        struct input input;
        done = input_read(options->paths[i], &input, error) &&
               judge_take_profile(&judge, &input, error);
        free(input.text);
    }
    if (done)
        judge_conclude(&judge);
    judge_free(&judge);
    return done;
}

/* The tables of many benchmarks would bury the few that matter. */
static void print_tables(const struct report *report, bool verbose)
{
    verbose |= count_of_first_benchmark(report->results, report->count) == report->count;
    for (const struct result *result = report->results; result < report->results + report->count;
         result++) {
        size_t counters = 0;
        for (size_t v = 0; v < result->variant_count; v++)
            counters += result->variants[v].counter_count;
        if ((verbose && counters > 0) || result->status != STATUS_OK)
            table_print(stdout, result, 1);
        if (result->status != STATUS_OK)
            fputc('\n', stdout);
    }
    tally_print(stdout, report);
}

static bool print_verdicts(const struct file_options *options, uint64_t format,
                           struct report *report, struct error *error)
{
    if (report_validates(report)) {
        struct counter_patterns asked = {.count = 0};
        for (size_t i = 0; i < report->counter_count; i++)
            if (!take_patterns(&asked, options->paths[0], report->counters[i], error))
                return false;
        const struct proof_request request = {.asked = &asked,
                                              .known_failures = &options->known_failures};
        return prove_and_print(report, &request,
                               (struct proof_output){format, options->quiet, options->verbose},
                               error);
    }
    if (format == FORMAT_JUNIT || options->known_failures.count > 0)
        return FAIL(error, EXIT_USAGE,
                    "%s: --format=junit and --known-failure need the result of 'gpugauge validate "
                    "--profile'",
                    options->paths[0]);
    const bool shows_table = format == FORMAT_TABLE && !options->quiet;
    if (shows_table)
        print_tables(report, options->verbose);
    report_problems(report->results, report->count, shows_table);
    return true;
}

static bool write_verdicts(const struct file_options *options, struct report *report,
                           struct error *error)
{
    const char *output = options->output;
    const bool is_junit = options->format == FORMAT_JUNIT;
    enum format format = is_junit ? FORMAT_TABLE : (enum format)options->format;
    choose_standard_output(&output, &format);
    if (is_junit && format != FORMAT_TABLE)
        return FAIL(error, EXIT_USAGE, JUNIT_NEEDS_STDOUT);
    if (!print_verdicts(options, is_junit ? options->format : format, report, error))
        return false;
    const bool saved = !output || output_file_write(output, output_writer(output), report, error);
    return print_in_format(format, report, error) && saved;
}

static bool holds_verdicts(const char *path)
{
    struct report report = {.count = 0};
    struct error ignored;
    bool judged = false;
    if (json_read_report(path, &report, &ignored))
        for (size_t i = 0; i < report.count; i++)
            judged |= result_is_judged(&report.results[i]);
    report_free(&report);
    return judged;
}

static bool holds_profile(const char *path)
{
    const struct dictionary none = {0};
    struct profile profile = {.kernels = &none, .counters = &none};
    struct input input;
    struct error ignored;
    const bool found =
        input_read(path, &input, &ignored) && profile_parse(&input, &profile, &ignored);
    free(input.text);
    free(profile.cells);
    return found;
}

/* --output may replace an earlier output of judge, but no file of the kinds that judge reads. */
static bool spare_inputs(const struct file_options *options, struct error *error)
{
    const char *output = options->output;
    if (!output || !output_file_is_replaced(output) || holds_verdicts(output))
        return true;
    return file_command_spare_result(options, error) &&
           (!holds_profile(output) ||
            FAIL(error, EXIT_USAGE,
                 "--output would replace the profile '%s'; name another file, or remove it first",
                 output));
}

static enum exit_status execute(const struct file_options *options)
{
    struct report report = {.count = 0};
    struct error error;
    const bool done = spare_inputs(options, &error) && judge_files(options, &report, &error) &&
                      write_verdicts(options, &report, &error);
    const enum exit_status status = done ? report_exit_status(&report) : error_report(&error);
    report_free(&report);
    return status;
}

enum exit_status command_judge(int argc, char **argv)
{
    static const struct option_spec options[] = {
        CHOICE_OPTION("format", proof_format_names, "Format of standard output (default: table)"),
        TEXT_OPTION("output", "FILE",
                    "Also save the judged results as JSON, or as CSV if FILE ends in .csv"),
        KNOWN_FAILURE_OPTION,
        FLAG_OPTION("verbose", "List every counter, and print the tables that have no problem"),
        FLAG_OPTION("quiet", "Print no table"),
    };
    static const struct file_command command = {
        "RESULT.json PROFILE.csv...",
        "Check the readings of ncu, rocprofv3 or perf stat against the predictions of a run with "
        "--profile.\vSee gpugauge-judge(1).",
        2,
        SIZE_MAX,
        options,
        COUNT_OF(options),
        execute};
    return file_command_run(&command, argc, argv);
}
