#include "bench/occupancy/occupancy.h"
#include "tests.h"

START_TEST(the_table_agrees_with_what_the_card_reports)
{
    const struct geometry *geometry = card((enum card)_i);
    const struct unit_room room = unit_room_of(geometry);
    if (room.warps == 0 || geometry->vendor != VENDOR_NVIDIA)
        return;
    ck_assert_uint_eq((uint64_t)room.warps * geometry->warp, geometry->max_unit_threads);
    ck_assert_uint_eq(room.shared_kib * KIB - room.reserved_bytes, geometry->shared_bytes);
}
END_TEST

START_TEST(the_findings_name_the_limit_and_the_next_step)
{
    static const struct {
        const char *architecture, *options;
        double warps;
        const char *limit, *step;
    } cases[] = {
        /* 65,536 registers hold 3 blocks of 128 x 168, and 4 of 128 x 128. */
        {"sm_90", "--registers=168 --block=128", 12, "registers", "128 registers would give 16"},
        /* 169 are rounded up to 176, and a scheduler's 512 then hold only 2 warps. */
        {"sm_90", "--registers=169 --block=32", 8, "registers", "168 registers would give 12"},
        /* 228 KiB hold 4 blocks of 49 KiB, and 5 of 45.5. */
        {"sm_90", "--registers=32 --shared=48KiB", 32, "shared", "45,568 bytes of shared"},
        {"sm_90", "--registers=128 --shared=100KiB", 16, "registers+shared",
         "80 registers and 76,800 bytes"},
        {"sm_90", "--registers=16 --block=32", 32, "blocks", "blocks of 64 threads would give 64"},
        {"sm_90", "--registers=32 --block=768", 48, "warps",
         "blocks of 1024 threads would give 64"},
        /* A scheduler's 512 hold 3 warps of 152, 4 of 128 and 6 of 80. */
        {"sm_90", "--registers=152 --block=384 --shared=72KiB", 12, "registers",
         "80 registers would give 24 of 64 warps, or 128 registers and blocks of 512 threads would "
         "give 16"},
        /* A single warp needs no barrier, so the limit of 16 blocks does not hold. */
        {"gfx942", "--registers=72 --block=64", 28, "registers", "64 registers would give 32"},
        {"gfx942", "--registers=129", 12, "registers", "128 registers would give 16 of 32"},
        {"gfx1100", "--registers=97 --block=64", 24, "registers", "96 registers would give 32"},
    };
    char line[128];
    TEXT_SET(line, "occupancy --variant=latency --counters=off %s", cases[_i].options);
    struct report report = emulate(cases[_i].architecture, line);
    const struct finding *findings = report.results->findings;
    ck_assert_uint_eq(report.results->finding_count, 3);
    ck_assert_double_eq(findings[0].value, cases[_i].warps);
    ck_assert_str_eq(findings[1].text, cases[_i].limit);
    assert_holds(findings[2].text, cases[_i].step);
    if (_i == 2)
        assert_concludes(report,
                         "With 32 registers, 48 KiB of shared memory and blocks of 256 threads, 32 "
                         "of 64 warps should be resident. The next step: 45,568 bytes of shared "
                         "memory would give "
                         "40 of 64 warps. A wave has 4 blocks for each SM.");
    report_free(&report);
}
END_TEST

START_TEST(a_block_that_cannot_start_is_refused)
{
    assert_refused(card(H100), "occupancy --registers=65 --block=1024", "up to 64");
    assert_refused(card(H100), "occupancy --registers=256", "up to 255");
    assert_refused(card(H100), "occupancy --shared=228KiB", "up to 227KiB");
}
END_TEST

START_TEST(another_first_wave_than_predicted_gives_no_figure)
{
    const struct plan *plan = plan_of(card(H100), "occupancy --registers=128 --block=256");
    ck_assert_uint_eq(planned_variant("latency-tail")->shapes->blocks, 2 * 132 + 1);
    struct result result = {.status = STATUS_OK};
    plan->state->most_at_once[LOADS_TAIL] = 2 * 132 + (uint32_t)_i;
    explain_occupancy(plan, &result);
    ck_assert_int_eq(result.status, _i == 0 ? STATUS_OK : STATUS_INCONCLUSIVE);
    free(result.findings);
}
END_TEST

START_TEST(each_speed_is_held_against_its_own_control)
{
    static const struct {
        double seconds, rate;
    } figures[OCCUPANCY_VARIANTS] = {
        [LOADS] = {2, 30},       [LOADS_FULL] = {7, 100}, [LOADS_TAIL] = {3, 1}, [SUMS] = {11, 180},
        [SUMS_FULL] = {13, 200}, [SUMS_WAVE] = {5, 1},    [SUMS_TAIL] = {9, 1}};
    struct report report = {.count = 0};
    struct result *result = report_add_result(&report);
    result->device.geometry = *card(H100);
    for (size_t i = 0; i < OCCUPANCY_VARIANTS; i++) {
        struct metric *metrics = result_add_variant(result, occupancy_variants[i])->metrics;
        metrics[METRIC_TIME].estimate.value = figures[i].seconds;
        metrics[i < SUMS ? METRIC_BANDWIDTH : METRIC_OPERATIONS].estimate.value = figures[i].rate;
    }
    const struct plan *plan = plan_of(card(H100), "occupancy --registers=128 --block=256");
    plan->state->most_at_once[LOADS] = 264;
    explain_occupancy(plan, result);
    assert_holds(describe_main_conclusion(result, 1).text,
                 "16 of 64 warps are resident: a chain of loads has 30% of its speed on a "
                 "full SM, and a chain of sums 90%.");
    assert_holds(result->conclusion, "A wave has 264 blocks. With one block more, the loads take "
                                     "1.50 times as long, and the sums 1.80.");
    report_free(&report);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_emulates("occupancy --registers=70 --block=192 --shared=5000");
}
END_TEST

void occupancy_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_table_agrees_with_what_the_card_reports, 0, CARD_COUNT);
    tcase_add_loop_test(tests, the_findings_name_the_limit_and_the_next_step, 0, 10);
    tcase_add_test(tests, a_block_that_cannot_start_is_refused);
    tcase_add_loop_test(tests, another_first_wave_than_predicted_gives_no_figure, 0, 2);
    tcase_add_test(tests, each_speed_is_held_against_its_own_control);
    tcase_add_test(tests, the_emulator_agrees);
}
