#!/bin/sh
# A result records what was asked and how it was judged, so that no reader has to guess.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

command -v jq >/dev/null || skip "jq is missing"
program gpugauge export --format=csv "$GPUGAUGE_SOURCE/tests/analysis/data/h200-a.json" >out 2>err ||
    skip "built without Jansson"

field() {
    jq -c "$2" "$1"
}

# An option that is given with its default changes nothing.
while read -r name default others; do
    # shellcheck disable=SC2086 # several options
    set -- "bench-$name" --samples=6 --warmups=0 --counters=off --quiet $others
    play single 0 "$@" --output=plain.json
    play single 0 "$@" "$default" --output=given.json
    same "$(field given.json '[.results[].parameters]')" "$(field plain.json '[.results[].parameters]')"
    expect 0 gpugauge compare plain.json given.json
    lacks out "new:"
    # Earlier releases recorded it only if it was given.
    option=${default%=*}
    jq "del(.results[] | .swept, .parameters.${option#--})" plain.json >earlier.json
    expect 0 gpugauge compare earlier.json given.json
    lacks out "new:"
done <<'END'
compute --work=types
random-access --width=4 --size=64KiB --op=read
latency --l1=use --size=4KiB
host-link --measure=bandwidth --size=64KiB
END

play single 0 bench-bank-conflicts --stride=1,2 --rounds=1 --samples=1 --quiet --output=sweep.json
same "$(field sweep.json '[.results[].swept]')" '[["stride"],["stride"]]'
same "$(field sweep.json .context.gpus)" '{"asked":"0","found":1}'

# Half of a host's GPUs drop off its bus.
mkdir checks
play gpus=4 0 gpugauge check --duration=0.02 --output=4.json
same "$(field 4.json .context.gpus)" '{"asked":"all","found":4}'
jq '.context.date = "2020-01-01T00:00:00Z"' 4.json >checks/earlier.json
play gpus=2 0 gpugauge check --duration=0.02 --output=2.json
jq '.context.date = "2020-01-01T00:01:00Z"' 2.json >checks/later.json
expect 4 gpugauge fleet checks
same "$(grep -c "is missing from the latest run" out)" 2
# A job that sees only two of them says nothing about the others.
(
    export CUDA_VISIBLE_DEVICES=0,1
    play gpus=2 0 gpugauge check --duration=0.02 --output=masked.json
)
jq '.context.date = "2020-01-01T00:01:00Z"' masked.json >checks/later.json
expect 0 gpugauge fleet checks

# DRAM under its floor fails once, in the run, and every reader repeats that.
stream pins 1 --output=slow.json
holds err "failed: DRAM share of the pins: 0.3%, expected at least 65.0%"
same "$(field slow.json '.results[0] | [.status, .findings[0].too_slow]')" '["failed",true]'
jq 'del(.results[] | .swept, .findings, .reason) | .results[].status = "ok"' slow.json >slow-earlier.json
for file in slow.json slow-earlier.json; do
    expect 0 gpugauge export --format=prometheus $file
    same "$(grep -c '^gpugauge_result_status.*status="failed".* 1$' out)" 1
    expect 1 gpugauge fleet $file
    holds out "1 slow"
    expect 1 gpugauge compare $file $file
    expect 0 gpugauge report --output=page.html $file
    holds page.html "DRAM share of the pins"
done

# A GPU that the driver had lost, and could not name, is back.
play "gpus=1 vanished" 1 gpugauge check --duration=0.02 --output=lost.json
jq '.context.date = "2020-01-01T00:00:00Z"' lost.json >checks/earlier.json
for case in 1:1 2:0; do
    jq '.context.date = "2020-01-01T00:01:00Z" | .context.gpus.found = '"${case%:*}"'
        | .results |= map(select(.device.index < '"${case%:*}"'))' 2.json >checks/later.json
    expect 0 gpugauge export --format=prometheus checks/*.json
    same "$(grep -c '^gpugauge_result_status.*status="failed".* 1$' out || true)" "${case#*:}"
done
expect 4 gpugauge fleet checks
holds out "2 GPUs in 2 files: 0 slow, 0 failed"
