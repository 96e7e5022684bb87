#include "bench/latency/latency.h"
#include "bench/latency/args.h"
#include "bench/latency/conclude.h"
#include "bench/latency/levels.h"
#include "random.h"
#include "result/describe.h"
#include "tests.h"

/* The latency holds up to `end`, and reaches the next step's at `blend` times that size. */
struct stair {
    double end, cycles, blend;
};

#define KB 1024.0
#define MB (KB * KB)

static const struct stair hopper[] = {
    {216 * KB, 32, 1.3}, {24 * MB, 281, 1.4}, {52 * MB, 512, 1.4}, {INFINITY, 660, 1}};
static const struct stair turing[] = {{60 * KB, 32, 1.5}, {0.9 * MB, 190, 2}, {INFINITY, 450, 1}};

static struct curve_point curve[MAX_POINTS];
static size_t count;
static struct plateau plateaus[MAX_PLATEAUS];

static double cycles_at(const struct stair *step, double bytes)
{
    while (bytes > step->end * step->blend)
        step++;
    if (bytes <= step->end)
        return step->cycles;
    return step->cycles +
           (step[1].cycles - step->cycles) * log(bytes / step->end) / log(step->blend);
}

/* At the sizes that the options really sweep, each off by up to `noise`. */
static void draw_curve(enum card which, const char *line, const struct stair *steps, double noise,
                       uint64_t seed)
{
    const struct points points = points_of(card(which), line);
    size_t size = 0;
    while (strcmp(benchmark_named("latency")->options[size].name, "size") != 0)
        size++;
    for (count = 0; count < points.count; count++) {
        const double bytes = (double)points.items[count].value[size];
        curve[count] = (struct curve_point){bytes, cycles_at(steps, bytes) *
                                                       (1 + noise * (2 * random_share(&seed) - 1))};
    }
    free(points.items);
}

static void assert_levels(enum card which, const char *expected)
{
    char names[256] = "";
    const size_t found = find_plateaus(curve, count, card(which), plateaus);
    for (size_t i = 0; i < found; i++)
        TEXT_APPEND(names, "%s%s", i > 0 ? ", " : "", plateaus[i].name ? plateaus[i].name : "?");
    ck_assert_msg(strcmp(names, expected) == 0, "%s has %s", card_facts[which].name, names);
}

static void assert_near(const struct stair *step)
{
    for (const struct plateau *plateau = plateaus;; plateau++, step++) {
        ck_assert_double_eq_tol(plateau->cycles / step->cycles, 1, 0.03);
        if (isinf(step->end))
            return;
        ck_assert_double_eq_tol(curve[plateau->last].bytes / step->end, 1, 0.2);
    }
}

START_TEST(the_default_sweep_finds_each_level_through_noise)
{
    for (uint64_t seed = 0; seed < 50; seed++) {
        draw_curve(H200, "latency --space=global", hopper, 0.02, seed);
        assert_levels(H200, "L1, L2, far L2, DRAM");
        assert_near(hopper);
        draw_curve(SMALL_TURING, "latency --space=global", turing, 0.02, seed);
        assert_levels(SMALL_TURING, "L1, L2, DRAM");
        assert_near(turing);
    }
}
END_TEST

