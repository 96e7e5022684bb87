/* A result file, as one run for each GPU that it has. */
#ifndef GPUGAUGE_ANALYSIS_SOURCE_H
#define GPUGAUGE_ANALYSIS_SOURCE_H

#include "analysis/sweep_index.h"
#include "result/result.h"

/* Results that follow each other in a report. */
struct span {
    const struct result *results;
    size_t count;
    const struct point_index *index; /* an element for each result */
};

/* The results of one GPU in one file, with those of each benchmark side by side. */
struct gpu_run {
    const char *path;
    const struct report *report;
    const struct device *device;
    struct span all;
};

struct source {
    struct report report;
    struct gpu_run *runs;
    size_t run_count;
    struct point_index *index;
};

/* As json_read_report, followed by report_upgrade. */
bool result_file_load(const char *path, struct report *report, struct error *error);

/* The source starts as all zeroes, must not move, and is to be freed even after a failure. */
bool source_load(const char *path, struct source *source, struct error *error);
/* The second half of source_load, for a report that was just read. */
bool source_find_runs(const char *path, struct source *source, struct error *error);
void source_free(struct source *source);

struct sources {
    struct source *items;
    size_t count;
};

bool sources_load(const char *const *paths, size_t count, struct sources *sources,
                  struct error *error);
void sources_free(struct sources *sources);

/* Steps through the sweeps: `for (struct span sweep = {0}; run_next_benchmark(run, &sweep);)` */
bool run_next_benchmark(const struct gpu_run *run, struct span *span);
/* Empty if the GPU has no such results. */
struct span run_benchmark(const struct gpu_run *run, const char *name);

/* The tasks of one job start together, but their dates are rounded to seconds. */
#define SECONDS_WITHIN_JOB 1

/* The GPU's state over all its results: the highest temperature, power and memory clock, the usual
 * core clock, and every reason for throttling. */
struct condition {
    struct gpu_state state;
    double clock_hz;        /* NAN if none was measured */
    uint64_t interruptions; /* samples lost to another process */
};

struct condition run_condition(const struct gpu_run *run);

#endif
