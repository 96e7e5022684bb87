#!/bin/sh
# export writes what the other tools read, and nothing unmeasured as a figure.
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

expect 2 gpugauge export "$example"
holds err "--format is missing"
seconds=$(edit 'of("cache-miss").variants[0].metrics.time.median')
low=$(edit "$seconds * 0.9999999")
high=$(edit "$seconds * 1.0000001")
edit 'of("cache-miss") |= (.status = "failed") | .context.date = "2999-01-01T00:00:00Z"' >failed.json
edit '.results[] |= slower(1.25)' >slow.json
edit '.context.host = "=a\"b\\c\nd"' >odd.json

expect 0 gpugauge export --format=csv "$example" slow.json
same "$(grep -c ^host, out)" 1
between "$(cells value benchmark=cache-miss variant=provoked figure=time | head -n 1)" "$low" "$high"
same "$(cells variant benchmark=cache-miss figure=time)" "provoked control provoked control"
expect 0 gpugauge export --format=csv odd.json
holds out "\"'=a\"\"b"

expect 0 gpugauge export --format=gbench "$example" --output=old.json
between "$(jq '.benchmarks[] | select(.name | startswith("cache-miss/provoked/size:"))
    | select(.time_unit == "ns") | .real_time / 1e9' old.json)" "$low" "$high"
same "$(jq '[.benchmarks[].name] | unique | length' old.json)" \
    "$(edit '[.results[].variants[].metrics.time // empty] | length')"
expect 0 gpugauge export --format=gbench failed.json
lacks out cache-miss
holds err "1 of"
expect 0 bench-cache-miss --backend=emulator --output=emulated.json
expect 4 gpugauge export --format=gbench emulated.json

expect 0 gpugauge export --format=prometheus "$example" "$example"
between "$(awk '/^gpugauge_time_seconds.*"cache-miss".*"provoked"/ { print $NF }' out)" "$low" "$high"
expect 0 gpugauge export --format=prometheus failed.json "$example" emulated.json
same "$(grep -v '^gpugauge_result_' out | grep -c '"cache-miss"')" 0
holds out 'status="failed"} 1'
holds out 'status="unmeasured"} 1'
expect 0 gpugauge export --format=prometheus "$example" odd.json slow.json
holds out 'host="=a\"b\\c\nd"'
same "$(grep -v '^#' out | sed 's/ [^ ]*$//' | sort | uniq -d)" ""

# Of two results of the same time, as when a sweep repeats a point, a good one hides no failure.
edit '.results = [of("cache-miss") | ., ends("failed"), .]' >repeated.json
expect 0 gpugauge export --format=prometheus repeated.json "$example"
holds out 'status="failed"} 1'

edit '.context.interrupted = true' >interrupted.json
expect 0 gpugauge export --format=prometheus interrupted.json
same "$(awk '/^gpugauge_result_interrupted/ { print $NF }' out | sort -u)" 1
expect 0 gpugauge export --format=prometheus "$example"
same "$(awk '/^gpugauge_result_interrupted/ { print $NF }' out | sort -u)" 0
expect 0 gpugauge export --format=gbench "$example" interrupted.json
same "$(jq .context.interrupted out) $(jq .context.interrupted old.json)" "true false"
expect 0 gpugauge export --format=csv interrupted.json "$example"
same "$(cells interrupted | uniq)" "true false"

edit 'of("cache-miss").variants[0].unproven = "a doubt"' >unproven.json
expect 0 gpugauge export --format=gbench unproven.json
same "$(jq -r '.benchmarks[].label // empty' out)" "not proven: a doubt"
expect 0 gpugauge export --format=prometheus unproven.json
same "$(sed -n 's/^gpugauge_variant_unproven.*variant=//p' out)" '"provoked"} 1'
holds out 'gpugauge_latency_cycles{'

# run_of FILE SECOND GPUS [STATUS]: a check of that many GPUs, and a verdict that names none.
run_of() {
    # shellcheck disable=SC2016
    edit '.context.date = "2030-01-01T00:00:\($second)Z" | .results = [
        (range($gpus) as $n | .results[0] | .benchmark = "check" | .device.uuid = "GPU-\($n)"),
        ({benchmark: "check", status: $status} | select(.status != ""))]' \
        --arg second "$2" --argjson gpus "$3" --arg status "${4:-}" >"$1"
}
# not_ok FILE...: the statuses other than ok.
not_ok() {
    expect 0 gpugauge export --format=prometheus "$@"
    sed -n '/status="ok"/d; s/^gpugauge_result_status.*status="\(.*\)".*/\1/p' out
}
run_of missing.json 10 1 failed
run_of back.json 20 2
same "$(not_ok missing.json back.json)$(not_ok back.json missing.json)" ""
for other in "00 2" "11 2" "20 1"; do
    run_of other.json "${other% *}" "${other#* }"
    same "$(not_ok missing.json other.json)" failed
done
jq '.context.host = "elsewhere"' back.json >other.json
same "$(not_ok missing.json other.json)" failed
run_of driverless.json 10 0 error
same "$(not_ok driverless.json) $(not_ok driverless.json back.json)" "error "
jq '.context.date = "2030-01-01T00:00:15Z" | .results[] |= (.status = "error" | .parameters = {})' \
    back.json >unopened.json
same "$(not_ok unopened.json back.json)" ""
same "$(not_ok unopened.json missing.json)" "error error"
