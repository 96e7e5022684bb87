# shellcheck shell=sh
# Sourced by the tests of the commands that read results. Their inputs are made from the example,
# so any passing run of the whole suite on one real GPU can take its place.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

example=$GPUGAUGE_SOURCE/tests/analysis/data/release-0.1.0.json
# Three healthy H200s, without their samples, for tests that need particular numbers.
# shellcheck disable=SC2034
h200=$GPUGAUGE_SOURCE/tests/analysis/data/h200

if ! program gpugauge export --format=csv "$example" >out 2>err; then
    for command in judge compare fleet report export; do
        expect 0 gpugauge "$command" --help
        expect 3 gpugauge "$command" "$example" "$example"
        holds err libjansson-dev
    done
    skip "built without Jansson"
fi
command -v jq >/dev/null || skip "jq is missing"

# edit FILTER [JQ-ARG...]: prints the example, changed.
edit() {
    edit_filter=$1
    shift
    # shellcheck disable=SC2016
    jq -c "$@" '
        def of($name): .results[] | select(.benchmark == $name);
        def slower($factor): .variants[].metrics[]? |=
            ((if .unit == "s" or .unit == "cycles" then $factor else 1 / $factor end) as $by
            | (.median, .low, .high | values) *= $by);
        def ends($status): .status = $status | .reason = "a reason" | del(.variants[].metrics, .effect);
        '"$edit_filter" "$example"
}

# fleet COUNT FILTER: replaces the folder ./gpus by that many copies of the example, eight to a
# host, each changed by the filter, in which $n counts from 0.
fleet() {
    rm -rf gpus
    mkdir gpus
    # shellcheck disable=SC2016
    edit 'range($count) as $n | .context.host = "node\($n / 8 | floor)"
        | .context.date = "2030-01-01T00:00:00Z"
        | .results[].device |= (.uuid = "GPU-\($n)" | .pci = "0000:0\($n % 8):00.0")
        | '"$2" --argjson count "$1" | awk '{ file = "gpus/" NR - 1 ".json"; print >file; close(file) }'
}

# The GPUs that the output of fleet names as slow, by number.
slow_gpus() {
    sed -n 's/^SLOW: .* GPU-//p' out | sort -n
}

# both STATUS FILTER: NEW for compare, whose output is in ./compared, and GPU 2 of 4 for fleet.
both() {
    edit "$2" >new.json
    expect "$1" gpugauge compare "$example" new.json
    mv out compared
    fleet 4 "if \$n == 2 then $2 else . end"
    expect "$1" gpugauge fleet gpus
}
