#include "bench/cluster/cluster.h"
#include "kernel/stay.h"
#include "tests.h"

START_TEST(the_output_shows_whose_memory_was_read)
{
    plan_of(card(H100), _i == 0 ? "cluster --measure=latency" : "cluster --measure=bandwidth");
    ck_assert_uint_ne(planned_checksum("own"), planned_checksum("neighbour"));
}
END_TEST

/* A lap of the chain has 32 steps, and the first is not timed. A lap of a tile has 4 vectors for
 * each thread. */
START_TEST(the_work_is_that_of_the_timed_laps)
{
    plan_of(card(H100), _i == 0 ? "cluster --measure=latency --cluster=4"
                                : "cluster --measure=bandwidth --cluster=4");
    const struct variant *variant = planned_variant("neighbour");
    struct cluster_args args;
    memcpy(&args, variant->shapes->args, sizeof args);
    const uint64_t threads = (uint64_t)variant->shapes->blocks * variant->shapes->threads;
    ck_assert_uint_eq(variant->work.amounts[_i == 0 ? METRIC_LATENCY : METRIC_BYTES_PER_CYCLE],
                      args.laps * (_i == 0 ? 32 : threads * 4 * 16));
}
END_TEST

START_TEST(blocks_that_waited_for_a_place_have_no_usable_unit)
{
    const struct plan *plan = plan_of(card(H100), "cluster --measure=bandwidth --cluster=8");
    struct stay stays[144];
    struct error error;
    ck_assert_uint_eq(plan->variants->shapes->blocks, COUNT_OF(stays));
    for (uint64_t i = 0; i < COUNT_OF(stays); i++)
        stays[i] = i < 120 ? (struct stay){10 + i, 500 + i} : (struct stay){500, 900};
    ck_assert(inspect_stays(plan, 0, stays, false, &error));
    ck_assert_uint_eq(plan->state->most_at_once, 0);
    ck_assert(inspect_stays(plan, 0, stays, true, &error));
    ck_assert_uint_eq(plan->state->most_at_once, 120);
}
END_TEST

START_TEST(the_conclusion_compares_the_memories_and_names_the_units_that_are_lost)
{
    static const double cycles[] = {[OWN] = 23, [NEIGHBOUR] = 200, [L2] = 295};
    static const uint32_t usable[] = {132, 112, 120};
    struct report report =
        emulate("sm_90", "cluster --measure=latency --cluster=2,16,4 --counters=off");
    for (size_t i = 0; i < COUNT_OF(usable); i++) {
        struct result *result = &report.results[i];
        const struct plan plan = {.parameters = result->point, .state = &(struct state){usable[i]}};
        result->device.geometry = *card(H100);
        for (size_t v = 0; v < SOURCES; v++)
            result->variants[v].metrics[METRIC_LATENCY].estimate.value = cycles[v] + (double)i;
        explain_cluster(&plan, result);
    }
    conclude_cluster(report.results, report.count);
    assert_concludes(report,
                     "In a cluster, a neighbour's shared memory answers in 200 cycles, L2 in 295. "
                     "Clusters of 16 blocks fill only 112 of the 132 SMs.");
    ck_assert_double_eq(finding_about(report.results, "own", "latency")->value, 23);
    report_free(&report);
}
END_TEST

START_TEST(only_some_gpus_have_clusters)
{
    const struct benchmark *cluster = benchmark_named("cluster");
    ck_assert_ptr_nonnull(benchmark_why_not(cluster, card(MIG_SLICE)));
    ck_assert_ptr_nonnull(benchmark_why_not(cluster, emulated("gfx942")));
    assert_refused(card(RTX_5090), "cluster --cluster=16", "up to 8");
}
END_TEST

START_TEST(the_emulator_agrees)
{
    struct report report = emulate("sm_90", "cluster --cluster=3,16");
    ck_assert_uint_eq(report.count, 4);
    for (size_t i = 0; i < report.count; i++)
        ck_assert_msg(report.results[i].status == STATUS_OK, "%s", report.results[i].reason);
    report_free(&report);
}
END_TEST

void cluster_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_output_shows_whose_memory_was_read, 0, 2);
    tcase_add_loop_test(tests, the_work_is_that_of_the_timed_laps, 0, 2);
    tcase_add_test(tests, blocks_that_waited_for_a_place_have_no_usable_unit);
    tcase_add_test(tests, the_conclusion_compares_the_memories_and_names_the_units_that_are_lost);
    tcase_add_test(tests, only_some_gpus_have_clusters);
    tcase_add_test(tests, the_emulator_agrees);
}
