# shellcheck shell=bash
# The stages of .ci/slow that start a build in the ways that people do.

: "${jobs:?}" "${no_gpu:?}"
one_cuda=(--with-cuda-arch=sm_90 --without-hip)

# refuses MESSAGE OPTION...
refuses() {
    if configure "${no_gpu[@]}" "${@:2}" >/dev/null 2>refusal.txt; then
        die "configure accepted ${*:2}"
    fi
    grep -F -- "$1" refusal.txt || die "configure did not say '$1' but: $(cat refusal.txt)"
}

# reports TEXT OPTION...
reports() {
    configure "${@:2}" >summary.txt
    also_reports "$1"
}

also_reports() {
    grep -F -- "$1" summary.txt || die "configure did not say '$1' but: $(tail summary.txt)"
}

# script FILE LINE...
script() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
    chmod +x "$1"
}

stage_configure() {
    refuses 'nvcc was not found' --with-cuda=/nonexistent
    refuses 'cannot compile a kernel for sm_11' --with-cuda --with-cuda-arch=sm_11
    refuses 'hipcc was not found' --with-hip=/nonexistent
    refuses 'cannot compile a kernel for gfx1' --with-hip --with-hip-arch=gfx1
    refuses 'install check' --with-check PKG_CONFIG=false
    refuses '-Ofast would make' CFLAGS='-g -Ofast'
    refuses '--use_fast_math would make' NVCCFLAGS=--use_fast_math
    script fast-cc 'exec gcc -ffast-math "$@"'
    refuses 'uses fast math' CC="$PWD/fast-cc"
    reports '(sm_80 sm_90 sm_100 and PTX' \
        --with-cuda-arch='sm_90; 8.0,SM_100 sm_90a' --with-hip-arch='gfx908, gfx90a:xnack+;'
    also_reports '(gfx908 gfx90a:xnack+'
    grep '^CUDA_ARCH_FLAGS.*arch=compute_90a,code=sm_90a .*code=compute_100$' Makefile

    # As with CUDA 12.4.
    mkdir old
    echo '#error missing' >old/cupti_range_profiler.h
    reports 'needs CUDA 12.6 or later' "${one_cuda[@]}" NVCCFLAGS="-I$PWD/old"

    refuses 'install libucontext' CC=musl-gcc
    echo 'void makecontext(void) {} void argp_parse(void) {}' | musl-gcc -x c -c - -o stand-in.o
    ar cr libucontext.a stand-in.o
    configure "${no_gpu[@]}" CC=musl-gcc LDFLAGS="-L$PWD"
    grep '^LIBS = .*-lucontext' Makefile
}

# compiles_with COMMAND OBJECT
compiles_with() {
    rm -f "$2"
    make V=1 "$2" | grep -F -- "$1 -I"
    test -s "$2"
}

stage_compilers() {
    local kernels=bench/coalescing/kernels nvcc
    export CCACHE_DIR=$PWD/ccache
    for nvcc in 'ccache nvcc' 'nvcc -ccbin g++-12'; do
        configure "${one_cuda[@]}" NVCC="$nvcc"
        compiles_with "$nvcc" $kernels.cuda.o
    done
    new_clang_tools 19
    configure --without-cuda --with-hip-arch=gfx1201 HIPCC=clang++-19 HIPFLAGS="$(new_clang_flags)"
    compiles_with clang++-19 $kernels.hip.o
    refuses 'no-such-nvcc was not found' --with-cuda NVCC='ccache no-such-nvcc'

    # nvcc's own header refuses these.
    script new/gcc 'exec /usr/bin/gcc -U__GNUC__ -D__GNUC__=99 "$@"'
    script new/g++-29 'exec /usr/bin/g++ -U__GNUC__ -D__GNUC__=99 "$@"'
    PATH=$PWD/new:$PATH
    refuses 'unsupported GNU version' --with-cuda --with-cuda-arch=sm_90 NVCC='nvcc -ccbin g++-29'
    grep -F 'install a g++ that this CUDA supports' refusal.txt
    configure "${one_cuda[@]}" CC=/usr/bin/gcc
    compiles_with 'nvcc -ccbin g++-12' $kernels.cuda.o
}

