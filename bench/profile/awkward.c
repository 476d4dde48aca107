/* Work that is hard to profile, with its own counts and times in the table that examples/kernels.c prints.
 * usage: awkward WAY, where WAY is
 *   threads  an OpenMP triad in DRAM
 *   turns    two functions that take turns every few microseconds, one of them in parallel
 *   calls    a small function that is called through a pointer
 * With a number after it, each of those stops by the clock after that many seconds.
 * The other ways call one serial triad with lengths that fit L1 (small), L3 (middle) or no cache (large):
 *   phases     small calls, then large ones
 *   alternate  one small call and one large one by turns
 *   bursts     many small calls and one large one by turns
 *   random     all three lengths, in a seeded random order */
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONG = 1 << 24, SHORT = 1024, SWEEPS = 200, CALLS = 1000000 };

static double *a;
static double *b;
static double *c;

static __attribute__((noinline)) void triad(void) {
#pragma omp parallel for
    for (size_t i = 0; i < LONG; i++) a[i] = b[i] + 3 * c[i];
}

static __attribute__((noinline)) void serial_turn(void) {
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t i = 0; i < SHORT; i++) a[i] = 0.5 * a[i] + b[i];
}

static __attribute__((noinline)) void parallel_turn(void) {
#pragma omp parallel for
    for (size_t i = 0; i < (size_t)SHORT * SWEEPS / 2; i++) c[i] = sqrt(c[i]);
}

static __attribute__((noinline)) double polynomial(double x) { return (0.25 * x + 0.5) * x + 0.125; }

static __attribute__((noinline)) void caller(void) {
    double (*const volatile function)(double) = polynomial;
    for (size_t i = 0; i < CALLS; i++) a[i % SHORT] = function(b[i % SHORT]);
}

typedef struct {
    const char *way;
    const char *name; /* NULL if no one function does the work */
    void (*run)(void);
    int passes;
    /* For one pass: */
    double flops;
    double dram_bytes; /* with write-allocate; 0 if it stays in cache */
} Task;

static const Task TASKS[] = {
    {"threads", "triad", triad, 80, 2.0 * LONG, 32.0 * LONG},
    {"turns", "serial_turn", serial_turn, 15000, 2.0 * SHORT *SWEEPS, 0},
    {"turns", "parallel_turn", parallel_turn, 15000, 0.5 * SHORT *SWEEPS, 0},
    {"calls", NULL, caller, 600, 4.0 * CALLS, 0},
};
enum { TASK_COUNT = sizeof TASKS / sizeof *TASKS };

static void set_up(size_t length) {
    a = malloc(3 * length * sizeof *a);
    if (!a) exit(EXIT_FAILURE);
    b = a + length;
    c = b + length;
#pragma omp parallel for
    for (size_t i = 0; i < length; i++) a[i] = b[i] = c[i] = 1;
}

enum { MIDDLE = 1 << 17, LARGE_CALLS = 60, BURST = 50000, MIXED_CALLS = LARGE_CALLS * BURST };

static __attribute__((noinline)) void mixed(size_t length) {
    for (size_t i = 0; i < length; i++) a[i] = b[i] + 3 * c[i];
}

static size_t in_phases(size_t call) { return call < MIXED_CALLS - LARGE_CALLS ? SHORT : LONG; }
static size_t alternating(size_t call) { return call % 2 ? LONG : SHORT; }
static size_t in_bursts(size_t call) { return (call + 1) % BURST ? SHORT : LONG; }

/* Each of the three lengths gets about a third of the elements. */
static size_t at_random(size_t call) {
    static uint64_t state = 1;
    (void)call;
    state = state * 48271 % 2147483647;
    const uint64_t draw = state % (LONG / SHORT);
    return draw == 0 ? LONG : draw <= LONG / MIDDLE ? MIDDLE : SHORT;
}

typedef struct {
    const char *way;
    size_t (*length)(size_t call);
    int calls;
} Mix;

static const Mix MIXES[] = {
    {"phases", in_phases, MIXED_CALLS},
    {"alternate", alternating, 2 * LARGE_CALLS},
    {"bursts", in_bursts, MIXED_CALLS},
    {"random", at_random, LONG / SHORT *LARGE_CALLS},
};

/* An element that is not in cache costs 32 bytes: two loads, a write-allocate and a write-back. A large call evicts
 * the start of the arrays, and the other calls fetch it once. */
static int run_mix(const Mix *mix) {
    set_up(LONG);
    size_t elements = 0;
    size_t fetched = 0;
    size_t cached = 0;
    const double start = omp_get_wtime();
    for (int call = 0; call < mix->calls; call++) {
        const size_t length = mix->length((size_t)call);
        mixed(length);
        elements += length;
        if (length <= cached) continue;
        fetched += length - cached;
        cached = length == LONG ? 0 : length;
    }
    printf("name,flops,bytes,seconds\nmixed,%zu,%zu,%.6f\n", 2 * elements, 32 * fetched, omp_get_wtime() - start);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < sizeof MIXES / sizeof *MIXES; i++)
        if (!strcmp(MIXES[i].way, argv[1])) return run_mix(&MIXES[i]);
    const Task *first = TASKS;
    while (argc > 1 && first < TASKS + TASK_COUNT && strcmp(first->way, argv[1]) != 0) first++;
    if (argc < 2 || first == TASKS + TASK_COUNT) return EXIT_FAILURE;
    const Task *end = first;
    while (end < TASKS + TASK_COUNT && !strcmp(end->way, first->way)) end++;
    set_up(first->dram_bytes > 0 ? LONG : SHORT * SWEEPS);
    const double deadline = argc > 2 ? omp_get_wtime() + strtod(argv[2], NULL) : 0;
    double seconds[TASK_COUNT] = {0};
    int passes = 0;
    for (; argc > 2 ? omp_get_wtime() < deadline : passes < first->passes; passes++)
        for (const Task *task = first; task < end; task++) {
            const double start = omp_get_wtime();
            task->run();
            seconds[task - TASKS] += omp_get_wtime() - start;
        }
    puts("name,flops,bytes,seconds");
    for (const Task *task = first; task < end && task->name; task++)
        printf("%s,%.0f,%.0f,%.6f\n", task->name, passes * task->flops, passes * task->dram_bytes,
               seconds[task - TASKS]);
    return EXIT_SUCCESS;
}
