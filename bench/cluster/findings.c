#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "cluster.h"
#include "plan/stays.h"
#include "result/conclusion.h"

const char *const cluster_sources[SOURCES + 1] = {
    [OWN] = "own", [NEIGHBOUR] = "neighbour", [L2] = "l2"};

#define USABLE_UNITS "usable units"

bool inspect_stays(const struct plan *plan, size_t variant, const void *record, bool timed,
                   struct error *error)
{
    (void)error;
    if (timed)
        note_first_wave(record, plan->variants[variant].shapes->blocks, &plan->state->most_at_once);
    return true;
}

void explain_cluster(const struct plan *plan, struct result *result)
{
    if (result->status != STATUS_OK || plan->state->most_at_once == 0)
        return;
    char subject[NAME_SIZE];
    TEXT_SET(subject, "%" PRIu64 " blocks", plan->parameters.value[CLUSTER]);
    result_add_cell(result, "cluster", subject, USABLE_UNITS, plan->state->most_at_once, "");
}

static void add_memories(struct result *result)
{
    for (size_t i = 0; i < result->variant_count; i++) {
        const struct variant_result *variant = &result->variants[i];
        const double value = variant->metrics[result->headline].estimate.value;
        if (!isnan(value))
            result_add_cell(result, "memory", variant->name,
                            result->headline == METRIC_LATENCY ? "latency" : "bandwidth", value,
                            metric_infos[result->headline].unit);
    }
}

static void put_in_words(struct result *result)
{
    const enum metric_kind kind = result->headline;
    const double neighbour = result_proven_figure(result, cluster_sources[NEIGHBOUR], kind);
    const double l2 = result_proven_figure(result, cluster_sources[L2], kind);
    if (isnan(neighbour) || isnan(l2))
        return;
    if (kind == METRIC_LATENCY)
        result_conclude(result,
                        "In a cluster, a neighbour's shared memory answers in %s cycles, L2 in %s.",
                        format_number(round(neighbour)).text, format_number(round(l2)).text);
    else
        result_conclude(result, "An SM reads %s from a neighbour in its cluster, and %s from L2.",
                        describe_figure(kind, neighbour).text, describe_figure(kind, l2).text);
}

static void tell_fewest_units(struct result *results, size_t count)
{
    struct result *owner = NULL;
    double fewest = results->device.geometry.units;
    for (struct result *result = results; result < results + count; result++)
        for (size_t i = 0; result->status == STATUS_OK && i < result->finding_count; i++)
            if (strcmp(result->findings[i].name, USABLE_UNITS) == 0 &&
                result->findings[i].value < fewest) {
                fewest = result->findings[i].value;
                owner = result;
            }
    if (owner)
        result_conclude(owner,
                        "Clusters of %" PRIu64 " blocks fill only %.0f of the %" PRIu32 " SMs.",
                        owner->point.value[CLUSTER], fewest, owner->device.geometry.units);
}

/* The first size of cluster speaks for all, since they differ little. */
void conclude_cluster(struct result *results, size_t count)
{
    bool is_told[BANDWIDTH + 1] = {false};
    for (struct result *result = results; result < results + count; result++)
        if (result->status == STATUS_OK && !is_told[result->point.value[MEASURE]]) {
            is_told[result->point.value[MEASURE]] = true;
            add_memories(result);
            put_in_words(result);
        }
    tell_fewest_units(results, count);
}
