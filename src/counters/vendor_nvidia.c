/* NVIDIA's counters, as CUPTI and ncu spell them. Those of BASIS_OBSERVED and BASIS_HINT were seen
 * to count like this on Hopper. */
#include "counters/vendor_counter.h"

/* clang-format off */
#define ROW(own_name, own_group, own_basis, ...) \
    .name = own_name ".sum", .group = GROUP_##own_group, .basis = BASIS_##own_basis, \
    .terms = {__VA_ARGS__}
#define COUNTER(...) {ROW(__VA_ARGS__)}
#define OF_LANES(...) {ROW(__VA_ARGS__), .counts_lanes = true}
#define ONLY_ON(chips, ...) {ROW(__VA_ARGS__), .architectures = (chips)}

#define PIPE(name, basis, ...) COUNTER("smsp__inst_executed_pipe_" name, PIPES, basis, __VA_ARGS__)
#define OPERATION(name, basis, ...) COUNTER("smsp__inst_executed_op_" name, OPERATIONS, basis, __VA_ARGS__)
/* The profiler counts those with "sass" in their names by patching the kernel. */
#define PATCHED(name, ...) COUNTER("smsp__sass_inst_executed_op_" name, OPERATIONS, PROGRAM, __VA_ARGS__)
#define ARITHMETIC(name, basis, ...) \
    OF_LANES("smsp__sass_thread_inst_executed_op_" name "_pred_on", OPERATIONS, basis, __VA_ARGS__)
