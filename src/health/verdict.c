/* From evidence to a line for each part, and a verdict for each GPU. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "health/judging.h"
#include "result/describe.h"

/* From the best to the gravest. */
enum health { HEALTHY, UNDECIDED, BUSY, UNTESTED, FAULTY };

static const struct {
    const char *word;
    enum status status;
    enum culprit culprit;
} healths[] = {
    [HEALTHY] = {.word = "healthy", .status = STATUS_OK},
    [UNDECIDED] = {.word = "inconclusive", .status = STATUS_INCONCLUSIVE},
    [BUSY] = {.word = "busy", .status = STATUS_INCONCLUSIVE, .culprit = CULPRIT_NEIGHBOUR},
    [UNTESTED] = {.word = "not checked", .status = STATUS_ERROR},
    [FAULTY] = {.word = "faulty", .status = STATUS_FAILED, .culprit = CULPRIT_GPU},
};

/* One part of one GPU. */
struct line {
    enum part part;
    enum health health;
    char by_verdict[VERDICT_COUNT][MESSAGE_SIZE];
};

/* The cause of a graver state replaces what was said with the same verdict. */
static void say(struct line *line, enum health health, enum verdict verdict, const char *text)
{
    char *said = line->by_verdict[verdict];
    if (health > line->health) {
        line->health = health;
        said[0] = '\0';
    }
    if (!strstr(said, text))
        text_append(said, MESSAGE_SIZE, "%s%s", said[0] != '\0' ? "; " : "", text);
}

/* "bandwidth 3,150 GB/s (at least 2,682 GB/s)". What passes needs no explanation. */
static void say_finding(struct line *line, const struct finding *finding, bool with_subject)
{
    const char *bound = finding_bound(finding);
    const bool passes = finding->verdict == VERDICT_PASS;
    if (finding->verdict == VERDICT_NONE)
        return;
    char text[MESSAGE_SIZE] = "";
    if (with_subject && strcmp(finding->subject, parts[line->part].name) != 0)
        TEXT_SET(text, "%s ", finding->subject);
    TEXT_APPEND(text, "%s", finding->name);
    if (!isnan(finding->value))
        TEXT_APPEND(text, " %s", describe_amount(finding->value, finding->unit).text);
    if (!isnan(finding->expected) && !(passes && finding->expected == 0))
        TEXT_APPEND(text, " (%s %s)", bound ? bound : "should be",
                    describe_amount(finding->expected, finding->unit).text);
    const bool is_excused = finding->is_too_slow && finding->verdict != VERDICT_FAIL;
    if (finding->text[0] != '\0' && !is_excused && (!passes || isnan(finding->value)))
        TEXT_APPEND(text, ": %s", finding->text);
    if (is_excused)
        say(line, BUSY, VERDICT_UNKNOWN, "it is slow, but another process has the GPU open");
    say(line, finding->verdict == VERDICT_FAIL ? FAULTY : HEALTHY, finding->verdict, text);
}

static void say_trouble(struct line *line, enum culprit culprit, const char *text)
{
    if (culprit == CULPRIT_GPU)
        say(line, FAULTY, VERDICT_FAIL, text);
    else
        say(line, culprit == CULPRIT_NEIGHBOUR ? BUSY : UNTESTED, VERDICT_UNKNOWN, text);
}

static void say_error(struct line *line, const struct error *error)
{
    if (error->status == EXIT_INCONCLUSIVE)
        say(line, UNDECIDED, VERDICT_UNKNOWN, error->message);
    else
        say_trouble(line, error->culprit, error->message);
}

/* Of the cells of a table's column that have one verdict, the largest is shown. */
static bool stands_for_its_column(const struct result *result, const struct finding *cell)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *other = &result->findings[i];
        if (other->verdict == cell->verdict && strcmp(other->name, cell->name) == 0 &&
            (other->value > cell->value || (other < cell && !(other->value < cell->value))))
            return false;
    }
    return true;
}

