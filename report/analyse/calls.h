/* A function whose calls are of two sizes: large ones that reach DRAM, and others that stay in the caches. */
#ifndef ANALYSE_CALLS_H
#define ANALYSE_CALLS_H

#include "../model/point.h"

/* Whether the profiler found both kinds, and some time in each. */
bool has_two_sizes(const Point *point);
/* Those calls alone, as a point that is yet to be judged. So must `whole` be. */
Point calls_of_size(const Point *whole, CallSize size);

#endif
