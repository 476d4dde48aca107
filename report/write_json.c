/* JSON, in which `empirical` and `spec` have the shape of ERT's roofline.json. */
#include "theory.h"
#include "writers.h"

/* `before` is the punctuation and key that lead up to the value. */
static void put_text(FILE *out, const char *before, const char *text) {
    fputs(before, out);
    fputs(text ? "\"" : "null", out);
    for (const char *c = text; c && *c; c++) {
        if ((unsigned char)*c < ' ') fprintf(out, "\\u%04x", (unsigned)*c);
        else if (*c == '"' || *c == '\\') fprintf(out, "\\%c", *c);
        else fputc(*c, out);
    }
    if (text) fputc('"', out);
}

static void put_number(FILE *out, const char *before, double value) {
    fputs(before, out);
    if (!known(value)) fputs("null", out);
    else if (value == floor(value) && fabs(value) < 1e15) fprintf(out, "%lld", (long long)value);
    else fprintf(out, "%.10g", value);
}

static void put_texts(FILE *out, const char *before, Strings texts) {
    fputs(before, out);
    for (size_t i = 0; i < texts.count; i++) put_text(out, i ? ",\n  " : "\n  ", texts.at[i]);
    fputc(']', out);
}

static void put_pairs(FILE *out, const char *before, NamedList pairs, int threads) {
    fprintf(out, "%s{\"data\": [", before);
    for (size_t i = 0; i < pairs.count; i++) {
        put_text(out, i ? ", [" : "[", pairs.at[i].name);
        put_number(out, ", ", pairs.at[i].value);
        fputc(']', out);
    }
    fprintf(out, threads ? "], \"metadata\": {\"OPENMP_THREADS\": %d}}" : "], \"metadata\": {}}", threads);
}

static void put_roofs(FILE *out, const Machine *machine) {
    const Roofs roofs = find_roofs(&machine->run, (Query){0});
    NamedList measured[2] = {0}, spec[2] = {0};
    int threads[2] = {0};
    FOR_EACH(const Roof, roof, roofs) {
        const bool memory = same(roof->unit, "GB/s");
        APPEND(measured[memory], (Named){memory ? roof->name : format("%s GFLOPs", roof->name), roof->value});
        if (memory || !threads[0]) threads[memory] = roof->row->threads;
    }
    static const char *const kinds[] = {"FP64", "FP32"};
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (known(theory_for(machine, kinds[i])))
            APPEND(spec[0], (Named){format("%s GFLOPs", kinds[i]), theory_for(machine, kinds[i])});
    FOR_EACH(const Named, level, machine->spec_gb_per_s)
        if (!same(level->name, "DRAM")) APPEND(spec[1], *level);
    if (known(theory_for(machine, "DRAM"))) APPEND(spec[1], (Named){"DRAM", theory_for(machine, "DRAM")});
    put_pairs(out, ",\n\"empirical\": {\"metadata\": {},\n  \"gflops\": ", measured[0], threads[0]);
    put_pairs(out, ",\n  \"gbytes\": ", measured[1], threads[1]);
    put_pairs(out, "},\n\"spec\": {\n  \"gflops\": ", spec[0], 0);
    put_pairs(out, ",\n  \"gbytes\": ", spec[1], 0);
    put_number(out, "},\n\"ridge\": ", ridge_of(&machine->run));
}

static void put_theory_object(FILE *out, const Machine *machine) {
    const ComputeTheory *const compute = &machine->compute;
    const MemoryTheory *const memory = &machine->memory;
    put_number(out, ",\n\"theory\": {\"cores\": ", compute->cores);
    put_number(out, ", \"fp64_per_cycle\": ", compute->fp64_per_cycle);
    put_number(out, ", \"fp32_per_cycle\": ", compute->fp32_per_cycle);
    put_number(out, ",\n  \"fp64_gflops\": ", compute->fp64_gflops);
    put_number(out, ", \"fp32_gflops\": ", compute->fp32_gflops);
    put_text(out, ", \"clock\": ", compute->clock < CLOCKS ? CLOCK_NAMES[compute->clock] : NULL);
    put_number(out, ",\n  \"channels\": ", memory->channels);
    put_number(out, ", \"mt_per_s\": ", memory->mt_per_s);
    put_number(out, ", \"gb_per_s\": ", memory->gb_per_s);
    put_number(out, ", \"gb_per_s_if_full\": ", memory->gb_per_s_if_full);
    put_number(out, ",\n  \"gb_per_s_least\": ", memory->least_gb_per_s);
    put_number(out, ", \"gb_per_s_most\": ", memory->most_gb_per_s);
    put_number(out, ", \"bytes_per_flop\": ", 1 / theoretical_ridge(machine));
    put_number(out, ", \"ridge\": ", theoretical_ridge(machine));
    fputc('}', out);
}

