#!/bin/sh
# Profiling under a real Slurm, with two nodes on the loopback address. `make setup test-platforms` installs it.
# shellcheck disable=SC2016,SC2046 # text for another shell; process ids
. tests/lib.sh
# shellcheck source=tests/profile/jobs.inc
. "$root/tests/profile/jobs.inc"
needs_translator
PATH=$PATH:/usr/sbin
for tool in munged slurmctld slurmd srun mpicc; do command -v $tool >/dev/null || skip "$tool is missing"; done
[ "$(id -u)" = 0 ] || skip 'slurmd needs root'
gcc -O1 "$programs/job.c" -o job && mpicc -O1 "$programs/ranks.c" -o ranks || exit 1

# ---- The cluster ----

# The first node has this machine's name, so that mpirun takes it for its own.
cluster=$scratch/cluster host=$(hostname -s) port=$((20000 + $$ % 3000 * 4))
mkdir "$cluster" "$cluster/state" "$cluster/$host" "$cluster/node2" "$cluster/node3"
unset $(env | sed -n 's/^\(SLURM[A-Z0-9_]*\)=.*/\1/p') SLURM_CONF
export SLURM_CONF="$cluster/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmUser=root
AuthInfo=socket=$cluster/munge.sock
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/%n
SlurmdPidFile=$cluster/%n.pid
SlurmctldPidFile=$cluster/controller.pid
SlurmdLogFile=$cluster/%n.log
SlurmctldLogFile=$cluster/controller.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
LaunchParameters=use_interactive_step
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
NodeName=$host NodeHostname=$host NodeAddr=127.0.0.1 Port=$((port + 1)) CPUs=2
NodeName=node2 NodeHostname=$host NodeAddr=127.0.0.1 Port=$((port + 2)) CPUs=2
NodeName=node3 NodeHostname=$host NodeAddr=127.0.0.1 Port=$((port + 3)) CPUs=2
PartitionName=pair Nodes=$host,node2 Default=YES State=UP
PartitionName=spare Nodes=node3 State=UP
END

is_quiet() { [ -z "$(squeue -h "$@")" ]; }
stop_cluster() {
    scancel --user=root 2>/dev/null && soon is_quiet
    for file in "$cluster/$host.pid" "$cluster"/node[23].pid "$cluster/controller.pid" "$cluster/munge.pid"; do
        daemon=$(cat "$file" 2>/dev/null) && kill "$daemon" && { soon has_ended "$daemon" || kill -KILL "$daemon"; }
    done
    rm -rf "$scratch"
}
trap stop_cluster EXIT
trap 'exit 1' INT TERM HUP
are_idle() { [ "$(sinfo -h -N -t idle | wc -l)" = 3 ]; }
start_cluster() {
    chmod 755 "$scratch" && mungekey -c -k "$cluster/munge.key" &&
        munged --key-file="$cluster/munge.key" --socket="$cluster/munge.sock" --pid-file="$cluster/munge.pid" \
            --log-file="$cluster/munge.log" --seed-file="$cluster/munge.seed" &&
        slurmctld && slurmd -N "$host" && slurmd -N node2 && slurmd -N node3 && soon are_idle
}
patience=30
start_cluster || { tail "$cluster"/*.log && exit 1; }

# Slurm looks at time limits only twice a minute, so this job runs beside the others, on a node of its own.
mkdir limited
sbatch -Q -p spare -t 1 -D limited -o log --wrap "exec '$profile' -o p -- sh -c '../job; exec sleep 200'"
soon test -e limited/log && scontrol update JobId=1 EndTime=now+2

# ---- Jobs ----

exported() { rm -f p ./*.profile && profile=$profile timeout 60 "$@"; }
gives_flop() { # FUNCTION FLOP COMMAND...
    function=$1 flop=$2
    shift 2
    exported "$@" && has_flop "$function" "$flop" && test ! -e p.profile && ! find . -maxdepth 1 -name '.?*' | grep .
}
check 'around srun' gives_flop add 8000000 "$profile" -o p -- srun -N 2 -n 4 ./job
check 'under srun' gives_flop add 8000000 srun -N 2 -n 4 "$profile" -o p -- ./job
check 'under srun, on one node' gives_flop add 4000000 srun -N 1 -n 2 "$profile" -o p -- ./job
check 'under srun, with PMI-2' gives_flop add 4000000 srun --mpi=pmi2 -N 2 "$profile" -o p -- ./job

echo 'env | grep SLURM_PTY_PORT >interactive; srun --overlap -n 4 "$profile" -o p -- ./job; exit' >typed
for shell in 'salloc -N 2 -n 4' 'srun -N 2 -n 4 --pty sh'; do
    rm -f interactive
    check "from the shell of $shell" gives_flop add 8000000 env SHELL=/bin/sh sh -c \
        '{ cat typed; until [ -e p ]; do sleep 0.1; done; } | script -qec "$0" /dev/null' "$shell"
    check 'which is an interactive one' test -s interactive
done

# mpirun starts its daemon on the other node through srun, so only that node's rank is in a step.
# The ranks talk over TCP, as those of two nodes would.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp
export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
batch() { echo "sbatch -Q -N 2 -n 2 -o log --wrap '$1; touch done'; until [ -e done ]; do sleep 0.1; done; rm done; cat log"; }
check 'only one rank of mpirun is in a step' test "$(exported sh -c "$(batch 'mpirun -np 2 --map-by node env')" | grep -c ^SLURM_STEP_ID=)" = 1
check 'under mpirun in a batch job' gives_flop relax 100000000 sh -c "$(batch 'mpirun -np 2 --map-by node "$profile" -o p -- ./ranks')"
check 'around mpirun in a batch job' gives_flop relax 100000000 sh -c "$(batch '"$profile" -o p -- mpirun -np 2 --map-by node ./ranks')"

rm -f p ready
job=$(sbatch --parsable -o log --wrap "exec '$profile' -o p -- ./job 15")
soon test -e ready && scancel "$job" && soon is_quiet -j "$job"
check 'a job that is cancelled gets one SIGTERM' grep -qx 'got 1' log
check 'and leaves its profile' has_flop add 2000000

rm -f p
mkdir 0 1
job=$(sbatch --parsable -N 2 -o log --wrap "srun '$profile' -o p -- sh -c 'cd \$SLURM_PROCID; exec ../job 15'")
soon test -e 0/ready -a -e 1/ready && scancel "$job" && soon is_quiet -j "$job"
check 'so do its ranks' has_flop add 4000000

patience=100
soon is_quiet
check 'a job reaches its time limit' grep 'TIME LIMIT' limited/log
check 'and leaves its profile' test "$(flop_of add limited/p)" = 2000000
check 'nothing is left behind' is_tidy
finish
