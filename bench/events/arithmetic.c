/* The workloads that repeat one form of the table of instructions. */
#include <math.h>

#include "../common/forms/answers.h"
#include "plan/loop.h"
#include "workload.h"

/* FP8 products are added up in 13 bits, so there are few of them. */
enum { ROUNDS = 128, MATRIX_ROUNDS = 16 };
/* A loop counts, compares and branches, and may move each word of its values. */
enum { MOST_FOR_EACH_WORD = 8 };
/* In units of the last place; far more than a special function may be off. */
enum { DOUBT_OF_SPECIAL_FUNCTIONS = 128 };

#define FORM_ROW(id, name, form, event, share) {name, FORM_##form, EVENT_##event, share},
static const struct form_row {
    const char *name;
    enum form_id form;
    enum event event;
    uint32_t lane_share;
} form_rows[] = {FORM_WORKLOADS(FORM_ROW)};

/* A value of the type in which every number is this one. */
static uint64_t filled_with(enum type type, double number)
{
    const struct encoding *encoding = &encodings[type];
    const uint64_t bits =
        encoding->exponent_bits > 0 ? number_of(type, number, TO_NEAREST) : (uint64_t)number;
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < type_bits(type); shift += encoding->bits)
        value |= bits << shift;
    return value;
}

/* Each step moves a float a little, and takes 1 from an integer that it multiplies. */
static struct form_args form_args_of(const struct plan *plan, const struct form_row *row)
{
    const struct form *form = &forms[row->form];
    const enum type type = form->operands[OPERAND_A];
    const bool is_float = encodings[type].exponent_bits > 0;
    const uint32_t salt = workload_salt(plan);
    return (struct form_args){
        .salt = salt,
        .rounds = workload_amount(plan->geometry, ROUNDS, 1),
        .lanes = plan->geometry->warp / row->lane_share,
        .doubt = form->family == FAMILY_SPECIAL ? DOUBT_OF_SPECIAL_FUNCTIONS : 0,
        .starts = {filled_with(type, is_float ? 2 : salt), filled_with(type, is_float ? 3 : ~salt)},
        .operand = filled_with(type, is_float ? 1 + 0x1p-10 : UINT32_MAX)};
}

static bool add_form(struct plan *plan, const struct form_row *row, struct error *error)
{
    const struct form_args args = form_args_of(plan, row);
    struct variant *variant = workload_add(plan, row->name, 0);
    variant->skip_reason = form_why_not(&forms[row->form], plan->geometry);
    variant->census.lanes = args.lanes;
    count_in_each_warp(variant, row->event, (double)args.rounds * STEPS_OF_A_ROUND);
    count_loop(variant, args.rounds, STEPS_OF_A_ROUND,
               MOST_FOR_EACH_WORD * type_bits(forms[row->form].result) / 32.0);
    return workload_launch(plan, variant, (struct step_spec){WITH_ARGS(args)}, error);
}

static struct form_args scalar_args(const struct plan *plan)
{
    return (struct form_args){.salt = workload_salt(plan),
                              .rounds = workload_amount(plan->geometry, ROUNDS, 1),
                              .operand = FULL_PERIOD_FACTOR};
}

static bool add_scalar(struct plan *plan, struct error *error)
{
    const struct form_args args = scalar_args(plan);
    const double operations = 2 * STEPS_OF_A_ROUND;
    struct variant *variant = workload_add(plan, "scalar", 0);
    if (plan->geometry->vendor != VENDOR_AMD)
        variant->skip_reason = "PTX cannot ask for the scalar unit";
    count_in_each_warp(variant, EVENT_SCALAR_OPERATIONS, args.rounds * operations);
    count_loop(variant, args.rounds, operations, MOST_FOR_EACH_WORD);
    return workload_launch(plan, variant, (struct step_spec){WITH_ARGS(args)}, error);
}

static bool plan_forms(struct plan *plan, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(form_rows); i++)
        if (!add_form(plan, &form_rows[i], error))
            return false;
    return add_scalar(plan, error);
}

static uint64_t chain_end(const struct form *form, const struct form_args *args, uint64_t value)
{
    struct warp_operands operands = {.lanes = 1, .values = {{0}, {args->operand}, {args->operand}}};
    for (uint32_t step = 0; step < args->rounds * STEPS_OF_A_ROUND; step++) {
        operands.values[OPERAND_A][0] = value;
        value = lane_answer(form, &operands, 0).bits;
        if (value == operands.values[OPERAND_A][0])
            break;
    }
    return value;
}

