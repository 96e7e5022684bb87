/* Copies from global to shared memory that pass through no register. Places in shared memory are
 * byte offsets.
 *
 *   copy_async(to, from)         starts to copy one vector
 *   end_copy_group()             makes a group of this thread's copies since the last call
 *   wait_for_oldest_group(n)     of n groups under way; n is 1, 2, 4 or 8
 *   prepare_signal(signal)       once, and before a barrier
 *   copy_bulk(to, from, bytes, signal)    starts to copy a block of memory
 *   wait_for_signal(signal, parity)       of the number of earlier copies that used this signal */
#ifndef GPUGAUGE_BENCH_COMMON_COPIES_H
#define GPUGAUGE_BENCH_COMMON_COPIES_H

#include "kernel/kernel.cuh"

#if defined(__CUDA_ARCH__) && !defined(__HIP__) && __CUDA_ARCH__ >= 800

DEVICE void copy_async(uint32_t to, const struct vector *from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from)
                 : "memory");
}

DEVICE void end_copy_group(void)
{
    asm volatile("cp.async.commit_group;" ::: "memory");
}

DEVICE void wait_for_oldest_group(uint32_t groups)
{
    if (groups == 1)
        asm volatile("cp.async.wait_group 0;" ::: "memory");
    else if (groups == 2)
        asm volatile("cp.async.wait_group 1;" ::: "memory");
    else if (groups == 4)
        asm volatile("cp.async.wait_group 3;" ::: "memory");
    else
        asm volatile("cp.async.wait_group 7;" ::: "memory");
}

#else

/* For the emulator, where a copy arrives at once. On a GPU the kernel traps before it gets here. */
DEVICE void copy_async(uint32_t to, const struct vector *from)
{
    shared_store(to, VECTOR_BYTES, load_vector(from, LOAD_BYPASS_L1));
}

DEVICE void end_copy_group(void)
{
}

DEVICE void wait_for_oldest_group(uint32_t groups)
{
    (void)groups;
}

#endif

#if defined(__CUDA_ARCH__) && !defined(__HIP__) && __CUDA_ARCH__ >= 900

DEVICE void prepare_signal(uint32_t signal)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;"
                 "fence.proxy.async.shared::cta;" ::"r"(shared_address(signal))
                 : "memory");
}

DEVICE void copy_bulk(uint32_t to, const struct vector *from, uint32_t bytes, uint32_t signal)
{
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%3], %2;"
                 "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1], %2, [%3];" ::"r"(shared_address(to)),
                 "l"(from), "r"(bytes), "r"(shared_address(signal))
                 : "memory");
}

DEVICE void wait_for_signal(uint32_t signal, uint32_t parity)
{
    for (uint32_t arrived = 0; !arrived;)
        asm volatile("{.reg .pred done;"
                     "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;"
                     "selp.u32 %0, 1, 0, done;}"
                     : "=r"(arrived)
                     : "r"(shared_address(signal)), "r"(parity)
                     : "memory");
}

#else

DEVICE void prepare_signal(uint32_t signal)
{
    (void)signal;
}

DEVICE void copy_bulk(uint32_t to, const struct vector *from, uint32_t bytes, uint32_t signal)
{
    (void)signal;
    for (uint32_t i = 0; i < bytes / VECTOR_BYTES; i++)
        copy_async(to + i * VECTOR_BYTES, &from[i]);
}

DEVICE void wait_for_signal(uint32_t signal, uint32_t parity)
{
    (void)signal, (void)parity;
}

#endif

#endif
