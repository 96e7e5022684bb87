#!/bin/sh
# compare and fleet catch a GPU that loses its speed in a run over time, whatever its median is.
# shellcheck disable=SC2016 # the filters are for jq
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"
example=$GPUGAUGE_SOURCE/tests/analysis/data/release-0.2.0-check.json

# course STATUS SECONDS SPEED [CAPPED]: the load lasts that long. The others are filters on the time.
course() {
    both "$1" "(.results[-1].variants[] | select(.series)).series = [range(1; 201) * $2 / 200
        | {time: ., value: (7e14 * ($3)), throttle: [select(${4:-true}) | \"power_cap\"]}]"
}

# As it was measured, the H100 loses 7% to its power cap.
both 0 .

course 1 60 'if . > 42.1 then 0.25 else 1 end'
holds compared "NEW: failed: speed kept: 25.0%, expected at least 60.0%; matrix-bf16 fell after 42.00 s"
holds out "SLOW: node0 GPU-2"
holds out "1 slow, 0 failed"
course 1 60 'if . > 54.1 then 0.53 else 1 end'
holds out "kept: 53.0%, expected at least 60.0%; matrix-bf16 fell after 54.00 s"
course 1 60 'if . > 20 and . < 26 then 0.53 else 1 end' false
course 1 3600 'if . > 3000 then 0.53 else 1 end'
# A quarter of an hour in a day.
course 1 86400 'if . > 85500 then 0.25 else 1 end'
course 1 1 'if . > 0.6 then 0.53 else 1 end'
course 1 60 '1 - . / 100'
# A power cap that begins late is no settling.
course 1 60 'if . > 40 then 0.53 else 1 end' '. > 40'

# A small card halves its boost clock when the cap acts, and then warms up.
course 0 60 'if . < 1.5 then 1 else 0.5 - . / 1000 end' '. >= 1.5'
course 0 2 'if . < 1 then 1 else 0.5 end' '. >= 1'
course 0 8 '0.5 + 0.5 / (1 + . * .)'
course 0 60 'if . == 30 then 0.1 else 1 end'
course 0 60 '[0.3 + . / 20, 1] | min'

# A benchmark's own --duration, where a lower figure is better.
example=$h200-a.json
edit '.results = [of("latency")][:1]' >latency.json
example=$PWD/latency.json
cycles='.results[0].variants[0].series = [range(1; 41) | {time: ., value: (if . > 30 then $late else 300 end)}]'
both 1 "600 as \$late | $cycles"
holds out "kept: 50.0%, expected at least 75.0%; chase fell after 30.00 s"
both 0 "150 as \$late | $cycles"
