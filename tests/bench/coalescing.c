#include "../../bench/coalescing/request.h"
#include "rules.h"
#include "tests.h"

static uint32_t counted_sectors(uint32_t stride, uint32_t offset)
{
    uint32_t sectors = 1;
    for (uint32_t lane = 1; lane < 32; lane++)
        sectors += (offset + lane * stride) / 8 != (offset + (lane - 1) * stride) / 8;
    return sectors;
}

START_TEST(sectors_and_moved_bytes_are_exact)
{
    for (uint32_t stride = 1; stride <= 12; stride++)
        for (uint32_t offset = 0; offset <= 9; offset++) {
            char line[128];
            TEXT_SET(line, "coalescing --stride=%u --offset=%u --accesses=8Gi", stride, offset);
            plan_of(card(H200), line);
            const uint32_t sectors = counted_sectors(stride, offset);
            const struct prediction prediction = predicted("provoked", COUNTER_SECTORS_PER_LOAD);
            ck_assert(prediction.expected == sectors && prediction.high - prediction.low < 0.001);
            ck_assert_uint_eq(planned_variant("provoked")->work.amounts[METRIC_BANDWIDTH],
                              32 * GIB);
            ck_assert_uint_eq(planned_variant("provoked")->work.amounts[METRIC_MOVED_BANDWIDTH],
                              8 * GIB * sectors);
            ck_assert_uint_eq(planned_variant("control")->work.amounts[METRIC_MOVED_BANDWIDTH],
                              32 * GIB);
        }
}
END_TEST

START_TEST(an_offset_alone_means_contiguous_reads)
{
    plan_of(card(H100), "coalescing --offset=1");
    ck_assert_uint_eq(planned("stride"), 1);
    plan_of(card(H100), "coalescing");
    ck_assert_uint_eq(planned("stride"), 32);
}
END_TEST

START_TEST(a_small_buffer_is_not_held_to_the_pins)
{
    plan_of(card(H100), "coalescing --size=8MiB");
    ck_assert(!planned_variant("control")->work.from_dram);
    assert_refused(card(H100), "coalescing --size=4KiB --stride=64", "at least");
}
END_TEST

START_TEST(the_reference_is_the_sum_of_the_strided_words)
{
    enum { ACCESSES = 2048 };
    const struct plan *plan =
        plan_of(card(H100), "coalescing --size=64KiB --stride=5 --offset=3 --accesses=2Ki");
    uint32_t *words = seeded_words(plan, 0);
    uint32_t found[ACCESSES];
    for (size_t i = 0; i < ACCESSES; i++)
        found[i] = words[3 + 5 * i];
    const uint64_t contiguous = digest_of(words, ACCESSES);
    free(words);
    ck_assert_uint_eq(planned_checksum("provoked"), digest_of(found, ACCESSES));
    ck_assert_uint_eq(planned_checksum("control"), contiguous);
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_counters_tell_apart("coalescing");
    assert_counters_tell_apart("coalescing --offset=1 --size=64KiB --accesses=4Ki");
    assert_emulates("coalescing --stride=1,3,33 --offset=0,31 --size=68KiB --accesses=6Ki");
}
END_TEST

static double provoked_finding(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (strcmp(result->findings[i].subject, "provoked") == 0 &&
            strcmp(result->findings[i].name, name) == 0)
            return result->findings[i].value;
    return NAN;
}

/* Worked out from the bytes that the lanes read. Sectors and lines have 32 and 128 bytes on sm_90,
 * 64 and 128 on gfx90a, and 128 and 256 on gfx1201. Only gfx90a has 64 lanes. */
