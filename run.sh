#!/bin/sh
# Builds the benchmark, runs it, records the machine and calls the report tool. Needs only a C compiler.
# shellcheck disable=SC2030,SC2031 # build_tool's changes are meant to stay inside it
# shellcheck disable=SC2086 # compilers and flags are split into words on purpose; set -f keeps * from expanding
set -uf
caller_locale=${LC_ALL-}
export LC_ALL=C

usage() {
    cat <<'END'
usage: run.sh [CONFIG] [-o DIR] [--label NAME] [--sudo] [benchmark flags] [--profile -- COMMAND...]
Measures this machine, and writes run.txt, report.md, roofline.json and the plots into a new folder.

  CONFIG        quick, default, publication, single-core, a file of KEY value lines, or an ERT config
  -o DIR        the folder [a new one under results/]; under srun or mpirun, each node gets one inside it
  --label NAME  the run's name in reports
  --sudo        read the memory modules with sudo dmidecode
  --profile     then profile COMMAND, and place its functions under the roofs; the exit status is COMMAND's

Other flags, such as --quick and --threads 1,8, go to the benchmark: see roofline --help.
--limit SECONDS, --same-work and --counters go to the profiler: see roofline-profile --help.
END
}

say() { printf 'run.sh: %s\n' "$*" | tr -d '\000-\011\013-\037\177' >&2; }
have() { command -v "$1" >/dev/null 2>&1; }
die() { # STATUS CAUSE
    say "$2"
    record_failure "$2"
    exit "$1"
}

# Sets $home, which holds roofline.c and configs/, and $bin, which may hold built programs.
find_home() {
    self=$0
    while [ -L "$self" ]; do
        target=$(readlink "$self")
        case $target in /*) self=$target ;; *) self=$(dirname "$self")/$target ;; esac
    done
    bin=$(CDPATH='' cd -- "$(dirname -- "$self")" && pwd) || exit 1
    home=$bin
    [ -f "$home/roofline.c" ] || home=$bin/../share/roofline
    [ -f "$home/roofline.c" ] || die 1 "cannot find roofline.c beside $self"
}

# ---- Configs: data, never sourced ----

# Prints the file as KEY value lines: no byte-order mark, carriage returns, comments, = or quotes around a value.
config_lines() {
    tr '\r\t' '\n ' <"$1" | sed -e "s/^$(printf '\357\273\277')//; s/$(printf '\302\240')/ /g; s/^ *//; s/^#.*//; s/  *#.*//; s/ *\$//" \
        -e 's/^\([A-Za-z0-9_]*\) *= */\1 /' -e "s/^\([^ ]*\)  *[\"']\([^\"']*\)[\"']\$/\1 \2/"
}

read_config() {
    settings='' specs=''
    while read -r key value; do
        case $key in
        '') ;;
        CC) compiler=$value compiler_from=$config ;;
        CFLAGS) cflags=$value cflags_from=$config ;;
        RESULTS | ERT_RESULTS) results=${value%% *} ;;
        SPEC_GFLOPS | SPEC_GBYTES_?*) specs="$specs $(printf %s "$key" | sed 's/^SPEC_GFLOPS/gflops/; s/^SPEC_GBYTES_/gbytes-/')=${value%% *}" ;;
        *)
            case $key$value in ERT_*) ;; *[0-9A-Za-z]' '[0-9]*) die 2 "$config: $key takes a list with commas, not '$value'" ;; esac
            settings="$settings --set $key=$(printf %s "$value" | tr -d ' ')"
            ;;
        esac
    done <<END
$(config_lines "$1")
END
}

open_config() {
    [ -n "$config" ] || return 0
    [ -f "$config" ] || [ ! -f "$home/configs/$config" ] || config=$home/configs/$config
    [ -e "$config" ] || die 2 "$config: no such config; there are quick, default, publication and single-core"
    { [ -r "$config" ] && [ -f "$config" ]; } || die 2 "$config: not a file that can be read"
    [ "$(tr -cd '\000' <"$config" | wc -c)" -eq 0 ] || die 2 "$config: a binary or UTF-16 file; save it as UTF-8 text"
    [ -s "$config" ] || die 2 "$config: the file is empty"
    read_config "$config"
    ! config_lines "$config" | grep -q '^ERT_' || from_ert=yes
}

# ---- The folder ----

