/* roofline: the compute and bandwidth roofs of this machine. MIT licence.
 *
 *     cc -O2 -fopenmp roofline.c -o roofline && ./roofline          (--help lists the settings)
 *
 * Needs gcc or clang, no -march and no library: the instruction set is chosen at run time.
 *
 * What it measures
 *   peak       fma, add, div, fma-add and one dependent chain, in registers, at each vector width; dot and matrix
 *              products in FP16, BF16 and INT8
 *   memory     load, store, copy, triad and update in each cache and in DRAM, each tuned on the spot
 *   size       load and triad against the working set
 *   intensity  an in-place update with more and more FMAs: the curve under the roofs
 *   stream     STREAM-style copy, scale, add and triad: one stream, ordinary stores
 *   numa       triad from each node's cores on each node's memory
 *   latency    a pointer chase at each level, and in DRAM under load; random gathers; one word a line
 *   sustained  the FMA kernel held without a break, for a power limit to show
 *
 * How it counts
 *   An FMA is 2 FLOP and a GB is 10^9 bytes. Bytes are those that the source reads and writes (an FP64 triad:
 *   24 an element); write-allocate traffic is never added. `bytes` is the working set of all threads together.
 *   A trial lasts milliseconds, from the threads' common start to the last finisher, and all rows take turns
 *   through the whole run. A row gives its best trial, the median trial as a share of it, and the clock in
 *   that trial; a `tuned` line names the variant that won. Trials that other work interrupts are run again,
 *   and `disturbed` names the roofs that may still be low. Every call of a kernel returns a sum that grows with its
 *   work, and is checked.
 *
 * Exit status: 0, 1 for a failed run or check, 2 for bad usage.
 *
 * This file is the parts in measure/, joined in reading order by `make join`. In the project, edit those.
 */

#if defined(__cplusplus)
#error "roofline.c is C, not C++: compile it with cc, gcc or clang"
#elif !defined(__OPTIMIZE__)
#error "an unoptimised build would measure the compiler, not the machine: compile with -O2"
#else

#if defined(__FAST_MATH__) && defined(__clang__) /* fast-math would turn divisions into estimates */
#pragma float_control(precise, on)
#elif defined(__FAST_MATH__)
#pragma GCC optimize("no-fast-math")
#endif
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/auxv.h>
#include <sys/syscall.h>
#else
#include <sys/sysctl.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

#define VERSION_LINE "roofline 1.2.0 format 2"
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))
#define UNUSED __attribute__((unused))
#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

enum { EXIT_USAGE = 2, MAX_CPUS = 8192, MAX_FLOPS = 65536, LINE_BYTES = 64, PAGE_BYTES = 4096 };

PRINTF_LIKE(2) __attribute__((noreturn)) static void fail(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("roofline: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

static void *resize(void *old, size_t count, size_t size) {
    void *const memory = realloc(old, GREATER(count * size, 1));
    if (!memory) fail(EXIT_FAILURE, "out of memory");
    return memory;
}

static size_t round_down(size_t value, size_t unit) { return value / unit * unit; }
static size_t round_up(size_t value, size_t unit) { return round_down(value + unit - 1, unit); }

static double seconds_on(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double now(void) {
#ifdef __APPLE__ /* its CLOCK_MONOTONIC counts whole microseconds */
    return seconds_on(CLOCK_MONOTONIC_RAW);
#else
    return seconds_on(CLOCK_MONOTONIC);
#endif
}

/* What a reader must know to judge the run. Each is printed once. */
typedef char Note[94]; /* with "note: ", a line of the table */
static Note *notes;
static size_t note_count;

PRINTF_LIKE(1) static void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Note text;
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < note_count; i++)
        if (!strcmp(notes[i], text)) return;
    notes = resize(notes, note_count + 1, sizeof(Note));
    memcpy(notes[note_count++], text, sizeof text);
}

/* ==== Kernels: what there is ==================================================================================== */

typedef enum { FP64, FP32, FP16, BF16, INT8, PRECISIONS } Precision;

static const struct {
    const char *name;
    const char *c_name; /* as STREAM_TYPE spells it */
    size_t bytes;
    bool peak_only; /* it has dot products, and no memory kernels */
} TYPES[PRECISIONS] = {
    [FP64] = {"fp64", .c_name = "double", .bytes = sizeof(double)},
    [FP32] = {"fp32", .c_name = "float", .bytes = sizeof(float)},
    [FP16] = {"fp16", .bytes = 2, .peak_only = true},
    [BF16] = {"bf16", .bytes = 2, .peak_only = true},
    [INT8] = {"int8", .bytes = 1, .peak_only = true},
};

/* The kernels. The table lists its rows in this order, and nothing else depends on it. */
typedef enum {
    FMA,
    ADD,
    DIV,
    FMA_ADD,
    CHAIN,
    DOT,
    MATRIX,
    LOAD,
    STORE,
    COPY,
    TRIAD,
    UPDATE,
    SCALE,
    SUM,
    SWEEP,
    CHASE,
    GATHER,
    STRIDE,
    SPLIT_TRIAD,
    LIGHT_SWEEP,
    LOAD_SWEEP,
    TRIAD_SWEEP,
    OPS
} Op;

/* All values stay normal and positive: subnormals are slow, and zeros draw less power and can skip write-backs.
 * FACTOR x (1 / FACTOR) fills both mantissas, yet adds exactly 1 to an integer from A0 up to 2^24. */
#define FACTOR 1.2345678901234567
#define ROOT_HALF 0.70710678118654752 /* (p + p) x p is 1 in the same way */
#define SCALAR 0.75                   /* s in the formulas */
#define A0 16.0                       /* what a check plants in a[], b[] and c[] */
#define B0 3.0
#define C0 5.0
#define BEACON 0x1p100 /* drowns all else in the load kernel's sum, which then counts the times that it was read */

static const struct {
    const char *name;
    double traced; /* what one pass makes of the planted values, a sweep's arithmetic aside */
    unsigned arrays;
    unsigned words;    /* read and written for each element */
    unsigned flops;    /* for each element */
    bool in_peak;      /* a row of that section */
    bool in_memory;    /* likewise */
    bool is_roof;      /* may set a precision's roof */
    bool lowers_clock; /* so it must run for a while before it is timed */
    bool can_stream;   /* has a variant with non-temporal stores */
    bool can_unfuse;   /* has a variant with a multiply and an add */
    bool sweeps;       /* its FLOP an element are the caller's choice */
    bool irregular;    /* reads 8-byte words, whatever the instruction set and precision */
    bool scattered;    /* in random order */
} OP[OPS] = {
    [FMA] = {"fma", .flops = 2, .in_peak = true, .is_roof = true, .lowers_clock = true},
    [ADD] = {"add", .flops = 1, .in_peak = true},
    [DIV] = {"div", .flops = 1, .in_peak = true},
    [FMA_ADD] = {"fma-add", .flops = 3, .in_peak = true, .lowers_clock = true},
    [CHAIN] = {"chain", .flops = 2, .in_peak = true},
    [DOT] = {"dot", .flops = 2, .in_peak = true, .is_roof = true, .lowers_clock = true},
    [MATRIX] = {"matrix", .flops = 2, .in_peak = true, .is_roof = true, .lowers_clock = true},

    [LOAD] = {"load", .arrays = 1, .words = 1, .traced = BEACON, .in_memory = true},
    [STORE] = {"store", .arrays = 1, .words = 1, .traced = SCALAR, .in_memory = true, .can_stream = true},
    [COPY] = {"copy", .arrays = 2, .words = 2, .traced = B0, .in_memory = true, .can_stream = true},
    [TRIAD] = {"triad", .arrays = 3, .words = 3, .flops = 2, .traced = B0 + (SCALAR * C0), .in_memory = true,
               .can_stream = true, .can_unfuse = true},
    [UPDATE] = {"update", .arrays = 1, .words = 2, .flops = 1, .traced = A0 + SCALAR, .in_memory = true},
    [SCALE] = {"scale", .arrays = 2, .words = 2, .flops = 1, .traced = (SCALAR * B0)},
    [SUM] = {"add", .arrays = 3, .words = 3, .flops = 1, .traced = B0 + C0},
    [SWEEP] = {"fma", .arrays = 1, .words = 2, .traced = A0, .sweeps = true},

    [CHASE] = {"chase", .arrays = 1, .words = 1, .irregular = true, .scattered = true},
    [GATHER] = {"gather", .arrays = 1, .words = 1, .irregular = true, .scattered = true},
    [STRIDE] = {"stride", .arrays = 1, .words = 1, .traced = 1, .irregular = true},

    /* Loops that variants of TRIAD and SWEEP run. They are never rows. */
    [SPLIT_TRIAD] = {"split triad", .arrays = 3, .words = 3, .traced = B0 + (SCALAR * C0)},
    [LIGHT_SWEEP] = {"light sweep", .arrays = 1, .words = 2, .traced = A0, .sweeps = true},
    [LOAD_SWEEP] = {"load sweep", .arrays = 2, .words = 2, .traced = A0, .sweeps = true},
    [TRIAD_SWEEP] = {"triad sweep", .arrays = 3, .words = 3, .sweeps = true},
};

/* The traffic that is counted for one element. */
static double element_bytes(Op op, Precision precision) {
    return (double)(OP[op].words * (OP[op].irregular ? sizeof(uint64_t) : TYPES[precision].bytes));
}

/* Which loads and stores a sweep mixes with its arithmetic. Only those of the roof's own kernel can reach the roof. */
typedef enum {
    LIKE_UPDATE,
    LIKE_LOAD,
    LIKE_TRIAD,
    IN_ALL_REGISTERS /* like update, for cores that cannot overlap one trip of a loop with the next */
} Mix;

/* One way to run a kernel. It is compared as bytes, so it has no padding. */
typedef struct {
    unsigned isa;         /* an index into isas[] */
    unsigned streams;     /* slices of each array that are walked side by side */
    unsigned ahead_bytes; /* prefetch distance, or 0 */
    unsigned into_l1;     /* prefetch into L1, not L2 */
    unsigned streaming;   /* non-temporal stores */
    unsigned unfused;     /* a multiply and an add: on Zen, an FMA keeps a store from issuing beside two loads */
    unsigned mix;         /* a Mix */
} Variant;

/* Where a working set lies. */
typedef enum { IN_L1, IN_OUTER_CACHE, PAST_CACHES } Reach;

/* One call of a kernel: `passes` times over a[], b[] and c[], or that many rounds in registers. */
typedef struct {
    void *a;
    void *b;
    void *c;
    size_t count; /* elements in each array */
    size_t slice; /* elements from one stream to the next; one step if there is one stream */
    size_t passes;
    size_t tracer;  /* the element of a[] that is added to the result, and reset, after each pass */
    uint64_t first; /* for the scattered kernels: how far along their random order they start */
    unsigned flops; /* for each element of a sweep */
    Variant variant;
    const struct Dot *dot;
} Job;

/* Its result depends on all the work that it was asked for, and is checked. */
typedef double Kernel(const Job *job);

/* ==== Kernels: how their loops are built ======================================================================== */

#define INLINE static inline __attribute__((always_inline))
#define BARRIER() __asm__ volatile("" ::: "memory")
#define OPAQUE(pointer) __asm__("" : "+r"(pointer)) /* the compiler forgets how it was worked out */

enum {
    STEP_VECTORS = 8,       /* in one trip of a memory loop: enough to hide the loop's own arithmetic */
    MAX_VECTOR_BYTES = 1024 /* the widest SVE or RISC-V vector that is used */
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements and types
#define FROM_0_TO_23(X, ...)                                                                                           \
    X(0, __VA_ARGS__)  X(1, __VA_ARGS__)  X(2, __VA_ARGS__)  X(3, __VA_ARGS__)  X(4, __VA_ARGS__)  X(5, __VA_ARGS__)   \
    X(6, __VA_ARGS__)  X(7, __VA_ARGS__)  X(8, __VA_ARGS__)  X(9, __VA_ARGS__)  X(10, __VA_ARGS__) X(11, __VA_ARGS__)  \
    X(12, __VA_ARGS__) X(13, __VA_ARGS__) X(14, __VA_ARGS__) X(15, __VA_ARGS__) X(16, __VA_ARGS__) X(17, __VA_ARGS__)  \
    X(18, __VA_ARGS__) X(19, __VA_ARGS__) X(20, __VA_ARGS__) X(21, __VA_ARGS__) X(22, __VA_ARGS__) X(23, __VA_ARGS__)

/* UNROLLED(n, statements) is `for (i = 0; i < n; i++) statements`, written out. n is a constant up to 24. */
#define UNROLLED(n, ...) FROM_0_TO_23(ONE_TRIP, n, __VA_ARGS__)
#define ONE_TRIP(k, n, ...) if (k < (n)) { enum { i = k }; __VA_ARGS__; }

/* SVE and RISC-V vectors cannot form arrays. So REGISTERS(type, value) declares the variables x0 to x23, and
 * EACH(n, statements) runs the statements on the first n of them, where `x` is the one with the number `i`. */
#define REGISTERS(Vector, value) FROM_0_TO_23(ONE_REGISTER, Vector, value)
#define ONE_REGISTER(k, Vector, value) Vector x##k = value;
#define EACH(n, ...) FROM_0_TO_23(ON_REGISTER, n, __VA_ARGS__)
#define ON_REGISTER(k, n, ...) ONE_TRIP(k, n, __auto_type x = x##k; __VA_ARGS__; x##k = x)

/* One pass over the arrays of a job, a step of each stream in turn. `at` is the first element of the step. */
#define FOR_EACH_STEP(at, job, step)                                                                                   \
    for (size_t first = 0; first < (job).slice; first += (step))                                                       \
        for (size_t at = first; at < (job).count; at += (job).slice)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/* The vectors in one step. Three accesses a cycle leave no room for a short loop's own arithmetic. */
INLINE size_t step_vectors(Op op, size_t accumulators) {
    if (op == SWEEP) return accumulators;
    return op == SPLIT_TRIAD || op == TRIAD_SWEEP ? 3 * STEP_VECTORS : STEP_VECTORS;
}

/* Asks for the lines that the step at `address` will have come to, at the variant's distance. */
INLINE void prefetch(const Variant *variant, const void *address, size_t step_bytes) {
    const char *ahead = (const char *)address + variant->ahead_bytes;
    OPAQUE(ahead); /* or gcc gives each line's address a register of its own */
    if (variant->into_l1) {
#pragma GCC unroll 24
        for (size_t i = 0; i < step_bytes; i += LINE_BYTES) __builtin_prefetch(ahead + i, 0, 3);
    } else {
#pragma GCC unroll 24
        for (size_t i = 0; i < step_bytes; i += LINE_BYTES) __builtin_prefetch(ahead + i, 0, 2);
    }
}

/* Calls loop(arguments, ahead) for the Job `job`. With `ahead` a constant, no step has to test it. */
#define WITH_PREFETCH(loop, ...) (job->variant.ahead_bytes ? loop(__VA_ARGS__, true) : loop(__VA_ARGS__, false))

/* A sweep's element is two words. So three words of a triad carry 1.5 x the FLOP: a half more in each odd vector. */
INLINE unsigned triad_sweep_flops(unsigned flops, size_t vector) { return (3 * flops + (unsigned)(vector % 2)) / 2; }

/* ==== Kernels: one body for all widths and types ================================================================ */

/* The kernels of one instruction set, for one element type. */
typedef struct {
    size_t (*lanes)(void);
    size_t accumulators;
    Kernel *run[OPS];
} Code;

/* C has no templates, so each function below stands in a macro, and `id` prefixes its names. KERNELS, at the end, puts
 * them together. They work on id_T, an element, and id_V, a vector of id_lanes() of them, with these operations:
 *
 *     splat(t)  plus(a, b)  times(a, b)  over(a, b)  fuse(a, b, c), which is a * b + c
 *     kept(x)   x, made opaque in its register: the compiler can neither hoist, merge nor vectorise the work on it,
 *               nor turn a copy into memcpy
 *     held(x)   the same, where only the compiler's own operators need it, and intrinsics do not
 *
 * `op` and the other const arguments are constants wherever a function is inlined, so tests of them cost nothing. */

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and attributes

/* The operations, for every vector that C's own operators take. KEEP is the architecture's. */
#define C_OPERATORS(id, TARGET)                                                                                        \
    INLINE TARGET id##_V id##_splat(id##_T t) { return t - (id##_V){0}; }                                              \
    INLINE TARGET id##_V id##_plus(id##_V a, id##_V b) { return a + b; }                                               \
    INLINE TARGET id##_V id##_times(id##_V a, id##_V b) { return a * b; }                                              \
    INLINE TARGET id##_V id##_over(id##_V a, id##_V b) { return a / b; }                                               \
    INLINE TARGET id##_V id##_kept(id##_V x) { KEEP(x); return x; }                                                    \
    INLINE TARGET id##_V id##_held(id##_V x) { KEEP(x); return x; }

/* fuse(), where there is no FMA. A temporary that is kept to the end holds each sum in its own register, where clang
 * would let it wander and spill. */
#define UNFUSED(a, b, c) __extension__({                                                                               \
        __auto_type product = (a) * (b);                                                                               \
        KEEP(product);                                                                                                 \
        __auto_type sum = product + (c);                                                                               \
        KEEP(sum);                                                                                                     \
        KEEP(product);                                                                                                 \
        sum;                                                                                                           \
    })

