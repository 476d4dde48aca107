#!/bin/sh
# Runs the suites named, two at a time, and fails if any does. Each suite's output comes whole, when it ends.
# shellcheck disable=SC2016 # the inner shell expands them
. tests/environment.sh
printf '%s\n' "$@" | xargs -P 2 -n 1 sh -c '
    start=$(date +%s)
    output=$("$0" 2>&1 </dev/null) && outcome=passed || outcome=FAILED
    printf "== %s %s, in %s s\n%s\n" "$0" $outcome $(($(date +%s) - start)) "$output"
    [ $outcome = passed ]'
