#include "device/host_memory.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "device/sysfs.h"

/* The memory controller of each version of cgroups. A process's line in /proc/self/cgroup has
 * `label` before the path of its group. */
static const struct controller {
    const char *label, *mount, *limit, *usage, *idle_cache;
} controllers[] = {
    {"0::", "", "memory.max", "memory.current", "inactive_file"},
    {"0::", "", "memory.high", "memory.current", "inactive_file"},
    {":memory:", "/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
     "total_inactive_file"},
};

/* NAN where the group has no limit. */
static double room_in(const char *folder, const struct controller *controller)
{
    const struct sysfs_file statistics = sysfs_read("%s/memory.stat", folder);
    const double used = sysfs_number("%s/%s", folder, controller->usage) -
                        (double)sysfs_property(&statistics, controller->idle_cache);
    return sysfs_number("%s/%s", folder, controller->limit) - fmax(used, 0);
}

/* Each group above this process's own limits it too. A container may see its own as the top. */
static double room_in_groups(const char *root, const struct controller *controller)
{
    const struct sysfs_file groups = sysfs_read("%s/proc/self/cgroup", root);
    const char *line = strstr(groups.text, controller->label);
    if (!line)
        return NAN;
    line += strlen(controller->label);
    char group[PATH_MAX];
    TEXT_SET(group, "%.*s/", (int)strcspn(line, "\n"), line);
    double room = NAN;
    for (char *slash = strrchr(group, '/'); slash; slash = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *slash = '\0';
        TEXT_SET(folder, "%s/sys/fs/cgroup%s%s", root, controller->mount, group);
        room = fmin(room, room_in(folder, controller));
    }
    return room;
}

uint64_t host_memory_free_bytes(const char *root, const struct geometry *geometry,
                                uint64_t runtime_free_bytes)
{
    if (!geometry->is_integrated)
        return runtime_free_bytes;
    const struct sysfs_file host = sysfs_read("%s/proc/meminfo", root);
    if (!strstr(host.text, "MemAvailable:"))
        return runtime_free_bytes;
    double spare = (double)(sysfs_property(&host, "MemAvailable:") * KIB);
    for (size_t i = 0; i < COUNT_OF(controllers); i++)
        spare = fmin(spare, room_in_groups(root, &controllers[i]));
    const uint64_t share = (uint64_t)fmax(spare, 0) / larger(geometry->host_sharers, 1);
    /* AMD's figure is a limit of the driver, whatever the host uses. NVIDIA's is the host's
     * MemFree, which leaves out the page cache that the kernel would give up. */
    return smaller(share,
                   geometry->vendor == VENDOR_NVIDIA ? geometry->memory_bytes : runtime_free_bytes);
}
