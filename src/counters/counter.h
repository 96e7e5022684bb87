/* The vendor-neutral counters that plans predict. One row defines each. */
#ifndef GPUGAUGE_COUNTERS_COUNTER_H
#define GPUGAUGE_COUNTERS_COUNTER_H

#include <stdbool.h>

/* Why a prediction should hold. */
enum basis {
    BASIS_PROGRAM,  /* it follows from the program and the instruction set */
    BASIS_OBSERVED, /* it was seen on certain chips */
    BASIS_HINT,     /* likewise, and a chip that ignores the hint may count nothing at all */
    BASIS_FLOOR,    /* its lower bound follows from the program, and its upper one was seen */
    BASIS_USER,     /* it was given with --counter */
    BASIS_COUNT,
};

enum { MAX_TERMS = 6 };

/* The weighted sum of a vendor's counters, divided by the counter `per` if there is one. */
struct formula {
    struct term {
        const char *name; /* NULL ends the list */
        double weight;
    } terms[MAX_TERMS];
    const char *per;
};

struct counter_info {
    const char *name;
    enum basis basis; /* of its predictions, unless a plan gives another */
    /* Another process changes caches, traffic and waits, but adds none of our instructions. */
    bool neighbours_disturb;
    bool needs_time;       /* so the emulator lacks it */
    struct formula nvidia; /* as CUPTI and ncu spell it, from Volta on */
    struct formula amd;    /* as rocprofv3 does; map_amd.c has those that depend on the target */
};

#define ONE_TERM(name) .terms = {{name, 1}}
#define TWO_TERMS(first, second) .terms = {{first, 1}, {second, 1}}

