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

/* The copies that one sample makes in each direction, one after another. */
struct copy_row {
    uint64_t copy_bytes;
    uint32_t copies;
};

/* A row that shows the bandwidth of such copies to and from a place. */
struct copy_row link_row(const struct geometry *geometry, uint64_t copy_bytes, enum copier copier,
                         enum place far_end);

/* Declares the buffers OWN_END and FAR_END. The size of `far_end` follows from the row. */
void plan_link(struct plan *plan, struct buffer far_end, struct copy_row row);
/* `kernel` is built on kernel/link_copy.cuh, or is NULL for the GPU's copy engines. */
bool link_add_copy(struct plan *plan, struct variant *variant, struct copy_row row, enum way way,
                   const char *kernel, struct error *error);
uint64_t link_reference(const struct plan *plan, enum way way);

#endif
