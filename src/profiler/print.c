#include <string.h>

#include "base/text.h"
#include "profiler/profiler.h"

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,:/@%"

static void print_quoted(FILE *stream, const char *word)
{
    if (word[0] != '\0' && word[strspn(word, PLAIN)] == '\0') {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (; *word != '\0'; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputc('\'', stream);
}

/* An option such as "-d profile" stays on one line with its value. */
static bool is_value(const struct words *command, size_t index)
{
    if (index == 0 || index >= command->count)
        return false;
    const char *before = command->items[index - 1];
    return before[0] == '-' && !strchr(before, '=') && command->items[index][0] != '-';
}

/* Frees the command. */
static bool print_command(FILE *stream, struct words *command, struct error *error)
{
    const bool whole = !command->out_of_memory;
    size_t column = 1;
    fputc(' ', stream);
    for (size_t i = 0; whole && i < command->count; i++) {
        const size_t width = 1 + strlen(command->items[i]);
        const size_t value_width = is_value(command, i + 1) ? 1 + strlen(command->items[i + 1]) : 0;
        if (i > 0 && !is_value(command, i) &&
            column + width + value_width + strlen("'' \\") > LINE_WIDTH) {
            fputs(" \\\n   ", stream);
            column = 3;
        }
        fputc(' ', stream);
        print_quoted(stream, command->items[i]);
        column += width;
    }
    fputc('\n', stream);
    words_free(command);
    return whole || FAIL_NO_MEMORY(error);
}

static void print_introduction(FILE *stream, const struct geometry *geometry, const char *release)
{
    struct phrase needs = {""};
    if (release)
        TEXT_SET(needs.text, ", with %s or later", release);
    if (geometry->emulated)
        text_print_wrapped(stream, 0,
                           "A profiler cannot see the emulator. Change --backend and --device to "
                           "a real %s, and run these commands%s:",
                           geometry->architecture, needs.text);
    else
        fprintf(stream, "To collect the counters and judge them%s:\n", needs.text);
}

bool profiler_print_commands(FILE *stream, const struct profiler_job *job,
                             const struct words *overrides, const char *result_name,
                             struct error *error)
{
    struct collection collection;
    collection_plan(job, job->report->results, job->report->count, &collection);
    if (!collection.first)
        return true;
    if (collection.mixed || collection.counters.count == 0) {
        text_print_wrapped(stream, 0, "%s",
                           collection.mixed
                               ? "These devices have different counters. Choose one kind with "
                                 "--device to get a profiler's command."
                           : collection.first->validates
                               ? "None of these counters is covered on this GPU."
                               : "No counter that a profiler reads is predicted here. Name some "
                                 "with --counter to get a profiler's command.");
        return true;
    }
    const struct geometry *geometry = &collection.first->device.geometry;
    const struct profiler *profiler = profiler_for(geometry);
    print_introduction(stream, geometry, profiler->oldest_release);
    struct words judge = {0};
    words_add(&judge, "gpugauge");
    words_add(&judge, "judge");
    words_add(&judge, "%s", result_name);
    bool printed = true;
    for (size_t pass = 0; pass < collection.pass_count; pass++) {
        struct words command = {0};
        words_add(&command, "%s", profiler->name);
        profiler->add_options(&command, &collection, pass, "profile");
        profiler->add_file(&judge, pass, "profile");
        words_add(&command, "%s", job->report->command[0]);
        command_add_arguments(&command, job, overrides);
        printed = print_command(stream, &command, error) && printed;
    }
    return print_command(stream, &judge, error) && printed;
}
