#!/bin/sh
# A custom plugin for Kubernetes' node-problem-detector, which node-problem-detector.json sets up.
# Copy it to the path that is named there, and make it executable. Its arguments are options of
# `gpugauge check`.
#
# The condition GPUProblem becomes True only for a faulty GPU. A GPU that is busy, or that cannot
# be tested, makes it Unknown, and so does a pod that lacks gpugauge or the driver's libraries. Each
# run loads the GPUs for a few seconds, so keep the interval long.

verdict=$(PATH=$PATH:/usr/local/bin "${GPUGAUGE:-gpugauge}" check --brief "$@" 2>&1)
status=$?
echo "${verdict:-gpugauge ended with status $status}"
case $status in
0 | 1) exit $status ;;
*) exit 2 ;;
esac
