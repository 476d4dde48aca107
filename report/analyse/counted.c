#include "counted.h"

#include "advice.h"

enum {
    WORDS_IN_A_LINE = 8, /* the irregular kernels count the 8 bytes that they use of each 64 that they fetch */
    FEW_SAMPLES = 25,    /* a time from fewer is uncertain by over 20% */
};
static const double READS_ONLY_BELOW = 0.1; /* of its bytes written */
static const double WORTH_NAMING = 1.3;     /* a gain that is clear of the noise */
static const double BUSY_PIPES = 0.25;      /* of its own peak */
static const double NEARLY_ALL = 0.9;       /* of its work */
static const double MANY_FAULTS = 0.25;     /* of its time */
static const double MANY_DIVISIONS = 0.33;  /* of its time, at the rate of a division: a root takes longer */
static const double MOST = 0.5;             /* of its bytes */

/* ---- Its case ---- */

static const Work *main_work(const Point *point) {
    const Work *most = NULL;
    FOR_EACH(const Work, work, point->counted.work)
        if (!most || work->operations > most->operations) most = work;
    return most;
}

bool has_mixed_work(const Point *point) {
    const Work *const work = main_work(point);
    return work && work->operations < NEARLY_ALL * point->flops;
}

static const char *isa_of(const Case *in, const Work *work) {
    if (!work->bits) return "scalar";
    const char *name = NULL;
    FOR_EACH(const Row, row, in->ceilings.rows) {
        const Isa *const isa = find_isa(row->isa);
        if (isa && isa->bits == work->bits) name = isa->name;
    }
    return name;
}

/* The rate at which its own mix of types and widths would run, if each part ran at its peak. A part whose type has
 * no roof costs nothing, which keeps the bound a bound. */
static double mixed_peak(const Point *point, const Case *in, bool at_widest) {
    double nanoseconds = 0;
    FOR_EACH(const Work, work, point->counted.work) {
        Case part = *in;
        part.type = work->type;
        const double peak = at_widest ? compute_ceiling(&part, NULL, NULL) : width_ceiling(&part, work->bits);
        if (!known(peak) && work == main_work(point)) return UNKNOWN;
        nanoseconds += known_or(work->operations / peak, 0);
    }
    return nanoseconds > 0 ? point->flops / nanoseconds : UNKNOWN;
}

/* Cores with pipes that only add pass their FMA peak on code that mixes the two. */
static double own_peak(const Point *point, const Case *in) {
    const double peak = mixed_peak(point, in, false);
    const bool mixes = point->counted.fma_flops < point->flops;
    if (!mixes || !(point->gflops > peak)) return peak;
    return fmax(peak, peak * compute_ceiling(in, "fma-add", NULL) / compute_ceiling(in, "fma", NULL));
}

typedef struct {
    const char *pattern;
    double gb_per_s;
} Bandwidth;

/* Code that hardly writes is held to the load ceiling, unless it shows that it can pass it. */
static Bandwidth bandwidth_at(const Point *point, const Case *in, size_t level) {
    const Counted *const counted = &point->counted;
    Case there = *in;
    there.level = COUNTED_LEVEL_NAMES[level];
    const double load = bandwidth_ceiling(&there, "load");
    const double roof = bandwidth_ceiling(&there, NULL);
    const bool only_reads = counted->written_bytes[level] < READS_ONLY_BELOW * counted->bytes[level];
    const bool passes = counted->bytes[level] / point->seconds / GIGA > ABOVE_SHARE * load;
    return only_reads && load < roof && !passes ? (Bandwidth){"load", load} : (Bandwidth){NULL, roof};
}

/* The level that needs longest for its traffic. */
static void find_level(Point *point, const Case *in) {
    double longest = -1;
    for (size_t level = 0; level < COUNTED_LEVELS; level++) {
        const Bandwidth bandwidth = bandwidth_at(point, in, level);
        const double nanoseconds = point->counted.bytes[level] / bandwidth.gb_per_s;
        if (!(nanoseconds >= longest)) continue;
        longest = nanoseconds;
        point->level = COUNTED_LEVEL_NAMES[level];
        point->bytes = point->counted.bytes[level];
        point->pattern = bandwidth.pattern;
        point->gb_per_s = bandwidth.gb_per_s;
    }
}

void find_counted_case(Point *point, Case *in) {
    const Work *const work = main_work(point);
    if (work) {
        point->precision = work->type;
        point->isa = isa_of(in, work);
        in->type = work->type;
        point->peak_gflops = own_peak(point, in);
    }
    find_level(point, in);
    in->level = text_or(point->level, in->level);
}

/* ---- Advice: each rule gives a clause, or NULL ---- */

typedef const char *Rule(const Point *point, const Case *in);

