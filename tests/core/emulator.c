/* The emulator itself, linked into this program with a few kernels of the test's own. */
#include <stdlib.h>

#include "backend/emulator/machine.h"
#include "base/text.h"
#include "kernel/kernel.cuh"
#include "planning.h"
#include "suite.h"

enum { WORDS = 1024 };

static struct session *session;
static uint32_t *words;

static void open_device(const char *architecture)
{
    static struct device devices[MAX_DEVICES];
    size_t count = 0;
    struct error error;
    ck_assert(gpugauge_backend.list(devices, &count, &error));
    struct device *device = devices;
    while (strcmp(device->geometry.architecture, architecture) != 0)
        device++;
    void *buffer = NULL;
    ck_assert(gpugauge_backend.open(device, &session, &error) &&
              memory_allocate(session, PLACE_DEVICE, WORDS * sizeof *words, &buffer, &error));
    words = buffer;
    session->model = model_create(&session->geometry);
}

/* Returns why the launch failed, or "". */
static const char *launch(const char *kernel, uint32_t threads, uint32_t argument)
{
    static struct error error;
    struct step step = {.kind = STEP_KERNEL,
                        .blocks = 1,
                        .threads = threads,
                        .args_size = sizeof argument,
                        .memory.buffer = {words}};
    TEXT_SET(step.name, "%s", kernel);
    memcpy(step.args, &argument, sizeof argument);
    model_reset_counts(session->model);
    return gpugauge_backend.bind(&session->geometry, &step, false, &error) &&
                   machine_launch(session, &step, &error)
               ? ""
               : error.message;
}

/* Each half of the warp has four sectors of its own in a row of the buffer. */
KERNEL(two_branches, uint32_t)
{
    const uint32_t *own = (const uint32_t *)memory.buffer[0] + (size_t)2 * lane_index();
    /* NOLINTNEXTLINE(bugprone-branch-clone): the two sites are what is tested */
    if (lane_index() < args)
        (void)load_word(own, LOAD_PLAIN);
    else
        (void)load_word(own, LOAD_PLAIN);
}

START_TEST(lanes_form_a_request_only_at_one_site)
{
    open_device("sm_90");
    ck_assert_str_eq(launch("two_branches", 32, 32), "");
    ck_assert_double_eq(model_counter(session->model, COUNTER_SECTORS_PER_LOAD), 8);
    ck_assert_str_eq(launch("two_branches", 32, 16), "");
    ck_assert_double_eq(model_counter(session->model, COUNTER_SECTORS_PER_LOAD), 4);
}
END_TEST

KERNEL(uneven_loop, uint32_t)
{
    uint32_t *row = memory.buffer[0];
    for (uint32_t i = 0; i < lane_index() % args; i++)
        (void)load_word(row, LOAD_PLAIN);
    store_word(&row[lane_index()], 0);
}

START_TEST(lanes_meet_again_after_a_loop)
{
    open_device("sm_90");
    ck_assert_str_eq(launch("uneven_loop", 32, 5), "");
    ck_assert_double_eq(model_counter(session->model, COUNTER_SECTORS_PER_STORE), 4);
}
END_TEST

/* Threads from `args` on stay away. Meeting twice shows that the first leaves nothing behind. */
KERNEL(mirror, uint32_t)
{
    if (thread_index() >= args)
        return;
    const uint32_t own[2] = {thread_index(), 1000};
    uint32_t all[MAX_LANES][2];
    warp_rendezvous(own, sizeof own, all);
    const uint32_t *opposite = all[warp_width() - 1 - lane_index()];
    store_word((uint32_t *)memory.buffer[0] + thread_index(),
               warp_shuffle(opposite[0] + opposite[1], lane_index() ^ 1));
}

START_TEST(a_rendezvous_gives_each_lane_the_values_of_its_own_warp)
{
    const uint32_t warp = _i == 0 ? 32 : 64;
    open_device(_i == 0 ? "sm_90" : "gfx90a");
    ck_assert_str_eq(launch("mirror", 128, 128), "");
    for (uint32_t thread = 0; thread < 128; thread++)
        ck_assert_uint_eq(words[thread], 1000 + (thread ^ (warp - 1) ^ 1));
    ck_assert_str_eq(launch("mirror", 128, 64), "");
    assert_holds(launch("mirror", 128, 127), "only some lanes");
}
END_TEST

KERNEL_WITH(demanding, uint32_t, 128, FEATURE_BIT(FEATURE_BULK_COPY))
{
    store_word(memory.buffer[0], args);
}

START_TEST(a_kernel_keeps_to_its_launch_bound_and_its_features)
{
    open_device("sm_90");
    ck_assert_str_eq(launch("demanding", 128, 7), "");
    assert_holds(launch("demanding", 160, 8), "takes up to 128 threads");
    assert_holds(launch("absent", 128, 8), "lacks the kernel absent");
    session->geometry.features &= ~FEATURE_BIT(FEATURE_BULK_COPY);
    assert_holds(launch("demanding", 128, 8), "needs bulk copies into shared memory");
    ck_assert_uint_eq(words[0], 7);
}
END_TEST

START_TEST(a_copy_must_not_overlap_itself)
{
    open_device("sm_90");
    struct error error;
    ck_assert(memory_copy(words, words + 4, 16, &error));
    ck_assert(memory_copy(words + 4, words, 16, &error));
    ck_assert(!memory_copy(words, words + 3, 16, &error));
    ck_assert(!memory_copy(words + 3, words, 16, &error));
    assert_holds(error.message, "onto itself");
}
END_TEST

static void close_device(void)
{
    model_destroy(session->model);
    gpugauge_backend.close(session);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, close_device);
    tcase_add_test(tests, lanes_form_a_request_only_at_one_site);
    tcase_add_test(tests, a_copy_must_not_overlap_itself);
    tcase_add_test(tests, lanes_meet_again_after_a_loop);
    tcase_add_loop_test(tests, a_rendezvous_gives_each_lane_the_values_of_its_own_warp, 0, 2);
    tcase_add_test(tests, a_kernel_keeps_to_its_launch_bound_and_its_features);
}
