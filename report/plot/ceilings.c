/* The thin lines under the roofs: what code reaches if it is scalar, only reads, gathers, and so on. */
#include "roofline.h"

/* How much of a chart must be free for a ceiling to be drawn unasked. */
typedef enum { ALWAYS, UNLESS_CROWDED, IF_ROOMY, NEVER } When;

typedef struct {
    const char *part; /* as --show names it */
    Query rows;       /* a compute ceiling with no isa has the peak's */
    const char *name;
    When when;
    const char *note;
} Ceiling;

static const Ceiling COMPUTE[] = {
    {"scalar", {"peak", "fma", .isa = "scalar"}, "scalar", .when = ALWAYS},
    {"add", {"peak", .kernel = "add"}, "no FMA", .when = UNLESS_CROWDED},
    {"chain", {"peak", "chain", .isa = "scalar"}, "dependent chain", .when = IF_ROOMY},
    {"fma-add",
     {"peak", .kernel = "fma-add"},
     "FMA + add",
     IF_ROOMY,
     "FMA + add: spare pipes add beside the FMAs. The peak, like a vendor's, counts FMAs alone."},
    {"div", {"peak", .kernel = "div"}, "divides", .when = NEVER},
};

static const Ceiling MEMORY[] = {
    {"read", {"memory", .kernel = "load"}, "read-only", .when = UNLESS_CROWDED},
    {"gather", {"latency", .kernel = "gather"}, "gather", .when = IF_ROOMY},
    {"stride", {"latency", .kernel = "stride"}, "stride", .when = IF_ROOMY},
    {"chase", {"latency", .kernel = "chase"}, "pointer chase", .when = IF_ROOMY},
};

typedef struct {
    Bounds *bounds;
    Chart *chart;
    const RoofSet *set;
    When room; /* the last kind that there is room for */
    double fastest;
} Ceilings;

static void add_ceiling(const Ceilings *in, Bound bound, const char *part, When when) {
    if (!draws_extra(in->chart->figure, part, "ceilings", when <= in->room)) return;
    const bool asked = is_asked_for(in->chart, part, "ceilings");
    bound.meets = bound.slopes ? peak_of(in->set) : in->fastest;
    if (bound.slopes) bound.unit = "GB/s";
    bound.style.width = THIN;
    bound.style.faint = true;
    bound.fallback = asked || (in->room == IF_ROOMY && when < IF_ROOMY) ? ELSE_KEY : ELSE_NO_LINE;
    bound.is_ceiling = true;
    bound.may_leave = bound.slopes && !asked;
    APPEND(*in->bounds, bound);
}

static void add_compute(const Ceilings *in, const Roof *peak) {
    const Run *const run = &in->set->machine->run;
    const Row *const top = peak->row;
    Bound bound = {.style.colour = GREY, .unit = peak->unit, .mark = disturbance_mark(in->chart, run, peak->name)};
    for (size_t i = 0; i < COUNT(COMPUTE); i++) {
        const char *const isa = text_or(COMPUTE[i].rows.isa, top->isa);
        const Row *const row =
            best_row(run, (Query){"peak", COMPUTE[i].rows.kernel, top->type, isa, NULL, top->cores, top->threads});
        if (!row || row == top) continue;
        bound.value = held_rate(run, row);
        bound.name = COMPUTE[i].name;
        bound.note = row->gflops > top->gflops ? COMPUTE[i].note : NULL;
        const double worth_a_line = 1.1; /* without spare pipes, adds beside the FMAs only slow them */
        const bool pointless = same(row->kernel, "fma-add") && row->gflops < worth_a_line * top->gflops;
        add_ceiling(in, bound, COMPUTE[i].part, pointless ? NEVER : COMPUTE[i].when);
    }
    FOR_EACH(const Row, row, run->rows) {
        const Isa *const isa = find_isa(row->isa);
        if (!row_fits(row, (Query){"peak", NULL, top->type, NULL, NULL, top->cores, top->threads})) continue;
        if (!gives_peak(row->kernel) || !isa || same(row->isa, top->isa) || same(row->isa, "scalar")) continue;
        bound.value = held_rate(run, row);
        bound.name = isa->title;
        bound.note = NULL;
        const bool next_widest = find_isa(top->isa) && 2 * isa->bits == find_isa(top->isa)->bits;
        add_ceiling(in, bound, isa->name, next_widest ? IF_ROOMY : NEVER);
    }
}

