/* Results on standard output and standard error. */
#ifndef GPUGAUGE_CLI_PRINTING_H
#define GPUGAUGE_CLI_PRINTING_H

#include <stdio.h>

#include "cli/options.h"

/* Tells on standard error what went wrong, unless the same terminal shows it in a table. A cause
 * that stops several results in a row is told once. */
void report_problems(const struct result *results, size_t count, bool shows_table);
/* The same, as paragraphs below a summary. */
void print_problems(FILE *stream, const struct result *results, size_t count);

/* Whether `result` has the problem of the one before it, so that it need not be told again. */
bool repeats_problem(const struct result *result, const struct result *before);

/* Turns an --output that is standard output into a --format, so that no table is mixed in. */
void choose_standard_output(const char **output, enum format *format);

/* Prints JSON or CSV. For FORMAT_TABLE it prints nothing: tables come while the run goes on. */
bool print_in_format(enum format format, const struct report *report, struct error *error);

#endif
