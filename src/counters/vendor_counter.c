#include "counters/vendor_counter.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

#define GROUP_INFO(constant, ...) [constant] = {__VA_ARGS__},
const struct group_info group_infos[GROUP_COUNT] = {COUNTER_GROUPS(GROUP_INFO)};

#define MODEL(own_name, own_group, ...)                                                            \
    {                                                                                              \
        .name = (own_name), .group = GROUP_##own_group, .terms = { __VA_ARGS__ }                   \
    }

/* The emulator's model knows nothing of any census, so each tests the other. */
static const struct vendor_counter emulator_counters[] = {
    MODEL("vector_loads", REQUESTS, EACH(LOADS), EACH(GENERIC_LOADS), EACH(LOCAL_LOADS),
          EACH(ASYNC_COPIES)),
    MODEL("vector_stores", REQUESTS, EACH(STORES), EACH(GENERIC_STORES), EACH(LOCAL_STORES)),
    MODEL("atomic_requests", REQUESTS, EACH(REDUCTIONS), EACH(ATOMICS)),
    MODEL("local_loads", REQUESTS, EACH(LOCAL_LOADS)),
    MODEL("local_stores", REQUESTS, EACH(LOCAL_STORES)),
    MODEL("constant_loads", REQUESTS, EACH(CONSTANT_LOADS)),
    MODEL("l1_hits", L1, EACH(L1_HITS)),
    MODEL("l1_misses", L1, EACH(L1_MISSES), EACH(ASYNC_SECTORS)),
    MODEL("l2_hits", L2, EACH(L2_READ_HITS)),
    MODEL("l2_misses", L2, EACH(L2_READ_MISSES)),
    MODEL("dram_read_bytes", DRAM, EACH(FETCHED_BYTES), EACH(BACKGROUND_BYTES)),
    MODEL("shared_requests", SHARED, EACH(SHARED_LOADS), EACH(SHARED_STORES)),
    MODEL("shared_passes", SHARED, EACH(LOAD_PASSES), EACH(STORE_PASSES)),
    MODEL("bank_conflicts", SHARED, EACH(LOAD_CONFLICTS), EACH(STORE_CONFLICTS)),
    {.name = NULL},
};

const struct vendor_counter *vendor_counters_for(const struct geometry *geometry, bool stands_in)
{
    if (geometry->emulated && !stands_in)
        return emulator_counters;
    return geometry->vendor == VENDOR_AMD ? amd_counters : nvidia_counters;
}

bool vendor_counter_is_on(const struct vendor_counter *counter, const struct geometry *geometry)
{
    const char *start = counter->architectures;
    for (; start && *start != '\0'; start += strspn(start, " ")) {
        const size_t length = strcspn(start, " ");
        if (strncmp(geometry->architecture, start, length) == 0)
            return true;
        start += length;
    }
    return !start;
}

struct bounds vendor_counter_bounds(const struct vendor_counter *counter,
                                    const struct census *census, uint32_t warp)
{
    struct bounds sum = {0, 0};
    for (size_t i = 0; i < MAX_EVENT_TERMS; i++) {
        struct bounds events = census->events[counter->terms[i].event];
        /* What is not certain may have all lanes. */
        if (counter->counts_lanes)
            events =
                (struct bounds){events.least * census->lanes,
                                events.least * census->lanes + (events.most - events.least) * warp};
        sum.least += events.least * counter->terms[i].least;
        sum.most += counter->terms[i].most > 0 ? events.most * counter->terms[i].most : 0;
    }
    return (struct bounds){floor(sum.least), ceil(sum.most)};
}

bool pattern_names(const char *pattern, const char *counter)
{
    char with_sum[COUNTER_NAME_SIZE + sizeof "[._]sum"];
    TEXT_SET(with_sum, "%s[._]sum", pattern);
    return fnmatch(pattern, counter, FNM_CASEFOLD) == 0 ||
           fnmatch(with_sum, counter, FNM_CASEFOLD) == 0;
}

bool patterns_name(const struct counter_patterns *patterns, const char *counter)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (pattern_names(patterns->items[i], counter))
            return true;
    return false;
}

bool patterns_select(const struct counter_patterns *patterns, const char *counter)
{
    return patterns->count == 0 || patterns_name(patterns, counter);
}
