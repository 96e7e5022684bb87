/* Runs gpugauge under a vendor's profiler and judges what that reads, or prints how to. */
#ifndef GPUGAUGE_PROFILER_PROFILER_H
#define GPUGAUGE_PROFILER_PROFILER_H

#include "base/child_process.h"
#include "counters/map.h"
#include "measure/settings.h"
#include "plan/benchmark.h"

/* The run that a profiler is to repeat. */
struct profiler_job {
    const struct benchmark *const *benchmarks; /* ends with NULL */
    const struct settings *settings;
    const struct report *report; /* has the run's command */
};

/* What a profiler has to collect. It borrows names from the results. */
struct collection {
    const struct result *first; /* the first that ran, whose GPU the counters are for; or NULL */
    bool mixed;                 /* other GPUs among the results need other counters */
    struct readings counters;
    size_t pass_of[MAX_READINGS], pass_count;     /* each pass is one run of the profiler */
    char kernels[MAX_BENCHMARKS * NAME_SIZE + 8]; /* a regular expression */
};

struct profiler {
    const char *name;
    enum vendor vendor;
    const char *home_variable, *home; /* the toolkit, in whose bin it may be if not in PATH */
    const char *package;              /* what to install */
    const char *newest_option;        /* a release is too old if its --help lacks this */
    const char *oldest_release;       /* for people; NULL if any will do */
    const char *why_needed;           /* NULL if the back end reads counters without it */
    /* As amd_passes. NULL if it splits the counters into passes by itself. */
    size_t (*split)(const struct geometry *geometry, const struct readings *wanted,
                    size_t pass_of[MAX_READINGS]);
    /* Adds the words between its name and the program. Its files' paths start with `stem`. */
    void (*add_options)(struct words *command, const struct collection *collection, size_t pass,
                        const char *stem);
    void (*add_file)(struct words *files, size_t pass, const char *stem); /* what a pass leaves */
};

const struct profiler *profiler_for(const struct geometry *geometry);
void collection_plan(const struct profiler_job *job, const struct result *results, size_t count,
                     struct collection *collection);
/* Adds the job's arguments, with more options that override its own. */
void command_add_arguments(struct words *command, const struct profiler_job *job,
                           const struct words *overrides);

/* Repeats the job under the profiler of the one device that `results` are from. Adds readings and
 * verdicts to them, or notes why there are none. Their times stay as they are. */
void profiler_run(const struct profiler_job *job, struct result *results, size_t count);
/* The commands, for a POSIX shell, that profile a job with --profile and judge the outcome. With
 * `overrides`, the job must print nothing and save its results in `result_name`. */
bool profiler_print_commands(FILE *stream, const struct profiler_job *job,
                             const struct words *overrides, const char *result_name,
                             struct error *error);

#endif
