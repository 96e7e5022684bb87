/* The forms of instructions. A row yields a form's kernels in bench-instructions and
 * bench-compute-test, its reference, its machine-code rule and its counters.
 *
 *   ROW(id, name, family, link, lanes, (result, a, b, c), answer, nvidia, amd)
 *
 *   link      how a chain hands a result on; see enum link
 *   lanes     what an SM of Hopper starts in a cycle. For a sequence, it is only a rough rate.
 *   answer    in C; see answers.c
 *   nvidia    (targets, PTX, a pattern for the machine instruction, Hopper's pipes)
 *   amd       (targets, an expression, a pattern for the machine instruction)
 *
 * The PTX has the result in %0, and the operands in %1 to %3. */
#ifndef GPUGAUGE_BENCH_COMMON_FORMS_TABLE_H
#define GPUGAUGE_BENCH_COMMON_FORMS_TABLE_H

#define NOT_ON_NVIDIA (NOWHERE, "", "", 0)
#define NOT_ON_AMD (NOWHERE, 0, "")

#define PTX_1(instruction) instruction " %0, %1;"
#define PTX_2(instruction) instruction " %0, %1, %2;"
#define PTX_3(instruction) instruction " %0, %1, %2, %3;"
#define PTX_SHUFFLE(mode, lane_and_edge) "shfl.sync." mode ".b32 %0, %1, " lane_and_edge ", -1;"
/* One conversion alone would need another instruction to fill the rest of its register. */
#define PTX_TO_FP8(type)                                                                           \
    "{.reg .b16 low, high; cvt.rn.satfinite." type "x2.f32 high, %1, %3;"                          \
    "cvt.rn.satfinite." type "x2.f32 low, %1, %2; mov.b32 %0, {low, high};}"
#define PTX_WARP(instruction) instruction " %0, %1, -1;"

/* clang-format off */
#define INTEGER_FORMS(ROW) \
    ROW(add_u32, "add.u32", INTEGER, BY_A_AND_B, 128, (U32, U32, U32, NO), BITS(a + b), \
        (SM, PTX_2("add.u32"), "IADD3?|IMAD.IADD|VIADD", ALU | FMA), (GFX, a + b, "v_add(_nc)?_u32")) \
    ROW(mul_u32, "mul.u32", INTEGER, BY_A_AND_B, 64, (U32, U32, U32, NO), BITS(a * b), \
        (SM, PTX_2("mul.lo.u32"), "IMAD", FMA), (GFX, a * b, "v_mul_lo_u32")) \
    ROW(mad_u32, "mad.u32", INTEGER, BY_A, 64, (U32, U32, U32, U32), BITS(a * b + c), \
        (SM, PTX_3("mad.lo.u32"), "IMAD", FMA), (GFX, a * b + c, "v_mul_lo_u32|v_mad(_co)?_u64_u32")) \
    ROW(mul_hi_u32, "mul.hi.u32", INTEGER, BY_A, 32, (U32, U32, U32, NO), BITS(a * b >> 32), \
        (SM, PTX_2("mul.hi.u32"), "IMAD.(HI|WIDE).U32", FMA), (GFX, (uint64_t)a * b >> 32, "v_mul_hi_u32")) \
    ROW(mul_hi_s32, "mul.hi.s32", INTEGER, BY_A, 32, (U32, U32, U32, NO), \
        BITS((uint64_t)(s32(a) * s32(b)) >> 32), \
        (SM, PTX_2("mul.hi.s32"), "IMAD.(HI|WIDE)", FMA), (GFX, (int64_t)(int)a * (int)b >> 32, "v_mul_hi_i32")) \
    ROW(mad_u24, "mad.u24", INTEGER, BY_A, 64, (U32, U32, U32, U32), \
        BITS(lowest_bits(a, 24) * lowest_bits(b, 24) + c), \
        NOT_ON_NVIDIA, (GFX, (a & 0xffffff) * (b & 0xffffff) + c, "v_mad_u32_u24")) \
    ROW(min_s32, "min.s32", INTEGER, BY_A_AND_B, 64, (U32, U32, U32, NO), BITS(s32(a) < s32(b) ? a : b), \
        (SM, PTX_2("min.s32"), "V?IMNMX", ALU), (GFX, (int)a < (int)b ? a : b, "v_min_i32")) \
    ROW(max_u32, "max.u32", INTEGER, BY_A_AND_B, 64, (U32, U32, U32, NO), BITS(a > b ? a : b), \
        (SM, PTX_2("max.u32"), "V?IMNMX", ALU), (GFX, a > b ? a : b, "v_max_u32")) \
    ROW(sad_u32, "sad.u32", INTEGER, BY_A, 64, (U32, U32, U32, U32), BITS((a > b ? a - b : b - a) + c), \
        (SM90A, PTX_3("sad.u32"), "VABSDIFF", ALU), NOT_ON_AMD) \
    ROW(sad_u8x4, "sad.u8x4", INTEGER, BY_A, 64, (U32, U8X4, U8X4, U32), BITS(byte_distances(a, b) + c), \
        (SM90A, PTX_3("vabsdiff4.u32.u32.u32.add"), "VABSDIFF4", ALU), \
        (GFX, __builtin_amdgcn_sad_u8(a, b, c), "v_sad_u8")) \
    ROW(dp4a_u8, "dp4a.u8", INTEGER, BY_A, 64, (U32, U8X4, U8X4, U32), BITS(byte_products(TYPE_U8X4, a, b) + c), \
        (SM75, PTX_3("dp4a.u32.u32"), "IDP.4A", FMA), (GFX, __builtin_amdgcn_udot4(a, b, c, false), "v_dot4_u32_u8")) \
    ROW(dp4a_s8, "dp4a.s8", INTEGER, BY_A, 64, (U32, S8X4, S8X4, U32), BITS(byte_products(TYPE_S8X4, a, b) + c), \
        (SM75, PTX_3("dp4a.s32.s32"), "IDP.4A", FMA), NOT_ON_AMD) \
    ROW(dp2a_u16, "dp2a.u16", INTEGER, BY_A, 64, (U32, U32, U8X4, U32), \
        BITS((a & 0xffff) * (b & 0xff) + (a >> 16) * (b >> 8 & 0xff) + c), \
        (SM75, PTX_3("dp2a.lo.u32.u32"), "IDP.2A", FMA), NOT_ON_AMD)

