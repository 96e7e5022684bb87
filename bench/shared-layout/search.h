/* What a layout costs, and the search for the cheapest: the fewest passes, then the least memory.
 */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_SEARCH_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_SEARCH_H

#include "accesses.h"

/* Sums over the requests of one access. */
struct cost {
    uint32_t passes, fewest;
    uint32_t worst_request; /* the first with the most conflicts */
};

struct cost access_cost(const struct accesses *accesses, const struct tile_access *access,
                        const struct layout *layout);

struct candidate {
    struct layout layout;
    uint32_t conflicts; /* passes beyond the fewest, over all requests; NO_CANDIDATE if none fits */
};

#define NO_CANDIDATE UINT32_MAX

struct candidate candidate_of(const struct accesses *accesses, const struct layout *layout);
bool is_cheaper(const struct candidate *candidate, const struct candidate *other);

/* Each layout is one-to-one, fits shared memory and keeps the accesses' vectors whole. */
struct proposals {
    struct candidate padded; /* the cheapest without a swizzle */
    struct candidate tma;    /* the cheapest that TMA can write */
    struct candidate best;
};

struct proposals search_layouts(const struct accesses *accesses, bool with_tma);

#endif
