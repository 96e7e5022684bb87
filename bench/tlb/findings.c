#include "findings.h"

#include <math.h>

#include "base/text.h"
#include "plan/sweep.h"

/* Within the TLBs' reach, sizes differ by a few percent. */
#define SMALLEST_CLIFF 1.15

double tlb_slowdown(const struct result *result)
{
    const struct variant_result *spread = result_variant(result, "spread");
    return result->status == STATUS_OK && spread && !result_is_unproven(result)
               ? spread->against_first.value
               : NAN;
}

static uint64_t size_of(const struct result *result)
{
    return result->point.value[SIZE];
}

static uint64_t near_size_of(const struct result *result)
{
    return result->point.value[ACCESSES] * result->device.geometry.line_bytes;
}

/* The more `near` covers, the more it can hide. So of each size, the point with the least counts.
 */
static bool counts(const struct result *result, const struct result *results, size_t count)
{
    for (const struct result *other = results; other < results + count; other++)
        if (!isnan(tlb_slowdown(other)) && !isnan(tlb_slowdown(result)) &&
            size_of(other) == size_of(result) && near_size_of(other) < near_size_of(result))
            return false;
    return !isnan(tlb_slowdown(result));
}

static void add_reach(struct result *result, uint64_t fast, uint64_t slow)
{
    struct finding *reach = result_add_finding(result, "TLB", "reach", NAN, "B");
    if (fast == slow) {
        TEXT_SET(reach->text, "no cliff between %s and %s", format_bytes(near_size_of(result)).text,
                 format_bytes(fast).text);
    } else if (fast == 0) {
        TEXT_SET(reach->text, "less than %s", format_bytes(slow).text);
    } else if (are_close_points(fast, slow)) {
        reach->value = (double)fast;
        TEXT_SET(reach->text, "random reads are slower at %s", format_bytes(slow).text);
    } else {
        TEXT_SET(reach->text, "between %s and %s", format_bytes(fast).text,
                 format_bytes(slow).text);
    }
}

void tlb_conclude(struct result *results, size_t count)
{
    struct result *largest = NULL;
    uint64_t fast = 0;
    for (struct result *result = results; result < results + count; result++) {
        if (!counts(result, results, count))
            continue;
        if (!largest || size_of(result) > size_of(largest))
            largest = result;
        if (tlb_slowdown(result) < SMALLEST_CLIFF && size_of(result) > fast)
            fast = size_of(result);
    }
    if (!largest)
        return;
    uint64_t slow = size_of(largest);
    for (const struct result *result = results; result < results + count; result++)
        if (!isnan(tlb_slowdown(result)) && size_of(result) > fast && size_of(result) < slow)
            slow = size_of(result);

    add_reach(largest, fast, slow);
    if (fast == slow)
        return;
    struct finding *cost =
        result_add_finding(largest, "TLB", "miss cost", tlb_slowdown(largest), "ratio");
    TEXT_SET(cost->text, "for random reads over %s, against %s",
             format_bytes(size_of(largest)).text, format_bytes(near_size_of(largest)).text);
}
