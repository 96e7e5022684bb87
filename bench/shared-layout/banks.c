#include "banks.h"

#include <string.h>

#include "base/arithmetic.h"
#include "kernel/abi.h"

#define LANES(first, last) ((UINT64_C(2) << (last) % MOST_LANES) - (UINT64_C(1) << (first)))

struct published_group {
    const char *architecture;
    enum shared_op op;
    uint32_t width;
    uint64_t lanes;
};

/* Beyond loads of one word, AMD's groups are known only where they have been published: in
 * docs/amdgpu_kernel_optimization_guide.md and docs/empirical-lds/ of nod-ai/amd-shark-ai, and in
 * analysis/paper_experiments/phases/ of HazyResearch/HipKittens. */
static const struct published_group published_groups[] = {
    {.architecture = "gfx942", .op = OP_LOAD, .width = 8, .lanes = LANES(0, 15)},
    {.architecture = "gfx942", .op = OP_LOAD, .width = 16, .lanes = LANES(0, 3) | LANES(20, 23)},
    {.architecture = "gfx942", .op = OP_STORE, .width = 4, .lanes = LANES(0, 31)},
    {.architecture = "gfx942", .op = OP_STORE, .width = 16, .lanes = LANES(0, 7)},
    {.architecture = "gfx950", .op = OP_LOAD, .width = 8, .lanes = LANES(0, 31)},
    {.architecture = "gfx950",
     .op = OP_LOAD,
     .width = 16,
     .lanes = LANES(0, 3) | LANES(12, 15) | LANES(20, 27)},
    {.architecture = "gfx950", .op = OP_STORE, .width = 8, .lanes = LANES(0, 15)},
    {.architecture = "gfx1100", .op = OP_LOAD, .width = 8, .lanes = LANES(0, 15)},
    {.architecture = "gfx1100", .op = OP_LOAD, .width = 16, .lanes = LANES(0, 3) | LANES(20, 23)},
    {.architecture = "gfx1201", .op = OP_LOAD, .width = 8, .lanes = LANES(0, 15)},
    {.architecture = "gfx1201", .op = OP_LOAD, .width = 16, .lanes = LANES(0, 7)},
};

struct bank_rule bank_rule_of(const struct geometry *geometry, struct instruction instruction,
                              uint32_t width)
{
    const enum shared_op op = instruction.op;
    const bool nvidia = geometry->vendor == VENDOR_NVIDIA;
    struct bank_rule rule = {
        .known = geometry->known && (nvidia || (op == OP_LOAD && width == WORD_BYTES)),
        .lanes = instruction.matrices > 0 ? instruction.matrices * MATRIX_ROWS : geometry->warp,
        .slot_bytes = (uint32_t)larger(width, WORD_BYTES),
        .merges_pairs = nvidia && op == OP_LOAD && width > WORD_BYTES,
    };
    rule.slots = banks_seen(geometry, op == OP_STORE) * WORD_BYTES / rule.slot_bytes;
    rule.first_group = LANES(0, smaller(rule.slots, rule.lanes) - 1);
    for (size_t i = 0; i < COUNT_OF(published_groups); i++) {
        const struct published_group *group = &published_groups[i];
        if (group->op == op && group->width == width &&
            strcmp(group->architecture, geometry->architecture) == 0) {
            rule.known = geometry->known;
            rule.first_group = group->lanes;
        }
    }
    return rule;
}

static bool lanes_pair_up(const struct bank_rule *rule, const uint32_t *offsets, uint32_t distance)
{
    for (uint32_t lane = 0; lane < rule->lanes; lane++)
        if (offsets[lane] != offsets[lane ^ distance])
            return false;
    return true;
}

/* Each slot of the banks has a queue of the different addresses that the group wants from it. The
 * longest queue sets the passes. Returns the lanes of the group. */
static uint64_t serve_group(const struct bank_rule *rule, const uint32_t *offsets,
                            uint64_t first_group, uint32_t leader, struct service *service)
{
    uint32_t queues[MOST_BANKS][MOST_LANES];
    uint8_t lengths[MOST_BANKS] = {0};
    const int slot_shift = __builtin_ctz(rule->slot_bytes);
    const uint32_t first_pass = service->passes;
    uint64_t lanes = 0;
    for (uint64_t left = first_group; left != 0; left &= left - 1) {
        const uint32_t lane = leader ^ (uint32_t)__builtin_ctzll(left);
        const uint32_t address = offsets[lane] >> slot_shift;
        const uint32_t slot = address & (rule->slots - 1);
        uint32_t turn = 0;
        while (turn < lengths[slot] && queues[slot][turn] != address)
            turn++;
        if (turn == lengths[slot])
            queues[slot][lengths[slot]++] = address;
        service->pass_of_lane[lane] = (uint8_t)(first_pass + turn);
        service->passes = (uint32_t)larger(service->passes, first_pass + turn + 1);
        service->delayed_lanes |= (uint64_t)(turn > 0) << lane;
        lanes |= UINT64_C(1) << lane;
    }
    service->fewest++;
    return lanes;
}

struct service serve(const struct bank_rule *rule, const uint32_t *offsets)
{
    uint64_t first_group = rule->first_group;
    if (rule->merges_pairs && (lanes_pair_up(rule, offsets, 1) || lanes_pair_up(rule, offsets, 2)))
        first_group |= first_group << __builtin_popcountll(first_group);
    struct service service = {0};
    for (uint64_t waiting = LANES(0, rule->lanes - 1); waiting != 0;)
        waiting &=
            ~serve_group(rule, offsets, first_group, (uint32_t)__builtin_ctzll(waiting), &service);
    return service;
}
