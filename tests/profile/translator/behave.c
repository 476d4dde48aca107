/* `behave CASE` does one awkward thing, aborts if it goes wrong, and does 1,000 FLOP wherever they could be lost. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { FLOP = 1000, PAGE = 4096, STACK_BYTES = 1 << 17 };

static char *self;
static sigjmp_buf jump;
static atomic_int handled;

static void require(bool holds) {
    if (!holds) abort();
}

static void work(void) {
    for (int i = 0; i < FLOP; i++) __asm__ volatile("addsd %%xmm0, %%xmm0" ::: "xmm0");
}

static void handle(int number, void (*handler)(int), int flags) {
    require(sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL) == 0);
}

static void wait_for(pid_t child) {
    int status;
    require(waitpid(child, &status, 0) == child && status == 0);
}

static void *work_in_thread(void *unused) {
    work();
    return unused;
}

static void threads(void) {
    for (int round = 0; round < 25; round++) {
        pthread_t team[4];
        for (int i = 0; i < 4; i++) require(pthread_create(&team[i], NULL, work_in_thread, NULL) == 0);
        for (int i = 0; i < 4; i++) pthread_join(team[i], NULL);
    }
}

static void clean_up(void *unused) { work_in_thread(unused); }

static void *wait_or_spin(void *spin) {
    pthread_cleanup_push(clean_up, NULL);
    if (spin) pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); /* NOLINT(cert-pos47-c): it is the test */
    handled++;
    while (true)
        if (!spin) pause();
    pthread_cleanup_pop(0);
}

static void cancel(void) {
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, wait_or_spin, i ? &thread : NULL);
        while (handled == i) usleep(100);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
}

static void processes(void) {
    char *const command[] = {self, "work", NULL};
    char *const no_variables[] = {NULL};
    work();
    pid_t child = fork();
    work();
    if (!child) _exit(0);
    wait_for(child);
    child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): it is the test */
    if (!child) _exit(execve(self, command, no_variables));
    wait_for(child);
    require(posix_spawn(&child, self, NULL, NULL, command, environ) == 0);
    wait_for(child);
    require(posix_spawn(&child, "no such program", NULL, NULL, command, environ) == ENOENT);
    execv(self, command);
}

static void work_and_jump(int number) {
    work();
    siglongjmp(jump, number);
}

static int overflow(int depth) { /* NOLINT(misc-no-recursion): it is the test */
    volatile int frame[16] = {depth};
    return depth < 0 ? 0 : overflow(depth + 1) + frame[0];
}

static void faults(void) {
    static char stack[STACK_BYTES];
    void (*volatile nowhere)(void) = NULL;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    handle(SIGSEGV, work_and_jump, SA_ONSTACK);
    handle(SIGILL, work_and_jump, 0);
    handle(SIGTRAP, work_and_jump, 0);
    if (!sigsetjmp(jump, 1)) nowhere(); /* NOLINT(clang-analyzer-core.CallAndMessage): it is the test */
    if (!sigsetjmp(jump, 1)) overflow(0);
    if (!sigsetjmp(jump, 1)) __asm__ volatile(".byte 0x06"); /* no instruction */
    if (!sigsetjmp(jump, 1)) __asm__ volatile("int3");
}

static void check_mask(int number) {
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    require(sigismember(&mask, number) && sigismember(&mask, SIGUSR2) && !sigismember(&mask, SIGTERM));
    work();
}

static void actions(void) {
    struct sigaction action = {.sa_handler = check_mask, .sa_flags = (int)SA_RESETHAND};
    sigaddset(&action.sa_mask, SIGUSR2);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR1, NULL, &action);
    require(action.sa_handler == check_mask && !sigismember(&action.sa_mask, SIGTERM));
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &action);
    require(action.sa_handler == SIG_DFL);
}

static void *outermost;

static void *outermost_frame(void) {
    void *frames[64];
    return frames[backtrace(frames, 64) - 1];
}

