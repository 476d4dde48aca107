/* The library's way to the kernel. It starts before the C library does, and runs in the middle of the program's own
 * calls to it. So it takes nothing from there: no malloc, no errno, no function that the program may have replaced. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { PAGE_BYTES = 4096, NS_PER_US = 1000, NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000 };

/* Each machine's folder defines it. A failure is a negative errno. */
long system_call(long number, ...);

static inline void *as_pointer(uint64_t address) { return (void *)address; } /* NOLINT(performance-no-int-to-ptr) */
static inline uint64_t lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t greater(uint64_t a, uint64_t b) { return a > b ? a : b; }

/* Multiplies by 2^64 over the golden ratio. The high bits of the result depend on all of the value. */
static inline uint64_t scramble(uint64_t value) { return value * UINT64_C(0x9e3779b97f4a7c15); }

/* `clock` is a clockid_t. */
uint64_t clock_ns(int clock);
uint64_t soft_limit(int resource);

long open_file(const char *path, int flags);
/* Reads the start of a small file as a string. */
bool read_text(const char *path, char *text, size_t size);
/* Whether the program may fill this file's file system without missing what we write there. */
bool has_disk_to_spare(long file);

/* One lock guards all that threads share. Signals are always blocked while it is held. */
void lock(void);
bool try_lock(void);
void unlock(void);

/* For code that the program calls directly, and that no gate has protected. Returns the mask to put back. */
uint64_t block_signals(void);
void set_signal_mask(uint64_t mask);
#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

#endif
