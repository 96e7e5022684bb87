#include "analysis/compare/compare.h"

#include <math.h>
#include <string.h>

#include "analysis/facts.h"
#include "terminal/grid.h"

static const struct {
    const char *word;  /* beside a figure */
    const char *tally; /* after a count */
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_SAME] = {"", "unchanged"},
    [OUTCOME_ON_STEP] = {"step", "moved along a step"},
    [OUTCOME_IN_LEEWAY] = {"leeway", "within their leeway"},
    [OUTCOME_FASTER] = {"faster", "faster"},
    [OUTCOME_NOTED] = {"noted", "noted"},
    [OUTCOME_ADDED] = {"new", "new"},
    [OUTCOME_UNJUDGED] = {"not judged", "not judged"},
    [OUTCOME_UNCLEAR] = {"noisy", "too noisy to judge"},
    [OUTCOME_SLOWER] = {"SLOWER", "slower"},
    [OUTCOME_FAILS] = {"FAILS", "failing"},
    [OUTCOME_MISSING] = {"MISSING", "missing"},
};

static void print_run(FILE *stream, const char *side, const struct gpu_run *run)
{
    if (run)
        text_print_wrapped(stream, 5, "%s: %s, %s on %s", side, run->path,
                           run->device->name[0] != '\0' ? run->device->name : "no device",
                           run->report->host);
    else
        fprintf(stream, "%s: no such GPU\n", side);
}

static void print_context(FILE *stream, const struct run_pair *pair)
{
    print_run(stream, "OLD", pair->before);
    print_run(stream, "NEW", pair->after);
    if (!pair->before || !pair->after)
        return;
    struct facts before;
    struct facts after;
    run_facts(pair->before, &before);
    run_facts(pair->after, &after);
    for (size_t i = 0; i < before.count; i++) {
        const char *old = before.items[i].text;
        const char *new = after.items[i].text;
        if (facts_differ(&before.items[i], &after.items[i]))
            text_print_wrapped(stream, 4, "  %s: %s -> %s", before.items[i].name,
                               old[0] != '\0' ? old : "-", new[0] != '\0' ? new : "-");
    }
}

static void add_figures(struct grid *grid, const struct change *change)
{
    struct phrase before = describe_amount(change->before, change->quantity.unit);
    const struct phrase after = describe_amount(change->after, change->quantity.unit);
    char *unit = strchr(before.text, ' ');
    if (unit && strcmp(unit, after.text + strcspn(after.text, " ")) == 0)
        *unit = '\0';
    struct phrase interval = {"-"};
    if (!isnan(change->ratio.low) && !isnan(change->ratio.high)) {
        TEXT_SET(interval.text, "%+.1f..%+.1f", 100 * (change->ratio.low - 1),
                 100 * (change->ratio.high - 1));
    }
    grid_row(grid);
    grid_text(grid, change->label.text);
    grid_number(grid, before.text);
    grid_number(grid, after.text);
    grid_number(grid, describe_change(change->ratio.value).text);
    grid_text(grid, outcomes[change->outcome].word);
    grid_number(grid, interval.text);
}

static void print_figures(FILE *stream, const struct run_pair *pair, bool brief)
{
    struct grid grid = {.stands_apart = true, .keeps_rows_whole = true};
    grid_row(&grid);
    grid_text(&grid, "figure");
    grid_number(&grid, "old");
    grid_number(&grid, "new");
    grid_number(&grid, "change");
    grid_text(&grid, "");
    grid_number(&grid, "95%");
    for (size_t i = 0; i < pair->count; i++)
        if (!isnan(pair->changes[i].ratio.value) &&
            (!brief || pair->changes[i].outcome > OUTCOME_ADDED))
            add_figures(&grid, &pair->changes[i]);
    grid_print(&grid, stream);
}

/* Changes that follow each other with the same outcome and note share a line. */
static void print_notes(FILE *stream, const struct run_pair *pair, bool brief)
{
    const char *gap = "\n";
    for (size_t first = 0, end = 0; first < pair->count; first = end) {
        const struct change *change = &pair->changes[first];
        end = first + 1;
        if (!isnan(change->ratio.value) || (brief && change->outcome <= OUTCOME_ADDED))
            continue;
        const size_t benchmark = strcspn(change->label.text, " ") + 1;
        while (end < pair->count && pair->changes[end].outcome == change->outcome &&
               strncmp(pair->changes[end].label.text, change->label.text, benchmark) == 0 &&
               strcmp(pair->changes[end].note, change->note) == 0)
            end++;
        struct phrase others = {""};
        if (end - first > 1)
            TEXT_SET(others.text, " and %zu more", end - first - 1);
        fputs(gap, stream);
        gap = "";
        text_print_wrapped(stream, 2, "%s: %s%s.%s%s%s", outcomes[change->outcome].word,
                           change->label.text, others.text, change->note[0] != '\0' ? " " : "",
                           change->note, change->note[0] != '\0' ? "." : "");
    }
}

void comparison_print(FILE *stream, const struct comparison *comparison, bool brief)
{
    const enum exit_status status = comparison_status(comparison);
    if (brief && status == EXIT_OK)
        return;
    for (size_t i = 0; i < comparison->count; i++) {
        print_context(stream, &comparison->pairs[i]);
        print_figures(stream, &comparison->pairs[i], brief);
        print_notes(stream, &comparison->pairs[i], brief);
        fputc('\n', stream);
    }
    char tally[MESSAGE_SIZE] = "";
    for (size_t outcome = OUTCOME_COUNT; outcome-- > 0;)
        if (comparison->outcomes[outcome] > 0)
            TEXT_JOIN(tally, ", ", "%zu %s", comparison->outcomes[outcome],
                      outcomes[outcome].tally);
    text_print_wrapped(stream, 2, "%s at a threshold of %g%%: %s.",
                       status == EXIT_OK             ? "No regression"
                       : status == EXIT_CHECK_FAILED ? "Regression"
                                                     : "Inconclusive",
                       100 * comparison->threshold,
                       tally[0] != '\0' ? tally : "nothing to compare");
}