#define BIT_FORMS(ROW) \
    ROW(xor_b32, "xor.b32", BIT, GUARDED, 64, (U32, U32, U32, NO), BITS(a ^ b), \
        (SM, PTX_2("xor.b32"), "LOP3", ALU), (GFX, a ^ b, "v_xor_b32")) \
    ROW(lop3_b32, "lop3.b32", BIT, BY_A_AND_B, 64, (U32, U32, U32, U32), BITS((a & b) | (~a & c)), \
        (SM, "lop3.b32 %0, %1, %2, %3, 0xca;", "LOP3", ALU), (GFX, (a & b) | (~a & c), "v_bfi_b32|v_bitop3_b32")) \
    ROW(shl_b32, "shl.b32", BIT, BY_A, 64, (U32, U32, U5, NO), BITS(a << b), \
        (SM, PTX_2("shl.b32"), "SHF.L", ALU), (GFX, a << b % 32, "v_lshlrev_b32")) \
    ROW(shr_u32, "shr.u32", BIT, BY_A, 64, (U32, U32, U5, NO), BITS(a >> b), \
        (SM, PTX_2("shr.u32"), "SHF.R", ALU), (GFX, a >> b % 32, "v_lshrrev_b32")) \
    ROW(shr_s32, "shr.s32", BIT, BY_A, 64, (U32, U32, U5, NO), BITS((uint64_t)s32(a) >> b), \
        (SM, PTX_2("shr.s32"), "SHF.R", ALU), (GFX, (int)a >> b % 32, "v_ashrrev_i32")) \
    ROW(shf_b32, "shf.b32", BIT, BY_A, 64, (U32, U32, U32, U32), BITS((b << 32 | a) >> c % 32), \
        (SM, PTX_3("shf.r.wrap.b32"), "SHF.R", ALU), (GFX, __builtin_amdgcn_alignbit(b, a, c), "v_alignbit_b32")) \
    ROW(prmt_b32, "prmt.b32", BIT, BY_A, 64, (U32, U32, U32, U32), BITS(picked_bytes(b << 32 | a, c)), \
        (SM, PTX_3("prmt.b32"), "PRMT", ALU), NOT_ON_AMD) \
    ROW(alignbyte_b32, "alignbyte.b32", BIT, BY_A, 64, (U32, U32, U32, U32), BITS((b << 32 | a) >> c % 4 * 8), \
        NOT_ON_NVIDIA, (GFX, aligned_bytes(b, a, c % 4), "v_alignbyte_b32")) \
    ROW(bfe_u32, "bfe.u32", BIT, BY_A, 64, (U32, U32, U32, U32), BITS(lowest_bits(a >> b % 32, c % 32)), \
        NOT_ON_NVIDIA, (GFX, __builtin_amdgcn_ubfe(a, b, c), "v_bfe_u32")) \
    ROW(szext_s32, "szext.s32", BIT, BY_A, 64, (U32, U32, U32, NO), BITS(sign_extended(a, b % 32)), \
        (SM90, PTX_2("szext.wrap.s32"), "SGXT", ALU), NOT_ON_AMD) \
    ROW(popc_b32, "popc.b32", BIT, BY_A, 16, (U32, U32, NO, NO), BITS(__builtin_popcountll(a)), \
        (SM, PTX_1("popc.b32"), "POPC", XU), (GFX, __builtin_popcount(a), "v_bcnt_u32_b32")) \
    ROW(brev_b32, "brev.b32", BIT, BY_A, 16, (U32, U32, NO, NO), BITS(reversed(a)), \
        (SM, PTX_1("brev.b32"), "BREV", XU), (GFX, __builtin_bitreverse32(a), "v_bfrev_b32")) \
    ROW(bfind_u32, "bfind.u32", BIT, BY_A, 16, (U32, U32, NO, NO), BITS(a ? 63 - __builtin_clzll(a) : -1), \
        (SM, PTX_1("bfind.u32"), "FLO", XU), NOT_ON_AMD) \
    ROW(ffbh_u32, "ffbh.u32", BIT, BY_A, 16, (U32, U32, NO, NO), BITS(a ? __builtin_clzll(a) - 32 : -1), \
        (SM, PTX_1("bfind.shiftamt.u32"), "FLO", XU), (GFX, a ? __builtin_clz(a) : -1, "v_ffbh_u32|v_clz_i32_u32"))

/* Single halves have no rows, since compilers pack those of different chains into pairs. */
#define FP16_FORMS(ROW) \
    ROW(add_f16x2, "add.f16x2", FP16, BY_A, 128, (F16X2, F16X2, F16X2, NO), REAL(x + y), \
        (SM53, PTX_2("add.rn.f16x2"), "HADD2|HFMA2", FMA | TENSOR), (GFX, a + b, "v_pk_add_f16")) \
    ROW(mul_f16x2, "mul.f16x2", FP16, BY_A, 128, (F16X2, F16X2, F16X2, NO), REAL(x * y), \
        (SM53, PTX_2("mul.rn.f16x2"), "HMUL2|HFMA2", FMA | TENSOR), (GFX, a * b, "v_pk_mul_f16")) \
    ROW(fma_f16x2, "fma.f16x2", FP16, BY_A, 128, (F16X2, F16X2, F16X2, F16X2), REAL(sticky_sum(x * y, z)), \
        (SM53, PTX_3("fma.rn.f16x2"), "HFMA2", FMA | TENSOR), (GFX, fused(a, b, c), "v_pk_fma_f16")) \
    ROW(max_f16x2, "max.f16x2", FP16, BY_A_AND_B, 64, (F16X2, F16X2, F16X2, NO), GREATER(x, y), \
        (SM80, PTX_2("max.f16x2"), "HMNMX2", ALU), NOT_ON_AMD)

