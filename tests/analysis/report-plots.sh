#!/bin/sh
# What report draws, also for benchmarks that it has never heard of.
# The filters for jq name its own variables.
# shellcheck disable=SC2016
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

command -v gnuplot >/dev/null || skip "gnuplot is missing"

# plots FILE...: leaves the page in ./page.html, and the plots in ./figures.
plots() {
    rm -rf figures
    expect 0 gpugauge report "$@" --output=page.html --plots=figures
    [ ! -s err ] || fail "gnuplot complains: $(cat err)"
}

# A gnuplot that also keeps what it is given, so that a test can see the points.
mkdir bin
printf '#!/bin/sh\ntee -a "%s/scripts" | "%s" "$@"\n' "$PWD" "$(command -v gnuplot)" >bin/gnuplot
chmod +x bin/gnuplot
PATH=$PWD/bin:$PATH

edit '.results = [of("latency")]' >suite.json
expect 0 gpugauge report suite.json --plots=figures
[ ! -s out ] || fail "--plots alone wrote a page"
same "$(ls figures)" latency-by-size.svg
for text in "$(edit '.results[0].device.name' -r)" DRAM L1 global "latency (cycles)"; do
    holds figures/latency-by-size.svg ">$text</"
done
expect 3 gpugauge report suite.json --plots=suite.json/figures
holds err "cannot make the folder"
edit '.results = [of("cache-miss")]' >point.json
expect 2 gpugauge report point.json --plots=figures
holds err "nothing to plot"

# A sweep of another option has its own plot, without the levels, and with its parameters.
edit '.results = [[of("latency")][-1] | del(.level, .findings) | (8, 64, 512, 4096) as $pitch
    | .parameters += {size: 1048576, pitch: $pitch}]' >pitch.json
plots suite.json pitch.json
same "$(ls figures)" "latency-by-pitch.svg latency-by-size.svg"
holds figures/latency-by-size.svg ">L1</"
lacks figures/latency-by-pitch.svg ">L1</"
holds figures/latency-by-pitch.svg "(pitch.json: space=global l1=use size=1 MiB)"
holds page.html "pitch.json</span> At every point: space=global l1=use size=1MiB"

# Sizes at another pitch share the suite's plot, but are not what a cache holds.
edit '.results = [of("latency") | select(.parameters.space == "global") | del(.level, .findings)
    | .parameters.pitch = 512]' >sparse.json
plots suite.json sparse.json
holds figures/latency-by-size.svg "global (suite.json)"
holds figures/latency-by-size.svg "(sparse.json: space=global l1=use pitch=512 B)"
lacks figures/latency-by-size.svg ">L1</"

# A survey of the future, with two swept options and one that follows from them.
made_up='def point($name; $parameters; $variant): {benchmark: $name, device: .results[0].device,
    parameters: $parameters, status: "ok", verified: true, headline: "bandwidth", variants: [$variant]};'
edit "$made_up"'.results = [(1, 2) as $ways | (1, 2, 4, 128, 16384) as $depth
    | point("../queue"; {blocks: ($depth * 3 + $ways), depth: $depth, ways: $ways};
        {name: "fill", metrics: {bandwidth: {median: (1e9 * ($depth + 100 * $ways))}}})]
    | .context.command = ["bench-queue", "--depth=1,2,4,128,16384", "--ways", "1,2"]
    | .results[-1].findings = [{subject: "queue", name: "reach", value: 2048, unit: "B"},
        {subject: "first", name: "speed", value: 5e9, unit: "B/s", table: "stage"},
        {subject: "slot", name: "width", value: 8, expected: 16, verdict: "note", text: "<odd>"}]
    | .results[-1].pictures = [{title: "Slots", columns: 3, cells: ["", "a", "b", "row", "<1>", "2"],
        marked: [4]}]' >future.json
