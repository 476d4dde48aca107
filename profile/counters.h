/* One point for the whole command, from the hardware's counters. The report tool reads what perf prints. */
#ifndef PROFILE_COUNTERS_H
#define PROFILE_COUNTERS_H

#include "command.h"

typedef struct {
    const char *cpu;    /* as Event.raw_on spells it */
    const char *events; /* for perf's -e; NULL if no FLOP can be counted */
    bool whole_machine; /* memory controllers cannot count for one command */
} Choice;

/* "AuthenticAMD-19-11", "ARM-sve" or "ARM", from the text of /proc/cpuinfo. */
const char *name_cpu(const char *cpuinfo);
/* Asks perf which of EVENTS it can count here. */
Choice choose_events(const char *cpu);
/* Returns how the profiler is to end. */
Ending profile_with_counters(const Options *options);

#endif
