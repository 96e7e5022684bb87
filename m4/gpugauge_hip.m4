AC_DEFUN([GPUGAUGE_HIP], [
AC_ARG_WITH([hip],
    [AS_HELP_STRING([--with-hip@<:@=DIR@:>@], [require the HIP back end, from the ROCm in DIR @<:@auto@:>@])],
    [], [with_hip=auto])
AC_ARG_WITH([hip-arch],
    [AS_HELP_STRING([--with-hip-arch=LIST], [AMD targets, such as gfx90a,gfx942 @<:@the supported ones that hipcc knows@:>@])],
    [test "$with_hip" = auto && with_hip=yes])
AC_ARG_WITH([hip-platform],
    [AS_HELP_STRING([--with-hip-platform=amd|nvidia], [the GPUs of the HIP back end; nvidia builds it with nvcc for the CUDA targets, to test it @<:@amd@:>@])],
    [test "$with_hip" = auto && with_hip=yes], [with_hip_platform=amd])
AS_CASE([$with_hip_platform], [amd | nvidia], [],
    [AC_MSG_ERROR([--with-hip-platform takes amd or nvidia])])
AC_ARG_ENABLE([rpath],
    [AS_HELP_STRING([--disable-rpath], [do not record ROCm's folder in the HIP back end, even if the loader would not find it])])
AC_ARG_VAR([HIPCC], [HIP compiler command, used as given])
AC_ARG_VAR([HIPFLAGS], [HIP compiler flags])
test "$with_hip_platform" = nvidia || : ${HIPFLAGS=-O2}

hip_problem=
AS_IF([test "$with_hip" = no], [hip_problem=disabled],
    [test "$with_hip_platform" = nvidia], [_GPUGAUGE_HIP_NVIDIA],
    [test "$with_hip" = auto && test "$cross_compiling" = yes], [hip_problem="cross-compiling"],
    [test "$with_hip" = auto && test "$amd_present" = none],
    [hip_problem="this machine has no AMD GPU with a driver"],
    [GPUGAUGE_DEVICE_COMPILER([hip], [HIPCC], [hipcc], [${ROCM_PATH:-/opt/rocm}])
     AS_IF([test -z "$hip_problem"], [_GPUGAUGE_HIP_AMD])])
hip_summary="yes ($HIP_ARCHS)"
GPUGAUGE_BACKEND_RESULT([hip], [HIP])
AM_CONDITIONAL([HIP_ON_NVIDIA], [test "$with_hip_platform" = nvidia])
AC_DEFINE_UNQUOTED([HIP_TARGETS], ["$HIP_ARCHS"], [The targets of the HIP back end.])
AC_SUBST([HIP_ARCHS])
AC_SUBST([HIP_ARCH_FLAGS])
AC_SUBST([HIP_CPPFLAGS])
AC_SUBST([HIP_LIBS])
])

# Sets hip_root to the ROCm whose headers the compilers do not find by themselves, if any.
AC_DEFUN([_GPUGAUGE_HIP_ROOT], [
hip_folder=
for hip_word in ${HIPCC:-hipcc}; do
    AS_CASE([$hip_word], [-*], [break])
    hip_folder=`command -v "$hip_word" | sed 's,/@<:@^/@:>@*$,,'`
done
# The compiler is in bin, llvm/bin or lib/llvm/bin, or is a packager's link to a ROCm elsewhere.
hip_root=
for hip_try in "$with_hip" "$hip_folder/.." "$hip_folder/../.." "$hip_folder/../../.." \
    "$HIP_PATH" "${ROCM_PATH:-/opt/rocm}"; do
    AS_IF([test -d "$hip_try/include/hip"], [hip_root=`cd -P "$hip_try" && pwd`; break])
done
test "$hip_root" != /usr || hip_root=
])

# On this platform HIP is only headers over the CUDA runtime, so nvcc is called directly.
AC_DEFUN([_GPUGAUGE_HIP_NVIDIA], [
_GPUGAUGE_HIP_ROOT
HIP_CPPFLAGS="-D__HIP_PLATFORM_NVIDIA__${hip_root:+ -isystem $hip_root/include}"
HIP_ARCHS=$CUDA_ARCHS HIP_ARCH_FLAGS=$CUDA_ARCH_FLAGS HIP_LIBS=$CUDA_LIBS
AC_MSG_CHECKING([whether nvcc builds a HIP kernel])
AS_IF([test -n "$cuda_problem"],
    [hip_problem="its NVIDIA platform needs the CUDA back end ($cuda_problem)"],
    [GPUGAUGE_TRY_KERNEL([$NVCC $NVCCFLAGS $HIPFLAGS $HIP_CPPFLAGS $HIP_ARCH_FLAGS],
        [@%:@include <hip/hip_runtime.h>], [],
        [hip_problem="nvcc cannot compile with the HIP headers: $kernel_error"])])
AC_MSG_RESULT([${hip_problem:-yes}])
])

# Only if the loader would not find this very library. LD_LIBRARY_PATH does not count, since it
# goes when an environment module is unloaded.
AC_DEFUN([_GPUGAUGE_HIP_RPATH], [
AC_RUN_LOG([$CC -shared -o conftest.so -Wl,--no-as-needed $HIP_LIBS >&2])
hip_found=no
for hip_word in `LD_LIBRARY_PATH= ldd ./conftest.so 2>&AS_MESSAGE_LOG_FD`; do
    AS_IF([test "$hip_word" -ef "$hip_folder/libamdhip64.so"], [hip_found=yes])
done
rm -f conftest.so
test "$hip_found" = yes || HIP_LIBS="-Wl,-rpath,$hip_folder $HIP_LIBS"
])

# Targets are always named, since hipcc would otherwise ask the build host's GPU.
AC_DEFUN([_GPUGAUGE_HIP_AMD], [
_GPUGAUGE_HIP_ROOT
HIP_CPPFLAGS="-D__HIP_PLATFORM_AMD__${hip_root:+ -isystem $hip_root/include}"
HIP_LIBS=-lamdhip64
for hip_folder in ${hip_root:+$hip_root/lib $hip_root/lib64 $hip_root/lib/*-linux-*}; do
    test -e "$hip_folder/libamdhip64.so" || continue
    HIP_LIBS="-L$hip_folder $HIP_LIBS"
    AS_IF([test "$enable_rpath" != no && test "$cross_compiling" != yes], [_GPUGAUGE_HIP_RPATH])
    break
done
AS_IF([test -n "$with_hip_arch"], [hip_wanted=GPUGAUGE_WORDS([$with_hip_arch])],
    [test "$amd_present" != none && test "$amd_present" != unknown], [hip_wanted=$amd_present],
    [hip_wanted=`GPUGAUGE_TARGETS([amd], [name])`])
HIP_ARCHS= HIP_ARCH_FLAGS= hip_refusal=
for hip_arch in $hip_wanted; do
    AC_MSG_CHECKING([whether $HIPCC builds a kernel for $hip_arch])
    # The host's half is the same for every target, so it is compiled and linked once.
    GPUGAUGE_TRY_KERNEL(
        [HIP_PLATFORM=amd $HIPCC $HIPFLAGS --offload-arch=$hip_arch ${HIP_ARCHS:+--cuda-device-only} -fPIC -x hip],
        [@%:@include <hip/hip_runtime.h>],
        [AC_MSG_RESULT([yes])
         AS_IF([test -z "$HIP_ARCHS"],
             [GPUGAUGE_TRY_MODULE([$HIP_LIBS], [], [hip_problem="libamdhip64 does not link; see config.log"])])
         HIP_ARCHS="${HIP_ARCHS:+$HIP_ARCHS }$hip_arch"
         HIP_ARCH_FLAGS="$HIP_ARCH_FLAGS --offload-arch=$hip_arch"],
        [AC_MSG_RESULT([no])
         : ${hip_refusal:="$HIPCC cannot compile a kernel for $hip_arch: $kernel_error"}])
done
rm -f conftest.o
AS_IF([test -n "$with_hip_arch" || test -z "$HIP_ARCHS"], [: ${hip_problem:=$hip_refusal}])
])
