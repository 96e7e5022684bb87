/* What a folder under bench/ provides. */
#ifndef GPUGAUGE_PLAN_BENCHMARK_H
#define GPUGAUGE_PLAN_BENCHMARK_H

#include "base/arithmetic.h"
#include "plan/duty.h"
#include "plan/plan.h"

enum { MAX_DEFAULT_POINTS = 192 };
_Static_assert((int)MAX_OPTIONS < (int)MAX_PARAMETERS, "a result has the options and the seed");

enum { MAX_BENCHMARKS = 64 };

struct benchmark {
    const char *name;
    struct about about;
    bool only_when_named; /* a plain `gpugauge run` leaves it out */
    bool takes_census;    /* so `gpugauge validate` runs it */
    bool needs_peer;      /* it runs once with each other GPU as the geometry's peer */
    /* Optional: why this device cannot run it, or NULL if it can. The result is then a skip. */
    const char *(*why_not)(const struct geometry *geometry);

    const struct option_spec *options; /* set both with WITH_OPTIONS */
    size_t option_count;
    const char *const *variants; /* every name that a plan can use; ends with NULL */

    /* Completes a started plan, with no effect beyond it. Fails with EXIT_USAGE. */
    bool (*plan)(struct plan *plan, struct error *error);
    /* The checksum that a variant must give, worked out on the host. NULL if its kernels add
     * nothing to the checksum, and `inspect` checks all of their output. */
    uint64_t (*reference)(const struct plan *plan, size_t variant);

    /* All that follows is optional. */

    const struct duty *duties; /* in `gpugauge check` */
    /* Turns one point into the survey that the user's options leave open. Every element of
     * `points` starts as a copy of that point. Returns how many there are. */
    size_t (*survey)(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS]);
    size_t state_bytes; /* of its struct state */
    /* Sees what each launch left in BUFFER_RECORD, before the checksum is compared. It may fail
     * with EXIT_CHECK_FAILED. `timed` is false where the launch says nothing about speed. */
    bool (*inspect)(const struct plan *plan, size_t variant, const void *record, bool timed,
                    struct error *error);
    /* Adds one point's findings and pictures, whatever the status of its result. */
    void (*explain)(const struct plan *plan, struct result *result);
    /* Draws conclusions from all the results of one device, at the end of a run. Each has its
     * parameters in `point`. */
    void (*conclude)(struct result *results, size_t count);
};

#define WITH_OPTIONS(table)                                                                        \
    .options = (table),                                                                            \
    .option_count = sizeof(struct {                                                                \
        _Static_assert(COUNT_OF(table) <= MAX_OPTIONS, "more options than MAX_OPTIONS");           \
        char each[COUNT_OF(table)];                                                                \
    })

/* In the order of the list in Makefile.am; ends with NULL. */
extern const struct benchmark *const all_benchmarks[];

/* With or without "bench-" before the name. NULL if there is none. */
const struct benchmark *benchmark_named(const char *name);

/* Gives results that were read from a file what their benchmarks know of them: the description,
 * and the order and the kind of the parameters. */
void catalogue_annotate(struct report *report);

/* NULL if the device can run it. */
const char *benchmark_why_not(const struct benchmark *benchmark, const struct geometry *geometry);
/* `state` is NULL for a plan that will not run. */
bool benchmark_plan(const struct benchmark *benchmark, const struct geometry *geometry,
                    const struct parameters *parameters, struct state *state, struct plan *plan,
                    struct error *error);

#endif
