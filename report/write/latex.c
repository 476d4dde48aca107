#include "latex.h"

#include "../model/theory.h"

enum {
    COLUMN_CHARACTERS = 55, /* of small type in one column of a paper, counting 2 for each gap */
    MOST_POINTS = 40,       /* a table cannot break across pages */
    LONGEST_NAME = 48,      /* nor a cell across lines */
    MOST_METHODS = 4
};

/* pdfLaTeX stops at a character that it has no glyph for. XeLaTeX and LuaLaTeX take any. */
static const char PREAMBLE[] = "% Tables from roofline-report. They need \\usepackage{booktabs}.\n"
                               "\\providecommand{\\rooflinechar}[1]{\\ifdefined\\Umathcode#1\\else\\ifcsname "
                               "u8:\\detokenize{#1}\\endcsname#1\\else?\\fi\\fi}\n\n";

/* A row that starts with [ or * would be taken for an argument of the \\ before it, and -- for a dash. */
static const Escape ESCAPES[] = {{'\\', "\\textbackslash{}"},
                                 {'{', "\\{"},
                                 {'}', "\\}"},
                                 {'$', "\\$"},
                                 {'&', "\\&"},
                                 {'#', "\\#"},
                                 {'%', "\\%"},
                                 {'_', "\\_"},
                                 {'~', "\\textasciitilde{}"},
                                 {'^', "\\textasciicircum{}"},
                                 {'<', "\\textless{}"},
                                 {'>', "\\textgreater{}"},
                                 {'|', "\\textbar{}"},
                                 {'"', "{''}"},
                                 {'`', "{`}"},
                                 {'[', "{[}"},
                                 {']', "{]}"},
                                 {'*', "{*}"},
                                 {'\n', " "},
                                 {'\t', " "},
                                 {0, NULL}};

static const char GIGA_ESCAPED[] = "10\\textasciicircum{}9 ";

static void put_text(FILE *out, const char *text) {
    for (text = escaped(text, ESCAPES); *text;) {
        if (after(text, GIGA_ESCAPED)) {
            fputs("$10^9$ ", out);
            text += strlen(GIGA_ESCAPED);
            continue;
        }
        const int bytes = mblen(text, MB_CUR_MAX);
        const bool is_latin_letter = (unsigned char)*text == 0xc3;
        if (bytes > 1 && !is_latin_letter) fprintf(out, "\\rooflinechar{%.*s}", bytes, text);
        else if (bytes > 0) fprintf(out, "%.*s%s", bytes, text, after(text, "--") ? "{}" : "");
        text += bytes > 0 ? bytes : 1;
    }
}

static size_t width_of(const Table *table) {
    const size_t columns = strlen(table->alignment);
    size_t total = 0;
    for (size_t column = 0; column < columns; column++) {
        size_t widest = 0;
        for (size_t i = column; i < table->cells.count; i += columns)
            if (strlen(table->cells.at[i]) > widest) widest = strlen(table->cells.at[i]);
        total += widest + 2;
    }
    return total;
}

/* One that is too wide for a column spans the page. */
static void put_float(FILE *out, const Table *given, const char *caption, const char *label) {
    const Table table = filled_table(given);
    const size_t columns = strlen(table.alignment);
    if (!table.cells.count) return;
    const char *const kind = width_of(&table) > COLUMN_CHARACTERS ? "table*" : "table";
    fprintf(out, "\\begin{%s}\n  \\centering\\small\\setlength{\\tabcolsep}{4pt}\n  \\caption{", kind);
    put_text(out, caption);
    fprintf(out, "}\n  \\label{tab:roofline-%s}\\smallskip\n  \\begin{tabular}{@{}%s@{}}\n    \\toprule\n", label,
            table.alignment);
    for (size_t i = 0; i < table.cells.count; i++) {
        fputs(i % columns ? " & " : "    ", out);
        if (same(table.cells.at[i], "-")) fputs("--", out);
        else put_text(out, table.cells.at[i]);
        if ((i + 1) % columns == 0) fputs(" \\\\\n", out);
        if (i + 1 == columns) fputs("    \\midrule\n", out);
    }
    fprintf(out, "    \\bottomrule\n  \\end{tabular}\n\\end{%s}\n\n", kind);
}

static const char *name_of(const Machine *machine) {
    return text_or(machine->label, text_or(cpu_name(machine), "the machine"));
}

