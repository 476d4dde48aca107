#!/bin/sh
# The command under roofline-profile: it runs once, as it would alone, and leaves its profile however it ends.
# shellcheck disable=SC2016 # text for another shell
. tests/lib.sh
# shellcheck source=tests/profile/jobs.inc
. "$root/tests/profile/jobs.inc"
needs_translator
gcc -O1 -g "$programs/job.c" -o job && echo 'int main(void) { return 0; }' | gcc -static -x c - -o sealed || exit 1

# ---- The one run ----

export SECRET=hidden-value
check 'a wrapper and its status' gives 7 'sh ended with status 7' profiled -- sh -c 'echo run >>runs; echo said; ./job; exit 7'
check 'it runs and prints once' test "$(cat out runs | xargs)" = 'said run'
check 'and is counted' has_flop add 2000000
check 'with file and line' grep -q "^function.add.-.job.c.$(grep -n 'double add(void)' "$programs/job.c" | cut -d : -f 1)	" p
check 'no path and no environment' lacks "/|$SECRET" p
check 'the report tool reads it' gives 0 'add' "$root/roofline-report" --peak 100 --bandwidth 10 p
check 'a static command is named' gives 0 'sealed was not profiled' profiled -- ./sealed
check 'and a static child' gives 0 'sealed was not profiled' profiled -- sh -c './sealed; true'

check 'input that it does not read is left' test "$(seq 2 | { profiled -- true && xargs; })" = '1 2'
check 'a pipe as an argument' bash -c '"$0" -o p -- sort -n -o sorted <(seq 3) && seq 3 | cmp - sorted' "$profile"
check 'a closed input stays closed' profiled -- test ! -e /dev/fd/0 <&-
check 'descriptors are the same' test "$(profiled -- ls /dev/fd 5<job)" = "$(ls /dev/fd 5<job)"
closes_output() { "$profile" -o p -- sh -c 'exec >&-; for i in $(seq 200); do [ -e seen ] && exec touch noticed; sleep 0.02; done' | { cat && touch seen; }; }
check 'a reader sees it close its output' closes_output
check 'while it is still running' test -e noticed
# Signal 33 is the lowest bit of the eighth digit. It is the sampler's, and the C library hides it from programs.
awkward() { perl -MPOSIX -e '$SIG{$_} = "IGNORE" for qw(HUP CHLD ALRM); sigprocmask(SIG_BLOCK, POSIX::SigSet->new(SIGUSR1)); exec @ARGV' "$@" grep -E '^Sig(Blk|Ign)' /proc/self/status | sed -E 's/(\t.{7})1/\10/'; }
check 'the signal mask and dispositions are the same' test "$(awkward "$profile" -o p --)" = "$(awkward)"
check 'a crash is passed on, with no core of ours' gives 0 '^signal 11$' ending_of \
    bash -c 'ulimit -c hard; exec "$0" -o p -- bash -c "ulimit -c 0; ./job; kill -SEGV \$\$"' "$profile"
check 'and leaves its profile' has_flop add 2000000

# ---- --same-work ----

repeated() { rm -f runs && profiled --same-work -- sh -c "echo run >>runs; $1"; }
ran() { test "$(wc -l <runs)" = "$1"; }
seq 4 >numbers
from_a_file() { { read -r _ && repeated 'read -r n; echo "$n" >>taken; echo said; ./job' 2>err && xargs; } <numbers; }
check '--same-work prints once, and leaves a file where the first run did' test "$(from_a_file | xargs)" = 'said 3 4'
check 'having read it twice from where it stood' test "$(xargs <taken)" = '2 2'
check 'and counted it once' has_flop add 2000000
from_a_pipe() { { seq 2 && soon test -s runs; } | repeated 'head -n 1'; }
rm runs
check 'a pipe is not read twice' gives 0 'skipped: standard input is a pipe.*from a file' from_a_pipe
check 'so it runs once' ran 1
check 'and the profile says so' grep -q '^caveat: .*skipped' p
from_an_empty_pipe() { : | { cat && repeated :; }; }
check 'a pipe that is at its end' from_an_empty_pipe
check 'is no obstacle' ran 2
check 'nor is a terminal' script -qec "'$profile' --same-work -o p -- sh -c 'test -t 0 && echo run >>runs'" /dev/null
check 'which both runs get' ran 4
check 'a pipe as an argument is' gives 0 'skipped: an argument names a pipe' \
    bash -c '"$0" --same-work -o p -- sort -n -o sorted <(seq 5) && seq 5 | cmp - sorted' "$profile"
check 'a failure is not repeated' gives 3 'skipped' repeated 'exit 3'
check 'so it runs once' ran 1
check 'a repeat that ends differently' gives 0 'ended with status 1.*may have changed' repeated './job; mkdir made'
check 'leaves the counts' has_flop add 2000000
launch "$profile" --same-work -o p -- sh -c 'mkdir once || exec ./job 15; ./job'
kill $leader && wait $leader
check 'a repeat that is interrupted' grep -q 'interrupted.*may have changed' err
check 'leaves the counts' has_flop add 2000000

