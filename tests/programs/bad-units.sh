#!/bin/sh
# bench-compute names a compute unit that is wrong or slow; see tests/backends/bad_units.cu.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

play "" 0 bench-compute --variant=int32 --cycles=32Ki --samples=3 --format=csv
same "$(cells value unit=ratio) $(cells value verdict=pass)" "1 2 1"

export EMULATOR="$GPUGAUGE_BIN/tests/backends/bad-units/emulator.so"

# finds VARIANT CYCLES-OF-TWO-LAPS CYCLES-OF-FOUR
finds() {
    play "" 1 bench-compute "--variant=$1" "--cycles=$2" --samples=3 --format=csv
    same "$(cells subject verdict=fail) $(cells name verdict=fail)" "SM 1 time"
    same "$(cells value verdict=fail | awk '{ printf "%.2f", $1 }') $(cells verified | uniq)" "1.20 true"
    holds err "SM 1"
    play "" 1 bench-compute "--variant=$1" "--cycles=$3" --format=csv
    same "$(cells subject verdict=fail) $(cells name verdict=fail)" "SM 1 result"
    holds err "wrong output from"
    no_figure
}

finds int32 32Ki 64Ki
finds matrix-fp8 4Ki 12Ki

# Too little evidence, or a neighbour, never makes a unit slow.
play "" 0 bench-compute --variant=matrix-fp8 --cycles=4Ki --samples=1 --warmups=0
holds out "not judged"
play picoseconds=50000000 0 bench-compute --variant=matrix-fp8 --cycles=4Ki --samples=3
holds out "not judged"
play hidden 4 bench-compute --variant=matrix-fp8 --cycles=4Ki --max-time=0.01
lacks out "SM 1"

# An error in the last bit of one sum survives the lap's rounding.
export GPUGAUGE_MODULE_DIR="${EMULATOR%/*}"
for options in "fp64 --cycles=64Ki" "fp32 --cycles=64Ki" "fp16 --cycles=16Ki"; do
    # shellcheck disable=SC2086
    expect 1 bench-compute --backend=emulator --variant=$options
    holds err "on SM 1;"
done
expect 1 bench-compute --backend=emulator --device=gfx942 --variant=matrix-int8 --cycles=32Ki
holds err "on CU 0.0.0.1;"
