#include "system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>

static const uint64_t SPARE_DISK_BYTES = 32 << 20;

uint64_t clock_ns(int clock) {
    struct timespec time = {0};
    system_call(SYS_clock_gettime, clock, &time);
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t soft_limit(int resource) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    system_call(SYS_getrlimit, resource, &limit);
    return limit.rlim_cur;
}

long open_file(const char *path, int flags) {
    return system_call(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

bool read_text(const char *path, char *text, size_t size) {
    const long file = open_file(path, O_RDONLY);
    if (file < 0) return false;
    const long got = system_call(SYS_read, file, text, size - 1);
    system_call(SYS_close, file);
    text[got > 0 ? got : 0] = '\0';
    return got > 0;
}

/* Some file systems state no size at all. */
bool has_disk_to_spare(long file) {
    struct statfs disk = {0};
    system_call(SYS_fstatfs, file, &disk);
    return !disk.f_blocks || disk.f_bavail * (uint64_t)disk.f_bsize >= SPARE_DISK_BYTES;
}

static atomic_flag locked = ATOMIC_FLAG_INIT;

bool try_lock(void) { return !atomic_flag_test_and_set_explicit(&locked, memory_order_acquire); }

/* The holder may have a lower priority, and would never get the CPU from a waiter that only yields. */
void lock(void) {
    enum { YIELDS = 1000, NAP_NS = 50000 };
    for (int tries = 0; !try_lock(); tries += tries < YIELDS) {
        if (tries < YIELDS) system_call(SYS_sched_yield);
        else system_call(SYS_nanosleep, &(struct timespec){0, NAP_NS}, NULL);
    }
}

void unlock(void) { atomic_flag_clear_explicit(&locked, memory_order_release); }

uint64_t block_signals(void) {
    const uint64_t all = UINT64_MAX;
    uint64_t before = 0;
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    return before;
}

void set_signal_mask(uint64_t mask) { system_call(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask); }
