#include "tests.h"

#include "bench/host-link/findings.h"
#include "plan/link.h"
#include "result/describe.h"

static const struct geometry *two_sockets(void)
{
    static struct geometry geometry;
    geometry = *card(H200);
    geometry.numa = (struct numa){.usable = 3, .near = 1, .far = 0};
    return &geometry;
}

START_TEST(memory_goes_on_the_node_that_was_asked_for)
{
    static const struct {
        const char *line;
        int32_t node;
    } cases[] = {
        {"host-link --by=engine", 1}, {"host-link --numa=FAR", 0}, {"host-link --numa=1", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct buffer *host = &plan_of(two_sockets(), cases[i].line)->buffers[1];
        ck_assert(host->is_on_node && host->place == PLACE_PINNED);
        ck_assert_int_eq(host->node, cases[i].node);
    }
    assert_refused(two_sockets(), "host-link --numa=2", "node 2");
    assert_refused(two_sockets(), "host-link --numa=-1", "near, far");
    struct geometry lone = *two_sockets();
    lone.numa.far = NO_NODE;
    plan_of(&lone, "host-link --numa=far");
    assert_holds(planned_variant("both")->skip_reason, "far");
}
END_TEST

START_TEST(the_references_are_the_digests_of_what_is_sent)
{
    /* 32 copies of 4,112 bytes start 4,096 apart, and so end 16 bytes into the 33rd page. */
    enum { WORDS = 32 * 1024 + 4, PAGES = 33 * 1024 };
    uint32_t *words = seeded_words(plan_of(card(H100), "host-link --size=4112"), 0);
    const uint64_t outward = digest_of(words, WORDS);
    const uint64_t inward = digest_of(words + PAGES, WORDS);
    free(words);
    ck_assert_uint_eq(planned_checksum("to-device"), inward);
    ck_assert_uint_eq(planned_checksum("to-host"), outward);
    ck_assert_uint_eq(planned_checksum("both"), inward + outward);
    ck_assert_uint_eq(planned_variant("both")->work.amounts[METRIC_BANDWIDTH], 8224);
}
END_TEST

START_TEST(only_short_copies_that_queue_for_an_engine_come_in_a_row)
{
    static const struct {
        const char *line;
        uint32_t copies;
        uint64_t bytes, advance;
    } cases[] = {
        {"host-link --size=16", 32, 16, 16},
        {"host-link --size=100016", 32, 100016, 99840},
        {"host-link --size=1MiB", 16, MIB, MIB},
        {"host-link --size=15MiB", 2, 15 * MIB, 15 * MIB},
        {"host-link --size=16MiB", 1, 16 * MIB, 16 * MIB},
        {"host-link --size=4KiB --memory=pageable", 1, 4 * KIB, 4 * KIB},
        {"host-link --size=4KiB --by=kernel", 1, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        plan_of(card(H100), cases[i].line);
        const struct variant *variant = planned_variant("to-host");
        ck_assert_uint_eq(variant->work.manner.repeats, cases[i].copies);
        ck_assert_uint_eq(variant->shapes->copy_bytes, cases[i].bytes);
        ck_assert_uint_eq(variant->shapes->advance_bytes, cases[i].advance);
    }
}
END_TEST

/* What it trained to, what the GPU allows, and what the slot allows. */
#define ENDS(generation, width, gpu_generation, slot_generation)                                   \
    .trained = {generation, width}, .gpu = {gpu_generation, 16},                                   \
    .slot = {slot_generation, (slot_generation) > 0 ? 16 : 0}
#define DIRECT .upstream_bandwidth = INFINITY
#define GRACE(active) ENDS(4, 1, 4, 4), .coherent = {10, active, (active)*44.712e9}

static const struct machine {
    struct pcie_state link;
    double gbs; /* to the device */
    enum verdict verdict;
    const char *said;
} machines[] = {
    {{ENDS(5, 16, 5, 5), DIRECT}, 55.5, VERDICT_PASS, "host link reaches: 88.1%"},
    {{ENDS(3, 16, 5, 5), DIRECT}, 12, VERDICT_FAIL, "generation: 3, expected 5"},
    {{ENDS(5, 8, 5, 5), DIRECT}, 27, VERDICT_FAIL, "width: 8, expected 16"},
    {{ENDS(5, 8, 5, 5), DIRECT, .may_lack_lanes = true}, 27, VERDICT_NOTE, "may be wired"},
    {{ENDS(5, 4, 5, 5), DIRECT, .may_lack_lanes = true}, 13, VERDICT_FAIL, "width: 4"},
    {{ENDS(4, 16, 5, 4), DIRECT}, 26, VERDICT_NOTE, "allows more than its slot"},
    {{ENDS(2, 16, 5, 2), DIRECT}, 6.5, VERDICT_NOTE, "allows more than its slot"},
    {{ENDS(5, 16, 5, 5), DIRECT}, 30, VERDICT_FAIL, "far slower than the link"},
    {{ENDS(5, 16, 5, 5), .upstream_bandwidth = 15.75e9}, 13, VERDICT_NOTE, "lies between"},
    {{ENDS(5, 16, 5, 5), .upstream_bandwidth = 15.75e9, .degraded_uplink = {4, 8},
      .possible_uplink = {5, 16}},
     13,
     VERDICT_FAIL,
     "PCIe 4 x8, and both its ends allow PCIe 5 x16"},

    /* A slot that cannot be seen. */
    {{ENDS(3, 16, 4, 0)}, 13, VERDICT_UNKNOWN, "cannot be seen from here"},
    {{ENDS(3, 16, 5, 0)}, 13, VERDICT_UNKNOWN, "cannot be seen from here"},
    {{ENDS(4, 16, 6, 0)}, 26, VERDICT_UNKNOWN, "cannot be seen from here"},
    {{ENDS(3, 8, 5, 0)}, 6.6, VERDICT_FAIL, "PCIe 3 x8, under a quarter of the GPU's PCIe 5 x16"},
    {{ENDS(1, 1, 5, 0)}, 0.2, VERDICT_FAIL, "trained to PCIe 1 x1"},
    {{ENDS(3, 8, 5, 0), .may_lack_lanes = true}, 6.6, VERDICT_UNKNOWN, "may be wired"},
    {{ENDS(3, 4, 5, 0), .is_laptop = true}, 3.3, VERDICT_UNKNOWN, "cannot be seen from here"},

    /* Links above the slot that are hidden, true as on AWS p5, and made up. */
    {{ENDS(5, 16, 5, 0)}, 35, VERDICT_NOTE, "may hold it back"},
    {{ENDS(5, 16, 5, 0)}, 26, VERDICT_UNKNOWN, "a fault, or a slower link"},
    {{ENDS(5, 16, 5, 0)}, 20, VERDICT_FAIL, "far slower than the link"},
    {{ENDS(5, 16, 5, 0), DIRECT, .is_virtual = true}, 26, VERDICT_UNKNOWN, "a fault, or a slower"},
    {{ENDS(5, 16, 5, 0), .upstream_bandwidth = 15.75e9, .is_virtual = true},
     14.2,
     VERDICT_NOTE,
     "lies between"},
    {{ENDS(5, 16, 5, 0), .upstream_bandwidth = 15.75e9, .is_virtual = true},
     5,
     VERDICT_FAIL,
     "far slower than the link"},
    {{ENDS(5, 16, 5, 0), .upstream_bandwidth = 0.25e9, .is_virtual = true},
     55,
     VERDICT_PASS,
     "reaches: 87.3%"},
    {{ENDS(5, 16, 5, 0), .upstream_bandwidth = 0.25e9, .is_virtual = true},
     6,
     VERDICT_FAIL,
     "far slower than the link"},

    {{ENDS(3, 16, 5, 5), DIRECT, .coherent.count = 10}, 12, VERDICT_FAIL, "generation: 3"},
    {{GRACE(10)}, 346, VERDICT_PASS, "reaches: 77.4%"},
    {{GRACE(9)}, 310, VERDICT_UNKNOWN, "C2C links: 9, expected 10"},
    {{GRACE(10)}, 120, VERDICT_UNKNOWN, "a fault, or a slower link"},
    {{GRACE(10)}, 40, VERDICT_FAIL, "far slower than the link"},
    {{ENDS(4, 1, 4, 4), DIRECT}, 346, VERDICT_UNKNOWN, "which is not tested"},

    /* Only the GPU's best is known, as of an AMD GPU in a virtual machine; or nothing. */
    {{ENDS(0, 0, 5, 0)}, 13, VERDICT_UNKNOWN, "neither the driver nor sysfs"},
    {{ENDS(0, 0, 5, 0)}, 6.6, VERDICT_FAIL, "far slower than the link"},
    {{ENDS(0, 0, 0, 0)}, 1, VERDICT_UNKNOWN, "neither the driver nor sysfs"},
};

static void add_copy(struct report *report, const struct machine *machine, uint64_t memory,
                     enum distance distance, uint64_t size, double gbs)
{
    struct result *result = report_add_result(report);
    result->link = machine->link;
    parameter_use(&result->point, SIZE, size);
    parameter_use(&result->point, BY, BY_ENGINE);
    parameter_use(&result->point, MEMORY, memory);
    parameter_use(&result->point, NUMA, distance);
    result_add_variant(result, "to-device")->metrics[METRIC_BANDWIDTH].estimate.value = gbs * 1e9;
}

/* Gives the gravest verdict, and frees the report. */
static enum verdict conclude(struct report *report, char said[4096])
{
    struct result *usual = report->results;
    host_link_conclude(report->results, report->count);
    enum verdict gravest = VERDICT_NONE;
    said[0] = '\0';
    for (size_t i = 0; i < usual->finding_count; i++) {
        const struct finding *finding = &usual->findings[i];
        text_append(said, 4096, "%s\n", describe_finding(finding).text);
        gravest = finding->verdict > gravest ? finding->verdict : gravest;
    }
    text_append(said, 4096, "%s", usual->conclusion);
    report_free(report);
    return gravest;
}

START_TEST(one_slow_direction_fails_the_link)
{
    struct report report = {.count = 0};
    add_copy(&report, machines, PINNED, NEAR, 512 * MIB, _i == 0 ? 55 : 20);
    result_add_variant(report.results, "to-host")->metrics[METRIC_BANDWIDTH].estimate.value =
        _i == 0 ? 20e9 : 55e9;
    char said[4096];
    ck_assert_int_eq(conclude(&report, said), VERDICT_FAIL);
    assert_holds(said, "reaches: 31.7%");
    assert_holds(said, "PCIe 5 x16: copies reach 20 of 63 GB/s.");
}
END_TEST

START_TEST(each_machine_gets_its_verdict)
{
    const struct machine *machine = &machines[_i];
    struct report report = {.count = 0};
    add_copy(&report, machine, PINNED, NEAR, 16 * MIB, machine->gbs);
    char said[4096];
    ck_assert_int_eq(conclude(&report, said), machine->verdict);
    assert_holds(said, machine->said);
    ck_assert_int_eq(strstr(said, "which is normal") != NULL, machine->verdict == VERDICT_PASS);
}
END_TEST

START_TEST(an_integrated_gpu_has_no_link_to_fail)
{
    struct report report = {.count = 0};
    add_copy(&report, machines, PINNED, NEAR, 16 * MIB, 9);
    report.results->device.geometry.is_integrated = true;
    char said[4096];
    ck_assert_int_eq(conclude(&report, said), VERDICT_NOTE);
    assert_holds(said, "PCIe is no limit");
}
END_TEST

/* The first figures are those of a real H100. */
START_TEST(a_slow_host_is_told_from_a_slow_link)
{
    struct report report = {.count = 0};
    add_copy(&report, machines, PINNED, NEAR, 512 * MIB, _i == 0 ? 41.6 : 55.5);
    add_copy(&report, machines, PINNED, NEAR, 16 * MIB, 54.5);
    char said[4096];
    ck_assert_int_eq(conclude(&report, said), _i == 0 ? VERDICT_NOTE : VERDICT_PASS);
    ck_assert_int_eq(strstr(said, "so the host is slow") != NULL, _i == 0);
}
END_TEST

START_TEST(busy_copy_engines_are_no_slow_link)
{
    struct report report = {.count = 0};
    add_copy(&report, machines, PINNED, NEAR, 128 * MIB, 14);
    add_copy(&report, machines, PINNED, NEAR, 128 * MIB, 51);
    report.results[1].point.value[BY] = BY_KERNEL;
    char said[4096];
    ck_assert_int_eq(conclude(&report, said), VERDICT_PASS);
    assert_holds(said, "host link reaches: 80.9%");
    assert_holds(said, "PCIe 5 x16: copies reach 14 of 63 GB/s, but a kernel's copies reach 51.");
}
END_TEST

START_TEST(each_cost_is_against_a_usual_copy_of_that_size)
{
    struct report report = {.count = 0};
    add_copy(&report, machines, PINNED, NEAR, 128 * MIB, 56);
    add_copy(&report, machines, PINNED, NEAR, 16 * MIB, 54);
    add_copy(&report, machines, PINNED, NEAR, 64 * KIB, 14);
    add_copy(&report, machines, PAGEABLE, NEAR, 16 * MIB, 9);
    add_copy(&report, machines, PINNED, FAR, 128 * MIB, 28);
    char said[4096];
    ck_assert_int_eq(conclude(&report, said), VERDICT_PASS);
    assert_holds(said, "to device pageable costs: 6.00x");
    assert_holds(said, "to device far node costs: 2.00x");
    assert_holds(said, "to device 64 KiB costs: 4.00x");
    assert_holds(said, "to device of link: 88.9%");
}
END_TEST

/* The link is too slow, but a far node could explain that. */
START_TEST(the_near_node_may_be_named_by_its_number)
{
    struct report report = {.count = 0};
    const struct plan *plan =
        plan_of(two_sockets(), _i == 0 ? "host-link --numa=1" : "host-link --numa=0");
    add_copy(&report, machines, PINNED, (enum distance)plan->parameters.value[NUMA], 16 * MIB, 20);
    char said[4096];
    ck_assert_int_eq(conclude(&report, said), _i == 0 ? VERDICT_FAIL : VERDICT_PASS);
    assert_holds(said, "host link width: 16");
}
END_TEST

START_TEST(the_emulator_agrees)
{
    assert_emulates("host-link --size=16,4112,40000 --by=all");
    assert_emulates("host-link --memory=pageable");
    assert_emulates("host-link --measure=latency");
}
END_TEST

void host_link_tests(TCase *tests)
{
    tcase_add_test(tests, memory_goes_on_the_node_that_was_asked_for);
    tcase_add_test(tests, the_references_are_the_digests_of_what_is_sent);
    tcase_add_test(tests, only_short_copies_that_queue_for_an_engine_come_in_a_row);
    tcase_add_loop_test(tests, one_slow_direction_fails_the_link, 0, 2);
    tcase_add_loop_test(tests, each_machine_gets_its_verdict, 0, COUNT_OF(machines));
    tcase_add_test(tests, an_integrated_gpu_has_no_link_to_fail);
    tcase_add_loop_test(tests, a_slow_host_is_told_from_a_slow_link, 0, 2);
    tcase_add_test(tests, busy_copy_engines_are_no_slow_link);
    tcase_add_test(tests, each_cost_is_against_a_usual_copy_of_that_size);
    tcase_add_loop_test(tests, the_near_node_may_be_named_by_its_number, 0, 2);
    tcase_add_test(tests, the_emulator_agrees);
}
