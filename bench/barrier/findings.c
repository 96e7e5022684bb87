#include <math.h>

#include "barrier.h"
#include "base/text.h"
#include "result/conclusion.h"

const char *const wait_names[WAIT_KINDS + 1] = {
    [WARP_BARRIER] = "warp",         [BLOCK_BARRIER] = "block",       [MBARRIER] = "mbarrier",
    [CLUSTER_BARRIER] = "cluster",   [GRID_BARRIER] = "grid",         [BLOCK_FENCE] = "block-fence",
    [DEVICE_FENCE] = "device-fence", [SYSTEM_FENCE] = "system-fence", [ATOMIC] = "atomic"};

const char *const barrier_variants[BARRIER_VARIANTS + 1] = {
    [ONCE] = "once", [TWICE] = "twice", [RELAUNCH] = "relaunch"};

static double cycles_of(const struct result *result, size_t which)
{
    return result_proven_figure(result, barrier_variants[which], METRIC_CYCLES_PER_ROUND);
}

/* A wait that needs no instruction may come out a little under 0. */
static double cost_of(const struct result *result)
{
    const double cost = cycles_of(result, TWICE) - cycles_of(result, ONCE);
    return cost < 0 ? 0 : cost;
}

void explain_wait(const struct plan *plan, struct result *result)
{
    const double once = cycles_of(result, ONCE);
    const double relaunch = cycles_of(result, RELAUNCH);
    const char *kind = wait_names[plan->parameters.value[KIND]];
    if (result->status != STATUS_OK || isnan(once))
        return;
    if (!isnan(cost_of(result)))
        result_add_cell(result, "wait", kind, "cost", cost_of(result), "cycles");
    if (plan->parameters.value[KIND] <= GRID_BARRIER)
        result_add_cell(result, "wait", kind, "with data", once, "cycles");
    if (!isnan(relaunch))
        TEXT_SET(result_add_finding(result, "new kernel", "with data", relaunch, "cycles")->text,
                 "in a graph, which is %s the time of a grid barrier",
                 describe_ratio(relaunch / once).text);
}

void conclude_waits(struct result *results, size_t count)
{
    static const char *const scopes[WAIT_KINDS] = {
        [BLOCK_BARRIER] = "a block", [CLUSTER_BARRIER] = "a cluster", [GRID_BARRIER] = "the grid"};
    if (!sweeps_only(&results->point, OPTION_BIT(KIND)))
        return;
    char costs[MESSAGE_SIZE] = "";
    struct result *last = NULL, *grid = NULL;
    for (struct result *result = results; result < results + count; result++) {
        const uint64_t kind = result->point.value[KIND];
        if (result->status != STATUS_OK || !scopes[kind] || isnan(cost_of(result)))
            continue;
        TEXT_JOIN(costs, ", ", "%s%s for %s", format_number(round(cost_of(result))).text,
                  last ? "" : " cycles", scopes[kind]);
        last = result;
        grid = kind == GRID_BARRIER ? result : grid;
    }
    if (!last)
        return;
    last = grid ? grid : last;
    result_conclude(last, "A barrier costs %s.", costs);
    if (grid && !isnan(cycles_of(grid, RELAUNCH)))
        result_conclude(grid,
                        "With data to pass on, the grid's barrier takes %s cycles, and a new "
                        "kernel in a graph %s.",
                        format_number(round(cycles_of(grid, ONCE))).text,
                        format_number(round(cycles_of(grid, RELAUNCH))).text);
}
