/* One CSV table: the user's points if there are any, else the measured rows, else the theory. Or the roofs alone. */
#include "../model/theory.h"
#include "writers.h"

/* One record. Each cell names its column, and the first record of a table is written twice: as names, then values. */
typedef struct {
    FILE *out;
    bool heading;
    size_t cells;
    size_t records;
} Csv;

static void start_cell(Csv *csv) {
    if (csv->cells++) fputc(',', csv->out);
}

/* A leading apostrophe keeps a spreadsheet from taking text for a formula. */
static void text_cell(Csv *csv, const char *column, const char *value) {
    const char *const text = csv->heading ? column : text_or(value, "");
    const bool quoted = strpbrk(text, ",;\"\t\n") != NULL;
    start_cell(csv);
    if (quoted) fputc('"', csv->out);
    if (*text && strchr("=+-@\t", *text)) fputc('\'', csv->out);
    for (const char *c = text; *c; c++) {
        if (*c == '"') fputc('"', csv->out);
        fputc(*c, csv->out);
    }
    if (quoted) fputc('"', csv->out);
}

static void number_cell(Csv *csv, const char *column, double value) {
    static const double EXACT_BELOW = 1e15; /* whole numbers that a double holds to the last digit */
    start_cell(csv);
    if (csv->heading) fputs(column, csv->out);
    else if (known(value)) fprintf(csv->out, value == floor(value) && value < EXACT_BELOW ? "%.0f" : "%.10g", value);
}

typedef void Cells(Csv *csv, const Machine *machine, const void *item);

static void put_line(Csv *csv, Cells *cells, const Machine *machine, const void *item) {
    csv->cells = 0;
    cells(csv, machine, item);
    fputc('\n', csv->out);
}

static void put_record(Csv *csv, Cells *cells, const Machine *machine, const void *item) {
    csv->heading = csv->records++ == 0;
    if (csv->heading) put_line(csv, cells, machine, item);
    csv->heading = false;
    put_line(csv, cells, machine, item);
}

/* A table has no other place for what its profile could not count. */
static const char *caveats_of(const Point *point) {
    const char *all = point->caveat;
    if (!point->counted.profile) return all;
    FOR_EACH(const char *, caveat, point->counted.profile->caveats) all = joined(all, " ", *caveat);
    return all;
}

static void point_cells(Csv *csv, const Machine *machine, const void *item) {
    const Point *const point = item;
    text_cell(csv, "name", point->name);
    number_cell(csv, "flop_per_byte", point->flop_per_byte);
    number_cell(csv, "gflops", point->gflops);
    number_cell(csv, "roof_gflops", point->roof_gflops);
    number_cell(csv, "share", point->share);
    number_cell(csv, "most_gain", point->most_gain);
    number_cell(csv, "ridge", point->ridge);
    number_cell(csv, "program_speedup", point->program_speedup);
    text_cell(csv, "bound", point->bound);
    text_cell(csv, "advice", point->advice);
    text_cell(csv, "caveat", caveats_of(point));
    number_cell(csv, "flops", point->flops);
    number_cell(csv, "bytes", point->bytes);
    number_cell(csv, "seconds", point->seconds);
    number_cell(csv, "best_seconds", point->best_seconds);
    number_cell(csv, "best_units_per_second", point->best_units_per_second);
    number_cell(csv, "threads", count_or_unknown(point->threads));
    text_cell(csv, "precision", point->precision);
    text_cell(csv, "isa", point->isa);
    text_cell(csv, "level", point->level);
    text_cell(csv, "pattern", point->pattern);
    text_cell(csv, "file", point->counted.file);
    number_cell(csv, "line", count_or_unknown(point->counted.line));
    text_cell(csv, "run", machine->label);
    number_cell(csv, "least_seconds", point->seconds_range.low);
    number_cell(csv, "most_seconds", point->seconds_range.high);
}

