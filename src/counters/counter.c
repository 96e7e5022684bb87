#include "counters/counter.h"

#include <string.h>

#define COUNTER_INFO(constant, ...) [constant] = {__VA_ARGS__},
const struct counter_info counter_infos[COUNTER_COUNT] = {COUNTERS(COUNTER_INFO)};

const char *const basis_names[BASIS_COUNT] = {[BASIS_PROGRAM] = "program",
                                              [BASIS_OBSERVED] = "observed",
                                              [BASIS_HINT] = "hint",
                                              [BASIS_FLOOR] = "floor",
                                              [BASIS_USER] = "user"};

bool counter_by_name(const char *name, enum counter *counter)
{
    for (*counter = 0; *counter < COUNTER_COUNT; (*counter)++)
        if (strcmp(name, counter_infos[*counter].name) == 0)
            return true;
    return false;
}
