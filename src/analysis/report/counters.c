/* The counters of one benchmark. */
#include "analysis/report/page.h"

#include <math.h>

#include "result/outcome.h"

/* With every digit, for which a terminal has no room. */
static void write_range(const struct page *page, const struct counter_result *counter)
{
    if (isnan(counter->low))
        html(page->stream, "-");
    else if (!isfinite(counter->high))
        html(page->stream, "at least %s", format_number(counter->low).text);
    else if (counter->low == counter->high)
        html(page->stream, "exactly %s", format_number(counter->low).text);
    else
        html(page->stream, "%s to %s", format_number(counter->low).text,
             format_number(counter->high).text);
}

static void write_counter(const struct page *page, const struct page_sweep *sweep,
                          const char *point, const struct variant_result *variant,
                          const struct counter_result *counter)
{
    html(page->stream, "<tr><td>");
    page_mark_sweep(page, sweep);
    html(page->stream, "%s %s</td><td>%s</td><td class=\"words\">", point, variant->name,
         counter->name);
    write_range(page, counter);
    html(page->stream, "</td><td class=\"n\">%s</td><td class=\"n\">",
         describe_amount(counter->measured, "").text);
    if (counter->agrees != TRISTATE_UNKNOWN)
        html(page->stream, "<span class=\"tag %s\">%s</span>",
             counter->agrees == TRISTATE_YES ? "good"
             : counter->advisory             ? "warn"
                                             : "bad",
             counter_verdict(counter));
    html(page->stream, "</td></tr>\n");
}

static void write_rows(const struct page *page, const struct page_sweep *sweep)
{
    for (size_t r = 0; r < sweep->span.count; r++) {
        const struct result *result = &sweep->span.results[r];
        const struct label point = shown_point(sweep, result);
        for (size_t v = 0; v < result->variant_count; v++)
            for (size_t i = 0; i < result->variants[v].counter_count; i++)
                write_counter(page, sweep, point.text, &result->variants[v],
                              &result->variants[v].counters[i]);
    }
}

static void write_note(const struct page *page, const struct page_sweep *sweep, const char *lead,
                       const char *text)
{
    if (text[0] == '\0')
        return;
    html(page->stream, "<p class=\"note\">");
    page_mark_sweep(page, sweep);
    html(page->stream, "%s: %s.</p>\n", lead, text);
}

static void write_notes(const struct page *page, const struct page_sweep *sweep)
{
    const char *unread = "";
    const char *lacking = "";
    for (size_t i = 0; i < sweep->span.count; i++) {
        const struct result *result = &sweep->span.results[i];
        unread = result->counters_note[0] != '\0' ? result->counters_note : unread;
        lacking = result->lacking_counters[0] != '\0' ? result->lacking_counters : lacking;
    }
    write_note(page, sweep, "Counters were not read", unread);
    write_note(page, sweep, "This GPU lacks these counters", lacking);
}

void page_write_counters(const struct page *page, const struct topic *topic)
{
    struct outcome outcome = {.ran = 0};
    bool emulated = false;
    for (size_t s = 0; s < topic->count; s++) {
        outcome_add(&outcome, topic->sweeps[s].span.results, topic->sweeps[s].span.count);
        emulated |= topic->sweeps[s].span.results->device.geometry.emulated;
    }
    const size_t judged = outcome.agreeing + outcome.differing + outcome.disagreeing;
    if (judged + outcome.unjudged == 0) {
        html(page->stream, "<p>%s <span class=\"tag\">nothing predicted</span></p>\n", topic->name);
        return;
    }
    html(page->stream, "<details%s><summary><b>%s</b> ", outcome.agreeing < judged ? " open" : "",
         topic->name);
    if (judged == 0)
        html(page->stream, "<span class=\"tag\">not read</span>");
    else
        html(page->stream, "<span class=\"tag %s\">%s of %s as predicted</span>",
             verdict_classes[outcome_counter_grade(&outcome)],
             format_number((double)outcome.agreeing).text, format_number((double)judged).text);
    html(page->stream, "</summary>\n");
    for (size_t s = 0; s < topic->count; s++)
        write_notes(page, &topic->sweeps[s]);
    if (outcome.differing > 0)
        html(page->stream, "<p class=\"note\">A reading that \u201cdiffers\u201d fails nothing, "
                           "because its prediction is not confirmed for this chip.</p>\n");
    html(page->stream,
         "<div class=\"scroll\"><table class=\"counters\">\n<tr><th>variant</th><th>counter</th>"
         "<th class=\"n\">predicted range</th><th class=\"n\">%s</th><th></th></tr>\n",
         emulated ? "counted (emulated)" : "measured");
    for (size_t s = 0; s < topic->count; s++)
        write_rows(page, &topic->sweeps[s]);
    html(page->stream, "</table></div>\n</details>\n");
}
