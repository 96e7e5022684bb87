/* The command line of `bench-NAME` and `gpugauge run`. */
#ifndef GPUGAUGE_CLI_OPTIONS_H
#define GPUGAUGE_CLI_OPTIONS_H

#include "device/loader.h"
#include "measure/settings.h"
#include "plan/sweep.h"

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV };
extern const char *const format_names[];

struct run_options {
    const struct benchmark *benchmarks[MAX_BENCHMARKS + 1]; /* ends with NULL */
    enum backend_id backend;
    const char *device, *peer; /* NULL unless given */
    enum format format;
    const char *output;
    bool quiet, verbose;
    struct settings settings;
    struct sweep sweep;
};

/* `benchmark` is NULL for `gpugauge run`, which takes names instead of a benchmark's options.
 * `options` points into `argv`. --help and --version end the process, as argp does. */
bool run_options_parse(const struct benchmark *benchmark, int argc, char **argv,
                       struct run_options *options, struct error *error);
bool run_needs_peers(const struct run_options *options);

/* For another command that has one of the common options, which is known by its name. */
bool run_options_take(struct run_options *options, const char *name, const char *text,
                      struct error *error);

#endif
