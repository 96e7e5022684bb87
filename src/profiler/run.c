/* After the timed run, the program runs itself again under a profiler. */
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
#include "profiler/profiler.h"
#include "result/describe.h"
#include "result/json.h"

/* The counters of the memory system also see a display's traffic, so one bad reading proves
 * nothing. */
enum { ATTEMPTS_BEFORE_FAILURE = 3 };

struct counting {
    const struct profiler *profiler;
    const struct profiler_job *job;
    struct result *results; /* the timed ones */
    size_t count;
    bool *settled; /* for each result: it needs no more readings */
    struct collection collection;
    char tool[PATH_MAX], program[PATH_MAX], folder[PATH_MAX];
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

/* What the profiler prints goes to a file, which `said` receives. */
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
        .command = command, .output = log, .errors = log, .stop = counting->job->settings->stop};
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
static bool find_tool(struct counting *counting, struct error *error)
{
    const struct profiler *profiler = counting->profiler;
    const char *home = getenv(profiler->home_variable);
    enum child_outcome outcome = CHILD_NOT_INSTALLED;
    struct input said = {.text = NULL};
    for (int place = 0; place < 2 && outcome == CHILD_NOT_INSTALLED; place++) {
        if (place > 0)
            TEXT_SET(counting->tool, "%s/bin/", home && *home ? home : profiler->home);
        TEXT_APPEND(counting->tool, "%s", profiler->name);
        const struct words command = {.items = (char *[]){counting->tool, "--help", NULL},
                                      .count = 2};
        free(said.text);
        outcome = run_logged(counting, &command, &said, error);
    }
    const bool usable =
        outcome == CHILD_SUCCEEDED && said.text && strstr(said.text, profiler->newest_option);
    if (outcome == CHILD_NOT_INSTALLED)
        error_set(error, EXIT_CANNOT_RUN, "%s is neither in PATH nor at %s; install %s",
                  profiler->name, counting->tool, profiler->package);
    else if (outcome == CHILD_FAILED)
        quote_complaint(&said, error);
    else if (!usable)
        error_set(error, EXIT_CANNOT_RUN, "%s is too old to have %s; install %s", counting->tool,
                  profiler->newest_option, profiler->package);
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
    if (counting->job->settings->counters != COUNTERS_AUTO)
        words_add(&overrides, "--counters=auto");
    words_add(&overrides, "--quiet");
    words_add(&overrides, "--format=table");
    words_add(&overrides, "--output=%s", path_in(counting, "result.json").text);
    words_add(command, "%s", counting->tool);
    counting->profiler->add_options(command, &counting->collection, pass,
                                    path_in(counting, "profile").text);
    words_add(command, "%s", counting->program);
    command_add_arguments(command, counting->job, &overrides);
    words_free(&overrides);
}

static bool same_experiment(const struct result *timed, const struct result *profiled)
{
    char parameters[2][PARAMETERS_TEXT_SIZE];
    describe_parameters(timed, parameters[0]);
    describe_parameters(profiled, parameters[1]);
    return strcmp(timed->benchmark, profiled->benchmark) == 0 &&
           results_share_device(timed, profiled) && strcmp(parameters[0], parameters[1]) == 0 &&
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
            result_set_status(&counting->results[i], result->status, "under %s, %s",
                              counting->profiler->name, result->reason);
        else
            same = same_experiment(&counting->results[i], result);
        if (counting->settled[i] && result->status == STATUS_FAILED) {
            counting->results[i].verified = false;
            result_withhold_figures(&counting->results[i]);
        }
    }
    return same || FAIL(error, EXIT_CANNOT_RUN,
                        "the run under %s differs from the timed one, perhaps because less "
                        "memory was free; give the sizes as options",
                        counting->profiler->name);
}

