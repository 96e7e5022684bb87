/* Usage: form-rules TARGET instructions|compute-test|events
 * Prints the machine-code rules that follow from the table of forms. See chains.awk. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../bench/common/forms/form.h"
#include "../../bench/events/args.h"
#include "../../bench/instructions/args.h"
#include "device/architecture.h"

static void print_rule(const char *kernel, const struct form *form, const char *verb,
                       const char *pattern, uint32_t count)
{
    printf("instructions_%s_%s %s %s %" PRIu32 "\n", kernel, form->id, verb, pattern, count);
}

/* Otherwise a step is a sequence, or may have a move or a comparison beside it. */
static bool is_alone(const struct form *form)
{
    return form->family != FAMILY_SEQUENCE && (form->family != FAMILY_WARP || form->pipes == LSU) &&
           type_bits(form->operands[OPERAND_A]) <= type_bits(form->result);
}

static void print_chain_rules(const struct form *form, const struct geometry *geometry)
{
    const struct on_vendor *on = form_on(form, geometry->vendor);
    const bool is_matrix = form->family == FAMILY_MATRIX;
    if (form_why_not(form, geometry)) {
        if (!is_matrix || on->targets != ON_NOWHERE)
            print_rule("(latency|throughput)", form, "holds", "BPT|s_trap", 1);
        return;
    }
    const uint32_t latency = latency_steps(form->lanes);
    const uint32_t throughput = is_matrix
                                    ? MATRIX_STEPS * matrix_chains(form_tile_shape(form, geometry))
                                    : CHAINS * throughput_steps(form->lanes);
    if (!is_alone(form)) {
        print_rule("latency", form, "holds", on->pattern, 3 * latency);
        print_rule("throughput", form, "holds", on->pattern, throughput);
        return;
    }
    print_rule("latency", form, "repeats", on->pattern, latency);
    print_rule("latency", form, "repeats", on->pattern, 2 * latency);
    print_rule("throughput", form, "repeats", on->pattern, throughput);
}

static void print_workload_rules(const struct geometry *geometry)
{
#define WORKLOAD(id, name, form, ...) {#id, FORM_##form},
    static const struct {
        const char *id;
        enum form_id form;
    } workloads[] = {FORM_WORKLOADS(WORKLOAD) MATRIX_WORKLOADS(WORKLOAD)};
    for (size_t i = 0; i < sizeof workloads / sizeof workloads[0]; i++) {
        const struct form *form = &forms[workloads[i].form];
        const struct on_vendor *on = form_on(form, geometry->vendor);
        /* ptxas may unroll a short loop of products in spite of the pragma, which changes no count.
         */
        const bool is_matrix = form->family == FAMILY_MATRIX;
        if (!form_why_not(form, geometry))
            printf("events_%s %s %s %d\n", workloads[i].id, is_matrix ? "holds" : "repeats",
                   on->pattern, is_matrix ? PRODUCTS_OF_A_ROUND : STEPS_OF_A_ROUND);
        else if (on->targets != ON_NOWHERE)
            printf("events_%s holds BPT|s_trap 1\n", workloads[i].id);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct geometry geometry = {.known = false};
    if (strncmp(argv[1], "sm_", strlen("sm_")) == 0)
        nvidia_complete_geometry(&geometry, (uint32_t)strtoul(argv[1] + strlen("sm_"), NULL, 10),
                                 0);
    else
        amd_complete_geometry(&geometry, argv[1]);
    geometry.shared_bytes = UINT32_MAX; /* the code is there, whatever a back end allows */
    if (strcmp(argv[2], "events") == 0)
        print_workload_rules(&geometry);
    for (const struct form *form = forms; form < forms + FORM_COUNT; form++)
        if (strcmp(argv[2], "instructions") == 0)
            print_chain_rules(form, &geometry);
        else if (strcmp(argv[2], "compute-test") == 0 && !form_why_not(form, &geometry))
            printf("compute_test_%s holds %s 1\n", family_names[form->family],
                   form_on(form, geometry.vendor)->pattern);
    return fflush(stdout) != 0;
}
