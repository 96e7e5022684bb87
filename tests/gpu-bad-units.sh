#!/bin/sh
# On a real NVIDIA GPU, bench-compute names the two SMs that tests/backends/bad_units.cu spoils.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/support/lib.sh"

faulty=$GPUGAUGE_BIN/tests/backends/bad-units
[ -e "$faulty/cuda.so" ] || skip "it needs a build tree with the CUDA back end"
status=0
program bench-compute --backend=cuda --counters=off --format=csv >out 2>err || status=$?
case $status in 4 | 77) skip "$(cat err)" ;; esac
same "$status" 0
[ "$(cells value figure=finding verdict=pass | sed "s/ .*//; q")" -gt 7 ] || skip "the GPU has no SM 7"
variants=$(cells variant figure=time)

export GPUGAUGE_MODULE_DIR="$faulty"
expect 1 bench-compute --backend=cuda --counters=off --format=csv --cycles=4Mi --samples=3
same "$(cells subject verdict=fail) $(cells name verdict=fail)" "SM 7 time"
for variant in $variants; do
    expect 1 bench-compute --backend=cuda --counters=off --format=csv "--variant=$variant" \
        --cycles=512Mi
    same "$(cells subject verdict=fail) $(cells name verdict=fail)" "SM 5 result"
done
