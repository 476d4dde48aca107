/* From samples of threads' CPU time to wall time, and to the number of threads that shared it. */
#ifndef ROWS_SECONDS_H
#define ROWS_SECONDS_H

#include "rows.h"

typedef struct {
    double seconds;
    double cpu_seconds;
    double fault_seconds; /* the part of that in page faults */
    size_t samples;
    int threads;
} Timing;

/* `tick_seconds` is the period of the kernel's tick. Here and below, each thread's ticks are together, in order. */
void count_working(Ticks all, double tick_seconds, int hosts);
/* For one function or loop. */
Timing timing_of(Ticks ticks);

#endif
