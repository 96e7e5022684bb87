#include "device/architecture.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "device/targets.h"
#include "kernel/abi.h"

/* The most that any Infinity Cache holds. */
#define LARGEST_L3 (256 * MIB)
/* More than one RDNA compute unit holds, and no more than a work-group processor does. */
enum { WGP_THREADS = 2048 };

/* Small caches, so that what is meant to fit does. */
static const struct amd_target unknown_target = {.warp = 64,
                                                 .banks = 32,
                                                 .most_l2s = 1,
                                                 .line_bytes = 128,
                                                 .sector_bytes = 64,
                                                 .l1_kib = 16,
                                                 .l2_mib = 1};

static const struct amd_target *row_of(const struct geometry *geometry)
{
    const struct amd_target *row = amd_target_named(geometry->architecture);
    return row ? row : &unknown_target;
}

static void complete_caches(struct geometry *geometry, const struct amd_target *row)
{
    if (geometry->known || geometry->l1_bytes == 0)
        geometry->l1_bytes = row->l1_kib * KIB;
    /* Cut-down models have less. More is the sum over all XCDs, or the kernel's error on gfx906. */
    if (geometry->l2_bytes == 0 || (geometry->known && geometry->l2_bytes > row->l2_mib * MIB)) {
        geometry->l2_bytes = row->l2_mib * MIB;
        geometry->last_level_bytes = 0;
    }
    if (geometry->l3_bytes == 0)
        geometry->l3_bytes = row->l3_mib * MIB;
    /* Plans keep up to a third of L2 warm, and each XCD fetches a copy of its own. */
    geometry->refetched_bytes = geometry->l2_bytes / 2 * row->most_l2s;
    /* Where nothing lists the caches, a buffer must exceed any to be sure of reaching DRAM. */
    if (!geometry->known && geometry->last_level_bytes == 0 && geometry->l3_bytes == 0)
        geometry->last_level_bytes = LARGEST_L3;
    geometry->last_level_bytes =
        larger(geometry->last_level_bytes, larger(geometry->l2_bytes, geometry->l3_bytes));
}

void amd_complete_geometry(struct geometry *geometry, const char *target)
{
    geometry->vendor = VENDOR_AMD;
    TEXT_SET(geometry->architecture, "%.*s", (int)strcspn(target, ":"), target);
    const struct amd_target *row = row_of(geometry);
    geometry->known = row != &unknown_target;
    if (geometry->warp == 0)
        geometry->warp = row->warp;
    /* On RDNA, HIP counts work-group processors: pairs of compute units with an L1 each. The
     * kernels are compiled so that a block stays on one of the two. */
    if (geometry->warp == 32 && geometry->max_unit_threads >= WGP_THREADS) {
        geometry->units *= 2;
        geometry->max_unit_threads /= 2;
    }
    complete_caches(geometry, row);
    geometry->max_grid_threads = UINT32_MAX;
    geometry->banks = row->banks;
    for (uint32_t width = 0; width < SHARED_WIDTHS; width++)
        geometry->lanes_together[width] = row->banks >> width;
    geometry->only_word_loads_known = true;
    geometry->line_bytes = row->line_bytes;
    /* L1 has no sectors. Where L2's line is longer, it holds two lines of L1. */
    geometry->sector_bytes = geometry->l1_line_bytes = row->sector_bytes;
    geometry->policies = POLICY_BIT(LOAD_PLAIN) | POLICY_BIT(LOAD_NONTEMPORAL) |
                         POLICY_BIT(LOAD_BYPASS_L1) | POLICY_BIT(LOAD_PROTECT_L1) |
                         POLICY_BIT(LOAD_PROTECT_L2) | POLICY_BIT(LOAD_STAY_IN_L2);
    geometry->features = FEATURE_BIT(FEATURE_FP16) | COOPERATIVE_LAUNCHES | row->matrices;
    geometry->background_bytes = GPU_BACKGROUND_BYTES;
    geometry->sample_cycles = GPU_SAMPLE_CYCLES;
}

double amd_pin_bandwidth(const struct geometry *geometry, double memory_clock_hz, uint32_t bus_bits)
{
    if (geometry->is_integrated)
        return 0;
    return row_of(geometry)->transfers * memory_clock_hz * bus_bits / 8;
}
