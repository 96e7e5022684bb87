#include "bench/random-access/args.h"
#include "random.h"
#include "tests.h"

static struct random_args args_of(const char *variant)
{
    struct random_args args;
    memcpy(&args, planned_variant(variant)->shapes[0].args, sizeof args);
    return args;
}

/* Where the kernel's access of this number goes: a thread makes four in a row. */
static uint64_t scattered_element(struct random_args args, uint64_t access)
{
    const uint64_t thread = access / 4, part = access % 4;
    const uint64_t rows = args.places.count;
    const uint64_t row = (shuffled(args.places, thread / args.row_elements) +
                          part * args.distance / args.row_elements) %
                         rows;
    return (part * rows + row) * args.row_elements + thread % args.row_elements;
}

START_TEST(every_lane_needs_a_sector_from_dram_on_every_card)
{
    plan_of(card((enum card)_i), "random-access");
    const double updates = (double)planned_variant("provoked")->work.amounts[METRIC_RATE];
    ck_assert_double_eq(predicted("provoked", COUNTER_SECTORS_PER_ATOMIC).expected, 32);
    ck_assert_double_eq(predicted("control", COUNTER_SECTORS_PER_ATOMIC).expected, 4);
    ck_assert_double_ge(predicted("provoked", COUNTER_DRAM_READ_BYTES).low, 28 * updates);
    ck_assert_double_eq(predicted("control", COUNTER_DRAM_READ_BYTES).expected, 4 * updates);
}
END_TEST

START_TEST(the_classic_shape_runs_as_given)
{
    plan_of(card(H100), "random-access --size=64MiB --passes=30 --block=64");
    ck_assert_uint_eq(planned_variant("provoked")->work.amounts[METRIC_RATE], 16 * MIB * 30);
    ck_assert_uint_eq(planned_variant("provoked")->shapes[0].threads, 64);
    /* Most of that table fits L2. */
    ck_assert(!predicted("provoked", COUNTER_DRAM_READ_BYTES).made);
    assert_refused(card(H100), "random-access --size=64MiB --accesses=17Mi", "use --passes");
}
END_TEST

START_TEST(a_table_may_have_more_than_2_to_the_32_words)
{
    plan_of(card(H200), "random-access --size=96GiB --accesses=5Gi");
    const struct random_args args = args_of("provoked");
    ck_assert(args.accesses == 5 * GIB && args.part_elements == 6 * GIB);
    uint64_t far = 0;
    for (uint64_t access = 4 * GIB; access < 4 * GIB + 600; access++)
        far += scattered_element(args, access) >= 4 * GIB;
    ck_assert(far > 450 && far < 550);
}
END_TEST

START_TEST(the_reference_is_the_digest_of_the_updated_table)
{
    enum { WORDS = 5 * 1024, ACCESSES = 3968, PASSES = 3 };
    static const char *const variants[] = {"provoked", "control"};
    plan_of(card(H100), "random-access --size=20KiB --accesses=3968 --passes=3");
    const struct random_args args = args_of(variants[_i]);
    uint32_t *table = zeroed_words(WORDS);
    for (int pass = 0; pass < PASSES; pass++)
        for (uint64_t access = 0; access < ACCESSES; access++)
            table[_i == PROVOKED ? scattered_element(args, access) : access] +=
                update_value(args.key, access);
    uint64_t touched = 0;
    for (size_t i = 0; i < WORDS; i++)
        touched += table[i] != 0;
    const uint64_t digest = digest_of(table, WORDS);
    free(table);
    ck_assert_uint_eq(touched, ACCESSES);
    ck_assert_uint_eq(planned_checksum(variants[_i]), digest);
}
END_TEST

