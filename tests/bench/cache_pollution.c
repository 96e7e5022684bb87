#include "bench/cache-pollution/args.h"
#include "tests.h"

START_TEST(only_the_hint_keeps_the_hot_set_in_l1_on_hopper)
{
    const struct plan *plan = plan_of(card((enum card)_i), "cache-pollution");
    const double rereads = 4 * (double)planned_variant("control")->work.amounts[METRIC_LATENCY];
    ck_assert_int_eq(plan->cost, METRIC_LATENCY);
    ck_assert_double_eq(predicted("control", COUNTER_L1_HITS).expected, rereads);
    ck_assert_double_ge(predicted("control", COUNTER_L1_HITS).low, rereads * 0.9989);
    ck_assert_double_le(predicted("provoked", COUNTER_L1_HITS).high, rereads * 0.0011);
    /* No L2 effect is mixed in. */
    ck_assert_double_eq(predicted("provoked", COUNTER_DRAM_READ_BYTES).expected, 0);
}
END_TEST

START_TEST(the_classic_shape_runs_as_given)
{
    const struct plan *plan =
        plan_of(card(H100), "cache-pollution --hot=128KiB --rounds=50 --stream=160MiB");
    ck_assert(plan->buffers[0].bytes == 128 * KIB && plan->buffers[1].bytes == 160 * MIB);
    ck_assert_double_eq(predicted("control", COUNTER_L1_HITS).expected, 132.0 * 50 * 4096);
    ck_assert(!predicted("provoked", COUNTER_DRAM_READ_BYTES).made);
}
END_TEST

START_TEST(a_missing_policy_is_skipped_and_plain_always_runs)
{
    const struct plan *plan = plan_of(card(H100), "cache-pollution --policy=cs,nontemporal");
    ck_assert(plan->against_first && plan->variant_count == 3);
    ck_assert_str_eq(plan->variants[0].name, "plain");
    ck_assert(!planned_variant("cs")->skip_reason && planned_variant("nontemporal")->skip_reason);

    plan_of(card(SMALL_TURING), "cache-pollution --policy=all");
    ck_assert(!planned_variant("no-allocate")->skip_reason);
    ck_assert(planned_variant("no-allocate-256")->skip_reason);
    plan_of(card(SMALL_TURING), "cache-pollution --level=l2");
    ck_assert(planned_variant("control")->skip_reason);
    ck_assert(planned_variant("persisting")->skip_reason);
}
END_TEST

START_TEST(only_the_persisting_variant_has_a_window)
{
    plan_of(card(H200), "cache-pollution --level=l2 --hot=4MiB");
    ck_assert_uint_eq(planned_variant("persisting")->shapes[0].persisting_bytes, 4 * MIB);
    ck_assert_uint_eq(planned_variant("provoked")->shapes[0].persisting_bytes, 0);
    ck_assert_uint_eq(planned_variant("control")->shapes[0].persisting_bytes, 0);
    plan_of(card(H200), "cache-pollution --level=l2 --hot=48MiB");
    ck_assert(planned_variant("persisting")->skip_reason);
    assert_refused(card(H200), "cache-pollution --level=l2 --workload=gather", "--level=l1");
    assert_refused(card(H200), "cache-pollution --level=l2 --policy=cs", "--policy");
}
END_TEST

/* An H200 had 5,108 of 65,536 hits after 768 MiB. */
START_TEST(a_window_is_not_held_to_outlast_any_stream)
{
    plan_of(card(H200), "cache-pollution --level=l2 --stream=384MiB");
    ck_assert(planned_variant("persisting")->predictions[COUNTER_L2_HITS].made);
    plan_of(card(H200), "cache-pollution --level=l2 --stream=768MiB");
    ck_assert(!planned_variant("persisting")->predictions[COUNTER_L2_HITS].made);
    ck_assert(planned_variant("persisting")->unproven);
    ck_assert(planned_variant("control")->predictions[COUNTER_L2_HITS].made);
}
END_TEST

START_TEST(the_gather_reference_is_the_sum_of_the_look_ups)
{
    enum { TABLE_WORDS = 768, VECTORS = 3072, LOOKUPS = 3 };
    const struct plan *plan = plan_of(
        card(H100), "cache-pollution --workload=gather --hot=3KiB --stream=48KiB --lookups=3");
    uint32_t *table = seeded_words(plan, 0);
    uint32_t *stream = seeded_words(plan, 1);
    uint32_t totals[VECTORS];
    bool seen[TABLE_WORDS] = {false};
    uint32_t distinct = 0;
    for (size_t i = 0; i < VECTORS; i++) {
        const uint32_t *word = &stream[4 * i];
        const uint32_t streamed = totals[i] = word[0] + word[1] + word[2] + word[3];
        for (uint32_t lookup = 0; lookup < LOOKUPS; lookup++) {
            const uint32_t place = lookup_place(streamed, lookup, TABLE_WORDS);
            totals[i] += table[place];
            distinct += !seen[place];
            seen[place] = true;
        }
    }
    free(table);
    free(stream);
    ck_assert_uint_gt(distinct, TABLE_WORDS - 4);
    ck_assert_uint_eq(planned_checksum("control"), digest_of(totals, VECTORS));
}
END_TEST

START_TEST(the_defaults_evict_the_hot_set_with_any_block)
{
    plan_of(card(H200), "cache-pollution --block=672");
    ck_assert_ptr_null(planned_variant("provoked")->unproven);
    /* Four times this L2 is a power of two, so the stream has nothing to spare. */
    struct geometry geometry = *card(H200);
    geometry.l2_bytes = 32 * MIB;
    plan_of(&geometry, "cache-pollution --level=l2 --block=672");
    ck_assert_ptr_null(planned_variant("provoked")->unproven);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_counters_tell_apart("cache-pollution --level=all");
    assert_emulates("cache-pollution --policy=all --hot=9000 --rounds=2 --block=64");
    assert_emulates("cache-pollution --policy=all --workload=gather --stream=64KiB --lookups=2");
}
END_TEST

void cache_pollution_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_the_hint_keeps_the_hot_set_in_l1_on_hopper, H100, H200 + 1);
    tcase_add_test(tests, the_classic_shape_runs_as_given);
    tcase_add_test(tests, a_missing_policy_is_skipped_and_plain_always_runs);
    tcase_add_test(tests, only_the_persisting_variant_has_a_window);
    tcase_add_test(tests, a_window_is_not_held_to_outlast_any_stream);
    tcase_add_test(tests, the_gather_reference_is_the_sum_of_the_look_ups);
    tcase_add_test(tests, the_defaults_evict_the_hot_set_with_any_block);
    tcase_add_test(tests, the_emulator_agrees);
}
