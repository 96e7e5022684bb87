#!/bin/sh
# fleet finds slow GPUs however many there are, and passes real healthy ones.
# shellcheck disable=SC2016 # the filters are for jq
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

first=$h200-a.json
expect 0 gpugauge fleet "$first" "$h200-b.json" "$h200-c.json"
# The second differs from the others by about 4%. It must pass as a minority and as a majority.
for pair in "$first|$h200-b.json" "$h200-b.json|$first"; do
    example=${pair%|*}
    fleet 1 '.results[].device.uuid = "GPU-23"'
    jq '.context.host = "node2"' gpus/0.json >rare.json
    example=${pair#*|}
    fleet 23 .
    expect 0 gpugauge fleet gpus rare.json
done
for count in 3 8 13; do
    example=$first
    fleet 16 'select($n < '$count')'
    rm -rf others
    mv gpus others
    example=$h200-b.json
    fleet 16 'select($n >= '$count')'
    expect 0 gpugauge fleet gpus others
done
example=$first

# Every GPU at 55% is below the floor, and so is a single one.
for benchmark in bandwidth cache-miss; do
    fleet 4 '.results = [of("'$benchmark'") | slower(1 / 0.55)]'
    expect 1 gpugauge fleet gpus
    same "$(slow_gpus)" "0 1 2 3"
    holds out "%, expected at least 80.0%; the floor is that of HBM on Hopper"
    expect 1 gpugauge fleet gpus/0.json
done
holds out "DRAM share of the pins: 53.9%"
fleet 3 '.results[] |= slower(1 / 0.83)'
expect 0 gpugauge fleet gpus
lacks out floor
fleet 3 '.results[] |= slower(1 / 0.81)'
expect 1 gpugauge fleet gpus
# A later run replaces what was below the floor.
mv gpus earlier
fleet 3 '.context.date = "2030-01-02T00:00:00Z"'
expect 0 gpugauge fleet gpus earlier

# A gap that all GPUs share is told once, and hides no other.
lacks out "not all is known"
fleet 4 '.results[0].findings += ["a", "b" | {subject: "host memory", name: ., verdict: "unknown"}] +
    [select($n == 2) | {subject: "memory", name: "tested", verdict: "unknown"}]'
expect 0 gpugauge fleet gpus
holds out "On node0 GPU-0 and 2 more GPUs, not all is known of: host memory ("
holds out "On node0 GPU-2, not all is known of: host memory, memory ("

# What is slow by design or by choice has no floor.
fleet 3 '.results = [of("coalescing"), of("random-access"),
    (of("bandwidth"), of("cache-miss") | .parameters.block = 32 | slower(3))]'
expect 0 gpugauge fleet gpus
fleet 3 '.results[] |= (slower(2) | del(.device.pin_bandwidth, .variants[].metrics[]?.limit))'
expect 0 gpugauge fleet gpus
holds out "On node0 GPU-0 and 2 more GPUs, not all is known of: DRAM"
fleet 3 '.results[] |= (slower(2) | .variants[].unproven = "a doubt")'
expect 0 gpugauge fleet gpus
holds out "not all is known of: DRAM"
fleet 3 '.results[] |= (slower(2) | .state.throttle = ["clock_setting"])'
expect 0 gpugauge fleet gpus
holds out "not all is known of: DRAM"

# From here on no figure has a floor.
edit '.results = [of("random-access"), of("bank-conflicts")]' >small.json
example=$PWD/small.json

for case in 4/8 60/100 2/3 7/8 96/104; do
    slow=${case%/*}
    fleet "${case#*/}" 'if $n < '"$slow"' then .results[] |= (slower(2) | .state.power_limit = 300) else . end'
    expect 1 gpugauge fleet gpus
    same "$(slow_gpus) " "$(seq 0 $((slow - 1)) | tr '\n' ' ')"
    holds out "power limit 300 W against the usual 700"
done

# Slow GPUs do not hide each other if they lose only a little.
fleet 8 'if $n < 5 then .results[] |= slower(1.1) else . end'
expect 1 gpugauge fleet gpus
same "$(slow_gpus)" "0 1 2 3 4"
fleet 32 '.results[] |= slower([1.06, 1.14][$n] // 1)'
expect 1 gpugauge fleet gpus
same "$(slow_gpus)" "0 1"

for count in 3 5 6 8 16; do
    fleet $count 'of("random-access") |= slower(if $n == 1 then 1.3 else 1 + $n * 3 % 5 / 100 end)'
    expect 1 gpugauge fleet gpus
    same "$(slow_gpus)" 1
done

# One GPU under five host names has one vote.
fleet 8 'if $n < 3 then . else .context.host = "container\($n)"
    | .results[] |= (.device.uuid = "GPU-3" | slower(2)) end'
expect 1 gpugauge fleet gpus
same "$(slow_gpus)" 3
holds out "4 GPUs in 8 files"
# Without a UUID, the same address on two hosts is two GPUs.
fleet 16 'del(.results[].device.uuid)'
expect 0 gpugauge fleet gpus
holds out "16 GPUs"

# A halved clock leaves the cycles as they were.
example=$first
fleet 4 '.results = [of("latency")] | if $n == 2 then .results[].variants[].clock /= 2 else . end'
expect 1 gpugauge fleet gpus
same "$(slow_gpus)" 2

# One point that stands above its neighbours is on no step, and cannot excuse itself.
for size in 44 80; do
    fleet 4 '.results = [of("latency")] | if $n == 2
        then (.results[] | select(.parameters.size == '$size' * 1048576)) |= slower(2) else . end'
    expect 1 gpugauge fleet gpus
    same "$(slow_gpus)" 2
done
