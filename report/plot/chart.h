/* What a plot shows, in the units of its axes. Where each thing goes on the page is left to lay_out(). */
#ifndef PLOT_CHART_H
#define PLOT_CHART_H

#include "../model/report.h"
#include "geometry.h"

typedef enum { SOLID, DASHED, DOTTED, DASH_DOT, LONG_DASH, DASHES } Dash;
typedef enum { NO_MARKER, CIRCLE, SQUARE, TRIANGLE, DIAMOND, WEDGE, MARKERS } Marker;
typedef unsigned Colour; /* 0xRRGGBB */
enum { BLACK = 0x000000, GREY = 0x585858, LIGHT_GREY = 0xA0A0A0, LIGHT_BLUE = 0x62A5D1 };

/* Widths and radii are in ems, so that they grow with the type. */
static const double THICK = 0.17;
static const double MEDIUM = 0.12;
static const double THIN = 0.07;
static const double SMALL_RADIUS = 0.22;
static const double RADIUS = 0.3;
static const double POINT_INK = 0.55; /* pale enough for one marker to show through another */

/* Colours are never the only difference between two styles. */
typedef struct {
    Colour colour;
    double width; /* 0 draws no line */
    Dash dash;
    Marker marker;
    double radius;
    double ink; /* in the marker: 0 leaves it hollow, and 1 is the full colour */
    bool faint; /* the line is paler than its label */
} Style;

/* What becomes of a caption that finds no room. Captions are placed in this order. */
typedef enum {
    ELSE_KEY,      /* it names its line in the key */
    ELSE_NUMBER,   /* a number stands for it, and the key spells it out */
    ELSE_NO_LINE,  /* its line is left out too */
    ELSE_NO_LABEL, /* something else says enough */
    FALLBACKS
} Fallback;

/* The name of a straight line, which runs along it, or of a marker. */
typedef struct {
    const char *text;
    const char *brief; /* tried next; may be NULL */
    const char *note;  /* in the key, for as long as its line is drawn; may be NULL */
    Fallback fallback;
    double position; /* preferred: 0 at the line's start, 1 at its end */
    bool stacks;     /* it may join a stack with the captions of the series just before and after it */
} Caption;

typedef struct {
    Spots spots;
    Style style;
    Caption caption;
    bool yields;         /* a straight line that may break off where a label crosses it */
    bool is_arrow;       /* from one marker to another */
    const char *details; /* of its markers, on hover */
} Series;

typedef struct {
    double value;
    const char *text; /* NULL for a minor tick */
} Tick;
typedef LIST(Tick) Ticks;

typedef struct {
    const char *name;
    const char *brief; /* where the name is too long */
    Range range;
    bool linear;
    bool no_grid;
    Ticks ticks; /* rising; chosen for it if there are none */
} Axis;

typedef struct {
    Axis y;
    LIST(Series) series;
} Panel;

typedef struct {
    const char *text;
    Style style; /* of its sample; with neither line nor marker it is text alone */
    bool starts_row;
} KeyEntry;
typedef LIST(KeyEntry) Key;

enum { MOST_PANELS = 2 };

typedef struct {
    const Figure *figure;
    double width;  /* in points */
    double em;     /* the size of the type, in points */
    double aspect; /* the frames' height over their width, unless the figure has a height */
    const char *title;
    Axis x;
    Panel panels[MOST_PANELS]; /* from the top, over the one x axis */
    size_t panel_count;
    Key key;
    bool disturbed;  /* some figure bears the mark */
    size_t nameless; /* markers past most_names() */
} Chart;

/* Each fills a new chart and returns true, or false where the report has nothing for it to show. */
typedef bool Plotter(Chart *chart, const Report *report);
Plotter plot_roofline, plot_precisions, plot_core_types, plot_bandwidth, plot_scaling, plot_sustained, plot_fleet;

Chart new_chart(const Figure *figure);
/* One column of a paper, or less: it gets shorter words. */
bool is_narrow(const Chart *chart);
/* Narrow or low: it gets fewer lines. */
bool is_small(const Chart *chart);
/* About how large the frame will be, in ems. */
Spot frame_estimate(const Chart *chart);

/* Of markers: more would be a thicket. */
size_t most_names(const Chart *chart);

/* The nth of a set of styles that differ in colour, dash and marker. */
Style nth_style(const Chart *chart, size_t n);
/* A level has one colour and one marker on every chart. */
Style level_style(const Chart *chart, const char *level);
/* The style with no marker, and with no line. */
Style line_of(Style style, double width);
Style marker_of(Style style, double radius, double ink);

Spots one_spot(Spot spot);
Spots two_spots(Spot from, Spot to);
/* Widens a range, whose ends start as UNKNOWN, to hold the value. */
void include(Range *range, double value);

void add_key(Chart *chart, const char *text, Style style);
/* A sentence on a row of its own. */
void add_note(Chart *chart, const char *text);
/* "No run: n1, n2 and 5 more." */
void add_roll(Chart *chart, const char *cause, Strings names);
/* As the tables have it, less the tenths of a large figure. A narrow chart gets three digits. */
const char *chart_figure(const Chart *chart, double value);
/* "*" if the run may have measured that roof too low, which the key then explains; else "". */
const char *disturbance_mark(Chart *chart, const Run *run, const char *roof);
/* The machine's label or its CPU, then the subject. */
const char *title_for(const Machine *machine, const char *subject);

#endif