static const struct {
    const char *architecture, *index;
    uint32_t width, sectors, lines, used;
} requests[] = {
    {"sm_90", "lane", 1, 1, 1, 32},
    {"sm_90", "lane", 16, 16, 4, 512},
    {"sm_90", "7", 8, 1, 1, 8},
    {"sm_90", "lane%8", 16, 4, 1, 128},
    {"sm_90", "lane^21", 4, 4, 1, 128},
    {"sm_90", "threadIdx.x+1", 4, 5, 2, 128},
    {"sm_90", "lane+8", 4, 4, 2, 128},
    {"sm_90", "lane+31", 1, 2, 1, 32},
    {"sm_90", "lane*3", 2, 6, 2, 64},
    {"sm_90", "lane%2*64+lane/2", 4, 4, 2, 128},
    {"sm_90", "lane/8*1024+lane%8", 4, 4, 4, 128},
    {"sm_90", "lane*4096", 2, 32, 32, 64},
    {"sm_90", "lane-1", 4, 5, 2, 128},
    {"sm_90", "lane-32", 4, 4, 1, 128},
    {"sm_90", "-lane", 8, 9, 3, 256},
    {"sm_90", "lane+(1L<<62)+4", 16, 16, 5, 512},
    {"sm_90", "lane-0x7fffffffffffffff-1", 2, 2, 1, 64},
    {"gfx90a", "lane+1", 4, 5, 3, 256},
    {"gfx90a", "lane/16*100", 1, 4, 3, 4},
    {"gfx1201", "lane*2", 16, 8, 4, 512},
};

START_TEST(an_index_touches_the_sectors_and_lines_of_its_bytes)
{
    char line[MESSAGE_SIZE];
    TEXT_SET(line, "coalescing --index=%s --width=%u --size=300KiB --accesses=32Ki --block=64",
             requests[_i].index, requests[_i].width);
    struct report report = emulate(requests[_i].architecture, line);
    const struct result *result = report.results;
    ck_assert_msg(result->status == STATUS_OK, "%s: %s", line, result->reason);
    ck_assert_int_eq(result->variants[PROVOKED].counters[0].agrees, TRISTATE_YES);
    ck_assert_double_eq(provoked_finding(result, "sectors"), requests[_i].sectors);
    ck_assert_double_eq(provoked_finding(result, "lines"), requests[_i].lines);
    ck_assert_double_eq(provoked_finding(result, "used"), requests[_i].used);
    report_free(&report);
}
END_TEST

START_TEST(the_table_is_taken_out_of_the_counted_sectors)
{
    /* 32 requests of 5 sectors, and one of 8 for the table. */
    ck_assert_double_eq_tol(request_counted_sectors(card(H200), 168.0 / 33, 1.0 / 33), 5, 1e-9);
}
END_TEST

START_TEST(an_index_declares_its_useful_and_its_moved_bytes)
{
    plan_of(card(H200), "coalescing --index=lane*3 --width=2 --accesses=1Gi");
    const uint64_t *amounts = planned_variant("provoked")->work.amounts;
    ck_assert_uint_eq(amounts[METRIC_BANDWIDTH], 2 * GIB);
    ck_assert_uint_eq(amounts[METRIC_MOVED_BANDWIDTH], 6 * GIB);
    ck_assert_uint_eq(planned_variant("control")->work.amounts[METRIC_MOVED_BANDWIDTH], 2 * GIB);
}
END_TEST

/* The checksum of halves, where lane L of request R reads the half L * lane_step + R * step. */
static uint64_t checksum_of_halves(const uint32_t *words, size_t lane_step, size_t step)
{
    enum { BATCHES = 8 };
    uint32_t sums[BATCHES * 32] = {0};
    for (size_t request = 0; request < (size_t)BATCHES * NARROW_BATCH; request++)
        for (size_t lane = 0; lane < 32; lane++) {
            const size_t half = lane * lane_step + request * step;
            const uint32_t value = half % 2 ? words[half / 2] >> 16 : words[half / 2] & 0xffff;
            sums[request / NARROW_BATCH * 32 + lane] +=
                value * (uint32_t)(request % NARROW_BATCH * 2 + 1);
        }
    return digest_of(sums, COUNT_OF(sums));
}

START_TEST(the_reference_follows_a_column_through_the_lines_of_its_rows)
{
    char line[MESSAGE_SIZE];
    TEXT_SET(line, "coalescing --index=lane*16385 --width=2 --size=2MiB --block=32 --accesses=%d",
             8 * 32 * NARROW_BATCH);
    uint32_t *words = seeded_words(plan_of(card(H100), line), 0);
    const uint64_t columns = checksum_of_halves(words, 16385, 64);
    const uint64_t contiguous = checksum_of_halves(words, 1, 32);
    free(words);
    ck_assert_uint_eq(planned_checksum("provoked"), columns);
    ck_assert_uint_eq(planned_checksum("control"), contiguous);
}
END_TEST