#define BF16_FORMS(ROW) \
    ROW(add_bf16x2, "add.bf16x2", BF16, BY_A, 128, (BF16X2, BF16X2, BF16X2, NO), REAL(sticky_sum(x, y)), \
        (SM90, PTX_2("add.rn.bf16x2"), "(HADD2|HFMA2).*BF16", FMA | TENSOR), NOT_ON_AMD) \
    ROW(mul_bf16x2, "mul.bf16x2", BF16, BY_A, 128, (BF16X2, BF16X2, BF16X2, NO), REAL(x * y), \
        (SM90, PTX_2("mul.rn.bf16x2"), "(HMUL2|HFMA2).*BF16", FMA | TENSOR), NOT_ON_AMD) \
    ROW(fma_bf16x2, "fma.bf16x2", BF16, BY_A, 128, (BF16X2, BF16X2, BF16X2, BF16X2), REAL(sticky_sum(x * y, z)), \
        (SM80, PTX_3("fma.rn.bf16x2"), "HFMA2.*BF16", FMA | TENSOR), NOT_ON_AMD) \
    ROW(max_bf16x2, "max.bf16x2", BF16, BY_A_AND_B, 64, (BF16X2, BF16X2, BF16X2, NO), GREATER(x, y), \
        (SM80, PTX_2("max.bf16x2"), "HMNMX2.BF16", ALU), NOT_ON_AMD)

#define FP32_FORMS(ROW) \
    ROW(add_f32, "add.f32", FP32, BY_A, 128, (F32, F32, F32, NO), REAL(sticky_sum(x, y)), \
        (SM, PTX_2("add.rn.f32"), "FADD", FMA), (GFX, a + b, "v_add_f32")) \
    ROW(mul_f32, "mul.f32", FP32, BY_A, 128, (F32, F32, F32, NO), REAL(x * y), \
        (SM, PTX_2("mul.rn.f32"), "FMUL", FMA), (GFX, a * b, "v_mul_f32")) \
    ROW(fma_f32, "fma.f32", FP32, BY_A, 128, (F32, F32, F32, F32), REAL(sticky_sum(x * y, z)), \
        (SM, PTX_3("fma.rn.f32"), "FFMA", FMA), (GFX, __builtin_fmaf(a, b, c), "v_fmac?_f32")) \
    ROW(fma_rz_f32, "fma.rz.f32", FP32, BY_A, 128, (F32, F32, F32, F32), CUT(sticky_sum(x * y, z)), \
        (SM, PTX_3("fma.rz.f32"), "FFMA.RZ", FMA), NOT_ON_AMD) \
    ROW(max_f32, "max.f32", FP32, BY_A_AND_B, 64, (F32, F32, F32, NO), GREATER(x, y), \
        (SM, PTX_2("max.f32"), "FMNMX", ALU), NOT_ON_AMD) \
    ROW(ldexp_f32, "ldexp.f32", FP32, BY_A, 64, (F32, F32, U32, NO), REAL(ldexp(x, (int)(b % 256) - 128)), \
        NOT_ON_NVIDIA, (GFX, __builtin_amdgcn_ldexpf(a, (int)(b % 256) - 128), "v_ldexp_f32"))

#define FP64_FORMS(ROW) \
    ROW(add_f64, "add.f64", FP64, BY_A, 64, (F64, F64, F64, NO), REAL(x + y), \
        (SM, PTX_2("add.rn.f64"), "DADD", DOUBLE), (GFX, a + b, "v_add_f64")) \
    ROW(mul_f64, "mul.f64", FP64, BY_A, 64, (F64, F64, F64, NO), REAL(x * y), \
        (SM, PTX_2("mul.rn.f64"), "DMUL", DOUBLE), (GFX, a * b, "v_mul_f64")) \
    ROW(fma_f64, "fma.f64", FP64, BY_A, 64, (F64, F64, F64, F64), REAL(fma(x, y, z)), \
        (SM, PTX_3("fma.rn.f64"), "DFMA", DOUBLE), (GFX, __builtin_fma(a, b, c), "v_fmac?_f64"))

