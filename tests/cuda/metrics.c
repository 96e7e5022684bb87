/* Every NVIDIA metric that gpugauge asks for exists, on each architecture that it predicts. */
#include "base/arithmetic.h"
#include "chip.h"
#include "counters/map.h"
#include "counters/vendor_counter.h"
#include "device/architecture.h"
#include "suite.h"

static const struct {
    const char *name;
    uint32_t capability;
} chips[] = {{"TU104", 75},  {"GA100", 80},  {"GA102", 86},  {"AD102", 89}, {"GH100", 90},
             {"GB100", 100}, {"GB10B", 110}, {"GB202", 120}, {"GB20B", 121}};

START_TEST(cupti_accepts_every_metric)
{
    if (!chip_open(chips[_i].name)) {
        /* Every CUPTI with this interface knows the chips up to Hopper. */
        ck_assert_msg(chips[_i].capability > 90, "CUPTI does not open %s", chips[_i].name);
        return;
    }
    struct geometry geometry = {.l2_bytes = MIB};
    nvidia_complete_geometry(&geometry, chips[_i].capability, 64 * KIB);
    struct readings wanted = {.count = 0};
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        struct formula formula;
        if (counter_formula(&geometry, counter, &formula))
            readings_want_formula(&wanted, &formula);
    }
    ck_assert_uint_gt(wanted.count, 10);
    for (size_t i = 0; i < wanted.count; i++)
        ck_assert_msg(chip_has_metric(wanted.names[i]), "%s lacks %s", chips[_i].name,
                      wanted.names[i]);
    ck_assert(!chip_has_metric("dram__bytes_wished_for.sum"));
}
END_TEST

/* On other chips, a profiler tells which of them are absent. */
START_TEST(hopper_has_every_counter_that_is_validated)
{
    const struct geometry geometry = {.architecture = "sm_90"};
    ck_assert(chip_open("GH100"));
    for (const struct vendor_counter *counter = nvidia_counters; counter->name; counter++)
        ck_assert_msg(!vendor_counter_is_on(counter, &geometry) || chip_has_metric(counter->name),
                      "GH100 lacks %s", counter->name);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, hopper_has_every_counter_that_is_validated);
    tcase_add_loop_test(tests, cupti_accepts_every_metric, 0, COUNT_OF(chips));
}
