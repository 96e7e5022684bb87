/* The HIP module's host code, on a fake runtime and a fake sysfs. */
#include "backend/hip/platform.h"
#include "backend/hip/targets.h"
#include "base/text.h"
#include "fake_hip.h"
#include "fake_system.h"
#include "planning.h"
#include "suite.h"

static struct device devices[MAX_DEVICES];
static struct session *session;
static struct error error;

static void begin(void)
{
    fake_system_begin();
    fake_hip = (struct fake_hip){
        .properties = {.gcnArchName = "gfx90a:sramecc+:xnack-",
                       .multiProcessorCount = 104,
                       .warpSize = 64,
                       .maxThreadsPerMultiProcessor = 2048,
                       .memoryClockRate = 1600000,
                       .memoryBusWidth = 4096},
        .steady_hz = 25e6,
    };
    put_node((struct fake_node){2, CARD_LOCATION, 90010, 104, 64, 1, 0});
}

static void end(void)
{
    gpugauge_backend.close(session);
    fake_system_end();
}

static bool list(void)
{
    size_t count = 0;
    return gpugauge_backend.list(devices, &count, &error) && count == 1;
}

static bool open_device(void)
{
    return list() && gpugauge_backend.open(devices, &session, &error);
}

static bool time_probe(struct timing *timing)
{
    const struct step launch = gpu_clock_probe(session, 0, 1700000);
    return gpugauge_backend.time(
        session, (struct sequence){.steps = &launch, .count = 1, .observed = 1}, timing, &error);
}

static double lost_share(void)
{
    struct timing timing;
    ck_assert_msg(time_probe(&timing), "%s", error.message);
    return timing.lost_seconds / timing.seconds;
}

START_TEST(describes_the_card)
{
    put_file("/sys/module/amdgpu/version", "6.8.5");
    ck_assert(list());
    ck_assert_str_eq(devices->name, "AMD gfx90a");
    ck_assert_str_eq(devices->uuid, "GPU-fedcba9876543210");
    ck_assert_str_eq(devices->driver, "HIP 6.2, amdgpu 6.8.5");
    ck_assert_double_eq(devices->geometry.pin_bandwidth, 1638.4e9);

    put_node((struct fake_node){3, CARD_LOCATION + 1, 90010, 104, 64, 1, 0});
    memset(devices, 0, sizeof devices);
    ck_assert(list());
    ck_assert_str_eq(devices->uuid, "GPU-fedcba9876543210.0");
    ck_assert_double_eq(devices->geometry.pin_bandwidth, 0);
}
END_TEST

START_TEST(an_overridden_target_gets_no_predictions)
{
    put_node((struct fake_node){2, CARD_LOCATION, 100304, 40, 32, 1, 0});
    TEXT_SET(fake_hip.properties.gcnArchName, "gfx1030");
    ck_assert(open_device());
    ck_assert_str_eq(devices->geometry.architecture, "gfx1034");
    ck_assert(!devices->geometry.known);
}
END_TEST

START_TEST(a_missing_target_is_named_before_any_launch)
{
    TEXT_SET(fake_hip.properties.gcnArchName, "gfx942:sramecc+:xnack-");
    ck_assert(!open_device());
    assert_holds(error.message, "configure --with-hip-arch=gfx942");
    ck_assert_int_eq(error.status, EXIT_CANNOT_RUN);
    ck_assert_uint_eq(fake_hip.launches, 0);
}
END_TEST

