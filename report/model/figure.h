/* How the user wants the plots drawn. All zero leaves every choice to the plots. */
#ifndef MODEL_FIGURE_H
#define MODEL_FIGURE_H

#include "range.h"
#include "roofs.h"

enum { POINTS_AN_INCH = 72, ALL_THREADS = -1 };

typedef struct {
    double width; /* these three in points */
    double height;
    double font_size;
    bool grey;
    const char *title; /* empty for none */
    Range x;           /* of the rooflines; an end that is 0 is chosen to fit the data */
    Range y;
    Strings shown;
    Strings hidden;
    Counts threads;     /* several are drawn on one chart */
    Strings precisions; /* likewise */
} Figure;

extern const char FIGURE_HELP[];

/* Each returns false if the option is not the figure's, and fails on a value that it cannot use. */
bool set_figure_switch(Figure *figure, const char *flag);
bool set_figure_option(Figure *figure, const char *flag, const char *value);
/* Fails if the figure asks for what a run does not hold. */
void check_figure(const Figure *figure, Machines machines);

/* The thread count or the precision, where exactly one was given; else 0 or NULL. */
int sole_threads(const Figure *figure);
const char *sole_precision(const Figure *figure);
/* The threads and the type to draw: those asked for, or else those that all the points have, or else the run's. */
Query usual_query(const Machine *machine, const Figure *figure);

/* What --show and --hide make of each part. `group` is a name for several, or NULL. `by_default` holds where neither
 * option speaks. */
/* The points, their dots, the title and the key are drawn unless they are hidden. */
bool is_kept(const Figure *figure, const char *name);
/* A bandwidth roof is left out by a --show that names other levels. */
bool draws_level(const Figure *figure, const char *name, const char *group, bool by_default);
/* Any other line, and the sweep, is left out by a --show that does not name it. */
bool draws_extra(const Figure *figure, const char *name, const char *group, bool by_default);

#endif
