/* The layout that a notation means for a tile. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_GIVEN_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_GIVEN_H

#include "base/text.h"
#include "notation.h"

/* The shape that the notation brings with it, as for --tile; empty if it has none. */
struct phrase given_shape(const struct notation *notation, uint32_t element_bytes);

/* Fails if it is in doubt what the swizzle acts on. The caller frees the table, even then. */
bool given_layout(const struct notation *notation, const struct tile *tile, uint32_t pad,
                  struct layout *layout, struct error *error);

/* The mode of TMA that has the same B,M,S as a bare swizzle, but makes another layout of this
 * tile; or NOT_TMA. */
enum tma_mode lookalike_mode(const struct notation *notation, const struct tile *tile);

#endif
