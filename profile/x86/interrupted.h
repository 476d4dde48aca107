/* Between the state in which a signal finds a thread in the code cache, and the state that the program would have. */
#ifndef INTERRUPTED_H
#define INTERRUPTED_H

#include "arena.h"
#include "thread.h"

#include <ucontext.h>

/* What is needed to go on exactly where the thread was. */
typedef struct {
    uint64_t address; /* in the cache; 0 if it was not there */
    uint64_t pc;      /* the program's */
    uint64_t settled; /* what an open loop has added to its counter */
    Slots slots;
} Hidden;

extern const int IN_CONTEXT[REGISTERS];

/* A thread that was on its way into the library is put back at its exit, and one on its way out is let finish. */
void step_out_of_gates(const Thread *thread, greg_t *context);
/* Gives the context the program's state, and leaves the counters as if the thread would never come back. */
Hidden show_program(Thread *thread, greg_t *context, const Mark *mark);
/* Undoes that. Any change to the program's registers is kept. */
void hide_program(Thread *thread, greg_t *context, const Mark *mark, Hidden hidden);
/* For a thread at one of the program's instructions: what an open loop has counted stays in its counter. */
void keep_settled(Hidden *hidden, const greg_t *context, const Mark *mark);
/* Makes a context that has the program's state go on through the code cache. */
void enter_cache(Thread *thread, greg_t *context);

#endif
