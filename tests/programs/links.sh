#!/bin/sh
# Copies to the host and to a peer: every byte is checked, and the pairs make a matrix.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

quick="--warmups=0 --samples=1"

# 16 MiB in 300 us are 55.92 GB/s, and PCIe 5 x16 carries 63.02.
# shellcheck disable=SC2086
play picoseconds=300000000 0 bench-host-link --size=16MiB --variant=to-host $quick
holds out "to host 55.92 GB/s 88.7%"
holds out "host link 5 16 63.02 GB/s 88.7%"
# shellcheck disable=SC2086
play "gen3 picoseconds=1200000000" 1 bench-host-link --size=16MiB --variant=to-host $quick
holds err "host link generation: 3, expected 5; the link trained below what both ends allow"
# It does so however the long copies are made.
for options in --variant=both "--variant=to-host --by=kernel"; do
    # shellcheck disable=SC2086
    play "gen3 picoseconds=2400000000" 1 bench-host-link --size=16MiB $options $quick
    holds err "host link generation: 3, expected 5"
done

# Side by side, one copy gets 30 GB/s and the other 40, which is 70 in all. Equal copies would give
# 66.7, since the slower one ends alone. Two adjustments time 5/6 and then 25/32 of that one, and
# give 69.5.
# shellcheck disable=SC2086
play "gpus=1 lopsided" 0 bench-host-link --size=16MiB --variant=both $quick
holds out "69.5"
holds out "both ways to device: 43.9%; so much of the data goes that way while both copies run"
lacks out note:
# One engine copies at 50 GB/s, and at no more for two copies.
# shellcheck disable=SC2086
play "gpus=1 lopsided oneengine" 0 bench-host-link --size=16MiB --variant=both $quick
holds out "50 GB/s"
lacks out uneven

# A row of 32 copies takes 64 us, so one copy of 64 bytes takes 2 us.
# shellcheck disable=SC2086
play picoseconds=64000000 0 bench-host-link --size=64 --variant=to-host $quick --format=csv
same "$(cells value figure=time) $(cells value figure=bandwidth)" "2e-06 32000000"

# A value that no counter was read for is no pass.
# shellcheck disable=SC2086
play idle 3 bench-host-link --size=4KiB --counter=dram__bytes_read.sum=5 $quick
holds err "they see only kernels"
# shellcheck disable=SC2086
play idle 3 bench-host-link --size=4KiB --counters=require $quick
holds err "these are copies by an engine"
# shellcheck disable=SC2086
play idle 0 bench-host-link --size=4KiB --by=engine,kernel --counters=require $quick

# Long copies of one size share their pinned memory, and the last one frees it.
# shellcheck disable=SC2086
play picoseconds=300000000 0 bench-host-link --size=16MiB --variant=to-host --by=engine,kernel $quick
same "$(grep -c '^unpin' launches) $(tail -n 1 launches)" "1 unpin memory 0"

# The core clock does not set the pace of a copy.
play wobbly 0 bench-host-link --size=4KiB --format=csv
same "$(cells variant figure=bandwidth)" "to-device to-host both"

# shellcheck disable=SC2086
play idle 0 bench-peer-link --size=1MB $quick --output=pairs.csv
fits_terminal out
sed -n '/^All pairs/,$p' out >matrix
holds matrix "sent by engine to 0 to 1 GPU 0 - 1 GB/s GPU 1 1 GB/s -"
holds matrix "both ways by engine to 0 to 1 GPU 0 - 2 GB/s"
mv pairs.csv out
same "$(cells peer | uniq)" "GPU-abc1 GPU-abc0"
play single 77 bench-peer-link
holds out "it needs a second GPU"
play single 0 bench-peer-link --peer=0 --size=4KiB
play idle 2 bench-peer-link --peer=7
holds err "--peer: there is no device '7'"
play idle 2 bench-latency --peer=1

export GPUGAUGE_MODULE_DIR="$GPUGAUGE_BIN/tests/backends/faulty"
expect 0 bench-peer-link --backend=emulator --device=gfx90a --peer=sm_90,gfx942 --size=4KiB
holds out "GPU 3 via host direct"
holds out "a kernel needs direct access"

# The first copy fills the far end; before a copy to there, another one clears it. Copies of this
# size come in rows of four, and each one counts.
while read -r copy variant; do
    export FAULT="copy=$copy"
    for program in bench-host-link bench-peer-link; do
        [ $program = bench-host-link ] || variant=$(echo "$variant" | sed 's/to-device/from-peer/; s/host/peer/')
        expect 1 $program --backend=emulator --size=4KiB --by=engine "--variant=$variant"
        holds err "wrong output from copy"
    done
done <<END
2 to-device
4 to-device
5 to-device
3 to-host
6 to-host
3 both
4 both
END
# Of a large target only the front is cleared. The eighth copy sends what the fourth has sent.
FAULT=copy=8
expect 1 bench-host-link --backend=emulator --size=1MiB --by=engine
holds err "wrong output from copy"
FAULT=copy=10
expect 0 bench-host-link --backend=emulator --size=1MiB --by=engine
