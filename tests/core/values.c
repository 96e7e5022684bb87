/* Sizes, numbers, lists and ranges as people type them. */
#include <ctype.h>
#include <inttypes.h>

#include "base/text.h"
#include "cli/values.h"
#include "planning.h"
#include "random.h"
#include "suite.h"

static const char *const colours[] = {"red", "green", "blue", NULL};
static const struct option_spec size = RANGE_OPTION("size", OPTION_SIZE, 1, 1024 * TIB, "");
static const struct option_spec amount = RANGE_OPTION("amount", OPTION_AMOUNT, 1, TIB, "");
static const struct option_spec number = RANGE_OPTION("number", OPTION_NUMBER, 0, 5000, "");
static const struct option_spec seconds = RANGE_OPTION("time", OPTION_SECONDS, 0, TIB, "");
static const struct option_spec choice = CHOICE_OPTION("choice", colours, "");
static const struct option_spec set = SET_OPTION("set", colours, "");

static struct value_list list;

static const struct {
    const struct option_spec *option;
    const char *text, *values;
} accepted[] = {
    {&size, "4096", "4096"},
    {&size, "512B", "512"},
    {&size, "64M,64MiB,64Mi,64m,64mib", "67108864 67108864 67108864 67108864 67108864"},
    {&size, "64MB,64mb,2kB", "64000000 64000000 2000"},
    {&size, "1.5GiB,.5K,0.1KB", "1610612736 512 100"},
    {&size, "1.0001K", "1024"},
    {&size, "5GiB,1PiB", "5368709120 1125899906842624"},
    {&size, " 2 KiB ,\t1K\r\n", "2048 1024"},
    {&size, "1K..8K", "1024 2048 4096 8192"},
    {&size, "1K..7K", "1024 2048 4096"},
    {&size, "1K .. 2K : 512", "1024 1536 2048"},
    {&size, "1.5K..3.5K:x1.5", "1536 2304 3456"},
    {&size, "1..4:X1.01", "1 2 3 4"},
    {&amount, "256Ki,1.5K,1M", "262144 1536 1048576"},
    {&amount, "4Gi..8Gi", "4294967296 8589934592"},
    {&number, "010,8.0", "10 8"},
    {&number, "0..3,33,7..7", "0 1 2 3 33 7"},
    {&number, "0..8:x2", "0 1 2 4 8"},
    {&number, "32,64,128", "32 64 128"},
    {&seconds, "90,60s,1m,1M,2 min,1.5h,1d,1..3", "90 60 60 60 120 5400 86400 1 2 3"},
    {&choice, "Blue, red", "2 0"},
    {&choice, "ALL", "0 1 2"},
    {&set, "blue,red,blue", "5"},
    {&set, "all", "7"},
};

START_TEST(reads_what_people_type)
{
    struct error error;
    ck_assert_msg(parse_list(accepted[_i].option, accepted[_i].text, &list, &error), "%s",
                  error.message);
    char values[256] = "";
    for (size_t i = 0; i < list.count; i++)
        TEXT_APPEND(values, "%s%" PRIu64, i > 0 ? " " : "", list.values[i]);
    ck_assert_str_eq(values, accepted[_i].values);
}
END_TEST

static const struct {
    const struct option_spec *option;
    const char *text, *cause;
} refused[] = {
    {&size, "", "is not a size"},
    {&size, "K", "is not a size"},
    {&size, "-1", "is not a size"},
    {&size, "+1", "is not a size"},
    {&size, "0x10", "is not a size"},
    {&size, "1e6", "is not a size"},
    {&size, "12KiBs", "is not a size"},
    {&size, "1 000", "is not a size"},
    {&size, "1K,,2K", "is not a size"},
    {&size, "1K,", "is not a size"},
    {&size, "1K..", "is not a size"},
    {&size, "1..2..4", "is not a size"},
    {&size, "1.5", "is not a whole number"},
    {&size, "4.096", "is ambiguous"},
    {&size, "4,096", "is ambiguous"},
    {&size, "0", "allowed: 1 B to 1 PiB"},
    {&size, "18446744073709551617", "is out of range"},
    {&size, "16.0001E", "is out of range"},
    {&size, "17179869185G", "is out of range"},
    {&amount, "1KB", "is not a whole number"},
    {&amount, "1.1K", "is not a whole number"},
    {&seconds, "1k", "is not a time such as"},
    {&seconds, "500ms", "is not a time such as"},
    {&seconds, "0.5", "is not a whole number"},
    {&number, "5001", "allowed: 0 to 5,000"},
    {&number, "8..2", "runs backwards"},
    {&number, "1...3", "is not a range"},
    {&number, "1..3:0", "is out of range"},
    {&number, "1..3:x1", "is not a number"},
    {&number, "1..3:xnan", "is not a number"},
    {&number, "0..1024", "at most 1024 points"},
    {&size, "1..1P:1", "at most 1024 points"},
    {&choice, "gree", "allowed: red, green, blue"},
    {&choice, "red..blue", "is unknown"},
    {&set, "none", "allowed: red, green, blue, all"},
};

START_TEST(refuses_the_rest_and_names_the_option)
{
    struct error error;
    ck_assert_msg(!parse_list(refused[_i].option, refused[_i].text, &list, &error), "took '%s'",
                  refused[_i].text);
    ck_assert_int_eq(error.status, EXIT_USAGE);
    assert_holds(error.message, refused[_i].option->name);
    assert_holds(error.message, refused[_i].cause);
}
END_TEST