/* The steps of the curves that RRZE-HPC/gpu-benches publishes. */
START_TEST(published_curves_get_their_levels)
{
    static const struct {
        enum card card;
        struct stair steps[6];
        const char *levels;
    } cases[] = {
        /* The step at 64 MiB lies inside the Infinity Cache. */
        {MI300X,
         {{30 * KB, 118, 1.2},
          {3.7 * MB, 213, 1.15},
          {64 * MB, 457, 2.2},
          {240 * MB, 528, 1.15},
          {INFINITY, 882, 1}},
         "L1, L2, L3, DRAM"},
        /* This one also rests on its way out of that cache. */
        {MI300A,
         {{30 * KB, 120, 1.2},
          {3.7 * MB, 212, 1.4},
          {64 * MB, 448, 2.2},
          {220 * MB, 515, 1.08},
          {330 * MB, 682, 1.2},
          {INFINITY, 813, 1}},
         "L1, L2, L3, ?, DRAM"},
        {MI210, {{15 * KB, 128, 1.15}, {4.5 * MB, 252, 2.7}, {INFINITY, 587, 1}}, "L1, L2, DRAM"},
        /* RDNA has a cache between L1 and L2 that no runtime reports. */
        {RX_6900_XT,
         {{15 * KB, 73, 1.1},
          {120 * KB, 123, 1.2},
          {3.8 * MB, 221, 1.2},
          {115 * MB, 420, 1.7},
          {INFINITY, 2000, 1}},
         "L1, ?, L2, L3, DRAM"},
        {V100, {{120 * KB, 28, 1.35}, {6 * MB, 212, 1.2}, {INFINITY, 428, 1}}, "L1, L2, DRAM"},
        {A100,
         {{145 * KB, 33, 1.5}, {18.5 * MB, 205, 1.45}, {39 * MB, 408, 1.2}, {INFINITY, 540, 1}},
         "L1, L2, far L2, DRAM"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (uint64_t seed = 0; seed < 20; seed++) {
            draw_curve(cases[i].card, "latency --space=global", cases[i].steps, 0.01, seed);
            assert_levels(cases[i].card, cases[i].levels);
        }

    /* The latency is that of the first step, and the size that of the second. */
    draw_curve(MI300X, "latency --space=global", cases[0].steps, 0, 0);
    assert_levels(MI300X, cases[0].levels);
    ck_assert_double_eq(plateaus[2].cycles, 457);
    ck_assert_double_eq_tol(curve[plateaus[2].last].bytes, 228 * MB, 28 * MB);
}
END_TEST

START_TEST(each_reported_cache_is_named_on_every_card)
{
    const enum card which = (enum card)_i;
    const double l2 = (double)card(which)->l2_bytes;
    const double l3 = (double)card(which)->l3_bytes;
    const bool is_split = which == H100 || which == H200 || which == A100 || which == B200;
    struct stair steps[5] = {{0.8 * (double)card(which)->l1_bytes, 35, 1.4},
                             {(is_split ? 0.42 : 0.9) * l2, 220, 1.35},
                             {is_split ? 0.9 * l2 : 0.9 * l3, 430, 1.35}};
    steps[is_split || l3 > 0 ? 3 : 2] = (struct stair){INFINITY, 700, 1};
    for (uint64_t seed = 0; seed < 10; seed++) {
        draw_curve(which, "latency --space=global", steps, 0.02, seed);
        assert_levels(which, is_split ? "L1, L2, far L2, DRAM"
                             : l3 > 0 ? "L1, L2, L3, DRAM"
                                      : "L1, L2, DRAM");
        assert_near(steps);
    }
}
END_TEST

START_TEST(a_lone_outlier_makes_no_level)
{
    for (size_t outlier = 0; outlier == 0 || outlier < count; outlier++) {
        draw_curve(H200, "latency --size=16KiB..512MiB:x1.1", hopper, 0.01, outlier);
        curve[outlier].cycles *= outlier % 2 ? 1.5 : 0.7;
        assert_levels(H200, "L1, L2, far L2, DRAM");
    }
}
END_TEST

START_TEST(a_step_without_a_cause_stays_unnamed)
{
    static const struct stair steps[] = {{216 * KB, 32, 1.1},
                                         {2 * MB, 150, 1.1},
                                         {56 * MB, 281, 1.1},
                                         {1024 * MB, 660, 1.1},
                                         {INFINITY, 900, 1}};
    draw_curve(H200, "latency --size=16KiB..16GiB:x1.2", steps, 0.01, 1);
    assert_levels(H200, "L1, ?, L2, DRAM, ?");
}
END_TEST

START_TEST(a_partial_sweep_claims_only_what_it_shows)
{
    draw_curve(H200, "latency --size=1MiB..8MiB", hopper, 0.01, 1);
    assert_levels(H200, "L2");
    draw_curve(H200, "latency --size=1MiB..4MiB,1GiB", hopper, 0.01, 1);
    assert_levels(H200, "L2");
    draw_curve(H200, "latency --size=36MiB..50MiB:2MiB", hopper, 0.01, 1);
    assert_levels(H200, "?");
    draw_curve(H200, "latency --size=1GiB..8GiB", hopper, 0.01, 1);
    assert_levels(H200, "DRAM");
    draw_curve(H200, "latency --size=16KiB,32KiB", hopper, 0.01, 1);
    assert_levels(H200, "");

    static const struct stair slope[] = {{KB, 30, 1e3}, {INFINITY, 900, 1}};
    draw_curve(H200, "latency --size=1KiB..32KiB", slope, 0, 1);
    assert_levels(H200, "");
}
END_TEST

/* With whole laps between readings, a chase that never moved would give the same checksum. */
START_TEST(the_reference_is_a_walk_that_standing_still_cannot_fake)
{
    static const char *const lines[] = {"latency --space=shared", "latency --size=4KiB",
                                        "latency --size=32KiB", "latency --size=100KiB"};
    plan_of(card(H100), lines[_i]);
    struct chase_args args;
    memcpy(&args, planned_variant("chase")->shapes[0].args, sizeof args);
    uint32_t *next = linked_nodes(args.order);
    const uint64_t start = shuffled(args.order, 0);
    uint64_t warming = 0;
    for (uint64_t at = args.order.count - args.warmed; at < args.order.count; at++)
        warming += next[shuffled(args.order, at)];
    uint64_t walked = 0;
    uint64_t stood = 0;
    for (uint64_t reading = 1, node = start; reading <= args.readings; reading++) {
        for (int step = 0; step < STEPS_PER_READING; step++)
            node = next[node];
        walked += node * reading;
        stood += start * reading;
    }
    free(next);
    ck_assert_uint_eq(planned_checksum("chase"), (warming + walked) * args.pitch);
    ck_assert_uint_ne(walked, stood);
}
END_TEST

static double finding_of(const struct report *report, const char *name)
{
    for (size_t i = 0; i < report->count; i++)
        for (size_t f = 0; f < report->results[i].finding_count; f++)
            if (strcmp(report->results[i].findings[f].name, name) == 0)
                return report->results[i].findings[f].value;
    return 0;
}

/* The emulator counts the hits that a GPU's latency would follow. */
START_TEST(the_pairs_show_the_sector_and_the_line_of_the_emulated_cache)
{
    /* On gfx90a and gfx1201, L2 has a line twice as long. */
    static const struct {
        const char *device;
        double sector, line;
    } cases[] = {{"sm_90", 32, 128}, {"gfx90a", 64, 64}, {"gfx1201", 128, 128}};
    struct report report = emulate(cases[_i].device, "latency --gap=16..256 --steps=512");
    for (struct result *result = report.results; result < report.results + report.count; result++) {
        const struct counter_result *hits = &result->variants->counters[0];
        ck_assert_msg(result->status == STATUS_OK, "%s", result->reason);
        ck_assert_str_eq(hits->name, "l1_hits");
        result->variants->metrics[METRIC_LATENCY].estimate.value = 280 - 250 * hits->measured / 512;
    }
    latency_conclude(report.results, report.count);
    ck_assert_double_eq(finding_of(&report, "sector"), cases[_i].sector);
    ck_assert_double_eq(finding_of(&report, "line"), cases[_i].line);
    report_free(&report);
}
END_TEST

START_TEST(a_split_l2_is_explained)
{
    struct report report = {.count = 0};
    for (uint64_t kib = 1024; kib < 400 * KIB; kib += kib / 12) {
        struct result *result = report_add_result(&report);
        result->device.geometry = *card(H200);
        parameter_use(&result->point, SIZE, kib * KIB);
        parameter_use(&result->point, PITCH, card(H200)->line_bytes);
        parameter_use(&result->point, L1, USE_L1);
        const bool is_near = kib < 27 * KIB || _i == 0;
        result_add_variant(result, "chase")->metrics[METRIC_LATENCY].estimate.value =
            kib > 54 * KIB ? 656
            : is_near      ? 280
                           : 512;
    }
    latency_conclude(report.results, report.count);
    assert_concludes(
        report,
        _i == 0 ? ""
                : "The 60 MiB of L2 are built in two parts, which is normal: an SM reads the near "
                  "one as \"L2\", and the rest as \"far L2\".");
    report_free(&report);
}
END_TEST

START_TEST(only_a_clear_jump_gives_a_size)
{
    static const struct {
        double cycles[5], sector;
    } cases[] = {{{150, 152, 280, 281, 279}, 64},
                 {{150, 190, 190, 400, 400}, 128},
                 {{280, 275, 290, 281, 300}, 0},
                 {{100, 130, 170, 220, 280}, 0},
                 {{150, NAN, 280, 280, 280}, 0}};
    struct report report = emulate("sm_90", "latency --pairs=256 --counters=off");
    ck_assert_uint_eq(report.count, 5);
    for (size_t i = 0; i < report.count; i++)
        report.results[i].variants->metrics[METRIC_LATENCY].estimate.value = cases[_i].cycles[i];
    latency_conclude(report.results, report.count);
    ck_assert_double_eq(finding_of(&report, "sector"), cases[_i].sector);
    report_free(&report);
}
END_TEST

/* On an H200 with L1 nearly full, these gaps took 82, 133, 132, 269 and 265 cycles. */
START_TEST(a_few_gaps_do_not_pass_the_sector_off_as_the_line)
{
    static const double cycles[] = {82, 133, 132, 269, 265};
    struct report report = emulate("sm_90", "latency --pairs=60 --counters=off");
    ck_assert_uint_eq(report.count, COUNT_OF(cycles));
    for (size_t i = 0; i < report.count; i++)
        report.results[i].variants->metrics[METRIC_LATENCY].estimate.value = cycles[i];
    latency_conclude(report.results, 3);
    ck_assert_double_eq(finding_of(&report, "line"), 0);
    latency_conclude(report.results, report.count);
    ck_assert_double_eq(finding_of(&report, "line"), 128);
    report_free(&report);
}
END_TEST

START_TEST(a_cache_has_a_size_only_where_the_sweep_shows_its_end)
{
    static const struct {
        const char *sizes, *holds;
    } cases[] = {{"1KiB,2KiB,4KiB,8KiB", "4 KiB"}, {"1KiB,2KiB,4KiB,9KiB", "4 KiB or more"}};
    char line[128];
    TEXT_SET(line, "latency --counters=off --size=%s", cases[_i].sizes);
    struct report report = emulate("sm_90", line);
    for (size_t i = 0; i < report.count; i++) {
        report.results[i].variants->metrics[METRIC_LATENCY].estimate.value = i < 3 ? 32 : 280;
        report.results[i].variants->clock_hz = 2e9;
    }
    latency_conclude(report.results, report.count);
    const struct result *last = &report.results[2];
    ck_assert_uint_eq(last->finding_count, 4);
    ck_assert_str_eq(last->findings[2].name, "holds");
    const struct phrase holds = describe_cell(&last->findings[2]);
    ck_assert_str_eq(holds.text, cases[_i].holds);
    report_free(&report);
}
END_TEST

START_TEST(traffic_that_ends_early_gives_no_finding)
{
    const struct plan *plan = plan_of(card(H200), "latency --traffic=16KiB");
    const struct variant *planned = planned_variant("chase");
    ck_assert_uint_eq(planned->shapes[0].blocks, 132);
    ck_assert_uint_eq(planned->work.amounts[METRIC_BANDWIDTH], 16 * KIB * 131 * 2 * 512);
    struct report report = {.count = 0};
    struct variant_result *chase = result_add_variant(report_add_result(&report), "chase");
    /* The chase takes 256 us. */
    chase->clock_hz = 2e9;
    chase->metrics[METRIC_LATENCY].estimate.value = 1000;
    chase->metrics[METRIC_TIME].estimate.value = _i == 0 ? 260e-6 : 500e-6;
    benchmark_named("latency")->explain(plan, report.results);
    ck_assert(result_is_unproven(report.results) == (_i == 0));
    ck_assert_double_eq(finding_of(&report, "latency"), _i == 0 ? 0 : 1000);
    report_free(&report);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_emulates("latency --space=all --size=5000,40KiB --pitch=24,128 --steps=700");
    assert_emulates("latency --l1=all --size=2KiB");
    assert_emulates("latency --traffic=0,4KiB");
    assert_refused(card(H100), "latency --traffic=1KiB", "must be 0, or from");
    assert_refused(card(H100), "latency --gap=96", "not a power of two");
    assert_refused(card(H100), "latency --gap=64 --size=1MiB", "--size has no meaning");
    assert_refused(card(H100), "latency --space=shared --size=1MiB", "of shared memory");
}
END_TEST

void latency_tests(TCase *tests)
{
    tcase_add_test(tests, the_default_sweep_finds_each_level_through_noise);
    tcase_add_test(tests, published_curves_get_their_levels);
    tcase_add_loop_test(tests, each_reported_cache_is_named_on_every_card, 0, CARD_COUNT);
    tcase_add_test(tests, a_lone_outlier_makes_no_level);
    tcase_add_test(tests, a_step_without_a_cause_stays_unnamed);
    tcase_add_test(tests, a_partial_sweep_claims_only_what_it_shows);
    tcase_add_loop_test(tests, the_reference_is_a_walk_that_standing_still_cannot_fake, 0, 4);
    tcase_add_loop_test(tests, the_pairs_show_the_sector_and_the_line_of_the_emulated_cache, 0, 3);
    tcase_add_loop_test(tests, a_split_l2_is_explained, 0, 2);
    tcase_add_loop_test(tests, only_a_clear_jump_gives_a_size, 0, 5);
    tcase_add_test(tests, a_few_gaps_do_not_pass_the_sector_off_as_the_line);
    tcase_add_loop_test(tests, a_cache_has_a_size_only_where_the_sweep_shows_its_end, 0, 2);
    tcase_add_loop_test(tests, traffic_that_ends_early_gives_no_finding, 0, 2);
    tcase_add_test(tests, the_emulator_agrees);
}
