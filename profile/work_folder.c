#include "work_folder.h"
#include "files.h"

#include <sys/statvfs.h>
#include <unistd.h>

static const double ROOM_BYTES = 64e6; /* the preloaded library stops writing when half of this is left */

static bool is_inside(const char *path, const char *folder) {
    return folder && after(format("%s/", path), format("%s/", folder));
}

Strings temporary_folders(void) {
    const char *const names[] = {text_or(getenv("TMPDIR"), ""), "/tmp", "/dev/shm"};
    const char *const here = absolute_path(".");
    Strings folders = {0};
    Strings last = {0};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *const path = absolute_path(names[i]);
        if (path && is_inside(path, here)) APPEND(last, path);
        else if (path) APPEND(folders, path);
    }
    FOR_EACH(const char *, path, last) APPEND(folders, *path);
    return folders;
}

static bool has_room(const char *folder) {
    struct statvfs system;
    return folder && access(format("%s/.", folder), W_OK | X_OK) == 0 && statvfs(folder, &system) == 0 &&
           (double)system.f_bavail * (double)system.f_frsize >= ROOM_BYTES;
}

/* A device or a link, such as /dev/stdout, says nothing of where the user's files are. */
static const char *folder_of_profile(const Options *options) {
    struct stat status;
    const bool is_file = options->output && (lstat(options->output, &status) != 0 || S_ISREG(status.st_mode));
    return absolute_path(is_file ? folder_of(options->output) : ".");
}

const char *choose_work_place(const Options *options, bool spans_nodes) {
    const char *const shared = spans_nodes ? folder_of_profile(options) : NULL;
    if (has_room(shared)) return shared;
    const Strings folders = temporary_folders();
    FOR_EACH(const char *, folder, folders)
        if (has_room(*folder)) return *folder;
    return NULL;
}

const char *work_folder_named(const char *place, const char *name) {
    return format("%s/.roofline-profile-%s", place, name);
}

const char *make_work_folder(const char *place) {
    return place ? mkdtemp(copied(work_folder_named(place, "XXXXXX"))) : NULL;
}
