/* The user's points on a roofline chart. */
#include "lettering.h"
#include "roofline.h"

/* In ems. The marker of the longest time has the largest, and the others an area in proportion, down to the least. */
static const Range TIMED_RADII = {0.17, 0.8};
static const double NARROW_RADIUS = 0.6;
static const double EARLIER_INK = 0.15;
static const double WIDEST_NAME = 24;
static const double CLOUD_SCALE = 0.5;
enum { CLOUD_POINTS = 300 }; /* more are a cloud, with small markers and few names */
enum { MOST_LINES = 200 };   /* of each kind that runs from or between points */

typedef struct {
    Chart *chart;
    Entries entries;
    const Point *top;
    Range seconds;
    bool several_sets;
    double scale; /* of the markers */
    size_t names_left;
    size_t lines_left;
} Drawer;

static bool is_timed(const Point *point) { return known(point->gflops); }

/* Of the earlier of two profiles. Its name stands at the later point only. */
static bool is_before(const Point *point) { return point->superseded && point->counted.profile; }

/* A point with no timing is drawn at its bound. One with no bytes has a rate alone, and an UNKNOWN x. */
static Spot spot_of(const Point *point) {
    return (Spot){known_or(point->flop_per_byte, UNKNOWN), known_or(point->gflops, point->roof_gflops)};
}

static bool has_marker(const Point *point) { return spot_of(point).x > 0 && spot_of(point).y > 0; }
static bool has_rate_alone(const Point *point) { return !known(spot_of(point).x) && spot_of(point).y > 0; }
static bool has_bar(const Point *point) { return has_marker(point) && is_wide(RANGE_OF(point, gflops)); }

/* The function with most to gain also shows its intensity against each level's traffic. NULL if there is none. */
static const Point *top_function(const Chart *chart, Entries entries) {
    const Point *top = NULL;
    FOR_EACH(const Entry, entry, entries) {
        const Point *const point = entry->point;
        if (!point->counted.profile || !point->rank || point->superseded || !has_marker(point) || is_slight(point))
            continue;
        if (!top || point->rank < top->rank) top = point;
    }
    return is_kept(chart->figure, "dots") ? top : NULL;
}

/* A function that almost never goes to a level would stretch the chart by decades for that level's dot. */
static double dot_at(const Point *point, size_t level) {
    const double farthest = 1000;
    const double intensity = flop_per_byte_at(point, level);
    return intensity > 0 && intensity < farthest * point->flop_per_byte ? intensity : UNKNOWN;
}

void include_points(View *view, const Chart *chart, Entries entries) {
    FOR_EACH(const Entry, entry, entries) {
        const Point *const point = entry->point;
        if (is_slight(point) || !(has_marker(point) || has_rate_alone(point))) continue;
        include(&view->x, spot_of(point).x);
        if (point->least_flop_per_byte > 0) include(&view->x, point->least_flop_per_byte);
        include(&view->y, spot_of(point).y);
        if (!has_bar(point)) continue;
        include(&view->y, slowest(point)->gflops);
        include(&view->y, known_or(fastest(point)->gflops, UNKNOWN));
    }
    const Point *const top = top_function(chart, entries);
    for (size_t level = 0; level < COUNTED_LEVELS && top; level++) include(&view->x, dot_at(top, level));
}

static bool is_in_view(const Chart *chart, const Point *point) {
    const Spot spot = spot_of(point);
    const Range x = chart->x.range;
    const Range y = chart->panels[0].y.range;
    return spot.y >= y.low && spot.y <= y.high && (has_rate_alone(point) || (spot.x >= x.low && spot.x <= x.high));
}

