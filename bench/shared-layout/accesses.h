/* What a kernel does with a tile: for each request of each access, the place of every lane. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_ACCESSES_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_ACCESSES_H

#include "banks.h"
#include "layout.h"

enum { MAX_REQUESTS = 16384 };

struct tile_access {
    char name[64];
    struct instruction instruction;
    uint32_t width; /* bytes of one row that each lane touches */
    struct bank_rule rule;
    uint32_t first, count; /* its requests, among those of all accesses */
};

struct accesses {
    struct tile tile;
    uint32_t warp;
    struct tile_access items[MAX_ACCESSES];
    size_t count;
    struct position *places; /* by request and lane; lanes that give no address repeat the others */
    uint32_t requests;
};

/* Both need the tile to be set, and the rest to be zero. The caller frees the places, even after a
 * failure. `width` is for an access that names none. */
bool accesses_parse(struct accesses *accesses, const struct geometry *geometry, const char *text,
                    uint32_t width, struct error *error);
/* One request to a tile of one row: `text` gives the column of each lane. */
bool accesses_parse_index(struct accesses *accesses, const struct geometry *geometry,
                          const char *text, struct instruction instruction, struct error *error);

/* Fails if a lane's elements do not lie side by side, in order and aligned. */
bool accesses_check_vectors(const struct accesses *accesses, const struct layout *layout,
                            struct error *error);

/* The byte offset of each lane. */
void request_offsets(const struct accesses *accesses, const struct layout *layout, uint32_t request,
                     uint32_t *offsets);

#endif
