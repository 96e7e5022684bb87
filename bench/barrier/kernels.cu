/* Each kind of wait has two kernels, whose rounds wait once and twice. The data needs every one of
 * those waits, and the difference between the two kernels is the cost of one. */
#include "../common/waits.cuh"
#include "args.h"

enum reach { WARP, BLOCK, MBARRIER, CLUSTER, GRID };

/* The clock is read once the value has arrived. */
DEVICE uint32_t cycles_with(uint32_t value)
{
    return cycles_after(value >> 1);
}

DEVICE void report(struct memory memory, uint64_t checksum, uint64_t cycles)
{
    report_checksum(memory, checksum);
    report_cycles(memory, grid_thread() == 0 ? cycles : 0);
}

DEVICE void wait_for_all(struct memory memory, enum reach reach)
{
    if (reach == WARP)
        warp_barrier();
    else if (reach == BLOCK)
        barrier();
    else if (reach == MBARRIER)
        pass_mbarrier();
    else if (reach == CLUSTER)
        cluster_barrier();
    else
        grid_barrier((uint32_t *)memory.buffer[SIGNAL]);
}

DEVICE uint32_t shared_place(uint32_t half, uint32_t thread)
{
    return MBARRIER_BYTES + (half * block_threads() + thread) * WORD_BYTES;
}

DEVICE uint32_t *global_place(void *words, uint32_t half, uint32_t block)
{
    const uint32_t index = (half * block_count() + block) * block_threads() + thread_index();
    return (uint32_t *)words + index;
}

DEVICE uint32_t next_in_ring(uint32_t position, uint32_t step, uint32_t count)
{
    return position + step < count ? position + step : position + step - count;
}

DEVICE void offer(struct memory memory, enum reach reach, uint32_t half, uint32_t value)
{
    const struct vector word = {value, 0, 0, 0};
    if (reach == GRID)
        store_word(global_place(memory.buffer[EXCHANGE], half, block_index()), value);
    else
        shared_store(shared_place(half, thread_index()), WORD_BYTES, word);
}

/* From the next lane, the next warp or the next block. A plain load would find old lines in L1, if
 * the barrier left them there. */
DEVICE uint32_t take(struct memory memory, struct barrier_args args, enum reach reach,
                     uint32_t half)
{
    if (reach == GRID)
        return load_word(global_place(memory.buffer[EXCHANGE], half,
                                      next_in_ring(block_index(), 1, block_count())),
                         LOAD_PLAIN);
    if (reach == CLUSTER)
        return neighbour_load(next_in_ring(cluster_rank(), 1, args.cluster_blocks),
                              shared_place(half, thread_index()), WORD_BYTES)
            .x;
    const uint32_t thread =
        next_in_ring(thread_index(), reach == WARP ? 1 : warp_width(), block_threads());
    return shared_load(shared_place(half, thread), WORD_BYTES).x;
}

/* The threads pass values round a ring. With two buffers, one barrier a round is enough. With one
 * buffer, a second barrier must keep a writer from overtaking its reader. */
DEVICE void pass_values(struct memory memory, struct barrier_args args, enum reach reach,
                        uint32_t waits)
{
    uint32_t value = load_word((const uint32_t *)memory.buffer[SEEDS] + grid_thread(), LOAD_PLAIN);
    if (reach == MBARRIER && thread_index() == 0)
        prepare_mbarrier();
    /* So the first lap does not wait for blocks that start late. */
    wait_for_all(memory, reach == MBARRIER ? BLOCK : reach);
    uint64_t cycles = 0;
    NO_UNROLL
    for (uint32_t lap = 0; lap <= args.laps; lap++) {
        const uint32_t start = cycles_with(value);
        UNROLL
        for (uint32_t round = 0; round < ROUNDS_PER_LAP; round++) {
            const uint32_t half = waits == 1 ? round % 2 : 0;
            offer(memory, reach, half, value);
            wait_for_all(memory, reach);
            value = stirred(take(memory, args, reach, half));
            if (waits == 2)
                wait_for_all(memory, reach);
        }
        const uint32_t end = cycles_with(value);
        /* The first lap loads the code. */
        cycles += lap > 0 ? cycles_between(start, end) : 0;
    }
    /* A block's shared memory ends with it. */
    if (reach == CLUSTER)
        cluster_barrier();
    report(memory, weighted(value, grid_thread()), cycles);
}

/* One round of the grid's ring, with the end of the kernel as its barrier. */
KERNEL(barrier_grid_relaunch, struct barrier_args)
{
    (void)args;
    const uint32_t *next =
        global_place(memory.buffer[0], 0, next_in_ring(block_index(), 1, block_count()));
    store_word(global_place(memory.buffer[1], 0, block_index()),
               stirred(load_word(next, LOAD_PLAIN)));
}

/* With an address that is the same in all lanes, a compiler first adds up their terms. */
DEVICE uint32_t *as_if_own(void *word, struct barrier_args args, uint32_t own_value)
{
    return (uint32_t *)word + (own_value & args.zero);
}

