/* The forms for AMD GPUs. They are expressions and not assembly, since the compiler must see an
 * instruction to put in the waits that the hardware leaves to it. See forms.cuh. */
#ifndef GPUGAUGE_BENCH_COMMON_FORMS_AMD_H
#define GPUGAUGE_BENCH_COMMON_FORMS_AMD_H

#include "../amd_matrices.hip"

#define IS_GFX11 (GENERATION == 11)

#define IF_NOWHERE PICK_SECOND
#ifdef __HIP_DEVICE_COMPILE__
#define IF_GFX PICK_FIRST
#else
#define IF_GFX PICK_SECOND
#endif
#if defined(__gfx942__) || defined(__gfx950__)
#define IF_CDNA PICK_FIRST
#else
#define IF_CDNA PICK_SECOND
#endif
#ifdef __gfx942__
#define IF_GFX942 PICK_FIRST
#else
#define IF_GFX942 PICK_SECOND
#endif
#if defined(__gfx1100__) || defined(__gfx1201__)
#define IF_RDNA PICK_FIRST
#else
#define IF_RDNA PICK_SECOND
#endif
#ifdef __gfx1201__
#define IF_GFX1201 PICK_FIRST
#else
#define IF_GFX1201 PICK_SECOND
#endif
#if defined(__gfx950__) || defined(__gfx1201__)
#define IF_OCP_FP8 PICK_FIRST
#else
#define IF_OCP_FP8 PICK_SECOND
#endif

/* The C type that an expression sees for each type of the table. */
template <enum type type> struct typed {
    typedef uint32_t value, bits;
};
#define TYPED(type, own_value, own_bits)                                                           \
    template <> struct typed<TYPE_##type> {                                                        \
        typedef own_value value;                                                                   \
        typedef own_bits bits;                                                                     \
    }
typedef several<_Float16, 2> two_halves;
TYPED(U64, uint64_t, uint64_t);
TYPED(D64, uint64_t, uint64_t);
TYPED(F16, _Float16, uint16_t);
TYPED(F16X2, two_halves, uint32_t);
TYPED(F32, float, uint32_t);
TYPED(F64, double, uint64_t);

template <enum type type> DEVICE typename typed<type>::value as_type(uint64_t bits)
{
    return __builtin_bit_cast(typename typed<type>::value, (typename typed<type>::bits)bits);
}

__device__ float fenced(float) __asm("llvm.arithmetic.fence.f32");
__device__ double fenced(double) __asm("llvm.arithmetic.fence.f64");

/* The compiler merges no steps across a fence. After an empty `asm`, it would also put in a wait.
 */
template <enum type type> DEVICE uint64_t as_bits(typename typed<type>::value value)
{
    typedef typename typed<type>::bits bits;
    if constexpr (sizeof(bits) == sizeof(double))
        return __builtin_bit_cast(bits, fenced(__builtin_bit_cast(double, value)));
    else if constexpr (sizeof(bits) == sizeof(float))
        return __builtin_bit_cast(bits, fenced(__builtin_bit_cast(float, value)));
    else
        return __builtin_bit_cast(bits, value);
}

/* Older compilers have no builtin for these. */
__device__ _Float16 fused(_Float16, _Float16, _Float16) __asm("llvm.fma.f16");
__device__ two_halves fused(two_halves, two_halves, two_halves) __asm("llvm.fma.v2f16");
#if __has_builtin(__builtin_amdgcn_exp2f)
#define hardware_exp2 __builtin_amdgcn_exp2f
#define hardware_log2 __builtin_amdgcn_logf
#else
#define hardware_exp2 __builtin_exp2f
#define hardware_log2 __builtin_log2f
#endif

/* Clang 21 crashes on the builtin for gfx10, which needs no waits around this instruction. */
[[maybe_unused]] DEVICE uint32_t aligned_bytes(uint32_t high, uint32_t low, uint32_t bytes)
{
    if constexpr (GENERATION != 10)
        return __builtin_amdgcn_alignbyte(high, low, bytes);
    uint32_t word;
    asm("v_alignbyte_b32 %0, %1, %2, %3" : "=v"(word) : "v"(high), "v"(low), "v"(bytes));
    return word;
}

/* As the instructions for sine and cosine take an angle. */
#define in_turns(radians) ((radians)*0.15915494F)

#define DEFINE_LANE_FORM(id, d_type, a_type, b_type, c_type, targets, expression, pattern)         \
    enum { HAS_FORM_##id = IF_##targets(1, 0) };                                                   \
    [[maybe_unused]] DEVICE uint64_t form_##id(uint64_t a_bits, uint64_t b_bits, uint64_t c_bits,  \
                                               uint32_t)                                           \
    {                                                                                              \
        [[maybe_unused]] const auto a = as_type<TYPE_##a_type>(a_bits);                            \
        [[maybe_unused]] const auto b = as_type<TYPE_##b_type>(b_bits);                            \
        [[maybe_unused]] const auto c = as_type<TYPE_##c_type>(c_bits);                            \
        return IF_##targets(as_bits<TYPE_##d_type>((typed<TYPE_##d_type>::value)(expression)), 0); \
    }
#define EXPAND_LANE_FORM(...) DEFINE_LANE_FORM(__VA_ARGS__)
#define LANE_FORM(id, name, family, link, lanes, types, answer, nvidia, amd)                       \
    EXPAND_LANE_FORM(id, SPREAD types, SPREAD amd)

LANE_FORMS(LANE_FORM)

#define MATRIX_FORM(id, name, layout, shape, types, targets, code, pattern)                        \
    enum { HAS_FORM_##id = IF_##targets(1, 0) };                                                   \
    [[maybe_unused]] DEVICE void form_##id(const struct factors *factors,                          \
                                           [[maybe_unused]] uint32_t *c)                           \
    {                                                                                              \
        [[maybe_unused]] const uint32_t *a = factors->a, *b = factors->b;                          \
        IF_##targets(code, (void)0);                                                               \
    }

AMD_MATRIX_FORMS(MATRIX_FORM)

#define OWN_MATRIX_FORMS AMD_MATRIX_FORMS

#define staging_ends(layout) (void)(layout)
#define products_begin(layout, c, words) (void)(layout)
#define products_end(layout) (void)(layout)
#define products_wait(layout, c, words) (void)(layout)

#endif
