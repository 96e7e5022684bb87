/* The passes of requests, the layouts of tiles, and the search. */
#include <stdlib.h>

#include "base/text.h"
#include "bench/shared-layout/given.h"
#include "bench/shared-layout/search.h"
#include "bench/shared-layout/wording.h"
#include "planning.h"
#include "random.h"
#include "suite.h"

static const struct swizzle none;
static struct accesses accesses;
static struct error error;

static void start_tile(const char *shape, uint32_t element_bytes)
{
    free(accesses.places);
    accesses = (struct accesses){0};
    ck_assert(tile_parse(shape, element_bytes, 48 * KIB, &accesses.tile, &error));
}

static bool read_accesses(const char *architecture, const char *shape, uint32_t element_bytes,
                          const char *text)
{
    start_tile(shape, element_bytes);
    return accesses_parse(&accesses, emulated(architecture), text, element_bytes, &error);
}

static void use(const char *shape, uint32_t element_bytes, const char *text)
{
    ck_assert_msg(read_accesses("sm_90", shape, element_bytes, text), "%s", error.message);
}

static double passes(size_t access, struct layout layout)
{
    const struct cost cost = access_cost(&accesses, &accesses.items[access], &layout);
    free(layout.table);
    return (double)cost.passes / accesses.items[access].count;
}

static struct layout padded(uint32_t pad)
{
    return layout_of(&accesses.tile, accesses.tile.cols + pad, none, none);
}

static struct layout swizzled(const char *text)
{
    struct notation notation;
    struct layout layout;
    ck_assert_msg(notation_parse("swizzle", text, &notation, &error) &&
                      given_layout(&notation, &accesses.tile, 0, &layout, &error),
                  "%s", error.message);
    return layout;
}

static struct layout written(const char *text)
{
    struct layout layout;
    ck_assert_msg(layout_parse(&accesses.tile, accesses.tile.cols, text, &layout, &error), "%s",
                  error.message);
    return layout;
}

static double index_passes(const char *architecture, enum shared_op op, uint32_t width,
                           const char *index)
{
    start_tile("1x3072", width);
    ck_assert(accesses_parse_index(&accesses, emulated(architecture), index,
                                   instruction_of_choice(op), &error));
    return passes(0, padded(0));
}