static const char *measured_cell(const Machine *machine, const char *roof, double value) {
    return known(value) ? format("%s%s", figure(value), is_disturbed(&machine->run, roof) ? "*" : "") : NULL;
}

/* A caption must say what qualifies the figures, since the table travels without the report. */
static const char *with_warnings(const char *caption, Machines machines) {
    bool disturbed = false;
    FOR_EACH(const Machine, machine, machines) {
        const char *const whose = machines.count > 1 ? format("%s: ", name_of(machine)) : "";
        disturbed |= machine->run.disturbed.count > 0;
        if (machine->run.failure) caption = format("%s %s%s.", caption, whose, machine->run.failure);
        FOR_EACH(const char *const, warning, machine->warnings) caption = format("%s %s%s", caption, whose, *warning);
    }
    return disturbed ? format("%s * May be too low.", caption) : caption;
}

static void add_figure(Table *table, const char *name, const char *unit, const char *measured, double value,
                       double theory) {
    if (measured || known(theory))
        ADD_CELLS(table, format("%s (%s)", name, unit), measured, figure_cell(theory), percent_cell(value / theory));
}

static void put_one_machine(FILE *out, const Report *report) {
    const Machine *const machine = report->machines.at;
    const Run *const run = &machine->run;
    const int threads = sole_threads(&report->figure);
    const bool whole = !threads || threads == most_threads(run);
    const Roofs roofs = find_roofs(run, (Query){.threads = threads});
    const Row *const read_only = read_only_row(run, threads);
    const char *const peak = peak_name(text_or(sole_precision(&report->figure), main_precision(run)));
    Table table = {"lrrr", {0}};
    ADD_CELLS(&table, "Roof", run->made_by == ORIGIN_TYPED ? "Stated" : "Measured", "Theory", "Share");
    for (size_t i = 0; i < TYPE_COUNT && !roofs.count; i++)
        add_figure(&table, TYPES[i].roof, TYPES[i].unit, NULL, UNKNOWN, theory_for(machine, TYPES[i].roof));
    FOR_EACH(const Roof, roof, roofs) {
        const double theory = whole ? theory_for(machine, roof->name) : UNKNOWN;
        const double held = roof->type ? held_rate(run, roof->row) : roof->value;
        add_figure(&table, roof->name, roof->unit, measured_cell(machine, roof->name, roof->value), roof->value,
                   theory);
        if (held < roof->value)
            add_figure(&table, format("%s, held", roof->name), roof->unit, figure(held), held, theory);
    }
    if (!roofs.count) add_figure(&table, "DRAM", "GB/s", NULL, UNKNOWN, theory_for(machine, "DRAM"));
    if (read_only)
        add_figure(&table, "DRAM, read-only", "GB/s", measured_cell(machine, "DRAM", read_only->gb_per_s), UNKNOWN,
                   UNKNOWN);
    FOR_EACH(const Named, latency, run->latency_ns)
        if (same(latency->name, "DRAM"))
            add_figure(&table, "DRAM latency", "ns", figure_cell(latency->value), UNKNOWN, UNKNOWN);
    add_figure(&table, format("%s ridge", peak), "FLOP/byte",
               figure_cell(roof_value(roofs, peak) / roof_value(roofs, memory_level(run))), UNKNOWN,
               whole ? theory_for(machine, peak) / theory_for(machine, "DRAM") : UNKNOWN);
    const int team = threads ? threads : most_threads(run);
    const char *const caption =
        format("Roofs of %s%s%s.", name_of(machine), team ? ", up to " : "", team ? counted(team, "thread") : "");
    put_float(out, &table, with_warnings(caption, report->machines), "roofs");
}

static void put_side_by_side(FILE *out, const Report *report) {
    const Query query = {.threads = sole_threads(&report->figure)};
    Table table = {format("l%.*s", (int)report->machines.count, "rrrrrrrrrrrrrrrr"), {0}};
    ADD_CELLS(&table, "Roof");
    FOR_EACH(const Machine, machine, report->machines) ADD_CELLS(&table, name_of(machine));
    ADD_CELLS(&table, "Threads");
    FOR_EACH(const Machine, machine, report->machines)
        ADD_CELLS(&table, count_cell(query.threads && most_threads(&machine->run) ? query.threads
                                                                                  : most_threads(&machine->run)));
    FOR_EACH(const Roof, roof, report->comparison.every_roof) {
        ADD_CELLS(&table, format("%s (%s)", roof->name, roof->unit));
        FOR_EACH(const Machine, machine, report->machines)
            ADD_CELLS(&table,
                      measured_cell(machine, roof->name, roof_value(find_roofs(&machine->run, query), roof->name)));
    }
    put_float(out, &table, with_warnings("Roofs of each machine.", report->machines), "roofs");
}

