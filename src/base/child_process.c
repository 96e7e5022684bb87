#include "base/child_process.h"

#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void words_add(struct words *words, const char *format, ...)
{
    char **items = reallocarray(words->items, words->count + 2, sizeof *items);
    if (!items) {
        words->out_of_memory = true;
        return;
    }
    words->items = items;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&items[words->count], format, arguments) >= 0)
        words->count++;
    else
        words->out_of_memory = true;
    va_end(arguments);
    items[words->count] = NULL;
}

void words_free(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (struct words){0};
}

/* start and await return 0 or an errno value. */
static int start(const struct child *child, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    if (child->command->out_of_memory || posix_spawn_file_actions_init(&actions) != 0)
        return ENOMEM;
    FILE *const streams[] = {[STDIN_FILENO] = child->input,
                             [STDOUT_FILENO] = child->output,
                             [STDERR_FILENO] = child->errors};
    int cause = 0;
    for (int descriptor = 0; cause == 0 && descriptor <= STDERR_FILENO; descriptor++)
        if (streams[descriptor])
            cause =
                posix_spawn_file_actions_adddup2(&actions, fileno(streams[descriptor]), descriptor);
    char *const *words = child->command->items;
    if (cause == 0)
        cause = posix_spawnp(process, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* A signal does not interrupt waitpid here, so the flag has to be polled. */
static int await(pid_t process, const volatile sig_atomic_t *stop, int *status)
{
    pid_t ended = 0;
    while ((ended = waitpid(process, status, stop ? WNOHANG : 0)) == 0) {
        if (stop && *stop) {
            kill(process, SIGTERM);
            stop = NULL;
        }
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    return ended < 0 ? errno : 0;
}

enum child_outcome child_run(const struct child *child, struct error *error)
{
    const char *name = child->command->count > 0 ? child->command->items[0] : "a program";
    pid_t process = 0;
    int status = 0;
    int cause = start(child, &process);
    if (cause == 0)
        cause = await(process, child->stop, &status);
    /* Some systems report a missing program as a shell does. */
    if (cause == ENOENT || (WIFEXITED(status) && WEXITSTATUS(status) == 127)) {
        error_set(error, EXIT_CANNOT_RUN, "%s is not installed", name);
        return CHILD_NOT_INSTALLED;
    }
    if (cause != 0)
        error_set(error, EXIT_CANNOT_RUN, "%s cannot be run: %s", name, strerror(cause));
    else if (WIFSIGNALED(status))
        error_set(error, EXIT_CANNOT_RUN, "%s failed (%s)", name, strsignal(WTERMSIG(status)));
    else if (status != 0)
        error_set(error, EXIT_CANNOT_RUN, "%s failed", name);
    return cause == 0 && status == 0 ? CHILD_SUCCEEDED : CHILD_FAILED;
}
