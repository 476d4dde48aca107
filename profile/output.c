#include "output.h"
#include "files.h"
#include "work_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { FILE_MODE = 0666, HEAD_BYTES = 256 };

static const char *head_of(const char *path) {
    char *const head = allocate(HEAD_BYTES);
    FILE *const file = fopen(path, "r");
    if (!file) return head;
    head[fread(head, 1, HEAD_BYTES - 1, file)] = 0;
    fclose(file);
    return head;
}

static bool holds_other_data(const char *path, const struct stat *status) {
    if (!S_ISREG(status->st_mode) || !status->st_size) return false;
    const char *const head = head_of(path);
    return !after(head, "roofline-profile ") && !after(head, PERF_HEADING);
}

void check_output(const Options *options) {
    const char *const path = options->output;
    struct stat status;
    if (!path || stat(path, &status) != 0) return;
    if (S_ISDIR(status.st_mode)) fail(EXIT_USAGE, "%s is a folder; -o takes a file's name", printable(path));
    if (holds_other_data(path, &status))
        fail(EXIT_USAGE, "%s exists and is not a profile; name another file", printable(path));
}

static const char *launch_fact(const char *launch) { return format("launch: %s\n", launch); }

Output plan_output(const Options *options, const char *launch) {
    Output output = {.options = options, .launch = launch};
    const char *const path = options->output;
    if (!path || stat(path, &output.before) != 0 || !S_ISREG(output.before.st_mode)) return output;
    const bool is_other_ranks = launch && strstr(head_of(path), launch_fact(launch));
    output.is_replaceable = !is_other_ranks && !holds_other_data(path, &output.before);
    return output;
}

/* ---- Writing: each of these returns 0 or an errno, which is EEXIST if the name is taken ---- */

/* Times are in whole seconds, so the content is looked at again too. */
static bool may_replace(const Output *output, const char *path) {
    struct stat now;
    const struct stat *const before = &output->before;
    return output->is_replaceable && stat(path, &now) == 0 && is_same_file(&now, before) &&
           now.st_size == before->st_size && now.st_mtime == before->st_mtime && !holds_other_data(path, &now);
}

static int claim(const char *path) {
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL, FILE_MODE);
    return file < 0 || close(file) != 0 ? errno : 0;
}

static int write_file(const Output *output, const char *path, const char *text) {
    char *const draft = format("%s/.roofline-draft-XXXXXX", folder_of(path));
    const int file = mkstemp(draft);
    if (file < 0) return errno;
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(file, FILE_MODE & ~mask);
    int error = write_and_close(file, text, strlen(text)) ? 0 : errno;
    if (!error && !may_replace(output, path)) error = claim(path);
    if (!error && rename(draft, path) != 0) error = errno;
    if (error) unlink(draft);
    return error;
}

/* A pipe that has no reader must not hold up the job's end. */
static int write_in_place(const char *path, const char *text) {
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, FILE_MODE);
    if (file >= 0) fcntl(file, F_SETFL, 0);
    return write_and_close(file, text, strlen(text)) ? 0 : errno;
}

/* A device, a pipe or a link is written to in place. */
static int write_as_asked(const Output *output, const char *text) {
    const char *const path = output->options->output;
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode)) return write_file(output, path, text);
    const bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return is_file && !may_replace(output, path) ? EEXIST : write_in_place(path, text);
}

/* ---- Other names ---- */

/* Writes the first of STEM.profile, STEM-2.profile ... that is free. Returns its path, or NULL. */
static const char *write_under_new_name(const char *stem, const char *text) {
    for (int number = 1;; number++) {
        const char *const path = number == 1 ? format("%s.profile", stem) : format("%s-%d.profile", stem, number);
        struct stat status;
        const int error = lstat(path, &status) == 0 ? EEXIST : write_file(&(Output){0}, path, text);
        if (error != EEXIST) return error ? NULL : path;
    }
}

static const char *write_anywhere(const Options *options, bool is_name_taken, const char *text) {
    Strings stems = {0};
    if (is_name_taken && !after(options->output, "/dev/")) {
        char *const stem = copied(options->output);
        if (matches(stem, "?*.profile")) *strrchr(stem, '.') = 0;
        APPEND(stems, stem);
    }
    APPEND(stems, options->program);
    const Strings folders = temporary_folders();
    FOR_EACH(const char *, folder, folders) APPEND(stems, format("%s/%s", *folder, options->program));
    FOR_EACH(const char *, stem, stems) {
        const char *const path = write_under_new_name(*stem, text);
        if (path) return path;
    }
    return NULL;
}

/* The fact follows the first line, where plan_output() looks for it. */
static const char *with_launch(const char *text, const char *launch) {
    const char *const rest = strchr(text, '\n');
    return launch && rest ? format("%.*s\n%s%s", (int)(rest - text), text, launch_fact(launch), rest + 1) : text;
}

void publish(const Output *output, const char *text) {
    const char *const asked = output->options->output;
    const char *const whole = with_launch(text, output->launch);
    const int error = asked ? write_as_asked(output, whole) : 0;
    if (asked && !error) return;
    if (error == EEXIST) warn("%s is kept, since the command or another rank has written it", printable(asked));
    else if (error) warn("cannot write %s: %s", printable(asked), strerror(error));
    const char *const path = write_anywhere(output->options, error == EEXIST, whole);
    if (!path) fail(EXIT_PROFILER, "the profile is lost: it cannot be written here, or in $TMPDIR, /tmp or /dev/shm");
    warn("the profile is %s", printable(path));
}
