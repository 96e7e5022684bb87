/* `gpugauge check`: from options to the verdict. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/compare/compare.h"
#include "analysis/compare/reference.h"
#include "base/array.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "cli/interrupt.h"
#include "cli/recording.h"
#include "cli/values.h"
#include "device/host_limits.h"
#include "result/describe.h"
#include "terminal/verdicts.h"

enum {
    BACKEND,
    DEVICE_ID,
    EXPECT_DEVICES,
    PASSIVE,
    DURATION,
    REFERENCE,
    THRESHOLD,
    TIMEOUT,
    FORMAT,
    OUTPUT,
    QUIET,
    BRIEF,
    VERBOSE
};

#define DEFAULT_SECONDS_OF_LOAD 0.5
#define SHORTEST_BURN_IN_SECONDS 5.0

static const struct option_spec check_options[] = {
    [BACKEND] = CHOICE_OPTION("backend", backend_names,
                              "How to reach the GPUs; auto finds real ones only (default: auto)"),
    [DEVICE_ID] = TEXT_OPTION("device", "ID",
                              "An index, UUID or PCI address, or a list of those (default: all)"),
    [EXPECT_DEVICES] = RANGE_OPTION("expect-devices", OPTION_NUMBER, 0, MAX_DEVICES,
                                    "Fail if there are fewer GPUs than this"),
    [PASSIVE] =
        FLAG_OPTION("passive", "Only read the records and links, which is safe beside a job"),
    [DURATION] = TEXT_OPTION("duration", "SECONDS",
                             "How long to keep the GPUs under full load (default: 0.5)"),
    [REFERENCE] =
        TEXT_OPTION("reference", "FILE", "Also fail a GPU that is slower than in this saved check"),
    [THRESHOLD] = TEXT_OPTION("threshold", "PERCENT",
                              "How much slower than the reference it may be (default: 2.5)"),
    [TIMEOUT] = TEXT_OPTION("timeout", "SECONDS",
                            "A GPU hangs if it gives no answer for this long (default: 60)"),
    [FORMAT] = CHOICE_OPTION("format", format_names, "Format of standard output (default: table)"),
    [OUTPUT] = TEXT_OPTION("output", "FILE",
                           "Also save the results as JSON, or as CSV in *.csv; %h is the host, %d "
                           "the GPU, %t the time"),
    [QUIET] = FLAG_OPTION("quiet", "Print nothing but one line for a problem"),
    [BRIEF] = FLAG_OPTION("brief", "Print the verdict alone, in one line"),
    [VERBOSE] = FLAG_OPTION("verbose", "Also print all that was found in each part"),
};

struct check {
    struct run_options options; /* those that a run has too */
    struct demands demands;
    double duration, timeout; /* the first is NAN until it is known */
    bool is_passive, is_brief;
    struct reference reference;
    struct task *tasks;
    size_t task_count;
    struct node node;
    struct report report;
    struct statements statements;
    struct output_files output;
    struct display display;
};

static bool take_option(void *context, size_t option, const char *text, struct error *error)
{
    struct check *check = context;
    const struct option_spec *spec = &check_options[option];
    switch (option) {
    case EXPECT_DEVICES:
        return parse_value(spec, text, &check->demands.gpus, error);
    case PASSIVE:
        check->is_passive = true;
        return true;
    case REFERENCE:
        check->reference.path = text;
        return text[0] != '\0' || FAIL(error, EXIT_USAGE, "--reference: the file name is empty");
    case THRESHOLD:
        return parse_percentage(spec->name, text, &check->reference.threshold, error);
    case DURATION:
        return parse_seconds(spec->name, text, 0.001, LONGEST_SERIES_SECONDS, &check->duration,
                             error);
    case TIMEOUT:
        /* A series gives a sign of life once a second. */
        return parse_seconds(spec->name, text, 2, 86400, &check->timeout, error);
    case VERBOSE:
        check->options.verbose = true;
        return true;
    case BRIEF:
        check->is_brief = true;
        return run_options_take(&check->options, "quiet", text, error);
    default:
        return run_options_take(&check->options, spec->name, text, error);
    }
}

