/* A roofline.json: ERT's, which has only roofs, or our own, which is read back whole. */
#include "json.h"

#ifdef HAVE_JANSSON
#include "../model/kinds.h"
#include "../model/theory.h"
#include "facts.h"
#include "times.h"

typedef struct {
    const json_t *root;
    Machine machine;
} Stored;

/* ---- Values ---- */

/* ERT writes some numbers as strings. */
static double amount_of(const json_t *value) {
    if (json_is_string(value)) return number(json_string_value(value));
    return json_is_number(value) ? json_number_value(value) : UNKNOWN;
}

static const char *text_at(const json_t *object, const char *key) { return text_of(json_object_get(object, key)); }

static double number_at(const json_t *object, const char *key) {
    const double value = amount_of(json_object_get(object, key));
    if (value < 0 || value >= 1e30) fail(EXIT_FAILURE, "`%s` is %g, which it cannot be", key, value);
    return value;
}

static double figure_at(const json_t *object, const char *key) {
    const double value = number_at(object, key);
    if (known(value) && !is_figure(value)) fail(EXIT_FAILURE, "`%s` is %g, and must be a positive number", key, value);
    return value;
}

static int count_at(const json_t *object, const char *key) {
    return (int)fmin(known_or(number_at(object, key), 0), MAX_THREADS);
}

typedef LIST(const json_t *) Items;

static Items items_at(const json_t *object, const char *key) {
    const json_t *const array = json_object_get(object, key);
    Items items = {0};
    for (size_t i = 0; i < json_array_size(array); i++) APPEND(items, json_array_get(array, i));
    return items;
}

static Strings texts_at(const json_t *object, const char *key) {
    const Items items = items_at(object, key);
    Strings texts = {0};
    FOR_EACH(const json_t *, item, items)
        if (json_is_string(*item)) APPEND(texts, text_of(*item));
    return texts;
}

/* ---- ERT's part ---- */

/* The [label, number] pairs under, say, empirical.gflops.data. */
static NamedList pairs_at(const json_t *root, const char *kind, const char *unit) {
    const Items items = items_at(json_object_get(json_object_get(root, kind), unit), "data");
    if (items.count > MAX_LEVELS) fail(EXIT_FAILURE, "more than %d roofs of a kind", MAX_LEVELS);
    NamedList pairs = {0};
    FOR_EACH(const json_t *, item, items) {
        const Named pair = {text_of(json_array_get(*item, 0)), amount_of(json_array_get(*item, 1))};
        if (!pair.name || !is_figure(pair.value)) fail(EXIT_FAILURE, "a roof must be a label and a positive number");
        APPEND(pairs, pair);
    }
    return pairs;
}

/* A fact of the winning run is in its own metadata, or in the shared one where both winners agree. */
static int ert_threads(const json_t *root, const char *unit) {
    static const char *const keys[] = {"OPENMP_THREADS", "MPI_PROCS"};
    const json_t *const empirical = json_object_get(root, "empirical");
    double threads = 0;
    for (size_t i = 0; i < COUNT(keys); i++) {
        const json_t *value = json_object_get(json_object_get(json_object_get(empirical, unit), "metadata"), keys[i]);
        if (!value) value = json_object_get(json_object_get(empirical, "metadata"), keys[i]);
        if (value && !(amount_of(value) >= 1)) return 0;
        if (value) threads = fmax(threads, 1) * amount_of(value);
    }
    return threads <= MAX_THREADS ? (int)threads : 0;
}

/* A label that names no type is FP64's, as ERT's first was. One that names a type we do not know stays as it is. */
static const char *type_in(const char *label) {
    for (size_t i = 0; i < TYPE_COUNT; i++)
        if (strcasestr(label, TYPES[i].name)) return TYPES[i].name;
    if (matches(label, "SP *|*single*")) return "fp32";
    if (matches(label, "HP *|*half*")) return "fp16";
    return matches(label, "*fp[0-9]*|*[bt]f[0-9]*|*int[0-9]*|*tensor*|*quad*") ? label : "fp64";
}

