/* From the records that a run leaves to the profile. docs/profiling.md has its format. */
#ifndef ROWS_PROFILE_H
#define ROWS_PROFILE_H

#include "../command.h"
#include "rates.h"

typedef struct {
    const char *folder; /* of its records; NULL if the run did not happen */
    Ending ending;
} Run;

typedef struct {
    const Options *options;
    time_t began;
    Run counted;
    Run native;
    Strings caveats; /* on how the command ended */
} Runs;

typedef struct {
    const char *program;
    int status;
    RunKind timed_run; /* that its times come from */
    double seconds;    /* of the command alone */
    double counted_run_seconds;
    double idle_seconds;
    double system_seconds;
    int threads;
    int processes;
    int nodes;
    Strings caveats;
    Results functions; /* by falling time */
    Results loops;
    Result rest; /* the functions that are too small to list */
} Profile;

Profile make_profile(const Runs *runs);
void write_profile(FILE *out, const Profile *profile);

#endif
