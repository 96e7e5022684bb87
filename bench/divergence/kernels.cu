/* A warp executes one instruction at a time. When its lanes branch to different paths, it runs
 * those paths in turn, each with the other lanes idle. Here all paths are equally long, so a warp
 * takes as many times longer as it has paths. */
#include "args.h"
#include "kernel/kernel.cuh"

/* A macro, so that every path has instructions of its own. */
#define REPEAT_STEPS(operation, value, term)                                                       \
    NO_UNROLL                                                                                      \
    for (uint32_t round = 0; round < args.rounds; round++) {                                       \
        UNROLL                                                                                     \
        for (uint32_t step = 0; step < STEPS_PER_ROUND; step++)                                    \
            (value) = operation(value, args.factor, term);                                         \
    }

#define PATH(n)                                                                                    \
    case n:                                                                                        \
        REPEAT_STEPS(multiply_add_24, value, path_term(n))                                         \
        break;
#define PATHS_4(n) PATH(n) PATH((n) + 1) PATH((n) + 2) PATH((n) + 3)
#define PATHS_16(n) PATHS_4(n) PATHS_4((n) + 4) PATHS_4((n) + 8) PATHS_4((n) + 12)

/* NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity) */
DEVICE void take_own_path(struct memory memory, struct divergence_args args)
{
    uint32_t value = own_seed(memory);
    /* The last remainder changes nothing, but lets a compiler drop the paths that no lane takes. */
    switch (thread_index() / args.group % args.paths % warp_width()) {
        PATHS_16(0)
        PATHS_16(16)
        PATHS_16(32)
        PATHS_16(48)
    default:
        break;
    }
    report_checksum(memory, weighted_24(value, thread_index()));
}

KERNEL(divergence_provoked, struct divergence_args)
{
    take_own_path(memory, args);
}

/* The control runs the same code, with groups that are whole warps. */
KERNEL(divergence_control, struct divergence_args)
{
    take_own_path(memory, args);
}

/* Where the lanes also share their data, the scalar unit can do the steps once for all of them. */
KERNEL(divergence_uniform, struct divergence_args)
{
    uint32_t value = args.uniform_seed;
    REPEAT_STEPS(scalar_multiply_add, value, path_term(0))
    report_checksum(memory, weighted_24(value + own_seed(memory), thread_index()));
}