static void theory_cells(Csv *csv, const Machine *machine, const void *item) {
    (void)item;
    number_cell(csv, "cores", machine->compute.cores);
    number_cell(csv, "fp64_per_cycle", machine->compute.fp64_per_cycle);
    number_cell(csv, "fp32_per_cycle", machine->compute.fp32_per_cycle);
    number_cell(csv, "fp64_gflops", machine->compute.fp64_gflops);
    number_cell(csv, "fp32_gflops", machine->compute.fp32_gflops);
    number_cell(csv, "channels", machine->memory.channels);
    number_cell(csv, "mt_per_s", machine->memory.mt_per_s);
    number_cell(csv, "gb_per_s", machine->memory.gb_per_s);
    number_cell(csv, "gb_per_s_if_full", machine->memory.gb_per_s_if_full);
    number_cell(csv, "bytes_per_flop", 1 / theoretical_ridge(machine));
    number_cell(csv, "ridge", theoretical_ridge(machine));
}

static void row_cells(Csv *csv, const Machine *machine, const void *item) {
    const Row *const row = item;
    text_cell(csv, "section", row->section);
    text_cell(csv, "kernel", row->kernel);
    text_cell(csv, "type", row->type);
    text_cell(csv, "isa", row->isa);
    text_cell(csv, "level", row->level);
    text_cell(csv, "cores", row->cores);
    number_cell(csv, "threads", count_or_unknown(row->threads));
    number_cell(csv, "bytes", row->bytes);
    number_cell(csv, "flop_per_byte", row->flop_per_byte);
    number_cell(csv, "gflops", row->gflops);
    number_cell(csv, "gb_per_s", row->gb_per_s);
    number_cell(csv, "median", row->median);
    number_cell(csv, "ghz", row->ghz);
    text_cell(csv, "run", machine->label);
    text_cell(csv, "disturbed", machine->run.disturbed.count ? "yes" : NULL);
}

static void roof_cells(Csv *csv, const Machine *machine, const void *item) {
    const Roof *const roof = item;
    const double theory = theory_for(machine, roof->name);
    text_cell(csv, "run", machine->label);
    text_cell(csv, "roof", roof->name);
    number_cell(csv, "measured", roof->value);
    text_cell(csv, "unit", roof->unit);
    number_cell(csv, "theory", theory);
    number_cell(csv, "share", roof->value / theory);
    text_cell(csv, "kernel", roof->row->kernel);
    text_cell(csv, "isa", roof->row->isa);
    number_cell(csv, "threads", count_or_unknown(roof->row->threads));
    number_cell(csv, "median", roof->row->median);
    number_cell(csv, "ghz", roof->row->ghz);
    text_cell(csv, "warning", is_disturbed(&machine->run, roof->name) ? "disturbed: may be low" : machine->run.failure);
}

void write_csv(FILE *out, const Report *report) {
    Csv csv = {.out = out};
    FOR_EACH(const Machine, machine, report->machines)
        FOR_EACH(const Point, point, machine->points) put_record(&csv, point_cells, machine, point);
    if (csv.records) return;
    FOR_EACH(const Machine, machine, report->machines)
        FOR_EACH(const Row, row, machine->run.rows) put_record(&csv, row_cells, machine, row);
    if (!csv.records) put_record(&csv, theory_cells, report->machines.at, NULL);
}

/* A machine that has no run gets a record for each roof that has a theory, and a failed node one with its cause. */
static Roofs roofs_to_list(const Machine *machine, const Row *blank) {
    Roofs roofs = find_roofs(&machine->run, (Query){0});
    if (roofs.count) return roofs;
    for (const Type *type = TYPES; type < TYPES + TYPE_COUNT; type++)
        if (known(theory_for(machine, type->roof))) APPEND(roofs, (Roof){type->roof, type->unit, UNKNOWN, blank, type});
    if (!roofs.count || known(theory_for(machine, "DRAM"))) APPEND(roofs, (Roof){"DRAM", "GB/s", UNKNOWN, blank, NULL});
    return roofs;
}

void write_roofs_csv(FILE *out, const Report *report) {
    const Row blank = new_row(NULL, NULL, NULL, NULL);
    Csv csv = {.out = out};
    FOR_EACH(const Machine, machine, report->machines) {
        const Roofs roofs = roofs_to_list(machine, &blank);
        FOR_EACH(const Roof, roof, roofs) put_record(&csv, roof_cells, machine, roof);
    }
}
