#include "gate_checks.h"

/* Theory's clock is measured beside the roof, and so is not exact. */
static const double MOST_SHARE_OF_THEORY = 1.02;
/* How far an idle guest's figures were seen to fall from one run to the next. */
static const double GUEST_SHARED_SHARE = 0.9;
static const double GUEST_DRAM_KERNEL_SHARE = 0.8;
static const double GUEST_CACHE_KERNEL_SHARE = 0.75;
static const double GUEST_CLOCK_SHARE = 0.95;

/* A threshold can name all the figures of a kind. */
static const char *const KIND_NAMES[MEASURE_KINDS] = {"roofs", "kernels", "held", "latency", "points"};

/* ---- Names and thresholds ---- */

/* On a command line, a hyphen can stand for a space. */
static bool is_called(const char *name, const char *typed) {
    for (; *name && *typed; name++, typed++)
        if (strncasecmp(name, typed, 1) != 0 && !(*name == ' ' && *typed == '-')) return false;
    return !*name && !*typed;
}

static bool is_named(const Measure *measure, const char *typed) {
    return is_called(measure->name, typed) || (measure->kind == MEASURE_POINT && is_called(measure->family, typed));
}

/* How closely a threshold names a figure, rising. */
typedef enum { NOT_FOR_IT, FOR_ALL, FOR_ITS_ROOF, FOR_ITS_KIND, FOR_IT } Closeness;

static Closeness closeness(const char *typed, const Measure *measure) {
    if (typed && is_named(measure, typed)) return FOR_IT;
    if (measure->erratic) return NOT_FOR_IT;
    if (!typed) return FOR_ALL;
    if (is_called(KIND_NAMES[measure->kind], typed)) return FOR_ITS_KIND;
    return is_called(measure->family, typed) ? FOR_ITS_ROOF : NOT_FOR_IT;
}

/* Where the baseline's luckiest trial cannot be had again, a figure is held to its median trial: kernels are many and
 * get few trials, and a guest shares its L3 and DRAM with neighbours that it cannot see. */
static double allowance_for(const Measure *measure, const Measure *baseline, const Run *run) {
    const double median = known_or(baseline->median, 1);
    if (baseline->kind == MEASURE_LATENCY) return run->guest ? GUEST_CACHE_KERNEL_SHARE : 1;
    if (baseline->kind == MEASURE_ROOF && run->guest && same(baseline->family, "L2"))
        return fmax(median, GUEST_CACHE_KERNEL_SHARE); /* a rare trial there is a fifth faster than the rest */
    if (baseline->kind != MEASURE_KERNEL) {
        const double lesser = measure && known(baseline->median) ? fmin(median, measure->median) : median;
        return baseline->shared && known(guest_state_ns(run)) ? fmax(lesser, GUEST_SHARED_SHARE) : 1;
    }
    if (!run->guest || same(baseline->family, "L1")) return median;
    return fmin(median, matches(baseline->family, "L[2-9]") ? GUEST_CACHE_KERNEL_SHARE : GUEST_DRAM_KERNEL_SHARE);
}

/* A host's boost clock drifts with its other guests' load, and all but DRAM drifts with it. */
static double drift_of(const Measure *measure, const Measure *baseline, const Run *run) {
    const double share = measure && run->guest && !same(baseline->family, "DRAM") ? measure->ghz / baseline->ghz : 1;
    return share < 1 ? fmax(share, GUEST_CLOCK_SHARE) : 1;
}

