/* How each neutral counter follows from a vendor's own. */
#ifndef GPUGAUGE_COUNTERS_MAP_H
#define GPUGAUGE_COUNTERS_MAP_H

#include <stddef.h>

#include "counters/counter.h"
#include "device/device.h"

/* Room for all that gpugauge knows of one chip, and for all that a user may add. */
enum { MAX_READINGS = 160 };

/* Vendor counters by name. The names are borrowed. */
struct readings {
    const char *names[MAX_READINGS];
    double values[MAX_READINGS];
    size_t count;
};

/* Each is false where the hardware has no such counter. */
bool counter_formula(const struct geometry *geometry, enum counter counter,
                     struct formula *formula);
bool nvidia_formula(const struct geometry *geometry, enum counter counter, struct formula *formula);
bool amd_formula(const struct geometry *geometry, enum counter counter, struct formula *formula);

/* Splits the wanted AMD counters into sets that rocprofv3 can read in one run each. Puts the
 * number of each one's set, from 0, in `pass_of`, and returns how many sets there are. */
size_t amd_passes(const struct geometry *geometry, const struct readings *wanted,
                  size_t pass_of[MAX_READINGS]);

/* Advice for counters that read zero: NULL unless this GPU needs a stable power state for them. */
const char *amd_power_hint(const struct geometry *geometry);
/* Likewise, but also NULL unless all of the readings are zero. */
const char *amd_zero_hint(const struct geometry *geometry, const struct readings *readings);

/* Adds the names that are not there yet, with NAN as their value. */
void readings_want(struct readings *readings, const char *name);
void readings_want_formula(struct readings *readings, const struct formula *formula);

/* NAN where a reading is missing or the divisor is 0. */
double readings_value(const struct readings *readings, const char *name);
double formula_value(const struct formula *formula, const struct readings *readings);

#endif
