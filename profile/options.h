/* The command line of roofline-profile. */
#ifndef PROFILE_OPTIONS_H
#define PROFILE_OPTIONS_H

#include "../report/base/base.h"

#define PROFILE_VERSION_LINE "roofline-profile 1.2.0"

/* The command's own status is passed on, so ours are those that env and timeout use. */
enum { EXIT_PROFILER = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL = 128 };

typedef struct {
    Strings command;
    const char *program; /* the command's name, with no folder */
    const char *output;  /* NULL for a new file named after the program */
    const char *then;    /* a shell script to run once the profile is written, or NULL */
    double limit_seconds;
    bool same_work;
    bool counters;
    bool alone;
    bool check;
} Options;

Options read_options(int argc, char **argv);
/* The command's words, and the parts of those that are scripts or settings, as in sh -c 'cat <in' or --file=in. */
Strings words_in_command(const Options *options);

#endif