START_TEST(a_long_value_is_not_cut_to_a_valid_one)
{
    char text[1024];
    struct error error;
    TEXT_SET(text, "1%500sx", "");
    ck_assert(!parse_list(&size, text, &list, &error));
    assert_holds(error.message, "is too long");
}
END_TEST

START_TEST(decimals_are_plain)
{
    static const char *const good[] = {"2.5", " 2.50 ", "2.5s", "2.5 s"};
    static const char *const bad[] = {"", "2,5", "2.5ms", "-1", "inf", "nan", "0x2", "1e0", "11"};
    struct error error;
    double value = 0;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        ck_assert(parse_seconds("time", good[i], 1, 10, &value, &error) && value == 2.5);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_msg(!parse_seconds("time", bad[i], 1, 10, &value, &error), "%s", bad[i]);
    ck_assert(!parse_seconds("time", "11m", 1, 600, &value, &error));
    ck_assert(!parse_seconds("time", "10ms", 1, 600, &value, &error));
    ck_assert(parse_seconds("time", "2.5m", 1, 600, &value, &error) && value == 150);
    assert_holds(error.message, "'10ms' is not a time from 1 to 600 s, such as 2.5 or 10m");
}
END_TEST

START_TEST(every_spelling_of_a_size_is_exact)
{
    static const char *const endings[] = {"", "i", "iB", "B"};
    uint64_t state = 1;
    for (int trial = 0; trial < 5000; trial++) {
        const uint64_t hundredths = 1 + random_below(&state, 99999);
        const uint64_t power = 1 + random_below(&state, 4);
        const uint64_t ending = random_below(&state, COUNT_OF(endings));
        uint64_t expected = hundredths;
        for (uint64_t i = 0; i < power; i++)
            expected *= ending == 3 ? 1000 : 1024;
        char text[64];
        TEXT_SET(text, "%" PRIu64 ".%02" PRIu64 "%c%s", hundredths / 100, hundredths % 100,
                 " KMGT"[power], endings[ending]);
        for (char *c = text; *c != '\0'; c++)
            *c = (char)(random_below(&state, 2) ? tolower(*c) : toupper(*c));
        uint64_t value = 0;
        struct error error;
        ck_assert_msg(parse_value(&size, text, &value, &error) && value == expected / 100, "%s",
                      text);
    }
}
END_TEST

START_TEST(a_printed_size_reads_back)
{
    uint64_t state = 2;
    for (int trial = 0; trial < 5000; trial++) {
        const uint64_t bytes = random_magnitude(&state, 1, MIB) << random_below(&state, 30);
        uint64_t value = 0;
        struct error error;
        ck_assert(parse_value(&size, format_exact_bytes(bytes).text, &value, &error) &&
                  value == bytes);
    }
}
END_TEST

START_TEST(a_range_has_every_step_and_no_more)
{
    uint64_t state = 3;
    for (int trial = 0; trial < 2000; trial++) {
        const uint64_t first = random_magnitude(&state, 1, TIB);
        const uint64_t step = random_magnitude(&state, 1, 64 * GIB);
        const uint64_t count = random_magnitude(&state, 1, 2 * (uint64_t)MAX_POINTS);
        const uint64_t last = first + (count - 1) * step;
        char text[96];
        TEXT_SET(text, "%" PRIu64 "..%" PRIu64 ":%" PRIu64, first,
                 last + random_below(&state, step), step);
        struct error error;
        const bool taken = parse_list(&size, text, &list, &error);
        ck_assert_msg(taken == (count <= MAX_POINTS), "%s", text);
        ck_assert(!taken || (list.count == count && list.values[0] == first &&
                             list.values[count - 1] == last));
    }
}
END_TEST

START_TEST(any_text_gives_values_in_range_or_a_message)
{
    static const char *const pieces[] = {"0", "1", "7", "64", "999999", ".", "..", ",", ":",
                                         "x", "K", "G", "E",  "iB",     "B", " ",  "-", "\xff"};
    const struct option_spec *const options[] = {&size, &amount, &number};
    uint64_t state = 4;
    int taken = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[96] = "";
        for (uint64_t left = 1 + random_below(&state, 7); left > 0; left--)
            TEXT_APPEND(text, "%s", pieces[random_below(&state, COUNT_OF(pieces))]);
        const struct option_spec *option = options[trial % 3];
        struct error error;
        if (!parse_list(option, text, &list, &error)) {
            assert_holds(error.message, option->name);
            continue;
        }
        taken++;
        bool good = list.count > 0 && !strpbrk(text, "-\xff");
        for (size_t i = 0; i < list.count; i++)
            good &= list.values[i] >= option->min && list.values[i] <= option->max;
        ck_assert_msg(good, "%s", text);
    }
    ck_assert_int_gt(taken, 500);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_what_people_type, 0, COUNT_OF(accepted));
    tcase_add_loop_test(tests, refuses_the_rest_and_names_the_option, 0, COUNT_OF(refused));
    tcase_add_test(tests, a_long_value_is_not_cut_to_a_valid_one);
    tcase_add_test(tests, decimals_are_plain);
    tcase_add_test(tests, every_spelling_of_a_size_is_exact);
    tcase_add_test(tests, a_printed_size_reads_back);
    tcase_add_test(tests, a_range_has_every_step_and_no_more);
    tcase_add_test(tests, any_text_gives_values_in_range_or_a_message);
}
