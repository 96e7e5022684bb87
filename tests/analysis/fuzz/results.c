/* libFuzzer: a result file, through the reader and every command that uses it. */
#include <stdlib.h>
#include <string.h>

#include "analysis/compare/compare.h"
#include "analysis/export/export.h"
#include "analysis/fleet/fleet.h"
#include "analysis/report/page.h"
#include "fuzz.h"
#include "result/json.h"
#include "terminal/table.h"

static void use_as_fleet(FILE *sink, const struct source *source)
{
    struct fleet fleet = {.files = calloc(1, sizeof *fleet.files), .file_count = 1};
    struct error error;
    fleet.files->path = "input";
    for (size_t i = 0; i < source->run_count; i++)
        require(fleet_add_run(&fleet, &source->runs[i], 0, &error));
    require(fleet_judge_absence(&fleet, &error) && fleet_judge_speeds(&fleet, 0, &error) &&
            fleet_print(sink, &fleet, false, &error));
    fleet_free(&fleet);
}

static void use(FILE *sink, struct source *source)
{
    const struct sources sources = {source, 1};
    struct error error;
    require(export_csv(sink, &sources, &error) && export_gbench(sink, &sources, &error) &&
            export_prometheus(sink, &sources, &error) &&
            json_write_report(sink, &source->report, &error));
    /* A problem that is already known keeps gnuplot from being started. */
    struct error no_plots = {.status = EXIT_OK, .message = "none"};
    const struct page_request request = {.sources = &sources, .plot_problem = &no_plots};
    page_write(sink, &request, &error);
    table_print(sink, source->report.results, 1);

    struct comparison comparison = {.threshold = 0};
    require(compare_sources(source, source, &comparison, &error));
    require(comparison.outcomes[OUTCOME_SLOWER] + comparison.outcomes[OUTCOME_MISSING] == 0);
    comparison_print(sink, &comparison, false);
    comparison_free(&comparison);
    use_as_fleet(sink, source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct input input = input_of(data, size);
    struct source source = {.run_count = 0};
    struct error error;
    if (json_parse_report(&input, &source.report, &error) &&
        source_find_runs(input.path, &source, &error))
        use(stdout, &source);
    else
        require(error.status == EXIT_USAGE);
    source_free(&source);
    free(input.text);
    return 0;
}
