#include <math.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "launch.h"
#include "result/conclusion.h"

#define ENOUGH 0.9
/* A kernel that reads less spends too much of its time in starting and ending. */
#define BYTES_THAT_SHOW_DRAM 256e6
/* Of the GPU's own gap. Up to this, the difference may be the host's wait at the end. */
#define HOST_IS_SLOWER 1.15

const char *const way_names[WAYS + 1] = {
    [STREAM] = "stream",       [QUEUED] = "queued", [GRAPH] = "graph",
    [DEPENDENT] = "dependent", [SINGLE] = "single", [FUSED] = "fused"};

static const char *const way_words[SINGLE] = {[STREAM] = "in a stream",
                                              [QUEUED] = "when queued ahead",
                                              [GRAPH] = "in a graph",
                                              [DEPENDENT] = "as dependent launches"};

static double seconds_of(const struct result *result, enum way way)
{
    return result_proven_figure(result, way_names[way], METRIC_TIME_PER_LAUNCH);
}

static double bytes_of(const struct result *result)
{
    return (double)result->point.value[BYTES];
}

static struct finding *add_cell(struct result *result, enum way way, const char *name, double value,
                                const char *unit)
{
    return result_add_cell(result, "launched", way_names[way], name, value, unit);
}

static void add_gaps(struct result *empty)
{
    char gaps[MESSAGE_SIZE] = "";
    for (enum way way = 0; way < SINGLE; way++) {
        const double gap = seconds_of(empty, way);
        if (isnan(gap))
            continue;
        add_cell(empty, way, "gap", gap, "s");
        TEXT_JOIN(gaps, ", ", "%.2f us %s", gap * 1e6, way_words[way]);
    }
    if (gaps[0] != '\0')
        result_conclude(empty, "The gap between empty kernels is %s.", gaps);
    const double ratio = seconds_of(empty, STREAM) / seconds_of(empty, QUEUED);
    if (!isnan(ratio)) {
        const char *cause =
            ratio > HOST_IS_SLOWER
                ? "the host, which queues kernels more slowly than the GPU starts them"
                : "the GPU, so a faster host gains nothing";
        TEXT_SET(result_add_finding(empty, way_names[STREAM], "set by", NAN, "")->text, "%s",
                 cause);
        result_conclude(empty, "A stream's gap is set by %s.", cause);
    }
    const double single = seconds_of(empty, SINGLE);
    if (!isnan(single)) {
        result_add_finding(empty, way_names[SINGLE], "launch and wait", single, "s");
        result_conclude(empty, "One launch with its wait takes %s.", format_seconds(single).text);
    }
}

/* By how much a launch is slower than one that has enough of DRAM's speed. */
static double excess_seconds(const struct result *result, enum way way, double dram)
{
    return seconds_of(result, way) - bytes_of(result) / (ENOUGH * dram);
}

/* Where the length of the chain is swept, only the longest counts. */
static bool counts(const struct result *result, uint64_t longest)
{
    return result->status == STATUS_OK &&
           (!result->point.given[LAUNCHES] || result->point.value[LAUNCHES] == longest);
}

/* Between two sizes, a launch's time grows in a straight line with its bytes. NULL if every size
 * has enough. */
static const struct finding *add_needed(struct result *results, size_t count, uint64_t longest,
                                        enum way way, double dram, struct result *last)
{
    const struct result *below = NULL, *above = NULL;
    for (const struct result *point = results; point < results + count; point++)
        if (counts(point, longest) && excess_seconds(point, way, dram) > 0 &&
            (!below || bytes_of(point) > bytes_of(below)))
            below = point;
    for (const struct result *point = results; below && point < results + count; point++)
        if (counts(point, longest) && excess_seconds(point, way, dram) <= 0 &&
            bytes_of(point) > bytes_of(below) && (!above || bytes_of(point) < bytes_of(above)))
            above = point;
    if (!below)
        return NULL;
    struct finding *finding = add_cell(last, way, "for 90% of DRAM", NAN, "B");
    if (!above) {
        TEXT_SET(finding->text, "over %s", describe_amount(bytes_of(below), "B").text);
        return finding;
    }
    const double slow = excess_seconds(below, way, dram), fast = excess_seconds(above, way, dram);
    const double bytes =
        bytes_of(below) + (bytes_of(above) - bytes_of(below)) * slow / (slow - fast);
    const double step = exp2(floor(log2(bytes)) - 3);
    finding->value = round(bytes / step) * step;
    return finding;
}

void conclude_launches(struct result *results, size_t count)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = larger(longest, results[i].point.value[LAUNCHES]);
    struct result *last = NULL;
    double dram = NAN;
    bool has_sizes = false;
    for (struct result *result = results; result < results + count; result++) {
        if (!counts(result, longest))
            continue;
        has_sizes |= last && bytes_of(last) != bytes_of(result);
        last = result;
        if (bytes_of(result) == 0)
            add_gaps(result);
        if (bytes_of(result) * (double)result->point.value[LAUNCHES] >= BYTES_THAT_SHOW_DRAM)
            dram = fmax(dram, result_proven_figure(result, way_names[FUSED], METRIC_BANDWIDTH));
    }
    if (!has_sizes || isnan(dram))
        return;
    /* In a short chain, the host's wait at the end would count against the stream. */
    char sizes[MESSAGE_SIZE] = "";
    for (enum way way = QUEUED; way < SINGLE; way++) {
        const struct finding *needed = add_needed(results, count, longest, way, dram, last);
        if (needed)
            TEXT_JOIN(sizes, ", ", "%s %s", describe_cell(needed).text, way_words[way]);
    }
    if (sizes[0] != '\0')
        result_conclude(last, "To reach 90%% of DRAM's %s, each kernel must read %s.",
                        describe_amount(dram, "B/s").text, sizes);
    else
        result_conclude(last, "One kernel reads all layers at %s.",
                        describe_amount(dram, "B/s").text);
    TEXT_SET(result_add_finding(last, way_names[FUSED], "DRAM", dram, "B/s")->text,
             "one kernel reads all layers");
}
