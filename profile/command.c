#include "command.h"
#include "files.h"
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const double GRACE_SECONDS = 5;  /* for a program to tidy up after SIGTERM; mpirun takes two */
static const double LINGER_SECONDS = 1; /* for others, such as MPI's daemon, to follow the command out */
static const double POLL_SECONDS = 0.05;

const char *find_program(const char *name) {
    char *folders = format("%s", strchr(name, '/') ? "" : text_or(getenv("PATH"), "/bin:/usr/bin"));
    bool exists = false;
    while (folders && *name) {
        const char *const folder = strsep(&folders, ":");
        const char *const path = *folder ? format("%s/%s", folder, name) : name;
        struct stat status;
        if (stat(path, &status) != 0) continue;
        if (S_ISREG(status.st_mode) && access(path, X_OK) == 0) return path;
        exists = true;
    }
    if (exists) fail(EXIT_CANNOT_RUN, "%s: not an executable file", printable(name));
    const bool is_here = *name && access(name, X_OK) == 0;
    fail(EXIT_NOT_FOUND, "%s: command not found%s", printable(name), is_here ? "; write ./ before it" : "");
}

void let_go_of_pipes(const Options *options) {
    struct stat output = {0};
    if (options->output) stat(options->output, &output);
    const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    const Strings paths = list_files("/dev/fd", "[0-9]*");
    FOR_EACH(const char *, path, paths) {
        const int file = (int)strtol(base_name(*path), NULL, 10);
        struct stat status;
        if (fstat(file, &status) != 0 || !S_ISFIFO(status.st_mode) || is_same_file(&status, &output)) continue;
        if (file != STDERR_FILENO && !(file == STDOUT_FILENO && options->then)) dup2(null, file);
    }
    close(null);
}

/* ---- While it runs ---- */

typedef struct {
    const Command *command;
    Progress *progress;
    pid_t child;    /* 0 once it has ended */
    int stopped_by; /* the signal that has stopped the child, or 0 */
} Watch;

static pid_t start(const Command *command, Progress *progress) {
    Strings words = {0};
    FOR_EACH(const char *, word, command->words) APPEND(words, *word);
    APPEND(words, NULL);
    const pid_t child = fork();
    if (child < 0) fail(EXIT_PROFILER, "cannot start a process: %s", strerror(errno));
    if (child) return child;
    progress->job = getpid(); /* the keeper shares this memory, and we may be killed before fork() returns to us */
    if (command->output) {
        dup2(command->output, STDOUT_FILENO);
        dup2(command->output, STDERR_FILENO);
    }
    FOR_EACH(const char *, setting, command->environment) putenv((char *)*setting);
    restore_signals();
    execvp(words.at[0], (char *const *)words.at);
    const int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    warn("%s: %s", printable(words.at[0]), strerror(errno));
    _exit(status);
}

static void note_end(Progress *progress, int status) {
    Ending *const ending = &progress->ending;
    ending->seconds = seconds_now() - progress->began;
    if (!ending->cut_off) {
        ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        ending->status = ending->signal ? EXIT_SIGNAL + ending->signal : WEXITSTATUS(status);
    }
    progress->job = 0;
}

/* Collects the news of every child. Returns whether the command is still running. */
static bool reap(Watch *watch) {
    int status = 0;
    for (pid_t id = 0; (id = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED)) > 0;) {
        if (id != watch->child) continue;
        watch->stopped_by = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
        if (!WIFEXITED(status) && !WIFSIGNALED(status)) continue;
        note_end(watch->progress, status);
        watch->child = 0;
    }
    return watch->child != 0;
}

static void find_wrapped_job(Watch *watch) {
    for (; reap(watch); pause_for(POLL_SECONDS)) {
        const pid_t job = (pid_t)strtol(text_or(read_file(watch->command->job_file, NULL), "0"), NULL, 10);
        if (job > 0) watch->progress->job = job;
        if (job > 0 || interruption() || seconds_now() > watch->progress->began + GRACE_SECONDS) return;
    }
}

static bool is_in_foreground(void) {
    const int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK);
    if (terminal < 0) return false;
    const bool is_ours = tcgetpgrp(terminal) == getpgrp();
    close(terminal);
    return is_ours;
}

/* We stop with the job if a shell is waiting to see that. One who stops the job by its own id would not continue us. */
static void await_end(Watch *watch) {
    const double deadline = watch->progress->began + watch->command->limit_seconds;
    const Relay relay = start_relay();
    if (watch->command->job_file) find_wrapped_job(watch);
    for (bool is_asked_to_stop = false; reap(watch) && seconds_now() < deadline;) {
        if (watch->stopped_by && (is_asked_to_stop || is_in_foreground())) {
            suffer(watch->stopped_by);
            watch->stopped_by = 0;
        }
        const int signal = await_signal(deadline - seconds_now());
        if (signal) pass_on(&relay, signal, watch->progress->job);
        if (signal == SIGCONT || is_stop_signal(signal)) is_asked_to_stop = signal != SIGCONT;
    }
    end_relay(&relay);
}

/* ---- Its end ---- */

static Processes still_running(Watch *watch) {
    reap(watch);
    Processes left = descendants();
    if (!left.count && watch->child) APPEND(left, (Process){.id = watch->progress->job, .parent = getpid()});
    return left;
}

/* The job is asked to stop, and each other process once its parent has gone, which lets a launcher stop its own ranks.
 * A wrapper is left to print what it has. */
static void stop_all(Watch *watch) {
    const double deadline = seconds_now() + GRACE_SECONDS;
    const pid_t wrapper = watch->child == watch->progress->job ? 0 : watch->child;
    Processes asked = {0};
    for (Processes left = still_running(watch); left.count; left = still_running(watch)) {
        const bool is_late = seconds_now() > deadline;
        FOR_EACH(const Process, process, left) {
            const bool is_top = process->parent == getpid() || process->id == watch->progress->job;
            if (process->id == wrapper || !(is_late || (is_top && !has_process(asked, process->id)))) continue;
            if (kill(process->id, is_late ? SIGKILL : SIGTERM) != 0 && errno == EPERM) spare(process->id);
            APPEND(asked, *process);
        }
        await_signal(POLL_SECONDS);
    }
}

static void see_to_the_rest(Watch *watch) {
    const double deadline = seconds_now() + LINGER_SECONDS;
    Processes left = still_running(watch);
    while (left.count && seconds_now() < deadline) {
        await_signal(deadline - seconds_now());
        left = still_running(watch);
    }
    if (!left.count) return;
    memcpy(watch->progress->ending.left_behind, left.at[left.count - 1].name, PROCESS_NAME_BYTES);
    if (watch->command->is_repeat) stop_all(watch);
    else
        FOR_EACH(const Process, process, left) spare(process->id);
}

static double childrens_cpu_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

void run_command(const Command *command, Progress *progress) {
    const double cpu_before = childrens_cpu_seconds();
    progress->began = seconds_now();
    Watch watch = {.command = command, .progress = progress, .child = start(command, progress)};
    progress->job = watch.child;
    if (command->last_run_of) let_go_of_pipes(command->last_run_of);
    await_end(&watch);
    progress->ending.interruption = interruption();
    progress->ending.cut_off = watch.child != 0;
    if (progress->ending.cut_off) stop_all(&watch);
    see_to_the_rest(&watch);
    reap(&watch);
    progress->ending.cpu_seconds = childrens_cpu_seconds() - cpu_before;
}

void end_like(Ending ending) {
    if (ending.signal) suffer(ending.signal);
    exit(ending.status);
}
