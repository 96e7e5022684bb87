#!/bin/sh
# Bad input and failed writes get a message and the right status.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# refused TEXT NAME ARG...
refused() {
    text=$1
    shift
    expect 2 "$@"
    holds err "$text"
    same "$(cat out)" ""
}

refused "--size: '12x' is not a size" bench-cache-miss --size=12x
refused "allowed: 4 KiB to 1 TiB" bench-cache-miss --size=99999999999999999999G
refused "unrecognized option" bench-cache-miss --stride=2
refused "'extra' is not an option" bench-cache-miss extra
refused "no benchmark 'cache'" gpugauge run cache
refused "no command 'runn'" gpugauge runn
refused "a command is missing" gpugauge
# The variants of the whole suite are too many for a message. Those of a benchmark are all named.
refused "name one benchmark" gpugauge run --variant=foo
refused "allowed: fp64, fp32, " gpugauge run compute "--variant=$(printf '%0100d' 0)"
holds err "matrix-fp8, matrix-int8"
refused "--block" bench-cache-miss --backend=emulator --device=gfx90a --block=96
refused "no counter 'wishes'" bench-bank-conflicts --backend=emulator --counter=wishes
refused "--depth has no meaning" bench-memory-stalls --backend=emulator --depth=2
# The last point is checked before the first one runs.
refused "--width" bench-bank-conflicts --backend=emulator --width=4,8,12
refused "'?[31m'" bench-cache-miss "--size=$(printf '\033[31m')"

expect 0 bench-latency --backend=emulator --size=4KiB --steps=1000
holds err "--steps=1000 runs as 768"

expect 3 bench-cache-miss --backend=emulator --size=64GiB --threads=1Ki
holds err "ask for 64 GiB, and"
holds err "is free"

expect 3 gpugauge run --backend=emulator --output=missing/saved.csv
holds err "cannot write 'missing/saved.csv'"
same "$(cat out)" ""

echo earlier >saved.csv
expect 2 bench-bank-conflicts --backend=emulator --width=12 --output=saved.csv
same "$(cat saved.csv)" earlier

# The file survives a failure of standard output.
if [ -w /dev/full ]; then
    status=0
    program bench-bank-conflicts --backend=emulator --output=saved.csv >/dev/full 2>err || status=$?
    same "$status" 3
    grep -qE 'standard output: .*(is full|No space)' err || fail "no cause in: $(cat err)"
    holds saved.csv bank_conflicts
else
    leave_out "a failed write, since there is no /dev/full"
fi

# Without a GPU back end, `auto` skips, and never falls back on the emulator.
if [ -e "$GPUGAUGE_BIN/modules/emulator.so" ]; then
    mkdir modules
    cp "$GPUGAUGE_BIN/modules/emulator.so" modules
    export GPUGAUGE_MODULE_DIR="$PWD/modules"
    expect 77 gpugauge run
    holds err "--backend=emulator"
    echo "not a module" >modules/cuda.so
    expect 3 gpugauge run
    holds err "cannot load the back end"
else
    leave_out "missing back ends, which need a build tree"
fi
