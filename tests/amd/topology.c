/* Geometry from KFD topologies shaped like those of real machines, and why no GPU is found. */
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "device/architecture.h"
#include "device/kfd.h"
#include "fake_system.h"
#include "planning.h"
#include "suite.h"

static struct kfd_node node;

/* `reported` is what HIP says. */
static struct geometry geometry_at(const char *pci, struct geometry reported)
{
    ck_assert(kfd_find(ROOT, pci, &node));
    kfd_fill_geometry(ROOT, &node, &reported);
    amd_complete_geometry(&reported, node.target);
    return reported;
}

START_TEST(partitions_differ_in_the_function)
{
    put_node((struct fake_node){0, 0, 0, 0, 64, 0, 0});
    put_node((struct fake_node){2, CARD_LOCATION, 90402, 20, 64, 1, 0});
    put_node((struct fake_node){3, CARD_LOCATION + 1, 90402, 19, 64, 1, 0});
    put_node((struct fake_node){10, 0x8000, 90402, 304, 64, 8, 0});
    put_caches(3, 1, 2, 4096, DATA_CACHE);
    put_caches(3, 1, 3, 65536, DATA_CACHE);
    const struct geometry part = geometry_at("0000:0a:00.1", (struct geometry){.warp = 64});
    ck_assert_uint_eq(node.gpu_id, GPU_ID + 1);
    ck_assert(node.partitioned && part.known);
    ck_assert_str_eq(part.architecture, "gfx942");
    ck_assert_uint_eq(part.units, 19);
    ck_assert_uint_eq(part.last_level_bytes, 64 * MIB);
    ck_assert(kfd_find(ROOT, "0000:0a:00.0", &node) && node.partitioned);

    /* Newer runtimes add up the L2s of all XCDs. */
    const struct geometry whole =
        geometry_at("0000:80:00.0", (struct geometry){.l2_bytes = 32 * MIB});
    ck_assert(!node.partitioned);
    ck_assert_uint_eq(whole.l2_bytes, 4 * MIB);
    ck_assert_uint_eq(whole.last_level_bytes, 256 * MIB);
    put_file("/sys/bus/pci/drivers/amdgpu/0000:80:00.0/current_compute_partition", "DPX");
    ck_assert(kfd_find(ROOT, "0000:80:00.0", &node) && node.partitioned);
    ck_assert(!kfd_find(ROOT, "0001:80:00.0", &node));
    ck_assert(!kfd_find(ROOT, "0000:00:00.0", &node));
}
END_TEST

START_TEST(known_targets_outlast_missing_and_wrong_sizes)
{
    put_node((struct fake_node){2, 0x6300, 90010, 104, 64, 1, 0});
    const struct geometry silent = geometry_at("0000:63:00.0", (struct geometry){.l2_bytes = 0});
    ck_assert_str_eq(silent.architecture, "gfx90a");
    ck_assert_uint_eq(silent.l1_bytes, 16 * KIB);
    ck_assert_uint_eq(silent.last_level_bytes, 8 * MIB);

    put_node((struct fake_node){2, 0x6300, 90006, 60, 64, 1, 0});
    put_caches(2, 1, 2, 8192, DATA_CACHE);
    const struct geometry wrong = geometry_at("0000:63:00.0", (struct geometry){.l2_bytes = 0});
    ck_assert_uint_eq(wrong.l2_bytes, 4 * MIB);
    ck_assert_uint_eq(wrong.last_level_bytes, 4 * MIB);
}
END_TEST

START_TEST(rdna_is_counted_in_compute_units)
{
    const struct geometry by_hip = {.units = 42, .warp = 32, .max_unit_threads = 2048};
    put_node((struct fake_node){2, CARD_LOCATION, 110000, 84, 32, 1, 0});
    put_caches(2, 1, 3, 81920, DATA_CACHE);
    const struct geometry by_kernel = geometry_at("0000:0a:00.0", by_hip);
    ck_assert_uint_eq(by_kernel.units, 84);
    ck_assert_uint_eq(by_kernel.max_unit_threads, 1024);
    ck_assert_uint_eq(by_kernel.l3_bytes, 80 * MIB);

    struct geometry alone = by_hip;
    amd_complete_geometry(&alone, "gfx1100");
    ck_assert_uint_eq(alone.units, 84);
    ck_assert_uint_eq(alone.max_unit_threads, 1024);
    ck_assert_uint_eq(alone.l3_bytes, 96 * MIB);
}
END_TEST

START_TEST(an_unknown_target_takes_what_is_listed)
{
    put_node((struct fake_node){2, CARD_LOCATION, 130001, 8, 32, 2, 0});
    put_caches(2, 2, 1, 256, DATA_CACHE);
    put_caches(2, 8, 1, 64, DATA_CACHE);
    put_caches(2, 4, 1, 16, DATA_CACHE);
    put_caches(2, 9, 1, 32, INSTRUCTION_CACHE);
    const struct geometry unlisted = geometry_at("0000:0a:00.0", (struct geometry){.warp = 32});
    ck_assert_uint_eq(unlisted.last_level_bytes, 256 * MIB);

    put_caches(2, 1, 2, 16384, DATA_CACHE);
    const struct geometry listed = geometry_at("0000:0a:00.0", (struct geometry){.warp = 32});
    ck_assert(!listed.known);
    ck_assert_str_eq(listed.architecture, "gfx1301");
    ck_assert_uint_eq(listed.l1_bytes, 64 * KIB);
    ck_assert_uint_eq(listed.l2_bytes, 16 * MIB);
    ck_assert_uint_eq(listed.last_level_bytes, 32 * MIB);
    ck_assert_double_eq(amd_pin_bandwidth(&listed, 1e9, 256), 0);
}
END_TEST

