#include "bench/tlb/args.h"
#include "result/describe.h"
#include "tests.h"

static struct tlb_args args_of(const char *variant)
{
    struct tlb_args args;
    memcpy(&args, planned_variant(variant)->shapes[0].args, sizeof args);
    return args;
}

static uint64_t last_size(uint64_t memory_mib, uint64_t free_mib, enum tristate others)
{
    struct geometry geometry = *card(H200);
    geometry.memory_bytes = memory_mib * MIB;
    geometry.free_bytes = free_mib * MIB;
    geometry.others_hold_memory = others;
    const struct points points = points_of(&geometry, "tlb");
    const uint64_t size = points.items[points.count - 1].value[0];
    free(points.items);
    return size;
}

START_TEST(the_sweep_ends_at_a_round_size_and_leaves_room_for_a_neighbour)
{
    ck_assert_uint_eq(last_size(143156, 142600, TRISTATE_NO), 136 * GIB);
    ck_assert_uint_eq(last_size(143156, 141000, TRISTATE_NO), 136 * GIB);
    ck_assert_uint_eq(last_size(143156, 120000, TRISTATE_YES), 56 * GIB);
    ck_assert_uint_eq(last_size(143156, 118000, TRISTATE_YES), 56 * GIB);
    struct geometry crowded = *card(H200);
    crowded.free_bytes = 3000 * MIB;
    assert_holds(benchmark_why_not(benchmark_named("tlb"), &crowded), "too little");
}
END_TEST

START_TEST(each_read_has_a_line_of_its_own_and_all_of_the_size_is_used)
{
    enum { READS = 4096, LINE_WORDS = 32, LINES = 3 * READS };
    const struct plan *plan = plan_of(card(H100), "tlb --size=1536KiB --accesses=4096");
    uint32_t *words = seeded_words(plan, 0);
    uint32_t *visits = zeroed_words(LINES);
    const char *variant = _i == 0 ? "near" : "spread";
    uint64_t sum = 0;
    uint64_t last = 0;
    for (uint64_t access = 0; access < READS; access++) {
        const uint64_t word = word_of_access(args_of(variant), access);
        ck_assert(word / LINE_WORDS < LINES && visits[word / LINE_WORDS]++ == 0);
        sum += words[word] * (2 * access + 1);
        last = larger(last, word / LINE_WORDS);
    }
    free(words);
    free(visits);
    ck_assert(_i == 0 ? last == READS - 1 : last >= LINES - 3);
    ck_assert_uint_eq(planned_checksum(variant), sum);
}
END_TEST

START_TEST(reads_go_past_2_to_the_32_words)
{
    plan_of(card(H200), "tlb --size=128GiB");
    uint64_t far = 0;
    for (uint64_t access = 0; access < 1000; access++)
        far += word_of_access(args_of("spread"), access) >= 16 * GIB;
    ck_assert(far > 450 && far < 550);
}
END_TEST

START_TEST(the_findings_say_where_the_cliff_is_or_that_there_is_none)
{
    static const struct {
        const char *options;
        double slowdowns[4];
        const char *reach, *cost;
    } cases[] = {
        {"--size=256K,512K,768K,1M --accesses=1Ki",
         {1.0, 1.04, 1.8, 7.1},
         "TLB reach: 512 KiB; random reads are slower at 768 KiB",
         "TLB miss cost: 7.10x; for random reads over 1 MiB, against 128 KiB"},
        {"--size=256K,512K,768K,1M --accesses=1Ki",
         {1.0, 1.3, 1.02, 1.1},
         "TLB reach: no cliff between 128 KiB and 1 MiB",
         NULL},
        {"--size=256K,512K,768K,1M --accesses=1Ki",
         {1.5, 2, 3, NAN},
         "TLB reach: less than 256 KiB",
         "TLB miss cost: 3.00x; for random reads over 768 KiB, against 128 KiB"},
        {"--size=256K,300K,900K,1M --accesses=1Ki",
         {1.0, 1.0, 5, 6},
         "TLB reach: between 300 KiB and 900 KiB",
         "TLB miss cost: 6.00x; for random reads over 1 MiB, against 128 KiB"},
        /* With 2 Ki accesses, `near` is past the reach too. */
        {"--size=512K,1M --accesses=2Ki,1Ki",
         {1.1, 4, 1.1, 4.4},
         "TLB reach: less than 512 KiB",
         "TLB miss cost: 4.40x; for random reads over 1 MiB, against 128 KiB"},
    };
    char line[128];
    TEXT_SET(line, "tlb --counters=off %s", cases[_i].options);
    struct report report = emulate("sm_90", line);
    for (size_t i = 0; i < report.count; i++) {
        ck_assert_uint_eq(report.results[i].finding_count, 0);
        report.results[i].variants[1].against_first.value = cases[_i].slowdowns[i];
    }
    benchmark_named("tlb")->conclude(report.results, report.count);
    const struct result *last = &report.results[isnan(cases[_i].slowdowns[3]) ? 2 : 3];
    ck_assert_uint_eq(last->finding_count, cases[_i].cost ? 2 : 1);
    const struct sentence reach = describe_finding(&last->findings[0]);
    const struct sentence cost = describe_finding(&last->findings[last->finding_count - 1]);
    ck_assert_str_eq(reach.text, cases[_i].reach);
    ck_assert(!cases[_i].cost || strcmp(cost.text, cases[_i].cost) == 0);
    report_free(&report);
}
END_TEST

START_TEST(a_span_is_not_compared_with_itself)
{
    plan_of(card(H200), "tlb --accesses=512Mi --size=64GiB");
    assert_holds(planned_variant("spread")->unproven, "fewer --accesses");
    plan_of(card(H200), "tlb --accesses=256Mi --size=64GiB");
    ck_assert_ptr_null(planned_variant("spread")->unproven);

    struct report report = emulate("sm_90", "tlb --accesses=4Ki --size=512K --counters=off");
    report.results->variants[1].against_first.value = 1;
    benchmark_named("tlb")->conclude(report.results, report.count);
    ck_assert_uint_eq(report.results->finding_count, 0);
    report_free(&report);
}
END_TEST

START_TEST(a_size_need_not_be_a_multiple_of_the_near_span)
{
    plan_of(card(H200), "tlb --size=65GiB --accesses=12Mi");
    ck_assert(planned("size") == 65 * GIB && planned("accesses") == 12 * MIB);
    const uint64_t end = 4 * start_of_cell(args_of("spread"), 12 * MIB);
    ck_assert(end <= 65 * GIB && end >= 65 * GIB - 128);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_emulates("tlb --size=900KB --accesses=3Ki");
    assert_refused(card(H100), "tlb --size=1MiB --accesses=1Mi", "at least 128");
}
END_TEST

void tlb_tests(TCase *tests)
{
    tcase_add_test(tests, the_sweep_ends_at_a_round_size_and_leaves_room_for_a_neighbour);
    tcase_add_loop_test(tests, each_read_has_a_line_of_its_own_and_all_of_the_size_is_used, 0, 2);
    tcase_add_test(tests, reads_go_past_2_to_the_32_words);
    tcase_add_loop_test(tests, the_findings_say_where_the_cliff_is_or_that_there_is_none, 0, 5);
    tcase_add_test(tests, a_span_is_not_compared_with_itself);
    tcase_add_test(tests, a_size_need_not_be_a_multiple_of_the_near_span);
    tcase_add_test(tests, the_emulator_agrees);
}
