/* What the user is told when the CUDA runtime fails. */
#include <sys/resource.h>

#include "backend/gpu/runtime.h"
#include "base/arithmetic.h"
#include "planning.h"
#include "suite.h"

static const struct {
    cudaError_t status;
    enum culprit culprit;
    const char *message;
} failures[] = {
    {cudaErrorNoKernelImageForDevice, CULPRIT_OTHER,
     "no kernel for this GPU (sm_75); configure --with-cuda-arch=sm_75"},
    {cudaErrorUnsupportedPtxVersion, CULPRIT_OTHER, "no kernel for this GPU"},
    {cudaErrorDevicesUnavailable, CULPRIT_NEIGHBOUR, "exclusive use"},
    {cudaErrorLaunchTimeout, CULPRIT_OTHER, "watchdog stopped some_kernel"},
    {cudaErrorMemoryAllocation, CULPRIT_NEIGHBOUR, "memory is full"},
    {cudaErrorSystemNotReady, CULPRIT_GPU, "nvidia-fabricmanager"},
    {cudaErrorSystemDriverMismatch, CULPRIT_GPU, "do not match; reboot"},
    {cudaErrorCompatNotSupportedOnDevice, CULPRIT_GPU, "do not match; reboot"},
    {cudaErrorUnknown, CULPRIT_OTHER, "some_kernel failed: unknown error"},
    {cudaErrorInvalidDevice, CULPRIT_OTHER, "invalid device ordinal"},
    {cudaErrorOperatingSystem, CULPRIT_OTHER, "some_kernel failed"},
    {cudaErrorMpsConnectionFailed, CULPRIT_OTHER, "MPS server's log"},
    {cudaErrorMpsMaxClientsReached, CULPRIT_NEIGHBOUR, "no room"},
    {cudaErrorECCUncorrectable, CULPRIT_GPU, "ECC"},
    {cudaErrorIllegalAddress, CULPRIT_GPU, "some_kernel failed: an illegal memory access"},
};

/* Some systems start a process with fewer files than usual, or with a limit on its addresses. */
static void set_limits(rlim_t files, rlim_t addresses)
{
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &limit), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){files, limit.rlim_max}), 0);
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &limit), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){addresses, limit.rlim_max}), 0);
}

/* These are what an H100's driver gives under such limits. */
START_TEST(a_tight_limit_is_named_and_blames_nobody_else)
{
    static const struct {
        rlim_t files, addresses;
        cudaError_t status;
        const char *message;
    } cases[] = {
        {12, RLIM_INFINITY, cudaErrorUnknown, "raise ulimit -n, which allows only 12 files"},
        {32, RLIM_INFINITY, cudaErrorDevicesUnavailable, "raise ulimit -n"},
        {1024, 32 * GIB, cudaErrorMemoryAllocation, "raise ulimit -v, which allows only 32 GiB"},
    };
    struct error error;
    set_limits(cases[_i].files, cases[_i].addresses);
    ck_assert(!gpu_check(NULL, cases[_i].status, "starting", &error));
    set_limits(1024, RLIM_INFINITY);
    ck_assert_int_eq(error.culprit, CULPRIT_OTHER);
    assert_holds(error.message, cases[_i].message);
}
END_TEST

START_TEST(a_crash_under_mps_may_be_another_clients)
{
    const struct session session = {.vendor.mps.is_client = true};
    struct error error;
    ck_assert(!gpu_check(&session, cudaErrorIllegalAddress, "some_kernel", &error));
    ck_assert_int_eq(error.culprit, CULPRIT_OTHER);
}
END_TEST

START_TEST(a_failure_is_explained)
{
    set_limits(1024, RLIM_INFINITY);
    const struct session session = {.device.geometry = *card(SMALL_TURING)};
    struct error error;
    ck_assert(!gpu_check(&session, failures[_i].status, "some_kernel", &error));
    ck_assert_int_eq(error.status, EXIT_CANNOT_RUN);
    ck_assert_int_eq(error.culprit, failures[_i].culprit);
    assert_holds(error.message, failures[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failure_is_explained, 0, COUNT_OF(failures));
    tcase_add_loop_test(tests, a_tight_limit_is_named_and_blames_nobody_else, 0, 3);
    tcase_add_test(tests, a_crash_under_mps_may_be_another_clients);
}
