/* The parts of the profiler's Check suite. */
#ifndef PROFILE_SUITE_H
#define PROFILE_SUITE_H

#include <check.h>

void add_event_tests(TCase *tests);
void add_model_tests(TCase *tests);
void add_name_tests(TCase *tests);
void add_row_tests(TCase *tests);

#endif
