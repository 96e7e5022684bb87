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
# The line on DRAM is there only since this GPU does not tell of its pins.
between "$(grep -vc '^unknown: DRAM share' summary)" 10 45
for name in $(suite); do
    grep -q "^$name .* ok\$" summary || holds summary " $name ok"
done
! grep -E '^[a-z-]+( +-)+ +ok$' summary || fail "the summary has a row of dashes"
holds summary "cache-miss 4.00x"
holds summary "cache-pollution 7.00x"
for level in L1 L2 DRAM; do
    grep -q "^$level .* cycles .* GB/s" summary || fail "$level is not in the summary: $(cat summary)"
done

# Bandwidth stays on the summary where no latency names its level.
play idle 0 gpugauge run bank-conflicts bandwidth --warmups=0 --samples=1 --counters=off
same "$(sed -n '/^Summary/,$s/ .*GB.s.*//p' out)" "L1 L2 DRAM"

# In the summary, a benchmark's "ok" stands for its checks that pass.
play gpus=1 0 bench-compute --warmups=0 --samples=1 --counters=off
holds out "share of nominal rate: 97.0%"
play gpus=1 0 gpugauge run bank-conflicts compute --warmups=0 --samples=1 --counters=off
lacks out "share of nominal rate"
holds out "compute ok"
