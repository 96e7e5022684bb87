/* One chain of one form in every thread. */
#ifndef GPUGAUGE_BENCH_EVENTS_ARITHMETIC_H
#define GPUGAUGE_BENCH_EVENTS_ARITHMETIC_H

#include "../common/forms/forms.cuh"
#include "args.h"

DEVICE void repeat_form(struct memory memory, struct form_args args, lane_form *apply)
{
    /* With one value for all lanes, a compiler would use the scalar unit. */
    uint64_t value = lane_index() % 2 ? args.starts[1] : args.starts[0];
    if (lane_index() < args.lanes) {
        NO_UNROLL
        for (uint32_t round = 0; round < args.rounds; round++) {
            UNROLL
            for (uint32_t step = 0; step < STEPS_OF_A_ROUND; step++)
                value = apply(value, args.operand, args.operand, 1);
        }
    }
    report_checksum(memory, weighted(form_outcome(value, args.doubt) + args.salt, thread_index()));
}

#define FORM_KERNEL(id, name, form, ...)                                                           \
    KERNEL_WITH(events_##id, struct form_args, WORKLOAD_THREADS, 0U)                               \
    {                                                                                              \
        if (HAS_FORM_##form)                                                                       \
            repeat_form(memory, args, form_##form);                                                \
        else                                                                                       \
            TRAP();                                                                                \
    }

FORM_WORKLOADS(FORM_KERNEL)

KERNEL_WITH(events_scalar, struct form_args, WORKLOAD_THREADS, 0U)
{
    uint32_t value = args.salt;
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        UNROLL
        for (uint32_t step = 0; step < STEPS_OF_A_ROUND; step++)
            value = scalar_multiply_add(value, (uint32_t)args.operand, 1);
    }
    report_checksum(memory, weighted(value, thread_index()));
}

#define SHAPE_OF_FORM(id, name, layout, shape, types, ...)                                         \
    enum { LAYOUT_OF_##id = LAYOUT_##layout };                                                     \
    DEVICE __attribute__((unused)) uint32_t sum_words_of_##id(void)                                \
    {                                                                                              \
        return sum_words(TILE_SHAPE(layout, shape, types));                                        \
    }

OWN_MATRIX_FORMS(SHAPE_OF_FORM)

/* All factors are 1, so each sum counts the products that went into it. */
DEVICE void repeat_product(struct memory memory, struct form_args args, matrix_form *apply,
                           enum layout layout, uint32_t words)
{
    const struct vector ones = {(uint32_t)args.starts[0], (uint32_t)(args.starts[0] >> 32),
                                (uint32_t)args.starts[0], (uint32_t)(args.starts[0] >> 32)};
    struct factors factors;
    factors.b_offset = 0;
    UNROLL
    for (uint32_t i = 0; i < MOST_FACTOR_WORDS; i++)
        factors.a[i] = factors.b[i] = i % 2 ? ones.y : ones.x;
    if (layout == LAYOUT_WGMMA) {
        shared_store(thread_index() * VECTOR_BYTES, VECTOR_BYTES, ones);
        staging_ends(layout);
    }
    uint32_t __attribute__((aligned(8))) sums[MOST_SUM_WORDS] = {0};
    NO_UNROLL
    for (uint32_t round = 0; round < args.rounds; round++) {
        products_begin(layout, sums, words);
        UNROLL
        for (uint32_t step = 0; step < PRODUCTS_OF_A_ROUND; step++)
            apply(&factors, sums);
        products_end(layout);
    }
    products_wait(layout, sums, words);
    uint64_t checksum = 0;
    UNROLL
    for (uint32_t i = 0; i < words; i++)
        checksum += weighted(sums[i] + args.salt, thread_index());
    report_checksum(memory, checksum);
}

#define MATRIX_KERNEL(id, name, form, type)                                                        \
    KERNEL_WITH(events_##id, struct form_args, WORKLOAD_THREADS, 0U)                               \
    {                                                                                              \
        if (HAS_FORM_##form)                                                                       \
            repeat_product(memory, args, form_##form, (enum layout)LAYOUT_OF_##form,               \
                           sum_words_of_##form());                                                 \
        else                                                                                       \
            TRAP();                                                                                \
    }

#ifndef __HIP__
NVIDIA_MATRIX_WORKLOADS(MATRIX_KERNEL)
#endif
#if defined(__HIP__) || !defined(__CUDACC__)
AMD_MATRIX_WORKLOADS(MATRIX_KERNEL)
#endif

#endif
