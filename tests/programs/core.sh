#!/bin/sh
# A program finds the code that all programs share, or says what is missing.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

built=$GPUGAUGE_BIN
[ -e "$built/modules/core.so" ] || skip "this needs a build tree"
version=$(program gpugauge --version | sed -n '1s/.* //p')
configured=$(sed -n 's/^#define MODULE_DIR "\(.*\)"/\1/p' "$built/module_dir.h")
from_bin=$(sed -n 's/^#define MODULE_DIR_FROM_BIN "\(.*\)"/\1/p' "$built/module_dir.h")

runs_coalescing() {
    expect 0 "$1" --backend=emulator --format=csv
    same "$(cells benchmark | sort -u)" coalescing
}

# Which benchmark a program runs does not depend on its name.
GPUGAUGE_BIN=$PWD/a/deep/moved/prefix/bin
mkdir -p "$GPUGAUGE_BIN"
cp "$built/bench-coalescing" "$GPUGAUGE_BIN/bench-tlb"
GPUGAUGE_MODULE_DIR=$built/modules runs_coalescing bench-tlb
unset GPUGAUGE_MODULE_DIR

if [ -e "$configured/core.so" ]; then
    leave_out "a missing core, since one is installed in $configured"
else
    expect 3 bench-tlb --help
    holds err "cannot start: "
    holds err "$configured/core.so"
    holds err "reinstall gpugauge"
fi

modules=$GPUGAUGE_BIN/$from_bin
mkdir -p "$modules"
cp "$built/modules/core.so" "$built/modules/emulator.so" "$modules"
runs_coalescing bench-tlb

# A version of the same length leaves the file whole.
LC_ALL=C sed "s/$(echo "$version" | sed 's/\./\\./g')\\x00/$(echo "$version" | tr 0-9 9)\\x00/g" \
    "$built/modules/core.so" >"$modules/core.so"
expect 3 bench-tlb --help
holds err "core.so belongs to another version of gpugauge; install the one for $version"
