#ifndef GPUGAUGE_BENCH_LATENCY_CONCLUDE_H
#define GPUGAUGE_BENCH_LATENCY_CONCLUDE_H

#include "result/result.h"

/* Marks the result that ends each plateau of the sweep with its level. */
void latency_conclude(struct result *results, size_t count);

#endif
