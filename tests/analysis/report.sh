#!/bin/sh
# report writes one page that stands alone, in which foreign text stays text.
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

has_gnuplot() {
    command -v gnuplot >/dev/null
}
has_gnuplot || leave_out "the plots, since gnuplot is missing"
stands_alone() {
    # A namespace names no resource.
    ! sed 's/xmlns[:a-z]*="[^"]*"//g' "$1" | grep -iE '<script|<link|<img|https?:|@import' ||
        fail "$1 is not self-contained"
}

expect 0 gpugauge report "$example" --output=page.html
stands_alone page.html
holds page.html "<h1>$(edit '.results[0].device.name' -r)</h1>"
holds page.html "$(edit 'of("cache-miss").summary' -r)"
holds page.html "Tile or reorder"
same "$(sed -n 's/.*class="\(verdict [a-z]*\)".*/\1/p; s/^<h2>\([^<]*\).*/\1/p' page.html | head -n 3)" \
    "verdict good Summary What the GPU is like"
holds page.html "<td><b>DRAM</b>"
holds page.html "<td>bank_conflicts</td>"
if has_gnuplot; then
    plots=$(grep -c '<svg' page.html)
    holds page.html ">DRAM</"
    [ ! -s err ] || fail "gnuplot complains: $(cat err)"
fi

mkdir bin
for tool in ${GPUGAUGE_RUNNER:-}; do
    ln -s "$(command -v "$tool")" bin/
    break
done
(PATH=$PWD/bin && program gpugauge report "$example" >out 2>err)
holds err "gnuplot is not installed"
holds out "gnuplot is not installed"
holds out "global 1"
lacks out "<svg"
lacks out "Every point"
(PATH=$PWD/bin && expect 3 gpugauge report "$example" --plots=figures)
printf '#!/bin/sh\necho "<svg"\nexit 1\n' >bin/gnuplot
chmod +x bin/gnuplot
(PATH=$PWD/bin && program gpugauge report "$example" >out 2>err)
holds out "gnuplot failed"
lacks out "<svg"

# shellcheck disable=SC2016
edit '"<script>\"`touch x`" as $text | .context.host = $text | .results[] |= (.device.name = $text
    | .device.uuid = "GPU-odd" | .summary = $text | .variants[0].name = $text | .parameters[$text] = $text
    | (.level // empty).name = "\u0027\n!touch x\n`<")' >odd.json
expect 0 gpugauge report odd.json "$example"
stands_alone out
holds out "&lt;script&gt;&quot;"
holds out ">B</b> <strong>"
[ ! -e x ] || fail "gnuplot ran a command from the file"
! has_gnuplot || between "$(grep -c '<svg' out)" "$plots" 100

edit '.results = [of("cache-miss") | .status = "failed" | .reason = "a reason"]' >failed.json
expect 0 gpugauge report failed.json
holds out "failed: a reason"
holds out 'verdict bad"><p><strong>0 of 1 results pass'
lacks out 'class="bar"'
expect 0 bench-cache-miss --backend=emulator --output=emulated.json
expect 0 gpugauge report emulated.json
holds out "emulated: nothing was measured"
holds out "counted (emulated)"

# shellcheck disable=SC2016
edit '.results = [of("bank-conflicts") | range(0; 9) as $n | .parameters.stride = $n]' >sweep.json
expect 0 gpugauge report sweep.json
holds out "stride=8 control"
! has_gnuplot || holds out ">stride</"

# shellcheck disable=SC2016
edit '.results = [.results[0] | range(17) as $n | .device.uuid = "GPU-\($n)"]' >many.json
expect 2 gpugauge report many.json
holds err "at most 16 GPUs"

# Any number of files of one GPU are one GPU. A slow run is not hidden by a good one.
edit '.results = [of("cache-miss")]' >good.json
edit '.results = [of("cache-miss") | slower(2)]' >slow.json
# shellcheck disable=SC2046
expect 0 gpugauge report $(seq 17 | sed 's/.*/good.json/')
holds out "17 of 17 results pass"
lacks out 'class="gpu"'
expect 0 gpugauge report good.json slow.json good.json
holds out 'verdict bad"><p><strong>DRAM is too slow'
holds out '<span class="file">slow.json</span> provoked'
# An address is the same GPU only on the same host.
jq 'del(.results[].device.uuid)' good.json >here.json
jq '.context.host = "other"' here.json >there.json
expect 0 gpugauge report here.json there.json
holds out ">B</b>"

# Each sentence and each finding names the points that it is about.
# shellcheck disable=SC2016
edit '.results = [of("bank-conflicts") | range(1; 4) as $n | .parameters.stride = $n
    | .summary = (if $n == 2 then "A gain." else "No gain." end)
    | .findings = [{subject: "load", name: "passes", value: (10 * $n), table: "access"}]
    | .variants[1].comparison = {ratio: 0.87}]' >sentences.json
expect 0 gpugauge report sentences.json
holds out "<b>stride=1, stride=3:</b> No gain."
holds out "<b>stride=2:</b> A gain."
holds out 'stride=2: <b>load</b></td><td class="n ">20</td>'
holds out "<small>the time: faster"

# The rows of several GPUs make one matrix.
# shellcheck disable=SC2016
edit '.results = [of("cache-miss") | range(3) as $from | .device.uuid = "GPU-\($from)"
    | .findings = [range(3) | select(. != $from)
        | {table: "sent", subject: "GPU \($from)", name: "to \(.)", value: (10 * $from + .)}]]' >matrix.json
expect 0 gpugauge report matrix.json
sed 's/<[^>]*>/ /g' out >text
holds text "sent to 0 to 1 to 2 A GPU 0 - 1 2 B GPU 1 10 - 12 C GPU 2 20 21 -"

# counter ADVISORY UNPROVEN
counter() {
    # shellcheck disable=SC2016
    edit '.results = [of("cache-miss") | .variants[0].unproven = $why | del(.variants[1].counters)
        | .variants[0].counters = {l2_hits: {expected: 0, low: 0, high: 300000, measured: 400000,
            agrees: false, advisory: $advisory}}]' --argjson advisory "$1" --arg why "$2" >counter.json
    expect 0 gpugauge report counter.json
}
counter true "some reads may hit"
holds out '0 to 300,000</td><td class="n">400,000</td><td class="n"><span class="tag warn">differs'
holds out "Not proven for provoked: some reads may hit."
holds out 'verdict warn'
lacks out "disagree"
counter false ""
holds out '"tag bad">disagrees'
holds out 'verdict bad'
lacks out "proven"

# The time is not asserted, but work that grew with the square of this would take many minutes.
# shellcheck disable=SC2016
edit '.results = [range(16384) as $n | {benchmark: "long",
    device: {name: "GPU", uuid: "GPU-1"}, parameters: {mode: "m\($n % 2)", depth: ($n / 2 | floor)},
    status: "ok", verified: true, headline: "rate", summary: "Point \($n).",
    findings: [{subject: "a", name: "b", value: $n, table: "c"}],
    variants: [{name: "v", metrics: {rate: {median: (1e9 + 1e6 * $n)}}}]}]' >long.json
expect 0 gpugauge report long.json --output=long.html
same "$(grep -c 'class="bar"' long.html)" 16384