/* It would be lost, and a node that gets slower would take its standard down with it. */
static bool spares_reference(const struct check *check, const struct device *device,
                             struct error *error)
{
    char name[PATH_MAX];
    return !check->options.output || !check->reference.path ||
           !output_name(&check->output.pattern, device, name, error) ||
           output_spares_input(name, check->reference.path, error);
}

static bool settle_options(struct check *check, struct error *error)
{
    struct reference *reference = &check->reference;
    if (check->is_passive && !isnan(check->duration))
        return FAIL(error, EXIT_USAGE,
                    "--duration is the length of the load, and --passive runs none; leave one out");
    if (!reference->path && !isnan(reference->threshold))
        return FAIL(error, EXIT_USAGE, "--threshold needs --reference");
    check->duration = isnan(check->duration) ? DEFAULT_SECONDS_OF_LOAD : check->duration;
    if (isnan(reference->threshold))
        reference->threshold = DEFAULT_REGRESSION_THRESHOLD;
    if (check->is_passive)
        host_forget_masks();
    if (!reference->path)
        return true;
    check->demands.judge = reference_judge;
    check->demands.context = reference;
    return spares_reference(check, &(struct device){.index = 0}, error) &&
           reference_load(reference, check->is_passive, error);
}

static double seconds_for(const struct check *check, const struct duty *own)
{
    const double burn_in = check->duration >= SHORTEST_BURN_IN_SECONDS ? check->duration : 0;
    if (own->share_of_burn_in > 0)
        return own->share_of_burn_in * burn_in;
    double seconds = check->duration;
    for (const struct benchmark *const *benchmark = all_benchmarks; *benchmark; benchmark++)
        for (const struct duty *duty = (*benchmark)->duties; duty && duty->options; duty++)
            seconds -= duty->share_of_burn_in * burn_in;
    return parts[own->part].is_series ? seconds : 0;
}

/* A task points into the words of its options, so those are kept for good. */
static bool add_task(struct check *check, const struct benchmark *benchmark,
                     const struct duty *duty, struct error *error)
{
    const double seconds = seconds_for(check, duty);
    if (duty->share_of_burn_in > 0 && seconds == 0)
        return true;
    static char store[4096];
    static size_t used;
    static struct run_options parsed;
    char *words[2 * MAX_OPTIONS] = {&store[used]};
    text_format(words[0], sizeof store - used, "%s %s", benchmark->name, duty->options);
    used += strlen(words[0]) + 1;
    int count = 0;
    for (char *word = strtok(words[0], " "); word && count + 1 < (int)COUNT_OF(words);
         word = strtok(NULL, " "))
        words[count++] = word;
    if (used >= sizeof store)
        return FAIL(error, EXIT_CANNOT_RUN, "the benchmarks' duties have too many options");
    if (!run_options_parse(benchmark, count, words, &parsed, error))
        return false;
    struct task *task = APPEND(check->tasks, check->task_count);
    if (!task)
        return FAIL_NO_MEMORY(error);
    task->part = duty->part;
    task->benchmark = benchmark;
    task->sweep = parsed.sweep;
    task->settings = parsed.settings;
    task->settings.counters = COUNTERS_OFF; /* they take seconds, and often need root */
    task->settings.duration = seconds;
    task->settings.stop = check->options.settings.stop;
    return true;
}

static bool gather_tasks(struct check *check, struct error *error)
{
    for (enum part part = 0; part < PART_COUNT && !check->is_passive; part++)
        for (const struct benchmark *const *benchmark = all_benchmarks; *benchmark; benchmark++)
            for (const struct duty *duty = (*benchmark)->duties; duty && duty->options; duty++)
                if (duty->part == part && !add_task(check, *benchmark, duty, error))
                    return false;
    return true;
}

static bool accepts(void *listener, const struct device *device, bool is_usable,
                    struct error *error)
{
    const struct check *check = listener;
    return (!check->options.output || output_check(&check->output.pattern, device, error)) &&
           spares_reference(check, device, error) &&
           (!check->reference.path || !is_usable ||
            reference_covers(&check->reference, device, error));
}

