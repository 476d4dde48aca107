/* Runs the command counted, once more natively for --same-work, and has its profile written. */
#ifndef RUNS_RUNS_H
#define RUNS_RUNS_H

#include "../command.h"

/* Returns how the profiler is to end. */
Ending profile_functions(const Options *options);

#endif
