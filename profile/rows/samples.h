/* Reads a run's samples, and hands each to its function and its loop. */
#ifndef ROWS_SAMPLES_H
#define ROWS_SAMPLES_H

#include "blocks.h"

typedef struct {
    Row *function;      /* NULL for the profiler's own time */
    const Block *block; /* NULL if it was not counted */
} Spot;

typedef struct {
    Ticks ticks;
    LIST(Spot) spots; /* one for each tick */
    double system_seconds;
    int processes;
    Strings hosts;
    int ranks; /* of a parallel job: the most that any process was told of */
    LIST(int) ranks_seen;
    Strings losses; /* sentences, on programs that were not counted or timed whole */
} Samples;

/* The blocks must have their functions. Each function gets its ticks. */
Samples read_samples(const char *folder, RunKind run, Program *program, Table *functions);
/* Once the blocks have their loops. */
void give_ticks_to_loops(const Samples *samples, RunKind run);

#endif
