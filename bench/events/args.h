/* The workloads, and what the host tells them. A row starts with the id that names its kernel, and
 * the name of its variant. */
#ifndef GPUGAUGE_BENCH_EVENTS_ARGS_H
#define GPUGAUGE_BENCH_EVENTS_ARGS_H

#include "../common/forms/shapes.h"

/* Of a block, but for the stalls. */
enum { WORKLOAD_THREADS = 256 };

/* So that the loop's own instructions are about one in a hundred. */
enum { STEPS_OF_A_ROUND = 512, PRODUCTS_OF_A_ROUND = 4 };

/* clang-format off */
/* ROW(id, name, form, event, the share of a warp's lanes that take part) */
#define FORM_WORKLOADS(ROW) \
    ROW(shift, "shift", shf_b32, SHIFTS, 1) \
    ROW(mul_int, "mul-int", mul_hi_u32, INTEGER_PRODUCTS, 1) \
    ROW(convert, "convert", cvt_f32_s32, CONVERSIONS, 1) \
    ROW(rsqrt, "rsqrt", rsqrt_f32, SPECIAL_FUNCTIONS, 1) \
    ROW(fma_f16, "fma-f16", fma_f16x2, F16_FMAS, 1) \
    ROW(add_f32, "add-f32", add_f32, F32_SUMS, 1) \
    ROW(mul_f32, "mul-f32", mul_f32, F32_PRODUCTS, 1) \
    ROW(fma_f32, "fma-f32", fma_f32, F32_FMAS, 1) \
    ROW(add_f64, "add-f64", add_f64, F64_SUMS, 1) \
    ROW(mul_f64, "mul-f64", mul_f64, F64_PRODUCTS, 1) \
    ROW(fma_f64, "fma-f64", fma_f64, F64_FMAS, 1) \
    ROW(few_lanes, "few-lanes", fma_f32, F32_FMAS, 4)

/* ROW(id, name, form, the type of its factors as an event has it) */
#define NVIDIA_MATRIX_WORKLOADS(ROW) \
    ROW(mma_f16, "mma-f16", mma_k8_f16, F16) \
    ROW(mma_bf16, "mma-bf16", mma_k16_bf16, BF16) \
    ROW(mma_tf32, "mma-tf32", mma_k8_tf32, TF32) \
    ROW(mma_int8, "mma-int8", mma_k32_s8, INT8) \
    ROW(mma_f64, "mma-f64", mma_m8_f64, F64) \
    ROW(wgmma_f16, "wgmma-f16", wgmma_n8_f16, F16) \
    ROW(wgmma_fp8, "wgmma-fp8", wgmma_e4m3, FP8)
#define AMD_MATRIX_WORKLOADS(ROW) \
    ROW(mfma_f16, "mfma-f16", mfma_16_f16, F16) \
    ROW(mfma_bf16, "mfma-bf16", mfma_16_bf16, BF16) \
    ROW(mfma_fp8, "mfma-fp8", mfma_e4m3uz, FP8) \
    ROW(mfma_int8, "mfma-int8", mfma_16_s8, INT8) \
    ROW(mfma_f32, "mfma-f32", mfma_f32, F32) \
    ROW(mfma_f64, "mfma-f64", mfma_f64, F64)
#define MATRIX_WORKLOADS(ROW) NVIDIA_MATRIX_WORKLOADS(ROW) AMD_MATRIX_WORKLOADS(ROW)

/* ROW(id, name, access, the bytes from one thread to the next, FEATURE_BITs) */
#define GLOBAL_WORKLOADS(ROW) \
    ROW(load_l1, "load-l1", LOAD_THROUGH_L1, 4, 0U) \
    ROW(load_l2, "load-l2", LOAD_PAST_L1, 4, 0U) \
    ROW(load_scattered, "load-scattered", LOAD_PAST_L1, 256, 0U) \
    ROW(load_dram, "load-dram", LOAD_STREAM, 16, 0U) \
    ROW(load_generic, "load-generic", LOAD_GENERIC, 4, 0U) \
    ROW(store_l2, "store-l2", STORE_AGAIN, 4, 0U) \
    ROW(store_dram, "store-dram", STORE_STREAM, 16, 0U) \
    ROW(store_generic, "store-generic", STORE_GENERIC, 4, 0U) \
    ROW(reduction, "reduction", REDUCE, 4, 0U) \
    ROW(atomic, "atomic", FETCH_AND_ADD, 4, 0U) \
    ROW(async_copy, "async-copy", COPY_ASYNC, 16, FEATURE_BIT(FEATURE_ASYNC_COPY)) \
    ROW(bulk_copy, "bulk-copy", COPY_BULK, 16, FEATURE_BIT(FEATURE_BULK_COPY))

