/* The ways between translated code and the library's C, which gates.S holds. The C runs on a stack of its own, with all
 * signals blocked and the program's state in the Thread. Each function that a gate calls sets `resume` and returns. */
#ifndef GATES_H
#define GATES_H

#include "thread.h"

#include <signal.h>
#include <ucontext.h>

/* Translated code jumps here, with the number of an exit in its slot. */
void exit_gate(void);
void take_exit(Thread *thread);

/* The kernel's handler for our signals, and for the program's. It has no use for GS, and stays on the stack that it is
 * given. */
void signal_gate(void);
void take_signal(int number, siginfo_t *info, ucontext_t *context);
void signal_restorer(void);
_Noreturn void return_from_signal(ucontext_t *context);
void call_on_stack(void (*function)(void *argument), void *argument, void *stack_top);

/* Makes a system call that may return twice. The child starts on the stack of its own Thread. */
long spawn(const uint64_t registers[REGISTERS], Thread *child);
void begin_child(Thread *child);
/* Clears the flag and ends the thread, with no use of its stack in between. */
_Noreturn void exit_thread(_Atomic bool *in_use, uint64_t status);

/* Returns the calling thread's Thread, ready to resume in the code cache, or NULL to leave the program as it is. */
Thread *start_library(bool is_relocating);
/* Does nothing if the library has started already. Otherwise it may return through the code cache. */
void start_library_late(void);

/* The places in the gates where a signal can arrive. */
extern const uint8_t exit_gate_saved[], exit_gate_blocked[], resume_unblocked[], resume_end[];
static inline bool is_in_gates(uint64_t address) {
    return address >= (uint64_t)exit_gate && address < (uint64_t)resume_end;
}

#endif
