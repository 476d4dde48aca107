#!/bin/sh
# fuzz.sh [SECONDS [READER...]]: fuzzes each reader from its own seeds, two at a time. Findings land in build/fuzzing/.
set -eu
seconds=${1:-600}
[ $# = 0 ] || shift
[ $# -gt 0 ] || set -- table logs lscpu dmi points profile perf likwid stream json ert mixed

if [ $# -gt 1 ]; then
    printf '%s\n' "$@" | xargs -P 2 -n 1 "$0" "$seconds"
    exit
fi
dir=build/fuzzing/$1
from=tests/fixtures
mkdir -p "$dir"
summary() { sed -n '/^summary:/,/^validation/p' "$from/run-format-$1.txt"; }
case $1 in
table)
    summary 1 >"$dir/summary-1"
    { summary 2 && grep '^held:' "$from/run-format-2.txt" && printf 'run-%s: 1\n' label node spec-gflops; } >"$dir/summary-2"
    cp "$from/round-figures.txt" "$dir"
    ;;
logs)
    for node in a1 b2; do summary 1 | sed "s/^/$node: /"; done >"$dir/hosts"
    echo 'pdsh@head: c3: ssh exited with exit code 1' >>"$dir/hosts"
    { summary 1 | sed 's/^/ 0: /' && echo 'srun: error: n: tasks 1-2,4: Killed'; } >"$dir/tasks"
    summary 1 | sed 's/^/[1,0]<stdout>:/; s/ all / [1,0]<stdout>:all /' >"$dir/pieces"
    sed 's/^/Mar  1 10:20:30 box bench[7]: /' "$from/stream.txt" >"$dir/journal"
    cat "$from/lscpu.txt" "$from/stream.txt" "$from/lscpu-arm.txt" "$from/stream.txt" >"$dir/machines"
    sed 's/^/web-1 | 2027-03-01T10:20:30.1Z /' "$from/perf.txt" >"$dir/container"
    ;;
dmi)
    cp "$from"/dmi*.txt "$from/udev.txt" "$dir"
    for _ in 1 2; do echo '# dmidecode 3.5' && cat "$from/dmidecode-board.txt"; done >"$dir/twice"
    ;;
json)
    cp "$from"/*.json "$dir"
    summary 2 | ./roofline-report --format json - "$from/dmidecode.txt" "$from/perf.txt" >"$dir/ours"
    for name in solver ranges; do ./roofline-report --format json "$from/lscpu.txt" "$from/$name.profile" >"$dir/$name"; done
    ;;
mixed) # Readers meet in one text, where one may fail after another has begun.
    for name in lscpu.txt lscpu-cpuinfo.txt dmidecode-board.txt perf.txt likwid.txt points.csv format-1.profile; do
        { summary 1 && cat "$from/$name" "$from/stream.txt" "$from/$name" "$from/likwid-bench.txt"; } >"$dir/$name"
    done
    ;;
profile) cp "$from"/*.profile "$dir" ;;
*) cp "$from/$1"* "$dir" ;;
esac
status=0
build/fuzz -max_total_time="$seconds" -max_len=16384 -timeout=10 -artifact_prefix="$dir-" "$dir" >"$dir.log" 2>&1 || status=$?
echo "$1: $(tail -n 1 "$dir.log")"
exit $status
