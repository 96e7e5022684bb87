/* Other work on an AMD GPU, with a fake sysfs and a fake status register. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "device/amdgpu_neighbours.h"
#include "fake_system.h"
#include "measure/disturbance.h"
#include "planning.h"
#include "suite.h"

/* GRBM_STATUS: at rest, with idle queues (GUI_ACTIVE and CP_BUSY), and with shaders (SPI_BUSY). */
#define AT_REST 0x00003028U
#define IDLE_QUEUES 0xa0003028U
#define SHADERS 0xa0403028U

static uint32_t status;
static bool refuses;
static struct amdgpu_watch watch;

/* Stands in for the C library's. The request is spelled as amdgpu_drm.h lays it out. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int ioctl(int file, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    const char *query = va_arg(arguments, const char *);
    va_end(arguments);
    uint64_t address = 0;
    uint32_t words[6];
    memcpy(&address, query, sizeof address);
    memcpy(words, query + sizeof address, sizeof words);
    const uint32_t expected[6] = {4, 0x15, 0x8010 / 4, 1, 0xffffffff, 0};
    ck_assert_int_ne(fcntl(file, F_GETFD), -1);
    ck_assert_uint_eq(request, _IOW('d', 0x40 + 0x05, char[32]));
    ck_assert_mem_eq(words, expected, sizeof words);
    if (refuses) {
        errno = EFAULT;
        return -1;
    }
    *(uint32_t *)(uintptr_t)address = status; /* NOLINT(performance-no-int-to-ptr) */
    return 0;
}

static void set_up(void)
{
    fake_system_begin();
    put_file("/dev/dri/renderD128", "%s", "");
    put_process(100, GPU_ID, -1); /* this one */
    status = IDLE_QUEUES;
    refuses = false;
}

static void begin(bool partitioned)
{
    const struct kfd_node node = {.render_minor = 128, .partitioned = partitioned};
    watch = amdgpu_watch_begin(amdgpu_find(ROOT, "0000:0a:00.0", GPU_ID), &node, 0.02);
}

static void tear_down(void)
{
    const int file = watch.render_node;
    amdgpu_watch_end(&watch);
    ck_assert_int_eq(fcntl(file, F_GETFD), -1);
    fake_system_end();
}

static struct timing launch(double seconds, uint32_t status_before, uint32_t status_after)
{
    struct timing timing = {.seconds = seconds, .clock_before_hz = 1, .clock_after_hz = 1};
    status = status_before;
    amdgpu_watch_before(&watch);
    status = status_after;
    amdgpu_watch_after(&watch, &timing);
    return timing;
}

static bool is_kept(double seconds, uint32_t status_before, uint32_t status_after)
{
    const struct sample sample = {.timing = launch(seconds, status_before, status_after)};
    return sample_disturbance(&sample, 1) == DISTURBANCE_COUNT;
}

/* Of 100 launches, while shaders run at every `period`th look. */
static unsigned kept_beside(double seconds, unsigned period)
{
    unsigned kept = 0;
    for (unsigned look = 0; look < 400; look += 2) {
        const bool clean = is_kept(seconds, look % period == 0 ? SHADERS : IDLE_QUEUES,
                                   (look + 1) % period == 0 ? SHADERS : IDLE_QUEUES);
        kept += clean && look >= 200;
    }
    return kept;
}

START_TEST(an_idle_process_is_harmless_until_it_wakes)
{
    put_process(200, GPU_ID, -1);
    begin(false);
    ck_assert(is_kept(1e-3, AT_REST, IDLE_QUEUES));
    ck_assert(!is_kept(1e-3, IDLE_QUEUES, SHADERS));
    ck_assert(!is_kept(1e-3, SHADERS, IDLE_QUEUES));
    ck_assert(is_kept(1e-3, IDLE_QUEUES, IDLE_QUEUES));
}
END_TEST

START_TEST(a_game_that_starts_spoils_the_launches_between_its_frames_too)
{
    begin(false);
    ck_assert(is_kept(1e-3, AT_REST, AT_REST));
    ck_assert_uint_eq(kept_beside(1e-3, 4), 0);
    /* It ends. */
    ck_assert_uint_eq(kept_beside(1e-3, 1000), 100);
}
END_TEST

START_TEST(a_desktop_spoils_only_the_short_launches_that_it_touches)
{
    put_file(CARD "/drm/card0/card0-DP-1/enabled", "enabled");
    put_file(CARD "/gpu_busy_percent", "5");
    begin(false);
    ck_assert_uint_eq(kept_beside(1e-3, 20), 90);
    /* Each long launch would be 5% too long. */
    ck_assert_uint_eq(kept_beside(50e-3, 20), 0);
}
END_TEST