static void say_result(struct line *line, const struct result *result)
{
    bool findings_say_why = false;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        const bool fails = finding->verdict == VERDICT_FAIL;
        if (fails || finding->table[0] == '\0')
            say_finding(line, finding, true);
        else if (stands_for_its_column(result, finding))
            say_finding(line, finding, false);
        findings_say_why |= fails || finding->is_too_slow;
    }
    /* Memory can run out without another process, as when the host's does. */
    if (result->status == STATUS_ERROR && result->culprit == CULPRIT_NEIGHBOUR &&
        result->had_company == TRISTATE_NO)
        say_trouble(line, CULPRIT_OTHER,
                    "memory ran out, though no other process has the GPU open");
    else if (result->culprit == CULPRIT_NEIGHBOUR)
        say_trouble(line, CULPRIT_NEIGHBOUR,
                    result->status == STATUS_ERROR ? "another process holds the GPU's memory"
                                                   : "another process is using the GPU");
    else if (result->status == STATUS_ERROR)
        say_trouble(line, result->culprit, result->reason);
    else if (result->status == STATUS_FAILED && !findings_say_why)
        say_trouble(line, CULPRIT_GPU, result->reason);
    else if (result->status == STATUS_INCONCLUSIVE && !findings_say_why)
        say(line, UNDECIDED, VERDICT_UNKNOWN, result->reason);
    else if (result->status == STATUS_SKIPPED)
        say(line, HEALTHY, VERDICT_UNKNOWN, result->reason);
}

static void judge_presence(const struct evidence *gpu, const struct node *node, uint64_t expected,
                           struct result *verdict)
{
    if (gpu->has_opened)
        add_remark(verdict, PART_PRESENCE, "opens", VERDICT_PASS, "yes");
    if (gpu->has_opened && node->listed + node->hidden >= expected) {
        struct finding *count = result_add_finding(verdict, parts[PART_PRESENCE].name, "GPUs",
                                                   (double)(node->listed + node->hidden), "");
        count->expected = expected > 0 ? (double)expected : NAN;
        count->verdict = VERDICT_PASS;
    }
    if (verdict->state.mig == TRISTATE_YES || gpu->device.geometry.is_slice)
        add_remark(verdict, PART_PRESENCE, "partition", VERDICT_NOTE,
                   "only this slice of the GPU is tested");
}

static struct line judge_part(const struct node *node, const struct evidence *gpu, enum part part,
                              struct result *verdict)
{
    struct line line = {.part = part};
    const struct part_results results = results_of_part(gpu, part);
    for (size_t i = 0; i < results.count; i++) {
        say_result(&line, &results.first[i]);
        if (parts[part].is_series)
            judge_load(&results.first[i], verdict);
    }
    if (parts[part].compares_siblings)
        judge_siblings(node, gpu, part, verdict);
    for (size_t i = 0; i < verdict->finding_count; i++)
        if (strcmp(verdict->findings[i].subject, parts[part].name) == 0)
            say_finding(&line, &verdict->findings[i], false);
    if (gpu->trouble.status != EXIT_OK && gpu->part == part)
        say_error(&line, &gpu->trouble);
    return line;
}

/* Gives the gravest thing that the line says. A failure needs nothing beside it. */
static const char *sum_up(const struct line *line, struct result *verdict)
{
    enum verdict gravest = VERDICT_FAIL;
    while (gravest > VERDICT_NONE && line->by_verdict[gravest][0] == '\0')
        gravest--;
    struct line all = {.part = line->part};
    for (enum verdict each = VERDICT_PASS; each <= gravest; each++)
        if (line->by_verdict[each][0] != '\0' && (line->health == HEALTHY || each == gravest))
            say(&all, HEALTHY, VERDICT_NONE, line->by_verdict[each]);
    add_remark(verdict, line->part, PART_SUMMARY,
               gravest == VERDICT_NONE   ? VERDICT_UNKNOWN
               : gravest == VERDICT_NOTE ? VERDICT_PASS
                                         : gravest,
               gravest == VERDICT_NONE ? "not tested" : all.by_verdict[VERDICT_NONE]);
    return line->by_verdict[gravest];
}

