#!/bin/sh
# A large bad file is refused in little memory. Parsed whole, each of these would take gigabytes.
# shellcheck disable=SC3045 # a shell without `ulimit -v` skips the test
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

# qemu-user spins for ever when its own memory runs out.
[ -z "${GPUGAUGE_RUNNER:-}" ] || skip "a limit on the address space would also bind the runner"
limit_kib=400000
# A sanitizer's complaint about the limit is no finding, so it must not go to the usual log.
(ulimit -v "$limit_kib" && ASAN_OPTIONS='' UBSAN_OPTIONS='' program gpugauge --version) >out 2>&1 ||
    skip "the program cannot start with a limit on its address space, as under a sanitizer"

# refused MESSAGE START PIECE COUNT END: the file repeats the piece.
refused() {
    printf '%s\n' "$3" | awk -v start="$2" -v count="$4" -v end="$5" '{
        printf "{\"format\": \"gpugauge\", \"version\": 1, \"results\": [%s", start
        while (count-- > 0) printf "%s", $0
        print end }' >bad.json
    for command in compare fleet report "export --format=csv"; do
        # shellcheck disable=SC2086
        (ulimit -v "$limit_kib" && expect 2 gpugauge $command bad.json bad.json)
        holds err "bad.json: $1"
    done
}
empties=$(jq -nr '"{}," * 1000')
result='{"benchmark": "a", "status": "ok", '

refused ".results has more than 32768 entries" "" "$empties" 5000 '{}]}'
refused "is truncated" "" "$empties" 5000 ""
refused "has far more data outside .results" '], "more": [' "$empties" 5000 '{}]}'
refused "has far more data in one result" '{"more": [' "$empties" 5000 '{}]}]}'
refused ".results[0].benchmark is missing" "" "{\"more\": [$empties{}]}," 5000 '{}]}'
findings=$(jq -nc '[range(4096) | {name: "a"}]')
refused ".results[150].benchmark is missing" "" "$result\"findings\": $findings}," 150 '{}]}'
refused "its results need more than 512 MiB" "" "$result\"findings\": $findings}," 200 '{}]}'
