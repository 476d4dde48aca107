/* The system calls that concern us: those that make and end threads and processes, handle signals, or take code away.
 * They are caught at the instruction, so it does not matter which library or language makes them. */
#ifndef SYSCALLS_H
#define SYSCALLS_H

#include "exits.h"

bool start_system_calls(void);
/* Whether the C library has told the kernel of this thread's restartable sequences. */
bool has_registered_rseq(void);
void emit_system_call(Code *code, uint64_t next_pc);

/* These return where the thread goes on. */
const void *take_system_call(Thread *thread, const Exit *exit);
const void *after_failed_exec(Thread *thread, const Exit *exit);

#endif
