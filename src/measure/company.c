#include "measure/company.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/clock.h"

/* A desktop's memory comes and goes in smaller steps. */
#define LEAST_GROWTH_BYTES (64 * MIB)
/* An idle H100's link carries 1 MB/s, and this much costs a copy of ours under 1%. */
#define MOST_IDLE_TRAFFIC 100e6
#define SECONDS_BETWEEN_LINK_LOOKS 0.1
/* A job that copies in bursts may rest during a look. */
#define SECONDS_THAT_TRAFFIC_COUNTS 0.5

struct company_watch company_watch_begin(const struct target *target)
{
    struct company_watch watch = {.target = target,
                                  .least = {.processes = UINT32_MAX, .bytes = UINT64_MAX},
                                  .looked_at = -INFINITY,
                                  .link_looked_at = -INFINITY};
    company_look(&watch, 0);
    return watch;
}

void company_look(struct company_watch *watch, double seconds)
{
    const struct target *target = watch->target;
    struct company now = {.processes = 0};
    if (!target || !target->backend->read_company || host_seconds() - watch->looked_at < seconds)
        return;
    watch->looked_at = host_seconds();
    watch->is_present = TRISTATE_UNKNOWN;
    if (!target->backend->read_company(&target->device, &now))
        return;
    watch->is_present = now.processes > 0 ? TRISTATE_YES : TRISTATE_NO;
    watch->least.processes = (uint32_t)smaller(watch->least.processes, now.processes);
    watch->least.bytes = smaller(watch->least.bytes, now.bytes);
    watch->has_grown |= now.processes > watch->least.processes ||
                        now.bytes - watch->least.bytes >= LEAST_GROWTH_BYTES;
}

/* Copy engines serve several processes at once, so the copies of another delay no ping. */
const char *company_link_suspicion(struct company_watch *watch, struct session *session)
{
    if (watch->is_present != TRISTATE_YES)
        return NULL;
    const struct backend *backend = watch->target->backend;
    if (host_seconds() - watch->link_looked_at >= SECONDS_BETWEEN_LINK_LOOKS) {
        const double traffic =
            backend->read_link_traffic ? backend->read_link_traffic(session) : NAN;
        watch->link_looked_at = host_seconds();
        /* A check goes on where the driver cannot tell: beside company, no slowness is a fault. */
        if (isnan(traffic) ? !watch->target->device.geometry.yields_to_jobs
                           : traffic > MOST_IDLE_TRAFFIC) {
            watch->link_shared_until = watch->link_looked_at + SECONDS_THAT_TRAFFIC_COUNTS;
            watch->link_suspicion =
                isnan(traffic)
                    ? "another process has the GPU open, and the driver cannot tell whether it "
                      "copies; stop it, or choose another GPU with --device"
                    : "another process is copying over the GPU's link; stop it, or choose another "
                      "GPU with --device";
        }
    }
    return host_seconds() < watch->link_shared_until ? watch->link_suspicion : NULL;
}
