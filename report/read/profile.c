#include "profile.h"

#include "../model/kinds.h"
#include "times.h"

enum { NEWEST_FORMAT = 1, MAX_COLUMNS = 128 };

typedef struct {
    const char *source;
    const Line *line;
    char *headings[MAX_COLUMNS];
    char *cells[MAX_COLUMNS];
    size_t width;
} Sheet;

/* The format's number, or 0 if this is not a profile's first line. */
static int format_of(const char *line) {
    if (!matches(skip_blanks(line), "roofline-profile [0-9]* format [0-9]*")) return 0;
    return leading_count(strrchr(line, ' ') + 1, 0);
}

/* NULL for a column that is absent, and for a cell that is unknown. */
static const char *text_in(const Sheet *sheet, const char *heading) {
    for (size_t i = 0; i < sheet->width; i++)
        if (same(sheet->headings[i], heading)) return same(sheet->cells[i], "-") ? NULL : copied(sheet->cells[i]);
    return NULL;
}

static double number_in(const Sheet *sheet, const char *heading) {
    static const double MOST = 1e30; /* far beyond any count, and safe to multiply */
    const char *const text = text_in(sheet, heading);
    const double value = text ? number(text) : UNKNOWN;
    if (text && !(value >= 0 && value < MOST))
        fail(EXIT_FAILURE, "%s:%zu: the profile's %s, '%s', is not a count", sheet->source, sheet->line->number,
             heading, text);
    return value;
}

static int count_in(const Sheet *sheet, const char *heading, double divisor) {
    return (int)fmin(ceil(known_or(number_in(sheet, heading), 0) / divisor), MAX_THREADS);
}

/* Its columns are named for a type and a width, such as fp64_scalar and bf16_512. */
static void read_work(const Sheet *sheet, Point *point, double nodes) {
    point->flops = 0;
    for (size_t i = 0; i < sheet->width; i++) {
        const char *const heading = sheet->headings[i];
        const size_t length = strcspn(heading, "_");
        const Type *const type = heading[length] ? find_type(format("%.*s", (int)length, heading)) : NULL;
        if (!type) continue;
        const char *const width = heading + length + 1;
        const int bits = same(width, "scalar") ? 0 : leading_count(width, WIDEST_BITS);
        const double operations = number_in(sheet, heading) / nodes;
        if (operations > 0) APPEND(point->counted.work, (Work){type->name, bits, operations});
        point->flops += operations;
    }
}

static void read_counts(const Sheet *sheet, Counted *counted, double nodes) {
    counted->fma_flops = number_in(sheet, "fma_flop") / nodes;
    counted->division_flops = number_in(sheet, "div_flop") / nodes;
    counted->gather_bytes = number_in(sheet, "gather_bytes") / nodes;
    counted->line_use = number_in(sheet, "line_use");
    counted->fault_share = number_in(sheet, "fault_share");
    counted->samples = number_in(sheet, "samples");
    counted->large_share = number_in(sheet, "large_share");
    counted->large_seconds = number_in(sheet, "large_seconds");
    for (size_t level = 0; level < COUNTED_LEVELS; level++) {
        counted->bytes[level] = number_in(sheet, format("bytes_%s", COUNTED_LEVEL_NAMES[level])) / nodes;
        counted->written_bytes[level] = number_in(sheet, format("written_%s", COUNTED_LEVEL_NAMES[level])) / nodes;
    }
}

/* Counting may have added the whole of a function's range to the program's time, or have hidden its upper part. */
static void widen_program(Profile *profile, const Point *function) {
    const Range own = function->seconds_range;
    if (!is_wide(own) || !known(function->seconds + profile->seconds)) return;
    Range *const whole = &profile->seconds_range;
    if (!known(whole->low)) *whole = exactly(profile->seconds);
    whole->low = fmax(whole->low - (own.high - own.low), 0);
    whole->high += own.high - function->seconds;
}

