#!/bin/sh
# Whole reports for several machines, against the text in tests/stored/. `make stored` writes that text anew.
. tests/lib.sh
cp "$fixtures"/*.* .
cp "$root/docs/runs/epyc-zen3-guest.txt" zen3.txt

# store NAME ARGUMENTS...: every format and every plot's script.
store() {
    name=$1
    shift
    mkdir -p "new/$name"
    for format in markdown text json csv; do
        "$root/roofline-report" --format $format "$@" >"new/$name/$format" || return 1
    done
    PATH=/nonexistent "$root/roofline-report" -o "plots/$name" "$@" >/dev/null || return 1
    find "plots/$name" -name '*.gp' -exec cp {} "new/$name" ';'
}

while read -r name arguments; do
    # shellcheck disable=SC2086 # several words
    check "$name is reported" store "$name" $arguments
    if [ -n "${STORE:-}" ]; then
        rm -rf "${root:?}/tests/stored/$name"
        cp -R "new/$name" "$root/tests/stored/$name"
    fi
    check "$name reads as it is stored (see the difference, then: make stored)" diff -r "$root/tests/stored/$name" "new/$name"
done <<END
guest-with-points run-format-1.txt points.csv
two-runs run-format-1.txt zen3.txt
server-theory lscpu.txt dmidecode.txt
hybrid-theory lscpu-hybrid.txt udev.txt
arm-theory lscpu-arm.txt
ert ert.json
stream stream.txt
typed-with-counters --peak 200 --bandwidth 40 perf.txt likwid.txt
profiled round-figures.txt solver.profile
profiled-with-ranges round-figures.txt ranges.profile
profiled-by-1.1 round-figures.txt release-1.1.profile
END
finish
