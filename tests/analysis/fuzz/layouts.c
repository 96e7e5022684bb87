/* libFuzzer: a text as each option of bench-shared-layout that holds expressions or a shape. */
#include "bench/shared-layout/given.h"
#include "bench/shared-layout/search.h"
#include "device/architecture.h"
#include "fuzz.h"

static struct error error;

static bool taken(bool done)
{
    require(done || (error.status == EXIT_USAGE && strncmp(error.message, "--", 2) == 0));
    return done;
}

/* Whatever is accepted stays within shared memory, aligned, and takes no more passes than lanes. */
static void serve_all(const struct accesses *accesses, const struct layout *layout)
{
    if (!taken(accesses_check_vectors(accesses, layout, &error)))
        return;
    for (const struct tile_access *access = accesses->items;
         access < accesses->items + accesses->count; access++) {
        const struct cost cost = access_cost(accesses, access, layout);
        require(cost.fewest <= cost.passes && cost.passes <= access->count * accesses->warp);
        uint32_t offsets[MOST_LANES];
        request_offsets(accesses, layout, cost.worst_request, offsets);
        for (uint32_t lane = 0; lane < accesses->warp; lane++)
            require(offsets[lane] % access->width == 0 &&
                    offsets[lane] + access->width <=
                        layout->elements * accesses->tile.element_bytes);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct input input = input_of(data, size);
    struct geometry geometry = {.warp = 32};
    nvidia_complete_geometry(&geometry, 90, 0);
    const struct swizzle none = {0};
    const struct tile tile = {.rows = 8, .cols = 16, .element_bytes = 2, .most_elements = 1024};
    const struct layout plain = layout_of(&tile, tile.cols, none, none);

    struct accesses index = {.tile = tile}, given = {.tile = tile}, fixed = {.tile = tile};
    if (taken(accesses_parse_index(&index, &geometry, input.text, instruction_of_choice(OP_LOAD),
                                   &error)))
        serve_all(&index, &plain);
    if (taken(accesses_parse(&given, &geometry, input.text, 2, &error)))
        serve_all(&given, &plain);

    require(accesses_parse(&fixed, &geometry, "row 4, column", 2, &error));
    struct layout layout;
    if (taken(layout_parse(&tile, tile.cols, input.text, &layout, &error)))
        serve_all(&fixed, &layout);
    free(layout.table);
    struct notation notation;
    if (taken(notation_parse("swizzle", input.text, &notation, &error))) {
        if (taken(given_layout(&notation, &tile, 0, &layout, &error)))
            serve_all(&fixed, &layout);
        free(layout.table);
    }
    struct tile shape;
    if (taken(tile_parse(input.text, 2, 2048, &shape, &error)))
        require(shape.rows > 0 && shape.cols > 0 && (uint64_t)shape.rows * shape.cols <= 1024);

    free(index.places);
    free(given.places);
    free(fixed.places);
    free(input.text);
    return 0;
}
