/* The driver's accounts in /proc/PID/fdinfo are of no use here: they leave out compute queues, and
 * those of other users and other containers cannot be read. */
#include "device/amdgpu_neighbours.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/text.h"
#include "device/sysfs.h"

/* A desktop takes a short turn every frame. Most launches that are shorter than half a frame miss
 * these turns, so their median is right. */
#define DESKTOP_LOAD 0.1
#define HALF_A_FRAME 0.008
/* A look at the other processes can fall between two of their kernels. */
#define SECONDS_OF_SUSPICION 0.25

enum { READINGS_PER_LOOK = 8, LOOKS_REMEMBERED = 32 };

/* DRM_IOCTL_AMDGPU_INFO with AMDGPU_INFO_READ_MMR_REG, which any user of the GPU may call. Its
 * header is part of libdrm, which a cluster node need not have. */
struct register_query {
    uint64_t answer_address;
    uint32_t answer_bytes, kind;
    uint32_t word_offset, count, instance, flags;
};
#define ASK_AMDGPU _IOW('d', 0x45, struct register_query)
/* GRBM_STATUS, and its bit SPI_BUSY. The bit for the whole GPU is set by idle queues too. */
enum { READ_REGISTERS = 0x15, STATUS_REGISTER = 0x2004, SHADERS_BUSY = 1 << 22 };

static double standing_load(const struct amdgpu_files *gpu, double patience)
{
    /* The reading is a running average, in which a program that has just ended lingers. */
    const struct timespec pause = {0, 10000000};
    const double deadline = host_seconds() + patience;
    for (;;) {
        const double load = sysfs_number("%s/gpu_busy_percent", gpu->folder) / 100;
        if (isnan(load) || load <= DESKTOP_LOAD || load > 1)
            return 0;
        if (host_seconds() >= deadline)
            return load;
        nanosleep(&pause, NULL);
    }
}

static bool has_display(const struct amdgpu_files *gpu)
{
    glob_t outputs = sysfs_find("%s/drm/card*/card*/enabled", gpu->folder);
    bool found = false;
    for (size_t i = 0; !found && i < outputs.gl_pathc; i++)
        found = strcmp(sysfs_read("%s", outputs.gl_pathv[i]).text, "enabled") == 0;
    globfree(&outputs);
    return found;
}

struct amdgpu_watch amdgpu_watch_begin(struct amdgpu_files gpu, const struct kfd_node *node,
                                       double patience)
{
    char path[PATH_MAX];
    TEXT_SET(path, "%s/dev/dri/renderD%" PRIu32, gpu.root, node->render_minor);
    return (struct amdgpu_watch){
        .gpu = gpu,
        .has_display = has_display(&gpu),
        .standing_load = standing_load(&gpu, patience),
        /* The register is that of the first die, which may belong to another partition. */
        .render_node = node->partitioned ? -1 : open(path, O_RDWR | O_CLOEXEC),
    };
}

void amdgpu_watch_end(struct amdgpu_watch *watch)
{
    if (watch->render_node >= 0)
        (void)close(watch->render_node);
    watch->render_node = -1;
}

/* The share of a few readings in which some shader ran, for any process, graphics included. NAN
 * where that cannot be told. */
static double look_at_shaders(struct amdgpu_watch *watch)
{
    unsigned busy = 0;
    for (unsigned i = 0; i < READINGS_PER_LOOK; i++) {
        uint32_t status = 0;
        struct register_query query = {
            .answer_address = (uintptr_t)&status,
            .answer_bytes = sizeof status,
            .kind = READ_REGISTERS,
            .word_offset = STATUS_REGISTER,
            .count = 1,
            .instance = UINT32_MAX, /* no single shader engine */
        };
        /* Some bits are set on an idle GPU, so 0 is no reading. */
        if (watch->render_node < 0 || ioctl(watch->render_node, ASK_AMDGPU, &query) != 0 ||
            status == 0)
            return NAN;
        busy += (status & SHADERS_BUSY) != 0;
    }
    watch->seen_idle |= busy < READINGS_PER_LOOK;
    if (!watch->seen_idle)
        return NAN;
    const double load = (double)busy / READINGS_PER_LOOK;
    watch->recent_load += (load - watch->recent_load) / LOOKS_REMEMBERED;
    return load;
}