static void read_roofs(const json_t *root, Run *run) {
    const NamedList peaks = pairs_at(root, "empirical", "gflops");
    const NamedList levels = pairs_at(root, "empirical", "gbytes");
    FOR_EACH(const Named, peak, peaks) {
        Row *const row = APPEND(run->rows, new_row("peak", "fma", type_in(peak->name), NULL));
        row->gflops = peak->value;
        row->threads = ert_threads(root, "gflops");
        if (!find_type(row->type))
            APPEND(run->notes, format("the peak '%s' is of no known type, and is no roof", peak->name));
    }
    FOR_EACH(const Named, level, levels) {
        Row *const row = APPEND(run->rows, new_row("memory", NULL, NULL, level->name));
        row->gb_per_s = level->value;
        row->threads = ert_threads(root, "gbytes");
    }
}

/* Our `spec` mostly repeats the stored theory, and only the rest was given with the run. */
static void read_spec(const json_t *root, const char *unit, Machine *machine, NamedList *spec) {
    const double rounding = 1e-6;
    const NamedList pairs = pairs_at(root, "spec", unit);
    FOR_EACH(const Named, pair, pairs) {
        const Type *const type = same(unit, "gflops") ? find_type(type_in(pair->name)) : NULL;
        const double stored = machine->compute.stored ? theory_for(machine, type ? type->roof : pair->name) : UNKNOWN;
        if (!(fabs(stored / pair->value - 1) < rounding)) APPEND(*spec, *pair);
    }
}

/* ---- Our run ---- */

static void read_row(const json_t *object, Run *run) {
    Row row = new_row(text_at(object, "section"), text_at(object, "kernel"), text_at(object, "type"),
                      text_at(object, "level"));
    row.isa = text_at(object, "isa");
    row.cores = text_at(object, "cores");
    row.threads = count_at(object, "threads");
    row.bytes = figure_at(object, "bytes");
    row.flop_per_byte = figure_at(object, "flop_per_byte");
    row.gflops = figure_at(object, "gflops");
    row.gb_per_s = figure_at(object, "gb_per_s");
    row.median = figure_at(object, "median");
    row.ghz = figure_at(object, "ghz");
    if (row_fault(&row)) fail(EXIT_FAILURE, "row %zu: %s", run->rows.count + 1, row_fault(&row));
    if (run->rows.count == MAX_ROWS) fail(EXIT_FAILURE, "more than %d rows", MAX_ROWS);
    APPEND(run->rows, row);
}

/* Release 1.0 wrote no `origin`. Its own rows have an instruction set, and those of other benchmarks have none. */
static Origin origin_of(const json_t *root, const Run *run) {
    if (!run->rows.count) return ORIGIN_NONE;
    for (Origin origin = ORIGIN_NONE; origin < ORIGINS; origin++)
        if (same(ORIGIN_NAMES[origin].key, text_at(root, "origin"))) return origin;
    return run->rows.at->isa ? ORIGIN_TABLE : ORIGIN_JSON;
}

static void read_run(const json_t *root, Run *run) {
    const Items rows = items_at(root, "rows");
    const Items facts = items_at(root, "facts");
    FOR_EACH(const json_t *, row, rows) read_row(*row, run);
    if (!rows.count) read_roofs(root, run);
    FOR_EACH(const json_t *, pair, facts) {
        const Fact each = {text_of(json_array_get(*pair, 0)), text_of(json_array_get(*pair, 1))};
        if (each.key && each.value) add_fact(run, each);
    }
    run->notes = texts_at(root, "notes");
    run->made_by = origin_of(root, run);
    take_busy_note(run);
}

/* ---- Our theory ---- */

static Clock clock_named(const char *name) {
    Clock clock = CLOCK_TYPED;
    while (clock < CLOCKS && !same(CLOCK_NAMES[clock], name)) clock++;
    return clock;
}

