/* The user's points: where each sits, and what to do about it. */
#include "writers.h"

/* A profile has a long tail. JSON and CSV have all of it. */
enum { TICKET_FUNCTIONS = 6, TICKET_ADVICE = 3, PAGE_FUNCTIONS = 30 };

typedef LIST(const Point *) Listing;

const char *name_cell(const Document *document, const Point *point) {
    return document->plain ? terse_name(point) : brief_name(point);
}

const char *range_cell(const Document *document, Range range, Wording *wording) {
    return document->plain ? narrow_range_text(range, wording) : range_text(range, wording);
}

const char *gain_cell(double gain) { return known(gain) ? format(gain < 10 ? "%.2fx" : "%.0fx", gain) : NULL; }
const char *duration_cell(double seconds) { return known(seconds) ? duration(seconds) : NULL; }

static bool is_range(const Point *point) { return point->least_flop_per_byte < point->flop_per_byte; }

static const char *intensity_cell(const Point *point) {
    if (is_range(point)) return format("%s to %s", figure(point->least_flop_per_byte), figure(point->flop_per_byte));
    return figure_cell(point->flop_per_byte);
}

/* A point with no FLOP has its rate and its roof in bytes. */
static const char *rate_cell(const Point *point, double gflops, double gb_per_s) {
    if (!has_no_flop(point)) return figure_cell(gflops);
    return known(gb_per_s) ? format("%s GB/s", figure(gb_per_s)) : NULL;
}

static const char *units_cell(const Point *point, double rate) {
    return known(rate) ? format("%s %s/s", figure(rate), unit_of_work(point)) : NULL;
}

static const char *place_cell(const Point *point) {
    const Counted *const counted = &point->counted;
    return counted->file && counted->line ? format("%s:%d", counted->file, counted->line) : counted->file;
}

static const char *advice_for(const Document *document, const Point *point) {
    const double low_roof = fmin(point->peak_gflops, point->gb_per_s * point->least_flop_per_byte);
    const char *advice = format("%s: %s", name_cell(document, point), point->advice);
    if (point->caveat) advice = format("%s %s", advice, point->caveat);
    if (!is_range(point) || !(low_roof < point->roof_gflops)) return advice;
    if (!known(point->gflops)) return format("%s With the larger byte count, %s GFLOP/s.", advice, figure(low_roof));
    return format("%s With the larger byte count it reaches %s of a roof of %s GFLOP/s.", advice,
                  percent(point->gflops / low_roof), figure(low_roof));
}

static Strings advice_on(const Document *document, Listing listing, size_t most) {
    Strings items = {0};
    for (size_t i = 0; i < listing.count && i < most && (!document->most_advice || i < document->most_advice); i++)
        APPEND(items, advice_for(document, listing.at[i]));
    return items;
}

/* By rank, with the steps of a series in their order, and then those that have no time. */
static int in_listed_order(const void *a, const void *b) {
    const Point *const x = *(const Point *const *)a;
    const Point *const y = *(const Point *const *)b;
    if (!x->rank != !y->rank) return x->rank ? -1 : 1;
    return x->rank != y->rank ? x->rank - y->rank : (x > y) - (x < y);
}

static Listing list_points(Points points, bool of_profile) {
    Listing listing = {0};
    FOR_EACH(const Point, point, points)
        if (of_profile ? point->counted.profile && !point->superseded : !point->counted.profile) APPEND(listing, point);
    if (listing.count) qsort(listing.at, listing.count, sizeof *listing.at, in_listed_order);
    return listing;
}

/* A ticket has no headings, so there a line says which of several machines is meant. */
static void put_title(Document *document, const char *title, const char *label) {
    put_heading(document, 2, label ? format("%s on %s", title, label) : title);
    if (label && document->plain) put_paragraph(document, format("On %s:", label));
}

/* ---- Points that the user counted ---- */

static void put_ticket_table(Document *document, Listing listing) {
    Table table = {"lrrrrlrrr", {0}};
    ADD_CELLS(&table, "Kernel", "FLOP/B", "GFLOP/s", "Roof", "Share", "Bound", "Gain", "To save", "Program");
    for (size_t i = 0; i < listing.count; i++) {
        const Point *const point = listing.at[i];
        ADD_CELLS(&table, point->name, intensity_cell(point), rate_cell(point, point->gflops, point->gb_per_s_reached),
                  point->bound ? rate_cell(point, point->roof_gflops, point->gb_per_s) : NULL,
                  percent_cell(point->share), point->bound, gain_cell(point->most_gain),
                  duration_cell(point->seconds_to_save), gain_cell(point->program_speedup));
    }
    put_table(document, &table);
}

