#include "cli/interrupt.h"

#include <errno.h>
#include <stdatomic.h>
#include <time.h>

#include "base/arithmetic.h"
#include "base/output_file.h"
#include "cli/commands.h"

/* One request can arrive as several signals: timeout(1) signals the process and then its group,
 * and a closing terminal and its shell both send SIGHUP. */
enum { SAME_REQUEST_MILLISECONDS = 1000 };

static volatile sig_atomic_t received;
/* Never 0 once a signal has come. Any thread of a GPU runtime may run the handler. */
static atomic_uint first_signal_milliseconds;

static void end_by_signal(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void note_signal(int number)
{
    const int saved_errno = errno;
    struct timespec time = {0, 0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    const unsigned now = ((unsigned)time.tv_sec * 1000 + (unsigned)time.tv_nsec / 1000000) | 1;
    unsigned first = 0;
    if (atomic_compare_exchange_strong(&first_signal_milliseconds, &first, now))
        received = number;
    else if ((int)(now - first) > SAME_REQUEST_MILLISECONDS)
        end_by_signal(number);
    errno = saved_errno;
}

const volatile sig_atomic_t *interrupt_watch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction inherited;
        if (sigaction(signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    /* A reader of standard output that exits early must not end the run before it saves. */
    signal(SIGPIPE, SIG_IGN);
    return &received;
}

int program_finish(enum exit_status status)
{
    struct error error;
    if (!standard_output_finish(&error))
        status = error_report_after(status, &error);
    if (received)
        end_by_signal(received);
    return (int)status;
}
