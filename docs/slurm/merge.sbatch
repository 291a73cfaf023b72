#!/bin/sh
# Joins the shards in DIR into DIR/merged:
#
#   sbatch --dependency=afterany:ARRAY merge.sbatch DIR
#SBATCH --job-name=gradsweep-merge
set -eu
exec "${GRADSWEEP:-gradsweep}" merge --out "$1/merged" "$1"/shard-*/
