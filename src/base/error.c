#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

void error_set(struct error *error, enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    error->culprit = CULPRIT_OTHER;
    error->has_unseen_gpus = false;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

enum exit_status error_report(const struct error *error)
{
    fprintf(stderr, "%s: ", program_invocation_short_name);
    text_print(stderr, error->message);
    fputc('\n', stderr);
    return error->status;
}

enum exit_status error_report_after(enum exit_status status, const struct error *error)
{
    const enum exit_status failure = error_report(error);
    return status == EXIT_CHECK_FAILED ? status : failure;
}
