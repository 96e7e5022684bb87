AC_DEFUN([GPUGAUGE_CUDA], [
AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [require the CUDA back end, from the toolkit in DIR @<:@auto@:>@])],
    [], [with_cuda=auto])
AC_ARG_WITH([cuda-arch],
    [AS_HELP_STRING([--with-cuda-arch=LIST], [NVIDIA targets, such as sm_80,sm_90; the newest also as PTX @<:@each generation that nvcc knows@:>@])],
    [test "$with_cuda" = auto && with_cuda=yes])
AC_ARG_VAR([NVCC], [CUDA compiler command, used as given])
AC_ARG_VAR([NVCCFLAGS], [CUDA compiler flags])
: ${NVCCFLAGS=-O2}

cuda_problem=
have_cupti=no
AS_IF([test "$with_cuda" = no], [cuda_problem=disabled],
    [test "$with_cuda" = auto && test "$cross_compiling" = yes], [cuda_problem="cross-compiling"],
    [test "$with_cuda" = auto && test "$nvidia_present" = none],
    [cuda_problem="this machine has no NVIDIA GPU with a driver"],
    [GPUGAUGE_DEVICE_COMPILER([cuda], [NVCC], [nvcc], [${CUDA_HOME:-/usr/local/cuda}])])
AS_IF([test -z "$cuda_problem"], [_GPUGAUGE_CUDA_TARGETS])
AS_IF([test -z "$cuda_problem"], [_GPUGAUGE_CUDA_COMPILER])
AS_IF([test -z "$cuda_problem"], [_GPUGAUGE_CUDA_TOOLKIT])
AS_IF([test -z "$cuda_problem"], [_GPUGAUGE_CUDA_EXTRAS])
cuda_summary="yes ($CUDA_ARCHS${cuda_ptx:+ and PTX})"
AS_IF([test -n "$cuda_problem"], [cupti_summary="no (needs the CUDA back end)"],
    [test "$have_cupti" = yes], [cupti_summary=yes],
    [cupti_summary="no (needs CUDA 12.6 or later, with its CUPTI; ncu and 'gpugauge judge' work without)"])
GPUGAUGE_BACKEND_RESULT([cuda], [CUDA])
AM_CONDITIONAL([HAVE_CUPTI], [test "$have_cupti" = yes])
AC_SUBST([CUDA_ARCHS])
AC_SUBST([CUDA_ARCH_FLAGS])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_LIBS])
])

# Machine code runs on the later members of its generation, so the first of each is enough. The
# table names the exceptions, and the targets whose code with an "a" is built in their place.
AC_DEFUN([_GPUGAUGE_CUDA_TARGETS], [
cuda_ptx=yes
cuda_apart=`GPUGAUGE_TARGETS([nvidia], [name needs_own_code]) | sed -n 's/^sm_\(.*\) true$/\1/p' | tr '\n' ' '`
cuda_lettered=`GPUGAUGE_TARGETS([nvidia], [name own_features]) | sed '/ 0$/d; s/^sm_//; s/ .*//' | tr '\n' ' '`
cuda_known=`$NVCC --list-gpu-code | sed -n 's/^sm_\(@<:@0-9@:>@*\)$/\1/p' | sort -n`
AS_IF([test -n "$with_cuda_arch"],
    [cuda_wanted=GPUGAUGE_WORDS([$with_cuda_arch])
     cuda_wanted=`printf '%s\n' $cuda_wanted | tr A-Z a-z | sed 's/^sm_*//; s/^compute_//; s/\.//' |
        $AWK -v lettered=" $cuda_lettered" '/a$/ && lettered ~ (" " int($[]1) " ") { sub(/a$/, "") } 1' |
        sort -u | sort -n`],
    [test "$nvidia_present" != none && test "$nvidia_present" != unknown], [_GPUGAUGE_CUDA_NATIVE],
    [cuda_wanted=`AS_ECHO(["$cuda_known"]) |
        $AWK -v apart=" $cuda_apart" '!seen@<:@int($[]1 / 10)@:>@++ || apart ~ (" " $[]1 " ")'`])
CUDA_ARCHS= CUDA_ARCH_FLAGS=
for cuda_number in $cuda_wanted; do
    CUDA_ARCHS="${CUDA_ARCHS:+$CUDA_ARCHS }sm_$cuda_number"
    AS_CASE([" $cuda_lettered"], [*" $cuda_number "*], [cuda_code=${cuda_number}a], [cuda_code=$cuda_number])
    CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$cuda_code,code=sm_$cuda_code"
done
# PTX with a letter would run on no later GPU.
cuda_number=${cuda_number%@<:@af@:>@}
AS_IF([test -n "$cuda_ptx"],
    [CUDA_ARCH_FLAGS="$CUDA_ARCH_FLAGS -gencode=arch=compute_$cuda_number,code=compute_$cuda_number"])
])

