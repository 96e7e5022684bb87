#include "backend/emulator/banks.h"

#include <string.h>

#include "base/arithmetic.h"
#include "kernel/abi.h"

enum { MAX_BANKS = 64, MAX_GROUPS = 16 };

/* Where 16-byte loads do not serve neighbours together: the group of each four lanes in 32. */
static const struct {
    const char *architecture;
    uint8_t group_of_quad[8];
} interleavings[] = {
    {.architecture = "gfx942", .group_of_quad = {0, 1, 2, 3, 1, 0, 3, 2}},
    {.architecture = "gfx950", .group_of_quad = {0, 1, 1, 0, 1, 0, 0, 1}},
    {.architecture = "gfx1100", .group_of_quad = {0, 1, 2, 3, 1, 0, 3, 2}},
};

static const uint8_t *interleaving_of(const struct geometry *geometry, const struct access *first)
{
    if (first->kind != SHARED_LOAD || first->width != VECTOR_BYTES)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(interleavings); i++)
        if (strcmp(interleavings[i].architecture, geometry->architecture) == 0)
            return interleavings[i].group_of_quad;
    return NULL;
}

static bool agree(const struct access *one, const struct access *other)
{
    return !one || !other || one->address == other->address;
}

/* An NVIDIA GPU hands one loaded value to two lanes, if all quads pair up in the same way. */
static bool loads_in_pairs(const struct geometry *geometry, const struct request *request)
{
    bool side_by_side = geometry->vendor == VENDOR_NVIDIA && request->first->kind == SHARED_LOAD;
    bool crosswise = side_by_side;
    for (uint32_t lane = 0; lane < geometry->warp; lane += 4) {
        const struct access *const *quad = &request->lanes[lane];
        side_by_side = side_by_side && agree(quad[0], quad[1]) && agree(quad[2], quad[3]);
        crosswise = crosswise && agree(quad[0], quad[2]) && agree(quad[1], quad[3]);
    }
    return side_by_side || crosswise;
}

/* A bank serves one word a pass: to all lanes that load or store it, but to one atomic. */
static uint32_t passes_of_group(const struct geometry *geometry, const struct request *request,
                                uint64_t members)
{
    uint64_t served[MAX_LANES];
    size_t count = 0;
    uint32_t load_of_bank[MAX_BANKS] = {0};
    const uint32_t banks = banks_seen(geometry, request->first->kind == SHARED_STORE);
    uint32_t passes = 0;
    for (; members != 0; members &= members - 1) {
        const struct access *access = request->lanes[__builtin_ctzll(members)];
        const uint64_t word = access->address / WORD_BYTES;
        size_t earlier = 0;
        while (earlier < count && served[earlier] != word)
            earlier++;
        if (earlier < count && access->kind != SHARED_ATOMIC)
            continue;
        served[count++] = word;
        for (uint32_t part = 0; part * WORD_BYTES < access->width; part++)
            passes = (uint32_t)larger(passes, ++load_of_bank[(word + part) % banks]);
    }
    return passes;
}

struct bank_passes banks_serve(const struct geometry *geometry, const struct request *request)
{
    const uint8_t *interleaving = interleaving_of(geometry, request->first);
    const uint32_t neighbours =
        lanes_served_together(geometry, request->first->kind == SHARED_STORE, request->first->width)
        << loads_in_pairs(geometry, request);
    uint64_t members[MAX_GROUPS] = {0}; /* a bit for each lane */
    for (uint32_t lane = 0; lane < geometry->warp; lane++) {
        const uint32_t group =
            interleaving ? lane / 32 * 4 + interleaving[lane % 32 / 4] : lane / neighbours;
        if (request->lanes[lane])
            members[group] |= UINT64_C(1) << lane;
    }
    struct bank_passes passes = {0, 0};
    for (uint32_t group = 0; group < MAX_GROUPS; group++) {
        if (members[group] == 0)
            continue;
        const uint32_t of_group = passes_of_group(geometry, request, members[group]);
        passes.all += of_group;
        passes.extra += of_group - 1;
    }
    return passes;
}
