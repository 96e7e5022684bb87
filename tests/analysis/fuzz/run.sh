#!/bin/sh
# Usage: run.sh FOLDER [SECONDS]
# Builds the harnesses in FOLDER with clang, and runs each for that long. A finding is left there
# as crash-*, and belongs in a test. The corpus stays for the next run.
set -eu
top=$(cd "$(dirname "$0")/../../.." && pwd)
mkdir -p "$1"
cd "$1"
seconds=${2:-60}

checks="-O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
[ -e Makefile ] || "$top/configure" -q --without-cuda --without-hip --with-jansson --with-libcsv \
    CC=clang CFLAGS="$checks -fsanitize=fuzzer-no-link"
make -s libgpugauge.a libcommon.a

export RESULT="$top/tests/analysis/data/profile.json"
mkdir -p corpus/results corpus/profiles corpus/options corpus/layouts
jq -c '.results |= [.[0], ([.[] | select(.level)] | .[1:3][]), .[-1]] | del(.. | .samples?)' \
    "$top/tests/analysis/data/release-0.1.0.json" >corpus/results/suite
jq -c '.results = [.results[0] | range(3) as $n | .device.uuid = "\($n)"] | del(.. | .samples?)' \
    "$top/tests/analysis/data/release-0.1.0.json" >corpus/results/cards
cp "$top"/tests/analysis/data/*.csv corpus/profiles/
echo '1.5,MiB,gpu/dram__bytes_read.sum/,1,100.00,,' >corpus/profiles/perf
printf '%s\n' Dispatch_Id,Process_Id,Grid_Size,Kernel_Name,Counter_Name,Counter_Value \
    1,7,67108864,cache_miss_provoked.kd,dram__bytes_read.sum,8.5e+09 >corpus/profiles/rocprof
for value in 1,2,32 16KiB..1.5GB:x1.5 0..64:4 all,cg 2.5% %h-%d-%%.json; do
    printf %s "$value" >"corpus/options/$value"
done
for value in 'lane & 1 ? ~lane % 7u : 0x3 << lane % 2' 'row * 16 + (col ^ (row & 7) << 1)' 8x16 \
    'store row 16, ldmatrix; [lane % 8][2 * i] 4 i<8' 'cute::Swizzle<2,1,-3>{}' 32B \
    'Sw<1,4,3> o smem_ptr[16b](unset) o ((_4,_2),_16):((_16,_64),_1)' 'S<1,4,3> o 8 o (4,8):(8,1) bytes' \
    'tensor<ptr<f16, smem, align<16>, S<1,4,3>> o ((8,8),1,2):((16,1),0,8)>'; do
    printf %s "$value" >"corpus/layouts/$value"
done

for harness in results profiles options layouts; do
    # shellcheck disable=SC2086 # several flags
    clang -std=c11 -D_GNU_SOURCE -include config.h $checks -fsanitize=fuzzer -I. -I"$top/src" \
        -I"$top" "$top/tests/analysis/fuzz/$harness.c" libgpugauge.a libcommon.a \
        -ljansson -lcsv -lm -o "$harness"
    "./$harness" -max_total_time="$seconds" -timeout=10 -close_fd_mask=1 -verbosity=0 \
        -print_final_stats=1 "corpus/$harness"
done
