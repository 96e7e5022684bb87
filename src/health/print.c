/* The verdicts, for a person and for a scheduler. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "health/judging.h"

enum { TEXT_COLUMN = 21 };

static bool is_verdict(const struct result *result)
{
    return strcmp(result->benchmark, CHECK_RESULT) == 0;
}

/* A GPU that a setting hides does not keep the others from passing. */
static int gravity(const struct result *verdict)
{
    return verdict->status == STATUS_SKIPPED ? -1 : (int)verdict->status;
}

struct tally_of_verdicts {
    const struct result *gravest; /* the first of those; NULL if there is no verdict */
    size_t as_grave, count;
    bool has_gap[PART_COUNT]; /* in a healthy GPU */
};

static struct tally_of_verdicts count_verdicts(const struct report *report)
{
    struct tally_of_verdicts tally = {.gravest = NULL};
    for (size_t i = 0; i < report->count; i++) {
        const struct result *verdict = &report->results[i];
        if (!is_verdict(verdict))
            continue;
        if (!tally.gravest || gravity(verdict) > gravity(tally.gravest)) {
            tally.gravest = verdict;
            tally.as_grave = 0;
        }
        tally.as_grave += verdict->status == tally.gravest->status;
        tally.count++;
        for (size_t f = 0; verdict->status == STATUS_OK && f < verdict->finding_count; f++) {
            const struct finding *finding = &verdict->findings[f];
            for (enum part part = 0; part < PART_COUNT; part++)
                tally.has_gap[part] |= finding->verdict == VERDICT_UNKNOWN &&
                                       strcmp(finding->subject, parts[part].name) == 0;
        }
    }
    return tally;
}

enum exit_status verdicts_exit_status(const struct report *report)
{
    const struct result *gravest = count_verdicts(report).gravest;
    struct result copy = {.status = gravest ? gravest->status : STATUS_SKIPPED};
    return report_exit_status(&(struct report){.results = &copy, .count = 1});
}

static void print_verdict(FILE *stream, const struct result *verdict)
{
    const struct device *device = &verdict->device;
    const char *conclusion = verdict->status == STATUS_OK ? verdict->summary : verdict->reason;
    if (device->name[0] == '\0') {
        text_print_wrapped(stream, 2, "This node: %s", conclusion);
        return;
    }
    text_print_wrapped(stream, 2, "%s (%s:%" PRIu32 "%s%s)", device->name, device->backend,
                       device->index, device->pci[0] != '\0' ? ", " : "", device->pci);
    for (size_t i = 0; i < verdict->finding_count; i++) {
        const struct finding *part = &verdict->findings[i];
        if (strcmp(part->name, PART_SUMMARY) == 0)
            text_print_wrapped(
                stream, TEXT_COLUMN, "  %-10s %-7s %s", part->subject,
                part->verdict == VERDICT_FAIL ? "FAIL" : verdict_names[part->verdict], part->text);
    }
    text_print_wrapped(stream, 2, "GPU %" PRIu32 ": %s%s", device->index,
                       verdict->status == STATUS_SKIPPED ? "not tested: " : "", conclusion);
}

static void print_gravest(FILE *stream, const struct result *gravest, size_t as_grave)
{
    char line[LINE_WIDTH + 2] = "";
    if (gravest->device.name[0] != '\0')
        TEXT_SET(line, "GPU %" PRIu32 " ", gravest->device.index);
    if (as_grave > 1)
        TEXT_APPEND(line, "(and %zu more) ", as_grave - 1);
    TEXT_APPEND(line, "%s", gravest->reason);
    /* The advice comes last, so a line that is too long ends after a clause, or else a word. */
    if (strlen(line) > LINE_WIDTH) {
        size_t end = LINE_WIDTH;
        while (end > LINE_WIDTH / 2 && !(line[end] == ' ' && ispunct((unsigned char)line[end - 1])))
            end--;
        if (end == LINE_WIDTH / 2)
            end = strrchr(line, ' ') ? (size_t)(strrchr(line, ' ') - line) : LINE_WIDTH;
        line[strchr(",;:", line[end - 1]) ? end - 1 : end] = '\0';
    }
    text_print(stream, line);
    fputc('\n', stream);
}

static void print_healthy(FILE *stream, const struct tally_of_verdicts *tally)
{
    char line[MESSAGE_SIZE];
    if (tally->gravest->device.geometry.emulated) {
        fprintf(stream, "%s\n", tally->gravest->summary);
        return;
    }
    if (tally->count == 1)
        TEXT_SET(line, "GPU %" PRIu32 ": healthy", tally->gravest->device.index);
    else if (tally->as_grave == tally->count)
        TEXT_SET(line, "All %zu GPUs are healthy", tally->count);
    else
        TEXT_SET(line, "%zu of %zu GPUs not tested; the rest healthy",
                 tally->count - tally->as_grave, tally->count);
    char gaps[MESSAGE_SIZE / 2] = "";
    size_t gap_count = 0;
    for (enum part part = 0; part < PART_COUNT; part++)
        if (tally->has_gap[part])
            TEXT_APPEND(gaps, "%s%s", gap_count++ > 0 ? ", " : "", parts[part].name);
    if (strlen(line) + strlen(BEFORE_GAPS) + strlen(gaps) > LINE_WIDTH)
        TEXT_SET(gaps, "%zu parts", gap_count);
    fprintf(stream, "%s%s%s\n", line,
            gap_count > 0      ? BEFORE_GAPS
            : tally->count > 1 ? "."
                               : "",
            gap_count > 0 ? gaps : "");
}

void verdicts_print_briefly(FILE *stream, const struct report *report)
{
    const struct tally_of_verdicts tally = count_verdicts(report);
    if (tally.gravest && tally.gravest->status == STATUS_OK)
        print_healthy(stream, &tally);
    else if (tally.gravest)
        print_gravest(stream, tally.gravest, tally.as_grave);
}

void verdicts_print(FILE *stream, const struct report *report)
{
    size_t printed = 0;
    for (size_t i = 0; i < report->count; i++) {
        if (!is_verdict(&report->results[i]))
            continue;
        if (printed++ > 0)
            fputc('\n', stream);
        print_verdict(stream, &report->results[i]);
    }
    if (printed < 2)
        return;
    fputc('\n', stream);
    verdicts_print_briefly(stream, report);
}