static void put_row(FILE *out, const Row *row) {
    put_text(out, "\n  {\"section\": ", row->section);
    put_text(out, ", \"kernel\": ", row->kernel);
    put_text(out, ", \"type\": ", row->type);
    put_text(out, ", \"isa\": ", row->isa);
    put_text(out, ", \"level\": ", row->level);
    put_text(out, ", \"cores\": ", row->cores);
    put_number(out, ", \"threads\": ", row->threads ? row->threads : UNKNOWN);
    put_number(out, ", \"bytes\": ", row->bytes);
    put_number(out, ", \"flop_per_byte\": ", row->flop_per_byte);
    put_number(out, ", \"gflops\": ", row->gflops);
    put_number(out, ", \"gb_per_s\": ", row->gb_per_s);
    put_number(out, ", \"median\": ", row->median);
    put_number(out, ", \"ghz\": ", row->ghz);
}

static void put_point(FILE *out, const Point *point) {
    put_text(out, "\n  {\"name\": ", point->name);
    put_number(out, ", \"flop_per_byte\": ", point->flop_per_byte);
    put_number(out, ", \"flop_per_byte_least\": ", point->least_flop_per_byte);
    put_number(out, ", \"gflops\": ", point->gflops);
    put_number(out, ", \"roof_gflops\": ", point->roof_gflops);
    put_number(out, ", \"share\": ", point->share);
    put_text(out, ", \"bound\": ", point->bound);
    put_number(out, ", \"most_gain\": ", point->most_gain);
    put_number(out, ", \"ridge\": ", point->ridge);
    put_number(out, ", \"program_speedup\": ", point->program_speedup);
    put_text(out, ", \"advice\": ", point->advice);
    put_text(out, ", \"caveat\": ", point->caveat);
}

static void put_object(FILE *out, const Machine *machine) {
    put_text(out, "{\"label\": ", machine->label);
    put_text(out, ", \"cpu\": ", cpu_name(machine));
    put_roofs(out, machine);
    put_theory_object(out, machine);
    put_texts(out, ",\n\"findings\": [", machine->findings);
    put_texts(out, ",\n\"notes\": [", machine->run.notes);
    fputs(",\n\"points\": [", out);
    for (size_t i = 0; i < machine->points.count; i++)
        put_point(out, &machine->points.at[i]), fputs(i + 1 < machine->points.count ? "}," : "}", out);
    fputs("],\n\"rows\": [", out);
    for (size_t i = 0; i < machine->run.rows.count; i++)
        put_row(out, &machine->run.rows.at[i]), fputs(i + 1 < machine->run.rows.count ? "}," : "}", out);
    fputs("]}", out);
}

void write_json(FILE *out, const Report *report) {
    const bool several = report->machines.count > 1;
    if (several) fputs("{\"runs\": [\n", out);
    for (size_t i = 0; i < report->machines.count; i++)
        fputs(i ? ",\n" : "", out), put_object(out, &report->machines.at[i]);
    if (several) fputs("],\n\"outliers\": [", out);
    FOR_EACH(const Outlier, outlier, report->comparison.outliers) {
        put_text(out, outlier == report->comparison.outliers.at ? "\n  {\"label\": " : ",\n  {\"label\": ",
                 outlier->machine->label);
        put_text(out, ", \"roof\": ", outlier->roof->name);
        put_number(out, ", \"share_of_median\": ", outlier->share);
        fputc('}', out);
    }
    fputs(several ? "]}\n" : "\n", out);
}