/* 0 if it is not to be checked. The measure is NULL if the run lacks it. */
static double least_share_for(Judge *judge, const Measure *measure, const Measure *baseline, const Run *run) {
    const NamedList shares = judge->gate->least_shares;
    double share = 0;
    Closeness closest = NOT_FOR_IT;
    for (size_t i = 0; i < shares.count; i++) {
        const Closeness close = closeness(shares.at[i].name, baseline);
        judge->share_was_used[i] |= close != NOT_FOR_IT;
        if (close == NOT_FOR_IT || close < closest) continue;
        closest = close;
        share = shares.at[i].value;
    }
    if (closest == FOR_IT || share == 0) return share;
    const double allowance = allowance_for(measure, baseline, run);
    const double drift = drift_of(measure, baseline, run);
    if (drift < 1 && measure->value < share * allowance * baseline->value)
        note_once(judge, format("A guest is allowed for up to %s of measured drift in its clock, unless a threshold "
                                "names the figure.",
                                percent(1 - GUEST_CLOCK_SHARE)));
    if (allowance < 1 && baseline->kind == MEASURE_ROOF)
        note_once(judge,
                  "A guest's L2, L3 and DRAM roofs are allowed the spread of their trials, within limits, unless a "
                  "threshold names them.");
    return share * allowance * drift;
}

static const char *noun_for(const Measure *measure) {
    static const char *const forms[MEASURE_KINDS][2] = {
        {"", " roof"}, {"", " rate"}, {"", " rate"}, {"", ""}, {"point '", "'"}};
    return format("%s%s%s", forms[measure->kind][0], spoken_name(measure), forms[measure->kind][1]);
}

/* ---- Checks ---- */

Check *add_check(Judge *judge, const Machine *machine, const char *name, Outcome outcome, const char *reason) {
    return APPEND(judge->verdict.checks,
                  (Check){machine, name, outcome, NULL, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, reason});
}

void note_once(Judge *judge, const char *note) {
    FOR_EACH(const char *, each, judge->verdict.notes)
        if (same(*each, note)) return;
    APPEND(judge->verdict.notes, note);
}

static Check *add_ratio(Judge *judge, const Machine *machine, const Measure *measure, Ratio ratio, double least) {
    static const double rounding = 1e-9;
    Check *const check = add_check(judge, machine, measure->name, CHECK_PASSED, NULL);
    check->unit = measure->unit;
    check->value = ratio.value;
    check->baseline = ratio.baseline;
    check->share = ratio.share;
    check->least_share = least;
    /* Other work only ever lowers a figure, so one that passes has passed. */
    if (ratio.shares.low >= least - rounding) return check;
    const bool may_pass = measure->disturbed || ratio.shares.high >= least - rounding;
    check->outcome = may_pass ? CHECK_UNMEASURED : CHECK_BELOW;
    return check;
}

static const char *excuse(const Measure *measure, const Check *check) {
    if (measure->disturbed) return ", but the run was disturbed: measure it again";
    return check->outcome == CHECK_UNMEASURED ? ", which does not settle it: profile with --same-work" : "";
}

/* It is rounded down, so that a figure that failed never reads as its threshold. */
static const char *fine_percent(double share) { return format("%.1f%%", floor(1000 * share + 1e-6) / 10); }

static const char *shortfall(const Measure *measure, Ratio ratio, const Baseline *baseline) {
    const Range shares = measure->is_time ? quotient(exactly(1), ratio.shares) : ratio.shares;
    return format("its %s%s is %s of %s (%s against %s %s)", noun_for(measure),
                  ratio.on_one_thread ? " on one thread" : "", text_or(range_text(shares, fine_percent), "unknown"),
                  baseline->name, figure(ratio.value), figure(ratio.baseline), measure->unit);
}

static void check_lacking(Judge *judge, const Machine *machine, const Measure *wanted, const Baseline *baseline) {
    const Origin origin = machine->run.made_by;
    const bool has_other_kernels = baseline->run ? origin != baseline->run->made_by : origin != ORIGIN_TABLE;
    if (wanted->kind == MEASURE_KERNEL && has_other_kernels)
        note_once(judge, "Where a run is a summary or another benchmark's, its kernels are not all compared.");
    else add_check(judge, machine, wanted->name, CHECK_UNMEASURED, format("it has no %s to compare", noun_for(wanted)));
}

