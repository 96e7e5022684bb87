/* A run is repeated and judged under ncu too, with no command line. tests/amd has rocprofv3. */
#include <limits.h>
#include <stdlib.h>

#include "analysis/source.h"
#include "base/text.h"
#include "planning.h"
#include "profiler/profiler.h"
#include "suite.h"

static struct report report;

/* `toolkit` is a folder beside this file. */
static const struct result *counted_with(const char *toolkit)
{
    const char *source = getenv("GPUGAUGE_SOURCE");
    ck_assert_ptr_nonnull(source);
    char path[PATH_MAX];
    struct error error;
    TEXT_SET(path, "%s/tests/analysis/data/profile.json", source);
    ck_assert_msg(result_file_load(path, &report, &error), "%s", error.message);
    TEXT_SET(path, "%s/tests/analysis/%s", source, toolkit);
    setenv("CUDA_HOME", path, 1);
    setenv("PATH", path, 1); /* so that no real ncu is found */

    static const volatile sig_atomic_t stop = 0;
    static const struct benchmark benchmark = {.name = "cache-miss"};
    static const struct benchmark *const benchmarks[] = {&benchmark, NULL};
    static const struct settings settings = {.counters = COUNTERS_REQUIRE, .stop = &stop};
    const struct profiler_job job = {benchmarks, &settings, &report};
    profiler_run(&job, report.results, report.count);
    return report.results;
}

START_TEST(the_readings_of_ncu_reach_the_result)
{
    const struct result *result = counted_with("fake");
    ck_assert_msg(result->status == STATUS_OK, "%s", result->reason);
    const struct counter_result *counter = &result->variants[PROVOKED].counters[1];
    ck_assert_str_eq(counter->source, "ncu");
    ck_assert_double_eq(counter->measured, 268435456); /* as in ncu-long.csv */
    report_free(&report);
}
END_TEST

START_TEST(a_missing_ncu_is_named)
{
    const struct result *result = counted_with("data");
    ck_assert_int_eq(result->status, STATUS_ERROR);
    assert_holds(result->reason, "ncu is neither in PATH nor at");
    report_free(&report);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_readings_of_ncu_reach_the_result);
    tcase_add_test(tests, a_missing_ncu_is_named);
}
