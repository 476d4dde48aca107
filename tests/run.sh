#!/bin/sh
# Runs each suite named, and fails if any does.
failed=
for suite; do
    echo "== $suite"
    "$suite" || failed="$failed $suite"
done
[ -z "$failed" ] || echo "failed:$failed"
[ -z "$failed" ]