static void read_fields(const json_t *object, const TheoryField *fields, void *owner) {
    for (const TheoryField *field = fields; field->key; field++) {
        void *const value = (char *)owner + field->offset;
        switch (field->kind) {
        case FIELD_NUMBER: *(double *)value = number_at(object, field->key); break;
        case FIELD_COUNT: *(int *)value = count_at(object, field->key); break;
        case FIELD_FLAG: *(bool *)value = json_is_true(json_object_get(object, field->key)); break;
        case FIELD_TEXT: *(const char **)value = text_at(object, field->key); break;
        case FIELD_CLOCK: *(Clock *)value = clock_named(text_at(object, field->key)); break;
        }
    }
}

static void read_theory(const json_t *theory, Machine *machine) {
    if (!json_is_object(theory)) return;
    ComputeTheory *const compute = &machine->compute;
    read_fields(theory, COMPUTE_FIELDS, compute);
    read_fields(theory, MEMORY_FIELDS, &machine->memory);
    const Items types = items_at(theory, "core_types");
    FOR_EACH(const json_t *, type, types) {
        if (compute->type_count == MAX_TYPES) fail(EXIT_FAILURE, "more than %d core types", MAX_TYPES);
        CoreType *const core_type = &compute->types[compute->type_count++];
        *core_type = new_core_type(NULL, UNKNOWN);
        read_fields(*type, CORE_TYPE_FIELDS, core_type);
    }
    compute->stored = true;
    machine->memory.stored = true;
}

/* ---- Our points ---- */

static Range seconds_range_in(const json_t *object) {
    const json_t *const ends = json_object_get(object, "seconds_range");
    if (!ends || json_is_null(ends)) return NO_RANGE;
    const Range range = {amount_of(json_array_get(ends, 0)), amount_of(json_array_get(ends, 1))};
    if (json_array_size(ends) != 2 || !(range.low >= 0 && range.high >= 0))
        fail(EXIT_FAILURE, "`seconds_range` must be null, or two times: the least and the most");
    return range;
}

static void read_profile_facts(const json_t *object, Machine *machine) {
    Profile *const profile = allocate(sizeof *profile);
    *profile = (Profile){.program = text_at(object, "program"),
                         .seconds = number_at(object, "seconds"),
                         .seconds_range = seconds_range_in(object),
                         .idle_seconds = number_at(object, "idle_seconds"),
                         .nodes = (int)fmax(count_at(object, "nodes"), 1),
                         .caveats = texts_at(object, "caveats")};
    APPEND(machine->profiles, profile);
}

static void read_counted(const json_t *object, Counted *counted) {
    counted->is_loop = same(text_at(object, "kind"), "loop");
    counted->function = text_at(object, "function");
    counted->file = text_at(object, "file");
    counted->line = count_at(object, "line");
    counted->fma_flops = number_at(object, "fma_flops");
    counted->division_flops = number_at(object, "division_flops");
    counted->gather_bytes = number_at(object, "gather_bytes");
    counted->line_use = number_at(object, "line_use");
    counted->fault_share = number_at(object, "fault_share");
    counted->samples = number_at(object, "samples");
    counted->large_share = number_at(object, "large_share");
    counted->large_seconds = number_at(object, "large_seconds");
    counted->withheld = text_at(object, "withheld");
    for (size_t level = 0; level < COUNTED_LEVELS; level++) {
        counted->bytes[level] = number_at(json_object_get(object, "bytes"), COUNTED_LEVEL_NAMES[level]);
        counted->written_bytes[level] = number_at(json_object_get(object, "written_bytes"), COUNTED_LEVEL_NAMES[level]);
    }
    const Items work = items_at(object, "work");
    FOR_EACH(const json_t *, item, work) {
        const Type *const type = find_type(text_at(*item, "type"));
        const double operations = number_at(*item, "flops");
        if (type && operations > 0)
            APPEND(counted->work, (Work){type->name, count_at(*item, "vector_bits"), operations});
    }
}

