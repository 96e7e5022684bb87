/* The layouts that TMA, the copy engine of NVIDIA's GPUs from Hopper on, writes. A box is no wider
 * than the span of its swizzle, so a wider tile lies in panels: one box after the other. The
 * limits are those of cuTensorMapEncodeTiled. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_TMA_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_TMA_H

#include "layout.h"

/* A box has at most so many rows and columns, and a row of it is a multiple of so many bytes. */
enum { TMA_MOST_BOX = 256, TMA_CHUNK_BYTES = 16 };

struct tma_facts {
    const char *name;       /* after CU_TENSOR_MAP_SWIZZLE_ */
    struct swizzle swizzle; /* of addresses in bytes */
    uint32_t span;          /* the bytes of a box's row; 0 if they are free */
    uint32_t alignment;     /* of a box; the swizzle starts again after so many bytes */
};

extern const struct tma_facts tma_facts[TMA_MODES];

/* The mode that swizzles bytes in this way, or NOT_TMA. */
enum tma_mode tma_mode_of(struct swizzle swizzle);

/* The same swizzle, on offsets in elements. Its base is negative if it would split them. */
struct swizzle swizzle_in_elements(struct swizzle of_bytes, uint32_t element_bytes);

/* The layout may be larger than shared memory. */
struct layout tma_layout(const struct tile *tile, enum tma_mode mode, uint32_t box_cols);

#endif
