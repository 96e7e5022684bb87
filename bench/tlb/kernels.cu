/* Every load needs the translation of its page, and the TLBs hold only so many. Random reads over
 * more memory than they cover wait for the page tables. Both variants run the same code, and every
 * read goes to DRAM: only the number of pages differs. */
#include "args.h"
#include "kernel/kernel.cuh"

/* Writes only the words that will be read: filling all of the memory takes much longer. */
KERNEL(support_plant_words, struct tlb_args)
{
    uint32_t *table = (uint32_t *)memory.buffer[0];
    for (uint64_t access = grid_thread(); access < args.cells.count; access += grid_threads()) {
        const uint64_t word = word_of_access(args, access);
        store_word(&table[word], data_word(args.data_key, word));
    }
}

DEVICE void read_random_words(struct memory memory, struct tlb_args args)
{
    const uint32_t *table = (const uint32_t *)memory.buffer[0];
    const uint64_t first = grid_thread() * READS_PER_THREAD;
    uint32_t found[READS_PER_THREAD];
    UNROLL
    for (uint32_t i = 0; i < READS_PER_THREAD; i++)
        found[i] = load_word(&table[word_of_access(args, first + i)], LOAD_BYPASS_L1);
    uint64_t checksum = 0;
    UNROLL
    for (uint32_t i = 0; i < READS_PER_THREAD; i++)
        checksum += weighted(found[i], first + i);
    report_checksum(memory, checksum);
}

KERNEL(tlb_near, struct tlb_args)
{
    read_random_words(memory, args);
}

KERNEL(tlb_spread, struct tlb_args)
{
    read_random_words(memory, args);
}
