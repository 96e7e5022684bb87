/* Copies between the device and another place, with every byte that arrives verified. */
#ifndef GPUGAUGE_PLAN_LINK_H
#define GPUGAUGE_PLAN_LINK_H

#include "kernel/link.h"
#include "plan/plan.h"

enum way { INWARD, OUTWARD, BOTH_WAYS, WAY_COUNT };
enum copier { BY_ENGINE, BY_KERNEL };
extern const char *const copier_names[];

/* A GPU with one copy engine runs two copies in turn, and no balance makes them end together. */
#define MOST_BALANCE 2.0

/* A default size, long enough to hide the start of a copy. */
uint64_t link_usual_bytes(const struct geometry *geometry);

/* Declares the buffers OWN_END and FAR_END, for copies of `far_end.bytes`. */
void plan_link(struct plan *plan, struct buffer far_end);
/* `kernel` is built on kernel/link_copy.cuh, or is NULL for the GPU's copy engines. */
bool link_add_copy(struct plan *plan, struct variant *variant, enum way way, const char *kernel,
                   struct error *error);
uint64_t link_reference(const struct plan *plan, enum way way);

#endif
