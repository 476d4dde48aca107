/* What a point that has been judged could gain, at its own time and at each end of its range of time. */
#ifndef ANALYSE_GAINS_H
#define ANALYSE_GAINS_H

#include "case.h"

/* Also gives the point its `fastest` and `slowest`. A point that is above its roof throughout has nothing to gain. */
void find_gains(Point *point);
/* The whole program's speed-up, if code that takes that share of its time gains so much. */
double amdahl(double time_share, double speedup);

#endif
