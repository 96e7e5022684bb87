#ifndef GPUGAUGE_BENCH_RANDOM_ACCESS_ARGS_H
#define GPUGAUGE_BENCH_RANDOM_ACCESS_ARGS_H

#include "kernel/data.h"

enum { ACCESSES_PER_THREAD = 4 };

enum operation { OPERATION_UPDATE, OPERATION_READ, OPERATION_WRITE };

/* A lane accesses an element: a word or a vector.
 *
 * Finding a random place for each element would take longer than reading a wide row. So the table
 * has a part for each access of a thread. The thread finds its place in the first part, and in each
 * further part it goes a random distance on from there, round the part's end. */
struct random_args {
    struct shuffle places; /* of the rows in a part */
    uint64_t accesses;     /* in one pass, each to an element of its own */
    uint64_t part_elements;
    uint64_t distance;       /* in elements: whole rows, and less than a part */
    uint64_t row_reciprocal; /* UINT64_MAX / row_elements */
    uint32_t row_elements;
    uint32_t blocks_per_pass;
    uint32_t key;
};

/* The upper 64 bits. */
ANYWHERE uint64_t high_product(uint64_t a, uint64_t b)
{
    const uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    const uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((a_low * (b >> 32) + (uint32_t)middle) >> 32);
}

/* Neighbouring threads take neighbouring elements of a row. The product stands for a slow division,
 * and is exact for the first 2^64 / row_elements threads. */
ANYWHERE uint64_t place_in_first_part(struct random_args args, uint64_t thread)
{
    const uint64_t row = high_product(thread + 1, args.row_reciprocal);
    return thread + (shuffled(args.places, row) - row) * args.row_elements;
}

ANYWHERE uint64_t place_in_next_part(struct random_args args, uint64_t place)
{
    const uint64_t further = place + args.distance;
    return further < args.part_elements ? further : further - args.part_elements;
}

/* From 1 to 256, so that none is invisible and no word overflows. */
ANYWHERE uint32_t update_value(uint32_t key, uint64_t access)
{
    return (((uint32_t)access + key) * (uint32_t)GOLDEN_RATIO_64 >> 24) + 1;
}

ANYWHERE struct vector update_vector(uint32_t key, uint64_t access)
{
    const uint64_t first = access * VECTOR_WORDS;
    const struct vector value = {update_value(key, first), update_value(key, first + 1),
                                 update_value(key, first + 2), update_value(key, first + 3)};
    return value;
}

#endif
