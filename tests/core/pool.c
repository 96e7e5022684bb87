/* Where buffers lie in the one allocation of a run, and when that is made anew. */
#include "measure/pool.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "suite.h"

static struct plan plan;
static uint64_t offsets[ALL_BUFFERS];

START_TEST(large_buffers_come_first_and_each_starts_on_its_page)
{
    plan = (struct plan){.buffers = {{.bytes = 100},
                                     {.bytes = 3 * MIB},
                                     {.bytes = 64 * MIB, .place = PLACE_PINNED},
                                     {.bytes = 2 * MIB},
                                     [BUFFER_TALLY] = {.bytes = 8}}};
    ck_assert_uint_eq(pool_layout(&plan, offsets), 6 * MIB + 4104);
    ck_assert_uint_eq(offsets[1], 0);
    ck_assert_uint_eq(offsets[3], 4 * MIB);
    ck_assert_uint_eq(offsets[0], 6 * MIB);
    ck_assert_uint_eq(offsets[BUFFER_TALLY], 6 * MIB + 4096);
}
END_TEST

START_TEST(a_sum_past_64_bits_does_not_look_small)
{
    plan =
        (struct plan){.buffers = {{.bytes = UINT64_MAX - MIB}, {.bytes = 4 * MIB}, {.bytes = 8}}};
    ck_assert_uint_eq(pool_layout(&plan, offsets), UINT64_MAX);
}
END_TEST

static char memory[64];
static char calls[64];

static bool allocate(struct session *session, enum place place, uint64_t bytes, void **buffer,
                     struct error *error)
{
    (void)session, (void)place;
    TEXT_APPEND(calls, "+%d", (int)bytes);
    *buffer = memory;
    return bytes <= sizeof memory || FAIL_NO_MEMORY(error);
}

static bool release(struct session *session, enum place place, void *buffer, struct error *error)
{
    (void)session, (void)place, (void)error;
    TEXT_APPEND(calls, "-");
    return buffer == memory;
}

START_TEST(memory_is_freed_only_to_grow)
{
    const struct backend backend = {.allocate = allocate, .release = release};
    struct pool pool = {.bytes = 0};
    struct error error;
    calls[0] = '\0';
    static const uint64_t wanted[] = {16, 8, 16, 32};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert(pool_reserve(&pool, &backend, NULL, wanted[i], &error));
    ck_assert_str_eq(calls, "+16-+32");

    /* After a failure, the pool must not point to what it has freed. */
    ck_assert(!pool_reserve(&pool, &backend, NULL, 65, &error));
    ck_assert(pool_reserve(&pool, &backend, NULL, 8, &error));
    ck_assert_str_eq(calls, "+16-+32-+65+8");
}
END_TEST

START_TEST(pinned_memory_is_reused_only_for_its_own_size_and_node)
{
    const struct backend backend = {.allocate = allocate, .release = release};
    const struct buffer near = {.bytes = 64, .place = PLACE_PINNED, .is_on_node = true};
    struct buffer others[] = {near, near, near, near};
    others[0].bytes = 32;
    others[1].place = PLACE_PAGEABLE;
    others[2].is_on_node = false;
    others[3].node = 1;
    struct pool pool = {.bytes = 0};
    struct error error;
    calls[0] = '\0';
    ck_assert(pool_keep_pinned(&pool, &backend, NULL, memory, &near, &error));
    ck_assert(pool_reserve(&pool, &backend, NULL, 8, &error));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_ptr_null(pool_take_pinned(&pool, &others[i]));
    ck_assert_ptr_eq(pool_take_pinned(&pool, &near), memory);
    ck_assert_ptr_null(pool_take_pinned(&pool, &near));

    ck_assert(pool_keep_pinned(&pool, &backend, NULL, memory, &near, &error));
    ck_assert_str_eq(calls, "+8");
    ck_assert(pool_keep_pinned(&pool, &backend, NULL, NULL, &near, &error));
    ck_assert_str_eq(calls, "+8-");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, pinned_memory_is_reused_only_for_its_own_size_and_node);
    tcase_add_test(tests, large_buffers_come_first_and_each_starts_on_its_page);
    tcase_add_test(tests, a_sum_past_64_bits_does_not_look_small);
    tcase_add_test(tests, memory_is_freed_only_to_grow);
}