/* ROW(id, name, what it repeats, the words from one thread to the next, FEATURE_BITs) */
#define ON_CHIP_WORKLOADS(ROW) \
    ROW(shared_load, "shared-load", SHARED_LOADS, 1, 0U) \
    ROW(load_conflicts, "load-conflicts", SHARED_LOADS, 8, 0U) \
    ROW(shared_store, "shared-store", SHARED_STORES, 1, 0U) \
    ROW(store_conflicts, "store-conflicts", SHARED_STORES, 4, 0U) \
    ROW(shared_atomic, "shared-atomic", SHARED_ATOMICS, 4, 0U) \
    ROW(ldmatrix, "ldmatrix", MATRIX_LOADS, 1, FEATURE_BIT(FEATURE_MATRIX_LOAD)) \
    ROW(stmatrix, "stmatrix", MATRIX_STORES, 1, FEATURE_BIT(FEATURE_MATRIX_STORE)) \
    ROW(local_load, "local-load", LOCAL_LOADS, 0, 0U) \
    ROW(local_store, "local-store", LOCAL_STORES, 0, 0U) \
    ROW(constant, "constant", CONSTANT_LOADS, 0, 0U)

/* ROW(id, name, stall, threads, the least share of the warps' cycles that it takes) */
#define STALL_WORKLOADS(ROW) \
    ROW(stall_barrier, "stall-barrier", BARRIER, 256, 0.99) \
    ROW(stall_global_load, "stall-global-load", GLOBAL_LOAD, 256, 0.6) \
    ROW(stall_shared_load, "stall-shared-load", SHARED_LOAD, 128, 0.6) \
    ROW(stall_result, "stall-result", RESULT, 128, 0.7) \
    ROW(stall_busy_pipe, "stall-busy-pipe", BUSY_PIPE, 1024, 0.3) \
    ROW(stall_other_warp, "stall-other-warp", OTHER_WARP, 1024, 0.7) \
    ROW(stall_shared_queue, "stall-shared-queue", SHARED_QUEUE, 1024, 0.8) \
    ROW(stall_global_queue, "stall-global-queue", GLOBAL_QUEUE, 1024, 0.8) \
    ROW(stall_fence, "stall-fence", FENCE, 256, 0.8) \
    ROW(stall_sleep, "stall-sleep", SLEEP, 256, 0.8)
/* clang-format on */

/* Every checksum has `salt` in it, which follows from the seed. */
struct form_args {
    uint32_t salt, rounds;
    uint32_t lanes;
    uint32_t doubt;     /* a result that need not be exact is rounded to twice this, or 0 */
    uint64_t starts[2]; /* of even and odd lanes; of a matrix form, a slot full of ones */
    uint64_t operand;
};

ANYWHERE uint32_t form_outcome(uint64_t value, uint32_t doubt)
{
    return (((uint32_t)value + doubt) & ~(doubt > 0 ? 2 * doubt - 1 : 0)) + (uint32_t)(value >> 32);
}

enum global_access {
    LOAD_THROUGH_L1,
    LOAD_PAST_L1,
    LOAD_STREAM,
    LOAD_GENERIC,
    COPY_ASYNC,
    COPY_BULK,
    /* These leave the seeded data in memory. */
    STORE_AGAIN,
    STORE_STREAM,
    STORE_GENERIC,
    REDUCE,
    FETCH_AND_ADD,
};

struct global_args {
    uint64_t key;
    uint64_t advance; /* in bytes, after each step; an argument, so that 0 merges no accesses */
    uint32_t steps, pitch;
};

enum on_chip_access {
    REPEAT_SHARED_LOADS,
    REPEAT_SHARED_STORES,
    REPEAT_SHARED_ATOMICS,
    REPEAT_MATRIX_LOADS,
    REPEAT_MATRIX_STORES,
    REPEAT_LOCAL_LOADS,
    REPEAT_LOCAL_STORES,
    REPEAT_CONSTANT_LOADS,
};

/* Of a thread's array, and of the constant table. */
enum { ARRAY_WORDS = 16 };

#define TABLE_WORD(index) (((index) + 3U) * 0x9e3779b9U)

struct on_chip_args {
    uint32_t salt;
    uint32_t stores, atomics, loads; /* in this order */
    uint32_t pitch, advance;
};

enum stall {
    STALL_BARRIER,
    STALL_GLOBAL_LOAD,
    STALL_SHARED_LOAD,
    STALL_RESULT,
    STALL_BUSY_PIPE,
    STALL_OTHER_WARP,
    STALL_SHARED_QUEUE,
    STALL_GLOBAL_QUEUE,
    STALL_FENCE,
    STALL_SLEEP,
};

/* Between two looks at the clock. */
enum { STALLS_OF_A_ROUND = 32, SCATTERED_STORES = 16, STALL_CHAINS = 8 };
/* From one thread's word to the next one's, so that a warp's access takes many turns. */
enum { SHARED_PITCH = 32, GLOBAL_PITCH = 128 };

struct stall_args {
    uint32_t salt, cycles;
    uint32_t zero; /* which the compiler cannot know */
};

#endif
