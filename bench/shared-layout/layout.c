#include "layout.h"

#include <inttypes.h>
#include <stdlib.h>

#include "../common/expression.h"
#include "base/arithmetic.h"
#include "base/text.h"

bool tile_parse(const char *text, uint32_t element_bytes, uint32_t shared_bytes, struct tile *tile,
                struct error *error)
{
    *tile = (struct tile){.element_bytes = element_bytes,
                          .most_elements = shared_bytes / element_bytes};
    struct scanner scanner;
    if (!scan_start(&scanner, "tile", text, error))
        return false;
    if (!scan_count(&scanner, &tile->rows) ||
        !(scan_symbol(&scanner, "x") || scan_symbol(&scanner, "\xc3\x97") ||
          scan_symbol(&scanner, "*") || scan_symbol(&scanner, ",")) ||
        !scan_count(&scanner, &tile->cols) || *scan_rest(&scanner) != '\0')
        return SCAN_FAIL(&scanner, error, "expected rows and columns, such as 64x32");
    if (tile->rows == 0 || tile->cols == 0)
        return FAIL(error, EXIT_USAGE, "--tile: '%s' has no elements", text);
    if ((uint64_t)tile->rows * tile->cols > tile->most_elements)
        return FAIL(error, EXIT_USAGE,
                    "--tile: %s elements of %" PRIu32 " bytes do not fit the %s of shared memory "
                    "that a block may have",
                    text, element_bytes, format_bytes(shared_bytes).text);
    return true;
}

struct layout layout_of(const struct tile *tile, uint32_t pitch, struct swizzle first,
                        struct swizzle second)
{
    const uint64_t padded = (uint64_t)tile->rows * pitch;
    struct layout layout = {.pitch = pitch,
                            .swizzles = {first, second},
                            .elements = (uint32_t)smaller(padded, UINT32_MAX)};
    if (padded > tile->most_elements)
        return layout;
    /* Swizzles move elements within aligned blocks, so only the last block can grow. */
    const uint32_t flips = swizzle_flips(first, UINT32_MAX) | swizzle_flips(second, UINT32_MAX);
    const uint64_t block = power_of_two_above((uint64_t)flips + 1);
    for (uint32_t offset = (uint32_t)(padded - padded % block); offset < padded; offset++) {
        const uint32_t moved =
            offset ^ swizzle_flips(first, offset) ^ swizzle_flips(second, offset);
        layout.elements = (uint32_t)larger(layout.elements, moved + 1);
    }
    return layout;
}

static bool fill_table(const struct tile *tile, const char *option, offset_function *offset_of,
                       const void *context, struct layout *layout, struct error *error)
{
    *layout =
        (struct layout){.table = calloc((size_t)tile->rows * tile->cols, sizeof *layout->table)};
    if (!layout->table)
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < tile->rows * tile->cols; i++) {
        const struct position place = {i / tile->cols, i % tile->cols};
        int64_t offset = 0;
        if (!offset_of(context, place, &offset, error))
            return false;
        if (offset < 0 || offset >= tile->most_elements)
            return FAIL(error, EXIT_USAGE,
                        "--%s: row %" PRIu32 ", col %" PRIu32 " gets the offset %" PRId64
                        ", and shared memory has the elements 0 to %" PRIu32,
                        option, place.row, place.col, offset, tile->most_elements - 1);
        layout->table[i] = (uint32_t)offset;
        layout->elements = (uint32_t)larger(layout->elements, layout->table[i] + 1);
    }
    return true;
}

static bool check_one_to_one(const struct tile *tile, const char *option,
                             const struct layout *layout, struct error *error)
{
    uint32_t *owners = calloc(tile->most_elements, sizeof *owners); /* counted from 1 */
    if (!owners)
        return FAIL_NO_MEMORY(error);
    const uint32_t cols = tile->cols;
    uint32_t rival = 0;
    uint32_t i = 0;
    for (; i < tile->rows * cols && (rival = owners[layout->table[i]]) == 0; i++)
        owners[layout->table[i]] = i + 1;
    free(owners);
    if (rival == 0)
        return true;
    error_set(error, EXIT_USAGE,
              "--%s: row %" PRIu32 ", col %" PRIu32 " and row %" PRIu32 ", col %" PRIu32
              " both get the offset %" PRIu32 "; give each element an offset of its own",
              option, (rival - 1) / cols, (rival - 1) % cols, i / cols, i % cols, layout->table[i]);
    if (layout->pitch > 0)
        TEXT_APPEND(error->message, ", or a column of its own below %" PRIu32, layout->pitch);
    return false;
}

bool layout_tabulate(const struct tile *tile, const char *option, offset_function *offset_of,
                     const void *context, struct layout *layout, struct error *error)
{
    return fill_table(tile, option, offset_of, context, layout, error) &&
           check_one_to_one(tile, option, layout, error);
}

static bool offset_by_expression(const void *expression, struct position place, int64_t *offset,
                                 struct error *error)
{
    return expression_value(expression, (const int64_t[]){place.row, place.col}, offset, error);
}

bool layout_parse(const struct tile *tile, uint32_t pitch, const char *text, struct layout *layout,
                  struct error *error)
{
    static const struct variables variables = {.names = {"row", "col"}};
    const uint32_t count = tile->rows * tile->cols;
    struct expression expression;
    *layout = (struct layout){0};
    if (!expression_parse("layout", text, &variables, &expression, error) ||
        !fill_table(tile, "layout", offset_by_expression, &expression, layout, error))
        return false;
    layout->pitch = pitch;
    if (layout->elements > pitch && pitch > tile->cols)
        return FAIL(error, EXIT_USAGE,
                    "--layout: with --pad it must give a column below %" PRIu32
                    ", and it reaches %" PRIu32 "; an offset in the whole tile needs no --pad",
                    pitch, layout->elements - 1);
    if (layout->elements <= pitch) {
        for (uint32_t i = 0; i < count; i++)
            layout->table[i] += i / tile->cols * pitch;
        layout->elements = tile->rows * pitch;
    }
    return check_one_to_one(tile, "layout", layout, error);
}
