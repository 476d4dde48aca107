#include "profile.h"

enum { FORMAT = 1, TIME_DECIMALS = 6, SHARE_DECIMALS = 4 };

static const char *const TYPE_NAMES[COUNT_TYPES] = {
    [COUNT_FP64] = "fp64", [COUNT_FP32] = "fp32", [COUNT_FP16] = "fp16", [COUNT_BF16] = "bf16", [COUNT_INT8] = "int8"};
static const char *const WIDTH_NAMES[COUNT_WIDTHS] = {
    [COUNT_SCALAR] = "scalar", [COUNT_128] = "128", [COUNT_256] = "256", [COUNT_512] = "512", [COUNT_TILE] = "tile"};

typedef struct {
    const char *name;
    size_t field;
} Column;
typedef LIST(Column) Columns;

static const Column COMMON_COLUMNS[] = {
    {"fma_flop", WORK_FMA_FLOP},
    {"div_flop", WORK_DIV_FLOP},
    {"bytes_L1", WORK_L1_BYTES},
    {"bytes_L2", WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L2},
    {"bytes_L3", WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L3},
    {"bytes_DRAM", WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_DRAM},
    {"written_L1", WORK_L1_WRITTEN},
    {"written_L2", WORK_TRAFFIC + TRAFFIC_WRITTEN + COUNT_L2},
    {"written_L3", WORK_TRAFFIC + TRAFFIC_WRITTEN + COUNT_L3},
    {"written_DRAM", WORK_TRAFFIC + TRAFFIC_WRITTEN + COUNT_DRAM},
    {"gather_bytes", WORK_GATHER_BYTES},
};

static bool any_has(const Profile *profile, size_t field) {
    FOR_EACH(const Result, result, profile->functions)
        if (result->work.at[field] > 0) return true;
    FOR_EACH(const Result, result, profile->loops)
        if (result->work.at[field] > 0) return true;
    return profile->rest.work.at[field] > 0;
}

/* The first is always there, so that FLOP that are unknown are never read as none. */
static Columns choose_columns(const Profile *profile) {
    Columns columns = {0};
    for (size_t i = 0; i < (size_t)COUNT_TYPES * COUNT_WIDTHS; i++) {
        const char *const name = format("%s_%s", TYPE_NAMES[i / COUNT_WIDTHS], WIDTH_NAMES[i % COUNT_WIDTHS]);
        if (i == 0 || any_has(profile, WORK_FLOP + i)) APPEND(columns, (Column){name, WORK_FLOP + i});
    }
    for (size_t i = 0; i < COUNT(COMMON_COLUMNS); i++) APPEND(columns, COMMON_COLUMNS[i]);
    return columns;
}

static void put_number(FILE *out, int decimals, double value) {
    if (known(value)) fprintf(out, "\t%.*f", decimals, value);
    else fputs("\t-", out);
}

static void put_range(FILE *out, const Estimate *time) {
    put_number(out, TIME_DECIMALS, time->least_seconds);
    put_number(out, TIME_DECIMALS, time->most_seconds);
}

static Source source_of(const Row *row) {
    if (!row || !row->address) return (Source){NULL, 0};
    return row->function ? source_at(row->module, row->address) : source_of_function(row->module, row->address);
}

static const char *name_of_function(const Profile *profile, const Row *loop) {
    if (!loop || !loop->function) return "-";
    FOR_EACH(const Result, result, profile->functions)
        if (result->row == loop->function) return result->name;
    return loop->function->name;
}

static void put_row(FILE *out, const Profile *profile, Columns columns, const char *kind, const Result *result) {
    const Source source = source_of(result->row);
    const Work *const work = &result->work;
    fprintf(out, "%s\t%s\t%s\t%s", kind, result->name, name_of_function(profile, result->row),
            text_or(source.file, "-"));
    put_number(out, 0, source.file ? source.line : UNKNOWN);
    const Timing *const timing = &result->time.timing;
    put_number(out, TIME_DECIMALS, timing->seconds);
    fprintf(out, "\t%zu\t%d", timing->samples, timing->threads);
    FOR_EACH(const Column, column, columns) put_number(out, 0, work->at[column->field]);
    const double fetched = work->at[WORK_FETCHED_BYTES];
    put_number(out, 3, fetched > 0 ? fmin(work->at[WORK_USED_BYTES] / fetched, 1) : UNKNOWN);
    put_number(out, 2, timing->cpu_seconds > 0 ? fmin(timing->fault_seconds / timing->cpu_seconds, 1) : UNKNOWN);
    put_range(out, &result->time);
    put_number(out, SHARE_DECIMALS, result->large.work);
    put_number(out, TIME_DECIMALS, result->large.time * timing->seconds);
    if (profile->timed_run == NATIVE_RUN) {
        put_number(out, TIME_DECIMALS, result->counted_time.timing.seconds);
        put_range(out, &result->counted_time);
    }
    fprintf(out, "\t%s\t%s\n", known(work->at[WORK_L1_BYTES]) ? "exact" : "-", text_or(result->withheld, "-"));
}

static void put_facts(FILE *out, const Profile *profile) {
    fprintf(out, PROFILE_VERSION_LINE " format %d\n", FORMAT);
    fprintf(out, "program: %s\n", profile->program);
    fprintf(out, "seconds: %.4f\n", profile->seconds);
    fprintf(out, "idle-seconds: %.4f\n", profile->idle_seconds);
    fprintf(out, "system-seconds: %.4f\n", profile->system_seconds);
    fprintf(out, "threads: %d\n", profile->threads);
    fprintf(out, "processes: %d\n", profile->processes);
    fprintf(out, "nodes: %d\n", profile->nodes);
    fprintf(out, "exit-status: %d\n", profile->status);
    fprintf(out, "counted-run-seconds: %.4f\n", profile->counted_run_seconds);
    FOR_EACH(const char *, caveat, profile->caveats) fprintf(out, "caveat: %s\n", *caveat);
    fprintf(out, "rows: %zu\n", profile->functions.count + profile->loops.count + 1);
}

void write_profile(FILE *out, const Profile *profile) {
    const Columns columns = choose_columns(profile);
    put_facts(out, profile);
    fputs("kind\tname\tfunction\tfile\tline\tseconds\tsamples\tthreads", out);
    FOR_EACH(const Column, column, columns) fprintf(out, "\t%s", column->name);
    fputs("\tline_use\tfault_share\tleast_seconds\tmost_seconds\tlarge_share\tlarge_seconds", out);
    if (profile->timed_run == NATIVE_RUN) fputs("\tcounted_seconds\tcounted_least\tcounted_most", out);
    fputs("\tcounts\twithheld\n", out);
    FOR_EACH(const Result, result, profile->functions) put_row(out, profile, columns, "function", result);
    FOR_EACH(const Result, result, profile->loops) put_row(out, profile, columns, "loop", result);
    put_row(out, profile, columns, "rest", &profile->rest);
}
