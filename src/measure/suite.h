/* Benchmarks on devices. What fails on one device does not stop the others. */
#ifndef GPUGAUGE_MEASURE_SUITE_H
#define GPUGAUGE_MEASURE_SUITE_H

#include "measure/point.h"
#include "plan/sweep.h"

struct suite {
    const struct benchmark *const *benchmarks; /* ends with NULL */
    const struct sweep *sweep;
    const struct settings *settings;
    /* The other ends, for a benchmark that needs a peer. */
    const struct target *peers;
    size_t peer_count;
    bool may_be_own_peer;
    void *listener; /* for these three, which may be NULL */
    void (*values_are_rounded)(void *listener, const char *how);
    void (*point_starts)(void *listener, const struct result *result, size_t index, size_t count);
    void (*benchmark_ends)(void *listener, const struct result *results, size_t count);
};

/* Appends the results to the report. Fails only for bad usage or a lack of host memory. */
bool suite_run(const struct suite *suite, const struct target *target, struct report *report,
               struct error *error);

/* Likewise, but it leaves the GPU open for the next suite. The station starts with its target. */
bool suite_run_at(const struct suite *suite, struct station *station, struct report *report,
                  struct error *error);

/* Appends a result for each benchmark that says why it did not run. */
bool suite_record_absence(const struct benchmark *const *benchmarks, const struct device *device,
                          const struct error *cause, struct report *report, struct error *error);

#endif
