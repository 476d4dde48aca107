#include "measures.h"

#include "theory.h"

/* Within a die and between dies differ about fourfold; two places on one die, by much less than this. */
static const double OTHER_STATE_RATIO = 2;
/* A profile's smaller functions have too few samples for their time to repeat. */
static const double LEAST_STEADY_TIME_SHARE = 0.05;

static Measure new_measure(MeasureKind kind, const char *name, const char *family, const char *unit, double value) {
    return (Measure){kind, name, family, unit, value, .on_one_thread = UNKNOWN, .median = UNKNOWN, .ghz = UNKNOWN};
}

static bool is_shared(const char *level) { return matches(level, "L[3-9]|DRAM"); }

static void add_roofs(Measures *measures, const Run *run, int threads) {
    const Roofs roofs = find_roofs(run, (Query){.threads = threads});
    const Roofs alone = find_roofs(run, (Query){.threads = 1});
    FOR_EACH(const Roof, roof, roofs) {
        Measure *const measure =
            APPEND(*measures, new_measure(MEASURE_ROOF, roof->name, roof->name, roof->unit, roof->value));
        measure->on_one_thread = roof_value(alone, roof->name);
        measure->median = roof->row->median;
        measure->ghz = roof->row->ghz;
        measure->shared = is_shared(roof->name);
        measure->disturbed = is_disturbed(run, roof->name);
    }
}

static void add_held(Measures *measures, const Run *run, int threads) {
    const Row *const row = held_row(run);
    if (!row || (threads && row->threads != threads)) return;
    const char *const peak = peak_name(row->type);
    Measure *const measure =
        APPEND(*measures, new_measure(MEASURE_HELD, format("%s held", peak), peak, "GFLOP/s", row->gflops));
    measure->ghz = row->ghz;
    measure->disturbed = is_disturbed(run, row->section);
}

static void add_latencies(Measures *measures, const Run *run) {
    FOR_EACH(const Named, level, run->latency_ns) {
        Measure *const measure = APPEND(*measures, new_measure(MEASURE_LATENCY, format("%s latency", level->name),
                                                               level->name, "ns", level->value));
        measure->is_time = true;
        /* A guest's neighbours share its L3, and its misses walk the host's page tables too. */
        measure->erratic = same(level->name, "loaded") || (run->guest && is_shared(level->name));
        measure->disturbed = is_disturbed(run, level->name);
    }
}

static Measure *kernel_measure(Measures *measures, const Run *run, const Row *row) {
    char *const name = format("%s %s", row->level, row->kernel);
    FOR_EACH(Measure, each, *measures) {
        if (!same(each->name, name)) continue;
        release(name);
        return each;
    }
    Measure *const measure = APPEND(*measures, new_measure(MEASURE_KERNEL, name, row->level, "GB/s", UNKNOWN));
    measure->shared = is_shared(row->level);
    measure->disturbed = is_disturbed(run, row->level);
    return measure;
}

/* A summary has none: it holds only the kernel that won each level. */
static void add_kernels(Measures *measures, const Run *run, int threads) {
    if (run->made_by == ORIGIN_SUMMARY) return;
    const char *const section = run->made_by == ORIGIN_STREAM ? "stream" : "memory";
    Measures kernels = {0};
    FOR_EACH(const Row, row, run->rows) {
        if (!same(row->section, section) || !row->kernel || !row->level) continue;
        Measure *const measure = kernel_measure(&kernels, run, row);
        if (row->threads == 1) measure->on_one_thread = fmax(measure->on_one_thread, row->gb_per_s);
        if ((threads && row->threads && row->threads != threads) || row->gb_per_s <= measure->value) continue;
        measure->value = row->gb_per_s;
        measure->median = row->median;
        measure->ghz = row->ghz;
    }
    FOR_EACH(const Measure, kernel, kernels)
        if (known(kernel->value)) APPEND(*measures, *kernel);
    release(kernels.at);
}

/* By its rate, or else by its time. */
static Measure point_measure(const Point *point) {
    const bool by_threads = point->threads && !point->counted.profile;
    const char *const name =
        by_threads ? format("%s, %s", point->name, counted(point->threads, "thread")) : point->name;
    const Type *const type = find_type(point->precision);
    if (point->gflops > 0)
        return new_measure(MEASURE_POINT, name, point->name, type ? type->unit : "GFLOP/s", point->gflops);
    if (point->gb_per_s_reached > 0)
        return new_measure(MEASURE_POINT, name, point->name, "GB/s", point->gb_per_s_reached);
    Measure measure = new_measure(MEASURE_POINT, name, point->name, "s", point->seconds);
    measure.is_time = true;
    return measure;
}

static void add_points(Measures *measures, Points points) {
    FOR_EACH(const Point, point, points) {
        Measure measure = point_measure(point);
        const Range values = between_ends(point_measure(fastest(point)).value, point_measure(slowest(point)).value);
        measure.doubt = (Range){1 - values.low / measure.value, values.high / measure.value - 1};
        measure.family = terse_name(point);
        measure.profiled = point->counted.profile != NULL;
        measure.erratic = measure.profiled && point->time_share < LEAST_STEADY_TIME_SHARE;
        if (measure.value > 0 && !(measure.profiled && point->superseded)) APPEND(*measures, measure);
    }
}

Measures find_measures(const Machine *machine, int threads) {
    Measures measures = {0};
    add_roofs(&measures, &machine->run, threads);
    add_held(&measures, &machine->run, threads);
    add_latencies(&measures, &machine->run);
    add_kernels(&measures, &machine->run, threads);
    add_points(&measures, machine->points);
    return measures;
}

static bool is_like(const Measure *a, const Measure *b) {
    return a->kind == b->kind && same(a->name, b->name) && same(a->unit, b->unit);
}

const Measure *measure_like(Measures measures, const Measure *wanted, size_t likely) {
    for (size_t i = 0; i < measures.count; i++) {
        const Measure *const measure = &measures.at[(likely + i) % measures.count];
        if (is_like(measure, wanted)) return measure;
    }
    return NULL;
}

static Range in_doubt(double value, Range doubt) { return (Range){value * (1 - doubt.low), value * (1 + doubt.high)}; }

Range values_of(const Measure *measure) { return in_doubt(measure->value, measure->doubt); }

Ratio ratio_to(const Measure *measure, const Measure *baseline, bool other_state) {
    Ratio ratio = {measure->value, baseline->value, .on_one_thread = other_state && measure->shared};
    if (ratio.on_one_thread) {
        ratio.value = measure->on_one_thread;
        ratio.baseline = baseline->on_one_thread;
    }
    ratio.share = measure->is_time ? ratio.baseline / ratio.value : ratio.value / ratio.baseline;
    const Range values = in_doubt(ratio.value, measure->doubt);
    const Range baselines = in_doubt(ratio.baseline, baseline->doubt);
    ratio.shares = measure->is_time ? quotient(baselines, values) : quotient(values, baselines);
    return ratio;
}

double theory_on(const Machine *machine, const char *roof, int threads) {
    Machine in_use = *machine;
    if (threads) in_use.compute.run_cores = fmin(threads, machine->compute.run_cores);
    return theory_for(&in_use, roof);
}

double guest_state_ns(const Run *run) { return run->guest ? run->core_to_core_ns : UNKNOWN; }

bool are_other_states(double a_ns, double b_ns) {
    return a_ns > OTHER_STATE_RATIO * b_ns || b_ns > OTHER_STATE_RATIO * a_ns;
}

bool states_differ(const Run *a, const Run *b) {
    return same(a->design, b->design) && are_other_states(guest_state_ns(a), guest_state_ns(b));
}
