/* The verdicts of `gpugauge validate`: on real readings of ncu, and on made-up ones for GPUs that
 * no test machine has. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/judge/judge.h"
#include "base/text.h"
#include "measure/predictions.h"
#include "planning.h"
#include "result/proof.h"
#include "result/verdict.h"
#include "suite.h"

static struct report report;
static struct proof proof;
static struct counter_patterns none, known_failures;

static void add_variants(const struct plan *plan, struct result *result)
{
    const struct settings settings = {.validated = &none};
    const struct experiment experiment = {.plan = (struct plan *)plan, .settings = &settings};
    for (const struct variant *variant = plan->variants;
         variant < plan->variants + plan->variant_count; variant++) {
        if (variant->skip_reason)
            continue;
        struct variant_result *added = result_add_variant(result, variant->name);
        struct error error;
        TEXT_SET(added->kernel, "%s", variant->shapes->name);
        added->blocks = variant->shapes->blocks;
        added->threads = variant->shapes->threads;
        ck_assert(record_vendor_predictions(&experiment, &(struct trial){.variant = variant}, added,
                                            &error));
    }
}

/* What `gpugauge validate --profile` saves on that GPU. */
static void predict_for(enum card which)
{
    report_free(&report);
    report = (struct report){.count = 0};
    for (const char *const *kind = benchmark_named("events")->options->choices; *kind; kind++) {
        char line[MESSAGE_SIZE];
        TEXT_SET(line, "events --kind=%s", *kind);
        struct result *result = report_add_result(&report);
        result->device = *card_device(which);
        result->verified = result->profiled = result->validates = true;
        add_variants(plan_of(card(which), line), result);
    }
}

static void read_recording(const char *name)
{
    char path[PATH_MAX];
    TEXT_SET(path, "%s/tests/analysis/data/%s", getenv("GPUGAUGE_SOURCE"), name);
    struct judge judge = {.count = 0};
    struct input input;
    struct error error;
    ck_assert_msg(input_read(path, &input, &error) &&
                      judge_begin(&judge, "test", &report, &error) &&
                      judge_take_profile(&judge, &input, &error),
                  "%s", error.message);
    judge_conclude(&judge);
    judge_free(&judge);
    free(input.text);
}

#define FOR_EACH_CHECK(counter)                                                                    \
    for (struct result *result = report.results; result < report.results + report.count; result++) \
        for (size_t v = 0; v < result->variant_count; v++)                                         \
            for (struct counter_result * (counter) = result->variants[v].counters;                 \
                 (counter) < result->variants[v].counters + result->variants[v].counter_count;     \
                 (counter)++)

static void set_reading(struct counter_result *counter, double value)
{
    counter->measured = value;
    counter->agrees = value >= counter->low && value <= counter->high ? TRISTATE_YES : TRISTATE_NO;
}

static void read_the_least(void)
{
    FOR_EACH_CHECK(counter)
    set_reading(counter, counter->low);
}

static void scale(const char *pattern, double factor)
{
    FOR_EACH_CHECK(counter)
    if (pattern_names(pattern, counter->name))
        set_reading(counter, floor(counter->measured * factor));
}

/* Returns how many counters are not right. */
static size_t prove(void)
{
    const struct proof_request request = {.known_failures = &known_failures};
    struct error error;
    free(proof.counters);
    ck_assert(proof_make(&report, &request, &proof, &error));
    size_t others = 0;
    for (size_t i = 0; i < proof.count; i++)
        others += proof.counters[i].standing != STANDING_RIGHT;
    return others;
}

static const struct counter_proof *proof_of(const char *name)
{
    size_t i = 0;
    while (i < proof.count && strcmp(proof.counters[i].name, name) != 0)
        i++;
    ck_assert_msg(i < proof.count, "%s has no verdict", name);
    return &proof.counters[i];
}

static void assert_all_right(void)
{
    prove();
    for (const struct counter_proof *one = proof.counters; one < proof.counters + proof.count;
         one++)
        ck_assert_msg(one->standing == STANDING_RIGHT, "%s on %s is %s", one->name,
                      proof.geometry.architecture, describe_proof(&proof, one).text);
}

static size_t count_named(const char *pattern)
{
    size_t count = 0;
    for (size_t i = 0; i < proof.count; i++)
        count += pattern_names(pattern, proof.counters[i].name);
    return count;
}

/* The first is from the command that --profile prints. The second is with ncu's own default, which
 * empties the caches before every pass. */
START_TEST(ncu_is_right_on_hopper)
{
    predict_for(_i == 0 ? H100 : H200);
    read_recording(_i == 0 ? "events-h100.csv" : "events-h200.csv");
    assert_all_right();
    ck_assert_uint_ge(proof.count, 100);
    size_t strict = 0;
    for (size_t i = 0; i < proof.count; i++)
        strict += smallest_error_shown(&proof.counters[i]) <= 0.02;
    ck_assert_uint_ge(strict, 80);
    ck_assert_str_eq(describe_sensitivity(proof_of("smsp__inst_executed_pipe_tensor.sum")).text,
                     "-0%");
}
END_TEST

