#!/bin/bash
# Starts a one-node Slurm on loopback, runs a sweep as a job array, requeues one task midway, and checks that the
# merged digests are those of an unsharded sweep. Run it as root on Debian; it takes about a minute.
#
#   apt-get install --no-install-recommends slurmctld slurmd slurm-client munge jq
#   docs/slurm/try-on-one-node.sh
#
# It builds gradsweep unless GRADSWEEP names the program. It listens on 127.0.0.1, at PORT (16817) and the next port.
# All its state is in a scratch folder, which is kept only if the check fails.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
port=${PORT:-16817}
grid=(letter --preset study --batch "online,full" --rates "0.1,0.01" --trials 2 --epochs 600 --device cpu --save-every 1s)

fail() {
	echo "$0: $*" >&2
	exit 1
}
[ "$(id -u)" = 0 ] || fail "slurmd needs root: run this with sudo"
for program in munged mungekey slurmctld slurmd sbatch jq; do
	command -v $program >/dev/null || fail "there is no $program: install the packages named at the top of this script"
done

scratch=$(mktemp -d)
chmod 755 "$scratch" # munged insists that all can reach its socket
export SLURM_CONF=$scratch/slurm.conf
daemons=()
finish() {
	status=$?
	set +e
	if [ ${#daemons[@]} = 3 ]; then
		timeout 10 scancel --partition=trial
		await "the jobs to end" 40 idle
	fi
	for ((i = ${#daemons[@]} - 1; i >= 0; i--)); do
		kill "${daemons[i]}" && wait "${daemons[i]}"
	done
	if [ $status = 0 ]; then rm -r "$scratch"; else echo "the logs are in $scratch" >&2; fi
	exit $status
}
trap finish EXIT
trap 'exit 1' INT TERM

# await WHAT SECONDS COMMAND... waits for the command to succeed.
await() {
	local what=$1 deadline=$((SECONDS + $2))
	shift 2
	until "$@" 2>/dev/null; do
		if [ $SECONDS -ge $deadline ]; then
			echo "gave up waiting for $what" >&2
			return 1
		fi
		sleep 0.2
	done
}
idle() { [ -z "$(squeue --noheader)" ]; }
node_is_up() { [ "$(sinfo --noheader --format=%t)" = idle ]; }
has_saved_a_part() { "$GRADSWEEP" report "$1" --json | jq -e 'any(.runs[]; .status == "interrupted" and .counts.epochs > 0)' >/dev/null; }
is_pending() { [ "$(squeue --noheader --jobs="$1" --format=%T)" = PENDING ]; }
digests() { jq -c '.runs[] | [.batch, .rate, .trial, .status, .digest, .counts]'; }

if [ -z "${GRADSWEEP:-}" ]; then
	go build -C "$here/../.." -o "$scratch/gradsweep" ./cmd/gradsweep
	GRADSWEEP=$scratch/gradsweep
fi
GRADSWEEP=$(realpath "$(command -v "$GRADSWEEP")")
export GRADSWEEP
cd "$scratch"

node=$(hostname -s)
mkdir state spool
cat >slurm.conf <<END
ClusterName=trial
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=trial Nodes=$node Default=YES
END

mungekey --create --keyfile="$scratch/munge.key"
munged --foreground --socket="$scratch/munge.socket" --key-file="$scratch/munge.key" \
	--pid-file="$scratch/munged.pid" --seed-file="$scratch/munged.seed" &>munged.out &
daemons+=($!)
await munged 20 test -S munge.socket
slurmctld -D &>slurmctld.out &
daemons+=($!)
slurmd -D &>slurmd.out &
daemons+=($!)
await "the node" 60 node_is_up

jobs=$("$here/submit.sh" "$scratch/study" 3 "${grid[@]}")
task=${jobs% *}_0
await "shard 0 to save a part" 120 has_saved_a_part study/shard-0
scontrol requeue "$task"
echo "requeued task $task"
await "the task to stop" 60 is_pending "$task"
scontrol update JobId="$task" StartTime=now # Slurm would hold it back for two minutes
await "the merge" 600 idle

grep 'stopped by a signal' study/logs/shard-0.log || fail "the requeued task was not interrupted"
grep 'carrying on' study/logs/shard-0.log || fail "the requeued task did not resume"
"$GRADSWEEP" report study/merged --json | digests >merged.txt
"$GRADSWEEP" sweep "${grid[@]}" --out whole --json 2>whole.log | digests >whole.txt
diff whole.txt merged.txt || fail "the merged sweep differs from the unsharded one"
echo "equal: $(wc -l <merged.txt) merged runs have the digests and counts of an unsharded sweep"