static void judge_gpu(const struct node *node, const struct evidence *gpu, bool interrupted,
                      struct result *verdict)
{
    enum health health = HEALTHY;
    char cause[MESSAGE_SIZE] = "";
    char gaps[MESSAGE_SIZE / 2] = "";
    for (enum part part = 0; part < PART_COUNT; part++) {
        const struct line line = judge_part(node, gpu, part, verdict);
        const char *gravest = sum_up(&line, verdict);
        if (line.health > health && line.health == BUSY)
            TEXT_SET(cause, "%s", gravest);
        else if (line.health > health)
            TEXT_SET(cause, "%s: %s", parts[part].name, gravest);
        health = line.health > health ? line.health : health;
        if (gravest[0] == '\0' || line.by_verdict[VERDICT_UNKNOWN][0] != '\0')
            TEXT_APPEND(gaps, "%s%s", gaps[0] != '\0' ? ", " : "", parts[part].name);
    }
    /* Only whoever started the check may cut its load short. */
    const bool is_unfinished = interrupted ? gpu->part_ends[PART_LOAD] == 0 : gpu->was_interrupted;
    if (health == HEALTHY && is_unfinished) {
        health = UNDECIDED;
        TEXT_SET(cause, "the check was interrupted");
    }
    verdict->culprit = healths[health].culprit;
    if (health != HEALTHY)
        result_set_status(verdict, healths[health].status, "%s: %s", healths[health].word, cause);
    else if (gpu->device.geometry.emulated)
        TEXT_SET(verdict->summary, "emulated: the tests work, and no GPU was checked");
    else
        TEXT_SET(verdict->summary, "%s%s%s", healths[health].word,
                 gaps[0] != '\0' ? BEFORE_GAPS : "", gaps);
}

static struct result *add_verdict(struct report *report, const struct device *device)
{
    struct result *verdict = report_add_result(report);
    if (verdict) {
        TEXT_SET(verdict->benchmark, CHECK_RESULT);
        verdict->about.kind = KIND_TEST;
        verdict->device = *device;
        verdict->verified = true;
    }
    return verdict;
}

/* For what concerns no one GPU, or one that cannot be seen. */
static void judge_list(const struct error *trouble, struct result *verdict)
{
    struct line line = {.part = PART_PRESENCE};
    say_error(&line, trouble);
    sum_up(&line, verdict);
    verdict->culprit = healths[line.health].culprit;
    if (trouble->status == EXIT_NO_GPU)
        result_set_status(verdict, STATUS_SKIPPED, "%s", trouble->message);
    else
        result_set_status(verdict, healths[line.health].status, "%s: %s", healths[line.health].word,
                          trouble->message);
}

bool node_judge(const struct node *node, uint64_t expected, struct report *report,
                struct error *error)
{
    bool list_is_whole = true;
    for (const struct evidence *gpu = node->gpus; gpu < node->gpus + node->count; gpu++) {
        struct result *verdict = add_verdict(report, &gpu->device);
        if (!verdict)
            return FAIL_NO_MEMORY(error);
        if (gpu->device.name[0] == '\0' || gpu->trouble.status == EXIT_NO_GPU) {
            struct error trouble = gpu->trouble;
            /* GPUs that this program has no means to count are not missing. */
            if (trouble.has_unseen_gpus && expected > 0)
                trouble.status = EXIT_CANNOT_RUN;
            list_is_whole &= trouble.status == EXIT_NO_GPU;
            judge_list(&trouble, verdict);
            continue;
        }
        if (gpu->report.count > 0)
            verdict->state = gpu->report.results[gpu->report.count - 1].state;
        judge_presence(gpu, node, expected, verdict);
        if (gpu->readings > 0)
            judge_records(gpu, verdict);
        judge_gpu(node, gpu, report->interrupted, verdict);
        for (size_t i = 0; i < gpu->report.count; i++)
            if (!report_add_copy(report, &gpu->report.results[i]))
                return FAIL_NO_MEMORY(error);
    }
    if (node->listed + node->hidden >= expected || !list_is_whole)
        return true;
    struct error missing;
    (void)BLAME(&missing, CULPRIT_GPU, "GPUs are missing: found %zu, expected %" PRIu64,
                node->listed + node->hidden, expected);
    struct result *verdict = add_verdict(report, &(struct device){.index = 0});
    if (verdict)
        judge_list(&missing, verdict);
    return verdict || FAIL_NO_MEMORY(error);
}