/* The errors are those of the PTX manual. On Hopper, they hold for every FP32 operand. */
#define SPECIAL_FORMS(ROW) \
    ROW(ex2_f32, "ex2.f32", SPECIAL, BY_A, 16, (F32, F32, NO, NO), NEAR(exp2(x), ULPS(2), 0), \
        (SM, PTX_1("ex2.approx.ftz.f32"), "MUFU.EX2", XU), (GFX, hardware_exp2(a), "v_exp_f32")) \
    ROW(lg2_f32, "lg2.f32", SPECIAL, BY_A, 16, (F32, F32, NO, NO), NEAR(log2(x), 0x1p-22, 0x1p-22), \
        (SM, PTX_1("lg2.approx.ftz.f32"), "MUFU.LG2", XU), (GFX, hardware_log2(a), "v_log_f32")) \
    ROW(rcp_f32, "rcp.f32", SPECIAL, GUARDED, 16, (F32, F32, NO, NO), NEAR(1 / x, ULPS(1), 0), \
        (SM, PTX_1("rcp.approx.ftz.f32"), "MUFU.RCP", XU), (GFX, __builtin_amdgcn_rcpf(a), "v_rcp_f32")) \
    ROW(rsqrt_f32, "rsqrt.f32", SPECIAL, BY_A, 16, (F32, F32, NO, NO), NEAR(1 / sqrt(x), exp2(-22.9), 0), \
        (SM, PTX_1("rsqrt.approx.ftz.f32"), "MUFU.RSQ", XU), (GFX, __builtin_amdgcn_rsqf(a), "v_rsq_f32")) \
    ROW(sqrt_approx_f32, "sqrt.approx.f32", SPECIAL, BY_A, 16, (F32, F32, NO, NO), NEAR(sqrt(x), ULPS(1), 0), \
        (SM, PTX_1("sqrt.approx.ftz.f32"), "MUFU.SQRT", XU), (GFX, __builtin_amdgcn_sqrtf(a), "v_sqrt_f32")) \
    ROW(tanh_f32, "tanh.f32", SPECIAL, BY_A, 16, (F32, F32, NO, NO), NEAR(tanh(x), 0x1p-11, 0), \
        (SM75, PTX_1("tanh.approx.f32"), "MUFU.TANH", XU), NOT_ON_AMD) \
    ROW(ex2_f16, "ex2.f16", SPECIAL, BY_A, 16, (F16, F16, NO, NO), NEAR(exp2(x), exp2(-9.9), 0), \
        (SM75, PTX_1("ex2.approx.f16"), "MUFU.EX2.F16", XU), NOT_ON_AMD) \
    ROW(tanh_f16, "tanh.f16", SPECIAL, BY_A, 16, (F16, F16, NO, NO), NEAR(tanh(x), 0, exp2(-10.987)), \
        (SM75, PTX_1("tanh.approx.f16"), "MUFU.TANH.F16", XU), NOT_ON_AMD)

#define CONVERSION_FORMS(ROW) \
    ROW(cvt_f32_s32, "cvt.f32.s32", CONVERSION, BY_A, 64, (F32, U32, NO, NO), REAL((double)s32(a)), \
        (SM, PTX_1("cvt.rn.f32.s32"), "I2F", ALU), (GFX, (int)a, "v_cvt_f32_i32")) \
    ROW(cvt_f32_u32, "cvt.f32.u32", CONVERSION, BY_A, 64, (F32, U32, NO, NO), REAL(x), \
        (SM, PTX_1("cvt.rn.f32.u32"), "I2F", ALU), (GFX, a, "v_cvt_f32_u32")) \
    ROW(cvt_s32_f32, "cvt.s32.f32", CONVERSION, BY_A, 16, (U32, F32, NO, NO), WHOLE(x, INT32_MIN, INT32_MAX), \
        (SM, PTX_1("cvt.rzi.s32.f32"), "F2I", XU), (GFX, (int)a, "v_cvt_i32_f32")) \
    ROW(cvt_u32_f32, "cvt.u32.f32", CONVERSION, BY_A, 16, (U32, F32, NO, NO), WHOLE(x, 0, UINT32_MAX), \
        (SM, PTX_1("cvt.rzi.u32.f32"), "F2I", XU), (GFX, a, "v_cvt_u32_f32")) \
    ROW(rint_f32, "rint.f32", CONVERSION, BY_A, 16, (F32, F32, NO, NO), REAL(rint(x)), \
        (SM, PTX_1("cvt.rni.f32.f32"), "FRND", XU), (GFX, __builtin_rintf(a), "v_rndne_f32")) \
    ROW(floor_f32, "floor.f32", CONVERSION, BY_A, 16, (F32, F32, NO, NO), REAL(floor(x)), \
        (SM, PTX_1("cvt.rmi.f32.f32"), "FRND.FLOOR", XU), (GFX, __builtin_floorf(a), "v_floor_f32")) \
    ROW(rint_f64, "rint.f64", CONVERSION, BY_A, 16, (F64, F64, NO, NO), REAL(rint(x)), \
        (SM, PTX_1("cvt.rni.f64.f64"), "FRND.F64", XU), (GFX, __builtin_rint(a), "v_rndne_f64")) \
    ROW(cvt_f64_f32, "cvt.f64.f32", CONVERSION, BY_A, 16, (F64, F32, NO, NO), REAL(x), \
        (SM, PTX_1("cvt.f64.f32"), "F2F.F64.F32", XU), (GFX, a, "v_cvt_f64_f32")) \
    ROW(cvt_f32_f64, "cvt.f32.f64", CONVERSION, BY_A, 16, (F32, F64, NO, NO), REAL(x), \
        (SM, PTX_1("cvt.rn.f32.f64"), "F2F.F32.F64", XU), (GFX, a, "v_cvt_f32_f64")) \
    ROW(cvt_f64_s32, "cvt.f64.s32", CONVERSION, BY_A, 16, (F64, U32, NO, NO), REAL((double)s32(a)), \
        (SM, PTX_1("cvt.rn.f64.s32"), "I2F.F64", XU), (GFX, (int)a, "v_cvt_f64_i32")) \
    ROW(cvt_s32_f64, "cvt.s32.f64", CONVERSION, BY_A, 16, (U32, F64, NO, NO), WHOLE(x, INT32_MIN, INT32_MAX), \
        (SM, PTX_1("cvt.rzi.s32.f64"), "F2I.F64", XU), (GFX, (int)a, "v_cvt_i32_f64")) \
    ROW(cvt_f32_f16, "cvt.f32.f16", CONVERSION, BY_A, 64, (F32, F16, NO, NO), REAL(x), \
        (SM, PTX_1("cvt.f32.f16"), "HADD2.F32", FMA), (GFX, a, "v_cvt_f32_f16")) \
    ROW(cvt_rz_f16x2_f32, "cvt.rz.f16x2.f32", CONVERSION, BY_A, 64, (F16X2, F32, F32, NO), CUT(nth ? x : y), \
        (SM80, PTX_2("cvt.rz.f16x2.f32"), "F2FP.*RZ", ALU), \
        (GFX, __builtin_amdgcn_cvt_pkrtz(b, a), "v_cvt_pk_?rtz_f16_f32")) \
    ROW(cvt_f16x2_f32, "cvt.f16x2.f32", CONVERSION, BY_A, 64, (F16X2, F32, F32, NO), REAL(nth ? x : y), \
        (SM80, PTX_2("cvt.rn.f16x2.f32"), "F2FP", ALU), NOT_ON_AMD) \
    ROW(cvt_bf16x2_f32, "cvt.bf16x2.f32", CONVERSION, BY_A, 64, (BF16X2, F32, F32, NO), REAL(nth ? x : y), \
        (SM80, PTX_2("cvt.rn.bf16x2.f32"), "F2FP.BF16", ALU), NOT_ON_AMD) \
    ROW(cvt_f16x2_e4m3x2, "cvt.f16x2.e4m3x2", CONVERSION, BY_A, 64, (F16X2, E4M3X2, NO, NO), REAL(x), \
        (SM90, PTX_1("cvt.rn.f16x2.e4m3x2"), "F2FP.*E4M3", ALU), NOT_ON_AMD) \
    ROW(cvt_f16x2_e5m2x2, "cvt.f16x2.e5m2x2", CONVERSION, BY_A, 64, (F16X2, E5M2X2, NO, NO), REAL(x), \
        (SM90, PTX_1("cvt.rn.f16x2.e5m2x2"), "F2FP.*E5M2", ALU), NOT_ON_AMD) \
    ROW(cvt_f32_e4m3, "cvt.f32.e4m3", CONVERSION, BY_A, 64, (F32, E4M3X4, NO, NO), REAL(x), \
        NOT_ON_NVIDIA, (OCP_FP8, __builtin_amdgcn_cvt_f32_fp8((int)a, 0), "v_cvt_f32_fp8")) \
    ROW(cvt_f32_e4m3uz, "cvt.f32.e4m3fnuz", CONVERSION, BY_A, 64, (F32, E4M3UZX4, NO, NO), REAL(x), \
        NOT_ON_NVIDIA, (GFX942, __builtin_amdgcn_cvt_f32_fp8((int)a, 0), "v_cvt_f32_fp8"))

