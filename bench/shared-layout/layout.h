/* Where each element of a tile lies in shared memory. Offsets count elements. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_LAYOUT_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_LAYOUT_H

#include "../common/scanner.h"

struct tile {
    uint32_t rows, cols;
    uint32_t element_bytes;
    uint32_t most_elements; /* that shared memory can hold */
};

struct position {
    uint32_t row, col;
};

/* CuTe's Swizzle<B, M, S>: the `bits` bits from bit `base` up are XORed with those that lie `shift`
 * bits higher. With a negative shift the higher ones change instead. No bits: no swizzle. */
struct swizzle {
    int bits, base, shift;
};

/* The swizzle modes of a tensor map. */
enum tma_mode { NOT_TMA, TMA_NONE, TMA_32B, TMA_64B, TMA_128B, TMA_128B_ATOM_32B, TMA_MODES };

struct layout {
    uint32_t pitch;             /* from one row to the next */
    uint32_t panel_stride;      /* from each `pitch` columns to the next; 0 if rows are whole */
    struct swizzle swizzles[2]; /* both read the offset as it was before either */
    uint32_t *table;            /* by row and column, in place of the fields above; or NULL */
    uint32_t elements;          /* that it takes up */
    enum tma_mode tma;          /* with which TMA writes it */
};

/* Reads "64x32". */
bool tile_parse(const char *text, uint32_t element_bytes, uint32_t shared_bytes, struct tile *tile,
                struct error *error);

/* The layout may be larger than shared memory. */
struct layout layout_of(const struct tile *tile, uint32_t pitch, struct swizzle first,
                        struct swizzle second);
/* `text` gives the offset, or else the column within a row of `pitch` elements. Fails unless that
 * is one-to-one and fits. The caller frees the table, even then. */
bool layout_parse(const struct tile *tile, uint32_t pitch, const char *text, struct layout *layout,
                  struct error *error);
/* As layout_parse, with a function that gives each offset. Messages name the option. */
typedef bool offset_function(const void *context, struct position place, int64_t *offset,
                             struct error *error);
bool layout_tabulate(const struct tile *tile, const char *option, offset_function *offset_of,
                     const void *context, struct layout *layout, struct error *error);

static inline uint32_t swizzle_source(struct swizzle swizzle)
{
    return ((UINT32_C(1) << swizzle.bits) - 1)
           << (swizzle.base + (swizzle.shift > 0 ? swizzle.shift : 0));
}

static inline uint32_t swizzle_flips(struct swizzle swizzle, uint32_t offset)
{
    const uint32_t source = offset & swizzle_source(swizzle);
    return swizzle.shift >= 0 ? source >> swizzle.shift : source << -swizzle.shift;
}

static inline uint32_t layout_offset(const struct tile *tile, const struct layout *layout,
                                     struct position place)
{
    if (layout->table)
        return layout->table[place.row * tile->cols + place.col];
    uint32_t offset = place.row * layout->pitch + place.col;
    if (layout->panel_stride > 0)
        offset += place.col / layout->pitch * (layout->panel_stride - layout->pitch);
    return offset ^ swizzle_flips(layout->swizzles[0], offset) ^
           swizzle_flips(layout->swizzles[1], offset);
}

#endif
