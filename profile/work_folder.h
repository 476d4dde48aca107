/* Where the records of a run are kept until the profile is written. */
#ifndef PROFILE_WORK_FOLDER_H
#define PROFILE_WORK_FOLDER_H

#include "options.h"

#define NO_WORK_FOLDER "there is no room for a work folder in $TMPDIR, /tmp or /dev/shm"

/* The absolute paths of those of $TMPDIR, /tmp and /dev/shm that exist. Any inside the working folder come last. */
Strings temporary_folders(void);
/* The first folder with room for a work folder, or NULL. Other nodes cannot reach our temporary folders, so for a job
 * that `spans_nodes` the profile's own folder comes before them. */
const char *choose_work_place(const Options *options, bool spans_nodes);
/* Makes a private folder in that place. Returns NULL if it cannot, or if `place` is NULL. */
const char *make_work_folder(const char *place);
/* The path that a work folder of this name has. It is hidden, so that `rm -r *` passes it by. */
const char *work_folder_named(const char *place, const char *name);

#endif
