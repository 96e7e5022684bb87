#include "cli/rocprof.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/judge/judge.h"
#include "analysis/source.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "cli/profiler_command.h"
#include "result/describe.h"
#include "result/json.h"

/* The counters of the memory system also see a display's traffic, so one bad reading proves
 * nothing. */
enum { ATTEMPTS_BEFORE_FAILURE = 3 };

struct counting {
    const struct run_options *options;
    const struct report *report;
    struct result *results; /* the timed ones */
    size_t count;
    bool *settled; /* for each result: it needs no more readings */
    struct collection collection;
    char rocprof[PATH_MAX], program[PATH_MAX], folder[PATH_MAX];
};

struct path {
    char text[PATH_MAX + NAME_SIZE];
};

static struct path path_in(const struct counting *counting, const char *name)
{
    struct path path;
    TEXT_SET(path.text, "%s/%s", counting->folder, name);
    return path;
}

/* What rocprofv3 prints goes to a file, which `said` receives. */
static enum child_outcome run_logged(const struct counting *counting, const struct words *command,
                                     struct input *said, struct error *error)
{
    const struct path path = path_in(counting, "log");
    *said = (struct input){.text = NULL};
    FILE *log = fopen(path.text, "we");
    if (!log) {
        error_set(error, EXIT_CANNOT_RUN, "cannot write '%s': %s", path.text, strerror(errno));
        return CHILD_FAILED;
    }
    const struct child child = {
        .command = command, .output = log, .errors = log, .stop = counting->options->settings.stop};
    const enum child_outcome outcome = child_run(&child, error);
    fclose(log);
    struct error ignored;
    (void)input_read(path.text, said, &ignored);
    said->path = NULL;
    return outcome;
}

/* Quotes the first line that speaks of an error, or else the last line. */
static void quote_complaint(const struct input *said, struct error *error)
{
    const char *text = said->text ? said->text : "";
    const char *line = strcasestr(text, "error");
    if (!line)
        for (line = text + strlen(text); line > text && line[-1] == '\n';)
            line--;
    while (line > text && line[-1] != '\n')
        line--;
    if (line[0] != '\0' && line[0] != '\n')
        TEXT_APPEND(error->message, ", saying '%.*s'", (int)smaller(strcspn(line, "\n"), 250),
                    line);
}

/* Older releases have no --version, so the help text has to show whether one will do. */
static bool find_rocprof(struct counting *counting, struct error *error)
{
    const char *rocm = getenv("ROCM_PATH");
    enum child_outcome outcome = CHILD_NOT_INSTALLED;
    struct input said = {.text = NULL};
    for (int place = 0; place < 2 && outcome == CHILD_NOT_INSTALLED; place++) {
        if (place == 0)
            TEXT_SET(counting->rocprof, "rocprofv3");
        else
            TEXT_SET(counting->rocprof, "%s/bin/rocprofv3", rocm && *rocm ? rocm : "/opt/rocm");
        struct words command = {0};
        words_add(&command, "%s", counting->rocprof);
        words_add(&command, "--help");
        free(said.text);
        outcome = run_logged(counting, &command, &said, error);
        words_free(&command);
    }
    const bool usable = outcome == CHILD_SUCCEEDED && said.text && strstr(said.text, "--pmc");
    if (outcome == CHILD_NOT_INSTALLED)
        error_set(error, EXIT_CANNOT_RUN,
                  "rocprofv3 is neither in PATH nor at %s; install rocprofiler-sdk of ROCm %s or "
                  "later",
                  counting->rocprof, OLDEST_ROCM);
    else if (outcome == CHILD_FAILED)
        quote_complaint(&said, error);
    else if (!usable)
        error_set(error, EXIT_CANNOT_RUN,
                  "%s is too old to have --pmc; install rocprofiler-sdk of ROCm %s or later",
                  counting->rocprof, OLDEST_ROCM);
    free(said.text);
    return usable;
}