static void assert_explained(enum exit_status status, const char *part)
{
    struct error error;
    ck_assert(!kfd_explain_no_gpu(ROOT, &error));
    assert_holds(error.message, part);
    ck_assert_int_eq(error.status, status);
    ck_assert_int_eq(error.culprit, CULPRIT_OTHER);
}

START_TEST(an_absent_gpu_is_told_from_an_unusable_one)
{
    assert_explained(EXIT_NO_GPU, "lists no GPU");
    put_node((struct fake_node){2, CARD_LOCATION, 90010, 104, 64, 1, 0});
    assert_explained(EXIT_NO_GPU, "/dev/kfd is missing");
    put_file("/dev/kfd", "%s", "");
    assert_explained(EXIT_NO_GPU, "/dev/dri/renderD128 is missing");
    put_file("/dev/dri/renderD128", "%s", "");
    assert_explained(EXIT_CANNOT_RUN, "GPU at 0000:0a:00.0 that HIP cannot use");
    setenv("CUDA_VISIBLE_DEVICES", "7", 1);
    assert_explained(EXIT_CANNOT_RUN, "check CUDA_VISIBLE_DEVICES=7");
    setenv("ROCR_VISIBLE_DEVICES", "", 1);
    assert_explained(EXIT_NO_GPU, "ROCR_VISIBLE_DEVICES hides");
}
END_TEST

START_TEST(a_low_limit_is_named)
{
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &usual), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){12, usual.rlim_max}), 0);
    struct error error = {.message = "failed"};
    kfd_add_advice(&error);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_holds(error.message, "only 12 files");
}
END_TEST

START_TEST(an_apu_is_known_without_hips_flag)
{
    put_node((struct fake_node){2, CARD_LOCATION, 110003, 12, 32, 1, 0x15bf});
    put_node((struct fake_node){3, 0x0b00, 90402, 304, 64, 8, 0x74a1});
    for (uint32_t i = 0; i < 4; i++)
        put_node((struct fake_node){4 + i, 0x1000 + (i << 8), 90402, 228, 64, 6, 0x74a0});
    const struct geometry radeon = geometry_at("0000:0a:00.0", (struct geometry){.warp = 32});
    const struct geometry mi300x = geometry_at("0000:0b:00.0", (struct geometry){.warp = 64});
    const struct geometry mi300a = geometry_at("0000:12:00.0", (struct geometry){.warp = 64});
    ck_assert(radeon.is_integrated && radeon.host_sharers == 1);
    ck_assert(!mi300x.is_integrated);
    ck_assert(mi300a.is_integrated && mi300a.host_sharers == 4);
}
END_TEST

START_TEST(a_closed_driver_names_its_group)
{
    enum { DAEMON = 1, NOBODY = 65534 };
    put_node((struct fake_node){2, CARD_LOCATION, 90010, 104, 64, 1, 0});
    put_file("/dev/kfd", "%s", "");
    /* Closed to its owner and to others. Root must become one of the latter. */
    ck_assert_int_eq(chmod(ROOT "/dev/kfd", S_IRGRP | S_IWGRP), 0);
    const bool is_root = geteuid() == 0;
    if (is_root && (chmod(".", S_IRWXU | S_IXGRP | S_IXOTH) != 0 ||
                    chown(ROOT "/dev/kfd", 0, DAEMON) != 0 || seteuid(NOBODY) != 0))
        return;
    struct stat file;
    ck_assert_int_eq(stat(ROOT "/dev/kfd", &file), 0);
    /* fakeroot and some file systems ignore the mode. */
    if (faccessat(AT_FDCWD, ROOT "/dev/kfd", R_OK, AT_EACCESS) != 0) {
        struct error error;
        ck_assert(!kfd_explain_no_gpu(ROOT, &error));
        ck_assert_int_eq(error.status, EXIT_CANNOT_RUN);
        const struct group *group = getgrgid(file.st_gid);
        assert_holds(error.message, group && file.st_gid != 0 ? group->gr_name : "--group-add");
    }
    ck_assert(!is_root || seteuid(0) == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, fake_system_begin, fake_system_end);
    tcase_add_test(tests, partitions_differ_in_the_function);
    tcase_add_test(tests, known_targets_outlast_missing_and_wrong_sizes);
    tcase_add_test(tests, rdna_is_counted_in_compute_units);
    tcase_add_test(tests, an_unknown_target_takes_what_is_listed);
    tcase_add_test(tests, an_absent_gpu_is_told_from_an_unusable_one);
    tcase_add_test(tests, a_low_limit_is_named);
    tcase_add_test(tests, an_apu_is_known_without_hips_flag);
    tcase_add_test(tests, a_closed_driver_names_its_group);
}
