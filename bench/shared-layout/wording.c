#include "wording.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "kernel/abi.h"
#include "tma.h"

/* NVIDIA's compilers refuse a larger array, though a launch may ask for more. */
enum { MOST_STATIC_BYTES = 48 * KIB };

struct wording layout_name(const struct tile *tile, const struct layout *layout)
{
    const struct swizzle swizzle = layout->swizzles[0];
    struct wording name = {""};
    if (layout->tma > TMA_NONE) {
        TEXT_SET(name.text, "TMA's %s swizzle", tma_facts[layout->tma].name);
        return name;
    }
    if (layout->panel_stride > 0) {
        TEXT_SET(name.text, "panels of %" PRIu32 " columns", layout->pitch);
        return name;
    }
    if (layout->pitch > tile->cols)
        TEXT_SET(name.text, "a padding of %" PRIu32 "%s", layout->pitch - tile->cols,
                 swizzle.bits > 0 ? " with " : "");
    if (layout->swizzles[1].bits > 0)
        TEXT_APPEND(name.text, "two swizzles");
    else if (swizzle.bits > 0)
        TEXT_APPEND(name.text, "Swizzle<%d,%d,%d>", swizzle.bits, swizzle.base, swizzle.shift);
    else if (layout->pitch == tile->cols)
        TEXT_SET(name.text, "the plain layout");
    return name;
}

/* Appends " ^ " and the bits of `source` under `mask`, moved down by `shift`. */
static void append_flips(struct wording *formula, const char *source, uint32_t mask, int shift)
{
    if (shift == 0)
        TEXT_APPEND(formula->text, " ^ (%s & %" PRIu32 ")", source, mask);
    else
        TEXT_APPEND(formula->text, " ^ ((%s & %" PRIu32 ") %s %d)", source, mask,
                    shift > 0 ? ">>" : "<<", abs(shift));
}

static bool only_rows_move_columns(const struct layout *layout)
{
    bool simple = layout->pitch == power_of_two_below(layout->pitch);
    for (size_t i = 0; i < COUNT_OF(layout->swizzles); i++)
        simple = simple && swizzle_source(layout->swizzles[i]) % layout->pitch == 0 &&
                 swizzle_flips(layout->swizzles[i], UINT32_MAX) < layout->pitch;
    return simple;
}

struct wording layout_formula(const struct layout *layout)
{
    struct wording formula = {""};
    char col[32] = "col";
    if (layout->panel_stride > 0) {
        TEXT_SET(formula.text, "col / %" PRIu32 " * %" PRIu32 " + ", layout->pitch,
                 layout->panel_stride);
        TEXT_SET(col, "(col %% %" PRIu32 ")", layout->pitch);
    }
    if (layout->swizzles[0].bits == 0) {
        TEXT_APPEND(formula.text, "row * %" PRIu32 " + %s", layout->pitch, col);
        return formula;
    }

    /* The swizzles of panels are all simple. */
    const bool simple = only_rows_move_columns(layout);
    const int col_bits = simple ? __builtin_ctz(layout->pitch) : 0;
    char offset[32];
    TEXT_SET(offset, "(row * %" PRIu32 " + col)", layout->pitch);
    if (simple)
        TEXT_APPEND(formula.text, "row * %" PRIu32 " + (%s", layout->pitch, col);
    else
        TEXT_SET(formula.text, "%s", offset);
    for (size_t i = 0; i < COUNT_OF(layout->swizzles) && layout->swizzles[i].bits > 0; i++)
        append_flips(&formula, simple ? "row" : offset,
                     swizzle_source(layout->swizzles[i]) >> col_bits,
                     layout->swizzles[i].shift - col_bits);
    if (simple)
        TEXT_APPEND(formula.text, ")");
    return formula;
}

struct code layout_code(const struct tile *tile, const struct layout *layout, enum vendor vendor)
{
    const uint64_t bytes = (uint64_t)layout->elements * tile->element_bytes;
    const uint32_t alignment =
        layout->tma == NOT_TMA ? VECTOR_BYTES : tma_facts[layout->tma].alignment;
    struct code code = {.launch = {""}};
    TEXT_SET(code.element.text, "tile[%s]", layout_formula(layout).text);
    if (vendor != VENDOR_NVIDIA || bytes <= MOST_STATIC_BYTES) {
        TEXT_SET(code.declaration.text, "__shared__ __align__(%" PRIu32 ") T tile[%" PRIu32 "];",
                 alignment, layout->elements);
        return code;
    }
    /* An extern array of T would clash with itself in a template that has two instances. */
    TEXT_SET(code.declaration.text,
             "extern __shared__ __align__(%" PRIu32
             ") char tile_bytes[]; T *tile = (T *)tile_bytes;",
             alignment);
    TEXT_SET(code.launch.text,
             "cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, %" PRIu64
             "); kernel<<<grid, block, %" PRIu64 ">>>(arguments);",
             bytes, bytes);
    return code;
}

struct wording layout_boxes(const struct tile *tile, const struct layout *layout)
{
    struct wording boxes;
    TEXT_SET(boxes.text, "CU_TENSOR_MAP_SWIZZLE_%s, with boxes of %" PRIu32 " columns",
             tma_facts[layout->tma].name, layout->pitch);
    if (tile->rows > TMA_MOST_BOX)
        TEXT_APPEND(boxes.text, " and up to %d rows", TMA_MOST_BOX);
    if (layout->panel_stride > 0)
        TEXT_APPEND(boxes.text, "; the next columns start %" PRIu32 " elements later",
                    layout->panel_stride);
    return boxes;
}
