/* The C library's functions that the library stands in front of. A thread that runs natively makes its system calls out
 * of our sight, so these tell us of its new threads, its new programs and its end. For a thread in the code cache they
 * only call the real function. */
#include "../count/recorder.h"
#include "../count/system.h"
#include "../x86/actions.h"
#include "../x86/gates.h"
#include "../x86/signal_stack.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *library);

#define EACH_REAL_FUNCTION(DO) \
    DO(pthread_create)         \
    DO(pthread_key_create)     \
    DO(pthread_setspecific)    \
    DO(sigaction)              \
    DO(signal)                 \
    DO(sysv_signal)            \
    DO(sigaltstack)            \
    DO(dlclose)                \
    DO(execve)                 \
    DO(execvpe)                \
    DO(posix_spawn)            \
    DO(posix_spawnp)           \
    DO(_exit)

/* dlsym() is not safe in a signal handler or after fork, so all are looked up at once, before the program starts. */
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LOOK_UP(name) real.name = (__typeof__(real.name))dlsym(RTLD_NEXT, #name);
static struct { EACH_REAL_FUNCTION(DECLARE) } real;
static pthread_key_t exit_key;

/* ---- Starting and ending ---- */

static Thread *take_native_thread(void) {
    const uint64_t mask = block_signals();
    lock();
    Thread *const thread = take_thread();
    unlock();
    if (thread) thread->is_native = true;
    set_signal_mask(mask);
    return thread;
}

static void end_native_thread(void *argument) {
    Thread *const thread = argument;
    const uint64_t mask = block_signals();
    stop_sampler(&thread->sampler);
    system_call(SYS_sigaltstack, &thread->programs_stack, NULL);
    thread->in_use = false;
    set_signal_mask(mask);
}

static void begin_native_thread(Thread *thread) {
    real.pthread_setspecific(exit_key, thread);
    const uint64_t mask = block_signals();
    system_call(SYS_sigaltstack, NULL, &thread->programs_stack);
    adopt_action(SAMPLE_SIGNAL);
    begin_thread(thread);
    set_signal_mask(mask & ~SIGNAL_BIT(SAMPLE_SIGNAL));
}

/* The parent's thread, for the child of a fork, in which its id has changed. */
static _Thread_local Thread *forking_thread __attribute__((tls_model("initial-exec")));

static void prepare_fork(void) { forking_thread = process.has_native_threads ? own_thread() : NULL; }

/* Another thread may have held the lock. */
static void begin_native_child(void) {
    if (!process.is_recorded || !forking_thread || !forking_thread->is_native) return;
    const uint64_t mask = block_signals();
    try_lock();
    forget_mappings(0, UINT64_MAX);
    forking_thread->has_just_given_up = false;
    begin_forked_process(forking_thread);
    unlock();
    set_signal_mask(mask);
}

/* Other libraries' constructors may come first, so the wrappers call this too. */
__attribute__((constructor)) static void start_wrappers(void) {
    if (real._exit) return;
    start_library_late();
    EACH_REAL_FUNCTION(LOOK_UP)
    if (!process.is_recorded) return;
    real.pthread_key_create(&exit_key, end_native_thread);
    __register_atfork(prepare_fork, NULL, begin_native_child, NULL);
    Thread *const thread = process.is_counted ? NULL : take_native_thread();
    if (thread) begin_native_thread(thread);
}

static bool is_native(void) {
    start_wrappers();
    if (!process.is_recorded || !process.has_native_threads) return false;
    const Thread *const thread = own_thread();
    return !thread || thread->is_native;
}

__attribute__((destructor)) static void end_native_image(void) {
    if (!is_native()) return;
    const uint64_t mask = block_signals();
    end_image(own_thread());
    set_signal_mask(mask);
}

EXPORTED void _exit(int status) {
    end_native_image();
    real._exit(status);
    __builtin_unreachable();
}

EXPORTED void _Exit(int status) { _exit(status); }

/* ---- Threads ---- */

static void *run_native_thread(void *argument) {
    Thread *const thread = argument;
    begin_native_thread(thread);
    return thread->routine(thread->argument);
}

/* With its first thread, glibc sets its own handler for our signal. */
EXPORTED int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    Thread *const thread = is_native() ? take_native_thread() : NULL;
    if (!thread) return real.pthread_create(id, attributes, routine, argument);
    thread->routine = routine;
    thread->argument = argument;
    const int error = real.pthread_create(id, attributes, run_native_thread, thread);
    if (error) thread->in_use = false;
    const uint64_t mask = block_signals();
    adopt_action(SAMPLE_SIGNAL);
    set_signal_mask(mask);
    return error;
}