# Sets $node and $job under srun or mpirun, but not in a batch script's own shell or an interactive one.
find_launcher() {
    launched=${SLURM_PROCID:-}
    [ -n "${SLURM_STEP_ID:-}" ] || [ "${ENVIRONMENT:-}" != BATCH ] || launched=
    # An interactive shell's tasks inherit SLURM_PTY_PORT, but not its terminal.
    if [ -n "${SLURM_PTY_PORT:-}" ] && { [ -t 0 ] || [ -t 2 ]; }; then launched=; fi
    [ -z "$launched${OMPI_COMM_WORLD_RANK:-}${PMI_RANK:-}" ] || node=$(printf %s "${SLURMD_NODENAME:-$(uname -n)}" | tr -c 'A-Za-z0-9._-' _)
    job=${SLURM_JOB_ID:-${OMPI_MCA_ess_base_jobid:-${PMIX_NAMESPACE:-fleet}}}
    job=$(printf %s "${job##*@}" | tr -c 'A-Za-z0-9._-' _)
}

make_folder() { cause=$(mkdir "$@" 2>&1) || die 1 "cannot write in $folder: ${cause##*: }"; }

# Makes the first of $1, $1-2 ... (Run.001, Run.002 ... as ERT does) that does not exist. mkdir is atomic, even between nodes.
make_new_folder() {
    folder=$1 n=0
    make_folder -p -- "$(dirname -- "$1")"
    while n=$((n + 1)); do
        case $1 in *Run.) folder=$1$(printf %03d $n) ;; *) folder=$1$([ $n = 1 ] || echo -$n) ;; esac
        cause=$(mkdir -- "$folder" 2>&1) && return
        [ -e "$folder" ] || die 1 "cannot make $folder: ${cause##*: }"
    done
}

# The kernel drops the lock when its holder dies, so what a killed run of this machine left can be cleared.
open_folder() {
    case $folder in -*) folder=./$folder ;; esac
    if [ -n "$node" ]; then
        make_new_folder "${folder:-results/job-$job}/$node"
    elif [ -n "$folder" ]; then
        { [ ! -e "$folder/run.txt" ] && [ ! -L "$folder/run.txt" ]; } || die 2 "$folder holds an earlier run; name another folder"
        [ ! -d "$folder" ] || users_folder=yes
        make_folder -p -- "$folder"
    elif [ -n "$results" ]; then
        make_new_folder "$results/Run."
    else
        make_new_folder "results/$(date +%Y-%m-%d-%H%M%S)"
    fi
    builds=$folder/.roofline-$(uname -n | tr -cd A-Za-z0-9)
    if have flock && [ -r "$folder" ] && exec 9<"$folder"; then
        flock -n 9 2>/dev/null
        case $? in 0) (set +f && rm -rf -- "$builds"-*) ;; 1) die 2 "another run is using $folder" ;; esac
    fi
    make_folder -p -- "$builds-$$"
    build=$builds-$$
    trap 'rm -rf -- "$build"; [ -n "$users_folder" ] || rmdir -- "$folder" 2>/dev/null' EXIT
    trap 'exit 130' INT
    trap 'exit 143' TERM HUP
}

# ---- Building ----

compiles() { $compiler -O2 $cflags -x c "$build/probe.c" -x none "$@" -o "$build/probe" >"$build/log" 2>&1 && "$build/probe" 2>>"$build/log"; }
first_error() { grep -i error "$1" | cat - "$1" | head -n 1; }
choices() { printf %s "${compiler_from:+ (CC=$compiler, from $compiler_from)}${cflags:+ (CFLAGS=$cflags, from $cflags_from)}"; }

find_compiler() {
    echo 'int main(void) { return 0; }' >"$build/probe.c"
    if [ -n "$compiler" ]; then
        compiles && return
        [ -n "$from_ert" ] || die 1 "cannot build a program$(choices): $(first_error "$build/log")"
        say "'$compiler $cflags' does not work here, so this machine's own compiler is used"
        cflags='' compiler_from=''
    fi
    for compiler in cc gcc clang; do
        have $compiler || continue
        compiles && return
        cp "$build/log" "$build/errors"
    done
    [ -f "$build/errors" ] || die 1 "there is no C compiler: install gcc or clang"
    die 1 "cannot build and run a program in $folder$(choices): $(first_error "$build/errors")"
}

