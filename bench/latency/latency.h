/* What the parts of bench-latency's plan share. */
#ifndef GPUGAUGE_BENCH_LATENCY_LATENCY_H
#define GPUGAUGE_BENCH_LATENCY_LATENCY_H

#include "args.h"
#include "plan/benchmark.h"

enum { SPACE, L1, SIZE, PITCH, TRAFFIC, PAIRS, GAP, STEPS, BLOCK };
enum { GLOBAL, SHARED };
enum { USE_L1, BYPASS_L1 };
enum { CHAIN, STREAM };

/* pairs.c: a chain of pairs of nodes, which shows the sizes of L1's lines and sectors. */

/* Each pair lies in a cell of this size. */
enum { PAIR_PITCH = 1024 };
enum { MOST_PAIR_POINTS = 12 };

/* Turns copies of one point into those that --pairs and --gap leave open. Returns how many. */
size_t pairs_survey(const struct geometry *geometry, struct parameters *points);
void pairs_predict(const struct plan *plan, struct variant *variant);
void pairs_conclude(struct result *results, size_t count);

/* traffic.c: a chase in DRAM while the other compute units stream from it. */

/* Gives the variant its buffer and its launch. */
bool traffic_plan(struct plan *plan, struct variant *variant, struct chase_args chase,
                  struct error *error);
uint64_t traffic_checksum(const struct plan *plan);
void traffic_explain(const struct plan *plan, struct result *result);

#endif
