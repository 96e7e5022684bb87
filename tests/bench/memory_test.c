#include <inttypes.h>

#include "../../bench/memory-test/findings.h"
#include "base/text.h"
#include "tests.h"

static uint64_t default_size(const struct geometry *geometry)
{
    return plan_of(geometry, "memory-test")->buffers[TESTED].bytes;
}

START_TEST(nearly_all_is_tested_unless_another_process_holds_some)
{
    for (enum card which = 0; which < CARD_COUNT; which++) {
        struct geometry geometry = *card(which);
        geometry.others_hold_memory = TRISTATE_NO;
        ck_assert(geometry.is_integrated ||
                  default_size(&geometry) >= geometry.free_bytes / 100 * 97);
        geometry.others_hold_memory = TRISTATE_YES;
        ck_assert_uint_le(default_size(&geometry), geometry.free_bytes / 2);
    }
}
END_TEST

/* An idle context on an H100 takes about 520 MiB. */
START_TEST(without_the_driver_a_second_context_shows_in_the_free_memory)
{
    struct geometry geometry = *card(H100);
    geometry.memory_bytes = geometry.free_bytes + 520 * MIB;
    ck_assert(!memory_is_shared(&geometry));
    geometry.memory_bytes += 520 * MIB;
    ck_assert(memory_is_shared(&geometry));
}
END_TEST

START_TEST(the_patterns_are_what_the_page_says)
{
    const struct vector address = address_pattern(0, UINT64_C(0x123456789));
    ck_assert(address.x == 0x34567890 && address.y == 0x12 && address.z == 0x34567898);
    uint32_t seen = 0;
    for (uint64_t index = 0; index < 8; index++) {
        const struct vector value = walking_pattern(5, index);
        ck_assert_int_eq(__builtin_popcount(value.x), 1);
        seen ^= value.x ^ value.y ^ value.z ^ value.w;
    }
    ck_assert_uint_eq(seen, UINT32_MAX);
    ck_assert_uint_eq(in_pass(address, WRITE_COMPLEMENT).x, 0xcba9876f);
}
END_TEST

static const struct finding *finding_named(const struct result *result, const char *name)
{
    size_t i = 0;
    while (i < result->finding_count && strcmp(result->findings[i].name, name) != 0)
        i++;
    ck_assert_uint_lt(i, result->finding_count);
    return &result->findings[i];
}

static struct memory_record record;

/* The result of one launch on an H100 that left `record`. The GPU is at its power cap if it has a
 * clock. */
static const struct result *explained_with(struct report *report, const char *command,
                                           double bandwidth, double clock_share)
{
    const struct plan *plan = plan_of(card(H100), command);
    struct error error;
    struct result *result = report_add_result(report);
    result->device.geometry = *plan->geometry;
    result_add_variant(result, "random")->metrics[METRIC_BANDWIDTH].estimate.value = bandwidth;
    result->variants->clock_hz = clock_share * plan->geometry->clock_hz;
    result->state.throttle = clock_share > 0 ? THROTTLE_POWER_CAP : 0;
    result->verified = memory_test_inspect(plan, 0, &record, true, &error);
    memory_test_explain(plan, result);
    return result;
}

static const struct result *explained(struct report *report, double bandwidth)
{
    return explained_with(report, "memory-test --size=64GiB", bandwidth, 0);
}

/* Each region takes 100 ticks to write and to check, and one of them longer. */
static void delay_region(uint32_t slow, const uint32_t delays[2])
{
    record = (struct memory_record){.wrong_words = {0}};
    for (size_t pass = 0; pass < PASSES; pass++)
        for (uint32_t region = 0; region <= REGIONS; region++)
            record.ticks[pass][region].x =
                1 + 100 * region + (region > slow ? delays[pass % 2] : 0);
}

START_TEST(errors_are_counted_and_located_past_32_bits)
{
    record = (struct memory_record){.wrong_words = {[200] = 2, [201] = UINT32_MAX},
                                    .bit_was_wrong = {[4] = 1, [31] = 1}};
    record.examples[200][0] = (struct vector){.x = 9, .y = 3, .z = 0x10, .w = 0};
    record.examples[200][3] = (struct vector){.x = 7, .y = 3, .z = 0, .w = 0x80000000};
    struct report report = {.count = 0};
    const struct result *result = explained(&report, NAN);
    const struct finding *wrong = finding_named(result, "wrong words");
    ck_assert(!result->verified && wrong->verdict == VERDICT_FAIL && wrong->value == 4294967297.0);
    ck_assert_str_eq(wrong->text, "first at offset 0xc0000001c, in the bits 0x80000010");
    ck_assert_str_eq(picture_cell(result->pictures, 2, 0)->text, "0xc00000024");
    report_free(&report);
}
END_TEST

