#include "workload.h"

enum { KIND };

static const char *const kind_names[] = {"arithmetic", "matrix", "global",
                                         "on-chip",    "stalls", NULL};
static const struct workload_kind *const kinds[] = {&arithmetic_workloads, &matrix_workloads,
                                                    &global_workloads, &on_chip_workloads,
                                                    &stall_workloads};

static const struct option_spec options[] = {
    [KIND] = CHOICE_OPTION("kind", kind_names, "Which workloads to run (default: all kinds)"),
};

#define NAME(id, name, ...) name,
static const char *const variants[] = {FORM_WORKLOADS(NAME) "scalar",
                                       MATRIX_WORKLOADS(NAME) GLOBAL_WORKLOADS(NAME)
                                           ON_CHIP_WORKLOADS(NAME) STALL_WORKLOADS(NAME) "idle",
                                       NULL};

static bool make_plan(struct plan *plan, struct error *error)
{
    return kinds[parameter_or(&plan->parameters, KIND, 0)]->plan(plan, error);
}

static uint64_t reference(const struct plan *plan, size_t variant)
{
    return kinds[plan->parameters.value[KIND]]->reference(plan, variant);
}

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    (void)geometry;
    if (points->given[KIND])
        return 1;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        parameter_give(&points[kind], KIND, kind);
    return COUNT_OF(kinds);
}

const struct benchmark events_benchmark = {
    .name = "events",
    .about = {.kind = KIND_TEST,
              .summary = "Workloads that each move some hardware counters by a known amount",
              .advice = "'gpugauge validate' runs these under a profiler, and judges each counter.",
              .is_untimed = true},
    .only_when_named = true,
    .takes_census = true,
    WITH_OPTIONS(options),
    .variants = variants,
    .plan = make_plan,
    .reference = reference,
    .survey = survey,
};
