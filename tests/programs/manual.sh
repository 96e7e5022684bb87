#!/bin/sh
# --help and the manual pages have the same options, and the examples are valid.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

built=$GPUGAUGE_BIN/man
sources=${GPUGAUGE_SOURCE:-}/man
[ -e "$built/gpugauge.1" ] || skip "the pages are checked in a build tree"

without_standard() {
    grep -vxE 'help|usage|version' | sort -u
}

in_help() {
    expect 0 "$@" --help
    sed -n 's/^  \(-., \|    \)--\([a-z][a-z0-9-]*\).*/\2/p' out | without_standard
}

in_page() {
    sed -n 's/^\.It \(Fl [^ ]* , \)\{0,1\}Fl -\([a-z0-9-]*\).*/\2/p' "$1" | without_standard
}

# agree PAGE NAME ARG...
agree() {
    page=$1
    shift
    in_help "$@" >help
    fits_terminal out
    in_page "$page" >documented
    [ -s help ] || fail "found no option in $* --help"
    diff help documented || fail "$* --help (<) and $page (>) differ"
}

for name in $(benchmarks); do
    page=$built/bench-$name.1
    agree "$page" "bench-$name"
    sed -n 's/^ *--[a-z-]*=\([a-z0-9]*|[a-z0-9|]*\).*/\1/p' out | sed 's/|/ | /g' >choices
    while read -r choice; do
        holds "$page" "Cm $choice"
    done <choices
    # Without the escape, mdoc takes "In" for a macro and prints "<your> own kernel".
    for heading in "Reading the result" '\&In your own kernel' "EXIT STATUS" EXAMPLES; do
        holds "$page" "$heading"
    done
    expect 0 "bench-$name" --version
    holds out "bench-$name (gpugauge) "
done

expect 0 gpugauge --help
commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p' out)
[ -n "$commands" ] || fail "found no command in gpugauge --help"
for command in $commands; do
    holds "$built/gpugauge.1" ".It Cm $command "
    if [ -e "$sources/gpugauge-$command.1" ]; then
        agree "$sources/gpugauge-$command.1" gpugauge "$command"
    elif [ "$command" = run ]; then
        agree "$built/gpugauge.1" gpugauge run
    else
        sed -n "/^\\.Cm $command\$/,/^\\.Nm/s/^\\.Op Fl -\\([a-z-]*\\).*/\\1/p" "$built/gpugauge.1" >documented
        in_help gpugauge "$command" | diff - documented || fail "$command has no page, and its synopsis in gpugauge(1) differs"
    fi
done

# Options are taken in order, so a --help at the end is reached only if all before it are good.
for page in "$built"/bench-*.1 "$built/gpugauge.1" "$sources"/gpugauge-*.1; do
    examples "$page" | sed 's/ |$//' | grep -E '^(bench-|gpugauge run)' >commands || continue
    while read -r command; do
        eval "expect 0 $command --help"
    done <commands
done

# In a list of advice, each item names the numbered example that shows it. gpu.sh runs those.
for page in "$built"/bench-*.1; do
    awk -v examples="$(examples "$page" | wc -l)" '
        function end_item() {
            if (item != "" && !(match(item, /\(examples? [0-9]/) &&
                substr(item, RSTART + RLENGTH - 1) + 0 <= examples + 0))
                print item
            item = ""
        }
        /^\.S[hs] / { advice = /In your own kernel/ }
        /^\.(It|El)/ { end_item() }
        advice && (/^\.It$/ || item != "") { item = item " " $0 }' "$page" >unshown
    [ ! -s unshown ] || fail "$page has advice without an example: $(cat unshown)"
done

sed -n 's/.*ROW(COUNTER_.*\.name = "\([a-z0-9_]*\)".*/\1/p' "$GPUGAUGE_SOURCE/src/counters/counter.h" >counters
[ -s counters ] || fail "found no counter"
while read -r counter; do
    grep -q "^\\.It Li.* $counter\\( \\|\$\\)" "$sources/gpugauge.7" || fail "gpugauge(7) lacks $counter"
done <counters

sed -n 's/.*ROW(METRIC_.*\.name = "\([a-z0-9_]*\)".*/\1/p' "$GPUGAUGE_SOURCE/src/result/metric.h" >metrics
[ -s metrics ] || fail "found no metric"
while read -r metric; do
    grep -q "^\\.Li $metric\\( \\|\$\\)" "$sources/gpugauge.5" || fail "gpugauge(5) lacks $metric"
done <metrics

command -v mandoc >/dev/null || skip "mandoc is missing"
mandoc -Tlint -Wwarning "$built"/*.1 "$sources"/*.[157]
