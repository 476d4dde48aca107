# shellcheck shell=sh disable=SC2016,SC2034,SC2154 # text for awk or perl; for the scripts that read this, after tests/lib.sh
# What the tests of profiled jobs share. Work folders go to $TMPDIR, where leftovers can be seen.
profile=$root/roofline-profile
programs=$root/tests/profile/programs
export TMPDIR="$scratch/tmp"
mkdir "$TMPDIR"

# flop_of FUNCTION [PROFILE...]: the sum of the FP64 FLOP of the functions whose names fit.
flop_of() {
    name=$1
    shift
    awk -F '\t' -v name="^($name)\$" '
        $1 == "kind" { split($0, headings) }
        $1 == "function" && $2 ~ name { for (i in headings) if (headings[i] ~ /^fp64_/) flop += $i }
        END { printf "%.0f\n", flop }' "${@:-p}"
}
has_flop() { [ "$(flop_of "$1")" = "$2" ] || { echo "$1 has $(flop_of "$1") FLOP, not $2" && cat p && return 1; }; }
profiled() { rm -f p && "$profile" -o p "$@"; }
is_tidy() { ! find . "$TMPDIR" -name '.?*' | grep .; }
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }

# soon COMMAND...: it succeeds within $patience seconds.
patience=10
soon() {
    deadline=$(($(date +%s) + patience))
    until "$@"; do
        [ "$(date +%s)" -lt $deadline ] || return 1
        sleep 0.02
    done
}

# launch COMMAND...: starts it as an interactive shell would, as $leader, and waits for programs/job.c to be ready.
launch() {
    rm -f p ready
    perl -e '$SIG{INT} = $SIG{QUIT} = "DEFAULT"; setpgrp; exec @ARGV' "$@" >out 2>err &
    leader=$!
    soon test -e ready
}

# Prints how the command ended, which a shell's $? does not tell: "exit 3", "signal 11" or "signal 11, core".
ending_of() { perl -e 'system @ARGV; print $? & 127 ? "signal " . ($? & 127) : "exit " . ($? >> 8), $? & 128 ? ", core" : "", "\n"' "$@"; }

skip() { echo "skipped: $1" && exit; }
needs_translator() { [ -n "$(find "$root/build" -maxdepth 1 -name 'libroofline-*.so')" ] || skip 'it needs x86-64 Linux, Zydis and elfutils'; }
