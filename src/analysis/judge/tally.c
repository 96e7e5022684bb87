#include "analysis/judge/tally.h"

#include <math.h>

#include "result/verdict.h"

enum { ADVISORY = STRICTNESS_COUNT, ROW_COUNT };

static const char *const titles[ROW_COUNT] = {
    [STRICTNESS_EXACT] = "Exact values",
    [STRICTNESS_NARROW] = "Narrow ranges, at most 10% wide",
    [STRICTNESS_WIDE] = "Wide ranges, which show only large errors",
    [ADVISORY] = "Predictions from other chips, which cannot fail",
};

struct row {
    size_t agreeing, judged;
};

void tally_print(FILE *stream, const struct report *report)
{
    struct row rows[ROW_COUNT] = {{0, 0}};
    size_t undecided = 0;
    for (const struct result *result = report->results; result < report->results + report->count;
         result++)
        for (size_t v = 0; v < result->variant_count; v++)
            for (size_t i = 0; i < result->variants[v].counter_count; i++) {
                const struct counter_result *counter = &result->variants[v].counters[i];
                if (counter->agrees == TRISTATE_UNKNOWN) {
                    undecided += !isnan(counter->low) && counter->source[0] != '\0';
                    continue;
                }
                struct row *row =
                    &rows[counter->advisory ? ADVISORY : (int)counter_strictness(counter)];
                row->judged++;
                row->agreeing += counter->agrees == TRISTATE_YES;
            }
    for (size_t i = 0; i < ROW_COUNT; i++)
        if (rows[i].judged > 0)
            fprintf(stream, "%s: %zu of %zu agree.\n", titles[i], rows[i].agreeing, rows[i].judged);
    if (rows[STRICTNESS_EXACT].judged == 0)
        fputs("No exact value was checked.\n", stream);
    if (undecided > 0)
        fprintf(stream, "Not judged: %zu.\n", undecided);
}
