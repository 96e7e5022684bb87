#include "cli/output_name.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "result/csv.h"
#include "result/json.h"

bool output_is_csv(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".csv") == 0;
}

content_writer *output_writer(const char *path)
{
    return output_is_csv(path) ? csv_write_report : json_write_report;
}

static bool has_placeholder(const struct output_pattern *pattern, char letter)
{
    const char *at = strchr(pattern->text, '%');
    while (at && at[1] != letter && at[1] != '\0')
        at = strchr(at + 2, '%');
    return at && at[1] == letter;
}

bool output_is_per_device(const struct output_pattern *pattern)
{
    return has_placeholder(pattern, 'd');
}

/* ISO 8601 without colons, which some file systems refuse and scp takes for a host. */
static void append_time(char name[PATH_MAX], uint64_t microseconds)
{
    const time_t seconds = (time_t)(microseconds / 1000000);
    struct tm utc;
    char date[32] = "";
    if (gmtime_r(&seconds, &utc))
        strftime(date, sizeof date, "%Y%m%dT%H%M%S", &utc);
    text_append(name, PATH_MAX, "%s.%06uZ", date, (unsigned)(microseconds % 1000000));
}

/* A host's or device's name must not add a folder to the path, or hide the file. */
static void append_name(char name[PATH_MAX], const char *text)
{
    char *added = name + strlen(name);
    text_append(name, PATH_MAX, "%s", text);
    for (char *c = added; *c != '\0'; c++)
        if (*c == '/' || iscntrl((unsigned char)*c) || (*c == '.' && c == added))
            *c = '_';
}

bool output_name(const struct output_pattern *pattern, const struct device *device,
                 char name[PATH_MAX], struct error *error)
{
    name[0] = '\0';
    for (const char *at = pattern->text; *at != '\0'; at++) {
        const bool is_placeholder = at[0] == '%' && (at[1] == '%' || isalpha((unsigned char)at[1]));
        at += is_placeholder;
        if (!is_placeholder || *at == '%')
            text_append(name, PATH_MAX, "%c", *at);
        else if (*at == 'h' || *at == 'd')
            append_name(name, *at == 'h' ? pattern->host : device_identity(device).text);
        else if (*at == 't')
            append_time(name, pattern->start_microseconds);
        else
            return FAIL(error, EXIT_USAGE,
                        "--output: %%%c is unknown; %%h is the host, %%d the device, %%t the time, "
                        "and %%%% a percent sign",
                        *at);
    }
    return strlen(name) + 1 < PATH_MAX ||
           FAIL(error, EXIT_USAGE, "--output: the file name is too long");
}

bool output_check(const struct output_pattern *pattern, const struct device *device,
                  struct error *error)
{
    char name[PATH_MAX];
    return output_name(pattern, device, name, error) && output_file_check(name, error);
}

/* Two runs can read the same time from a coarse clock. The second then takes the next name. */
static bool unused_name(struct output_pattern pattern, const struct device *device,
                        char name[PATH_MAX], struct error *error)
{
    while (output_name(&pattern, device, name, error)) {
        if (!has_placeholder(&pattern, 't') || access(name, F_OK) != 0)
            return true;
        pattern.start_microseconds++;
    }
    return false;
}

bool report_is_worth_saving(const struct report *report)
{
    for (size_t i = 0; i < report->count; i++)
        if (report->results[i].verified || report->results[i].status == STATUS_FAILED)
            return true;
    return !report->interrupted;
}

static bool same_device(const struct result *first, const struct result *second)
{
    return strcmp(device_identity(&first->device).text, device_identity(&second->device).text) == 0;
}

/* The results of the first device that is not saved yet. */
static struct report next_part(const struct output_files *files, const struct report *report)
{
    struct report part = *report;
    part.results += files->saved_count;
    part.count = 1;
    while (files->saved_count + part.count < report->count &&
           same_device(part.results, &part.results[part.count]))
        part.count++;
    return part;
}

static bool name_part(const struct output_files *files, const struct report *part,
                      char name[PATH_MAX], struct error *error)
{
    const struct device *device = &part->results->device;
    return files->has_drafts ? output_name(&files->pattern, device, name, error)
                             : unused_name(files->pattern, device, name, error);
}

static bool save_part(const struct output_files *files, const struct report *part,
                      struct error *error)
{
    char name[PATH_MAX];
    return !report_is_worth_saving(part) ||
           (name_part(files, part, name, error) &&
            output_file_write(name, output_writer(files->pattern.text), part, error));
}

static bool name_shared_file(struct output_files *files, const struct report *report,
                             struct error *error)
{
    return files->shared_name[0] != '\0' ||
           unused_name(files->pattern, &report->results->device, files->shared_name, error);
}

static bool save_shared_file(struct output_files *files, const struct report *report,
                             struct error *error)
{
    return !report_is_worth_saving(report) ||
           (name_shared_file(files, report, error) &&
            output_file_write(files->shared_name, output_writer(files->pattern.text), report,
                              error));
}

void output_save_so_far(struct output_files *files, const struct report *report)
{
    struct error ignored;
    if (!output_is_per_device(&files->pattern)) {
        struct report unfinished = *report;
        unfinished.interrupted = true;
        if (report->count > 0 && name_shared_file(files, report, &ignored) &&
            output_file_is_replaced(files->shared_name))
            (void)save_shared_file(files, &unfinished, &ignored);
        return;
    }
    while (files->saved_count < report->count) {
        const struct report part = next_part(files, report);
        if (!save_part(files, &part, &ignored))
            return;
        files->saved_count += part.count;
    }
}

static bool has_taken_name(const struct output_pattern *pattern, const struct report *report)
{
    char name[PATH_MAX];
    struct error ignored;
    for (size_t i = 0; i < report->count; i++)
        if (output_name(pattern, &report->results[i].device, name, &ignored) &&
            access(name, F_OK) == 0)
            return true;
    return false;
}

void output_save_draft(struct output_files *files, const struct report *report)
{
    struct error ignored;
    if (!output_is_per_device(&files->pattern)) {
        output_save_so_far(files, report);
        return;
    }
    while (!files->has_drafts && has_placeholder(&files->pattern, 't') &&
           has_taken_name(&files->pattern, report))
        files->pattern.start_microseconds++;
    files->has_drafts = true;
    while (files->saved_count < report->count) {
        const struct report part = next_part(files, report);
        char name[PATH_MAX];
        if (name_part(files, &part, name, &ignored) && output_file_is_replaced(name))
            (void)save_part(files, &part, &ignored);
        files->saved_count += part.count;
    }
    files->saved_count = 0;
}

bool output_save(struct output_files *files, const struct report *report, struct error *error)
{
    if (!output_is_per_device(&files->pattern))
        return report->count == 0 || save_shared_file(files, report, error);
    bool saved = true;
    while (files->saved_count < report->count) {
        const struct report part = next_part(files, report);
        saved = save_part(files, &part, error) && saved;
        files->saved_count += part.count;
    }
    return saved;
}
