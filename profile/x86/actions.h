/* What each signal is to do. The kernel has our gate for those that concern us, and the program's action is kept here.
 * In a process that is counted, those are all that it handles, and all that would end it. Signals must be blocked. */
#ifndef ACTIONS_H
#define ACTIONS_H

#include "thread.h"

/* As the kernel has it, which differs from the C library's struct sigaction. */
typedef struct {
    uint64_t handler;
    uint64_t flags;
    uint64_t restorer;
    uint64_t mask;
} Action;

enum { DEFAULT_HANDLER, IGNORING_HANDLER, LAST_SIGNAL = 64 };

/* rt_sigaction */
long set_action(const Thread *thread, int number, const Action *action, Action *old, uint64_t mask_bytes);
/* Takes over an action that was given to the kernel behind our back. */
void adopt_action(int number);
/* Gives the kernel the program's own. */
void restore_action(int number);
Action programs_action(int number);
/* For a signal that has come: an action may last for only one. */
Action take_action(const Thread *thread, int number);

#endif