/* Returns the verdict with that error, and takes the error back. */
static struct counter_proof with_error(const char *name, double factor)
{
    double readings[64] = {0};
    size_t count = 0;
    FOR_EACH_CHECK(counter)
    if (strcmp(counter->name, name) == 0) {
        ck_assert_uint_lt(count, COUNT_OF(readings));
        readings[count++] = counter->measured;
        set_reading(counter, floor(counter->measured * factor));
    }
    ck_assert_msg(prove() == 1 && proof_of(name)->verdict == VERDICT_FAIL,
                  "%s times %g does not fail alone", name, factor);
    count = 0;
    FOR_EACH_CHECK(counter)
    if (strcmp(counter->name, name) == 0)
        set_reading(counter, readings[count++]);
    return *proof_of(name);
}

START_TEST(each_wrong_counter_fails_alone)
{
    static const double factors[] = {0, 0.5, 2, 0.979, 1.021};
    static const char *const causes[] = {"gives 0 instead", "too low by a factor of 2;",
                                         "too high by a factor of 2;", "too low by", "too high by"};
    predict_for(H100);
    read_recording("events-h100.csv");
    assert_all_right();
    struct counter_proof *right = proof.counters;
    const size_t count = proof.count;
    proof.counters = NULL;
    for (size_t i = 0; i < count; i++) {
        if (factors[_i] != 0 && smallest_error_shown(&right[i]) > 0.02)
            continue;
        const struct counter_proof wrong = with_error(right[i].name, factors[_i]);
        ck_assert_int_eq(wrong.standing, factors[_i] == 0 ? STANDING_DEAD : STANDING_WRONG);
        ck_assert_msg(strstr(wrong.cause, causes[_i]), "%s: %s", wrong.name, wrong.cause);
    }
    free(right);
}
END_TEST

START_TEST(every_counter_of_amd_is_covered)
{
    predict_for((enum card)_i);
    read_the_least();
    assert_all_right();
    ck_assert_uint_le(proof.count, MAX_READINGS);
    const bool is_rdna = card((enum card)_i)->warp == 32;
    ck_assert_uint_ge(count_named("SQ_*"), is_rdna ? 10 : 8);
    ck_assert_uint_ge(count_named(is_rdna ? "GL2C_*" : "TCC_*"), is_rdna ? 3 : 2);
    ck_assert_uint_eq(count_named("GRBM_*"), 2);
    ck_assert_uint_ge(proof.count, _i == MI300X ? 40 : 0);
    assert_holds(describe_proof(&proof, proof_of("SQ_WAVES")).text, "seen on no hardware");
}
END_TEST

/* A GPU that lacks an instruction has no workload for it. */
START_TEST(no_counter_of_nvidia_fails_its_own_prediction)
{
    predict_for((enum card)_i);
    read_the_least();
    ck_assert_uint_le(prove(), 20);
    ck_assert_uint_le(proof.count, MAX_READINGS);
    for (size_t i = 0; i < proof.count; i++)
        ck_assert_int_le(proof.counters[i].verdict, VERDICT_NOTE);
}
END_TEST

/* In KiB: half of the stream, which is 256 MiB on both. */
START_TEST(the_known_faults_of_fetch_size_fail)
{
    predict_for(_i == 0 ? RADEON_8060S : RX_9070_XT);
    read_the_least();
    FOR_EACH_CHECK(counter)
    if (strcmp(counter->name, "FETCH_SIZE") == 0 && counter->low > 0)
        set_reading(counter, _i == 0 ? 128 * 1024 : 0);
    ck_assert_uint_eq(prove(), 1);
    ck_assert_int_eq(proof_of("FETCH_SIZE")->standing, _i == 0 ? STANDING_WRONG : STANDING_DEAD);
}
END_TEST

START_TEST(what_was_seen_only_on_hopper_fails_no_other_chip)
{
    static const struct {
        const char *name;
        double factor;
        enum standing standing;
    } cases[] = {{"lts__t_sectors_srcunit_tex_op_read.sum", 2, STANDING_DIFFERS},
                 {"lts__t_sectors_srcunit_tex_op_read.sum", 0, STANDING_DEAD},
                 {"smsp__inst_executed_pipe_alu.sum", 0, STANDING_DIFFERS},
                 {"dram__bytes_read.sum", 2, STANDING_DIFFERS},
                 {"dram__bytes_read.sum", 0.9, STANDING_WRONG},
                 {"sm__warps_launched.sum", 32, STANDING_WRONG}};
    predict_for(T4);
    read_the_least();
    scale(cases[_i].name, cases[_i].factor);
    prove();
    ck_assert_int_eq(proof_of(cases[_i].name)->standing, cases[_i].standing);
    proof_record(&proof);
    ck_assert_int_eq(report_exit_status(&report),
                     cases[_i].standing == STANDING_DIFFERS ? EXIT_OK : EXIT_CHECK_FAILED);
}
END_TEST

