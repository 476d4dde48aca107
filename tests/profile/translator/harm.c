/* `harm CASE [COMMAND...]` does something that a profiler could spoil, and aborts if it has been spoilt. Each call of
 * work() is 20,000,000 FLOP, and takes long enough for samples. The cases that restrict the process run COMMAND so. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum { FLOP = 20000000, GUARD_BYTES = 1 << 16, SMALL_STACK = 2048, LARGE_STACK = 1 << 16, MARK = 7 };

static char **command;
static volatile sig_atomic_t handled;

static void require(bool holds) {
    if (!holds) abort();
}

static __attribute__((noinline)) void work(void) {
    for (int i = 0; i < FLOP; i++) __asm__ volatile("divsd %%xmm0, %%xmm0" ::: "xmm0");
}

/* ---- Stacks ---- */

/* A stack starts where the guard ends. */
static char memory[GUARD_BYTES + LARGE_STACK];

static void require_whole_guard(void) {
    for (size_t i = 0; i < GUARD_BYTES; i++) require(memory[i] == MARK);
}

static void small_coroutine(void) {
    static ucontext_t caller;
    static ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = memory + GUARD_BYTES, .ss_size = SMALL_STACK / 4};
    callee.uc_link = &caller;
    makecontext(&callee, work, 0);
    swapcontext(&caller, &callee);
    require_whole_guard();
}

static void small_signal_stack(void) {
    sigaltstack(&(stack_t){.ss_sp = memory + GUARD_BYTES, .ss_size = SMALL_STACK}, NULL);
    work();
    require_whole_guard();
}

static bool is_near(const void *a, const void *b) { return labs((const char *)a - (const char *)b) < LARGE_STACK; }

static const char *expected_stack;

static void check_stack(int number, siginfo_t *info, void *context) {
    stack_t stack;
    const bool is_on_own = expected_stack == memory + sizeof memory;
    require(info->si_signo == number && is_near(&stack, expected_stack) && is_near(context, expected_stack));
    require(sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_ONSTACK) == !is_on_own);
    require(!is_on_own || (sigaltstack(&stack, NULL) != 0 && errno == EPERM));
    work();
}

static void handle_on(int flags, const char *stack) {
    expected_stack = stack;
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = check_stack, .sa_flags = SA_SIGINFO | flags}, NULL);
    raise(SIGUSR1);
}

static void handlers_stacks(void) {
    stack_t stack;
    require(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE);
    handle_on(SA_ONSTACK, (const char *)&stack);
    sigaltstack(&(stack_t){.ss_sp = memory + GUARD_BYTES, .ss_size = LARGE_STACK}, NULL);
    handle_on(0, (const char *)&stack);
    handle_on(SA_ONSTACK, memory + sizeof memory);
    require(sigaltstack(NULL, &stack) == 0 && stack.ss_sp == memory + GUARD_BYTES && !stack.ss_flags);
    require_whole_guard();
}

/* ---- Signals ---- */

static void blocked_signals(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    raise(SIGURG);
    work();
    require(sigtimedwait(&all, NULL, &(struct timespec){0}) == SIGURG);
    require(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0);
}

static void default_actions(void) {
    for (int number = 1; number < SIGSYS; number++) {
        struct sigaction action;
        require(sigaction(number, NULL, &action) == 0);
        require(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    }
    work();
    raise(SIGTERM);
}

static void *sleep_long(void *unused) {
    while (true) pause();
    return unused;
}

/* glibc asks each thread through the signal that samples use. */
static void change_user(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sleep_long, NULL);
    work();
    require(setgid(getgid()) == 0);
    work();
}

/* ---- Memory ---- */

static void lock_memory(void) {
    enum { MOST_KILOBYTES = 40000 };
    pthread_t thread;
    pthread_attr_t small;
    struct rusage usage;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, LARGE_STACK);
    mlockall(MCL_CURRENT | MCL_FUTURE);
    pthread_create(&thread, &small, sleep_long, NULL);
    work();
    require(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < MOST_KILOBYTES);
}

/* MPI libraries put hooks in these, which take locks. Nothing here calls them. */
void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
    (void)address, (void)bytes, (void)protection, (void)flags, (void)file, (void)offset;
    abort();
}

int munmap(void *address, size_t bytes) {
    (void)address, (void)bytes;
    abort();
}

static void restartable_sequences(void) {
    static _Alignas(32) char area[32];
    require(syscall(SYS_rseq, area, sizeof area, 0, 0) != 0 && errno == ENOSYS);
    work();
}

/* ---- Instructions ---- */

enum { UNKNOWN_BYTES = 11 };

static void step_over(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] += UNKNOWN_BYTES;
    handled++;
}

/* The opcode is free in its table. An address and an immediate follow it. */
static __attribute__((noinline)) void use_unknown(void) {
    __asm__ volatile(".byte 0xc4, 0xe3, 0x79, 0xee, 0x04, 0x25, 0, 0, 0, 0, 0");
}

static void unknown_instruction(void) {
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = step_over, .sa_flags = SA_SIGINFO}, NULL);
    use_unknown();
    require(handled == 1);
    work();
}

static void *work_in_thread(void *unused) {
    work();
    return unused;
}

static void far_return(void) {
    __asm__ volatile("mov %%cs, %%eax; push %%rax; lea 1f(%%rip), %%rax; push %%rax; lretq; 1:" ::: "rax");
    pthread_t thread;
    pthread_create(&thread, NULL, work_in_thread, NULL);
    pthread_join(thread, NULL);
    handlers_stacks();
    require(signal(SIGUSR1, SIG_DFL) == (void (*)(int))(void (*)(void))check_stack);
    default_actions();
}

/* ---- Restrictions ---- */

static void strict_filter(void) {
    work();
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0 || errno == EINVAL);
    work();
    syscall(SYS_exit, 0);
}

static void use_all_descriptors(void) {
    work();
    work();
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
    for (int i = 0; i < 8; i++) work();
}

static void run_command(void) { execvp(command[0], command); }

/* As in a container: there is only the kernel's tick to be sampled by. */
static void without_perf(void) {
    struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                                  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                                  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){sizeof rules / sizeof *rules, rules});
    run_command();
}

/* It exits with 77 on a kernel that cannot refuse it. */
static void without_writable_code(void) {
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1, SKIPPED = 77 };
    if (prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0) != 0) exit(SKIPPED);
    run_command();
}

#define CASE(name) \
    { #name, name }
static const struct {
    const char *name;
    void (*run)(void);
} CASES[] = {CASE(work),
             CASE(small_coroutine),
             CASE(small_signal_stack),
             CASE(handlers_stacks),
             CASE(blocked_signals),
             CASE(default_actions),
             CASE(change_user),
             CASE(lock_memory),
             CASE(restartable_sequences),
             CASE(unknown_instruction),
             CASE(far_return),
             CASE(strict_filter),
             CASE(use_all_descriptors),
             CASE(without_perf),
             CASE(without_writable_code)};

int main(int count, char **arguments) {
    memset(memory, MARK, GUARD_BYTES);
    command = arguments + 2;
    for (size_t i = 0; count >= 2 && i < sizeof CASES / sizeof *CASES; i++) {
        if (strcmp(arguments[1], CASES[i].name) != 0) continue;
        CASES[i].run();
        return 0;
    }
    return 2;
}
