/* The primitives that CUDA and HIP spell alike. */
#ifndef GPUGAUGE_KERNEL_GPU_PRIMITIVES_H
#define GPUGAUGE_KERNEL_GPU_PRIMITIVES_H

#include "kernel/abi.h"
#include "kernel/registry.h"

#define KERNEL_BODY(name, args_type)                                                               \
    DEVICE void name##_body(const struct memory memory, const args_type args)

/* Each vendor's primitives define BUILT_FEATURES for the target that is being compiled. */
#define BOUNDED_KERNEL(name, args_type, max_threads, features, bounds)                             \
    KERNEL_BODY(name, args_type);                                                                  \
    extern "C" __global__ void bounds name(const struct memory memory, const args_type args)       \
    {                                                                                              \
        if (((features) & ~(BUILT_FEATURES)) != 0)                                                 \
            TRAP();                                                                                \
        else                                                                                       \
            name##_body(memory, args);                                                             \
    }                                                                                              \
    REGISTER_KERNEL(name, name, args_type, max_threads, features)                                  \
    KERNEL_BODY(name, args_type)

#define KERNEL_WITH(name, args_type, max_threads, features)                                        \
    BOUNDED_KERNEL(name, args_type, max_threads, features, __launch_bounds__(max_threads))

#define CONSTANT_TABLE static __constant__ const
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

extern __shared__ struct vector shared_memory[];

DEVICE uint32_t thread_index(void)
{
    return threadIdx.x;
}

/* With the headers of HIP 5.2, clang 19 would leave a call here. */
__attribute__((flatten)) DEVICE uint32_t block_threads(void)
{
    return blockDim.x;
}

DEVICE uint32_t block_index(void)
{
    return blockIdx.x;
}

__attribute__((flatten)) DEVICE uint32_t block_count(void)
{
    return gridDim.x;
}

DEVICE void barrier(void)
{
    __syncthreads();
}

#endif
