/* How each point of a sweep relates to the others. It is worked out once, when a file is read. */
#ifndef GPUGAUGE_ANALYSIS_SWEEP_INDEX_H
#define GPUGAUGE_ANALYSIS_SWEEP_INDEX_H

#include "result/result.h"

struct point_index {
    /* Bit i is set if parameter i tells the point from one that the earlier parameters do not. */
    uint32_t telling_parameters;
    /* The points with the next smaller and the next larger size, and no other difference. */
    const struct result *smaller, *larger;
    /* A finding about a whole sweep, such as where a cache ends, is on different points in
     * different runs. It is matched as if it were on the sweep's first point, which is then given
     * here. If other points have findings of the same name, this is the point itself. */
    const struct result *findings_point;
    bool repeats_finding; /* another point has one of the same name, outside LEVELS_TABLE */
};

/* The parameter that sets the result's working set, or NULL. */
const struct parameter *main_size(const struct result *result);

/* Fills `index`, which starts as all zeroes and has an element for each result. */
bool sweep_index_build(const struct result *results, size_t count, struct point_index *index,
                       struct error *error);

#endif
