#include "keeper.h"
#include "files.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const double DYING_SECONDS = 0.1; /* for a killed job to finish a write that it had begun */

/* A job that is still running has lost its profiler to a SIGKILL that was meant for itself. */
static void kill_if_running(Progress *progress) {
    if (!progress->job) return;
    kill(progress->job, SIGKILL);
    progress->ending =
        (Ending){.status = EXIT_SIGNAL + SIGKILL, .signal = SIGKILL, .seconds = seconds_now() - progress->began};
    pause_for(DYING_SECONDS);
}

/* In a process of its own if one can be had, since a task may fail or crash. */
static void run_task(Task *task, const void *state, const Logbook *logbook) {
    const pid_t child = fork();
    if (child <= 0) task(state, logbook);
    if (child == 0) _exit(EXIT_SUCCESS);
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status))
        warn("the profile could not be made: %s", strsignal(WTERMSIG(status)));
}

static _Noreturn void run_script(const char *script) {
    for (int signal = 1; signal < NSIG; signal++) take_pending(signal); /* those were for the job */
    restore_signals();
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    fail(EXIT_PROFILER, "cannot run the script of --then: %s", strerror(errno));
}

Keeper start_keeper(const Options *options, const char *work_folder, Task *task, const void *state) {
    Logbook *const logbook = mmap(NULL, sizeof *logbook, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (logbook == MAP_FAILED) fail(EXIT_PROFILER, "out of memory");
    const Keeper keeper = {logbook, fork_companion("roofline-keeper"), work_folder};
    if (keeper.process.id < 0) fail(EXIT_PROFILER, "cannot start a process: %s", strerror(errno));
    if (keeper.process.id > 0) return keeper;
    setsid();
    let_go_of_pipes(options);
    for (char byte = 0; read(keeper.process.socket, &byte, sizeof byte) < 0 && errno == EINTR;) continue;
    kill_if_running(&logbook->first);
    kill_if_running(&logbook->repeat);
    run_task(task, state, logbook);
    if (work_folder) remove_folder(work_folder);
    if (options->then) run_script(options->then);
    _exit(EXIT_SUCCESS);
}

void await_keeper(Keeper keeper) {
    if (await_companion(keeper.process)) return;
    warn("the process that writes the profile was killed");
    if (keeper.work_folder) remove_folder(keeper.work_folder);
}
