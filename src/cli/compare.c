/* `gpugauge compare` */
#include <math.h>

#include "analysis/compare/compare.h"
#include "analysis/standing.h"
#include "base/arithmetic.h"
#include "cli/commands.h"
#include "cli/file_command.h"

static enum exit_status execute(const struct file_options *options)
{
    struct sources sources;
    struct comparison comparison = {
        .threshold = isnan(options->threshold) ? DEFAULT_REGRESSION_THRESHOLD : options->threshold};
    struct error error;
    bool done = sources_load(options->paths, 2, &sources, &error);
    for (size_t i = 0; done && i < sources.count; i++)
        source_revise_statuses(&sources.items[i]);
    done = done && compare_sources(&sources.items[0], &sources.items[1], &comparison, &error);
    if (done)
        comparison_print(stdout, &comparison, options->quiet);
    const enum exit_status status = done ? comparison_status(&comparison) : error_report(&error);
    comparison_free(&comparison);
    sources_free(&sources);
    return status;
}

enum exit_status command_compare(int argc, char **argv)
{
    static const struct option_spec options[] = {
        TEXT_OPTION("threshold", "PERCENT",
                    "A slowdown of more than this is a regression (default: 2.5)"),
        FLAG_OPTION("quiet", "Print only what does not pass"),
    };
    static const struct file_command command = {
        "OLD NEW",
        "Show what changed between two result files, and fail on a regression.\vSee "
        "gpugauge-compare(1).",
        2,
        2,
        options,
        COUNT_OF(options),
        execute};
    return file_command_run(&command, argc, argv);
}
