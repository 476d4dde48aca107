#!/bin/sh
# A profiler for each rank, with launchers' variables simulated. tests/profile/clusters/ has the real launchers.
# shellcheck disable=SC2016,SC2046,SC2086 # text for another shell; settings and process ids are split into words
. tests/lib.sh
# shellcheck source=tests/profile/jobs.inc
. "$root/tests/profile/jobs.inc"
needs_translator
gcc -O1 -g "$programs/job.c" -o job || exit 1

# pair SETTINGS_0 SETTINGS_1 COMMAND...: two ranks, each with a parent of its own, as on two nodes.
pair() {
    first=$1 second=$2
    shift 2
    rm -f p ./*.profile
    sh -c '"$@"; exit' - env $first "$profile" -o p "$@" &
    sh -c '"$@"; exit' - env $second "$profile" -o p "$@" && wait $!
}
merges() { pair "$1" "$2" -- ./job && has_flop add 4000000 && test ! -e p.profile && is_tidy; }

ompi='SLURM_JOB_ID=7 PMIX_NAMESPACE=12 OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=1 OMPI_COMM_WORLD_RANK'
check 'mpirun in a batch job, where only the second node is in a step' merges "$ompi=0" "$ompi=1 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1"
check 'the report tool reads it' gives 0 'add' "$root/roofline-report" --peak 100 --bandwidth 10 p
srun='SLURM_JOB_ID=7 SLURM_STEP_ID=1 SLURM_STEP_NUM_TASKS=2 SLURM_PTY_PORT=1 SLURM_PROCID'
check 'srun from an interactive shell' merges "$srun=0" "$srun=1"
check 'that shell itself is no rank' script -qec "env $srun=0 '$profile' -o p -- ./job" /dev/null
check 'and waits for none' lacks 'rank|launch' p
check 'PALS' merges 'PALS_APID=a PALS_RANKID=0' 'PALS_APID=a PALS_RANKID=1'
check 'gives no size, which is a caveat' grep -q '^caveat: .*this profile has 2\.' p

rm p
for rank in 1 0; do check 'a rank with no size, long after the other' env PMIX_NAMESPACE=b PMIX_RANK=$rank "$profile" -o p -- ./job; done
check 'does not replace its profile' test "$(flop_of add p p.profile)" = 4000000
check 'nor do ranks that are --alone' pair "$srun=0" "$srun=1" --alone -- ./job
check 'which have a profile each' test "$(flop_of add p) $(flop_of add p.profile)" = '2000000 2000000'
check '--same-work' gives 0 'skipped: .*before the launcher' pair "$srun=0" "$srun=1" --same-work -- sh -c 'echo run >>runs'
check 'repeats no rank' test "$(wc -l <runs)" = 2

check 'a rank starts with no other there' launch env $srun=0 "$profile" -o p -- ./job 15
check 'one that fails exits while the other runs' gives 3 '' env $srun=1 "$profile" -o p -- sh -c './job; echo failed; exit 3'
kill $leader && wait $leader
check 'and the last writes the profile' has_flop add 4000000
check 'with the failure in it' grep -q '^exit-status: 3' p

# The whole of a launch is killed, and the next one has the very same variables.
launch env $srun=0 "$profile" -o p -- ./job 15
env $srun=1 timeout 10 "$profile" -o p -- ./job 2>/dev/null
children=$(pgrep -P $leader)
kill -STOP $leader $children && kill -KILL $children $leader
check 'after a launch that left its folder' pair "$srun=0" "$srun=1" -- ./job
check 'only the new one is counted' has_flop add 4000000

echo precious >notes
check 'a rank does not refuse to start' gives 0 'notes.profile' env PMIX_NAMESPACE=c PMIX_RANK=0 "$profile" -o notes -- ./job
mkdir bin && cp "$profile" bin
check 'even without its library' gives 3 'runs without being profiled' env $srun=0 bin/roofline-profile -- sh -c 'exit 3'
finish