/* Its samples are looked up while its code is still there. */
EXPORTED int dlclose(void *handle) {
    if (is_native()) {
        const uint64_t mask = block_signals();
        lock();
        write_checkpoint(false);
        forget_mappings(0, UINT64_MAX);
        unlock();
        set_signal_mask(mask);
    }
    return real.dlclose(handle);
}

/* ---- Signals ---- */

/* The real function has set any new action, and may have given our gate for the old one. */
static void mend_action(int number, struct sigaction *old) {
    const uint64_t mask = block_signals();
    if (old && (void (*)(void))old->sa_handler == signal_gate) {
        const Action action = programs_action(number);
        old->sa_handler = (sighandler_t)as_pointer(action.handler);
        old->sa_flags = (int)action.flags;
        *(uint64_t *)&old->sa_mask = action.mask;
    }
    adopt_action(number);
    set_signal_mask(mask);
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    const bool has_gates = is_native() && process.is_counted;
    const int result = real.sigaction(number, action, old);
    if (has_gates && result == 0) mend_action(number, old);
    return result;
}

static sighandler_t set_handler(sighandler_t (*const *set)(int, sighandler_t), int number, sighandler_t handler) {
    const bool has_gates = is_native() && process.is_counted;
    struct sigaction old = {.sa_handler = (*set)(number, handler)};
    if (has_gates && old.sa_handler != SIG_ERR) mend_action(number, &old);
    return old.sa_handler;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler) { return set_handler(&real.signal, number, handler); }

/* What signal() is called in a program compiled as strict ISO C. */
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return set_handler(&real.sysv_signal, number, handler);
}

EXPORTED int sigaltstack(const stack_t *stack, stack_t *old) {
    Thread *const thread = is_native() ? own_thread() : NULL;
    if (!thread) return real.sigaltstack(stack, old);
    const uint64_t mask = block_signals();
    const long result = set_programs_stack(thread, stack, old, (uint64_t)__builtin_frame_address(0));
    if (!install_signal_stack(thread)) stop_sampler(&thread->sampler);
    set_signal_mask(mask);
    if (result) errno = (int)-result;
    return result ? -1 : 0;
}

/* ---- New programs, whose environment may have been cleared ---- */

typedef char *const *Words;

/* The room is on the caller's stack: after vfork there is no other. */
#define WITH_OURS(environment)                                                                                    \
    with_ours(environment, __builtin_alloca(entries_needed((const char *const *)(environment)) * sizeof(char *)), \
              __builtin_alloca(sizeof(JoinedLists)))

static Words with_ours(Words environment, const char **entries, JoinedLists *lists) {
    with_our_variables((const char *const *)environment, entries, lists);
    return (Words)entries;
}

static int exec_natively(int (*const *exec)(const char *, Words, Words), const char *path, Words words,
                         Words environment) {
    if (!is_native()) return (*exec)(path, words, environment);
    Thread *const thread = own_thread();
    const uint64_t mask = block_signals();
    prepare_exec(thread, path);
    set_signal_mask(mask);
    const int result = (*exec)(path, words, WITH_OURS(environment));
    block_signals();
    recover_from_exec(thread);
    set_signal_mask(mask);
    return result;
}

EXPORTED int execve(const char *path, Words words, Words environment) {
    return exec_natively(&real.execve, path, words, environment);
}

EXPORTED int execvpe(const char *name, Words words, Words environment) {
    return exec_natively(&real.execvpe, name, words, environment);
}

EXPORTED int execv(const char *path, Words words) { return exec_natively(&real.execve, path, words, environ); }

EXPORTED int execvp(const char *name, Words words) { return exec_natively(&real.execvpe, name, words, environ); }

static int exec_list(int (*const *exec)(const char *, Words, Words), const char *path, const char *first, va_list rest,
                     bool has_environment) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(counted, const char *)) count++;
    va_end(counted);
    const char *words[count];
    words[0] = first;
    for (size_t i = 1; i < count; i++) words[i] = va_arg(rest, const char *);
    return exec_natively(exec, path, (Words)words, has_environment ? va_arg(rest, Words) : environ);
}

#define EXEC_LIST(name, exec, has_environment)                                        \
    EXPORTED int name(const char *path, const char *first, ...) {                     \
        va_list rest;                                                                 \
        va_start(rest, first);                                                        \
        const int result = exec_list(&real.exec, path, first, rest, has_environment); \
        va_end(rest);                                                                 \
        return result;                                                                \
    }
EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

EXPORTED int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes, Words words, Words environment) {
    const Words given = is_native() ? WITH_OURS(environment) : environment;
    return real.posix_spawn(child, path, actions, attributes, words, given);
}

EXPORTED int posix_spawnp(pid_t *child, const char *name, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attributes, Words words, Words environment) {
    const Words given = is_native() ? WITH_OURS(environment) : environment;
    return real.posix_spawnp(child, name, actions, attributes, words, given);
}
