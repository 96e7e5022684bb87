# shellcheck shell=sh
# Sourced by the tests of `gpugauge check`. The words of a script are in tests/backends/node.c.
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"

# check SCRIPT STATUS ARG...
check() {
    check_script=$1 check_status=$2
    shift 2
    play "$check_script" "$check_status" gpugauge check --duration=0.02 "$@"
    fits_terminal out
}

# says WORDS STATUS LINE ARG...: the one line of --brief, on one GPU.
says() {
    says_words=$1 says_status=$2 says_line=$3
    shift 3
    check "gpus=1 $says_words" "$says_status" --brief "$@"
    holds out "$says_line"
    same "$(wc -l <out) $(wc -c <err)" "1 0"
}

ends_with() {
    same "$(tail -n 1 out)" "$1"
}