/* Why the baseline cannot be trusted, or NULL. */
static const char *doubt(const Measure *wanted, Ratio ratio, const Baseline *baseline) {
    if (baseline->is_theory && ratio.share > MOST_SHARE_OF_THEORY)
        return format("its %s is above theory, so the theory is wrong", noun_for(wanted));
    if (wanted->disturbed)
        return format("its %s is not checked, since %s comes from a disturbed run", noun_for(wanted), baseline->name);
    return NULL;
}

static void check_measure(Judge *judge, const Standing *standing, const Measure *wanted, const Baseline *baseline) {
    const Machine *const machine = standing->machine;
    const Measure *const measure = measure_like(standing->measures, wanted, (size_t)(wanted - baseline->measures.at));
    const double least = least_share_for(judge, measure, wanted, &machine->run);
    if (least == 0) return;
    if (!measure) {
        check_lacking(judge, machine, wanted, baseline);
        return;
    }
    const Ratio ratio = ratio_to(measure, wanted, baseline->other_state);
    if (!known(ratio.share)) {
        add_check(judge, machine, wanted->name, CHECK_NO_BASELINE,
                  ratio.on_one_thread
                      ? format("its state differs, and no one-thread rows can stand for its %s", noun_for(wanted))
                      : format("its %s has no theory: roofline-report on that run alone says why", noun_for(wanted)));
        return;
    }
    Check *const check = add_ratio(judge, machine, measure, ratio, least);
    check->reason = doubt(wanted, ratio, baseline);
    if (check->reason) check->outcome = CHECK_NO_BASELINE;
    else if (check->outcome != CHECK_PASSED)
        check->reason = format("%s%s", shortfall(measure, ratio, baseline), excuse(measure, check));
}

/* Whether a check of this machine, from `first` on, has already found fault with that roof. */
static bool has_failed(const Judge *judge, size_t first, const char *roof) {
    const Check *const end = judge->verdict.checks.at + judge->verdict.checks.count;
    for (const Check *check = judge->verdict.checks.at + first; check < end; check++)
        if (check->outcome != CHECK_PASSED && same(check->name, roof)) return true;
    return false;
}

void hold_to(Judge *judge, const Standing *standing, const Baseline *baseline) {
    const size_t first = judge->verdict.checks.count;
    FOR_EACH(const Measure, wanted, baseline->measures)
        if (wanted->kind != MEASURE_KERNEL || first == judge->verdict.checks.count ||
            !has_failed(judge, first, wanted->family))
            check_measure(judge, standing, wanted, baseline);
    if (judge->verdict.checks.count == first)
        add_check(judge, standing->machine, NULL, CHECK_NO_BASELINE, "there is no figure to hold it to");
    if (baseline->other_state)
        note_once(judge, "Where two guests' states differ, L3 and DRAM are judged by their one-thread rows.");
    if (baseline->is_theory) return;
    const char *extra = NULL;
    FOR_EACH(const Measure, measure, standing->measures)
        if (is_headline(measure) && !measure->erratic && !measure_like(baseline->measures, measure, 0))
            extra = joined(extra, ", ", measure->name);
    if (extra) note_once(judge, format("Not checked, since there is nothing to hold them to: %s.", extra));
}

void hold_to_figure(Judge *judge, const Standing *standing, const Named *required) {
    const size_t first = judge->verdict.checks.count;
    FOR_EACH(const Measure, measure, standing->measures) {
        if (!is_named(measure, required->name)) continue;
        const Ratio ratio = ratio_to(measure, &(Measure){.value = required->value}, false);
        Check *const check = add_ratio(judge, standing->machine, measure, ratio, 1);
        if (check->outcome != CHECK_PASSED)
            check->reason =
                format("its %s is %s %s, where %g is required%s", noun_for(measure),
                       range_text(values_of(measure), figure), measure->unit, required->value, excuse(measure, check));
    }
    if (judge->verdict.checks.count > first) return;
    bool any_has_it = false;
    FOR_EACH(const Measure, measure, judge->comparison->every_measure) any_has_it |= is_named(measure, required->name);
    add_check(judge, standing->machine, required->name, any_has_it ? CHECK_UNMEASURED : CHECK_NO_BASELINE,
              format("it has no figure called %s", required->name));
}