static const char *details_of(const Entry *entry) {
    const Point *const point = entry->point;
    const char *text = point->name;
    if (is_before(point)) text = format("%s, before", text);
    if (entry->set->name) text = format("%s (%s)", text, entry->set->name);
    if (point->counted.file) text = format("%s\n%s", text, point->counted.file);
    if (point->counted.file && point->counted.line) text = format("%s:%d", text, point->counted.line);
    const char *const rate = is_timed(point) ? range_text(RANGE_OF(point, gflops), figure)
                                             : format("at most %s", figure(point->roof_gflops));
    text = format("%s\n%s FLOP/byte, %s %s", text, figure(point->flop_per_byte), rate, rate_unit(point->precision));
    if (known(point->seconds)) text = format("%s, %s", text, range_text(RANGE_OF(point, seconds), duration));
    if (known(point->share))
        text = format("%s\n%s of its roof: %s", text, range_text(RANGE_OF(point, share), percent),
                      text_or(point->roof_name, ""));
    return point->advice ? format("%s\n%s", text, point->advice) : text;
}

/* Its name, and its case where that is not the chart's. */
static Caption caption_of(const Drawer *drawer, const Entry *entry) {
    const Point *const point = entry->point;
    const Query drawn = entry->set->query;
    const char *own = NULL;
    if (point->threads && point->threads != (drawn.threads ? drawn.threads : most_threads(&entry->set->machine->run)))
        own = counted(point->threads, "thread");
    if (point->precision && !same(point->precision, drawn.type)) own = joined(own, ", ", peak_name(point->precision));
    const char *const name = shortened(terse_name(point), fmin(WIDEST_NAME, 0.6 * frame_estimate(drawer->chart).x));
    return (Caption){.text = own ? format("%s (%s)", name, own) : name, .fallback = ELSE_NUMBER, .position = 0.6};
}

static bool is_sized(const Drawer *drawer) { return drawer->seconds.high > drawer->seconds.low; }

static Style style_of(const Drawer *drawer, const Entry *entry) {
    const Point *const point = entry->point;
    const double largest = is_narrow(drawer->chart) ? NARROW_RADIUS : TIMED_RADII.high;
    double radius = RADIUS;
    if (is_sized(drawer) && point->seconds > 0)
        radius = fmax(TIMED_RADII.low, largest * sqrt(point->seconds / drawer->seconds.high));
    return marker_of(entry->style, radius * drawer->scale,
                     !is_timed(point)   ? 0
                     : is_before(point) ? EARLIER_INK
                                        : POINT_INK);
}

static void add_line(Drawer *drawer, Series series) {
    if (!drawer->lines_left) return;
    drawer->lines_left--;
    APPEND(drawer->chart->panels[0].series, series);
}

/* ---- What joins points ---- */

static bool is_step_to(const Entry *from, const Entry *to) {
    return same(from->point->series, to->point->series) && from->set->machine == to->set->machine;
}

static bool is_namesake(const Entry *a, const Entry *b) {
    return a->set != b->set && same(a->point->name, b->point->name);
}

static const Entry *next_entry(const Drawer *drawer, const Entry *entry,
                               bool (*related)(const Entry *, const Entry *)) {
    const Entry *const end = drawer->entries.at + drawer->entries.count;
    for (const Entry *next = entry + 1; next < end && next - entry <= CLOUD_POINTS; next++)
        if (related(entry, next) && has_marker(next->point)) return next;
    return NULL;
}

/* An arrow runs to the next step of a series, and a thread to the same code on the next machine. Returns whether the
 * point at the other end bears the name for both. */
static bool draw_links(Drawer *drawer, const Entry *entry) {
    if (!drawer->lines_left) return false;
    const Spot spot = spot_of(entry->point);
    const Entry *const step = entry->point->series ? next_entry(drawer, entry, is_step_to) : NULL;

    const Entry *const namesake = drawer->several_sets ? next_entry(drawer, entry, is_namesake) : NULL;
    if (step)
        add_line(drawer, (Series){two_spots(spot, spot_of(step->point)), {BLACK, .width = THIN}, .is_arrow = true});
    if (namesake)
        add_line(drawer,
                 (Series){two_spots(spot, spot_of(namesake->point)), {GREY, THIN, .dash = DOTTED}, .yields = true});
    const Entry *const other = step && same(step->point->name, entry->point->name) ? step : namesake;
    return other && is_in_view(drawer->chart, other->point);
}

