#!/bin/sh
# The real programs on the emulator, with 32 and with 64 lanes. For installed programs:
# GPUGAUGE_BIN=/usr/bin sh tests/emulator.sh
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/support/lib.sh"

expect 0 gpugauge devices --backend=emulator
holds out "emulated sm_90"
fits_terminal out
devices=$(grep -c " emulated " out)

for device in sm_90 gfx90a; do
    expect 0 gpugauge run --backend=emulator "--device=$device" --counters=require --output=all.csv
    fits_terminal out
    holds out "Summary on emulated $device (nothing is timed)"
    same "$(cat err)" ""
    mv all.csv out
    same "$(cells benchmark | uniq)" "$(suite | paste -s -d ' ')"
    # Only Hopper has clusters, and AMD has no mbarrier.
    if [ "$device" = sm_90 ]; then skipped=; else skipped="barrier cluster"; fi
    same "$(cells benchmark status=skipped | uniq)" "$skipped"
    same "$(cells status | grep -vx skipped | uniq)" ok
    same "$(cells verified status=ok | uniq)" true
    same "$(cells unit | grep . | grep -vx B | uniq)" counter # a finding may give a size
    for name in $(suite); do
        [ "$device $name" = "gfx90a cluster" ] ||
            [ -n "$(cells figure "benchmark=$name" verdict=agrees)" ] ||
            fail "no counter confirms $name"
    done
done

for name in $(benchmarks); do
    expect 0 "bench-$name" --backend=emulator --counters=off --seed=77 --format=csv
    same "$(cells benchmark verified=true | uniq)" "$name"
done

expect 0 bench-bank-conflicts --backend=emulator --device=all --stride=32 --format=csv
same "$(cells device | uniq | grep -c emulated)" "$devices"

expect 0 bench-coalescing --backend=emulator --size=64KiB --accesses=2Ki --stride=1..16:x2 \
    --format=csv
same "$(cells value variant=provoked figure=sectors_per_load)" "4 8 16 32 32"

# A variant that the device lacks is a skip, with the reason.
expect 77 bench-cache-pollution --backend=emulator --policy=nontemporal --variant=nontemporal
holds out "lacks the load policy"
