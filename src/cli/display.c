#include "cli/display.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/printing.h"
#include "result/describe.h"
#include "terminal/table.h"

struct display display_for(const struct run_options *options, const struct report *report)
{
    const bool shows_text = !options->quiet && options->format == FORMAT_TABLE;
    const bool has_several = options->benchmarks[1] != NULL;
    return (struct display){.benchmarks = options->benchmarks,
                            .report = report,
                            .shows_progress = !options->quiet && isatty(STDERR_FILENO),
                            .shows_text = shows_text,
                            .shows_tables = shows_text && (options->verbose || !has_several),
                            .shows_summary = shows_text && has_several};
}

void display_progress(const struct display *display, const char *text)
{
    if (!display->shows_progress)
        return;
    /* A line that wraps could not be erased. */
    const size_t width = line_width_of(stderr);
    char line[WIDEST_LINE];
    text_format(line, width, "%s", text);
    fprintf(stderr, "\r%*s\r", (int)width - 1, "");
    text_print(stderr, line);
}

void display_values_are_rounded(void *display, const char *how)
{
    display_progress(display, "");
    text_print_wrapped(stderr, 2, "%s: the kernel works in whole units, so %s.",
                       program_invocation_short_name, how);
}

void display_point_starts(void *display, const struct result *result, size_t index, size_t count)
{
    const struct benchmark *const *benchmarks = ((const struct display *)display)->benchmarks;
    size_t position = 0;
    size_t total = 0;
    for (; benchmarks[total]; total++)
        if (strcmp(benchmarks[total]->name, result->benchmark) == 0)
            position = total + 1;
    char line[WIDEST_LINE] = "";
    if (total > 1)
        TEXT_SET(line, "[%zu/%zu] ", position, total);
    TEXT_APPEND(line, "%s", result->benchmark);
    if (count > 1)
        TEXT_APPEND(line, ", point %zu of %zu,", index + 1, count);
    TEXT_APPEND(line, " on %s", result->device.name);
    display_progress(display, line);
}

void display_series_goes_on(void *display, const struct result *so_far, const struct moment *now,
                            double duration)
{
    (void)so_far;
    display_progress(display, describe_moment(now, duration).text);
}

static void separate(struct display *display)
{
    if (display->has_printed)
        fputs("\n\n", stdout);
    display->has_printed = true;
}

static void print_table(struct display *display, const struct result *results, size_t count)
{
    const bool already_told = results > display->report->results &&
                              repeats_problem(results, results - 1) &&
                              repeats_problem(&results[count - 1], results);
    if (!display->shows_tables || already_told)
        return;
    separate(display);
    table_print(stdout, results, count);
    fflush(stdout);
}

void display_benchmark_ends(void *display, const struct result *results, size_t count)
{
    display_progress(display, "");
    if (!((struct display *)display)->defers_tables)
        print_table(display, results, count);
}

/* What the tables would have said beside their figures. */
static void print_remarks(const struct result *results, size_t count)
{
    print_problems(stdout, results, count);
    for (size_t first = 0, same = 0; first < count; first += same) {
        same = count_of_first_benchmark(&results[first], count - first);
        table_print_notes(stdout, &results[first], same);
    }
    table_print_conditions(stdout, results, count);
}

void display_device_ends(struct display *display, const struct result *results, size_t count,
                         bool was_refused)
{
    display_progress(display, "");
    for (size_t first = 0, same = 0; display->defers_tables && first < count; first += same) {
        same = count_of_first_benchmark(&results[first], count - first);
        print_table(display, &results[first], same);
    }
    if (display->shows_summary && !was_refused) {
        separate(display);
        table_print_summary(stdout, results, count);
        if (!display->shows_tables)
            print_remarks(results, count);
    }
    fflush(stdout);
    report_problems(results, count, display->shows_text && !was_refused);
}

void display_run_ends(const struct display *display, const struct output_files *files)
{
    if (!display->shows_summary || !display->has_printed)
        return;
    char text[PATH_MAX + MESSAGE_SIZE] = "";
    if (!display->shows_tables)
        TEXT_SET(text, "--verbose shows every table and conclusion.");
    if (files->written_count == 0)
        TEXT_JOIN(text, " ", "--output=FILE saves the results.");
    else if (files->written_count == 1)
        TEXT_JOIN(text, " ", "Saved in %s", files->last_written);
    else
        TEXT_JOIN(text, " ", "Saved in %zu files; the last is %s", files->written_count,
                  files->last_written);
    text_print_wrapped(stdout, 2, "%s", text);
}
