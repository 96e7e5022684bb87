#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_ARGS_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_ARGS_H

#include <stdint.h>

enum { REPEATS_PER_ROUND = 16, MAX_ACCESSES = 8 };

/* For blocks of 1024, ptxas saves registers until a thread has only two wide loads in flight. That
 * is too few for the fastest requests. */
enum { BLOCK_THREADS = 768 };

enum shared_op { OP_LOAD, OP_STORE, OP_LDMATRIX, OP_STMATRIX };

/* Each row of a matrix has its address from one lane. */
enum { MATRIX_ROWS = 8, MATRIX_ROW_BYTES = 16 };

/* A kernel's buffers. The second has a byte offset for each lane of each request. */
enum { RUNS, OFFSETS };

/* One access: a run of requests with one instruction. */
struct request_run {
    uint32_t first, count, width;
    uint32_t matrices; /* of each request; 0 for a load or a store */
};

struct layout_args {
    uint64_t old_key, new_key; /* of what shared memory holds at first, and of what is stored */
    uint32_t words;            /* in shared memory */
    uint32_t rounds;
    uint32_t zero;                        /* which the compiler cannot know */
    uint32_t runs_of_op[OP_STMATRIX + 1]; /* a bit for each run */
};

#endif
