/* Reading, listing and removing files. */
#ifndef PROFILE_FILES_H
#define PROFILE_FILES_H

#include "options.h"

#include <sys/stat.h>

const char *base_name(const char *path);
const char *folder_of(const char *path);
/* With no links in it, or NULL if there is no such file. */
const char *absolute_path(const char *path);
/* The paths that fit a shell pattern inside a folder, in order. */
Strings list_files(const char *folder, const char *pattern);
/* The whole file and a NUL after it, or NULL if it cannot be read. `size` may be NULL. */
char *read_file(const char *path, size_t *size);
/* Writes to the descriptor and closes it. Returns false, with errno set, if that fails or the descriptor is -1. */
bool write_and_close(int file, const void *bytes, size_t size);
/* Removes all that is in it too. */
void remove_folder(const char *path);

static inline bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

#endif
