#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "args.h"
#include "base/text.h"
#include "device/numa.h"
#include "findings.h"
#include "plan/benchmark.h"
#include "plan/link.h"
#include "plan/support.h"

/* The variants that measure latency, and the buffer of the second. */
enum { SMALL_COPY, LOAD };
enum { CHAIN = FAR_END + 1 };
enum { SMALL_COPY_BYTES = 64, LOAD_READINGS = 8 };

static const char *const measures[] = {"bandwidth", "latency", NULL};
static const char *const memories[] = {"pinned", "pageable", NULL};

static const struct option_spec options[] = {
    [MEASURE] = CHOICE_OPTION("measure", measures, "What to measure (default: bandwidth)"),
    [MEMORY] = CHOICE_OPTION("memory", memories, "The kind of host memory (default: pinned)"),
    [BY] = CHOICE_OPTION("by", copier_names, "What copies the data (default: engine)"),
    [NUMA] = TEXT_OPTION("numa", "NODE",
                         "The NUMA node of the host memory: near, far or a number (default: near)"),
    [SIZE] = RANGE_OPTION("size", OPTION_SIZE, VECTOR_BYTES, TIB,
                          "Bytes of one copy (default: 128 MiB; 16 MiB if pageable)"),
};

/* With no options: the usual copy, then that copy with one thing changed at a time. */
static size_t survey(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS])
{
    for (size_t option = 0; option < COUNT_OF(options); option++)
        if (points->given[option])
            return 1;
    const uint64_t usual = link_usual_bytes(geometry);
    struct parameters *next = points;
    for (uint64_t size = larger(usual / 32768, 4 * KIB); size < usual; size *= 16)
        parameter_give(next++, SIZE, size);
    parameter_give(next++, SIZE, usual);
    parameter_give(next++, BY, BY_KERNEL);
    parameter_give(next++, MEMORY, PAGEABLE);
    if (geometry->numa.near != NO_NODE && geometry->numa.far != NO_NODE) {
        parameter_give(next, NUMA, FAR);
        next++->text[NUMA] = "far";
    }
    parameter_give(next++, MEASURE, LATENCY);
    return (size_t)(next - points);
}

/* Sets the buffer's node, or else says why this host has no such node. */
static bool choose_node(struct plan *plan, struct buffer *buffer, const char **why_not,
                        struct error *error)
{
    const struct numa *numa = &plan->geometry->numa;
    const bool near_is_known = numa->has_one_node || numa->near != NO_NODE;
    /* If the near node is not known, the result names none, and a finding says so. */
    if (!plan->parameters.given[NUMA] && !near_is_known) {
        plan->doubt = "its host memory may be on a far NUMA node";
        return true;
    }
    const char *wanted = parameter_text_or(&plan->parameters, NUMA, "near");
    if (strcasecmp(wanted, "near") == 0) {
        plan->parameters.text[NUMA] = "near";
        parameter_fit(&plan->parameters, NUMA, NEAR);
        buffer->node = numa->has_one_node ? NO_NODE : numa->near;
        *why_not = near_is_known
                       ? NULL
                       : "the GPU's NUMA node is not known, or this process may not use it";
    } else if (strcasecmp(wanted, "far") == 0) {
        plan->parameters.text[NUMA] = "far";
        parameter_use(&plan->parameters, NUMA, FAR);
        plan->is_optional = true;
        buffer->node = numa->far;
        *why_not = numa->far != NO_NODE
                       ? NULL
                       : "this process may use no NUMA node that is known to be far from the GPU";
    } else {
        const unsigned long node = strtoul(wanted, NULL, 10);
        if (wanted[strspn(wanted, "0123456789")] != '\0')
            return FAIL(error, EXIT_USAGE,
                        "--numa: '%.64s' is not near, far or the number of a node", wanted);
        if (node >= MAX_NODES || !(numa->usable >> node & 1))
            return FAIL(error, EXIT_USAGE,
                        "--numa: this process cannot put memory on node %.64s; see numactl --show",
                        wanted);
        buffer->node = (int32_t)node;
        parameter_use(&plan->parameters, NUMA,
                      numa->has_one_node || buffer->node == numa->near ? NEAR : ON_OTHER_NODE);
    }
    buffer->is_on_node = buffer->node != NO_NODE;
    return true;
}

