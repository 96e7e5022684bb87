/* How a set of results ended. */
#ifndef GPUGAUGE_RESULT_OUTCOME_H
#define GPUGAUGE_RESULT_OUTCOME_H

#include "result/result.h"

/* Start from all zeroes. */
struct outcome {
    size_t statuses[STATUS_FAILED + 1];
    size_t ran, passed, unproven;
    /* Counter readings. One that differs fails nothing. */
    size_t agreeing, differing, disagreeing, unjudged;
};

void outcome_add(struct outcome *outcome, const struct result *results, size_t count);

/* A word for an outcome, and how good that is. */
struct judgement {
    const char *word;
    enum verdict grade;
};

struct judgement outcome_judge(const struct outcome *outcome);
/* Of the counter readings alone. */
enum verdict outcome_counter_grade(const struct outcome *outcome);

#endif
