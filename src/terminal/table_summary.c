/* One screen on a GPU: its findings, then what each effect costs. */
#include "terminal/table.h"

#include <math.h>

#include "result/describe.h"
#include "result/outcome.h"
#include "terminal/grid.h"

/* The results of one benchmark. */
struct run {
    const struct result *first;
    size_t count;
};

static bool next_run(const struct result *results, size_t count, struct run *run)
{
    run->first = run->first ? run->first + run->count : results;
    run->count = count_of_first_benchmark(run->first, count - (size_t)(run->first - results));
    return run->count > 0;
}

static const char *outcome_of(struct run run)
{
    struct outcome outcome = {.ran = 0};
    outcome_add(&outcome, run.first, run.count);
    return outcome_judge(&outcome).word;
}

static void print_effects(FILE *stream, const struct result *results, size_t count)
{
    struct grid grid = {.stands_apart = true};
    grid_row(&grid);
    grid_text(&grid, "effect");
    grid_number(&grid, "costs");
    grid_number(&grid, provoked_and_control[PROVOKED]);
    grid_number(&grid, provoked_and_control[CONTROL]);
    grid_text(&grid, "check");
    for (struct run run = {NULL, 0}; next_run(results, count, &run);) {
        if (run.first->about.kind != KIND_EFFECT)
            continue;
        const enum metric_kind kind = run.first->headline;
        grid_row(&grid);
        grid_text(&grid, run.first->benchmark);
        grid_number(&grid, describe_ratio(run.first->effect.value).text);
        for (size_t i = PROVOKED; i <= CONTROL; i++) {
            const struct variant_result *variant =
                result_variant(run.first, provoked_and_control[i]);
            const double figure = variant ? variant->metrics[kind].estimate.value : NAN;
            grid_number(&grid, describe_figure(kind, figure).text);
        }
        grid_text(&grid, outcome_of(run));
    }
    grid_print(&grid, stream);
}

static void print_other_outcomes(FILE *stream, const struct result *results, size_t count)
{
    char outcomes[2048] = "";
    for (struct run run = {NULL, 0}; next_run(results, count, &run);)
        if (run.first->about.kind != KIND_EFFECT)
            TEXT_JOIN(outcomes, ", ", "%s %s", run.first->benchmark, outcome_of(run));
    if (outcomes[0] == '\0')
        return;
    fputc('\n', stream);
    text_print_wrapped(stream, 2, "Surveys and tests: %s.", outcomes);
}

void table_print_summary(FILE *stream, const struct result *results, size_t count)
{
    table_print_device(stream, "Summary", results, count);
    table_print_findings(stream, results, count, true);
    print_effects(stream, results, count);
    print_other_outcomes(stream, results, count);
}