# ---- Signals ----

# gets_once NUMBER TARGET [group]: sent to the profiler, its group or every process, the signal reaches the job once.
# shellcheck disable=SC2046 # process ids
gets_once() {
    launch "$profile" -o p -- ./job "$1" ${3:+"$3"} || return
    case $2 in
    profiler) kill "-$1" $leader ;;
    group) kill "-$1" -$leader ;;
    all) kill "-$1" $leader $(pgrep -P $leader) ;;
    namesakes) kill "-$1" $leader $(pgrep -P $leader roofline-prof) $(pgrep -P $leader -f roofline-profile) ;;
    esac
    wait $leader && cat out err && grep -qx 'got 1' out && has_flop add 2000000 && is_tidy
}
for target in profiler group all namesakes; do check "SIGTERM to: $target" gets_once 15 $target; done
check 'is a caveat' grep -q '^caveat: job was interrupted by signal 15' p
check 'SIGALRM' gets_once 14 profiler
check 'a real-time signal' gets_once 40 profiler
check 'interrupts nothing' lacks interrupted p
for target in group all; do check "a job that has left the group, and SIGHUP to: $target" gets_once 1 $target group; done

# typing KEYS COMMAND: types that at the command's terminal, once the job is ready.
typing() { rm -f p ready && { soon test -e ready && printf %b "$1" && soon test -e p; } | SHELL=/bin/sh script -qec "$2" /dev/null; }
check 'Ctrl-C' gives 0 'got 1' typing '\003' "exec '$profile' -o p -- ./job 2"
check 'leaves the profile' has_flop add 2000000
check 'Ctrl-Z stops it, and fg continues it once' gives 0 'got 1' typing '\032' \
    "bash -mc '\"\$0\" -o p -- ./job 18; test \$? = 148 && grep State:.T /proc/\$(cat ready)/status && fg' '$profile'"

check 'a limit' gives 0 'cut off after' profiled --same-work --limit 0.5 -- ./job 15
check 'is one SIGTERM, and no repeat' test "$(cat out)" = 'got 1'
check 'and leaves the profile' has_flop add 2000000

for target in '' -; do
    launch "$profile" -o p -- ./job spin
    kill -KILL "$target$leader"
    check "SIGKILL to the profiler${target:+"'s group"} kills the job" soon has_ended "$(cat ready)"
    check 'and leaves the profile' soon grep -qs '^caveat: job ended with status 137' p
    check 'of what ran' test "$(flop_of add)" -gt 0
    check 'and no work folder' soon is_tidy
done

# ---- The work folder and the profile's file ----

mkdir empty
in_empty() (cd empty && "$@")
check 'its own folder holds nothing of ours' test "$(in_empty profiled -- find .)" = .
check 'even if that is $TMPDIR' test "$(in_empty env TMPDIR="$PWD/empty" "$profile" -o ../p -- find . ! -name p)" = .
check 'the work folder is in $TMPDIR' gives 0 roofline profiled -- ls -A "$TMPDIR"
check 'or the next place' env TMPDIR=/nonesuch "$profile" -o p -- ./job
check 'but beside the profile for several nodes' gives 0 roofline env SLURM_JOB_NUM_NODES=2 "$profile" -o empty/p -- ls -A empty
check 'as for a launcher that is given hosts' gives 0 roofline profiled -- sh -c 'ls -A; : mpirun --hostfile hosts'
check 'a job that clears $TMPDIR' gives 5 'work folder was removed' profiled -- sh -c 'find "$TMPDIR" -mindepth 1 -delete; exit 5'
check 'a job that removes its own folder' gives 0 "the profile is $TMPDIR/sh.profile" in_empty profiled -- sh -c 'rm -r "$PWD"'
check 'a file of the name of -o' gives 0 'the profile is res.profile' "$profile" -o res -- sh -c 'echo precious >res; ./job'
check 'is kept, and so is the profile' test "$(cat res) $(flop_of add res.profile)" = 'precious 2000000'
check 'a full disk' gives 0 'the profile is job.profile' "$profile" -o /dev/full -- ./job
check 'a profile through a pipe' test "$("$profile" -o /dev/stdout -- ./job | flop_of add -)" = 2000000
check 'a keeper that is killed' gives 6 'was killed' profiled -- sh -c \
    'for i in $(seq 100); do pkill -KILL -P $PPID roofline-keeper && exit 6; sleep 0.02; done'
check '--then' gives 4 '^roofline-profile .* format' profiled --then 'head -n 1 p' -- sh -c 'exit 4'
check 'nothing is left behind' is_tidy
finish
