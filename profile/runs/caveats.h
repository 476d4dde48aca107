/* What a profile must say of how its runs ended. */
#ifndef RUNS_CAVEATS_H
#define RUNS_CAVEATS_H

#include "ranks.h"
#include "repeat.h"

Strings caveats_on_job(const Options *options, const Job *job, Outcome outcome);
/* For --same-work. NULL if the repeat ended well. */
const char *caveat_on_repeat(const Options *options, const Repeat *repeat, Ending first, const Progress *progress);

#endif
