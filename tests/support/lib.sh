# shellcheck shell=sh
# Sourced by every shell test. Programs come from $GPUGAUGE_BIN, and run under $GPUGAUGE_RUNNER
# (such as qemu-arm) if that is set. The test's working folder is a fresh one.
set -eu
: "${GPUGAUGE_BIN:?names the folder of the programs}"

scratch=$(mktemp -d)
# A failure inside $(...) or a pipeline ends only that subshell, so it leaves a mark.
clean_up() {
    test_status=$?
    [ "$test_status" != 0 ] || [ ! -e "$scratch/.left-out" ] || test_status=77
    [ ! -e "$scratch/.failed" ] || test_status=1
    rm -rf "$scratch"
    exit "$test_status"
}
trap clean_up EXIT
cd "$scratch"

fail() {
    echo "FAIL: $*" >&2
    : >"$scratch/.failed"
    exit 1
}

skip() {
    echo "SKIP: $*"
    exit 77
}

# leave_out WHAT: the test goes on and can still fail, but it ends as a skip, not as a pass.
leave_out() {
    echo "SKIP: $*" >&2
    : >"$scratch/.left-out"
}

# program NAME ARG...
program() {
    program_name=$1
    shift
    ${GPUGAUGE_RUNNER:-} "$GPUGAUGE_BIN/$program_name" "$@"
}

# expect STATUS NAME ARG...: runs a program, and leaves its output in ./out and ./err.
expect() {
    expected_status=$1
    shift
    actual_status=0
    program "$@" >out 2>err || actual_status=$?
    [ "$actual_status" = "$expected_status" ] ||
        fail "$* gave status $actual_status instead of $expected_status: $(cat err out)"
}

# holds FILE TEXT: the text may be wrapped over lines in the file.
holds() {
    tr -s ' \n' ' ' <"$1" | grep -qF -- "$2" || fail "'$2' is not in $1: $(cat "$1")"
}

lacks() {
    [ -f "$1" ] || fail "there is no file $1"
    ! tr -s ' \n' ' ' <"$1" | grep -qF -- "$2" || fail "'$2' is in $1: $(cat "$1")"
}

benchmarks() {
    program gpugauge list | awk '/^[a-z]/ { print $1 }'
}

# Those that a plain `gpugauge run` includes.
suite() {
    program gpugauge list | awk '/^[a-z]/ && $2 != "*" { print $1 }'
}

# targets VENDOR FIELD...: those fields of each row of the table for amd or nvidia, a line for each.
targets() {
    targets_table=$GPUGAUGE_SOURCE/src/device/$1_targets.c
    shift
    awk -v fields="$*" -f "$GPUGAUGE_SOURCE/src/device/targets.awk" "$targets_table"
}

# cells COLUMN [NAME=VALUE...]: that column of the rows of the CSV in ./out that match. A misspelt
# word must not pass as "no such row", so a VALUE that no row has must be a word of the manual.
cells() {
    cells_column=$1
    shift
    [ -s out ] || fail "cells: there is no CSV in ./out"
    cells_output=$(sed 's/"[^"]*"/quoted/g' out | awk -F, -v column="$cells_column" \
        -v filters="$*" -v manual="${GPUGAUGE_SOURCE:-}/man" '
        function refuse(problem) { print problem >"/dev/stderr"; refused = 1; exit 1 }
        NR == 1 {
            for (i = 1; i <= NF; i++) at[$i] = i
            if (!(column in at)) refuse("there is no column " column)
            count = split(filters, filter, " ")
            for (i = 1; i <= count; i++) {
                name[i] = substr(filter[i], 1, index(filter[i], "=") - 1)
                value[i] = substr(filter[i], length(name[i]) + 2)
                if (!(name[i] in at)) refuse("the filter " filter[i] " names no column")
            }
            next
        }
        {
            matches = 0
            for (i = 1; i <= count; i++)
                if ($at[name[i]] == value[i]) { matches++; seen[i] = 1 }
            if (matches == count) print $at[column]
        }
        END {
            for (i = 1; !refused && i <= count; i++)
                if (!seen[i] && system("grep -rqwF -e \"" value[i] "\" \"" manual "\""))
                    refuse("neither a row nor the manual has the value in " filter[i])
        }' 2>&1) || fail "cells: $cells_output"
    [ -z "$cells_output" ] || printf '%s\n' "$cells_output"
}

# same ACTUAL EXPECTED: lines count as words.
same() {
    [ "$(printf '%s' "$1" | tr '\n' ' ')" = "$2" ] || fail "got '$1' instead of '$2' in: $(cat out)"
}

# between VALUE LOW HIGH
between() {
    awk -v value="$1" -v low="$2" -v high="$3" \
        'BEGIN { exit !(value ~ /^[0-9]/ && value + 0 >= low + 0 && value + 0 <= high + 0) }' ||
        fail "'$1' is not from $2 to $3 in: $(cat out)"
}

fits_terminal() {
    ! grep '.\{81\}' "$1" || fail "$1 is wider than 80 columns"
}

# examples PAGE: the commands under EXAMPLES in an mdoc source, one to a line.
examples() {
    awk '/^\.Sh/ { inside = $2 == "EXAMPLES" }
        !inside { next }
        /^\.Ed/ { literal = 0 }
        literal || sub(/^\.Dl /, "") {
            gsub(/\\-/, "-")
            if (sub(/\\e$/, "")) printf "%s", $0; else print
        }
        /^\.Bd/ { literal = 1 }' "$1"
}
