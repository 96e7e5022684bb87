# shellcheck shell=sh
# Sourced by the tests that run on a real GPU beside a second process.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/support/lib.sh"

neighbour=
own_mps=

stop_neighbour() {
    [ -z "$neighbour" ] || { kill "$neighbour" && wait "$neighbour"; } || :
    neighbour=
}

stop_all() {
    exit_status=$?
    set +e
    stop_neighbour
    [ -z "$own_mps" ] || echo quit | nvidia-cuda-mps-control
    (exit "$exit_status")
    clean_up
}
trap stop_all EXIT
trap 'exit 1' INT TERM

# measure_briefly PROGRAM ARG...: sets $status.
measure_briefly() {
    status=0
    program "$@" --max-time=0.1 --counters=off --format=csv >out 2>err || status=$?
}

has_figures() {
    measure_briefly bench-coalescing
    [ "$status" = 0 ] || fail "a lone process gave status $status: $(cat err)"
    same "$(cells verdict figure=effect)" present
}

# The neighbour's launches are long, so that it leaves few gaps. It takes a moment to start.
start_neighbour() {
    "$GPUGAUGE_BIN/bench-bank-conflicts" --variant=provoked --rounds=4096 --samples=10000 \
        --max-time=120 --counters=off --quiet 2>neighbour.err &
    neighbour=$!
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        sleep 1
        measure_briefly bench-coalescing
        ! grep -q "exclusive use" err neighbour.err || skip "the GPU admits only one process"
        [ "$status" = 0 ] || return 0
    done
    fail "figures were given beside a neighbour: $(cat neighbour.err out)"
}

# withheld CAUSE PROGRAM ARG...
withheld() {
    cause=$1
    shift
    echo "beside a neighbour: $*"
    measure_briefly "$@"
    [ "$status" = 4 ] || fail "$* gave status $status beside a neighbour: $(cat err out)"
    holds err "$cause"
    same "$(cells status | sort -u)" inconclusive
    same "$(cells value figure=time)$(cells value figure=latency)$(cells value figure=effect)" ""
}
