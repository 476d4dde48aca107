#include "processes.h"
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static Processes spared;

bool has_process(Processes processes, pid_t id) {
    FOR_EACH(const Process, process, processes)
        if (process->id == id) return true;
    return false;
}

void spare(pid_t id) { APPEND(spared, (Process){.id = id}); }

/* /proc/ID/stat is "ID (NAME) STATE PARENT ...", and NAME may hold brackets. */
static Processes living_processes(void) {
    Processes all = {0};
    const Strings folders = list_files("/proc", "[1-9]*");
    FOR_EACH(const char *, folder, folders) {
        char *const text = read_file(format("%s/stat", *folder), NULL);
        const char *const open = text ? strchr(text, '(') : NULL;
        const char *const close = text ? strrchr(text, ')') : NULL;
        if (open && close && !after(close, ") Z")) {
            Process process = {(pid_t)strtol(text, NULL, 10), (pid_t)strtol(close + strlen(") S"), NULL, 10), ""};
            snprintf(process.name, sizeof process.name, "%.*s", (int)(close - open - 1), open + 1);
            APPEND(all, process);
        }
        release(text);
    }
    return all;
}

Processes descendants(void) {
    Processes found = {0};
    siginfo_t child;
    if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0) return found;
    const Processes all = living_processes();
    for (size_t done = 0; done <= found.count; done++) {
        const pid_t parent = done ? found.at[done - 1].id : getpid();
        FOR_EACH(const Process, process, all)
            if (process->parent == parent && !has_process(spared, process->id)) APPEND(found, *process);
    }
    return found;
}

void adopt_orphans(void) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    spared = descendants(); /* such as a shell's <(...) */
}

/* ---- Companions ---- */

static void take_name(const char *name) {
#ifdef __linux__
    prctl(PR_SET_NAME, name);
    memset(program_invocation_name, ' ', strlen(program_invocation_name)); /* which `pkill -f` reads */
#else
    (void)name;
#endif
}

Companion fork_companion(const char *name) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return (Companion){-1, -1};
    const pid_t id = fork();
    const Companion companion = {id, ends[id == 0]};
    close(ends[id != 0]);
    fcntl(companion.socket, F_SETFD, FD_CLOEXEC);
    if (id == 0) take_name(name);
    else spare(id);
    return companion;
}

bool await_companion(Companion companion) {
    shutdown(companion.socket, SHUT_WR);
    close(companion.socket);
    int status = 0;
    return companion.id > 0 && waitpid(companion.id, &status, 0) == companion.id && WIFEXITED(status);
}
