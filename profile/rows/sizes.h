/* Calls of two sizes. A kernel that is called on arrays in cache and on arrays in DRAM moves very different bytes for
 * each instruction, and bursts meet the two in the wrong proportion, since the large calls are slow. But the samples
 * give the pace of each millisecond, and so show how much of the work was in the slow calls. */
#ifndef ROWS_SIZES_H
#define ROWS_SIZES_H

#include "rows.h"

/* The parts of a row's work and time that were in its large calls; both UNKNOWN unless it clearly has two sizes. */
typedef struct {
    double work;
    double time;
} LargeShare;

LargeShare find_large_calls(Ticks ticks, const Work *work);
/* Weighs the traffic of the two sizes by that share of the work. */
void weigh_sizes(Work *work, double large_share);

#endif
