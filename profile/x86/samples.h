/* What a thread does at each sample: notes where it is, moves the schedule of bursts on, changes its mode if it must,
 * and writes a checkpoint if one is due. */
#ifndef SAMPLES_H
#define SAMPLES_H

#include "thread.h"

#include <ucontext.h>

void take_sample(Thread *thread, const siginfo_t *info, greg_t *context);

#endif
