/* Which function each block and address belongs to, and what it is called. */
#ifndef ROWS_FUNCTIONS_H
#define ROWS_FUNCTIONS_H

#include "blocks.h"

/* Gives each settled block its function, and each function its counts. */
void find_functions(Code *code, Table *functions);
/* For an address that was not counted. */
Row *function_around(const Code *code, uint64_t address, Table *functions);
/* Marks the runtimes' code for waiting on other threads or ranks. */
void mark_idle(Rows functions);

#endif
