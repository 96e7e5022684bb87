/* A kernel that measures the core clock. It also keeps the GPU busy while the host queues the
 * timed launch behind it. It never waits for the host, so it cannot deadlock a profiler. */
#include "backend/gpu/clock_probe.h"
#include "kernel/kernel.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define BUILT_PROBE_THREADS PROBE_THREADS_IN_SM90A
#else
#define BUILT_PROBE_THREADS PROBE_THREADS
#endif

enum { MAX_POLLS_FOR_A_TICK = 4096 };

/* The steady clock can be coarse, so spans start and end just as it ticks. */
DEVICE uint64_t next_tick(void)
{
    const uint64_t start = steady_ticks();
    uint64_t now = start;
    for (uint32_t poll = 0; now == start && poll < MAX_POLLS_FOR_A_TICK; poll++)
        now = steady_ticks();
    return now;
}

DEVICE struct clock_reading spin(uint64_t cycles)
{
    const uint64_t first_tick = next_tick();
    uint32_t previous = cycles_after(0);
    struct clock_reading reading = {0, 0};
    while (reading.cycles < cycles) {
        reading.ticks = next_tick() - first_tick;
        const uint32_t now = cycles_after(0);
        reading.cycles += cycles_between(previous, now);
        previous = now;
    }
    return reading;
}

/* After a heavy kernel the clock sags by a few percent for some tens of microseconds. */
KERNEL_WITH(support_clock_probe, struct clock_probe_args, BUILT_PROBE_THREADS, 0U)
{
    spin(args.cycles - args.cycles / 3);
    *(struct clock_reading *)memory.buffer[0] = spin(args.cycles / 3);
}