find_openmp() {
    printf '#include <omp.h>\nint main(void) { return _OPENMP && omp_get_max_threads() < 1; }\n' >"$build/probe.c"
    for openmp in -fopenmp -qopenmp "-Xpreprocessor -fopenmp -lomp"; do compiles $openmp && return; done
    for prefix in /opt/homebrew/opt/libomp /usr/local/opt/libomp; do
        openmp="-Xpreprocessor -fopenmp -I$prefix/include -L$prefix/lib -lomp"
        [ -d "$prefix" ] && compiles $openmp && return
    done
    openmp=
    say "$compiler has no OpenMP, so one thread runs: install gcc, or libomp (brew install libomp, apt install libomp-dev)"
}

# Whether $1 runs here, and is no older than the sources after it.
is_fresh() {
    program=$1
    shift
    "$program" --version >/dev/null 2>&1 && { [ "$home" != "$bin" ] || [ -z "$(find "$@" -name '*.[ch]' -newer "$program")" ]; }
}

build_benchmark() {
    benchmark=$bin/roofline
    if [ -z "$compiler$cflags" ] && is_fresh "$benchmark" "$home/roofline.c" && "$benchmark" --plan --only peak | grep -q '^compiler:.*OpenMP'; then return; fi
    benchmark=$build/roofline
    find_compiler
    find_openmp
    $compiler -O2 $cflags -x c "$home/roofline.c" -x none $openmp -o "$benchmark" 2>"$build/log" ||
        die 1 "the benchmark did not compile$(choices): $(first_error "$build/log")"
}

# NAME SOURCES...: patterns under $home. Unoptimised, which builds in half the time. CFLAGS are the benchmark's alone.
build_tool() (
    name=$1 cflags=''
    shift
    find_compiler
    set +f
    for pattern; do
        shift
        for file in "$home"/$pattern; do set -- "$@" -x c "$file"; done # g++ forgets -x after one file
    done
    $compiler -D_GNU_SOURCE "$@" -x none -lm -o "$build/$name"
)

build_reporter() {
    [ -z "$reporter" ] || return 0
    reporter=$bin/roofline-report
    is_fresh "$reporter" "$home/report.c" "$home/report" && return
    reporter=$build/roofline-report
    build_tool roofline-report report.c report/*.c report/*/*.c ||
        die 1 "the report tool did not compile${measured:+; the measurement is in $folder/run.txt}"
}

