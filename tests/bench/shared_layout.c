/* tests/shared-layout/ has the parts that need no plan. */
#include "bench/shared-layout/args.h"
#include "tests.h"

static struct report report;

static const struct result *run(const char *architecture, const char *options)
{
    char line[MESSAGE_SIZE];
    TEXT_SET(line, "shared-layout --rounds=1 --blocks=1 %s", options);
    report_free(&report);
    report = emulate(architecture, line);
    ck_assert_msg(report.results->status == STATUS_OK, "%s: %s", line, report.results->reason);
    return report.results;
}

static const struct finding *finding(const char *subject, const char *name)
{
    for (size_t i = 0; i < report.results->finding_count; i++) {
        const struct finding *found = &report.results->findings[i];
        if (strcmp(found->subject, subject) == 0 && strcmp(found->name, name) == 0)
            return found;
    }
    ck_abort_msg("there is no finding '%s %s'", subject, name);
    return NULL;
}

START_TEST(one_request_reports_its_passes)
{
    run("sm_90", "--index=lane*33");
    ck_assert_double_eq(finding("load", "passes")->value, 1);
    run("sm_90", "--index=lane*4 --op=ldmatrix");
    ck_assert_double_eq(finding("ldmatrix", "passes")->value, 16);
    ck_assert_double_eq(finding("ldmatrix", "without conflicts")->value, 4);
    run("sm_90", "--index=threadIdx.x*4 --op=ldmatrix.x1");
    ck_assert_double_eq(finding("ldmatrix.x1", "passes")->value, 4);
    run("sm_90", "--index=lane*4 --op=stmatrix.x2");
    ck_assert_double_eq(finding("stmatrix.x2", "passes")->value, 8);
    ck_assert_double_eq(finding("stmatrix.x2", "without conflicts")->value, 2);
    run("gfx950", "--index=lane*32");
    ck_assert_double_eq(finding("load", "passes")->value, 32);
}
END_TEST

START_TEST(the_picture_shows_who_meets_in_a_bank)
{
    /* Lanes 0 and 1 share a word of bank 0, where lane 5 wants another. */
    const struct picture *picture = run("sm_90", "--index=lane==5?32:lane/2*2")->pictures;
    ck_assert(picture->rows == 1 + 2 && picture->columns == 1 + 16);
    ck_assert_str_eq(picture_cell(picture, 0, 3)->text, "4");
    ck_assert_str_eq(picture_cell(picture, 1, 1)->text, "0,1");
    ck_assert_str_eq(picture_cell(picture, 1, 3)->text, "4");
    ck_assert_str_eq(picture_cell(picture, 2, 1)->text, "5");
    ck_assert_str_eq(picture_cell(picture, 2, 2)->text, "");
    ck_assert(picture_cell(picture, 2, 1)->marked && !picture_cell(picture, 1, 1)->marked);

    /* The second pass serves the second group, and is no conflict. */
    picture = run("sm_90", "--index=0 --op=store --width=8")->pictures;
    ck_assert_str_eq(picture_cell(picture, 1, 0)->text, "bank 0-1");
    ck_assert_str_eq(picture_cell(picture, 1, 2)->text, "16-31");
    ck_assert(!picture_cell(picture, 1, 2)->marked);
}
END_TEST

START_TEST(a_tile_gets_a_better_layout_as_its_control)
{
    const struct result *result = run("sm_90", "--tile=64x64 --element=2 --layout=col^row");
    ck_assert_double_eq(finding("store row", "passes")->value, 1);
    ck_assert_double_eq(finding("load column", "passes")->value, 2);
    ck_assert_double_eq(finding("load column", "in the best layout")->value, 1);
    ck_assert_str_eq(finding("best padding", "form")->text, "a padding of 2");
    ck_assert_double_eq(finding("best padding", "memory")->value, 64 * 66 * 2);
    assert_holds(finding("best layout", "declaration")->text, "tile[4096]");
    ck_assert_str_eq(finding("best layout", "element")->text,
                     "tile[row * 64 + (col ^ ((row & 31) << 1))]");
    ck_assert_uint_eq(result->picture_count, 2);

    run("sm_90", "--tile=32x32 --layout=(col+row)%32");
    assert_holds(finding("best layout", "choice")->text, "keep the given one");
}
END_TEST

