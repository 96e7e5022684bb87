#!/bin/sh
# fleet names what is missing or old, and knows what a later run settles.
# shellcheck disable=SC2016 # the filters are for jq
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"
example=$h200-a.json

fleet 8 'if $n < 4 then .results = .results[:1] else . end'
expect 4 gpugauge fleet gpus
holds out "GPU-0: lacks"
holds out "4 not compared in full"
fleet 8 '.results = [of("latency")] | if $n < 5 then .results = .results[:1] else . end'
expect 4 gpugauge fleet gpus
holds out "5 not compared in full"

edit '.results = [of("random-access"), of("bank-conflicts")]' >small.json
example=$PWD/small.json

# Where a few GPUs ran other sizes, only they lack something. A GPU that cannot run a benchmark
# needs it only if most GPUs can.
fleet 8 'if $n < 3 then .results[0].parameters.size /= 2 else . end'
expect 4 gpugauge fleet gpus
holds out "3 not compared in full"
fleet 8 '.results[0] |= ends("skipped")'
expect 0 gpugauge fleet gpus
fleet 8 'if $n < 5 then .results[0] |= ends("skipped") else . end'
expect 0 gpugauge fleet gpus
fleet 8 'if $n < 1 then .results[0] |= ends("skipped") else . end'
expect 4 gpugauge fleet gpus
# What no GPU of the model can run does not excuse a short run.
fleet 8 '.results += [.results[0] | .benchmark = "cluster" | ends("skipped")]
    | if $n < 5 then del(.results[1]) else . end'
expect 4 gpugauge fleet gpus
holds out "5 not compared in full"

fleet 24 .
rm gpus/9.json
expect 4 gpugauge fleet gpus
holds out "node1: has results of 7 NVIDIA H200 (132 SMs), where other hosts have 8"
rm gpus/17.json
expect 4 gpugauge fleet gpus
holds out "2 inconclusive"
fleet 16 '.context.host = "node\(if $n < 8 then 0 else $n / 4 | floor end)"'
expect 0 gpugauge fleet gpus

for extension in gz GZ xz zst; do
    echo packed >"gpus/16.json.$extension"
    expect 2 gpugauge fleet gpus
    holds err "gpus/16.json.$extension: is compressed"
    rm "gpus/16.json.$extension"
done

dated() {
    fleet 8 'if $n < '"$1"' then .context.date = '"$2"' | .context.host = "node1" else . end'
}
dated 4 '"2029-12-03T00:00:00Z"'
expect 0 gpugauge fleet gpus
dated 4 '"2029-12-01T00:00:00Z"'
expect 4 gpugauge fleet gpus
holds out "4 inconclusive"
dated 4 null
expect 4 gpugauge fleet gpus
holds out "has no date"
fleet 8 'if $n == 5 then .context.date = "2029-01-01T00:00:00Z" else . end'
expect 4 gpugauge fleet gpus
holds out "GPU-5: its newest file is 365 days older than the rest"
# An old file is harmless beside a new one, but does not fill the new one's gaps.
mv gpus/5.json old.json
fleet 8 .
expect 0 gpugauge fleet gpus old.json
fleet 8 'if $n == 5 then del(.results[0]) else . end'
expect 4 gpugauge fleet gpus old.json
holds out "GPU-5: lacks 2"

# after FILTER STATUS: the folder ./earlier, and a run of the next day.
after() {
    fleet 8 '.context.date = "2030-01-02T00:00:00Z" | '"$1"
    expect "$2" gpugauge fleet earlier gpus
}
fleet 8 .
mv gpus earlier
after . 0
after 'select($n == 3)' 0
after 'select($n != 3)' 4
holds out "GPU-3: is missing from the latest run on its host"
# A PCIe switch takes several GPUs with it. Only the command tells that from a run of a few.
after 'select($n < 4)' 0
for all in '"--device=all"' '"--device", "ALL"'; do
    after "select(\$n < 4) | .context.command += [$all]" 4
    holds out "GPU-7: is missing from the latest run on its host"
    after "select(\$n == 3) | .context.command += [$all]" 0
done
after 'if $n == 3 then .results[].device.uuid = "GPU-spare" else . end' 0
# `check` takes every GPU without being told to, unless it is given some or sees only some.
after 'select($n < 4) | .context.command = ["gpugauge", "check"]' 4
holds out "GPU-7: is missing from the latest run on its host"
after 'select($n < 4) | .context.command = ["gpugauge", "check", "--device=0,1,2,3"]' 0
after 'select($n == 3) | .context.gpus = {asked: "all", found: 1}' 4
same "$(grep -c "is missing" out)" 7
after 'select($n == 3) | .context.gpus = {asked: "all", found: 1, masked: true}' 0

jq '.results[0] |= (.status = "failed" | .reason = "a wrong bit")' earlier/0.json >earlier/failed.json
after . 1
holds out "a wrong bit"
rm earlier/failed.json

# Beside another process, default sizes shrink. A later run on the idle GPU settles that run.
for status in '.results[0].status = "inconclusive"' '.context.interrupted = true'; do
    jq ".results[0].parameters.size /= 2 | $status" earlier/0.json >earlier/busy.json
    after . 0
    after '.results = .results[1:]' 4
done
rm earlier/busy.json

# What a few GPUs once ran with other sizes is not asked of the rest, once they have run again.
for n in 0 1 2; do
    jq '.results[0].parameters.size /= 2' earlier/$n.json >earlier/small-$n.json
done
after . 0
rm earlier/small-*.json

# One fault is told once: not for each file that has it, and not again as missing figures.
fleet 8 'if $n == 1 then .results[0] |= ends("failed") elif $n == 2 then .results[] |= ends("inconclusive")
    else . end'
cp gpus/1.json gpus/1-again.json
expect 1 gpugauge fleet --quiet gpus
same "$(grep -c GPU-1 out) $(grep -c GPU-2 out)" "1 1"
holds out "a reason (gpus/1-again.json); also in 1 more file"
holds out "1 failed"
fleet 8 '.results[] |= (.status = "skipped" | .device = {backend: "auto"})'
expect 1 gpugauge fleet gpus
same "$(grep -c FAILED out)" 1
holds out "also in 7 more files"
fleet 16 'if $n == 9 then .results[] |= (.status = "skipped" | .device = {backend: "auto"}) else . end'
expect 1 gpugauge fleet gpus
same "$(grep -c node1 out)" 1

# A run that found no GPU is settled once every GPU of the host has run again.
jq '.context.date = "2030-01-01T12:00:00Z" | .results[] |= (.status = "skipped" | .device = {backend: "auto"})' \
    earlier/0.json >earlier/none.json
expect 1 gpugauge fleet earlier
holds out "FAILED: node0 without a GPU"
after . 0
after 'select($n == 3)' 1
after '.context.host = "node1"' 1
# The other tasks of the same job settle nothing, though their second may be the next.
after '.context.date = "2030-01-01T12:00:01Z"' 1
after '.context.date = "2030-01-01T12:00:02Z"' 0

# The manual's recipe keeps every run, and a repaired host fails no more.
mkdir results
recipe=results/%h-%d-%t.json
(
    export GPUGAUGE_MODULE_DIR="$PWD/results"
    expect 77 gpugauge run --device=all --quiet --output=$recipe bank-conflicts
)
expect 1 gpugauge fleet results
sleep 2
for _ in 1 2; do
    expect 0 gpugauge run --backend=emulator --quiet --output=$recipe bank-conflicts
done
expect 4 gpugauge fleet results
holds out "1 GPU in 3 files: 0 slow, 0 failed"
