/* Runs the program's signal handlers from the code cache, and shows them the state that they would see natively. */
#ifndef SIGNALS_H
#define SIGNALS_H

#include "thread.h"

/* rt_sigreturn */
_Noreturn void end_handler(Thread *thread);

#endif
