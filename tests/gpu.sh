#!/bin/sh
# On the first real GPU: outputs are right, counters agree, and the effects are there. No speed is
# asserted. For installed programs: GPUGAUGE_BIN=/usr/bin sh tests/gpu.sh
GPUGAUGE_SOURCE=$(cd "$(dirname "$0")/.." && pwd)
export GPUGAUGE_SOURCE
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/support/lib.sh"

# measure PROGRAM ARG...
measure() {
    echo "$*"
    status=0
    program "$@" --format=csv >out 2>err || status=$?
    # Only the first run may find the machine unfit. After it, a withheld figure is a fault.
    if [ -z "${backend:-}" ]; then
        [ "$status" != 77 ] || skip "$(cat err)"
        [ "$status" != 4 ] || grep inconclusive err | grep -qv "another process" ||
            skip "the GPU is in use: $(cat err)"
    fi
    [ "$status" = 0 ] || fail "$* gave status $status: $(cat err)"
    same "$(cells verified status=ok | sort -u)" true
    same "$(cells verdict | grep -x disagrees)" ""
}

# if_it_fits PROGRAM ARG...
if_it_fits() {
    echo "$*"
    status=0
    program "$@" --quiet 2>err || status=$?
    [ "$status" = 0 ] || [ "$status $1" = "77 bench-cluster" ] ||
        { [ "$status" = 3 ] && ! grep -qv "too little device memory" err; } ||
        fail "$* gave status $status: $(cat err)"
}

present() {
    measure "$@"
    same "$(cells verdict figure=effect | sort -u)" present
}

measure gpugauge run
backend=$(cells backend | sort -u)
[ "$backend" != emulator ] || fail "the emulator passed for a GPU"
has_counters=$(cells figure verdict=agrees)
for name in $(suite); do
    [ "$name $(cells status "benchmark=$name" | uniq)" != "cluster skipped" ] || continue
    [ -n "$(cells value "benchmark=$name" figure=time)" ] || fail "$name has no time"
    if [ -n "$has_counters" ] && [ "$name" != host-link ] &&
        [ -z "$(cells figure "benchmark=$name" verdict=agrees)" ]; then
        fail "no counter confirms $name"
    fi
    # What a hint does to AMD's caches differs between architectures, and so does what a scalar
    # load saves.
    if [ -n "$(cells figure "benchmark=$name" variant=control)" ] &&
        [ "$backend $name" != "hip cache-pollution" ] &&
        [ "$backend $name" != "hip constant-memory" ]; then
        same "$(cells verdict "benchmark=$name" figure=effect)" present
    fi
done
for level in shared L1 DRAM; do
    [ -n "$(cells value figure=level "verdict=$level")" ] || fail "latency finds no $level"
done

[ -n "$(cells subject figure=finding name=needed)" ] || fail "in-flight finds no need"
# Of a link's kernels only the warps are predicted, and those are read only on request.
if [ -n "$has_counters" ]; then
    measure bench-host-link --by=kernel --counters=require
    same "$(cells verdict figure=warps | sort -u)" agrees
    measure gpugauge validate
    [ "$(cells subject figure=finding name=right | wc -l)" -ge 20 ] || fail "few counters are right"
else
    leave_out "the counters, which cannot be read here"
fi
measure bench-tlb
same "$(cells subject figure=finding name=reach)" TLB
measure bench-latency --traffic=0,32KiB
same "$(cells subject figure=finding name=latency)" "0 B 32 KiB"

measure bench-launch
measure bench-barrier
measure bench-occupancy --registers=32,100 --block=64,256 --shared=0,10000

present bench-memory-stalls --kind=barrier
present bench-bank-conflicts --op=all --width=4,8,16 --block=256
present bench-shared-layout --tile=64x64 --element=2 --pad=1
present bench-shared-layout --tile=64x64 --element=2 --layout='col ^ row'
present bench-random-access --op=read,write
present bench-atomic-contention --space=shared
measure bench-cache-pollution --policy=all

# An experiment that finds an effect where there is none proves nothing.
measure bench-bank-conflicts --stride=1,33
same "$(cells verdict figure=effect)" "absent absent"
measure bench-coalescing --stride=1
same "$(cells verdict figure=effect)" absent
measure bench-divergence --group=64
same "$(cells verdict figure=effect)" absent

measure gpugauge run --profile
same "$(cells value figure=time)" ""

expect 0 gpugauge check --device=0

# Past 2^32 bytes, and past 2^32 words.
if_it_fits bench-bandwidth --size=6GiB --samples=1
if_it_fits bench-random-access --size=20GiB --op=update,read --samples=1

expect 3 bench-cache-miss --size=1TiB --reads=1Ki
holds err "too little device memory"

for page in "$GPUGAUGE_SOURCE"/man/bench-*.1.in; do
    [ ! -e "$page" ] || examples "$page"
done | sort -u >commands
while read -r command; do
    eval "if_it_fits $command"
done <commands

sh "$GPUGAUGE_SOURCE/tests/gpu-neighbours.sh" ||
    { [ $? = 77 ] && leave_out "the runs beside a second process"; }
