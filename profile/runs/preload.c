#include "preload.h"
#include "../count/counts.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

/* LD_PRELOAD is split at spaces and colons, so such a path is reached through a descriptor of ours. */
static const char *preloadable(const char *path) {
    if (!strpbrk(path, " :$")) return path;
    return format("/proc/%d/fd/%d", getpid(), open(path, O_RDONLY | O_CLOEXEC));
}

static const char *find_library(const char *name) {
    static const char *const FOLDERS[] = {"build", "../lib/roofline"}; /* in a checkout, and installed */
    char *const self = realpath("/proc/self/exe", NULL);
    if (!self) fail(EXIT_PROFILER, "cannot find this program's folder: %s", strerror(errno));
    const char *const home = dirname(format("%s", self));
    free(self);
    for (size_t i = 0; i < COUNT(FOLDERS); i++) {
        const char *const path = format("%s/%s/%s", home, FOLDERS[i], name);
        if (access(path, R_OK) == 0) return preloadable(path);
    }
    fail(EXIT_PROFILER, "cannot find %s in %s/%s or %s/%s", name, printable(home), FOLDERS[0], printable(home),
         FOLDERS[1]);
}

void check_library(void) { find_library(PRELOADED_LIBRARY); }

/* Ours comes first, so the user's own setting has the last word. */
static const char *with_item(const char *variable, const char *item) {
    const char *const users = getenv(variable);
    return format("%s=%s", variable, users && *users ? joined(item, ":", users) : item);
}

Strings preload_environment(const char *folder, bool is_counted) {
    Strings environment = {0};
    APPEND(environment, with_item("LD_PRELOAD", find_library(PRELOADED_LIBRARY)));
    APPEND(environment, with_item(SANITIZER_VARIABLE, SANITIZER_SETTING));
    APPEND(environment, is_counted ? with_item(TUNABLES_VARIABLE, TUNABLES_SETTING) : NATIVE_VARIABLE "=yes");
    APPEND(environment, format(FOLDER_VARIABLE "=%s", folder));
    return environment;
}