static bool plan_latency(struct plan *plan, struct buffer host, struct error *error)
{
    const struct copy_row one = {.copy_bytes = SMALL_COPY_BYTES, .copies = 1};
    plan_link(plan, host, one);
    plan->headline = METRIC_LATENCY;
    plan->max_seconds = 0.01;
    struct variant *copy = plan_add_variant(plan, host_link_variants[WAY_COUNT + SMALL_COPY]);
    if (!link_add_copy(plan, copy, one, INWARD, NULL, error))
        return false;
    copy->work.amounts[METRIC_BANDWIDTH] = 0;

    /* No row is read twice, so no cache of the GPU can help. */
    const uint64_t loads = (uint64_t)LOAD_READINGS * HOST_LOADS_PER_READING;
    host.bytes = 2 * loads * row_bytes(plan->geometry);
    plan_chain_buffer(plan, CHAIN, host.bytes);
    plan_buffer(plan, CHAIN, host);
    struct variant *load = plan_add_variant(plan, host_link_variants[WAY_COUNT + LOAD]);
    load->work = (struct work){.amounts[METRIC_LATENCY] = loads,
                               .manner = {.timer = TIMED_BY_KERNEL, .fills_link = true}};
    load->checksum_proves_label = true;
    load->leeway = 0.5;
    step_evict(plan, &load->prepare);
    const struct host_load_args args = {(uint32_t)chain_node(plan_chain_order(plan, CHAIN), 0),
                                        LOAD_READINGS};
    const struct step_spec launch = {.kernel = "host_link_load",
                                     .blocks = 1,
                                     .threads = plan->geometry->warp,
                                     .buffers = {CHAIN},
                                     WITH_ARGS(args)};
    return variant_add_shape(plan, load, &launch, error);
}

static bool plan_bandwidth(struct plan *plan, struct buffer host, struct error *error)
{
    static const char *const kernels[WAY_COUNT] = {"host_link_to_device", "host_link_to_host",
                                                   "host_link_both"};
    const bool pageable = parameter_or(&plan->parameters, MEMORY, PINNED) == PAGEABLE;
    const bool by_kernel = parameter_or(&plan->parameters, BY, BY_ENGINE) == BY_KERNEL;
    const uint64_t usual = link_usual_bytes(plan->geometry) / (pageable ? 8 : 1);
    host.place = pageable ? PLACE_PAGEABLE : PLACE_PINNED;
    uint64_t bytes;
    if (!plan_multiple(plan, options, SIZE, usual, VECTOR_BYTES, &bytes, error))
        return false;
    const struct copy_row row =
        link_row(plan->geometry, bytes, by_kernel ? BY_KERNEL : BY_ENGINE, host.place);
    plan_link(plan, host, row);
    for (enum way way = 0; way < WAY_COUNT; way++) {
        struct variant *variant = plan_add_variant(plan, host_link_variants[way]);
        if (pageable && by_kernel)
            variant->skip_reason = "a kernel cannot use pageable memory";
        else if (pageable && way == BOTH_WAYS)
            variant->skip_reason = "a thread copies pageable memory one way at a time";
        else if (!link_add_copy(plan, variant, row, way, by_kernel ? kernels[way] : NULL, error))
            return false;
    }
    return true;
}

static bool make_plan(struct plan *plan, struct error *error)
{
    struct buffer host = {.place = PLACE_PINNED};
    const char *why_not = NULL;
    const bool of_latency = parameter_or(&plan->parameters, MEASURE, BANDWIDTH) == LATENCY;
    if (!choose_node(plan, &host, &why_not, error) ||
        !(of_latency ? plan_latency : plan_bandwidth)(plan, host, error))
        return false;
    for (size_t i = 0; why_not && i < plan->variant_count; i++) {
        plan->variants[i].skip_reason = why_not;
        plan->variants[i].shape_count = 0;
    }
    return true;
}

static uint64_t reference(const struct plan *plan, size_t variant)
{
    if (plan->parameters.value[MEASURE] == BANDWIDTH)
        return link_reference(plan, (enum way)variant);
    if (variant == SMALL_COPY)
        return link_reference(plan, INWARD);
    uint64_t checksum = 0;
    for (uint64_t reading = 0; reading < LOAD_READINGS; reading++)
        checksum += weighted((uint32_t)chain_node(plan_chain_order(plan, CHAIN),
                                                  (reading + 1) * HOST_LOADS_PER_READING),
                             reading);
    return checksum * plan->geometry->warp;
}

/* The shortest copy that shows the link's speed. A slow host holds back longer ones. */
static const struct duty duties[] = {
    {.part = PART_HOST_LINK,
     .options = "--size=16MiB --samples=5 --warmups=1",
     .highlights = {{"to-device", "host", "B/s"}}},
    {.options = NULL},
};

const struct benchmark host_link_benchmark = {
    .name = "host-link",
    .about = {.kind = KIND_SURVEY,
              .summary = "Bandwidth and latency between the host and the GPU",
              .advice = "A copy reaches the speed of the link only from pinned memory, on the "
                        "NUMA node of the GPU, and in pieces of some MiB."},
    WITH_OPTIONS(options),
    .variants = host_link_variants,
    .plan = make_plan,
    .reference = reference,
    .duties = duties,
    .survey = survey,
    .explain = host_link_explain,
    .conclude = host_link_conclude,
};
