/* Known work, done in the ways that programs do it: work WAY. Each call of add() is 2,000,000 FLOP. */
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* So many calls take long enough for several samples, even from a kernel that ticks 100 times a second. */
enum { STEPS = 1000000, THREADS = 2, CALLS = 30 };

static volatile double one = 1;

/* Each division waits for the last, so counting it costs nothing. */
static inline __attribute__((always_inline)) double count_up(void) {
    double sum = 0;
    for (int i = 0; i < STEPS; i++) sum = (sum + one) / one;
    return sum;
}

static __attribute__((noinline)) double add(void) { return count_up(); }

static void *add_often(void *unused) {
    for (int i = 0; i < CALLS; i++)
        if (add() != STEPS) abort();
    return unused;
}

static int once(void) { return add() != STEPS; }

static __attribute__((noinline)) int in_parallel(void) {
    double sum = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
    sum += count_up();
    return sum != THREADS * STEPS;
}

static int with_signals_blocked(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    pthread_t thread;
    return pthread_create(&thread, NULL, add_often, NULL) || pthread_join(thread, NULL);
}

static int in_a_child(void) {
    if (fork() == 0) _exit(add_often(NULL) != NULL);
    int status = 0;
    return wait(&status) < 0 || status;
}

static int in_own_environment(void) { return execle("./work", "work", "blocked", NULL, (char *[]){NULL}); }

static volatile sig_atomic_t signals;
static void count_signal(int signal) { signals += signal > 0; }

/* It must see no signal but its own, no interrupted sleep, and no descriptor of the sampler's. */
static int undisturbed(void) {
    const int first_free = dup(STDIN_FILENO);
    close(first_free);
    for (int number = 1; number < SIGSYS; number++) signal(number, count_signal);
    for (int i = 0; i < 10; i++)
        if (once() || poll(NULL, 0, 1) != 0) return 1;
    add_often(NULL);
    raise(SIGURG);
    printf("%d signal, descriptor %d\n", signals, first_free);
    return dup(STDIN_FILENO) != first_free;
}

static double seconds_used(void) { return (double)clock() / CLOCKS_PER_SEC; }

static int until(double seconds) {
    const double start = seconds_used();
    int calls = 0;
    for (; seconds_used() < start + seconds; calls++)
        if (once()) return 1;
    printf("%.0f\n", 2.0 * STEPS * calls / (seconds_used() - start));
    return 0;
}

static int by_the_clock(void) { return until(0.3); }

static int for_ever(void) { return until(1000); }

enum { TURNS = 6000, STEPS_IN_A_TURN = 40000 };
static double seconds_in_turns;

static double threads_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static __attribute__((noinline)) void take_turn(void) {
    const double start = threads_seconds();
    double sum = 0;
    for (int i = 0; i < STEPS_IN_A_TURN; i++) sum = (sum + one) / one;
    seconds_in_turns += sum > 0 ? threads_seconds() - start : 0;
}

/* The one that waits sleeps. */
static int by_turns(void) {
    sem_t turns[THREADS];
    for (unsigned i = 0; i < THREADS; i++) sem_init(&turns[i], 0, i == 0);
#pragma omp parallel for num_threads(THREADS) schedule(static, 1)
    for (int turn = 0; turn < TURNS; turn++) {
        sem_wait(&turns[turn % THREADS]);
        take_turn();
        sem_post(&turns[(turn + 1) % THREADS]);
    }
    return printf("%f\n", seconds_in_turns) < 0;
}

/* The one that waits spins. */
static int in_order(void) {
#pragma omp parallel for num_threads(THREADS) ordered schedule(static, 1)
    for (int turn = 0; turn < TURNS; turn++) {
#pragma omp ordered
        take_turn();
    }
    return printf("%f\n", seconds_in_turns) < 0;
}

static __attribute__((noinline)) double increment(double x) { return x + one; }

static int in_tiny_calls(void) {
    enum { TINY_CALLS = 100000000 };
    double sum = 0;
    for (int i = 0; i < TINY_CALLS; i++) sum = increment(sum);
    return sum != TINY_CALLS;
}

static __attribute__((noinline)) int touch_pages(void) {
    enum { BYTES = 1 << 26, PAGE_BYTES = 4096 };
    volatile char *const memory = mmap(NULL, BYTES, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, BYTES, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < BYTES; i += PAGE_BYTES) memory[i] = 1;
    return 0;
}

static int in_plugins(void) {
    static const char *const PLUGINS[] = {"./first.so", "./second.so"};
    for (int i = 0; i < 2; i++) {
        void *const plugin = dlopen(PLUGINS[i], RTLD_NOW);
        int (*const run)(void) = plugin ? (int (*)(void))dlsym(plugin, "run_plugin") : NULL;
        if (!run || run() || dlclose(plugin)) return 1;
    }
    return 0;
}

int run_plugin(void);
int run_plugin(void) { return add_often(NULL) != NULL; }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(void);
    } WAYS[] = {{"once", once},
                {"parallel", in_parallel},
                {"blocked", with_signals_blocked},
                {"child", in_a_child},
                {"undisturbed", undisturbed},
                {"clock", by_the_clock},
                {"for-ever", for_ever},
                {"plugins", in_plugins},
                {"pages", touch_pages},
                {"exec", in_own_environment},
                {"turns", by_turns},
                {"ordered", in_order},
                {"tiny", in_tiny_calls}};
    for (size_t i = 0; argc == 2 && i < sizeof WAYS / sizeof *WAYS; i++)
        if (!strcmp(argv[1], WAYS[i].name)) return WAYS[i].run();
    return 2;
}