# Only make finds Zydis and elfutils. Without it, the profiler has just perf's counters.
build_profiler() {
    profiler=$bin/roofline-profile
    is_fresh "$profiler" "$home/profile" && return
    [ -w "$home" ] && (unset CC CFLAGS && make -s -C "$home" roofline-profile) >/dev/null 2>&1 && return
    profiler=$build/roofline-profile
    build_tool roofline-profile profile/*.c report/base/*.c report/facts/events*.c || die 1 "the profiler did not compile"
}

# ---- Recording: only listed fields are kept, so no serial number, asset tag or UUID ----

fact() { [ -z "$2" ] || printf 'run-%s: %s\n' "$1" "$(printf %s "$2" | tr '\n\r\t' '   ')"; }
without_paths() { printf ' %s' "$*" | sed 's| [^ ]*/[^ ]*| (path)|g; s/^ *//'; }

# A fleet's report must hear of a node that gave no run.
record_failure() {
    [ -z "$node" ] || [ -z "$build" ] || [ -n "$measured" ] || { fact node "$node" && fact failed "$(without_paths "$1")"; } >"$folder/run.txt"
}

record_cpu() {
    if have lscpu; then
        printf '\n# lscpu\n'
        lscpu | grep -v '^Vulnerability'
        printf '\n# lscpu -e\n'
        lscpu -e=CPU,CORE,SOCKET,NODE,CACHE,MAXMHZ 2>/dev/null
        grep -E '^CPU (implementer|part)' /proc/cpuinfo 2>/dev/null | tr -d '\t' | sort -u
    elif [ "$(uname -s)" = Darwin ]; then
        printf '\n# sysctl\n'
        for name in machdep.cpu.vendor machdep.cpu.brand_string machdep.cpu.family machdep.cpu.model hw.physicalcpu \
            hw.logicalcpu hw.perflevel1.physicalcpu; do
            sysctl $name 2>/dev/null
        done
    elif [ -r /proc/cpuinfo ]; then
        printf '\n# /proc/cpuinfo\n'
        grep -E '^(processor|vendor_id|cpu family|model|physical id|siblings|core id|cpu cores|bogomips|CPU implementer|CPU part)' /proc/cpuinfo
        grep -Em 1 '^(flags|Features)' /proc/cpuinfo
    else
        say "no compute theory: lscpu is missing (package util-linux); or give roofline-report --cores, --fma-units and --vector-bits"
    fi
}

record_memory() {
    fields='Manufacturer|Product Name|Version|Signature|Status|Socket Designation|(Max|Current) Speed|Use|Number Of Devices'
    fields="$fields|(Total|Data) Width|Size|Form Factor|(Bank )?Locator|Type|Type Detail|Speed|Configured (Memory|Clock) Speed|Memory Technology"
    dmidecode=$(PATH=$PATH:/usr/sbin:/sbin && command -v dmidecode)
    [ -z "$dmidecode" ] || $sudo "$dmidecode" -t 0,1,2,4,16,17,127 2>"$build/log" |
        grep -E "^Handle 0x|^Memory Device|System is a virtual machine|^[[:space:]]($fields):" >"$build/memory"
    if ! grep -qs '^Memory Device' "$build/memory"; then
        fields='(TOTAL|DATA)_WIDTH|SIZE|FORM_FACTOR|(BANK_)?LOCATOR|TYPE(_DETAIL)?|(CONFIGURED_)?SPEED_MTS|MEMORY_TECHNOLOGY|MANUFACTURER'
        udevadm info -p /sys/devices/virtual/dmi/id 2>/dev/null | grep -E "MEMORY_(DEVICE_[0-9]+_($fields)|ARRAY_NUM_DEVICES)=" >"$build/memory" &&
            sed 's/^/Product Name: /' /sys/devices/virtual/dmi/id/product_name >>"$build/memory" 2>/dev/null
    fi
    if [ -s "$build/memory" ]; then
        printf '\n# memory\n'
        cat "$build/memory"
    elif [ -z "$dmidecode" ]; then
        say "no memory theory: dmidecode is missing (apt install dmidecode), and it needs root or --sudo"
    elif [ -z "$sudo" ] && [ "$(id -u)" != 0 ]; then
        say "no memory theory: dmidecode needs root here; add --sudo"
    else
        cause=$(tail -n 1 "$build/log")
        say "no memory theory: dmidecode found no memory table${cause:+ ($cause)}"
    fi
}

record() {
    printf '\n# run.sh\n'
    fact label "$label"
    fact node "$node"
    fact date "$(date -u +%Y-%m-%d)"
    fact cflags "$(without_paths $cflags)"
    fact flags "$(without_paths "$@")"
    for spec in $specs; do fact "spec-${spec%=*}" "${spec#*=}"; done
    record_cpu
    record_memory
}

# ---- Running ----

# Runs the benchmark with the first $1 of the arguments after it.
measure() {
    count=$1
    shift
    for word; do
        shift
        [ $((count -= 1)) -lt 0 ] || set -- "$@" "$word"
    done
    record_failure "it was stopped before it finished"
    exec 8>&2
    [ -z "$node" ] || exec 8>"$build/errors" # a node's last words are its record
    "$benchmark" $settings "$@" >"$build/run.txt" 2>&8 </dev/null
    status=$?
    [ -z "$node" ] || cat "$build/errors" >&2
    case "$status $* " in 0*' --plan '*) cat "$build/run.txt" && rm -f -- ${node:+"$folder/run.txt"} && exit ;; esac
    grep -qi 'validat' "$build/run.txt" ||
        die $((status == 2 ? 2 : 1)) "the benchmark stopped with status $status$(choices)${node:+: $(tail -n 1 "$build/errors")}"
    record $settings "$@" >"$build/machine"
    [ -n "$node" ] || [ ! -e "$folder/run.txt" ] || make_new_folder "$folder/run" # another machine was given the same folder
    mv -- "$build/run.txt" "$folder/run.txt" || exit 1
    measured=yes
    cat "$build/machine" >>"$folder/run.txt" || exit 1
    [ $status = 0 ] || die $status "the run failed; its output is in $folder/run.txt"
}

# Before any time is spent on the roofs. The command follows the first $1 of the arguments after it.
check_profiler() {
    shift $(($1 + 1))
    build_profiler
    "$profiler" $profiler_flags --check -- "$@" </dev/null || die 1 "nothing was measured"
}

quoted() { for word; do printf "'%s' " "$(printf %s "$word" | sed "s/'/'\\\\''/g")"; done; }

