/* The reader of C expressions. The compiler of this file gives the right values. */
#include "bench/common/expression.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "planning.h"
#include "suite.h"

#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"

static const struct variables lane_and_i = {.names = {"lane", "i"}, .first_is_thread_index = true};
static struct error error;

static bool evaluate(const char *text, int lane, int64_t *value)
{
    struct expression expression;
    return expression_parse("index", text, &lane_and_i, &expression, &error) &&
           expression_value(&expression, (const int64_t[]){lane, 5}, value, &error);
}

static void assert_value(const char *text, int lane, int64_t expected)
{
    int64_t value = 0;
    ck_assert_msg(evaluate(text, lane, &value), "%s", error.message);
    ck_assert_msg(value == expected, "%s is %lld for lane %d", text, (long long)value, lane);
}

static void assert_fault(const char *text, int lane, const char *part)
{
    int64_t value = 0;
    ck_assert_msg(!evaluate(text, lane, &value), "'%s' was taken", text);
    ck_assert_int_eq(error.status, EXIT_USAGE);
    assert_holds(error.message, part);
}

#define AS_IN_C(expression) assert_value(#expression, _i, (expression))

/* NOLINTBEGIN: what is doubtful style in a program must still have C's value here */
START_TEST(operators_bind_as_in_c)
{
    const int lane = _i, i = 5;
    AS_IN_C(lane * 33);
    AS_IN_C(100 - lane - i + 3 * lane / 2 % 7);
    AS_IN_C(lane << 2 + 1 >> 1);
    AS_IN_C(lane ^ lane >> 3 & 3 | i << 4 ^ 33);
    AS_IN_C(lane & i - 4 == lane < 9);
    AS_IN_C(lane < 1 << 3 != lane >= 20);
    AS_IN_C((lane <= 7) + 2 * (lane > 9) + 4 * (lane == 8));
    AS_IN_C(lane % 2 || lane % 3 && lane % 5 | 8);
    AS_IN_C(lane & 1 ? lane & 2 ? 1 : 2 : lane & 4 ? 3 : 4 + i);
    AS_IN_C(-lane * - -3 + +i - ~lane + !lane + 2 * !!lane);
    AS_IN_C((lane - 20) / 3 * 100 + (lane - 20) % 3 + (lane - 20 >> 2));
    AS_IN_C(0x1F + 0XaB + 010 + 0 + 7L + 8ll);
    assert_value("0b101 + LANE\t", lane, 5 + lane);
}
END_TEST

START_TEST(unsigned_values_wrap_as_in_c)
{
    const int lane = _i;
    AS_IN_C(lane * 2654435761u >> 27);
    AS_IN_C(lane * 0x9e3779b1 >> 27);
    AS_IN_C(lane * 2654435761 >> 27);
    AS_IN_C((lane - 1u) % 33);
    AS_IN_C(~(lane + 0U) / 7 + -3u);
    AS_IN_C(lane - 9 < 4u);
    AS_IN_C((lane - 9 >> 1u) + 0LL);
    AS_IN_C((lane & 1 ? -1 : 2u) + 1LL);
    AS_IN_C(((lane < 3u) - 2) / 2);
    AS_IN_C(4294967295u * 4294967295u + (lane + 0u << 31));
    AS_IN_C((1LL << 40) + lane >> 3);
}
END_TEST

START_TEST(the_thread_index_is_the_lane_and_unsigned)
{
    const struct {
        unsigned x;
    } threadIdx = {(unsigned)_i};
    const int lane = _i;
    AS_IN_C(threadIdx.x * 33 + lane);
    AS_IN_C((threadIdx.x - 1) % 32);
    assert_fault("1 + threadIdx.y", 0, "character 5 of '1 + threadIdx.y': only threadIdx.x");
    assert_fault("threadIdx.xy", 0, "only threadIdx.x");
}
END_TEST
/* NOLINTEND */

START_TEST(a_branch_that_is_not_taken_cannot_fail)
{
    assert_value("lane ? 64 / lane : 7", 0, 7);
    assert_value("lane && 64 / lane", 0, 0);
    assert_value("!lane || 1 << lane - 1", 0, 1);
    assert_fault("1 && 64 / lane", 0, "division by zero");
}
END_TEST