START_TEST(a_gpu_that_was_busy_already_is_disturbed)
{
    put_file(CARD "/gpu_busy_percent", "50");
    begin(false);
    ck_assert_double_eq(launch(1, AT_REST, AT_REST).lost_seconds, 0.5);
}
END_TEST

/* The register is refused, reads as nothing, reads as all ones, or is another partition's. */
static uint32_t begin_without_register(int how)
{
    static const uint32_t readings[] = {AT_REST, 0, UINT32_MAX, AT_REST};
    refuses = how == 0;
    begin(how == 3);
    return readings[how];
}

START_TEST(without_the_register_another_process_cannot_be_ruled_out)
{
    put_file(CARD "/drm/card0/card0-DP-1/enabled", "disabled");
    put_process(300, GPU_ID + 1, -1);
    const uint32_t reading = begin_without_register(_i);
    ck_assert(is_kept(1e-3, reading, reading));
    put_process(200, GPU_ID, -1);
    ck_assert(!is_kept(1e-3, reading, reading));
    assert_holds(launch(1e-3, reading, reading).suspicion, "has the GPU open");
}
END_TEST

START_TEST(without_the_register_a_display_cannot_be_ruled_out)
{
    put_file(CARD "/drm/card0/card0-DP-1/enabled", "disabled");
    put_file(CARD "/drm/card0/card0-DP-2/enabled", "enabled");
    const uint32_t reading = begin_without_register(_i);
    assert_holds(launch(1e-3, reading, reading).suspicion, "drives a display");
}
END_TEST

START_TEST(a_partition_goes_by_the_waves_of_its_own_processes)
{
    put_process(200, GPU_ID, 0);
    put_process(300, GPU_ID + 1, 38);
    begin(true);
    ck_assert(is_kept(1e-3, AT_REST, SHADERS));
    put_process(200, GPU_ID, 12);
    put_process(400, GPU_ID, 0);
    ck_assert(!is_kept(1e-3, AT_REST, AT_REST));
}
END_TEST

static void put_memory(unsigned pid, uint32_t gpu_id, uint64_t bytes)
{
    char path[128];
    TEXT_SET(path, "/sys/class/kfd/kfd/proc/%u/vram_%" PRIu32, pid, gpu_id);
    put_file(path, "%" PRIu64, bytes);
}

/* On the host the driver knows this process by its own number, and in a container by another. */
START_TEST(company_is_who_else_has_a_queue_or_memory)
{
    enum { JOB = 5000001, HOLDER, SIBLING, ALIAS };
    enum { OTHER = GPU_ID + 1, TESTED };
    const unsigned own = _i == 0 ? (unsigned)getpid() : ALIAS;
    struct company company;
    put_node((struct fake_node){4, 0x0c00, 90010, 104, 64, 1, 0});
    ck_assert(!amdgpu_read_company(ROOT, "0000:0c:00.0", true, &company));
    put_process(own, TESTED, 0);
    put_memory(own, TESTED, 1000);
    put_process(SIBLING, OTHER, 0);
    put_memory(SIBLING, TESTED, 4096);
    ck_assert(amdgpu_read_company(ROOT, "0000:0c:00.0", true, &company));
    ck_assert(company.processes == 0 && company.bytes == 0);

    put_process(JOB, TESTED, 0);
    put_memory(HOLDER, TESTED, 8000000000);
    ck_assert(amdgpu_read_company(ROOT, "0000:0c:00.0", true, &company));
    ck_assert_uint_eq(company.processes, 2);
    ck_assert_uint_eq(company.bytes, _i == 0 ? 8000000000 : 1000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_idle_process_is_harmless_until_it_wakes);
    tcase_add_test(tests, a_game_that_starts_spoils_the_launches_between_its_frames_too);
    tcase_add_test(tests, a_desktop_spoils_only_the_short_launches_that_it_touches);
    tcase_add_test(tests, a_gpu_that_was_busy_already_is_disturbed);
    tcase_add_loop_test(tests, without_the_register_another_process_cannot_be_ruled_out, 0, 4);
    tcase_add_loop_test(tests, without_the_register_a_display_cannot_be_ruled_out, 0, 4);
    tcase_add_test(tests, a_partition_goes_by_the_waves_of_its_own_processes);
    tcase_add_loop_test(tests, company_is_who_else_has_a_queue_or_memory, 0, 2);
}
