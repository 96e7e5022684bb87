/* DRAM delivers whole sectors, and prefers neighbouring ones. At random places, every row needs a
 * burst of its own, and a narrow row wastes most of it. In order, rows share their lines. */
#include "args.h"
#include "kernel/kernel.cuh"

/* What one thread does. A pass is whole warps, so the lanes of a warp do equally many accesses. */
struct share {
    uint64_t access[ACCESSES_PER_THREAD]; /* its number in the pass */
    uint64_t element[ACCESSES_PER_THREAD];
    bool is_in_pass[ACCESSES_PER_THREAD];
};

DEVICE struct share own_share(struct random_args args, const bool scattered)
{
    const uint64_t block_start = wrapped(block_index(), args.blocks_per_pass) * block_threads();
    const uint64_t thread = block_start + thread_index();
    const bool has_places = scattered && thread * ACCESSES_PER_THREAD < args.accesses;
    uint64_t place = has_places ? place_in_first_part(args, thread) : 0;
    struct share share;
    UNROLL
    for (uint32_t i = 0; i < ACCESSES_PER_THREAD; i++) {
        const uint64_t in_order =
            block_start * ACCESSES_PER_THREAD + thread_index() + (uint64_t)i * block_threads();
        share.access[i] = scattered ? thread * ACCESSES_PER_THREAD + i : in_order;
        share.element[i] = scattered ? i * args.part_elements + place : in_order;
        share.is_in_pass[i] = scattered ? has_places : in_order < args.accesses;
        place = place_in_next_part(args, place);
    }
    return share;
}

DEVICE void access_words(struct memory memory, struct random_args args,
                         const enum operation operation, const bool scattered)
{
    uint32_t *table = (uint32_t *)memory.buffer[0];
    const struct share share = own_share(args, scattered);
    uint32_t found[ACCESSES_PER_THREAD] = {0};
    UNROLL
    for (uint32_t i = 0; i < ACCESSES_PER_THREAD; i++) {
        if (!share.is_in_pass[i])
            continue;
        uint32_t *word = &table[share.element[i]];
        if (operation == OPERATION_UPDATE)
            atomic_add(word, update_value(args.key, share.access[i]));
        else if (operation == OPERATION_WRITE)
            store_word(word, update_value(args.key, share.access[i]));
        else
            found[i] = load_word(word, LOAD_BYPASS_L1);
    }
    if (operation != OPERATION_READ)
        return;
    uint64_t checksum = 0;
    UNROLL
    for (uint32_t i = 0; i < ACCESSES_PER_THREAD; i++)
        checksum += weighted(found[i], share.access[i]);
    report_checksum(memory, checksum);
}

/* The loads are plain, since only those may lie anywhere in a large table on every GPU. */
DEVICE void access_vectors(struct memory memory, struct random_args args,
                           const enum operation operation, const bool scattered)
{
    struct vector *table = (struct vector *)memory.buffer[0];
    const struct share share = own_share(args, scattered);
    struct vector found[ACCESSES_PER_THREAD] = {{0, 0, 0, 0}};
    UNROLL
    for (uint32_t i = 0; i < ACCESSES_PER_THREAD; i++) {
        if (!share.is_in_pass[i])
            continue;
        struct vector *vector = &table[share.element[i]];
        if (operation == OPERATION_WRITE)
            store_vector(vector, update_vector(args.key, share.access[i]));
        else
            found[i] = load_vector(vector, LOAD_PLAIN);
    }
    if (operation != OPERATION_READ)
        return;
    uint64_t checksum = 0;
    UNROLL
    for (uint32_t i = 0; i < ACCESSES_PER_THREAD; i++)
        checksum += weighted(fold(found[i]), share.access[i]);
    report_checksum(memory, checksum);
}

#define BOTH_VARIANTS(name, access, operation)                                                     \
    KERNEL(random_access_provoked_##name, struct random_args)                                      \
    {                                                                                              \
        access(memory, args, operation, true);                                                     \
    }                                                                                              \
    KERNEL(random_access_control_##name, struct random_args)                                       \
    {                                                                                              \
        access(memory, args, operation, false);                                                    \
    }

BOTH_VARIANTS(update, access_words, OPERATION_UPDATE)
BOTH_VARIANTS(read, access_words, OPERATION_READ)
BOTH_VARIANTS(write, access_words, OPERATION_WRITE)
BOTH_VARIANTS(read_vectors, access_vectors, OPERATION_READ)
BOTH_VARIANTS(write_vectors, access_vectors, OPERATION_WRITE)