#define WARP_FORMS(ROW) \
    ROW(shuffle, "shuffle", WARP, BY_A, 32, (U32, U32, NO, NO), BITS(all[lane ^ 21]), \
        (SM, PTX_SHUFFLE("bfly", "21, 31"), "SHFL.BFLY", LSU), \
        (GFX, __builtin_amdgcn_ds_swizzle((int)a, 21 << 10 | 31), "ds_swizzle_b32")) \
    ROW(shuffle_idx, "shuffle.idx", WARP, BY_A, 32, (U32, U32, U32, NO), BITS(all[b % lanes]), \
        (SM, PTX_SHUFFLE("idx", "%2, 31"), "SHFL.IDX", LSU), (GFX, warp_shuffle(a, b % warp_width()), "ds_bpermute_b32")) \
    ROW(shuffle_up, "shuffle.up", WARP, BY_A, 32, (U32, U32, U32, NO), BITS(b % 32 <= lane ? all[lane - b % 32] : a), \
        (SM, PTX_SHUFFLE("up", "%2, 0"), "SHFL.UP", LSU), NOT_ON_AMD) \
    ROW(shuffle_down, "shuffle.down", WARP, BY_A, 32, (U32, U32, NO, NO), BITS(lane < 31 ? all[lane + 1] : a), \
        (SM, PTX_SHUFFLE("down", "1, 31"), "SHFL.DOWN", LSU), NOT_ON_AMD) \
    ROW(dpp, "dpp.ror", WARP, BY_A, 64, (U32, U32, NO, NO), BITS(all[lane / 16 * 16 + (lane + 15) % 16]), \
        NOT_ON_NVIDIA, (GFX, __builtin_amdgcn_mov_dpp((int)a, 0x121, 15, 15, true), "v_mov_b32_dpp")) \
    ROW(redux_add, "redux.add", WARP, BY_A, 16, (U32, U32, NO, NO), BITS(sum_of(all, lanes)), \
        (SM80, PTX_WARP("redux.sync.add.u32"), "REDUX", ADU), NOT_ON_AMD) \
    ROW(redux_max, "redux.max", WARP, BY_A, 16, (U32, U32, NO, NO), BITS(largest_of(all, lanes)), \
        (SM80, PTX_WARP("redux.sync.max.u32"), "C?REDUX", ADU), NOT_ON_AMD) \
    ROW(match_any, "match.any", WARP, BY_A, 1, (U32, U32, NO, NO), BITS(lanes_with(all, lanes, a)), \
        (SM75, PTX_WARP("match.any.sync.b32"), "MATCH.ANY", ADU), NOT_ON_AMD) \
    ROW(vote_ballot, "vote.ballot", WARP, BY_A, 32, (U32, U32, U32, NO), BITS(lanes_below(all, all_b)), \
        (SM, "{.reg .pred p; setp.lt.u32 p, %1, %2; vote.sync.ballot.b32 %0, p, -1;}", "VOTE", ALU), \
        (GFX, __builtin_amdgcn_uicmp(a, b, 36), "v_cmp_(lt|gt)_u32"))