/* Worked out by hand from the rules. */
START_TEST(requests_take_their_passes)
{
    static const struct {
        const char *architecture;
        enum shared_op op;
        uint32_t width;
        const char *index;
        double passes;
    } cases[] = {
        {"sm_90", OP_LOAD, 4, "lane * 33", 1},
        {"sm_90", OP_LOAD, 4, "lane * 32", 32},
        {"sm_90", OP_LOAD, 4, "lane * 12", 4},
        {"sm_90", OP_LOAD, 4, "lane % 3 * 32", 3},
        {"sm_90", OP_STORE, 2, "lane", 1},
        {"sm_90", OP_LOAD, 2, "lane * 65", 2},
        {"sm_90", OP_LOAD, 1, "lane * 8", 2},
        {"sm_90", OP_LOAD, 8, "lane", 2},
        {"sm_90", OP_LOAD, 8, "lane % 16", 2},
        {"sm_90", OP_LOAD, 8, "lane / 2", 1},
        {"sm_90", OP_LOAD, 8, "lane / 2 * 2", 2},
        {"sm_90", OP_STORE, 8, "lane / 2", 2},
        {"sm_90", OP_LOAD, 16, "lane % 8", 4},
        {"sm_90", OP_LOAD, 16, "lane % 2 + lane / 4 * 2", 2},
        {"sm_90", OP_LOAD, 16, "lane < 16 ? lane / 2 : lane", 4},
        {"sm_90", OP_LOAD, 16, "lane < 8 ? lane * 8 : lane", 11},
        {"sm_90", OP_LDMATRIX, 16, "0", 4},
        {"sm_90", OP_LDMATRIX, 16, "lane * 4", 16},
        {"sm_90", OP_STMATRIX, 16, "lane * 2", 8},
        {"gfx90a", OP_LOAD, 4, "lane * 32", 64},
        {"gfx950", OP_LOAD, 4, "lane * 32", 32},
        {"gfx942", OP_LOAD, 8, "lane / 2", 4},
        /* Four groups of 16 lanes store to 32 banks, and two groups of 32 load from 64. */
        {"gfx950", OP_STORE, 8, "lane", 4},
        {"gfx950", OP_STORE, 8, "lane * 2", 8},
        {"gfx950", OP_STORE, 8, "lane * 16", 64},
        {"gfx950", OP_LOAD, 8, "lane * 16", 32},
        /* Lane 0 meets lane 20, 4 or 12 in a bank. */
        {"gfx942", OP_LOAD, 16, "lane == 20 ? 64 : 0", 9},
        {"gfx942", OP_STORE, 16, "lane == 20 ? 64 : lane < 8 ? 0 : 1", 8},
        {"gfx942", OP_LOAD, 16, "lane == 4 ? 64 : lane < 4 ? 0 : 1", 8},
        {"gfx1201", OP_LOAD, 16, "lane == 4 ? 64 : lane < 4 ? 0 : 1", 5},
        {"gfx950", OP_LOAD, 16, "lane == 12 ? 64 : lane < 4 ? 0 : 1", 5},
        {"gfx1100", OP_LOAD, 16, "lane == 12 ? 64 : lane < 4 ? 0 : 1", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const double found =
            index_passes(cases[i].architecture, cases[i].op, cases[i].width, cases[i].index);
        ck_assert_msg(found == cases[i].passes && accesses.items[0].rule.known, "case %zu: %g", i,
                      found);
    }
}
END_TEST

START_TEST(groups_without_a_source_are_not_known)
{
    ck_assert(!bank_rule_of(emulated("gfx90a"), instruction_of_choice(OP_LOAD), 16).known);
    ck_assert(!bank_rule_of(emulated("gfx942"), instruction_of_choice(OP_STORE), 8).known);
    ck_assert(!bank_rule_of(emulated("gfx942"), instruction_of_choice(OP_LOAD), 2).known);
    struct geometry future = *card(H100);
    future.known = false;
    ck_assert(!bank_rule_of(&future, instruction_of_choice(OP_LOAD), 4).known);
}
END_TEST

START_TEST(halves_need_a_padding_of_two)
{
    use("64x64", 2, "store row, load column");
    ck_assert(accesses.items[0].count == 128 && accesses.items[1].count == 128);
    ck_assert_double_eq(passes(0, padded(0)), 1);
    ck_assert_double_eq(passes(1, padded(0)), 32);
    ck_assert_double_eq(passes(1, padded(1)), 2);
    ck_assert_double_eq(passes(1, written("col ^ row")), 2);
    ck_assert_double_eq(passes(1, written("row * 64 + (col ^ row)")), 2);
    ck_assert_double_eq(passes(1, padded(2)), 1);

    const struct proposals found = search_layouts(&accesses, false);
    ck_assert(found.padded.conflicts == 0 && found.padded.layout.pitch == 66);
    ck_assert(found.best.conflicts == 0 && found.best.layout.elements == 64 * 64);
    ck_assert_str_eq(layout_name(&accesses.tile, &found.best.layout).text, "Swizzle<5,1,5>");
    ck_assert_str_eq(layout_formula(&found.best.layout).text,
                     "row * 64 + (col ^ ((row & 31) << 1))");
}
END_TEST

static void assert_position(uint32_t request, uint32_t lane, uint32_t row, uint32_t col)
{
    const struct position found = accesses.places[request * 32 + lane];
    ck_assert_msg(found.row == row && found.col == col, "[%u][%u]", found.row, found.col);
}

START_TEST(named_accesses_cover_the_tile)
{
    use("3x37", 4, "row");
    ck_assert_uint_eq(accesses.requests, 6);
    assert_position(1, 4, 0, 36);
    assert_position(1, 5, 0, 36);
    assert_position(2, 1, 1, 1);
    use("8x48", 2, "row 16, column 8");
    ck_assert_uint_eq(accesses.requests, 2 + 3);
    assert_position(0, 7, 1, 8);
    assert_position(2, 9, 1, 4);
    use("32x32", 2, "ldmatrix");
    assert_position(1, 17, 1, 24);
    assert_position(2, 15, 31, 0);
    use("32x32", 2, "row, ldmatrix.sync.aligned.m8n8.x4.trans.shared::cta.b16, ldmatrix.trans");
    ck_assert_uint_eq(accesses.requests, 32 + 4 + 4);
    assert_position(33, 17, 1, 24);
    assert_position(37, 17, 1, 24);
}
END_TEST

START_TEST(only_eight_lanes_for_each_matrix_give_an_address)
{
    use("16x64", 2,
        "ldmatrix.x1, stmatrix.sync.aligned.x2.m8n8.shared.b16, stmatrix, "
        "ldmatrix.x2.trans [lane][0], ldmatrix.x1 row");
    static const uint32_t requests[] = {16, 8, 4, 1, 16};
    static const double plain[] = {8, 16, 32, 16, 1}, best[] = {1, 2, 4, 2, 1};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        ck_assert_uint_eq(accesses.items[i].count, requests[i]);
        ck_assert_double_eq(passes(i, padded(0)), plain[i]);
        ck_assert_double_eq(passes(i, padded(8)), best[i]);
    }
    ck_assert_str_eq(accesses.items[1].name, "stmatrix.x2");
    assert_position(3, 2, 10, 8);
    assert_position(16 + 3, 13, 13, 24);
}
END_TEST

