#!/usr/bin/env bash
# A private two-node Slurm cluster on loopback (Debian: slurmctld slurmd slurm-client munge).
# Jobs in the partition 'urgent' preempt those in 'main'.
#   slurm-up.sh DIR [BASE_PORT]   start; uses BASE_PORT..+2; then: . DIR/env.sh
#   slurm-up.sh DIR down          cancel its jobs and stop its daemons by pid
# Keep DIR short: it holds unix sockets. munged wants every parent of DIR to be o+x.
set -euo pipefail
[ $# -ge 1 ] || { echo "usage: $0 DIR [BASE_PORT|down]" >&2; exit 2; }
PATH=$PATH:/usr/sbin
mkdir -p "$1"; dir=$(realpath "$1")
export SLURM_CONF=$dir/slurm.conf

alive() { [ -r "/proc/$1/stat" ] && ! grep -q ') Z ' "/proc/$1/stat" 2>/dev/null; }
down() {
  if [ -s "$dir/slurmctld.pid" ] && alive "$(cat "$dir/slurmctld.pid")"; then
    timeout 5 scancel --user="$(id -un)" || true
    for _ in $(seq 100); do [ -z "$(timeout 5 squeue -h 2>/dev/null)" ] && break; sleep 0.1; done
  fi
  for name in slurmd-n1 slurmd-n2 slurmctld munged; do
    [ -s "$dir/$name.pid" ] || continue
    pid=$(cat "$dir/$name.pid")
    grep -qaF "$dir" "/proc/$pid/cmdline" 2>/dev/null || continue  # stale pid file
    kill "$pid"
    for _ in $(seq 100); do alive "$pid" || break; sleep 0.1; done
    if alive "$pid"; then kill -KILL "$pid"; fi
  done
}
if [ "${2:-}" = down ]; then down; exit; fi

port=${2:-26817}; host=$(hostname -s); user=$(id -un)
# NoInAddrAny binds to whatever this host's name resolves to, not to NodeAddr.
addr=$(getent ahostsv4 "$(hostname)" | awk 'NR==1 {print $1}') || true
case $addr in 127.*) ;; *) echo "host name resolves to '$addr', not to loopback" >&2; exit 1 ;; esac

chmod 755 "$dir"; mkdir -p "$dir"/{state,spool-n1,spool-n2}
(umask 077; head -c 128 /dev/urandom >"$dir/munge.key")
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host($addr)
SlurmctldPort=$port
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/munge
CredType=cred/munge
AuthInfo=socket=$dir/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool-%n
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd-%n.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/slurmd-%n.log
JobCompType=jobcomp/filetxt
JobCompLoc=$dir/jobcomp.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
MaxArraySize=4
NodeName=n1 NodeHostname=$host NodeAddr=$addr Port=$((port + 1)) CPUs=2 RealMemory=1000
NodeName=n2 NodeHostname=$host NodeAddr=$addr Port=$((port + 2)) CPUs=2 RealMemory=1000
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
PartitionName=main Nodes=n1,n2 Default=YES MaxTime=60 State=UP PriorityTier=1 GraceTime=60
PartitionName=urgent Nodes=n1,n2 MaxTime=60 State=UP PriorityTier=9 PreemptMode=OFF
CONF
printf 'export SLURM_CONF=%q\n' "$SLURM_CONF" >"$dir/env.sh"

trap down ERR
munged --socket="$dir/munge.sock" --key-file="$dir/munge.key" --pid-file="$dir/munged.pid" \
  --log-file="$dir/munged.log" --seed-file="$dir/munge.seed" --origin="$addr"
slurmctld -c -f "$SLURM_CONF"
for node in n1 n2; do slurmd -N "$node" -f "$SLURM_CONF"; done
until_s=$((SECONDS + 30))
while [ $SECONDS -lt $until_s ]; do
  if [ "$(sinfo -h -p main -N -o %t 2>/dev/null | grep -cx idle)" = 2 ]; then echo "$dir/env.sh"; exit; fi
  sleep 0.1
done
echo "nodes did not become idle; see $dir/*.log" >&2; down; exit 1
