#include "modes.h"

#include <string.h>

#include "base/arithmetic.h"

/* The numbers of a nested tuple. */
struct tuple {
    uint32_t values[MAX_EXTENTS];
    struct nesting {
        uint32_t depth;
        uint32_t mode, part; /* which item of the tuple, and which item of that */
    } nestings[MAX_EXTENTS];
    size_t count;
};

static bool read_tuple(struct scanner *scanner, struct tuple *tuple, struct error *error)
{
    struct nesting nesting = {0};
    *tuple = (struct tuple){.count = 0};
    for (;;) {
        while (scan_symbol(scanner, "("))
            nesting.depth++;
        if (tuple->count == MAX_EXTENTS)
            return SCAN_FAIL(scanner, error, "a shape may have %d numbers", MAX_EXTENTS);
        (void)scan_symbol(scanner, "_");
        if (!scan_count(scanner, &tuple->values[tuple->count]))
            return SCAN_FAIL(scanner, error, "expected a number%s",
                             *scan_rest(scanner) == '?' ? " in place of '?'; cute.printf shows it"
                                                        : " of 0 or more, or '('");
        tuple->nestings[tuple->count++] = nesting;
        while (nesting.depth > 0 && scan_symbol(scanner, ")"))
            nesting.depth--;
        if (nesting.depth == 0)
            return true;
        if (!scan_symbol(scanner, ","))
            return SCAN_FAIL(scanner, error, "expected ',' or ')'");
        nesting.mode += nesting.depth == 1;
        nesting.part = nesting.depth == 1 ? 0 : nesting.part + (nesting.depth == 2);
    }
}

/* For Blackwell's matrix instructions CuTe prints ((M,K),m,k): one instruction's share, and how
 * often that repeats each way. No tile has as few columns as that m. */
static bool is_partitioned(const struct tuple *shape)
{
    size_t second = 0;
    while (shape->nestings[second].mode == 0)
        second++;
    return shape->nestings[shape->count - 1].mode >= 2 && shape->nestings[second - 1].part == 1 &&
           shape->nestings[second].depth == 1 && shape->values[second] < 8;
}

static struct mode gather(const struct tuple *shape, const struct tuple *stride, uint32_t which)
{
    const bool partitioned = is_partitioned(shape);
    struct mode mode = {.size = 1};
    for (size_t i = 0; i < shape->count; i++) {
        const struct nesting at = shape->nestings[i];
        const uint32_t owner = !partitioned ? at.mode : at.mode == 0 ? at.part : at.mode - 1;
        if (owner != which || shape->values[i] == 1)
            continue;
        mode.extents[mode.count++] = (struct extent){shape->values[i], stride->values[i]};
        mode.size = (uint32_t)smaller((uint64_t)mode.size * shape->values[i], UINT32_MAX);
    }
    return mode;
}

static uint64_t least_stride(const struct mode *mode)
{
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < mode->count; i++)
        least = smaller(least, mode->extents[i].stride);
    return least;
}

bool modes_read(struct scanner *scanner, struct modes *modes, struct error *error)
{
    const struct scanner start = *scanner;
    struct tuple shape, stride;
    if (!read_tuple(scanner, &shape, error))
        return false;
    if (!scan_symbol(scanner, ":"))
        return SCAN_FAIL(scanner, error, "expected ':' and the strides");
    if (!read_tuple(scanner, &stride, error))
        return false;
    if (shape.count != stride.count ||
        memcmp(shape.nestings, stride.nestings, sizeof shape.nestings) != 0)
        return SCAN_FAIL(&start, error, "the shape and the strides are not nested alike");
    if (shape.nestings[shape.count - 1].mode == 0)
        return SCAN_FAIL(&start, error, "a tile needs two modes, as in (8,64):(64,1)");
    const struct mode first = gather(&shape, &stride, 0);
    const struct mode second = gather(&shape, &stride, 1);
    if (first.size == 0 || second.size == 0)
        return SCAN_FAIL(&start, error, "the shape has no elements");
    modes->swapped = least_stride(&first) < least_stride(&second);
    modes->rows = modes->swapped ? second : first;
    modes->cols = modes->swapped ? first : second;
    return true;
}

static uint64_t mode_offset(const struct mode *mode, uint32_t index)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < mode->count; i++) {
        offset += (uint64_t)(index % mode->extents[i].size) * mode->extents[i].stride;
        index /= mode->extents[i].size;
    }
    return offset;
}

bool modes_are_compact(const struct modes *modes)
{
    return mode_offset(&modes->rows, modes->rows.size - 1) +
               mode_offset(&modes->cols, modes->cols.size - 1) + 1 ==
           (uint64_t)modes->rows.size * modes->cols.size;
}

uint64_t modes_offset(const struct modes *modes, const struct tile *tile, struct position place)
{
    const uint32_t rows = modes->rows.size, cols = modes->cols.size;
    const uint64_t down = place.row / rows, across = place.col / cols;
    const uint64_t copy = modes->swapped ? down * divide_up(tile->cols, cols) + across
                                         : across * divide_up(tile->rows, rows) + down;
    return copy * rows * cols + mode_offset(&modes->rows, place.row) +
           mode_offset(&modes->cols, place.col);
}
