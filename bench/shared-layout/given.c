#include "given.h"

#include <inttypes.h>

#include "base/arithmetic.h"
#include "kernel/abi.h"
#include "tma.h"

enum { DEFAULT_BOX_ROWS = 32 };

struct phrase given_shape(const struct notation *notation, uint32_t element_bytes)
{
    struct phrase shape = {""};
    const uint32_t span = tma_facts[notation->tma].span;
    if (notation->has_modes)
        TEXT_SET(shape.text, "%" PRIu32 "x%" PRIu32, notation->modes.rows.size,
                 notation->modes.cols.size);
    else if (span > 0)
        TEXT_SET(shape.text, "%dx%" PRIu32, DEFAULT_BOX_ROWS, span / element_bytes);
    return shape;
}

enum tma_mode lookalike_mode(const struct notation *notation, const struct tile *tile)
{
    const enum tma_mode mode = tma_mode_of(notation->swizzle);
    const bool other_unit = notation->unit != ON_BYTES && tile->element_bytes > 1;
    const bool needs_panels =
        !notation->has_modes && tile->cols * tile->element_bytes > tma_facts[mode].span;
    return notation->unit != ON_ELEMENTS && (other_unit || needs_panels) ? mode : NOT_TMA;
}

static bool check_unit(const struct notation *notation, const struct tile *tile,
                       struct error *error)
{
    const enum tma_mode mode = lookalike_mode(notation, tile);
    if (notation->unit != UNIT_UNSAID || mode == NOT_TMA)
        return true;
    if (notation->has_modes)
        return FAIL(error, EXIT_USAGE,
                    "--%s: does this swizzle act on bytes or on elements? Add the word 'bytes' at "
                    "the end if it goes onto the pointer, as for TMA and wgmma, or else 'elements'",
                    notation->option);
    return FAIL(error, EXIT_USAGE,
                "--%s: does '%s' act on bytes or on elements? For TMA's layout, on bytes and in "
                "panels, write --swizzle=%s or all that CuTe printed. For whole rows, add the word "
                "'bytes' or 'elements' at the end",
                notation->option, notation->text, tma_facts[mode].name);
}

static bool check_repeats(const struct notation *notation, const struct tile *tile,
                          struct error *error)
{
    const struct modes *modes = &notation->modes;
    const uint32_t rows = modes->rows.size, cols = modes->cols.size;
    if (tile->rows <= rows && tile->cols <= cols)
        return true;
    if (tile->rows % rows != 0 || tile->cols % cols != 0)
        return FAIL(error, EXIT_USAGE,
                    "--tile: %" PRIu32 "x%" PRIu32
                    " is neither a multiple nor a part of the layout's %" PRIu32 "x%" PRIu32
                    "%s; leave out --tile to use that shape",
                    tile->rows, tile->cols, rows, cols,
                    modes->swapped ? ", whose columns are CuTe's first mode" : "");
    return modes_are_compact(modes) ||
           FAIL(error, EXIT_USAGE,
                "--%s: the layout has gaps or overlaps, so it cannot be repeated over the tile; "
                "print the layout of the whole tile",
                notation->option);
}

struct composition {
    const struct modes *modes;
    const struct tile *tile;
    struct swizzle swizzle;
    uint64_t start;
};

static bool offset_in_composition(const void *context, struct position place, int64_t *offset,
                                  struct error *error)
{
    (void)error;
    const struct composition *composition = context;
    const uint64_t plain =
        composition->start + modes_offset(composition->modes, composition->tile, place);
    *offset = (int64_t)(plain ^ swizzle_flips(composition->swizzle, (uint32_t)plain));
    return true;
}

static bool compose(const struct notation *notation, const struct tile *tile,
                    struct swizzle swizzle, struct layout *layout, struct error *error)
{
    /* Where the tile starts matters only within the swizzle's pattern, and for alignment. */
    const uint32_t bits = swizzle_source(swizzle) | swizzle_flips(swizzle, UINT32_MAX);
    const uint64_t pattern =
        larger(power_of_two_above((uint64_t)bits + 1), VECTOR_BYTES / tile->element_bytes);
    const uint64_t start = (uint64_t)notation->address / tile->element_bytes + notation->offset;
    const struct composition composition = {&notation->modes, tile, swizzle, start % pattern};
    return check_repeats(notation, tile, error) &&
           layout_tabulate(tile, notation->option, offset_in_composition, &composition, layout,
                           error);
}

static bool lay_out_boxes(enum tma_mode mode, const struct tile *tile, struct layout *layout,
                          struct error *error)
{
    const struct tma_facts *facts = &tma_facts[mode];
    const uint32_t row_bytes = tile->cols * tile->element_bytes;
    if (row_bytes < facts->span)
        return FAIL(error, EXIT_USAGE,
                    "--swizzle: %s is for rows of %" PRIu32
                    " bytes or more, and the tile's have %" PRIu32
                    "; choose a narrower mode, or check --tile and --element",
                    facts->name, facts->span, row_bytes);
    *layout = tma_layout(tile, mode, facts->span / tile->element_bytes);
    return true;
}

bool given_layout(const struct notation *notation, const struct tile *tile, uint32_t pad,
                  struct layout *layout, struct error *error)
{
    *layout = (struct layout){0};
    const bool has_boxes = notation->tma > TMA_NONE;
    if (pad > 0 && (has_boxes || notation->has_modes))
        return FAIL(error, EXIT_USAGE,
                    "--pad: %s already sets the distance between rows; leave out --pad",
                    has_boxes ? "TMA's mode" : "CuTe's layout");
    if (!check_unit(notation, tile, error))
        return false;
    const struct swizzle swizzle = notation->unit == ON_BYTES
                                       ? swizzle_in_elements(notation->swizzle, tile->element_bytes)
                                       : notation->swizzle;
    if (swizzle.base < 0)
        return FAIL(error, EXIT_USAGE,
                    "--%s: on bytes, this swizzle splits elements of %" PRIu32
                    " bytes; give it an M of %d or more",
                    notation->option, tile->element_bytes, __builtin_ctz(tile->element_bytes));
    if (notation->has_modes)
        return compose(notation, tile, swizzle, layout, error);
    if (!has_boxes)
        *layout = layout_of(tile, tile->cols + pad, swizzle, (struct swizzle){0});
    else if (!lay_out_boxes(notation->tma, tile, layout, error))
        return false;
    return layout->elements <= tile->most_elements ||
           FAIL(error, EXIT_USAGE,
                "--%s: the tile then needs %s of shared memory, and a block may have %s",
                pad > 0 ? "pad" : "swizzle",
                format_bytes((uint64_t)layout->elements * tile->element_bytes).text,
                format_bytes((uint64_t)tile->most_elements * tile->element_bytes).text);
}
