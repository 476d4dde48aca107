/* Whether processes on other nodes may need the work folder. In doubt, they may. */
#ifndef RUNS_NODES_H
#define RUNS_NODES_H

#include "../options.h"
#include "launchers.h"

/* For a profiler that is one rank of several. All ranks get the same answer. */
bool ranks_may_span_nodes(Place place);
/* For a profiler whose command may start ranks. */
bool command_may_span_nodes(const Options *options);

#endif
