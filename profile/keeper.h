/* The keeper is a process that writes the profile and removes the work folder. It stands outside the job's session, so
 * it does that even if we are killed, and a failure of its own cannot change the job's status. */
#ifndef PROFILE_KEEPER_H
#define PROFILE_KEEPER_H

#include "command.h"

typedef struct {
    Progress first;
    Progress repeat;
} Logbook;

/* It is called in the keeper once the runs are over, with `state` as it was when the keeper started. */
typedef void Task(const void *state, const Logbook *logbook);

typedef struct {
    Logbook *logbook; /* in memory that the keeper shares */
    Companion process;
    const char *work_folder;
} Keeper;

/* However the task ends, `work_folder` is then removed unless it is NULL, and the script of --then runs last. */
Keeper start_keeper(const Options *options, const char *work_folder, Task *task, const void *state);
void await_keeper(Keeper keeper);

#endif
