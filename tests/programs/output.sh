#!/bin/sh
# No signal, redirection or slip in the command line loses a result.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

# stopped SCRIPT ARG...: each of two GPUs has two points, of two launches each.
stopped() {
    rm -f ./*.csv
    stopped_script=$1
    shift
    banks "$stopped_script" 143 --device=all --stride=2,4 --warmups=0 --samples=1 --quiet "$@"
}
points_in() {
    cp "$1" out
    cells uuid figure=effect
}

# timeout(1) sends its signal twice.
stopped timeout=3 --output=saved.csv
same "$(points_in saved.csv)" GPU-abc0

# A GPU that hangs does not take the finished ones with it.
stopped hang=5 --output=%d.csv
same "$(points_in GPU-abc0.csv)" "GPU-abc0 GPU-abc0"
stopped hang=5 --output=%t.csv
same "$(points_in ./*.csv)" "GPU-abc0 GPU-abc0"
stopped timeout=7 --output=%t.csv
same "$(echo ./*.csv | wc -w)" 1
same "$(points_in ./*.csv)" "GPU-abc0 GPU-abc0 GPU-abc1"

# A cause that stops every benchmark is told once.
play dead 3 gpugauge run
same "$(grep -c 'off the bus' err) $(grep -c 'off the bus' out)" "1 1"
holds err "benchmarks on Scripted 0: error"

# The summary is followed by all that the tables would have warned of.
two() {
    play "$@" gpugauge run coalescing bank-conflicts --warmups=0 --samples=1
}
two "corrupt=1 refused capped" 1
lacks out "coalescing on"
holds out "coalescing: failed: wrong output"
holds out "power cap"
same "$(grep -c '^No counters' out)" 1
fits_terminal out
play idle 0 gpugauge run coalescing bank-conflicts --warmups=0 --samples=1 --counters=off --verbose
same "$(sed -n 's/ on Scripted 0.*//p' out)" "coalescing bank-conflicts Summary"
same "$(cat err)" ""
if script -qec true /dev/null >out 2>err; then
    script -qec "${GPUGAUGE_RUNNER:-} '$GPUGAUGE_BIN/gpugauge' run coalescing bank-conflicts \
        --samples=1 --counters=off >summary" /dev/null >out </dev/null
    holds out "[2/2] bank-conflicts on Scripted 0"
    lacks summary "[2/2]"
else
    leave_out "progress on a terminal, since script cannot make one"
fi

# The options fit a wave of 32 lanes, but not one of 64.
emulated() {
    emulated_status=$1
    shift
    GPUGAUGE_MODULE_DIR=$GPUGAUGE_BIN/modules expect "$emulated_status" bench-bank-conflicts \
        --backend=emulator --rounds=1 --block=32 "$@"
}
emulated 2 --device=gfx90a,gfx1100 --output=saved.csv
holds err "on emulated gfx90a: error: --block"
cp saved.csv out
same "$(cells status | uniq)" "error ok"
emulated 2 --device=gfx90a,gfx942 --output=saved.csv
cp saved.csv out
same "$(cells status | uniq)" "error ok"

emulated 0 --output=- --format=csv
same "$(grep -c ',figure,' out)" 1
[ ! -e ./- ] || fail "'-' became a file"

command -v jq >/dev/null || skip "jq is missing"
if ! program gpugauge export --format=csv "$GPUGAUGE_SOURCE/examples/result.json" >out 2>err; then
    holds err jansson
    skip "built without Jansson"
fi

stopped timeout=7 --output=%d.json
same "$(jq -c '[.context.interrupted // false, (.results | length)]' GPU-abc?.json)" \
    "[false,2] [true,1]"
stopped hang=5 --output=all.json
same "$(jq .context.interrupted all.json)" true
banks idle 0 --device=all --samples=1 --output=all.json
same "$(jq '.context.interrupted // false' all.json)" false

# A log keeps what it had, and gets the results once, without a table.
small() {
    program bench-bank-conflicts --rounds=1 --blocks=2 --block=32 --samples=1 --device=all "$@"
}
echo '"earlier"' >log
{
    small --output=/dev/stdout
    small --output=-
    { small --output=/dev/stderr --quiet >table; } 2>&1
    small --output=/dev/fd/3 3>&1 >table
    echo '"later"'
} >>log
same "$(jq -r '.format? // .' log)" "earlier gpugauge gpugauge gpugauge gpugauge later"
echo earlier >log
program gpugauge export --format=csv --output=/dev/stdout all.json >>log
program gpugauge export --format=csv --output=- all.json >>log
same "$(grep -c '^earlier$\|,figure,' log)" 3

# After --output, the first match of a wildcard is the file to write.
mkdir results
jq -S . all.json >results/a.json
cp all.json results/b.json
cp results/a.json kept
for command in report "export --format=csv" "export --format=gbench"; do
    # shellcheck disable=SC2086
    expect 2 gpugauge $command --output results/*.json
    holds err "would replace the result file 'results/a.json'"
    cmp results/a.json kept
    for _ in first again; do
        # shellcheck disable=SC2086
        expect 0 gpugauge $command --output own.json results/*.json
    done
done
