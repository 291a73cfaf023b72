#!/bin/sh
# Submits a sweep as a job array, and the job that merges it. Prints the two job numbers.
#
#   submit.sh DIR SHARDS DATA... [FLAG...]
#
# JOB_OPTIONS is passed to sbatch for both jobs, as in "--account=lab --partition=short".
# SWEEP_OPTIONS follows it for the array, as in "--gpus=1 --cpus-per-task=8 --time=4:00:00".
# MERGE_OPTIONS follows it for the merge. If neither JOB_OPTIONS nor MERGE_OPTIONS is set, the merge gets SWEEP_OPTIONS.
# GRADSWEEP is the program, if it is not on the PATH.
set -eu
if [ $# -lt 3 ] || ! [ "$2" -ge 1 ] 2>/dev/null; then
	echo "usage: $0 DIR SHARDS DATA... [FLAG...]" >&2
	exit 2
fi
here=$(dirname "$0")
mkdir -p "$1/logs"
[ -n "${JOB_OPTIONS:-}" ] || MERGE_OPTIONS=${MERGE_OPTIONS-${SWEEP_OPTIONS:-}}
# shellcheck disable=SC2086 # the options are several words
array=$(sbatch --parsable --array="0-$(($2 - 1))" --output="$1/logs/shard-%a.log" ${JOB_OPTIONS:-} ${SWEEP_OPTIONS:-} "$here/sweep.sbatch" "$@")
array=${array%;*}
# After any outcome, so that a failed shard is named in merge's log and no job waits for ever.
# shellcheck disable=SC2086
merge=$(sbatch --parsable --dependency="afterany:$array" --output="$1/logs/merge.log" ${JOB_OPTIONS:-} ${MERGE_OPTIONS:-} "$here/merge.sbatch" "$1")
echo "$array ${merge%;*}"
