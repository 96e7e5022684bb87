#include "cli/printing.h"

#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/output_name.h"
#include "result/csv.h"
#include "result/json.h"
#include "terminal/table.h"

bool repeats_problem(const struct result *result, const struct result *before)
{
    /* What stops one benchmark can stop the next too, but what fails is each one's own. */
    const bool may_share =
        result->status == STATUS_ERROR || strcmp(result->benchmark, before->benchmark) == 0;
    return may_share && result->status > STATUS_SKIPPED && result->status == before->status &&
           strcmp(result->reason, before->reason) == 0 && results_share_device(result, before);
}

/* On standard error if `stream` is NULL. */
static void tell_problem(FILE *stream, const struct result *results, size_t count)
{
    size_t benchmarks = 1;
    for (size_t i = 1; i < count; i++)
        benchmarks += strcmp(results[i].benchmark, results[i - 1].benchmark) != 0;
    char subject[NAME_SIZE];
    if (benchmarks > 1)
        TEXT_SET(subject, "%zu benchmarks", benchmarks);
    else
        TEXT_SET(subject, "%s", results->benchmark);
    if (stream) {
        text_print_wrapped(stream, 2, "%s: %s: %s.", subject, status_names[results->status],
                           results->reason);
        return;
    }
    struct error problem;
    error_set(&problem, EXIT_CANNOT_RUN, "%s on %s: %s: %s", subject, results->device.name,
              status_names[results->status], results->reason);
    error_report(&problem);
}

void print_problems(FILE *stream, const struct result *results, size_t count)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && (repeats_problem(&results[end], &results[first]) ||
                               results_share_cause(&results[end], &results[first])))
            end++;
        if (results[first].status > STATUS_SKIPPED)
            tell_problem(stream, &results[first], end - first);
    }
}

void report_problems(const struct result *results, size_t count, bool shows_table)
{
    if (!shows_table || !isatty(STDOUT_FILENO) || !isatty(STDERR_FILENO))
        print_problems(NULL, results, count);
}

void choose_standard_output(const char **output, enum format *format)
{
    if (!*output || !output_file_is_stdout(*output))
        return;
    if (*format == FORMAT_TABLE)
        *format = output_is_csv(*output) ? FORMAT_CSV : FORMAT_JSON;
    *output = NULL;
}

bool print_in_format(enum format format, const struct report *report, struct error *error)
{
    if (format == FORMAT_TABLE)
        return true;
    return (format == FORMAT_CSV ? csv_write_report : json_write_report)(stdout, report, error);
}
