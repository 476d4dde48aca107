/* Several runs, side by side. */
#include "comparison.h"

const char *figure_columns(const char *first, size_t figures) {
    char *const alignment = format("%s%*s", first, (int)figures, "");
    memset(alignment + strlen(first), 'r', figures);
    return alignment;
}

const char *measure_title(const Measure *measure) { return format("%s, %s", spoken_name(measure), measure->unit); }

const char *measure_cell(const Measure *measure) {
    if (!measure) return NULL;
    const char *const values = text_or(range_text(values_of(measure), figure), "unknown");
    return format("%s%s", values, measure->disturbed ? "?" : "");
}

/* Some of a comparison's every_measure. */
typedef LIST(const Measure *) Kinds;

static Kinds measures_where(const Comparison *comparison, bool (*wanted)(const Measure *)) {
    Kinds kinds = {0};
    FOR_EACH(const Measure, measure, comparison->every_measure)
        if (wanted(measure)) APPEND(kinds, measure);
    return kinds;
}

static bool is_roof(const Measure *measure) { return measure->kind == MEASURE_ROOF; }
static bool is_kernel(const Measure *measure) { return measure->kind == MEASURE_KERNEL; }
static bool is_point(const Measure *measure) { return measure->kind == MEASURE_POINT; }
static bool is_steady_point(const Measure *measure) { return is_point(measure) && !measure->erratic; }

/* The one that ratios are to. */
static const Standing *first_run(const Comparison *comparison) {
    for (size_t i = 0; i < comparison->machines.count; i++)
        if (!comparison->machines.at[i].run.failure) return &comparison->standings[i];
    return comparison->standings;
}

typedef struct {
    const char *value;
    const char *ratio;
} Cell;

static const char *ratio_text(double ratio) { return format("%.2fx", ratio); }

static Cell cell_of(const Comparison *comparison, const Standing *standing, const Measure *kind) {
    const Standing *const first = first_run(comparison);
    const size_t place = (size_t)(kind - comparison->every_measure.at);
    const Measure *const measure = measure_like(standing->measures, kind, place);
    const Measure *const base = measure_like(first->measures, kind, place);
    if (!measure) return (Cell){0};
    Cell cell = {.value = measure_cell(measure)};
    if (!base || standing == first) return cell;
    cell.ratio = range_text(quotient(values_of(measure), values_of(base)), ratio_text);
    if (differ(base, measure)) cell.ratio = joined(cell.ratio, " ", "!");
    return cell;
}

static void put_column_for_each_run(Document *document, const Comparison *comparison, const char *corner, Kinds kinds) {
    Table table = {figure_columns("l", comparison->machines.count), {0}};
    ADD_CELLS(&table, corner);
    FOR_EACH(const Machine, machine, comparison->machines) ADD_CELLS(&table, machine->label);
    FOR_EACH(const Measure *, kind, kinds) {
        ADD_CELLS(&table, measure_title(*kind));
        for (size_t i = 0; i < comparison->machines.count; i++) {
            const Cell cell = cell_of(comparison, &comparison->standings[i], *kind);
            ADD_CELLS(&table, cell.ratio ? format("%s (%s)", cell.value, cell.ratio) : cell.value);
        }
    }
    put_table(document, &table);
}

/* A ticket is too narrow for a column for each of many runs, so there each has a row, and its ratios another. */
static void put_row_for_each_run(Document *document, const Comparison *comparison, const char *corner, Kinds kinds) {
    Table table = {figure_columns("l", kinds.count), {0}};
    ADD_CELLS(&table, corner);
    FOR_EACH(const Measure *, kind, kinds) ADD_CELLS(&table, (*kind)->name);
    for (size_t i = 0; i < comparison->machines.count; i++) {
        const Standing *const standing = &comparison->standings[i];
        if (standing->machine->run.failure) continue;
        ADD_CELLS(&table, standing->machine->label);
        FOR_EACH(const Measure *, kind, kinds) ADD_CELLS(&table, cell_of(comparison, standing, *kind).value);
        if (standing == first_run(comparison)) continue;
        ADD_CELLS(&table, "  ratio");
        FOR_EACH(const Measure *, kind, kinds) ADD_CELLS(&table, cell_of(comparison, standing, *kind).ratio);
    }
    put_table(document, &table);
}

