/* Of two copies that start together, the slower one ends alone, and that time says nothing about
 * both ways at once. So less of it is timed, until both end together. The figure is still the bytes
 * that moved over the time that they took, so no balance can flatter it. */
#ifndef GPUGAUGE_MEASURE_BALANCE_H
#define GPUGAUGE_MEASURE_BALANCE_H

#include "measure/experiment.h"

/* Adjusts the balance of the trial's variant, if it has one. */
bool balance_queues(struct experiment *experiment, const struct trial *trial, struct error *error);

#endif
