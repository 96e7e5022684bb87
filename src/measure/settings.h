/* The common options that say how to measure. */
#ifndef GPUGAUGE_MEASURE_SETTINGS_H
#define GPUGAUGE_MEASURE_SETTINGS_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum counters_mode { COUNTERS_AUTO, COUNTERS_OFF, COUNTERS_REQUIRE };

enum { MAX_EXTRA_COUNTERS = 32 };

/* A counter that the user has named. */
struct user_counter {
    char name[128];
    double expected; /* NAN: it is only read */
    double tolerance;
};

struct counter_patterns;
struct moment;
struct result;

struct settings {
    uint64_t samples; /* 0: until precise, or out of time */
    uint64_t warmups;
    double max_seconds;  /* per result; 0: the plan's own */
    const char *variant; /* NULL: all */
    enum counters_mode counters;
    struct user_counter extra_counters[MAX_EXTRA_COUNTERS];
    size_t extra_counter_count;
    bool profile;
    /* For `gpugauge validate`: the vendor's counters to predict, in place of the neutral ones. */
    const struct counter_patterns *validated;
    double duration; /* above 0: a series over so many seconds, whatever the plan says */
    /* Optional: hears about once a second how a series of `duration` seconds is going. The result
     * has the series up to `now`, and no figures yet. */
    void (*series_goes_on)(void *listener, const struct result *so_far, const struct moment *now,
                           double duration);
    void *listener;
    const volatile sig_atomic_t *stop; /* set by a signal handler */
};

#endif