static bool has_any_code(Machines machines) {
    FOR_EACH(const Machine, machine, machines)
        if (has_code(machine)) return true;
    return false;
}

static void put_roofs(Document *document, const Report *report) {
    enum { MOST_TICKET_COLUMNS = 3 };
    const Comparison *const comparison = &report->comparison;
    const bool by_rows = document->plain && comparison->machines.count > MOST_TICKET_COLUMNS;
    const bool crowded = document->plain && has_any_code(report->machines);
    if (by_rows) put_row_for_each_run(document, comparison, "GFLOP/s, GB/s", measures_where(comparison, is_roof));
    else
        put_column_for_each_run(document, comparison, "Roof",
                                measures_where(comparison, crowded ? is_roof : is_headline));
    bool disturbed = false;
    FOR_EACH(const Machine, machine, comparison->machines) disturbed |= machine->run.disturbed.count > 0;
    if (!comparison->every_roof.count) return;
    put_paragraph(document,
                  format("Ratios are to the first run%s. ! marks a difference beyond the runs' own spread%s.",
                         report->focus.threads ? format(", on %s", counted(report->focus.threads, "thread")) : "",
                         disturbed ? ", and ? a figure of a disturbed run" : ""));
}

static void put_states(Document *document, const Comparison *comparison) {
    const Standing *const first = first_run(comparison);
    Strings items = {0};
    for (size_t i = 0; i < comparison->machines.count; i++) {
        const Standing *const standing = &comparison->standings[i];
        const Run *const run = &standing->machine->run;
        if (!states_differ(&first->machine->run, run)) continue;
        const char *ratios = NULL;
        FOR_EACH(const Measure, measure, standing->measures) {
            const Measure *const base = is_roof(measure) ? measure_like(first->measures, measure, 0) : NULL;
            const double share = base && base->shared ? ratio_to(measure, base, true).share : UNKNOWN;
            if (known(share)) ratios = joined(ratios, ", ", format("%s %.2fx", measure->name, share));
        }
        APPEND(items, format("The guests' states differ: a cache line passes between cores in %.0f ns in %s, and in "
                             "%.0f ns in %s. The host placed their CPUs differently, so L3 and DRAM compare only on "
                             "one thread%s%s.",
                             first->machine->run.core_to_core_ns, first->machine->label, run->core_to_core_ns,
                             standing->machine->label, ratios ? ": " : "", text_or(ratios, "")));
    }
    put_list(document, items);
}

/* A design has its name only where lscpu came with a run, so runs of one design share the best that any has. */
static const char *core_among(Machines machines, const Machine *machine) {
    FOR_EACH(const Machine, other, machines)
        if (same(other->run.design, machine->run.design) && !same(describe_core(other), other->run.design))
            return describe_core(other);
    return describe_core(machine);
}

static void put_setups(Document *document, Machines machines) {
    Fact facts[MOST_SIDE_BY_SIDE][SETUP_FACTS] = {0};
    Strings labels = {0};
    FOR_EACH(const Machine, machine, machines) {
        if (machine->run.failure || machine->run.made_by == ORIGIN_TYPED) continue;
        describe_setup(machine, facts[labels.count]);
        facts[labels.count][SETUP_CORE].value = core_among(machines, machine);
        APPEND(labels, machine->label);
    }
    if (labels.count < 2) return;
    Strings differences = {0};
    const char *shared = NULL;
    for (SetupFact key = 0; key < SETUP_FACTS; key++) {
        const Fact first = facts[0][key];
        const char *const first_value = text_or(first.value, "unknown");
        const char *others = NULL;
        for (size_t i = 1; i < labels.count; i++) {
            const char *const value = text_or(facts[i][key].value, "unknown");
            if (!same(value, first_value)) others = joined(others, "; ", format("%s in %s", value, labels.at[i]));
        }
        if (others) APPEND(differences, format("%s: %s in %s; %s.", first.key, first_value, labels.at[0], others));
        else if (first.value) shared = joined(shared, " ", format("%s: %s.", first.key, first.value));
    }
    put_heading(document, 2, "Differences of set-up");
    put_list(document, differences);
    put_paragraph(document, shared ? format("Alike in all: %s", shared) : NULL);
}

