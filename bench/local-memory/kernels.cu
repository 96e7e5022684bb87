/* Registers have no addresses. So an array stays in them only if the compiler knows every index,
 * and one index that is known only at run time moves it to local memory: a part of device memory,
 * behind L1. Each update then needs a load and a store, which touch more cache lines the more the
 * lanes' indices differ. */
#include "args.h"
#include "kernel/kernel.cuh"

enum home { IN_LOCAL_MEMORY, IN_REGISTERS, IN_SHARED_MEMORY };

/* A thread's words are a block apart, so it keeps to its own bank with any index. */
DEVICE uint32_t shared_offset(uint32_t word)
{
    return (word * block_threads() + thread_index()) * WORD_BYTES;
}

DEVICE uint32_t get(const enum home home, const uint32_t *array, uint32_t word)
{
    if (home == IN_SHARED_MEMORY)
        return shared_load(shared_offset(word), WORD_BYTES).x;
    return home == IN_LOCAL_MEMORY ? local_load(array, word) : array[word];
}

DEVICE void put(const enum home home, uint32_t *array, uint32_t word, uint32_t value)
{
    const struct vector as_vector = {value, 0, 0, 0};
    if (home == IN_SHARED_MEMORY)
        shared_store(shared_offset(word), WORD_BYTES, as_vector);
    else if (home == IN_LOCAL_MEMORY)
        local_store(array, word, value);
    else
        array[word] = value;
}

DEVICE void update_array(struct memory memory, struct local_args args, const enum home home)
{
    uint32_t array[ARRAY_WORDS];
    const uint32_t seed = own_seed(memory);
    UNROLL
    for (uint32_t word = 0; word < ARRAY_WORDS; word++)
        put(home, array, word, first_value(seed, word));

    /* This line decides: with 0, every index below is a constant. */
    const uint32_t order = home == IN_REGISTERS ? 0 : lane_index() % args.indices;
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        UNROLL
        for (uint32_t step = 0; step < ARRAY_WORDS; step++) {
            const uint32_t word = step ^ order;
            put(home, array, word,
                multiply_add_24(get(home, array, word), args.factor, step_term(step)));
        }
    }

    uint64_t checksum = 0;
    UNROLL
    for (uint32_t word = 0; word < ARRAY_WORDS; word++)
        checksum += weighted_24(get(home, array, word), thread_index() * ARRAY_WORDS + word);
    report_checksum(memory, checksum);
}

KERNEL(local_memory_provoked, struct local_args)
{
    update_array(memory, args, IN_LOCAL_MEMORY);
}

KERNEL(local_memory_control, struct local_args)
{
    update_array(memory, args, IN_REGISTERS);
}

KERNEL(local_memory_shared, struct local_args)
{
    update_array(memory, args, IN_SHARED_MEMORY);
}
