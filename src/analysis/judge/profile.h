/* The CSV of ncu, rocprofv3 and `perf stat -x`, as cells of launches and counters. */
#ifndef GPUGAUGE_ANALYSIS_JUDGE_PROFILE_H
#define GPUGAUGE_ANALYSIS_JUDGE_PROFILE_H

#include <stdint.h>

#include "base/dictionary.h"
#include "base/input_file.h"

/* The kernel of perf's cells, which count a whole process. */
#define ANY_KERNEL SIZE_MAX
/* The counter of a cell that only shows that the launch took place. */
#define NO_COUNTER SIZE_MAX

/* Whether a kernel found the caches as the kernels before it had left them. By default ncu empties
 * them, and repeats a kernel alone. Only its log tells. */
enum cache_state { CACHES_KEPT, CACHES_UNTOLD, CACHES_DISTURBED };

struct profile_cell {
    size_t table; /* joined files have several, each from a run of its own */
    size_t kernel;
    double launch;  /* the profiler's number for it */
    double threads; /* of the whole launch; NAN where the profiler does not say */
    size_t counter;
    double value;
    double rounding; /* the true value is within this of `value` */
    bool is_part;    /* to be added to the other cells of its counter, launch and process */
    enum cache_state caches;
    double process;
    size_t line;
};

/* The caller lists the kernels and counters that it wants. Cells refer to them by number. */
struct profile {
    const struct dictionary *kernels, *counters;
    struct dictionary *collected; /* receives those counters that are named, with a value or not */
    const char *source;           /* "ncu", "rocprofv3" or "perf" */
    struct profile_cell *cells;   /* the caller frees them */
    size_t count;
};

/* Fails in a build without libcsv, naming the package. */
bool profile_supported(struct error *error);
bool profile_parse(const struct input *input, struct profile *profile, struct error *error);

#endif
