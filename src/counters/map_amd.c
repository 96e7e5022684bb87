/* Counter names as rocprofv3 spells them. A neutral counter is mapped only where AMD's means the
 * same, so that a healthy GPU fails no prediction:
 *
 * - TCC_HIT and TCC_MISS (GL2C_ on RDNA) mix loads with stores, atomics and instruction fetches,
 *   and a request for a line that is on its way is a hit. Misses are therefore taken from the
 *   bytes that L2 fetches, and hits are left out.
 * - Behind an Infinity Cache, what leaves L2 need not reach DRAM.
 * - The L1 counters count tag look-ups for a few lanes each, not sectors.
 * - The wait counters do not say what a wave waits for. */
#include "counters/map.h"

#include <string.h>

#include "base/arithmetic.h"
#include "device/targets.h"

enum block { BLOCK_SQ, BLOCK_L2, BLOCK_TA, BLOCK_TD, BLOCK_TCP, BLOCK_GRBM, BLOCK_COUNT };

/* The hardware counters that each block has for one pass. */
static const unsigned slots_of[BLOCK_COUNT] = {[BLOCK_SQ] = 8, [BLOCK_L2] = 4,  [BLOCK_TA] = 2,
                                               [BLOCK_TD] = 2, [BLOCK_TCP] = 4, [BLOCK_GRBM] = 2};

/* What L2 fetches, in bytes. */
static const struct formula fetched_bytes[] = {
    [FETCHES_TOTAL] = {.terms = {{"FETCH_SIZE", 1024}}},
    /* TCC_BUBBLE counts the requests for 128 bytes. Older releases' FETCH_SIZE ignores it. */
    [FETCHES_BY_SIZE] = {.terms = {{"TCC_EA0_RDREQ_sum", 64},
                                   {"TCC_BUBBLE_sum", 64},
                                   {"TCC_EA0_RDREQ_32B_sum", -32}}},
    /* On gfx950 TCC_BUBBLE is another event, and some releases' FETCH_SIZE is half the truth. */
    [FETCHES_BY_LINE] = {.terms = {{"TCC_EA0_RDREQ_sum", 128}}},
};

/* NULL for a target without counters. */
static const struct amd_target *counted_target(const struct geometry *geometry)
{
    const struct amd_target *target = amd_target_named(geometry->architecture);
    return target && target->conflict_counter ? target : NULL;
}

static bool one_term(const char *name, double weight, struct formula *formula)
{
    *formula = (struct formula){.terms = {{name, weight}}};
    return true;
}

static bool fetched_in_units(const struct amd_target *target, uint32_t unit,
                             struct formula *formula)
{
    if (target->fetches == FETCHES_UNKNOWN || unit == 0)
        return false;
    *formula = fetched_bytes[target->fetches];
    for (size_t i = 0; i < MAX_TERMS; i++)
        formula->terms[i].weight /= unit;
    return true;
}

/* gfx10 has no counter of these requests. */
static bool vector_requests(const struct amd_target *target, const char *of_gfx9,
                            const char *since_gfx11, struct formula *formula)
{
    return target->isa != ISA_GFX10 &&
           one_term(target->isa < ISA_GFX10 ? of_gfx9 : since_gfx11, 1, formula);
}

