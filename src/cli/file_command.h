/* What the commands that work on result files share. */
#ifndef GPUGAUGE_CLI_FILE_COMMAND_H
#define GPUGAUGE_CLI_FILE_COMMAND_H

#include "base/output_file.h"
#include "cli/arguments.h"
#include "counters/vendor_counter.h"

/* Each command accepts only the options that its own table lists. */
struct file_options {
    const char **paths;
    size_t path_count;
    const char *output; /* NULL: standard output */
    const char *plots;  /* a folder, or NULL */
    bool has_format;
    uint64_t format;
    double threshold; /* a share; NAN unless given */
    bool quiet, verbose;
    struct counter_patterns known_failures;
};

struct file_command {
    const char *operands, *summary;
    size_t fewest_paths, most_paths;
    const struct option_spec *options;
    size_t option_count;
    /* Prints its own errors. */
    enum exit_status (*execute)(const struct file_options *options);
};

enum exit_status file_command_run(const struct file_command *command, int argc, char **argv);

/* Fails if --output is a result file. That happens by mistake when a wildcard follows the option:
 * the first file that matches becomes its value. */
bool file_command_spare_result(const struct file_options *options, struct error *error);

/* Writes something other than results to --output, or else to standard output. */
bool file_command_write(const struct file_options *options, content_writer *writer,
                        const void *content, struct error *error);

#endif
