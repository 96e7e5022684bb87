/* The times and clocks that the scripted back end pretends. */
#ifndef GPUGAUGE_TESTS_BACKENDS_SCRIPT_H
#define GPUGAUGE_TESTS_BACKENDS_SCRIPT_H

#include "device/backend.h"
#include "words.h"

/* Undisturbed, a provoked kernel takes 4 ms and any other 1 ms, at 1 GHz. */
struct timing scripted_timing(const struct step *launch, uint64_t number);
uint32_t scripted_throttle(void);
/* What the kernel's own clock readings add up to, for 256 loads. */
uint64_t scripted_cycles(const struct geometry *geometry, struct sequence sequence);

#endif
