/* A job that does 2,000,000 FLOP in add(), makes the file `ready`, and then awaits signals.
 *     job            ends at once
 *     job N          prints how often it gets signal N, and exits with 0
 *     job N group    does that in a process group of its own
 *     job spin       calls add() until it is killed, and is ready after half a second of that */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { STEPS = 2000000, TICK_NS = 10000000, MOST_TICKS = 2000, TICKS_FOR_A_SECOND_SIGNAL = 25 };

static volatile double one = 1;
static volatile sig_atomic_t signals;

static __attribute__((noinline)) double add(void) {
    double sum = 0;
    for (int i = 0; i < STEPS; i++) sum += one;
    return sum;
}

static void count_signal(int signal) { signals += signal > 0; }

static void tick(void) { nanosleep(&(struct timespec){.tv_nsec = TICK_NS}, NULL); }

static void say_ready(void) {
    FILE *const file = fopen("ready.new", "w");
    if (!file) abort();
    fprintf(file, "%d\n", getpid());
    if (fclose(file) != 0 || rename("ready.new", "ready") != 0) abort();
}

static void spin_until(clock_t end) {
    while (clock() < end)
        if (add() != STEPS) abort();
}

static int spin(void) {
    enum { MOST_SECONDS = 20 };
    spin_until(CLOCKS_PER_SEC / 2);
    say_ready();
    spin_until(MOST_SECONDS * CLOCKS_PER_SEC);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc > 1 && !strcmp(argv[1], "spin")) return spin();
    if (argc > 1) sigaction((int)strtol(argv[1], NULL, 10), &(struct sigaction){.sa_handler = count_signal}, NULL);
    if (argc > 2) setpgid(0, 0);
    if (add() != STEPS) abort();
    if (argc == 1) return EXIT_SUCCESS;
    say_ready();
    for (int i = 0; i < MOST_TICKS && !signals; i++) tick();
    for (int i = 0; i < TICKS_FOR_A_SECOND_SIGNAL; i++) tick();
    printf("got %d\n", signals);
    return EXIT_SUCCESS;
}
