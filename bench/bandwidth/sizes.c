/* How the working set is cut up, which the plan and the reference must agree on. */
#include "bandwidth.h"
#include "base/arithmetic.h"
#include "plan/support.h"

const uint64_t arrays_of[] = {1, 1, 2, 3};

/* Whole storing tiles and whole pages of 2 MiB. Large arrays in this unit each start on a page, as
 * a program's own allocations do. Otherwise, copy and triad lose 0.3% on an H200. */
#define TILES_AND_PAGES_BYTES (6 * MIB)

bool is_tuned(const struct plan *plan)
{
    return !plan->parameters.given[BLOCK] && !plan->parameters.given[VECTORS];
}

uint64_t footprint(const struct plan *plan)
{
    const struct parameters *parameters = &plan->parameters;
    return parameters->value[SIZE] * (parameters->used[SETS] ? parameters->value[SETS] : 1);
}

uint64_t tile_bytes(const struct plan *plan, enum transfer transfer)
{
    const uint64_t *value = plan->parameters.value;
    if (!is_tuned(plan))
        return value[BLOCK] * value[VECTORS] * VECTOR_BYTES;
    const uint64_t tile =
        (uint64_t)(transfer == TRANSFER_READ ? READING_TILE : STORING_TILE) * VECTOR_BYTES;
    return footprint(plan) / 3 >= tile ? tile : power_of_two_below(footprint(plan) / 3);
}

uint64_t array_bytes(const struct plan *plan, enum transfer transfer)
{
    const uint64_t share = footprint(plan) / arrays_of[transfer];
    const bool is_large = is_tuned(plan) && arrays_of[transfer] > 1 && share >= GIB;
    return whole_units(share, is_large ? TILES_AND_PAGES_BYTES : tile_bytes(plan, transfer));
}

uint64_t l1_batch_bytes(const struct geometry *geometry)
{
    return (uint64_t)geometry->warp * L1_LOADS_IN_FLIGHT * VECTOR_BYTES;
}

uint64_t l1_blocks(const struct plan *plan)
{
    return filling_blocks(plan->geometry, plan->parameters.value[BLOCK]);
}

uint64_t l1_warps(const struct plan *plan)
{
    return l1_blocks(plan) * plan->parameters.value[BLOCK] / plan->geometry->warp;
}
