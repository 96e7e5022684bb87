#!/bin/sh
# What a person reads, for times that are known.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

stream idle 0
fits_terminal out
holds out "cache-miss on Scripted 0 (cuda:0, sm_90, 2 SMs, 1000 MHz)"
holds out "provoked 4.000 ms 0.2621 GB/s +-0.0%"
holds out "control 1.000 ms 1.049 GB/s"
holds out "provoked l2_misses 32,735..32,801 32,768 agrees"
holds out "costs 4 times as much as"
lacks out mulated
same "$(cat err)" ""
stream pins 1
holds out "provoked 4.000 ms 0.2621 GB/s +-0.0% 0.3%"

stream idle 0 --quiet
same "$(cat out err)" ""

banks idle 0 --stride=0..4
fits_terminal out
same "$(grep -c '4\.00x  ok\*  *##*$' out)" 5

play idle 0 bench-cache-pollution --policy=all --rounds=1 --samples=6 --counters=off
fits_terminal out
same "$(grep -c '1\.00x equivalent' out)" 6
holds out "Skipped nontemporal:"
holds out "Nothing here is more than 5% faster than plain."

play idle 0 bench-latency --steps=256 --warmups=0 --samples=1 --counters=off
fits_terminal out
holds out "shared 20 cycles 20.00 ns - -"
holds out "L1 30 cycles 30.00 ns 7.5 KiB 8 KiB"
holds out "L2 200 cycles 200.0 ns 120 KiB 128 KiB"
holds out "DRAM 600 cycles 600.0 ns -"

# At another pitch, the size is not what the caches have to hold.
play idle 0 bench-latency --pitch=1KiB --steps=256 --warmups=0 --samples=1 --counters=off
lacks out "L2"

play idle 0 gpugauge run --warmups=0 --samples=1 --counters=off
fits_terminal out
same "$(sed -n '1s/ (.*//p' out)" "Summary on Scripted 0"
cp out summary
# An H100 has 45 lines: one more for its host link, and three for its far L2. It leaves nothing
# unknown, and its copies are long enough for a conclusion in place of the link's tables.
between "$(sed -e '/^unknown:/,/^$/d' -e '/^host copy/,/^$/d' -e '/^link /,/^$/d' summary | wc -l)" 10 41
count=$(suite | wc -l)
holds summary "$count of $count benchmarks are ok, with verified output."
lacks summary "counter readings"
lacks summary "Saved"
holds summary "cache-miss 4.00x Reading from 8 MiB, against 32 KiB that stay in L2 memory-stalls"
holds summary "coalescing 4.00x Global memory at a stride of 32, against 1"
holds summary "Plain loads need 4 KiB or less in flight per SM to reach 95% of 4.194 GB/s"
lacks summary "needed:"
# Of a benchmark's conclusions, it has the first.
holds summary "as dependent launches. A barrier costs"
lacks summary "One launch with its wait"
holds summary "cache-pollution 7.00x"
for level in L1 L2 DRAM; do
    grep -q "^$level .* cycles .* GB/s" summary || fail "$level is not in the summary: $(cat summary)"
done

# Bandwidth stays on the summary where no latency names its level.
play idle 0 gpugauge run bank-conflicts bandwidth --warmups=0 --samples=1 --counters=off
same "$(sed -n '/^level/,/^$/s/ .*GB.s.*//p' out)" "L1 L2 DRAM"

# In the summary, a benchmark's "ok" stands for its checks that pass.
play gpus=1 0 bench-compute --warmups=0 --samples=1 --counters=off
holds out "share of nominal rate: 97.0%"
play gpus=1 0 gpugauge run bank-conflicts compute --warmups=0 --samples=1 --counters=off
lacks out "share of nominal rate"
holds out "2 of 2 benchmarks are ok"

two() {
    two_script=$1 two_status=$2
    shift 2
    play "$two_script" "$two_status" gpugauge run cache-miss bank-conflicts --warmups=0 --samples=1 "$@"
}

two idle 0 --output=saved.csv
readings=$(grep -c ',counter,' saved.csv)
holds out "$readings of $readings counter readings are as predicted."
holds out "Saved in saved.csv"
two idle 0 --device=all --output=%d.csv
holds out "Saved in 2 files"
two idle 3 --output=/dev/full.csv/x.csv
lacks out "Saved"
two doubled 1
holds out "cache-miss 4.00x failed"
lacks out "2 of 2 benchmarks"
lacks out "$readings of $readings"
two dead 3
holds out "cache-miss error bank-conflicts error 0 of 2 benchmarks are ok."

# A terminal's width decides what fits.
on_terminal() {
    SCRIPT=idle script -qec "stty cols $1; ${GPUGAUGE_RUNNER:-} '$GPUGAUGE_BIN'/$2 --samples=1 2>err" \
        /dev/null </dev/null | tr -d '\r' >out
}
if script -qec 'stty cols 50' /dev/null </dev/null >out 2>err; then
    on_terminal 132 "gpugauge run cache-miss in-flight"
    holds out "32 KiB that stay in L2 4.194 GB/s 16.78 GB/s"
    grep -q '^Plain loads need .* async copies need' out || fail "the lines are short: $(cat out)"
    on_terminal 50 bench-shared-layout
    holds out "costs 4 times as much"
    ! grep '.\{51\}' out || fail "the lines are wider than the terminal"
else
    leave_out "script(1) cannot make a terminal"
fi
