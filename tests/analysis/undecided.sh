#!/bin/sh
# A check that was busy or could not run is held against no GPU, and is no pass either.
# shellcheck disable=SC2016 # the filters are for jq
# shellcheck source=tests/analysis/common.sh
. "$(dirname "$0")/common.sh"
example=$GPUGAUGE_SOURCE/tests/analysis/data/release-0.2.0-check.json

busy='of("check") |= (.status = "inconclusive" | .reason = "busy: another process is using the GPU")'
unchecked='of("check") |= (.status = "error" | .reason = "not checked: the test was killed")'
for verdict in "$busy" "$unchecked"; do
    both 4 "$verdict | .results |= .[:2]"
    lacks compared MISSING
    expect 4 gpugauge compare new.json "$example"
    both 4 "$verdict | of(\"memory-test\") |= ends(\"error\")"
    both 1 "$verdict | of(\"memory-test\") |= ends(\"failed\")"
done
both 4 "$busy | of(\"host-link\") |= slower(5)"
both 1 "$unchecked | of(\"host-link\") |= slower(5)"
both 1 'of("check") |= ends("failed") | .results |= .[:2]'

# The check of two GPUs finds none. Only if it could have found them are they missing.
edit '.results += (.results | map(.device.uuid = "GPU-1"))' >two.json
for case in error:4 failed:1 skipped:1; do
    edit '.results = [{benchmark: "check", status: $status}]' --arg status "${case%:*}" >none.json
    expect "${case#*:}" gpugauge compare two.json none.json
done
# A GPU that has come back is no regression.
edit '.results += [{benchmark: "check", status: "failed"}]' >one.json
expect 4 gpugauge compare one.json two.json

# Nor is what an interrupted run did not reach, or a size that shrank beside another process.
edit '.context.interrupted = true | del(.results[-1])' >interrupted.json
expect 4 gpugauge compare two.json interrupted.json
example=$h200-a.json
edit 'of("cache-miss") |= (ends("inconclusive") | .parameters.size /= 2)' >shrunk.json
expect 4 gpugauge compare "$example" shrunk.json
expect 4 gpugauge compare shrunk.json "$example"