static void assert_best(const char *name, uint32_t pad)
{
    const struct proposals found = search_layouts(&accesses, false);
    ck_assert_uint_eq(found.best.conflicts, 0);
    ck_assert_str_eq(layout_name(&accesses.tile, &found.best.layout).text, name);
    ck_assert_uint_eq(found.padded.layout.pitch - accesses.tile.cols, pad);
}

START_TEST(the_search_finds_the_layouts_that_libraries_use)
{
    use("128x64", 2, "store row 16, ldmatrix");
    ck_assert_double_eq(passes(1, swizzled("2,3,3")), 8);
    assert_best("Swizzle<3,3,3>", 8);
    use("128x32", 2, "store:row:16;ldmatrix");
    assert_best("Swizzle<2,3,3>", 8);
    use("32x32", 4, "store row, column");
    assert_best("Swizzle<5,0,5>", 1);
    use("32x33", 4, "column");
    assert_best("the plain layout", 0);
    use("32x32", 4, "row, column, [lane / 4 + 8 * i][lane % 4] i<4");
    /* The column needs an odd padding, and 3 is the least that overlaps only two rows of 4. */
    assert_best("two swizzles", 3);
}
END_TEST

/* Each `lanes` neighbours must cover as many pairs of banks. */
static void assert_spread(const struct layout *layout, size_t access, uint32_t lanes)
{
    const struct tile_access *item = &accesses.items[access];
    for (uint32_t first = item->first * 64; first < (item->first + item->count) * 64;
         first += lanes) {
        uint32_t pairs = 0;
        for (uint32_t n = first; n < first + lanes; n++)
            pairs |= 1U << layout_offset(&accesses.tile, layout, accesses.places[n]) *
                               accesses.tile.element_bytes / 8 % lanes;
        ck_assert_int_eq(__builtin_popcount(pairs), (int)lanes);
    }
}

