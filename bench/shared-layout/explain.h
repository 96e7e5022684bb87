#ifndef GPUGAUGE_BENCH_SHARED_LAYOUT_EXPLAIN_H
#define GPUGAUGE_BENCH_SHARED_LAYOUT_EXPLAIN_H

#include "plan/plan.h"

/* Adds the predicted passes beside the measured ones, the proposed layouts, and the pictures. */
void explain_layout(const struct plan *plan, struct result *result);

#endif
