/* How the banks of shared memory serve one request. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_BANKS_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_BANKS_H

#include "device/device.h"
#include "instruction.h"

enum { MOST_LANES = 64, MOST_BANKS = 64 };

/* The rule for one instruction on one architecture. Only lanes of one group can conflict. */
struct bank_rule {
    bool known;     /* false: the groups are a guess, good for choosing a control and no more */
    uint32_t lanes; /* those that give an address: the first ones of the warp */
    uint32_t slot_bytes; /* the width, but at least a word */
    uint32_t slots;      /* of that size, side by side in the banks */
    /* A bit for each lane in the group of lane 0. XOR with any other lane gives its group. */
    uint64_t first_group;
    bool merges_pairs; /* groups are twice as large if all lanes share addresses in pairs */
};

struct bank_rule bank_rule_of(const struct geometry *geometry, struct instruction instruction,
                              uint32_t width);

struct service {
    uint32_t passes;
    uint32_t fewest; /* one for each group */
    uint8_t pass_of_lane[MOST_LANES];
    uint64_t delayed_lanes; /* those that miss the first pass of their group */
};

/* `offsets` are in bytes, one for each lane, and multiples of the width. */
struct service serve(const struct bank_rule *rule, const uint32_t *offsets);

#endif
