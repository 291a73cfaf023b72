#!/bin/sh
# One shard of a sweep for each task of an array numbered from 0:
#
#   sbatch --array=0-7 sweep.sbatch DIR SHARDS DATA... [FLAG...]
#
# A task that is requeued or submitted again carries on from what it had saved.
#SBATCH --job-name=gradsweep
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu
dir=$1 shards=$2
shift 2
# Slurm sets SLURM_CPUS_PER_TASK only if --cpus-per-task was given.
threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-0}}
# With exec, Slurm's TERM reaches gradsweep, which saves before it exits.
exec "${GRADSWEEP:-gradsweep}" sweep --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$dir/shard-$SLURM_ARRAY_TASK_ID" \
	--threads "$threads" "$@"
