/* How often `fleet` is wrong about simulated GPUs. GPUGAUGE_TEST_RUNS sets the number of fleets of
 * each size, and makes the test print its rates. */
#include <stdlib.h>

#include "analysis/fleet/fleet.h"
#include "base/array.h"
#include "random.h"
#include "suite.h"

/* Standard deviations. As among real GPUs, most figures agree closely, and a few do not. */
static const double spreads[] = {0.002, 0.002, 0.005, 0.01, 0.01, 0.02, 0.02, 0.04};
enum { SUITE_FIGURES = 65 };

/* Of the costs of one figure, the first `slow` are multiplied by `factor`. */
struct fault {
    size_t slow;
    double factor;
};

typedef double cost_model(uint64_t *state, size_t gpu, size_t figure);

static double random_normal(uint64_t *state)
{
    const double radius = sqrt(-2 * log(1 - random_share(state)));
    return radius * cos(2 * M_PI * random_share(state));
}

/* Only one figure has the widest spread, which is twice that of any real one seen so far. */
static double normal_cost(uint64_t *state, size_t gpu, size_t figure)
{
    (void)gpu;
    const size_t kinds = COUNT_OF(spreads) - (figure >= COUNT_OF(spreads));
    return exp(spreads[figure % kinds] * random_normal(state));
}

/* Of three real H200s, two agree within 0.3%, and the third differs by up to 4.2% either way. */
static double two_kinds_cost(uint64_t *state, size_t gpu, size_t figure)
{
    const double offset = gpu % 3 > 0 ? 1 : figure % 2 > 0 ? 1.037 : 1 / 1.042;
    return offset * exp(0.002 * random_normal(state));
}

static double within_4_percent(uint64_t *state, size_t gpu, size_t figure)
{
    (void)gpu;
    (void)figure;
    return 1 + 0.04 * random_share(state);
}

/* Counts the GPUs that are misjudged. */
static size_t mistakes(uint64_t *state, cost_model *cost, size_t figures, size_t gpus,
                       struct fault fault)
{
    struct fleet fleet = {
        .gpus = calloc(gpus, sizeof *fleet.gpus),
        .gpu_count = gpus,
        .files = calloc(1, sizeof *fleet.files),
        .models = calloc(1, sizeof *fleet.models),
        .figures = calloc(figures, sizeof *fleet.figures),
        .figure_count = figures,
        .values = calloc(figures * gpus, sizeof *fleet.values),
    };
    fleet.models->gpu_count = gpus;
    for (uint32_t figure = 0; figure < figures; figure++)
        for (uint32_t gpu = 0; gpu < gpus; gpu++) {
            const double factor = gpu < fault.slow && figure == 0 ? fault.factor : 1;
            fleet.values[fleet.value_count++] = (struct fleet_value){
                .figure = figure, .gpu = gpu, .value = factor * cost(state, gpu, figure)};
        }
    struct error error;
    ck_assert(fleet_judge_speeds(&fleet, DEFAULT_OUTLIER_THRESHOLD, &error));
    size_t count = 0;
    for (size_t gpu = 0; gpu < gpus; gpu++)
        count += fleet.gpus[gpu].is_slow != (gpu < fault.slow) || fleet.gpus[gpu].ahead > 0;
    fleet_free(&fleet);
    return count;
}

static const size_t sizes[] = {3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 64, 250, 1000};

START_TEST(healthy_fleets_raise_at_most_one_alarm_in_100)
{
    const char *asked = getenv("GPUGAUGE_TEST_RUNS");
    const size_t gpus = sizes[_i];
    const size_t fleets = asked ? strtoul(asked, NULL, 10) : 8000 / (gpus + 5);
    uint64_t state = 1;
    size_t normal = 0;
    size_t two_kinds = 0;
    for (size_t i = 0; i < fleets; i++) {
        normal += mistakes(&state, normal_cost, SUITE_FIGURES, gpus, (struct fault){0}) > 0;
        two_kinds += mistakes(&state, two_kinds_cost, 8, gpus, (struct fault){0}) > 0;
    }
    if (asked)
        printf("%zu GPUs: %zu and %zu alarms in %zu fleets\n", gpus, normal, two_kinds, fleets);
    ck_assert_uint_le(normal, fleets / 100);
    ck_assert_uint_le(two_kinds, fleets / 100);
}
END_TEST

