# shellcheck shell=sh
# Disassembles device objects of either vendor, and holds them against rules. See check.awk.
scripts=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# The folders that may hold LLVM's tools, best first.
llvm_folders() {
    printf '%s\n' "${ROCM_PATH:-/opt/rocm}/llvm/bin" /usr/lib64/rocm/llvm/bin
    printf '%s\n' /usr/lib/llvm-*/bin | sort -t- -k2nr
    echo "$PATH" | tr : '\n'
}

llvm_folders >folders

# llvm TOOL ARG...: of the first release that succeeds. An old one lacks the newer targets, and a
# new bundler refuses some older bundles.
llvm() {
    tool=$1
    shift
    while read -r folder; do
        if [ -x "$folder/$tool" ] && "$folder/$tool" "$@" >printed </dev/null; then
            cat printed
            return
        fi
    done <folders
    echo "no $tool that is installed can do: $*" >&2
    return 1
}

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

# Each of these writes TARGET.listing for every target in an object that it can read and knows.
list_amd() {
    { llvm llvm-objcopy --dump-section .hip_fatbin=bundle "$1" copy.o &&
        llvm clang-offload-bundler --list --type=o --input=bundle >entries; } ||
        { leave_out "no tool unpacks $1" && return; }
    while read -r entry; do
        target=${entry##*--}
        isa=$(targets amd name isa | sed -n "s/^${target%%:*} //p")
        # The bundle also has an entry for the host.
        [ -n "$isa" ] || continue
        { llvm clang-offload-bundler --unbundle --type=o --input=bundle --targets="$entry" \
            --output=code && llvm llvm-objdump -d code && llvm llvm-readelf --notes code; } >text ||
            { leave_out "no tool disassembles $1 for $target" && continue; }
        matrices=$(targets amd name matrices | sed -n "s/^${target%%:*} //p")
        awk -v target="${target%%:*}" -v isa="$isa" -v matrices="$matrices" \
            -f "$scripts/common.awk" -f "$scripts/amd.awk" text >"$target.listing"
    done <entries
}

list_nvidia() {
    { command -v cuobjdump && command -v nvdisasm; } >/dev/null ||
        { leave_out "$1 needs cuobjdump and nvdisasm" && return; }
    cuobjdump -sass -res-usage "$1" >text
    sed -n 's/^[[:space:]]*code for //p' text >entries
    while read -r target; do
        case $target in
        sm_[3-6]? | sm_7[02] | sm_1[3-9]?*) leave_out "there are no rules for $target" && continue ;;
        esac
        row=$(targets nvidia name halves_prefetch own_features | grep "^${target%a} " || :)
        sed -n "/^arch = $target\$/,/^Fatbin/p" text |
            awk -v target="$target" -v row="$row" -f "$scripts/common.awk" \
                -f "$scripts/nvidia.awk" >"$target.listing"
    done <entries
}

# check_object OBJECT: by the file machine-code in its source folder. Adds lines that start with
# the target to ./checked and ./complaints.
check_object() {
    rm -f ./*.listing
    if grep -qF .hip_fatbin "$GPUGAUGE_BIN/$1"; then
        list_amd "$GPUGAUGE_BIN/$1"
    else
        list_nvidia "$GPUGAUGE_BIN/$1"
    fi
    source=$GPUGAUGE_SOURCE/${1%/*}
    for listing in *.listing; do
        [ -e "$listing" ] || break
        echo "${listing%.listing} $1" >>checked
        rules=${2:-$source/machine-code}
        case $1 in
        bench/instructions/* | bench/compute-test/* | bench/events/*)
            "$GPUGAUGE_BIN/tests/isa/form-rules" "${listing%.listing}" "${source##*/}" |
                cat "$rules" - >form-rules
            rules=form-rules
            ;;
        esac
        awk -v rules="$rules" -v constants="$source/args.h" -f "$scripts/flow.awk" \
            -f "$scripts/chains.awk" -f "$scripts/check.awk" "$listing" >findings ||
            [ -s findings ] || fail "awk could not check $1"
        sed "s/^/${listing%.listing} /" findings >>complaints
    done
}

: >checked
: >complaints
