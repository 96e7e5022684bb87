/* From a step to the kernel that it names, and whether it can be launched. */
#ifndef GPUGAUGE_BACKEND_LOOKUP_H
#define GPUGAUGE_BACKEND_LOOKUP_H

#include "device/backend.h"
#include "kernel/registry.h"

/* Every back end's `bind`. */
C_LINKAGE bool kernel_bind(const struct geometry *geometry, struct step *step, bool in_graph,
                           struct error *error);
/* How many of a step's blocks must run at once, since they can wait for each other. */
C_LINKAGE uint32_t blocks_together(const struct step *step);
C_LINKAGE bool blocks_fit(const struct step *step, struct occupancy occupancy, struct error *error);

#endif
