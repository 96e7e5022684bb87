/* The parts of the check, and what the files that judge them share. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "health/judging.h"

const struct part_info parts[PART_COUNT] = {
    [PART_PRESENCE] = {.name = "presence", .scope = SCOPE_NODE},
    [PART_RECORDS] = {.name = "records"},
    /* GPUs share the host's memory and may share a switch, and the way differs from slot to slot.
     */
    [PART_HOST_LINK] = {.name = "host link", .scope = SCOPE_ONE_AT_A_TIME},
    [PART_MEMORY] = {.name = "memory", .compares_siblings = true},
    [PART_COMPUTE] = {.name = "compute", .compares_siblings = true},
    [PART_LOAD] = {.name = "load", .is_series = true, .compares_siblings = true},
};

void add_remark(struct result *verdict, enum part part, const char *name, enum verdict grade,
                const char *text)
{
    struct finding *finding = result_add_finding(verdict, parts[part].name, name, NAN, "");
    finding->verdict = grade;
    TEXT_SET(finding->text, "%s", text);
}

struct part_results results_of_part(const struct evidence *gpu, enum part part)
{
    size_t first = 0;
    for (enum part earlier = 0; earlier < part; earlier++)
        first = (size_t)larger(first, gpu->part_ends[earlier]);
    if (gpu->part_ends[part] <= first)
        return (struct part_results){NULL, 0};
    return (struct part_results){&gpu->report.results[first], gpu->part_ends[part] - first};
}

void blame_slowness(struct finding *finding, const struct result *measured)
{
    finding->verdict = VERDICT_FAIL;
    finding->is_too_slow = true;
    (void)finding_excuse(finding, measured->had_company);
}
