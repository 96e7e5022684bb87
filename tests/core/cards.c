/* Hardware limits and floors on every real GPU: a healthy one passes, and a slow one does not. */
#include <math.h>

#include "measure/figures.h"
#include "planning.h"
#include "result/floors.h"
#include "suite.h"

static struct report report;

static double real_peak(enum card which)
{
    return fmax(card_facts[which].peak_gigabytes * 1e9, card(which)->pin_bandwidth);
}

START_TEST(the_pin_bandwidth_is_the_published_one)
{
    const struct card_facts *facts = &card_facts[_i];
    const double pins = card((enum card)_i)->pin_bandwidth;
    if (facts->is_integrated)
        ck_assert_double_eq(pins, 0);
    else if (facts->peak_gigabytes > 0 && !facts->is_virtual_function)
        ck_assert_double_eq_tol(pins / 1e9 / facts->peak_gigabytes, 1, 0.01);
    else
        ck_assert((pins > 0) == (facts->memory_mhz > 0));
}
END_TEST

/* The default read of DRAM, at that speed. NULL if its figures are refused. */
static struct result *stream_at(enum card which, double bytes_per_second)
{
    plan_of(card(which), "bandwidth --level=dram");
    const struct work *work = &planned_variant("read")->work;
    const struct sample sample = {
        .timing = {.seconds = (double)work->amounts[METRIC_BANDWIDTH] / bytes_per_second,
                   .clock_before_hz = 1.5e9,
                   .clock_after_hz = 1.5e9}};
    struct result *result = report_add_result(&report);
    struct error error;
    result->about = benchmark_named("bandwidth")->about;
    struct variant_result *read = result_add_variant(result, "read");
    read->keeps_dram_busy = work->keeps_dram_busy;
    return figures_record(card(which), work, &sample, 1, read, &error) ? result : NULL;
}

static bool is_too_slow(enum card which, double bytes_per_second)
{
    struct result *result = stream_at(which, bytes_per_second);
    ck_assert_msg(result, "%s fails at %g B/s", card_facts[which].name, bytes_per_second);
    result->device = *card_device(which);
    result->state.ecc = card_facts[which].has_ecc ? TRISTATE_YES : TRISTATE_NO;
    judge_dram(result, 1);
    ck_assert_msg(result->finding_count == 1, "%s is not judged", card_facts[which].name);
    return result->findings->verdict == VERDICT_FAIL;
}

START_TEST(a_healthy_stream_passes_and_a_slow_one_does_not)
{
    const enum card which = (enum card)_i;
    const struct card_facts *facts = &card_facts[which];
    if (card(which)->pin_bandwidth == 0) {
        ck_assert_ptr_nonnull(stream_at(which, 100e9));
        ck_assert(isnan(memory_floor(card_device(which), &no_gpu_state, 100e9, NAN).bandwidth));
        return;
    }
    /* Check bits take a fifth of a T4's traffic, and an MI300X reads 4,000 of 5,300 GB/s. */
    const double share = facts->ecc_is_in_band || facts->target ? 0.7 : 0.85;
    ck_assert(!is_too_slow(which, share * real_peak(which)));
    ck_assert(!is_too_slow(which, 0.97 * real_peak(which)));
    ck_assert(is_too_slow(which, 0.45 * card(which)->pin_bandwidth));
}
END_TEST

START_TEST(only_an_observed_chip_fails_above_its_limit)
{
    ck_assert_ptr_null(stream_at(H200, 4820e9));
    ck_assert_ptr_nonnull(stream_at(H200, 4810e9));
    ck_assert_double_eq(card(MI210_VF)->pin_bandwidth, 819.2e9);
    ck_assert_ptr_nonnull(stream_at(MI210_VF, 1370e9));
}
END_TEST

START_TEST(l1_is_what_shared_memory_leaves_of_their_array)
{
    ck_assert_uint_eq(card(V100)->l1_bytes, 128 * KIB);
    ck_assert_uint_eq(card(SMALL_TURING)->l1_bytes, 64 * KIB);
    ck_assert_uint_eq(card(A100)->l1_bytes, 192 * KIB);
    ck_assert_uint_eq(card(RTX_4090)->l1_bytes, 128 * KIB);
    ck_assert_uint_eq(card(H200)->l1_bytes, 256 * KIB);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_pin_bandwidth_is_the_published_one, 0, CARD_COUNT);
    tcase_add_loop_test(tests, a_healthy_stream_passes_and_a_slow_one_does_not, 0, CARD_COUNT);
    tcase_add_test(tests, only_an_observed_chip_fails_above_its_limit);
    tcase_add_test(tests, l1_is_what_shared_memory_leaves_of_their_array);
}
