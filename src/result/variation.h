/* Which parameters the points of a sweep have, and which of those change. */
#ifndef GPUGAUGE_RESULT_VARIATION_H
#define GPUGAUGE_RESULT_VARIATION_H

#include "result/describe.h"

/* Each parameter once, since the points need not all have the same ones. */
struct variation {
    struct varied {
        const struct parameter *first; /* in the results */
        bool differs;                  /* between the points that have it */
        bool is_fixed;                 /* all points have it, with one value */
        size_t points;
    } items[2 * MAX_PARAMETERS];
    size_t count;
};

/* Of the points that have the parameter `among`, or any if that is NULL. A result that could not
 * start has none. */
struct variation variation_of(const struct result *results, size_t count, const char *among);
/* NULL if no point has it. */
const struct varied *variation_find(const struct variation *variation, const char *name);
/* As describe_parameters, for the fixed ones. */
void describe_fixed(const struct variation *variation, char text[PARAMETERS_TEXT_SIZE]);
/* 0 for the same name and value. */
int parameter_order(const struct parameter *a, const struct parameter *b);

#endif
