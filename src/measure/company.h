/* Watches the other processes that have a GPU open. Those that run kernels show in the timing of a
 * launch. This finds the rest: one that is idle, one that only copies, and one that is starting. */
#ifndef GPUGAUGE_MEASURE_COMPANY_H
#define GPUGAUGE_MEASURE_COMPANY_H

#include "device/loader.h"

/* One of all zeroes watches nothing. */
struct company_watch {
    const struct target *target;
    struct company least; /* of all looks */
    enum tristate is_present;
    bool has_grown; /* a process came, or took more memory */
    /* On the host's clock. */
    double looked_at, link_looked_at, link_shared_until;
    const char *link_suspicion;
};

/* Call once the target is open. It must outlive the watch. */
struct company_watch company_watch_begin(const struct target *target);
/* Does nothing if the last look is more recent than `seconds`. */
void company_look(struct company_watch *watch, double seconds);
/* Call while this process has nothing running. NULL if no other can be using the host link, and
 * otherwise why one may be. */
const char *company_link_suspicion(struct company_watch *watch, struct session *session);

#endif