static void show_progress(void *listener, const struct device *device, enum part part,
                          const struct moment *now, double duration)
{
    const struct check *check = listener;
    char line[WIDEST_LINE];
    TEXT_SET(line, "GPU %" PRIu32 ": %s", device->index, parts[part].name);
    if (now)
        TEXT_APPEND(line, ", %s", describe_moment(now, duration).text);
    display_progress(&check->display, line);
}

static void save_draft(void *listener, const struct node *node)
{
    struct check *check = listener;
    recording_note_gpus(&check->report, check->options.device, node->offered);
    struct report draft = check->report;
    struct error ignored; /* the last save tells of it */
    struct demands demands = check->demands;
    struct statements statements = {.count = 0};
    demands.gpus = 0; /* the list may not be whole yet */
    draft.interrupted = true;
    if (check->options.output && node_judge(node, &demands, &draft, &statements, &ignored))
        output_save_draft(&check->output, &draft);
    free(statements.items);
    /* The command line stays with the report. */
    draft.command = NULL;
    draft.command_count = 0;
    report_free(&draft);
}

static bool examine(struct check *check, struct error *error)
{
    const struct examination examination = {.backend = check->options.backend,
                                            .devices = check->options.device,
                                            .tasks = check->tasks,
                                            .task_count = check->task_count,
                                            .is_passive = check->is_passive,
                                            .timeout = check->timeout,
                                            .stop = check->options.settings.stop,
                                            .listener = check,
                                            .accepts = accepts,
                                            .goes_on = show_progress,
                                            .keeps = save_draft};
    struct node *node = &check->node;
    check->display = display_for(&check->options, &check->report);
    const bool done = node_examine(&examination, node, error);
    display_progress(&check->display, "");
    recording_note_gpus(&check->report, check->options.device, node->offered);
    check->report.interrupted = *examination.stop != 0;
    /* Whoever names a GPU expects one. */
    const bool names_gpus = strcmp(check->report.gpus.asked, "all") != 0;
    check->demands.gpus = larger(check->demands.gpus, names_gpus && node->offered == 0);
    return done && node_judge(node, &check->demands, &check->report, &check->statements, error);
}

static enum exit_status conclude(struct check *check)
{
    const struct run_options *options = &check->options;
    const enum exit_status status = verdicts_exit_status(&check->report);
    if (check->display.shows_text)
        verdicts_print(stdout, &check->node, &check->report, &check->statements, options->verbose);
    else if (check->is_brief || status != EXIT_OK)
        verdicts_print_briefly(options->format == FORMAT_TABLE ? stdout : stderr, &check->report);
    struct error error;
    return recording_write(&check->report, &check->output, options, &error)
               ? status
               : error_report_after(status, &error);
}

enum exit_status command_check(int argc, char **argv)
{
    static struct check check = {
        .options.device = "all", .duration = NAN, .reference.threshold = NAN, .timeout = 60};
    const struct command_syntax syntax = {
        .summary = "Test whether each GPU of this node is healthy.\vExit status: 0 healthy, 1 "
                   "faulty, 3 cannot check, 4 busy, 77 no GPU. See gpugauge-check(1).",
        .groups[0] = {"Options:", check_options, COUNT_OF(check_options), take_option},
    };
    struct error error;
    check.options.settings.stop = interrupt_watch();
    const bool examined =
        recording_start(&check.report, &check.output, "check", argc, argv, &error) &&
        arguments_parse(&syntax, argc, argv, &check, &error) &&
        recording_prepare(&check.output, &check.options, &error) &&
        settle_options(&check, &error) && gather_tasks(&check, &error) && examine(&check, &error);
    const enum exit_status status = examined ? conclude(&check) : error_report(&error);
    report_free(&check.report);
    node_free(&check.node);
    source_free(&check.reference.source);
    free(check.statements.items);
    free(check.tasks);
    return status;
}
