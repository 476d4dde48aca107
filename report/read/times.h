/* What a profile and its JSON must both keep to, in a point's times. */
#ifndef READ_TIMES_H
#define READ_TIMES_H

#include "../model/point.h"

/* How its range, or its large calls, contradict themselves or its time. NULL if they do not. */
const char *fault_in_times(const Point *point);

#endif