static const char *times(double gain) { return format(gain < 1.95 ? "%.1fx" : "%.0fx", gain); }

/* Its traffic as a share of what an irregular kernel fetches at the same level. */
static double share_of_irregular(const Point *point, const Case *in, const char *pattern) {
    return point->gb_per_s_reached / (WORDS_IN_A_LINE * bandwidth_ceiling(in, pattern));
}

static bool wastes_lines(const Point *point) {
    return is_memory_bound(point) && !same(point->level, COUNTED_LEVEL_NAMES[0]) &&
           point->counted.line_use * WORTH_NAMING < 1;
}

static const char *about_faults(const Point *point, const Case *in) {
    (void)in;
    if (!(point->counted.fault_share >= MANY_FAULTS)) return NULL;
    return format("page faults take about %s of its time: reuse its memory, or ask for huge pages",
                  percent(fmin(point->counted.fault_share, 1)));
}

static const char *about_lines(const Point *point, const Case *in) {
    (void)in;
    if (!wastes_lines(point)) return NULL;
    const double use = point->counted.line_use;
    const char *const part = use > 0 && use < 0.55 ? format("1/%.0f", 1 / use) : percent(use);
    return format("uses %s of each line that it fetches: pack what it needs", part);
}

static const char *about_latency(const Point *point, const Case *in) {
    const double of_chase = share_of_irregular(point, in, "chase");
    if (!wastes_lines(point) || !(of_chase >= NEAR_SHARE && of_chase <= WORTH_NAMING)) return NULL;
    return format("waits out one %s latency for each line: prefetch, or overlap its misses", in->level);
}

static const char *about_pattern(const Point *point, const Case *in) {
    if (!wastes_lines(point) || about_latency(point, in)) return NULL;
    if (!(share_of_irregular(point, in, "gather") >= NEAR_SHARE)) return NULL;
    return "reaches the gather ceiling, so it is bound by its access pattern";
}

static const char *about_gathers(const Point *point, const Case *in) {
    if (!(point->counted.gather_bytes > MOST * point->counted.bytes[0])) return NULL;
    if (about_latency(point, in) || about_pattern(point, in)) return NULL;
    return "gathers most of what it loads: contiguous data would load faster";
}

static const char *about_divisions(const Point *point, const Case *in) {
    const double seconds = point->counted.division_flops / compute_ceiling(in, "div", point->isa) / GIGA;
    if (!(seconds > MANY_DIVISIONS * point->seconds)) return NULL;
    return format("divisions and roots take about %s of its time: multiply by reciprocals",
                  percent(fmin(seconds / point->seconds, 1)));
}

/* An add or a multiply takes a pipe for as long as an FMA, which counts for two. */
static double pipes_in_use(const Point *point) {
    const double unfused_share = 1 - known_or(point->counted.fma_flops / point->flops, 1);
    return point->gflops * (1 + unfused_share) / point->peak_gflops;
}

static const char *about_width(const Point *point, const Case *in) {
    const Row *const widest = peak_row(in);
    const Isa *const isa = widest ? find_isa(widest->isa) : NULL;
    const double gain = mixed_peak(point, in, true) / point->peak_gflops;
    /* Narrow code also takes more loads, but where the far caches bind it and its pipes idle, width is not the cure. */
    const bool width_matters =
        !is_memory_bound(point) || same(point->level, COUNTED_LEVEL_NAMES[0]) || pipes_in_use(point) > BUSY_PIPES;
    if (!isa || !(gain > WORTH_NAMING) || !width_matters) return NULL;
    const Work *const work = main_work(point);
    const char *own = work->bits ? format("%d-bit vectors", work->bits) : "scalar";
    if (work->bits >= isa->bits && isa->bits) own = "partly narrow or scalar";
    return format("%s: %s would raise its ceiling %s", own, isa->title, times(gain));
}

/* Scalar code that stores as it goes, such as a stencil, can meet this pace by chance. */
static const char *about_chain(const Point *point, const Case *in) {
    if (point->counted.written_bytes[0] >= READS_ONLY_BELOW * point->counted.bytes[0]) return NULL;
    const double share = point->gflops / chain_ceiling(in);
    if (!same(point->isa, "scalar") || point->share >= NEAR_SHARE || about_divisions(point, in)) return NULL;
    if (!(share >= ON_SHARE && share <= ABOVE_SHARE)) return NULL;
    return "runs at the pace of one dependent chain: if it is a sum, use several accumulators";
}

static const char *about_fma(const Point *point, const Case *in) {
    const Row *const widest = peak_row(in);
    const bool has_fma = widest && widest->isa && !matches(widest->isa, "sse2|avx");
    if (!has_fma || is_memory_bound(point) || point->counted.fma_flops != 0) return NULL;
    return "uses no FMA: if it multiplies and adds, build it for this CPU";
}

