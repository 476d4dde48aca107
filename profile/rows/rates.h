/* Pairs a row's counts with its time, or says why it has no rate. */
#ifndef ROWS_RATES_H
#define ROWS_RATES_H

#include "sizes.h"
#include "slowing.h"

typedef struct {
    const Row *row;
    const char *name; /* unique among its kind */
    Work work;        /* with UNKNOWN for what is not known */
    Estimate time;
    Estimate counted_time; /* the same, unless there was a native run */
    LargeShare large;
    const char *withheld;
} Result;
typedef LIST(Result) Results;

/* `timed_run` is the one that gives its time. */
Result result_of(const Row *row, RunKind timed_run);
/* Whether some of its work was seen to run with no counting. */
bool ran_natively(const Row *row);

#endif
