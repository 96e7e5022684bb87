/* The verdicts of `gpugauge validate`, as a person reads them. */
#ifndef GPUGAUGE_TERMINAL_PROOF_TABLE_H
#define GPUGAUGE_TERMINAL_PROOF_TABLE_H

#include <stdio.h>

#include "result/proof.h"

/* A row for each group of counters, or with `lists_all` for each counter. Either way, it names
 * those that are not right. The proof must have a counter. */
void proof_print(FILE *stream, const struct proof *proof, bool lists_all);

#endif
