#!/bin/sh
# fuzz.sh [SECONDS [READER...]]: fuzzes each reader from its own seeds, two at a time. Findings land in build/fuzzing/.
set -eu
seconds=${1:-600}
[ $# = 0 ] || shift
[ $# -gt 0 ] || set -- table lscpu dmi points perf likwid stream json

if [ $# -gt 1 ]; then
    printf '%s\n' "$@" | xargs -P 2 -n 1 "$0" "$seconds"
    exit
fi
dir=build/fuzzing/$1
mkdir -p "$dir"
case $1 in
table)
    sed -n '/^summary:/,/^validation/p' tests/fixtures/run-format-1.txt >"$dir/summary"
    awk '!/^(peak|memory|size|intensity|stream|tuned:) / || NR % 14 == 0' tests/fixtures/run-format-1.txt >"$dir/thin"
    sed -n "s/^rows: .*/rows: $(grep -Ec '^(peak|memory|size|intensity|stream) ' "$dir/thin")/; p" "$dir/thin" >"$dir/table"
    for node in a b c; do sed "s/^/$node: /" "$dir/summary"; done >"$dir/fleet"
    sed 's/^/[1,0]<stdout>:/; s/ all / [1,0]<stdout>:all /' "$dir/summary" >"$dir/tagged"
    ;;
dmi) cp tests/fixtures/dmi*.txt tests/fixtures/udev.txt "$dir" ;;
json) cp tests/fixtures/*.json "$dir" ;;
points) cp tests/fixtures/*.csv "$dir" ;;
*) cp tests/fixtures/"$1"*.txt "$dir" ;;
esac
status=0
build/fuzz -max_total_time="$seconds" -max_len=8192 -timeout=10 -artifact_prefix="$dir-" "$dir" >"$dir.log" 2>&1 || status=$?
echo "$1: $(tail -n 1 "$dir.log")"
exit $status
