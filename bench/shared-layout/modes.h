/* CuTe's SHAPE:STRIDE, such as (_8,(_64,_2)):(_64,(_1,_512)), as the rows and columns of a tile. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_MODES_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_MODES_H

#include "layout.h"

enum { MAX_EXTENTS = 32 };

/* An index counts through the first extent, then the second, and so on. */
struct mode {
    struct extent {
        uint32_t size, stride;
    } extents[MAX_EXTENTS];
    size_t count;
    uint32_t size; /* of all extents together */
};

/* Further modes, such as the stages of a pipeline, stay at their first index. */
struct modes {
    struct mode rows, cols;
    bool swapped; /* the columns are CuTe's first mode, because its elements are neighbours */
};

bool modes_read(struct scanner *scanner, struct modes *modes, struct error *error);

/* Whether the offsets are 0 to one less than their number, so that a copy can follow. */
bool modes_are_compact(const struct modes *modes);

/* In a larger tile, copies follow each other as tile_to_shape puts them: first mode first. */
uint64_t modes_offset(const struct modes *modes, const struct tile *tile, struct position place);

#endif
