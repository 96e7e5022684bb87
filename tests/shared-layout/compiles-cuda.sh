#!/bin/sh
# nvcc accepts the printed code, below, at and above the 48 KiB that an array may have.
# shellcheck source=tests/shared-layout/printed-code.sh
. "$(dirname "$0")/printed-code.sh"

[ -n "${GPUGAUGE_NVCC:-}" ] || skip "the build has no nvcc"
write_kernels sm_90 8x128:1 384x128:1 385x128:1 192x128:2 256x128:2 9x192:2 33x96:4 \
    129x128:4 37x48:8 227x128:8 9x8:16 100x40:16 >kernels.cu
$GPUGAUGE_NVCC -c kernels.cu || fail "nvcc refuses: $(cat kernels.cu)"