# The profiler takes this shell's place, so the command gets its signals and gives its status. When the profile is
# written, it starts this script again to finish.
profile() {
    finish="exec $(quoted sh "$bin/${self##*/}" --finish "$folder" "$build" "$reporter") </dev/null"
    if [ -n "$caller_locale" ]; then LC_ALL=$caller_locale; else unset LC_ALL; fi
    exec "$profiler" $profiler_flags ${node:+--alone} -o "$build/profile" --then "$finish" -- "$@" 8>&- 9<&-
}

# The profile joins run.txt only if the report tool can read it, so that it can never spoil the measurement.
add_profile() {
    [ -s "$build/profile" ] || return
    { cat "$folder/run.txt" && printf '\n# profile\n' && cat "$build/profile"; } >"$build/run.txt" &&
        "$reporter" "$build/run.txt" >/dev/null && mv -- "$build/run.txt" "$folder/run.txt" && return
    kept=$(mktemp "$folder/profile-XXXXXX") && mv -- "$build/profile" "$kept" && say "the report leaves the profile out; it is in $kept"
}

report() {
    "$reporter" --format text -o "$folder" "$folder/run.txt"
    status=$?
    say "the run is in $folder"
    exit $((status != 0))
}

finish_profiling() { # FOLDER BUILD REPORTER
    folder=$1 build=$2 reporter=$3
    case $build in */.roofline-*) trap 'rm -rf -- "$build"' EXIT ;; *) die 2 "--finish is for run.sh's own use" ;; esac
    [ -f "$folder/run.txt" ] || die 1 "there is no report: the command has removed $folder/run.txt"
    add_profile
    report
}

# ---- Main ----

config='' folder='' label='' sudo='' profiling='' profiler_flags='' settings='' specs='' results='' from_ert=''
compiler=${CC:-} compiler_from=${CC:+the environment} cflags=${CFLAGS:-} cflags_from='the environment'
node='' build='' users_folder='' reporter='' measured=''
find_home
[ "$# ${1-}" != '4 --finish' ] || finish_profiling "$2" "$3" "$4"

# Leaves in "$@" the $flags words for the benchmark, and after them the command to profile.
left=$# flags=0
while [ $left -gt 0 ] && [ "$1" != -- ]; do
    taken=1 kept=0
    case $1 in
    -h | --help) usage && exit ;;
    --version) sed -n 's/^#define VERSION_LINE "\(.*\)"/\1/p' "$home/roofline.c" && exit ;;
    --sudo) sudo=sudo ;;
    --profile) profiling=yes ;;
    --same-work | --counters | --limit=*) profiler_flags="$profiler_flags $1" ;;
    --label=*) label=${1#*=} ;;
    --quick | --stream | --plan | --*=*) kept=1 ;;
    -*)
        [ $left -ge 2 ] || die 2 "$1 needs a value, or is not an option (see --help)"
        taken=2
        case $1 in -o) folder=$2 ;; --label) label=$2 ;; --limit) profiler_flags="$profiler_flags $1 $2" ;; *) kept=2 ;; esac
        ;;
    *)
        [ -z "$config" ] || die 2 "two configs given: $config and $1"
        config=$1
        ;;
    esac
    case $kept in 1) set -- "$@" "$1" ;; 2) set -- "$@" "$1" "$2" ;; esac
    shift $taken
    flags=$((flags + kept)) left=$((left - taken))
done
[ "$profiling" = "$([ $left -gt 1 ] && echo yes)" ] || die 2 "--profile and -- COMMAND go together"
[ -n "$profiling" ] || [ -z "$profiler_flags" ] || die 2 "${profiler_flags# } needs --profile"
[ $left = 0 ] || shift
while [ $((left -= 1)) -gt 0 ]; do set -- "$@" "$1" && shift; done

find_launcher
[ -z "$node" ] || open_folder
open_config
[ -n "$node" ] || open_folder
[ -z "$users_folder$from_ert" ] || build_reporter
[ -z "$users_folder" ] || "$reporter" --check-folder "$folder" || exit
if [ -n "$from_ert" ]; then
    "$reporter" --from-ert "$config" >"$build/config" || die 2 "$config cannot be used"
    read_config "$build/config"
fi
[ -z "$profiling" ] || check_profiler $flags "$@"
[ -z "$sudo" ] || sudo -v 2>/dev/null || say "sudo refused, so the memory table may be missing"
build_benchmark
measure $flags "$@"
shift $flags
build_reporter
[ -z "$profiling" ] || profile "$@"
report
