/* Errors travel up to main as an exit status and a message for the user. */
#ifndef GPUGAUGE_BASE_ERROR_H
#define GPUGAUGE_BASE_ERROR_H

#include <stdbool.h>

#include "base/linkage.h"

enum exit_status {
    EXIT_OK = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_CANNOT_RUN = 3,
    EXIT_INCONCLUSIVE = 4,
    EXIT_NO_GPU = 77,
};

enum { MESSAGE_SIZE = 512 };

/* Who keeps a program from running on a GPU. `gpugauge check` must tell these apart. CULPRIT_GPU
 * needs evidence, and includes a driver or service without which no job can start. */
enum culprit { CULPRIT_OTHER, CULPRIT_GPU, CULPRIT_NEIGHBOUR };

struct error {
    enum exit_status status;
    char message[MESSAGE_SIZE];
    enum culprit culprit;
    /* With EXIT_NO_GPU: the kernel has GPUs, and only a library or a back end is missing. */
    bool has_unseen_gpus;
};

C_LINKAGE void error_set(struct error *error, enum exit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints "program: message" on standard error and returns the status. */
C_LINKAGE enum exit_status error_report(const struct error *error);
/* Likewise for results that could not be written. A full disk must not hide a failed check. */
C_LINKAGE enum exit_status error_report_after(enum exit_status status, const struct error *error);

/* A function that can fail returns false and fills its last argument: `return FAIL(...)`. */
#define FAIL(error, status, ...) (error_set((error), (status), __VA_ARGS__), false)
#define BLAME(error, who, ...)                                                                     \
    (error_set((error), EXIT_CANNOT_RUN, __VA_ARGS__), (error)->culprit = (who), false)
#define FAIL_NO_MEMORY(error) FAIL((error), EXIT_CANNOT_RUN, "the host is out of memory")

#endif