START_TEST(a_fault_names_its_place_and_lane)
{
    assert_fault("64 / (lane - 3)", 3,
                 "--index: at character 4 of '64 / (lane - 3)': division by zero for lane 3");
    assert_fault("lane % (i - 5)", 2, "division by zero for lane 2, i 5");
    assert_fault("1 << lane", 32, "outside 0 to 31 for lane 32");
    assert_fault("1L << lane", 64, "outside 0 to 63");
    assert_fault("1 >> -lane", 1, "outside 0 to 31");
    assert_fault("3L << 62", 0, "does not fit");
    assert_fault("9223372036854775807 + lane", 1, "does not fit");
    assert_fault("4294967296 * 4294967296", 0, "does not fit");
    assert_fault("(-9223372036854775807 - 1) / -1", 0, "does not fit");
    assert_fault("-(-9223372036854775807 - 1)", 0, "does not fit");
}
END_TEST

START_TEST(bad_syntax_names_its_place)
{
    assert_fault("", 0, "at the end of '': expected a number, lane, i or '('");
    assert_fault("lane * ", 0, "at the end");
    assert_fault("(lane", 0, "')'");
    assert_fault("lane)", 0, "character 5");
    assert_fault("lane ** 2", 0, "character 7");
    assert_fault("2 lane", 0, "expected an operator");
    assert_fault("1 + lanes", 0, "character 5");
    assert_fault("lane ? 1", 0, "':'");
    assert_fault("lane = 1", 0, "character 6");
    assert_fault("lane--1", 0, "would change");
    assert_fault("++lane", 0, "would change");
    assert_fault("99999999999999999999", 0, "63 bits");
    static const char *const numbers[] = {"1.5", "08", "0x", "1e3", "2lane", "1ul", "4294967296u"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        assert_fault(numbers[i], 0, "expected an int");
}
END_TEST

START_TEST(length_and_nesting_have_limits)
{
    char text[2 * MAX_TEXT_LENGTH] = "~1";
    while (strlen(text) < MAX_TEXT_LENGTH)
        TEXT_APPEND(text, "+1");
    assert_value(text, 0, -2 + 127);
    TEXT_APPEND(text, " ");
    assert_fault(text, 0, "longer than 256");

    TEXT_SET(text, "lane");
    for (int depth = 1; depth <= MAX_NESTING + 1; depth++) {
        assert_value(text, 9, 9);
        char inner[sizeof text];
        TEXT_SET(inner, "%s", text);
        TEXT_SET(text, "(%s)", inner);
    }
    assert_fault(text, 0, "more than 32 deep");
    memset(text, '~', 200);
    text[200] = '\0';
    assert_fault(text, 0, "more than 32 deep");
}
END_TEST

START_TEST(the_caller_names_the_variables)
{
    static const struct variables thread = {.names = {"thread"}, .first_is_thread_index = true};
    static const struct variables lane = {.names = {"lane"}};
    struct expression expression;
    int64_t value = 0;
    ck_assert(expression_parse("index", "thread * 10 + threadIdx.x", &thread, &expression, &error));
    ck_assert(expression_value(&expression, (const int64_t[]){7, 0}, &value, &error));
    ck_assert_int_eq(value, 77);
    ck_assert(!expression_parse("index", "lane", &thread, &expression, &error));
    assert_holds(error.message, "expected a number, thread or '('");
    ck_assert(!expression_parse("index", "threadIdx.y", &thread, &expression, &error));
    assert_holds(error.message, "write thread % 16 for x and thread / 16 for y");
    ck_assert(!expression_parse("index", "threadIdx.x", &lane, &expression, &error));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_caller_names_the_variables);
    tcase_add_loop_test(tests, operators_bind_as_in_c, 0, 32);
    tcase_add_loop_test(tests, unsigned_values_wrap_as_in_c, 0, 12);
    tcase_add_loop_test(tests, the_thread_index_is_the_lane_and_unsigned, 0, 3);
    tcase_add_test(tests, a_branch_that_is_not_taken_cannot_fail);
    tcase_add_test(tests, a_fault_names_its_place_and_lane);
    tcase_add_test(tests, bad_syntax_names_its_place);
    tcase_add_test(tests, length_and_nesting_have_limits);
}