static bool has_queue_on(const char *process, uint32_t gpu_id)
{
    glob_t queues = sysfs_find("%s/queues/*/gpuid", process);
    bool found = false;
    for (size_t i = 0; !found && i < queues.gl_pathc; i++)
        found = sysfs_number("%s", queues.gl_pathv[i]) == gpu_id;
    globfree(&queues);
    return found;
}

bool amdgpu_read_company(const char *root, const char *pci, bool has_it_open,
                         struct company *company)
{
    /* A runtime that starts opens every GPU, but takes little memory of those that it leaves
     * idle. So do the processes that check the other GPUs. */
    const uint64_t least_bytes = 64 * MIB;
    struct kfd_node node;
    if (!kfd_find(root, pci, &node))
        return false;
    *company = (struct company){.processes = 0};
    uint64_t largest = 0;
    double own = NAN;
    glob_t processes = sysfs_find("%s/sys/class/kfd/kfd/proc/*", root);
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        const char *process = processes.gl_pathv[i];
        const double bytes = fmax(sysfs_number("%s/vram_%" PRIu32, process, node.gpu_id), 0);
        if (bytes < (double)least_bytes && !has_queue_on(process, node.gpu_id))
            continue;
        company->processes++;
        company->bytes += (uint64_t)bytes;
        largest = larger(largest, (uint64_t)bytes);
        if (strtol(strrchr(process, '/') + 1, NULL, 10) == getpid())
            own = bytes;
    }
    globfree(&processes);
    if (!has_it_open)
        return true;
    /* A list without this process is not whole. */
    if (company->processes == 0)
        return false;
    /* In a container the driver's process numbers are not ours, so any of them may be this one. */
    company->processes--;
    company->bytes -= isnan(own) ? largest : (uint64_t)own;
    return true;
}

/* Whether another process runs a compute kernel, which only some families can tell. In a container
 * the driver's process numbers are not ours, so this process is known only as one of the count. */
static enum tristate others_compute(const struct amdgpu_files *gpu)
{
    size_t count = 0;
    enum tristate running = TRISTATE_UNKNOWN;
    glob_t processes = sysfs_find("%s/sys/class/kfd/kfd/proc/*", gpu->root);
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        const char *process = processes.gl_pathv[i];
        if (!has_queue_on(process, gpu->gpu_id))
            continue;
        count++;
        const double units =
            sysfs_number("%s/stats_%" PRIu32 "/cu_occupancy", process, gpu->gpu_id);
        if (!isnan(units) && running != TRISTATE_YES)
            running = units > 0 ? TRISTATE_YES : TRISTATE_NO;
    }
    globfree(&processes);
    return count > 1 ? running : TRISTATE_NO;
}

void amdgpu_watch_before(struct amdgpu_watch *watch)
{
    watch->load_before = look_at_shaders(watch);
    watch->launched_at = host_seconds();
}

void amdgpu_watch_after(struct amdgpu_watch *watch, struct timing *timing)
{
    const double load_after = look_at_shaders(watch);
    const enum tristate computing = others_compute(&watch->gpu);
    if (computing == TRISTATE_YES)
        watch->shared_until = host_seconds() + SECONDS_OF_SUSPICION;

    double share = fmax(watch->standing_load, fmax(watch->load_before, load_after));
    if (watch->recent_load > DESKTOP_LOAD || timing->seconds > HALF_A_FRAME)
        share = fmax(share, watch->recent_load);
    timing->lost_seconds = timing->seconds * (watch->launched_at < watch->shared_until ? 1 : share);

    timing->suspicion = NULL;
    if (isnan(load_after) && computing == TRISTATE_UNKNOWN)
        timing->suspicion = "another process has the GPU open, and the driver cannot tell whether "
                            "it is at work; stop it, or choose another GPU with --device";
    else if (isnan(load_after) && watch->has_display)
        timing->suspicion = "the GPU drives a display, and the driver cannot tell whether another "
                            "process is drawing; turn the display off, or choose another GPU with "
                            "--device";
}
