/* The multiply-adds that one compute unit can do in a cycle. They set the work of a launch, and
 * the limit that a figure is shown against. A GPU fails only for being far below that of FP32. */
#include <string.h>

#include "compute.h"
#include "device/architecture.h"
#include "device/targets.h"

/* These guesses are within a factor of about eight of any GPU. None has less than this for FP32. */
static const uint32_t guesses[WORKLOAD_COUNT] = {
    [VECTOR_FP64] = 8,   [VECTOR_FP32] = 64,   [VECTOR_FP16] = 128, [VECTOR_INT32] = 32,
    [MATRIX_FP64] = 8,   [MATRIX_TF32] = 256,  [MATRIX_FP16] = 512, [MATRIX_BF16] = 512,
    [MATRIX_FP8] = 1024, [MATRIX_INT8] = 1024,
};

struct speed compute_speed(const struct geometry *geometry, enum workload workload)
{
    const struct amd_target *amd = amd_target_named(geometry->architecture);
    const struct rates *rates =
        amd ? &amd->rates : &nvidia_target_or_plain(geometry->architecture)->rates;
    const uint32_t limits[WORKLOAD_COUNT] = {
        [VECTOR_FP64] = rates->fp64,           [VECTOR_FP32] = rates->fp32,
        [VECTOR_FP16] = rates->fp16,           [VECTOR_INT32] = rates->int32,
        [MATRIX_FP64] = rates->matrix_fp64,    [MATRIX_TF32] = rates->matrix_tf32,
        [MATRIX_FP16] = rates->matrix_16_bits, [MATRIX_BF16] = rates->matrix_16_bits,
        [MATRIX_FP8] = rates->matrix_fp8,      [MATRIX_INT8] = rates->matrix_int8,
    };
    return limits[workload] > 0 ? (struct speed){limits[workload], true}
                                : (struct speed){guesses[workload], false};
}

/* An AMD target has at least the types of the first row of its family, such as gfx11. */
uint32_t compute_matrix_features(const struct geometry *geometry)
{
    if (geometry->vendor == VENDOR_NVIDIA)
        return nvidia_matrix_types(geometry);
    const struct amd_target *own = amd_target_named(geometry->architecture);
    for (size_t i = 0; amd_target_at(i); i++)
        if (strncmp(amd_target_at(i)->name, geometry->architecture, strlen("gfx11")) == 0)
            return amd_target_at(i)->matrices | (own ? own->matrices | own->untried_matrices : 0);
    return CDNA3_MATRICES;
}

bool compute_misses_matrix_peak(const struct geometry *geometry)
{
    return nvidia_target_or_plain(geometry->architecture)->outruns_mma &&
           !(geometry->features & FEATURE_BIT(FEATURE_WARPGROUP_MATRIX));
}