# Only a GPU that nvcc does not know needs PTX: that of the nearest older target.
AC_DEFUN([_GPUGAUGE_CUDA_NATIVE], [
cuda_ptx= cuda_wanted=
for cuda_present in $nvidia_present; do
    cuda_number=`AS_ECHO(["$cuda_known"]) | $AWK -v most=$cuda_present '$[]1 <= most' | sed -n '$p'`
    test "${cuda_number:-$cuda_present}" = "$cuda_present" || cuda_ptx=yes
    cuda_wanted="$cuda_wanted $cuda_number"
done
cuda_wanted=`printf '%s\n' $cuda_wanted | sort -nu`
AS_IF([test -z "$cuda_wanted"],
    [cuda_problem="this nvcc is too new for the GPU (sm_$cuda_present); name an older toolkit in --with-cuda=DIR"])
])

# nvcc refuses a host compiler that is newer than itself, so the other installed ones are tried,
# newest first, unless the user has chosen one.
AC_DEFUN([_GPUGAUGE_CUDA_COMPILER], [
AC_MSG_CHECKING([whether $NVCC builds a kernel for $CUDA_ARCHS])
GPUGAUGE_TRY_KERNEL([$NVCC $NVCCFLAGS $CUDA_ARCH_FLAGS -Xcompiler -fPIC], [], [],
    [cuda_problem="nvcc cannot compile a kernel for $CUDA_ARCHS: $kernel_error"])
cuda_hosts=
AS_IF([test -n "$cuda_problem"], [AS_CASE([$kernel_error], [*"gpu architecture"* | *"Unknown option"*], [],
    [cuda_problem="$cuda_problem
If the cause is the C++ compiler, install a g++ that this CUDA supports, and name it as in NVCC='nvcc -ccbin g++-12'"
     AS_CASE(["$NVCC $NVCCFLAGS ${NVCC_CCBIN:+-ccbin} $NVCC_PREPEND_FLAGS $NVCC_APPEND_FLAGS"],
        [*-ccbin* | *--compiler-bindir*], [],
        [cuda_hosts=`for cuda_release in \`seq 30 -1 6\`; do
            echo g++-$cuda_release g++$cuda_release /opt/rh/gcc-toolset-$cuda_release/root/usr/bin/g++
         done; echo cuda-g++ /usr/bin/g++ clang++`])])])
for cuda_host in $cuda_hosts; do
    command -v $cuda_host >/dev/null || continue
    GPUGAUGE_TRY_KERNEL([$NVCC -ccbin $cuda_host $NVCCFLAGS $CUDA_ARCH_FLAGS -Xcompiler -fPIC], [],
        [NVCC="$NVCC -ccbin $cuda_host" cuda_problem=
         break])
done
AS_IF([test -n "$cuda_problem"], [AC_MSG_RESULT([no])],
    [AC_MSG_RESULT([yes${cuda_hosts:+, with $cuda_host}])])
])

# nvcc says where its own headers and libraries are, wherever a distribution has put them.
AC_DEFUN([_GPUGAUGE_CUDA_TOOLKIT], [
cuda_settings=`$NVCC $NVCCFLAGS --dryrun -x cu -c /dev/null 2>&1 | tr -d '"'`
CUDA_CPPFLAGS= CUDA_LIBS=
for cuda_flag in `AS_ECHO(["$cuda_settings"]) | sed -n 's/^#\$ \(INCLUDES\|LIBRARIES\)=//p'`; do
    AS_CASE([$cuda_flag],
        [*/stubs], [],
        [-I*], [CUDA_CPPFLAGS="$CUDA_CPPFLAGS -isystem ${cuda_flag@%:@-I}"],
        [-L*], [CUDA_LIBS="$CUDA_LIBS $cuda_flag"])
done
cuda_folders=`AS_ECHO(["$CUDA_LIBS"]) | sed 's/ -L/ /g'`
CUDA_LIBS="$CUDA_LIBS -lcudart_static -ldl -lrt -lpthread -lstdc++"
GPUGAUGE_TRY_MODULE([$CUDA_LIBS], [], [cuda_problem="the static CUDA runtime does not link; see config.log"])
])

AC_DEFUN([_GPUGAUGE_CUDA_EXTRAS], [
cupti_root=`AS_ECHO(["$cuda_settings"]) | sed -n 's/^#\$ TOP=//p'`/extras/CUPTI
AS_IF([test -d "$cupti_root/include"], [CUDA_CPPFLAGS="$CUDA_CPPFLAGS -isystem $cupti_root/include"])
cupti_folder=
for cuda_folder in $cuda_folders "$cupti_root/lib64"; do
    AS_IF([test -e "$cuda_folder/libcupti.so"], [cupti_folder=`cd "$cuda_folder" && pwd`])
done
AC_DEFINE_UNQUOTED([CUPTI_DIR], ["${cupti_folder:-/usr/local/cuda/lib64}"],
    [Where to look for CUPTI if the dynamic linker does not find it.])
AC_MSG_CHECKING([for CUPTI's range profiler])
GPUGAUGE_TRY_KERNEL([$NVCC $NVCCFLAGS $CUDA_CPPFLAGS -E],
    [@%:@include <cupti_range_profiler.h>
@%:@include <cupti_profiler_host.h>], [have_cupti=yes])
rm -f conftest.o
AC_MSG_RESULT([$have_cupti])

cuda_saved_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $CUDA_CPPFLAGS"
AC_CHECK_HEADER([nvtx3/nvToolsExt.h], [AC_DEFINE([HAVE_NVTX], [1], [Define if NVTX is there.])])
CPPFLAGS=$cuda_saved_cppflags
])
