#!/bin/sh
# Puts each fault of tests/mutants/*.tsv into a copy of the project, and fails unless the suite that it names fails.
# A line is: WHAT, FILE, OLD TEXT, NEW TEXT and SUITE, with tabs between. The old text must stand once in the file.
#   tests/mutants.sh [PATTERN]      only the faults whose line matches
set -u
root=$PWD
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
trap 'exit 1' HUP INT TERM
cp -R Makefile roofline.c report.c run.sh measure report profile tests docs examples configs "$copy" && cd "$copy" || exit 1
cat tests/mutants/*.tsv | grep -v '^#' | grep -E -e "${1:-.}" >faults || { echo "no fault matches" && exit 1; }

build() { # SUITE
    make -s join && case $1 in
    build/*) make -s -j2 "$1" ;;
    tests/profile/*) make -s -j2 roofline-profile profile-test-programs ;;
    *) make -s roofline ;;
    esac
} >log 2>&1

replace() { # FILE OLD NEW
    OLD=$2 NEW=$3 awk 'at = index($0, ENVIRON["OLD"]) {
        found++
        $0 = substr($0, 1, at - 1) ENVIRON["NEW"] substr($0, at + length(ENVIRON["OLD"]))
    }
    { print }
    END { exit found != 1 }' "$root/$1" >"$1"
}

make -s roofline-report || exit 1
cut -f 5 faults | sort -u | while read -r suite; do
    { build "$suite" && "$suite" >log 2>&1; } || { cat log && echo "$suite fails with no fault put in" && exit 1; }
done || exit 1

missed=0
while IFS= read -r fault; do
    cell() { printf '%s\n' "$fault" | cut -f "$1"; }
    file=$(cell 2) suite=$(cell 5)
    if ! replace "$file" "$(cell 3)" "$(cell 4)"; then
        outcome="STALE, its text is not once in $file"
    elif ! build "$suite"; then
        outcome="BROKEN, it does not compile"
    elif "$suite" >log 2>&1 </dev/null; then
        outcome="MISSED by $suite"
    else
        outcome=caught
    fi
    echo "$outcome: $(cell 1)"
    [ "$outcome" = caught ] || missed=$((missed + 1))
    cp "$root/$file" "$file"
done <faults
echo "$(($(wc -l <faults) - missed)) caught, $missed not"
[ $missed = 0 ]
