/* Real architectures' warps, banks and lines, with caches small enough for a CPU to overflow. */
#include "backend/emulator/devices.h"

#include "backend/emulator/machine.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "device/architecture.h"
#include "device/targets.h"

static void scale_down(struct device *device)
{
    struct geometry *geometry = &device->geometry;
    TEXT_SET(device->name, "emulated %s", geometry->architecture);
    geometry->emulated = true;
    geometry->units = 2;
    geometry->max_block_threads = MAX_BLOCK_THREADS;
    geometry->max_unit_threads = 256;
    geometry->shared_bytes = geometry->vendor == VENDOR_NVIDIA ? MAX_SHARED_BYTES : 64 * KIB;
    geometry->l1_bytes = 8 * KIB;
    geometry->l2_bytes = 128 * KIB;
    geometry->l3_bytes = geometry->l3_bytes > 0 ? 2 * geometry->l2_bytes : 0;
    geometry->last_level_bytes = larger(geometry->l2_bytes, geometry->l3_bytes);
    geometry->persisting_bytes = geometry->vendor == VENDOR_NVIDIA ? geometry->l2_bytes / 2 : 0;
    geometry->memory_bytes = sizeof(void *) > 4 ? 8 * GIB : GIB;
    geometry->sample_cycles = 1024;
    /* The model has none of these doubts. */
    geometry->merges_l2_reads = false;
    geometry->only_word_loads_known = false;
    geometry->background_bytes = geometry->refetched_bytes = 0;
}

bool emulator_list(struct device devices[MAX_DEVICES], size_t *count, struct error *error)
{
    (void)error;
    devices[0] = (struct device){.geometry.warp = 32};
    nvidia_complete_geometry(&devices[0].geometry, 90, 0);
    for (*count = 1; amd_target_at(*count - 1); (*count)++) {
        devices[*count] = (struct device){.index = (uint32_t)*count};
        amd_complete_geometry(&devices[*count].geometry, amd_target_at(*count - 1)->name);
    }
    for (size_t i = 0; i < *count; i++)
        scale_down(&devices[i]);
    return true;
}