static void unwind(int number) {
    (void)number;
    require(outermost_frame() == outermost);
    handled++;
}

/* The stack can be unwound from wherever a signal finds calls, returns and system calls. */
static void timers(void) {
    void (*volatile call)(bool) = require;
    outermost = outermost_frame();
    handle(SIGALRM, unwind, SA_RESTART);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    for (int turn = 0; handled < 1000; turn++) {
        call(true);
        if (turn % 256 == 0) handle(SIGUSR1, SIG_IGN, 0);
    }
    handle(SIGALRM, SIG_IGN, 0);
    work();
}

static void coroutine(void) {
    static char stack[STACK_BYTES];
    static ucontext_t caller;
    static ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, work, 0);
    swapcontext(&caller, &callee);
}

/* Writes `addsd; mov eax, value; ret` through one mapping, and calls it through another. */
static void rewrite(char *written, const char *run) {
    enum { HOT_CALLS = 200000 };
    for (char value = 0; value < 100; value++) {
        const char code[] = {'\xf2', '\x0f', '\x58', '\xc0', '\xb8', value, 0, 0, 0, '\xc3'};
        memcpy(written, code, sizeof code);
        for (int i = 0; i < (value % 20 ? 10 : HOT_CALLS); i++) require(((int (*)(void))run)() == value);
    }
}

static void generated(void) {
    char *both = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    rewrite(both, both);
    const int file = memfd_create("code", 0);
    require(ftruncate(file, PAGE) == 0);
    rewrite(mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, file, 0),
            mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0));
}

static volatile char *spinning_code;

static void *stop_spinning(void *unused) {
    usleep(30000);
    spinning_code[1] = 0;
    return unused;
}

/* A hot loop, `jmp .; ret`, is patched by another thread to run on. */
static void patched(void) {
    char *code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    spinning_code = memcpy(code, (const char[]){'\xeb', '\xfe', '\xc3'}, 3);
    pthread_t thread;
    pthread_create(&thread, NULL, stop_spinning, NULL);
    ((void (*)(void))code)();
    work();
}

/* With alignment checks on, through a call of generated code that is not aligned. */
static void aligned(void) {
    char *code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(code, '\x90', 20);
    code[20] = '\xc3';
    __asm__ volatile(
        "sub $128, %%rsp; pushfq; pushfq; orl $0x40000, (%%rsp); popfq; call *%0; popfq; add $128, %%rsp" ::"r"(code +
                                                                                                                1)
        : "memory");
    work();
}

/* Each takes the other's place in memory. */
static void reload(void) {
    for (int i = 0; i < 6; i++) {
        void *library = dlopen(i % 2 ? "./1.so" : "./0.so", RTLD_NOW);
        require(library && ((int (*)(void))dlsym(library, "value"))() == i % 2);
        dlclose(library);
    }
    work();
}

static void killed(void) {
    work();
    raise(SIGKILL);
}

static void far_return(void) {
    work();
    __asm__ volatile("mov %%cs, %%eax; push %%rax; lea 1f(%%rip), %%rax; push %%rax; lretq; 1:" ::: "rax");
    work();
}

#define CASE(name) \
    { #name, name }
static const struct {
    const char *name;
    void (*run)(void);
} CASES[] = {CASE(work),    CASE(threads), CASE(cancel),    CASE(processes), CASE(faults),
             CASE(actions), CASE(timers),  CASE(coroutine), CASE(generated), CASE(aligned),
             CASE(patched), CASE(reload),  CASE(killed),    CASE(far_return)};

int main(int count, char **arguments) {
    self = arguments[0];
    for (size_t i = 0; count == 2 && i < sizeof CASES / sizeof *CASES; i++) {
        if (strcmp(arguments[1], CASES[i].name) != 0) continue;
        CASES[i].run();
        return 0;
    }
    return 2;
}
