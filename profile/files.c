#include "files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <unistd.h>

const char *base_name(const char *path) {
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *folder_of(const char *path) { return copied(dirname(copied(path))); }

const char *absolute_path(const char *path) {
    char *const resolved = realpath(path, NULL);
    const char *const copy = resolved ? copied(resolved) : NULL;
    free(resolved);
    return copy;
}

Strings list_files(const char *folder, const char *pattern) {
    Strings paths = {0};
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *const name = entries[i]->d_name;
        if (!fnmatch(pattern, name, FNM_PERIOD)) APPEND(paths, format("%s/%s", folder, name));
        free(entries[i]);
    }
    free(entries);
    return paths;
}

char *read_file(const char *path, size_t *size) {
    FILE *const file = fopen(path, "rb");
    if (!file) return NULL;
    char *text = NULL;
    size_t length = 0;
    for (size_t room = BUFSIZ; !feof(file) && !ferror(file); room *= 2) { /* files in /proc have no size */
        text = reallocate(text, room + 1);
        length += fread(text + length, 1, room - length, file);
        text[length] = 0;
    }
    const bool failed = ferror(file);
    fclose(file);
    if (size) *size = length;
    return failed ? NULL : text;
}

bool write_and_close(int file, const void *bytes, size_t size) {
    FILE *const stream = file < 0 ? NULL : fdopen(file, "w");
    if (!stream) return false;
    const bool is_written = fwrite(bytes, 1, size, stream) == size;
    return fclose(stream) == 0 && is_written;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

/* A process that has outlived the command may add a file meanwhile. */
void remove_folder(const char *path) {
    enum { OPEN_FOLDERS = 8, ATTEMPTS = 3 };
    for (int i = 0; i < ATTEMPTS && access(path, F_OK) == 0; i++)
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
