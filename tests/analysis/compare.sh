#!/bin/sh
# compare fails on what got worse, and passes only on measured figures.
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

# against STATUS FILTER [OPTION...]: the example is OLD, and NEW is made from it.
against() {
    against_status=$1
    edit "$2" >new.json
    shift 2
    expect "$against_status" gpugauge compare "$example" new.json "$@"
}

against 0 '.results |= reverse | .results[].device.driver = "999.1"'
holds out "-> 999.1"
holds out "No regression"
against 0 . --quiet
[ ! -s out ] || fail "--quiet prints on a pass"

for benchmark in $(jq -r '[.results[].benchmark] | unique[]' "$example"); do
    against 1 "of(\"$benchmark\") |= slower(1.05)" --quiet
    [ "$(awk '/SLOWER/ { print $1 }' out | sort -u)" = "$benchmark" ] || fail "$(cat out)"
done
against 0 '.results[] |= slower(1.024)'
holds out "threshold of 2.5%"
against 1 'of("bank-conflicts") |= slower(1.026)'
against 1 '.results[] |= slower(1.02)' --threshold=1
against 0 '.results[] |= slower(1.05)' --threshold=6%
against 0 'of("bank-conflicts") |= slower(0.8)'
holds out "-20.0%"
holds out "2 faster"
against 2 . --threshold=-1

# Each figure has one line with all that is said of it, however long its label is.
long=a-variant-whose-name-alone-takes-most-of-a-line-of-a-terminal
edit "of(\"random-access\").variants[0].name = \"$long\"" >old.json
edit "of(\"random-access\") |= (.variants[0].name = \"$long\" | slower(2))" >new.json
expect 1 gpugauge compare old.json new.json
same "$(grep -c "$long" out)" 1
grep -q "^random-access $long .* -50.0%  *SLOWER .*[0-9]\$" out || fail "$(cat out)"
grep -v "$long" out >others
fits_terminal others

# A lower clock leaves the bytes per cycle as they were.
against 1 'of("bank-conflicts").variants[] |= (.clock *= 0.8 | .metrics.time |= ((.median, .low, .high) /= 0.8))'
# One variant at a higher clock is not the clock of the run.
edit '.results[].variants[].clock = 2e9' >old.json
jq '.results[].variants[].clock = 1.98e9 | .results[0].variants[0].clock = 2.03e9' old.json >new.json
expect 0 gpugauge compare old.json new.json
holds out "clock: 2,000 MHz -> 1,980 MHz"
# A lower clock leaves a latency in cycles as it was, too.
edit '.results = [of("latency")]' >old.json
jq '.results[].variants[].clock /= 2' old.json >new.json
expect 1 gpugauge compare old.json new.json
lacks out unchanged
holds out "+100.0% SLOWER"

# The launches of bench-cluster end with a second wave, whose time varies on a healthy GPU.
jq '.results |= map(select(.benchmark == "cluster"))' "$GPUGAUGE_SOURCE/examples/result.json" >old.json
jq '.results[].variants[].metrics.time |= {median: (.median * 1.3)}' old.json >new.json
expect 0 gpugauge compare old.json new.json
# With 128 bytes in each cycle, an SM reads 256 GB/s at 2 GHz, and 192 at 1.5 GHz.
jq '.results |= [map(select(.parameters.measure == "bandwidth"))[0]
    | .variants |= [.[0] | .clock = 2e9 | .metrics.bytes_per_cycle = {median: 128}]]' old.json >fast.json
jq '.results[].variants[].clock = 1.5e9' fast.json >slow.json
expect 1 gpugauge compare fast.json slow.json
holds out "256 192 GB/s -25.0% SLOWER"

# What an interrupted run never reached is not judged.
edit '.context.interrupted = true | .results = .results[:1]' >old.json
edit '.results[1:][] |= slower(1.1)' >new.json
expect 4 gpugauge compare old.json new.json
holds out "OLD: the run was interrupted"
against 4 '.context.interrupted = true'

