/* Replays a table of requests. The inner loops hold nothing but shared accesses at one offset, so
 * the banks alone set the pace. The two variants differ only in their tables. */
#include "args.h"
#include "kernel/kernel.cuh"

/* The seeded bytes that belong at `offset`, so that stores which overlap agree. */
DEVICE struct vector bytes_at(uint64_t key, uint32_t offset, const uint32_t width)
{
    struct vector value = data_vector(key, offset / VECTOR_BYTES);
    if (width < 16 && offset & 8) {
        value.x = value.z;
        value.y = value.w;
    }
    if (width < 8 && offset & 4)
        value.x = value.y;
    value.x >>= offset % WORD_BYTES * 8;
    return value;
}

DEVICE uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* One lane's part in some rounds of one request. */
struct turn {
    uint32_t offset;
    uint32_t position; /* in the table */
    uint32_t rounds;
};

/* The word that a lane gives to one matrix of stmatrix. Another lane has the row's offset. */
DEVICE uint32_t matrix_word(uint64_t key, uint32_t offset, uint32_t matrix)
{
    const uint32_t row = warp_shuffle(offset, matrix * MATRIX_ROWS + lane_index() / 4);
    return data_word(key, row / WORD_BYTES + lane_index() % 4);
}

DEVICE struct vector matrices_at(uint64_t key, uint32_t offset)
{
    struct vector value;
    value.x = matrix_word(key, offset, 0);
    value.y = matrix_word(key, offset, 1);
    value.z = matrix_word(key, offset, 2);
    value.w = matrix_word(key, offset, 3);
    return value;
}

/* `size` counts bytes for a load or a store, and matrices otherwise. The instructions for matrices
 * have no volatile form, so their address must seem to change. */
DEVICE uint64_t repeat(struct layout_args args, const enum shared_op op, const uint32_t size,
                       struct turn turn)
{
    uint32_t offset = turn.offset;
    const struct vector stored = op == OP_STMATRIX ? matrices_at(args.new_key, offset)
                                                   : bytes_at(args.new_key, offset, size);
    uint64_t total = 0;
    NO_UNROLL
    for (uint32_t round = 0; round < turn.rounds; round++) {
        uint32_t sum = 1;
        UNROLL
        for (uint32_t i = 0; i < REPEATS_PER_ROUND; i++)
            if (op == OP_STORE)
                shared_store(offset, size, stored);
            else if (op == OP_LOAD)
                sum += fold(shared_load(offset, size));
            else if (op == OP_LDMATRIX)
                sum += fold(shared_load_matrices(offset += args.zero, size));
            else
                shared_store_matrices(offset += args.zero, size, stored);
        total += weighted(sum, turn.position);
    }
    return total;
}

/* Each size is an instruction of its own, and so needs a loop of its own. */
DEVICE uint64_t repeat_at_size(struct layout_args args, const enum shared_op op,
                               struct request_run run, struct turn turn)
{
    const bool plain = op == OP_LOAD || op == OP_STORE;
    const uint32_t size = plain ? run.width : run.matrices;
    if (plain && size == 16)
        return repeat(args, op, 16, turn);
    if (plain && size == 8)
        return repeat(args, op, 8, turn);
    if (size == 4)
        return repeat(args, op, 4, turn);
    return size == 2 ? repeat(args, op, 2, turn) : repeat(args, op, 1, turn);
}

/* The rounds of all requests stand in one line, of which each warp takes an equal stretch. */
DEVICE uint64_t replay(struct memory memory, struct layout_args args, struct request_run run,
                       const enum shared_op op)
{
    const uint32_t all = run.count * args.rounds;
    const uint32_t stretch = (all - 1) / (block_threads() / warp_width()) + 1;
    uint32_t next = run.first * args.rounds + warp_index() * stretch;
    const uint32_t end = lesser(next + stretch, run.first * args.rounds + all);
    uint64_t total = 0;
    NO_UNROLL
    while (next < end) {
        const uint32_t request = next / args.rounds;
        const uint32_t position = request * warp_width() + lane_index();
        const struct turn turn = {
            load_word((const uint32_t *)memory.buffer[OFFSETS] + position, LOAD_PLAIN), position,
            lesser((request + 1) * args.rounds, end) - next};
        next += turn.rounds;
        total += repeat_at_size(args, op, run, turn);
    }
    return total;
}

DEVICE uint64_t replay_all(struct memory memory, struct layout_args args, const enum shared_op op)
{
    uint64_t total = 0;
    NO_UNROLL
    for (uint32_t i = 0; args.runs_of_op[op] >> i != 0; i++) {
        if ((args.runs_of_op[op] >> i & 1) == 0)
            continue;
        const struct vector words =
            load_vector((const struct vector *)memory.buffer[RUNS] + i, LOAD_PLAIN);
        const struct request_run run = {words.x, words.y, words.z, words.w};
        total += replay(memory, args, run, op);
    }
    return total;
}

/* Loads come first and see the old content; what the stores leave is read back. `last_op` is the
 * newest instruction that the kernel has. */
DEVICE void use_tile(struct memory memory, struct layout_args args, const enum shared_op last_op)
{
    for (uint32_t at = thread_index() * WORD_BYTES; at < args.words * WORD_BYTES;
         at += block_threads() * WORD_BYTES)
        shared_store(at, WORD_BYTES, bytes_at(args.old_key, at, WORD_BYTES));
    barrier();
    uint64_t total = replay_all(memory, args, OP_LOAD);
    if (last_op >= OP_LDMATRIX)
        total += replay_all(memory, args, OP_LDMATRIX);
    barrier();
    total += replay_all(memory, args, OP_STORE);
    if (last_op >= OP_STMATRIX)
        total += replay_all(memory, args, OP_STMATRIX);
    barrier();
    for (uint32_t word = thread_index(); word < args.words; word += block_threads())
        total += weighted(shared_load(word * WORD_BYTES, WORD_BYTES).x, word);
    report_checksum(memory, total);
}

KERNEL_WITH(shared_layout_provoked, struct layout_args, BLOCK_THREADS, 0U)
{
    use_tile(memory, args, OP_STORE);
}

KERNEL_WITH(shared_layout_control, struct layout_args, BLOCK_THREADS, 0U)
{
    use_tile(memory, args, OP_STORE);
}

KERNEL_WITH(shared_layout_provoked_ldmatrix, struct layout_args, BLOCK_THREADS,
            FEATURE_BIT(FEATURE_MATRIX_LOAD))
{
    use_tile(memory, args, OP_LDMATRIX);
}

KERNEL_WITH(shared_layout_control_ldmatrix, struct layout_args, BLOCK_THREADS,
            FEATURE_BIT(FEATURE_MATRIX_LOAD))
{
    use_tile(memory, args, OP_LDMATRIX);
}

KERNEL_WITH(shared_layout_provoked_stmatrix, struct layout_args, BLOCK_THREADS,
            FEATURE_BIT(FEATURE_MATRIX_STORE))
{
    use_tile(memory, args, OP_STMATRIX);
}

KERNEL_WITH(shared_layout_control_stmatrix, struct layout_args, BLOCK_THREADS,
            FEATURE_BIT(FEATURE_MATRIX_STORE))
{
    use_tile(memory, args, OP_STMATRIX);
}