static void read_row(const Sheet *sheet, Profile *profile, Machine *machine) {
    const char *const kind = text_in(sheet, "kind");
    if (!matches(kind, "function|loop")) return;
    Point *const point = add_point(machine, text_or(text_in(sheet, "name"), "-"));
    const double seconds = number_in(sheet, "seconds");
    point->seconds = seconds > 0 ? seconds : UNKNOWN;
    point->seconds_range = (Range){number_in(sheet, "least_seconds"), number_in(sheet, "most_seconds")};
    point->time_share = known(point->seconds / profile->seconds) ? fmin(point->seconds / profile->seconds, 1) : UNKNOWN;
    point->threads = count_in(sheet, "threads", profile->nodes);
    Counted *const counted = &point->counted;
    counted->profile = profile;
    counted->is_loop = same(kind, "loop");
    counted->function = text_in(sheet, "function");
    counted->file = text_in(sheet, "file");
    counted->line = count_in(sheet, "line", 1);
    counted->withheld = text_in(sheet, "withheld");
    read_counts(sheet, counted, profile->nodes);
    read_work(sheet, point, profile->nodes);
    if (!known(counted->bytes[0]) && !counted->work.count) point->flops = UNKNOWN; /* it was not counted at all */
    const char *const fault = fault_in_times(point);
    if (fault) fail(EXIT_FAILURE, "%s:%zu: %s", sheet->source, sheet->line->number, fault);
    if (!counted->is_loop) widen_program(profile, point);
}

/* Returns the number of rows that the fact announces, or -1 for any other fact. */
static int read_fact(const char *text, Profile *profile) {
    const char *const colon = strstr(text, ": ");
    if (!colon) return -1;
    const char *const value = copied(colon + 2);
    if (after(text, "program: ")) profile->program = value;
    if (after(text, "seconds: ")) profile->seconds = number(value);
    if (after(text, "idle-seconds: ")) profile->idle_seconds = number(value);
    if (after(text, "nodes: ")) profile->nodes = (int)fmax(leading_count(value, 1), 1);
    if (after(text, "caveat: ")) APPEND(profile->caveats, value);
    return after(text, "rows: ") ? leading_count(value, -1) : -1;
}

static Line *next_line(Line *line, const Line *end, const char *source) {
    line++;
    while (line < end && !*line->text) line++;
    if (line == end || format_of(line->text))
        fail(EXIT_FAILURE, "%s:%zu: the profile is cut short", source, line[-1].number);
    return line;
}

static size_t split_cells(const Line *line, char **cells) {
    return split_at(copied(line->text), '\t', cells, MAX_COLUMNS);
}

/* Returns its last line. */
static Line *read_one(Line *line, const Line *end, Machine *machine) {
    const char *const source = machine->source;
    if (format_of(line->text) > NEWEST_FORMAT)
        fail(EXIT_FAILURE, "%s:%zu: this profile's format is newer than this program: upgrade it", source,
             line->number);
    Profile *const profile = allocate(sizeof *profile);
    *profile = (Profile){.seconds = UNKNOWN, .seconds_range = NO_RANGE, .idle_seconds = UNKNOWN, .nodes = 1};
    int rows = -1;
    while (rows < 0) {
        line = next_line(line, end, source);
        rows = read_fact(skip_blanks(line->text), profile);
    }
    line = next_line(line, end, source);
    Sheet sheet = {.source = source};
    sheet.width = split_cells(line, sheet.headings);
    if (sheet.width < 2 || sheet.width > MAX_COLUMNS)
        fail(EXIT_FAILURE, "%s:%zu: the profile's tabs are lost, as in pasting: give the file itself", source,
             line->number);
    for (; rows; rows--) {
        line = next_line(line, end, source);
        sheet.line = line;
        if (split_cells(line, sheet.cells) != sheet.width)
            fail(EXIT_FAILURE, "%s:%zu: the profile is cut short or altered: a row needs %zu cells", source,
                 line->number, sheet.width);
        read_row(&sheet, profile, machine);
    }
    APPEND(machine->profiles, profile);
    return line;
}

bool read_profile(Lines lines, Machine *machine) {
    bool found = false;
    FOR_EACH(Line, line, lines) {
        if (!format_of(line->text)) continue;
        const Line *const last = read_one(line, lines.at + lines.count, machine);
        for (Line *taken = line; taken <= last; taken++) take_line(taken);
        found = true;
    }
    return found;
}