static void draw_dots(Drawer *drawer, const Entry *entry) {
    const Point *const point = entry->point;
    Range span = NO_RANGE;
    for (size_t level = 0; level < COUNTED_LEVELS; level++) {
        const char *const name = COUNTED_LEVEL_NAMES[level];
        const Spot spot = {dot_at(point, level), spot_of(point).y};
        include(&span, spot.x);
        if (!known(spot.x) || same(name, point->level)) continue;
        const Style style = marker_of(level_style(drawer->chart, name), SMALL_RADIUS, POINT_INK);
        const char *const details = format("%s\n%s FLOP/byte at %s", point->name, figure(spot.x), name);
        APPEND(drawer->chart->panels[0].series, (Series){one_spot(spot), style, .details = details});
    }
    const double y = spot_of(point).y;
    add_line(
        drawer,
        (Series){two_spots((Spot){span.low, y}, (Spot){span.high, y}), {BLACK, THIN, .dash = DOTTED}, .yields = false});
}

static void draw_bar(Drawer *drawer, const Entry *entry) {
    const Range rates = RANGE_OF(entry->point, gflops);
    const Range shown = drawer->chart->panels[0].y.range;
    const Spot foot = {entry->point->flop_per_byte, fmax(rates.low, shown.low)};
    const Spot top = {foot.x, fmin(rates.high, shown.high)};
    add_line(drawer, (Series){two_spots(foot, top), .style = {entry->style.colour, .width = THICK}});
}

static void draw_point(Drawer *drawer, const Entry *entry) {
    const Point *const point = entry->point;
    const Spot spot = spot_of(point);
    const bool named_elsewhere = has_marker(point) && draw_links(drawer, entry);
    if (!is_in_view(drawer->chart, point)) return;
    Caption caption = {0};
    if (drawer->names_left && !named_elsewhere) {
        drawer->names_left--;
        caption = caption_of(drawer, entry);
    } else if (!named_elsewhere) {
        drawer->chart->nameless++;
    }
    if (has_rate_alone(point)) {
        const Range x = drawer->chart->x.range;
        const Style style = {entry->style.colour, MEDIUM, .dash = DASH_DOT};
        add_line(drawer,
                 (Series){two_spots((Spot){x.low, spot.y}, (Spot){x.high, spot.y}), style, caption, .yields = true});
        return;
    }
    if (point->least_flop_per_byte > 0 && point->least_flop_per_byte < spot.x)
        add_line(drawer, (Series){two_spots((Spot){point->least_flop_per_byte, spot.y}, spot),
                                  .style = {entry->style.colour, .width = MEDIUM}});
    if (has_bar(point)) draw_bar(drawer, entry);
    if (point == drawer->top) draw_dots(drawer, entry);
    APPEND(drawer->chart->panels[0].series,
           (Series){one_spot(spot), style_of(drawer, entry), caption, .details = details_of(entry)});
}

/* ---- The key ---- */

static bool has_other_dots(const Point *point) {
    for (size_t level = 0; level < COUNTED_LEVELS; level++)
        if (known(dot_at(point, level)) && !same(COUNTED_LEVEL_NAMES[level], point->level)) return true;
    return false;
}

static void explain_levels(const Drawer *drawer) {
    const Point *top = NULL;
    bool used[COUNTED_LEVELS] = {false};
    FOR_EACH(const Entry, entry, drawer->entries) {
        const Point *const point = entry->point;
        if (!point->counted.profile || !is_in_view(drawer->chart, point)) continue;
        if (point == drawer->top && has_other_dots(point)) top = point;
        for (size_t level = 0; level < COUNTED_LEVELS; level++)
            used[level] |= (point == top && known(dot_at(point, level))) ||
                           (entry->by_level && same(point->level, COUNTED_LEVEL_NAMES[level]));
    }
    for (size_t level = 0, listed = 0; level < COUNTED_LEVELS; level++) {
        const char *const name = COUNTED_LEVEL_NAMES[level];
        if (used[level] && !listed++)
            add_note(drawer->chart, is_narrow(drawer->chart) ? "Bytes at:" : "Bytes counted at:");
        if (used[level]) add_key(drawer->chart, name, marker_of(level_style(drawer->chart, name), RADIUS, POINT_INK));
    }
    if (top)
        add_key(drawer->chart, format("%s at each level", shortened(terse_name(top), WIDEST_NAME)),
                (Style){BLACK, THIN, .dash = DOTTED});
}

