/* A layout without a table, in words and as C. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_WORDING_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_WORDING_H

#include "device/device.h"
#include "layout.h"

struct wording {
    char text[160];
};

/* "Swizzle<3,3,3>", "a padding of 2" */
struct wording layout_name(const struct tile *tile, const struct layout *layout);
/* The offset in `row` and `col`, which is valid both as C and for --layout. */
struct wording layout_formula(const struct layout *layout);

/* For CUDA or HIP, with T as the type of an element. */
struct code {
    struct wording declaration, element;
    struct wording launch; /* empty unless the launch must ask for the memory */
};

struct code layout_code(const struct tile *tile, const struct layout *layout, enum vendor vendor);
/* What the tensor map needs, for a layout that TMA writes. */
struct wording layout_boxes(const struct tile *tile, const struct layout *layout);

#endif
