/* The kernel for each type of number, and the size of its blocks. */
#include "base/arithmetic.h"
#include "compute.h"

enum { WARPGROUP_THREADS = 128 };

/* clang-format off */
const struct workload_info workloads[WORKLOAD_COUNT] = {
    [VECTOR_FP64] = {.kernel = "compute_fp64", .number = FP64, .sizes = {.lap_rounds = 32}},
    [VECTOR_FP32] = {.kernel = "compute_fp32", .number = FP32, .sizes = {.lap_rounds = 32}},
    [VECTOR_FP16] = {.kernel = "compute_fp16", .number = FP16, .sizes = {.lap_rounds = 8},
                     .features = FEATURE_BIT(FEATURE_FP16)},
    [VECTOR_INT32] = {.kernel = "compute_int32", .number = INT32, .sizes = {.lap_rounds = 16}},
    [MATRIX_FP64] = {.kernel = "compute_matrix_fp64", .number = FP64, .is_matrix = true,
                     .features = FEATURE_BIT(FEATURE_MATRIX_FP64),
                     .sizes = {.lap_rounds = 32, .wide_bits = 38, .narrow_bits = 10}},
    [MATRIX_TF32] = {.kernel = "compute_matrix_tf32", .number = TF32, .is_matrix = true,
                     .features = FEATURE_BIT(FEATURE_MATRIX_TF32),
                     .sizes = {.lap_rounds = 64, .wide_bits = 11, .narrow_bits = 7}},
    [MATRIX_FP16] = {.kernel = "compute_matrix_fp16", .number = FP16, .is_matrix = true,
                     .features = FEATURE_BIT(FEATURE_MATRIX_FP16),
                     .sizes = {.lap_rounds = 64, .wide_bits = 11, .narrow_bits = 6}},
    [MATRIX_BF16] = {.kernel = "compute_matrix_bf16", .number = BF16, .is_matrix = true,
                     .features = FEATURE_BIT(FEATURE_MATRIX_BF16),
                     .sizes = {.lap_rounds = 64, .wide_bits = 8, .narrow_bits = 8}},
    /* Hopper keeps only 14 bits of a sum of FP8 products. */
    [MATRIX_FP8] = {.kernel = "compute_matrix_fp8", .number = FP8, .is_matrix = true,
                    .features = FEATURE_BIT(FEATURE_MATRIX_FP8),
                    .sizes = {.lap_rounds = 24, .wide_bits = 4, .narrow_bits = 3}},
    [MATRIX_INT8] = {.kernel = "compute_matrix_int8", .number = INT8, .is_matrix = true,
                     .features = FEATURE_BIT(FEATURE_MATRIX_INT8),
                     .sizes = {.lap_rounds = 64, .wide_bits = 7, .narrow_bits = 7}},
};
/* clang-format on */

/* A few warps for each scheduler are enough, since each has many independent sums. */
uint32_t compute_threads(const struct geometry *geometry)
{
    return (uint32_t)whole_units(smaller(geometry->max_unit_threads / 4, MAX_THREADS),
                                 WARPGROUP_THREADS);
}
