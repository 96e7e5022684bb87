/* One screen on a GPU: what it is like, what each effect costs, and how far that was checked. */
#include "terminal/table.h"

#include <math.h>
#include <string.h>

#include "result/conclusion.h"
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

static struct judgement judgement_of(struct run run)
{
    struct outcome outcome = {.ran = 0};
    outcome_add(&outcome, run.first, run.count);
    return outcome_judge(&outcome);
}

/* A conclusion stands for its benchmark's tables, but for the levels, which several fill. */
static void print_tables(FILE *stream, const struct result *results, size_t count)
{
    struct pivot pivot;
    pivot_of(results, count, LEVELS_TABLE, &pivot);
    table_print_pivot(stream, &pivot, false);
    for (struct run run = {NULL, 0}; next_run(results, count, &run);) {
        if (run.first->about.kind == KIND_EFFECT ||
            describe_conclusions(run.first, run.count).text[0] != '\0')
            continue;
        for (pivot.table = NULL; pivot_next(run.first, run.count, &pivot);)
            if (strcmp(pivot.table, LEVELS_TABLE) != 0)
                table_print_pivot(stream, &pivot, true);
    }
}

static void print_conclusions(FILE *stream, const struct result *results, size_t count)
{
    const char *gap = "\n";
    for (struct run run = {NULL, 0}; next_run(results, count, &run);) {
        const struct sentence conclusion = describe_main_conclusion(run.first, run.count);
        if (conclusion.text[0] == '\0')
            continue;
        fputs(gap, stream);
        gap = "";
        text_print_wrapped(stream, 2, "%s", conclusion.text);
    }
}

static void add_effect(struct grid *grid, struct run run, bool with_figures)
{
    const struct result *result = run.first;
    grid_row(grid);
    grid_text(grid, result->benchmark);
    grid_number(grid, describe_ratio(result->effect.value).text);
    const struct judgement judgement = judgement_of(run);
    grid_text(grid,
              judgement.grade == VERDICT_PASS ? describe_contrast(result).text : judgement.word);
    for (size_t i = PROVOKED; with_figures && i <= CONTROL; i++) {
        const double figure = result_figure(result, provoked_and_control[i], result->headline);
        grid_number(grid, describe_figure(result->headline, figure).text);
    }
}

static void print_effects(FILE *stream, const struct result *results, size_t count)
{
    /* The names, the costs, the contrasts, and two figures such as "3.995 B/cycle". */
    enum { WIDTH_WITH_FIGURES = LINE_WIDTH + 2 * 16 };
    struct grid grid = {.stands_apart = true};
    grid_row(&grid);
    grid_text(&grid, "effect");
    grid_number(&grid, "costs");
    grid_text(&grid, "what is compared");
    grid_number(&grid, provoked_and_control[PROVOKED]);
    grid_number(&grid, provoked_and_control[CONTROL]);
    for (struct run run = {NULL, 0}; next_run(results, count, &run);)
        if (run.first->about.kind == KIND_EFFECT)
            add_effect(&grid, run, line_width_of(stream) >= WIDTH_WITH_FIGURES);
    grid_print(&grid, stream);
}

static void print_outcome(FILE *stream, const struct result *results, size_t count)
{
    size_t all = 0, good = 0;
    char others[MESSAGE_SIZE] = "";
    for (struct run run = {NULL, 0}; next_run(results, count, &run); all++) {
        const struct judgement judgement = judgement_of(run);
        if (judgement.grade == VERDICT_PASS)
            good++;
        else if (run.first->about.kind != KIND_EFFECT)
            TEXT_JOIN(others, ", ", "%s %s", run.first->benchmark, judgement.word);
    }
    fputc('\n', stream);
    text_print_wrapped(stream, 2, "%zu of %zu benchmarks are ok%s%s%s.", good, all,
                       good > 0 ? ", with verified output" : "", others[0] != '\0' ? "; " : "",
                       others);
    table_print_counter_outcome(stream, results, count);
}

void table_print_summary(FILE *stream, const struct result *results, size_t count)
{
    table_print_device(stream, "Summary", results, count);
    print_tables(stream, results, count);
    print_conclusions(stream, results, count);
    table_print_finding_lines(stream, results, count, true);
    print_effects(stream, results, count);
    print_outcome(stream, results, count);
}
