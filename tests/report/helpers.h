/* What the report tool's tests share. */
#ifndef HELPERS_H
#define HELPERS_H

#include "../../report/text.h"
#include "../../report/writers.h"

#include <check.h>

/* The report for a text and some options, or NULL, with the reason in `failure_message`. */
const Report *try_report(const char *text, const char *options);
const Machine *machine_from(const char *text, const char *options);
const char *written(Writer *write, const Report *report);
const char *fixture(const char *name);
const char *replaced(const char *text, const char *from, const char *to);
unsigned random_below(size_t limit);
void seed_random(int seed);

void assert_near(double value, double expected); /* within 0.5%, or both unknown */
void assert_has(const char *text, const char *part);
void assert_refused(const char *text, const char *options, const char *part);

void add_compute_tests(TCase *tests);
void add_memory_tests(TCase *tests);
void add_points_tests(TCase *tests);
void add_counter_tests(TCase *tests);
void add_run_tests(TCase *tests);

#endif