START_TEST(proposals_for_gfx950_suit_the_banks_of_stores_and_of_loads)
{
    static const char *const cases[][2] = {
        {"64x64", "store column 8, load row 8"},
        {"64x32", "store column 8, load column 8"},
        {"64x128", "store column 8, load column 8"},
        {"64x16", "store [lane % 16][lane / 16 * 4] 8, load row 8"},
    };
    ck_assert(read_accesses("gfx950", cases[_i][0], 2, cases[_i][1]));
    const struct proposals found = search_layouts(&accesses, false);
    assert_spread(&found.best.layout, 0, 16);
    assert_spread(&found.best.layout, 1, 32);
}
END_TEST

START_TEST(a_swizzle_is_cutes)
{
    start_tile("16x64", 2);
    static const char *const spellings[] = {"3,3,3", "3, 3", "Sw<3,3,3>",
                                            " cute::Swizzle<3, 3, 3>{} "};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const struct layout layout = swizzled(spellings[i]);
        ck_assert_uint_eq(layout_offset(&accesses.tile, &layout, (struct position){13, 27}),
                          13 * 64 + (3 ^ 5) * 8 + 3);
    }
    struct layout layout = swizzled("2,0,-6");
    ck_assert_uint_eq(layout_offset(&accesses.tile, &layout, (struct position){1, 7}), 2 * 64 + 7);
    start_tile("1x5", 2);
    ck_assert_uint_eq(swizzled("1,1,1").elements, 7);

    static const char *const bad[] = {"", "3", "3,3,2", "3,3,3,3", "<3,3,3", "9,9,9", "-1,3,3"};
    struct notation notation;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!notation_parse("swizzle", bad[i], &notation, &error), "%s", bad[i]);
}
END_TEST

static void assert_bad_layout(uint32_t pad, const char *text, const char *part)
{
    struct layout layout;
    ck_assert(!layout_parse(&accesses.tile, accesses.tile.cols + pad, text, &layout, &error) ||
              !accesses_check_vectors(&accesses, &layout, &error));
    free(layout.table);
    assert_holds(error.message, part);
}

START_TEST(a_layout_must_hold_the_tile_and_keep_vectors_whole)
{
    use("16x16", 4, "row 8");
    assert_bad_layout(0, "row * 15 + col", "row 0, col 15 and row 1, col 0 both get the offset 15");
    assert_bad_layout(0, "col | 1", "row 0, col 0 and row 0, col 1 both");
    assert_bad_layout(0, "col - row", "row 1, col 0 gets the offset -1");
    assert_bad_layout(0, "row * 4096 + col", "row 3, col 0 gets the offset 12288");
    assert_bad_layout(2, "row * 16 + col", "needs no --pad");
    assert_bad_layout(1, "col", "the 8 bytes at [1][0], which lane 8");
    assert_bad_layout(0, "col ^ row", "the 8 bytes at [1][0]");
    assert_bad_layout(0, "col % 2 * 8 + col / 2", "the 8 bytes at [0][0]");
}
END_TEST

