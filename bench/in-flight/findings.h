#ifndef GPUGAUGE_BENCH_IN_FLIGHT_FINDINGS_H
#define GPUGAUGE_BENCH_IN_FLIGHT_FINDINGS_H

#include "result/result.h"

enum { BYTES, THREADS, LOADS, SIZE };

extern const char *const in_flight_variants[];

/* For each kind of load, the fewest bytes in flight that give 95% of the sweep's best bandwidth. */
void in_flight_conclude(struct result *results, size_t count);

#endif