#define SEQUENCE_FORMS(ROW) \
    ROW(add_u64, "add.u64", SEQUENCE, BY_A_AND_B, 32, (U64, U64, U64, NO), BITS(a + b), \
        (SM, PTX_2("add.u64"), "IADD(3|.64)", ALU), (GFX, a + b, "v_add_co_u32|v_lshl_add_u64")) \
    ROW(shl_b64, "shl.b64", SEQUENCE, BY_A, 32, (U64, U64, U6, NO), BITS(a << b), \
        (SM, PTX_2("shl.b64"), "SHF.L.*U64", ALU), (GFX, a << b % 64, "v_lshlrev_b64")) \
    ROW(mul_u64, "mul.u64", SEQUENCE, BY_A_AND_B, 16, (U64, U64, U64, NO), BITS(a * b), \
        (SM, PTX_2("mul.lo.u64"), "IMAD.WIDE.U32", FMA), (GFX, a * b, "v_mul_hi_u32|v_mad(_co)?_u64_u32")) \
    ROW(mul_hi_u64, "mul.hi.u64", SEQUENCE, BY_A, 8, (U64, U64, U64, NO), BITS(high_product(a, b)), \
        (SM, PTX_2("mul.hi.u64"), "IMAD.WIDE.U32", FMA), \
        (GFX, (unsigned __int128)a * b >> 64, "v_mul_hi_u32|v_mad(_co)?_u64_u32")) \
    ROW(div_u32, "div.u32", SEQUENCE, BY_B, 4, (U32, U32, D32, NO), BITS(a / b), \
        (SM, PTX_2("div.u32"), "MUFU.RCP", FMA | XU), (GFX, a / b, "v_rcp(_iflag)?_f32")) \
    ROW(div_s32, "div.s32", SEQUENCE, BY_B, 4, (U32, U32, D32, NO), BITS(s32(a) / s32(b)), \
        (SM, PTX_2("div.s32"), "MUFU.RCP", FMA | XU), (GFX, (int)a / (int)b, "v_rcp(_iflag)?_f32")) \
    ROW(rem_u32, "rem.u32", SEQUENCE, BY_B_PLUS_C, 4, (U32, U32, D32, NO), BITS(a % b), \
        (SM, PTX_2("rem.u32"), "MUFU.RCP", FMA | XU), (GFX, a % b, "v_rcp(_iflag)?_f32")) \
    ROW(div_u64, "div.u64", SEQUENCE, BY_B, 1, (U64, U64, D64, NO), BITS(a / b), \
        (SM, PTX_2("div.u64"), "CALL|MUFU.RCP", FMA | XU), (GFX, a / b, "v_rcp_f32")) \
    ROW(rem_u64, "rem.u64", SEQUENCE, BY_B_PLUS_C, 1, (U64, U64, D64, NO), BITS(a % b), \
        (SM, PTX_2("rem.u64"), "CALL|MUFU.RCP", FMA | XU), (GFX, a % b, "v_rcp_f32")) \
    ROW(div_f32, "div.f32", SEQUENCE, BY_B, 8, (F32, F32, F32, NO), REAL(x / y), \
        (SM, PTX_2("div.rn.f32"), "MUFU.RCP", FMA | XU), (GFX, a / b, "v_div_fixup_f32")) \
    ROW(rcp_rn_f32, "rcp.rn.f32", SEQUENCE, BY_A, 8, (F32, F32, NO, NO), REAL(1 / x), \
        (SM, PTX_1("rcp.rn.f32"), "MUFU.RCP", FMA | XU), (GFX, 1 / a, "v_div_fixup_f32")) \
    ROW(sqrt_f32, "sqrt.f32", SEQUENCE, BY_A, 8, (F32, F32, NO, NO), REAL(sqrt(x)), \
        (SM, PTX_1("sqrt.rn.f32"), "MUFU.RSQ", XU), (GFX, __ocml_sqrt_f32(a), "v_(sqrt|rsq)_f32")) \
    ROW(div_f64, "div.f64", SEQUENCE, BY_B, 4, (F64, F64, F64, NO), REAL(x / y), \
        (SM, PTX_2("div.rn.f64"), "MUFU.RCP64H", DOUBLE | XU), (GFX, a / b, "v_div_fixup_f64")) \
    ROW(sqrt_f64, "sqrt.f64", SEQUENCE, BY_A, 4, (F64, F64, NO, NO), REAL(sqrt(x)), \
        (SM, PTX_1("sqrt.rn.f64"), "MUFU.RSQ64H", DOUBLE | XU), (GFX, __ocml_sqrt_f64(a), "v_rsq_f64")) \
    ROW(cvt_e4m3x4_f32, "cvt.e4m3x4.f32", SEQUENCE, BY_A, 16, (E4M3X4, F32, F32, F32), \
        REAL(limited(nth % 2 ? x : nth ? z : y, 448)), \
        (SM90, PTX_TO_FP8("e4m3"), "F2FP.*E4M3", ALU), NOT_ON_AMD) \
    ROW(cvt_e5m2x4_f32, "cvt.e5m2x4.f32", SEQUENCE, BY_A, 16, (E5M2X4, F32, F32, F32), \
        REAL(limited(nth % 2 ? x : nth ? z : y, 57344)), \
        (SM90, PTX_TO_FP8("e5m2"), "F2FP.*E5M2", ALU), NOT_ON_AMD) \
    ROW(sin_f32, "sin.f32", SEQUENCE, BY_A, 16, (F32, F32, NO, NO), WAVE(sin(x)), \
        (SM, PTX_1("sin.approx.ftz.f32"), "MUFU.SIN", XU), (GFX, __builtin_amdgcn_sinf(in_turns(a)), "v_sin_f32")) \
    ROW(cos_f32, "cos.f32", SEQUENCE, BY_A, 16, (F32, F32, NO, NO), WAVE(cos(x)), \
        (SM, PTX_1("cos.approx.ftz.f32"), "MUFU.COS", XU), (GFX, __builtin_amdgcn_cosf(in_turns(a)), "v_cos_f32")) \
    ROW(ex2_f16x2, "ex2.f16x2", SEQUENCE, BY_A, 8, (F16X2, F16X2, NO, NO), NEAR(exp2(x), exp2(-9.9), 0), \
        (SM75, PTX_1("ex2.approx.f16x2"), "MUFU.EX2.F16", XU), NOT_ON_AMD)

