/* What the plan and the reference of this benchmark share. */
#ifndef GPUGAUGE_BENCH_BANDWIDTH_BANDWIDTH_H
#define GPUGAUGE_BENCH_BANDWIDTH_BANDWIDTH_H

#include "args.h"
#include "plan/plan.h"

enum { LEVEL, SIZE, SETS, LAPS, VECTORS, BLOCK };
enum { IN_L1, IN_L2, IN_DRAM, IN_BETWEEN };
/* The one buffer. A transfer's sources lie at its start, and its destination follows them. */
enum { ARRAYS };

enum { READING_TILE = 16384, STORING_TILE = 3072 }; /* in vectors */

extern const uint64_t arrays_of[]; /* each transfer */
bool is_tuned(const struct plan *plan);
uint64_t footprint(const struct plan *plan);
/* Every array is whole tiles, whichever shape runs. */
uint64_t tile_bytes(const struct plan *plan, enum transfer transfer);
/* The working sets are cut into as many equal arrays as the transfer needs. */
uint64_t array_bytes(const struct plan *plan, enum transfer transfer);
uint64_t l1_batch_bytes(const struct geometry *geometry);
uint64_t l1_blocks(const struct plan *plan);
/* The warps of the L1 kernel, each of which reads the whole working set in every lap. */
uint64_t l1_warps(const struct plan *plan);

uint64_t bandwidth_reference(const struct plan *plan, size_t variant);
void bandwidth_conclude(struct result *results, size_t count);

#endif
