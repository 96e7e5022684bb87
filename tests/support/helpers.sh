#!/bin/sh
# shellcheck disable=SC2016 # the inner shell expands these
# The helpers of lib.sh fail a test that has a mistake, so that no check passes by accident.
lib=$(cd "$(dirname "$0")" && pwd)/lib.sh
# shellcheck source=tests/support/lib.sh
. "$lib"

# ends STATUS COMMANDS: a test of its own, with a small CSV in ./out.
ends() {
    status=0
    sh -c '. "$1"; printf "figure,value\ntime,4\nrate,5\n" >out; eval "$2"' sh "$lib" "$2" \
        2>err || status=$?
    [ "$status" = "$1" ] || fail "$2 gave status $status: $(cat err)"
}

ends 0 'lacks out bandwidth'
ends 1 'lacks out rate'
ends 1 'lacks missing rate'
ends 0 'same "$(cells value figure=rate)" 5'
ends 0 'same "$(cells value figure=bandwidth)" ""'
ends 1 'same "$(cells value figure=bandwith)" ""'
ends 1 'same "$(cells value figur=bandwidth)" ""'
ends 1 'same "$(cells value bandwidth)" ""'
ends 1 'same "$(cells valu | grep bandwidth)" ""'
holds err "no column valu"
ends 1 ': >out; same "$(cells value)" ""'
ends 77 'skip "a tool is missing"'
ends 77 '(cd / && leave_out "a part"); lacks out bandwidth'
ends 1 'leave_out "a part"; lacks out rate'
ends 2 'leave_out "a part"; exit 2'
