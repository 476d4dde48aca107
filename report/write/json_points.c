#include "json.h"

static void put_levels(FILE *out, const char *before, const double *bytes) {
    fputs(before, out);
    for (size_t level = 0; level < COUNTED_LEVELS; level++) {
        json_text(out, level ? ", " : "{", COUNTED_LEVEL_NAMES[level]);
        json_number(out, ": ", bytes[level]);
    }
    fputc('}', out);
}

static void put_seconds(FILE *out, double seconds, Range range) {
    json_number(out, ", \"seconds\": ", seconds);
    fputs(", \"seconds_range\": ", out);
    if (!known(range.low)) {
        fputs("null", out);
        return;
    }
    json_number(out, "[", range.low);
    json_number(out, ", ", range.high);
    fputc(']', out);
}

/* A point that the user counted has bytes at its own level alone. */
static void put_bytes(FILE *out, const Point *point) {
    double bytes[COUNTED_LEVELS];
    for (size_t level = 0; level < COUNTED_LEVELS; level++)
        bytes[level] = same(point->level, COUNTED_LEVEL_NAMES[level]) ? point->bytes : point->counted.bytes[level];
    put_levels(out, ", \"bytes\": ", bytes);
}

static double profile_index(const Machine *machine, const Profile *profile) {
    for (size_t i = 0; i < machine->profiles.count; i++)
        if (machine->profiles.at[i] == profile) return (double)i;
    return UNKNOWN;
}

static void put_counted(FILE *out, const Machine *machine, const Point *point) {
    const Counted *const counted = &point->counted;
    json_text(out, ", \"file\": ", counted->file);
    json_number(out, ", \"line\": ", count_or_unknown(counted->line));
    if (!counted->profile) return;
    json_number(out, ",\n    \"profile\": ", profile_index(machine, counted->profile));
    json_text(out, ", \"kind\": ", counted->is_loop ? "loop" : "function");
    json_text(out, ", \"function\": ", counted->function);
    json_number(out, ", \"fma_flops\": ", counted->fma_flops);
    json_number(out, ", \"division_flops\": ", counted->division_flops);
    put_levels(out, ", \"written_bytes\": ", counted->written_bytes);
    json_number(out, ", \"gather_bytes\": ", counted->gather_bytes);
    json_number(out, ", \"line_use\": ", counted->line_use);
    json_number(out, ", \"fault_share\": ", counted->fault_share);
    json_number(out, ", \"samples\": ", counted->samples);
    json_number(out, ", \"large_share\": ", counted->large_share);
    json_number(out, ", \"large_seconds\": ", counted->large_seconds);
    json_text(out, ", \"withheld\": ", counted->withheld);
    fputs(", \"work\": [", out);
    FOR_EACH(const Work, work, counted->work) {
        json_text(out, work == counted->work.at ? "{\"type\": " : ", {\"type\": ", work->type);
        json_number(out, ", \"vector_bits\": ", count_or_unknown(work->bits));
        json_number(out, ", \"flops\": ", work->operations);
        fputc('}', out);
    }
    fputc(']', out);
}

static void put_verdict_on(FILE *out, const Point *point) {
    json_number(out, ", \"roof_gflops\": ", point->roof_gflops);
    json_number(out, ", \"share\": ", point->share);
    json_text(out, ", \"bound\": ", point->bound);
    json_text(out, ", \"judged_by\": ", point->roof_name);
    json_number(out, ", \"most_gain\": ", point->most_gain);
    json_number(out, ", \"ridge\": ", point->ridge);
    json_number(out, ", \"best_seconds\": ", point->best_seconds);
    json_number(out, ", \"seconds_to_save\": ", point->seconds_to_save);
    json_number(out, ", \"rank\": ", count_or_unknown(point->superseded ? 0 : point->rank));
    json_number(out, ", \"program_speedup\": ", point->program_speedup);
    json_text(out, ",\n    \"advice\": ", point->advice);
    json_text(out, ", \"caveat\": ", point->caveat);
}

static void put_sizing(FILE *out, const Point *point) {
    json_number(out, ",\n    \"time_share\": ", point->time_share);
    json_text(out, ", \"series\": ", point->series);
    json_number(out, ", \"series_gain\": ", point->series_gain);
    json_number(out, ", \"planned_speedup\": ", point->planned_speedup);
    json_number(out, ", \"planned_program_speedup\": ", point->planned_program_speedup);
    json_number(out, ", \"units\": ", point->units);
    json_text(out, ", \"unit\": ", point->unit);
    json_number(out, ", \"units_per_second\": ", point->units_per_second);
    json_number(out, ", \"best_units_per_second\": ", point->best_units_per_second);
}

static void put_point(FILE *out, const Machine *machine, const Point *point) {
    json_text(out, "\n  {\"name\": ", point->name);
    json_number(out, ", \"flop_per_byte\": ", point->flop_per_byte);
    json_number(out, ", \"flop_per_byte_least\": ", point->least_flop_per_byte);
    json_number(out, ", \"gflops\": ", point->gflops);
    json_number(out, ", \"gb_per_s\": ", point->gb_per_s_reached);
    put_verdict_on(out, point);
    json_number(out, ",\n    \"flops\": ", point->flops);
    put_bytes(out, point);
    put_seconds(out, point->seconds, point->seconds_range);
    json_number(out, ", \"threads\": ", count_or_unknown(point->threads));
    json_text(out, ", \"precision\": ", point->precision);
    json_text(out, ", \"isa\": ", point->isa);
    json_text(out, ", \"level\": ", point->level);
    json_text(out, ", \"pattern\": ", point->pattern);
    put_counted(out, machine, point);
    put_sizing(out, point);
    fputc('}', out);
}

void json_points(FILE *out, const Machine *machine) {
    fputs(",\n\"profiles\": [", out);
    for (size_t i = 0; i < machine->profiles.count; i++) {
        const Profile *const profile = machine->profiles.at[i];
        json_text(out, i ? ",\n  {\"program\": " : "\n  {\"program\": ", profile->program);
        put_seconds(out, profile->seconds, profile->seconds_range);
        json_number(out, ", \"idle_seconds\": ", profile->idle_seconds);
        json_number(out, ", \"nodes\": ", profile->nodes);
        json_texts(out, ", \"caveats\": [", profile->caveats);
        fputc('}', out);
    }
    fputs("],\n\"points\": [", out);
    for (size_t i = 0; i < machine->points.count; i++) {
        if (i) fputc(',', out);
        put_point(out, machine, &machine->points.at[i]);
    }
    fputc(']', out);
}
