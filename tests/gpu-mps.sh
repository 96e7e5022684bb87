#!/bin/sh
# Beside a second client of an MPS daemon of the test's own, the first GPU gives no figure.
# shellcheck source=tests/support/neighbour.sh
. "$(dirname "$0")/support/neighbour.sh"

[ "${GPUGAUGE_TEST_MPS:-}" = 1 ] || skip "it starts an MPS daemon only with GPUGAUGE_TEST_MPS=1"
export CUDA_MPS_PIPE_DIRECTORY="$scratch/mps" CUDA_MPS_LOG_DIRECTORY="$scratch/mps"
mkdir mps
nvidia-cuda-mps-control -d
own_mps=yes
has_figures
start_neighbour
withheld "is using the GPU through MPS" bench-coalescing
if unshare --user --pid --fork true 2>/dev/null; then
    runner=${GPUGAUGE_RUNNER:-}
    GPUGAUGE_RUNNER="unshare --map-current-user --pid --fork --mount-proc $runner"
    withheld "outside this container" bench-coalescing
else
    leave_out "a client in a container, since unshare cannot make one"
fi
stop_neighbour
has_figures
