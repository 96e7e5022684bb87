/* Healthy GPUs are above their floor, and the same GPUs at 55% are below it. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "result/floors.h"
#include "suite.h"

/* Bandwidths are in GB/s. The first two readings are gpugauge's own, of its slowest stream. The
 * others are estimates. */
static const struct gpu {
    const char *name, *architecture;
    uint32_t units;
    enum tristate ecc;
    double pins, healthy, floor;
} gpus[] = {
    {"H200", "sm_90", 132, TRISTATE_YES, 4814, 4276, 3851.2},
    {"H100", "sm_90", 132, TRISTATE_YES, 3352, 3032, 2681.6},
    {"H100 PCIe", "sm_90", 114, TRISTATE_YES, 2039, 1850, 1631.2},
    {"H20", "sm_90", 78, TRISTATE_YES, 4000, 3500, 2600},
    {"A100", "sm_80", 108, TRISTATE_YES, 1555, 1400, 1010.75},
    {"A100 MIG 1g.10gb", "sm_80", 14, TRISTATE_UNKNOWN, 242, 210, 121},
    {"RTX 3060", "sm_86", 28, TRISTATE_NO, 360, 330, 234},
    {"T4", "sm_75", 40, TRISTATE_YES, 320, 240, 160},
    {"T4 without NVML", "sm_75", 40, TRISTATE_UNKNOWN, 320, 240, 160},
    {"MI300X", "gfx942", 304, TRISTATE_UNKNOWN, 5300, 4000, 2650},
};

static struct device device_of(const struct gpu *gpu)
{
    struct device device = {
        .geometry = {.vendor = gpu->architecture[0] == 's' ? VENDOR_NVIDIA : VENDOR_AMD,
                     .units = gpu->units,
                     .pin_bandwidth = gpu->pins * 1e9}};
    TEXT_SET(device.name, "%s", gpu->name);
    TEXT_SET(device.geometry.architecture, "%s", gpu->architecture);
    return device;
}

START_TEST(each_kind_of_memory_has_its_floor)
{
    const struct gpu *gpu = &gpus[_i];
    const struct device device = device_of(gpu);
    const struct gpu_state state = {.ecc = gpu->ecc};
    const double floor = memory_floor(&device, &state, gpu->healthy * 1e9, NAN).bandwidth / 1e9;
    ck_assert_double_eq_tol(floor, gpu->floor, 0.01);
    ck_assert_double_lt(floor, 0.95 * gpu->healthy);
    ck_assert_double_gt(floor, 0.55 * gpu->healthy);
}
END_TEST

START_TEST(settings_and_unknown_limits_are_not_held_against_a_gpu)
{
    struct device device = device_of(&gpus[0]);
    const struct gpu_state hot = {.throttle = THROTTLE_THERMAL | THROTTLE_HARDWARE};
    const struct gpu_state capped = {.throttle = THROTTLE_POWER_CAP};
    const struct gpu_state split = {.mig = TRISTATE_YES};
    const struct gpu_state locked = {.throttle = THROTTLE_CLOCK_SETTING};
    ck_assert_double_eq_tol(memory_floor(&device, &hot, 1e12, NAN).share, 0.8, 1e-9);
    ck_assert_double_eq_tol(memory_floor(&device, &capped, 1e12, NAN).share, 0.5, 1e-9);
    const struct gpu_state starved = {
        .throttle = THROTTLE_POWER_CAP, .power_limit = 175, .default_power_limit = 700};
    ck_assert_double_eq_tol(memory_floor(&device, &starved, 1e12, NAN).share, 0.125, 1e-9);
    ck_assert_double_eq_tol(least_share_of_nominal(&(struct result){.state = starved}), 0.1, 1e-9);
    ck_assert_double_eq_tol(memory_floor(&device, &split, 1e12, NAN).share, 0.5, 1e-9);
    ck_assert(isnan(memory_floor(&device, &locked, 1e12, NAN).bandwidth));
    ck_assert(isnan(memory_floor(&device, &hot, 5e12, NAN).bandwidth));
    device.geometry.pin_bandwidth = 0;
    ck_assert_str_eq(memory_floor(&device, &hot, 1e12, NAN).basis,
                     "the pin bandwidth is not known");
}
END_TEST

/* The memory test takes an H200 to its power cap, at 1,760 of 1,980 MHz. */
START_TEST(a_power_cap_excuses_only_the_clock_that_it_costs)
{
    struct device device = device_of(&gpus[0]);
    device.geometry.clock_hz = 1980e6;
    struct gpu_state capped = {.throttle = THROTTLE_POWER_CAP, .default_power_limit = 700};
    static const struct {
        double megahertz, watts, share;
    } cases[] = {{1963, 700, 0.8},    {1782, 350, 0.8}, {1760, 700, 0.7901}, {1485, 700, 0.6667},
                 {1485, 350, 0.3333}, {990, 700, 0.5},  {NAN, 700, 0.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        capped.power_limit = cases[i].watts;
        ck_assert_double_eq_tol(
            memory_floor(&device, &capped, 1e12, cases[i].megahertz * 1e6).share, cases[i].share,
            1e-4);
    }
}
END_TEST

/* A quarter of an H200 under MPS, and a MIG compute instance that has all of the memory. */
START_TEST(a_few_units_need_not_keep_all_of_the_memory_busy)
{
    struct device device = device_of(&gpus[0]);
    device.geometry.clock_hz = 1980e6;
    const struct gpu_state whole = {.mig = TRISTATE_NO};
    const struct gpu_state split = {.mig = TRISTATE_YES};
    device.geometry.units = 32;
    ck_assert(isnan(memory_floor(&device, &whole, 2e12, NAN).bandwidth));
    device.geometry.units = 16;
    ck_assert(isnan(memory_floor(&device, &split, 1e12, NAN).bandwidth));
    /* An H20 with this memory is a whole GPU. */
    device.geometry.units = 78;
    ck_assert_double_eq_tol(memory_floor(&device, &whole, 1e12, NAN).share, 0.65, 1e-9);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kind_of_memory_has_its_floor, 0, COUNT_OF(gpus));
    tcase_add_test(tests, settings_and_unknown_limits_are_not_held_against_a_gpu);
    tcase_add_test(tests, a_power_cap_excuses_only_the_clock_that_it_costs);
    tcase_add_test(tests, a_few_units_need_not_keep_all_of_the_memory_busy);
}
