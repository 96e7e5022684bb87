#!/bin/sh
# run.sh FILE.node: lays out the node that the file describes, and runs `gpugauge check` on it.
# README explains the file.
descriptions=$(cd "$(dirname "$1")" && pwd)
description=$(basename "$1" .node)
# shellcheck source=tests/support/scripted.sh
. "$(dirname "$0")/../support/scripted.sh"
# shellcheck source=tests/nodes/system.sh
. "$descriptions/system.sh"

lines_of() {
    sed 's/ *#.*//; s/^ *//; /^$/d' "$descriptions/$1.node"
}

# What holds for all GPUs of a description, after that of the one it is like.
common_lines() {
    lines_of "$1" | sed '/^gpu /,$d' | while read -r name value; do
        if [ "$name" = like ]; then common_lines "$value"; else echo "$name $value"; fi
    done
}

count=0
for address in $(lines_of "$description" | sed -n 's/^gpu //p'); do
    facts=facts/$count
    mkdir -p "$facts"
    {
        echo "uuid GPU-$count"
        common_lines "$description"
        lines_of "$description" | awk -v own="$address" '$1 == "gpu" { on = $2 == own } on'
    } | while read -r name value; do
        echo "$value" >"$facts/$name"
    done
    put_gpu "$count" "$address"
    count=$((count + 1))
done
put_host

case $(fact architecture) in
gfx*) backend=hip ;;
*) backend=cuda ;;
esac
ln -s "$GPUGAUGE_BIN/tests/nodes/node.so" "$backend.so"
export GPUGAUGE_MODULE_DIR="$PWD"
unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL

lines_of "$description" >lines
seconds=$(fact load_seconds)
# That script makes tests/backends/node.c take its short cuts, and plants no fault.
play gpus=1 "$(sed -n 's/^status //p' lines)" gpugauge check --duration="${seconds:-0.02}" \
    --expect-devices="$count"
cat out
fits_terminal out
grep -q '^says ' lines || fail "the description expects no words"
while read -r name value; do
    case $name in
    says) holds out "$value" ;;
    never_says) lacks out "$value" ;;
    may_take_mib) same "$(sort -u free)" "$value" ;;
    esac
done <lines
