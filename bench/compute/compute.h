/* What the files of this benchmark share, and what another plan needs to use its kernels. */
#ifndef GPUGAUGE_BENCH_COMPUTE_COMPUTE_H
#define GPUGAUGE_BENCH_COMPUTE_COMPUTE_H

#include "args.h"
#include "plan/plan.h"

/* The options, and the choices of --work. */
enum { CYCLES, DURATION, WORK };
enum { EACH_TYPE, FULL_LOAD };

static inline bool compute_is_load(const struct plan *plan)
{
    return plan->parameters.value[WORK] == FULL_LOAD;
}

/* In the order of the variants. */
enum workload {
    VECTOR_FP64,
    VECTOR_FP32,
    VECTOR_FP16,
    VECTOR_INT32,
    MATRIX_FP64,
    MATRIX_TF32,
    MATRIX_FP16,
    MATRIX_BF16,
    MATRIX_FP8,
    MATRIX_INT8,
    WORKLOAD_COUNT,
};

struct workload_info {
    const char *kernel;
    enum number number;
    bool is_matrix;
    uint32_t features;
    /* With larger operands, a sum could leave the range in which it is exact. */
    struct sizes {
        uint32_t lap_rounds;
        /* The widths of a matrix product's two integers. They swap from one place in a row to the
         * next. */
        uint32_t wide_bits, narrow_bits;
    } sizes;
};

/* workloads.c */

extern const struct workload_info workloads[WORKLOAD_COUNT];
uint32_t compute_threads(const struct geometry *geometry);

/* plan.c */

/* The arguments for a launch of about so many cycles. */
struct compute_args compute_args_for(const struct plan *plan, enum workload workload,
                                     uint64_t cycles);
/* Declares `buffer` for the operands, and BUFFER_RECORD. Gives the step, with a block for each
 * unit, which points to `args`. It asks for no more shared memory than it uses. */
struct step_spec compute_step(struct plan *plan, enum workload workload, uint8_t buffer,
                              const struct compute_args *args);
/* The operations of all blocks of compute_step. A multiply-add is two. */
uint64_t compute_operations(const struct geometry *geometry, enum workload workload,
                            const struct compute_args *args);

/* operands.c */

/* Each workload has so many bytes of the buffer, which is what the FP64 matrices need. */
enum {
    OPERAND_BYTES = (MAX_COLUMNS + MAX_THREADS / 32 * TURNS * TILE_ROWS * 2) * DEPTH * WORD_BYTES
};

struct sizes compute_sizes(const struct geometry *geometry, enum workload workload);
bool compute_write_operands(const struct plan *plan, void *bytes, struct error *error);
uint64_t compute_multiplier(const struct plan *plan, enum workload workload, uint32_t chain);
/* What each block of a step adds to the checksum. */
uint64_t compute_block_checksum(const struct plan *plan, enum workload workload,
                                const struct compute_args *args);

/* speeds.c */

struct speed {
    uint32_t multiply_adds; /* per unit and cycle */
    bool is_limit;          /* of the architecture; otherwise it is a guess */
};

struct speed compute_speed(const struct geometry *geometry, enum workload workload);
/* The FEATURE_BITs of the matrix types that the GPU has or may have, with or without kernels. */
uint32_t compute_matrix_features(const struct geometry *geometry);
/* Whether the GPU has faster matrix instructions than the kernels use on it. */
bool compute_misses_matrix_peak(const struct geometry *geometry);

/* findings.c */

enum { MAX_UNITS = 1024 };

struct state {
    struct unit_notes {
        uint32_t id;
        bool worked[WORKLOAD_COUNT];
        bool wrong;
        /* This unit's time over the typical one's: the least, and in how many launches. */
        double least_ratio[WORKLOAD_COUNT];
        uint64_t ratios[WORKLOAD_COUNT];
    } units[MAX_UNITS];
    size_t unit_count;
    enum workload wrong_workload;
};

/* Fails if some blocks of the step got another result than the rest, and names their units. */
bool compute_check_blocks(const struct plan *plan, enum workload workload,
                          const struct compute_args *args, const struct block_record *records,
                          struct state *notes, struct error *error);
void compute_note_times(const struct geometry *geometry, enum workload workload,
                        const struct block_record *records, struct state *notes);
void compute_explain(const struct plan *plan, struct result *result);

#endif
