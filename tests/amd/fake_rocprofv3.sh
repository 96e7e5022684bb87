#!/bin/sh
# shellcheck disable=SC2016 # jq has its own $
# Stands in for rocprofv3. It takes only options that the real one has, in the form that the real
# one needs, and reads what the program's result predicts. $ROCPROF is a list of words:
#   old       as in ROCm 6.2       doubled   every reading is twice the truth
#   glitch    only the first is    broken    fails before it starts the program
#   silent    writes no file       corrupt   the program's output is wrong
#   slow      stops its caller, and then waits to be stopped
# The counter $WRONG reads $BY times the truth. With WRONG=all, only SQ_WAVES counts.
set -eu
acts() {
    case " ${ROCPROF:-} " in *" $1 "*) ;; *) return 1 ;; esac
}
refuse() {
    echo "rocprofv3: error: $*" >&2
    exit 2
}

format=rocpd folder=. name=$$ kernels=. counters='' list=''
while [ "${1:?there is no -- before the program}" != -- ]; do
    case $1 in -*) list= ;; esac
    case $1 in
    -h | --help)
        echo "usage: rocprofv3 [--output-format FORMAT]"
        acts old || echo "  --pmc [PMC ...]"
        exit 0
        ;;
    --output-format) list=format ;;
    -d | --output-directory) folder=$2 && shift ;;
    -o | --output-file) name=$2 && shift ;;
    --kernel-include-regex) kernels=$2 && shift ;;
    --pmc) list=counters ;;
    -*) refuse "unrecognized arguments: $1" ;;
    *)
        case $list:$1 in
        counters:*) counters="$counters $1" ;;
        format:csv | format:json) format=$1 ;;
        *) refuse "unrecognized arguments: $1" ;;
        esac
        ;;
    esac
    shift
done
shift
! acts old || refuse "unrecognized arguments: --pmc"
! acts broken || refuse "no agent supports counters"
if acts slow; then
    kill -TERM $PPID
    exec sleep 60
fi
# Each of these takes half of the four counters that L2 has for one pass.
[ "$(echo "$counters" | grep -o '_SIZE' | wc -l)" -le 2 ] || refuse "exceeds the hardware's limit"
factor=1
if acts doubled || { acts glitch && [ ! -e passes ]; }; then factor=2; fi
echo "$counters" >>passes

status=0
"$@" || status=$?
for word; do
    case $word in --output=*) result=${word#*=} ;; esac
done
if acts corrupt; then
    jq '.results[0] += {status: "failed", reason: "the output is wrong", verified: false}' \
        "$result" >"$result.new"
    mv "$result.new" "$result"
fi
if [ "$format" != csv ] || acts silent; then exit $status; fi

mkdir -p "$folder"
jq -r --arg names "$counters" --arg kernels "$kernels" --argjson factor $factor '
    def reading($name): {
        SQ_WAVES: .counters.warps.expected,
        SQ_INSTS_LDS: .counters.shared_requests.expected,
        SQ_LDS_BANK_CONFLICT: .counters.bank_conflicts.expected,
        FETCH_SIZE: ((.counters.dram_read_bytes.expected // 0) / 1024),
        GPUBusy: 1000, GRBM_COUNT: 1000}[$name] // 0;
    def truth($name): if .counters[$name].basis | IN(null, "user") | not
        then .counters[$name].low else reading($name) end;
    def factor($name): if $name == env.WRONG then env.BY | tonumber
        elif env.WRONG == "all" and $name != "SQ_WAVES" then 0 else $factor end;
    [.results[].variants[]? | select(.kernel // "" | test($kernels))
        | range(.repeats // 1) as $round | ., {kernel: (.later_kernels // "" | scan("[^ ]+")), blocks: 1, block: 64}] | to_entries[]
    | .key as $at | .value | ($names | split(" ")[1:][]) as $name
    | [$at + 1, .blocks * .block, .kernel, $name, truth($name) * factor($name)] | @tsv' "$result" |
    awk 'BEGIN { print "\"Correlation_Id\",\"Dispatch_Id\",\"Agent_Id\",\"Process_Id\"," \
            "\"Grid_Size\",\"Kernel_Name\",\"Counter_Name\",\"Counter_Value\"" }
        { printf "%d,%d,\"Agent 2\",77,%d,\"%s\",\"%s\"," ($5 < 1 ? "%.8e" : "%.6f") "\n",
            $1, $1, $2, $3, $4, $5 }' >"$folder/${name}_counter_collection.csv"
exit $status
