#include "tests.h"

static const struct geometry *pair(bool direct, uint64_t peer_free_bytes)
{
    static struct geometry geometry;
    geometry = *card(H200);
    geometry.has_peer = true;
    geometry.peer_is_direct = direct;
    geometry.peer_free_bytes = peer_free_bytes;
    return &geometry;
}

START_TEST(the_default_fits_both_ends)
{
    plan_of(pair(true, 100 * GIB), "peer-link");
    ck_assert_uint_eq(planned("size"), 512 * MIB);
    ck_assert_uint_eq(planned_variant("both")->work.amounts[METRIC_BANDWIDTH], GIB);
    ck_assert_uint_le(plan_bytes_in(plan_of(pair(true, 700 * MIB), "peer-link"), PLACE_PEER),
                      700 * MIB);
}
END_TEST

START_TEST(only_a_kernel_needs_direct_access)
{
    plan_of(pair(false, GIB), "peer-link --by=engine");
    ck_assert_ptr_null(planned_variant("to-peer")->skip_reason);
    plan_of(pair(false, GIB), "peer-link --by=kernel");
    assert_holds(planned_variant("to-peer")->skip_reason, "direct access");
}
END_TEST

START_TEST(a_copy_of_any_size_starts_on_a_page_at_both_ends)
{
    const struct plan *plan = plan_of(pair(true, GIB), "peer-link --by=engine --size=100000016");
    const struct step *copy = planned_variant("to-peer")->shapes;
    ck_assert_uint_eq(copy->copy_bytes, 100000016);
    ck_assert_uint_eq(copy->offsets[COPY_FROM], 0);
    ck_assert_uint_eq(copy->offsets[COPY_TO], UINT64_C(24415) * 4096);
    /* The target slides over three more pages. */
    ck_assert_uint_eq(plan_bytes_in(plan, PLACE_PEER), UINT64_C(24418) * 4096 + 100000016);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_emulates("peer-link --size=16,4112,40000");
}
END_TEST

void peer_link_tests(TCase *tests)
{
    tcase_add_test(tests, the_default_fits_both_ends);
    tcase_add_test(tests, only_a_kernel_needs_direct_access);
    tcase_add_test(tests, a_copy_of_any_size_starts_on_a_page_at_both_ends);
    tcase_add_test(tests, the_emulator_agrees);
}
