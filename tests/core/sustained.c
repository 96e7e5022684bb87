/* A fall of speed is found wherever it lies in a series, and what only looks like one is not. */
#include <math.h>

#include "base/arithmetic.h"
#include "random.h"
#include "result/sustained.h"
#include "suite.h"

enum { MOST_STRETCHES = 256 };
#define FULL_SPEED 800.0

/* Stretches of one second. Every `step`th of those from `from` up to `to` runs at `level`. */
static const struct course {
    const char *name;
    size_t count, from, to, step;
    double level, looked_from, share, began;
} courses[] = {
    {"steady", 256, 0, 0, 1, 1, 0, 1, NAN},
    {"falls to a quarter", 256, 100, 256, 1, 0.25, 0, 0.25, 100},
    {"falls in the last tenth", 250, 225, 250, 1, 0.53, 0, 0.53, 225},
    {"falls in the last tenth of few", 20, 18, 20, 1, 0.53, 0, 0.53, 18},
    {"dips in the middle", 256, 120, 140, 1, 0.5, 0, 0.5, 120},
    {"the fewest that show a fall", 4, 2, 4, 1, 0.25, 0, 0.25, 2},
    {"one bad stretch", 256, 77, 78, 1, 0.01, 0, 1, NAN},
    {"one bad stretch, the last of few", 5, 4, 5, 1, 0.1, 0, 1, NAN},
    {"one fast stretch", 10, 0, 1, 1, 2, 0, 1, NAN},
    {"warms up slowly", 256, 0, 100, 1, 0.3, 0, 1, NAN},
    {"starts with a boost", 100, 0, 10, 1, 2, 0, 0.5, 10},
    {"starts with a boost that is not looked at", 100, 0, 10, 1, 2, 10, 1, NAN},
    /* A window has five stretches. Without its slowest, two of four are at 0.2. */
    {"falters again and again", 100, 50, 100, 2, 0.2, 0, 0.6, NAN},
    {"has stretches without a value", 100, 40, 60, 1, NAN, 0, 1, NAN},
    {"three stretches", 3, 1, 3, 1, 0.25, 0, NAN, NAN},
    {"three that are looked at", 100, 98, 100, 1, 0.25, 97, NAN, NAN},
    {"no stretch", 0, 0, 0, 1, 1, 0, NAN, NAN},
};

static struct sustained follow(const struct course *course, enum metric_kind metric, double noise)
{
    struct moment moments[MOST_STRETCHES];
    uint64_t state = 1;
    for (size_t i = 0; i < course->count; i++) {
        const bool differs =
            i >= course->from && i < course->to && (i - course->from) % course->step == 0;
        const double speed =
            FULL_SPEED * (differs ? course->level : 1) * (1 + noise * random_share(&state));
        moments[i] = (struct moment){.seconds = (double)i + 1,
                                     .value = metric == METRIC_TIME ? 1 / speed : speed};
    }
    const struct variant_result variant = {.series = moments, .series_count = course->count};
    return sustained_speed(&variant, metric, course->looked_from);
}

START_TEST(each_course_gives_its_share_and_time)
{
    const struct course *course = &courses[_i / 2];
    const struct sustained found = follow(course, _i % 2 ? METRIC_TIME : METRIC_OPERATIONS, 0);
    if (isnan(course->share))
        ck_assert_msg(isnan(found.share) && isnan(found.best) && isnan(found.worst) &&
                          isnan(found.worst_seconds),
                      "%s: %g", course->name, found.share);
    else
        ck_assert_msg(fabs(found.share - course->share) < 1e-9, "%s: %g", course->name,
                      found.share);
    if (!isnan(course->began))
        ck_assert_msg(found.worst_seconds == course->began, "%s: at %g s", course->name,
                      found.worst_seconds);
}
END_TEST

START_TEST(noise_neither_hides_a_dip_nor_moves_its_start)
{
    const struct course dip = {.count = 256, .from = 30, .to = 130, .step = 1, .level = 0.5};
    const struct sustained found = follow(&dip, METRIC_BANDWIDTH, 0.04);
    ck_assert_double_eq_tol(found.share, 0.5, 0.02);
    ck_assert_double_eq(found.worst_seconds, 30);
}
END_TEST

START_TEST(best_and_worst_are_in_the_unit_of_the_metric)
{
    const struct sustained times = follow(&courses[1], METRIC_TIME, 0);
    ck_assert_double_eq_tol(times.best, 1.0 / 800, 1e-12);
    ck_assert_double_eq_tol(times.worst, 1.0 / 200, 1e-12);
}
END_TEST

/* A stretch ends with a round, so a slow GPU has fewer and longer ones. */
START_TEST(a_fall_counts_by_its_time_and_not_by_its_stretches)
{
    struct moment moments[93];
    for (size_t i = 0; i < COUNT_OF(moments); i++)
        moments[i] = i < 90 ? (struct moment){.seconds = (double)i + 1, .value = 4}
                            : (struct moment){.seconds = 90 + 4 * ((double)i - 89), .value = 1};
    const struct variant_result variant = {.series = moments, .series_count = COUNT_OF(moments)};
    const struct sustained found = sustained_speed(&variant, METRIC_RATE, 0);
    ck_assert_double_eq_tol(found.share, 0.25, 1e-9);
    ck_assert_double_eq(found.worst_seconds, 90);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_course_gives_its_share_and_time, 0, 2 * COUNT_OF(courses));
    tcase_add_test(tests, noise_neither_hides_a_dip_nor_moves_its_start);
    tcase_add_test(tests, best_and_worst_are_in_the_unit_of_the_metric);
    tcase_add_test(tests, a_fall_counts_by_its_time_and_not_by_its_stretches);
}