START_TEST(a_row_is_read_whole_from_one_random_place)
{
    enum { ROWS = 256, READ = 128 };
    static const uint64_t widths[] = {48, 256, 768, 14336};
    const uint64_t vectors = widths[_i] / 16;
    char line[128];
    TEXT_SET(line, "random-access --width=%u --size=%u --accesses=128", (unsigned)widths[_i],
             (unsigned)(ROWS * widths[_i]));
    const struct plan *plan = plan_of(card(H100), line);
    const struct random_args args = args_of("provoked");
    uint32_t *table = seeded_words(plan, 0);
    uint64_t read_of_row[ROWS] = {0};
    uint64_t sum = 0;
    for (uint64_t access = 0; access < READ * vectors; access++) {
        const uint64_t vector = scattered_element(args, access);
        const uint32_t *first = &table[4 * vector];
        const uint32_t folded = first[0] + first[1] + first[2] + first[3];
        sum += folded * (2 * access + 1);
        ck_assert_uint_eq(read_of_row[vector / vectors]++, vector % vectors);
    }
    free(table);
    uint64_t whole_rows = 0;
    for (size_t row = 0; row < ROWS; row++)
        whole_rows += read_of_row[row] == vectors;
    ck_assert_uint_eq(whole_rows, READ);
    ck_assert_uint_eq(planned("width"), widths[_i]);
    ck_assert_uint_eq(planned_checksum("provoked"), sum);
    ck_assert_uint_eq(planned_variant("provoked")->work.amounts[METRIC_BANDWIDTH],
                      READ * widths[_i]);
}
END_TEST

START_TEST(a_thread_finds_its_row_without_a_division_in_any_table)
{
    uint64_t state = 1;
    for (int trial = 0; trial < 200; trial++) {
        char line[128];
        TEXT_SET(line, "random-access --op=update --size=1TiB --width=%u",
                 16 * (unsigned)random_magnitude(&state, 1, 4096));
        plan_of(card(H200), line);
        const struct random_args args = args_of("provoked");
        /* The first and the last thread of a row are where a quotient could be off by one. */
        const uint64_t row = args.places.count - 1 - random_below(&state, args.places.count / 2);
        for (uint64_t thread = row * args.row_elements - 1; thread <= row * args.row_elements;
             thread++)
            ck_assert_uint_eq(place_in_first_part(args, thread),
                              scattered_element(args, 4 * thread));
    }
}
END_TEST

/* An H200 counted these sectors in a request, and these bytes from DRAM for a row. */
START_TEST(rows_that_end_inside_a_sector_are_predicted)
{
    static const struct {
        const char *line;
        double sectors, bytes;
    } cases[] = {{"random-access --width=48", 21.67, 95.8},
                 {"random-access --width=80", 19.6, 127.7},
                 {"random-access --width=400", 17.12, 447.4}};
    plan_of(card(H200), cases[_i].line);
    const struct prediction sectors = predicted("provoked", COUNTER_SECTORS_PER_LOAD);
    const struct prediction dram = predicted("provoked", COUNTER_DRAM_READ_BYTES);
    const double bytes = cases[_i].bytes * (double)planned("accesses");
    ck_assert(sectors.low > 16.5 && sectors.low <= cases[_i].sectors);
    ck_assert(sectors.high >= cases[_i].sectors && sectors.high < 1.25 * cases[_i].sectors);
    ck_assert(dram.low <= bytes && bytes <= dram.high);
}
END_TEST

START_TEST(a_width_that_lanes_cannot_share_is_refused)
{
    assert_refused(card(H100), "random-access --width=100", "the next after 100 is 112");
    assert_refused(card(H100), "random-access --width=12", "the next after 12 is 16");
    assert_refused(card(H100), "random-access --width=5", "the next after 5 is 8");
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_counters_tell_apart("random-access");
    assert_counters_tell_apart("random-access --op=read,write --size=1MiB --accesses=64Ki");
    assert_emulates("random-access --op=all --size=100KB --accesses=5000 --passes=2 --block=64");
    assert_emulates("random-access --op=all --width=8,16,1KiB --size=300KB --accesses=256");
    assert_emulates(
        "random-access --op=all --width=48,768,5008 --size=1.4MB --accesses=256 --block=192");
    assert_emulates("random-access --width=80 --size=5.5MB --accesses=64Ki");
}
END_TEST

void random_access_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_lane_needs_a_sector_from_dram_on_every_card, 0,
                        NVIDIA_CARD_COUNT);
    tcase_add_test(tests, the_classic_shape_runs_as_given);
    tcase_add_test(tests, a_table_may_have_more_than_2_to_the_32_words);
    tcase_add_loop_test(tests, the_reference_is_the_digest_of_the_updated_table, 0, 2);
    tcase_add_loop_test(tests, a_row_is_read_whole_from_one_random_place, 0, 4);
    tcase_add_test(tests, a_thread_finds_its_row_without_a_division_in_any_table);
    tcase_add_loop_test(tests, rows_that_end_inside_a_sector_are_predicted, 0, 3);
    tcase_add_test(tests, a_width_that_lanes_cannot_share_is_refused);
    tcase_add_test(tests, the_emulator_agrees);
}
