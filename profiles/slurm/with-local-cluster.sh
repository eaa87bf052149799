#!/usr/bin/env bash
# Start a one-node Slurm on loopback, run the given command against it, and stop it again.
# Needs root, and Debian's munge, slurmctld, slurmd and slurm-client. It touches no system config.
set -euo pipefail

[ $# -gt 0 ] || { echo "Usage: $0 COMMAND..." >&2; exit 2; }
[ "$(id -u)" = 0 ] || { echo "Error: slurmd needs root. Use sudo." >&2; exit 2; }
for program in munged slurmctld slurmd sbatch; do
    type -P $program >/dev/null || {
        echo "Error: no $program. Install munge, slurmctld, slurmd and slurm-client." >&2
        exit 2
    }
done

# Slurm binds to the address of the host's name. In a name space of our own, that is loopback.
if [ -z "${IN_OWN_NAME_SPACE:-}" ]; then
    IN_OWN_NAME_SPACE=1 exec unshare --uts --mount bash -c 'hostname localhost && exec bash "$@"' - "$0" "$@"
fi

state=$(mktemp -d)
chmod 755 "$state"
stop() {
    scancel --user root 2>/dev/null || true
    kill $(jobs -p) 2>/dev/null || true
    wait
    rm -rf "$state"
}
trap stop EXIT

# Snakemake clears SLURM_CONF inside jobs. This mount, too, is seen only in our name space.
mount -t tmpfs none /etc/slurm
cat >/etc/slurm/slurm.conf <<END
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
# There is no accounting database, so Snakemake learns of finished jobs from squeue.
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(awk '/MemTotal/ {print int($2 / 1100)}' /proc/meminfo)
PartitionName=local Nodes=localhost Default=YES MaxTime=INFINITE State=UP
END

mkdir "$state/controller" "$state/node"
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" 2>>"$state/log" &
for _ in $(seq 50); do [ -S "$state/munge.socket" ] || sleep 0.1; done
slurmctld -D 2>>"$state/log" &
slurmd -D -N localhost 2>>"$state/log" &

for _ in $(seq 30); do
    if [ "$(timeout 5 sinfo --noheader --format=%t 2>/dev/null)" = idle ]; then
        "$@"
        exit
    fi
    sleep 1
done
echo "Error: Slurm did not start. Its log ends:" >&2
tail -n 20 "$state/log" >&2
exit 1