/* Whether a point has brought that very ceiling already. */
static bool has_value(Bounds bounds, const Bound *ceiling) {
    FOR_EACH(const Bound, bound, bounds)
        if (bound->is_ceiling && bound->slopes && bound->value == ceiling->value) return true;
    return false;
}

static void add_memory(const Ceilings *in, const Roof *roof) {
    const Run *const run = &in->set->machine->run;
    for (size_t i = 0; i < COUNT(MEMORY); i++) {
        const Query query = {MEMORY[i].rows.section, MEMORY[i].rows.kernel, .level = roof->name,
                             .threads = in->set->query.threads};
        const Row *const row = best_row(run, query);
        if (!row || row == roof->row) continue;
        const Bound bound = {.slopes = true,
                             .value = row->gb_per_s,
                             .style.colour = level_style(in->chart, roof->name).colour,
                             .name = format("%s %s", roof->name, MEMORY[i].name),
                             .brief = MEMORY[i].name,
                             .mark = disturbance_mark(in->chart, run, roof->name)};
        if (!has_value(*in->bounds, &bound)) add_ceiling(in, bound, MEMORY[i].part, MEMORY[i].when);
    }
}

static bool is_there(Bounds bounds, const Bound *own) {
    const double alike = 0.02;
    FOR_EACH(const Bound, bound, bounds)
        if (bound->slopes == own->slopes &&
            (same(bound->name, own->name) || fabs(bound->value / own->value - 1) < alike))
            return true;
    return false;
}

/* The chart's title has its own threads. */
static const char *own_name(const Ceilings *in, const Point *point) {
    if (point->threads && point->threads != threads_of(in->set)) return format("%s:", point->roof_name);
    return format("%.*s:", (int)strcspn(point->roof_name, ","), point->roof_name);
}

/* The ceilings that the first points are judged by, such as one thread's or a gather's. */
static void add_points_own(Ceilings *in, Points points) {
    size_t left = is_small(in->chart) ? 2 : 4;
    FOR_EACH(const Point, whole, points) {
        const Point *const point = whole->calls ? &whole->calls[LARGE_CALLS] : whole;
        if (!left || !point->roof_name || has_no_flop(point) || whole->superseded) continue;
        const bool slopes = same(point->bound, "memory");
        if (slopes && !draws_level(in->chart->figure, point->level, same(point->level, "DRAM") ? NULL : "caches", true))
            continue;
        const Bound own = {.slopes = slopes,
                           .value = slopes ? point->gb_per_s : point->peak_gflops,
                           .style.colour = slopes ? level_style(in->chart, point->level).colour : GREY,
                           .unit = rate_unit(point->precision),
                           .name = own_name(in, point),
                           .mark = disturbance_mark(in->chart, &in->set->machine->run,
                                                    slopes ? point->level : peak_name(point->precision))};
        if (is_there(*in->bounds, &own)) continue;
        const size_t before = in->bounds->count;
        add_ceiling(in, own, "ceilings", ALWAYS);
        left -= in->bounds->count - before;
        if (whole->rank == 1 && in->bounds->count > before) in->bounds->at[before].fallback = ELSE_KEY;
        if (slopes) in->room = ALWAYS;
    }
}

void add_ceilings(Bounds *bounds, Chart *chart, const RoofSet *set, Points points, double fastest) {
    const int crowding = is_small(chart) + (points.count > 0);
    Ceilings in = {bounds, chart, set, (When)(IF_ROOMY - crowding), fastest};
    const Roof *const peak = roof_named(set->roofs, peak_name(set->query.type));
    const Roof *const memory = roof_named(set->roofs, memory_level(&set->machine->run));
    if (peak && peak->row->isa) add_compute(&in, peak);
    add_points_own(&in, points);
    if (memory && shows_level(chart, set, memory, true)) add_memory(&in, memory);
}
