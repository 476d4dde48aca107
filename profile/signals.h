/* The profiler stands where the command would, so it takes every signal, and stops and dies as the command does. */
#ifndef PROFILE_SIGNALS_H
#define PROFILE_SIGNALS_H

#include <stdbool.h>

/* From here on, signals arrive only through await_signal(). */
void take_over_signals(void);
/* Gives a child the mask and the dispositions that we were started with. */
void restore_signals(void);
/* Returns a signal that was meant for the command, or 0 when a child has changed state or the time is up. */
int await_signal(double seconds);
/* Discards a signal that is pending. Returns whether it was. */
bool take_pending(int signal);
/* The last signal to arrive that asks a job to end, such as SIGINT, or 0. */
int interruption(void);
bool is_stop_signal(int signal);
/* Takes the signal's default action, with no core file. After a stop, it returns when we are continued. */
void suffer(int signal);

double seconds_now(void);
void pause_for(double seconds);

#endif