static const char *const shapes[] = {"0",
                                     "lane+3",
                                     "-lane*3",
                                     "lane*32",
                                     "lane*33+5",
                                     "lane*100",
                                     "lane*4096",
                                     "lane*5000",
                                     "lane/8*1000+lane%8+3",
                                     "lane%2*64+lane/16*20000",
                                     "lane*lane*160",
                                     "lane*2654435761u%100000"};

/* Otherwise a cache would serve the second one. */
START_TEST(no_two_requests_of_a_lap_read_the_same_element)
{
    for (uint32_t width = 1; width <= 16; width *= 4) {
        char line[MESSAGE_SIZE];
        TEXT_SET(line, "coalescing --index=%s --width=%u --size=20MiB", shapes[_i], width);
        const struct repeated_request *given = plan_of(card(H100), line)->state->variants;
        const struct walk walk = given->walk;
        const uint32_t each = BATCH_REQUESTS(width);
        uint32_t *readers = zeroed_words(20 * MIB / width);
        bool is_own = walk.batches > 0;
        for (uint32_t request = 0; request < walk.batches * each; request++)
            for (uint32_t lane = 0; is_own && lane < 32; lane++) {
                const uint64_t byte = request / each / walk.group_batches * walk.group_bytes +
                                      request / each % walk.group_batches * walk.batch_bytes +
                                      request % each * walk.request_bytes +
                                      given->request.offsets[lane];
                uint32_t *reader = &readers[smaller(byte, 20 * MIB - 1) / width];
                is_own = byte + width <= 20 * MIB && (*reader == 0 || *reader == request + 1);
                *reader = request + 1;
            }
        free(readers);
        ck_assert_msg(is_own, "%s", line);
    }
}
END_TEST

START_TEST(by_default_the_caches_serve_no_index)
{
    for (uint32_t width = 1; width <= 16; width *= 2) {
        char line[MESSAGE_SIZE];
        TEXT_SET(line, "coalescing --index=%s --width=%u", shapes[_i], width);
        for (enum card which = 0; which < CARD_COUNT; which++)
            assert_sound(benchmark_named("coalescing"), plan_of(card(which), line), line);
        plan_of(card(H200), line);
        ck_assert_msg(!planned_variant("control")->unproven, "%s", line);
        ck_assert(planned_variant("control")->work.from_dram);
    }
}
END_TEST

START_TEST(a_wide_broadcast_reads_enough_to_be_timed)
{
    plan_of(card(H200), "coalescing --index=lane --width=16");
    ck_assert_uint_eq(planned("accesses"), 64 * MIB);
    plan_of(card(H200), "coalescing --index=7 --width=16");
    ck_assert_uint_eq(planned("accesses"), 256 * MIB);
}
END_TEST

START_TEST(an_index_that_the_caches_or_other_lanes_help_is_not_held_to_the_pins)
{
    plan_of(card(H200), "coalescing --index=lane/2");
    ck_assert(!planned_variant("provoked")->work.from_dram);
    plan_of(card(H200), "coalescing --index=lane*1024");
    ck_assert(planned_variant("provoked")->work.from_dram);
    /* Only one line in 30 is read. */
    plan_of(card(H200), "coalescing --index=lane*lane*100 --size=4GiB");
    ck_assert(!planned_variant("provoked")->work.from_dram);
    ck_assert_ptr_nonnull(planned_variant("control")->unproven);
}
END_TEST

/* Four lanes read 32 adjacent bytes in each of 8 rows. Counted in loads, they leave gaps. */
START_TEST(an_index_may_count_smaller_elements_than_a_load_has)
{
    char line[MESSAGE_SIZE];
    TEXT_SET(line,
             "coalescing --index=lane/4*4096+lane%%4*2-8 --width=8 --size=2MiB --accesses=16Ki %s",
             _i == 0 ? "--element=4" : "");
    struct report report = emulate("sm_90", line);
    assert_concludes(
        report,
        _i == 0
            ? "Each lane reads 8 B at the address (index * 4 B). Sectors and lines of a request: 8 "
              "and 8, where adjacent lanes need 8 and 2."
            : "Each lane reads 8 B at the address (index * 8 B); --element sets that factor. "
              "Sectors "
              "and lines of a request: 16 and 8, where adjacent lanes need 8 and 2.");
    report_free(&report);
}
END_TEST

