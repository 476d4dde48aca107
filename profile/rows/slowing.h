/* The time that a function or loop would have taken natively, from its samples in the counted run. */
#ifndef ROWS_SLOWING_H
#define ROWS_SLOWING_H

#include "seconds.h"

typedef struct {
    Timing timing;
    /* A range that holds the native time, where counting may have changed it by over a tenth. Otherwise UNKNOWN. */
    double least_seconds;
    double most_seconds;
} Estimate;

Estimate estimate_time(Ticks ticks, const Work *work);

#endif
