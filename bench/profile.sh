#!/bin/sh
# Measures roofline-profile against its targets. docs/performance.md has the method.
#
#     [ROUNDS=5] [PROGRAMS='tuning unseen'] [PROFILER=path/to/roofline-profile] bench/profile.sh [PART...]
#
# PROGRAMS holds names from bench/profile/tuning.sh and unseen.sh, or those of the two sets. With no PART, all are run.
#     programs  runs each program alone and profiled, and keeps its rounds in place of any earlier ones
#     summary   prints the cost and the errors in time for each program and set, from the rounds that are kept
#     details   prints each function over 2% of the time, from the rounds that are kept
#     accuracy  compares FLOP, DRAM bytes and times with our own programs' counts and timers
#     disk      measures the disk space and the time for 1,000 short processes
#     roofs     profiles the benchmark's own kernels, and puts them under their roofs
# shellcheck disable=SC2086 # Lists of names and of flags are to be split.
set -eu
export LC_ALL=C
refuse() { echo "bench/profile.sh: $1" >&2 && exit 2; }

root=$(cd "$(dirname "$0")/.." && pwd)
sources=$root/bench/profile
profiler=$(realpath -ms "${PROFILER:-$root/roofline-profile}")
rounds=${ROUNDS:-5}
case $rounds in 0* | *[!0-9]*) refuse "ROUNDS is a count, not '$rounds'" ;; esac

# shellcheck source=bench/profile/tuning.sh
. "$sources/tuning.sh"
# shellcheck source=bench/profile/unseen.sh
. "$sources/unseen.sh"
programs=
for name in ${PROGRAMS:-tuning unseen}; do
    case $name in
    tuning) name=$tuning ;;
    unseen) name=$unseen ;;
    *) command -v "run_$name" >/dev/null || refuse "no program is called '$name'" ;;
    esac
    programs="$programs $name"
done

export OPENBLAS_NUM_THREADS=1 OMPI_MCA_plm=isolated OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1
export OMPI_MCA_ess_singleton_isolated=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# ---- Other people's programs ----

# Runs a program after the words of the wrapper, and prints its wall time.
timed() { # NAME WRAPPER...
    runner=run_$1
    shift
    "$runner" /usr/bin/time -f %e -o usage "$@" </dev/null >log 2>&1 && cat usage
}

# Each round leaves NAME/rounds/ROUND.profile, and a line of NAME/rounds/times: the round, and the two wall times.
run_rounds() ( # NAME
    export OMP_NUM_THREADS=1
    rm -rf "$1" && mkdir -p "$1/rounds" && cd "$1" && "prepare_$1" >log 2>&1 || exit
    for round in $(seq "$rounds"); do
        alone=$(timed "$1") && both=$(timed "$1" "$profiler" --same-work -o "rounds/$round.profile" --) || exit
        echo "$round $alone $both" >>rounds/times
        echo "$1, round $round of $rounds: $alone s alone, $both s for the counted and the native run" >&2
    done
)

part_programs() {
    for name in $programs; do
        run_rounds $name || { status=1 && echo "$name failed: see $PWD/$name/log" >&2; }
    done
}

summarise() { awk -v part="$1" -v programs="$programs" -v unseen="$unseen" -f "$sources/summary.awk"; }
part_summary() { summarise summary; }
part_details() { summarise details; }

# ---- Our own programs ----

build() { # PROGRAM SOURCE FLAGS...
    program=$1 source=$2
    shift 2
    [ -n "$(find "$program" -newer "$source" -newer "$root/roofline.c" 2>/dev/null)" ] || ${CC:-cc} "$@" "$source" -lm -o "$program"
}

# Profiling slows a program a little, so its timer is read in the profiled run and in a run alone.
compare() { # IS_RATE COMMAND...
    rate=$1
    shift
    "$@" </dev/null >alone.csv
    "$profiler" -o own.profile -- "$@" </dev/null >own.csv 2>log
    awk -v rate="$rate" -f "$sources/accuracy.awk" alone.csv own.csv own.profile
}

as_table() { awk '{ printf "| %s |", $1; for (i = 2; i <= NF; i++) printf ($i ~ /[0-9]/ ? " %+.2f%% |" : " %s |"), ($i ~ /[0-9]/ ? 100 * $i : $i); print "" }'; }

part_accuracy() {
    flags='-O3 -g -march=native -fno-math-errno'
    build kernels "$root/examples/kernels.c" $flags -fopenmp-simd
    build awkward "$sources/awkward.c" $flags -fopenmp
    echo '| Function | FLOP (target 0.5%) | DRAM bytes (10%) | Time, from 0.3 s (10%) | Time, against a run alone |'
    echo '|---|--:|--:|--:|--:|'
    {
        compare 0 ./kernels 4
        for way in threads turns; do compare 0 ./awkward $way; done
        for way in phases alternate bursts random; do compare 0 ./awkward $way | sed "s/ /:$way /"; done
    } | as_table
    printf '\n| Stopped by the clock | Rate | Rate, against a run alone |\n|---|--:|--:|\n'
    { compare 1 ./awkward threads 0.5 && compare 1 ./awkward turns 1; } | as_table
}

part_roofs() {
    build roof_kernels "$sources/roof_kernels.c" -O2 -g -fopenmp
    rm -f ./*.kernel
    ./roof_kernels >roofs.txt
    echo '| Kernel of the roof | Is bound by | Share in each round (target: its own roof, and at most 105%) |'
    echo '|---|---|--:|'
    for kernel in *.kernel; do
        for _ in $(seq "$rounds"); do
            "$profiler" -o kernel.profile -- ./roof_kernels "$kernel" </dev/null 2>log
            "$root/roofline-report" --format json roofs.txt kernel.profile
        done | jq -rs --arg roof "${kernel%.*}" '
            map(.points | max_by(.flops + .bytes.L1))
            | (map(if .bound == "compute" then .precision else .level end) | unique | join(", ")) as $bounds
            | "| \($roof) | \($bounds) | \(map("\(100 * .share | round)%") | join(", ")) |"'
    done
}

# The profiler removes its work folder as it ends, so the command itself measures the folder as its last step.
# shellcheck disable=SC2016 # The command's own shell expands these words.
run_many() { "$@" sh -c 'for _ in $(seq 1000); do /bin/true; done; du -sk "$TMPDIR" >>disk.kB'; }

part_disk() (
    rm -rf disk && mkdir -p disk/job disk/temporary && cd disk/job
    export TMPDIR="$PWD/../temporary"
    alone=$(timed many)
    profiled=$(timed many "$profiler" -o many.profile --) || refuse "the short processes failed: see $PWD/log"
    echo '| Short processes | Disk, MB (target 50) | Alone, s | Profiled, s |'
    echo '|---|--:|--:|--:|'
    sort -n disk.kB | awk -v times="$alone | $profiled" '{ most = $1 } END { printf "| 1,000 | %.1f | %s |\n", most * 1024 / 1e6, times }'
)

[ $# -gt 0 ] || set -- programs summary details accuracy disk roofs
for part; do
    command -v "part_$part" >/dev/null || refuse "no part is called '$part'"
    case $part in summary | details) continue ;; esac
    if [ -z "${PROFILER:-}" ] && [ ! -e "$root/build/libroofline-count.so" ]; then
        echo 'The profiler needs x86-64 Linux, Zydis and elfutils: make setup all' && exit
    fi
    [ -x "$profiler" ] || refuse "cannot run $profiler"
done
mkdir -p "$root/build/bench-profile"
cd "$root/build/bench-profile"
status=0
for part; do
    "part_$part"
    echo
done
[ $status = 0 ]
