/* What the kinds of workloads share. */
#ifndef GPUGAUGE_BENCH_EVENTS_WORKLOAD_H
#define GPUGAUGE_BENCH_EVENTS_WORKLOAD_H

#include "args.h"
#include "plan/benchmark.h"
#include "plan/support.h"

enum { DATA };

/* Each adds a variant for each of its rows. A reference takes the number of the row. */
struct workload_kind {
    bool (*plan)(struct plan *plan, struct error *error);
    uint64_t (*reference)(const struct plan *plan, size_t row);
};

extern const struct workload_kind arithmetic_workloads, matrix_workloads, global_workloads,
    on_chip_workloads, stall_workloads;

/* A variant whose kernel only adds to the checksum, with one block on each compute unit. It is a
 * skip if the GPU lacks one of the FEATURE_BITs. */
struct variant *workload_add(struct plan *plan, const char *name, uint32_t features);
struct variant *workload_add_shaped(struct plan *plan, const char *name, uint32_t features,
                                    uint32_t unit_blocks, uint32_t threads);
/* `launch` has all but the kernel and its shape. */
bool workload_launch(const struct plan *plan, struct variant *variant, struct step_spec launch,
                     struct error *error);

double workload_warps(const struct variant *variant);
/* These add to the census: for all warps together, or for each. */
void count_between(struct variant *variant, enum event event, double least, double most);
void count_in_each_warp(struct variant *variant, enum event event, double times);
/* For the events from `first` to `last`, if the program does not say how many there are. */
void leave_open(struct variant *variant, enum event first, enum event last);
/* A loop that is not unrolled, with so many instructions of known kinds in each round. */
void count_loop(struct variant *variant, double rounds, double known, double most_of_any_kind);

/* So much on a GPU, and less in proportion where samples are shorter, but at least `least`. */
uint32_t workload_amount(const struct geometry *geometry, uint32_t amount, uint32_t least);
uint32_t workload_salt(const struct plan *plan);

#endif
