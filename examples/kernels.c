/* Times some everyday kernels on one thread, checks their results, and prints the points table for roofline-report.
 * docs/your-code.md explains each count. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { REPEATS = 3, ORDER = 512, TILE_ROWS = 4, TILE_COLUMNS = 8, BODIES = 4096, GRID_WIDTH = 2048, ROW_ENTRIES = 7 };

typedef struct {
    double x, y, z, vx, vy, vz, mass, charge;
} Particle;

static size_t n; /* elements in a long array: several times the largest cache */
static double *x, *y, *z;
static unsigned *columns;

/* Each kernel returns a value that shows whether it did its work, when x is all 1 and y all 2. */

static double dot_scalar(void) {
    double sum = 0; /* each add waits for the one before */
    for (size_t i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

static double dot_vector(void) {
    double sums[32] = {0}, sum = 0;
    for (size_t i = 0; i < n; i += 32)
        for (size_t k = 0; k < 32; k++) sums[k] += x[i + k] * y[i + k];
    for (size_t k = 0; k < 32; k++) sum += sums[k];
    return sum;
}

static double axpy(void) {
    for (size_t i = 0; i < n; i++) y[i] += 3 * x[i];
    return y[n - 1];
}

static double stencil(void) {
    for (size_t i = GRID_WIDTH; i < n - GRID_WIDTH; i++)
        z[i] = 0.25 * (y[i - GRID_WIDTH] + y[i - 1] + y[i + 1] + y[i + GRID_WIDTH]);
    return z[n - GRID_WIDTH - 1];
}

static double spmv(void) {
    const unsigned *const starts = columns + n;
    const size_t rows = n / ROW_ENTRIES;
    for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        for (size_t k = starts[row]; k < starts[row + 1]; k++) sum += x[k] * y[columns[k]];
        z[row] = sum;
    }
    return z[rows - 1];
}

static double matmul_naive(void) {
    for (size_t i = 0; i < ORDER; i++)
        for (size_t j = 0; j < ORDER; j++) {
            double sum = 0;
            for (size_t k = 0; k < ORDER; k++) sum += x[i * ORDER + k] * y[k * ORDER + j];
            z[i * ORDER + j] = sum;
        }
    return z[ORDER * ORDER - 1];
}

/* A strip of y is copied to where it stays in cache, and a tile of z stays in registers. */
static double matmul_blocked(void) {
    typedef double Strip __attribute__((vector_size(TILE_COLUMNS / 2 * sizeof(double)), aligned(sizeof(double))));
    static Strip strip[ORDER][2];
    for (size_t j = 0; j < ORDER; j += TILE_COLUMNS) {
        for (size_t k = 0; k < 2 * (size_t)ORDER; k++)
            strip[k / 2][k % 2] = ((const Strip *)&y[k / 2 * ORDER + j])[k % 2];
        for (size_t i = 0; i < ORDER; i += TILE_ROWS) {
            Strip tile[2 * TILE_ROWS] = {{0}};
            for (size_t k = 0; k < ORDER; k++)
                for (size_t t = 0; t < 2 * (size_t)TILE_ROWS; t++)
                    tile[t] += x[(i + t / 2) * ORDER + k] * strip[k][t % 2];
            for (size_t t = 0; t < 2 * (size_t)TILE_ROWS; t++) ((Strip *)&z[(i + t / 2) * ORDER + j])[t % 2] = tile[t];
        }
    }
    return z[ORDER * ORDER - 1];
}

/* The potential at each of some probes, from bodies of mass 2 that are all 2 away once softened. */
static double nbody(void) {
    const double *const at = x, *const probe = y, *const mass = y + 3 * (size_t)BODIES;
    for (size_t i = 0; i < BODIES; i++) {
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t j = 0; j < BODIES; j++) {
            const double dx = at[j] - probe[i], dy = at[BODIES + j] - probe[BODIES + i],
                         dz = at[2 * (size_t)BODIES + j] - probe[2 * (size_t)BODIES + i];
            sum += mass[j] / sqrt(dx * dx + dy * dy + dz * dz + 1);
        }
        z[i] = sum;
    }
    return z[BODIES - 1];
}

