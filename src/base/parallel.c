#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

#include "base/arithmetic.h"

enum { MAX_WORKERS = 16, TERMS_WORTH_A_THREAD = 1 << 17 };

struct share {
    partial_sum *sum;
    const void *context;
    uint64_t first, end, total;
    pthread_t thread;
    bool started;
};

static void *sum_share(void *argument)
{
    struct share *share = argument;
    share->total = share->sum(share->context, share->first, share->end);
    return NULL;
}

uint64_t usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (uint64_t)CPU_COUNT(&cpus) : 1;
}

uint64_t parallel_sum(partial_sum *sum, const void *context, uint64_t count)
{
    const uint64_t workers =
        smaller(smaller(usable_cpus(), MAX_WORKERS), count / TERMS_WORTH_A_THREAD + 1);
    struct share shares[MAX_WORKERS];
    for (uint64_t i = 0; i < workers; i++) {
        struct share *share = &shares[i];
        *share = (struct share){.sum = sum, .context = context, .first = count / workers * i};
        share->end = i + 1 == workers ? count : share->first + count / workers;
        share->started = i > 0 && pthread_create(&share->thread, NULL, sum_share, share) == 0;
    }
    uint64_t total = 0;
    for (uint64_t i = 0; i < workers; i++) {
        if (shares[i].started)
            pthread_join(shares[i].thread, NULL);
        else
            sum_share(&shares[i]);
        total += shares[i].total;
    }
    return total;
}

uint64_t parallel_ring_sum(partial_sum *sum, const void *context, uint64_t period, uint64_t count)
{
    const uint64_t laps = count / period;
    const uint64_t lap = laps > 0 ? parallel_sum(sum, context, period) : 0;
    return laps * lap + parallel_sum(sum, context, count % period);
}
