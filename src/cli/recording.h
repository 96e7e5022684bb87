/* The report of a command that measures, from its start to its files and standard output. */
#ifndef GPUGAUGE_CLI_RECORDING_H
#define GPUGAUGE_CLI_RECORDING_H

#include "cli/options.h"
#include "cli/output_name.h"
#include "profiler/profiler.h"

/* Notes the host, the time and the command line. `command` is NULL for a `bench-NAME`. */
bool recording_start(struct report *report, struct output_files *files, const char *command,
                     int argc, char **argv, struct error *error);

/* `asked` is the value of --device, or its default. */
void recording_note_gpus(struct report *report, const char *asked, size_t found);

/* Fails if --format or --output cannot be served. A name with the device in it is left to
 * output_check. */
bool recording_prepare(struct output_files *files, struct run_options *options,
                       struct error *error);

/* Both are tried, so that the results are not lost if one of them fails. */
bool recording_write(const struct report *report, struct output_files *files,
                     const struct run_options *options, struct error *error);

/* After a run with --profile. They go to standard error if standard output has the results. */
bool print_profiler_commands(const struct profiler_job *job, const struct run_options *options,
                             struct error *error);

#endif
