#!/bin/sh
# `gpugauge validate` from its command line to its verdicts: on the emulator's own counters, and on
# GPUs that pass for MI210s, under a stand-in for rocprofv3.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

emulated() {
    emulated_status=$1
    shift
    GPUGAUGE_MODULE_DIR=$GPUGAUGE_BIN/modules expect "$emulated_status" gpugauge validate \
        --backend=emulator "$@"
}

# The model counts what the kernels do, and knows nothing of their census.
for device in sm_90 gfx950 gfx1100; do
    emulated 0 --device=$device
    holds out "Counters: 14 right."
done
holds out "nothing was measured"
fits_terminal out
between "$(wc -l <out)" 5 24

emulated 0 ' L1_hits, l2_*' --format=csv
same "$(cells subject figure=finding name=right)" "l1_hits l2_hits l2_misses"
emulated 4 l1_hits l1_hits.avg
holds out "l1_hits.avg is not covered"
emulated 2 'a;b'
emulated 2 --device=all
emulated 2 --format=junit --output=-
emulated 3 --profiler=ncu
holds err "ncu cannot see the emulator"

play refused 3 gpugauge validate --format=junit dram__bytes_read
holds err "the driver allows only root to read them"
holds out '<error message="the counters were not read'
lacks out "<failure"
play unknown 77 gpugauge validate
play "" 3 gpugauge validate --profiler=rocprofv3
holds err "use --profiler=ncu"
play "turing nodram" 4 gpugauge validate dram__bytes_read sm__warps_launched
holds out "dram__bytes_read.sum is absent"
play "turing nodram" 0 gpugauge validate 'dram__*' sm__warps_launched
play nodram 3 gpugauge validate 'dram__*' sm__warps_launched
holds out "this chip has it, so use a newer profiler"
play "turing nodram" 3 gpugauge validate 'dram__*' --known-failure=dram__bytes
holds err "the profiler gave none of these counters"
play "turing stuck" 4 gpugauge validate smsp__inst_executed_pipe_alu sm__warps_launched \
    --known-failure=sm__warps_launched
holds out "smsp__inst_executed_pipe_alu.sum is different"
play "turing stuck" 4 gpugauge validate '*pipe_alu'
holds err "none of these counters could be shown right or wrong"
play "" 2 gpugauge validate --profile --profiler=rocprofv3
play "stumble=30 doubled" 1 gpugauge validate smsp__inst_executed_op_local_st
holds out "too high by a factor of 2"
holds err "the launch crashed"
play miscount=3 1 gpugauge validate sm__warps_launched
holds err "wrong output from events_convert"
lacks out "is wrong"

# Only what a display can change is read again.
play glitch=1 0 gpugauge validate l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit \
    --known-failure=none
holds out "agreed only when read again"
play glitch=1 1 gpugauge validate smsp__inst_executed_op_local_st
holds out "too high by a factor of 2"
play "glitch=1 lodger" 0 gpugauge validate smsp__inst_executed_op_local_st
play "doubled lodger" 1 gpugauge validate smsp__inst_executed_op_local_st

command -v jq >/dev/null || skip "jq is missing"
[ -z "${GPUGAUGE_RUNNER:-}" ] || skip "the program cannot start itself under $GPUGAUGE_RUNNER"
! command -v rocprofv3 >/dev/null || skip "a real rocprofv3 would be found first"
mkdir -p rocm/bin
export ROCM_PATH="$PWD/rocm" ROCPROF=right WRONG='' BY=1

instinct() {
    instinct_status=$1
    shift
    rm -f passes
    play instinct "$instinct_status" gpugauge validate --profiler=rocprofv3 "$@"
}

instinct 3 SQ_WAVES
! grep -q 'libjansson\|libcsv' err || skip "built without Jansson or libcsv"
holds err "install rocprofiler-sdk"
cp "$GPUGAUGE_SOURCE/tests/amd/fake_rocprofv3.sh" rocm/bin/rocprofv3
chmod +x rocm/bin/rocprofv3
ROCPROF=old
instinct 3 SQ_WAVES
holds err "too old"
ROCPROF=right

instinct 0 'SQ_INSTS_VALU_???_F??' 'TCC_[HMRW]*' --output=saved.json
holds out "None has been seen on AMD hardware"
same "$(wc -l <passes)" 2
same "$(jq -r '[.results[].findings[]? | .name] | unique[]' saved.json)" \
    "right smallest error shown"
expect 0 gpugauge report saved.json
holds out SQ_INSTS_VALU_FMA_F32
holds out "Counters: "

WRONG=SQ_INSTS_LDS BY=64
instinct 1 SQ_WAVES SQ_INSTS_LDS --format=junit
holds out 'tests="3" failures="1" errors="0" skipped="1"'
holds out 'name="SQ_INSTS_LDS"> <failure message="wrong: too high by a factor of 64'
holds err "SQ_INSTS_LDS is wrong"
instinct 0 SQ_WAVES SQ_INSTS_LDS --known-failure=sq_insts_lds,SQ_WAVES
holds out "Known failures: 1. Named as known failures, but right: 1."

WRONG=FETCH_SIZE BY=0.5
instinct 1 FETCH_SIZE
same "$(wc -l <passes)" 3

# The commands of --profile lead to the same verdicts, however often their result is judged.
BY=0
instinct 0 FETCH_SIZE SQ_WAVES --profile
sed -n '/^  rocprofv3 /,$p' out >commands
! PATH=$ROCM_PATH/bin:$GPUGAUGE_BIN:$PATH sh -e commands >out 2>err || fail "judge passed"
holds out "FETCH_SIZE is dead"
expect 0 gpugauge judge profile.json profile/*.csv --known-failure=FETCH_SIZE --output=judged.json
expect 1 gpugauge judge judged.json profile/*.csv --format=json
same "$(jq -r '.results[].findings[]? | select(.verdict) | .subject + "=" + .name' out | sort)" \
    "FETCH_SIZE=dead SQ_WAVES=right"
grep -v FETCH_SIZE profile/pass1_counter_collection.csv >part.csv
expect 4 gpugauge judge profile.json part.csv
holds out "FETCH_SIZE is not judged: the profiler did not collect it"
expect 0 gpugauge judge profile.json part.csv --known-failure=FETCH_SIZE
grep -v events_rsqrt profile/pass1_counter_collection.csv >part.csv
expect 4 gpugauge judge profile.json part.csv --known-failure=FETCH_SIZE
holds out "SQ_WAVES is not judged: the profile has no launch of events_rsqrt"

BY=1
instinct 0 SQ_WAVES SQ_WAVE --profile
sed -n '/^  rocprofv3 /,$p' out >commands
! PATH=$ROCM_PATH/bin:$GPUGAUGE_BIN:$PATH sh -e commands >out 2>err || fail "judge passed"
holds out "SQ_WAVE is not covered"
