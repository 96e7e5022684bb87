/* Random options on real GPUs. A new benchmark is covered without a change here. */
#include <stdlib.h>

#include "base/text.h"
#include "lines.h"
#include "measure/point.h"
#include "planning.h"
#include "result/describe.h"
#include "rules.h"
#include "suite.h"

static bool same_steps(const struct step *one, const struct step *other, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(one[i].name, other[i].name) != 0 || one[i].blocks != other[i].blocks ||
            one[i].threads != other[i].threads || one[i].copy_bytes != other[i].copy_bytes ||
            one[i].shared_bytes != other[i].shared_bytes)
            return false;
    return true;
}

/* To be quick, a point on a survey's curve may try only the first few of the equivalent shapes. */
static bool same_variant(const struct variant *one, const struct variant *other, bool on_curve)
{
    bool same = strcmp(one->name, other->name) == 0 && !one->unproven == !other->unproven &&
                one->work.from_dram == other->work.from_dram &&
                memcmp(one->work.amounts, other->work.amounts, sizeof one->work.amounts) == 0 &&
                (one->shape_count == other->shape_count ||
                 (on_curve && one->shape_count < other->shape_count)) &&
                same_steps(one->shapes, other->shapes, one->shape_count) &&
                one->prepare.count == other->prepare.count &&
                same_steps(one->prepare.items, other->prepare.items, one->prepare.count);
    for (enum counter id = 0; id < COUNTER_COUNT; id++)
        same &= one->predictions[id].low == other->predictions[id].low &&
                one->predictions[id].high == other->predictions[id].high;
    return same;
}

static bool same_plan(const struct plan *one, const struct plan *other)
{
    bool same = one->variant_count == other->variant_count && one->duration == other->duration;
    for (size_t i = 0; i < ALL_BUFFERS; i++)
        same &= one->buffers[i].bytes == other->buffers[i].bytes;
    for (size_t i = 0; same && i < one->variant_count; i++)
        same =
            same_variant(&one->variants[i], &other->variants[i], one->parameters.variant != NULL);
    return same;
}

static void recorded_line(const struct benchmark *benchmark, const struct plan *plan,
                          char line[PARAMETERS_TEXT_SIZE])
{
    static struct result result;
    char words[PARAMETERS_TEXT_SIZE];
    memset(&result, 0, sizeof result);
    record_parameters(benchmark, &plan->parameters, &result);
    describe_parameters(&result, words);
    text_format(line, PARAMETERS_TEXT_SIZE, "%s", benchmark->name);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        text_append(line, PARAMETERS_TEXT_SIZE, " --%s", word);
}

static void assert_can_be_typed_again(const struct benchmark *benchmark, const struct plan *plan,
                                      const char *line)
{
    static struct plan again;
    char recorded[PARAMETERS_TEXT_SIZE];
    char recorded_again[PARAMETERS_TEXT_SIZE];
    struct error error;
    recorded_line(benchmark, plan, recorded);
    ck_assert_msg(plan_line(plan->geometry, recorded, &again, &error),
                  "%s on %s records %s, which is refused: %s", line, plan->geometry->architecture,
                  recorded, error.message);
    recorded_line(benchmark, &again, recorded_again);
    ck_assert_msg(strcmp(recorded, recorded_again) == 0 && same_plan(plan, &again),
                  "%s on %s records %s, which gives another plan: %s", line,
                  plan->geometry->architecture, recorded, recorded_again);
}

/* Finds "--size" and "2KiB" in "--size: ... at least 2KiB" or "... a --size of at least 2KiB". */
static bool find_suggestion(const char *message, struct phrase *option, struct phrase *value)
{
    static const char *const leads[] = {"at least ", "up to ", "from 1 to "};
    const char *start = NULL;
    for (size_t i = 0; !start && i < COUNT_OF(leads); i++)
        start = strstr(message, leads[i]) ? strstr(message, leads[i]) + strlen(leads[i]) : NULL;
    const char *name = strncmp(message, "--", 2) == 0 ? message : NULL;
    for (const char *at = message; start && name != message && at < start; at++)
        name = strncmp(at, "--", 2) == 0 ? at : name;
    if (!start || !name)
        return false;
    const char *end = start + strcspn(start, " ,;");
    const bool has_unit = end[0] == ' ' && end[1] != '\0' && strncmp(end + 2, "iB", 2) == 0;
    TEXT_SET(option->text, "%.*s", (int)strcspn(name, ": "), name);
    TEXT_SET(value->text, "%.*s%.*s", (int)(end - start), start, has_unit ? 3 : 0,
             has_unit ? end + 1 : "");
    return true;
}