START_TEST(a_gpu_outside_its_stable_power_state_has_no_dead_counter)
{
    predict_for(RX_7900_XTX);
    read_the_least();
    scale("SQ_[A-V]*", 0);
    scale("GL2C_*", 0);
    prove();
    assert_holds(proof_of("GL2C_HIT_sum")->cause, "stable_std");
    proof_record(&proof);
    ck_assert_int_eq(report_exit_status(&report), EXIT_INCONCLUSIVE);
}
END_TEST

START_TEST(another_process_excuses_only_what_it_can_change)
{
    predict_for(H100);
    read_the_least();
    /* It was seen only once, in a later reading and beside other workloads. */
    struct result later = {.had_company = TRISTATE_YES};
    adopt_agreeing_readings(&report, &(struct report){.results = &later, .count = 1});
    scale("l1tex__t_sectors", 0.996);
    scale("dram__bytes_read", 2);
    scale("dram__bytes_write", 0);
    scale("smsp__inst_executed", 2);
    scale("sm__warps_launched", 0.5);
    ck_assert_uint_eq(prove(), 5);
    ck_assert_int_eq(proof_of("l1tex__t_sectors.sum")->standing, STANDING_UNDECIDED);
    ck_assert_int_eq(proof_of("sm__warps_launched.sum")->standing, STANDING_WRONG);
    ck_assert_int_eq(proof_of("dram__bytes_read.sum")->standing, STANDING_UNDECIDED);
    ck_assert_int_eq(proof_of("dram__bytes_write.sum")->standing, STANDING_DEAD);
    ck_assert_int_eq(proof_of("smsp__inst_executed.sum")->standing, STANDING_WRONG);
}
END_TEST

START_TEST(a_counter_without_any_value_is_absent_and_one_with_a_gap_is_wrong)
{
    predict_for(H100);
    read_the_least();
    scale("idc__requests", NAN);
    set_reading(report.results->variants->counters, NAN);
    ck_assert_uint_eq(prove(), 2);
    ck_assert_int_eq(proof_of("idc__requests.sum")->standing, STANDING_ABSENT);
    ck_assert_int_eq(proof_of("idc__requests.sum")->verdict, VERDICT_UNKNOWN);
    ck_assert_str_eq(proof.counters->cause, "it has no value for shift");
    ck_assert_int_eq(proof.counters->verdict, VERDICT_FAIL);
}
END_TEST

/* A healthy H200 gave both readings, the second one with a cold L2. */
START_TEST(what_the_caches_may_do_is_no_error)
{
    predict_for(H200);
    read_the_least();
    FOR_EACH_CHECK(counter)
    if (strcmp(result->variants[v].name, "store-generic") == 0 &&
        strcmp(counter->name, "l1tex__t_sectors.sum") == 0)
        set_reading(counter, 2163740);
    else if (strcmp(result->variants[v].name, "load-scattered") == 0 &&
             strcmp(counter->name, "lts__t_sectors_srcunit_tex_op_read_lookup_miss.sum") == 0)
        set_reading(counter, 67584);
    assert_all_right();
}
END_TEST

START_TEST(a_counter_that_also_counts_another_event_is_wrong_in_its_control)
{
    predict_for(H100);
    read_the_least();
    const char *name = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum";
    FOR_EACH_CHECK(counter)
    if (strcmp(counter->name, name) == 0 && strcmp(result->variants[v].name, "shared-store") == 0)
        set_reading(counter, 4096);
    ck_assert_uint_eq(prove(), 1);
    ck_assert_str_eq(proof_of(name)->cause, "shared-store gives 4,096 instead of 0");
}
END_TEST

static void clean_up(void)
{
    free(proof.counters);
    proof.counters = NULL;
    report_free(&report);
    report = (struct report){.count = 0};
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, clean_up);
    tcase_add_loop_test(tests, ncu_is_right_on_hopper, 0, 2);
    tcase_add_loop_test(tests, each_wrong_counter_fails_alone, 0, 5);
    tcase_add_loop_test(tests, every_counter_of_amd_is_covered, NVIDIA_CARD_COUNT, CARD_COUNT);
    tcase_add_loop_test(tests, no_counter_of_nvidia_fails_its_own_prediction, 0, NVIDIA_CARD_COUNT);
    tcase_add_loop_test(tests, the_known_faults_of_fetch_size_fail, 0, 2);
    tcase_add_loop_test(tests, what_was_seen_only_on_hopper_fails_no_other_chip, 0, 6);
    tcase_add_test(tests, a_gpu_outside_its_stable_power_state_has_no_dead_counter);
    tcase_add_test(tests, another_process_excuses_only_what_it_can_change);
    tcase_add_test(tests, a_counter_without_any_value_is_absent_and_one_with_a_gap_is_wrong);
    tcase_add_test(tests, what_the_caches_may_do_is_no_error);
    tcase_add_test(tests, a_counter_that_also_counts_another_event_is_wrong_in_its_control);
}