#define HELPERS(id, TARGET)                                                                                            \
    /* Vector i of the step at `at`. */                                                                                \
    INLINE TARGET id##_V *id##_in(void *array, size_t at, size_t i) {                                                  \
        return (id##_V *)((id##_T *)array + at + i * id##_lanes());                                                    \
    }                                                                                                                  \
    INLINE TARGET void id##_store(const Job *job, size_t at, size_t i, id##_V x) {                                     \
        *id##_in(job->a, at, i) = x;                                                                                   \
        if (__builtin_types_compatible_p(id##_T, id##_V)) BARRIER(); /* or scalar stores would merge into vectors */   \
    }                                                                                                                  \
    /* x + p * q. To the compiler, each p is new. */                                                                   \
    INLINE TARGET id##_V id##_add_product(id##_V x, id##_V *p, id##_V q) {                                             \
        *p = id##_held(*p);                                                                                            \
        return id##_held(id##_fuse(*p, q, x));                                                                         \
    }                                                                                                                  \
    INLINE TARGET double id##_sum_lanes(id##_V x) {                                                                    \
        _Alignas(LINE_BYTES) id##_T lane[MAX_VECTOR_BYTES / sizeof(id##_T)];                                           \
        double sum = 0;                                                                                                \
        __builtin_memcpy(lane, &x, id##_lanes() * sizeof(id##_T));                                                     \
        for (size_t i = 0; i < id##_lanes(); i++) sum += (double)lane[i];                                              \
        return sum;                                                                                                    \
    }                                                                                                                  \
    /* Prefetches for the step at `at`, in the arrays that are read into the caches. */                                \
    INLINE TARGET void id##_look_ahead(const Job *job, const Op op, const bool streaming, size_t at) {                 \
        const size_t bytes = step_vectors(op, id##_accumulators) * id##_lanes() * sizeof(id##_T);                      \
        if (!streaming) prefetch(&job->variant, id##_in(job->a, at, 0), bytes);                                        \
        if (OP[op].arrays > 1) prefetch(&job->variant, id##_in(job->b, at, 0), bytes);                                 \
        if (OP[op].arrays > 2) prefetch(&job->variant, id##_in(job->c, at, 0), bytes);                                 \
    }                                                                                                                  \
    /* What a pass has made of the traced element, which is then reset. */                                             \
    INLINE TARGET double id##_trace(const Job *job) {                                                                  \
        id##_T *const element = (id##_T *)job->a + job->tracer;                                                        \
        BARRIER();                                                                                                     \
        const double traced = (double)*element;                                                                        \
        *element = (id##_T)A0;                                                                                         \
        BARRIER();                                                                                                     \
        return traced;                                                                                                 \
    }

/* fma, add, div, fma-add and chain. Each operation adds exactly 1 to a sum, and a round has two for each register. */
#define IN_REGISTERS(id, TARGET)                                                                                       \
    INLINE TARGET id##_V id##_operate(const Op op, id##_V x, id##_V *p, id##_V *q) {                                   \
        if (op == FMA || op == CHAIN) return id##_add_product(x, p, *q);                                               \
        if (op == ADD) return id##_held(id##_plus(x, *p));                                                             \
        if (op == DIV) *q = id##_kept(*q);                                                                             \
        else *p = id##_kept(*p);                                                                                       \
        const id##_V t = op == DIV ? id##_over(*p, *q) : id##_plus(*p, *p);                                            \
        x = id##_kept(op == DIV ? id##_plus(x, t) : id##_fuse(t, *p, x));                                              \
        id##_kept(t); /* as in UNFUSED */                                                                              \
        return x;                                                                                                      \
    }                                                                                                                  \
    INLINE TARGET double id##_in_registers(const Job *job, const Op op) {                                              \
        const double epsilon = sizeof(id##_T) == sizeof(float) ? (double)FLT_EPSILON : DBL_EPSILON;                    \
        id##_V p = id##_kept(id##_splat((id##_T)(op == ADD ? 1 : op == FMA_ADD ? ROOT_HALF : FACTOR)));                \
        id##_V q = id##_kept(id##_splat((id##_T)(op == DIV ? FACTOR + epsilon : 1 / FACTOR)));                         \
        id##_V total = id##_splat((id##_T)A0);                                                                         \
        REGISTERS(id##_V, total)                                                                                       \
        EACH(id##_accumulators, x = id##_splat((id##_T)(A0 + (double)i)))                                              \
        for (size_t round = job->passes; round; round--) {                                                             \
            if (op == CHAIN) {                                                                                         \
                UNROLLED(id##_accumulators, x0 = id##_operate(op, id##_operate(op, x0, &p, &q), &p, &q))               \
            } else {                                                                                                   \
                EACH(id##_accumulators, x = id##_operate(op, x, &p, &q))                                               \
                EACH(id##_accumulators, x = id##_operate(op, x, &p, &q))                                               \
            }                                                                                                          \
        }                                                                                                              \
        EACH(id##_accumulators, total = id##_plus(total, x))                                                           \
        return id##_sum_lanes(total);                                                                                  \
    }

/* load. One add in eight loads, on two sums in turn, never sets the pace. */
#define READING(id, TARGET)                                                                                            \
    INLINE TARGET double id##_reading(const Job job, const Op op, const bool ahead) {                                  \
        id##_V even = id##_splat((id##_T)SCALAR);                                                                      \
        id##_V odd = even;                                                                                             \
        for (size_t pass = job.passes; pass; pass--) {                                                                 \
            FOR_EACH_STEP(at, job, STEP_VECTORS * id##_lanes()) {                                                      \
                if (ahead) id##_look_ahead(&job, op, false, at);                                                       \
                const id##_V sum = id##_plus(even, *id##_in(job.a, at, 0));                                            \
                even = odd;                                                                                            \
                odd = sum;                                                                                             \
                UNROLLED(STEP_VECTORS - 1, id##_kept(*id##_in(job.a, at, i + 1)))                                      \
            }                                                                                                          \
            BARRIER();                                                                                                 \
        }                                                                                                              \
        return id##_sum_lanes(id##_plus(even, odd));                                                                   \
    }

/* store, copy, triad, update, scale and add. They write two vectors at a time, as Arm's streaming store does. */
#define WRITING(id, TARGET, STREAM_PAIR)                                                                               \
    INLINE TARGET id##_V id##_formula(const Job *job, const Op op, size_t at, size_t i, id##_V s) {                    \
        const id##_V *const a = id##_in(job->a, at, i);                                                                \
        const id##_V *const b = id##_in(job->b, at, i);                                                                \
        const id##_V *const c = id##_in(job->c, at, i);                                                                \
        switch (op) {                                                                                                  \
        case COPY: return id##_held(*b);                                                                               \
        case TRIAD: return id##_held(id##_fuse(s, *c, *b));                                                            \
        case SPLIT_TRIAD: return id##_held(id##_plus(id##_kept(id##_times(s, *c)), *b));                               \
        case UPDATE: return id##_held(id##_plus(*a, s));                                                               \
        case SCALE: return id##_held(id##_times(*b, s));                                                               \
        case SUM: return id##_held(id##_plus(*b, *c));                                                                 \
        default: return s; /* STORE */                                                                                 \
        }                                                                                                              \
    }                                                                                                                  \
    INLINE TARGET void id##_write_pair(const Job *job, const Op op, const bool streaming, size_t at, size_t i,         \
                                       id##_V s) {                                                                     \
        const id##_V x = id##_formula(job, op, at, i, s);                                                              \
        const id##_V y = id##_formula(job, op, at, i + 1, s);                                                          \
        if (streaming) {                                                                                               \
            STREAM_PAIR((id##_T *)id##_in(job->a, at, i), id##_lanes(), x, y);                                         \
        } else {                                                                                                       \
            id##_store(job, at, i, x);                                                                                 \
            id##_store(job, at, i + 1, y);                                                                             \
        }                                                                                                              \
        BARRIER();                                                                                                     \
    }                                                                                                                  \
    INLINE TARGET double id##_write(const Job job, const Op op, const bool streaming, const bool ahead) {              \
        const id##_V s = id##_kept(id##_splat((id##_T)SCALAR));                                                        \
        double traced = 0;                                                                                             \
        for (size_t pass = job.passes; pass; pass--) {                                                                 \
            FOR_EACH_STEP(at, job, STEP_VECTORS * id##_lanes()) {                                                      \
                if (ahead) id##_look_ahead(&job, op, streaming, at);                                                   \
                UNROLLED(STEP_VECTORS / 2, id##_write_pair(&job, op, streaming, at, 2 * (size_t)i, s))                 \
            }                                                                                                          \
            if (streaming) FENCE();                                                                                    \
            traced += id##_trace(&job);                                                                                \
        }                                                                                                              \
        return traced;                                                                                                 \
    }

/* The FMA sweep: a step is loaded, gets job.flops for each element, and is stored. An odd FLOP is an add. LOAD_SWEEP
 * reads a second array in place of the stores, and stores only its last step, for the check. */
#define SWEEPING(id, TARGET)                                                                                           \
    INLINE TARGET double id##_sweeping(const Job job, const Op op, const bool ahead) {                                 \
        const size_t vectors = step_vectors(op, id##_accumulators);                                                    \
        const id##_V q = id##_splat((id##_T)(1 / FACTOR));                                                             \
        id##_V p = id##_splat((id##_T)FACTOR);                                                                         \
        double traced = 0;                                                                                             \
        REGISTERS(id##_V, q)                                                                                           \
        for (size_t pass = job.passes; pass; pass--) {                                                                 \
            FOR_EACH_STEP(at, job, vectors * id##_lanes()) {                                                           \
                if (ahead) id##_look_ahead(&job, op, false, at);                                                       \
                EACH(vectors, x = *id##_in(job.a, at, i); if (op == LOAD_SWEEP) id##_kept(*id##_in(job.b, at, i)))     \
                if (job.flops % 2) { EACH(vectors, x = id##_held(id##_plus(x, id##_splat(1)))) }                       \
                unsigned left = job.flops / 2;                                                                         \
                const bool staggered = op != LOAD_SWEEP && left >= 2; /* a burst of stores would stall the FMAs */     \
                for (left -= 2 * staggered; left; left--) { EACH(vectors, x = id##_add_product(x, &p, q)) }            \
                if (staggered) {                                                                                       \
                    EACH(vectors, id##_store(&job, at, i, id##_add_product(id##_add_product(x, &p, q), &p, q));        \
                         BARRIER())                                                                                    \
                } else {                                                                                               \
                    EACH(vectors, if (op == LOAD_SWEEP) x = id##_kept(x); else id##_store(&job, at, i, x))             \
                }                                                                                                      \
            }                                                                                                          \
            if (op == LOAD_SWEEP) { EACH(vectors, id##_store(&job, job.count - vectors * id##_lanes(), i, x)) }        \
            traced += id##_trace(&job);                                                                                \
        }                                                                                                              \
        return traced;                                                                                                 \
    }

/* Triads for L1, where two loads and a store a cycle leave room for little else: not for a loop over a sweep's FLOP, so
 * each count has its own copy. A vector gets 1 FLOP as b + c, 2 as a multiply and an add, 3 as b + c and an FMA, and 6
 * as three FMAs. SPLIT_TRIAD gives each vector 2. */
#define TIGHT_TRIADS(id, TARGET)                                                                                       \
    INLINE TARGET void id##_triad_vector(const Job *job, const unsigned flops, size_t at, size_t i, id##_V *p) {       \
        const id##_V q = id##_splat((id##_T)(1 / FACTOR));                                                             \
        const Op start = flops % 2 ? SUM : flops == 2 ? SPLIT_TRIAD : TRIAD;                                           \
        id##_V x = id##_formula(job, start, at, i, id##_splat((id##_T)SCALAR));                                        \
        if (flops >= 3) x = id##_add_product(x, p, q);                                                                 \
        if (flops >= 5) x = id##_add_product(x, p, q);                                                                 \
        id##_store(job, at, i, x);                                                                                     \
        if (flops <= 3) PACE(x);                                                                                       \
        if (flops == 3) PACE(x);                                                                                       \
        BARRIER();                                                                                                     \
    }                                                                                                                  \
    INLINE TARGET double id##_triads(const Job job, const Op op, const unsigned flops) {                               \
        const size_t vectors = step_vectors(op, id##_accumulators);                                                    \
        id##_V p = id##_splat((id##_T)FACTOR);                                                                         \
        double traced = 0;                                                                                             \
        for (size_t pass = job.passes; pass; pass--) {                                                                 \
            FOR_EACH_STEP(at, job, vectors * id##_lanes()) {                                                           \
                UNROLLED(vectors, id##_triad_vector(&job, op == SPLIT_TRIAD ? flops : triad_sweep_flops(flops, i),     \
                                                    at, i, &p))                                                        \
            }                                                                                                          \
            traced += id##_trace(&job);                                                                                \
        }                                                                                                              \
        return traced;                                                                                                 \
    }                                                                                                                  \
    INLINE TARGET double id##_triad_sweep(const Job *job) {                                                            \
        if (job->flops == 1) return id##_triads(*job, TRIAD_SWEEP, 1);                                                 \
        return job->flops == 2 ? id##_triads(*job, TRIAD_SWEEP, 2) : id##_triads(*job, TRIAD_SWEEP, 4);                \
    }

/* Each kernel, and the loop that it runs. A variant that would cost a test in each step has a copy of its own. */
#define WITH_STREAMING(id, op)                                                                                         \
    (job->variant.streaming ? id##_write(*job, op, true, job->variant.ahead_bytes)                                     \
                                               : WITH_PREFETCH(id##_write, *job, op, false))
#define FOR_EACH_KERNEL(X, id, TARGET)                                                                                 \
    X(id, TARGET, FMA, id##_in_registers(job, FMA))                                                                    \
    X(id, TARGET, ADD, id##_in_registers(job, ADD))                                                                    \
    X(id, TARGET, DIV, id##_in_registers(job, DIV))                                                                    \
    X(id, TARGET, FMA_ADD, id##_in_registers(job, FMA_ADD))                                                            \
    X(id, TARGET, CHAIN, id##_in_registers(job, CHAIN))                                                                \
    X(id, TARGET, LOAD, WITH_PREFETCH(id##_reading, *job, LOAD))                                                       \
    X(id, TARGET, STORE, WITH_STREAMING(id, STORE))                                                                    \
    X(id, TARGET, COPY, WITH_STREAMING(id, COPY))                                                                      \
    X(id, TARGET, TRIAD, WITH_STREAMING(id, TRIAD))                                                                    \
    X(id, TARGET, SPLIT_TRIAD, id##_triads(*job, SPLIT_TRIAD, 2))                                                      \
    X(id, TARGET, UPDATE, WITH_PREFETCH(id##_write, *job, UPDATE, false))                                              \
    X(id, TARGET, SCALE, id##_write(*job, SCALE, false, false))                                                        \
    X(id, TARGET, SUM, id##_write(*job, SUM, false, false))                                                            \
    X(id, TARGET, SWEEP, id##_sweeping(*job, SWEEP, job->variant.ahead_bytes))                                         \
    X(id, TARGET, LIGHT_SWEEP, WITH_PREFETCH(id##_sweeping, *job, LIGHT_SWEEP))                                        \
    X(id, TARGET, LOAD_SWEEP, id##_sweeping(*job, LOAD_SWEEP, job->variant.ahead_bytes))                               \
    X(id, TARGET, TRIAD_SWEEP, id##_triad_sweep(job))
#define AS_FUNCTION(id, TARGET, op, loop) static TARGET double id##_##op(const Job *job) { return loop; }
#define AS_ENTRY(id, TARGET, op, loop) [op] = id##_##op,

/* Defines `Code id`.
 *   TARGET        the attribute that allows the instruction set, if it needs one
 *   ACCUMULATORS  A core needs latency x pipes of them: 10 on Haswell, 16 on Apple, 18 on A64FX. 12 fit in 16
 *                 registers beside the operands, and 24 in 32.
 *   OPERATORS     C_OPERATORS, or the like for a vector that needs intrinsics
 *   FUSE          FUSE(a, b, c) is a * b + c
 *   STREAM_PAIR   STREAM_PAIR(p, lanes, x, y) writes two vectors past the caches; or NO_STREAMING */
#define KERNELS(id, TARGET, T, V, LANES, ACCUMULATORS, OPERATORS, FUSE, STREAM_PAIR)                                   \
    typedef T id##_T;                                                                                                  \
    typedef V id##_V;                                                                                                  \
    enum { id##_accumulators = (ACCUMULATORS) };                                                                       \
    static inline TARGET size_t id##_lanes(void) { return (LANES); }                                                   \
    OPERATORS(id, TARGET)                                                                                              \
    INLINE TARGET V id##_fuse(V a, V b, V c) { return FUSE(a, b, c); }                                                 \
    HELPERS(id, TARGET)                                                                                                \
    IN_REGISTERS(id, TARGET)                                                                                           \
    READING(id, TARGET)                                                                                                \
    WRITING(id, TARGET, STREAM_PAIR)                                                                                   \
    SWEEPING(id, TARGET)                                                                                               \
    TIGHT_TRIADS(id, TARGET)                                                                                           \
    FOR_EACH_KERNEL(AS_FUNCTION, id, TARGET)                                                                           \
    static const Code id = {id##_lanes, id##_accumulators, {FOR_EACH_KERNEL(AS_ENTRY, id, TARGET)}};
#define NO_STREAMING(p, lanes, x, y) __builtin_trap() /* never reached: offered without has_streaming */
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/* ==== Kernels: FP16, BF16 and INT8 ============================================================================== */

/* Each is one instruction that adds products to the sums in a register. The architecture gives a loop of it in
 * assembly, with the instruction as a number, so that no compiler or assembler is too old for it. */

enum { MAX_DOT_BYTES = 6 * 1024 }; /* all the sums of a loop: six AMX tiles, or 24 of the widest SVE vectors */

/* Fills two registers from a[] and b[], adds their products `rounds` times to each of its sums, which start at 0, and
 * stores those. Returns the bytes stored. */
typedef size_t DotLoop(const void *a, const void *b, size_t rounds, void *sums);

typedef enum { FP16_SUMS, FP32_SUMS, INT32_SUMS } Sums;

typedef struct Dot {
    Op op;
    Precision precision;
    DotLoop *loop;
    unsigned products; /* that one instruction adds to each sum */
    Sums sums;
} Dot;

/* What the operands hold, twice or four times in a 32-bit word. They have several bits set, since zeros draw less
 * power, yet few enough for all sums to be exact. */
typedef struct {
    uint32_t a;
    uint32_t b;
    double product;
} Operands;

static Operands operands_of(const Dot *dot) {
    if (dot->precision == INT8) return (Operands){0x5b5b5b5b, 0x35353535, 91 * 53};
    if (dot->precision == BF16) return (Operands){0x3fd03fd0, 0x3fb03fb0, 1.625 * 1.375};
    if (dot->sums == FP32_SUMS) return (Operands){0x3e803e80, 0x3d803d80, 1.625 * 1.375};
    return (Operands){0x3cf03cf0, 0x3a7b3a7b, 1}; /* FACTOR and its reciprocal, in FP16 */
}

/* A pass starts its sums afresh, before they can cease to be exact: FP16 counts to 2048, and FP32 holds 2^16 of those
 * products. The longer a pass, the less of it goes on storing and checking. */
enum { FP16_SUM = 2000, FP16_SUM_TWICE = 0x67d067d0, MOST_PRODUCTS = 1 << 16, MOST_DOT_ROUNDS = 8192 };

static size_t dot_rounds(const Dot *dot) {
    return dot->sums == FP16_SUMS ? FP16_SUM : LESSER(MOST_PRODUCTS / dot->products, MOST_DOT_ROUNDS);
}

/* What each 32-bit word of the sums must hold, if the instruction adds as many products as it is counted for. */
static uint32_t expected_word(const Dot *dot) {
    const double sum = operands_of(dot).product * (double)(dot_rounds(dot) * dot->products);
    const float single = (float)sum;
    uint32_t word = dot->sums == FP16_SUMS ? FP16_SUM_TWICE : (uint32_t)sum;
    if (dot->sums == FP32_SUMS) memcpy(&word, &single, sizeof word);
    return word;
}

typedef struct {
    _Alignas(LINE_BYTES) uint32_t a[MAX_VECTOR_BYTES / sizeof(uint32_t)];
    uint32_t b[MAX_VECTOR_BYTES / sizeof(uint32_t)];
    uint32_t sums[MAX_DOT_BYTES / sizeof(uint32_t)];
} DotMemory;

/* The kernel. Returns the number of passes whose every sum was right. */
static double run_dots(const Job *job) {
    const Operands operands = operands_of(job->dot);
    const uint32_t expected = expected_word(job->dot);
    const size_t rounds = dot_rounds(job->dot);
    DotMemory memory;
    for (size_t i = 0; i < COUNT(memory.a); i++) {
        memory.a[i] = operands.a;
        memory.b[i] = operands.b;
    }
    size_t right = 0;
    for (size_t pass = 0; pass < job->passes; pass++) {
        memory.sums[0] = 0;
        const size_t bytes = job->dot->loop(memory.a, memory.b, rounds, memory.sums);
        right += memory.sums[0] == expected && memcmp(memory.sums, memory.sums + 1, bytes - sizeof(uint32_t)) == 0;
    }
    return (double)right;
}

/* The multiply-adds in one pass. */
static double dot_elements(const Dot *dot) {
    DotMemory memory = {0};
    const size_t bytes = dot->loop(memory.a, memory.b, 1, memory.sums);
    const size_t sums = bytes / (dot->sums == FP16_SUMS ? sizeof(uint16_t) : sizeof(uint32_t));
    return (double)(sums * dot->products * dot_rounds(dot));
}

/* ==== Instruction sets ========================================================================================== */

/* Each architecture has a part below, which defines:
 *   KEEP(x)         makes the variable x opaque, in its register
 *   FENCE()         waits for streaming stores
 *   PACE(x)         follows a result that is stored beside two loads
 *   NO_DOTS_REASON  why a precision is left out, if none of its dot loops is offered
 *   its KERNELS and its dot loops
 *   offer_isas()    offers those that this CPU and system can run, narrowest first */

enum { MAX_ISAS = 6, MAX_DOTS = 5 };

typedef struct {
    const char *name;
    const Code *code[PRECISIONS]; /* none where it has only dot products */
    bool has_streaming;
    Dot dots[MAX_DOTS];
    size_t dot_count;
} Isa;

static Isa isas[MAX_ISAS];
static size_t isa_count;

/* An instruction set that the CPU may have been expected to run, with the reason why it does not. */
static const char *isa_left_out = "";

static void offer(bool present, Isa isa) {
    if (present) isas[isa_count++] = isa;
}

/* Adds to the instruction set of that name, if that was offered. */
UNUSED static void offer_dot(bool present, const char *name, Dot dot) {
    for (Isa *isa = isas; isa < isas + isa_count; isa++)
        if (present && !strcmp(isa->name, name)) isa->dots[isa->dot_count++] = dot;
}

#define ON(features) __attribute__((target(features)))

/* For the loops in assembly: the text between EACH_SUM and NEXT is repeated with \r as the number of a register. */
#define EACH_SUM(numbers) ".irp r," numbers "\n"
#define NEXT "\n.endr\n"
#define FIRST_6 "0,1,2,3,4,5"
#define FIRST_12 FIRST_6 ",6,7,8,9,10,11"
#define FIRST_24 FIRST_12 ",12,13,14,15,16,17,18,19,20,21,22,23"

/* ---- x86-64 ---------------------------------------------------------------------------------------------------- */
#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

#define KEEP(x) __asm__ volatile("" : "+v"(x))
#define FENCE() _mm_sfence()
#define NO_DOTS_REASON "the CPU lacks it"
/* Zen 5 runs two 512-bit loads and a store in 12 cycles of 13, at most, unless no-ops space them out. */
#define PACE(x) __asm__ volatile(".if %c0 == 64\nnop\n.endif" ::"i"(sizeof(x)))

#define MOVNT(v, p, x) __asm__ volatile(v "movntps %1, %0" : "=m"(*(char(*)[sizeof(x)])(p)) : "v"(x))
#define MOVNT_PAIR(v, p, lanes, x, y) \
    do {                              \
        MOVNT(v, p, x);               \
        MOVNT(v, (p) + (lanes), y);   \
    } while (0)
#define SSE_PAIR(...) MOVNT_PAIR("", __VA_ARGS__)
#define AVX_PAIR(...) MOVNT_PAIR("v", __VA_ARGS__)

/* In these versions of clang, 512-bit registers are a feature of their own. */
#if __clang_major__ >= 18 && __clang_major__ < 22 && !defined(__apple_build_version__)
#define ON_AVX512 ON("avx512f,evex512")
#else
#define ON_AVX512 ON("avx512f")
#endif

KERNELS(scalar_fp64, , double, double, 1, 12, C_OPERATORS, UNFUSED, NO_STREAMING)
KERNELS(scalar_fp32, , float, float, 1, 12, C_OPERATORS, UNFUSED, NO_STREAMING)
KERNELS(fused_fp64, ON("fma"), double, double, 1, 12, C_OPERATORS, __builtin_fma, NO_STREAMING)
KERNELS(fused_fp32, ON("fma"), float, float, 1, 12, C_OPERATORS, __builtin_fmaf, NO_STREAMING)
KERNELS(sse2_fp64, , double, __m128d, 2, 12, C_OPERATORS, UNFUSED, SSE_PAIR)
KERNELS(sse2_fp32, , float, __m128, 4, 12, C_OPERATORS, UNFUSED, SSE_PAIR)
KERNELS(avx_fp64, ON("avx"), double, __m256d, 4, 12, C_OPERATORS, UNFUSED, AVX_PAIR)
KERNELS(avx_fp32, ON("avx"), float, __m256, 8, 12, C_OPERATORS, UNFUSED, AVX_PAIR)
KERNELS(avx2_fp64, ON("fma"), double, __m256d, 4, 12, C_OPERATORS, _mm256_fmadd_pd, AVX_PAIR)
KERNELS(avx2_fp32, ON("fma"), float, __m256, 8, 12, C_OPERATORS, _mm256_fmadd_ps, AVX_PAIR)
KERNELS(avx512_fp64, ON_AVX512, double, __m512d, 8, 24, C_OPERATORS, _mm512_fmadd_pd, AVX_PAIR)
KERNELS(avx512_fp32, ON_AVX512, float, __m512, 16, 24, C_OPERATORS, _mm512_fmadd_ps, AVX_PAIR)

/* An instruction on the register \r, from its opcode map, its prefix (0 none, 1 for 66, 2 for F3, 3 for F2) and its
 * opcode. The other operands are zmm30 and zmm31, or ymm14 and ymm15, or tmm7 and tmm6. */
// clang-format off
#define ON_ZMM(map, prefix, opcode)                                                                                    \
    ".byte 0x62, (0x90 + " #map ") ^ ((\\r & 8) << 4) ^ (\\r & 16), 0x0c + " #prefix ", 0x40, "                        \
    #opcode ", 0xc7 + (\\r & 7) * 8"
#define ON_YMM(map, prefix, opcode)                                                                                    \
    ".byte 0xc4, (0xc0 + " #map ") ^ ((\\r & 8) << 4), 0x0c + " #prefix ", " #opcode ", 0xc7 + (\\r & 7) * 8"
#define ON_TMM(prefix, opcode) ".byte 0xc4, 0xe2, 0x48 + " #prefix ", " #opcode ", 0xc7 + \\r * 8"

#define XMM_0_TO_15                                                                                                    \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12",         \
    "xmm13", "xmm14", "xmm15"
#define XMM_0_TO_31 XMM_0_TO_15,                                                                                       \
    "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm30", "xmm31"
#define ROUNDS_OF(numbers, instruction) ".p2align 6\n1:\n" EACH_SUM(numbers) instruction NEXT "dec %[rounds]\njnz 1b\n"

#define ZMM_LOOP(name, instruction)                                                                                    \
    static ON_AVX512 size_t name(const void *a, const void *b, size_t rounds, void *sums) {                            \
        __asm__ volatile("vmovups (%[a]), %%zmm30\n"                                                                   \
                         "vmovups (%[b]), %%zmm31\n"                                                                   \
                         EACH_SUM(FIRST_24) "vpxord %%zmm\\r, %%zmm\\r, %%zmm\\r" NEXT                                 \
                         ROUNDS_OF(FIRST_24, instruction)                                                              \
                         EACH_SUM(FIRST_24) "vmovups %%zmm\\r, 64 * \\r(%[sums])" NEXT                                 \
                         "vzeroupper"                                                                                  \
                         : [rounds] "+r"(rounds) : [a] "r"(a), [b] "r"(b), [sums] "r"(sums)                            \
                         : "memory", "cc", XMM_0_TO_31);                                                               \
        return 24 * sizeof(__m512);                                                                                    \
    }

#define YMM_LOOP(name, instruction)                                                                                    \
    static ON("avx") size_t name(const void *a, const void *b, size_t rounds, void *sums) {                            \
        __asm__ volatile("vzeroall\n"                                                                                  \
                         "vmovups (%[a]), %%ymm14\n"                                                                   \
                         "vmovups (%[b]), %%ymm15\n"                                                                   \
                         ROUNDS_OF(FIRST_12, instruction)                                                              \
                         EACH_SUM(FIRST_12) "vmovups %%ymm\\r, 32 * \\r(%[sums])" NEXT                                 \
                         "vzeroupper"                                                                                  \
                         : [rounds] "+r"(rounds) : [a] "r"(a), [b] "r"(b), [sums] "r"(sums)                            \
                         : "memory", "cc", XMM_0_TO_15);                                                               \
        return 12 * sizeof(__m256);                                                                                    \
    }

/* Eight tiles of 16 rows of 64 bytes. Loading this also clears them. */
enum { TILE_ROWS = 16, TILE_ROW_BYTES = 64 };
static const struct {
    _Alignas(LINE_BYTES) uint8_t palette;
    uint8_t reserved[15];
    uint16_t row_bytes[16];
    uint8_t rows[16];
} TILES = {.palette = 1, .row_bytes = {64, 64, 64, 64, 64, 64, 64, 64}, .rows = {16, 16, 16, 16, 16, 16, 16, 16}};

#define TMM_LOOP(name, instruction)                                                                                    \
    static size_t name(const void *a, const void *b, size_t rounds, void *sums) {                                      \
        __asm__ volatile(".byte 0xc4, 0xe2, 0x78, 0x49, 0x00\n"       /* ldtilecfg (%rax) */                           \
                         ".byte 0xc4, 0xe2, 0x7b, 0x4b, 0x3c, 0x0f\n" /* tileloadd (%rdi,%rcx), %tmm7 */               \
                         ".byte 0xc4, 0xe2, 0x7b, 0x4b, 0x34, 0x0e\n" /* tileloadd (%rsi,%rcx), %tmm6 */               \
                         ROUNDS_OF(FIRST_6, instruction)                                                               \
                         EACH_SUM(FIRST_6)                                                                             \
                         ".byte 0xc4, 0xe2, 0x7a, 0x4b, 0x84 + \\r * 8, 0x0a\n" /* tilestored, at (%rdx,%rcx) + */     \
                         ".long 1024 * \\r" NEXT                                                                       \
                         ".byte 0xc4, 0xe2, 0x78, 0x49, 0xc0"         /* tilerelease */                                \
                         : [rounds] "+&r"(rounds)                                                                      \
                         : "a"(&TILES), "D"(a), "S"(b), "d"(sums), "c"((size_t)TILE_ROW_BYTES) : "memory", "cc");      \
        return (size_t)6 * TILE_ROWS * TILE_ROW_BYTES;                                                                 \
    }

YMM_LOOP(avx2_vpdpbusd, ON_YMM(2, 1, 0x50))
ZMM_LOOP(avx512_vpdpbusd, ON_ZMM(2, 1, 0x50))
ZMM_LOOP(avx512_vdpbf16ps, ON_ZMM(2, 2, 0x52))
ZMM_LOOP(avx512_vfmadd231ph, ON_ZMM(6, 1, 0xb8))
TMM_LOOP(amx_tdpbssd, ON_TMM(3, 0x5e))
TMM_LOOP(amx_tdpbf16ps, ON_TMM(2, 0x5c))
TMM_LOOP(amx_tdpfp16ps, ON_TMM(3, 0x5c))
// clang-format on

/* What CPUID and XGETBV say. A unit is usable only if the system saves its registers. */
typedef struct {
    unsigned leaf1_ecx;
    unsigned leaf7_ebx;
    unsigned leaf7_ecx;
    unsigned leaf7_edx;
    unsigned leaf7_1_eax;
    unsigned saved;
} Features;

enum { SAVES_AVX = 0x6, SAVES_AVX512 = 0xe6, SAVES_TILES = 0x60000 };

static bool has_bit(unsigned word, unsigned bit) { return word >> bit & 1; }
static bool saves(const Features *features, unsigned state) { return (features->saved & state) == state; }

static Features read_features(void) {
    Features f = {0};
    unsigned subleaves = 0;
    unsigned unused[3] = {0};
    __get_cpuid(1, &unused[0], &unused[1], &f.leaf1_ecx, &unused[2]);
    __get_cpuid_count(7, 0, &subleaves, &f.leaf7_ebx, &f.leaf7_ecx, &f.leaf7_edx);
    if (subleaves) __get_cpuid_count(7, 1, &f.leaf7_1_eax, &unused[0], &unused[1], &unused[2]);
    if (f.leaf1_ecx & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(f.saved), "=d"(unused[0]) : "c"(0));
#ifdef __APPLE__ /* it starts to save the AVX-512 registers at their first use */
    if (saves(&f, SAVES_AVX)) f.saved |= SAVES_AVX512;
#endif
    return f;
}

/* Linux kills a process that uses the tiles without asking. */
static bool tiles_granted(void) {
#ifdef __linux__
    enum { REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    return syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA) == 0;
#else
    return false;
#endif
}

static void offer_features(const Features *f, const char *cap, bool (*may_use_tiles)(void)) {
    const bool avx = f->leaf1_ecx & bit_AVX && saves(f, SAVES_AVX);
    /* The avx2 kernels need only AVX and FMA, so Piledriver runs them too. They replace the avx ones. */
    const bool fused = avx && f->leaf1_ecx & bit_FMA && strcasecmp(cap, "sse2") != 0 && strcasecmp(cap, "avx") != 0;
    const bool avx512 = avx && f->leaf7_ebx & bit_AVX512F && saves(f, SAVES_AVX512);
    const bool has_tiles = has_bit(f->leaf7_edx, 24);
    const bool amx = has_tiles && saves(f, SAVES_TILES) && may_use_tiles();
    if (!amx) isa_left_out = has_tiles ? "amx (the system refuses it)" : "amx (the CPU lacks it)";

    offer(!fused, (Isa){"scalar", .code = {[FP64] = &scalar_fp64, [FP32] = &scalar_fp32}});
    offer(fused, (Isa){"scalar", .code = {[FP64] = &fused_fp64, [FP32] = &fused_fp32}});
    offer(true, (Isa){"sse2", {[FP64] = &sse2_fp64, [FP32] = &sse2_fp32}, .has_streaming = true});
    offer(avx && !fused, (Isa){"avx", {[FP64] = &avx_fp64, [FP32] = &avx_fp32}, .has_streaming = true});
    offer(fused, (Isa){"avx2", {[FP64] = &avx2_fp64, [FP32] = &avx2_fp32}, .has_streaming = true});
    offer(avx512, (Isa){"avx512", {[FP64] = &avx512_fp64, [FP32] = &avx512_fp32}, .has_streaming = true});
    offer(amx, (Isa){.name = "amx"});

    offer_dot(has_bit(f->leaf7_1_eax, 4), "avx2", (Dot){DOT, INT8, avx2_vpdpbusd, 4, INT32_SUMS});
    offer_dot(has_bit(f->leaf7_ecx, 11), "avx512", (Dot){DOT, INT8, avx512_vpdpbusd, 4, INT32_SUMS});
    offer_dot(has_bit(f->leaf7_1_eax, 5), "avx512", (Dot){DOT, BF16, avx512_vdpbf16ps, 2, FP32_SUMS});
    offer_dot(has_bit(f->leaf7_edx, 23), "avx512", (Dot){FMA, FP16, avx512_vfmadd231ph, 1, FP16_SUMS});
    offer_dot(has_bit(f->leaf7_edx, 25), "amx", (Dot){MATRIX, INT8, amx_tdpbssd, 64, INT32_SUMS});
    offer_dot(has_bit(f->leaf7_edx, 22), "amx", (Dot){MATRIX, BF16, amx_tdpbf16ps, 32, FP32_SUMS});
    offer_dot(has_bit(f->leaf7_1_eax, 21), "amx", (Dot){MATRIX, FP16, amx_tdpfp16ps, 32, FP32_SUMS});
}

static void offer_isas(const char *cap) {
    const Features features = read_features();
    offer_features(&features, cap, tiles_granted);
}
#endif

/* ---- AArch64 --------------------------------------------------------------------------------------------------- */
#ifdef __aarch64__
#include <arm_neon.h>
#ifdef __FreeBSD__
#include <sys/auxv.h>
#endif

#define KEEP(x) __asm__ volatile("" : "+w"(x))
#define FENCE() __asm__ volatile("dmb ishst" ::: "memory")
#define NO_DOTS_REASON "the CPU lacks it"
#define PACE(x) (void)0

#define NEON_FP64(a, b, c) vfmaq_f64(c, a, b)
#define NEON_FP32(a, b, c) vfmaq_f32(c, a, b)
#define NEON_PAIR(p, lanes, x, y) __asm__ volatile("stnp %q0, %q1, [%2]" ::"w"(x), "w"(y), "r"(p) : "memory")
KERNELS(scalar_fp64, , double, double, 1, 24, C_OPERATORS, __builtin_fma, NO_STREAMING)
KERNELS(scalar_fp32, , float, float, 1, 24, C_OPERATORS, __builtin_fmaf, NO_STREAMING)
KERNELS(neon_fp64, , double, float64x2_t, 2, 24, C_OPERATORS, NEON_FP64, NEON_PAIR)
KERNELS(neon_fp32, , float, float32x4_t, 4, 24, C_OPERATORS, NEON_FP32, NEON_PAIR)

/* `opcode` is the instruction with its registers all 0. It adds the products of 30 and 31 to each of the first 24.
 * `kind` is q for NEON or z for SVE, and `place` is where the register \r is stored. Writing a NEON register clears
 * the rest of the SVE one. The last arguments end the list of the registers that change. */
// clang-format off
#define DOT_LOOP(name, TARGET, kind, place, vector_bytes, prologue, opcode, ...)                                       \
    static TARGET size_t name(const void *a, const void *b, size_t rounds, void *sums) {                               \
        __asm__ volatile(prologue                                                                                      \
                         "ldr " kind "30, [%[a]]\n"                                                                    \
                         "ldr " kind "31, [%[b]]\n"                                                                    \
                         EACH_SUM(FIRST_24) "movi d\\r, #0" NEXT                                                       \
                         "1:\n"                                                                                        \
                         EACH_SUM(FIRST_24) ".inst " #opcode " + (31 << 16) + (30 << 5) + \\r" NEXT                    \
                         "subs %[rounds], %[rounds], #1\n"                                                             \
                         "b.ne 1b\n"                                                                                   \
                         EACH_SUM(FIRST_24) "str " kind "\\r, [%[sums], " place "]" NEXT                               \
                         : [rounds] "+&r"(rounds) : [a] "r"(a), [b] "r"(b), [sums] "r"(sums)                           \
                         : "memory", "cc", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11",   \
                           "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23",         \
                           "v30", __VA_ARGS__);                                                                        \
        return 24 * (size_t)(vector_bytes);                                                                            \
    }
#define NEON_LOOP(name, opcode) DOT_LOOP(name, , "q", "#16 * \\r", 16, "", opcode, "v31")
NEON_LOOP(neon_fmla, 0x4e400c00)
NEON_LOOP(neon_sdot, 0x4e809400)
NEON_LOOP(neon_smmla, 0x4e80a400)
NEON_LOOP(neon_bfdot, 0x6e40fc00)
NEON_LOOP(neon_bfmmla, 0x6e40ec00)

#if defined(__linux__) && (defined(__ARM_FEATURE_SVE) || __clang_major__ >= 16 || __GNUC__ >= 10)
#define HAVE_SVE
#include <arm_sve.h>
#define SVE_OPERATORS(id, TARGET)                                                                                      \
    INLINE TARGET id##_V id##_splat(id##_T t) {                                                                        \
        return _Generic(t, double: svdup_f64((double)t), float: svdup_f32((float)t));                                  \
    }                                                                                                                  \
    INLINE TARGET id##_V id##_plus(id##_V a, id##_V b) { return svadd_x(svptrue_b8(), a, b); }                         \
    INLINE TARGET id##_V id##_times(id##_V a, id##_V b) { return svmul_x(svptrue_b8(), a, b); }                        \
    INLINE TARGET id##_V id##_over(id##_V a, id##_V b) { return svdiv_x(svptrue_b8(), a, b); }                         \
    INLINE TARGET id##_V id##_kept(id##_V x) { KEEP(x); return x; }                                                    \
    INLINE TARGET id##_V id##_held(id##_V x) { KEEP(x); return x; }
#define SVE_FUSE(a, b, c) svmla_x(svptrue_b8(), c, a, b)
#define SVE_PAIR(p, lanes, x, y)                                                                                       \
    do {                                                                                                               \
        svstnt1(svptrue_b8(), p, x);                                                                                   \
        svstnt1(svptrue_b8(), (p) + (lanes), y);                                                                       \
    } while (0)
KERNELS(sve_fp64, ON("+sve"), double, svfloat64_t, svcntd(), 24, SVE_OPERATORS, SVE_FUSE, SVE_PAIR)
KERNELS(sve_fp32, ON("+sve"), float, svfloat32_t, svcntw(), 24, SVE_OPERATORS, SVE_FUSE, SVE_PAIR)

#define SVE_LOOP(name, opcode)                                                                                         \
    DOT_LOOP(name, ON("+sve"), "z", "#\\r, mul vl", svcntb(), "ptrue p0.b\n", opcode, "v31", "p0")
SVE_LOOP(sve_fmla, 0x65600000)
SVE_LOOP(sve_sdot, 0x44800000)
SVE_LOOP(sve_smmla, 0x45009800)
SVE_LOOP(sve_bfdot, 0x64608000)
SVE_LOOP(sve_bfmmla, 0x6460e400)
#endif
// clang-format on

/* A feature is a bit of Linux's or FreeBSD's first or second capability word, and has a name on macOS. */
static bool has_feature(unsigned word, unsigned bit, const char *name) {
    (void)word;
    (void)bit;
    (void)name;
#if defined(__linux__)
    return getauxval(word == 1 ? AT_HWCAP : AT_HWCAP2) >> bit & 1;
#elif defined(__FreeBSD__)
    unsigned long bits = 0;
    return elf_aux_info(word == 1 ? AT_HWCAP : AT_HWCAP2, &bits, sizeof bits) == 0 && bits >> bit & 1;
#elif defined(__APPLE__)
    int present = 0;
    size_t size = sizeof present;
    return name && sysctlbyname(name, &present, &size, NULL, 0) == 0 && present;
#else
    return false;
#endif
}

static void offer_isas(const char *cap) {
    (void)cap;
    const bool fp16 = has_feature(1, 10, "hw.optional.arm.FEAT_FP16");
    const bool dot = has_feature(1, 20, "hw.optional.arm.FEAT_DotProd");
    const bool i8mm = has_feature(2, 13, "hw.optional.arm.FEAT_I8MM");
    const bool bf16 = has_feature(2, 14, "hw.optional.arm.FEAT_BF16");
    const bool sve = has_feature(1, 22, NULL); /* SVE itself: some cores have SME without it */
    if (has_feature(2, 23, "hw.optional.arm.FEAT_SME")) isa_left_out = "sme (it has no kernels)";

    offer(true, (Isa){"scalar", .code = {[FP64] = &scalar_fp64, [FP32] = &scalar_fp32}});
    offer(true, (Isa){"neon", {[FP64] = &neon_fp64, [FP32] = &neon_fp32}, .has_streaming = true});
    offer_dot(fp16, "neon", (Dot){FMA, FP16, neon_fmla, 1, FP16_SUMS});
    offer_dot(dot, "neon", (Dot){DOT, INT8, neon_sdot, 4, INT32_SUMS});
    offer_dot(i8mm, "neon", (Dot){MATRIX, INT8, neon_smmla, 8, INT32_SUMS});
    offer_dot(bf16, "neon", (Dot){DOT, BF16, neon_bfdot, 2, FP32_SUMS});
    offer_dot(bf16, "neon", (Dot){MATRIX, BF16, neon_bfmmla, 4, FP32_SUMS});
#ifdef HAVE_SVE
    const bool sve_i8mm = has_feature(2, 9, NULL);
    const bool sve_bf16 = has_feature(2, 12, NULL);
    offer(sve, (Isa){"sve", {[FP64] = &sve_fp64, [FP32] = &sve_fp32}, .has_streaming = true});
    offer_dot(true, "sve", (Dot){FMA, FP16, sve_fmla, 1, FP16_SUMS});
    offer_dot(true, "sve", (Dot){DOT, INT8, sve_sdot, 4, INT32_SUMS});
    offer_dot(sve_i8mm, "sve", (Dot){MATRIX, INT8, sve_smmla, 8, INT32_SUMS});
    offer_dot(sve_bf16, "sve", (Dot){DOT, BF16, sve_bfdot, 2, FP32_SUMS});
    offer_dot(sve_bf16, "sve", (Dot){MATRIX, BF16, sve_bfmmla, 4, FP32_SUMS});
#else
    if (sve) note("this CPU has SVE, which needs Linux, and gcc 10 or clang 16: the roofs are those of NEON");
#endif
}
#endif

/* ---- POWER, RISC-V, and portable C for all the rest ------------------------------------------------------------ */
#if !defined(__x86_64__) && !defined(__aarch64__)
#define NO_DOTS_REASON "it has no kernels"
#define FENCE() BARRIER()
#define PACE(x) (void)0

#if defined(__VSX__)
#define KEEP(x) __asm__ volatile("" : "+wa"(x))
#elif __riscv_flen >= 64 || defined(__s390x__) || defined(__loongarch_double_float) || defined(_ARCH_PPC64)
#define KEEP(x) __asm__ volatile("" : "+f"(x))
#elif defined(__ARM_FP) && __ARM_FP & 8
#define KEEP(x) __asm__ volatile("" : "+w"(x))
#else
#define KEEP(x) __asm__ volatile("" : "+g"(x))
#endif

#if __riscv_flen >= 64 || defined(__loongarch_double_float) || defined(_ARCH_PPC64) /* 32 registers and FMA */
KERNELS(scalar_fp64, , double, double, 1, 24, C_OPERATORS, __builtin_fma, NO_STREAMING)
KERNELS(scalar_fp32, , float, float, 1, 24, C_OPERATORS, __builtin_fmaf, NO_STREAMING)
#elif defined(__FP_FAST_FMA) || defined(__s390x__)
KERNELS(scalar_fp64, , double, double, 1, 12, C_OPERATORS, __builtin_fma, NO_STREAMING)
KERNELS(scalar_fp32, , float, float, 1, 12, C_OPERATORS, __builtin_fmaf, NO_STREAMING)
#else
KERNELS(scalar_fp64, , double, double, 1, 12, C_OPERATORS, UNFUSED, NO_STREAMING)
KERNELS(scalar_fp32, , float, float, 1, 12, C_OPERATORS, UNFUSED, NO_STREAMING)
#endif

#if defined(__VSX__)
typedef double Vsx64 __attribute__((vector_size(16))); /* `__vector` in a macro's argument crashes gcc 12 */
typedef float Vsx32 __attribute__((vector_size(16)));
KERNELS(vsx_fp64, , double, Vsx64, 2, 24, C_OPERATORS, __builtin_vsx_xvmaddadp, NO_STREAMING)
KERNELS(vsx_fp32, , float, Vsx32, 4, 24, C_OPERATORS, __builtin_vsx_xvmaddasp, NO_STREAMING)

/* POWER9 loads vectors without the swaps that little-endian POWER8 needs. */
#if defined(__linux__) && !defined(_ARCH_PWR9)
#define HAVE_POWER9
#ifdef __clang__
#define ON_POWER9 ON("power9-vector,isa-v30-instructions")
#else
#define ON_POWER9 ON("cpu=power9")
#endif
KERNELS(power9_fp64, ON_POWER9, double, Vsx64, 2, 24, C_OPERATORS, __builtin_vsx_xvmaddadp, NO_STREAMING)
KERNELS(power9_fp32, ON_POWER9, float, Vsx32, 4, 24, C_OPERATORS, __builtin_vsx_xvmaddasp, NO_STREAMING)
#endif

static void offer_vectors(void) {
    bool power9 = false;
#ifdef HAVE_POWER9
    enum { ARCH_3_00 = 0x00800000 };
    power9 = getauxval(AT_HWCAP2) & ARCH_3_00;
    offer(power9, (Isa){"vsx", .code = {[FP64] = &power9_fp64, [FP32] = &power9_fp32}});
#endif
    offer(!power9, (Isa){"vsx", .code = {[FP64] = &vsx_fp64, [FP32] = &vsx_fp32}});
}

#elif defined(__riscv) && defined(__linux__) && (__riscv_v_intrinsic >= 12000 || __clang_major__ >= 19)
#include <riscv_vector.h>
#define ALL_LANES SIZE_MAX /* a request for more lanes than there are gets them all */
// clang-format off
#define RVV_OPERATORS(id, TARGET)                                                                                      \
    INLINE TARGET id##_V id##_splat(id##_T t) {                                                                        \
        return _Generic(t, double: __riscv_vfmv_v_f_f64m1((double)t, ALL_LANES),                                       \
                           float: __riscv_vfmv_v_f_f32m1((float)t, ALL_LANES));                                        \
    }                                                                                                                  \
    INLINE TARGET id##_V id##_plus(id##_V a, id##_V b) { return __riscv_vfadd(a, b, ALL_LANES); }                      \
    INLINE TARGET id##_V id##_times(id##_V a, id##_V b) { return __riscv_vfmul(a, b, ALL_LANES); }                     \
    INLINE TARGET id##_V id##_over(id##_V a, id##_V b) { return __riscv_vfdiv(a, b, ALL_LANES); }                      \
    INLINE TARGET id##_V id##_kept(id##_V x) { __asm__ volatile("" : "+vr"(x)); return x; }                            \
    INLINE TARGET id##_V id##_held(id##_V x) { return x; } /* each asm costs a vsetvli */
// clang-format on
#define RVV_FUSE(a, b, c) __riscv_vfmacc(c, a, b, ALL_LANES)
static size_t rvv_bytes;
KERNELS(rvv_fp64, ON("arch=+v"), double, vfloat64m1_t, rvv_bytes / 8, 24, RVV_OPERATORS, RVV_FUSE, NO_STREAMING)
KERNELS(rvv_fp32, ON("arch=+v"), float, vfloat32m1_t, rvv_bytes / 4, 24, RVV_OPERATORS, RVV_FUSE, NO_STREAMING)

static void offer_vectors(void) {
    if (getauxval(AT_HWCAP) >> ('V' - 'A') & 1) __asm__ volatile("csrr %0, 0xc22" : "=r"(rvv_bytes)); /* vlenb */
    offer(rvv_bytes && rvv_bytes <= MAX_VECTOR_BYTES, (Isa){"rvv", .code = {[FP64] = &rvv_fp64, [FP32] = &rvv_fp32}});
}

#else
static void offer_vectors(void) { note("this build has scalar kernels only: vector code may pass its roofs"); }
#endif

static void offer_isas(const char *cap) {
    (void)cap;
    offer(true, (Isa){"scalar", .code = {[FP64] = &scalar_fp64, [FP32] = &scalar_fp32}});
    offer_vectors();
}
#endif

/* ---- The choice ------------------------------------------------------------------------------------------------ */

static const Dot *find_dot(unsigned isa, Op op, Precision precision) {
    for (const Dot *dot = isas[isa].dots; dot < isas[isa].dots + isas[isa].dot_count; dot++)
        if (dot->op == op && dot->precision == precision) return dot;
    return NULL;
}

static bool isa_runs(unsigned isa, Op op, Precision precision) {
    const Code *const code = isas[isa].code[precision];
    return code ? code->run[op] != NULL : find_dot(isa, op, precision) != NULL;
}

static bool any_isa_runs(Precision precision) {
    for (unsigned isa = 0; isa < isa_count; isa++)
        for (Op op = 0; op < OPS; op++)
            if (isa_runs(isa, op, precision)) return true;
    return false;
}

/* The widest that has memory kernels. */
static unsigned widest_isa(void) {
    unsigned isa = (unsigned)isa_count - 1;
    while (!isas[isa].code[FP64]) isa--;
    return isa;
}

static size_t vector_bits(unsigned isa) { return 64 * isas[isa].code[FP64]->lanes(); }

static const char *reason_left_out[PRECISIONS];

/* Why no instruction set runs that precision, or NULL if one does. */
static const char *why_not(Precision precision) { return reason_left_out[precision]; }

static void leave_out_what_cannot_run(const char *reason) {
    for (Precision precision = 0; precision < PRECISIONS; precision++)
        if (!why_not(precision) && !any_isa_runs(precision)) reason_left_out[precision] = reason;
}

static void keep_isas_up_to(const char *cap) {
    if (!cap) {
        leave_out_what_cannot_run(NO_DOTS_REASON);
        return;
    }
    const char *const widest = isas[isa_count - 1].name;
    while (isa_count && strcasecmp(isas[isa_count - 1].name, cap) != 0) isa_count--;
    if (!isa_count) fail(EXIT_USAGE, "--isa: this CPU does not run '%s'; its widest is %s", cap, widest);
    leave_out_what_cannot_run("not within --isa");
    isa_left_out = "";
}

/* Fills isas[], up to the one named `cap` if that is not NULL. */
static void choose_isas(const char *cap) {
    offer_isas(cap ? cap : "");
    keep_isas_up_to(cap);
}

/* "fp16 (the CPU lacks it), amx (the CPU lacks it)", or "". It fits a line of the table. */
static const char *left_out(void) {
    static char text[100 - sizeof "left-out:" + 1];
    size_t length = 0;
    for (Precision precision = 0; precision < PRECISIONS; precision++)
        if (why_not(precision) && length < sizeof text)
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%s (%s)", length ? ", " : "",
                                       TYPES[precision].name, why_not(precision));
    if (*isa_left_out && length + strlen(", ") + strlen(isa_left_out) < sizeof text)
        snprintf(text + length, sizeof text - length, "%s%s", length ? ", " : "", isa_left_out);
    return text;
}

/* ==== Variants ================================================================================================== */

static bool same_variant(Variant a, Variant b) { return memcmp(&a, &b, sizeof a) == 0; }

static Variant plain_variant(unsigned isa) { return (Variant){.isa = isa, .streams = 1}; }

/* Drops what that kernel does not have, or what cannot gain there, so that no trial is spent on it. */
static Variant fitted(Variant variant, Op op, Reach reach) {
    if (OP[op].scattered) return plain_variant(0);
    if (OP[op].irregular) variant.isa = 0;
    if (op != SWEEP) variant.mix = LIKE_UPDATE;
    if (!OP[op].can_unfuse || reach != IN_L1) variant.unfused = false;
    if (!OP[op].can_stream || reach != PAST_CACHES || !isas[variant.isa].has_streaming) variant.streaming = false;
    if (reach == IN_L1 || (variant.streaming && OP[op].arrays == 1)) variant.ahead_bytes = 0;
    if (!variant.ahead_bytes) variant.into_l1 = false;
    return variant;
}

enum {
    FAR_AHEAD_BYTES = 8192, /* more than one core has in flight to DRAM: 35 GB/s for 150 ns is 5 KiB */
    RIDGE_FLOPS = 32        /* from here on, a sweep's arithmetic may take as long as its traffic with DRAM */
};

/* The likeliest to win. */
static Variant first_variant(Op op, Reach reach) {
    Variant variant = plain_variant(widest_isa());
    variant.streaming = true;
    variant.mix = reach == IN_L1 ? LIKE_TRIAD : LIKE_UPDATE;
    return fitted(variant, op, reach);
}

/* The sweep of that many FLOP that loads and stores as that variant of a memory kernel does. Narrower vectors can speed
 * the traffic, but they halve the arithmetic, so only the lightest sweeps keep them. A heavy one always prefetches, or
 * its arithmetic and its wait for DRAM would not overlap. */
static Variant sweep_after(Op op, Variant variant, unsigned flops) {
    if (flops > 2) variant.isa = widest_isa();
    if (flops >= RIDGE_FLOPS) {
        variant.ahead_bytes = (unsigned)round_up(FAR_AHEAD_BYTES / variant.streams, LINE_BYTES);
        variant.into_l1 = true;
    }
    variant.mix = op == LOAD ? LIKE_LOAD : op == TRIAD ? LIKE_TRIAD : LIKE_UPDATE;
    variant.streaming = false;
    variant.unfused = false;
    return variant;
}

/* Tuning changes one thing at a time, the likeliest gains first. */
static const struct {
    enum { FUSING, AHEAD, AHEAD_INTO_L1, STREAMS, WIDTH, STREAMING, DEPTH } what;
    unsigned value;
} MOVE[] = {
    {FUSING, 0},
    {AHEAD_INTO_L1, 1024},
    {AHEAD, 2048},
    {STREAMS, 4},
    {WIDTH, 0},
    {STREAMING, 0},
    {AHEAD_INTO_L1, FAR_AHEAD_BYTES},
    {DEPTH, 0},
    {STREAMS, 2},
    {AHEAD, 0},
    {STREAMS, 8},
    {AHEAD_INTO_L1, 1536},
    {AHEAD, 512},
    {STREAMS, 12},
    {AHEAD, 1024},
    {STREAMS, 1},
    {AHEAD, 4096},
};
enum { MOVES = COUNT(MOVE), MOST_L1_STREAMS = 2 };

/* The variant after that move, which is `variant` itself if the move does not apply. */
static Variant moved(Variant variant, size_t move, Op op, Reach reach) {
    const unsigned value = MOVE[move].value;
    const unsigned widest = widest_isa();
    switch (MOVE[move].what) {
    case FUSING: variant.unfused = !variant.unfused; break;
    case STREAMING: variant.streaming = !variant.streaming; break;
    case DEPTH: variant.mix = variant.mix == IN_ALL_REGISTERS ? LIKE_UPDATE : IN_ALL_REGISTERS; break;
    case AHEAD:
    case AHEAD_INTO_L1:
        variant.ahead_bytes = value;
        variant.into_l1 = MOVE[move].what == AHEAD_INTO_L1;
        break;
    case STREAMS:
        if (reach != IN_L1 || value <= MOST_L1_STREAMS) variant.streams = value;
        break;
    case WIDTH: /* the next narrower, unless that is scalar */
        if (widest > 1) variant.isa = variant.isa == widest ? widest - 1 : widest;
        break;
    }
    return fitted(variant, op, reach);
}

static void print_variant(Variant variant) {
    printf("%u stream%s", variant.streams, variant.streams > 1 ? "s" : "");
    if (variant.streaming) printf(", non-temporal stores");
    if (variant.unfused) printf(", multiply and add in place of FMA");
    if (variant.ahead_bytes) printf(", prefetch %u bytes ahead", variant.ahead_bytes);
    if (variant.into_l1) printf(" into L1");
}

/* ==== Kernels: irregular access ================================================================================= */

/* They read the pool's numbers as 8-byte words. Those are all positive, so each word's top bit is 0. */
typedef uint64_t __attribute__((may_alias)) Word;

enum {
    LINE_WORDS = LINE_BYTES / sizeof(Word),
    SCATTERED_STEPS = 512, /* in one pass: under 0.1 ms, even where each waits for DRAM */
    GATHER_SLICES = 8      /* loads for each random number, so that drawing it does not set the pace */
};

#define GOLDEN UINT64_C(0x9e3779b97f4a7c15) /* 2^64 over the golden ratio: its multiples spread most evenly */

INLINE double read_lines(const Job job, const bool ahead) {
    const volatile Word *const words = job.a;
    const size_t step = (size_t)STEP_VECTORS * LINE_WORDS;
    uint64_t negative = 0;
    for (size_t pass = job.passes; pass; pass--) {
        FOR_EACH_STEP(at, job, step) {
            if (ahead) prefetch(&job.variant, (const Word *)job.a + at, step * sizeof(Word));
            negative += words[at] >> 63;
            UNROLLED(STEP_VECTORS - 1, (void)words[at + (size_t)(i + 1) * LINE_WORDS])
        }
    }
    return (double)negative;
}

/* stride: the first word of each line. Returns the number of negative words that began a step. */
static double read_strided(const Job *job) { return WITH_PREFETCH(read_lines, *job); }

/* A number under `count` (itself under 2^32), from a multiple of GOLDEN. Squaring hides its stride. */
INLINE size_t drawn(uint64_t multiple, size_t count) { return (size_t)((multiple * multiple >> 32) * count >> 32); }

/* gather: loads that do not wait for each other. Each step reads the same random word of each slice, which is
 * job->count words long. Returns the last word. */
static double gather(const Job *job) {
    const size_t count = job->count;
    const volatile Word *slices[GATHER_SLICES];
    UNROLLED(GATHER_SLICES, slices[i] = (const Word *)job->a + i * count; OPAQUE(slices[i]))
    uint64_t multiple = job->first * GOLDEN;
    uint64_t word = 0;
    for (size_t steps = job->passes * SCATTERED_STEPS; steps; steps--) {
        const size_t at = drawn(multiple, count);
        UNROLLED(GATHER_SLICES, word = slices[i][at])
        multiple += GOLDEN;
    }
    return (double)word;
}

static Word *last_gathered(const Job *job) {
    const uint64_t last = job->first + job->passes * SCATTERED_STEPS - 1;
    return (Word *)job->a + (GATHER_SLICES - 1) * job->count + drawn(last * GOLDEN, job->count);
}

/* The chase's order: the line at that place in a random cycle through all `count` lines. Each operation maps the
 * numbers of so many bits one to one, and so does repeating them until the result is under `count`. */
INLINE size_t line_at(uint64_t place, size_t count) {
    const unsigned bits = 64 - (unsigned)__builtin_clzll(count);
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    do {
        for (int round = 0; round < 3; round++) {
            place = (place + 1) * GOLDEN & mask;
            place ^= place >> (bits + 1) / 2;
        }
    } while (place >= count);
    return (size_t)place;
}

static Word *chased(const Job *job, uint64_t place) {
    return (Word *)job->a + line_at(place % job->count, job->count) * LINE_WORDS;
}

/* In a cache, each of job->count lines holds the address of the next. */
static void link_lines(const Job *job) {
    Word *line = chased(job, 0);
    for (size_t place = 1; place <= job->count; place++) {
        Word *const next = chased(job, place);
        *line = (uintptr_t)next;
        line = next;
    }
}

/* chase, along those links. Returns the last word: the address of the line that would come next. */
static double chase_links(const Job *job) {
    uint64_t word = (uintptr_t)chased(job, job->first);
    for (size_t trips = job->passes * (SCATTERED_STEPS / STEP_VECTORS); trips; trips--) {
        UNROLLED(STEP_VECTORS, word = *(const volatile Word *)(uintptr_t)word) /* NOLINT(performance-no-int-to-ptr) */
    }
    return (double)word;
}

/* chase, in a set that would take many trials to link. The next line is worked out while the load waits, and the top
 * bit of the word is added to its address: one more cycle in several hundred. Returns the last word. */
static double chase_unlinked(const Job *job) {
    const size_t count = job->count;
    size_t place = (size_t)(job->first % count);
    uint64_t word = 0;
    for (size_t hops = job->passes * SCATTERED_STEPS; hops; hops--) {
        const volatile Word *line = (const Word *)job->a + line_at(place, count) * LINE_WORDS;
        OPAQUE(line); /* finishes the address, but for that bit */
        word = line[word >> 63];
        place = place + 1 < count ? place + 1 : 0;
    }
    return (double)word;
}

/* ==== Laying a kernel out on memory ============================================================================= */

/* What one thread is to run. */
typedef struct {
    Op op;
    Precision precision;
    unsigned flops; /* for each element of a sweep */
    Variant variant;
    char *memory;
    size_t bytes;       /* its working set; with none, it sits out a kernel that has arrays */
    size_t block_bytes; /* a set of LEAST_BLOCKS of these is walked a block at a call; 0 for never */
    Reach reach;
    bool three_arrays; /* STREAM's layout: room for three arrays whatever the kernel, `gap_bytes` apart */
    size_t gap_bytes;
} Task;

/* What a thread keeps from one trial to the next. */
typedef struct {
    uint64_t calls;
    uint64_t failures;
    uint64_t scattered_steps;
    size_t cursor_bytes; /* where the next block starts */
} Trail;

/* A task, laid out. */
typedef struct {
    double elements;    /* in one pass */
    size_t set_bytes;   /* that it really uses */
    size_t most_passes; /* in one call; 0 if the thread sits out */
    Kernel *kernel;

    Task task;
    Trail *trail;
    Job job;
    Op loop; /* the task's kernel, or the loop that its variant runs */
    size_t lanes;
    size_t accumulators;
    size_t step; /* elements */
    size_t blocks;
    size_t block_bytes;
    size_t array_gap_bytes;
} Walk;

enum {
    MAX_PASSES = 1 << 17, /* a chain then adds 48 x that, which FP32 still counts exactly */
    LEAST_BLOCKS = 4,
    LIGHT_FLOPS = 32,    /* up to here, a core overlaps the steps of a sweep; beyond, it needs all its accumulators */
    HEAVY_FLOPS = 32,    /* beyond this, arithmetic sets a block's time, so blocks shrink in proportion */
    LEAST_BLOCK_KIB = 48 /* two steps of the widest vectors */
};

static Op loop_of(const Task *task) {
    const unsigned flops = task->flops;
    const Mix mix = (Mix)task->variant.mix;
    if (task->op == TRIAD && task->variant.unfused) return SPLIT_TRIAD;
    if (task->op != SWEEP || flops > LIGHT_FLOPS || mix == IN_ALL_REGISTERS) return task->op;
    if (mix == LIKE_TRIAD && (flops == 1 || flops == 2 || flops == 4)) return TRIAD_SWEEP;
    return mix == LIKE_LOAD ? LOAD_SWEEP : LIGHT_SWEEP;
}

/* A block must be a small part of a trial, so that the trial can stop on time. */
static void cut_into_blocks(Walk *walk) {
    const Task *const task = &walk->task;
    size_t block = task->block_bytes;
    for (unsigned flops = task->flops; flops > HEAVY_FLOPS && block > LEAST_BLOCK_KIB * KIB; flops /= 2) block /= 2;
    const bool in_blocks = block && task->bytes >= LEAST_BLOCKS * block;
    walk->blocks = in_blocks ? task->bytes / block : 1;
    walk->block_bytes = in_blocks ? block : task->bytes;
    walk->most_passes = in_blocks ? 1 : MAX_PASSES;
}

/* The bytes for each array of a block. Arrays lie whole pages apart: a store a few lines ahead of a load, modulo 4096,
 * would stall it. */
static size_t array_room(const Walk *walk) {
    if (walk->task.three_arrays) return walk->block_bytes / 3;
    const size_t arrays = OP[walk->loop].arrays;
    const size_t room = walk->block_bytes / arrays;
    return round_down(room, room < PAGE_BYTES || arrays == 1 ? LINE_BYTES : PAGE_BYTES);
}

static void lay_out_arrays(Walk *walk) {
    const Task *const task = &walk->task;
    const size_t size = TYPES[task->precision].bytes;
    cut_into_blocks(walk);
    if (step_vectors(walk->loop, walk->accumulators) * walk->lanes * size > array_room(walk))
        walk->loop = task->op == SWEEP ? LIGHT_SWEEP : task->op; /* a shorter step */
    const size_t room = array_room(walk);
    walk->array_gap_bytes = task->three_arrays ? round_up(room, PAGE_BYTES) + task->gap_bytes : room;
    walk->step = walk->lanes * step_vectors(walk->loop, walk->accumulators);

    const size_t steps = GREATER(room / size / walk->step, 1);
    const size_t streams = GREATER(LESSER(task->variant.streams, steps), 1);
    size_t each = steps / streams;
    if (streams > 1 && each > 16 && each % 2 == 0) each--; /* keeps the streams out of each other's cache sets */
    walk->job.count = streams * each * walk->step;
    walk->job.slice = streams > 1 ? each * walk->step : walk->step;
    walk->set_bytes = walk->blocks * walk->job.count * OP[walk->loop].arrays * size;
    walk->elements = (double)walk->job.count * OP[walk->loop].words / OP[task->op].words;
}

/* stride is a load kernel whose vector is a line, of which it reads one word. */
static void lay_out_stride(Walk *walk) {
    walk->kernel = read_strided;
    walk->task.precision = FP64;
    walk->lanes = LINE_WORDS;
    lay_out_arrays(walk);
    walk->elements /= (double)LINE_WORDS;
}

/* A slice is an odd number of lines and one word long, which keeps a step's loads in different cache sets and banks. */
static void lay_out_gather(Walk *walk) {
    const size_t two_lines = (size_t)2 * LINE_WORDS;
    const size_t room = LESSER(walk->task.bytes / sizeof(Word) / GATHER_SLICES, UINT32_MAX);
    walk->kernel = gather;
    walk->job.a = walk->task.memory;
    walk->job.count = room < two_lines ? room : round_down(room, two_lines) - LINE_WORDS + 1;
    walk->set_bytes = walk->job.count * GATHER_SLICES * sizeof(Word);
    walk->elements = SCATTERED_STEPS * GATHER_SLICES;
}

/* A trial in DRAM visits too few lines to displace what other kernels have left in the caches. So the chase keeps out
 * of the first third of its set, and settle_caches() fills the caches from there. */
static size_t bytes_kept_from_chase(const Task *task) {
    return task->reach == PAST_CACHES ? round_down(task->bytes / 3, PAGE_BYTES) : 0;
}

static void lay_out_chase(Walk *walk) {
    const size_t kept = bytes_kept_from_chase(&walk->task);
    walk->kernel = walk->task.reach == PAST_CACHES ? chase_unlinked : chase_links;
    walk->job.a = walk->task.memory + kept;
    walk->job.count = (walk->task.bytes - kept) / LINE_BYTES;
    walk->set_bytes = walk->job.count * LINE_BYTES;
    walk->elements = SCATTERED_STEPS;
}

static void lay_out_dots(Walk *walk) {
    walk->kernel = run_dots;
    walk->job.dot = find_dot(walk->task.variant.isa, walk->task.op, walk->task.precision);
    walk->elements = dot_elements(walk->job.dot);
}

static void lay_out_vectors(Walk *walk) {
    const Code *const code = isas[walk->task.variant.isa].code[walk->task.precision];
    walk->lanes = code->lanes();
    walk->accumulators = code->accumulators;
    if (OP[walk->loop].arrays) lay_out_arrays(walk);
    else walk->elements = (double)(2 * walk->accumulators * walk->lanes);
    walk->kernel = code->run[walk->loop];
}

static Walk lay_out(const Task *task, Trail *trail) {
    Walk walk = {.task = *task, .trail = trail, .loop = loop_of(task)};
    if (OP[task->op].arrays && !task->bytes) return walk;
    walk.job = (Job){.flops = task->flops, .variant = task->variant};
    walk.most_passes = MAX_PASSES;
    if (task->op == STRIDE) lay_out_stride(&walk);
    else if (task->op == GATHER) lay_out_gather(&walk);
    else if (task->op == CHASE) lay_out_chase(&walk);
    else if (TYPES[task->precision].peak_only) lay_out_dots(&walk);
    else lay_out_vectors(&walk);
    return walk;
}

/* ==== Running a kernel, and checking each call ================================================================== */

static void put(Precision precision, void *array, size_t index, double value) {
    if (precision == FP64) ((double *)array)[index] = value;
    else ((float *)array)[index] = (float)value;
}

/* Numbers from 1 to 2. They differ, so that no host can merge the pages. */
static void fill_memory(Precision precision, char *memory, size_t first_byte, size_t end_byte) {
    const size_t size = TYPES[precision].bytes;
    for (size_t i = first_byte / size; i < end_byte / size; i++) {
        const uint32_t mantissa = (uint32_t)i * (uint32_t)(GOLDEN >> 32 | 1) >> 9;
        put(precision, memory, i, 1 + (double)mantissa * 0x1p-23);
    }
}

static bool counts_passes(const Walk *walk, double counted) {
    const double error = counted - (double)walk->job.passes;
    return error > -1e-6 && error < 1e-6;
}

/* Each operation adds 1. The sums start at A0 + i, and their total at A0. */
static bool registers_are_right(const Walk *walk) {
    const double sums = (double)walk->accumulators;
    const double at_start = (double)walk->lanes * (A0 + sums * (A0 + (sums - 1) / 2));
    return counts_passes(walk, (walk->kernel(&walk->job) - at_start) / walk->elements);
}

static bool only_reads(Op loop) { return loop == LOAD || loop == STRIDE; }

/* The nearest element to `wish` that shows in the loop's result. */
static size_t traceable(const Walk *walk, size_t wish) {
    if (walk->loop == STRIDE) return round_down(wish, walk->step);
    if (walk->loop == LOAD) return round_down(wish, walk->step) + wish % walk->lanes;
    return walk->loop == LOAD_SWEEP ? walk->job.count - walk->step + wish % walk->step : wish;
}

/* What one pass adds to the result. In a sweep, each add or FMA adds 1, after the one that joins a triad's b and c. */
static double traced_in_a_pass(const Walk *walk) {
    if (walk->loop == TRIAD_SWEEP) {
        const unsigned flops = triad_sweep_flops(walk->job.flops, walk->job.tracer / walk->lanes);
        const unsigned fmas_after = (flops - 1) / 2;
        return OP[flops % 2 ? SUM : TRIAD].traced + fmas_after;
    }
    const unsigned operations = OP[walk->loop].sweeps ? (walk->job.flops + 1) / 2 : 0;
    return OP[walk->loop].traced + operations;
}

/* Follows one element of each array of a block through the kernel. */
static bool arrays_are_right(Walk *walk, size_t block, size_t element) {
    Job *const job = &walk->job;
    const Precision precision = walk->task.precision;
    const size_t size = TYPES[precision].bytes;
    char *const a = walk->task.memory + block * walk->block_bytes;
    job->a = a;
    job->b = OP[walk->loop].arrays > 1 ? a + walk->array_gap_bytes : a;
    job->c = OP[walk->loop].arrays > 2 ? a + 2 * walk->array_gap_bytes : a;
    job->tracer = traceable(walk, element);

    char before[sizeof(double)];
    if (only_reads(walk->loop)) memcpy(before, a + job->tracer * size, size);
    put(precision, job->c, job->tracer, C0);
    put(precision, job->b, job->tracer, B0);
    put(precision, job->a, job->tracer, walk->loop == LOAD ? BEACON : walk->loop == STRIDE ? -A0 : A0);
    const double result = walk->kernel(job);
    if (only_reads(walk->loop)) memcpy(a + job->tracer * size, before, size);
    return counts_passes(walk, result / traced_in_a_pass(walk));
}

static bool is_linked(const Walk *walk) { return walk->loop == CHASE && walk->task.reach != PAST_CACHES; }

/* It must end on the word that its random order comes to: a link, or else one that is marked here. */
static bool scattering_is_right(Walk *walk) {
    const uint64_t mark = 0x5ca77e2ed;
    Job *const job = &walk->job;
    job->first = walk->trail->scattered_steps;
    walk->trail->scattered_steps += job->passes * SCATTERED_STEPS;
    if (is_linked(walk)) return walk->kernel(job) == (double)(uintptr_t)chased(job, walk->trail->scattered_steps);

    Word *const last = walk->loop == GATHER ? last_gathered(job) : chased(job, walk->trail->scattered_steps - 1);
    const uint64_t before = *last;
    *last = mark;
    const double result = walk->kernel(job);
    *last = before;
    return result == (double)mark;
}

/* A large set is walked on from where this thread's last call stopped, whichever kernel that was. */
static size_t next_block(const Walk *walk) {
    if (walk->blocks == 1) return 0;
    const size_t block = walk->trail->cursor_bytes / walk->block_bytes % walk->blocks;
    walk->trail->cursor_bytes = (block + 1) * walk->block_bytes;
    return block;
}

/* One checked call, of 1 to walk->most_passes passes. */
static void run_passes(Walk *walk, size_t passes) {
    if (!walk->most_passes) return;
    const uint64_t random = ++walk->trail->calls * GOLDEN >> 16;
    walk->job.passes = passes;
    bool right = false;
    if (walk->job.dot) right = counts_passes(walk, walk->kernel(&walk->job));
    else if (OP[walk->loop].scattered) right = scattering_is_right(walk);
    else if (walk->blocks) right = arrays_are_right(walk, next_block(walk), (size_t)(random % walk->job.count));
    else right = registers_are_right(walk);
    walk->trail->failures += !right;
}

/* The same traffic, without waiting for a heavy sweep's arithmetic. */
static Walk lightened(const Walk *walk) {
    Walk light = *walk;
    light.job.flops = LESSER(walk->job.flops, 4);
    return light;
}

/* A timed call traces one element. This traces each vector that can be traced, in two streams of two steps. */
static void check_every_vector(const Walk *whole) {
    Walk walk = lightened(whole);
    walk.job.passes = 2;
    walk.job.count = LESSER(walk.job.count, 4 * walk.step);
    walk.job.slice = walk.job.count == 4 * walk.step ? 2 * walk.step : walk.step;
    const size_t apart = only_reads(walk.loop) ? walk.step : walk.lanes;
    for (size_t i = 0; i < walk.job.count; i += apart)
        walk.trail->failures += !arrays_are_right(&walk, 0, i + i / apart % walk.lanes);
}

/* Lays a task out, and does what need not be timed. */
static Walk begin_walk(const Task *task, Trail *trail) {
    const Walk walk = lay_out(task, trail);
    if (!walk.most_passes) return walk;
    if (is_linked(&walk)) link_lines(&walk.job);
    else if (walk.blocks) check_every_vector(&walk);
    return walk;
}

static void move_bytes(Walk walk, size_t bytes) {
    for (size_t left = walk.most_passes ? bytes / walk.block_bytes : 0; left;) {
        const size_t passes = LESSER(left, walk.most_passes);
        run_passes(&walk, passes);
        left -= passes;
    }
}

/* In a long run the caches hold the page tables too: the host's, in a guest. Without them a chase in DRAM takes up to
 * 1.7x as long, for several trials' time. A line of a table maps eight pages. */
static void fetch_page_tables(const Walk *walk) {
    const volatile char *const set = walk->job.a;
    for (size_t at = 0; at < walk->set_bytes; at += (size_t)8 * PAGE_BYTES) (void)set[at];
}

/* A random order would take long to fill the caches, so its set is read in order. An L3 that has just seen a stream
 * keeps only the lines that come back: after one reading, a chase in Zen 5's finds most of them gone. Links are then
 * followed once round, or the level inside would hold the lines read last. */
static void settle_for_scattering(Walk *walk, size_t bytes) {
    enum { READINGS_IN_A_CACHE = 6 };
    Task task = walk->task;
    task.op = STRIDE;
    if (task.reach != PAST_CACHES) {
        move_bytes(lay_out(&task, walk->trail), READINGS_IN_A_CACHE * task.bytes);
        if (is_linked(walk)) run_passes(walk, LESSER(walk->job.count / SCATTERED_STEPS + 1, walk->most_passes));
        return;
    }
    if (walk->loop == CHASE) task.bytes = bytes_kept_from_chase(&task);
    move_bytes(lay_out(&task, walk->trail), LESSER(bytes, task.bytes));
    fetch_page_tables(walk);
}

/* Moves about that many bytes, so that the caches hold what they would in a long run. */
static void settle_caches(Walk *walk, size_t bytes) {
    if (!walk->most_passes || !OP[walk->loop].arrays) return;
    if (OP[walk->loop].scattered) settle_for_scattering(walk, bytes);
    else move_bytes(lightened(walk), bytes);
}

/* An address, read as a number, would be subnormal. This word is normal as one double or as two floats. */
static void end_walk(Walk *walk) {
    const uint64_t number = UINT64_C(0x3ff3c0ca3f9e0652);
    for (size_t line = 0; is_linked(walk) && line < walk->job.count; line++)
        ((Word *)walk->job.a)[line * LINE_WORDS] = number;
}

/* ==== Settings ================================================================================================== */

typedef struct {
    size_t count;
    unsigned at[MAX_CPUS];
} List;

/* What the user asked for. An empty list or a 0 leaves the choice to the plan. */
typedef struct {
    List threads;
    List flops;
    List precisions;  /* rows of TYPES, as they were given */
    List sections;    /* rows of SECTIONS */
    List stream_type; /* one row of TYPES */
    size_t memory_bytes;
    size_t stream_elements;
    size_t stream_passes;
    size_t stream_offset;
    double seconds;
    double sustain_seconds;
    const char *isa;
    const char *sysroot;
    bool quick;
    bool fit; /* the settings are another machine's: drop those that this one cannot meet */
    bool stream;
    bool plan;
} Settings;

static bool contains(const List *list, unsigned value) {
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == value) return true;
    return false;
}

static unsigned last_of(const List *list) { return list->at[list->count - 1]; }

static void insert_sorted(List *list, unsigned value) {
    if (list->count == MAX_CPUS || contains(list, value)) return;
    size_t i = list->count++;
    for (; i && list->at[i - 1] > value; i--) list->at[i] = list->at[i - 1];
    list->at[i] = value;
}

/* "1,2,4-8": the form of our flags and of the kernel's CPU lists. */
static bool parse_ranges(const char *text, unsigned least, unsigned most, List *list) {
    list->count = 0;
    for (char *end = NULL; isdigit((unsigned char)*text); text = end + 1) {
        const unsigned long first = strtoul(text, &end, 10);
        const unsigned long last = *end == '-' && isdigit((unsigned char)end[1]) ? strtoul(end + 1, &end, 10) : first;
        if (first < least || last < first || last > most || last - first >= MAX_CPUS) return false;
        for (unsigned long value = first; value <= last; value++) insert_sorted(list, (unsigned)value);
        if (*end != ',') return !*end;
    }
    return false;
}

/* "2G", "1.5GiB", "32K" or a plain number. K, M, G and T are powers of 1024. */
static bool parse_size(const char *text, size_t *size) {
    static const char units[] = "KMGT";
    char *end = NULL;
    if (!isdigit((unsigned char)*text)) return false;
    double value = strtod(text, &end);
    const char *const unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        value *= (double)(UINT64_C(1024) << (10 * (unit - units)));
        end += end[1] == 'i' ? 2 : 1;
    }
    if ((*end && strcasecmp(end, "B") != 0) || value >= (double)(SIZE_MAX / 2)) return false;
    *size = (size_t)value;
    return true;
}

/* ==== The machine =============================================================================================== */

typedef enum { L1, L2, L3, L4, DRAM, NO_LEVEL } Level; /* from the core outwards */
enum { CACHES = DRAM, LEVELS = NO_LEVEL, MAX_TYPES = 6, MAX_NODES = 1024 };
static const char *const LEVEL_NAMES[] = {"L1", "L2", "L3", "L4", "DRAM", "-"};

typedef enum { NOT_HYBRID, LOW_POWER_CORE, EFFICIENT_CORE, PERFORMANCE_CORE } IntelKind; /* from the slowest */
typedef enum { UNKNOWN, NO, YES } Answer;

/* A core or a cache is known by the lowest CPU that shares it: the `id` files collide on hybrids. */
typedef struct {
    unsigned id;
    unsigned core;
    unsigned package;
    unsigned node;
    unsigned memory_node; /* its own, or else the nearest whose memory we may use */
    unsigned cache_owner[CACHES];
    size_t cache_bytes[CACHES];
    IntelKind intel_kind;
    size_t midr;     /* Arm's maker and part, without the revision */
    size_t capacity; /* the scheduler's figure for its speed */
    size_t most_khz;
    size_t type; /* 0 is the fastest */
} Cpu;

/* A NUMA node whose memory we may use. */
typedef struct {
    unsigned id;
    bool has_cpus;
    unsigned nearest; /* the node, of those with our CPUs, that is closest to it */
    size_t free_bytes;
} Node;

typedef struct {
    char name[90];
    char design[48];
    Answer guest;
    Cpu *cpus; /* those that we may use, in the order that threads take them */
    size_t cpu_count;
    size_t online_count;
    size_t core_count;
    const char *type_names[MAX_TYPES];
    size_t type_count;
    Node *nodes;
    size_t node_count;
    bool has_memory_policy; /* the user's, as from numactl: it stands */
    size_t free_bytes;
    double quota_cpus; /* 0 if there is no quota */
    bool pinned;
    bool caches_known;
} Machine;

/* What the system has counted since it started, in seconds. */
typedef struct {
    double stolen;       /* from our CPUs, by the host */
    double sibling_busy; /* on the other hardware threads of our cores */
} Ticks;

UNUSED static bool starts_with(const char *text, const char *start) { return !strncmp(text, start, strlen(start)); }

static const char *sysroot = "";

static FILE *open_system_file(const char *name) {
    char path[2048];
    snprintf(path, sizeof path, "%s%s", sysroot, name);
    return fopen(path, "r");
}

/* What follows `key` and its separator on the first line that starts with it, or "". Valid until the next call. */
PRINTF_LIKE(2) static const char *read_field(const char *key, const char *format, ...) {
    static char *line;
    static size_t room;
    char name[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    FILE *const file = open_system_file(name);
    const char *value = NULL;
    const size_t length = strlen(key);
    while (file && !value && getline(&line, &room, file) > 0) {
        line[strcspn(line, "\n")] = 0;
        if (!strncmp(line, key, length) && (!length || (line[length] && strchr(" \t:", line[length]))))
            value = line + length + strspn(line + length, " \t:");
    }
    if (file) fclose(file);
    return value ? value : "";
}

static size_t number_or(const char *text, size_t otherwise) {
    if (!isdigit((unsigned char)*text)) return otherwise;
    const unsigned long long value = strtoull(text, NULL, text[1] == 'x' ? 16 : 10);
    return (size_t)LESSER(value, SIZE_MAX);
}

static size_t kib_or(const char *text, size_t otherwise) {
    const size_t kib = number_or(text, 0);
    return *text ? LESSER(kib, SIZE_MAX / KIB) * KIB : otherwise;
}

static void limit_memory(Machine *machine, size_t limit_bytes, size_t used_bytes) {
    const size_t left = limit_bytes - LESSER(used_bytes, limit_bytes);
    machine->free_bytes = LESSER(machine->free_bytes, left);
}

static const Node *find_node(const Machine *machine, unsigned id) {
    for (size_t i = 0; i < machine->node_count; i++)
        if (machine->nodes[i].id == id) return &machine->nodes[i];
    return NULL;
}

/* ==== Linux: cgroups ============================================================================================ */

#ifdef __linux__
/* The memory limits of one cgroup folder, in either version. Page cache counts as used, but gives way when asked. */
static void read_memory_limit(Machine *machine, const char *dir) {
    static const struct {
        const char *own;
        const char *with_children; /* version 1 only */
    } page_cache[] = {{"active_file", "total_active_file"}, {"inactive_file", "total_inactive_file"}};
    static const char *const limits[] = {"max", "high", "limit_in_bytes"};
    size_t used = number_or(read_field("", "%s/memory.current", dir), 0);
    used += number_or(read_field("", "%s/memory.usage_in_bytes", dir), 0);
    for (size_t i = 0; i < COUNT(page_cache); i++) {
        const size_t own = number_or(read_field(page_cache[i].own, "%s/memory.stat", dir), 0);
        const size_t cached = number_or(read_field(page_cache[i].with_children, "%s/memory.stat", dir), own);
        used -= LESSER(cached, used);
    }
    for (size_t i = 0; i < COUNT(limits); i++)
        limit_memory(machine, number_or(read_field("", "%s/memory.%s", dir, limits[i]), SIZE_MAX), used);
}

static void read_cpu_quota(Machine *machine, const char *dir) {
    size_t quota = number_or(read_field("", "%s/cpu.cfs_quota_us", dir), 0);
    size_t period = number_or(read_field("", "%s/cpu.cfs_period_us", dir), 0);
    const char *const both = read_field("", "%s/cpu.max", dir);
    if (strchr(both, ' ')) {
        quota = number_or(both, 0);
        period = number_or(strchr(both, ' ') + 1, 0);
    }
    const double cpus = period ? (double)quota / (double)period : 0;
    if (cpus > 0 && (machine->quota_cpus <= 0 || cpus < machine->quota_cpus)) machine->quota_cpus = cpus;
}

/* Any ancestor may hold the limit, and a container sees its own at the top. */
static void read_cgroup(Machine *machine, const char *mount, size_t mount_length, const char *path) {
    static const char top[] = "/sys/fs/cgroup";
    char dir[1000];
    snprintf(dir, sizeof dir, "%s/%.*s%s", top, (int)mount_length, mount, path);
    for (; strlen(dir) >= strlen(top); *strrchr(dir, '/') = 0) {
        read_memory_limit(machine, dir);
        read_cpu_quota(machine, dir);
    }
}

/* Each line is "id:controllers:path". RHEL 7 lists cpuacct,cpu but mounts cpu,cpuacct, with a link for each name. */
static void read_cgroups(Machine *machine) {
    FILE *const file = open_system_file("/proc/self/cgroup");
    char line[900];
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = 0;
        const char *const colon = strchr(line, ':');
        const char *const path = strchr(line, '/');
        if (!colon || !path) continue;
        const char *const controllers = colon + 1;
        const size_t all = strcspn(controllers, ":");
        const size_t first = strcspn(controllers, ",:");
        read_cgroup(machine, controllers, all, path);
        if (first < all) read_cgroup(machine, controllers, first, path);
    }
    if (file) fclose(file);
}
#endif

/* ==== Linux: NUMA nodes ========================================================================================= */

#ifdef __linux__
#define NODES_DIR "/sys/devices/system/node/"

/* Of `candidates`, the closest to a node. Its `distance` file has a figure for each online node. */
static unsigned nearest_node(unsigned from, const List *online, const List *candidates) {
    const char *text = read_field("", NODES_DIR "node%u/distance", from);
    unsigned nearest = candidates->at[0];
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < online->count && *text; i++) {
        const size_t distance = number_or(text, SIZE_MAX);
        if (distance < least && contains(candidates, online->at[i])) {
            least = distance;
            nearest = online->at[i];
        }
        text += strcspn(text, " ");
        text += strspn(text, " ");
    }
    return contains(candidates, from) ? from : nearest;
}

static size_t node_free_bytes(unsigned id) {
    static const char *const fields[] = {"MemFree", "Active(file)", "Inactive(file)", "SReclaimable"};
    size_t bytes = 0;
    for (size_t i = 0; i < COUNT(fields); i++) {
        char key[48];
        snprintf(key, sizeof key, "Node %u %s", id, fields[i]);
        const char *const value = read_field(key, NODES_DIR "node%u/meminfo", id);
        if (!i && !*value) return SIZE_MAX;
        const size_t more = kib_or(value, 0);
        bytes += LESSER(more, SIZE_MAX - bytes);
    }
    return bytes;
}

/* Keeps those that are in the kernel's list, if it gives one. */
static void keep_listed(List *list, const char *ranges) {
    List listed;
    if (!parse_ranges(ranges, 0, MAX_NODES - 1, &listed)) return;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (contains(&listed, list->at[i])) list->at[kept++] = list->at[i];
    list->count = kept;
}

/* Each line of numa_maps is an address, then the policy in force there. */
static bool has_memory_policy(void) {
    const char *const policy = strchr(read_field("", "/proc/self/numa_maps"), ' ');
    return policy && !starts_with(policy, " default") && !starts_with(policy, " local");
}

static void read_nodes(Machine *machine) {
    Cpu *const end = machine->cpus + machine->cpu_count;
    List online;
    if (!parse_ranges(read_field("", NODES_DIR "online"), 0, MAX_NODES - 1, &online)) return;
    List usable = online;
    keep_listed(&usable, read_field("", NODES_DIR "has_memory"));
    keep_listed(&usable, read_field("Mems_allowed_list", "/proc/self/status"));
    if (!usable.count) return;

    List ours = {0};
    machine->nodes = resize(NULL, usable.count, sizeof(Node));
    for (size_t n = 0; n < online.count; n++) {
        const unsigned id = online.at[n];
        const unsigned memory_node = nearest_node(id, &online, &usable);
        List cpus;
        parse_ranges(read_field("", NODES_DIR "node%u/cpulist", id), 0, MAX_CPUS - 1, &cpus);
        for (Cpu *cpu = machine->cpus; cpu < end; cpu++) {
            if (!contains(&cpus, cpu->id)) continue;
            cpu->node = id;
            cpu->memory_node = memory_node;
            insert_sorted(&ours, id);
        }
        if (memory_node == id)
            machine->nodes[machine->node_count++] =
                (Node){.id = id, .has_cpus = cpus.count > 0, .free_bytes = node_free_bytes(id)};
    }
    for (Node *node = machine->nodes; node < machine->nodes + machine->node_count; node++)
        node->nearest = nearest_node(node->id, &online, &ours);
    machine->has_memory_policy = online.count > 1 && has_memory_policy();
}

/* Asks for these pages from one node. Pages with a policy of their own are also exempt from automatic NUMA balancing,
 * which would move them towards whoever used them last. A preference cannot wake the OOM killer, as a binding can. */
static bool place_on_node(void *memory, size_t bytes, unsigned node) {
    enum { PREFERRED = 1, WORD_BITS = 8 * sizeof(unsigned long) };
    unsigned long mask[MAX_NODES / WORD_BITS] = {0};
    mask[node / WORD_BITS] = 1UL << node % WORD_BITS;
    return syscall(SYS_mbind, memory, bytes, (long)PREFERRED, mask, MAX_NODES + 1L, 0L) == 0;
}

/* The node that holds a page, or -1 where the system does not say. */
static int node_holding(const void *address) {
    enum { NODE_OF_ADDRESS = 3 }; /* MPOL_F_NODE | MPOL_F_ADDR */
    int node = -1;
    return syscall(SYS_get_mempolicy, &node, NULL, 0L, address, (long)NODE_OF_ADDRESS) == 0 ? node : -1;
}
#endif

/* ==== Linux: CPUs =============================================================================================== */

#ifdef __linux__
#define CPU_DIR "/sys/devices/system/cpu/cpu%u/"
typedef cpu_set_t CpuMask[MAX_CPUS / CPU_SETSIZE];

static bool pin_to(unsigned id) {
    CpuMask mask = {0};
    CPU_SET_S(id, sizeof mask, mask);
    return sched_setaffinity(0, sizeof mask, mask) == 0;
}

static void read_allowed(List *allowed) {
    CpuMask mask;
    if (*sysroot) {
        parse_ranges(read_field("Cpus_allowed_list", "/proc/self/status"), 0, MAX_CPUS - 1, allowed);
        return;
    }
    if (sched_getaffinity(0, sizeof mask, mask) != 0) return;
    for (unsigned id = 0; id < MAX_CPUS; id++)
        if (CPU_ISSET_S(id, sizeof mask, mask)) insert_sorted(allowed, id);
#if _OPENMP >= 201511 /* under OMP_PROC_BIND the runtime has narrowed our mask to its first place: add the others */
    int ids[MAX_CPUS];
    for (int place = 0; place < omp_get_num_places(); place++) {
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < omp_get_place_num_procs(place); i++) insert_sorted(allowed, (unsigned)ids[i]);
    }
#endif
}

static Cpu read_cpu(unsigned id) {
    enum { CACHE_FOLDERS = 8 };
    const size_t without_revision = 0xff0ffff0;
    Cpu cpu = {.id = id};
    cpu.core = (unsigned)number_or(read_field("", CPU_DIR "topology/thread_siblings_list", id), id);
    cpu.package = (unsigned)number_or(read_field("", CPU_DIR "topology/physical_package_id", id), 0);
    cpu.midr = number_or(read_field("", CPU_DIR "regs/identification/midr_el1", id), 0) & without_revision;
    cpu.most_khz = number_or(read_field("", CPU_DIR "cpufreq/cpuinfo_max_freq", id), 0);
    cpu.capacity = number_or(read_field("", CPU_DIR "cpu_capacity", id), 0);
    for (unsigned index = 0; index < CACHE_FOLDERS; index++) {
        const size_t level = number_or(read_field("", CPU_DIR "cache/index%u/level", id, index), 0) - 1;
        if (level >= CACHES || *read_field("", CPU_DIR "cache/index%u/type", id, index) == 'I') continue;
        parse_size(read_field("", CPU_DIR "cache/index%u/size", id, index), &cpu.cache_bytes[level]);
        cpu.cache_owner[level] =
            (unsigned)number_or(read_field("", CPU_DIR "cache/index%u/shared_cpu_list", id, index), id);
    }
    return cpu;
}

/* An Intel hybrid lists its P-cores with their counters. Of the others, those outside the L3 are the low-power ones. */
static void read_intel_kinds(Machine *machine) {
    List fast;
    if (!parse_ranges(read_field("", "/sys/bus/event_source/devices/cpu_core/cpus"), 0, MAX_CPUS, &fast) &&
        !parse_ranges(read_field("", "/sys/devices/cpu_core/cpus"), 0, MAX_CPUS, &fast))
        return;
    for (Cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count; cpu++) {
        if (contains(&fast, cpu->id)) cpu->intel_kind = PERFORMANCE_CORE;
        else cpu->intel_kind = cpu->cache_bytes[L3] ? EFFICIENT_CORE : LOW_POWER_CORE;
    }
}

/* x86 has a flag for it. Elsewhere only the firmware's name for the machine can tell, and never that it is not one. */
static Answer read_guest(void) {
    static const char *const marks[] = {"Virtual", "VMware", "KVM", "QEMU", "Google Compute Engine"};
    const char *const flags = read_field("flags", "/proc/cpuinfo");
    if (*flags) return strstr(flags, "hypervisor") ? YES : NO;
    const char *const product = read_field("", "/sys/class/dmi/id/product_name");
    for (size_t i = 0; i < COUNT(marks); i++)
        if (strstr(product, marks[i])) return YES;
    return UNKNOWN;
}

static void read_identity(Machine *machine) {
    static const char *const name_keys[] = {"model name", "Model Name", "uarch", "CPU part", "cpu", "vendor_id"};
    for (size_t i = 0; i < COUNT(name_keys) && !*machine->name; i++)
        snprintf(machine->name, sizeof machine->name, "%s", read_field(name_keys[i], "/proc/cpuinfo"));
    const size_t family = number_or(read_field("cpu family", "/proc/cpuinfo"), 0);
    const size_t model = number_or(read_field("model", "/proc/cpuinfo"), 0);
    const char *const vendor = read_field("vendor_id", "/proc/cpuinfo");
    if (family && *vendor)
        snprintf(machine->design, sizeof machine->design, "%.12s %u %u", vendor, (unsigned)family, (unsigned)model);
    machine->guest = read_guest();
}

static void read_system(Machine *machine) {
    List allowed = {0};
    List online;
    read_allowed(&allowed);
    parse_ranges(read_field("", "/sys/devices/system/cpu/online"), 0, MAX_CPUS - 1, &online);
    if (!allowed.count) allowed = online;
    if (!allowed.count) insert_sorted(&allowed, 0);
    machine->online_count = GREATER(online.count, allowed.count);
    machine->cpu_count = allowed.count;
    machine->cpus = resize(NULL, allowed.count, sizeof(Cpu));
    for (size_t i = 0; i < allowed.count; i++) machine->cpus[i] = read_cpu(allowed.at[i]);
    machine->pinned = true;
    machine->free_bytes = kib_or(read_field("MemAvailable", "/proc/meminfo"), SIZE_MAX);
    read_identity(machine);
    read_intel_kinds(machine);
    read_nodes(machine);
    read_cgroups(machine);
}

/* For the first `count` of the machine's CPUs. */
static Ticks read_ticks(const Machine *machine, size_t count) {
    enum { ID, USER, NICE, SYSTEM, IDLE, IO_WAIT, IRQ, SOFT_IRQ, STEAL, FIELDS }; /* of a "cpuN" line */
    List ours = {0};
    List on_our_cores = {0};
    for (const Cpu *cpu = machine->cpus; cpu < machine->cpus + count; cpu++) {
        List siblings;
        parse_ranges(read_field("", CPU_DIR "topology/thread_siblings_list", cpu->id), 0, MAX_CPUS, &siblings);
        for (size_t i = 0; i < siblings.count; i++) insert_sorted(&on_our_cores, siblings.at[i]);
        insert_sorted(&ours, cpu->id);
    }
    Ticks ticks = {0};
    const double tick = 1 / (double)sysconf(_SC_CLK_TCK);
    FILE *const file = open_system_file("/proc/stat");
    char line[256];
    while (file && fgets(line, sizeof line, file) && starts_with(line, "cpu")) {
        char *text = line + strlen("cpu");
        if (!isdigit((unsigned char)*text)) continue;
        double field[FIELDS];
        for (size_t i = 0; i < FIELDS; i++) field[i] = strtod(text, &text);
        if (contains(&ours, (unsigned)field[ID])) ticks.stolen += tick * field[STEAL];
        else if (contains(&on_our_cores, (unsigned)field[ID]))
            ticks.sibling_busy += tick * (field[USER] + field[NICE] + field[SYSTEM]);
    }
    if (file) fclose(file);
    return ticks;
}
#endif

/* ==== macOS and FreeBSD ========================================================================================= */

#ifndef __linux__
static size_t sysctl_or(const char *group, const char *name, size_t otherwise) {
    char key[64];
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t size = sizeof value;
    snprintf(key, sizeof key, "%s.%s", group, name);
    if (sysctlbyname(key, &value, &size, NULL, 0) != 0 || !value.wide) return otherwise;
    return size == sizeof value.narrow ? value.narrow : (size_t)value.wide;
}

#ifdef __FreeBSD__
static bool pin_to(unsigned id) {
    cpuset_t mask;
    CPU_ZERO(&mask);
    CPU_SET(id, &mask);
    return cpuset_setaffinity(CPU_LEVEL_WHICH, CPU_WHICH_TID, -1, sizeof mask, &mask) == 0;
}

static Answer may_pin_to(unsigned id) {
    cpuset_t mask;
    if (cpuset_getaffinity(CPU_LEVEL_WHICH, CPU_WHICH_PID, -1, sizeof mask, &mask) != 0) return UNKNOWN;
    return CPU_ISSET(id, &mask) ? YES : NO;
}
#else
static bool pin_to(UNUSED unsigned id) { return false; }
static Answer may_pin_to(UNUSED unsigned id) { return UNKNOWN; }
#endif

/* Adds the CPUs that one group of sysctls describes, from CPU `first` on. Returns the CPU after them. */
static size_t read_cpu_group(Machine *machine, const char *group, size_t first, size_t capacity) {
    static const char *const sizes[] = {"l1dcachesize", "l2cachesize", "l3cachesize"};
    const size_t cpus = sysctl_or(group, "logicalcpu", machine->online_count);
    const size_t smt = sysctl_or("kern.smp", "threads_per_core", cpus / sysctl_or(group, "physicalcpu", cpus));
    const size_t sharing[] = {smt, sysctl_or(group, "cpusperl2", smt), cpus};
    for (size_t id = first; id < first + cpus && id < machine->online_count; id++) {
        Cpu cpu = {.id = (unsigned)id, .core = (unsigned)(id - (id - first) % smt), .capacity = capacity};
        for (size_t level = 0; level < COUNT(sizes); level++) {
            cpu.cache_bytes[level] = sysctl_or(group, sizes[level], 0);
            cpu.cache_owner[level] = (unsigned)(id - (id - first) % sharing[level]);
        }
        const Answer allowed = may_pin_to(cpu.id);
        machine->pinned = allowed != UNKNOWN;
        if (allowed != NO) machine->cpus[machine->cpu_count++] = cpu;
    }
    return first + cpus;
}

static void read_system(Machine *machine) {
    size_t size = sizeof machine->name - 1;
    if (sysctlbyname("machdep.cpu.brand_string", machine->name, &size, NULL, 0) != 0)
        sysctlbyname("hw.model", machine->name, &size, NULL, 0);
    machine->guest = sysctl_or("kern", "hv_vmm_present", 0) ? YES : UNKNOWN;
    machine->online_count = sysctl_or("hw", "ncpu", 1);
    machine->cpus = resize(NULL, machine->online_count, sizeof(Cpu));
    machine->free_bytes = sysctl_or("hw", "memsize", sysctl_or("hw", "physmem", SIZE_MAX)) / 2;
    const size_t types = sysctl_or("hw", "nperflevels", 0); /* the fastest first */
    if (!types) read_cpu_group(machine, "hw", 0, 0);
    size_t first = 0;
    for (size_t type = 0; type < types; type++) {
        char group[40];
        snprintf(group, sizeof group, "hw.perflevel%zu", type);
        first = read_cpu_group(machine, group, first, types - type);
    }
}

static bool place_on_node(UNUSED void *memory, UNUSED size_t bytes, UNUSED unsigned node) { return false; }
static int node_holding(UNUSED const void *address) { return -1; }
static Ticks read_ticks(UNUSED const Machine *machine, UNUSED size_t count) { return (Ticks){0}; }
#endif

/* ==== Core types, and the order of the CPUs ===================================================================== */

/* The favoured cores of one design boost up to a tenth higher than the rest; dense cores are a quarter slower. */
static bool close_in_speed(size_t a, size_t b) { return (double)LESSER(a, b) >= 0.85 * (double)GREATER(a, b); }

static bool same_type(const Cpu *a, const Cpu *b) {
    return a->intel_kind == b->intel_kind && a->midr == b->midr &&
           !memcmp(a->cache_bytes, b->cache_bytes, sizeof a->cache_bytes) &&
           (a->intel_kind || (close_in_speed(a->capacity, b->capacity) && close_in_speed(a->most_khz, b->most_khz)));
}

static bool is_faster(const Cpu *a, const Cpu *b) {
    if (a->intel_kind != b->intel_kind) return a->intel_kind > b->intel_kind;
    if (a->capacity != b->capacity) return a->capacity > b->capacity;
    if (a->most_khz != b->most_khz) return a->most_khz > b->most_khz;
    return a->cache_bytes[L3] > b->cache_bytes[L3];
}

/* Numbers the core types from the fastest, and names them. */
static void find_types(Machine *machine) {
    enum { UNTYPED = MAX_TYPES - 1 };
    static const char *const intel[] = {[LOW_POWER_CORE] = "LPE", [EFFICIENT_CORE] = "E", [PERFORMANCE_CORE] = "P"};
    static const char *const others[UNTYPED] = {"big", "mid", "mid2", "mid3", "mid4"};
    Cpu *const end = machine->cpus + machine->cpu_count;
    for (Cpu *cpu = machine->cpus; cpu < end; cpu++) cpu->type = UNTYPED;
    for (size_t type = 0; type < UNTYPED; type++) {
        const Cpu *fastest = NULL;
        for (const Cpu *cpu = machine->cpus; cpu < end; cpu++)
            if (cpu->type == UNTYPED && (!fastest || is_faster(cpu, fastest))) fastest = cpu;
        if (!fastest) break;
        for (Cpu *cpu = machine->cpus; cpu < end; cpu++)
            if (cpu->type == UNTYPED && same_type(cpu, fastest)) cpu->type = type;
        machine->type_names[machine->type_count++] = fastest->intel_kind ? intel[fastest->intel_kind] : others[type];
    }
    if (machine->type_count > 1 && !machine->cpus->intel_kind) machine->type_names[machine->type_count - 1] = "little";
}

static bool share_cache(const Cpu *a, const Cpu *b, size_t level) {
    return a->cache_bytes[level] && b->cache_bytes[level] && a->cache_owner[level] == b->cache_owner[level];
}

/* What speaks against giving a CPU the next thread, the weightiest first: mostly, the threads already beside it. */
enum { ON_CORE, SLOWNESS, IN_PACKAGE, ON_NODE, IN_L3, IN_L2, CPU_NUMBER, OBJECTIONS };
typedef struct {
    Cpu cpu;
    size_t against[OBJECTIONS];
} Seat;

static bool is_better_seat(const Seat *a, const Seat *b) {
    size_t i = 0;
    while (i + 1 < OBJECTIONS && a->against[i] == b->against[i]) i++;
    return a->against[i] < b->against[i];
}

/* Orders the CPUs so that each next thread gets an idle core, of the fastest type, in the emptiest socket, node,
 * L3 and L2. SMT siblings therefore come last. */
static void spread_cpus(Machine *machine) {
    Seat *const seats = resize(NULL, machine->cpu_count, sizeof(Seat));
    for (size_t i = 0; i < machine->cpu_count; i++) {
        const Cpu *const cpu = &machine->cpus[i];
        seats[i] = (Seat){*cpu, {[SLOWNESS] = cpu->type, [CPU_NUMBER] = cpu->id}};
    }
    for (size_t left = machine->cpu_count; left;) {
        Seat *best = seats;
        for (Seat *seat = seats; seat < seats + left; seat++)
            if (is_better_seat(seat, best)) best = seat;
        const Cpu taken = best->cpu;
        machine->cpus[machine->cpu_count - left] = taken;
        machine->core_count += !best->against[ON_CORE];
        *best = seats[--left];
        for (Seat *seat = seats; seat < seats + left; seat++) {
            seat->against[ON_CORE] += seat->cpu.core == taken.core;
            seat->against[IN_PACKAGE] += seat->cpu.package == taken.package;
            seat->against[ON_NODE] += seat->cpu.node == taken.node;
            seat->against[IN_L3] += share_cache(&seat->cpu, &taken, L3);
            seat->against[IN_L2] += share_cache(&seat->cpu, &taken, L2);
        }
    }
    free(seats);
}

static void keep_printable(char *text) {
    for (; *text; text++)
        if (!isprint((unsigned char)*text)) *text = ' ';
}

/* What `ulimit -v` and `-d` leave. The threads' stacks count, so they must have been started. */
static void read_process_limits(Machine *machine) {
    const size_t usual_size = 64 * MIB; /* where the system does not say */
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && (uint64_t)limit.rlim_cur < SIZE_MAX)
        limit_memory(machine, (size_t)limit.rlim_cur, kib_or(read_field("VmSize", "/proc/self/status"), usual_size));
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && (uint64_t)limit.rlim_cur < SIZE_MAX)
        limit_memory(machine, (size_t)limit.rlim_cur, kib_or(read_field("VmData", "/proc/self/status"), 0));
    limit_memory(machine, SIZE_MAX / 3, 0); /* what a 32-bit address space offers in one piece */
}

static Machine read_machine(const Settings *settings) {
    Machine machine = {0};
    if (settings->sysroot) sysroot = settings->sysroot;
    read_system(&machine);
    machine.caches_known = machine.cpus->cache_bytes[L1] || machine.cpus->cache_bytes[L2];
    find_types(&machine);
    spread_cpus(&machine);
    if (machine.cpus->midr) snprintf(machine.design, sizeof machine.design, "midr 0x%08zx", machine.cpus->midr);
    keep_printable(machine.name);
    keep_printable(machine.design);
    if (machine.cpu_count < machine.online_count)
        note("this process may use %zu of the machine's %zu CPUs", machine.cpu_count, machine.online_count);
    if (machine.quota_cpus > 0 && machine.quota_cpus < (double)machine.cpu_count)
        note("a CPU quota sustains only %.2f CPUs' worth of these rates", machine.quota_cpus);
    return machine;
}

/* ==== The plan ================================================================================================== */

/* What one thread did in a trial. */
typedef struct {
    double start;
    double end;
    double cpu_seconds; /* that it was running, as the system counts them */
    double elements;
    double ghz;
    size_t bytes;
    double hand_over_ns; /* to the next member, or 0 */
} Part;

/* One thread of a team. It has cache lines of its own, and so has their prefetched pair. */
typedef struct {
    _Alignas(2 * LINE_BYTES) const Cpu *cpu;
    size_t set_bytes[LEVELS]; /* its working set at each level; 0 where it has no such level */
    size_t cache_bytes;       /* its share of all caches, those that the system may be hiding included */
    unsigned memory_node;
    size_t offset; /* of its memory, in the one allocation */
    Trail trail;
    Part part;
} Member;

typedef struct {
    unsigned arrived;
    unsigned round;
} Barrier;

/* Why a team exists. A section names the roles that it runs on. */
typedef enum {
    SCALING = 1 << 0,    /* a thread count */
    IN_FULL = 1 << 1,    /* a thread count that runs the sweeps too */
    WHOLE = 1 << 2,      /* every thread */
    CORE_TYPE = 1 << 3,  /* cores of one type */
    NODE_PAIR = 1 << 4,  /* one node's cores, on one node's memory */
    FAR_MEMORY = 1 << 5, /* cores that find the roof of a node without CPUs */
} Role;

typedef struct Trial Trial;

/* Threads that run together. The first member leads. */
typedef struct {
    char name[12];
    char memory_name[12]; /* the node whose memory all members use, or "" where each uses its own */
    const char *alias;    /* "local" or "remote": its rows are printed under that level too */
    unsigned roles;
    Member *members;
    size_t threads;
    size_t level_bytes[CACHES]; /* of each cache, in all */
    size_t cache_bytes;         /* the sum of its members' */
    size_t share_bytes;         /* the memory of each member */
    const Trial *trial;         /* the one that the leader has called, or NULL to end the turn */
    Barrier barrier;
    unsigned *ball; /* a cache line that the first two members pass to and fro, or NULL */
} Team;

/* The part of the allocation that lies on one node. */
typedef struct {
    unsigned node;
    bool far;    /* the node has no CPUs */
    bool astray; /* its pages could not be put there */
    size_t offset;
    size_t bytes;
} Pool;

/* The outcome of one trial. */
typedef struct {
    Variant variant;
    double rate; /* elements a second */
    double ghz;
    size_t bytes;
    double seconds;
    double cpu_share; /* of that time, for which the threads were at work */
    double hand_over_ns;
    size_t state; /* how the host had placed the virtual CPUs: see Watch */
    bool spoilt;
    bool failed;
} Sample;

typedef struct Section Section;

typedef struct Row Row;

/* One row of the table. */
struct Row {
    const Section *section;
    Team *team;
    Task task;         /* its variant is the first to try; its bytes are a thread's, or 0 for the level's own */
    const char *place; /* the `level` column */
    const char *roof;  /* the roof that it competes for, or NULL */
    double weight;     /* rows get time in proportion to their weights */
    Level level;       /* where its working set lies */
    bool loaded;       /* only the leader runs it, while the others read memory */

    bool failed;
    bool settled;   /* more trials would gain it nothing */
    bool disturbed; /* its roof may be low; or of a held row, the load was broken */
    Sample best;
    Sample *samples;
    size_t sample_count;
    size_t clean_count;
    const Row *raised_to; /* the row that passed this one, and gave it its rate */

    double due;            /* the time that it has had, over its weight */
    const Row *challenger; /* a row that has just passed it, whose variant it will try */
    size_t next_move;
    size_t moves_at_gain; /* a gain is a rise of its best that is more than noise */
    double gain_time;
};

typedef struct {
    const Settings *settings;
    Machine machine;
    Precision precision; /* of all but the peak section */
    size_t workers;
    Team *teams;
    size_t team_count;
    Team *whole;
    Pool *pools;
    size_t pool_count;
    bool needs_sets;    /* working sets at each level */
    size_t array_bytes; /* of a STREAM-style array, where the user gives its size */
    size_t gap_bytes;   /* between such arrays */
    char *memory;
    size_t memory_bytes;
    Row *rows;
    size_t row_count;
    double seconds;        /* in all */
    double budget_seconds; /* that, without a hold that the user adds */
    double hold_seconds;   /* of each sustained row */
    double trial_seconds;  /* at the least */
} Plan;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define EACH_ROW(row, plan) for (Row *row = (plan)->rows; row < (plan)->rows + (plan)->row_count; row++)
#define EACH_TEAM(team, plan) for (Team *team = (plan)->teams; team < (plan)->teams + (plan)->team_count; team++)
#define EACH_POOL(pool, plan) for (Pool *pool = (plan)->pools; pool < (plan)->pools + (plan)->pool_count; pool++)
#define EACH_MEMBER(m, team) for (Member *m = (team)->members; m < (team)->members + (team)->threads; m++)
/* NOLINTEND(bugprone-macro-parentheses) */

struct Section {
    const char *name;
    void (*add_rows)(Plan *plan, const Section *section, Team *team);
    unsigned roles;        /* it runs on the teams that have any of these */
    bool needs_sets;       /* working sets at each level */
    bool takes_array_size; /* in place of those, if it is given */
    bool tuned;            /* its rows try variants */
    bool lingers;          /* on a DRAM row, for several trials in a row */
    bool clock_before;     /* the clock is measured before the trial too */
    bool held;             /* its rows run once, unbroken, after all the others */
};

struct Trial {
    const Row *row;
    Variant variant;
    bool settles_caches;
    double warm_seconds;
    double seconds; /* 0: one pass */
};

/* ==== Teams ===================================================================================================== */

#define ASSUMED_CACHE_BYTES (128 * MIB) /* where the system names none: more than such machines have */
#define HIDDEN_CACHE_BYTES (32 * MIB)   /* where it names no L3: Ampere Altra's system cache may go unlisted */

#ifdef _OPENMP
static const bool HAS_OPENMP = true;
#else
static const bool HAS_OPENMP = false;
#endif

static size_t threads_granted(const Settings *settings, size_t asked) {
    size_t granted = 1;
#ifdef _OPENMP
    omp_set_dynamic(0);
    if (settings->plan) return asked;
#pragma omp parallel num_threads((int)asked)
    if (omp_get_thread_num() == 0) granted = (size_t)omp_get_num_threads();
    if (granted < asked) note("the OpenMP runtime gave %zu of the %zu threads asked for", granted, asked);
#else
    if (settings->threads.count && !settings->fit && asked > 1)
        fail(EXIT_USAGE, "%zu threads need a build with -fopenmp", asked);
    note("built without OpenMP, so it ran on one thread: add -fopenmp for the whole machine");
#endif
    return granted;
}

/* The user's thread counts, less those that --fit drops. */
static List asked_counts(const Plan *plan) {
    List counts = plan->settings->threads;
    const size_t most = HAS_OPENMP ? plan->machine.cpu_count : 1;
    while (plan->settings->fit && counts.count && last_of(&counts) > most) counts.count--;
    if (counts.count < plan->settings->threads.count)
        fprintf(stderr, "roofline: thread counts beyond this machine's %zu CPU%s are dropped\n", most,
                most > 1 ? "s" : "");
    return counts;
}

/* A thread for each core, unless the user says otherwise. OMP_NUM_THREADS may ask for up to `most_by_variable`. */
static size_t count_workers(const Plan *plan, const List *asked, size_t most_by_variable) {
    const Machine *const machine = &plan->machine;
    const char *const variable = getenv("OMP_NUM_THREADS");
    const size_t cap = variable ? number_or(variable + strspn(variable, " \t"), 0) : 0;
    size_t most = cap ? LESSER(cap, most_by_variable) : machine->core_count;
    if (machine->quota_cpus > 0) most = LESSER(most, GREATER((size_t)machine->quota_cpus, 1));
    if (asked->count) most = last_of(asked);
    else if (most == cap && cap < machine->core_count)
        note("OMP_NUM_THREADS holds the run to %zu of %zu cores", cap, machine->core_count);
    if (most > machine->cpu_count)
        fail(EXIT_USAGE, "%zu threads asked for, but this process may use %zu CPUs", most, machine->cpu_count);
    return threads_granted(plan->settings, most);
}

/* L1 is filled to three quarters. An outer level gets 4x the level inside it where that fits, and never under 2x, so
 * that no inner hit passes for it. An L3 may hold L2's victims, and then adds to its size. */
static size_t cache_set_bytes(size_t level, size_t share_bytes, size_t inner_bytes) {
    const size_t most = share_bytes / 4 * 3 + (level >= L3 ? inner_bytes : 0);
    const size_t set = inner_bytes ? LESSER(4 * inner_bytes, most) : most;
    return set < 2 * inner_bytes ? 0 : set;
}

/* Gives each member a working set in each cache, from its share of that cache. */
static void size_caches(Team *team, bool caches_known) {
    memset(team->level_bytes, 0, sizeof team->level_bytes);
    team->cache_bytes = 0;
    EACH_MEMBER(m, team) {
        size_t inner = 0;
        m->cache_bytes = 0;
        for (size_t level = 0; level < CACHES; level++) {
            size_t sharers = 0;
            EACH_MEMBER(other, team) sharers += share_cache(m->cpu, other->cpu, level);
            const size_t share = sharers ? m->cpu->cache_bytes[level] / sharers : 0;
            m->set_bytes[level] = share ? cache_set_bytes(level, share, inner) : 0;
            m->cache_bytes += share;
            team->level_bytes[level] += share;
            inner = GREATER(inner, share);
        }
    }
    EACH_MEMBER(m, team) {
        if (!caches_known) m->cache_bytes = GREATER(m->cache_bytes, ASSUMED_CACHE_BYTES / team->threads);
        else if (!team->level_bytes[L3]) m->cache_bytes += HIDDEN_CACHE_BYTES / team->threads;
        team->cache_bytes += m->cache_bytes;
    }
}

static void *new_lines(size_t bytes) {
    void *memory = NULL;
    if (posix_memalign(&memory, _Alignof(Member), bytes)) fail(EXIT_FAILURE, "out of memory");
    return memset(memory, 0, bytes);
}

#define ANY SIZE_MAX

static bool is_of(const Cpu *cpu, size_t type, size_t node) {
    return (type == ANY || cpu->type == type) && (node == ANY || cpu->node == node);
}

static size_t workers_of(const Plan *plan, size_t type, size_t node) {
    size_t count = 0;
    for (size_t i = 0; i < plan->workers; i++) count += is_of(&plan->machine.cpus[i], type, node);
    return count;
}

/* Adds a team of the first workers that are of that type and node. It stays where it is until the next is added. */
static Team *add_team(Plan *plan, const char *name, unsigned roles, size_t threads, size_t type, size_t node) {
    plan->teams = resize(plan->teams, plan->team_count + 1, sizeof(Team));
    Team *const team = &plan->teams[plan->team_count++];
    *team = (Team){.roles = roles, .members = new_lines(threads * sizeof(Member))};
    snprintf(team->name, sizeof team->name, "%s", name);
    for (const Cpu *cpu = plan->machine.cpus; team->threads < threads; cpu++)
        if (is_of(cpu, type, node))
            team->members[team->threads++] = (Member){.cpu = cpu, .memory_node = cpu->memory_node};
    size_caches(team, plan->machine.caches_known);
    if (roles & WHOLE && threads > 1) team->ball = new_lines(_Alignof(Member));
    return team;
}

static Pool *find_pool(const Plan *plan, unsigned node) {
    EACH_POOL(pool, plan) {
        if (pool->node == node) return pool;
    }
    return NULL;
}

/* A pool on each node that a worker uses, and with `far`, on each that has memory and no CPUs. */
static void add_pools(Plan *plan, bool far) {
    const Machine *const machine = &plan->machine;
    List near = {0};
    for (size_t i = 0; i < plan->workers; i++) insert_sorted(&near, machine->cpus[i].memory_node);
    plan->pools = resize(NULL, near.count + machine->node_count, sizeof(Pool));
    for (size_t i = 0; i < near.count; i++) plan->pools[plan->pool_count++] = (Pool){.node = near.at[i]};
    for (const Node *node = machine->nodes; far && node < machine->nodes + machine->node_count; node++)
        if (!node->has_cpus && !contains(&near, node->id))
            plan->pools[plan->pool_count++] = (Pool){.node = node->id, .far = true};
}

static void use_pool(Team *team, const Pool *pool) {
    snprintf(team->memory_name, sizeof team->memory_name, "node%u", pool->node % MAX_NODES);
    EACH_MEMBER(m, team) m->memory_node = pool->node;
}

/* By default 1, doublings, and all. A quick run of a large machine has no time for more than a few of them. */
static void add_counted_teams(Plan *plan, List *counts) {
    enum { FEW_CORES = 16 };
    const bool asked = counts->count;
    const unsigned factor = plan->settings->quick && plan->workers > FEW_CORES ? 8 : 2;
    for (unsigned n = 1; !asked && n < plan->workers; n *= factor) insert_sorted(counts, n);
    while (counts->count && last_of(counts) >= plan->workers) counts->count--;
    for (size_t i = 0; i < counts->count; i++)
        add_team(plan, "all", asked || !i ? SCALING | IN_FULL : SCALING, counts->at[i], ANY, ANY);
    add_team(plan, "all", SCALING | IN_FULL | WHOLE, plan->workers, ANY, ANY);
}

/* Each type on all its cores, and on one. One of the fastest is a counted team already. */
static void add_type_teams(Plan *plan) {
    for (size_t type = 0; plan->machine.pinned && type < plan->machine.type_count; type++) {
        const char *const name = plan->machine.type_names[type];
        const size_t threads = workers_of(plan, type, ANY);
        if (!threads || threads == plan->workers) continue;
        if (type && threads > 1) add_team(plan, name, CORE_TYPE, 1, type, ANY);
        add_team(plan, name, CORE_TYPE, threads, type, ANY);
    }
}

/* The matrix: each node's cores on each pool. Its first row has the `local` and `remote` figures. A far node's roof
 * is sought by all cores, and by those nearest to it, since traffic between sockets can lower the sum. */
static void add_node_teams(Plan *plan, unsigned roles) {
    List nodes = {0};
    for (size_t i = 0; i < plan->workers; i++) insert_sorted(&nodes, plan->machine.cpus[i].node);
    const Pool *last_near = plan->pools;
    EACH_POOL(pool, plan) {
        if (!pool->far) last_near = pool;
        else if (roles & FAR_MEMORY) use_pool(add_team(plan, "all", FAR_MEMORY, plan->workers, ANY, ANY), pool);
    }
    if (nodes.count == 1 && plan->pool_count == 1) return;
    for (size_t n = 0; n < nodes.count; n++) {
        const unsigned id = nodes.at[n];
        char name[12];
        snprintf(name, sizeof name, "node%u", id % MAX_NODES);
        EACH_POOL(pool, plan) {
            const bool nearest = pool->far && nodes.count > 1 && find_node(&plan->machine, pool->node)->nearest == id;
            const unsigned own_roles = roles & (nearest ? NODE_PAIR | FAR_MEMORY : NODE_PAIR);
            if (!own_roles) continue;
            Team *const team = add_team(plan, name, own_roles, workers_of(plan, ANY, id), ANY, id);
            use_pool(team, pool);
            if (id != plan->pools->node || last_near == plan->pools) continue;
            if (pool == plan->pools) team->alias = "local";
            if (pool == last_near) team->alias = "remote";
        }
    }
}

/* `roles` are those that some section of the run wants. */
static void plan_teams(Plan *plan, unsigned roles) {
    List counts = asked_counts(plan);
    plan->workers = count_workers(plan, &counts, plan->machine.core_count);
    add_counted_teams(plan, &counts);
    const size_t whole = plan->team_count - 1;
    add_type_teams(plan);
    const bool by_node = roles & (NODE_PAIR | FAR_MEMORY);
    const bool own_policy = plan->machine.has_memory_policy;
    if (by_node && own_policy) note("a memory policy is set, as by numactl: DRAM follows it, and numa is left out");
    add_pools(plan, by_node && !own_policy);
    if (!own_policy) add_node_teams(plan, roles);
    plan->whole = &plan->teams[whole];
}

/* ==== Memory ==================================================================================================== */

/* Large working sets are walked in blocks, so that a trial can stop on time and the next goes on from there. 3 MiB
 * holds 1, 2 or 3 arrays of whole pages, and is long enough for the prefetchers of a dozen streams. */
#define BLOCK_BYTES (3 * MIB)
#define HUGE_PAGE_BYTES (2 * MIB)
#define USABLE_SHARE 0.85        /* of free memory: the rest is for page tables, and for others */
#define DRAM_OVER_CACHES 12      /* 4x for each of three arrays */
#define LEAST_DRAM_OVER_CACHES 4 /* under this, a set is not called DRAM */
/* A cache keeps part of any set, and a guest may reach more caches than it is told of: go further, within both these.
 */
#define MOST_DRAM_OVER_CACHES 32
#define CHEAP_BYTES (1024 * MIB)

/* How large the DRAM working sets are to be. */
typedef struct {
    size_t asked_bytes; /* by the user, for all threads; or 0 */
    double scale;       /* of the usual size */
} Sizing;

static size_t to_size(double bytes) { return (size_t)LESSER(bytes, (double)(SIZE_MAX / 2)); }

static size_t near_pool_count(const Plan *plan) {
    size_t count = 0;
    EACH_POOL(pool, plan) count += !pool->far;
    return count;
}

/* Of each member; 0 if there is no room for one. */
static size_t dram_set_bytes(const Plan *plan, const Team *team, Sizing sizing) {
    const double threads = (double)team->threads;
    const double caches = (double)team->cache_bytes;
    const double cheap = LESSER(MOST_DRAM_OVER_CACHES * caches, (double)CHEAP_BYTES);
    size_t set = round_up(to_size(GREATER(DRAM_OVER_CACHES * caches, cheap) * sizing.scale / threads), BLOCK_BYTES);
    if (sizing.asked_bytes) { /* a team on some of the nodes takes their part */
        const size_t pools = near_pool_count(plan);
        const size_t used = team->roles & NODE_PAIR ? 1 : LESSER(team->threads, pools);
        set = round_down(sizing.asked_bytes / GREATER(pools, 1) * used / team->threads, BLOCK_BYTES);
    }
    if (find_pool(plan, team->members->memory_node)->far) {
        const double room = USABLE_SHARE * (double)find_node(&plan->machine, team->members->memory_node)->free_bytes;
        set = LESSER(set, round_down(to_size(room / threads), BLOCK_BYTES));
    }
    return set < team->cache_bytes / team->threads * LEAST_DRAM_OVER_CACHES ? 0 : set;
}

/* Sets a team's DRAM working set, and the memory that each member needs. */
static void size_team(const Plan *plan, Team *team, Sizing sizing) {
    const size_t set = plan->needs_sets ? dram_set_bytes(plan, team, sizing) : 0;
    size_t most = *team->memory_name ? 0 : 3 * round_up(plan->array_bytes / team->threads, PAGE_BYTES);
    EACH_MEMBER(m, team) {
        m->set_bytes[DRAM] = set;
        for (size_t level = 0; level < LEVELS; level++) most = GREATER(most, m->set_bytes[level]);
    }
    team->share_bytes = round_up(GREATER(most, 1) + 2 * plan->gap_bytes, BLOCK_BYTES);
}

/* Each team divides a pool among its members there. Returns the bytes of all pools. */
static double lay_out_pools(const Plan *plan, Sizing sizing) {
    double total = 0;
    EACH_TEAM(team, plan) size_team(plan, team, sizing);
    EACH_POOL(pool, plan) {
        const double start = total;
        EACH_TEAM(team, plan) {
            double end = start;
            EACH_MEMBER(m, team) {
                if (m->memory_node != pool->node) continue;
                m->offset = to_size(end);
                end += (double)team->share_bytes;
            }
            total = GREATER(total, end);
        }
        pool->offset = to_size(start);
        pool->bytes = to_size(total - start);
        if (pool + 1 < plan->pools + plan->pool_count) total = (double)round_up(to_size(total), HUGE_PAGE_BYTES);
    }
    return total;
}

/* What all pools may take. The near ones cannot count on the memory of other nodes. */
static double usable_bytes(const Plan *plan) {
    const double own_needs = 8.0 * (double)MIB; /* rows, samples and stacks */
    const Machine *const machine = &plan->machine;
    double on_nodes = 0;
    for (const Node *node = machine->nodes; node < machine->nodes + machine->node_count; node++) {
        const Pool *const pool = find_pool(plan, node->id);
        if (pool && pool->far) on_nodes += (double)pool->bytes;
        else if (pool || node->has_cpus) on_nodes += USABLE_SHARE * (double)node->free_bytes;
    }
    const double in_all = USABLE_SHARE * (double)machine->free_bytes - own_needs;
    return machine->node_count > 1 ? LESSER(in_all, on_nodes) : in_all;
}

static bool pools_fit(const Plan *plan, Sizing sizing) {
    const double bytes = lay_out_pools(plan, sizing);
    return bytes <= usable_bytes(plan);
}

static void plan_memory(Plan *plan) {
    const double least_scale = 0.08; /* by then the sets are under LEAST_DRAM_OVER_CACHES, and left out */
    if (!plan->needs_sets && !plan->array_bytes) return;
    read_process_limits(&plan->machine);
    Sizing sizing = {plan->settings->memory_bytes, 1};
    if (plan->settings->fit && sizing.asked_bytes &&
        !(pools_fit(plan, sizing) && plan->whole->members->set_bytes[DRAM])) {
        fputs("roofline: the DRAM working set asked for does not suit this machine: the default is used\n", stderr);
        sizing.asked_bytes = 0;
    }
    while (!sizing.asked_bytes && sizing.scale > least_scale && !pools_fit(plan, sizing)) sizing.scale *= 0.9;
    const double bytes = lay_out_pools(plan, sizing);
    const double usable = usable_bytes(plan);
    if (bytes > usable)
        fail(sizing.asked_bytes || plan->array_bytes ? EXIT_USAGE : EXIT_FAILURE,
             "the run needs %.0f MiB of memory, but only %.0f MiB can be had", bytes / (double)MIB,
             GREATER(usable, 0) / (double)MIB);
    if (sizing.scale < 1 && plan->whole->members->set_bytes[DRAM])
        note("the memory limit holds the DRAM working set to %.0f%% of its usual size", 100 * sizing.scale);
    plan->memory_bytes = (size_t)bytes;
}

/* Whether it is ours to say on which node each page lies. Nodes under --sysroot are not this machine's. */
static bool places_pages(const Plan *plan) {
    return plan->machine.node_count > 1 && !plan->machine.has_memory_policy && !*sysroot;
}

/* Where the system refuses a policy, as containers do, first touch still places the near pools. */
static void map_memory(Plan *plan) {
    char *const area =
        mmap(NULL, plan->memory_bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (area == MAP_FAILED) fail(EXIT_FAILURE, "cannot map %zu MiB: %s", plan->memory_bytes / MIB, strerror(errno));
    plan->memory = area + (HUGE_PAGE_BYTES - (uintptr_t)area % HUGE_PAGE_BYTES);
#ifdef MADV_HUGEPAGE
    madvise(plan->memory, plan->memory_bytes, MADV_HUGEPAGE);
#endif
    EACH_POOL(pool, plan) {
        if (!places_pages(plan) || place_on_node(plan->memory + pool->offset, pool->bytes, pool->node)) continue;
        const bool balancing = number_or(read_field("", "/proc/sys/kernel/numa_balancing"), 0);
        pool->astray = pool->far || balancing;
        if (pool->far) note("the system lets no pages be put on a node without CPUs, so that is left out");
        else if (balancing) note("NUMA balancing would move pages that we may not bind, so numa is left out");
    }
}

/* A worker touches its part of its own node's pool first, and of each far one. */
static void touch_memory(const Plan *plan, const Cpu *cpu) {
    EACH_POOL(pool, plan) {
        if (pool->far ? pool->astray : pool->node != cpu->memory_node) continue;
        size_t peers = 0;
        size_t rank = 0;
        for (const Cpu *other = plan->machine.cpus; other < plan->machine.cpus + plan->workers; other++) {
            if (!pool->far && other->memory_node != pool->node) continue;
            peers++;
            rank += other < cpu;
        }
        const size_t part = round_up(pool->bytes / GREATER(peers, 1) + 1, PAGE_BYTES);
        fill_memory(plan->precision, plan->memory, pool->offset + LESSER(rank * part, pool->bytes),
                    pool->offset + LESSER((rank + 1) * part, pool->bytes));
    }
}

/* The share of a pool that the system has put on other nodes than its own. */
static double stray_share(const char *memory, const Pool *pool) {
    enum { PAGES_ASKED_ABOUT = 64 };
    double share = 0;
    for (size_t i = 0; i < PAGES_ASKED_ABOUT; i++) {
        const int node = node_holding(memory + pool->offset + pool->bytes / PAGES_ASKED_ABOUT * i);
        if (node >= 0 && (unsigned)node != pool->node) share += 1 / (double)PAGES_ASKED_ABOUT;
    }
    return share;
}

static void check_pools(const Plan *plan) {
    const double most_stray = 0.05; /* which moves a rate by less than its noise */
    EACH_POOL(pool, plan) {
        if (!places_pages(plan) || pool->astray || stray_share(plan->memory, pool) <= most_stray) continue;
        pool->astray = true;
        note("the pages for node %u lie elsewhere: its own rows are left out%s", pool->node,
             pool->far ? "" : ", and DRAM may be low");
    }
}

/* From 0 to 1, or -1 if the system does not say. */
static double huge_page_share(const Plan *plan) {
    const char *const huge = read_field("AnonHugePages", "/proc/self/smaps_rollup");
    if (!*huge) return -1;
    const double share = (double)kib_or(huge, 0) / (double)plan->memory_bytes;
    return LESSER(share, 1);
}

/* ==== Sections ================================================================================================== */

enum { MANY_THREADS = 16 }; /* from here on, each may get only a few GB/s from DRAM */

/* A row's share of the time. Roofs get the most. A DRAM trial costs several in a cache, for it must settle them. */
static const struct {
    double in_core;
    double in_dram;
} ROOF_WEIGHT = {8, 24}, SIZE_WEIGHT = {0.8, 1.5}, SWEEP_WEIGHT = {1.5, 6}, OTHER_WEIGHT = {1, 4};
#define WEIGHT(kind, level) ((level) < DRAM ? kind##_WEIGHT.in_core : kind##_WEIGHT.in_dram)

static double team_weight(const Team *team) {
    if (team->roles & WHOLE) return 1;
    return team->roles & IN_FULL ? 0.6 : 0.3;
}

static size_t set_bytes_of(const Row *row, const Member *member) {
    if (!OP[row->task.op].arrays) return 0;
    return row->task.bytes ? row->task.bytes : member->set_bytes[row->level];
}

static Reach reach_of(Level level) {
    if (level == L1) return IN_L1;
    return level < DRAM ? IN_OUTER_CACHE : PAST_CACHES;
}

/* The row stays where it is until the next is added. */
static Row *add_row(Plan *plan, const Section *section, Team *team, Op op, Level level, double weight) {
    enum { BATCH = 256 };
    if (plan->row_count % BATCH == 0) plan->rows = resize(plan->rows, plan->row_count + BATCH, sizeof(Row));
    Row *const row = &plan->rows[plan->row_count++];
    *row = (Row){.section = section, .team = team, .level = level, .weight = weight * team_weight(team)};
    row->place = *team->memory_name ? team->memory_name : LEVEL_NAMES[level];
    row->task = (Task){.op = op, .precision = plan->precision, .flops = OP[op].flops, .reach = reach_of(level)};
    row->task.variant = section->tuned ? first_variant(op, row->task.reach) : plain_variant(widest_isa());
    /* A block must be a small part of a trial, even where many threads share the memory. */
    row->task.block_bytes = team->threads < MANY_THREADS ? BLOCK_BYTES : BLOCK_BYTES / 4;
    return row;
}

static size_t members_with(const Team *team, Level level) {
    size_t count = 0;
    EACH_MEMBER(m, team) count += level == DRAM || m->cpu->cache_bytes[level];
    return count;
}

/* True if every member with such a level has a working set in it. A team on one node's memory has only that. */
static bool has_level(const Team *team, Level level) {
    size_t fitting = 0;
    EACH_MEMBER(m, team) fitting += m->set_bytes[level] > 0;
    return fitting && fitting == members_with(team, level) && (level == DRAM || !*team->memory_name);
}

/* Says why a team has no rows at a level that the machine has, or rows for only some members. */
static void explain_level(const Plan *plan, const Team *team, Level level) {
    const size_t having = members_with(team, level);
    if (!having || (level != DRAM && *team->memory_name)) return;
    if (has_level(team, level)) {
        if (having < team->threads) note("cores without an %s sit out its rows", LEVEL_NAMES[level]);
    } else if (level == DRAM) {
        note("%s is left out where %s allows no working set of %dx the caches",
             *team->memory_name ? team->memory_name : "DRAM",
             plan->settings->memory_bytes ? "--memory" : "the memory limit", LEAST_DRAM_OVER_CACHES);
    } else {
        note("%s is left out where a thread's share of it leaves no room for 2x the cache inside it",
             LEVEL_NAMES[level]);
    }
}

/* The innermost level that has room for so many bytes from all members. */
static Level level_holding(const Team *team, size_t bytes) {
    for (Level level = L1; level < DRAM; level++)
        if (bytes <= team->level_bytes[level]) return level;
    return bytes >= team->cache_bytes * LEAST_DRAM_OVER_CACHES ? DRAM : NO_LEVEL;
}

/* A set that is smaller than its level's own is partly served by the level inside, and may pass the roof. */
static bool lies_wholly_in_level(const Row *row) {
    if (row->level == NO_LEVEL || row->loaded) return false;
    const size_t own = row->team->members->set_bytes[row->level];
    return row->level == L1 || !row->task.bytes || (own && row->task.bytes >= own);
}

/* The widest unit nearly always sets a precision's roof, so it gets the time. FP64 and FP32 get twice the others'. */
static void add_peak_rows(Plan *plan, const Section *section, Team *team) {
    for (size_t p = 0; p < plan->settings->precisions.count; p++) {
        const Precision precision = (Precision)plan->settings->precisions.at[p];
        const double roof_weight = ROOF_WEIGHT.in_core * (TYPES[precision].peak_only ? 0.5 : 1);
        for (Op op = 0; op < OPS; op++) {
            bool widest = true;
            for (unsigned isa = (unsigned)isa_count; isa--;) {
                if (!OP[op].in_peak || !isa_runs(isa, op, precision)) continue;
                const bool likely_roof = OP[op].is_roof && widest;
                Row *const row =
                    add_row(plan, section, team, op, NO_LEVEL, likely_roof ? roof_weight : OTHER_WEIGHT.in_core);
                row->task.precision = precision;
                row->task.variant = plain_variant(isa);
                row->roof = OP[op].is_roof ? TYPES[precision].name : NULL;
                widest = false;
            }
        }
    }
}

static void add_memory_rows(Plan *plan, const Section *section, Team *team) {
    for (Level level = L1; level <= DRAM; level++)
        for (Op op = 0; op < OPS && has_level(team, level); op++) {
            if (!OP[op].in_memory) continue;
            Row *const row = add_row(plan, section, team, op, level, WEIGHT(ROOF, level));
            row->roof = row->place;
        }
}

/* 1, 2, 3, 4, 6, 8, 12 and so on; or in a quick run, powers of 3. */
static size_t next_size(size_t n, bool quick) {
    if (quick) return 3 * n;
    const bool power_of_two = !(n & (n - 1));
    return power_of_two ? n + (n + 1) / 2 : n + n / 3;
}

static void add_size_row(Plan *plan, const Section *section, Team *team, Op op, size_t bytes) {
    const Level level = level_holding(team, bytes * team->threads);
    Row *const row = add_row(plan, section, team, op, level, WEIGHT(SIZE, level));
    row->task.bytes = bytes;
    if (!lies_wholly_in_level(row)) row->place = LEVEL_NAMES[NO_LEVEL];
}

/* In multiples of a page for each of three arrays, and last the DRAM set itself. */
static void add_sizes(Plan *plan, const Section *section, Team *team, Op op) {
    const size_t unit = 3 * (size_t)PAGE_BYTES;
    const size_t dram = team->members->set_bytes[DRAM];
    const size_t most = dram ? dram / 4 * 3 : team->share_bytes;
    for (size_t n = 1; n * unit <= most; n = next_size(n, plan->settings->quick))
        add_size_row(plan, section, team, op, n * unit);
    if (dram) add_size_row(plan, section, team, op, dram);
}

static void add_size_rows(Plan *plan, const Section *section, Team *team) {
    add_sizes(plan, section, team, LOAD);
    add_sizes(plan, section, team, TRIAD);
}

static void add_intensity_rows(Plan *plan, const Section *section, Team *team) {
    const List *const flops = &plan->settings->flops;
    for (Level level = L1; level <= DRAM; level++)
        for (size_t i = 0; i < flops->count && has_level(team, level); i++)
            add_row(plan, section, team, SWEEP, level, WEIGHT(SWEEP, level))->task.flops = flops->at[i];
}

static void add_stream_rows(Plan *plan, const Section *section, Team *team) {
    static const Op ops[] = {COPY, SCALE, SUM, TRIAD};
    const size_t least = STEP_VECTORS * (size_t)MAX_VECTOR_BYTES;
    const size_t array = round_down(plan->array_bytes / team->threads, TYPES[plan->precision].bytes);
    if (plan->array_bytes && array < least)
        fail(EXIT_USAGE, "a stream array needs at least %zu bytes for each thread", least);
    const Level level = array ? level_holding(team, 3 * array * team->threads) : DRAM;
    for (size_t i = 0; i < COUNT(ops) && (array || has_level(team, DRAM)); i++)
        add_row(plan, section, team, ops[i], level, OTHER_WEIGHT.in_dram)->task.bytes = 3 * array;
}

static void add_numa_rows(Plan *plan, const Section *section, Team *team) {
    if (has_level(team, DRAM)) add_row(plan, section, team, TRIAD, DRAM, ROOF_WEIGHT.in_dram);
}

/* The chases on the fewest threads give the summary's latencies, so they get the time of a lesser roof. */
static void add_latency_rows(Plan *plan, const Section *section, Team *team) {
    const size_t first = plan->row_count;
    for (Level level = L1; level <= DRAM; level++)
        for (Op op = 0; op < OPS && has_level(team, level); op++) {
            const bool in_summary = op == CHASE && team == plan->teams;
            if (OP[op].irregular) add_row(plan, section, team, op, level, WEIGHT(OTHER, level) * (in_summary ? 6 : 2));
        }
    if (team->roles & WHOLE && team->threads > 1 && has_level(team, DRAM)) {
        Row *const row = add_row(plan, section, team, CHASE, DRAM, 2 * OTHER_WEIGHT.in_dram);
        row->place = "loaded";
        row->loaded = true;
    }
    for (size_t i = first; i < plan->row_count; i++) plan->rows[i].task.precision = FP64; /* 8-byte words */
}

/* FMA alone, and under --sustain with DRAM traffic too, at an intensity near most machines' ridge. */
static void add_sustained_rows(Plan *plan, const Section *section, Team *team) {
    enum { FLOPS_NEAR_RIDGE = 64 };
    add_row(plan, section, team, FMA, NO_LEVEL, 0);
    if (plan->settings->sustain_seconds > 0 && has_level(team, DRAM))
        add_row(plan, section, team, SWEEP, DRAM, 0)->task.flops = FLOPS_NEAR_RIDGE;
}

enum { PEAK, MEMORY, SIZE, INTENSITY, STREAM, NUMA, LATENCY, SUSTAINED };
static const Section SECTIONS[] = {
    [PEAK] = {"peak", add_peak_rows, SCALING | CORE_TYPE, .clock_before = true},
    [MEMORY] = {"memory", add_memory_rows, SCALING | CORE_TYPE | FAR_MEMORY, .needs_sets = true, .tuned = true,
                .lingers = true},
    [SIZE] = {"size", add_size_rows, IN_FULL, .needs_sets = true, .tuned = true},
    [INTENSITY] = {"intensity", add_intensity_rows, IN_FULL, .needs_sets = true, .tuned = true, .lingers = true},
    [STREAM] = {"stream", add_stream_rows, SCALING | CORE_TYPE, .needs_sets = true, .takes_array_size = true},
    [NUMA] = {"numa", add_numa_rows, NODE_PAIR, .needs_sets = true, .tuned = true, .lingers = true},
    [LATENCY] = {"latency", add_latency_rows, IN_FULL, .needs_sets = true, .tuned = true},
    [SUSTAINED] = {"sustained", add_sustained_rows, WHOLE, .held = true},
};

/* ==== From settings to a plan =================================================================================== */

/* The rest of 10 s and of 2 s is for starting, for the last trial, and for giving the memory back. */
#define DEFAULT_SECONDS 9.7
#define QUICK_SECONDS 1.85
#define SHORTEST_TRIAL_SECONDS 0.0004

static bool wanted(const Settings *settings, size_t section) {
    return !settings->sections.count || contains(&settings->sections, (unsigned)section);
}

static void drop_rows(Plan *plan) {
    while (plan->row_count) free(plan->rows[--plan->row_count].samples);
}

static void add_section(Plan *plan, const Section *section) {
    const bool in_arrays = section->takes_array_size && plan->array_bytes;
    bool has_team = false;
    EACH_TEAM(team, plan) {
        if (!(team->roles & section->roles)) continue;
        has_team = true;
        if (*team->memory_name && find_pool(plan, team->members->memory_node)->astray) continue;
        for (Level level = section->takes_array_size ? DRAM : L1; level <= DRAM; level++)
            if (section->needs_sets && !in_arrays) explain_level(plan, team, level);
        section->add_rows(plan, section, team);
    }
    if (!has_team && plan->settings->sections.count && !plan->machine.has_memory_policy)
        note("%s is left out: the threads and their memory are on one node", section->name);
}

/* 2 ms is a thousand times the timer and the barrier, and still fits between a neighbour's bursts. A long run can
 * afford more. A short one takes less, so that one trial of each row is a tenth of it. */
static double choose_trial_seconds(double budget_seconds, size_t rows) {
    const double usual = 0.002;
    const double longest = 0.02;
    const double trials_in_long_run = 7500;
    const double affordable = LESSER(GREATER(budget_seconds / trials_in_long_run, usual), longest);
    return GREATER(LESSER(budget_seconds / 10 / (double)(rows + 1), affordable), SHORTEST_TRIAL_SECONDS);
}

static double holding_seconds(const Plan *plan) {
    double seconds = 0;
    EACH_ROW(row, plan) seconds += row->section->held ? plan->hold_seconds : 0;
    return seconds;
}

/* The default hold is a second, or an eighth of a shorter run. A hold that the user asks for is added to the run. */
static void plan_time(Plan *plan) {
    const Settings *const settings = plan->settings;
    double budget = settings->quick ? QUICK_SECONDS : DEFAULT_SECONDS;
    if (settings->seconds > 0) budget = settings->seconds;
    plan->budget_seconds = budget;
    plan->trial_seconds = choose_trial_seconds(budget, plan->row_count);
    plan->hold_seconds = settings->sustain_seconds > 0 ? settings->sustain_seconds : LESSER(budget / 8, 1);
    const double holding = holding_seconds(plan);
    bool only_held = true;
    EACH_ROW(row, plan) only_held &= row->section->held;
    if (only_held) plan->seconds = holding;
    else plan->seconds = settings->sustain_seconds > 0 ? budget + holding : budget;
}

static void plan_rows(Plan *plan) {
    drop_rows(plan);
    for (size_t i = 0; i < COUNT(SECTIONS); i++)
        if (wanted(plan->settings, i)) add_section(plan, &SECTIONS[i]);
    plan_time(plan);
}

/* The first precision that has memory kernels. */
static Precision memory_precision(const Settings *settings) {
    for (size_t i = 0; i < settings->precisions.count; i++)
        if (!TYPES[settings->precisions.at[i]].peak_only) return (Precision)settings->precisions.at[i];
    return FP64;
}

static void want_memory_for(Plan *plan, const Section *section) {
    const Settings *const settings = plan->settings;
    if (section->takes_array_size && settings->stream_elements)
        plan->array_bytes = settings->stream_elements * TYPES[plan->precision].bytes;
    else if (section->needs_sets || (section->held && settings->sustain_seconds > 0)) plan->needs_sets = true;
}

static void make_plan(Plan *plan) {
    unsigned roles = 0;
    plan->precision = memory_precision(plan->settings);
    for (size_t i = 0; i < COUNT(SECTIONS); i++) {
        if (!wanted(plan->settings, i)) continue;
        roles |= SECTIONS[i].roles;
        want_memory_for(plan, &SECTIONS[i]);
    }
    plan_teams(plan, roles);
    plan_memory(plan);
    plan_rows(plan);
}

/* A run without rows must not pass for a good one. The last note has the cause. */
static void require_rows(const Plan *plan) {
    if (plan->row_count) return;
    const char *const lack = why_not((Precision)plan->settings->precisions.at[0]);
    if (lack && wanted(plan->settings, PEAK))
        fail(EXIT_USAGE, "nothing to measure: %s (%s)", TYPES[plan->settings->precisions.at[0]].name, lack);
    fail(EXIT_FAILURE, "nothing to measure: %s", note_count ? notes[note_count - 1] : "no rows");
}

/* ==== One trial ================================================================================================= */

/* The core clock, from a chain of dependent register adds: one cycle each, or two on POWER. The addend is opaque,
 * since new cores fold constants away. It ends well inside the time for which a core keeps its vector clock. */
#define TICK()     \
    sum += addend; \
    __asm__ volatile("" : "+r"(sum));
#define TIMES_24(x) x x x x x x x x x x x x x x x x x x x x x x x x
__attribute__((noinline)) static double clock_ghz(void) {
    enum { ATTEMPTS = 3, ROUNDS = 2500, ADDS = 24 * ROUNDS };
#ifdef __powerpc__
    const double cycles = 2;
#else
    const double cycles = 1;
#endif
    static const volatile size_t opaque = 0x5bd1e995;
    const size_t addend = opaque;
    size_t sum = addend;
    double least = 1;
    double timer = 1;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) { /* an interrupt can only lengthen an attempt */
        const double before = now();
        const double start = now();
        for (size_t n = ROUNDS; n; n--) {
            TIMES_24(TICK())
        }
        const double seconds = now() - start;
        least = LESSER(least, seconds);
        timer = LESSER(timer, start - before);
    }
    return least > 2 * timer ? cycles * (double)ADDS / (least - timer) * 1e-9 : 0;
}

/* A long wait naps, and leaves power and the core's sibling to the others. */
static void wait_for_all(Barrier *barrier, size_t threads, double spin_seconds) {
    const struct timespec nap = {.tv_nsec = 500000};
    const unsigned round = __atomic_load_n(&barrier->round, __ATOMIC_ACQUIRE);
    if (__atomic_add_fetch(&barrier->arrived, 1, __ATOMIC_ACQ_REL) == threads) {
        __atomic_store_n(&barrier->arrived, 0, __ATOMIC_RELAXED);
        __atomic_store_n(&barrier->round, round + 1, __ATOMIC_RELEASE);
    }
    for (const double start = now(); __atomic_load_n(&barrier->round, __ATOMIC_ACQUIRE) == round;)
        if (now() - start > spin_seconds) nanosleep(&nap, NULL);
}

/* Spins at first, so that a team starts together. */
static void meet(Team *team) {
    const double spin_seconds = 0.003;
    wait_for_all(&team->barrier, team->threads, spin_seconds);
}

/* Two members pass a cache line to and fro. The leader serves odd numbers, and the other returns the next. */
enum { RALLY = 16, RALLIES = 4, BALL_OUT = 2 * RALLY * RALLIES + 1 };

/* The time for one hand-over, or 0 if the other member is not running. */
static double serve(unsigned *ball) { /* NOLINT(readability-non-const-parameter) */
    enum { PATIENCE = 100000 };       /* reads of a line in L1: some tens of microseconds */
    double least = 0;
    unsigned count = 0;
    bool returned = true;
    for (int rally = 0; rally < RALLIES && returned; rally++) {
        const double start = now();
        for (int stroke = 0; stroke < RALLY && returned; stroke++) {
            __atomic_store_n(ball, count + 1, __ATOMIC_RELEASE);
            count += 2;
            unsigned patience = PATIENCE;
            while (patience && __atomic_load_n(ball, __ATOMIC_ACQUIRE) != count) patience--;
            returned = patience > 0;
        }
        const double ns = (now() - start) * 1e9 / (2 * RALLY);
        if (returned && (!rally || ns < least)) least = ns;
    }
    __atomic_store_n(ball, BALL_OUT, __ATOMIC_RELEASE);
    return least;
}

static void return_serves(unsigned *ball) { /* NOLINT(readability-non-const-parameter) */
    for (unsigned seen = 0; seen != BALL_OUT;) {
        seen = __atomic_load_n(ball, __ATOMIC_ACQUIRE);
        if (seen % 2 && seen != BALL_OUT)
            __atomic_compare_exchange_n(ball, &seen, seen + 1, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    }
}

/* Runs until the deadline, and for one pass at least. Returns the passes done. Calls shrink as the deadline nears,
 * so that all threads stop together however fast each is. */
static size_t run_until(Walk *walk, double deadline) {
    enum { MOST_GROWTH = 16 }; /* a call's length is a guess from the calls so far, and the first are short */
    const double timer_seconds = 1e-7;
    const double start = now();
    size_t done = 0;
    for (size_t passes = 1; walk->most_passes;) {
        run_passes(walk, passes);
        done += passes;
        const double time = now();
        if (time >= deadline) break;
        const double half_left = (double)done * (deadline - time) / (time - start + timer_seconds) / 2;
        const double most = (double)LESSER(MOST_GROWTH * done, walk->most_passes);
        passes = (size_t)GREATER(LESSER(half_left, most), 1);
    }
    return done;
}

/* Bytes to move before the caches hold what they would in a long run: this set three times, or else enough to replace
 * all that they hold. That is 1.5x their size, or up to 4x where it is cheap, for they do not evict in order. */
static size_t settling_bytes(const Row *row, const Member *member) {
    const size_t cheap = LESSER(4 * member->cache_bytes, 256 * MIB / row->team->threads);
    return LESSER(3 * set_bytes_of(row, member), GREATER(member->cache_bytes / 2 * 3, cheap));
}

/* Inside the caches, a row that sets no roof does with half the time. In DRAM, many threads each walk their blocks
 * slowly, and need more. */
static Trial usual_trial(const Plan *plan, const Row *row, Variant variant) {
    enum { LONGEST = 4 };
    const bool in_dram = OP[row->task.op].arrays && row->task.reach == PAST_CACHES;
    const double unit =
        row->roof || in_dram ? plan->trial_seconds : GREATER(plan->trial_seconds / 2, SHORTEST_TRIAL_SECONDS);
    const size_t units = in_dram ? LESSER(1 + row->team->threads / MANY_THREADS, LONGEST) : 1;
    return (Trial){.row = row,
                   .variant = variant,
                   .settles_caches = true,
                   .warm_seconds = unit * (OP[row->task.op].lowers_clock ? 1 : 0.25),
                   .seconds = unit * (double)units};
}

/* For planning only: as if a thread moved 10 GB/s, up to 300 in all. */
static double likely_seconds(const Plan *plan, const Row *row) {
    const Trial trial = usual_trial(plan, row, row->task.variant);
    const double bytes_per_second = LESSER(10e9, 300e9 / (double)row->team->threads);
    return trial.warm_seconds + trial.seconds + (double)settling_bytes(row, row->team->members) / bytes_per_second;
}

/* Of one trial of each row. */
static double first_round_seconds(const Plan *plan) {
    double seconds = 0;
    EACH_ROW(row, plan) seconds += row->section->held ? 0 : likely_seconds(plan, row);
    return seconds;
}

static size_t counted_threads(const Row *row) { return row->loaded ? 1 : row->team->threads; }

static Task task_of(const Plan *plan, const Trial *trial, const Member *member) {
    const Row *const row = trial->row;
    Task task = row->task;
    task.variant = trial->variant;
    task.bytes = set_bytes_of(row, member);
    task.memory = task.bytes ? plan->memory + member->offset : NULL;
    if (member >= row->team->members + counted_threads(row)) {
        task.op = LOAD;
        task.precision = plan->precision;
        task.variant = first_variant(LOAD, task.reach);
    }
    return task;
}

/* The one timing routine: every member of the row's team runs it at once. */
static void play_part(const Plan *plan, const Trial *trial, Member *member) {
    const Row *const row = trial->row;
    Team *const team = row->team;
    const Task task = task_of(plan, trial, member);
    Part part = {0};
    if (team->ball && member == &team->members[0]) part.hand_over_ns = serve(team->ball);
    if (team->ball && member == &team->members[1]) return_serves(team->ball);
    Walk walk = begin_walk(&task, &member->trail);
    if (trial->settles_caches && task.bytes) settle_caches(&walk, settling_bytes(row, member));
    meet(team);
    if (trial->warm_seconds > 0) run_until(&walk, now() + trial->warm_seconds);
    const double ghz_before = row->section->clock_before ? clock_ghz() : 0;
    meet(team);

    const double cpu_start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    part.start = now();
    const size_t passes = run_until(&walk, part.start + trial->seconds);
    part.end = now();
    part.cpu_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_start;

    const double ghz_after = clock_ghz();
    part.ghz = GREATER(ghz_before, ghz_after);
    part.elements = (double)passes * walk.elements;
    part.bytes = walk.set_bytes;
    end_walk(&walk);
    member->part = part;
}

/* A trial lasts from the first start to the last finish. It is spoilt if its threads started late, or were off their
 * CPUs, for more of it than interrupts explain. Its rate was reached all the same, so it is never too high. */
static Sample add_up(const Trial *trial, bool cpu_clock_is_fine) {
    const double most_lost_share = 0.03;
    const double interrupt_seconds = 20e-6;
    Team *const team = trial->row->team;
    const size_t counted = counted_threads(trial->row);
    Sample sample = {.variant = trial->variant, .hand_over_ns = team->members->part.hand_over_ns};
    double start = DBL_MAX;
    double end = 0;
    double elements = 0;
    EACH_MEMBER(m, team) {
        start = LESSER(start, m->part.start);
        sample.failed |= m->trail.failures > 0;
        m->trail.failures = 0;
        if (m >= team->members + counted) continue;
        end = GREATER(end, m->part.end);
        elements += m->part.elements;
        sample.ghz += m->part.ghz / (double)counted;
        sample.bytes += m->part.bytes;
    }
    double lost = 0; /* by the average thread */
    EACH_MEMBER(m, team) {
        const double off_cpu = cpu_clock_is_fine ? m->part.end - m->part.start - m->part.cpu_seconds : 0;
        lost += (m->part.start - start + GREATER(off_cpu, 0)) / (double)team->threads;
    }
    sample.seconds = GREATER(end - start, 1e-9);
    sample.rate = elements / sample.seconds;
    sample.cpu_share = GREATER(1 - lost / sample.seconds, 0);
    sample.spoilt = lost > GREATER(most_lost_share * sample.seconds, interrupt_seconds);
    return sample;
}

/* ==== Threads =================================================================================================== */

/* What a team's leader does while the team has the machine: it calls trials, one after another. */
typedef void Turn(Team *team, void *state);

/* Who does the work: this machine's threads, or in the tests a model of some other machine. */
typedef struct {
    double (*prepare)(Plan *plan); /* the memory; returns huge_page_share() */
    void (*give_turn)(Plan *plan, Team *team, Turn *turn, void *state);
    void (*play)(const Plan *plan, const Trial *trial); /* fills in each member's part */
} Crew;

typedef void Work(const Plan *plan, const Cpu *cpu, void *state);

static void work_pinned(Plan *plan, const Cpu *cpu, Work *work, void *state) {
    bool *const pinned = &plan->machine.pinned;
    if (__atomic_load_n(pinned, __ATOMIC_RELAXED) && !pin_to(cpu->id))
        __atomic_store_n(pinned, false, __ATOMIC_RELAXED);
    work(plan, cpu, state);
}

static void on_every_worker(Plan *plan, Work *work, void *state) {
#ifdef _OPENMP
#pragma omp parallel num_threads((int)plan->workers)
    {
        if ((size_t)omp_get_num_threads() != plan->workers) fail(EXIT_FAILURE, "the OpenMP runtime took threads away");
        work_pinned(plan, &plan->machine.cpus[omp_get_thread_num()], work, state);
    }
#else
    work_pinned(plan, plan->machine.cpus, work, state);
#endif
}

static void touch_part(const Plan *plan, const Cpu *cpu, UNUSED void *state) { touch_memory(plan, cpu); }

static double prepare_memory(Plan *plan) {
    if (!plan->memory_bytes) return -1;
    map_memory(plan);
    on_every_worker(plan, touch_part, NULL);
    check_pools(plan);
    return huge_page_share(plan);
}

typedef struct {
    Team *team;
    Turn *turn;
    void *state;
    Barrier everyone;
} Shift;

static void follow(const Plan *plan, Team *team, Member *member) {
    for (;;) {
        meet(team);
        if (!team->trial) return;
        play_part(plan, team->trial, member);
        meet(team);
    }
}

/* Workers outside the team wait here, where they nap: an OpenMP runtime might spin. */
static void work_shift(const Plan *plan, const Cpu *cpu, void *state) {
    Shift *const shift = state;
    Team *const team = shift->team;
    if (cpu == team->members->cpu) {
        shift->turn(team, shift->state);
        team->trial = NULL;
        meet(team);
    }
    for (size_t i = 1; i < team->threads; i++)
        if (cpu == team->members[i].cpu) follow(plan, team, &team->members[i]);
    wait_for_all(&shift->everyone, plan->workers, 0);
}

static void give_turn(Plan *plan, Team *team, Turn *turn, void *state) {
    Shift shift = {.team = team, .turn = turn, .state = state};
    on_every_worker(plan, work_shift, &shift);
}

static void play_together(const Plan *plan, const Trial *trial) {
    Team *const team = trial->row->team;
    team->trial = trial;
    if (team->ball) *team->ball = 0;
    meet(team);
    play_part(plan, trial, team->members);
    meet(team);
}

static const Crew THREADS = {prepare_memory, give_turn, play_together};

/* ==== Watching the machine ====================================================================================== */

/* A host moves its guest's CPUs between dies, and with them their caches and links to memory. The time that a cache
 * line takes between two of them tells these states apart. */
typedef struct {
    double mean_ns;
    size_t trials;
} State;

enum { MAX_STATES = 4, LEAST_STATE_TRIALS = 3 /* fewer are a stray reading, or too brief to count */ };

/* What the run has seen of other work, and of the host. */
typedef struct {
    double start;
    Ticks ticks_at_start;
    bool cpu_clock_is_fine;
    double trial_seconds; /* these four count the trials of the whole team */
    double working_seconds;
    size_t trials;
    size_t spoilt_trials;
    State states[MAX_STATES];
    size_t state_count;
    size_t state; /* the present one */
} Watch;

/* Signs that the run did not have the machine to itself. All but the last are shares, from 0 to 1. */
typedef struct {
    double cpu_share;
    double steal;
    double spoilt_trials;
    double sibling_load; /* of the other hardware threads of our cores */
    long switches;       /* that our threads did not ask for */
} Evidence;

/* Some sandboxes count a thread's time in ticks, which say nothing of a trial. */
static bool cpu_clock_is_fine(void) {
    enum { READS = 100 };
    size_t steps = 0;
    double last = 0;
    for (int i = 0; i < READS; i++) {
        const double time = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        steps += time > last;
        last = time;
    }
    return steps > 2;
}

static Watch start_watch(const Plan *plan) {
    return (Watch){.start = now(),
                   .ticks_at_start = read_ticks(&plan->machine, plan->workers),
                   .cpu_clock_is_fine = cpu_clock_is_fine()};
}

static double ratio_of(double a, double b) { return GREATER(a, b) / LESSER(a, b); }

/* Readings within a state differ by a quarter or so, and dies by 3x or more. Bare metal has only one state. */
static void watch_hand_over(Watch *watch, double ns, bool may_move) {
    const double apart = 1.8;
    size_t nearest = 0;
    for (size_t i = 1; i < watch->state_count; i++)
        if (ratio_of(ns, watch->states[i].mean_ns) < ratio_of(ns, watch->states[nearest].mean_ns)) nearest = i;
    const bool is_new = !watch->state_count || (may_move && ratio_of(ns, watch->states[nearest].mean_ns) > apart);
    if (is_new && watch->state_count < MAX_STATES) nearest = watch->state_count++;
    State *const state = &watch->states[nearest];
    state->trials++;
    state->mean_ns += (ns - state->mean_ns) / (double)state->trials;
    watch->state = nearest;
}

/* Cores share L3 and what lies beyond it. */
static bool depends_on_state(const Row *row) { return OP[row->task.op].arrays && row->level >= L3; }

static void watch_trial(Watch *watch, const Plan *plan, const Row *row, Sample *sample) {
    if (row->team != plan->whole) return;
    watch->trials++;
    watch->spoilt_trials += sample->spoilt;
    watch->trial_seconds += sample->seconds;
    watch->working_seconds += sample->seconds * sample->cpu_share;
    if (sample->hand_over_ns > 0 && plan->machine.pinned)
        watch_hand_over(watch, sample->hand_over_ns, plan->machine.guest != NO);
    if (depends_on_state(row)) sample->state = watch->state;
}

static Evidence gather_evidence(const Watch *watch, const Plan *plan) {
    const double least_seconds = 0.5; /* the system counts in ticks of 10 ms: a shorter run would magnify one */
    const double seconds = now() - watch->start;
    const double cpu_seconds = GREATER(seconds, least_seconds) * (double)plan->workers;
    const Ticks ticks = read_ticks(&plan->machine, plan->workers);
    const double siblings = (ticks.sibling_busy - watch->ticks_at_start.sibling_busy) / cpu_seconds;
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (Evidence){.cpu_share = watch->trials ? watch->working_seconds / watch->trial_seconds : 1,
                      .steal = (ticks.stolen - watch->ticks_at_start.stolen) / cpu_seconds,
                      .spoilt_trials = (double)watch->spoilt_trials / (double)GREATER(watch->trials, 1),
                      .sibling_load = plan->machine.pinned ? LESSER(siblings, 1) : 0,
                      .switches = usage.ru_nivcsw};
}

/* A sibling takes part of a core from every trial, and no trial can tell. */
static bool cores_were_shared(const Evidence *evidence) { return evidence->sibling_load > 0.1; }

/* An idle system's own daemons and interrupts cost a few trials in a hundred. One busy loop costs a third. */
static bool was_busy(const Evidence *evidence) {
    return evidence->cpu_share < 0.9 || evidence->spoilt_trials > 0.15 || evidence->steal > 0.1 ||
           cores_were_shared(evidence);
}

/* One step of a sustained row. */
typedef struct {
    const Row *row;
    double seconds; /* from the start of the hold to the end of the step */
    double rate;
    double ghz;
} Step;

/* All that a run is and finds. */
typedef struct {
    Plan plan;
    const Crew *crew;
    double start;
    Watch watch;
    Evidence evidence;
    Step *steps;
    size_t step_count;
    double huge_share;
    double seconds;
} Run;

/* For a team's leader. */
static Sample run_trial(Run *run, const Trial *trial) {
    run->crew->play(&run->plan, trial);
    Sample sample = add_up(trial, run->watch.cpu_clock_is_fine);
    watch_trial(&run->watch, &run->plan, trial->row, &sample);
    return sample;
}

static void show_progress(const Run *run) {
    if (isatty(STDERR_FILENO)) fprintf(stderr, "\rmeasuring: %.0f of %.0f s ", now() - run->start, run->plan.seconds);
}

static void clear_progress(void) {
    if (isatty(STDERR_FILENO)) fprintf(stderr, "\r%32s\r", "");
}

/* ==== Rows and roofs ============================================================================================= */

enum { LEAST_FOR_MEDIAN = 3 };

static double element_traffic(const Row *row) { return element_bytes(row->task.op, row->task.precision); }
static double gflops_at(const Row *row, double rate) { return rate * row->task.flops * 1e-9; }
static double gb_per_s_at(const Row *row, double rate) { return rate * element_traffic(row) * 1e-9; }
static double gflops(const Row *row) { return gflops_at(row, row->best.rate); }
static double gb_per_s(const Row *row) { return gb_per_s_at(row, row->best.rate); }

/* A row's rate in the unit of a roof. */
static double height_under(const Row *roof, const Row *row) {
    return OP[roof->task.op].arrays ? gb_per_s(row) : gflops(row);
}

static double height(const Row *row) { return height_under(row, row); }

static void record(Row *row, Sample sample) {
    enum { BATCH = 16 };
    if (row->sample_count % BATCH == 0) row->samples = resize(row->samples, row->sample_count + BATCH, sizeof(Sample));
    row->samples[row->sample_count++] = sample;
    row->clean_count += !sample.spoilt;
    row->failed |= sample.failed;
    if (sample.rate > row->best.rate) row->best = sample;
}

/* A clean trial of the same variant, in the same state. */
static bool is_like_best(const Row *row, const Sample *sample) {
    return !sample->spoilt && sample->state == row->best.state && same_variant(sample->variant, row->best.variant);
}

static size_t trials_like_best(const Row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->sample_count; i++) count += is_like_best(row, &row->samples[i]);
    return count;
}

static bool has_median(const Row *row) { return trials_like_best(row) >= LEAST_FOR_MEDIAN; }

static int by_rate(const void *a, const void *b) {
    const double x = ((const Sample *)a)->rate;
    const double y = ((const Sample *)b)->rate;
    return (x > y) - (x < y);
}

/* Of the trials that are like the best; the lower of two. NULL if there are none. It sorts the samples. */
static const Sample *median_trial(const Row *row) {
    const size_t count = trials_like_best(row);
    if (count) qsort(row->samples, row->sample_count, sizeof(Sample), by_rate);
    size_t seen = 0;
    for (size_t i = 0; i < row->sample_count; i++)
        if (is_like_best(row, &row->samples[i]) && 2 * ++seen >= count) return &row->samples[i];
    return NULL;
}

/* The median trial as a share of the highest, or 0 if there are too few to say. */
static double median_share(const Row *row) {
    if (!has_median(row)) return 0;
    double highest = row->best.rate; /* which is not always the highest trial: see hold_row() */
    for (size_t i = 0; i < row->sample_count; i++)
        if (is_like_best(row, &row->samples[i])) highest = GREATER(highest, row->samples[i].rate);
    return median_trial(row)->rate / highest;
}

/* The highest row that competes for a roof, in one team or, with NULL, in any. */
static Row *top_row(const Plan *plan, const char *roof, const Team *team) {
    Row *top = NULL;
    EACH_ROW(row, plan) {
        if ((team && row->team != team) || !row->roof || !row->sample_count || strcmp(row->roof, roof) != 0) continue;
        if (!top || height(row) > height(top)) top = row;
    }
    return top;
}

/* The first row of a section with that team, kernel and level. */
static Row *find_row(const Plan *plan, size_t section, const Team *team, Op op, Level level) {
    EACH_ROW(row, plan) {
        if (row->team == team && row->section == &SECTIONS[section] && row->task.op == op && row->level == level)
            return row;
    }
    return NULL;
}

/* The roofs of its own team that a row must be under. An odd count of FLOP has an add, which some cores run beside
 * their FMAs: that may pass the peak. */
typedef struct {
    Row *traffic;
    Row *arithmetic;
} Bounds;

static Bounds bounds_of(const Plan *plan, const Row *row) {
    Bounds bounds = {0};
    if (row->roof) return bounds;
    if (lies_wholly_in_level(row)) bounds.traffic = top_row(plan, row->place, row->team);
    if ((OP[row->task.op].is_roof || OP[row->task.op].sweeps) && row->task.flops % 2 == 0)
        bounds.arithmetic = top_row(plan, TYPES[row->task.precision].name, row->team);
    return bounds;
}

static double share_of(const Row *roof, const Row *row) { return roof ? height_under(roof, row) / height(roof) : 0; }

/* Of the lower of its roofs. */
static double share_of_bounds(const Plan *plan, const Row *row) {
    const Bounds bounds = bounds_of(plan, row);
    return GREATER(share_of(bounds.traffic, row), share_of(bounds.arithmetic, row));
}

/* Tuning may yet make it its team's roof. */
static bool is_contender(const Plan *plan, const Row *row) {
    const double within_reach = 0.8;
    return !row->sample_count || share_of(top_row(plan, row->roof, row->team), row) > within_reach;
}

static bool is_watched(const Run *run, const Row *row) {
    return row->team == run->plan.whole && depends_on_state(row) && !row->section->held;
}

static size_t trials_in_state(const Row *row, size_t state) {
    size_t trials = 0;
    for (size_t i = 0; i < row->sample_count; i++) trials += !row->samples[i].spoilt && row->samples[i].state == state;
    return trials;
}

/* A state that was gone before each roof's row had run in it would give the roof to whichever had. So a row's best is
 * taken from the states that lasted, where it has run in one. */
static void forget_brief_states(const Run *run) {
    bool brief[MAX_STATES] = {0};
    EACH_ROW(row, &run->plan) {
        for (size_t state = 0; state < MAX_STATES && row->roof && is_watched(run, row); state++)
            brief[state] |= !trials_in_state(row, state);
    }
    EACH_ROW(row, &run->plan) {
        if (!is_watched(run, row) || !brief[row->best.state]) continue;
        const Sample *best = NULL;
        for (const Sample *sample = row->samples; sample < row->samples + row->sample_count; sample++)
            if (!brief[sample->state] && (!best || sample->rate > best->rate)) best = sample;
        if (best) row->best = *best;
        else if (row->roof && run->watch.state_count > 1) row->disturbed = true;
    }
}

#define MOST_ERROR 0.1 /* a roof that may be lower than this is marked */

/* A row that passes its roof has shown that the machine can do it, so the roof takes its rate: in the row of the same
 * kernel if there is one, else in the row that was highest. A roof that was far under it may be low yet. */
static void raise_roof(const Plan *plan, Row *roof, const Row *row) {
    const double share = share_of(roof, row);
    if (!roof || share <= 1) return;
    if (share > 1 + MOST_ERROR && roof->team->roles & IN_FULL) roof->disturbed = true;
    Row *const twin = find_row(plan, MEMORY, row->team, row->task.op, row->level);
    Row *const raised = twin ? twin : roof;
    raised->best.rate *= share_of(raised, row);
    raised->best.ghz = row->best.ghz;
    raised->best.state = row->best.state;
    raised->raised_to = row;
}

static void raise_roofs(const Plan *plan) {
    EACH_ROW(row, plan) {
        const Bounds bounds = bounds_of(plan, row);
        raise_roof(plan, bounds.traffic, row);
        raise_roof(plan, bounds.arithmetic, row);
    }
}

/* A row that a roof of the summary rests on needs enough clean trials for a median, and a contender enough for the
 * first steps of its tuning, which gain the most. A narrower unit that has lost its one trial needs no more. */
static bool lacks_clean_trials(const Plan *plan, const Row *row) {
    enum { LEAST_FOR_TUNING = 8 };
    if (!row->roof || !(row->team->roles & IN_FULL) || row->clean_count >= LEAST_FOR_TUNING) return false;
    if (is_contender(plan, row)) return row->section->tuned || row->clean_count < LEAST_FOR_MEDIAN;
    return row->clean_count < (row->section->tuned ? LEAST_FOR_MEDIAN : 1);
}

/* Trials that look clean and still scatter widely show work that we cannot see: another guest on the same core takes
 * up to half of it. Guests that only share the memory bring medians down to 70%, whether or not the best is low. */
static bool is_unsteady(const Row *row) {
    const double least_median = 0.67;
    const double median = median_share(row);
    return median > 0 && median < least_median;
}

static void judge_roofs(Run *run) {
    const bool busy = was_busy(&run->evidence);
    forget_brief_states(run);
    EACH_ROW(row, &run->plan) {
        if (!row->roof) continue;
        const bool is_top = row == top_row(&run->plan, row->roof, NULL);
        const bool starved = lacks_clean_trials(&run->plan, row);
        if (cores_were_shared(&run->evidence) || (busy && starved) || (is_top && is_unsteady(row)))
            row->disturbed = true;
        else if (starved && is_top && row->team == run->plan.whole)
            note("the time was too short to tune every roof, so some may be low");
    }
    raise_roofs(&run->plan);
}

/* ==== Tuning ==================================================================================================== */

static Variant best_variant(const Row *row) { return row->sample_count ? row->best.variant : row->task.variant; }

/* Whether one leaves the caches as the other needs them. */
static bool same_traffic(Variant a, Variant b) { return a.streaming == b.streaming && a.mix == b.mix; }

static size_t clean_trials_of(const Row *row, Variant variant) {
    size_t count = 0;
    for (size_t i = 0; i < row->sample_count; i++)
        count += !row->samples[i].spoilt && same_variant(row->samples[i].variant, variant);
    return count;
}

/* It has had two clean trials, and both were further under the best than noise. */
static bool has_lost(const Row *row, Variant variant) {
    const double close = 0.93;
    size_t trials = 0;
    for (const Sample *sample = row->samples; sample < row->samples + row->sample_count; sample++) {
        if (sample->spoilt || sample->state != row->best.state || !same_variant(sample->variant, variant)) continue;
        if (sample->rate > close * row->best.rate) return false;
        trials++;
    }
    return trials >= 2;
}

/* Most rows have too few trials to tune alone. They try what has won in the memory row that is most like them: in
 * their own team or else in the whole one; for a sweep, in the row that sets its roof, and in `update`. */
static bool borrow_variant(const Plan *plan, const Row *row, Variant *variant) {
    const Op op = row->task.op;
    const Level level = LESSER(row->level, DRAM);
    const Row *const models[] = {
        OP[op].sweeps ? top_row(plan, row->place, row->team) : find_row(plan, MEMORY, row->team, op, level),
        OP[op].sweeps ? find_row(plan, MEMORY, row->team, UPDATE, level)
                      : find_row(plan, MEMORY, plan->whole, op, level),
    };
    for (size_t i = 0; i < COUNT(models); i++) {
        if (!models[i] || models[i] == row || !models[i]->sample_count) continue;
        const Variant won = models[i]->best.variant;
        *variant = OP[op].sweeps ? sweep_after(models[i]->task.op, won, row->task.flops) : won;
        if (!clean_trials_of(row, *variant)) return true;
    }
    return false;
}

static bool has_made_every_move(const Row *row) {
    return !row->section->tuned || row->next_move - row->moves_at_gain >= MOVES;
}

/* Tuning climbs: a trial is the best variant so far with one thing changed. A spoilt trial is run again. Every fourth
 * trial repeats the best, which gives its median; so do all once `closing`, and those that a median still needs. */
static Variant next_variant(const Plan *plan, Row *row, bool closing) {
    enum { CYCLE = 4 };
    const Variant best = best_variant(row);
    if (!row->section->tuned) return best;
    const size_t trials = row->sample_count;
    if (trials && row->samples[trials - 1].spoilt) return row->samples[trials - 1].variant;
    if (row->challenger) {
        const Variant theirs = fitted(row->challenger->best.variant, row->task.op, row->task.reach);
        row->challenger = NULL;
        return theirs;
    }
    Variant variant = best;
    const size_t step = row->clean_count % CYCLE;
    if ((!trials || (step == 1 && !closing)) && borrow_variant(plan, row, &variant)) return variant;
    /* The first variant is the likeliest, and may have lost by one poor trial. */
    if (!step && !closing && clean_trials_of(row, row->task.variant) < 2) return row->task.variant;
    if (!step || closing || (has_made_every_move(row) && !has_median(row))) return best;
    for (size_t tries = 0; tries < MOVES; tries++) {
        variant = moved(best, row->next_move++ % MOVES, row->task.op, row->task.reach);
        if (!same_variant(variant, best) && !has_lost(row, variant)) return variant;
    }
    return best;
}

/* A row has settled when its tuning is over, it has its median, and its best has not risen for `patience_seconds`,
 * so that one bad spell of the machine cannot pass for its limit. */
static void learn_from(const Plan *plan, Row *row, Sample sample, double patience_seconds) {
    const double noise = 0.01;
    const double at_roof = 0.97; /* it has nothing left to gain */
    if (sample.rate > (1 + noise) * row->best.rate) {
        row->moves_at_gain = row->next_move;
        row->gain_time = now();
    }
    record(row, sample);
    row->settled = has_median(row) && now() - row->gain_time >= patience_seconds &&
                   (has_made_every_move(row) || share_of_bounds(plan, row) > at_roof);
}

/* ==== The rotation ============================================================================================== */

/* Rows take turns, so that a busy spell costs each some trials and none its figure. A phase is a choice of rows. */
typedef struct {
    bool (*takes)(const Run *run, const Row *row);
    bool repeats_winners; /* and tunes no more */
    bool hurries;         /* one trial a visit */
} Phase;

static bool is_main_roof(UNUSED const Run *run, const Row *row) { return row->roof && row->team->roles & IN_FULL; }
static bool is_starved(const Run *run, const Row *row) { return lacks_clean_trials(&run->plan, row); }
static bool is_untried(UNUSED const Run *run, const Row *row) { return !row->sample_count; }
static bool is_worth_time(UNUSED const Run *run, const Row *row) { return row->roof || !row->settled; }
static bool is_roof(UNUSED const Run *run, const Row *row) { return row->roof; }

/* A median needs trials in the state of the best, which may be gone. */
static bool lacks_median(const Run *run, const Row *row) {
    return !has_median(row) && (!is_watched(run, row) || row->best.state == run->watch.state);
}

/* A roof needs a median in each state, and another row one trial. */
static size_t trials_owed_in_state(const Run *run, const Row *row) {
    if (!is_watched(run, row) || run->watch.state_count < 2) return 0;
    const size_t least = row->roof ? LEAST_FOR_MEDIAN : 1;
    const size_t trials = trials_in_state(row, run->watch.state);
    return least - LESSER(trials, least);
}

static bool is_unfinished_roof(const Run *run, const Row *row) {
    if (!row->roof) return false;
    const Plan *const plan = &run->plan;
    const bool is_top = row == top_row(plan, row->roof, NULL) || row == top_row(plan, row->roof, plan->whole);
    return trials_owed_in_state(run, row) || (is_top && lacks_median(run, row));
}

static const Phase OPENING = {.takes = is_main_roof}; /* the other rows will borrow their tuning */
static const Phase MAKING_UP = {.takes = is_starved};
static const Phase FIRST_ROUND = {.takes = is_untried, .hurries = true};
static const Phase ALL_ROWS = {.takes = is_worth_time};
static const Phase CONFIRMING = {.takes = lacks_median, .repeats_winners = true, .hurries = true};
static const Phase CLOSING = {.takes = is_roof, .repeats_winners = true};
static const Phase CATCHING_UP = {.takes = is_unfinished_roof, .repeats_winners = true, .hurries = true};

typedef struct {
    Run *run;
    const Phase *phase;
    double end;              /* of the phase */
    double patience_seconds; /* see learn_from() */
    double due;              /* how far the rotation has come, in the unit of Row.due */
    double horizon;          /* a turn runs the team's rows that are due before this */
} Rotation;

static bool takes_part(const Rotation *rotation, const Row *row) {
    return !row->section->held && rotation->phase->takes(rotation->run, row);
}

/* Time goes to the rows that may set a roof and have not settled, in whatever team, and to the sweep where it sags
 * under the roofs. */
static double present_weight(const Plan *plan, const Row *row) {
    const double sagging = 0.9;
    if (OP[row->task.op].sweeps) return row->weight * (share_of_bounds(plan, row) < sagging ? 3 : 0.5);
    if (!row->roof) return row->weight;
    const double weight = row == top_row(plan, row->roof, NULL) ? row->weight / team_weight(row->team) : row->weight;
    if (is_contender(plan, row)) return weight * (row->settled ? 1 : 2);
    return weight * (row->settled ? 0.125 : 0.5);
}

/* Of one team or, with NULL, of any. */
static Row *neediest_row(const Rotation *rotation, const Team *team) {
    if (now() >= rotation->end) return NULL;
    Row *neediest = NULL;
    EACH_ROW(row, &rotation->run->plan) {
        if ((team && row->team != team) || (neediest && row->due >= neediest->due)) continue;
        if (takes_part(rotation, row)) neediest = row;
    }
    return neediest;
}

/* It runs before any row that waits its turn. Roofs go first, from the highest. */
static void call_up(const Plan *plan, Row *row) {
    row->settled = false;
    row->due = row->roof ? -share_of(top_row(plan, row->roof, row->team), row) : 0;
}

/* The machine may be at its best just now. */
static void answer_challenge(const Plan *plan, const Row *row) {
    const Bounds bounds = bounds_of(plan, row);
    if (bounds.arithmetic && share_of(bounds.arithmetic, row) > 1) call_up(plan, bounds.arithmetic);
    if (!bounds.traffic || share_of(bounds.traffic, row) <= 1) return;
    bounds.traffic->challenger = row;
    call_up(plan, bounds.traffic);
}

/* The host may not leave us long in a state, so each roof has one trial in it before any has a second. */
static void meet_state(const Run *run) {
    EACH_ROW(row, &run->plan) {
        const size_t owed = trials_owed_in_state(run, row);
        if (!owed) continue;
        call_up(&run->plan, row);
        row->due -= (double)owed;
    }
}

/* A cache that was not in its steady state, as when the host has just moved a CPU, lends a short trial some traffic
 * for nothing. So a trial that would lift the DRAM roof by more than noise is run again at once, and that one counts.
 */
static Sample run_with_proof(Run *run, Trial trial) {
    const double noise = 0.02;
    const Row *const row = trial.row;
    const Sample sample = run_trial(run, &trial);
    const Row *const roof = row->level == DRAM ? top_row(&run->plan, row->place, row->team) : NULL;
    if (!roof || sample.failed || gb_per_s_at(row, sample.rate) < (1 + noise) * gb_per_s(roof)) return sample;
    trial.settles_caches = false;
    return run_trial(run, &trial);
}

/* Settling a large cache takes longer than a trial. A DRAM row then stays on, and tunes for as long again. */
static void visit(const Rotation *rotation, Row *row) {
    Run *const run = rotation->run;
    const double start = now();
    const bool lingers = row->section->lingers && row->level == DRAM && !rotation->phase->hurries;
    double end = start;
    Trial last = {0};
    do {
        const bool repeats = rotation->phase->repeats_winners || trials_owed_in_state(run, row);
        Trial trial = usual_trial(&run->plan, row, next_variant(&run->plan, row, repeats));
        trial.settles_caches = !last.row || !same_traffic(trial.variant, last.variant);
        const Sample sample = run_with_proof(run, trial);
        learn_from(&run->plan, row, sample, rotation->patience_seconds);
        if (sample.rate >= row->best.rate) answer_challenge(&run->plan, row);
        if (lingers && !last.row) end = start + 2 * (now() - start - trial.seconds);
        last = trial;
    } while (now() < LESSER(end, rotation->end) && takes_part(rotation, row));
    row->due = GREATER(row->due, rotation->due) + (now() - start) / present_weight(&run->plan, row);
    meet_state(run);
}

static void take_turn(Team *team, void *state) {
    const Rotation *const rotation = state;
    for (Row *row = NULL; (row = neediest_row(rotation, team)) && row->due <= rotation->horizon;) visit(rotation, row);
}

/* Until `end`, or until it runs out of rows. A team keeps the machine for many trials, while other threads sleep. */
static void run_phase(Rotation *rotation, const Phase *phase, double end) {
    const double trials_in_round = 100; /* of all teams' turns */
    Plan *const plan = &rotation->run->plan;
    rotation->phase = phase;
    rotation->end = end;
    for (const Row *next = NULL; (next = neediest_row(rotation, NULL));) {
        double weight = 0;
        EACH_ROW(row, plan) weight += takes_part(rotation, row) ? row->weight : 0;
        rotation->due = GREATER(rotation->due, next->due);
        rotation->horizon = rotation->due + trials_in_round * plan->trial_seconds / weight;
        show_progress(rotation->run);
        rotation->run->crew->give_turn(plan, next->team, take_turn, rotation);
    }
}

/* The roofs come first, and get their least trials even if the start was slow. On a busy machine they get up to half
 * of `seconds` again at the end. */
static void rotate(Run *run, double deadline, double seconds) {
    const double opening_share = 0.2;
    const double closing_share = 0.3;
    const double patience_share = 0.25;
    const double extra_share = 0.5;
    Rotation rotation = {.run = run, .patience_seconds = patience_share * seconds};
    run_phase(&rotation, &MAKING_UP, now() + opening_share * seconds);
    run_phase(&rotation, &OPENING, now() + opening_share * (deadline - now() - first_round_seconds(&run->plan)));
    run_phase(&rotation, &FIRST_ROUND, DBL_MAX);
    run_phase(&rotation, &ALL_ROWS, deadline - closing_share * (deadline - now()));
    run_phase(&rotation, &CONFIRMING, deadline - closing_share * (deadline - now()));
    run_phase(&rotation, &CLOSING, deadline);
    const Evidence evidence = gather_evidence(&run->watch, &run->plan);
    if (was_busy(&evidence)) run_phase(&rotation, &MAKING_UP, now() + extra_share * seconds);
}

/* A last moment for the roofs, after the hold, in which the host may have moved us too. */
static void catch_up(Run *run, double seconds) {
    const double share = 0.02;
    Rotation rotation = {.run = run};
    meet_state(run);
    run_phase(&rotation, &CATCHING_UP, now() + share * seconds);
}

/* ==== Sustained load ============================================================================================ */

/* Trials, added up. */
typedef struct {
    double seconds;
    double elements;
    double cycles;
} Total;

static void add_to(Total *total, const Sample *sample) {
    total->seconds += sample->seconds;
    total->elements += sample->seconds * sample->rate;
    total->cycles += sample->seconds * sample->ghz;
}

static void add_step(Run *run, const Row *row, double seconds, Total total) {
    run->steps = resize(run->steps, run->step_count + 1, sizeof(Step));
    run->steps[run->step_count++] = (Step){row, seconds, total.elements / total.seconds, total.cycles / total.seconds};
}

/* A sweep draws the most power at the ridge, where both of its rates are high: it holds that row, if there is one. */
static void move_to_ridge(const Plan *plan, Row *row) {
    double most = 0;
    EACH_ROW(other, plan) {
        if (other->team != row->team || other->task.op != row->task.op || other->level != row->level) continue;
        if (gflops(other) * gb_per_s(other) <= most || !OP[row->task.op].sweeps) continue;
        most = gflops(other) * gb_per_s(other);
        row->task.flops = other->task.flops;
        row->task.variant = other->best.variant;
    }
}

/* Trials follow each other with gaps of some 50 us, for the clock, which no power limit notices. The row's rate is the
 * mean of the last quarter, less any trials that other work spoilt. */
static void hold_row(Run *run, Row *row) {
    const double least_steps = 10;
    const double most_steps = 120;
    const double step_seconds = 0.1;
    const double longest_trial = 0.01;
    const double tail_share = 0.25;
    const double seconds = run->plan.hold_seconds;
    const size_t steps = (size_t)LESSER(GREATER(seconds / step_seconds, least_steps), most_steps);
    move_to_ridge(&run->plan, row);
    Trial trial = {.row = row, .variant = row->task.variant, .settles_caches = true};
    trial.seconds = LESSER(longest_trial, seconds / (double)steps / 4);
    Total tail = {0};
    Total clean_tail = {0};
    const double start = now();
    double elapsed = 0;
    for (size_t step = 1; step <= steps; step++) {
        Total total = {0};
        while (elapsed < seconds * (double)step / (double)steps) {
            const Sample sample = run_trial(run, &trial);
            trial.settles_caches = false;
            elapsed = now() - start;
            record(row, sample);
            add_to(&total, &sample);
            if (elapsed < (1 - tail_share) * seconds) continue;
            add_to(&tail, &sample);
            if (!sample.spoilt) add_to(&clean_tail, &sample);
        }
        if (total.seconds > 0) add_step(run, row, elapsed, total);
        show_progress(run);
    }
    const bool broken = clean_tail.seconds < tail.seconds / 2;
    const Total held = broken ? tail : clean_tail;
    row->best.rate = held.elements / held.seconds;
    row->best.ghz = held.cycles / held.seconds;
    row->disturbed = broken;
}

static void hold_rows(Team *team, void *state) {
    Run *const run = state;
    EACH_ROW(row, &run->plan) {
        if (row->section->held && row->team == team) hold_row(run, row);
    }
}

/* ==== The whole measurement ===================================================================================== */

/* Takes each fall of a quarter in one thread's load sweep as the end of a cache, once two points confirm it. The next
 * plateau starts at 3x that size, or later if the rate still falls. The last cache is taken as shared. */
static void caches_from_steps(Machine *machine, const Row *rows, size_t count) {
    enum { MOST_FOUND = 3 };
    const double fallen = 0.75;
    const double still_falling = 0.85;
    size_t sizes[MOST_FOUND];
    size_t found = 0;
    double plateau = 0;
    for (size_t i = 0; i + 2 < count && found < MOST_FOUND; i++) {
        plateau = GREATER(plateau, rows[i].best.rate);
        if (GREATER(rows[i + 1].best.rate, rows[i + 2].best.rate) > fallen * plateau) continue;
        const size_t bytes = rows[i].task.bytes;
        sizes[found++] = bytes;
        while (i + 2 < count &&
               (rows[i + 1].task.bytes < 3 * bytes || rows[i + 2].best.rate < still_falling * rows[i + 1].best.rate))
            i++;
        plateau = 0;
    }
    for (Cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count; cpu++)
        for (size_t level = 0; level < found; level++) {
            cpu->cache_bytes[level] = sizes[level];
            cpu->cache_owner[level] = level && level + 1 == found ? 0 : cpu->core;
        }
}

static void find_caches_by_sweep(Run *run) {
    Plan *const plan = &run->plan;
    const double seconds = LESSER(plan->budget_seconds, DEFAULT_SECONDS) / 5;
    Team alone = plan->teams[0];
    alone.threads = 1;
    alone.ball = NULL;
    drop_rows(plan);
    add_sizes(plan, &SECTIONS[SIZE], &alone, LOAD);
    rotate(run, now() + seconds, seconds);
    caches_from_steps(&plan->machine, plan->rows, plan->row_count);
    EACH_TEAM(team, plan) {
        size_caches(team, false);
        EACH_MEMBER(m, team) { /* the memory is laid out already */
            for (size_t level = 0; level < CACHES; level++)
                if (m->set_bytes[level] > team->share_bytes) m->set_bytes[level] = 0;
        }
    }
    note("the system gives no cache sizes: these are steps found in a size sweep");
}

/* When the rotation must end. One thread gives the memory back at exit: about 200 GB/s of huge pages, 10 of others. */
static double rotation_deadline(const Run *run) {
    const Plan *const plan = &run->plan;
    const double huge = GREATER(run->huge_share, 0);
    const double freeing = (double)plan->memory_bytes * (huge / 200e9 + (1 - huge) / 10e9);
    return run->start + plan->seconds - holding_seconds(plan) - freeing;
}

/* A short run that is late takes the time from its hold, which was never a whole second. */
static void shorten_hold(Plan *plan, double late_seconds) {
    if (late_seconds <= 0 || plan->settings->sustain_seconds > 0 || plan->hold_seconds >= 1) return;
    plan->hold_seconds = GREATER(plan->hold_seconds - late_seconds, plan->hold_seconds / 4);
}

static void begin_run(Run *run) {
    require_rows(&run->plan);
    run->watch = start_watch(&run->plan);
    run->huge_share = run->crew->prepare(&run->plan);
}

static void end_run(Run *run) {
    clear_progress();
    run->evidence = gather_evidence(&run->watch, &run->plan);
    run->seconds = now() - run->start;
    if (!run->plan.machine.pinned) note("threads could not be pinned, so the system placed them");
}

/* The hold comes last, so that its heat lowers no roof. */
static void measure(Run *run) {
    Plan *const plan = &run->plan;
    begin_run(run);
    if (!plan->machine.caches_known && plan->needs_sets) find_caches_by_sweep(run);
    plan_rows(plan); /* again, now that the caches and the place of the pages are known */
    require_rows(plan);
    const double deadline = rotation_deadline(run);
    rotate(run, deadline, plan->budget_seconds);
    shorten_hold(plan, now() - deadline);
    run->crew->give_turn(plan, plan->whole, hold_rows, run);
    catch_up(run, plan->budget_seconds);
    end_run(run);
    judge_roofs(run);
    EACH_ROW(row, plan) { /* the best trial under load is the one that met the least of it */
        if (row->loaded && median_trial(row)) row->best = *median_trial(row);
    }
}

static const Row *first_failure(const Plan *plan) {
    EACH_ROW(row, plan) {
        if (row->failed) return row;
    }
    return NULL;
}

/* ==== Output: facts ============================================================================================= */

/* Each function here prints `key: value` lines, and returns how many. */

/* A value in the making. What would not fit a line of the table is cut off. */
typedef struct {
    char text[101];
} Value;

PRINTF_LIKE(3) static void append(Value *value, const char *separator, const char *format, ...) {
    size_t length = strlen(value->text);
    snprintf(value->text + length, sizeof value->text - length, "%s", length ? separator : "");
    length = strlen(value->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value->text + length, sizeof value->text - length, format, arguments);
    va_end(arguments);
}

/* An empty value has no line. */
PRINTF_LIKE(2) static size_t fact(const char *key, const char *format, ...) {
    Value value;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value.text, sizeof value.text - strlen(key) - strlen(": "), format, arguments);
    va_end(arguments);
    if (*value.text) printf("%s: %s\n", key, value.text);
    return *value.text != 0;
}

static size_t print_caches(const char *key, const size_t *bytes) {
    Value sizes = {0};
    for (size_t level = 0; level < CACHES; level++)
        if (bytes[level]) append(&sizes, ", ", "%s %zu KiB", LEVEL_NAMES[level], (bytes[level] + KIB / 2) / KIB);
    return fact(key, "%s", *sizes.text ? sizes.text : "unknown");
}

static size_t print_guest(const Machine *machine) {
    static const char *const answers[] = {[UNKNOWN] = "", [NO] = "no", [YES] = "yes"};
    return fact("guest", "%s", answers[machine->guest]);
}

static size_t print_machine(const Plan *plan) {
    const Machine *const machine = &plan->machine;
    struct utsname system;
    uname(&system);
    size_t lines = fact("cpu", "%s", *machine->name ? machine->name : "unknown");
    lines += fact("design", "%s", machine->design);
    lines += fact("system", "%s %s", system.sysname, system.machine);
    lines += print_guest(machine);
    lines += fact("cores", "%zu, on %zu of %zu CPUs, %s", machine->core_count, machine->cpu_count,
                  machine->online_count, machine->pinned ? "pinned" : "not pinned");
    lines += print_caches("caches", machine->cpus->cache_bytes);
    return lines + print_caches("caches-in-all", plan->whole->level_bytes);
}

static size_t print_build(const Plan *plan) {
    Value compiler = {0};
#ifdef __clang__
    append(&compiler, "", "clang %d.%d.%d", __clang_major__, __clang_minor__, __clang_patchlevel__);
#else
    append(&compiler, "", "gcc %d.%d.%d", __GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#endif
#ifdef _OPENMP
    append(&compiler, ", ", "OpenMP %d", _OPENMP);
#endif
    size_t lines = fact("compiler", "%s", compiler.text);
    lines += fact("vectors", "%s, %zu bits", isas[widest_isa()].name, vector_bits(widest_isa()));
    if (plan->settings->isa) lines += fact("isa-limit", "%s", isas[isa_count - 1].name);
    lines += fact("left-out", "%s", left_out());
    return lines + fact("allocation", "%zu MiB", plan->memory_bytes / MIB);
}

/* That of the whole team's highest row at the outermost level, which depends on it most; or else the commonest. */
static const State *state_of_roofs(const Run *run) {
    const Watch *const watch = &run->watch;
    const Row *top = NULL;
    EACH_ROW(row, &run->plan) {
        if (row->team != run->plan.whole || !row->roof || !depends_on_state(row)) continue;
        if (!top || row->level > top->level || (row->level == top->level && height(row) > height(top))) top = row;
    }
    if (top) return &watch->states[top->best.state];
    const State *commonest = watch->states;
    for (size_t i = 1; i < watch->state_count; i++)
        if (watch->states[i].trials > commonest->trials) commonest = &watch->states[i];
    return commonest;
}

/* The hand-over time of each state that lasted or gave the roofs, in order. */
static List states_seen(const Run *run) {
    List seen = {0};
    for (const State *state = run->watch.states; state < run->watch.states + run->watch.state_count; state++)
        if (state->trials >= LEAST_STATE_TRIALS || state == state_of_roofs(run))
            insert_sorted(&seen, (unsigned)(state->mean_ns + 0.5));
    return seen;
}

static size_t print_states(const Run *run) {
    const List seen = states_seen(run);
    if (!seen.count) return 0;
    Value all = {0};
    for (size_t i = 0; i < seen.count && seen.count > 1; i++) append(&all, " ", "%u", seen.at[i]);
    const size_t lines = fact("core-to-core-ns", "%u", (unsigned)(state_of_roofs(run)->mean_ns + 0.5));
    return lines + fact("core-to-core-seen-ns", "%s", all.text);
}

static void append_latency(Value *latencies, const Row *row) {
    const double ns = (double)counted_threads(row) * 1e9 / row->best.rate;
    const int decimals = (ns < 99.95) + (ns < 9.995);
    append(latencies, ", ", "%s %.*f", row->place, decimals, ns);
}

/* On the fewest threads, and under load. */
static size_t print_latencies(const Plan *plan) {
    Value latencies = {0};
    EACH_ROW(row, plan) {
        if (row->task.op == CHASE && (row->team == plan->teams || row->loaded)) append_latency(&latencies, row);
    }
    return fact("latency-ns", "%s", latencies.text);
}

static const char *name_if_disturbed(const Row *row) {
    if (!row->disturbed) return "";
    return row->roof ? row->roof : row->section->name;
}

static Value disturbed_names(const Run *run) {
    Value names = {0};
    EACH_ROW(row, &run->plan) {
        const Row *first = run->plan.rows;
        while (strcmp(name_if_disturbed(first), name_if_disturbed(row)) != 0) first++;
        if (row->disturbed && row == first) append(&names, " ", "%s", name_if_disturbed(row));
    }
    return names;
}

static size_t print_disturbance(const Run *run) {
    const Evidence *const e = &run->evidence;
    const Value names = disturbed_names(run);
    if (!*names.text && !was_busy(e)) return 0;
    const size_t lines = fact("disturbed", "%s", names.text);
    return lines + fact("disturbance",
                        "cpu-share %.2f, steal %.2f, spoilt-trials %.2f, sibling-load %.2f, switches %ld", e->cpu_share,
                        e->steal, e->spoilt_trials, e->sibling_load, e->switches);
}

static size_t print_facts(const Run *run) {
    size_t lines = print_machine(&run->plan);
    lines += print_build(&run->plan);
    if (run->huge_share >= 0) lines += fact("huge-pages", "%.0f%%", 100 * run->huge_share);
    lines += fact("seconds", "%.1f", run->seconds);
    lines += print_states(run);
    lines += print_latencies(&run->plan);
    return lines + print_disturbance(run);
}

/* What those facts mean, in words. A cause is named only where the evidence has it. */
static void note_findings(const Run *run) {
    const Value names = disturbed_names(run);
    if (*names.text && was_busy(&run->evidence))
        note("the machine was busy, so the roofs named as disturbed may be low");
    else if (*names.text) note("the machine was busy or unsteady: trials disagree, so the disturbed roofs may be low");
    else if (was_busy(&run->evidence))
        note("other work ran too: the roofs come from clean trials, but other rows may be low");
    if (states_seen(run).count > 1)
        note("the host moved the virtual CPUs: L3 and DRAM are of the best state that lasted");
}

static void print_notes(const char *key, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) fact(key, "%s", notes[i]);
}

/* ==== Output: the table ========================================================================================= */

static void print_rate(double rate) { /* three significant digits at least */
    enum { MOST_DECIMALS = 6 };
    int decimals = (rate < 1e5) + (rate < 100);
    for (int scale = 1; rate * scale < 1 && decimals < MOST_DECIMALS; scale *= 10) decimals++;
    if (rate > 0) printf(" %8.*f", decimals, GREATER(rate, 1e-6));
    else printf(" %8s", "-");
}

static void print_ghz(double ghz) {
    if (ghz >= 0.001) printf(" %5.3f\n", ghz);
    else printf(" %5s\n", "-");
}

static void print_header(void) {
    puts("section   kernel  type isa    level  cores threads       bytes flop/B  GFLOP/s     GB/s median   GHz");
}

static void print_row(const char *section, const Row *row, const char *place) {
    const Task *const task = &row->task;
    const double intensity = OP[task->op].arrays ? task->flops / element_traffic(row) : 0;
    const double median = median_share(row);
    char bytes[24] = "-";
    char flop_per_byte[16] = "-";
    if (row->best.bytes) snprintf(bytes, sizeof bytes, "%zu", row->best.bytes);
    if (intensity > 0) snprintf(flop_per_byte, sizeof flop_per_byte, "%.*g", intensity < 0.1 ? 3 : 4, intensity);
    printf("%-9s %-7s %s %-6s %-6s %-8s %4zu %11s %6s", section, OP[task->op].name, TYPES[task->precision].name,
           isas[row->best.variant.isa].name, place, row->team->name, counted_threads(row), bytes, flop_per_byte);
    print_rate(gflops(row));
    print_rate(gb_per_s(row));
    if (median > 0) printf(" %5.0f%%", GREATER(100 * median, 1));
    else printf(" %6s", "-");
    print_ghz(row->best.ghz);
}

static void print_tuning(const Row *row) {
    printf("tuned: %s %s %s %zu: ", OP[row->task.op].name, row->place, row->team->name, row->team->threads);
    print_variant(row->best.variant);
    putchar('\n');
}

static size_t printed_rows(const Plan *plan) {
    size_t count = plan->row_count;
    EACH_ROW(row, plan) count += row->team->alias != NULL;
    return count;
}

static void print_rows(const Run *run) {
    const Plan *const plan = &run->plan;
    EACH_ROW(row, plan) {
        if (row->roof && row->section->tuned) print_tuning(row);
        if (row->raised_to)
            fact("raised", "%s %s %s %s %zu: to the rate of a row of %s", OP[row->task.op].name,
                 TYPES[row->task.precision].name, row->place, row->team->name, row->team->threads,
                 row->raised_to->section->name);
    }
    fact("rows", "%zu", printed_rows(plan));
    print_header();
    EACH_ROW(row, plan) {
        print_row(row->section->name, row, row->place);
        if (row->team->alias) print_row(row->section->name, row, row->team->alias);
    }
    for (const Step *step = run->steps; step < run->steps + run->step_count; step++) {
        printf("held: %-4s %9.3f", step->row->place, step->seconds);
        print_rate(gflops_at(step->row, step->rate));
        print_rate(gb_per_s_at(step->row, step->rate));
        print_ghz(step->ghz);
    }
}

/* The summary must fit a screen. Its lines are granted in the order of their worth, while there is room. */
enum { SUMMARY_LINES = 40 };
typedef struct {
    size_t room;
    const Row *rows[SUMMARY_LINES];
    size_t row_count;
    size_t note_count;
    size_t tuning_count;
} Summary;

static void grant_row(Summary *summary, const Row *row) {
    for (size_t i = 0; i < summary->row_count; i++)
        if (summary->rows[i] == row) return;
    if (!row || !summary->room) return;
    summary->rows[summary->row_count++] = row;
    summary->room--;
}

/* Each precision's and each level's, in one team or with NULL in any. */
static void grant_roofs(Summary *summary, const Plan *plan, const Team *team) {
    for (size_t p = 0; p < PRECISIONS; p++)
        if (!team || !TYPES[p].peak_only) grant_row(summary, top_row(plan, TYPES[p].name, team));
    for (size_t level = 0; level < LEVELS; level++) grant_row(summary, top_row(plan, LEVEL_NAMES[level], team));
}

static Summary plan_summary(const Plan *plan, size_t fact_lines) {
    enum { OTHER_LINES = 6 }; /* the version, the header, roofs, ridge, read-only and validation */
    Summary summary = {.room = SUMMARY_LINES - OTHER_LINES - fact_lines};
    grant_roofs(&summary, plan, NULL);
    EACH_ROW(row, plan) {
        if (row->section->held) grant_row(&summary, row);
    }
    const size_t note_lines = LESSER(note_count, summary.room);
    summary.note_count = note_lines < note_count ? note_lines - 1 : note_count; /* and a line that counts the rest */
    summary.room -= note_lines;
    EACH_TEAM(team, plan) {
        if (team->roles & FAR_MEMORY) grant_row(&summary, top_row(plan, team->memory_name, NULL));
    }
    if (plan->teams->threads == 1) grant_roofs(&summary, plan, plan->teams);
    summary.tuning_count = summary.room;
    return summary;
}

static void print_dram_facts(const Plan *plan) {
    const Row *const peak = top_row(plan, TYPES[plan->precision].name, NULL);
    const Row *const dram = top_row(plan, LEVEL_NAMES[DRAM], NULL);
    if (peak && dram) fact("ridge", "%.2f FLOP/byte", gflops(peak) / gb_per_s(dram));
    const Row *load = NULL;
    EACH_TEAM(team, plan) {
        const Row *const row = *team->memory_name ? NULL : find_row(plan, MEMORY, team, LOAD, DRAM);
        if (row && (!load || height(row) > height(load))) load = row;
    }
    if (load)
        fact("read-only", "%.*f GB/s from DRAM on %zu thread%s", gb_per_s(load) < 10 ? 3 : 1, gb_per_s(load),
             load->team->threads, load->team->threads > 1 ? "s" : "");
}

static void print_summary(const Run *run, Summary summary) {
    const Plan *const plan = &run->plan;
    puts("\nsummary: " VERSION_LINE);
    print_facts(run);
    print_header();
    for (size_t i = 0; i < summary.row_count; i++) {
        const Row *const row = summary.rows[i];
        print_row(row->roof ? "roof" : row->section->name, row, row->place);
    }
    fact("roofs", "%zu", summary.row_count);
    for (size_t level = LEVELS; level-- && summary.tuning_count;) {
        const Row *const roof = top_row(plan, LEVEL_NAMES[level], NULL);
        if (!roof) continue;
        print_tuning(roof);
        summary.tuning_count--;
    }
    print_dram_facts(plan);
    print_notes("note", 0, summary.note_count);
    if (summary.note_count < note_count) fact("more-notes", "%zu", note_count - summary.note_count);
    const Row *const failure = first_failure(plan);
    if (failure) fact("validation", "FAILED in %s %s", failure->section->name, OP[failure->task.op].name);
    else fact("validation", "passed");
}

static void print_table(const Run *run) {
    const double overrun = 1.1;
    note_findings(run);
    if (run->seconds > overrun * GREATER(run->plan.seconds, run->plan.budget_seconds) && !was_busy(&run->evidence))
        note("first touch and one trial of each row took longer than the %.3g s asked for", run->plan.budget_seconds);
    puts(VERSION_LINE);
    const Summary summary = plan_summary(&run->plan, print_facts(run));
    print_notes("note", summary.note_count, note_count);
    print_rows(run);
    print_summary(run, summary);
}

static void print_team(const Team *team) {
    printf("team: %s %zu", team->name, team->threads);
    if (team->alias) printf(" %s", team->alias);
    printf("; first thread's KiB");
    for (Level level = L1; level <= DRAM; level++) {
        if (!team->share_bytes || !has_level(team, level)) continue;
        const char *const place = *team->memory_name ? team->memory_name : LEVEL_NAMES[level];
        printf(" %s %zu", place, team->members->set_bytes[level] / KIB);
    }
    for (size_t i = 0; i < team->threads; i++) printf("%s%u", i ? "," : "; CPUs ", team->members[i].cpu->id);
    putchar('\n');
}

static void print_plan(const Plan *plan) {
    const double touch_bytes_per_second = 1e9 * (double)LESSER(plan->workers, 100);
    print_machine(plan);
    print_build(plan);
    fact("seconds", "%.1f", plan->seconds);
    fact("least-seconds", "%.1f",
         (double)plan->memory_bytes / touch_bytes_per_second + first_round_seconds(plan) + holding_seconds(plan));
    fact("rows", "%zu", printed_rows(plan));
    EACH_TEAM(team, plan) print_team(team);
    print_notes("note", 0, note_count);
}

/* ==== --stream =================================================================================================== */

/* The `stream` section by STREAM's rules: one thread count, three arrays, whole passes of each kernel in turn with no
 * warming, and the first pass dropped. */

static void plan_stream(Plan *plan) {
    const Settings *const settings = plan->settings;
    const Section *const section = &SECTIONS[STREAM];
    const List asked = asked_counts(plan);
    plan->precision = memory_precision(settings);
    plan->gap_bytes = round_up(settings->stream_offset * TYPES[plan->precision].bytes, LINE_BYTES);
    plan->workers = count_workers(plan, &asked, plan->machine.cpu_count);
    plan->whole = add_team(plan, "all", SCALING | WHOLE, plan->workers, ANY, ANY);
    want_memory_for(plan, section);
    add_pools(plan, false);
    plan_memory(plan);
    add_section(plan, section);
    plan_time(plan);
    EACH_ROW(row, plan) {
        row->task.block_bytes = 0;
        row->task.three_arrays = true;
        row->task.gap_bytes = plan->gap_bytes;
    }
}

/* A round with a spoilt pass does not count, while that has not doubled the rounds. */
static void run_rounds(UNUSED Team *team, void *state) {
    Run *const run = state;
    const size_t passes = run->plan.settings->stream_passes;
    for (size_t round = 0, counted = 0; counted < passes && round < 2 * passes; round++) {
        bool spoilt = false;
        EACH_ROW(row, &run->plan) {
            const Sample sample = run_trial(run, &(Trial){.row = row, .variant = row->task.variant});
            row->failed |= sample.failed;
            if (round) record(row, sample);
            spoilt |= round && sample.spoilt;
        }
        counted += !spoilt;
    }
}

static void measure_stream(Run *run) {
    begin_run(run);
    run->crew->give_turn(&run->plan, run->plan.whole, run_rounds, run);
    end_run(run);
    EACH_ROW(row, &run->plan) {
        const size_t least = LESSER(LEAST_FOR_MEDIAN, run->plan.settings->stream_passes - 1);
        const bool starved = was_busy(&run->evidence) && row->clean_count < least;
        row->roof = row->place;
        row->disturbed = row->level == DRAM && (starved || cores_were_shared(&run->evidence) || is_unsteady(row));
    }
}

/* Spoilt passes are left out of the times, unless there are no others. */
static void print_stream_row(const char *label, const Row *row) {
    double total = 0;
    double longest = 0;
    size_t count = 0;
    for (const Sample *sample = row->samples; sample < row->samples + row->sample_count; sample++) {
        if (sample->spoilt && row->clean_count) continue;
        total += sample->seconds;
        longest = GREATER(longest, sample->seconds);
        count++;
    }
    printf("%-11s%12.1f  %11.6f  %11.6f  %11.6f\n", label, 1000 * gb_per_s(row), total / (double)count,
           row->best.seconds, longest);
}

static void print_stream(const Run *run) {
    static const char *const labels[OPS] = {[COPY] = "Copy:", [SCALE] = "Scale:", [SUM] = "Add:", [TRIAD] = "Triad:"};
    const Plan *const plan = &run->plan;
    const Settings *const settings = plan->settings;
    const Row *const first = plan->rows;
    const size_t size = TYPES[plan->precision].bytes;
    const size_t used = first->best.bytes / OP[first->task.op].arrays / size;
    printf("STREAM-style bandwidth by " VERSION_LINE "\nBytes per element = %zu\n", size);
    printf("Array size = %zu (elements), Offset = %zu (elements)\n",
           settings->stream_elements ? settings->stream_elements : used, settings->stream_offset);
    printf("Passes = %zu\nNumber of Threads counted = %zu\n", settings->stream_passes, plan->workers);
    print_caches("caches-in-all", plan->whole->level_bytes);
    fact("level", "%s", first->place);
    print_guest(&plan->machine);
    print_states(run);
    print_disturbance(run);
    if (first->level != DRAM)
        note("the arrays are under %dx the caches: these are not DRAM rates", LEAST_DRAM_OVER_CACHES);
    note_findings(run);
    print_notes("Note", 0, note_count);
    puts("Function    Best Rate MB/s  Avg time     Min time     Max time");
    EACH_ROW(row, plan) print_stream_row(labels[row->task.op], row);
    puts(first_failure(plan) ? "Failed Validation" : "Solution Validates");
}

/* ==== Options =================================================================================================== */

#ifndef STREAM_ARRAY_SIZE /* these three are C expressions, as in STREAM; the other macros are read as text */
#define STREAM_ARRAY_SIZE 0
#endif
#ifndef NTIMES
#define NTIMES 0
#endif
#ifndef OFFSET
#define OFFSET 0
#endif

/* The name of a row of some table, or NULL if it has none. */
typedef const char *Namer(size_t row);
static const char *section_name(size_t row) { return SECTIONS[row].name; }
static const char *type_name(size_t row) { return TYPES[row].name; }
static const char *c_type_name(size_t row) { return TYPES[row].c_name; }

static bool is_word(const char *name, const char *text, size_t length) {
    return name && strlen(name) == length && !strncasecmp(text, name, length);
}

static bool parse_names(const char *text, Namer *name, unsigned count, List *list) {
    for (list->count = 0;; text++) {
        const size_t length = strcspn(text, ",");
        unsigned i = 0;
        while (i < count && !is_word(name(i), text, length)) i++;
        if (i == count) return false;
        if (!contains(list, i)) list->at[list->count++] = i;
        text += length;
        if (!*text) return true;
    }
}

static bool parse_seconds(const char *text, double *seconds) {
    const double a_day = 86400;
    char *end = NULL;
    *seconds = strtod(text, &end);
    return isdigit((unsigned char)*text) && !*end && *seconds > 0 && *seconds <= a_day;
}

static bool set_threads(Settings *s, const char *text) { return parse_ranges(text, 1, MAX_CPUS, &s->threads); }
static bool set_flops(Settings *s, const char *text) { return parse_ranges(text, 1, MAX_FLOPS, &s->flops); }
static bool set_memory(Settings *s, const char *text) { return parse_size(text, &s->memory_bytes) && s->memory_bytes; }
static bool set_passes(Settings *s, const char *text) { return parse_size(text, &s->stream_passes); }
static bool set_offset(Settings *s, const char *text) { return parse_size(text, &s->stream_offset); }
static bool set_sustain(Settings *s, const char *text) { return parse_seconds(text, &s->sustain_seconds); }

static bool set_precision(Settings *s, const char *text) {
    return parse_names(text, type_name, PRECISIONS, &s->precisions);
}

static bool set_only(Settings *s, const char *text) {
    return parse_names(text, section_name, COUNT(SECTIONS), &s->sections);
}

static bool set_type(Settings *s, const char *text) {
    return parse_names(text, c_type_name, PRECISIONS, &s->stream_type) && s->stream_type.count == 1;
}

static bool set_elements(Settings *s, const char *text) {
    return parse_size(text, &s->stream_elements) && s->stream_elements;
}

static bool set_seconds(Settings *s, const char *text) {
    s->seconds = 0;
    s->quick = !strcmp(text, "quick");
    return s->quick || parse_seconds(text, &s->seconds);
}

static bool set_isa(Settings *s, const char *text) {
    s->isa = text;
    return *text;
}

static bool set_sysroot(Settings *s, const char *text) {
    s->sysroot = text;
    return access(text, X_OK) == 0;
}

static bool set_fit(Settings *s, const char *text) {
    s->fit = !strcmp(text, "1");
    return s->fit || !strcmp(text, "0");
}

typedef struct {
    const char *flag;
    const char *example;
    const char *macro;
    const char *preset; /* what the macro expands to, which is its own name if it is not defined */
    bool (*set)(Settings *settings, const char *text);
    const char *help;
    const char *otherwise; /* the default, in the man page's words */
} Option;

#define QUOTE(...) #__VA_ARGS__
#define EXPANDED(...) QUOTE(__VA_ARGS__)
#define MACRO(name) #name, EXPANDED(name)
static const Option OPTIONS[] = {
    {"--threads", "1,2,4-8", MACRO(ROOFLINE_THREADS), set_threads, "thread counts", "1, doublings, all cores"},
    {"--precision", "fp64,bf16", MACRO(ROOFLINE_PRECISION), set_precision, "of fp64,fp32,fp16,bf16,int8", "all"},
    {"--flops", "1,2,4", MACRO(ROOFLINE_FLOPS), set_flops, "FLOP an element in the FMA sweep", "1 to 1024"},
    {"--memory", "2G", MACRO(ROOFLINE_MEMORY), set_memory, "DRAM working set in all", "12 to 32 times the caches"},
    {"--isa", "avx2", MACRO(ROOFLINE_ISA), set_isa, "widest instruction set", "the CPU's widest"},
    {"--only", "peak,memory", MACRO(ROOFLINE_ONLY), set_only, "sections to run", "all"},
    {"--seconds", "60", MACRO(ROOFLINE_SECONDS), set_seconds, "time to spend", EXPANDED(DEFAULT_SECONDS)},
    {"--sustain", "120", MACRO(ROOFLINE_SUSTAIN), set_sustain, "seconds of FMA, then with DRAM too", "1, FMA only"},
    {"--array-size", "80000000", "STREAM_ARRAY_SIZE", NULL, set_elements, "elements in a stream array",
     "a third of the DRAM set"},
    {"--ntimes", "20", "NTIMES", NULL, set_passes, "passes of --stream; the first is dropped", "10"},
    {"--stream-type", "float", MACRO(STREAM_TYPE), set_type, "double or float", "the first precision"},
    {"--offset", "64", "OFFSET", NULL, set_offset, "elements between the arrays of --stream", "0"},
    {"--fit", "1", MACRO(ROOFLINE_FIT), set_fit, "drop --threads and --memory that do not fit", "0"},
    {"--sysroot", "DIR", "", NULL, set_sysroot, "read sys/ and proc/ under DIR", "/"},
};

static void print_help(void) {
    puts("usage: roofline [options]\n"
         "Measures this machine's compute and bandwidth roofs. -DMACRO=value sets a default.\n");
    for (const Option *o = OPTIONS; o < OPTIONS + COUNT(OPTIONS); o++)
        printf("  %-13s %-11s %-18s %s [%s]\n", o->flag, o->example, o->macro, o->help, o->otherwise);
    puts("  --set MACRO=value  the same as that macro's flag\n"
         "  --quick            a run of under 2 seconds, with coarser sweeps\n"
         "  --stream           the STREAM-style section alone, as Copy: to Triad: lines in MB/s\n"
         "  --plan             print the CPUs, sizes and time of the run, and measure nothing\n"
         "  --help, --version\n");
    printf("Sections:");
    for (size_t i = 0; i < COUNT(SECTIONS); i++) printf(" %s", SECTIONS[i].name);
    puts("\nOMP_NUM_THREADS caps the default thread counts. Exit status: 0, 1 failed, 2 bad usage.");
}

static void apply(Settings *settings, const Option *option, const char *source, const char *text) {
    if (!text || !option->set(settings, text))
        fail(EXIT_USAGE, "%s: cannot use '%s'; it takes a value such as %s (see --help)", source, text ? text : "",
             option->example);
}

/* A preset may stand in quotes. */
static void apply_presets(Settings *settings) {
    static char texts[COUNT(OPTIONS)][256];
    settings->stream_elements = (size_t)(STREAM_ARRAY_SIZE);
    settings->stream_passes = (NTIMES) > 0 ? (size_t)(NTIMES) : 0;
    settings->stream_offset = (size_t)(OFFSET);
    for (size_t i = 0; i < COUNT(OPTIONS); i++) {
        const char *const preset = OPTIONS[i].preset;
        if (!preset || !strcmp(preset, OPTIONS[i].macro)) continue;
        sscanf(preset + (*preset == '"'), "%255[^\"]", texts[i]);
        apply(settings, &OPTIONS[i], OPTIONS[i].macro, texts[i]);
    }
}

/* MACRO=value */
static void apply_pair(Settings *settings, const char *pair) {
    const size_t length = pair ? strcspn(pair, "=") : 0;
    if (!length || !pair[length]) fail(EXIT_USAGE, "--set takes KEY=VALUE, such as ROOFLINE_THREADS=1,2");
    const Option *option = OPTIONS;
    while (option < OPTIONS + COUNT(OPTIONS) && !is_word(option->macro, pair, length)) option++;
    if (option == OPTIONS + COUNT(OPTIONS))
        fail(EXIT_USAGE, "unknown key '%.*s'; --help lists the keys", (int)length, pair);
    apply(settings, option, option->macro, pair + length + 1);
}

/* A flag with a value, as one word or two. Returns how many words that was, or 0 if it is no such flag. */
static int apply_flag(Settings *settings, char *const *words) {
    const size_t length = strcspn(words[0], "=");
    const bool joined = words[0][length];
    const char *const value = joined ? words[0] + length + 1 : words[1];
    const Option *option = OPTIONS;
    while (option < OPTIONS + COUNT(OPTIONS) && !is_word(option->flag, words[0], length)) option++;
    if (option < OPTIONS + COUNT(OPTIONS)) apply(settings, option, option->flag, value);
    else if (is_word("--set", words[0], length)) apply_pair(settings, value);
    else return 0;
    return joined ? 1 : 2;
}

/* The stream type goes first among the precisions. */
static void settle_precisions(Settings *settings) {
    List *const precisions = &settings->precisions;
    const bool typed = settings->stream_type.count;
    if (typed && settings->stream) precisions->count = 0;
    if (typed && precisions->count && precisions->at[0] != settings->stream_type.at[0])
        fail(EXIT_USAGE, "the stream type must be the first precision, unless --stream is given");
    if (precisions->count) return;
    if (typed) *precisions = settings->stream_type;
    for (unsigned p = 0; p < PRECISIONS; p++)
        if (!contains(precisions, p)) precisions->at[precisions->count++] = p;
}

static void fill_in_defaults(Settings *settings) {
    enum { STREAM_PASSES = 10, HEADROOM = 64 }; /* for three arrays of doubles, and their rounding */
    if (GREATER(settings->stream_elements, settings->stream_offset) > SIZE_MAX / HEADROOM)
        fail(EXIT_USAGE, "the stream arrays are larger than the address space");
    if (settings->stream_passes < 2) settings->stream_passes = STREAM_PASSES; /* as STREAM does */
    settle_precisions(settings);
    if (!settings->flops.count)
        set_flops(settings, settings->quick ? "1,4,16,64,256,1024" : "1,2,4,8,16,32,64,128,256,512,1024");
}

/* `words` end with NULL. Returns false if they asked only for help or the version, which it has printed. */
static bool read_settings(Settings *settings, char *const *words) {
    apply_presets(settings);
    while (*words) {
        const char *const word = *words;
        const int used = apply_flag(settings, words);
        words += GREATER(used, 1);
        if (used) continue;
        if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
            print_help();
            return false;
        }
        if (!strcmp(word, "--version")) {
            puts(VERSION_LINE);
            return false;
        }
        if (!strcmp(word, "--quick")) set_seconds(settings, "quick");
        else if (!strcmp(word, "--stream")) settings->stream = true;
        else if (!strcmp(word, "--plan")) settings->plan = true;
        else fail(EXIT_USAGE, "unknown option '%s' (see --help)", word);
    }
    fill_in_defaults(settings);
    return true;
}

/* ==== Main ====================================================================================================== */

typedef struct {
    void (*plan)(Plan *plan);
    void (*measure)(Run *run);
    void (*print)(const Run *run);
} Mode;

static const Mode TABLE_MODE = {make_plan, measure, print_table};
static const Mode STREAM_MODE = {plan_stream, measure_stream, print_stream};

/* For a run that has its settings and its machine. Returns the exit status. */
static int carry_out(Run *run) {
    const Settings *const settings = run->plan.settings;
    const Mode *const mode = settings->stream ? &STREAM_MODE : &TABLE_MODE;
    mode->plan(&run->plan);
    if (settings->plan) {
        print_plan(&run->plan);
        return EXIT_SUCCESS;
    }
    mode->measure(run);
    mode->print(run);
    return first_failure(&run->plan) ? EXIT_FAILURE : EXIT_SUCCESS;
}

#ifndef ROOFLINE_NO_MAIN
int main(int argc, char **argv) {
    static Settings settings;
    static Run run = {.plan.settings = &settings, .crew = &THREADS};
    int status = EXIT_SUCCESS;
    run.start = now();
    if (read_settings(&settings, argv + (argc > 0))) {
        choose_isas(settings.isa);
        run.plan.machine = read_machine(&settings);
        status = carry_out(&run);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) fail(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return status;
}
#endif
#endif
