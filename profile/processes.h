/* The processes below us. Only Linux lists them; elsewhere there seem to be none. */
#ifndef PROFILE_PROCESSES_H
#define PROFILE_PROCESSES_H

#include "../report/base/base.h"

#include <sys/types.h>

enum { PROCESS_NAME_BYTES = 16 };

typedef struct {
    pid_t id;
    pid_t parent;
    char name[PROCESS_NAME_BYTES];
} Process;
typedef LIST(Process) Processes;

bool has_process(Processes processes, pid_t id);
/* From here on, orphans become our children, so that none escapes the limit. Children that we have now are spared. */
void adopt_orphans(void);
/* This process and those below it are no part of the command. */
void spare(pid_t id);
/* Those that are alive and not spared, parents first. */
Processes descendants(void);

typedef struct {
    pid_t id;   /* 0 in the companion itself, and negative if it could not be started */
    int socket; /* to the other process */
} Companion;

/* Forks a spared process, under a name of its own so that `pkill roofline-profile` passes it by. */
Companion fork_companion(const char *name);
/* Tells the companion that nothing more will come, and waits for its end. Returns false if it was killed. */
bool await_companion(Companion companion);

#endif
