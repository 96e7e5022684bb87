/* From a command line such as "cache-miss --size=1GiB" to its plan, or to a run on the emulator.
 * Each function fails the test if it cannot do what it says. */
#ifndef GPUGAUGE_TESTS_SUPPORT_PLANNING_H
#define GPUGAUGE_TESTS_SUPPORT_PLANNING_H

#include <check.h>
#include <string.h>

#include "cards.h"
#include "cli/options.h"

#define assert_holds(text, part)                                                                   \
    ck_assert_msg(strstr((text), (part)), "'%s' is not in '%s'", (part), (text))

/* The first word names a benchmark, or is "run". The options last until the next call. */
const struct run_options *parse_line(const char *line, struct error *error);

/* The caller frees the items. */
struct points points_of(const struct geometry *geometry, const char *line);

/* It lasts until the next call, which plan_of also makes. */
struct state *fresh_state(const struct benchmark *owner);

/* The first point's plan. It lasts until the next call, and the functions below refer to it. */
const struct plan *plan_of(const struct geometry *geometry, const char *line);
uint64_t planned(const char *option);
const struct variant *planned_variant(const char *name);
uint64_t planned_checksum(const char *variant);
struct prediction predicted(const char *variant, enum counter counter);

/* The line is bad usage on that device, and the message holds `part`. */
void assert_refused(const struct geometry *geometry, const char *line, const char *part);

const struct geometry *emulated(const char *architecture);
/* Leaves the judging of the results to the caller, who frees the report. */
struct report emulate(const char *architecture, const char *line);
/* Likewise, with these benchmarks in place of the line's. */
struct report emulate_these(const char *architecture, const char *line,
                            const struct benchmark *const *benchmarks);
/* With 32 and with 64 lanes, the output is right and the counted events are as predicted. */
void assert_emulates(const char *line);

/* At every point, each variant's counted events contradict the other's predictions. */
void assert_counters_tell_apart(const char *line);

#endif
