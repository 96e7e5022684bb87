#!/bin/sh
# Every benchmark verifies, and counts what it predicts, on each emulated AMD device.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# The programs and the scripts read the same table.
expect 0 bench-bank-conflicts --backend=emulator --device=all --blocks=1 --rounds=1 --format=csv
same "$(cells device | uniq | grep -o 'gfx.*')" "$(targets amd name | xargs)"

# Scaled down, many targets are the same device, so the first of each kind stands for the rest.
targets amd name l3_mib warp banks line_bytes sector_bytes conflict_counter fetches counts_atomics |
    awk '{ name = $1; $1 = ""; $2 = $2 > 0 } !seen[$0]++ { print name, $7 }' >kinds
# gfx90a is in emulator.sh.
devices=$(awk '$1 != "gfx90a" { print $1 }' kinds | paste -sd,)
counted=$(awk '$1 != "gfx90a" && $2 != "0" { print $1 }' kinds | xargs)

emulates() {
    expect 0 "$@" --backend=emulator --device="$devices" --format=csv
    same "$(cells status | uniq) $(cells verified | uniq)" "ok true"
    for target in $counted; do
        cells device verdict=agrees | grep -q "$target" || fail "$*: no counter agrees on $target"
    done
}

for name in $(benchmarks); do
    # These two take seconds at their default sizes; 2 MiB is the least that counts as DRAM.
    case $name in
    bandwidth)
        emulates bench-bandwidth --level=l1,l2
        emulates bench-bandwidth --size=2MiB --block=256
        ;;
    # These predict only their warps, which are read only on request.
    *-link | compute) expect 0 "bench-$name" --backend=emulator --device="$devices" ;;
    cluster) expect 77 bench-cluster --backend=emulator --device="$devices" ;;
    launch) expect 0 bench-launch --backend=emulator --device="$devices" --bytes=0,16KiB ;;
    # These skip what a target lacks.
    instructions | compute-test | barrier | events)
        [ "$name" != events ] ||
            emulates bench-events --kind=arithmetic,global,on-chip,stalls --counters=require
        expect 0 "bench-$name" --backend=emulator --device=gfx942,gfx1100,gfx1201 --format=csv
        same "$(cells status verified=true | uniq)" ok
        ;;
    random-access) emulates bench-random-access --size=2MiB --accesses=64Ki ;;
    *) emulates "bench-$name" ;;
    esac
done

# A stride of 32 words meets one bank, or two of gfx950's 64, in each group of lanes.
expect 0 bench-bank-conflicts --backend=emulator --device=gfx908,gfx950,gfx1100 --stride=32 \
    --blocks=1 --block=64 --rounds=1 --variant=provoked --format=csv
same "$(cells value figure=bank_conflicts)" "$((32 * 2 * 31)) $((32 * 31)) $((32 * 2 * 31))"
