/* One thread's view of the caches, scaled down to the sampled lines: LRU, write-back and write-allocate. */
#ifndef CACHE_H
#define CACHE_H

#include "checkpoint.h"

enum { MAX_L1_LINES = 128, MAX_L2_LINES = 1 << 14 }; /* sampled ones: enough for 256 KiB and 32 MiB */

enum { ADDRESS_BITS = 47 };

typedef enum {
    USE_READ,
    USE_WRITE,
    USE_UPDATE,    /* reads and writes */
    USE_OVERWRITE, /* writes whole lines, which the processor therefore does not fetch */
    USE_STREAM     /* a non-temporal store */
} Use;

/* Each set is a row of tags, the latest first. */
typedef struct {
    uint64_t *tags;
    uint32_t sets; /* a power of two */
    uint32_t ways;
} Cache;

/* L1 has fewer sampled lines than sets, so they are one list. It also follows which bytes of each are used. */
typedef struct {
    uint64_t used; /* a bit for each byte */
    Watched *fetcher;
    uint64_t weight; /* the fetcher's, at the time */
    uint32_t access; /* that last used it */
    bool dirty;
} L1Line;

typedef struct {
    uint64_t l1_order[MAX_L1_LINES]; /* the latest first: a line's number times MAX_L1_LINES, plus its place in `l1` */
    L1Line l1[MAX_L1_LINES];
    uint32_t l1_lines;
    Cache l2; /* has no sets on a machine where L2 is the shared level */
    Cache shared;
    uint64_t owner;   /* tells this process's lines from others' in the shared level */
    uint64_t guesses; /* accesses whose outcome depended on what happened in a gap */
    uint32_t l1_misses;
    uint32_t dram_misses;
    uint64_t l2_tags[MAX_L2_LINES];
} Hierarchy;

/* An access to one sampled line. */
typedef struct {
    uint64_t line;
    uint64_t bytes; /* a bit for each */
    Use use;
    uint32_t access; /* tells the program's operands apart */
    Watch *watch;    /* which is charged with the traffic */
    uint64_t weight;
} Touch;

static inline bool is_sampled(uint64_t line) { return (uint32_t)(line * SAMPLING_STEP) < SAMPLING_STEP; }

/* The model of a cache of that size, still without its tags. */
Cache cache_shape(uint64_t bytes);
/* Empties the private levels. `l2_bytes` is 0 if there is only one. */
void start_hierarchy(Hierarchy *hierarchy, uint64_t l1_bytes, uint64_t l2_bytes, uint32_t pid);
/* A gap has passed. The lines stay, as the best guess at what it left. */
void age_cache(Cache cache);
void touch_line(Hierarchy *hierarchy, const Touch *touch);

#endif
