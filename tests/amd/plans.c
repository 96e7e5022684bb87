/* Plans and counter maps for a real card of each target. */
#include <math.h>
#include <stdlib.h>

#include "base/arithmetic.h"
#include "counters/map.h"
#include "device/architecture.h"
#include "device/targets.h"
#include "planning.h"
#include "rules.h"
#include "suite.h"

static bool is_target(const struct geometry *geometry, const char *name)
{
    return strncmp(geometry->architecture, name, strlen(name)) == 0;
}

START_TEST(every_target_has_a_card)
{
    for (size_t i = 0; amd_target_at(i); i++) {
        enum card which = NVIDIA_CARD_COUNT;
        while (which < CARD_COUNT && strcmp(card(which)->architecture, amd_target_at(i)->name) != 0)
            which++;
        ck_assert_msg(which < CARD_COUNT, "cards.c has no %s", amd_target_at(i)->name);
    }
}
END_TEST

START_TEST(an_unknown_target_gets_plans_and_no_claims)
{
    struct geometry geometry = {.units = 512,
                                .max_block_threads = 1024,
                                .max_unit_threads = 2048,
                                .shared_bytes = 64 * KIB,
                                .memory_bytes = 512 * GIB,
                                .free_bytes = 511 * GIB};
    amd_complete_geometry(&geometry, "gfx999");
    ck_assert_double_eq(amd_pin_bandwidth(&geometry, 3e9, 8192), 0);
    for (const struct benchmark *const *benchmark = all_benchmarks; *benchmark; benchmark++)
        if (!benchmark_why_not(*benchmark, &geometry))
            assert_sound(*benchmark, plan_of(&geometry, (*benchmark)->name), (*benchmark)->name);
    plan_of(&geometry, "cache-miss");
    ck_assert_uint_ge(planned("size"), 8 * GIB);
    struct formula formula;
    ck_assert(!counter_formula(&geometry, COUNTER_L2_MISSES, &formula));
}
END_TEST

START_TEST(misses_far_exceed_the_infinity_cache)
{
    static const char *const lines[] = {"cache-miss", "random-access", "memory-stalls",
                                        "coalescing", "bandwidth --level=dram"};
    const struct geometry *geometry = card((enum card)_i);
    /* This one has little memory for its cache, and a default leaves most of the memory free. */
    const uint64_t times = _i == RX_6700_XT ? 20 : 32;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        plan_of(geometry, lines[i]);
        ck_assert_uint_ge(planned("size"), times * larger(geometry->l3_bytes, geometry->l2_bytes));
    }
    plan_of(geometry, "cache-miss");
    ck_assert(planned_variant("provoked")->work.from_dram);
    ck_assert_uint_le(planned("resident"), geometry->l2_bytes / 3);
}
END_TEST

START_TEST(conflicts_follow_the_lane_groups)
{
    const struct geometry *geometry = card((enum card)_i);
    plan_of(geometry, "bank-conflicts --blocks=1 --block=64 --rounds=1");
    ck_assert_uint_eq(planned("stride"), _i == MI350X ? 64 : 32);
    /* 64 lanes, 32 loads; the first lane of each group is free. */
    ck_assert_double_eq(predicted("provoked", COUNTER_BANK_CONFLICTS).expected,
                        32 * (_i == MI350X ? 63 : 62));
    plan_of(geometry, "bank-conflicts --width=16");
    ck_assert(!planned_variant("provoked")->predictions[COUNTER_BANK_CONFLICTS].made);
}
END_TEST

START_TEST(a_grid_past_32_bits_is_refused)
{
    assert_refused(card(MI300X), "cache-miss --threads=4Gi --reads=1", "launches up to");
}
END_TEST

static void set_reading(struct readings *readings, const char *name, double value)
{
    readings_want(readings, name);
    readings->values[readings->count - 1] = value;
}

START_TEST(fetched_bytes_become_misses)
{
    /* 8 MiB of data, and on gfx942 some 64-byte requests for code. */
    const struct geometry *geometry = card((enum card)_i);
    const bool on_gfx942 = is_target(geometry, "gfx942");
    const bool has_misses = !is_target(geometry, "gfx12") && !is_target(geometry, "gfx115");
    struct readings readings = {.count = 0};
    set_reading(&readings, "FETCH_SIZE", 8192);
    set_reading(&readings, "TCC_EA0_RDREQ_sum", on_gfx942 ? 65536 + 240 : 65536);
    set_reading(&readings, "TCC_BUBBLE_sum", on_gfx942 ? 65536 : 0);
    set_reading(&readings, "TCC_EA0_RDREQ_32B_sum", 0);
    struct formula formula;
    ck_assert(counter_formula(geometry, COUNTER_DRAM_READ_BYTES, &formula) ==
              is_target(geometry, "gfx90"));
    ck_assert(counter_formula(geometry, COUNTER_L2_MISSES, &formula) == has_misses);
    if (has_misses)
        ck_assert_double_eq(formula_value(&formula, &readings) * geometry->sector_bytes,
                            8 * MIB + (on_gfx942 ? 240 * 64 : 0));
}
END_TEST