bool amd_formula(const struct geometry *geometry, enum counter counter, struct formula *formula)
{
    const struct amd_target *target = counted_target(geometry);
    if (!target)
        return false;
    if (counter == COUNTER_L2_MISSES)
        return fetched_in_units(target, geometry->sector_bytes, formula);
    if (counter == COUNTER_DRAM_READ_BYTES)
        return target->l3_mib == 0 && fetched_in_units(target, 1, formula);
    if (counter == COUNTER_DRAM_WRITE_BYTES)
        return target->l3_mib == 0 && one_term("WRITE_SIZE", 1024, formula);
    if (counter == COUNTER_ATOMIC_REQUESTS)
        return target->counts_atomics && one_term("TA_FLAT_ATOMIC_WAVEFRONTS_sum", 1, formula);
    if (counter == COUNTER_BANK_CONFLICTS)
        return one_term(target->conflict_counter, 1, formula);
    if (counter == COUNTER_BRANCHES)
        return target->counts_branches && one_term("SQ_INSTS_BRANCH", 1, formula);
    if (counter == COUNTER_VECTOR_LOADS)
        return vector_requests(target, "SQ_INSTS_VMEM_RD", "SQ_INSTS_TEX_LOAD", formula);
    if (counter == COUNTER_VECTOR_STORES)
        return vector_requests(target, "SQ_INSTS_VMEM_WR", "SQ_INSTS_TEX_STORE", formula);
    if (counter == COUNTER_ACTIVE_LANES && target->isa >= ISA_GFX10)
        return false;
    *formula = counter_infos[counter].amd;
    return formula->terms[0].name != NULL;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

struct demand {
    unsigned slots[BLOCK_COUNT];
};

static struct demand demand_of(const struct amd_target *target, const char *name)
{
    static const struct {
        const char *prefix;
        enum block block;
    } blocks[] = {{"SQ_", BLOCK_SQ},   {"SQC_", BLOCK_SQ},   {"TCC_", BLOCK_L2},
                  {"GL2C_", BLOCK_L2}, {"TA_", BLOCK_TA},    {"TD_", BLOCK_TD},
                  {"TCP_", BLOCK_TCP}, {"GRBM_", BLOCK_GRBM}};
    struct demand demand = {{0}};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        if (starts_with(name, blocks[i].prefix)) {
            demand.slots[blocks[i].block] = 1;
            return demand;
        }
    if (target && (strcmp(name, "FETCH_SIZE") == 0 || strcmp(name, "WRITE_SIZE") == 0))
        demand.slots[BLOCK_L2] = target->size_slots;
    else /* A derived counter can need anything, so it gets a pass to itself. */
        memcpy(demand.slots, slots_of, sizeof demand.slots);
    return demand;
}

static bool add_if_it_fits(struct demand *pass, struct demand more)
{
    for (size_t block = 0; block < BLOCK_COUNT; block++) {
        more.slots[block] += pass->slots[block];
        if (more.slots[block] > slots_of[block])
            return false;
    }
    *pass = more;
    return true;
}

size_t amd_passes(const struct geometry *geometry, const struct readings *wanted,
                  size_t pass_of[MAX_READINGS])
{
    struct demand passes[MAX_READINGS] = {{{0}}};
    size_t count = 0;
    for (size_t i = 0; i < wanted->count; i++) {
        const struct demand demand = demand_of(counted_target(geometry), wanted->names[i]);
        pass_of[i] = 0;
        while (!add_if_it_fits(&passes[pass_of[i]], demand))
            pass_of[i]++;
        count = (size_t)larger(count, pass_of[i] + 1);
    }
    return count;
}

const char *amd_power_hint(const struct geometry *geometry)
{
    return !geometry->emulated && (starts_with(geometry->architecture, "gfx11") ||
                                   starts_with(geometry->architecture, "gfx12"))
               ? "this GPU's counters read zero outside a stable power state; run "
                 "'sudo amd-smi set -g N -l stable_std', profile again, and afterwards undo it "
                 "with '-l auto'"
               : NULL;
}

const char *amd_zero_hint(const struct geometry *geometry, const struct readings *readings)
{
    bool any_zero = false;
    for (size_t i = 0; i < readings->count; i++) {
        /* SQ_WAVES counts in any power state. */
        if (readings->values[i] > 0 && !starts_with(readings->names[i], "SQ_WAVES"))
            return NULL;
        any_zero |= readings->values[i] == 0;
    }
    return any_zero ? amd_power_hint(geometry) : NULL;
}
