#!/bin/sh
# hipcc accepts the printed code, up to all of LDS.
# shellcheck source=tests/shared-layout/printed-code.sh
. "$(dirname "$0")/printed-code.sh"

[ -n "${GPUGAUGE_HIPCC:-}" ] || skip "the build has no hipcc for AMD GPUs"
echo '#include <hip/hip_runtime.h>' >kernels.hip
write_kernels gfx942 8x128:1 256x128:2 9x192:2 33x96:4 37x48:8 100x40:16 >>kernels.hip
HIP_PLATFORM=amd $GPUGAUGE_HIPCC -std=c++17 -x hip -c kernels.hip ||
    fail "hipcc refuses: $(cat kernels.hip)"