: >scripts
plots future.json
same "$(ls figures)" ---queue-by-depth.svg
holds page.html '<h2>What the GPU is like</h2> <div class="surveys"> <section id="../queue"'
lacks page.html "What each effect costs"
holds page.html "queue reach <b>2 KiB</b>"
holds page.html '<td><b>first</b></td><td class="n ">5 GB/s</td>'
# In the summary, and in the survey's own section.
same "$(grep -c '"tag warn">note</span> slot width: 8, expected 16; &lt;odd&gt;' page.html)" 2
holds page.html '<td class="marked">&lt;1&gt;</td><td class="used">2</td>'
holds figures/---queue-by-depth.svg ">ways=2</"
holds figures/---queue-by-depth.svg ">bandwidth (GB/s)</"
# A bar stands for a line's end: neighbours get a solid line, a gap a dotted one, a wide gap none.
block() {
    sed -n "/^\$$1 <</,/END/{/<</d;/END/q;s/^\$/|/;s/ /:/;s/ .*//;p;}" scripts
}
same "$(block curve1)" "1:201 2:202 4:204 | 128:328 | 16384:16584"
same "$(block dots1)" "1:201 2:202 4:204 128:328 | 16384:16584"

# A choice makes its own curve wherever its point lies, unless it is the level that a size lies in.
edit "$made_up"'.results = [(["fast", 1], ["fast", 2], ["slow", 4]) as [$mode, $depth]
    | point("copy"; {$mode, $depth}; {name: "v", metrics: {bandwidth: {median: 1e9}}})]
    + [of("bandwidth")]' >choices.json
plots choices.json
holds figures/copy-by-depth.svg ">slow</"
holds figures/bandwidth-by-size.svg ">read</"
holds figures/bandwidth-by-size.svg ">DRAM</"

# Each peer has its own curve.
edit "$made_up"'.results = [(1, 2) as $peer | (1, 2) as $depth
    | point("pair"; {depth: $depth}; {name: "v", metrics: {bandwidth: {median: (1e9 * $peer)}}})
    | .device.peer = {index: $peer, direct: true}]' >peers.json
plots peers.json
holds figures/pair-by-depth.svg "(peer: GPU 1)"
holds figures/pair-by-depth.svg "(peer: GPU 2)"

# A run over time.
edit "$made_up"'.results = [point("load"; {}; {name: "burn", series: [range(1; 4) as $time
    | {time: $time, value: (4e12 / $time), clock: (2e9 - $time * 1e8), temperature: (323.15 + $time),
       power: 650, throttle: (if $time > 1 then ["power_cap"] else [] end)}]})]' >load.json
: >scripts
plots load.json
same "$(cd figures && echo ./*)" "./load-bandwidth-over-time.svg ./load-clock-over-time.svg \
./load-power-over-time.svg ./load-temperature-over-time.svg"
for sample in "2 2000" "2 1800" "2 52" "2 650"; do
    grep -q "^$sample " scripts || fail "no plot has the sample $sample"
done
holds page.html "burn: throttling (power cap) was first seen after 2"
jq '.results[0].status = "inconclusive"' load.json >disturbed.json
plots disturbed.json
[ ! -e figures/load-bandwidth-over-time.svg ] || fail "a disturbed speed is drawn"

# The roofline joins two files. The bandwidth of a link is no memory level.
findings() {
    edit "$made_up"'.results = [point($name; {}; {name: "v"}) | .findings = $findings]' \
        --arg name "$1" --argjson findings "$2" >"$1.json"
}
findings sums '[{"subject": "wide", "name": "rate", "value": 3e13, "unit": "FLOP/s"},
    {"subject": "narrow", "name": "rate", "value": 6e14, "unit": "FLOP/s"}]'
findings moves '[{"subject": "DRAM", "name": "write", "value": 3e12, "unit": "B/s", "table": "level"},
    {"subject": "DRAM", "name": "read", "value": 4e12, "unit": "B/s", "table": "level"},
    {"subject": "link", "name": "read", "value": 5e10, "unit": "B/s"}]'
plots sums.json moves.json
holds figures/roofline.svg ">narrow</"
holds figures/roofline.svg ">DRAM</"
lacks figures/roofline.svg ">link</"
same "$(sed -n 's,^<tr><td><b>\(narrow\|wide\)<.*>\([0-9.]*\)</td></tr>,\2,p' page.html)" "150 7.5"

# A parameter has its curves even if the first point lacks it, and if each value had a run of its own.
for swept in null '["size"]'; do
    edit '.results = [first(of("latency")) | .swept = $swept
        | (.parameters = {space: "shared", size: 1024}),
          (.parameters = {space: "global", l1: ("use", "bypass"), size: (1024, 2048)})]' \
        --argjson swept "$swept" >joined.json
    plots joined.json
    holds page.html "global use</span>"
    holds page.html "global bypass</span>"
done
