/* Ways to wait that few benchmarks need:
 *
 *   warp_barrier()
 *   prepare_mbarrier()         by one thread, before a barrier; it is first in shared memory
 *   pass_mbarrier()            all threads of the block arrive, and wait for the others
 *   fence(scope)
 *   poll(word)                 what the word holds now
 *   atomic_fetch_add(word, value)    returns what the word held */
#ifndef GPUGAUGE_BENCH_COMMON_WAITS_H
#define GPUGAUGE_BENCH_COMMON_WAITS_H

#include "kernel/kernel.cuh"

enum scope { OF_BLOCK, OF_DEVICE, OF_SYSTEM };

#if defined(__CUDACC__) || defined(__HIP__)

DEVICE void warp_barrier(void)
{
#ifdef __HIP__
    __builtin_amdgcn_wave_barrier();
#else
    __syncwarp();
#endif
}

DEVICE void fence(enum scope scope)
{
    if (scope == OF_BLOCK)
        __threadfence_block();
    else if (scope == OF_DEVICE)
        __threadfence();
    else
        __threadfence_system();
}

#define poll(word) POLL(word)
#define atomic_fetch_add(word, value) atomicAdd(word, value)

#else

#define warp_barrier() (void)warp_shuffle(0, 0)
#define fence(scope) (void)(scope)
#define poll(word) load_word(word, LOAD_BYPASS_L1)

/* No other thread runs between the two. */
DEVICE uint32_t atomic_fetch_add(uint32_t *word, uint32_t value)
{
    atomic_add(word, value);
    return *word - value;
}

#endif

#if defined(__CUDA_ARCH__) && !defined(__HIP__) && __CUDA_ARCH__ >= 800

DEVICE void prepare_mbarrier(void)
{
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(0)), "r"(block_threads())
                 : "memory");
}

DEVICE void pass_mbarrier(void)
{
    uint64_t phase = 0;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];"
                 : "=l"(phase)
                 : "r"(shared_address(0))
                 : "memory");
    for (uint32_t is_over = 0; !is_over;)
        asm volatile("{.reg .pred over;"
                     "mbarrier." SINCE_SM90("try_wait", "test_wait") ".shared.b64 over, [%1], %2;"
                                                                     "selp.u32 %0, 1, 0, over;}"
                     : "=r"(is_over)
                     : "r"(shared_address(0)), "l"(phase)
                     : "memory");
}

#else

/* For the emulator. On a GPU the kernel traps before it gets here. */
#define prepare_mbarrier() (void)0

DEVICE void pass_mbarrier(void)
{
    barrier();
}

#endif

#endif