static void put_page_table(Document *document, Listing listing) {
    Table table = {"lrrrlrlrrrrrrrr", {0}};
    bool timed = false;
    ADD_CELLS(&table, "Kernel", "FLOP/byte", "GFLOP/s", "Roof", "Judged by", "Share", "Bound", "Most to gain", "Ridge",
              "Time", "Best time", "To save", "Work", "Most work", "Whole program");
    for (size_t i = 0; i < listing.count; i++) {
        const Point *const point = listing.at[i];
        timed |= known(point->most_gain);
        ADD_CELLS(&table, point->name, intensity_cell(point), rate_cell(point, point->gflops, point->gb_per_s_reached),
                  point->bound ? rate_cell(point, point->roof_gflops, point->gb_per_s) : NULL, point->roof_name,
                  percent_cell(point->share), point->bound, gain_cell(point->most_gain), figure_cell(point->ridge),
                  duration_cell(point->seconds), duration_cell(point->best_seconds),
                  duration_cell(point->seconds_to_save), units_cell(point, point->units_per_second),
                  units_cell(point, point->best_units_per_second), gain_cell(point->program_speedup));
    }
    put_table(document, &table);
    put_paragraph(document, format("%sA kernel leaves the memory roof at its ridge, in FLOP/byte.",
                                   timed ? "The gain is the most that tuning can give at this intensity. " : ""));
}

/* Where two steps do different amounts of work, their times and their rates tell different stories: give both. */
static const char *describe_gain(const Point *step, const Point *earlier) {
    static const double ALIKE_WITHIN = 0.05;
    const double gain = surest_ratio(gain_over(step, earlier));
    const double in_rate = step->gflops / earlier->gflops;
    if (!(fabs(in_rate / gain - 1) > ALIKE_WITHIN)) return text_or(gain_cell(gain), "an unknown gain");
    const bool by_units = known(step->units_per_second / earlier->units_per_second);
    return format("%s in %s (%s in GFLOP/s)", gain_cell(gain), by_units ? unit_of_work(step) : "time",
                  gain_cell(in_rate));
}

/* "Series smooth: 2.00x with fused, then 1.50x with blocked; 3.00x in all." */
static const char *describe_series(Listing listing, const Point *last) {
    Listing steps = {0};
    for (size_t i = 0; i < listing.count; i++)
        if (same(listing.at[i]->series, last->series)) APPEND(steps, listing.at[i]);
    const char *gains = NULL;
    for (size_t i = 1; i < steps.count && i < PAGE_FUNCTIONS; i++)
        gains = joined(gains, ", then ",
                       format("%s with %s", describe_gain(steps.at[i], steps.at[i - 1]), steps.at[i]->name));
    if (steps.count > 2) gains = format("%s; %s in all", gains, describe_gain(last, steps.at[0]));
    return format("Series %s: %s.", last->series, text_or(gains, "one step"));
}

static void add_plans(Strings *items, Listing listing) {
    double shares = 0;
    double saved = 0;
    size_t count = 0;
    for (size_t i = 0; i < listing.count; i++) {
        const Point *const point = listing.at[i];
        if (!known(point->planned_program_speedup)) continue;
        APPEND(*items, format("Planned: %s %.3gx faster makes the program %s faster.", point->name,
                              point->planned_speedup, gain_cell(point->planned_program_speedup)));
        if (point->superseded) continue;
        shares += point->time_share;
        saved += 1 - 1 / point->planned_program_speedup;
        count++;
    }
    static const double ROUNDING = 1e-9;
    if (count > 1 && shares <= 1 + ROUNDING)
        APPEND(*items, format("All the plans together make it %s faster.", gain_cell(1 / (1 - saved))));
}

static void put_stated(Document *document, Listing listing, const char *label) {
    if (!listing.count) return;
    Strings items = advice_on(document, listing, listing.count);
    if (items.count < listing.count) APPEND(items, "--format markdown has advice on the rest.");
    for (size_t i = 0; i < listing.count; i++)
        if (!listing.at[i]->superseded && known(listing.at[i]->series_gain))
            APPEND(items, describe_series(listing, listing.at[i]));
    add_plans(&items, listing);
    put_title(document, "Your code", label);
    if (document->plain) put_ticket_table(document, listing);
    else put_page_table(document, listing);
    put_list(document, items);
}

/* ---- Points that the profiler counted ---- */

static const char TICKET_ON_RANGES[] = "A range holds the native time, which counting may have changed.";
static const char PAGE_ON_RANGES[] =
    "Where counting may have changed a time by over 10%, a range holds the native time, and the rank is by what is "
    "sure to be saved. Profiling with --same-work gives native times.";

static const char *short_roof(const Point *point) {
    if (!point->bound) return NULL;
    if (is_memory_bound(point)) return point->level;
    return point->isa && strstr(point->roof_name, point->isa) ? point->isa : point->bound;
}

static const char *short_roofs(const Point *point) {
    if (!point->calls) return short_roof(point);
    const char *const large = short_roof(&point->calls[LARGE_CALLS]);
    const char *const others = short_roof(&point->calls[OTHER_CALLS]);
    return same(large, others) ? large : joined(large, "+", others);
}