START_TEST(targets_match_by_name_and_features)
{
    ck_assert(targets_cover("gfx906 gfx90a", "gfx90a:sramecc+:xnack-"));
    ck_assert(targets_cover("gfx90a:xnack+ gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
    ck_assert(!targets_cover("gfx90a:xnack+ gfx906", "gfx90a:sramecc+:xnack-"));
    ck_assert(!targets_cover("gfx1100", "gfx110"));
    ck_assert(!targets_cover("gfx110", "gfx1100"));
    ck_assert(targets_cover("gfx906 gfx11-generic", "gfx1102"));
}
END_TEST

START_TEST(an_old_runtimes_abort_becomes_a_message)
{
    put_node((struct fake_node){3, 0x1200, 100306, 2, 32, 1, 0});
    fake_hip.aborts_at_start = true;
    ck_assert(!list());
    assert_holds(error.message, "--with-hip-arch=gfx1036, or hide the GPU at 0000:12:00.0");
    fake_hip.aborts_at_start = false;
    ck_assert(list());
}
END_TEST

START_TEST(failures_are_explained_and_cleared)
{
    fake_hip.count_status = hipErrorNoDevice;
    ck_assert(!list());
    assert_holds(error.message, "/dev/kfd");
    ck_assert_int_eq(fake_hip.last_error, hipSuccess);

    fake_hip.count_status = hipSuccess;
    ck_assert(open_device());
    fake_hip.launch_status = hipErrorInvalidDeviceFunction;
    struct timing timing;
    ck_assert(!time_probe(&timing));
    assert_holds(error.message, "--with-hip-arch=gfx90a");
    ck_assert_int_eq(fake_hip.last_error, hipSuccess);
}
END_TEST

START_TEST(only_evidence_blames_the_gpu_or_a_neighbour)
{
    static const struct {
        hipError_t status;
        unsigned processes;
        enum culprit culprit;
    } cases[] = {
        {hipErrorUnknown, 1, CULPRIT_OTHER},         {hipErrorOperatingSystem, 2, CULPRIT_OTHER},
        {hipErrorOutOfMemory, 1, CULPRIT_OTHER},     {hipErrorOutOfMemory, 2, CULPRIT_NEIGHBOUR},
        {hipErrorECCNotCorrectable, 1, CULPRIT_GPU},
    };
    for (unsigned pid = 1; pid <= cases[_i].processes; pid++)
        put_process(pid, GPU_ID, 0);
    ck_assert(open_device());
    ck_assert_int_eq(devices->geometry.others_hold_memory == TRISTATE_YES, cases[_i].processes > 1);
    fake_hip.launch_status = cases[_i].status;
    struct timing timing;
    ck_assert(!time_probe(&timing));
    ck_assert_int_eq(error.status, EXIT_CANNOT_RUN);
    ck_assert_int_eq(error.culprit, cases[_i].culprit);
}
END_TEST

START_TEST(an_apu_gets_what_the_host_can_spare)
{
    put_node((struct fake_node){2, CARD_LOCATION, 100306, 2, 32, 1, 0});
    put_file("/proc/meminfo", "MemAvailable:   4096 kB");
    ck_assert(open_device());
    ck_assert_uint_eq(devices->geometry.free_bytes, 4194304);
}
END_TEST

START_TEST(the_steady_clock_is_calibrated_if_unreported)
{
    static const double rates[] = {25e6, 27e6, 100e6};
    struct timing timing;
    fake_hip.steady_hz = rates[_i];
    fake_hip.reported_steady_khz = _i == 1 ? 27000 : 0;
    ck_assert(open_device() && time_probe(&timing));
    ck_assert_double_eq(session->steady_clock_hz, rates[_i]);
    ck_assert_double_eq_tol(timing.clock_after_hz, FAKE_CORE_HZ, FAKE_CORE_HZ / 1000);
}
END_TEST

START_TEST(a_clock_that_stands_still_is_an_error)
{
    struct timing timing;
    fake_hip.steady_hz = 0;
    ck_assert(open_device() && !time_probe(&timing));
    assert_holds(error.message, "stands still");
}
END_TEST

START_TEST(no_needless_fence_runs_beside_a_kernel)
{
    ck_assert(open_device());
    lost_share();
    fake_hip.events_recorded = 0;
    lost_share();
    ck_assert_uint_eq(fake_hip.events_recorded, 2);
#ifdef hipEventDisableSystemFence
    ck_assert_uint_eq(fake_hip.event_flags, hipEventDisableSystemFence);
#endif
}
END_TEST

START_TEST(a_neighbour_disturbs_while_it_runs)
{
    put_process(100, GPU_ID, 0);
    ck_assert(open_device());
    ck_assert_double_eq(lost_share(), 0);
    put_process(200, GPU_ID, 0);
    put_process(300, GPU_ID + 1, 104);
    ck_assert_double_eq(lost_share(), 0);
    put_process(200, GPU_ID, 104);
    ck_assert_double_eq(lost_share(), 1);
}
END_TEST

START_TEST(a_process_that_cannot_be_watched_is_suspected)
{
    struct timing timing;
    put_process(100, GPU_ID, -1);
    ck_assert(open_device() && time_probe(&timing));
    ck_assert_ptr_null(timing.suspicion);
    put_process(200, GPU_ID, -1);
    ck_assert(time_probe(&timing));
    assert_holds(timing.suspicion, "another process");
}
END_TEST

START_TEST(a_gpu_that_was_busy_already_is_disturbed)
{
    put_file(CARD "/gpu_busy_percent", "50");
    ck_assert(open_device());
    ck_assert_double_eq(lost_share(), 0.5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, describes_the_card);
    tcase_add_test(tests, an_overridden_target_gets_no_predictions);
    tcase_add_test(tests, a_missing_target_is_named_before_any_launch);
    tcase_add_test(tests, targets_match_by_name_and_features);
    if (HIP_VERSION < HIP_5_4)
        tcase_add_test(tests, an_old_runtimes_abort_becomes_a_message);
    tcase_add_test(tests, failures_are_explained_and_cleared);
    tcase_add_loop_test(tests, only_evidence_blames_the_gpu_or_a_neighbour, 0, 5);
    tcase_add_test(tests, an_apu_gets_what_the_host_can_spare);
    tcase_add_loop_test(tests, the_steady_clock_is_calibrated_if_unreported, 0, 3);
    tcase_add_test(tests, a_clock_that_stands_still_is_an_error);
    tcase_add_test(tests, no_needless_fence_runs_beside_a_kernel);
    tcase_add_test(tests, a_neighbour_disturbs_while_it_runs);
    tcase_add_test(tests, a_process_that_cannot_be_watched_is_suspected);
    tcase_add_test(tests, a_gpu_that_was_busy_already_is_disturbed);
}