static double array_of_structs(void) {
    Particle *const particles = (Particle *)y;
    for (size_t i = 0; i < n / 8; i++) particles[i].x += 0.5 * particles[i].vx;
    return particles[n / 8 - 1].x;
}

static double struct_of_arrays(void) {
    double *const position = y;
    const double *const velocity = x;
    for (size_t i = 0; i < n; i++) position[i] += 0.5 * velocity[i];
    return position[n - 1];
}

typedef struct {
    const char *name, *series, *pattern;
    double (*run)(void);
    double expected, flops, bytes, most_bytes; /* most_bytes: with no help from the cache, where that is in doubt */
} Example;

static double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void measure(const Example *example) {
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        for (size_t i = 0; i < n; i++) x[i] = 1, y[i] = 2, z[i] = -1;
        const double start = seconds_now(), result = example->run();
        best = fmin(best, seconds_now() - start);
        if (result != example->expected) {
            fprintf(stderr, "%s gave %g, not %g\n", example->name, result, example->expected);
            exit(EXIT_FAILURE);
        }
    }
    printf("%s,%s,%s,1,%.0f,%.0f,", example->name, example->series, example->pattern, example->flops, example->bytes);
    if (example->most_bytes > 0) printf("%.0f", example->most_bytes);
    printf(",%.6f\n", best);
}

static void allocate(void) {
    long cache_bytes = 32 << 20;
#ifdef _SC_LEVEL3_CACHE_SIZE
    if (sysconf(_SC_LEVEL3_CACHE_SIZE) > cache_bytes) cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    n = (size_t)cache_bytes * 4 / sizeof(double) / 32 * 32;
    const size_t rows = n / ROW_ENTRIES;
    x = malloc(n * sizeof *x), y = malloc(n * sizeof *y), z = malloc(n * sizeof *z);
    columns = malloc((n + rows + 1) * sizeof *columns);
    if (!x || !y || !z || !columns) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    for (size_t k = 0; k < n; k++)
        columns[k] = (unsigned)(k / ROW_ENTRIES + k % ROW_ENTRIES * 100); /* a banded matrix */
    for (size_t row = 0; row <= rows; row++) columns[n + row] = (unsigned)(row * ROW_ENTRIES);
}

int main(void) {
    allocate();
    const double all = (double)n, inner = all - 2 * GRID_WIDTH, rows = floor(all / ROW_ENTRIES), order = ORDER,
                 bodies = BODIES;
    const double product_flops = 2 * order * order * order, product_bytes = 4 * 8 * order * order;
    const Example examples[] = {
        {"dot scalar", "dot", "load", dot_scalar, 2 * all, 2 * all, 16 * all, 0},
        {"dot vector", "dot", "load", dot_vector, 2 * all, 2 * all, 16 * all, 0},
        {"axpy", "", "", axpy, 5, 2 * all, 24 * all, 0},
        {"stencil", "", "copy", stencil, 2, 4 * inner, 16 * inner, 24 * inner},
        {"CSR SpMV", "", "load", spmv, 2 * ROW_ENTRIES, 2 * ROW_ENTRIES * rows, (12 * ROW_ENTRIES + 20) * rows, 0},
        {"matmul naive", "matmul", "", matmul_naive, 2 * order, product_flops, product_bytes, 8 * product_flops},
        {"matmul blocked", "matmul", "", matmul_blocked, 2 * order, product_flops, product_bytes, 0},
        {"N-body", "", "", nbody, bodies, 12 * bodies * bodies, 8 * 8 * bodies, 0},
        {"array of structs", "layout", "", array_of_structs, 3, 2 * all / 8, 16 * all, 0},
        {"struct of arrays", "layout", "", struct_of_arrays, 2.5, 2 * all, 24 * all, 0},
    };
    puts("name,series,pattern,threads,flops,bytes,bytes_max,seconds");
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) measure(&examples[i]);
    return 0;
}
