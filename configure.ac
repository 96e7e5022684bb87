AC_PREREQ([2.69])
AC_INIT([gpugauge], [0.3.0])
AC_CONFIG_SRCDIR([src/plan/benchmark.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
GPUGAUGE_EXACT_MATH

AC_SYS_LARGEFILE
dnl AC_SYS_YEAR2038 does this from Autoconf 2.72 on.
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <time.h>
_Static_assert(sizeof(time_t) >= 8, "dates end in 2038");]])], [],
    [AC_DEFINE([_TIME_BITS], [64], [Define to 64 where time_t would end in 2038.])])

dnl Not probed for, since -Werror and sanitizers both mislead the probe.
LIBS="-lm $LIBS"
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([makecontext], [ucontext], [],
    [AC_MSG_ERROR([the emulator needs makecontext, which this C library lacks; install libucontext and its development files])])
AC_SEARCH_LIBS([argp_parse], [argp], [],
    [AC_MSG_ERROR([argp is missing; it is part of glibc, or the package argp-standalone])])

GPUGAUGE_LIBRARY([jansson], [JANSSON], [jansson.h], [jansson], [json_dumpf],
    [JSON output and the commands that read results], [libjansson-dev or jansson-devel])
GPUGAUGE_LIBRARY([libcsv], [LIBCSV], [csv.h], [csv], [csv_parse],
    [gpugauge judge], [libcsv-dev or libcsv-devel])
GPUGAUGE_CHECK
GPUGAUGE_NATIVE
GPUGAUGE_CUDA
GPUGAUGE_HIP

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_ECHO(["
$PACKAGE_STRING will be installed under $prefix

  CUDA back end:  $cuda_summary
  CUDA counters:  $cupti_summary
  HIP back end:   $hip_summary
  Emulator:       yes
  JSON:           $jansson_summary
  Profiler CSV:   $libcsv_summary
  Unit tests:     $check_summary
"])
