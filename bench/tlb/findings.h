#ifndef GPUGAUGE_BENCH_TLB_FINDINGS_H
#define GPUGAUGE_BENCH_TLB_FINDINGS_H

#include "result/result.h"

enum { SIZE, ACCESSES };

/* The time of the spread reads over that of the near ones, or NAN. */
double tlb_slowdown(const struct result *result);
/* Finds the size past which the sweep is slow, and how slow it gets. */
void tlb_conclude(struct result *results, size_t count);

#endif