static void build_command(const struct counting *counting, size_t pass, struct words *command)
{
    const struct device *device = &counting->results->device;
    struct words overrides = {0};
    words_add(&overrides, "--backend=%s", device->backend);
    words_add(&overrides, "--device=%" PRIu32, device->index);
    words_add(&overrides, "--profile");
    words_add(&overrides, "--counters=auto");
    words_add(&overrides, "--quiet");
    words_add(&overrides, "--format=table");
    words_add(&overrides, "--output=%s", path_in(counting, "result.json").text);
    command_add_rocprof(command, counting->rocprof, &counting->collection, pass, counting->folder);
    words_add(command, "%s", counting->program);
    command_add_arguments(command, counting->report, &overrides);
    words_free(&overrides);
}

static bool same_experiment(const struct result *timed, const struct result *profiled)
{
    char parameters[2][PARAMETERS_TEXT_SIZE];
    describe_parameters(timed, parameters[0]);
    describe_parameters(profiled, parameters[1]);
    return strcmp(timed->benchmark, profiled->benchmark) == 0 &&
           strcmp(device_identity(&timed->device).text, device_identity(&profiled->device).text) ==
               0 &&
           strcmp(parameters[0], parameters[1]) == 0 &&
           timed->variant_count == profiled->variant_count;
}

/* Wrong output or a failed launch counts against the GPU under a profiler too. */
static bool check_profiled_run(struct counting *counting, const struct report *profiled,
                               struct error *error)
{
    bool same = profiled->count == counting->count;
    for (size_t i = 0; same && i < counting->count; i++) {
        const struct result *result = &profiled->results[i];
        if (counting->settled[i])
            continue;
        counting->settled[i] = result->status >= STATUS_ERROR;
        if (counting->settled[i])
            result_set_status(&counting->results[i], result->status, "under rocprofv3, %s",
                              result->reason);
        else
            same = same_experiment(&counting->results[i], result);
        if (counting->settled[i] && result->status == STATUS_FAILED) {
            counting->results[i].verified = false;
            result_withhold_figures(&counting->results[i]);
        }
    }
    return same || FAIL(error, EXIT_CANNOT_RUN,
                        "the run under rocprofv3 differs from the timed one, perhaps because less "
                        "memory was free; give the sizes as options");
}

static struct path profile_of_pass(const struct counting *counting, size_t pass)
{
    char name[NAME_SIZE];
    TEXT_SET(name, ROCPROF_FILE, pass + 1);
    return path_in(counting, name);
}

/* The exit status is the program's own, so the files show whether rocprofv3 did its part. */
static bool run_pass(struct counting *counting, size_t pass, struct report *profiled,
                     struct error *error)
{
    const struct path result = path_in(counting, "result.json");
    const struct path profile = profile_of_pass(counting, pass);
    unlink(result.text);
    unlink(profile.text);
    struct words command = {0};
    build_command(counting, pass, &command);
    struct input said;
    if (run_logged(counting, &command, &said, error) == CHILD_SUCCEEDED)
        error_set(error, EXIT_CANNOT_RUN, "rocprofv3 wrote no counters");
    quote_complaint(&said, error);
    free(said.text);
    words_free(&command);

    report_free(profiled);
    *profiled = (struct report){.count = 0};
    if (*counting->options->settings.stop)
        return FAIL(error, EXIT_CANNOT_RUN, "the run was interrupted");
    return access(result.text, F_OK) == 0 && result_file_load(result.text, profiled, error) &&
           check_profiled_run(counting, profiled, error) && access(profile.text, F_OK) == 0;
}

static bool profile_and_judge(struct counting *counting, struct report *profiled,
                              struct error *error)
{
    bool done = true;
    for (size_t pass = 0; done && pass < counting->collection.pass_count; pass++)
        done = run_pass(counting, pass, profiled, error);
    struct judge judge = {.asked_for_all = true};
    done = done && judge_begin(&judge, "the run under rocprofv3", profiled, error);
    for (size_t pass = 0; done && pass < counting->collection.pass_count; pass++) {
        const struct path path = profile_of_pass(counting, pass);
        struct input input;
        done = input_read(path.text, &input, error);
        input.path = "the output of rocprofv3";
        done = done && judge_take_profile(&judge, &input, error);
        free(input.text);
    }
    if (done)
        judge_conclude(&judge);
    judge_free(&judge);
    return done;
}

