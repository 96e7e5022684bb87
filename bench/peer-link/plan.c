#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "plan/benchmark.h"
#include "plan/link.h"

enum { BY, SIZE };

static const char *const variants[] = {"from-peer", "to-peer", "both", NULL};

static const struct option_spec options[] = {
    [BY] = CHOICE_OPTION("by", copier_names, "What copies the data (default: each in turn)"),
    [SIZE] = RANGE_OPTION("size", OPTION_SIZE, VECTOR_BYTES, TIB,
                          "Bytes of one copy (default: 512 MiB)"),
};

static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    (void)geometry;
    if (points->given[BY])
        return 1;
    parameter_give(&points[BY_ENGINE], BY, BY_ENGINE);
    parameter_give(&points[BY_KERNEL], BY, BY_KERNEL);
    return 2;
}

static bool make_plan(struct plan *plan, struct error *error)
{
    static const char *const kernels[WAY_COUNT] = {"peer_link_from_peer", "peer_link_to_peer",
                                                   "peer_link_both"};
    const struct geometry *geometry = plan->geometry;
    const bool by_kernel = parameter_or(&plan->parameters, BY, BY_ENGINE) == BY_KERNEL;
    /* Links between GPUs can be many times faster than the host's. */
    const uint64_t room = smaller(geometry->free_bytes, geometry->peer_free_bytes) / 6;
    const uint64_t usual = smaller(4 * link_usual_bytes(geometry), power_of_two_below(room));
    uint64_t bytes;
    if (!plan_multiple(plan, options, SIZE, usual, VECTOR_BYTES, &bytes, error))
        return false;
    const struct copy_row row =
        link_row(geometry, bytes, by_kernel ? BY_KERNEL : BY_ENGINE, PLACE_PEER);
    plan_link(plan, (struct buffer){.place = PLACE_PEER}, row);
    for (enum way way = 0; way < WAY_COUNT; way++) {
        struct variant *variant = plan_add_variant(plan, variants[way]);
        if (by_kernel && !geometry->peer_is_direct)
            variant->skip_reason =
                "a kernel needs direct access to the peer, and this pair has none";
        else if (!link_add_copy(plan, variant, row, way, by_kernel ? kernels[way] : NULL, error))
            return false;
    }
    return true;
}

static uint64_t reference(const struct plan *plan, size_t variant)
{
    return link_reference(plan, (enum way)variant);
}

static bool is_same_series(const struct result *first, const struct result *second)
{
    return second->status == STATUS_OK && first->device.peer.index == second->device.peer.index &&
           first->point.value[BY] == second->point.value[BY];
}

static bool is_largest(const struct result *result, const struct result *results, size_t count)
{
    for (const struct result *other = results; other < results + count; other++)
        if (is_same_series(result, other) && other->point.value[SIZE] > result->point.value[SIZE])
            return false;
    return true;
}

/* A cell in a matrix with a row for each GPU and a column for each peer. */
static struct finding *add_cell(struct result *result, const char *table, double value)
{
    struct phrase own;
    struct phrase peer;
    TEXT_SET(own.text, "GPU %" PRIu32, result->device.index);
    TEXT_SET(peer.text, "to %" PRIu32, result->device.peer.index);
    return result_add_cell(result, table, own.text, peer.text, value, isnan(value) ? "" : "B/s");
}

static void conclude(struct result *results, size_t count)
{
    const struct result *previous = NULL;
    for (struct result *result = results; result < results + count; result++) {
        if (result->status != STATUS_OK)
            continue;
        if (!previous || previous->device.peer.index != result->device.peer.index)
            TEXT_SET(add_cell(result, "access", NAN)->text, "%s",
                     result->device.geometry.peer_is_direct ? "direct" : "via host");
        previous = result;
        for (enum way way = OUTWARD; way <= BOTH_WAYS && is_largest(result, results, count);
             way++) {
            const struct variant_result *variant = result_variant(result, variants[way]);
            struct phrase table;
            TEXT_SET(table.text, "%s by %s", way == OUTWARD ? "sent" : "both ways",
                     copier_names[result->point.value[BY]]);
            if (variant && !isnan(variant->metrics[METRIC_BANDWIDTH].estimate.value))
                add_cell(result, table.text, variant->metrics[METRIC_BANDWIDTH].estimate.value);
        }
    }
}

/* Each GPU sends to each other one, so the data crosses every link both ways. */
static const struct duty duties[] = {
    {.part = PART_PEER_LINKS,
     .options = "--variant=to-peer --by=engine --size=32MiB --samples=3 --warmups=1"},
    {.options = NULL},
};

const struct benchmark peer_link_benchmark = {
    .name = "peer-link",
    .about = {.kind = KIND_SURVEY,
              .summary = "Bandwidth between each pair of GPUs",
              .advice = "A pair without direct access copies through the host's memory. Put work "
                        "that exchanges much data on the pairs that have it."},
    .only_when_named = true,
    .needs_peer = true,
    WITH_OPTIONS(options),
    .variants = variants,
    .plan = make_plan,
    .reference = reference,
    .duties = duties,
    .survey = survey,
    .conclude = conclude,
};
