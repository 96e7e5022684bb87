/* `gpugauge fleet` */
#include <math.h>
#include <unistd.h>

#include "analysis/fleet/fleet.h"
#include "base/arithmetic.h"
#include "cli/commands.h"
#include "cli/file_command.h"

/* As for every command, a bad input is named on standard error. */
static void report_unreadable(const struct fleet *fleet)
{
    if (isatty(STDOUT_FILENO) && isatty(STDERR_FILENO))
        return;
    for (size_t i = 0; i < fleet->problem_count; i++) {
        struct error problem;
        error_set(&problem, EXIT_USAGE, "%s", fleet->problems[i].text);
        if (fleet->problems[i].kind == TROUBLE_UNREADABLE)
            error_report(&problem);
    }
}

static enum exit_status execute(const struct file_options *options)
{
    const double threshold =
        isnan(options->threshold) ? DEFAULT_OUTLIER_THRESHOLD : options->threshold;
    struct fleet fleet = {.file_count = 0};
    struct error error;
    const bool done = fleet_read(&fleet, options->paths, options->path_count, &error) &&
                      fleet_judge_absence(&fleet, &error) &&
                      fleet_judge_speeds(&fleet, threshold, &error) &&
                      fleet_print(stdout, &fleet, options->quiet, &error);
    report_unreadable(&fleet);
    const enum exit_status status = done ? fleet_status(&fleet) : error_report(&error);
    fleet_free(&fleet);
    return status;
}

enum exit_status command_fleet(int argc, char **argv)
{
    static const struct option_spec options[] = {
        TEXT_OPTION("threshold", "PERCENT",
                    "Accept a GPU that is up to this much slower than the others (default: 5)"),
        FLAG_OPTION("quiet", "Print only what does not pass"),
    };
    static const struct file_command command = {
        "FILE|FOLDER...",
        "Name the GPUs that are slow, have failed or are missing.\vSee gpugauge-fleet(1).",
        1,
        SIZE_MAX,
        options,
        COUNT_OF(options),
        execute};
    return file_command_run(&command, argc, argv);
}
