/* Finds other work on an AMD GPU. Processes run side by side there, so it delays no event, and must
 * be looked for while this process has nothing running. Changes no setting. */
#ifndef GPUGAUGE_DEVICE_AMDGPU_NEIGHBOURS_H
#define GPUGAUGE_DEVICE_AMDGPU_NEIGHBOURS_H

#include "device/amdgpu_state.h"
#include "device/backend.h"
#include "device/kfd.h"

struct amdgpu_watch {
    struct amdgpu_files gpu;
    bool has_display;
    double standing_load; /* when the watch began */

    /* The GPU's status register tells whether any shader runs. */
    int render_node; /* through which it is read, or -1 */
    bool seen_idle;  /* only then is it known to work */
    double load_before, recent_load;

    double launched_at, shared_until; /* in host seconds */
};

/* Waits up to `patience` seconds for earlier load to fade. Call it before this process has queues
 * on the GPU: on RDNA, idle ones can count as load. */
struct amdgpu_watch amdgpu_watch_begin(struct amdgpu_files gpu, const struct kfd_node *node,
                                       double patience);
void amdgpu_watch_end(struct amdgpu_watch *watch);

/* As `read_company` in struct backend, but this process need not have the GPU open. */
bool amdgpu_read_company(const char *root, const char *pci, bool has_it_open,
                         struct company *company);

/* Call these around each timed sequence. The second sets `lost_seconds` and `suspicion`. */
void amdgpu_watch_before(struct amdgpu_watch *watch);
void amdgpu_watch_after(struct amdgpu_watch *watch, struct timing *timing);

#endif
