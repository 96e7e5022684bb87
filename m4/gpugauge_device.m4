# What the CUDA and HIP probes share. No probe runs anything on a GPU.

# GPUGAUGE_DEVICE_COMPILER(name, VARIABLE, program, usual folder)
# Finds the program unless VARIABLE is set, which AC_PATH_PROG would keep only as a full path.
AC_DEFUN([GPUGAUGE_DEVICE_COMPILER], [
AS_IF([test -z "$$2"], [AS_CASE([$with_$1],
    [yes | auto], [AC_PATH_PROG([$2], [$3], [$3], [$PATH:$4/bin])],
    [$2=`cd "$with_$1" 2>/dev/null && pwd || AS_ECHO(["$with_$1"])`/bin/$3])])
for device_word in $$2; do
    AS_CASE([$device_word], [-*], [break], [*=*], [continue])
    command -v "$device_word" >/dev/null || $1_problem="$device_word was not found"
done
])

# GPUGAUGE_TRY_KERNEL(compile command, prologue, if it compiles, if not)
# Leaves conftest.o for GPUGAUGE_TRY_MODULE, or the compiler's first complaint in kernel_error.
AC_DEFUN([GPUGAUGE_TRY_KERNEL], [
cat >conftest.cu <<_EOF
$2
__global__ void probe(int *word) { *word = 1; }
void launch(int *word) { probe<<<1, 1>>>(word); }
_EOF
rm -f conftest.o
AC_RUN_LOG([$1 -c conftest.cu -o conftest.o >conftest.out 2>&1]) || rm -f conftest.o
cat conftest.out >&AS_MESSAGE_LOG_FD
kernel_error=`{ grep -iE 'error|fatal' conftest.out || cat conftest.out; } |
    sed 's/^.*error:* *-* *//; s/^nvcc fatal *: //; q'`
rm -f conftest.cu conftest.out
AS_IF([test -s conftest.o], [$3], [$4])
])

# GPUGAUGE_TRY_MODULE(libraries, if conftest.o links into a module, if not)
AC_DEFUN([GPUGAUGE_TRY_MODULE], [
AS_IF([AC_RUN_LOG([$CC $CFLAGS $LDFLAGS -shared -o conftest.so conftest.o $1 $LIBS >&2])], [$2], [$3])
rm -f conftest.o conftest.so
])

# GPUGAUGE_WORDS(text): a list of targets, whatever stands between them.
AC_DEFUN([GPUGAUGE_WORDS], [`AS_ECHO(["$1"]) | tr ',;' '  '`])

# GPUGAUGE_TARGETS(vendor, fields): a command that prints those fields of each row of its table.
AC_DEFUN([GPUGAUGE_TARGETS],
    [$AWK -v fields='$2' -f "$srcdir/src/device/targets.awk" "$srcdir/src/device/$1_targets.c"])

# GPUGAUGE_BACKEND_RESULT(name, NAME): acts on name_problem, which is empty if all is well.
AC_DEFUN([GPUGAUGE_BACKEND_RESULT], [
AS_IF([test -z "$$1_problem"], [],
    [test "$with_$1" = auto || test "$with_$1" = no], [$1_summary="no ($$1_problem)"],
    [AC_MSG_ERROR([the $2 back end was requested, but $$1_problem])])
AM_CONDITIONAL([HAVE_$2], [test -z "$$1_problem"])
])
