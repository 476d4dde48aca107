/* Multiplies matrices of ones with OpenBLAS, and says which glibc it ran on: dgemm ROWS DEPTH CALLS. */
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>

void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb, const double *beta,
            double *c, const int *ldc);

static double *filled(size_t count, double value) {
    double *const matrix = malloc(count * sizeof *matrix);
    if (!matrix) abort();
    for (size_t i = 0; i < count; i++) matrix[i] = value;
    return matrix;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    const int rows = (int)strtol(argv[1], NULL, 10);
    const int depth = (int)strtol(argv[2], NULL, 10);
    const int calls = (int)strtol(argv[3], NULL, 10);
    const size_t elements = (size_t)rows * (size_t)rows;
    const double one = 1;
    double *const a = filled((size_t)rows * (size_t)depth, 1);
    double *const c = filled(elements, 0);
    for (int i = 0; i < calls; i++) dgemm_("N", "T", &rows, &rows, &depth, &one, a, &rows, a, &rows, &one, c, &rows);
    size_t wrong = 0;
    for (size_t i = 0; i < elements; i++) wrong += c[i] != depth * calls;
    printf("glibc %s, %s\n", gnu_get_libc_version(), wrong ? "wrong" : "right");
    free(a);
    free(c);
    return wrong != 0;
}
