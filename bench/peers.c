/* Two pieces of ordinary code for `make bench` to hold the roofs to.
 *   peers triad BYTES   a plain OpenMP triad over that working set, in GB/s
 *   peers dgemm ORDER   OpenBLAS's matrix product, in GFLOP/s
 * Each prints its best pass. */
#include <cblas.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const int triad = !strcmp(argv[1], "triad");
    const size_t size = strtoull(argv[2], NULL, 10), n = triad ? size / 24 : size * size;
    const int order = (int)size;
    double *const a = malloc(3 * n * sizeof *a), *const b = a + n, *const c = b + n, best = 1e9;
    if (!a) return 1;
#pragma omp parallel for schedule(static) if (triad)
    for (size_t i = 0; i < n; i++) a[i] = 1, b[i] = 2, c[i] = 0.5;
    for (int pass = 0; pass < (triad ? 20 : 4); pass++) {
        const double start = omp_get_wtime();
        if (triad) {
#pragma omp parallel for schedule(static)
            for (size_t i = 0; i < n; i++) a[i] = b[i] + 3 * c[i];
        } else {
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, order, order, order, 1, b, order, c, order, 0, a,
                        order);
        }
        const double seconds = omp_get_wtime() - start;
        if (seconds < best) best = seconds;
    }
    const int right = n && a[n - 1] == (triad ? 3.5 : order);
    if (right) printf("%.2f\n", (triad ? 24 : 2.0 * order) * (double)n / best / 1e9);
    free(a);
    return !right;
}
