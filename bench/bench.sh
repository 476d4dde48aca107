#!/bin/sh
# Measures roofline beside likwid-bench, a plain triad and DGEMM, in turn. docs/performance.md has the method.
set -eu
export LC_ALL=C
cd "$(dirname "$0")/.."
out=build/bench
rm -rf $out
mkdir -p $out

# Each measurement is a line of $out/data: round, name, value, and the median's share or the peer's kernel.
put() { echo "$round $*" >>$out/data; }
seconds() { date +%s.%N; }

ours() {
    start=$(seconds)
    ./roofline >"$out/run$round.txt"
    put seconds "$(awk -v a="$start" -v b="$(seconds)" 'BEGIN { print b - a }')"
    ./roofline-report --format json "$out/run$round.txt" $out/lscpu.txt >$out/run.json
    jq -r --argjson threads "$threads" '
        .theory as $theory | [.rows[] | select(.threads == $threads and .cores == "all")] as $rows
        | def best(f; rate): [$rows[] | select(f)] | max_by(rate) // empty;
          def peak(type): best(.kernel == "fma" and .section == "peak" and .type == type; .gflops);
          def level(name): best(.section == "memory" and .level == name; .gb_per_s);
        (("fp64", "fp32") as $type | peak($type) | "\(.type) \(.gflops) \(.median)",
            "\(.type)-limit \(.gflops / .ghz / $theory[.type + "_per_cycle"]) \(.median)"),
        (("L1", "L2", "L3", "DRAM") as $level | level($level) | "\(.level) \(.gb_per_s) \(.median)", "\(.level)-bytes \(.bytes)"),
        (best(.section == "memory" and .level == "DRAM" and .kernel == "triad"; .gb_per_s) | "triad \(.gb_per_s) \(.median)"),
        (best(.section == "stream" and .kernel == "triad"; .gb_per_s) | "stream \(.gb_per_s) \(.median)"),
        (peak("fp64").gflops as $peak | level("DRAM").gb_per_s as $dram
            | [$rows[] | select(.section == "intensity" and .level == "DRAM") | .gflops / ([$peak, $dram * .flop_per_byte] | min)]
            | "sweep-worst \(min)", "sweep-best \(max)")' $out/run.json | sed "s/^/$round /" >>$out/data
}

dram_roof() { ./roofline --only memory --threads "$threads" --seconds "$@" | awk '$1 == "roof" && $5 == "DRAM" { print $11 }'; }

# likwid NAME KERNEL BYTES, for as many passes as our rate would need half a second for. (Its -s takes whole seconds
# only.) A kernel that this CPU cannot run prints no rate, and drops out.
likwid() {
    case $1 in *fp*) field=MFlops/s: ;; *) field=MByte/s: ;; esac
    passes=$(awk -v name="${1#likwid-}" -v bytes="$3" '$1 == 1 && $2 == (name == "nt" ? "triad" : name) { print int(0.5e9 * $3 / bytes / (name ~ /fp/ ? 4 : 1)) + 10 }' $out/data)
    rate=$(likwid-bench -t "$2" -W "N:$(($3 / 1000))kB:$threads" -i "$passes" 2>/dev/null | awk -v field="$field" '$1 == field { print $2 / 1000 }')
    [ -z "$rate" ] || put "$1" "$rate" "$2"
}

# The first round tries every kernel that fits $2 and not $3; later rounds, its three best.
against() {
    if [ "$round" = 1 ]; then
        kernels=$(likwid-bench -a | cut -d ' ' -f 1 | grep -E "$2" | grep -Ev "$3$unfit")
    else
        kernels=$(awk -v name="$1" '$1 == 1 && $2 == name { print $3, $4 }' $out/data | sort -rn | awk '!seen[$2]++ && ++n <= 3 { print $2 }')
    fi
    for kernel in $kernels; do likwid "$1" "$kernel" "$4"; done
}

bytes_at() { awk -v name="$1-bytes" '$1 == 1 && $2 == name { print $3 }' $out/data; }

lscpu >$out/lscpu.txt
threads=$(./roofline --plan | awk '$1 == "team:" && $2 == "all" { n = $3 + 0 } END { print n }')
unfit=$(grep -q avx512f $out/lscpu.txt || echo '|avx512')
for round in 1 2 3 4 5; do
    echo "round $round of 5" >&2
    ours
    put plain "$(OMP_PLACES=cores OMP_PROC_BIND=spread OMP_NUM_THREADS=$threads build/peers triad "$(bytes_at DRAM)")"
    against likwid-nt '^stream_mem' '_sp' "$(bytes_at DRAM)"
    for level in DRAM L3 L2 L1; do
        # clload and its kin touch one word a line, and count the whole line.
        [ -z "$(bytes_at $level)" ] ||
            against likwid-$level '^(load|store|copy|update|stream|triad|daxpy|ddot|sum)_.*(sse|avx|sve|neon)' \
                "_sp$([ $level = DRAM ] || echo '|_mem')" "$(bytes_at $level)"
    done
    against likwid-L1 '^(load|copy|update|stream|daxpy)_.*(sse|avx|sve|neon)' '_sp|_mem' $(($(bytes_at L1) / 2))
    against likwid-fp64 '^peakflops' '_sp' $((16000 * threads))
    against likwid-fp32 '^peakflops_sp' '^$' $((16000 * threads))
    put dgemm "$(OPENBLAS_NUM_THREADS=$threads build/peers dgemm 3000)"
    put large "$(dram_roof 8 --memory 8G)"
    put default "$(dram_roof 4)"
    start=$(seconds)
    ./roofline --quick >/dev/null
    put quick "$(awk -v a="$start" -v b="$(seconds)" 'BEGIN { print b - a }')"
done

pids=
for _ in $(seq "$threads"); do
    sh -c 'while :; do :; done' &
    pids="$pids $!"
done
# shellcheck disable=SC2064,SC2086 # the list is complete, and is to be split
trap "kill $pids" EXIT
./roofline >$out/loaded.txt
awk '$1 == "roof" && !seen[$3 $5]++ { print 0, "loaded-" ($5 == "-" ? $3 : $5), $5 == "-" ? $10 : $11 }
     /^note: the machine was busy/ { print 0, "busy", 1 }' $out/loaded.txt >>$out/data

sed -n 's/^cpu: /CPU: /p; s/^compiler: /Compiler: /p' $out/run1.txt | sort -u
awk -f bench/summarise.awk $out/data
