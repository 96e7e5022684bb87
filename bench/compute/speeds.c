/* The multiply-adds that one compute unit can do in a cycle. They set the work of a launch, and
 * the limit that a figure is shown against. A GPU fails only for being far below that of FP32. */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "compute.h"

/* 0 where models of one architecture differ, or where it is not known. */
static const struct {
    const char *architecture;
    uint32_t multiply_adds[WORKLOAD_COUNT];
} limits[] = {
    {"sm_70", {[VECTOR_FP64] = 32, [VECTOR_FP32] = 64, [VECTOR_FP16] = 128}},
    {"sm_75", {[VECTOR_FP64] = 2, [VECTOR_FP32] = 64, [VECTOR_FP16] = 128}},
    {"sm_80",
     {[VECTOR_FP64] = 32,
      [VECTOR_FP32] = 64,
      [VECTOR_FP16] = 256,
      [VECTOR_INT32] = 64,
      [MATRIX_FP64] = 64,
      [MATRIX_TF32] = 512,
      [MATRIX_FP16] = 1024,
      [MATRIX_BF16] = 1024,
      [MATRIX_INT8] = 2048}},
    {"sm_86", {[VECTOR_FP64] = 2, [VECTOR_FP32] = 128}},
    {"sm_89", {[VECTOR_FP64] = 2, [VECTOR_FP32] = 128}},
    {"sm_90",
     {[VECTOR_FP64] = 64,
      [VECTOR_FP32] = 128,
      [VECTOR_FP16] = 256,
      [VECTOR_INT32] = 64,
      [MATRIX_FP64] = 128,
      [MATRIX_TF32] = 1024,
      [MATRIX_FP16] = 2048,
      [MATRIX_BF16] = 2048,
      [MATRIX_FP8] = 4096,
      [MATRIX_INT8] = 4096}},
    {"sm_100", {[VECTOR_FP64] = 64, [VECTOR_FP32] = 128}},
    {"sm_120", {[VECTOR_FP64] = 2, [VECTOR_FP32] = 128}},
    {"gfx90a", {[VECTOR_FP64] = 64, [VECTOR_FP32] = 128}},
    {"gfx942",
     {[VECTOR_FP64] = 64,
      [VECTOR_FP32] = 128,
      [MATRIX_FP64] = 128,
      [MATRIX_TF32] = 512,
      [MATRIX_FP16] = 1024,
      [MATRIX_BF16] = 1024,
      [MATRIX_FP8] = 2048,
      [MATRIX_INT8] = 2048}},
    {"gfx950",
     {[VECTOR_FP64] = 64,
      [VECTOR_FP32] = 128,
      [MATRIX_FP64] = 64,
      [MATRIX_FP16] = 2048,
      [MATRIX_BF16] = 2048,
      [MATRIX_FP8] = 4096,
      [MATRIX_INT8] = 4096}},
};

/* Within a factor of about eight of any GPU. None has less than this for FP32. */
static const uint32_t guesses[WORKLOAD_COUNT] = {
    [VECTOR_FP64] = 8,   [VECTOR_FP32] = 64,   [VECTOR_FP16] = 128, [VECTOR_INT32] = 32,
    [MATRIX_FP64] = 8,   [MATRIX_TF32] = 256,  [MATRIX_FP16] = 512, [MATRIX_BF16] = 512,
    [MATRIX_FP8] = 1024, [MATRIX_INT8] = 1024,
};

struct speed compute_speed(const struct geometry *geometry, enum workload workload)
{
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (strcmp(limits[i].architecture, geometry->architecture) == 0 &&
            limits[i].multiply_adds[workload] > 0)
            return (struct speed){limits[i].multiply_adds[workload], true};
    return (struct speed){guesses[workload], false};
}

uint32_t compute_matrix_features(const struct geometry *geometry)
{
    enum { VOLTA = 70, ADA = 89 };
    static const struct {
        const char *start; /* of the architecture's name */
        uint32_t features;
    } amd[] = {
        {"gfx908", RDNA3_MATRICES},
        {"gfx90a", RDNA3_MATRICES | FEATURE_BIT(FEATURE_MATRIX_FP64)},
        {"gfx90", 0},
        {"gfx94", CDNA3_MATRICES},
        {"gfx95", CDNA4_MATRICES},
        {"gfx10", 0},
        {"gfx11", RDNA3_MATRICES},
        {"gfx12", RDNA4_MATRICES},
    };
    if (geometry->vendor == VENDOR_NVIDIA) {
        const unsigned long capability = strtoul(geometry->architecture + strlen("sm_"), NULL, 10);
        return (NVIDIA_FEATURES(capability) & AMPERE_MATRICES) |
               (capability >= VOLTA ? FEATURE_BIT(FEATURE_MATRIX_FP16) : 0) |
               (capability >= ADA ? FEATURE_BIT(FEATURE_MATRIX_FP8) : 0);
    }
    for (size_t i = 0; i < COUNT_OF(amd); i++)
        if (strncmp(geometry->architecture, amd[i].start, strlen(amd[i].start)) == 0)
            return amd[i].features;
    return CDNA3_MATRICES;
}

bool compute_misses_matrix_peak(const struct geometry *geometry)
{
    static const char *const with_faster_ones[] = {"sm_90", "sm_100", "sm_101", "sm_103", "sm_110"};
    for (size_t i = 0; i < COUNT_OF(with_faster_ones); i++)
        if (strcmp(with_faster_ones[i], geometry->architecture) == 0)
            return !(geometry->features & FEATURE_BIT(FEATURE_WARPGROUP_MATRIX));
    return false;
}
