#include "signals.h"
#include "../report/base/base.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { LAST_SIGNAL = 128 }; /* of any system; sigaction() refuses those that this one lacks */
static const double LONGEST_WAIT_SECONDS = 3600;
static const int INTERRUPTIONS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};

static sigset_t callers_mask;
static struct sigaction callers_actions[1 + LAST_SIGNAL];
static volatile sig_atomic_t has_arrived[1 + LAST_SIGNAL];
static volatile sig_atomic_t last_interruption;

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static struct timespec as_timespec(double seconds) {
    const double wait = fmin(fmax(seconds, 0), LONGEST_WAIT_SECONDS);
    return (struct timespec){.tv_sec = (time_t)wait, .tv_nsec = (long)(1e9 * fmod(wait, 1))};
}

void pause_for(double seconds) {
    const struct timespec time = as_timespec(seconds);
    nanosleep(&time, NULL);
}

/* A failed write of ours raises SIGPIPE or SIGXFSZ in our own name. Under nohup, SIGHUP interrupts nothing. */
static void note_signal(int signal, siginfo_t *origin, void *context) {
    (void)context;
    if (signal == SIGCHLD ? origin->si_code != SI_USER : origin->si_pid == getpid()) return;
    has_arrived[signal] = true;
    for (size_t i = 0; i < COUNT(INTERRUPTIONS); i++)
        if (INTERRUPTIONS[i] == signal && callers_actions[signal].sa_handler != SIG_IGN) last_interruption = signal;
}

void take_over_signals(void) {
    struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    sigprocmask(SIG_BLOCK, &action.sa_mask, &callers_mask);
    for (int signal = 1; signal <= LAST_SIGNAL; signal++) sigaction(signal, &action, &callers_actions[signal]);
}

void restore_signals(void) {
    for (int signal = 1; signal <= LAST_SIGNAL; signal++) sigaction(signal, &callers_actions[signal], NULL);
    sigprocmask(SIG_SETMASK, &callers_mask, NULL);
}

static int take_arrival(void) {
    for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
        if (!has_arrived[signal]) continue;
        has_arrived[signal] = false;
        return signal;
    }
    return 0;
}

int await_signal(double seconds) {
    const int earlier = take_arrival();
    if (earlier) return earlier;
    const struct timespec time = as_timespec(seconds);
    sigset_t none;
    sigemptyset(&none);
    pselect(0, NULL, NULL, NULL, &time, &none);
    return take_arrival();
}

static sigset_t set_of(int signal) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    return set;
}

static bool is_pending(int signal) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, signal) == 1;
}

bool take_pending(int signal) {
    const bool was_pending = is_pending(signal);
    const sigset_t set = set_of(signal);
    for (int taken = 0; is_pending(signal);) sigwait(&set, &taken); /* real-time signals queue */
    return was_pending;
}

int interruption(void) {
    for (size_t i = 0; i < COUNT(INTERRUPTIONS); i++)
        if (is_pending(INTERRUPTIONS[i]) && callers_actions[INTERRUPTIONS[i]].sa_handler != SIG_IGN)
            return INTERRUPTIONS[i];
    return last_interruption;
}

bool is_stop_signal(int signal) {
    return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

static void forbid_core_file(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef __linux__
    prctl(PR_SET_DUMPABLE, 0); /* the limit does not apply where cores are piped to a program */
#endif
}

void suffer(int signal) {
    if (!is_stop_signal(signal)) forbid_core_file();
    const sigset_t set = set_of(signal);
    struct sigaction ours = {.sa_handler = SIG_DFL};
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(signal);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    sigprocmask(SIG_BLOCK, &set, NULL);
    sigaction(signal, &ours, NULL);
}
