#include "workload.h"

#include <math.h>

#include "base/text.h"
#include "device/architecture.h"

/* What a compiler may give a warp before and after its loops. */
enum { MOST_AROUND_LOOPS = 192, MOST_BRANCHES_AROUND = 16, MOST_ARGUMENT_LOADS = 16 };
/* A compiler may set a register with an instruction for floats. */
enum { MOST_STRAY_FLOATS = 8 };

double workload_warps(const struct variant *variant)
{
    return variant->census.events[EVENT_WARPS].least;
}

void count_between(struct variant *variant, enum event event, double least, double most)
{
    variant->census.events[event].least += least;
    variant->census.events[event].most += most;
}

void count_in_each_warp(struct variant *variant, enum event event, double times)
{
    const double count = times * workload_warps(variant);
    count_between(variant, event, count, count);
}

void leave_open(struct variant *variant, enum event first, enum event last)
{
    for (enum event event = first; event <= last; event++)
        variant->census.events[event].most = INFINITY;
}

void count_loop(struct variant *variant, double rounds, double known, double most_of_any_kind)
{
    const double all_rounds = rounds * workload_warps(variant);
    count_between(variant, EVENT_INSTRUCTIONS, all_rounds * known,
                  all_rounds * (known + most_of_any_kind));
    count_between(variant, EVENT_ANY_KIND, 0, all_rounds * most_of_any_kind);
    count_between(variant, EVENT_BRANCHES, all_rounds - workload_warps(variant), all_rounds);
}

struct variant *workload_add(struct plan *plan, const char *name, uint32_t features)
{
    return workload_add_shaped(plan, name, features, 1, WORKLOAD_THREADS);
}

struct variant *workload_add_shaped(struct plan *plan, const char *name, uint32_t features,
                                    uint32_t unit_blocks, uint32_t threads)
{
    const struct geometry *geometry = plan->geometry;
    struct variant *variant = plan_add_variant(plan, name);
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (features & FEATURE_BIT(feature))
            (void)variant_needs(plan, variant, feature);
    variant->checksum_proves_label = true;
    variant->census.lanes = geometry->warp;
    const double blocks = (double)geometry->units * unit_blocks;
    const double warps = blocks * threads / geometry->warp;
    count_between(variant, EVENT_BLOCKS, blocks, blocks);
    count_between(variant, EVENT_WARPS, warps, warps);
    count_between(variant, EVENT_INSTRUCTIONS, warps, warps * MOST_AROUND_LOOPS);
    count_between(variant, EVENT_ANY_KIND, 0, warps * MOST_AROUND_LOOPS);
    count_between(variant, EVENT_BRANCHES, 0, warps * MOST_BRANCHES_AROUND);
    count_between(variant, EVENT_CONSTANT_LOADS, 0, warps * MOST_ARGUMENT_LOADS);
    for (enum event event = EVENT_CONVERSIONS; event <= EVENT_F64_FMAS; event++)
        count_between(variant, event, 0, warps * MOST_STRAY_FLOATS);
    count_between(variant, EVENT_BACKGROUND_BYTES, 0, dram_background_bytes(geometry));
    /* The caches may write back at any time what earlier kernels have stored. */
    count_between(variant, EVENT_WRITTEN_BYTES, 0, (double)geometry->last_level_bytes);
    leave_open(variant, EVENT_CYCLES, EVENT_COUNT - 1);
    return variant;
}

bool workload_launch(const struct plan *plan, struct variant *variant, struct step_spec launch,
                     struct error *error)
{
    char kernel[KERNEL_NAME_SIZE];
    TEXT_SET(kernel, "events_%s", variant->name);
    launch.kernel = kernel;
    launch.blocks = (uint64_t)variant->census.events[EVENT_BLOCKS].least;
    launch.threads =
        (uint32_t)(workload_warps(variant) / (double)launch.blocks) * plan->geometry->warp;
    return variant->skip_reason || variant_add_shape(plan, variant, &launch, error);
}

uint32_t workload_amount(const struct geometry *geometry, uint32_t amount, uint32_t least)
{
    return (uint32_t)larger(amount * geometry->sample_cycles / GPU_SAMPLE_CYCLES, least);
}

uint32_t workload_salt(const struct plan *plan)
{
    return (uint32_t)plan_key(plan, DATA);
}
