/* The text of --swizzle: B,M,S, a mode of TMA, or a layout or a tensor as CuTe prints it. */
#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_NOTATION_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_NOTATION_H

#include "modes.h"

/* What a swizzle acts on. In CuTe that is bytes if it belongs to a pointer, and else elements. */
enum swizzle_unit {
    ELEMENTS_BY_DEFAULT, /* B,M,S and Swizzle<B,M,S> */
    UNIT_UNSAID,         /* a printed form that looks the same for both */
    ON_ELEMENTS,
    ON_BYTES,
};

/* What the text leaves out is zero. */
struct notation {
    const char *option, *text;
    enum tma_mode tma;
    struct swizzle swizzle;
    enum swizzle_unit unit;
    uint32_t element_bytes; /* of the pointer */
    uint32_t address;       /* the pointer's low bits */
    uint32_t offset;        /* in elements, which is added before the swizzle */
    bool has_modes;
    struct modes modes;
};

bool notation_parse(const char *option, const char *text, struct notation *notation,
                    struct error *error);

#endif
