#include "tests.h"

START_TEST(by_default_all_who_can_share_one_word)
{
    plan_of(card(H100), "atomic-contention");
    ck_assert_uint_eq(planned("sharing"), planned("threads"));
    plan_of(card(H100), "atomic-contention --space=shared");
    ck_assert_uint_eq(planned("sharing"), planned("block"));
    ck_assert_uint_eq(planned("threads"), 270336); /* 132 SMs of 2048 */
    ck_assert_uint_eq(planned("updates"), 16384);
    assert_refused(card(H100), "atomic-contention --space=shared --block=64 --sharing=65",
                   "from 1 to 64");
}
END_TEST

START_TEST(every_warp_issues_every_request)
{
    plan_of(card(H100), "atomic-contention --threads=64Mi --updates=4Ki");
    ck_assert_uint_eq(planned_variant("provoked")->work.amounts[METRIC_RATE], 256 * GIB);
    ck_assert_double_eq(predicted("provoked", COUNTER_ATOMIC_REQUESTS).low, (double)(8 * GIB));
    ck_assert_double_eq(predicted("provoked", COUNTER_ATOMIC_REQUESTS).high, (double)(8 * GIB));
}
END_TEST

START_TEST(a_shared_request_takes_a_pass_per_lane_of_its_busiest_word)
{
    for (uint32_t sharing = 1; sharing <= 96; sharing++) {
        uint32_t passes = 0;
        for (uint32_t warp = 0; warp < 3; warp++) {
            uint32_t lanes_of_word[96] = {0};
            uint64_t busiest = 0;
            for (uint32_t lane = 0; lane < 32; lane++)
                busiest = larger(busiest, ++lanes_of_word[(warp * 32 + lane) / sharing]);
            passes += (uint32_t)busiest;
        }
        char line[128];
        TEXT_SET(line, "atomic-contention --space=shared --block=96 --sharing=%u", sharing);
        plan_of(card(H100), line);
        ck_assert_double_eq_tol(predicted("provoked", COUNTER_PASSES_PER_SHARED_ATOMIC).expected,
                                passes / 3.0, 1e-9);
    }
}
END_TEST

START_TEST(the_reference_is_the_digest_of_the_sums)
{
    enum { THREADS = 192, BLOCK = 64, SHARING = 7, UPDATES = 24 };
    const bool shared = _i == 1;
    char line[128];
    TEXT_SET(line, "atomic-contention --threads=192 --block=64 --sharing=7 --updates=24 --space=%s",
             shared ? "shared" : "global");
    const struct plan *plan = plan_of(card(H100), line);
    uint32_t words[THREADS] = {0};
    for (uint32_t thread = 0; thread < THREADS; thread++) {
        const uint32_t first = shared ? thread - thread % BLOCK : 0;
        for (uint32_t update = 0; update < UPDATES; update++)
            words[first + (thread - first) / SHARING] +=
                data_word(plan_key(plan, 0), thread) + update;
    }
    ck_assert_uint_eq(planned_checksum("provoked"), digest_of(words, THREADS));
}
END_TEST

/* Each of the 132 SMs holds 2,048 threads, and so three of these blocks. */
START_TEST(the_default_leaves_no_block_for_a_second_wave)
{
    plan_of(card(H200), "atomic-contention --space=shared --block=672");
    ck_assert_uint_eq(planned_variant("control")->shapes[0].blocks, 396);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_counters_tell_apart("atomic-contention --space=all");
    assert_emulates("atomic-contention --space=all --sharing=1,2,7,33,64,100 --block=192 "
                    "--threads=384");
}
END_TEST

void atomic_contention_tests(TCase *tests)
{
    tcase_add_test(tests, by_default_all_who_can_share_one_word);
    tcase_add_test(tests, every_warp_issues_every_request);
    tcase_add_test(tests, a_shared_request_takes_a_pass_per_lane_of_its_busiest_word);
    tcase_add_loop_test(tests, the_reference_is_the_digest_of_the_sums, 0, 2);
    tcase_add_test(tests, the_default_leaves_no_block_for_a_second_wave);
    tcase_add_test(tests, the_emulator_agrees);
}