static void put_fleet(FILE *out, const Report *report) {
    size_t failed = 0;
    size_t warned = 0;
    FOR_EACH(const Machine, machine, report->machines) {
        failed += machine->run.failure != NULL;
        warned += machine->warnings.count > 0;
    }
    const char *remarks = failed ? format(" Of all %zu, %zu gave no run.", report->machines.count, failed) : "";
    if (warned) remarks = format("%s The figures of %zu carry warnings, which the report lists.", remarks, warned);
    for (size_t i = 0; i < report->comparison.groups.count; i++) {
        const Group *const group = &report->comparison.groups.at[i];
        Table table = {"lrrr", {0}};
        ADD_CELLS(&table, "Roof", "Median", "Lowest", "Highest");
        FOR_EACH(const Spread, roof, group->roofs)
            ADD_CELLS(&table, format("%s (%s)", roof->name, roof->unit), figure_cell(roof->median),
                      figure_cell(roof->least), figure_cell(roof->most));
        put_float(out, &table,
                  format("Roofs of %s: %s.%s", counted((double)group->count, "node"), group->name, remarks),
                  i ? format("roofs-%zu", i + 1) : "roofs");
    }
}

/* A point with no FLOP has its rate and its roof in bytes. */
static const char *rate_cell(const Point *point, Range gflops, Range gb_per_s) {
    const char *const unit = has_no_flop(point) ? "GB/s" : rate_unit(point->precision);
    const char *const rate = range_text(has_no_flop(point) ? gb_per_s : gflops, figure);
    return !rate || same(unit, "GFLOP/s") ? rate : format("%s %s", rate, unit);
}

static void put_kernels(FILE *out, Machines machines) {
    Table table = {"llrlrrrl", {0}};
    size_t count = 0;
    const char *remark = "";
    ADD_CELLS(&table, "Kernel", "Machine", "FLOP/B", "At", "Rate", "Roof", "Share", "Bound");
    FOR_EACH(const Machine, machine, machines)
        FOR_EACH(const Point, point, machine->points) {
            if ((point->counted.profile && (point->superseded || !point->bound)) || count++ >= MOST_POINTS) continue;
            const char *const whole = terse_name(point);
            const char *const name = format("%.*s%s", LONGEST_NAME, whole, strlen(whole) > LONGEST_NAME ? "..." : "");
            ADD_CELLS(&table, name, machines.count > 1 ? name_of(machine) : NULL, figure_cell(point->flop_per_byte),
                      point->counted.profile ? point->level : NULL,
                      rate_cell(point, RANGE_OF(point, gflops), RANGE_OF(point, gb_per_s_reached)),
                      rate_cell(point, exactly(point->roof_gflops), exactly(point->gb_per_s)),
                      range_text(RANGE_OF(point, share), percent), point->bound);
            if (is_wide(RANGE_OF(point, seconds)))
                remark = " A range holds the rate that the code has when it is not being counted.";
        }
    const char *const which =
        count > MOST_POINTS ? format("The first %d of %zu kernels", MOST_POINTS, count) : "Each kernel";
    put_float(out, &table, format("%s against the roof that binds it, in GFLOP/s.%s", which, remark), "kernels");
}

void write_latex(FILE *out, const Report *report) {
    fputs(PREAMBLE, out);
    if (!is_comparison(report)) put_one_machine(out, report);
    else if (report->comparison.side_by_side) put_side_by_side(out, report);
    else put_fleet(out, report);
    put_kernels(out, report->machines);
    FOR_EACH(const Machine, machine, report->machines) {
        const char *const methods = report->machines.count <= MOST_METHODS ? methods_paragraph(machine) : NULL;
        if (!methods) continue;
        put_text(out, is_comparison(report) ? format("%s: %s", name_of(machine), methods) : methods);
        fputs("\n\n", out);
    }
}
