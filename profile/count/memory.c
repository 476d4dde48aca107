#include "memory.h"

#include "mappings.h"
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { MAX_RANGES = 1 << 14, PARTS_OF_A_LIMIT = 10 };
/* Older headers lack these. */
enum { LOCK_ALL_ON_FAULT = 4, LOCK_ON_FAULT = 1, MLOCK2_CALL = 325 };

static struct {
    uint64_t start;
    uint64_t bytes;
} ranges[MAX_RANGES];
static size_t range_count;
static uint64_t mapped_bytes;

/* After mlockall(MCL_FUTURE), memory that can be touched would be filled at once. So it starts without access. */
void *map_memory(uint64_t hint, size_t bytes, int protection, int flags) {
    const uint64_t limit = lesser(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
    if (range_count == MAX_RANGES || mapped_bytes + bytes > limit / PARTS_OF_A_LIMIT) return NULL;
    flags |= MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    const long start = system_call(SYS_mmap, hint, bytes, PROT_NONE, flags, -1L, 0L);
    if (start < 0) return NULL;
    ranges[range_count].start = (uint64_t)start;
    ranges[range_count].bytes = bytes;
    range_count++;
    mapped_bytes += bytes;
    system_call(SYS_munlock, start, bytes);
    system_call(SYS_madvise, start, bytes, MADV_DONTDUMP);
    system_call(SYS_madvise, start, bytes, MADV_NOHUGEPAGE);
    if (system_call(SYS_mprotect, start, bytes, protection) == 0) return as_pointer((uint64_t)start);
    unmap_last();
    return NULL;
}

void *reserve(size_t bytes) { return map_memory(0, bytes, PROT_READ | PROT_WRITE, 0); }

void unmap_last(void) {
    range_count--;
    mapped_bytes -= ranges[range_count].bytes;
    system_call(SYS_munmap, ranges[range_count].start, ranges[range_count].bytes);
}

size_t ranges_mapped(void) { return range_count; }

void clear_pages(void *start, size_t bytes) { system_call(SYS_madvise, start, bytes, MADV_DONTNEED); }

/* ---- mlockall ---- */

static bool is_ours(uint64_t address) {
    for (size_t i = 0; i < range_count; i++)
        if (address - ranges[i].start < ranges[i].bytes) return true;
    return false;
}

typedef struct {
    bool on_fault;
    long error;
} Locking;

/* The limit is met when pages are marked, and filling them may fail for other reasons, which mlockall() ignores. */
static void lock_mapping(const MapsLine *line, void *context) {
    Locking *const locking = context;
    const uint64_t bytes = line->end - line->start;
    if (locking->error || is_ours(line->start) || (int64_t)line->start < 0) return;
    const long marked = system_call(MLOCK2_CALL, line->start, bytes, LOCK_ON_FAULT);
    if (marked != -ENOSYS) locking->error = marked;
    if (!locking->error && !locking->on_fault) system_call(SYS_mlock, line->start, bytes);
}

long lock_programs_memory(int flags) {
    if (!(flags & MCL_CURRENT) || flags & ~(MCL_CURRENT | MCL_FUTURE | LOCK_ALL_ON_FAULT))
        return system_call(SYS_mlockall, flags);
    Locking locking = {.on_fault = flags & LOCK_ALL_ON_FAULT};
    locking.error = flags & MCL_FUTURE ? system_call(SYS_mlockall, flags & ~MCL_CURRENT) : system_call(SYS_munlockall);
    if (!read_maps(lock_mapping, &locking)) return system_call(SYS_mlockall, flags | LOCK_ALL_ON_FAULT);
    if (locking.error) system_call(SYS_munlockall);
    return locking.error;
}

/* ---- The page of zeros ---- */

static bool read_own(const char *path, uint64_t offset, void *into, size_t bytes) {
    const long file = open_file(path, O_RDONLY);
    if (file < 0) return false;
    const long got = system_call(SYS_pread64, file, into, bytes, offset);
    system_call(SYS_close, file);
    return got == (long)bytes;
}

/* A page that a fork left shared has the same flags, but seldom holds only zeros. */
bool is_zero_page(uint64_t address) {
    enum { PRESENT_BIT = 63, FILE_BIT = 61, EXCLUSIVE_BIT = 56 };
    const uint64_t page = address / PAGE_BYTES;
    uint64_t flags = 0;
    if (!read_own("/proc/self/pagemap", page * sizeof flags, &flags, sizeof flags)) return false;
    if (!(flags >> PRESENT_BIT & 1) || flags >> EXCLUSIVE_BIT & 1 || flags >> FILE_BIT & 1) return false;
    uint64_t words[PAGE_BYTES / sizeof(uint64_t)];
    if (!read_own("/proc/self/mem", page * PAGE_BYTES, words, sizeof words)) return false;
    for (size_t i = 0; i < LENGTH(words); i++)
        if (words[i]) return false;
    return true;
}