START_TEST(one_slow_region_fails_where_the_whole_passes)
{
    /* The same delay in all: in writing and reading alike, or in one of them. */
    static const uint32_t delays[][2] = {{100, 100}, {200, 0}, {0, 200}};
    static const uint32_t slow[] = {0, 5, 15};
    static const char *const places[] = {"from 0 B to 4 GiB", "from 20 GiB to 24 GiB",
                                         "from 60 GiB to 64 GiB"};
    delay_region(slow[_i], delays[_i]);
    struct report report = {.count = 0};
    const struct result *result = explained(&report, 3200e9 * 16 / 17);
    const struct finding *slowest = finding_named(result, "slowest region");
    ck_assert_int_eq(finding_named(result, "bandwidth")->verdict, VERDICT_PASS);
    ck_assert_int_eq(slowest->verdict, VERDICT_FAIL);
    ck_assert_double_eq_tol(slowest->value, 1600e9, 1e3);
    assert_holds(slowest->text, places[_i]);
    report_free(&report);
}
END_TEST

/* The first region includes the filling of the GPU, which is 33 MiB of an H100's time. */
START_TEST(the_start_of_a_launch_is_no_slow_region)
{
    static const uint32_t mib[] = {400, 512, 1000, 2048, 3000, 8192};
    const uint32_t delay = 100 * 33 * REGIONS / mib[_i];
    struct phrase command;
    TEXT_SET(command.text, "memory-test --size=%" PRIu32 "MiB", mib[_i]);
    delay_region(0, (uint32_t[]){delay, delay});
    struct report report = {.count = 0};
    const struct result *result =
        explained_with(&report, command.text, 3000e9 * mib[_i] / (mib[_i] + 33), 0);
    for (size_t i = 0; i < result->finding_count; i++)
        ck_assert_int_eq(result->findings[i].verdict, VERDICT_PASS);
    report_free(&report);
}
END_TEST

START_TEST(a_power_cap_lowers_the_floor_only_if_it_lowers_the_clock)
{
    struct report report = {.count = 0};
    const char *command = "memory-test --size=64GiB";
    ck_assert_int_eq(
        finding_named(explained_with(&report, command, 2000e9, 0.89), "bandwidth")->verdict,
        VERDICT_FAIL);
    ck_assert_int_eq(
        finding_named(explained_with(&report, command, 2000e9, 0.6), "bandwidth")->verdict,
        VERDICT_PASS);
    report_free(&report);
}
END_TEST

START_TEST(a_speed_that_cannot_be_judged_is_unknown)
{
    record = (struct memory_record){.wrong_words = {0}};
    struct report report = {.count = 0};
    /* Above the pins, so the reported bus is wrong and gives no floor. No region has a time. */
    const struct result *result = explained(&report, 9000e9);
    ck_assert_int_eq(finding_named(result, "bandwidth")->verdict, VERDICT_UNKNOWN);
    ck_assert_int_eq(finding_named(result, "slowest region")->verdict, VERDICT_UNKNOWN);
    report_free(&report);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_emulates("memory-test --size=256KiB,1280KiB");
}
END_TEST

void memory_test_tests(TCase *tests)
{
    tcase_add_test(tests, nearly_all_is_tested_unless_another_process_holds_some);
    tcase_add_test(tests, without_the_driver_a_second_context_shows_in_the_free_memory);
    tcase_add_test(tests, the_patterns_are_what_the_page_says);
    tcase_add_test(tests, errors_are_counted_and_located_past_32_bits);
    tcase_add_loop_test(tests, one_slow_region_fails_where_the_whole_passes, 0, 3);
    tcase_add_loop_test(tests, the_start_of_a_launch_is_no_slow_region, 0, 6);
    tcase_add_test(tests, a_power_cap_lowers_the_floor_only_if_it_lowers_the_clock);
    tcase_add_test(tests, a_speed_that_cannot_be_judged_is_unknown);
    tcase_add_test(tests, the_emulator_agrees);
}
