/* The writers know the model and no input format. */
#ifndef WRITERS_H
#define WRITERS_H

#include "../model/report.h"
#include "document.h"

typedef void Writer(FILE *out, const Report *report);
Writer write_markdown, write_text, write_json, write_csv, write_roofs_csv, write_results;

/* The whole report, in any markup. */
void put_report(Document *document, const Report *report);

/* Its parts. */
void put_theory(Document *document, const Machine *machine);
void put_points(Document *document, const Machine *machine);
void put_points_of(Document *document, const Machine *machine); /* under its label, as one of several */
/* Nothing, unless the machines have two profiles between them. */
void put_profile_changes(Document *document, Machines machines);
void put_comparison(Document *document, const Report *report);
void put_plot(Document *document, const Report *report, const char *name, const char *description);

/* How the run was made, as a paragraph to paste into a paper; NULL unless the run is the benchmark's own. */
const char *methods_paragraph(const Machine *machine);

/* Each cell is NULL where its figure is not known. */
const char *name_cell(const Document *document, const Point *point);
const char *range_cell(const Document *document, Range range, Wording *wording);
const char *gain_cell(double gain);
const char *duration_cell(double seconds);
static inline const char *figure_cell(double value) { return known(value) ? figure(value) : NULL; }
static inline const char *percent_cell(double share) { return known(share) ? percent(share) : NULL; }
static inline const char *count_cell(int count) { return count ? format("%d", count) : NULL; }
static inline double count_or_unknown(int count) { return count ? count : UNKNOWN; }

#endif
