#!/bin/sh
# compare, fleet and export handle the findings and the peers of a benchmark that they do not know.
# shellcheck disable=SC2016 # the filters are for jq
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"
example=$h200-a.json

# A sweep of three points. Two have a count of errors, and one has what the whole sweep found.
edit '.results = [of("random-access") | .benchmark = "future" | .parameters = {step: (1, 2, 3)}]
    | .results[1].findings = [
        {subject: "TLB", name: "reach", value: 1024, unit: "B", better: "higher"},
        {subject: "TLB", name: "page", value: 4096, unit: "B"},
        {subject: "link", name: "generation", value: 5, expected: 5, verdict: "pass"}]
    | (.results[0], .results[2]).findings = [{subject: "memory", name: "errors", value: 0, better: "lower"}]' \
    >future.json
example=$PWD/future.json

both 0 .
holds compared "9 unchanged"
holds out "future TLB reach 4 1 KiB"
both 0 '.results |= reverse'
both 0 '.results[1].findings[1].value = 1'
both 1 '.results[1].findings[0].value = 512'
holds compared "future TLB reach 1 KiB 512 B -50.0% SLOWER"
holds out "future TLB reach: 512 B against 1 KiB"
both 1 '.results[2].findings[0].value = 3'
holds compared "future step=3 memory errors 0 3"
same "$(slow_gpus)" 2

# What a sweep found is compared even if it is on another point.
edit 'del(.results[0, 2].findings)' >moved.json
example=$PWD/moved.json
move='.results[2].findings = .results[1].findings | del(.results[1].findings)'
both 0 "$move"
holds compared "7 unchanged."
both 1 "$move | .results[2].findings[0].value = 512"
holds compared "1 slower, 6 unchanged."
edit 'del(.results[1].findings)' >new.json
expect 1 gpugauge compare "$example" new.json
holds out "MISSING: future TLB reach"
expect 0 gpugauge compare new.json "$example"
both 4 '.results[1] |= ends("inconclusive")'

# A finding that ceases to pass is named, though it has no direction.
both 0 '.results[1].findings[2] |= (.value = 4 | .verdict = "note" | .text = "a cause")'
holds compared "noted: future step=2 link generation. NEW: 4: a cause."
edit '.results[1].findings[2] |= (del(.value) | .verdict = "unknown")' >new.json
expect 4 gpugauge compare "$example" new.json
holds out "not judged: future step=2 link generation. NEW: unknown."
expect 0 gpugauge compare new.json "$example"

both 1 '.results[1].findings[2] |= (.value = 3 | .verdict = "fail")'
holds compared "FAILS: future step=2. NEW: failed: link generation: 3, expected 5"
holds out "FAILED: node0 GPU-2: future step=2: failed: link generation: 3"

# series FAMILY: the labels of its findings, and their values.
series() {
    sed -n "s/^gpugauge_finding_$1{.*,subject=//p" out | tr -d '"'
}
jq '.results[1].findings |= . + .' new.json >twice.json
expect 0 gpugauge export --format=prometheus twice.json
same "$(series value)" "TLB,name=reach,unit=B} 1024 TLB,name=page,unit=B} 4096 link,name=generation,unit=} 3"
same "$(series expected)" "link,name=generation,unit=} 5"
same "$(series verdict)" "link,name=generation,unit=,verdict=fail} 1"
jq '.results[].device.emulated = true' new.json >emulated.json
expect 0 gpugauge export --format=prometheus emulated.json
same "$(series value)$(series verdict)" "link,name=generation,unit=,verdict=fail} 1"
expect 0 gpugauge export --format=gbench "$example"
same "$(jq '.benchmarks[]["TLB/reach"] | values | floor' out)" "1024 1024"

# One point with three peers. Its second variant has only a time.
edit '.results |= [.[0] | del(.variants[1].metrics.rate)
    | .device.peer = ((1, 2, 3) | {index: ., identity: "GPU-peer\(.)", direct: true})]' >peers.json
example=$PWD/peers.json
both 0 .
both 1 '.results[1].variants[0].metrics.rate |= ((.median, .low, .high) /= 2)'
holds compared "future provoked to GPU 2 16.06 8.029 G/s"
both 1 '.results[1].variants[1].metrics.time |= ((.median, .low, .high) *= 2)'
holds out "future control:"
expect 0 gpugauge export --format=prometheus "$example"
same "$(grep -c '^gpugauge_operations_per_second.*peer="GPU-peer[123]"' out)" 3
expect 0 gpugauge export --format=gbench "$example"
same "$(jq '[.benchmarks[].name] | unique | length' out)" 6

# The leeway for other users of the host, which bench-peer-link records, excuses no direct link.
while read -r direct leeway status; do
    example=$PWD/peers.json
    edit ".results[] |= (.device.peer.direct = $direct | .variants[].leeway = $leeway)" >links.json
    example=$PWD/links.json
    both "$status" '.results[1] |= slower(1 / 0.78)'
done <<'END'
true 0.3 1
false 0.3 0
true 1 0
END

# Host memory on the near and the far NUMA node. Some hosts do not tell which is which.
example=$h200-a.json
edit '.results = [of("random-access") | .benchmark = "future" | .swept = ["numa"]
    | (.parameters = {numa: "near"} | .fitted = ["numa"]), (.parameters = {numa: "far"} | .optional = true)]' \
    >numa.json
example=$PWD/numa.json
unknown='.results |= [.[0] | .parameters = {} | .doubt = "its host memory may be on a far NUMA node"]'
for count in 1 2 4; do
    fleet 6 "if \$n < $count then $unknown else . end"
    expect 0 gpugauge fleet gpus
done
fleet 6 "if \$n == 2 then $unknown | .results[] |= slower(2) else . end"
expect 4 gpugauge fleet gpus
holds out "GPU-2: is slower in some figures, but its host memory may be on a far NUMA node"
fleet 6 "$unknown | if \$n == 2 then .results[] |= slower(2) else . end"
expect 1 gpugauge fleet gpus
for point in 0 1; do
    fleet 6 "if \$n == 0 then $unknown elif \$n == 2 then .results[$point] |= slower(2) else . end"
    expect 1 gpugauge fleet gpus
    same "$(slow_gpus)" 2
done
fleet 6 'if $n == 2 then del(.results[0]) else . end'
expect 4 gpugauge fleet gpus
