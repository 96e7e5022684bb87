# shellcheck shell=sh
# Puts the code that bench-shared-layout prints into kernels, for a compiler to try.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# printed SUBJECT NAME: that finding of ./out, which may be wrapped over lines.
printed() {
    awk -v start="$1 $2: " '
        found && /^  / { print; next }
        { found = index($0, start) == 1 }
        found { print substr($0, length(start) + 1) }' out
}

# write_kernels DEVICE TILE:ELEMENT...: for each proposal, a template with two instances.
write_kernels() {
    device=$1
    shift
    count=0
    echo 'template <int N, int> struct alignas(N) value { char bytes[N]; };'
    for tile; do
        bytes=${tile#*:}
        expect 0 bench-shared-layout --backend=emulator --device="$device" --tile="${tile%:*}" \
            --element="$bytes" --access='[lane % 8][0]' --rounds=1 --blocks=1 --counters=off
        holds out "best layout declaration"
        for subject in "best layout" "TMA layout"; do
            [ -n "$(printed "$subject" declaration)" ] || continue
            count=$((count + 1))
            cat <<END
namespace case$count {
template <class T> __global__ void any(T *data)
{
    $(printed "$subject" declaration)
    int row = threadIdx.x, col = threadIdx.y;
    $(printed "$subject" element) = data[row];
    __syncthreads();
    data[row] = tile[col];
}
template __global__ void any(value<$bytes, 1> *);
void launch(value<$bytes, 0> *arguments, dim3 grid, dim3 block)
{
    auto kernel = any<value<$bytes, 0>>;
    $(printed "$subject" launch | grep . || echo 'kernel<<<grid, block>>>(arguments);')
}
}
END
        done
    done
}
