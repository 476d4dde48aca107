/* The parallel launch that this profiler is a rank of, if there is one. */
#ifndef RUNS_LAUNCH_H
#define RUNS_LAUNCH_H

#include "../options.h"
#include "launchers.h"

typedef struct {
    Place place;
    const char *name; /* the same for all its ranks, and for no other launch; NULL unless there may be other ranks */
} Launch;

Launch find_launch(void);
/* Sixteen hexadecimal digits that stand for the text. */
const char *digest(const char *text);

#endif