START_TEST(hoppers_standard_layout_has_no_conflicts)
{
    static const char *const lines[] = {
        "--swizzle=Sw<3,4,3>osmem_ptr[16b](unset)o(_8,_64):(_64,_1)",
        "--layout=Sw<3,4,3>osmem_ptr[16b](unset)o(_64,_8):(_1,_64) --tile=64x128",
        "--swizzle=128B --element=2 --tile=64x128",
        "--swizzle=64B --element=1",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        char options[MESSAGE_SIZE];
        TEXT_SET(options, "%s --access=ldmatrix", lines[i]);
        run("sm_90", options);
        ck_assert_double_eq(finding("ldmatrix", "passes")->value, 4);
        assert_holds(finding("best layout", "choice")->text, "keep the given one");
    }
    assert_holds(finding("given layout", "shape")->text, "32 rows of 64");

    run("sm_90", "--swizzle=3,4,3 --element=2 --tile=64x64 --access=ldmatrix");
    ck_assert_double_eq(finding("ldmatrix", "passes")->value, 8);
    assert_holds(finding("given layout", "doubt")->text, "--swizzle=128B");
}
END_TEST

START_TEST(the_best_layout_for_tma_is_offered)
{
    run("sm_90", "--tile=256x128 --element=2 --access=ldmatrix");
    ck_assert_str_eq(finding("best for TMA", "form")->text, "TMA's 128B swizzle");
    ck_assert_double_eq(finding("best for TMA", "mean passes")->value, 4);
    assert_holds(finding("TMA layout", "tensor map")->text,
                 "SWIZZLE_128B, with boxes of 64 columns");
    assert_holds(finding("TMA layout", "declaration")->text, "extern __shared__ __align__(1024)");
    assert_holds(finding("TMA layout", "launch")->text, "<<<grid, block, 65536>>>");
    ck_assert_str_eq(finding("TMA layout", "element")->text,
                     "tile[col / 64 * 16384 + row * 64 + ((col % 64) ^ ((row & 7) << 3))]");

    run("sm_90", "--tile=64x96 --element=2 --access=ldmatrix");
    ck_assert_str_eq(finding("best for TMA", "form")->text, "TMA's 64B swizzle");
    /* TMA moves 16 bytes as one, so a column of words meets only 8 banks. */
    run("sm_90", "--tile=32x32 --access=column");
    ck_assert_double_eq(finding("best for TMA", "mean passes")->value, 4);
    run("sm_90", "--tile=32x33");
    assert_holds(finding("TMA layout", "choice")->text, "multiple of 16 bytes");

    const struct result *result = run("gfx942", "--tile=32x32");
    for (size_t i = 0; i < result->finding_count; i++)
        ck_assert(!strstr(result->findings[i].subject, "TMA"));
}
END_TEST

START_TEST(the_counters_follow_from_the_passes)
{
    plan_of(card(H100), "shared-layout --tile=64x64 --element=2 --pad=1 --rounds=100 --blocks=3");
    const double requests = 3.0 * 100 * REPEATS_PER_ROUND * 128; /* of each access */
    const double framing = 3 * 2 * 65;
    ck_assert_double_eq(predicted("provoked", COUNTER_BANK_CONFLICTS).expected, requests);
    ck_assert_double_eq(predicted("provoked", COUNTER_SHARED_PASSES).expected,
                        3 * requests + framing);
    ck_assert_double_eq(predicted("control", COUNTER_BANK_CONFLICTS).expected, 0);
    ck_assert_double_eq(predicted("control", COUNTER_SHARED_REQUESTS).expected,
                        2 * requests + framing);
    ck_assert_uint_eq(planned_variant("provoked")->shapes[0].shared_bytes, 8320);
    ck_assert_uint_eq(planned_variant("control")->shapes[0].shared_bytes, 8320);
    ck_assert(!planned_variant("control")->unproven);
    plan_of(card(H100), "shared-layout --rounds=15");
    assert_holds(planned_variant("control")->unproven, "few rounds");
}
END_TEST

