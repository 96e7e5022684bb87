#!/bin/sh
# Beside a job, `gpugauge check` gives way, and blames the GPU only for what no job can cause.
# shellcheck source=tests/support/check.sh
. "$(dirname "$0")/../support/check.sh"

says neighbour 4 "GPU 0 busy: another process is using the GPU"
same "$(grep -cv 'copy\|release' launches)" 0
says exclusive 4 "GPU 0 busy"
says tenant=1 4 "GPU 0 busy: another process holds the GPU's memory"

# A job that only copies delays no launch. Its link gives no figure, to a benchmark either.
says "copier crawling" 4 "GPU 0 busy: another process is using the GPU"
for job in copier opaque; do
    play "gpus=1 $job" 4 bench-host-link --size=16MiB --max-time=0.01 --counters=off --format=csv
    no_figure
done
holds err "the driver cannot tell whether it copies"
play "gpus=1 lodger" 0 bench-host-link --size=16MiB --max-time=0.01 --counters=off

# An idle process excuses slowness, and nothing else.
says lodger 0 "GPU 0: healthy"
for slowness in crawling slowdram weak=33 sluggish; do
    says "lodger $slowness" 4 "GPU 0 busy: it is slow, but another process has the GPU open"
done
play "gpus=1 lodger slowdram" 4 bench-memory-test --counters=off --max-time=0.01
check "gpus=2 gpu1: lodger clock=60" 4
says "lodger gen3" 1 "faulty: host link: generation 3"
says "lodger miscounts" 1 "faulty: compute: wrong output"
# That holds where the driver cannot tell whether the process copies, too.
says opaque 0 "GPU 0: healthy"
says "opaque crawling" 4 "GPU 0 busy: it is slow"
says "opaque hot" 1 "faulty: load: slowdown: thermal"
# A job's hang resets an AMD GPU. Only under MPS can its kernel keep the check's from running.
says "instinct lodger aborts" 4 "GPU 0 busy: the runtime ended the test"
says "lodger mps frozen" 4 "GPU 0 busy: no answer for 2 s" --timeout=2
says "lodger frozen" 1 "it hangs" --timeout=2

# A neighbour that the driver does not list may have been there before it showed. One that the
# driver sees arrive was not.
says "slowdram latecomer" 4 "GPU 0 busy"
says "slowdram arrives=30" 1 "faulty: memory: bandwidth"

# The memory goes back before the next part.
check gpus=1 0
same "$(grep -B 1 -m 1 compute launches | sed 1q)" "release memory 0"

# A job that starts, takes memory or wakes up ends even a long load at once.
for job in arrives=19 arrives=70 swells=70; do
    says $job 4 "GPU 0 busy" --duration=1000
    same "$(grep -c '^time' launches) $(tail -n 1 launches)" "${job#*=} release memory 0"
done
says wakes 4 "GPU 0 busy" --duration=1000
same "$(grep -c '^time compute_matrix_bf16' launches)" $((4 + 3 + 3))
