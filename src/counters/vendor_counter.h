/* A vendor's own counters, each as a sum of the events in a census. `gpugauge validate` holds a
 * profiler against these. */
#ifndef GPUGAUGE_COUNTERS_VENDOR_COUNTER_H
#define GPUGAUGE_COUNTERS_VENDOR_COUNTER_H

#include <stddef.h>

#include "counters/census.h"
#include "counters/counter.h"
#include "device/device.h"

/* ROW(constant, name, whether another process or a display can change its counters). A profiler
 * may add up L1's totals from the hits of one pass and the misses of another. */
#define COUNTER_GROUPS(ROW)                                                                        \
    ROW(GROUP_PIPES, "instructions by pipe", false)                                                \
    ROW(GROUP_OPERATIONS, "instructions by operation", false)                                      \
    ROW(GROUP_MATRICES, "matrices", false)                                                         \
    ROW(GROUP_REQUESTS, "requests to L1", true)                                                    \
    ROW(GROUP_L1, "hits, misses and traffic of L1", true)                                          \
    ROW(GROUP_L2, "L2", true)                                                                      \
    ROW(GROUP_DRAM, "DRAM", true)                                                                  \
    ROW(GROUP_SHARED, "shared memory", false)                                                      \
    ROW(GROUP_OCCUPANCY, "blocks, warps and cycles", true)                                         \
    ROW(GROUP_STALLS, "stalls", true)

#define GROUP_CONSTANT(constant, ...) constant,
enum counter_group { COUNTER_GROUPS(GROUP_CONSTANT) GROUP_COUNT };

extern const struct group_info {
    const char *name;
    bool neighbours_disturb;
} group_infos[GROUP_COUNT];

enum { MAX_EVENT_TERMS = 14 };

struct vendor_counter {
    const char *name;
    enum counter_group group;
    enum basis basis;
    /* Each event adds `least` to the lower bound of the counter, and `most` to its upper one. */
    struct event_term {
        enum event event;
        double least, most;
    } terms[MAX_EVENT_TERMS];
    bool counts_lanes;
    /* The starts of the names of the architectures that have it, between spaces. NULL if a
     * profiler can be asked for it on any, and then tells whether it is there. */
    const char *architectures;
};

#define BETWEEN(least, most, event)                                                                \
    {                                                                                              \
        EVENT_##event, least, most                                                                 \
    }
#define TIMES(weight, event) BETWEEN(weight, weight, event)
#define EACH(event) TIMES(1, event)
#define MAYBE(event) BETWEEN(0, 1, event)

/* Each ends with a row that has no name. */
extern const struct vendor_counter nvidia_counters[], amd_counters[];

/* All of the vendor's, whether this GPU has them or not. The emulator has counters of its own,
 * unless it only stands in for its architecture. */
const struct vendor_counter *vendor_counters_for(const struct geometry *geometry, bool stands_in);
bool vendor_counter_is_on(const struct vendor_counter *counter, const struct geometry *geometry);
struct bounds vendor_counter_bounds(const struct vendor_counter *counter,
                                    const struct census *census, uint32_t warp);

enum { MAX_COUNTER_PATTERNS = 256, COUNTER_NAME_SIZE = 128 };

/* Names of counters as people type them: in any case, with wildcards, or without ".sum". */
struct counter_patterns {
    char items[MAX_COUNTER_PATTERNS][COUNTER_NAME_SIZE];
    size_t count;
};

bool pattern_names(const char *pattern, const char *counter);
bool patterns_name(const struct counter_patterns *patterns, const char *counter);
/* Likewise, but a list without patterns stands for all counters. */
bool patterns_select(const struct counter_patterns *patterns, const char *counter);

#endif