START_TEST(more_healthy_gpus_never_hide_a_slow_one)
{
    uint64_t state = 2;
    for (size_t i = 0; i < 4000 / sizes[_i]; i++) {
        ck_assert_uint_eq(mistakes(&state, within_4_percent, 1, sizes[_i], (struct fault){1, 1.3}),
                          0);
        ck_assert_uint_eq(mistakes(&state, within_4_percent, 1, sizes[_i], (struct fault){1, 1.2}),
                          0);
    }
}
END_TEST

START_TEST(slow_gpus_are_found_when_they_are_the_majority)
{
    uint64_t state = 3;
    const size_t gpus = sizes[_i];
    const size_t most = gpus <= 8 ? gpus - 1 : gpus - 3;
    for (size_t slow = 1; slow <= most; slow += 1 + gpus / 32) {
        ck_assert_uint_eq(mistakes(&state, within_4_percent, 1, gpus, (struct fault){slow, 2}), 0);
        ck_assert_uint_eq(mistakes(&state, within_4_percent, 1, gpus, (struct fault){slow, 1.2}),
                          0);
    }
}
END_TEST

START_TEST(a_small_loss_shows_in_a_figure_that_agrees_closely)
{
    uint64_t state = 4;
    ck_assert_uint_eq(mistakes(&state, normal_cost, 1, 8, (struct fault){1, 1.07}), 0);
    ck_assert_uint_eq(mistakes(&state, normal_cost, 1, 2000, (struct fault){600, 1.06}), 0);
}
END_TEST

static double one_percent_cost(uint64_t *state, size_t gpu, size_t figure)
{
    (void)gpu;
    (void)figure;
    return 1 + 0.01 * random_share(state);
}

START_TEST(many_slightly_slow_gpus_do_not_hide_each_other)
{
    uint64_t state = 5;
    const size_t gpus = sizes[_i];
    for (size_t slow = 1; gpus >= 6 && slow + 2 + gpus / 8 <= gpus; slow += 1 + gpus / 32) {
        const struct fault fault = {slow, gpus < 10 ? 1.13 : 1.09};
        ck_assert_uint_eq(mistakes(&state, one_percent_cost, 1, gpus, fault), 0);
    }
}
END_TEST

/* NOLINTNEXTLINE(readability-non-const-parameter): the other costs change their state */
static double stepped_cost(uint64_t *state, size_t gpu, size_t figure)
{
    (void)state;
    (void)figure;
    return (const double[]){1.3, 1, 1.14}[gpu];
}

START_TEST(a_gpu_in_between_hides_no_slow_one)
{
    uint64_t state = 6;
    ck_assert_uint_eq(mistakes(&state, stepped_cost, 1, 3, (struct fault){1, 1}), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, healthy_fleets_raise_at_most_one_alarm_in_100, 0, COUNT_OF(sizes));
    tcase_add_loop_test(tests, more_healthy_gpus_never_hide_a_slow_one, 0, COUNT_OF(sizes));
    tcase_add_loop_test(tests, slow_gpus_are_found_when_they_are_the_majority, 0, COUNT_OF(sizes));
    tcase_add_loop_test(tests, many_slightly_slow_gpus_do_not_hide_each_other, 0, COUNT_OF(sizes));
    tcase_add_test(tests, a_gpu_in_between_hides_no_slow_one);
    tcase_add_test(tests, a_small_loss_shows_in_a_figure_that_agrees_closely);
}
