/* The native run that --same-work adds, which must get the same input as the first. */
#ifndef RUNS_REPEAT_H
#define RUNS_REPEAT_H

#include "../command.h"
#include "launchers.h"

typedef struct {
    int file;
    off_t offset;
} Position;
typedef LIST(Position) Positions;

typedef struct {
    const char *obstacle; /* why it cannot happen and what to do, or NULL */
    Positions inputs;     /* where the caller's open files stood before the first run */
} Repeat;

/* Call it before the first run. It reads no input. */
Repeat plan_repeat(const Options *options, Place place);
/* Leaves the inputs where the first run left them. */
void run_repeat(const Options *options, const Repeat *repeat, Strings environment, Progress *progress);

#endif