static void put_ranking(Document *document, Listing listing) {
    const char *const grain = listing.at[0]->counted.is_loop ? "Loop" : "Function";
    const bool plain = document->plain;
    Table table = {"llrrrrllrrr", {0}};
    bool has_ranges = false;
    ADD_CELLS(&table, grain, "Where", "Time", plain ? "Thr" : "Threads", "GFLOP/s", plain ? "FLOP/B" : "FLOP/byte",
              "Precision", plain ? "Roof" : "Roof that binds", "Share", "To save", "Whole program");
    for (size_t i = 0; i < listing.count; i++) {
        const Point *const point = listing.at[i];
        ADD_CELLS(&table, name_cell(document, point), plain ? NULL : place_cell(point),
                  range_cell(document, RANGE_OF(point, seconds), duration), count_cell(point->threads),
                  has_no_flop(point) ? "0" : range_cell(document, RANGE_OF(point, gflops), figure),
                  plain ? NULL : figure_cell(point->flop_per_byte),
                  plain || !point->precision
                      ? NULL
                      : trim(format("%s %s", peak_name(point->precision), text_or(point->isa, ""))),
                  plain ? short_roofs(point) : point->roof_name, range_cell(document, RANGE_OF(point, share), percent),
                  range_cell(document, RANGE_OF(point, seconds_to_save), duration),
                  plain ? NULL : range_text(RANGE_OF(point, program_speedup), gain_cell));
        has_ranges |= is_wide(RANGE_OF(point, seconds));
    }
    put_table(document, &table);
    if (has_ranges) put_paragraph(document, plain ? TICKET_ON_RANGES : PAGE_ON_RANGES);
}

static const char *giga_cell(double count) { return figure_cell(count / GIGA); }

static void put_counts(Document *document, Listing listing) {
    Table table = {"lrrrrrrr", {0}};
    ADD_CELLS(&table, "Counts", "GFLOP", "In FMAs", "L1, GB", "L2, GB", "L3, GB", "DRAM, GB", "Use of each line");
    for (size_t i = 0; i < listing.count; i++) {
        const Point *const point = listing.at[i];
        ADD_CELLS(&table, brief_name(point), giga_cell(point->flops),
                  percent_cell(point->counted.fma_flops / point->flops));
        for (size_t level = 0; level < COUNTED_LEVELS; level++)
            ADD_CELLS(&table, giga_cell(point->counted.bytes[level]));
        ADD_CELLS(&table, percent_cell(point->counted.line_use));
    }
    put_table(document, &table);
    put_paragraph(document,
                  "FLOP and L1 bytes are counted. Bytes beyond L1 come from a model of the caches, and include "
                  "write-allocate traffic. Each roof is for the code's own threads, precision and width.");
}

static const char *describe_profile(const Profile *profile, size_t shown, size_t count) {
    const char *text = format("%s ran for %s", text_or(profile->program, "The program"), duration(profile->seconds));
    if (profile->nodes > 1) text = format("%s on %d nodes, of which these are one's share", text, profile->nodes);
    static const double WORTH_SAYING = 0.1;
    if (profile->idle_seconds > WORTH_SAYING * profile->seconds)
        text = format("%s; its threads waited for %s", text, duration(profile->idle_seconds));
    if (!count) return format("%s. None of it could be listed.", text);
    return format("%s. By the time to save%s:", text, shown < count ? format(", %zu of %zu", shown, count) : "");
}

static bool says_nothing(const Point *point) {
    static const double LEAST_TIME_SHARE = 0.01;
    return !point->bound && point->time_share < LEAST_TIME_SHARE;
}

static void put_profile(Document *document, const Machine *machine, const char *label) {
    if (!machine->profiles.count) return;
    const Profile *const profile = machine->profiles.at[machine->profiles.count - 1];
    Listing listing = list_points(machine->points, true);
    const size_t count = listing.count;
    const size_t most = document->plain ? TICKET_FUNCTIONS : PAGE_FUNCTIONS;
    if (listing.count > most) listing.count = most;
    while (listing.count > 1 && says_nothing(listing.at[listing.count - 1])) listing.count--;
    put_title(document, "Your program", label);
    put_list(document, profile->caveats);
    put_paragraph(document, describe_profile(profile, listing.count, count));
    if (!count) return;
    put_ranking(document, listing);
    put_list(document, advice_on(document, listing, document->plain ? TICKET_ADVICE : listing.count));
    if (!document->plain) put_counts(document, listing);
}

static void put_both_kinds(Document *document, const Machine *machine, const char *label) {
    put_profile(document, machine, label);
    put_stated(document, list_points(machine->points, false), label);
}

void put_points(Document *document, const Machine *machine) { put_both_kinds(document, machine, NULL); }
void put_points_of(Document *document, const Machine *machine) { put_both_kinds(document, machine, machine->label); }
