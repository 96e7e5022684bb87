/* `gpugauge check` zeroes, copies and digests the same 16 MiB for every sample of a link. These
 * short cuts give the same memory and the same checksums as the emulator, in far less time. */
#ifndef GPUGAUGE_TESTS_BACKENDS_SHORTCUTS_H
#define GPUGAUGE_TESTS_BACKENDS_SHORTCUTS_H

#include "device/backend.h"

/* The emulator's table, changed so that whatever uses memory finds the short cuts' results. */
const struct backend *ready_for_shortcuts(const struct backend *emulator);

/* False for a step that is left to the emulator. */
bool take_shortcut(const struct step *step);

#endif
