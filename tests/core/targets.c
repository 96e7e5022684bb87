/* Each architecture has the facts that are written out here, whether a row or a rule gives them. */
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "bench/compute/compute.h"
#include "counters/map.h"
#include "device/architecture.h"
#include "device/targets.h"
#include "suite.h"

/* Rates are in the order of the variants of bench-compute. Some of the names have no row. */
static const struct {
    const char *name, *traits, *matrices;
    uint32_t rates[WORKLOAD_COUNT];
} known[] = {
    {"sm_60", "unknown hbm no-l1-rate no-prefetch l1=24", "", {0}},
    {"sm_61", "unknown no-l1-rate no-prefetch l1=24", "", {0}},
    {"sm_70", "hbm no-scalar no-prefetch l1=128", "fp16", {32, 64, 128}},
    {"sm_72", "no-dram no-scalar no-prefetch l1=128", "fp16", {0}},
    {"sm_75", "no-l1-rate no-prefetch l1=64", "fp16 int8", {2, 64, 128}},
    {"sm_80",
     "server hbm no-prefetch l1=128",
     "fp64 tf32 fp16 bf16 int8",
     {32, 64, 256, 64, 64, 512, 1024, 1024, 0, 2048}},
    {"sm_86", "l1=128", "fp64 tf32 fp16 bf16 int8", {2, 128}},
    {"sm_87", "no-dram l1=128", "fp64 tf32 fp16 bf16 int8", {0}},
    {"sm_88", "l1=128", "fp64 tf32 fp16 bf16 int8", {0}},
    {"sm_89", "l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {2, 128}},
    {"sm_90",
     "server observed hbm wgmma l1=128",
     "fp64 tf32 fp16 bf16 fp8 int8",
     {64, 128, 256, 64, 128, 1024, 2048, 2048, 4096, 4096}},
    {"sm_100", "server hbm below-peak l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {64, 128}},
    {"sm_101", "below-peak no-dram l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {0}},
    {"sm_103", "server hbm below-peak l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {0}},
    {"sm_110", "below-peak no-dram l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {0}},
    {"sm_120", "dram-by-op l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {2, 128}},
    {"sm_121", "no-dram l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {0, 128}},
    {"sm_130", "unknown no-l1-rate l1=128", "fp64 tf32 fp16 bf16 fp8 int8", {0}},

    {"gfx900", "", "", {0}},
    {"gfx906", "", "", {0}},
    {"gfx908", "server", "fp16 bf16 int8", {0}},
    {"gfx90a", "server", "fp64 fp16 bf16 int8", {64, 128}},
    {"gfx942",
     "server",
     "fp64 tf32 fp16 bf16 fp8 int8",
     {64, 128, 0, 0, 128, 512, 1024, 1024, 2048, 2048}},
    {"gfx950", "server", "fp64 fp16 bf16 fp8 int8", {64, 128, 0, 0, 64, 0, 2048, 2048, 4096, 4096}},
    {"gfx1030", "", "", {0}},
    {"gfx1031", "", "", {0}},
    {"gfx1032", "", "", {0}},
    {"gfx1100", "", "fp16 bf16 int8", {0}},
    {"gfx1101", "", "fp16 bf16 int8", {0}},
    {"gfx1102", "", "fp16 bf16 int8", {0}},
    {"gfx1103", "", "fp16 bf16 int8", {0}},
    {"gfx1150", "", "fp16 bf16 int8", {0}},
    {"gfx1151", "", "fp16 bf16 int8", {0}},
    {"gfx1200", "", "fp16 bf16 fp8 int8", {0}},
    {"gfx1201", "", "fp16 bf16 fp8 int8", {0}},
    {"gfx1300", "", "fp64 tf32 fp16 bf16 fp8 int8", {0}},
};

struct list {
    char text[128];
};

static void add_if(struct list *list, bool holds, const char *word)
{
    if (holds)
        TEXT_APPEND(list->text, "%s%s", list->text[0] != '\0' ? " " : "", word);
}

static bool is_named(const struct geometry *geometry, enum counter counter, const char *name)
{
    struct formula formula;
    return counter_formula(geometry, counter, &formula) && strcmp(formula.terms[0].name, name) == 0;
}

static struct list nvidia_traits(const struct geometry *geometry)
{
    const struct nvidia_target *target = nvidia_target_or_plain(geometry->architecture);
    struct formula formula;
    struct list list = {""};
    add_if(&list, !geometry->known, "unknown");
    add_if(&list, target->is_for_servers, "server");
    add_if(&list, is_observed_chip(geometry), "observed");
    add_if(&list, target->has_hbm, "hbm");
    add_if(&list, geometry->features & FEATURE_BIT(FEATURE_WARPGROUP_MATRIX), "wgmma");
    add_if(&list, compute_misses_matrix_peak(geometry), "below-peak");
    add_if(&list,
           !counter_formula(geometry, COUNTER_DRAM_READ_BYTES, &formula) &&
               !counter_formula(geometry, COUNTER_DRAM_WRITE_BYTES, &formula),
           "no-dram");
    add_if(&list,
           is_named(geometry, COUNTER_DRAM_READ_BYTES, "dram__bytes_op_read.sum") &&
               is_named(geometry, COUNTER_DRAM_WRITE_BYTES, "dram__bytes_op_write.sum"),
           "dram-by-op");
    add_if(&list, !counter_formula(geometry, COUNTER_SCALAR_INSTRUCTIONS, &formula), "no-scalar");
    add_if(&list, geometry->l1_bytes_per_cycle == 0, "no-l1-rate");
    add_if(&list, !(geometry->policies & POLICY_BIT(LOAD_NO_ALLOCATE_256)), "no-prefetch");
    add_if(&list, true, "l1=");
    TEXT_APPEND(list.text, "%u", (unsigned)(geometry->l1_bytes / KIB));
    return list;
}

START_TEST(each_architecture_has_its_facts)
{
    const char *name = known[_i].name;
    struct geometry geometry = {.l2_bytes = MIB};
    struct list traits = {""};
    if (name[0] == 's') {
        nvidia_complete_geometry(&geometry, (uint32_t)strtoul(name + 3, NULL, 10), 96 * KIB);
        traits = nvidia_traits(&geometry);
    } else {
        amd_complete_geometry(&geometry, name);
        add_if(&traits, amd_target_named(name) && amd_target_named(name)->is_for_servers, "server");
    }
    ck_assert_str_eq(traits.text, known[_i].traits);

    static const char *const types[] = {"fp64", "tf32", "fp16", "bf16", "fp8", "int8"};
    struct list matrices = {""};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        add_if(&matrices, compute_matrix_features(&geometry) & workloads[MATRIX_FP64 + i].features,
               types[i]);
    ck_assert_str_eq(matrices.text, known[_i].matrices);

    for (enum workload workload = 0; workload < WORKLOAD_COUNT; workload++) {
        const struct speed speed = compute_speed(&geometry, workload);
        ck_assert_uint_eq(speed.is_limit ? speed.multiply_adds : 0, known[_i].rates[workload]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_architecture_has_its_facts, 0, COUNT_OF(known));
}
