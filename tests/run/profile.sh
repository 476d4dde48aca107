#!/bin/sh
# run.sh --profile.
# shellcheck disable=SC2016,SC2086 # text that must not be expanded; $fast is several words
. tests/lib.sh
# shellcheck source=tests/run/mocks.inc
. "$root/tests/run/mocks.inc"

check '--profile needs a command' gives 2 'go together' "$run" --profile
check "and the profiler's flags need it" gives 2 'limit 5 needs --profile' "$run" --limit 5
check 'a command that is not there' gives 1 'no-such-program' "$run" -o never --profile -- no-such-program
check 'is found out before measuring' test ! -e never
if ! "$root/roofline-profile" --check -- true; then
    finish # this machine has neither the translator nor counters
    exit
fi

cat >program.c <<'END'
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) double halve(double x) {
    for (long i = 0; i < 50000000; i++) x = x / 2 + 1;
    return x;
}
int main(int argc, char **argv) {
    double x = 0;
    if (scanf("%lf", &x) != 1) return 1;
    printf("got %g %s %s, made %g\n", x, argv[argc - 1], getenv("LC_ALL") ? "LC_ALL" : "-", halve(x));
    return 7;
}
END
cc -O1 -g program.c -o program
echo 42 >input
unset LC_ALL
check "the command's status is passed on" gives 7 halve "$run" --only peak,memory --memory 1M --threads 1 --seconds 0.2 -o profiled --profile -- ./program --label 'a  b' <input
check 'it has its input, words and locale, and prints once' test "$(grep -c '^got 42 a  b -, made 2$' out)" = 1
check 'the profile is in run.txt' gives 0 halve "$root/roofline-report" profiled/run.txt
check 'with its count' jq -e '.points[] | select(.name == "halve") | .flops / 1e8 | . > 0.99 and . < 1.01' profiled/roofline.json
check 'and no path' lacks "$scratch" profiled/run.txt
check 'nothing else is left' test -z "$(find profiled -name '.*' -o -name 'profile-*')"

# shellcheck source=tests/profile/jobs.inc
. "$root/tests/profile/jobs.inc"
cc -O1 -g "$programs/job.c" -o job
for target in '' -; do
    launch "$run" $fast -o "it's stopped$target" --profile -- ./job 15
    kill -TERM "$target$leader"
    wait $leader
    check "SIGTERM to run.sh${target:+"'s group"} reaches the job once" grep -qx 'got 1' out
    check 'and the profile is kept' test "$(flop_of add "it's stopped$target/run.txt")" = 2000000
done
check 'a job that removes the results keeps its status' gives 0 'no report' "$run" $fast -o gone --profile -- rm -r gone
check 'and nothing is left behind' is_tidy
finish
