#!/bin/sh
# A disturbed figure is right or withheld.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

# withheld SCRIPT CAUSE
withheld() {
    banks "$1" 4 --max-time=0.01 --format=csv
    same "$(cells status | uniq)" inconclusive
    holds err "$2"
    no_figure
    banks "$1" 4 --max-time=0.01
    holds out "$2"
    lacks out " ms"
    lacks out "times as much"
}

withheld neighbour "another process is using the GPU"
withheld game "another process is using the GPU"
withheld hidden "others cannot be ruled out"
withheld "hot brake" "the GPU is hot; check its cooling"
withheld "laptop brake" "hardware slowdown"
withheld "capped wobbly" "clock keeps changing"
withheld brake "hardware slowdown"
withheld wobbly "clock keeps changing"
withheld late "launches reach the GPU late"
withheld "capped neighbour" "another process is using the GPU"

banks neighbour 4 --stride=1..4 --max-time=0.01
same "$(grep -c 'inconclusive:' out) $(grep -c 'inconclusive:' err)" "1 1"

# Two samples in three take twice as long. They must not reach the median.
banks visitor 0 --format=csv
same "$(cells value figure=time)" "0.004 0.001"
banks visitor 0 --warmups=0 --samples=6
holds out "Disturbed samples left out: 24."

banks display 0 --format=csv
between "$(cells value figure=time variant=control)" 0.001 0.00103

# Short turns in every launch are taken out of its time, but not out of a kernel's own readings.
banks frames 0 --format=csv
same "$(cells value figure=time)" "0.004 0.001"
play frames 4 bench-latency --space=shared --format=csv
no_figure

banks capped 0
holds out "power cap of 300 W, with a clock of 1000 MHz."
holds out "4 times as much"

banks hot 0
holds out "its temperature limit (47 C), with a clock of 1000 MHz."
holds out "4 times as much"
lacks out "Disturbed"

banks laptop 0
holds out "its power cap of 300 W and its temperature limit (47 C), with a clock of"

# The clock wanders by 10% to 80%. The ratio stays right, also when time is up at once.
for gpu in rtx3090 a4000 laptop mx150; do
    for seed in 1 2 3 4 5; do
        banks "$gpu seed=$seed" 0 --max-time=0.001 --counters=off --format=csv
        between "$(cells value figure=effect)" 3.88 4.12
    done
done

# The time belongs to the clock that is stated: the control takes a million cycles.
banks a4000 0 --variant=control --samples=9 --counters=off --format=csv
seconds=$(cells value figure=time)
banks a4000 0 --variant=control --samples=9 --counters=off
megahertz=$(tr -s ' \n' ' ' <out | sed 's/.*with a clock of \([0-9]*\) MHz.*/\1/')
between "$(awk "BEGIN { print $seconds * $megahertz }")" 0.99 1.01

# A healthy GPU moves 128 bytes a cycle. If its clock falls as the launch ends, that looks like 2%
# more, which is no fault. 6% more is one.
banks "" 0 --rounds=1024 --samples=6 --variant=control --counters=off --format=csv
per_cycle=$(cells value figure=bytes_per_cycle)
at_limit=$(awk "BEGIN { printf \"%d\", $per_cycle / 128 * 1e9 }")
banks "sagging picoseconds=$at_limit" 0 --rounds=1024 --samples=6 --variant=control --counters=off --format=csv
between "$(cells value figure=bytes_per_cycle)" 130 131
banks "sagging picoseconds=$((at_limit * 96 / 100))" 1 --rounds=1024 --samples=6 --variant=control --counters=off
holds err "above the hardware's limit"

# Variants that never meet at one clock have their times, but no ratio, which would be 5.
banks hungry 0 --max-time=0.01 --counters=off --format=csv
same "$(cells value figure=time)" "0.005 0.001"
same "$(cells figure | grep effect)" ""
banks hungry 0 --max-time=0.01 --counters=off
holds out "No ratio: provoked ran at 800 MHz and control at 1000 MHz."
holds out "with a clock of 800 to 1000 MHz."
lacks out "times as much"

play hungry 0 bench-cache-pollution --policy=all --samples=1 --max-time=0.01 --counters=off
holds out "No ratio:"
lacks out "faster"

# The heading has the clock of most variants, and not that of the one that ran at 1020 MHz.
play peaking 0 bench-bandwidth --level=dram --size=1MiB --samples=1 --counters=off
holds out "2 SMs, 1000 MHz)"

# A survey has no ratio, so it does not wait for its variants to meet.
play hungry 0 bench-bandwidth --level=dram --size=1MiB --samples=6 --counters=off
holds out "with a clock of 800 to 1000 MHz."
lacks out "Disturbed"

# The clock doubles at some launch. Wherever that is, no ratio may mix the two clocks.
for launch in $(seq 2 24); do
    export SCRIPT="boost=$launch"
    status=0
    program bench-bank-conflicts --rounds=1 --blocks=2 --block=32 --warmups=0 --counters=off \
        --max-time=1000 --format=csv >out 2>err || status=$?
    case $status in
    0) same "$SCRIPT $(cells value figure=effect)" "$SCRIPT 4" ;;
    4) no_figure ;;
    *) fail "$SCRIPT gave status $status: $(cat err)" ;;
    esac
done

# A sweep tells one cause once.
export SCRIPT=neighbour
expect 4 bench-latency --size=4KiB,8KiB,16KiB
holds out "inconclusive for the same cause: 2."
same "$(grep -c "another process" err)" 1

# The card keeps a level's bandwidth where no latency was measured.
export SCRIPT=
expect 0 gpugauge run bandwidth coalescing --counters=off --samples=1 --warmups=0
grep -q '^DRAM .* GB/s' out || fail "the card has no DRAM bandwidth: $(cat out)"
