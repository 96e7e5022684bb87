/* The verdict on one GPU, over all its files. */
#include "analysis/report/page.h"

#include <string.h>

#include "base/arithmetic.h"
#include "result/floors.h"
#include "result/outcome.h"

struct evidence {
    struct outcome outcome;
    bool interrupted;
    const struct finding *dram; /* the gravest on the floor of its bandwidth, or NULL */
};

/* Of equal verdicts, the fastest stream says most about the memory. */
static const struct finding *graver_dram(const struct finding *kept, const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (strcmp(result->findings[i].name, DRAM_FINDING) == 0 &&
            (!kept || result->findings[i].verdict > kept->verdict ||
             (result->findings[i].verdict == kept->verdict &&
              result->findings[i].value > kept->value)))
            kept = &result->findings[i];
    return kept;
}

static struct evidence gather(const struct outline *outline, size_t gpu)
{
    struct evidence evidence = {.dram = NULL};
    for (size_t r = 0; r < outline->run_count; r++) {
        const struct gpu_run *run = outline->runs[r].run;
        if (outline->runs[r].gpu != gpu)
            continue;
        outcome_add(&evidence.outcome, run->all.results, run->all.count);
        evidence.interrupted |= run->report->interrupted;
        for (size_t i = 0; i < run->all.count; i++)
            evidence.dram = graver_dram(evidence.dram, &run->all.results[i]);
    }
    return evidence;
}

static void write_count(const struct page *page, size_t count, const char *class, const char *text)
{
    if (count > 0)
        html(page->stream, "<span class=\"tag %s\">%s %s</span> ", class,
             format_number((double)count).text, text);
}

static void write_tags(const struct page *page, size_t gpu, const struct evidence *evidence)
{
    const struct outcome *outcome = &evidence->outcome;
    const size_t judged = outcome->agreeing + outcome->differing + outcome->disagreeing;
    write_count(page, outcome->statuses[STATUS_FAILED], "bad", "failed");
    write_count(page, outcome->statuses[STATUS_ERROR], "bad", "ended in an error");
    write_count(page, outcome->statuses[STATUS_INCONCLUSIVE], "warn", "inconclusive");
    write_count(page, outcome->unproven, "warn", "not proven");
    write_count(page, outcome->statuses[STATUS_SKIPPED], "plain", "skipped");
    if (judged > 0)
        html(page->stream, "<span class=\"tag %s\">%s of %s readings as predicted</span> ",
             verdict_classes[outcome_counter_grade(outcome)],
             format_number((double)outcome->agreeing).text, format_number((double)judged).text);
    else
        html(page->stream, "<span class=\"tag\">no counters read</span> ");
    if (page->outline.gpus[gpu]->geometry.emulated)
        html(page->stream, "<span class=\"tag warn\">emulated: nothing was measured</span> ");
    if (evidence->interrupted)
        html(page->stream, "<span class=\"tag warn\">interrupted</span>");
}

static void write_runs(const struct page *page, size_t gpu)
{
    for (size_t r = 0; r < page->outline.run_count; r++) {
        const struct page_run *own = &page->outline.runs[r];
        if (own->gpu != gpu)
            continue;
        const char *const details[] = {page->outline.run_count > 1 ? own->file : "",
                                       page->outline.gpu_count > 1 ? page_gpu_name(page, gpu) : "",
                                       own->run->report->host, own->run->report->date};
        html(page->stream, "<p class=\"note\">");
        for (size_t i = 0, written = 0; i < COUNT_OF(details); i++)
            if (details[i][0] != '\0')
                html(page->stream, "%s%s", written++ > 0 ? " \u00b7 " : "", details[i]);
        if (own->run->device->driver[0] != '\0')
            html(page->stream, " \u00b7 driver %s", own->run->device->driver);
        html(page->stream, "</p>\n");
    }
}

void page_write_verdict(const struct page *page, size_t gpu)
{
    const struct evidence evidence = gather(&page->outline, gpu);
    const bool is_slow = evidence.dram && evidence.dram->verdict == VERDICT_FAIL;
    const bool is_partial = evidence.interrupted || page->outline.gpus[gpu]->geometry.emulated;
    const char *class = verdict_classes[outcome_judge(&evidence.outcome).grade];
    if (is_partial && evidence.outcome.passed == evidence.outcome.ran &&
        evidence.outcome.disagreeing == 0)
        class = "warn";
    html(page->stream, "<div class=\"verdict %s\"><p>", class);
    page_mark_gpu(page, gpu);
    if (is_slow)
        html(page->stream, "<strong>DRAM is too slow</strong> ");
    else if (evidence.outcome.ran == 0)
        html(page->stream, "<strong>Nothing ran</strong> ");
    else
        html(page->stream, "<strong>%s of %s results pass</strong> ",
             format_number((double)evidence.outcome.passed).text,
             format_number((double)evidence.outcome.ran).text);
    write_tags(page, gpu, &evidence);
    html(page->stream, "</p>\n");
    if (evidence.dram)
        html(page->stream, "<p>%s.</p>\n", describe_finding(evidence.dram).text);
    write_runs(page, gpu);
    html(page->stream, "</div>\n");
}