static void put_each_machines_points(Document *document, const Comparison *comparison) {
    const Kinds points = measures_where(comparison, is_steady_point);
    const Machine *last_profiled = NULL;
    size_t profiled = 0;
    FOR_EACH(const Machine, machine, comparison->machines) {
        if (!machine->profiles.count) continue;
        last_profiled = machine;
        profiled++;
    }
    if (document->plain && profiled > 1) { /* before and after has set them side by side */
        put_points_of(document, last_profiled);
        return;
    }
    size_t timed = 0;
    for (size_t i = 0; i < comparison->machines.count; i++) {
        const Measures own = comparison->standings[i].measures;
        timed += own.count && is_point(&own.at[own.count - 1]);
    }
    if (timed > 1) {
        put_heading(document, 2, "Your code, side by side");
        put_column_for_each_run(document, comparison, "Kernel", points);
    }
    FOR_EACH(const Machine, machine, comparison->machines) put_points_of(document, machine);
}

static void put_details(Document *document, const Comparison *comparison) {
    const Kinds kernels = measures_where(comparison, is_kernel);
    if (document->plain || !kernels.count) return;
    put_heading(document, 2, "Each kernel");
    put_column_for_each_run(document, comparison, "Level and kernel", kernels);
}

static void put_overview(Document *document, const Report *report) {
    put_warnings(document, report->machines);
    put_plot(document, report, "roofline", "Rooflines");
}

static void put_as_fleet(Document *document, const Report *report) {
    const Comparison *const comparison = &report->comparison;
    put_profile_changes(document, report->machines);
    put_troubles(document, report);
    put_fleet(document, comparison);
    put_plot(document, report, "fleet", "Each node as a share of the median");
    if (comparison->side_by_side && !document->plain) {
        put_heading(document, 2, "Side by side");
        put_roofs(document, report);
        put_states(document, comparison);
    }
    put_overview(document, report);
    if (!comparison->side_by_side) return;
    put_each_machines_points(document, comparison);
    put_setups(document, report->machines);
    put_details(document, comparison);
}

static void put_side_by_side(Document *document, const Report *report) {
    const Comparison *const comparison = &report->comparison;
    const bool code_first = has_any_code(report->machines);
    if (code_first) {
        put_overview(document, report);
        put_profile_changes(document, report->machines);
        put_each_machines_points(document, comparison);
        put_heading(document, 2, "Roofs");
    }
    put_roofs(document, report);
    put_states(document, comparison);
    if (!code_first) put_overview(document, report);
    if (code_first && document->plain) return;
    put_setups(document, report->machines);
    put_details(document, comparison);
    if (!comparison->fleet || document->plain) return;
    put_fleet(document, comparison);
    put_plot(document, report, "fleet", "Each run as a share of the median");
}

void put_comparison(Document *document, const Report *report) {
    const bool as_fleet = report->comparison.of_nodes || !report->comparison.side_by_side;
    const char *const runs = counted((double)report->machines.count, "run");
    put_heading(document, 1, format("%s of %s", as_fleet ? "Fleet" : "Comparison", runs));
    put_verdict(document, report);
    if (as_fleet) put_as_fleet(document, report);
    else put_side_by_side(document, report);
}
