#ifndef GPUGAUGE_BENCH_TLB_ARGS_H
#define GPUGAUGE_BENCH_TLB_ARGS_H

#include "kernel/data.h"

enum { READS_PER_THREAD = 4, TLB_BLOCK = 256 };

enum { CELL_FRACTION_BITS = 30 };

/* The memory that is read is cut into a cell for each access. A cell is whole cache lines, so no
 * access finds its line in a cache. Cells differ by at most one line. */
struct tlb_args {
    struct shuffle cells;
    uint64_t data_key;
    uint64_t cell_lines; /* the mean, with CELL_FRACTION_BITS after the point */
    uint32_t line_words;
};

ANYWHERE uint64_t start_of_cell(struct tlb_args args, uint64_t cell)
{
    return (cell * args.cell_lines >> CELL_FRACTION_BITS) * args.line_words;
}

/* A random word of a random cell. */
ANYWHERE uint64_t word_of_access(struct tlb_args args, uint64_t access)
{
    const uint64_t cell = shuffled(args.cells, access);
    const uint64_t start = start_of_cell(args, cell);
    const uint64_t fraction = mix(args.cells.key + access) >> 32;
    return start + (fraction * (start_of_cell(args, cell + 1) - start) >> 32);
}

#endif
