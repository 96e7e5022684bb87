/* What a sweep has shown, in sentences. The benchmark writes them where it makes its findings. */
#ifndef GPUGAUGE_RESULT_CONCLUSION_H
#define GPUGAUGE_RESULT_CONCLUSION_H

#include "result/describe.h"

/* Adds a sentence to the result's conclusion. The first of a sweep must make sense alone. */
void result_conclude(struct result *result, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Whether the conclusion stands for that finding, wherever it is shown. */
bool conclusion_tells(const struct result *result, const struct finding *finding);
/* The conclusions of one sweep, as a paragraph; empty if it has none. */
struct sentence describe_conclusions(const struct result *results, size_t count);
/* Their first sentence, for where there is little room. */
struct sentence describe_main_conclusion(const struct result *results, size_t count);

#endif
