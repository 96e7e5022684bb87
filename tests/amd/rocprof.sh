#!/bin/sh
# On an AMD GPU, --counters=require runs rocprofv3, and keeps the times of a run without it.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

# instinct STATUS ARG...: on two GPUs that pass for MI210s.
instinct() {
    banks instinct "$@" --block=64
}

instinct 0 --samples=1
holds out "--counters=require"

command -v jq >/dev/null || skip "jq is missing"
[ -z "${GPUGAUGE_RUNNER:-}" ] || skip "the program cannot start itself under $GPUGAUGE_RUNNER"
! command -v rocprofv3 >/dev/null || skip "a real rocprofv3 would be found first"
mkdir -p "ro cm/bin" temporary
export ROCM_PATH="$PWD/ro cm" TMPDIR="$PWD/temporary"

instinct 3 --samples=1 --counters=require
! grep -q 'libjansson\|libcsv' err || skip "built without Jansson or libcsv"
holds err "neither in PATH nor at $ROCM_PATH/bin/rocprofv3; install rocprofiler-sdk of ROCm 6.3"
cp "$GPUGAUGE_SOURCE/tests/amd/fake_rocprofv3.sh" "$ROCM_PATH/bin/rocprofv3"
chmod +x "$ROCM_PATH/bin/rocprofv3"

# counted BEHAVIOUR STATUS ARG...
counted() {
    export ROCPROF="$1"
    counted_status=$2
    shift 2
    rm -f passes
    instinct "$counted_status" --samples=1 --format=csv --counters=require "$@"
    same "$(ls -A temporary)" ""
}

counted right 0 --device=all --stride=2,32 --output=saved.json
same "$(cells value figure=effect)" "4 4 4 4"
same "$(cells value figure=bank_conflicts)" "$(cells expected figure=bank_conflicts | xargs)"
same "$(cells verdict unit=counter | sort -u)" agrees
same "$(jq -r '[.. | .source? // empty] | unique[]' saved.json)" rocprofv3
same "$(jq -r '.results[].device.uuid' saved.json)" "GPU-abc0 GPU-abc0 GPU-abc1 GPU-abc1"
same "$(wc -l <passes)" 2

# A counter whose needs are unknown gets a pass to itself.
counted right 0 --counters=auto --counter=GPUBusy --format=table
holds out "GPUBusy = 1,000"
holds out agrees
same "$(wc -l <passes)" 2
play instinct 0 gpugauge run --samples=1 --counters=require --format=csv -- bank-conflicts coalescing
same "$(cells verdict figure=bank_conflicts | sort -u)" agrees

counted right 0 --counters=auto --counter=GRBM_COUNT=1000
counted right 1 --counters=auto --counter=GRBM_COUNT=500
holds err "GRBM_COUNT of provoked is 1,000 instead of 500, which is too high by a factor of 2"

counted glitch 0
counted doubled 1
holds err "the counters contradict the prediction"
same "$(wc -l <passes)" 3
counted corrupt 1
holds err "under rocprofv3, the output is wrong"
no_figure

counted old 3
holds err "too old to have --pmc; install rocprofiler-sdk of ROCm 6.3 or later"
same "$(cells value figure=effect)" 4
counted broken 3
holds err "saying 'rocprofv3: error: no agent supports counters'"
counted silent 3
holds err "rocprofv3 wrote no counters"
counted slow 143
same "$(cells value figure=effect)" 4

# The commands that --profile prints work too, and only the last of them prints anything.
ROCPROF=right
instinct 0 --profile --counter=GRBM_COUNT
holds out "ROCm 6.3 or later"
sed -n '/^  rocprofv3 /,$p' out >commands
PATH=$ROCM_PATH/bin:$GPUGAUGE_BIN:$PATH sh -e commands >out 2>err
same "$(grep -c 'bank-conflicts on' out)" 1
lacks out rocprofv3
