/* A plan that outgrows one of its arrays is refused whole, and never runs in part. */
#include "plan/support.h"
#include "planning.h"
#include "suite.h"

enum array { SETUP, PREPARE, BESIDE, DIGEST, SHAPES, VARIANTS, BUFFERS, STEP_BUFFER, ARGS, ARRAYS };

static enum array grown;
static size_t wanted;

static bool make_plan(struct plan *plan, struct error *error)
{
    static const char args[KERNEL_ARGS_WORDS * sizeof(uint64_t) + 1];
    struct step_spec spec = {.kernel = "k", .blocks = 1, .threads = 32};
    struct variant *variant = plan_add_variant(plan, "first");
    struct steps *const lists[] = {[SETUP] = &plan->setup,
                                   [PREPARE] = &variant->prepare,
                                   [BESIDE] = &variant->beside,
                                   [DIGEST] = &variant->digest};
    for (size_t i = 0; i < wanted; i++) {
        if (grown <= DIGEST)
            steps_add(lists[grown], &spec);
        else if (grown == SHAPES && !variant_add_shape(plan, variant, &spec, error))
            return false;
        else if (grown == VARIANTS && i > 0)
            plan_add_variant(plan, "other");
        else if (grown == BUFFERS)
            plan_buffer(plan, (uint8_t)i, (struct buffer){.bytes = 16});
    }
    if (grown == STEP_BUFFER)
        spec.buffers[1] = (uint8_t)(wanted - 1);
    if (grown == ARGS) {
        spec.args = args;
        spec.args_size = wanted;
    }
    if (grown > BUFFERS)
        steps_add(&plan->setup, &spec);
    return true;
}

START_TEST(a_full_plan_is_taken_and_one_more_is_refused)
{
    /* The ids from MAX_BUFFERS on are the core's, and a benchmark may name those too. */
    static const size_t most[ARRAYS] = {[SETUP] = MAX_STEPS,
                                        [PREPARE] = MAX_STEPS,
                                        [BESIDE] = MAX_STEPS,
                                        [DIGEST] = MAX_STEPS,
                                        [SHAPES] = MAX_SHAPES,
                                        [VARIANTS] = MAX_VARIANTS,
                                        [BUFFERS] = ALL_BUFFERS,
                                        [STEP_BUFFER] = ALL_BUFFERS,
                                        [ARGS] = KERNEL_ARGS_WORDS * sizeof(uint64_t)};
    static struct plan plan;
    const struct benchmark benchmark = {.name = "greedy", .plan = make_plan};
    const struct parameters none = {.seed = 1};
    struct error error;
    grown = (enum array)_i;
    wanted = most[grown];
    ck_assert(benchmark_plan(&benchmark, card(H200), &none, NULL, &plan, &error));
    wanted++;
    ck_assert(!benchmark_plan(&benchmark, card(H200), &none, NULL, &plan, &error));
    ck_assert_int_eq(error.status, EXIT_USAGE);
    assert_holds(error.message, "than a plan holds");
}
END_TEST

START_TEST(a_variant_that_predicts_nothing_is_unproven)
{
    static struct plan plan;
    const struct benchmark benchmark = {.name = "silent", .plan = make_plan};
    struct error error;
    grown = SHAPES;
    wanted = 1;
    ck_assert(benchmark_plan(&benchmark, card(H200), &(struct parameters){.seed = 1}, NULL, &plan,
                             &error));
    assert_holds(plan.variants[0].unproven, "no counter can be predicted");
}
END_TEST

START_TEST(a_variant_is_skipped_without_its_feature)
{
    struct variant variant = {.name = "bulk"};
    ck_assert(variant_needs(plan_of(card(H100), "coalescing"), &variant, FEATURE_BULK_COPY));
    ck_assert_ptr_null(variant.skip_reason);
    ck_assert(!variant_needs(plan_of(card(A100), "coalescing"), &variant, FEATURE_BULK_COPY));
    assert_holds(variant.skip_reason, "lacks bulk copies");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_full_plan_is_taken_and_one_more_is_refused, 0, ARRAYS);
    tcase_add_test(tests, a_variant_that_predicts_nothing_is_unproven);
    tcase_add_test(tests, a_variant_is_skipped_without_its_feature);
}
