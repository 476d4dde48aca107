/* `traffic KERNEL BYTES PASSES [THREADS]`: the threads take turns to pass over their own arrays of that size. */
#include <emmintrin.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE_WORDS = 8, PAGE_WORDS = 512 };

static void load(double *a, size_t n) {
    for (size_t i = 0; i < n; i += 2) __asm__ volatile("" ::"x"(_mm_load_pd(a + i)));
}

/* Its array has never been written. */
static void zeros(double *a, size_t n) {
    for (size_t i = 0; i < n; i += 2) __asm__ volatile("" ::"x"(_mm_load_pd(a + i)));
}

static void update(double *a, size_t n) {
    for (size_t i = 0; i < n; i += 2) _mm_store_pd(a + i, _mm_add_pd(_mm_load_pd(a + i), _mm_set1_pd(1)));
}

static void triad(double *a, size_t n) {
    n = n / 6 * 2;
    for (size_t i = 0; i < n; i += 2)
        _mm_store_pd(a + i, _mm_add_pd(_mm_load_pd(a + n + i), _mm_load_pd(a + 2 * n + i)));
}

static void stream(double *a, size_t n) {
    for (size_t i = 0; i < n; i += 2) _mm_stream_pd(a + i, _mm_setzero_pd());
}

static void string(double *a, size_t n) {
    n /= 2;
    const double *from = a + n;
    __asm__ volatile("rep movsq" : "+D"(a), "+S"(from), "+c"(n)::"memory");
}

static void stride(double *a, size_t n) {
    for (size_t i = 0; i < n; i += LINE_WORDS) __asm__ volatile("" ::"x"(a[i]));
}

static inline __attribute__((always_inline)) void slow(double *a, size_t n) {
    for (size_t i = 0; i < n; i += LINE_WORDS) __asm__ volatile(".rept 400; nop; .endr" ::"x"(a[i]));
}

/* A pass comes only now and then, so most bursts begin while no line is being fetched. */
static void seldom(double *a, size_t n) {
    enum { IDLE_TURNS = 200000 };
    for (int turn = 0; turn < IDLE_TURNS; turn++) __asm__ volatile(".rept 100; nop; .endr");
    slow(a, n);
}

static void crawl(double *a, size_t n) {
    for (size_t i = 0; i < n; i += LINE_WORDS) __asm__ volatile(".rept 4000; nop; .endr" ::"x"(a[i]));
}

/* Down each column of a matrix whose rows are a page long. */
static void columns(double *a, size_t n) {
    for (size_t column = 0; column < PAGE_WORDS; column++)
        for (size_t i = column; i < n; i += PAGE_WORDS) __asm__ volatile("" ::"x"(a[i]));
}

/* Of four lines, the three that the mask lets through. */
static void gather(double *a, size_t n) {
    static const int INDICES[] = {0, LINE_WORDS, 2 * LINE_WORDS, 3 * LINE_WORDS};
    static const long MASK[] = {-1, -1, 0, -1};
    for (size_t i = 0; i < n; i += (size_t)4 * LINE_WORDS)
        __asm__ volatile(
            "vmovdqu %1, %%xmm1; vmovdqu %2, %%ymm2; vgatherdpd %%ymm2, (%0, %%xmm1, 8), %%ymm0" ::"r"(a + i),
            "m"(INDICES), "m"(MASK)
            : "xmm0", "xmm1", "xmm2");
}

typedef struct {
    const char *name;
    void (*run)(double *a, size_t n);
} Kernel;

static const Kernel KERNELS
[] = {{"load", load},     {"update", update},   {"triad", triad},   {"stream", stream},
      {"string", string}, {"stride", stride},   {"slow", slow},     {"seldom", seldom},
      {"crawl", crawl},   {"columns", columns}, {"gather", gather}, {"zeros", zeros}};

int main(int count, char **arguments) {
    if (count < 4) return 2;
    size_t kernel = 0;
    while (strcmp(KERNELS[kernel].name, arguments[1]) != 0)
        if (++kernel == sizeof KERNELS / sizeof *KERNELS) return 2;
    void (*const run)(double *, size_t) = KERNELS
    [kernel].run;
    const size_t bytes = strtoul(arguments[2], NULL, 10);
    const long passes = strtol(arguments[3], NULL, 10);
#pragma omp parallel num_threads(count > 4 ? (int)strtol(arguments[4], NULL, 10) : 1)
    {
        const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (run == zeros ? 0 : MAP_POPULATE);
        double *array = mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
#pragma omp for ordered schedule(static, 1)
        for (long pass = 0; pass < passes; pass++) {
#pragma omp ordered
            run(array, bytes / sizeof *array);
        }
    }
    return 0;
}
