#!/bin/sh
# From the times of launches to figures.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

samples_of() {
    grep -c "^time .*$1" launches
}

stream idle 0 --format=csv --max-time=1000
same "$(cells value figure=time)" "0.004 0.001"
same "$(cells value figure=bandwidth)" "262144000 1048576000"
same "$(cells value figure=effect)" 4
same "$(cells verdict figure=effect)" present
# Steady times are precise at once, and counters are read only after the last of them.
between "$(samples_of provoked)" 6 40
same "$(cut -d ' ' -f 1 launches | uniq)" "time count"

# 64 threads load 32 words each, in a million cycles on each of 2 units.
banks idle 0 --format=csv
same "$(cells value figure=bytes_per_cycle variant=control)" 0.004096

# The variants take turns, and counts that the user gives hold exactly.
banks noisy 0 --warmups=5 --samples=20 --counters=off --format=csv
same "$(samples_of provoked) $(samples_of control)" "25 25"
same "$(uniq launches | grep -c .)" 50

# Noise takes more samples, but not without end, and the interval holds the true value.
banks noisy 0 --max-time=1000 --format=csv
between "$(samples_of provoked)" 100 1000
between 0.004 "$(cells low figure=time variant=provoked)" "$(cells high figure=time variant=provoked)"
between 4 "$(cells low figure=effect)" "$(cells high figure=effect)"
stream noisy 0 --max-time=0.001 --warmups=0 --counters=off --format=csv
between "$(samples_of provoked)" 6 50
between "$(cells low figure=effect)" 2 4

banks idle 0 --samples=1 --format=csv
same "$(cells value figure=effect)" 4
same "$(cells low figure=effect)" ""

banks idle 0 --variant=control --format=csv
same "$(cells variant | uniq) $(samples_of provoked)" "control 0"

# The fastest shape on the card is the one measured.
play idle 0 bench-bandwidth --size=96KiB --laps=1 --variant=copy --counters=off --samples=1
blocks=$(cut -d ' ' -f 3 launches | sort -u)
between "$(echo "$blocks" | grep -c .)" 2 8
for block in $blocks; do
    # Not even beside one lucky launch of another.
    play "favours=$block lucky=1" 0 bench-bandwidth --size=96KiB --laps=1 --variant=copy \
        --counters=off --samples=1 --warmups=0 --format=csv
    same "$(cells value figure=time)" 0.001
done
# A shape that was slower twice gets no third launch.
play "favours=$block" 0 bench-bandwidth --size=96KiB --laps=1 --variant=copy --counters=off \
    --samples=1 --warmups=0
same "$(cut -d ' ' -f 3 launches | grep -cx "$(echo "$blocks" | sed 1q)")" 2
# The three launches of the chosen shape are warm-ups too.
without=$(samples_of copy)
play "favours=$block" 0 bench-bandwidth --size=96KiB --laps=1 --variant=copy --counters=off \
    --samples=1 --warmups=5
same "$(samples_of copy)" $((without + 2))

# Every timed launch is verified, from the first warm-up to the last sample.
for launch in 1 2 7 16; do
    banks "corrupt=$launch" 1 --warmups=2 --samples=6 --format=csv
    holds err "wrong output from bank_conflicts"
    no_figure
    banks "crash=$launch" 3 --warmups=2 --samples=6 --format=csv
    holds err "the launch crashed"
    no_figure
done

stream "pins impossible" 1 --format=csv
holds err "above the hardware's limit of 100 GB/s"
no_figure
banks impossible 1 --format=csv
holds err "above the hardware's limit of 128 B/cycle"
no_figure

# A cycle counter that stands still gives no latency of 0.
play clockless 1 bench-latency --size=4KiB --steps=256 --format=csv
holds err "a clock of the GPU stands still"
no_figure

# Only what comes from DRAM has the pins as its limit.
stream pins 1 --format=csv
same "$(cells limit figure=bandwidth variant=provoked)" 100000000000
same "$(cells limit figure=bandwidth variant=control)" ""
