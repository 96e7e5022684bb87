/* Two open GPUs, and copies between them. The fake refuses a stream, an event or a buffer of a GPU
 * that is not the current one. */
#include <string.h>

#include "machine.h"
#include "planning.h"
#include "suite.h"

enum { BYTES = 100000 };
#define ROUNDING 1e-8

static struct error error;

static bool pair(void)
{
    bool direct = false;
    ck_assert_msg(gpu_pair(sessions[0], sessions[1], &direct, &error), "%s", error.message);
    return direct;
}

static void connect_both_ways(void)
{
    fake.gpus[0].reaches_peer = fake.gpus[1].reaches_peer = true;
    ck_assert(pair());
}

static double time_spin(size_t device)
{
    const struct step step = spin_step(2000000);
    return time_steps(sessions[device], &step, 1, 1).seconds;
}

START_TEST(each_session_works_on_its_own_gpu)
{
    fake.gpus[1].clock_hz = 2e9;
    const struct step step = spin_step(1000);
    for (int round = 0; round < 2; round++) {
        ck_assert_double_eq_tol(time_spin(0), 2e-3, ROUNDING);
        ck_assert_double_eq_tol(time_spin(1), 1e-3, ROUNDING);
    }
    ck_assert(gpu_run(sessions[0], (struct sequence){.steps = &step, .count = 1, .observed = 1},
                      NULL, &error));
}
END_TEST

START_TEST(memory_lies_on_the_gpu_of_its_session)
{
    const size_t at_first = fake.gpus[0].used_bytes;
    void *own = allocate(sessions[0], PLACE_DEVICE, 1000);
    void *other = allocate(sessions[1], PLACE_PEER, 3000);
    void *pinned = allocate(sessions[0], PLACE_PINNED, 5000);
    ck_assert_uint_eq(fake.gpus[0].used_bytes, at_first + 1000);
    ck_assert_uint_eq(fake.gpus[1].used_bytes, at_first + 3000);
    ck_assert(gpu_release(sessions[1], PLACE_PEER, other, &error));
    ck_assert(gpu_release(sessions[0], PLACE_DEVICE, own, &error));
    ck_assert(gpu_release(sessions[0], PLACE_PINNED, pinned, &error));
    ck_assert(fake.gpus[0].used_bytes == at_first && fake.gpus[1].used_bytes == at_first);
}
END_TEST

START_TEST(full_memory_is_explained_and_leaves_no_error_behind)
{
    void *buffer = NULL;
    (void)allocate(sessions[1], PLACE_PEER, FAKE_MEMORY_BYTES - 4096 - fake.gpus[1].used_bytes);
    (void)allocate(sessions[0], PLACE_DEVICE, 8192);
    ck_assert(!gpu_allocate(sessions[1], PLACE_PEER, 8192, &buffer, &error));
    assert_holds(error.message, "asked for 8 KiB, and 4 KiB is free");
    ck_assert_int_eq(fake.last_error, fakeSuccess);
    ck_assert(
        !gpu_allocate(sessions[0], PLACE_PINNED, 2 * (uint64_t)FAKE_MEMORY_BYTES, &buffer, &error));
    assert_holds(error.message, "cannot pin 2 MiB");
}
END_TEST

START_TEST(closing_one_gpu_leaves_the_other_open)
{
    (void)time_spin(1);
    gpu_close(sessions[0]);
    sessions[0] = NULL;
    ck_assert_uint_eq(fake.gpus[0].used_bytes, 0);
    ck_assert_double_eq_tol(time_spin(1), 2e-3, ROUNDING);
}
END_TEST

START_TEST(pairing_opens_both_ways_and_can_be_repeated)
{
    connect_both_ways();
    ck_assert(fake.gpus[0].peer_enabled && fake.gpus[1].peer_enabled);
    ck_assert(pair());
    bool direct = false;
    ck_assert(gpu_pair(sessions[0], sessions[0], &direct, &error) && direct);
}
END_TEST

START_TEST(a_new_partner_ends_the_access_to_the_old_one)
{
    connect_both_ways();
    struct session third = *sessions[1];
    third.partner = NULL;
    bool direct = true;
    fake.gpus[1].reaches_peer = false;
    ck_assert(gpu_pair(sessions[0], &third, &direct, &error) && !direct);
    ck_assert(!fake.gpus[0].peer_enabled && !fake.gpus[1].peer_enabled);
}
END_TEST