START_TEST(what_no_source_gives_is_not_predicted)
{
    const struct result *result = run("gfx90a", "--tile=32x32 --access=store:row,column");
    ck_assert(isnan(finding("store row", "passes")->value) && result_is_unproven(result));
    ck_assert_double_eq(finding("load column", "passes")->value, 64);
    plan_of(emulated("gfx90a"), "shared-layout --tile=32x32 --access=store:row,column");
    ck_assert(!planned_variant("provoked")->predictions[COUNTER_BANK_CONFLICTS].made);
    plan_of(emulated("gfx942"), "shared-layout --index=lane --op=ldmatrix");
    ck_assert(planned_variant("provoked")->skip_reason);
    plan_of(card(A100), "shared-layout --access=ldmatrix,stmatrix");
    assert_holds(planned_variant("provoked")->skip_reason, "stmatrix");
}
END_TEST

START_TEST(bad_questions_are_refused)
{
    static const char *const cases[][2] = {
        {"--index=lane-1", "lane 0 gets the index -1"},
        {"--index=lane<<12", "lane 15 gets the index 61440"},
        {"--index=lane --width=3", "1, 2, 4, 8 and 16"},
        {"--index=lane --op=ldmatrix --width=4", "the width is 16"},
        {"--index=lane --pad=1", "without a tile"},
        {"--access=row --access=column", "given twice"},
        {"--op=store", "needs --index"},
        {"--element=6", "--element: 6"},
        {"--swizzle=3,3,3 --layout=col", "choose one"},
        {"--swizzle=128B --pad=8", "leave out --pad"},
        {"--swizzle=smem_ptr[16b](0)o(8,8):(8,1) --element=4", "elements of 2 bytes, not 4"},
        {"--swizzle=Sw<3,4,3> --element=2", "on bytes or on elements?"},
        {"--tile=64", "rows and columns"},
        {"--tile=0x64", "no elements"},
        {"--tile=65536x65536", "do not fit"},
        {"--tile=64x64 --pad=1024", "--pad: the tile then needs 272 KiB"},
        {"--tile=64x64 --element=2 --pad=2 --access=ldmatrix", "misaligns the 16 bytes at [1][0]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[MESSAGE_SIZE];
        TEXT_SET(line, "shared-layout %s", cases[i][0]);
        assert_refused(emulated("sm_90"), line, cases[i][1]);
    }
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_counters_tell_apart("shared-layout");
    assert_emulates("shared-layout --tile=9x48 --element=1 --width=1..16 --rounds=3 --blocks=1");
    run("sm_90", "--tile=24x32 --element=2 --swizzle=1,3,-1 "
                 "--access=store:row:16,ldmatrix,store:[lane%24][i]:i<3,column:8");
    run("sm_90", "--tile=24x40 --element=2 --access=stmatrix.x1:[lane*3][8],ldmatrix.x1,"
                 "store:[lane%24][i]:i<3,ldmatrix.x2,stmatrix.x2:[lane][16],stmatrix:[lane/2][32]");
    run("gfx950", "--tile=32x32 --element=8 --access=store:column,column");
    run("sm_90", "--index=lane*468+19 --width=16 --op=store"); /* the last 16 of 227 KiB */
}
END_TEST

void shared_layout_tests(TCase *tests)
{
    tcase_add_test(tests, one_request_reports_its_passes);
    tcase_add_test(tests, the_picture_shows_who_meets_in_a_bank);
    tcase_add_test(tests, a_tile_gets_a_better_layout_as_its_control);
    tcase_add_test(tests, hoppers_standard_layout_has_no_conflicts);
    tcase_add_test(tests, the_best_layout_for_tma_is_offered);
    tcase_add_test(tests, the_counters_follow_from_the_passes);
    tcase_add_test(tests, what_no_source_gives_is_not_predicted);
    tcase_add_test(tests, bad_questions_are_refused);
    tcase_add_test(tests, the_emulator_agrees);
}