/* The checksum of all blocks, if each of their threads adds this value. */
static uint64_t from_all_threads(const struct plan *plan, uint32_t value)
{
    uint64_t sum = 0;
    for (uint32_t thread = 0; thread < WORKLOAD_THREADS; thread++)
        sum += weighted(value, thread);
    return sum * plan->geometry->units;
}

static uint64_t form_reference(const struct plan *plan, size_t row)
{
    if (row == COUNT_OF(form_rows)) {
        const struct form_args args = scalar_args(plan);
        const struct affine all = stirred_repeatedly((uint64_t)args.rounds * STEPS_OF_A_ROUND);
        return from_all_threads(plan, args.salt * all.factor + all.term);
    }
    const struct form *form = &forms[form_rows[row].form];
    const struct form_args args = form_args_of(plan, &form_rows[row]);
    const uint64_t ends[] = {chain_end(form, &args, args.starts[0]),
                             chain_end(form, &args, args.starts[1])};
    uint64_t sum = 0;
    for (uint32_t thread = 0; thread < WORKLOAD_THREADS; thread++) {
        const uint64_t *values = thread % plan->geometry->warp < args.lanes ? ends : args.starts;
        sum += weighted(form_outcome(values[thread % 2], args.doubt) + args.salt, thread);
    }
    return sum * plan->geometry->units;
}

const struct workload_kind arithmetic_workloads = {plan_forms, form_reference};

#define MATRIX_ROW(id, name, form, type)                                                           \
    {name, FORM_##form, EVENT_##type##_MATRICES, EVENT_##type##_MATRIX_OPERATIONS},
static const struct matrix_row {
    const char *name;
    enum form_id form;
    enum event instructions, operations;
} matrix_rows[] = {MATRIX_WORKLOADS(MATRIX_ROW)};

static uint32_t matrix_rounds(const struct plan *plan)
{
    return workload_amount(plan->geometry, MATRIX_ROUNDS, 1);
}

static bool add_matrix(struct plan *plan, const struct matrix_row *row, struct error *error)
{
    const struct form *form = &forms[row->form];
    struct variant *variant = workload_add(plan, row->name, 0);
    variant->skip_reason = form_why_not(form, plan->geometry);
    if (variant->skip_reason)
        return true;
    const struct tile_shape shape = form_tile_shape(form, plan->geometry);
    const uint64_t ones = filled_with(form->operands[OPERAND_A], 1);
    const struct form_args args = {.salt = workload_salt(plan),
                                   .rounds = matrix_rounds(plan),
                                   .starts = {shape.slot_words == 2 ? ones : ones << 32 | ones}};
    const bool is_of_group = form->layout == LAYOUT_WGMMA;
    const double products = (double)args.rounds * PRODUCTS_OF_A_ROUND;
    count_in_each_warp(variant, is_of_group ? EVENT_WARPGROUP_MATRICES : row->instructions,
                       products);
    count_in_each_warp(variant, row->operations,
                       products * 2 * form->rows * form->columns * form->depth *
                           plan->geometry->warp / shape.team);
    /* The compiler moves the sums, and fills the waits, as it likes. */
    leave_open(variant, EVENT_INSTRUCTIONS, EVENT_F16_FMAS);
    if (is_of_group)
        leave_open(variant, EVENT_SHARED_LOADS, EVENT_ATOMIC_CONFLICTS);
    const struct step_spec launch = {
        .shared_bytes = is_of_group ? WORKLOAD_THREADS * VECTOR_BYTES : 0, WITH_ARGS(args)};
    return workload_launch(plan, variant, launch, error);
}

static bool plan_matrices(struct plan *plan, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(matrix_rows); i++)
        if (!add_matrix(plan, &matrix_rows[i], error))
            return false;
    return true;
}

static uint64_t matrix_reference(const struct plan *plan, size_t row)
{
    const struct form *form = &forms[matrix_rows[row].form];
    const struct tile_shape shape = form_tile_shape(form, plan->geometry);
    const uint64_t sum =
        filled_with(form->result, (double)matrix_rounds(plan) * PRODUCTS_OF_A_ROUND * form->depth);
    uint64_t checksum = 0;
    for (uint32_t word = 0; word < sum_words(shape); word++)
        checksum += from_all_threads(plan, (uint32_t)(sum >> word % shape.slot_words * 32) +
                                               workload_salt(plan));
    return checksum;
}

const struct workload_kind matrix_workloads = {plan_matrices, matrix_reference};
