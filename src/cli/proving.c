#include "cli/proving.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/judge/junit.h"
#include "cli/printing.h"
#include "terminal/proof_table.h"

#define GAPS ", \t\r\n"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.*?[]!^-"

const char *const proof_format_names[] = {"table", "json", "csv", "junit", NULL};

bool take_patterns(struct counter_patterns *patterns, const char *what, const char *text,
                   struct error *error)
{
    const size_t count_before = patterns->count;
    for (text += strspn(text, GAPS); *text != '\0'; text += strspn(text, GAPS)) {
        const size_t length = strcspn(text, GAPS);
        if (length >= COUNTER_NAME_SIZE || strspn(text, NAME_CHARACTERS) < length)
            return FAIL(error, EXIT_USAGE,
                        "%s: '%.64s' is not a counter's name: use up to %d letters, digits, dots "
                        "and underscores, or wildcards such as *",
                        what, text, COUNTER_NAME_SIZE - 1);
        if (patterns->count == MAX_COUNTER_PATTERNS)
            return FAIL(error, EXIT_USAGE, "%s: at most %d names are allowed; use wildcards", what,
                        MAX_COUNTER_PATTERNS);
        text_format(patterns->items[patterns->count++], COUNTER_NAME_SIZE, "%.*s", (int)length,
                    text);
        text += length;
    }
    return patterns->count > count_before || FAIL(error, EXIT_USAGE, "%s: the name is empty", what);
}

static void tell_failures(const struct proof *proof)
{
    for (const struct counter_proof *counter = proof->counters;
         counter < proof->counters + proof->count; counter++) {
        struct error problem;
        error_set(&problem, EXIT_CHECK_FAILED, "%s is %s", counter->name,
                  describe_proof(proof, counter).text);
        if (counter->verdict >= VERDICT_UNKNOWN)
            error_report(&problem);
    }
}

/* A run that has tested nothing would otherwise pass. */
static void require_a_verdict(const struct proof *proof)
{
    size_t absent = 0;
    for (size_t i = 0; i < proof->count; i++) {
        if (proof->counters[i].standing < STANDING_DIFFERS ||
            proof->counters[i].verdict == VERDICT_UNKNOWN)
            return;
        absent += proof->counters[i].standing == STANDING_ABSENT;
    }
    if (2 * absent > proof->count)
        result_set_status(proof->counters->result, STATUS_ERROR,
                          "the profiler gave none of these counters; use the one of the toolkit "
                          "that matches this GPU and its driver");
    else if (proof->count > 0)
        result_set_status(proof->counters->result, STATUS_INCONCLUSIVE,
                          "none of these counters could be shown right or wrong");
}

bool prove_and_print(struct report *report, const struct proof_request *request,
                     struct proof_output output, struct error *error)
{
    struct proof proof = {.count = 0};
    const bool made = !request || proof_make(report, request, &proof, error);
    if (made) {
        const bool shows_table = output.format == FORMAT_TABLE && !output.quiet;
        require_a_verdict(&proof);
        if (output.format == FORMAT_JUNIT)
            junit_write(stdout, report, &proof);
        else if (shows_table && proof.count > 0)
            proof_print(stdout, &proof, output.lists_all);
        report_problems(report->results, report->count, false);
        if (!shows_table)
            tell_failures(&proof);
        proof_record(&proof);
    }
    free(proof.counters);
    return made;
}
