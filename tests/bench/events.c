#include <math.h>

#include "tests.h"

static void assert_count(const char *variant, enum event event, double least, double most)
{
    const struct bounds bounds = planned_variant(variant)->census.events[event];
    ck_assert_msg(bounds.least == least && bounds.most == most, "event %d of %s is %.0f to %.0f",
                  (int)event, variant, bounds.least, bounds.most);
}

/* 304 blocks of four waves. No test machine has this GPU, so its counts are worked out by hand. */
START_TEST(an_mi300x_gets_the_counts_of_its_waves_and_lines)
{
    plan_of(card(MI300X), "events --kind=global");
    /* A wave's 256 bytes are two lines; with a line for each lane, they are 64. */
    assert_count("load-l2", EVENT_L2_READ_SECTORS, 1216.0 * 512 * 2, 1216.0 * 512 * 2);
    assert_count("load-scattered", EVENT_L2_READ_LINES, 1216.0 * 512 * 64, 1216.0 * 512 * 64);
    assert_count("load-l1", EVENT_L1_MISSES, 1216 * 2, 1216 * 2);
    assert_count("store-l2", EVENT_LOADS, 0, 0);

    plan_of(card(MI300X), "events --kind=on-chip");
    /* Each half of a wave has eight lanes on a bank. */
    assert_count("load-conflicts", EVENT_LOAD_CONFLICTS, 1216.0 * 4096 * 14, 1216.0 * 4096 * 14);

    plan_of(card(MI300X), "events --kind=matrix");
    const double operations = 1216.0 * 64 * 2 * 16 * 16 * 32;
    assert_count("mfma-int8", EVENT_INT8_MATRIX_OPERATIONS, operations, operations);
}
END_TEST

/* A profiler that repeats the kernel alone leaves the end of the stream in the cache. */
START_TEST(a_stream_on_an_unobserved_chip_may_find_a_cache_full_of_its_data)
{
    const struct plan *plan = plan_of(card(RTX_4090), "events --kind=global");
    const struct bounds fetched = planned_variant("load-dram")->census.events[EVENT_FETCHED_BYTES];
    ck_assert_double_eq(fetched.most, (double)plan->buffers[0].bytes);
    ck_assert_double_eq(round(fetched.most - fetched.least), 72 * MIB);
}
END_TEST

START_TEST(every_workload_gives_its_reference)
{
    /* gfx90a has none of the matrix forms. tests/amd/emulated.sh takes those. */
    assert_emulates("events --kind=arithmetic,global,on-chip,stalls");
}
END_TEST

void events_tests(TCase *tests)
{
    tcase_add_test(tests, an_mi300x_gets_the_counts_of_its_waves_and_lines);
    tcase_add_test(tests, a_stream_on_an_unobserved_chip_may_find_a_cache_full_of_its_data);
    tcase_add_test(tests, every_workload_gives_its_reference);
}
