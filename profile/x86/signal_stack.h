/* Signals arrive on a stack of ours, so that a sample writes nothing on the program's, however small that is. The
 * frames of the program's own signals are then moved to where the kernel would have put them. */
#ifndef SIGNAL_STACK_H
#define SIGNAL_STACK_H

#include "thread.h"

#include <ucontext.h>

/* Where no gate moves the frames, a stack that the program has set is used in place of ours. Returns false if that one
 * is too small to share. */
bool install_signal_stack(const Thread *thread);
/* sigaltstack(), for a program whose stack pointer is that. */
long set_programs_stack(Thread *thread, const stack_t *stack, stack_t *old, uint64_t stack_pointer);

/* Returns the frame's context in its new place, or NULL if it does not fit there. `thread` may be NULL. */
ucontext_t *move_frame(Thread *thread, ucontext_t *context, bool on_own_stack);
/* Before a return from that frame, which sets the signal stack too. */
void return_to_our_stack(Thread *thread, ucontext_t *context);

#endif