static size_t passes_of(const struct geometry *geometry, enum counter first, enum counter end)
{
    struct readings wanted = {.count = 0};
    struct formula formula;
    size_t pass_of[MAX_READINGS];
    for (enum counter counter = first; counter < end; counter++)
        if (counter_formula(geometry, counter, &formula))
            readings_want_formula(&wanted, &formula);
    return amd_passes(geometry, &wanted, pass_of);
}

START_TEST(only_gfx906_needs_two_passes)
{
    const struct geometry *geometry = card((enum card)_i);
    const size_t one = !is_target(geometry, "gfx115");
    ck_assert_uint_eq(passes_of(geometry, 0, COUNTER_VECTOR_INSTRUCTIONS),
                      _i == RADEON_VII ? 2 : one);
    ck_assert_uint_eq(passes_of(geometry, COUNTER_VECTOR_INSTRUCTIONS, COUNTER_WARPS), one);
}
END_TEST

START_TEST(instruction_counters_are_mapped)
{
    const struct geometry *geometry = card((enum card)_i);
    const bool is_gfx9 = is_target(geometry, "gfx9");
    const bool is_early = is_target(geometry, "gfx906") || is_target(geometry, "gfx908");
    const bool is_later = is_target(geometry, "gfx110") || is_target(geometry, "gfx12");
    struct formula formula;
    ck_assert(counter_formula(geometry, COUNTER_BRANCHES, &formula) == (is_gfx9 && !is_early));
    ck_assert(counter_formula(geometry, COUNTER_ACTIVE_LANES, &formula) == is_gfx9);
    ck_assert(counter_formula(geometry, COUNTER_VECTOR_STORES, &formula) == (is_gfx9 || is_later));
    if (is_gfx9 || is_later)
        ck_assert_str_eq(formula.terms[0].name,
                         is_gfx9 ? "SQ_INSTS_VMEM_WR" : "SQ_INSTS_TEX_STORE");
}
END_TEST

START_TEST(a_pass_holds_four_l2_counters)
{
    const struct readings wanted = {
        .names = {"TCC_HIT_sum", "FETCH_SIZE", "WRITE_SIZE", "TCC_MISS_sum", "SQ_WAVES", "Other"},
        .count = 6};
    const size_t expected[] = {0, 0, 1, 0, 0, 2};
    size_t pass_of[MAX_READINGS];
    ck_assert_uint_eq(amd_passes(card(MI210), &wanted, pass_of), 3);
    ck_assert_mem_eq(pass_of, expected, sizeof expected);
}
END_TEST

START_TEST(zeros_point_to_the_power_state)
{
    struct readings readings = {.count = 0};
    ck_assert_ptr_null(amd_zero_hint(card(RX_9070_XT), &readings));
    set_reading(&readings, "SQ_WAVES", 4096);
    set_reading(&readings, "SQ_INSTS_LDS", 0);
    assert_holds(amd_zero_hint(card(RX_7900_XTX), &readings), "stable_std");
    assert_holds(amd_zero_hint(card(RX_9070_XT), &readings), "stable_std");
    ck_assert_ptr_null(amd_zero_hint(card(RX_6900_XT), &readings));
    set_reading(&readings, "FETCH_SIZE", 0.5);
    ck_assert_ptr_null(amd_zero_hint(card(RX_7900_XTX), &readings));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_target_has_a_card);
    tcase_add_test(tests, an_unknown_target_gets_plans_and_no_claims);
    tcase_add_loop_test(tests, misses_far_exceed_the_infinity_cache, NVIDIA_CARD_COUNT, CARD_COUNT);
    tcase_add_loop_test(tests, conflicts_follow_the_lane_groups, NVIDIA_CARD_COUNT, CARD_COUNT);
    tcase_add_test(tests, a_grid_past_32_bits_is_refused);
    tcase_add_loop_test(tests, fetched_bytes_become_misses, NVIDIA_CARD_COUNT, CARD_COUNT);
    tcase_add_loop_test(tests, only_gfx906_needs_two_passes, NVIDIA_CARD_COUNT, CARD_COUNT);
    tcase_add_loop_test(tests, instruction_counters_are_mapped, NVIDIA_CARD_COUNT, CARD_COUNT);
    tcase_add_test(tests, a_pass_holds_four_l2_counters);
    tcase_add_test(tests, zeros_point_to_the_power_state);
}
