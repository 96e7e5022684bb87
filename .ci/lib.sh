# shellcheck shell=bash
# What .ci/run and .ci/slow share. A stage is a function named stage_NAME. It starts in an empty
# folder of its own under $work, and stops at its first failing command.
set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=${CI_WORK:-$top/build-ci}
# shellcheck disable=SC2034 # for the stages
jobs=$(nproc)
passed=0 failed=0 skipped=0

export LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive VERBOSE=1
export PATH=$PATH:/usr/sbin:/sbin:${CUDA_HOME:-/usr/local/cuda}/bin
# The driver's stubs are often in here, and would hide a link to the driver.
unset LIBRARY_PATH

die() {
    echo "$*" >&2
    exit 1
}

retry() {
    "$@" || { sleep 10 && "$@"; } || { sleep 30 && "$@"; }
}

apt_get() {
    retry apt-get -qq -y -o DPkg::Lock::Timeout=600 --no-install-recommends "$@"
}

# install_packages NAME...: those, and the Build-Depends of debian/control.
install_packages() {
    # One stale third-party source must not stop the rest.
    apt-get -qq update || true
    apt_get install "$@"
    apt_get build-dep "$top"
}

# conda_environment NAME PACKAGE...: for what Debian lacks. It goes into $work/tools/NAME.
conda_environment() {
    retry micromamba create -q -y -p "$work/tools/$1" --override-channels -c conda-forge "${@:2}"
}

# new_clang_tools RELEASE: Debian's hipcc knows only the older targets, so a newer clang stands in.
new_clang_tools() {
    local packages=({clang,clang-tools,lld,llvm}-"$1" libamdhip64-dev)
    dpkg -s "${packages[@]}" >/dev/null 2>&1 || apt_get install "${packages[@]}"
    [[ -d $work/tools/machine-code/lib/amdgcn/bitcode ]] ||
        conda_environment machine-code rocm-device-libs=6.4.3
}

new_clang_flags() {
    echo "-O2 -include $top/.ci/hip5-on-new-clang.h --rocm-path=/usr" \
        "--rocm-device-lib-path=$work/tools/machine-code/lib/amdgcn/bitcode"
}

# assert_machine_code_checked TARGET...: the tests skip what they cannot read, which must not pass.
assert_machine_code_checked() {
    local objects target
    objects=$(find bench src/backend/gpu -name '*.hip.o' | wc -l)
    for target; do
        grep "^$target: checked $objects " tests/isa/machine-code.log || die "$target was not checked"
        grep -q "^$target hoisted_stream" tests/isa/broken.log || die "$target was not tried broken"
    done
}

# copy_source FOLDER: the working tree as a fresh clone would have it.
copy_source() {
    mkdir -p "$1"
    git -C "$top" ls-files -z --cached --others --exclude-standard |
        tar -C "$top" --null -T - --ignore-failed-read -c | tar -C "$1" -x
}

configure() {
    [ -x "$top/configure" ] || "$top/bootstrap"
    "$top/configure" --disable-dependency-tracking "$@"
}

# Programs and modules name no library folder, and link no driver.
check_links() {
    readelf -d "$@" >links.txt
    ! grep -E 'RPATH|RUNPATH|libcuda\.so|libnvidia-ml' links.txt
}

count_tests() {
    local results
    results=$(find "$1" -name '*.trs' -exec sed -n 's/^:test-result: //p' {} +)
    passed=$((passed + $(grep -cxE 'PASS|XFAIL' <<<"$results" || true)))
    failed=$((failed + $(grep -cxE 'FAIL|XPASS|ERROR' <<<"$results" || true)))
    skipped=$((skipped + $(grep -cx SKIP <<<"$results" || true)))
}

# Runs in the background, since bash ignores `set -e` inside a command whose status is tested.
run_stage() {
    local folder=$work/$1 status=0 verdict=ok wall user system
    rm -rf "$folder"
    mkdir -p "$folder"
    (cd "$folder" && "stage_${1//-/_}") </dev/null >"$folder.log" 2>&1 &
    local TIMEFORMAT='%0R %0U %0S'
    { time wait $! || status=$?; } 2>"$folder.time"
    read -r wall user system <"$folder.time"
    count_tests "$folder"
    if ((status == 0)); then
        passed=$((passed + 1))
    else
        failed=$((failed + 1)) verdict="FAILED; see $folder.log"
        tail -n 150 "$folder.log"
    fi
    printf '%-16s %4d s, %4d s of CPU  %s\n' "$1" "$wall" $((user + system)) "$verdict"
}

# The last line counts each stage, and each test that ran in a stage's folder.
run_stages() {
    local name
    for name; do
        declare -F "stage_${name//-/_}" >/dev/null || die "there is no stage '$name'"
    done
    for name; do
        run_stage "$name"
    done
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0))
}
