/* Repeats, graphs and launch modes: which calls they make, and what falls within the time. */
#include "base/arithmetic.h"
#include "machine.h"

#include "planning.h"
#include "suite.h"

/* An event's time is a float of milliseconds. */
#define ROUNDING 1e-8

static struct timing timing;
static struct error error;

/* A plain kernel runs before the observed rounds. */
static bool time_rounds(struct step step, struct manner manner)
{
    const struct step steps[] = {spin_step(1000), step};
    const struct sequence sequence = {.steps = steps, .count = 2, .observed = 1, .manner = manner};
    return gpu_time(sessions[0], sequence, &timing, &error);
}

static const struct order {
    struct manner manner;
    struct launch_mode mode;
    const char *calls;
} orders[] = {
    {.calls = "plain probe start plain stop probe "},
    {.manner.repeats = 1, .calls = "plain probe start plain stop probe "},
    {.manner.repeats = 3, .calls = "plain probe start plain plain plain stop probe "},
    {.mode.is_cooperative = true, .calls = "plain probe start cooperative stop probe "},
    {.mode.cluster_blocks = 1, .calls = "plain probe start clusters stop probe "},
    {.manner = {.in_graph = true, .repeats = 2},
     .mode.is_dependent = true,
     .calls = "capture dependent dependent captured plain probe start graph stop probe "},
};

START_TEST(each_manner_makes_its_own_calls)
{
    struct step step = spin_step(1000);
    step.mode = orders[_i].mode;
    ck_assert(time_rounds(step, orders[_i].manner));
    ck_assert_str_eq(fake.calls, orders[_i].calls);
}
END_TEST

/* The host needs 1 us for each launch, and the GPU 0.1 us. */
START_TEST(the_device_times_many_rounds_without_the_host)
{
    const struct manner manner = {.in_graph = _i == 1, .repeats = 1000};
    ck_assert(time_rounds(spin_step(100), manner));
    ck_assert_double_eq_tol(timing.seconds, 100e-6, ROUNDING);
    ck_assert(!timing.late && timing.lost_seconds == 0);
}
END_TEST

START_TEST(the_host_times_its_queueing_but_not_the_making_of_a_graph)
{
    struct manner manner = {.timer = TIMED_BY_HOST, .repeats = 2000};
    ck_assert(time_rounds(spin_step(100), manner));
    ck_assert_double_eq_tol(timing.seconds, 2000 * CALL_SECONDS, 5 * CALL_SECONDS);
    manner.in_graph = true;
    ck_assert(time_rounds(spin_step(100), manner));
    ck_assert_double_eq_tol(timing.seconds, 200e-6, 5 * CALL_SECONDS);
}
END_TEST

START_TEST(a_host_that_stalls_among_the_rounds_is_late)
{
    fake.stalls = (struct spans){.first = 400e-6, .seconds = 50e-3, .count = 1};
    ck_assert(time_rounds(spin_step(100), (struct manner){.repeats = 500}));
    ck_assert(timing.late);
}
END_TEST

START_TEST(only_a_graph_takes_more_rounds_than_a_stream_holds)
{
    ck_assert(!time_rounds(spin_step(100), (struct manner){.repeats = 1001}));
    assert_holds(error.message, "up to 1000 launches");
    ck_assert(time_rounds(spin_step(100), (struct manner){.in_graph = true, .repeats = 5000}));
    ck_assert_double_eq_tol(timing.seconds, 500e-6, ROUNDING);
}
END_TEST

START_TEST(a_cooperative_grid_that_does_not_fit_is_never_launched)
{
    struct step step = spin_step(1000);
    struct occupancy occupancy;
    step.mode.is_cooperative = true;
    ck_assert(gpu_occupancy(sessions[0], &step, &occupancy, &error));
    step.blocks = occupancy.resident_blocks + 1;
    ck_assert(!time_rounds(step, (struct manner){.in_graph = _i == 1}));
    assert_holds(error.message, "needs 5 blocks to run at once, and this GPU holds 4");
    ck_assert_str_eq(fake.calls, "");
}
END_TEST

START_TEST(a_failed_capture_leaves_the_stream_usable)
{
    struct step step = spin_step(1000);
    step.threads = 2;
    ck_assert(!time_rounds(step, (struct manner){.in_graph = true}));
    assert_holds(error.message, "spin failed");
    ck_assert(time_rounds(spin_step(1000), (struct manner){.repeats = 2}));
    ck_assert_double_eq_tol(timing.seconds, 2e-6, ROUNDING);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, fake_begin, fake_end);
    tcase_add_loop_test(tests, each_manner_makes_its_own_calls, 0, COUNT_OF(orders));
    tcase_add_loop_test(tests, the_device_times_many_rounds_without_the_host, 0, 2);
    tcase_add_test(tests, the_host_times_its_queueing_but_not_the_making_of_a_graph);
    tcase_add_test(tests, a_host_that_stalls_among_the_rounds_is_late);
    tcase_add_test(tests, only_a_graph_takes_more_rounds_than_a_stream_holds);
    tcase_add_loop_test(tests, a_cooperative_grid_that_does_not_fit_is_never_launched, 0, 2);
    tcase_add_test(tests, a_failed_capture_leaves_the_stream_usable);
}
