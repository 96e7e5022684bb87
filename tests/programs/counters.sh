#!/bin/sh
# Counters that agree, contradict, or cannot be had.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

stream idle 0 --counters=require --format=csv
same "$(cells value figure=l2_misses)" "32768 0"
same "$(cells verdict unit=counter | uniq)" agrees

stream doubled 1
holds out "the counters contradict the prediction"
holds out "32,735..32,801 65,536 2x too high"
lacks out "times as much"
# It takes three readings to fail a GPU.
same "$(grep -c '^count' launches)" 3

stream stuck 1
holds out "is stuck at zero"

# A display's traffic can spoil one reading. That is no contradiction.
stream glitch=1 0 --format=csv
same "$(cells value figure=l2_misses variant=provoked)" 32768
# Nor are readings beside another process.
stream "doubled visitor" 0
holds out "No counters: another process"
holds out "4 times as much"
lacks out "agrees"
stream "doubled visitor" 3 --counters=require
# One disturbed launch proves no neighbour.
stream "doubled stranger" 1
# A neighbour stops no counter, and causes no bank conflict.
stream "stuck visitor" 1
holds err "stuck at zero"
export SCRIPT="doubled visitor"
expect 1 bench-bank-conflicts --rounds=1 --blocks=2 --block=32

stream refused 0
holds out "No counters: the driver allows only root to read them."
holds out "4 times as much"
stream refused 3 --counters=require
holds err "the driver allows only root to read them"
# An interrupt is no error of the GPU, which fleet would hold against it for ever.
export SCRIPT=interrupt=3
program bench-cache-miss --size=1MiB,2MiB --threads=8Ki --samples=1 --warmups=0 \
    --counters=require --format=csv >out 2>err || :
same "$(cells status | uniq) $(cells interrupted | uniq)" "ok true"

# An unknown counter is bad usage only if the user named one.
banks lacking 0
holds out "No counters: this chip has no counter"
banks lacking 2 --counter=wishes.sum

# One counter that a chip lacks turns off no other.
stream nodram 0 --counters=require
holds out "This chip has no counter for: dram_read_bytes."
holds out "provoked l2_misses 32,735..32,801 32,768 agrees"
stream "nodram doubled" 1

# What was seen only on Hopper fails no other chip, though a dead counter does.
stream gddr 1
stream "gddr turing" 0 --counters=require
holds out "1,310,720 differs"
holds out "4 times as much"
stream "pins impossible turing" 4 --counters=off
lacks err "limit"
stream "pins picoseconds=25000000 turing" 0 --counters=off --threads=64Ki
holds out "above the limit"
stream "pins picoseconds=25000000" 1 --counters=off --threads=64Ki
stream "stuck turing" 1
holds err "stuck at zero"

# With any options, a required counter is read.
stream idle 0 --size=256KiB --counters=require --format=csv
same "$(cells verdict variant=provoked unit=counter)" agrees
holds out "not proven: the caches hold some or all"

# A sweep shares one pass, and wrong output in it fails that point alone.
banks idle 0 --stride=1..4
same "$(grep -c '^count' launches)" 1
banks miscount=3 1 --stride=1..3 --format=csv
same "$(cells status | uniq)" "ok failed ok"
same "$(cells verdict status=ok unit=counter | uniq)" agrees

# So do effects that run in a row, and each is still judged by its own counters.
effects() {
    effects_script=$1 effects_status=$2
    shift 2
    play "$effects_script single" "$effects_status" gpugauge run bank-conflicts cache-miss \
        shared-layout --samples=1 --warmups=0 --format=csv "$@"
}
effects idle 0
same "$(grep -c '^count' launches)" 1
same "$(cells benchmark verdict=agrees | uniq)" "bank-conflicts cache-miss shared-layout"
for fault in gddr miscount=3; do
    effects $fault 1
    same "$(cells benchmark status=failed | uniq)" cache-miss
    same "$(cells benchmark status=ok verdict=agrees | uniq)" "bank-conflicts shared-layout"
done
effects stumble=3 3 --counters=require
same "$(cells benchmark status=ok verdict=agrees | uniq)" "bank-conflicts shared-layout"
# A neighbour that came while a later effect was timed is still there when they are counted.
earlier=$(grep '^time' launches | grep -vc shared_layout)
effects "gddr newcomer=$((earlier + 1))" 4
same "$(cells status | uniq)" "ok inconclusive"
effects "gpus=2 lacking" 2 --device=all --counter=wishes.sum
holds err "this device has no counter 'wishes.sum'"

# So do the others of a plain run. One that predicts only its warps is not replayed.
play single 0 gpugauge run bank-conflicts barrier cluster host-link compute --samples=1 \
    --warmups=0 --format=csv
same "$(grep -c '^count' launches)" 2
same "$(cells benchmark verdict=agrees | uniq)" "bank-conflicts barrier cluster compute"

# A refusal is slow on a real driver, and is told once.
banks refused 0 --stride=1..4
same "$(grep -c '^count' launches) $(grep -c 'No counters' out)" "1 1"
lacks out "as predicted"

banks idle 0 --counters=off --format=csv
lacks launches count
same "$(cells verdict unit=counter | uniq)" ""

# An architecture without predictions gets its times, and is never passed off as checked.
banks unknown 0
holds out "No counters:"
holds out "4 times as much"
banks unknown 3 --counters=require

metric=l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_miss.sum
stream idle 0 "--counter=$metric" --format=csv
same "$(cells value "figure=$metric")" "32768 32768"

# The user's own value. Each variant misses 1 MiB in sectors of 32 bytes.
for value in 32768 " 32,768 " 3.2768e4 32000+-768 "33000 +/- 1 %" "32000±2.5%"; do
    stream idle 0 "--counter=$metric=$value" --format=csv
    same "$(cells verdict "figure=$metric")" "agrees agrees"
done
for value in 32767 32000+-767 32000+-2% 10923; do
    stream idle 1 "--counter=$metric=$value"
    holds err "the counters contradict --counter: $metric of provoked is 32,768 instead of"
    lacks err factor
    holds out disagrees
    fits_terminal out
done
for case in "16384 high 2" "1024 high 32" "510+-1% high 64" "65536 low 2" "1048576 low 32" "2097152 low 64"; do
    # shellcheck disable=SC2086
    set -- $case
    stream idle 1 "--counter=$metric=$1"
    holds err "too $2 by a factor of $3"
    holds out "${3}x too $2"
done
stream idle 1 "--counter=$metric=16000+-20%"
lacks err factor
stream idle 1 --counter=l2_misses=16384 --variant=provoked
holds err "l2_misses of provoked is 32,768 instead of 16,384"
stream refused 3 "--counter=$metric=32768"
for value in "" -1 many 1+- 1+-2%3 1+--2 1e999 1=2; do
    stream idle 2 "--counter=$metric=$value"
    holds err "is not a value such as"
done
stream idle 2 --counter=a=1 --counter=a=2
holds err "two values"
stream idle 0 --profile "--counter=$metric=32000+-768"
holds out "must be 31,232..32,768"

# A profiler sees each variant once, in a range and under a name that tell which it is.
stream idle 0 --profile --format=csv
same "$(cut -d ' ' -f 1,2 launches)" \
    "cache-miss.provoked cache_miss_provoked cache-miss.control cache_miss_control"
same "$(cells expected figure=l2_misses)" "32768 0"
same "$(cells value figure=l2_misses | uniq)" ""
no_figure