against 4 'of("cache-miss") |= (slower(1.05) | .variants[].metrics[] |= (.low /= 2 | .high *= 2))'
holds out "too noisy"
against 1 'of("cache-miss") |= ends("failed")'
holds out "FAILS: cache-miss. NEW: failed: a reason"
against 1 'of("cache-miss") |= ends("error")'
against 1 'of("cache-miss") |= ends("skipped")'
holds out "MISSING: cache-miss"
against 1 'del(of("latency"))'
holds out "lacks this benchmark"
expect 0 gpugauge compare new.json "$example"
holds out "new: latency"
against 1 'del(of("cache-miss").variants[1])'
holds out "MISSING: cache-miss control"
against 1 'of("cache-miss").parameters.size /= 2'
holds out "default sizes shrink"
against 1 'of("cache-miss").parameters.seed += 1'
holds out "has no result with size="
# shellcheck disable=SC2016
against 1 'del([of("latency")] as $all | .results[] | select(. == $all[-1]))'
holds out "has no result with"
against 1 'of("cache-pollution").variants[0].metrics.time |= ((.median, .low, .high) *= 1.05)'
holds out "cache-pollution provoked time"
against 4 'of("cache-miss") |= ends("inconclusive")'
expect 4 gpugauge compare new.json "$example"
against 4 '.results[].device.emulated = true'
against 4 'of("cache-miss").verified = false'
expect 0 bench-cache-miss --backend=emulator --output=emulated.json
expect 4 gpugauge compare emulated.json emulated.json
holds out emulated

# On a step of the latency curve a point may move as far as its neighbour; on a plateau it may not.
# shellcheck disable=SC2016
curve='[of("latency") | select(.parameters.space == "global")][0] as $point | .results = [
    $cycles | to_entries[] | . as $at | $point | .parameters.size = 1024 * (100 + 10 * $at.key)
    | .variants[0].metrics.latency = {median: $at.value}]'
edit "$curve" --argjson cycles '[30, 30, 100, 200, 200]' >old.json
edit "$curve" --argjson cycles '[30, 30, 120, 200, 200]' >new.json
expect 0 gpugauge compare old.json new.json
holds out "1 moved along a step"
edit "$curve" --argjson cycles '[30, 30, 100, 210, 200]' >new.json
expect 1 gpugauge compare old.json new.json
# A variant with a leeway passes within it, and is on no step.
edit '.results = [of("cache-miss") | .variants[].leeway = 0.2]' >old-leeway.json
edit '.results = [of("cache-miss") | slower(1.2)]' >new.json
expect 0 gpugauge compare old-leeway.json new.json
holds out "2 within their leeway"
edit '.results = [of("cache-miss") | slower(1.25)]' >new.json
expect 1 gpugauge compare old-leeway.json new.json
# A point with another pitch is on another curve, and gives no allowance.
jq '.results[2].parameters.pitch *= 2' old.json >old-pitch.json
jq '.results[2].variants[0].metrics.latency.median = 120' old-pitch.json >new.json
expect 1 gpugauge compare old-pitch.json new.json

# A point that a sweep repeats is matched in order.
edit '.results = [of("cache-miss") | ., slower(2), slower(4)]' >old.json
expect 0 gpugauge compare old.json old.json
holds out "6 unchanged"

# GPUs are paired by UUID, not by position.
two='[of("bank-conflicts")] | {format: "gpugauge", version: 1,
    results: (map(.device.uuid = "GPU-a") + map(.device.uuid = "GPU-b" | slower(2)))}'
edit "$two" >old.json
edit "$two | .results |= reverse" >new.json
expect 0 gpugauge compare old.json new.json
edit "$two | del(.results[0])" >new.json
expect 1 gpugauge compare old.json new.json
holds out "lacks this GPU"

against 0 '.context.host = "a\u001b[2Jb"'
holds out "a?[2Jb"
