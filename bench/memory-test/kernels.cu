#include "args.h"
#include "kernel/kernel.cuh"

#define PATTERN_CONSTANT(name) PATTERN_##name,
enum pattern { PATTERNS(PATTERN_CONSTANT) };

#define PATTERN_CASE(name)                                                                         \
    case PATTERN_##name:                                                                           \
        value = name##_pattern(args.key, index);                                                   \
        break;

DEVICE struct vector written_at(const enum pattern pattern, struct pass_args args, uint64_t index)
{
    struct vector value = {0, 0, 0, 0};
    switch (pattern) {
        PATTERNS(PATTERN_CASE)
    }
    return in_pass(value, args.pass);
}

DEVICE uint64_t own_vector(uint32_t tile, uint32_t row)
{
    return (uint64_t)tile * TILE_VECTORS + (row * TILE_THREADS + thread_index());
}

/* Blocks start in order, so the times of a few of them mark off the regions. */
DEVICE void note_time(struct memory memory, struct pass_args args)
{
    struct memory_record *record = (struct memory_record *)memory.buffer[RECORD];
    const bool last = block_index() + 1 == block_count();
    if (thread_index() != 0 || (block_index() % args.region_tiles != 0 && !last))
        return;
    const uint64_t now = steady_ticks();
    const struct vector halves = {(uint32_t)now, (uint32_t)(now >> 32), 0, 0};
    store_vector(&record->ticks[args.pass][block_index() / args.region_tiles + last], halves);
}

DEVICE void write_tile(struct memory memory, struct pass_args args, const enum pattern pattern)
{
    struct vector *data = (struct vector *)memory.buffer[TESTED];
    UNROLL
    for (uint32_t row = 0; row < THREAD_VECTORS; row++) {
        const uint64_t index = own_vector(block_index(), row);
        store_vector(&data[index], written_at(pattern, args, index));
    }
    note_time(memory, args);
}

/* What one thread found. */
struct errors {
    uint32_t words, bits;
    struct vector first; /* as an example in the record */
};

DEVICE void compare_word(struct errors *errors, uint64_t word, uint32_t found, uint32_t written)
{
    if (found == written)
        return;
    const struct vector example = {(uint32_t)word, (uint32_t)(word >> 32), found, written};
    if (errors->words++ == 0)
        errors->first = example;
    errors->bits |= found ^ written;
}

DEVICE void record_errors(struct memory memory, uint32_t tile, struct errors errors)
{
    struct memory_record *record = (struct memory_record *)memory.buffer[RECORD];
    const uint32_t zone = tile / (block_count() / ZONES + 1);
    atomic_add(&record->wrong_words[zone], errors.words);
    store_vector(&record->examples[zone][mix(errors.first.x) % EXAMPLES_PER_ZONE], errors.first);
    NO_UNROLL
    for (uint32_t bit = 0; bit < 32; bit++)
        if (errors.bits >> bit & 1)
            store_word(&record->bit_was_wrong[bit], 1);
}

/* Goes through each region backwards, against the order of writing. The regions keep their order,
 * so nearly all of the memory passes through the caches between a word's write and its read. */
DEVICE void check_tile(struct memory memory, struct pass_args args, const enum pattern pattern)
{
    const struct vector *data = (const struct vector *)memory.buffer[TESTED];
    const uint32_t within = block_index() % args.region_tiles;
    const uint32_t tile = block_index() - within + (args.region_tiles - 1 - within);
    struct vector found[THREAD_VECTORS];
    UNROLL
    for (uint32_t row = 0; row < THREAD_VECTORS; row++)
        found[row] = load_vector(&data[own_vector(tile, row)], LOAD_BYPASS_L1);

    struct errors errors = {0, 0, {0, 0, 0, 0}};
    uint64_t checksum = 0;
    UNROLL
    for (uint32_t row = 0; row < THREAD_VECTORS; row++) {
        const uint64_t index = own_vector(tile, row);
        const struct vector is = found[row];
        const struct vector was = written_at(pattern, args, index);
        if (((is.x ^ was.x) | (is.y ^ was.y) | (is.z ^ was.z) | (is.w ^ was.w)) == 0) {
            checksum += index + 1;
            continue;
        }
        compare_word(&errors, index * VECTOR_WORDS, is.x, was.x);
        compare_word(&errors, index * VECTOR_WORDS + 1, is.y, was.y);
        compare_word(&errors, index * VECTOR_WORDS + 2, is.z, was.z);
        compare_word(&errors, index * VECTOR_WORDS + 3, is.w, was.w);
    }
    /* A pattern and its complement would add up to the same for any data, but for the factor. */
    if (tile % TILES_PER_WITNESS == 0 && thread_index() == 0)
        checksum += args.pass * weighted_words(found[0], own_vector(tile, 0));
    report_checksum(memory, checksum);
    if (errors.words > 0)
        record_errors(memory, tile, errors);
    note_time(memory, args);
}

#define PATTERN_KERNELS(name)                                                                      \
    KERNEL_WITH(memory_test_write_##name, struct pass_args, TILE_THREADS, 0U)                      \
    {                                                                                              \
        write_tile(memory, args, PATTERN_##name);                                                  \
    }                                                                                              \
    KERNEL_WITH(memory_test_check_##name, struct pass_args, TILE_THREADS, 0U)                      \
    {                                                                                              \
        check_tile(memory, args, PATTERN_##name);                                                  \
    }

PATTERNS(PATTERN_KERNELS)
