#include "fake_system.h"

#include <check.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

#define NODE "/sys/class/kfd/kfd/topology/nodes/%" PRIu32

static char folder[PATH_MAX];

void fake_system_begin(void)
{
    const char *temporary = getenv("TMPDIR");
    TEXT_SET(folder, "%s/gpugauge-XXXXXX", temporary ? temporary : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    unsetenv("ROCR_VISIBLE_DEVICES");
    unsetenv("HIP_VISIBLE_DEVICES");
    unsetenv("CUDA_VISIBLE_DEVICES");
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
    (void)file;
    (void)type;
    (void)place;
    return remove(path);
}

void fake_system_end(void)
{
    ck_assert_int_eq(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

static FILE *create(const char *path)
{
    char whole[PATH_MAX];
    TEXT_SET(whole, ROOT "%s", path);
    for (char *slash = strchr(whole, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(whole, S_IRWXU | S_IRWXG | S_IRWXO);
        *slash = '/';
    }
    FILE *file = fopen(whole, "w");
    ck_assert_ptr_nonnull(file);
    return file;
}

void put_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = create(path);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

void put_file(const char *path, const char *format, ...)
{
    FILE *file = create(path);
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
    (void)fputc('\n', file);
    ck_assert_int_eq(fclose(file), 0);
}

void put_node(struct fake_node node)
{
    const uint32_t simds = node.warp == 32 ? 2 : 4;
    char path[PATH_MAX];
    TEXT_SET(path, NODE "/gpu_id", node.number);
    put_file(path, "%" PRIu32, GPU_ID + node.number - 2);
    TEXT_SET(path, NODE "/properties", node.number);
    put_file(path,
             "cpu_cores_count 0\nsimd_count %" PRIu32 "\nmax_waves_per_simd %" PRIu32
             "\nwave_front_size %" PRIu32 "\nsimd_per_cu %" PRIu32 "\ngfx_target_version %" PRIu32
             "\nlocation_id %" PRIu32 "\ndomain 0\ndrm_render_minor 128\n"
             "unique_id 18364758544493064720\nnum_xcc %" PRIu32 "\ndevice_id %" PRIu32,
             node.units * simds, 32 / simds, node.warp, simds, node.version, node.location,
             node.dies, node.device_id);
}

void put_caches(uint32_t node, unsigned count, unsigned level, unsigned kib, unsigned type)
{
    static unsigned next;
    while (count-- > 0) {
        char path[PATH_MAX];
        TEXT_SET(path, NODE "/caches/%u/properties", node, next++);
        put_file(path, "level %u\ncache_line_size 0\nsize %u\ntype %u\nsibling_map 1,0", level, kib,
                 type);
    }
}

void put_process(unsigned pid, uint32_t gpu_id, int occupancy)
{
    char path[PATH_MAX];
    TEXT_SET(path, "/sys/class/kfd/kfd/proc/%u/queues/0/gpuid", pid);
    put_file(path, "%" PRIu32, gpu_id);
    TEXT_SET(path, "/sys/class/kfd/kfd/proc/%u/stats_%" PRIu32 "/cu_occupancy", pid, gpu_id);
    if (occupancy >= 0)
        put_file(path, "%d", occupancy);
}