/* What the diagnosis works out for a profile's point, and the user gives for any other. */
static void read_stated(const json_t *object, Point *point) {
    point->gflops = number_at(object, "gflops");
    point->gb_per_s_reached = number_at(object, "gb_per_s");
    point->flop_per_byte = number_at(object, "flop_per_byte");
    point->least_flop_per_byte = number_at(object, "flop_per_byte_least");
    point->precision = text_at(object, "precision");
    point->isa = text_at(object, "isa");
    point->level = text_at(object, "level");
    point->pattern = text_at(object, "pattern");
    point->series = text_at(object, "series");
    point->bytes = number_at(json_object_get(object, "bytes"), text_or(point->level, "DRAM"));
    point->planned_speedup = figure_at(object, "planned_speedup");
    point->units = figure_at(object, "units");
    point->unit = text_at(object, "unit");
}

/* Release 1.0 stored a point's verdict but not its threads, level or share of the time. Amdahl's law gives that back.
 */
static void read_old_verdict(const json_t *object, Point *point) {
    const double roof = figure_at(object, "roof_gflops");
    const double share = (1 - 1 / number_at(object, "program_speedup")) / (1 - 1 / number_at(object, "most_gain"));
    if (share > 0) point->time_share = known(share) ? fmin(share, 1) : UNKNOWN;
    if (known(roof))
        add_caveat(point,
                   format("Release 1.0 did not store its threads, precision or level; its roof there was %s GFLOP/s.",
                          figure(roof)));
}

static void read_point(const json_t *object, Machine *machine) {
    Point *const point = add_point(machine, text_or(text_at(object, "name"), "-"));
    point->flops = number_at(object, "flops");
    point->seconds = figure_at(object, "seconds");
    point->threads = count_at(object, "threads");
    point->time_share = number_at(object, "time_share");
    point->caveat = text_at(object, "caveat");
    const double profile = number_at(object, "profile");
    if (profile < (double)machine->profiles.count) {
        point->counted.profile = machine->profiles.at[(size_t)profile];
        point->seconds_range = seconds_range_in(object);
        read_counted(object, &point->counted);
    } else {
        read_stated(object, point);
    }
    if (!json_object_get(object, "seconds")) read_old_verdict(object, point);
    const char *const fault = fault_in_times(point);
    if (fault) fail(EXIT_FAILURE, "the point '%s': %s", point->name, fault);
}

/* ---- The whole ---- */

static void read_ours(const json_t *root, Machine *machine) {
    read_run(root, &machine->run);
    if (text_at(root, "cpu") && !fact(&machine->run, "cpu")) machine->dmi.cpu_name = text_at(root, "cpu");
    read_theory(json_object_get(root, "theory"), machine);
    machine->warnings = texts_at(root, "warnings"); /* some come from an lscpu that is not stored */
    const Items profiles = items_at(root, "profiles");
    const Items points = items_at(root, "points");
    FOR_EACH(const json_t *, profile, profiles) read_profile_facts(*profile, machine);
    FOR_EACH(const json_t *, point, points) read_point(*point, machine);
}

static void read_erts(const json_t *root, Run *run) {
    read_roofs(root, run);
    if (!run->rows.count) fail(EXIT_FAILURE, "the JSON holds no measured roof");
    run->made_by = ORIGIN_ERT;
    APPEND(run->notes, "ERT names its levels from plateaus, so a label may be wrong");
}

static void read_either(void *state) {
    const json_t *const root = ((Stored *)state)->root;
    Machine *const machine = &((Stored *)state)->machine;
    if (json_object_get(root, "rows")) read_ours(root, machine);
    else read_erts(root, &machine->run);
    read_spec(root, "gflops", machine, &machine->spec_gflops);
    read_spec(root, "gbytes", machine, &machine->spec_gb_per_s);
}

Machine read_roofline_json(const json_t *object, const char *source) {
    Stored stored = {object, new_machine(source)};
    const char *const failure = text_or(text_at(object, "failure"), attempt(read_either, &stored));
    Machine machine = failure ? new_machine(source) : stored.machine;
    if (failure) machine.run = failed_run(failure);
    machine.label = text_at(object, "label");
    machine.node = text_at(object, "node");
    machine.on_node = machine.node || matches(machine.label, "task [0-9]*|rank [0-9]*");
    return machine;
}
#endif