#define MATRIX_OPERATIONS(name, type) \
    COUNTER("sm__ops_path_tensor_src_" name, MATRICES, HINT, EACH(type##_MATRIX_OPERATIONS))
#define L1_REQUESTS(name, basis, ...) COUNTER("l1tex__t_requests_pipe_lsu_mem_" name, REQUESTS, basis, __VA_ARGS__)
#define L1_SECTORS(name, basis, ...) COUNTER("l1tex__t_sectors_pipe_lsu_mem_" name, REQUESTS, basis, __VA_ARGS__)
#define L1_LOOKUPS(name, basis, ...) COUNTER("l1tex__t_sectors_pipe_lsu_mem_" name, L1, basis, __VA_ARGS__)
#define L1_TRAFFIC(name, basis, ...) COUNTER("l1tex__m_" name, L1, basis, __VA_ARGS__)
#define L2_REQUESTS(name, ...) COUNTER("lts__t_requests_srcunit_tex" name, L2, OBSERVED, __VA_ARGS__)
#define L2_SECTORS(name, ...) COUNTER("lts__t_sectors_srcunit_tex" name, L2, OBSERVED, __VA_ARGS__)
#define PASSES(name, ...) COUNTER("l1tex__data_pipe_lsu_wavefronts_mem_shared" name, SHARED, OBSERVED, __VA_ARGS__)
#define CONFLICTS(name, ...) COUNTER("l1tex__data_bank_conflicts_pipe_lsu_mem_shared" name, SHARED, OBSERVED, __VA_ARGS__)
#define STALL(name, event) COUNTER("smsp__warps_issue_stalled_" #name, STALLS, HINT, EACH(event))

/* The bytes of a sector; the sectors of a line, and of a warp's request for words. */
#define SECTOR 32.0
#define FOUR 4.0
#define BACKGROUND_SECTORS BETWEEN(0, 1 / SECTOR, BACKGROUND_BYTES)
/* A split L2 also counts a sector in the half that is its home. */
#define AT_HOME(event) BETWEEN(1, 2, event)
/* Before Blackwell, and in its chips for servers. */
#define OLD_DRAM_NAMES "sm_7 sm_8 sm_9 sm_10"

const struct vendor_counter nvidia_counters[] = {
    COUNTER("sm__inst_executed", PIPES, FLOOR, EACH(INSTRUCTIONS)),
    COUNTER("smsp__inst_executed", PIPES, FLOOR, EACH(INSTRUCTIONS)),
    COUNTER("smsp__inst_issued", PIPES, FLOOR, EACH(INSTRUCTIONS)),
    COUNTER("smsp__issue_active", PIPES, FLOOR, EACH(INSTRUCTIONS)),
    OF_LANES("smsp__thread_inst_executed", PIPES, FLOOR, EACH(INSTRUCTIONS)),
    OF_LANES("smsp__thread_inst_executed_pred_on", PIPES, OBSERVED, EACH(INSTRUCTIONS)),
    PIPE("alu", HINT, EACH(SHIFTS), EACH(CONVERSIONS), EACH(ANY_KIND)),
    /* The compiler shares out arithmetic on halves between this pipe and that of matrices. */
    PIPE("fma", HINT, EACH(F32_SUMS), EACH(F32_PRODUCTS), EACH(F32_FMAS), EACH(INTEGER_PRODUCTS),
         MAYBE(F16_FMAS), EACH(ANY_KIND)),
    PIPE("fmaheavy", HINT, MAYBE(F32_SUMS), MAYBE(F32_PRODUCTS), MAYBE(F32_FMAS),
         EACH(INTEGER_PRODUCTS), MAYBE(F16_FMAS), EACH(ANY_KIND)),
    PIPE("fp64", HINT, EACH(F64_SUMS), EACH(F64_PRODUCTS), EACH(F64_FMAS)),
    PIPE("xu", HINT, EACH(SPECIAL_FUNCTIONS)),
    PIPE("adu", HINT, EACH(CONSTANT_LOADS), BETWEEN(0, 12, WARPS)),
    PIPE("lsu", HINT, EACH(LOADS), EACH(STORES), EACH(REDUCTIONS), EACH(ATOMICS), EACH(GENERIC_LOADS),
         EACH(GENERIC_STORES), EACH(LOCAL_LOADS), EACH(LOCAL_STORES), EACH(SHARED_LOADS),
         EACH(SHARED_STORES), EACH(SHARED_ATOMICS), EACH(MATRIX_LOADS), EACH(MATRIX_STORES),
         BETWEEN(1, 8, WARPS)),
    PIPE("tma", HINT, EACH(BULK_COPIES)),

    OPERATION("branch", OBSERVED, EACH(BRANCHES)),
    OPERATION("global_ld", PROGRAM, EACH(LOADS), MAYBE(GENERIC_LOADS), MAYBE(ASYNC_COPIES)),
    OPERATION("global_st", PROGRAM, EACH(STORES), MAYBE(GENERIC_STORES)),
    OPERATION("global_red", OBSERVED, EACH(REDUCTIONS), EACH(WARPS)),
    OPERATION("generic_ld", HINT, EACH(GENERIC_LOADS)),
    OPERATION("generic_st", HINT, EACH(GENERIC_STORES)),
    OPERATION("local_ld", OBSERVED, EACH(LOCAL_LOADS)),
    OPERATION("local_st", OBSERVED, EACH(LOCAL_STORES)),
    OPERATION("ldc", HINT, EACH(CONSTANT_LOADS)),
    OPERATION("shared_ld", PROGRAM, EACH(SHARED_LOADS), MAYBE(MATRIX_LOADS)),
    OPERATION("shared_st", PROGRAM, EACH(SHARED_STORES), MAYBE(MATRIX_STORES)),
    OPERATION("shared_atom", PROGRAM, EACH(SHARED_ATOMICS)),
    OPERATION("ldsm", PROGRAM, EACH(MATRIX_LOADS)),
    OPERATION("shared_stsm", PROGRAM, EACH(MATRIX_STORES)),
    OPERATION("ldgsts", PROGRAM, EACH(ASYNC_COPIES)),
    OPERATION("tma_ld", HINT, EACH(BULK_COPIES)),
    /* These see where a generic pointer leads. */
    PATCHED("global_ld", EACH(LOADS), EACH(GENERIC_LOADS), MAYBE(ASYNC_COPIES)),
    PATCHED("global_st", EACH(STORES), EACH(GENERIC_STORES)),
    PATCHED("global_atom", EACH(ATOMICS)),
    PATCHED("global_red", EACH(REDUCTIONS), EACH(WARPS)),
    PATCHED("local_ld", EACH(LOCAL_LOADS)),
    PATCHED("local_st", EACH(LOCAL_STORES)),
    PATCHED("shared_ld", EACH(SHARED_LOADS), MAYBE(MATRIX_LOADS)),
    PATCHED("shared_st", EACH(SHARED_STORES), MAYBE(MATRIX_STORES)),
    ARITHMETIC("fadd", PROGRAM, EACH(F32_SUMS)),
    ARITHMETIC("fmul", PROGRAM, EACH(F32_PRODUCTS)),
    ARITHMETIC("ffma", PROGRAM, EACH(F32_FMAS)),
    ARITHMETIC("dadd", PROGRAM, EACH(F64_SUMS)),
    ARITHMETIC("dmul", PROGRAM, EACH(F64_PRODUCTS)),
    ARITHMETIC("dfma", PROGRAM, EACH(F64_FMAS)),
    ARITHMETIC("hfma", OBSERVED, EACH(F16_FMAS)),
    ARITHMETIC("fp32", OBSERVED, EACH(F32_SUMS), EACH(F32_PRODUCTS), EACH(F32_FMAS),
               EACH(SPECIAL_FUNCTIONS)),
    ARITHMETIC("fp64", OBSERVED, EACH(F64_SUMS), EACH(F64_PRODUCTS), EACH(F64_FMAS),
               EACH(F64_MATRICES)),
    ARITHMETIC("integer", OBSERVED, EACH(SHIFTS), EACH(INTEGER_PRODUCTS), EACH(INT8_MATRICES),
               EACH(ANY_KIND)),
    ARITHMETIC("conversion", OBSERVED, EACH(CONVERSIONS)),

    COUNTER("smsp__inst_executed_pipe_tensor", MATRICES, HINT, EACH(F16_MATRICES), EACH(BF16_MATRICES),
            EACH(TF32_MATRICES), EACH(INT8_MATRICES), EACH(F64_MATRICES), EACH(WARPGROUP_MATRICES),
            MAYBE(F16_FMAS)),
    COUNTER("smsp__inst_executed_pipe_tensor_op_hmma", MATRICES, HINT, EACH(F16_MATRICES),
            EACH(BF16_MATRICES), EACH(TF32_MATRICES), EACH(WARPGROUP_MATRICES), MAYBE(F16_FMAS)),
    COUNTER("smsp__inst_executed_pipe_tensor_op_imma", MATRICES, HINT, EACH(INT8_MATRICES)),
    COUNTER("smsp__inst_executed_pipe_tensor_op_dmma", MATRICES, HINT, EACH(F64_MATRICES)),
    COUNTER("smsp__inst_executed_pipe_tensor_op_gmma", MATRICES, HINT, EACH(WARPGROUP_MATRICES)),
    MATRIX_OPERATIONS("fp16", F16),
    MATRIX_OPERATIONS("bf16_dst_fp32", BF16),
    MATRIX_OPERATIONS("tf32_dst_fp32", TF32),
    MATRIX_OPERATIONS("fp8", FP8),
    MATRIX_OPERATIONS("int8", INT8),
    MATRIX_OPERATIONS("fp64", F64),

    L1_REQUESTS("global_op_ld", PROGRAM, EACH(LOADS), EACH(GENERIC_LOADS), MAYBE(ASYNC_COPIES)),
    L1_REQUESTS("global_op_st", PROGRAM, EACH(STORES), EACH(GENERIC_STORES)),
    L1_REQUESTS("global_op_red", PROGRAM, EACH(REDUCTIONS), EACH(WARPS)),
    L1_REQUESTS("global_op_atom", PROGRAM, EACH(ATOMICS)),
    L1_REQUESTS("local_op_ld", OBSERVED, EACH(LOCAL_LOADS)),
    L1_REQUESTS("local_op_st", OBSERVED, EACH(LOCAL_STORES)),
    L1_SECTORS("global_op_ld", PROGRAM, EACH(L1_HITS), EACH(L1_MISSES), MAYBE(ASYNC_SECTORS)),
    L1_SECTORS("global_op_st", PROGRAM, EACH(FRESH_SECTORS), EACH(REWRITTEN_SECTORS)),
    L1_SECTORS("global_op_red", PROGRAM, EACH(REDUCED_SECTORS), EACH(WARPS)),
    L1_SECTORS("global_op_atom", PROGRAM, EACH(ATOMIC_SECTORS)),
    L1_SECTORS("local_op_ld", OBSERVED, TIMES(FOUR, LOCAL_LOADS)),
    L1_SECTORS("local_op_st", OBSERVED, TIMES(FOUR, LOCAL_STORES)),
    COUNTER("l1tex__t_bytes_pipe_lsu_mem_global_op_ld", REQUESTS, PROGRAM, TIMES(SECTOR, L1_HITS),
            TIMES(SECTOR, L1_MISSES), BETWEEN(0, SECTOR, ASYNC_SECTORS)),
    COUNTER("l1tex__t_bytes_pipe_lsu_mem_global_op_st", REQUESTS, PROGRAM, TIMES(SECTOR, FRESH_SECTORS),
            TIMES(SECTOR, REWRITTEN_SECTORS)),
    COUNTER("l1tex__t_sectors", REQUESTS, OBSERVED, EACH(L1_HITS), EACH(L1_MISSES), EACH(ASYNC_SECTORS),
            EACH(FRESH_SECTORS), EACH(REWRITTEN_SECTORS), EACH(REDUCED_SECTORS), EACH(ATOMIC_SECTORS),
            TIMES(FOUR, LOCAL_LOADS), TIMES(FOUR, LOCAL_STORES), EACH(WARPS)),
    COUNTER("idc__requests", REQUESTS, HINT, EACH(CONSTANT_LOADS)),

    L1_LOOKUPS("global_op_ld_lookup_hit", OBSERVED, EACH(L1_HITS)),
    L1_LOOKUPS("global_op_ld_lookup_miss", OBSERVED, EACH(L1_MISSES), EACH(ASYNC_SECTORS)),
    L1_LOOKUPS("global_op_st_lookup_hit", HINT, EACH(REWRITTEN_SECTORS)),
    L1_LOOKUPS("global_op_st_lookup_miss", HINT, EACH(FRESH_SECTORS)),
    /* L1 passes every atomic on. */
    L1_LOOKUPS("global_op_red_lookup_miss", HINT, EACH(REDUCED_SECTORS), EACH(WARPS)),
    L1_LOOKUPS("global_op_atom_lookup_miss", HINT, EACH(ATOMIC_SECTORS)),
    L1_LOOKUPS("local_op_ld_lookup_hit", HINT, TIMES(FOUR, LOCAL_LOADS)),
    L1_TRAFFIC("xbar2l1tex_read_bytes", OBSERVED, TIMES(SECTOR, L2_READ_SECTORS), TIMES(SECTOR, ATOMIC_SECTORS)),
    L1_TRAFFIC("xbar2l1tex_read_sectors_mem_lg_op_ld", OBSERVED, EACH(L1_MISSES), EACH(ASYNC_SECTORS),
               BETWEEN(0, FOUR, LOCAL_LOADS)),
    L1_TRAFFIC("xbar2l1tex_read_sectors_mem_global_op_atom", OBSERVED, EACH(ATOMIC_SECTORS)),
    L1_TRAFFIC("xbar2l1tex_read_bytes_mem_global_op_tma_ld", HINT, TIMES(SECTOR, BULK_SECTORS)),
    L1_TRAFFIC("l1tex2xbar_write_sectors_mem_lg_op_st", OBSERVED, EACH(L2_WRITE_SECTORS)),
    L1_TRAFFIC("l1tex2xbar_write_sectors_mem_global_op_red", OBSERVED, EACH(REDUCED_SECTORS), EACH(WARPS)),
    L1_TRAFFIC("l1tex2xbar_write_sectors_mem_global_op_atom", OBSERVED, EACH(ATOMIC_SECTORS)),

    L2_REQUESTS("", EACH(L2_READ_LINES), EACH(L2_WRITE_LINES), EACH(REDUCTIONS), EACH(ATOMICS), EACH(WARPS)),
    L2_REQUESTS("_op_read", EACH(L2_READ_LINES)),
    L2_REQUESTS("_op_write", EACH(L2_WRITE_LINES)),
    L2_REQUESTS("_op_red", EACH(REDUCTIONS), EACH(WARPS)),
    L2_REQUESTS("_op_atom", EACH(ATOMICS)),
    L2_SECTORS("", EACH(L2_READ_SECTORS), EACH(L2_WRITE_SECTORS), EACH(REDUCED_SECTORS),
               EACH(ATOMIC_SECTORS), EACH(WARPS)),
    L2_SECTORS("_op_read", EACH(L2_READ_SECTORS)),
    L2_SECTORS("_op_write", EACH(L2_WRITE_SECTORS)),
    L2_SECTORS("_op_red", EACH(REDUCED_SECTORS), EACH(WARPS)),
    L2_SECTORS("_op_atom", EACH(ATOMIC_SECTORS)),
    L2_SECTORS("_op_read_lookup_hit", EACH(L2_READ_HITS)),
    L2_SECTORS("_op_read_lookup_miss", EACH(L2_READ_MISSES)),
    /* A store of a whole sector needs nothing from DRAM, and may count as a hit. */
    L2_SECTORS("_op_write_lookup_hit", EACH(REWRITTEN_SECTORS), MAYBE(FRESH_SECTORS),
               BETWEEN(0, FOUR, LOCAL_STORES)),
    /* Only an atomic's first step may miss. */
    L2_SECTORS("_op_red_lookup_hit", BETWEEN(0.99, 1, REDUCED_SECTORS), MAYBE(WARPS)),
    L2_SECTORS("_op_atom_lookup_hit", BETWEEN(0.99, 1, ATOMIC_SECTORS)),
    COUNTER("lts__t_sectors_op_read", L2, OBSERVED, EACH(L2_READ_SECTORS), MAYBE(L2_READ_MISSES),
            BACKGROUND_SECTORS),
    COUNTER("lts__t_sectors_op_write", L2, OBSERVED, AT_HOME(L2_WRITE_SECTORS), BACKGROUND_SECTORS),
    COUNTER("lts__t_sectors_op_red", L2, OBSERVED, AT_HOME(REDUCED_SECTORS), AT_HOME(WARPS),
            BACKGROUND_SECTORS),
    COUNTER("lts__t_sectors_op_atom", L2, OBSERVED, AT_HOME(ATOMIC_SECTORS), BACKGROUND_SECTORS),
    /* The profiler's own records pass through L2 too. */
    COUNTER("lts__t_sectors", L2, OBSERVED, EACH(L2_READ_SECTORS), MAYBE(L2_READ_MISSES),
            AT_HOME(L2_WRITE_SECTORS), AT_HOME(REDUCED_SECTORS), AT_HOME(ATOMIC_SECTORS),
            BETWEEN(0, 4 / SECTOR, BACKGROUND_BYTES)),

    ONLY_ON(OLD_DRAM_NAMES, "dram__bytes_read", DRAM, FLOOR, EACH(FETCHED_BYTES), EACH(BACKGROUND_BYTES)),
    ONLY_ON(OLD_DRAM_NAMES, "dram__bytes_write", DRAM, FLOOR, EACH(WRITTEN_BYTES), EACH(BACKGROUND_BYTES)),
    ONLY_ON(OLD_DRAM_NAMES, "dram__sectors_read", DRAM, FLOOR, TIMES(1 / SECTOR, FETCHED_BYTES),
            BACKGROUND_SECTORS),
    ONLY_ON(OLD_DRAM_NAMES, "dram__sectors_write", DRAM, FLOOR, TIMES(1 / SECTOR, WRITTEN_BYTES),
            BACKGROUND_SECTORS),
    ONLY_ON("sm_12", "dram__bytes_op_read", DRAM, FLOOR, EACH(FETCHED_BYTES), EACH(BACKGROUND_BYTES)),
    ONLY_ON("sm_12", "dram__bytes_op_write", DRAM, FLOOR, EACH(WRITTEN_BYTES), EACH(BACKGROUND_BYTES)),
    COUNTER("dram__bytes", DRAM, FLOOR, EACH(FETCHED_BYTES), EACH(WRITTEN_BYTES), TIMES(2, BACKGROUND_BYTES)),

    /* A warp's reductions and barriers take passes too. */
    PASSES("", EACH(LOAD_PASSES), EACH(STORE_PASSES), EACH(ATOMIC_PASSES), BETWEEN(0, 16, WARPS)),
    PASSES("_op_ld", EACH(LOAD_PASSES)),
    PASSES("_op_st", EACH(STORE_PASSES)),
    PASSES("_op_atom", EACH(ATOMIC_PASSES)),
    CONFLICTS("", EACH(LOAD_CONFLICTS), EACH(STORE_CONFLICTS), EACH(ATOMIC_CONFLICTS)),
    CONFLICTS("_op_ld", EACH(LOAD_CONFLICTS)),
    CONFLICTS("_op_st", EACH(STORE_CONFLICTS)),
    CONFLICTS("_op_atom", EACH(ATOMIC_CONFLICTS)),

    COUNTER("sm__ctas_launched", OCCUPANCY, PROGRAM, EACH(BLOCKS)),
    COUNTER("sm__warps_launched", OCCUPANCY, PROGRAM, EACH(WARPS)),
    COUNTER("smsp__warps_launched", OCCUPANCY, PROGRAM, EACH(WARPS)),
    COUNTER("sm__threads_launched", OCCUPANCY, PROGRAM, TIMES(32, WARPS)),
    COUNTER("sm__cycles_active", OCCUPANCY, OBSERVED, EACH(UNIT_CYCLES)),
    COUNTER("smsp__cycles_active", OCCUPANCY, OBSERVED, TIMES(4, UNIT_CYCLES)),
    COUNTER("sm__ctas_active", OCCUPANCY, OBSERVED, EACH(UNIT_CYCLES)),
    COUNTER("sm__warps_active", OCCUPANCY, OBSERVED, EACH(WARP_CYCLES)),
    COUNTER("smsp__warps_active", OCCUPANCY, OBSERVED, EACH(WARP_CYCLES)),

    STALL(selected, INSTRUCTIONS),
    STALL(not_selected, STALL_OTHER_WARP),
    STALL(wait, STALL_RESULT),
    STALL(math_pipe_throttle, STALL_BUSY_PIPE),
    STALL(long_scoreboard, STALL_GLOBAL_LOAD),
    STALL(short_scoreboard, STALL_SHARED_LOAD),
    STALL(lg_throttle, STALL_GLOBAL_QUEUE),
    STALL(mio_throttle, STALL_SHARED_QUEUE),
    STALL(barrier, STALL_BARRIER),
    STALL(membar, STALL_FENCE),
    STALL(sleeping, STALL_SLEEP),
    {.name = NULL},
};
/* clang-format on */
