/* What a folder under bench/ provides. */
#ifndef GPUGAUGE_PLAN_BENCHMARK_H
#define GPUGAUGE_PLAN_BENCHMARK_H

#include "base/arithmetic.h"
#include "plan/duty.h"
#include "plan/plan.h"

enum { MAX_DEFAULT_POINTS = 128 };
_Static_assert((int)MAX_OPTIONS < (int)MAX_PARAMETERS, "a result has the options and the seed");

enum { MAX_BENCHMARKS = 64 };

struct benchmark {
    const char *name;
    struct about about;
    bool only_when_named; /* a plain `gpugauge run` leaves it out */
    bool needs_peer;      /* it runs once with each other GPU as the geometry's peer */
    /* Optional: why this device cannot run it, or NULL if it can. The result is then a skip. */
    const char *(*why_not)(const struct geometry *geometry);

    const struct option_spec *options; /* set both with WITH_OPTIONS */
    size_t option_count;
    const char *const *variants; /* every name that a plan can use; ends with NULL */

    /* Completes a started plan, with no effect beyond it. Fails with EXIT_USAGE. */
    bool (*plan)(struct plan *plan, struct error *error);
    /* The checksum that a variant must give, worked out on the host. */
    uint64_t (*reference)(const struct plan *plan, size_t variant);

    /* All that follows is optional. */

    const struct duty *duties; /* in `gpugauge check` */
    /* Turns one point into the survey that the user's options leave open. Every element of
     * `points` starts as a copy of that point. Returns how many there are. */
    size_t (*survey)(const struct geometry *geometry, struct parameters points[MAX_DEFAULT_POINTS]);
    /* Sees what each launch left in BUFFER_RECORD, before the checksum is compared. It may keep
     * `notes_bytes` of notes on the point, which start as zeroes, and may fail with
     * EXIT_CHECK_FAILED. `timed` is false where the launch says nothing about speed. */
    bool (*inspect)(const struct plan *plan, size_t variant, const void *record, bool timed,
                    void *notes, struct error *error);
    size_t notes_bytes;
    /* Adds one point's findings and pictures, whatever the status of its result. */
    void (*explain)(const struct plan *plan, const void *notes, struct result *result);
    /* Draws conclusions from all the results of one device, at the end of a run. */
    void (*conclude)(struct result *results, size_t count);
    /* Adds findings that follow from the fields of a result file alone. It comes after `conclude`,
     * and also gets results of 0.1.0, which have no findings. So any field may be absent. */
    void (*summarise)(struct result *results, size_t count);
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
 * the order and the kind of the parameters, and the findings that 0.1.0 did not save. */
void catalogue_annotate(struct report *report);

/* NULL if the device can run it. */
const char *benchmark_why_not(const struct benchmark *benchmark, const struct geometry *geometry);
bool benchmark_plan(const struct benchmark *benchmark, const struct geometry *geometry,
                    const struct parameters *parameters, struct plan *plan, struct error *error);

#endif
