/* Under srun or mpirun each rank has a profiler of its own, and all record in one work folder. None waits to start, and
 * the last to end writes the profile. A profiler with no other ranks is a job of one. */
#ifndef RUNS_RANKS_H
#define RUNS_RANKS_H

#include "../command.h"
#include "launch.h"

typedef struct {
    Place place;
    const char *folder;     /* NULL if none could be made */
    const char *own_folder; /* what it is renamed to, if this rank is the last */
} Job;

typedef struct {
    Ending ending; /* of the job as a whole */
    int ranks;     /* that are merged; 0 unless this rank is the last */
} Outcome;

Job join_job(const Options *options, Launch launch);
/* Fails if the folder is gone. */
Outcome leave_job(const Job *job, const Progress *own);

#endif
