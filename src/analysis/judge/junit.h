/* The verdicts on counters as JUnit XML, which CI systems show as tests. */
#ifndef GPUGAUGE_ANALYSIS_JUDGE_JUNIT_H
#define GPUGAUGE_ANALYSIS_JUDGE_JUNIT_H

#include <stdio.h>

#include "result/proof.h"

/* A test for each counter, and one for each result that gave no readings to judge. Call it before
 * proof_record, after which a result's status repeats that of its counters. */
void junit_write(FILE *stream, const struct report *report, const struct proof *proof);

#endif
