#!/bin/sh
# roofline-profile's command line, and its counters mode with a mock of perf.
# shellcheck disable=SC2016 # text for another shell
. tests/lib.sh
# shellcheck source=tests/profile/jobs.inc
. "$root/tests/profile/jobs.inc"
PATH=$root/tests/profile/mock:$PATH

check 'no command' gives 2 'no command' "$profile" -o never
check 'an unknown option' gives 2 '--limt is not an option' "$profile" --limt 1 -- true
check 'a limit that is no number' gives 2 "not '5m'" "$profile" --limit 5m -- true
check 'a command that is missing' gives 127 'nonesuch: command not found' "$profile" --check -- nonesuch
echo 'my results' >notes
check 'a command that cannot run' gives 126 'not an executable' "$profile" -- ./notes
check 'never replaces another kind of file' gives 2 'not a profile' "$profile" -o notes -- true

export UNSUPPORTED='*'
check 'no counters' gives 125 'name,flops,bytes,seconds' "$profile" --counters -o never -- touch ran
check 'runs nothing' test ! -e ran -a ! -e never

export COUNTED='fp_flops_retired.fp64 cache-misses'
check '--check' "$profile" --counters --check -- touch ran
check 'runs nothing' test ! -e ran
check 'the command has our input, output and locale' gives 0 '^in POSIX$' \
    sh -c 'echo in | LC_ALL=POSIX "$0" --counters -o counts -- sh -c "echo \$(cat) \$LC_ALL"' "$profile"
check 'and gives a point' gives 0 '"gflops": ?4[,.]' "$root/roofline-report" --format json --peak 100 --bandwidth 10 counts
check 'an unset locale stays so' gives 0 '^unset$' env -u LC_ALL "$profile" --counters -o counts -- sh -c 'echo ${LC_ALL-unset}'
check 'a crash' gives 139 'no point' "$profile" --counters -o never -- sh -c 'kill -SEGV $$'
check 'a limit' "$profile" --counters --limit 0.2 -o limited -- sleep 100
check 'leaves perf to print' grep -q duration_time limited
check 'an earlier profile is kept' sh -c '"$0" --counters true && "$0" --counters true && test -s true.profile -a -s true-2.profile' "$profile"
cc -O1 "$programs/job.c" -o job
launch "$profile" --counters -o p -- ./job 15
kill $leader && wait $leader
check 'SIGTERM reaches the job, and not perf' grep -qx 'got 1' out
check 'which gives the point of what ran' grep -q duration_time p
check 'a file of the name of -o is kept' gives 0 'res.profile' "$profile" --counters -o res -- sh -c 'echo precious >res'
check 'nothing is left behind' is_tidy
check 'nor a profile of a failure' test ! -e never
finish
