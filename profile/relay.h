/* Passes each signal on to the job, unless the job has it already. A terminal signals a whole process group, and a
 * batch system every process, and a signal does not say so. So two idle witnesses stand by, one in our group and one
 * outside it, and are asked whether they got it too. */
#ifndef PROFILE_RELAY_H
#define PROFILE_RELAY_H

#include "processes.h"

typedef struct {
    Companion insider;
    Companion outsider;
} Relay;

/* Call it after the job has started, so that no witness sees a signal that came too early for the job. */
Relay start_relay(void);
void pass_on(const Relay *relay, int signal, pid_t job);
void end_relay(const Relay *relay);

#endif
