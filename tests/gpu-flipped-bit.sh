#!/bin/sh
# On a real NVIDIA GPU, the check finds one bit that flips between the write and the read.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/support/lib.sh"

flipping=$GPUGAUGE_BIN/tests/backends/flipping
{ [ -e "$flipping/cuda.so" ] && [ -e "$GPUGAUGE_BIN/modules/cuda.so" ]; } ||
    skip "it needs a build tree with the CUDA back end"
status=0
program bench-memory-test --backend=cuda --size=1GiB --counters=off --quiet >out 2>&1 || status=$?
case $status in 4 | 77) skip "$(cat out)" ;; esac
same "$status" 0

export REAL_BACKEND="$GPUGAUGE_BIN/modules/cuda.so" GPUGAUGE_MODULE_DIR="$flipping"
export FLIP="0x2345670 21"
expect 1 gpugauge check --device=0 --duration=0.1
holds out "first at offset 0x2345670, in the bits 0x00200000"
