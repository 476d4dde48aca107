/* The profile's file. It appears whole or not at all, and replaces nothing but a profile from before the job. */
#ifndef PROFILE_OUTPUT_H
#define PROFILE_OUTPUT_H

#include "options.h"

#include <sys/stat.h>

#define PERF_HEADING "# perf stat"

typedef struct {
    const Options *options;
    const char *launch; /* what the profiles of one parallel launch have in common, or NULL */
    bool is_replaceable;
    struct stat before; /* of the file that -o names, before the job */
} Output;

/* Fails if -o names a folder, or a file that is not a profile. */
void check_output(const Options *options);
/* Call it before the job starts. */
Output plan_output(const Options *options, const char *launch);
/* If the profile cannot go where it was asked, it goes to another name or folder, and the user is told. */
void publish(const Output *output, const char *text);

#endif