/* Why a point is not on the chart, or NULL. */
static const char *absence_of(const Chart *chart, const Point *point) {
    if (is_in_view(chart, point) || is_before(point)) return NULL;
    if (has_no_flop(point)) return "No FLOP";
    return has_marker(point) || has_rate_alone(point) ? "Off the chart" : "No rate";
}

static void note_absent(const Drawer *drawer) {
    Strings causes = {0};
    FOR_EACH(const Entry, entry, drawer->entries) {
        const char *const cause = absence_of(drawer->chart, entry->point);
        bool is_new = cause != NULL;
        FOR_EACH(const char *const, noted, causes) is_new &= !same(*noted, cause);
        if (!is_new) continue;
        APPEND(causes, cause);
        Strings names = {0};
        FOR_EACH(const Entry, other, drawer->entries)
            if (same(absence_of(drawer->chart, other->point), cause)) APPEND(names, terse_name(other->point));
        add_roll(drawer->chart, cause, names);
    }
}

static void explain(const Drawer *drawer) {
    Chart *const chart = drawer->chart;
    bool untimed = false;
    bool steps = false;
    bool rate_alone = false;
    bool bars = false;
    FOR_EACH(const Entry, entry, drawer->entries) {
        if (!is_in_view(chart, entry->point)) continue;
        untimed |= !is_timed(entry->point);
        steps |= is_before(entry->point);
        rate_alone |= has_rate_alone(entry->point);
        bars |= has_bar(entry->point);
    }
    explain_levels(drawer);
    const size_t first = chart->key.count;
    const Style plain = {GREY, .marker = CIRCLE};
    if (is_sized(drawer))
        add_key(chart, format("area: time (largest %s)", duration(drawer->seconds.high)),
                marker_of(plain, RADIUS, POINT_INK));
    if (steps) add_key(chart, "before", marker_of(plain, RADIUS, EARLIER_INK));
    if (bars) add_key(chart, "upright bar: least to greatest rate", (Style){GREY, .width = THICK});
    if (untimed) add_key(chart, "not timed: at its bound", marker_of(plain, RADIUS, 0));
    if (rate_alone) add_key(chart, "bytes unknown, or none", (Style){BLACK, MEDIUM, .dash = DASH_DOT});
    if (chart->key.count > first) chart->key.at[first].starts_row = true;
    note_absent(drawer);
}

/* By rank, with those that have none last. The steps of a series share a rank, and keep their order. */
static int by_rank(const void *a, const void *b) {
    const Entry *const x = a;
    const Entry *const y = b;
    if (!x->point->rank != !y->point->rank) return x->point->rank ? -1 : 1;
    if (x->point->rank != y->point->rank) return x->point->rank - y->point->rank;
    if (x->set->machine != y->set->machine) return x->set < y->set ? -1 : 1;
    return (x->point > y->point) - (x->point < y->point);
}

void draw_points(Chart *chart, Entries entries) {
    if (!entries.count) return;
    qsort(entries.at, entries.count, sizeof(Entry), by_rank);
    const bool is_cloud = entries.count > CLOUD_POINTS;
    Drawer drawer = {.chart = chart,
                     .entries = entries,
                     .top = top_function(chart, entries),
                     .seconds = NO_RANGE,
                     .scale = is_cloud ? CLOUD_SCALE : 1,
                     .names_left = most_names(chart) / (is_cloud ? 4 : 1),
                     .lines_left = MOST_LINES};
    FOR_EACH(const Entry, entry, entries) {
        drawer.several_sets |= entry->set != entries.at[0].set;
        if (is_in_view(chart, entry->point) && entry->point->seconds > 0)
            include(&drawer.seconds, entry->point->seconds);
    }
    FOR_EACH(const Entry, entry, entries) draw_point(&drawer, entry);
    explain(&drawer);
}
