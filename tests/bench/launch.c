#include "bench/launch/launch.h"
#include "kernel/data.h"
#include "result/describe.h"
#include "tests.h"

START_TEST(every_launch_reads_weights_of_its_own)
{
    const struct plan *plan = plan_of(card(H100), "launch --bytes=3MB --launches=10");
    const struct variant *graph = planned_variant("graph");
    const uint64_t bytes = 732 * 4096UL;
    ck_assert_uint_eq(planned("bytes"), bytes);
    ck_assert_uint_eq(plan->buffers[0].bytes, 10 * bytes);
    ck_assert_uint_eq(graph->work.manner.repeats, 5);
    ck_assert_uint_eq(graph->work.amounts[METRIC_TIME_PER_LAUNCH], 10);
    ck_assert_uint_eq(planned_variant("fused")->work.amounts[METRIC_TIME_PER_LAUNCH], 10);
    ck_assert_uint_eq(graph->beside.items->offsets[0], bytes);
    ck_assert_uint_eq(graph->shapes->advance_bytes, 2 * bytes);
    ck_assert_double_eq(predicted("graph", COUNTER_DRAM_READ_BYTES).expected, 10.0 * (double)bytes);
    ck_assert(planned_variant("dependent")->shapes->mode.is_dependent);
    plan_of(card(SMALL_TURING), "launch");
    assert_holds(planned_variant("dependent")->skip_reason, "lacks dependent launches");
}
END_TEST

START_TEST(the_reference_is_a_ring_of_blocks)
{
    uint32_t *words = seeded_words(plan_of(card(H100), "launch --bytes=0 --launches=6"), 1);
    for (int launch = 0; launch < 6; launch++) {
        const uint32_t first = words[0];
        for (size_t block = 0; block < 132; block++)
            words[block] = (block < 131 ? words[block + 1] : first) * 0x9e3775 + 1;
    }
    uint64_t sum = 0;
    for (uint64_t block = 0; block < 132; block++)
        sum += words[block] * (2 * block + 1);
    free(words);
    ck_assert_uint_eq(planned_checksum("queued"), sum);
}
END_TEST

/* With a gap of 1 us and 1 TB/s, 9 MB take 10 us, which is 90% of that speed. */
START_TEST(the_findings_follow_from_the_times)
{
    static const double bytes[] = {0, 4e6, 64e6};
    struct report report = emulate("sm_90", "launch --counters=off");
    ck_assert_uint_eq(report.count, COUNT_OF(bytes));
    for (size_t i = 0; i < report.count; i++) {
        struct variant_result *variants = report.results[i].variants;
        report.results[i].point.value[BYTES] = (uint64_t)bytes[i];
        variants[STREAM].metrics[METRIC_TIME_PER_LAUNCH].estimate.value = _i == 0 ? 9.5e-6 : 12e-6;
        variants[QUEUED].metrics[METRIC_TIME_PER_LAUNCH].estimate.value = 9e-6 + bytes[i] / 1e12;
        variants[GRAPH].metrics[METRIC_TIME_PER_LAUNCH].estimate.value = 1e-6 + bytes[i] / 1e12;
        variants[SINGLE].metrics[METRIC_BANDWIDTH].estimate.value = 1e12;
    }
    benchmark_named("launch")->conclude(report.results, report.count);
    const struct result *last = &report.results[report.count - 1];
    ck_assert_double_eq(finding_about(report.results, "graph", "gap")->value, 1e-6);
    ck_assert_double_eq(finding_about(last, "graph", "for 90% of DRAM")->value, 9 * MIB);
    assert_holds(finding_about(last, "queued", "for 90% of DRAM")->text, "over 61");
    assert_holds(finding_about(report.results, "stream", "set by")->text,
                 _i == 0 ? "the GPU," : "the host,");
    if (_i == 1)
        assert_concludes(report, "The gap between empty kernels is 12.00 us in a stream, 9.00 us "
                                 "when queued ahead, 1.00 us in a graph. "
                                 "A stream's gap is set by the host, which queues kernels more "
                                 "slowly than the GPU starts them. "
                                 "To reach 90% of DRAM's 1,000 GB/s, each kernel must read over 61 "
                                 "MiB when queued ahead, 9 MiB in a graph.");
    report_free(&report);
}
END_TEST

START_TEST(a_short_kernel_does_not_stand_for_dram)
{
    struct report report = emulate("sm_90", "launch --bytes=4KiB,8KiB --counters=off");
    for (size_t i = 0; i < report.count; i++)
        report.results[i].variants[SINGLE].metrics[METRIC_BANDWIDTH].estimate.value = 1e9;
    benchmark_named("launch")->conclude(report.results, report.count);
    ck_assert_uint_eq(report.results[1].finding_count, 0);
    report_free(&report);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_emulates("launch --bytes=45KB --launches=6");
}
END_TEST

void launch_tests(TCase *tests)
{
    tcase_add_test(tests, every_launch_reads_weights_of_its_own);
    tcase_add_test(tests, the_reference_is_a_ring_of_blocks);
    tcase_add_loop_test(tests, the_findings_follow_from_the_times, 0, 2);
    tcase_add_test(tests, a_short_kernel_does_not_stand_for_dram);
    tcase_add_test(tests, the_emulator_agrees);
}