#define LANE_FORMS(ROW) \
    INTEGER_FORMS(ROW) BIT_FORMS(ROW) FP16_FORMS(ROW) BF16_FORMS(ROW) FP32_FORMS(ROW) FP64_FORMS(ROW) \
    SPECIAL_FORMS(ROW) CONVERSION_FORMS(ROW) WARP_FORMS(ROW) SEQUENCE_FORMS(ROW)

/* Each adds the product of two matrices to a third. The layout says who holds which number.
 *
 *   ROW(id, name, layout, (rows, columns, depth), (sum, factor), targets, code, pattern) */
#define NVIDIA_MATRIX_FORMS(ROW) \
    ROW(mma_k8_f16, "mma.m16n8k8.f16", MMA, (16, 8, 8), (F32, F16X2), SM75, \
        MMA_OF_WORDS("m16n8k8", "f32.f16.f16.f32", 4, 2, 1), "HMMA.1688.F32") \
    ROW(mma_k16_f16, "mma.m16n8k16.f16", MMA, (16, 8, 16), (F32, F16X2), SM80, \
        MMA_OF_WORDS("m16n8k16", "f32.f16.f16.f32", 4, 4, 2), "HMMA.16816.F32") \
    ROW(mma_k8_bf16, "mma.m16n8k8.bf16", MMA, (16, 8, 8), (F32, BF16X2), SM80, \
        MMA_OF_WORDS("m16n8k8", "f32.bf16.bf16.f32", 4, 2, 1), "HMMA.1688.F32.BF16") \
    ROW(mma_k16_bf16, "mma.m16n8k16.bf16", MMA, (16, 8, 16), (F32, BF16X2), SM80, \
        MMA_OF_WORDS("m16n8k16", "f32.bf16.bf16.f32", 4, 4, 2), "HMMA.16816.F32.BF16") \
    ROW(mma_k4_tf32, "mma.m16n8k4.tf32", MMA, (16, 8, 4), (F32, TF32), SM80, \
        MMA_OF_WORDS("m16n8k4", "f32.tf32.tf32.f32", 4, 2, 1), "HMMA.1684.F32.TF32") \
    ROW(mma_k8_tf32, "mma.m16n8k8.tf32", MMA, (16, 8, 8), (F32, TF32), SM80, \
        MMA_OF_WORDS("m16n8k8", "f32.tf32.tf32.f32", 4, 4, 2), "HMMA.1688.F32.TF32") \
    ROW(mma_m8_s8, "mma.m8n8k16.s8", MMA, (8, 8, 16), (U32, S8X4), SM75, \
        MMA_OF_WORDS("m8n8k16", "s32.s8.s8.s32", 2, 1, 1), "IMMA") \
    ROW(mma_k16_s8, "mma.m16n8k16.s8", MMA, (16, 8, 16), (U32, S8X4), SM80, \
        MMA_OF_WORDS("m16n8k16", "s32.s8.s8.s32", 4, 2, 1), "IMMA.16816") \
    ROW(mma_k32_s8, "mma.m16n8k32.s8", MMA, (16, 8, 32), (U32, S8X4), SM80, \
        MMA_OF_WORDS("m16n8k32", "s32.s8.s8.s32", 4, 4, 2), "IMMA.16832") \
    ROW(mma_m8_f64, "mma.m8n8k4.f64", MMA, (8, 8, 4), (F64, F64), SM80, \
        MMA_OF_DOUBLES("m8n8k4", 2, 1, 1), "DMMA") \
    ROW(mma_k4_f64, "mma.m16n8k4.f64", MMA, (16, 8, 4), (F64, F64), SM90A, \
        MMA_OF_DOUBLES("m16n8k4", 4, 2, 1), "DMMA") \
    ROW(mma_k8_f64, "mma.m16n8k8.f64", MMA, (16, 8, 8), (F64, F64), SM90A, \
        MMA_OF_DOUBLES("m16n8k8", 4, 4, 2), "DMMA") \
    ROW(wgmma_n8_f16, "wgmma.m64n8k16.f16", WGMMA, (64, 8, 16), (F32, F16X2), SM90A, \
        WGMMA_OF(8, "k16.f32.f16.f16", ", 1, 1, 0"), "HGMMA.64x8x16") \
    ROW(wgmma_n16_f16, "wgmma.m64n16k16.f16", WGMMA, (64, 16, 16), (F32, F16X2), SM90A, \
        WGMMA_OF(16, "k16.f32.f16.f16", ", 1, 1, 0"), "HGMMA.64x16x16") \
    ROW(wgmma_n32_f16, "wgmma.m64n32k16.f16", WGMMA, (64, 32, 16), (F32, F16X2), SM90A, \
        WGMMA_OF(32, "k16.f32.f16.f16", ", 1, 1, 0"), "HGMMA.64x32x16") \
    ROW(wgmma_n64_f16, "wgmma.m64n64k16.f16", WGMMA, (64, 64, 16), (F32, F16X2), SM90A, \
        WGMMA_OF(64, "k16.f32.f16.f16", ", 1, 1, 0"), "HGMMA.64x64x16") \
    ROW(wgmma_n128_f16, "wgmma.m64n128k16.f16", WGMMA, (64, 128, 16), (F32, F16X2), SM90A, \
        WGMMA_OF(128, "k16.f32.f16.f16", ", 1, 1, 0"), "HGMMA.64x128x16") \
    ROW(wgmma_n256_f16, "wgmma.m64n256k16.f16", WGMMA, (64, 256, 16), (F32, F16X2), SM90A, \
        WGMMA_OF(256, "k16.f32.f16.f16", ", 1, 1, 0"), "HGMMA.64x256x16") \
    ROW(wgmma_bf16, "wgmma.m64n64k16.bf16", WGMMA, (64, 64, 16), (F32, BF16X2), SM90A, \
        WGMMA_OF(64, "k16.f32.bf16.bf16", ", 1, 1, 0"), "HGMMA.64x64x16.F32.BF16") \
    ROW(wgmma_tf32, "wgmma.m64n64k8.tf32", WGMMA, (64, 64, 8), (F32, TF32), SM90A, \
        WGMMA_OF(64, "k8.f32.tf32.tf32", ", 1, 1"), "HGMMA.64x64x8.F32.TF32") \
    ROW(wgmma_e4m3, "wgmma.m64n64k32.e4m3", WGMMA, (64, 64, 32), (F32, E4M3X4), SM90A, \
        WGMMA_OF(64, "k32.f32.e4m3.e4m3", ", 1, 1"), "QGMMA.64x64x32.F32.E4M3") \
    ROW(wgmma_e5m2, "wgmma.m64n64k32.e5m2", WGMMA, (64, 64, 32), (F32, E5M2X4), SM90A, \
        WGMMA_OF(64, "k32.f32.e5m2.e5m2", ", 1, 1"), "QGMMA.64x64x32.F32.E5M2") \
    ROW(wgmma_s8, "wgmma.m64n64k32.s8", WGMMA, (64, 64, 32), (U32, S8X4), SM90A, \
        WGMMA_OF(64, "k32.s32.s8.s8", ""), "IGMMA.64x64x32")