/* The two results exchange their counters, so that each still has its own to free. */
static void adopt_verdicts(struct result *timed, struct result *judged)
{
    for (size_t v = 0; v < timed->variant_count; v++) {
        struct variant_result *to = &timed->variants[v];
        struct variant_result *from = &judged->variants[v];
        const struct variant_result old = *to;
        to->counters = from->counters;
        to->counter_count = from->counter_count;
        from->counters = old.counters;
        from->counter_count = old.counter_count;
    }
    result_set_status(timed, judged->status, "%s", judged->reason);
    if (timed->status == STATUS_FAILED)
        timed->summary[0] = '\0'; /* the counters deny the cause that it names */
}

static bool read_until_settled(struct counting *counting, struct error *error)
{
    bool done = true;
    bool pending = true;
    for (int attempt = 1; done && pending; attempt++) {
        struct report profiled = {.count = 0};
        collection_plan(counting->options, counting->results, counting->count,
                        &counting->collection);
        done = profile_and_judge(counting, &profiled, error);
        pending = false;
        for (size_t i = 0; done && i < counting->count; i++) {
            if (counting->settled[i])
                continue;
            counting->settled[i] =
                profiled.results[i].status != STATUS_FAILED || attempt == ATTEMPTS_BEFORE_FAILURE;
            if (counting->settled[i])
                adopt_verdicts(&counting->results[i], &profiled.results[i]);
            pending |= !counting->settled[i];
        }
        report_free(&profiled);
    }
    return done;
}

/* rocprofv3 and --output both expand a percent sign. */
static bool make_folder(struct counting *counting, struct error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/' || strpbrk(parent, "%{"))
        parent = "/tmp";
    TEXT_SET(counting->folder, "%s/gpugauge-XXXXXX", parent);
    return mkdtemp(counting->folder) ||
           FAIL(error, EXIT_CANNOT_RUN, "cannot make a folder in %s: %s; set TMPDIR to another",
                parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static bool read_counters(struct counting *counting, struct error *error)
{
    collection_plan(counting->options, counting->results, counting->count, &counting->collection);
    if (counting->collection.counters.count == 0)
        return FAIL(error, EXIT_CANNOT_RUN,
                    "no counter of %s is predicted here; name the ones to read with --counter",
                    counting->results->device.geometry.architecture);
    if (!realpath("/proc/self/exe", counting->program))
        TEXT_SET(counting->program, "%s", counting->report->command[0]);
    if (!json_supported(error) || !profile_supported(error) || !make_folder(counting, error))
        return false;
    const bool done = find_rocprof(counting, error) && read_until_settled(counting, error);
    nftw(counting->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return done;
}

bool rocprof_is_needed(const struct settings *settings, const struct device *device)
{
    return device->geometry.vendor == VENDOR_AMD && !device->geometry.emulated &&
           !settings->profile && settings->counters != COUNTERS_OFF;
}

void rocprof_count(const struct run_options *options, struct report *report, size_t first)
{
    const size_t count = report->count - first;
    struct counting counting = {.options = options,
                                .report = report,
                                .results = &report->results[first],
                                .count = count,
                                .settled = calloc(count, sizeof(bool))};
    const bool required = options->settings.counters == COUNTERS_REQUIRE;
    bool any_pending = false;
    for (size_t i = 0; i < count; i++) {
        any_pending |= counting.results[i].status == STATUS_OK;
        if (counting.settled)
            counting.settled[i] = counting.results[i].status != STATUS_OK;
    }
    struct error cause;
    if (!counting.settled)
        (void)FAIL_NO_MEMORY(&cause);
    else if (!required && options->settings.extra_counter_count == 0)
        error_set(
            &cause, EXIT_OK,
            "on AMD GPUs they take extra runs under rocprofv3, which --counters=require makes");
    else if (!any_pending || read_counters(&counting, &cause))
        any_pending = false;
    for (size_t i = 0; any_pending && i < count; i++) {
        if (counting.settled && counting.settled[i])
            continue;
        TEXT_SET(counting.results[i].counters_note, "%s", cause.message);
        if (required && !*options->settings.stop)
            result_set_status(&counting.results[i], STATUS_ERROR, "counters are required, but %s",
                              cause.message);
    }
    free(counting.settled);
}