START_TEST(a_bad_index_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"--width=8", "--width needs --index"},
        {"--index=lane --width=3", "not one of 1, 2, 4, 8 and 16"},
        {"--element=4", "--element needs --index"},
        {"--index=lane --element=3", "--element: 3 is not one of"},
        {"--index=lane --element=8 --width=4", "is larger than --width"},
        {"--index=lane*2 --element=4 --width=16",
         "lane 1 gets the index 2, but a load of 16 bytes must start at a multiple of 4"},
        {"--index=lane --offset=1", "--index replaces"},
        {"--index=lane --stride=2", "--index replaces"},
        {"--index=row", "expected a number, lane"},
        {"--index=8/(lane-5)", "division by zero for lane 5"},
        {"--index=threadIdx.x-1", "write lane for the unsigned threadIdx.x"},
        {"--index=lane/31<<28", "lane 31 gets 268435456, but"},
        {"--index=lane?0x7fffffffffffffff:-0x7fffffffffffffff", "1 GiB apart"},
        {"--index=lane*1024 --size=128KiB", "at least 129KiB"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[MESSAGE_SIZE];
        TEXT_SET(line, "coalescing %s", cases[i][0]);
        assert_refused(card(H100), line, cases[i][1]);
    }
    plan_of(card(H100), "coalescing --index=lane*1024 --size=129KiB");
    plan_of(card(H100), "coalescing --index=(lane/31<<28)-lane/31");
}
END_TEST

/* A result with another set of parameters would not match those of older releases. */
START_TEST(only_the_parameters_of_the_experiment_are_recorded)
{
    static const char *const cases[][2] = {
        {"coalescing", "stride offset size accesses block"},
        {"coalescing --index=lane", "index width element size accesses block"}};
    const struct benchmark *benchmark = benchmark_named("coalescing");
    const struct plan *plan = plan_of(card(H100), cases[_i][0]);
    char names[MESSAGE_SIZE] = "";
    for (size_t i = 0; i < benchmark->option_count; i++)
        if (plan->parameters.used[i])
            TEXT_JOIN(names, " ", "%s", benchmark->options[i].name);
    ck_assert_str_eq(names, cases[_i][1]);
}
END_TEST

START_TEST(the_emulator_agrees_on_an_index)
{
    char line[MESSAGE_SIZE];
    TEXT_SET(line, "coalescing --index=%s --width=1..16 --accesses=16Ki --block=64", shapes[_i]);
    assert_emulates(line);
}
END_TEST

START_TEST(the_counters_tell_an_index_from_its_control)
{
    assert_counters_tell_apart("coalescing --index=lane+1 --width=1..16 --accesses=64Ki");
}
END_TEST

void coalescing_tests(TCase *tests)
{
    tcase_add_test(tests, sectors_and_moved_bytes_are_exact);
    tcase_add_test(tests, an_offset_alone_means_contiguous_reads);
    tcase_add_test(tests, a_small_buffer_is_not_held_to_the_pins);
    tcase_add_test(tests, the_reference_is_the_sum_of_the_strided_words);
    tcase_add_test(tests, the_emulator_agrees);
    tcase_add_loop_test(tests, an_index_touches_the_sectors_and_lines_of_its_bytes, 0,
                        COUNT_OF(requests));
    tcase_add_test(tests, the_table_is_taken_out_of_the_counted_sectors);
    tcase_add_test(tests, an_index_declares_its_useful_and_its_moved_bytes);
    tcase_add_test(tests, the_reference_follows_a_column_through_the_lines_of_its_rows);
    tcase_add_loop_test(tests, no_two_requests_of_a_lap_read_the_same_element, 0, COUNT_OF(shapes));
    tcase_add_loop_test(tests, by_default_the_caches_serve_no_index, 0, COUNT_OF(shapes));
    tcase_add_test(tests, a_wide_broadcast_reads_enough_to_be_timed);
    tcase_add_test(tests, an_index_that_the_caches_or_other_lanes_help_is_not_held_to_the_pins);
    tcase_add_loop_test(tests, an_index_may_count_smaller_elements_than_a_load_has, 0, 2);
    tcase_add_test(tests, a_bad_index_is_refused_with_its_cause);
    tcase_add_loop_test(tests, only_the_parameters_of_the_experiment_are_recorded, 0, 2);
    tcase_add_loop_test(tests, the_emulator_agrees_on_an_index, 0, COUNT_OF(shapes));
    tcase_add_test(tests, the_counters_tell_an_index_from_its_control);
}
