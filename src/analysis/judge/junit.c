#include "analysis/judge/junit.h"

#include <string.h>

#include "analysis/html.h"

enum outcome { PASSED, SKIPPED, ERROR, FAILURE, OUTCOME_COUNT };

/* Without a stream, the tests are only counted. */
struct writer {
    FILE *stream;
    size_t counts[OUTCOME_COUNT];
};

static void add_test(struct writer *writer, const char *group, const char *name,
                     enum outcome outcome, const char *text)
{
    static const char *const elements[OUTCOME_COUNT] = {"", "skipped", "error", "failure"};
    writer->counts[outcome]++;
    if (!writer->stream)
        return;
    html(writer->stream, "    <testcase classname=\"%s\" name=\"%s\">\n", group, name);
    if (outcome == PASSED)
        html(writer->stream, "      <system-out>%s</system-out>\n", text);
    else
        html(writer->stream, "      <%s message=\"%s\">%s</%s>\n", elements[outcome], text, text,
             elements[outcome]);
    html(writer->stream, "    </testcase>\n");
}

static void add_tests(struct writer *writer, const struct report *report, const struct proof *proof)
{
    static const enum outcome of_verdict[VERDICT_COUNT] = {
        [VERDICT_NOTE] = SKIPPED, [VERDICT_UNKNOWN] = ERROR, [VERDICT_FAIL] = FAILURE};
    static const enum outcome of_status[] = {[STATUS_SKIPPED] = SKIPPED,
                                             [STATUS_INCONCLUSIVE] = ERROR,
                                             [STATUS_ERROR] = ERROR,
                                             [STATUS_FAILED] = FAILURE};
    for (const struct result *result = report->results; result < report->results + report->count;
         result++) {
        char name[PARAMETERS_TEXT_SIZE];
        describe_point(result, name);
        if (result->status != STATUS_OK)
            add_test(writer, "workloads", name[0] != '\0' ? name : result->benchmark,
                     of_status[result->status], result->reason);
    }
    for (const struct counter_proof *counter = proof->counters;
         counter < proof->counters + proof->count; counter++)
        add_test(writer, counter->row ? group_infos[counter->row->group].name : "other",
                 counter->name, of_verdict[counter->verdict], describe_proof(proof, counter).text);
}

void junit_write(FILE *stream, const struct report *report, const struct proof *proof)
{
    struct writer writer = {.stream = NULL};
    add_tests(&writer, report, proof);
    const size_t *counts = writer.counts;
    html(stream,
         "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
         "  <testsuite name=\"gpugauge validate\" hostname=\"%s\" tests=\"%s\" failures=\"%s\" "
         "errors=\"%s\" skipped=\"%s\">\n",
         report->host,
         format_count(counts[PASSED] + counts[SKIPPED] + counts[ERROR] + counts[FAILURE]).text,
         format_count(counts[FAILURE]).text, format_count(counts[ERROR]).text,
         format_count(counts[SKIPPED]).text);
    writer.stream = stream;
    add_tests(&writer, report, proof);
    html(stream, "  </testsuite>\n</testsuites>\n");
}
