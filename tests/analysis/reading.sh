#!/bin/sh
# Result files read the same however they were saved, and bad ones are named with the cause.
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

[ "$(jq .version "$example")" = 1 ] || fail "the example is the fixture of version 1"
expect 0 gpugauge export --format=csv "$example"
mv out clean.csv

reads_the_same() {
    expect 0 gpugauge export --format=csv saved.json
    cmp out clean.csv || fail "$1 changes what is read"
}
jq -S . "$example" >saved.json
reads_the_same "sorting the keys"
jq -a --tab . "$example" | sed 's/$/\r/' >saved.json
reads_the_same "tabs and CRLF"
{ printf '\357\273\277' && cat "$example"; } >saved.json
reads_the_same "a byte order mark"
edit '.future = [1e300] | .results[] |= (.future = {} | .device.future = 1 | .reason = null
    | .variants[].metrics.future = {unit: "x"} | .state.throttle += ["future"])' >saved.json
reads_the_same "unknown fields"
sed 's/"seed": 1$/"seed": 1.0e0/' "$example" >saved.json
reads_the_same "spelling a number otherwise"
# So much data is parsed one result at a time, and so many findings are read twice.
# shellcheck disable=SC2016
edit '.results[] |= (.future = [range(400000 / $count) | {}] | .note = "\"],}\\") | .after = [[]]' \
    --argjson count "$(edit '.results | length')" >large.json
jq -S --indent 0 . large.json >saved.json
reads_the_same "much unknown data"
# shellcheck disable=SC2016
edit '.results = [range(20) as $n | .results[0] | .parameters.seed = $n
    | .findings = [range(4096) | {name: "a", value: $n}]]' >saved.json
expect 0 gpugauge export --format=csv saved.json
same "$(cells value figure=finding | uniq -c | awk '$1 == 4096 { print $2 }')" "$(seq -s ' ' 0 19)"
edit . | program gpugauge export --format=csv - | cmp - clean.csv || fail "a pipe reads otherwise"

refused() {
    expect 2 gpugauge export --format=csv bad.json
    holds err "bad.json: $1"
    [ ! -s out ] || fail "there is output for a bad file"
}
refused "cannot read it: No such file"
: >bad.json
refused "is empty"
for bytes in 1 14 999 5001 $(($(wc -c <"$example") - 2)); do
    head -c "$bytes" "$example" >bad.json
    refused "is truncated"
done
cp clean.csv bad.json
refused "is not JSON"
printf '\377\376{\000}\000' >bad.json
refused "is binary or UTF-16"
cat "$example" "$example" >bad.json
refused "is not valid JSON"
for word in benchmark after; do
    jq . large.json >bad.json
    line=$(grep -n "\"$word\":" bad.json | sed -n '$s/:.*//p')
    jq . large.json | sed "${line}s/:/::/" >bad.json
    refused "is not valid JSON in line $line:"
done
echo '{"context": {}, "benchmarks": []}' >bad.json
refused "is JSON, but no gpugauge result"
dd if=/dev/null of=bad.json bs=1048576 seek=65 2>/dev/null
refused "is larger than the limit of 64 MiB"

while IFS='|' read -r filter message; do
    edit ".results = .results[:2] | $filter" >bad.json
    refused "$message"
done <<'END'
.version = 2|has version 2 of the format
.version = "1"|.version must be a number
.results = []|holds no results
del(.results)|.results is missing
.results[1] = 7|.results[1] must be an object
del(.results[1].status)|.results[1].status must be ok,
.results[0].variants[0].metrics.time.median = 0|.results[0].variants[0].metrics.time.median must be above 0
.results[0].variants[0].metrics.time.unit = "ms"|.results[0].variants[0].metrics.time.unit is not the unit
.results[0].variants[1] = .results[0].variants[0]|.results[0].variants[1] has the name of an earlier variant
.results[0].parameters.seed = -1|.results[0].parameters.seed must be a whole number
.context.host = "x" * 256|.context.host is longer than 255 bytes
.context.date = "2030-01-01T05:30:00+05:30"|.context.date must be a time in UTC
.context.date = "2030-1-1T0:0:0Z"|.context.date must be a time in UTC
.context.date = "2030-13-01T00:00:00Z"|.context.date must be a time in UTC
.results = [range(32769)]|.results has more than 32768 entries
END

echo '{' >bad.json
for command in compare report fleet; do
    expect 2 gpugauge "$command" "$example" bad.json
    holds err "bad.json: is truncated"
done
cp "$example" own.json
expect 2 gpugauge report own.json --output=./own.json
cmp own.json "$example" || fail "an input was replaced"
expect 2 gpugauge compare own.json
holds err "too few files"
