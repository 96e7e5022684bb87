#include "device/amdgpu_records.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "device/backend.h"
#include "device/host_limits.h"
#include "device/kfd.h"
#include "device/sysfs.h"

/* Errors on a link are retried, and say nothing of the memory. */
static bool is_of_link(const char *path)
{
    const char *block = strrchr(path, '/');
    return strstr(block, "xgmi_wafl") || strstr(block, "pcie_bif");
}

/* Each block of the GPU has a file with the lines "ue: N" and "ce: N". The memory's also has
 * "de: N", for uncorrected errors whose data nothing has used yet. Newer drivers name some files
 * aca_BLOCK. False if a block did not answer. */
static bool add_errors(glob_t blocks, struct gpu_records *records)
{
    double *uncorrected = &records->values[RECORD_UNCORRECTED_ERRORS];
    double *corrected = &records->values[RECORD_CORRECTED_ERRORS];
    bool all_answered = true;
    for (size_t i = 0; i < blocks.gl_pathc; i++) {
        if (is_of_link(blocks.gl_pathv[i]))
            continue;
        const struct sysfs_file file = sysfs_read("%s", blocks.gl_pathv[i]);
        if (strncmp(file.text, "ue: ", strlen("ue: ")) != 0) {
            all_answered = false;
            continue;
        }
        *uncorrected = fmax(*uncorrected, 0) +
                       (double)(sysfs_property(&file, "ue:") + sysfs_property(&file, "de:"));
        *corrected = fmax(*corrected, 0) + (double)sysfs_property(&file, "ce:");
    }
    globfree(&blocks);
    return all_answered;
}

static void read_errors(const struct amdgpu_files *gpu, struct gpu_records *records)
{
    bool is_whole = add_errors(sysfs_find("%s/ras/*_err_count", gpu->folder), records);
    is_whole &= add_errors(sysfs_find("%s/ras/aca_*", gpu->folder), records);
    if (is_whole)
        return;
    /* A part of a sum can show that there are errors, but not that there are none or new ones. */
    records->values[RECORD_CORRECTED_ERRORS] = NAN;
    if (records->values[RECORD_UNCORRECTED_ERRORS] == 0)
        records->values[RECORD_UNCORRECTED_ERRORS] = NAN;
}

/* A line for each bad page ends with R (retired), P (pending) or F (it could not be retired). */
static void read_bad_pages(const struct amdgpu_files *gpu, struct gpu_records *records)
{
    char line[PATH_MAX];
    TEXT_SET(line, "%s/ras/gpu_vram_bad_pages", gpu->folder);
    FILE *stream = fopen(line, "re");
    if (!stream)
        return;
    bool pending = false;
    bool failed = false;
    while (fgets(line, sizeof line, stream)) {
        pending |= strstr(line, ": P") != NULL;
        failed |= strstr(line, ": F") != NULL;
    }
    if (!ferror(stream)) {
        records->values[RECORD_REMAP_PENDING] = pending;
        records->values[RECORD_REMAP_FAILED] = failed;
    }
    (void)fclose(stream);
}

void amdgpu_read_records(const char *root, const struct device *device, struct gpu_records *records)
{
    const struct amdgpu_files files = amdgpu_find(root, device->pci, 0);
    const struct amdgpu_files *gpu = &files;
    read_errors(gpu, records);
    read_bad_pages(gpu, records);
    /* From Linux 6.17 on, the MI300 has the count only in its firmware's table. */
    const double replays = amdgpu_read_metrics(gpu->folder).counts[AMDGPU_LINK_REPLAYS];
    records->values[RECORD_LINK_REPLAYS] =
        isnan(replays) ? sysfs_number("%s/pcie_replay_count", gpu->folder) : replays;
    records->not_kept[RECORD_LINK_REPLAYS] = device->geometry.is_integrated;
    records->not_kept[RECORD_SRAM_WORN] = records->not_kept[RECORD_NEEDS_RECOVERY] = true;
}

/* The runtime may leave out a GPU of another kind, such as the one in the CPU, and a container or
 * a scheduler may forbid one. Neither is lost. */
static bool is_lost(const char *root, const struct kfd_node *node, const struct device *listed,
                    size_t count)
{
    bool has_sibling = false;
    for (const struct device *device = listed; device < listed + count; device++) {
        if (strcasecmp(device->pci, node->pci) == 0)
            return false;
        has_sibling |= strcmp(device->geometry.architecture, node->target) == 0;
    }
    char render[PATH_MAX];
    TEXT_SET(render, "%s/dev/dri/renderD%" PRIu32, root, node->render_minor);
    return has_sibling && !node->partitioned && access(render, R_OK | W_OK) == 0;
}

size_t amdgpu_find_lost(const char *root, const struct device *listed, size_t count,
                        struct lost_gpu *lost, size_t capacity)
{
    if (host_masks_gpus() || host_limits_are_tight())
        return 0;
    struct kfd_node nodes[MAX_DEVICES];
    const size_t node_count = kfd_list(root, nodes, MAX_DEVICES);
    size_t found = 0;
    for (size_t i = 0; i < node_count && found < capacity; i++) {
        if (!is_lost(root, &nodes[i], listed, count))
            continue;
        struct lost_gpu *gpu = &lost[found++];
        TEXT_SET(gpu->device.name, "AMD %s", nodes[i].target);
        TEXT_SET(gpu->device.pci, "%s", nodes[i].pci);
        TEXT_SET(gpu->why, "the kernel lists it, but HIP cannot use it; see rocminfo, and "
                           "amdgpu's messages in the kernel log");
    }
    return found;
}
