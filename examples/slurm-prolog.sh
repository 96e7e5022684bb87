#!/bin/sh
# Tests a job's GPUs before the job starts, and drains the node if one is faulty. Slurm then puts
# a batch job back into the queue. Copy this file to every node, make it executable, and add to
# slurm.conf:
#
#   Prolog=/etc/slurm/slurm-prolog.sh
#   SchedulerParameters=nohold_on_prolog_fail
#
# Without the second line, that job is held. A GPU that is busy, or that cannot be tested, leaves
# the node in service. Each verdict goes to syslog. If the test could not run, that also becomes the
# node's comment, which `scontrol show node` shows.

# Slurm sets no PATH.
export PATH=/usr/local/bin:/usr/bin:/bin
: "${GPUGAUGE:=gpugauge}"

# Slurm names the job's GPUs in CUDA_VISIBLE_DEVICES or ROCR_VISIBLE_DEVICES, so the GPUs of other
# jobs are left alone. It counts them in the order of their addresses.
[ -n "${SLURM_JOB_GPUS:-}" ] || exit 0
export CUDA_DEVICE_ORDER=PCI_BUS_ID
count=$(echo "$SLURM_JOB_GPUS" | tr , '\n' | wc -l)

# Slurm may set both. HIP would apply one after the other, and then find too few GPUs.
[ -z "${CUDA_VISIBLE_DEVICES:-}" ] || unset ROCR_VISIBLE_DEVICES
# CUDA may show a process only one of its MIG instances.
case ${CUDA_VISIBLE_DEVICES:-} in MIG-*) count=1 ;; esac

verdict=$("$GPUGAUGE" check --brief --expect-devices="$count" 2>&1)
status=$?
# The check counts only the job's GPUs, so the verdict says which those are.
verdict="${verdict:-status $status} (of GPUs $SLURM_JOB_GPUS)"
logger -s -t gpugauge -- "job ${SLURM_JOB_ID:-}: $verdict"
case $status in
0 | 4) ;;
1)
    scontrol update NodeName="$SLURMD_NODENAME" State=DRAIN Reason="$verdict"
    exit 1
    ;;
*) scontrol update NodeName="$SLURMD_NODENAME" Comment="gpugauge did not test: $verdict" ;;
esac
exit 0
