#pragma once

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