#define AMD_MATRIX_FORMS(ROW) \
    ROW(mfma_16_f16, "mfma.m16n16k16.f16", MFMA, (16, 16, 16), (F32, F16X2), CDNA, \
        MFMA(f32_16x16x16f16, a, b), "v_mfma_f32_16x16x16_?f16") \
    ROW(mfma_32_f16, "mfma.m32n32k8.f16", MFMA, (32, 32, 8), (F32, F16X2), CDNA, \
        MFMA(f32_32x32x8f16, a, b), "v_mfma_f32_32x32x8_?f16") \
    ROW(mfma_16_bf16, "mfma.m16n16k16.bf16", MFMA, (16, 16, 16), (F32, BF16X2), CDNA, \
        MFMA(f32_16x16x16bf16_1k, a, b), "v_mfma_f32_16x16x16_?bf16") \
    ROW(mfma_32_bf16, "mfma.m32n32k8.bf16", MFMA, (32, 32, 8), (F32, BF16X2), CDNA, \
        MFMA(f32_32x32x8bf16_1k, a, b), "v_mfma_f32_32x32x8_?bf16") \
    ROW(mfma_tf32, "mfma.m16n16k8.tf32", MFMA, (16, 16, 8), (F32, TF32), GFX942, \
        MFMA(f32_16x16x8_xf32, a, b), "v_mfma_f32_16x16x8_xf32") \
    ROW(mfma_f32, "mfma.m16n16k4.f32", MFMA, (16, 16, 4), (F32, F32), CDNA, \
        MFMA(f32_16x16x4f32, a, b), "v_mfma_f32_16x16x4_?f32") \
    ROW(mfma_f64, "mfma.m16n16k4.f64", MFMA, (16, 16, 4), (F64, F64), CDNA, \
        MFMA(f64_16x16x4f64, a, b), "v_mfma_f64_16x16x4_?f64") \
    ROW(mfma_e4m3uz, "mfma.m16n16k32.e4m3fnuz", MFMA, (16, 16, 32), (F32, E4M3UZX4), GFX942, \
        MFMA(f32_16x16x32_fp8_fp8, a, b), "v_mfma_f32_16x16x32_fp8_fp8") \
    ROW(mfma_16_s8, "mfma.m16n16k32.s8", MFMA, (16, 16, 32), (U32, S8X4), CDNA, \
        MFMA(i32_16x16x32_i8, a, b), "v_mfma_i32_16x16x32_i8") \
    ROW(mfma_32_s8, "mfma.m32n32k16.s8", MFMA, (32, 32, 16), (U32, S8X4), CDNA, \
        MFMA(i32_32x32x16_i8, a, b), "v_mfma_i32_32x32x16_i8") \
    ROW(wmma_f16, "wmma.m16n16k16.f16", WMMA, (16, 16, 16), (F32, F16X2), RDNA, \
        WMMA(f32_16x16x16_f16, a, b), "v_wmma_f32_16x16x16_f16") \
    ROW(wmma_bf16, "wmma.m16n16k16.bf16", WMMA, (16, 16, 16), (F32, BF16X2), RDNA, \
        WMMA(f32_16x16x16_bf16, a, b), "v_wmma_f32_16x16x16_bf16") \
    ROW(wmma_s8, "wmma.m16n16k16.s8", WMMA, (16, 16, 16), (U32, S8X4), RDNA, \
        SIGNED_WMMA(i32_16x16x16_iu8, a, b), "v_wmma_i32_16x16x16_iu8") \
    ROW(wmma_e4m3, "wmma.m16n16k16.e4m3", WMMA, (16, 16, 16), (F32, E4M3X4), GFX1201, \
        WMMA(f32_16x16x16_fp8_fp8, a, b), "v_wmma_f32_16x16x16_fp8_fp8")

#define MATRIX_FORMS(ROW) NVIDIA_MATRIX_FORMS(ROW) AMD_MATRIX_FORMS(ROW)
/* clang-format on */

#endif