static const char *about_threads(const Point *point, const Case *in) {
    const int most = in->measured.count ? in->measured.at[in->measured.count - 1] : 0;
    const Case all = on_threads(in, most);
    const double gain = is_memory_bound(point) ? bandwidth_ceiling(&all, NULL) / bandwidth_ceiling(in, NULL)
                                               : compute_ceiling(&all, NULL, NULL) / compute_ceiling(in, NULL, NULL);
    if (!in->threads || !(gain > WORTH_NAMING)) return NULL;
    return format("runs on %s: %d would raise its roof %s", counted(in->threads, "thread"), most, times(gain));
}

/* The likeliest causes come first. The others raise a ceiling, which explains nothing far under it. */
static const struct {
    Rule *clause;
    bool is_cause;
} RULES[] = {
    {about_faults, true},    {about_lines, true}, {about_latency, true}, {about_pattern, true}, {about_gathers, true},
    {about_divisions, true}, {about_chain, true}, {about_width, false},  {about_fma, false},    {about_threads, false},
};

typedef struct {
    const char *clauses;
    bool has_cause;
} Remarks;

/* A rule must hold at both ends of the point's range of time. */
static Remarks remarks_on(const Point *point, const Case *in) {
    Remarks remarks = {0};
    for (size_t i = 0; i < COUNT(RULES); i++) {
        Rule *const rule = RULES[i].clause;
        const char *const clause = rule(point, in);
        if (!clause || !rule(fastest(point), in) || !rule(slowest(point), in)) continue;
        remarks.clauses = joined(remarks.clauses, "; ", clause);
        remarks.has_cause |= RULES[i].is_cause;
    }
    return remarks;
}

static const char *roof_of(const Point *point) { return is_memory_bound(point) ? point->level : "compute"; }
static const char *share_text(const Point *point) { return range_text(RANGE_OF(point, share), percent); }

static const char *standing(const Point *point, bool has_cause) {
    const Range share = RANGE_OF(point, share);
    if (share.low >= NEAR_SHARE)
        return format("near its %s roof%s", roof_of(point),
                      is_memory_bound(point) ? ", where only fewer bytes help" : "");
    if (share.high >= (share.low < HALF_SHARE ? HALF_SHARE : NEAR_SHARE))
        return format("at %s of its %s roof", share_text(point), roof_of(point));
    if (has_cause) return NULL;
    if (share.low >= HALF_SHARE) return format("within 2x of its %s roof", roof_of(point));
    if (has_no_flop(point)) return "no FLOP, and far under its bandwidth: bound by branches, integer work or latency";
    if (is_memory_bound(point) && !same(point->level, COUNTED_LEVEL_NAMES[0]))
        return format("far under its %s roof: look for access that prefetchers cannot follow, and for small pages",
                      point->level);
    return "far under its roof: look for dependent chains, short loops, branches and strides of a power of two";
}

/* How each kind of call stands, and then what the counts show of the kind that has more to save. */
static const char *advise_calls(const Point *point, Case in) {
    const Point *const large = &point->calls[LARGE_CALLS];
    const Point *const others = &point->calls[OTHER_CALLS];
    const char *const standings =
        format("Its large calls take %s of its time, at %s of the %s roof; the others take %s, at %s of the %s roof.",
               percent(large->seconds / point->seconds), share_text(large), roof_of(large),
               percent(others->seconds / point->seconds), share_text(others), roof_of(others));
    const bool in_large = large->seconds - large->best_seconds > others->seconds - others->best_seconds;
    const Point *const worse = in_large ? large : others;
    in.level = worse->level;
    const char *const clauses = remarks_on(worse, &in).clauses;
    return clauses ? format("%s In the %s: %s.", standings, in_large ? "large calls" : "others", clauses) : standings;
}

const char *advise_counted(const Point *point, const Case *in) {
    if (!known(point->share)) return advise(point, in);
    if (slowest(point)->share > ABOVE_SHARE)
        return point->counted.samples < FEW_SAMPLES
                   ? "It ran too briefly to be timed: give it more work."
                   : format("It is above its %s roof: the roofs may be low, or the model of the caches is off for it.",
                            roof_of(point));
    if (point->calls) return advise_calls(point, *in);
    const Remarks remarks = remarks_on(point, in);
    const char *clauses = standing(point, remarks.has_cause);
    if (remarks.clauses) clauses = joined(clauses, "; ", remarks.clauses);
    if (point->counted.samples < FEW_SAMPLES)
        clauses = format("%s; its time rests on %s", clauses, counted(point->counted.samples, "sample"));
    return format("%s.", clauses);
}
