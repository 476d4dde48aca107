# shellcheck shell=sh
# What the counting library's suites share.
. tests/lib.sh
programs=$root/build/translator
if [ ! -x "$programs/sums" ]; then
    echo "skipped: the profiler is not built here"
    exit 0
fi
cp "$root/build/libroofline-count.so" "$scratch/count.so"

# counted MODULE COMMAND...: runs it under the library. Its output goes to `out`, and the sums for the files whose path
# holds MODULE to `sums`.
counted() {
    module=$1
    shift
    rm -rf records && mkdir records || return
    timeout -k 1 120 env GLIBC_TUNABLES=glibc.pthread.rseq=0 ROOFLINE_COUNT_FOLDER="$PWD/records" LD_PRELOAD="$scratch/count.so" "$@" >out
    ended=$?
    "$programs/sums" records "$module" >sums && cat sums && return $ended
}

# has 'NAME=VALUE NAME~VALUE NAME<VALUE NAME>VALUE ...': the sums are so, exactly or within 5%, and no work was lost.
has() {
    awk -v wanted="$1" '{ sum[$1] = $2 } END {
        for (n = split(wanted, item, " "); n; n--) {
            split(item[n], part, /[=~<>]/)
            got = sum[part[1]] + 0
            want = part[2] + 0
            holds["="] = got == want
            holds["<"] = got < want
            holds[">"] = got > want
            holds["~"] = got >= 0.95 * want && got <= 1.05 * want
            if (!holds[substr(item[n], length(part[1]) + 1, 1)]) {
                print "wanted " item[n] ", not " got
                bad = 1
            }
        }
        exit bad || "loss" in sum || !sum["blocks"]
    }' sums
}

# counts SUMS MODULE COMMAND...
counts() {
    wanted=$1
    shift
    counted "$@" && has "$wanted"
}

# as_alone COMMAND...: it prints the same under the library.
as_alone() { "$@" >alone && [ -s alone ] && counted '' "$@" && cmp alone out && has ''; }

cpu_has() { grep -qw "$1" /proc/cpuinfo; }
