#!/bin/sh
# The tools for which export writes can read its files.
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"

edit '.results[] |= slower(1.25)' >slow.json
edit '.context.host = "=a\"b\\c\nd"' >odd.json

compare=/usr/share/benchmark/compare.py
if [ -e "$compare" ] && /usr/bin/python3 -B -c 'import scipy' 2>/dev/null; then
    expect 0 gpugauge export --format=gbench "$example" --output=old.json
    expect 0 gpugauge export --format=gbench slow.json --output=new.json
    /usr/bin/python3 -B "$compare" --no-color benchmarks old.json new.json >out
    same "$(awk '/^cache-miss/ { print $2 }' out)" "+0.2500 +0.2500"
else
    leave_out "Google Benchmark's compare.py or SciPy is missing"
fi

command -v promtool >/dev/null || skip "promtool is missing"
expect 0 gpugauge export --format=prometheus "$example" odd.json slow.json
promtool check metrics <out || fail "promtool refuses the file"