/* Another option may then be refused, but not this one again. */
static void assert_suggestion_is_taken(const struct geometry *geometry, const char *line,
                                       const char *message)
{
    static struct plan plan;
    struct phrase option;
    struct phrase value;
    if (!find_suggestion(message, &option, &value))
        return;
    char words[MESSAGE_SIZE];
    char mended[MESSAGE_SIZE] = "";
    const size_t length = strlen(option.text);
    TEXT_SET(words, "%s", line);
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        if (strncmp(word, option.text, length) != 0 || word[length] != '=')
            TEXT_APPEND(mended, "%s ", word);
    TEXT_APPEND(mended, "%s=%s", option.text, value.text);
    struct error error;
    struct phrase next = {""};
    if (plan_line(geometry, mended, &plan, &error) || error.status == EXIT_OK)
        return;
    if (!find_suggestion(error.message, &next, &value))
        TEXT_SET(next.text, "%.*s", (int)strcspn(error.message, ":"), error.message);
    ck_assert_msg(strcmp(next.text, option.text) != 0, "%s on %s: '%s', and then '%s'", line,
                  geometry->architecture, message, error.message);
}

START_TEST(any_options_give_an_honest_plan_or_a_useful_refusal)
{
    static struct plan plan;
    const struct benchmark *benchmark = all_benchmarks[_i];
    const char *wanted = getenv("GPUGAUGE_TEST_RUNS");
    const unsigned long runs = wanted ? strtoul(wanted, NULL, 10) : 200;
    uint64_t state = 1;
    for (unsigned long made = 0, trial = 0; made < runs; trial++) {
        const struct geometry geometry = with_twin(card((enum card)(trial % CARD_COUNT)));
        char line[MESSAGE_SIZE];
        struct error error;
        ck_assert_uint_lt(trial, 200 * runs);
        random_line(benchmark, &state, UINT64_MAX, UINT64_MAX, line);
        if (plan_line(&geometry, line, &plan, &error)) {
            made++;
            assert_sound(benchmark, &plan, line);
            assert_labels_hold(benchmark, &plan, line);
            assert_can_be_typed_again(benchmark, &plan, line);
        } else if (error.status != EXIT_OK) {
            assert_suggestion_is_taken(&geometry, line, error.message);
        }
    }
}
END_TEST

START_TEST(a_value_that_is_rounded_noticeably_is_named)
{
    static const char *const cases[][2] = {
        {"in-flight --bytes=16KiB,24KiB,33KiB --threads=512", "--bytes=24KiB runs as 16KiB"},
        {"latency --size=1MiB --pitch=100 --steps=1000",
         "--pitch=100 runs as 96, and --steps=1000 runs as 768"},
        {"cache-miss --size=1GB", ""},
        {"cache-pollution --policy=nc", ""},
        {"latency --pitch=1016", ""}};
    const struct points points = points_of(card(H200), cases[_i][0]);
    free(points.items);
    ck_assert_str_eq(points.rounding, cases[_i][1]);
}
END_TEST

static void assert_defaults_can_be_typed(const struct benchmark *benchmark,
                                         const struct geometry *geometry)
{
    static struct plan plan;
    const struct points points = points_of(geometry, benchmark->name);
    for (size_t i = 0; i < points.count; i++) {
        struct error error;
        ck_assert(benchmark_plan(benchmark, geometry, &points.items[i], NULL, &plan, &error));
        assert_can_be_typed_again(benchmark, &plan, benchmark->name);
    }
    free(points.items);
}

START_TEST(the_defaults_can_be_typed_in)
{
    for (enum card which = 0; which < CARD_COUNT; which++) {
        const struct geometry geometry = with_twin(card(which));
        assert_defaults_can_be_typed(all_benchmarks[_i], &geometry);
    }
    assert_defaults_can_be_typed(all_benchmarks[_i], emulated("sm_90"));
    assert_defaults_can_be_typed(all_benchmarks[_i], emulated("gfx942"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_options_give_an_honest_plan_or_a_useful_refusal, 0,
                        benchmark_count());
    tcase_add_loop_test(tests, a_value_that_is_rounded_noticeably_is_named, 0, 5);
    tcase_add_loop_test(tests, the_defaults_can_be_typed_in, 0, benchmark_count());
}
