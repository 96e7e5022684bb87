/* Makes every request once, on a plain array of bytes. */
#include "reference.h"

#include <stdlib.h>

#include "kernel/data.h"

static void write_bytes(uint8_t *memory, uint64_t key, uint32_t offset, uint32_t count)
{
    for (uint32_t at = offset; at < offset + count; at++)
        memory[at] = (uint8_t)(data_word(key, at / WORD_BYTES) >> at % WORD_BYTES * 8);
}

/* The sum of the words, each with its lowest byte first. */
static uint32_t read_bytes(const uint8_t *memory, uint32_t offset, uint32_t count)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (uint32_t)memory[offset + i] << i % WORD_BYTES * 8;
    return sum;
}

/* Lanes 8m to 8m + 7 give the rows of matrix m. Four lanes share a row of each, a word apiece. */
static uint32_t read_matrices(const uint8_t *memory, const uint32_t *offsets, uint32_t matrices,
                              uint32_t lane)
{
    uint32_t sum = 0;
    for (uint32_t matrix = 0; matrix < matrices; matrix++)
        sum += read_bytes(memory, offsets[MATRIX_ROWS * matrix + lane / 4] + lane % 4 * WORD_BYTES,
                          WORD_BYTES);
    return sum;
}

static uint64_t one_round(const struct traffic *traffic, const struct tile_access *access,
                          uint64_t new_key, uint8_t *memory)
{
    const uint32_t warp = traffic->accesses.warp;
    uint64_t total = 0;
    for (uint32_t request = access->first; request < access->first + access->count; request++) {
        uint32_t offsets[MOST_LANES];
        request_offsets(&traffic->accesses, &traffic->layout, request, offsets);
        for (uint32_t lane = 0; lane < warp; lane++) {
            uint32_t loaded = 0;
            if (instruction_stores(access->instruction))
                write_bytes(memory, new_key, offsets[lane], access->width);
            else if (access->instruction.op == OP_LOAD)
                loaded = read_bytes(memory, offsets[lane], access->width);
            else
                loaded = read_matrices(memory, offsets, access->instruction.matrices, lane);
            total += weighted(1 + loaded * REPEATS_PER_ROUND, request * warp + lane);
        }
    }
    return total;
}

bool block_checksum(const struct traffic *traffic, const struct layout_args *args,
                    uint64_t *checksum)
{
    uint8_t *memory = calloc(args->words, WORD_BYTES);
    if (!memory)
        return false;
    write_bytes(memory, args->old_key, 0, args->words * WORD_BYTES);
    *checksum = 0;
    for (int stores = 0; stores <= 1; stores++)
        for (size_t i = 0; i < traffic->accesses.count; i++) {
            const struct tile_access *access = &traffic->accesses.items[i];
            if (instruction_stores(access->instruction) == stores)
                *checksum += one_round(traffic, access, args->new_key, memory) * args->rounds;
        }
    for (uint32_t word = 0; word < args->words; word++)
        *checksum += weighted(read_bytes(memory, word * WORD_BYTES, WORD_BYTES), word);
    free(memory);
    return true;
}
