# Turns bench.sh's lines (round, name, value, extra) into its table. Ratios are taken within a round.
$3 > value[$1, $2] { value[$1, $2] = $3; extra[$1, $2] = $4 }

function sort(list, n,    i, j, t) {
    for (i = 2; i <= n; i++)
        for (j = i; j > 1 && list[j - 1] > list[j]; j--) { t = list[j]; list[j] = list[j - 1]; list[j - 1] = t }
}

# Sets mid, low and high to the median and range of name / under; `by_median` takes our median trial for our best.
function over_rounds(name, under, by_median,    r, list) {
    for (r = 1; r <= 5; r++)
        list[r] = value[r, name] * (by_median ? extra[r, name] : 1) / (under == "" ? 1 : value[r, under])
    sort(list, 5)
    low = list[1]; mid = list[3]; high = list[5]
}

function row(title, name, under,    best, median, figures) {
    if (!value[1, name] || (under != "" && !value[1, under])) { printf "| %s | not measured | - | - |\n", title; return }
    over_rounds(name, under, 0); best = sprintf("%.3f (%.3f to %.3f)", mid, low, high)
    over_rounds(name, under, 1); median = mid > 0 ? sprintf("%.3f", mid) : "-"
    figures = "-"
    if (under != "") {
        over_rounds(name, "", 0); figures = sprintf("%.1f", mid)
        over_rounds(under, "", 0); figures = figures sprintf(" / %.1f", mid) (under ~ /likwid/ ? " " extra[3, under] : "")
    }
    printf "| %s | %s | %s | %s |\n", title, best, median, figures
}

END {
    print "\n| Measure | Best trial: median of 5 rounds (range) | Median trial | Ours / theirs |\n|---|---|---|---|"
    row("FP64 FMA, share of the limit at the measured clock", "fp64-limit")
    row("FP32 FMA, share of the limit at the measured clock", "fp32-limit")
    roofs = split("fp64 fp32 L1 L2 L3 DRAM", roof, " ")
    for (k = 1; k <= roofs; k++) row(toupper(roof[k]) " roof over likwid-bench's best", roof[k], "likwid-" roof[k])
    row("DRAM triad over the plain loop", "triad", "plain")
    row("DRAM triad over likwid-bench's non-temporal triad", "triad", "likwid-nt")
    row("FMA sweep at DRAM, lowest share of its roof", "sweep-worst")
    row("FMA sweep at DRAM, highest share of its roof", "sweep-best")
    row("DRAM roof at the default size over that at 8 GiB", "default", "large")
    row("`stream` triad over the plain loop", "stream", "plain")
    row("DGEMM over the FP64 roof", "dgemm", "fp64")
    row("Plain loop over the DRAM roof", "plain", "DRAM")
    row("Default run, seconds", "seconds")
    row("`--quick`, seconds", "quick")
    print "\n| Roof | Spread of 5 runs: (highest - lowest) / median | Under a competing load, share of the median |\n|---|---|---|"
    for (k = 1; k <= roofs; k++) {
        over_rounds(roof[k], "", 0)
        if (mid) printf "| %s | %.1f%% | %.0f%% |\n", toupper(roof[k]), 100 * (high - low) / mid, 100 * value[0, "loaded-" roof[k]] / mid
    }
    print "\nUnder that load the summary " (value[0, "busy"] ? "said" : "did not say") " that the machine was busy."
}
