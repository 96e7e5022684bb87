#include "config.h"

#include "cli/recording.h"

#include <errno.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#include "base/text.h"
#include "cli/printing.h"
#include "device/host_limits.h"
#include "result/json.h"

bool recording_start(struct report *report, struct output_files *files, const char *command,
                     int argc, char **argv, struct error *error)
{
    struct utsname system;
    if (uname(&system) == 0)
        TEXT_SET(report->host, "%s", system.nodename);
    struct timespec now = {0, 0};
    clock_gettime(CLOCK_REALTIME, &now);
    files->pattern.host = report->host;
    files->pattern.start_microseconds =
        (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    struct tm utc;
    if (gmtime_r(&now.tv_sec, &utc))
        strftime(report->date, sizeof report->date, "%Y-%m-%dT%H:%M:%SZ", &utc);
    TEXT_SET(report->version, "%s", PACKAGE_VERSION);
    bool added = !command || report_add_command_word(report, program_invocation_name);
    for (int i = 0; added && i < argc; i++)
        added = report_add_command_word(report, command && i == 0 ? command : argv[i]);
    return added || FAIL_NO_MEMORY(error);
}

void recording_note_gpus(struct report *report, const char *asked, size_t found)
{
    report->gpus = (struct asked_gpus){.found = (uint32_t)found, .is_masked = host_masks_gpus()};
    TEXT_SET(report->gpus.asked, "%s", strcasestr(asked, "all") ? "all" : asked);
}

bool recording_prepare(struct output_files *files, struct run_options *options, struct error *error)
{
    choose_standard_output(&options->output, &options->format);
    const char *output = options->output;
    files->pattern.text = output;
    const bool needs_json = options->format == FORMAT_JSON || (output && !output_is_csv(output));
    if (needs_json && !json_supported(error))
        return false;
    const struct device none = {.index = 0};
    char name[PATH_MAX];
    return !output || (output_name(&files->pattern, &none, name, error) &&
                       (output_is_per_device(&files->pattern) || output_file_check(name, error)));
}

bool recording_write(const struct report *report, struct output_files *files,
                     const struct run_options *options, struct error *error)
{
    const bool saved = !options->output || output_save(files, report, error);
    return print_in_format(options->format, report, error) && saved;
}

/* A profiler runs the program once for each pass, so the program must print nothing. The file that
 * --output names is kept if `judge` can read it afterwards. */
bool print_profiler_commands(const struct profiler_job *job, const struct run_options *options,
                             struct error *error)
{
    if (options->quiet)
        return true;
    const bool shows_text = options->format == FORMAT_TABLE;
    const char *output = options->output;
    struct words overrides = {0};
    words_add(&overrides, "--quiet");
    if (!shows_text)
        words_add(&overrides, "--format=table");
    if (!output || output_is_csv(output) || strchr(output, '%') || output[0] == '-' ||
        !output_file_is_replaced(output)) {
        output = "profile.json";
        words_add(&overrides, "--output=%s", output);
    }
    if (shows_text)
        fputc('\n', stdout);
    const bool printed =
        profiler_print_commands(shows_text ? stdout : stderr, job, &overrides, output, error);
    words_free(&overrides);
    return printed;
}
