#include "tests.h"

START_TEST(the_provoked_stream_comes_from_dram_on_every_card)
{
    plan_of(card((enum card)_i), "cache-miss");
    const struct work *work = &planned_variant("provoked")->work;
    const double bytes = (double)work->amounts[METRIC_BANDWIDTH];
    ck_assert(work->from_dram && !planned_variant("control")->work.from_dram);
    ck_assert_uint_ge(planned("size"), 16 * card((enum card)_i)->l2_bytes);
    ck_assert_double_eq(predicted("provoked", COUNTER_L2_MISSES).expected, bytes / 32);
    ck_assert_double_le(predicted("provoked", COUNTER_L2_MISSES).high, bytes / 32 * 1.00101);
    ck_assert_double_le(predicted("provoked", COUNTER_DRAM_READ_BYTES).high,
                        fmax(bytes * 1.0101, bytes + (double)(2 * MIB)));
    ck_assert_double_eq(predicted("control", COUNTER_DRAM_READ_BYTES).expected, 0);
}
END_TEST

START_TEST(the_classic_shape_runs_as_given)
{
    plan_of(card(H100), "cache-miss --size=256MiB --threads=1Mi --reads=100");
    const struct variant *provoked = planned_variant("provoked");
    ck_assert_uint_eq(planned("size"), 256 * MIB);
    ck_assert_uint_eq((uint64_t)provoked->shapes[0].blocks * provoked->shapes[0].threads, MIB);
    ck_assert_uint_eq(provoked->work.amounts[METRIC_BANDWIDTH], 1600 * MIB);
    /* L2 holds a fifth of it, so it may beat the pins. */
    ck_assert(!provoked->work.from_dram && !predicted("provoked", COUNTER_L2_MISSES).made);
    assert_holds(provoked->unproven, "not every read misses");
}
END_TEST

START_TEST(blocks_never_meet_in_the_buffer)
{
    assert_refused(card(H200), "cache-miss --size=512MiB --reads=1024", "at least 8448MiB");
    /* All of these threads run at once, so no byte may be read twice. */
    plan_of(card(H200), "cache-miss --threads=135168 --block=32 --reads=8192");
    ck_assert_uint_eq(planned("size"), UINT64_C(135168) * 8192 * 16);
    ck_assert(planned_variant("provoked")->work.from_dram);
    ck_assert_ptr_null(planned_variant("provoked")->unproven);
    assert_refused(card(MIG_SLICE), "cache-miss --threads=135168 --block=32 --reads=8192", "fewer");
}
END_TEST

START_TEST(the_sentence_says_how_much_was_read)
{
    const struct plan *plan = plan_of(card(H200), "cache-miss --threads=67584 --block=512");
    ck_assert_str_eq(plan->provoked_text, "Reading 8.25 MiB from a buffer of 4 GiB");
}
END_TEST

START_TEST(a_buffer_may_have_more_than_2_to_the_32_vectors)
{
    const struct plan *plan =
        plan_of(card(H200), "cache-miss --size=96GiB --threads=3Gi --reads=2");
    const struct step *launch = planned_variant("provoked")->shapes;
    ck_assert_uint_eq(plan->buffers[0].bytes, 96 * GIB);
    ck_assert_uint_eq((uint64_t)launch->blocks * launch->threads, 3 * GIB);
    ck_assert_double_eq(predicted("provoked", COUNTER_L2_MISSES).expected, (double)(3 * GIB));
}
END_TEST

START_TEST(the_reference_is_the_sum_of_the_reads)
{
    const struct plan *plan =
        plan_of(card(H100), "cache-miss --size=21KiB --threads=448 --reads=11 --block=64");
    uint32_t *words = seeded_words(plan, 0);
    uint64_t sum = 0;
    for (uint64_t read = 0; read < UINT64_C(448) * 11; read++) {
        const uint64_t at = read % (21 * KIB / 16);
        const uint32_t *word = &words[4 * at];
        sum += (uint32_t)(word[0] + word[1] + word[2] + word[3]) * (2 * at + 1);
    }
    free(words);
    ck_assert_uint_eq(planned_checksum("provoked"), sum);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_counters_tell_apart("cache-miss");
    assert_emulates("cache-miss --size=13KiB,1100KiB --threads=3000 --reads=1,5,7 --block=192");
}
END_TEST

void cache_miss_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_provoked_stream_comes_from_dram_on_every_card, 0,
                        NVIDIA_CARD_COUNT);
    tcase_add_test(tests, the_classic_shape_runs_as_given);
    tcase_add_test(tests, blocks_never_meet_in_the_buffer);
    tcase_add_test(tests, the_sentence_says_how_much_was_read);
    tcase_add_test(tests, a_buffer_may_have_more_than_2_to_the_32_vectors);
    tcase_add_test(tests, the_reference_is_the_sum_of_the_reads);
    tcase_add_test(tests, the_emulator_agrees);
}
