/* How a command is given the library that records it. */
#ifndef RUNS_PRELOAD_H
#define RUNS_PRELOAD_H

#include "../options.h"

/* Fails if it cannot be found. */
void check_library(void);
/* NAME=value, over our own. */
Strings preload_environment(const char *folder, bool is_counted);

#endif