/* The fence keeps the count of messages from overtaking the message. */
DEVICE uint64_t send_messages(struct memory memory, struct barrier_args args, enum scope scope,
                              uint32_t waits, uint32_t value)
{
    uint32_t *message = (uint32_t *)memory.buffer[EXCHANGE];
    uint32_t *count = as_if_own(memory.buffer[SIGNAL], args, value);
    uint64_t cycles = 0;
    NO_UNROLL
    for (uint32_t lap = 0; lap <= args.laps; lap++) {
        const uint32_t start = cycles_with(value);
        UNROLL
        for (uint32_t i = 0; i < TWO_FOR_EACH_ROUND; i++)
            if (i < waits * ROUNDS_PER_LAP) {
                value = stirred(value);
                store_word(message++, value);
                fence(scope);
                atomic_add(count, 1);
            }
        const uint32_t end = cycles_with(value);
        cycles += lap > 0 ? cycles_between(start, end) : 0;
    }
    return cycles;
}

/* Messages share a line, so without its own fence the reader would find zeroes in L1. */
DEVICE uint64_t receive_messages(struct memory memory, uint32_t count, enum scope scope)
{
    uint64_t checksum = 0;
    NO_UNROLL
    for (uint32_t received = 0; received < count;) {
        const uint32_t sent = poll((uint32_t *)memory.buffer[SIGNAL]);
        if (sent > count)
            break;
        fence(scope);
        NO_UNROLL
        for (; received < sent; received++)
            checksum += weighted(
                load_word((const uint32_t *)memory.buffer[EXCHANGE] + received, LOAD_PLAIN),
                received);
    }
    return checksum;
}

/* The first thread writes, and the first of the other warp reads. */
DEVICE void pass_messages(struct memory memory, struct barrier_args args, enum scope scope,
                          uint32_t waits)
{
    const uint32_t seed = own_seed(memory);
    uint64_t checksum = 0, cycles = 0;
    if (grid_thread() == 0)
        cycles = send_messages(memory, args, scope, waits, seed);
    else if (grid_thread() == warp_width())
        checksum = receive_messages(memory, (args.laps + 1) * ROUNDS_PER_LAP * waits, scope);
    report(memory, checksum, cycles);
}

/* Each addition needs what the one before returned. The words lie all over L2, since some of its
 * slices are much nearer than others. */
DEVICE void chain_atomics(struct memory memory, struct barrier_args args, uint32_t waits)
{
    uint32_t value = own_seed(memory);
    uint32_t *words = as_if_own(memory.buffer[EXCHANGE], args, value);
    uint64_t checksum = 0, cycles = 0;
    if (thread_index() == 0) {
        NO_UNROLL
        for (uint32_t lap = 0; lap <= args.laps; lap++) {
            uint32_t *first =
                words + (uint64_t)(lap * waits * ROUNDS_PER_LAP % ATOMIC_WORDS) * WORDS_APART;
            const uint32_t start = cycles_with(value);
            UNROLL
            for (uint64_t i = 0; i < TWO_FOR_EACH_ROUND; i++)
                if (i < (uint64_t)waits * ROUNDS_PER_LAP) {
                    checksum += value;
                    value = atomic_fetch_add(first + i * WORDS_APART, value);
                }
            const uint32_t end = cycles_with(value);
            cycles += lap > 0 ? cycles_between(start, end) : 0;
        }
    }
    report(memory, checksum, cycles);
}

#define ONCE_AND_TWICE(kind, features, function, ...)                                              \
    KERNEL_WITH(barrier_##kind##_once, struct barrier_args, 1024, features)                        \
    {                                                                                              \
        function(__VA_ARGS__, 1);                                                                  \
    }                                                                                              \
    KERNEL_WITH(barrier_##kind##_twice, struct barrier_args, 1024, features)                       \
    {                                                                                              \
        function(__VA_ARGS__, 2);                                                                  \
    }

ONCE_AND_TWICE(warp, 0U, pass_values, memory, args, WARP)
ONCE_AND_TWICE(block, 0U, pass_values, memory, args, BLOCK)
ONCE_AND_TWICE(mbarrier, FEATURE_BIT(FEATURE_MBARRIER), pass_values, memory, args, MBARRIER)
ONCE_AND_TWICE(cluster, FEATURE_BIT(FEATURE_CLUSTERS), pass_values, memory, args, CLUSTER)
ONCE_AND_TWICE(grid, 0U, pass_values, memory, args, GRID)
ONCE_AND_TWICE(block_fence, 0U, pass_messages, memory, args, OF_BLOCK)
ONCE_AND_TWICE(device_fence, 0U, pass_messages, memory, args, OF_DEVICE)
ONCE_AND_TWICE(system_fence, 0U, pass_messages, memory, args, OF_SYSTEM)
ONCE_AND_TWICE(atomic, 0U, chain_atomics, memory, args)
