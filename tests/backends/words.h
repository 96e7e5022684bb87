/* $SCRIPT is a list of words, such as "neighbour refused corrupt=7". Those after "gpu3:" hold for
 * that GPU alone. A word that is not known fails the test. */
#ifndef GPUGAUGE_TESTS_BACKENDS_WORDS_H
#define GPUGAUGE_TESTS_BACKENDS_WORDS_H

#include <stdint.h>

#include "base/error.h"

/* Fails for a word that is not known. */
bool script_check(struct error *error);
/* Each GPU of a check has a process of its own, which learns here which GPU that is. */
void script_choose_gpu(uint32_t index);

bool scripted(const char *word);
/* The N of "word=N", or 0. */
uint64_t scripted_number(const char *word);
/* Whether this is the timed launch that $SCRIPT names, as in "corrupt=7". They count from 1. */
bool scripted_at(const char *word, uint64_t launch);

#endif
