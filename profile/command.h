/* Runs a command as a shell would, with a limit on its time, and says how it ended. */
#ifndef PROFILE_COMMAND_H
#define PROFILE_COMMAND_H

#include "options.h"
#include "processes.h"
#include "signals.h"

typedef struct {
    Strings words;
    Strings environment; /* NAME=value, over our own */
    int output;          /* the descriptor for its standard output and error, or 0 for ours */
    double limit_seconds;
    const char *job_file;       /* where a wrapper, such as perf, leaves the process id of the job itself; or NULL */
    bool is_repeat;             /* nothing of such a run may stay behind */
    const Options *last_run_of; /* if this is set, no later run needs the caller's pipes, and we let go of them */
} Command;

typedef struct {
    int status;       /* as a shell gives it; 0 if it was cut off */
    int signal;       /* that it died of, or 0 */
    int interruption; /* the signal that asked it to end, or 0 */
    bool cut_off;
    double seconds;
    double cpu_seconds;                   /* of all its processes; 0 if the profiler was killed */
    char left_behind[PROCESS_NAME_BYTES]; /* a process that was still at work when the command ended, or "" */
} Ending;

/* A run so far. It is kept up to date, for the keeper to go on from if we are killed. */
typedef struct {
    double began; /* by seconds_now(); 0 if it has not */
    pid_t job;    /* 0 unless it is running */
    Ending ending;
} Progress;

static inline bool ended_well(Ending ending) { return !ending.status && !ending.interruption && !ending.cut_off; }

/* The file that the shell would run for this name. Fails as the shell does if there is none. */
const char *find_program(const char *name);
/* It needs take_over_signals(), and a `progress` of zeros. */
void run_command(const Command *command, Progress *progress);
/* Exits, or dies of a signal, as the command did. */
_Noreturn void end_like(Ending ending);
/* Drops our copies of the caller's pipes, so that their other ends notice when the job closes its own. Those that the
 * profiler has still to write to are kept. */
void let_go_of_pipes(const Options *options);

#endif