/* gpugauge(7) says what each one counts. */
/* clang-format off */
#define COUNTERS(ROW) \
    ROW(COUNTER_L1_HITS, .name = "l1_hits", .basis = BASIS_OBSERVED, .neighbours_disturb = true, \
        .nvidia = {ONE_TERM("l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum")}) \
    ROW(COUNTER_L1_MISSES, .name = "l1_misses", .basis = BASIS_OBSERVED, \
        .neighbours_disturb = true, \
        .nvidia = {ONE_TERM("l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_miss.sum")}) \
    ROW(COUNTER_L2_HITS, .name = "l2_hits", .basis = BASIS_OBSERVED, .neighbours_disturb = true, \
        .nvidia = {ONE_TERM("lts__t_sectors_srcunit_tex_op_read_lookup_hit.sum")}) \
    ROW(COUNTER_L2_MISSES, .name = "l2_misses", .basis = BASIS_OBSERVED, \
        .neighbours_disturb = true, \
        .nvidia = {ONE_TERM("lts__t_sectors_srcunit_tex_op_read_lookup_miss.sum")}) \
    ROW(COUNTER_DRAM_READ_BYTES, .name = "dram_read_bytes", .basis = BASIS_OBSERVED, \
        .neighbours_disturb = true, .nvidia = {ONE_TERM("dram__bytes_read.sum")}) \
    ROW(COUNTER_DRAM_WRITE_BYTES, .name = "dram_write_bytes", .basis = BASIS_OBSERVED, \
        .neighbours_disturb = true, .nvidia = {ONE_TERM("dram__bytes_write.sum")}) \
    ROW(COUNTER_SECTORS_PER_LOAD, .name = "sectors_per_load", .basis = BASIS_PROGRAM, \
        .nvidia = {ONE_TERM("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"), \
                   .per = "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"}) \
    ROW(COUNTER_SECTORS_PER_STORE, .name = "sectors_per_store", .basis = BASIS_PROGRAM, \
        .nvidia = {ONE_TERM("l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"), \
                   .per = "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"}) \
    ROW(COUNTER_SECTORS_PER_ATOMIC, .name = "sectors_per_atomic", .basis = BASIS_PROGRAM, \
        .nvidia = {ONE_TERM("l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum"), \
                   .per = "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum"}) \
    ROW(COUNTER_ATOMIC_REQUESTS, .name = "atomic_requests", .basis = BASIS_PROGRAM, \
        .nvidia = {ONE_TERM("l1tex__t_requests_pipe_lsu_mem_global_op_red.sum")}) \
    ROW(COUNTER_ATOMIC_ATTEMPTS, .name = "atomic_attempts", .basis = BASIS_OBSERVED, \
        .nvidia = {TWO_TERMS("smsp__inst_executed_op_shared_atom.sum", \
                             "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum")}) \
    ROW(COUNTER_SHARED_REQUESTS, .name = "shared_requests", .basis = BASIS_PROGRAM, \
        .nvidia = {TWO_TERMS("smsp__inst_executed_op_shared_ld.sum", \
                             "smsp__inst_executed_op_shared_st.sum")}, \
        .amd = {ONE_TERM("SQ_INSTS_LDS")}) \
    ROW(COUNTER_BANK_CONFLICTS, .name = "bank_conflicts", .basis = BASIS_OBSERVED, \
        .nvidia = {TWO_TERMS("l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum", \
                             "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum")}) \
    ROW(COUNTER_SHARED_PASSES, .name = "shared_passes", .basis = BASIS_OBSERVED, \
        .nvidia = {TWO_TERMS("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", \
                             "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum")}) \
    ROW(COUNTER_MATRIX_LOADS, .name = "matrix_loads", .basis = BASIS_PROGRAM, \
        .nvidia = {ONE_TERM("smsp__inst_executed_op_ldsm.sum")}) \
    ROW(COUNTER_PASSES_PER_SHARED_ATOMIC, .name = "passes_per_atomic", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum"), \
                   .per = "smsp__inst_executed_op_shared_atom.sum"}) \
    ROW(COUNTER_STALL_CYCLES_PER_LOAD, .name = "stall_cycles_per_load", .basis = BASIS_OBSERVED, \
        .neighbours_disturb = true, .needs_time = true, \
        .nvidia = {ONE_TERM("smsp__warps_issue_stalled_long_scoreboard.sum"), \
                   .per = "smsp__inst_executed_op_global_ld.sum"}) \
    ROW(COUNTER_BARRIER_STALL_SHARE, .name = "barrier_stall_share", .basis = BASIS_OBSERVED, \
        .neighbours_disturb = true, .needs_time = true, \
        .nvidia = {ONE_TERM("smsp__warps_issue_stalled_barrier.sum"), \
                   .per = "smsp__warps_active.sum"}) \
    ROW(COUNTER_RESIDENT_WARPS, .name = "resident_warps", .basis = BASIS_OBSERVED, \
        .neighbours_disturb = true, .needs_time = true, \
        .nvidia = {ONE_TERM("sm__warps_active.sum"), .per = "sm__cycles_active.sum"}) \
    ROW(COUNTER_WAITS_PER_LOAD, .name = "waits_per_load", .basis = BASIS_PROGRAM) \
    ROW(COUNTER_BARRIERS, .name = "barriers", .basis = BASIS_PROGRAM) \
    ROW(COUNTER_INSTRUCTIONS, .name = "instructions", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__inst_executed.sum")}) \
    ROW(COUNTER_MATRIX_INSTRUCTIONS, .name = "matrix_instructions", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_tensor.sum")}) \
    ROW(COUNTER_VECTOR_INSTRUCTIONS, .name = "vector_instructions", .basis = BASIS_OBSERVED, \
        .nvidia = {TWO_TERMS("smsp__inst_executed_pipe_alu.sum", \
                             "smsp__inst_executed_pipe_fma.sum")}, \
        .amd = {ONE_TERM("SQ_INSTS_VALU")}) \
    ROW(COUNTER_SCALAR_INSTRUCTIONS, .name = "scalar_instructions", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_uniform.sum")}, \
        .amd = {ONE_TERM("SQ_INSTS_SALU")}) \
    ROW(COUNTER_ALU_INSTRUCTIONS, .name = "alu_instructions", .basis = BASIS_HINT, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_alu.sum")}) \
    ROW(COUNTER_FMA_INSTRUCTIONS, .name = "fma_instructions", .basis = BASIS_HINT, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_fma.sum")}) \
    ROW(COUNTER_FP16_INSTRUCTIONS, .name = "fp16_instructions", .basis = BASIS_HINT, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_fp16.sum")}) \
    ROW(COUNTER_FP64_INSTRUCTIONS, .name = "fp64_instructions", .basis = BASIS_HINT, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_fp64.sum")}) \
    ROW(COUNTER_XU_INSTRUCTIONS, .name = "xu_instructions", .basis = BASIS_HINT, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_xu.sum")}) \
    ROW(COUNTER_LSU_INSTRUCTIONS, .name = "lsu_instructions", .basis = BASIS_HINT, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_lsu.sum")}) \
    ROW(COUNTER_ADU_INSTRUCTIONS, .name = "adu_instructions", .basis = BASIS_HINT, \
        .nvidia = {ONE_TERM("smsp__inst_executed_pipe_adu.sum")}) \
    ROW(COUNTER_BRANCHES, .name = "branches", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__inst_executed_op_branch.sum")}) \
    ROW(COUNTER_ACTIVE_LANES, .name = "active_lanes", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__thread_inst_executed.sum"), .per = "smsp__inst_executed.sum"}, \
        .amd = {ONE_TERM("SQ_THREAD_CYCLES_VALU"), .per = "SQ_ACTIVE_INST_VALU"}) \
    ROW(COUNTER_CONSTANT_LOADS, .name = "constant_loads", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__inst_executed_op_ldc.sum")}, \
        .amd = {ONE_TERM("SQ_INSTS_SMEM")}) \
    ROW(COUNTER_CONSTANT_PASSES, .name = "constant_passes", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("idc__requests.sum")}) \
    ROW(COUNTER_LOCAL_LOADS, .name = "local_loads", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__inst_executed_op_local_ld.sum")}) \
    ROW(COUNTER_LOCAL_STORES, .name = "local_stores", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("smsp__inst_executed_op_local_st.sum")}) \
    ROW(COUNTER_LOCAL_LOAD_SECTORS, .name = "local_load_sectors", .basis = BASIS_OBSERVED, \
        .nvidia = {ONE_TERM("l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum")}) \
    ROW(COUNTER_VECTOR_LOADS, .name = "vector_loads", .basis = BASIS_OBSERVED) \
    ROW(COUNTER_VECTOR_STORES, .name = "vector_stores", .basis = BASIS_OBSERVED) \
    ROW(COUNTER_WARPS, .name = "warps", .basis = BASIS_PROGRAM, .neighbours_disturb = true, \
        .nvidia = {ONE_TERM("sm__warps_launched.sum")}, .amd = {ONE_TERM("SQ_WAVES")})
/* clang-format on */

#define COUNTER_CONSTANT(constant, ...) constant,
enum counter { COUNTERS(COUNTER_CONSTANT) COUNTER_COUNT };

extern const struct counter_info counter_infos[COUNTER_COUNT];
extern const char *const basis_names[BASIS_COUNT];

/* Leaves COUNTER_COUNT for a name that is none of these. */
bool counter_by_name(const char *name, enum counter *counter);

#endif