START_TEST(bad_accesses_are_refused)
{
    static const char *const cases[][2] = {
        {"", "at the end"},
        {"row column", "character 5"},
        {"row,,column", "character 5"},
        {"store", "expected row, column"},
        {"row 3", "1, 2, 4, 8 or 16"},
        {"row 0", "1, 2, 4, 8 or 16"},
        {"row 1", "less than an element"},
        {"row 16", "not a multiple of the width"},
        {"ldmatrix 8", "width of 16"},
        {"ldmatrix.trans.x3", "character 16 of 'ldmatrix.trans.x3': expected one of x1, x2"},
        {"ldmatrix.x1.x2", "character 13"},
        {"stmatrix.m16n8.x1", "only the m8n8.b16 form of stmatrix"},
        {"stmatrix.x2 4", "stmatrix has a width of 16"},
        {"load.trans row", "character 5"},
        {"[lane]", "a row and a column"},
        {"[lane][0]", "for lane 20, the 2 bytes at [20][0] are outside"},
        {"[0][i * 6] 4 i<3", "lane 0, i 2, the 4 bytes at [0][12] are outside"},
        {"[0][lane % 2] 4", "lane 1, the 4 bytes at [0][1] are not aligned"},
        {"[i][0]", "add its range"},
        {"row i<4", "does not use it"},
        {"[i % 2][0] i<99999999999", "16384 requests"},
        {"row,row,row,row,row,row,row,row,row", "8 accesses"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(!read_accesses("sm_90", "20x12", 2, cases[i][0]), "%s", cases[i][0]);
        assert_holds(error.message, cases[i][1]);
    }
}
END_TEST

/* The printed formula is read back as a user's layout, which must be one-to-one. */
static void assert_sound_as_printed(const struct candidate *found)
{
    const struct layout again = written(layout_formula(&found->layout).text);
    ck_assert(accesses_check_vectors(&accesses, &again, &error));
    ck_assert_uint_le(again.elements, found->layout.elements);
    ck_assert_uint_eq(candidate_of(&accesses, &again).conflicts, found->conflicts);
    for (uint32_t i = 0; i < accesses.tile.rows * accesses.tile.cols; i++) {
        const struct position place = {i / accesses.tile.cols, i % accesses.tile.cols};
        if (again.table[i] != layout_offset(&accesses.tile, &found->layout, place))
            ck_abort_msg("%s differs at element %u", layout_formula(&found->layout).text, i);
    }
    free(again.table);
}

START_TEST(any_proposal_is_sound_and_is_what_its_formula_says)
{
    static const char *const architectures[] = {"sm_90", "gfx942", "gfx950"};
    uint64_t state = (uint64_t)_i;
    const uint32_t element_bytes = 1U << random_below(&state, 4);
    const uint32_t wide = (uint32_t)smaller(element_bytes << random_below(&state, 3), 16);
    char shape[32], text[128];
    TEXT_SET(shape, "%dx%d", 8 + (int)random_below(&state, 57),
             _i % 2 ? 8 << random_below(&state, 4) : 8 + 8 * (int)random_below(&state, 8));
    TEXT_SET(text, "store row %u, column, [lane * %d %% 8][lane / %d %% 8]", wide,
             (int)random_below(&state, 8), 1 + (int)random_below(&state, 8));
    ck_assert(read_accesses(architectures[_i % 3], shape, element_bytes, text));

    const struct proposals found = search_layouts(&accesses, true);
    const struct layout plain = padded(0);
    ck_assert_uint_le(found.best.conflicts, found.padded.conflicts);
    ck_assert_uint_le(found.padded.conflicts, candidate_of(&accesses, &plain).conflicts);
    ck_assert_uint_le(found.best.conflicts, found.tma.conflicts);
    assert_sound_as_printed(&found.best);
    const bool fits_tma = accesses.tile.cols * element_bytes % 16 == 0;
    ck_assert(fits_tma == (found.tma.conflicts != NO_CANDIDATE));
    if (fits_tma)
        assert_sound_as_printed(&found.tma);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, requests_take_their_passes);
    tcase_add_test(tests, groups_without_a_source_are_not_known);
    tcase_add_test(tests, halves_need_a_padding_of_two);
    tcase_add_test(tests, the_search_finds_the_layouts_that_libraries_use);
    tcase_add_test(tests, named_accesses_cover_the_tile);
    tcase_add_loop_test(tests, proposals_for_gfx950_suit_the_banks_of_stores_and_of_loads, 0, 4);
    tcase_add_test(tests, only_eight_lanes_for_each_matrix_give_an_address);
    tcase_add_test(tests, a_swizzle_is_cutes);
    tcase_add_test(tests, a_layout_must_hold_the_tile_and_keep_vectors_whole);
    tcase_add_test(tests, bad_accesses_are_refused);
    tcase_add_loop_test(tests, any_proposal_is_sound_and_is_what_its_formula_says, 0, 60);
}