# A ROCm as Spack lays it out. Its library has a name that the loader finds nowhere else.
stage_own_rocm() {
    mkdir -p rocm/{bin,include,lib64}
    ln -s /usr/include/hip rocm/include/
    script rocm/bin/hipcc 'exec /usr/bin/hipcc "$@"'
    nm -D --defined-only "$(gcc -print-file-name=libamdhip64.so)" |
        awk '$2 == "T" && sub(/@.*/, "") && $3 ~ /^_*hip/ { print "int " $3 "(void) { return 100; }" }' |
        gcc -x c -shared -fPIC -Wl,-soname,libownhip.so - -o rocm/lib64/libownhip.so
    ln -s libownhip.so rocm/lib64/libamdhip64.so
    LD_LIBRARY_PATH=$PWD/rocm/lib64 \
        configure --without-cuda --with-hip=rocm --with-hip-arch=gfx90a CFLAGS=-O0
    make -j "$jobs" modules/hip.so kernel_sources=
    ldd modules/hip.so | grep -F "$PWD/rocm/lib64/libownhip.so"
    configure --without-cuda --with-hip=rocm --with-hip-arch=gfx90a --disable-rpath
    rm modules/hip.so
    make -j "$jobs" modules/hip.so kernel_sources=
    check_links modules/hip.so

    # As with a distribution's /opt/rocm, which the loader knows.
    ln -sf "$(gcc -print-file-name=libamdhip64.so)" rocm/lib64/libamdhip64.so
    configure --without-cuda --with-hip=rocm --with-hip-arch=gfx90a
    grep -Fx "HIP_LIBS = -L$(pwd -P)/rocm/lib64 -lamdhip64" Makefile
}

# Which targets a machine gets. Its /dev and /sys are made up, and so is its nvidia-smi.
stage_native() {
    export gpugauge_root=$PWD/root PATH=$PWD/bin:$PATH
    local nodes=root/sys/class/kfd/kfd/topology/nodes object=src/kernel/support.cuda.o
    script bin/nvidia-smi 'exit 9'
    reports 'no NVIDIA GPU' --enable-native
    also_reports 'no AMD GPU'
    mkdir -p root/dev $nodes/{0,1,2,3}
    touch root/dev/{kfd,nvidiactl}
    reports 'sm_75 sm_80 sm_87 sm_90' --enable-native --without-hip

    script bin/nvidia-smi "touch $PWD/asked" 'printf "%s\n" 8.6 7.5 8.6'
    echo 'gfx_target_version 0' >$nodes/0/properties
    echo 'gfx_target_version 90010' | tee $nodes/{1,2}/properties
    echo 'gfx_target_version 990000' >$nodes/3/properties
    reports 'sm_75 sm_80 sm_87 sm_90' --without-hip
    test ! -e asked
    HSA_OVERRIDE_GFX_VERSION=10.3.0 reports '(sm_75 sm_86)' --enable-native
    also_reports '(gfx1030 gfx90a)'
    make $object

    # A GPU that is newer than nvcc, in the same build folder.
    script bin/nvidia-smi 'echo 99.0'
    reports ' and PTX)' --enable-native --without-hip
    make $object
    cuobjdump --list-ptx $object | grep 'sm_1[2-9].\.ptx'
    script bin/nvidia-smi 'echo 3.5'
    refuses 'too new for the GPU (sm_35)' --enable-native --with-cuda
}

stage_bare() {
    run_bare
    make -C build -j "$jobs" check
}

stage_one_program() {
    configure "${no_gpu[@]}" CFLAGS=-O0
    if make gpugauge CFLAGS=-Ofast; then
        die "make accepted -Ofast"
    fi
    make -j "$jobs" gpugauge
    ./gpugauge run coalescing --backend=emulator
}