START_TEST(a_peer_copy_arrives_directly_or_through_the_host)
{
    const bool direct = _i == 1;
    fake.gpus[0].reaches_peer = fake.gpus[1].reaches_peer = direct;
    ck_assert(pair() == direct);
    char *own = allocate(sessions[0], PLACE_DEVICE, BYTES);
    char *other = allocate(sessions[1], PLACE_PEER, BYTES);
    ck_assert(gpu_write(sessions[0], own + BYTES - 4, "end", 4, &error));
    const struct step copy = copy_step(other, own, BYTES, MAIN_QUEUE);
    ck_assert_double_eq_tol(time_steps(sessions[0], &copy, 1, 1).seconds, direct ? 1e-3 : 4e-3,
                            ROUNDING);
    char end[4] = "";
    ck_assert(gpu_read(sessions[1], end, other + BYTES - 4, sizeof end, &error));
    ck_assert_str_eq(end, "end");
}
END_TEST

/* 1 ms one way and 3 ms the other. The longer copy is on either queue, or behind the shorter. The
 * wait for an engine is in none of the times. */
START_TEST(copies_on_two_queues_overlap_and_both_are_timed)
{
    static const struct {
        enum queue shorter, longer;
        double seconds, queue_seconds[QUEUE_COUNT];
    } cases[] = {
        {MAIN_QUEUE, SECOND_QUEUE, 3e-3, {1e-3, 3e-3}},
        {SECOND_QUEUE, MAIN_QUEUE, 3e-3, {3e-3, 1e-3}},
        {MAIN_QUEUE, MAIN_QUEUE, 4e-3, {0, 0}},
    };
    connect_both_ways();
    fake.engine_wait = 0.5e-3;
    char *own = allocate(sessions[0], PLACE_DEVICE, 400000);
    char *other = allocate(sessions[1], PLACE_PEER, 400000);
    const struct step steps[] = {
        spin_step(5000000), /* no copy may start before this has ended */
        copy_step(other, own, 100000, cases[_i].shorter),
        copy_step(own + 100000, other + 100000, 300000, cases[_i].longer),
    };
    const struct timing timing = time_steps(sessions[0], steps, 3, 2);
    ck_assert_double_eq_tol(timing.seconds, cases[_i].seconds, ROUNDING);
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        ck_assert_double_eq_tol(timing.queue_seconds[i], cases[_i].queue_seconds[i], ROUNDING);
    ck_assert(!timing.late && timing.lost_seconds == 0);
}
END_TEST

START_TEST(what_starts_an_engine_does_not_pass_for_the_timed_copy)
{
    enum { SIZE = 200 };
    uint8_t *from = allocate(sessions[0], PLACE_PINNED, SIZE);
    uint8_t *to = allocate(sessions[0], PLACE_DEVICE, SIZE + 1);
    for (size_t i = 0; i < SIZE; i++)
        from[i] = (uint8_t)(i + 1);
    memset(to, 0, SIZE + 1);
    const struct step copy = copy_step(to, from, SIZE, MAIN_QUEUE);
    fake.lost_bytes = SIZE;
    time_steps(sessions[0], &copy, 1, 1);
    for (size_t i = 0; i < SIZE; i++)
        ck_assert_uint_ne(to[i], from[i]);
    fake.lost_bytes = 0;
    time_steps(sessions[0], &copy, 1, 1);
    ck_assert_mem_eq(to, from, SIZE);
    ck_assert_uint_eq(to[SIZE], 0);
}
END_TEST

/* Its buffers are freed next, so nothing may still be running. */
START_TEST(a_failed_sequence_waits_for_both_queues)
{
    void *own = allocate(sessions[0], PLACE_DEVICE, BYTES);
    const struct step steps[] = {
        copy_step(allocate(sessions[1], PLACE_PEER, BYTES), own, BYTES, SECOND_QUEUE),
        copy_step(own, NULL, BYTES, MAIN_QUEUE),
    };
    ck_assert(!gpu_run(sessions[0], (struct sequence){.steps = steps, .count = 2, .observed = 2},
                       NULL, &error));
    assert_holds(error.message, "a copy failed");
    ck_assert_double_ge(fake.now, 4e-3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, fake_begin, fake_end);
    tcase_add_test(tests, each_session_works_on_its_own_gpu);
    tcase_add_test(tests, memory_lies_on_the_gpu_of_its_session);
    tcase_add_test(tests, full_memory_is_explained_and_leaves_no_error_behind);
    tcase_add_test(tests, closing_one_gpu_leaves_the_other_open);
    tcase_add_test(tests, pairing_opens_both_ways_and_can_be_repeated);
    tcase_add_test(tests, a_new_partner_ends_the_access_to_the_old_one);
    tcase_add_loop_test(tests, a_peer_copy_arrives_directly_or_through_the_host, 0, 2);
    tcase_add_loop_test(tests, copies_on_two_queues_overlap_and_both_are_timed, 0, 3);
    tcase_add_test(tests, what_starts_an_engine_does_not_pass_for_the_timed_copy);
    tcase_add_test(tests, a_failed_sequence_waits_for_both_queues);
}