/* The exit status is the program's own, so the files show whether the profiler did its part. */
static bool run_pass(struct counting *counting, size_t pass, const char *profile,
                     struct report *profiled, struct error *error)
{
    const struct path result = path_in(counting, "result.json");
    unlink(result.text);
    unlink(profile);
    struct words command = {0};
    build_command(counting, pass, &command);
    struct input said;
    if (run_logged(counting, &command, &said, error) == CHILD_SUCCEEDED)
        error_set(error, EXIT_CANNOT_RUN, "%s wrote no counters", counting->profiler->name);
    quote_complaint(&said, error);
    free(said.text);
    words_free(&command);

    report_free(profiled);
    *profiled = (struct report){.count = 0};
    if (*counting->job->settings->stop)
        return FAIL(error, EXIT_CANNOT_RUN, "the run was interrupted");
    return access(result.text, F_OK) == 0 && result_file_load(result.text, profiled, error) &&
           check_profiled_run(counting, profiled, error) && access(profile, F_OK) == 0;
}

static bool profile_and_judge(struct counting *counting, struct report *profiled,
                              struct error *error)
{
    struct words files = {0};
    bool done = true;
    for (size_t pass = 0; done && pass < counting->collection.pass_count; pass++) {
        counting->profiler->add_file(&files, pass, path_in(counting, "profile").text);
        done = files.out_of_memory ? FAIL_NO_MEMORY(error)
                                   : run_pass(counting, pass, files.items[pass], profiled, error);
    }
    struct phrase run, output;
    TEXT_SET(run.text, "the run under %s", counting->profiler->name);
    TEXT_SET(output.text, "the output of %s", counting->profiler->name);
    struct judge judge = {.asked_for_all = true};
    done = done && judge_begin(&judge, run.text, profiled, error);
    for (size_t pass = 0; done && pass < files.count; pass++) {
        struct input input;
        done = input_read(files.items[pass], &input, error);
        input.path = output.text;
        done = done && judge_take_profile(&judge, &input, error);
        free(input.text);
    }
    if (done)
        judge_conclude(&judge);
    judge_free(&judge);
    words_free(&files);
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
        collection_plan(counting->job, counting->results, counting->count, &counting->collection);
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
    collection_plan(counting->job, counting->results, counting->count, &counting->collection);
    if (counting->collection.counters.count == 0)
        return FAIL(error, EXIT_CANNOT_RUN,
                    "no counter of %s is predicted here; name the ones to read with --counter",
                    counting->results->device.geometry.architecture);
    if (!realpath("/proc/self/exe", counting->program))
        TEXT_SET(counting->program, "%s", counting->job->report->command[0]);
    if (!json_supported(error) || !profile_supported(error) || !make_folder(counting, error))
        return false;
    const bool done = find_tool(counting, error) && read_until_settled(counting, error);
    nftw(counting->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return done;
}

void profiler_run(const struct profiler_job *job, struct result *results, size_t count)
{
    const struct profiler *profiler = profiler_for(&results->device.geometry);
    struct counting counting = {.profiler = profiler,
                                .job = job,
                                .results = results,
                                .count = count,
                                .settled = calloc(count, sizeof(bool))};
    const bool required = job->settings->counters == COUNTERS_REQUIRE;
    bool any_pending = false;
    for (size_t i = 0; i < count; i++) {
        any_pending |= results[i].status == STATUS_OK;
        if (counting.settled)
            counting.settled[i] = results[i].status != STATUS_OK;
    }
    struct error cause;
    if (!counting.settled)
        (void)FAIL_NO_MEMORY(&cause);
    else if (profiler->why_needed && !required && job->settings->extra_counter_count == 0 &&
             !job->settings->validated)
        error_set(&cause, EXIT_OK, "%s under %s, which --counters=require makes",
                  profiler->why_needed, profiler->name);
    else if (!any_pending || read_counters(&counting, &cause))
        any_pending = false;
    for (size_t i = 0; any_pending && i < count; i++) {
        if (counting.settled && counting.settled[i])
            continue;
        TEXT_SET(results[i].counters_note, "%s", cause.message);
        if (required && !*job->settings->stop)
            result_set_status(&results[i], STATUS_ERROR, "counters are required, but %s",
                              cause.message);
    }
    free(counting.settled);
}
