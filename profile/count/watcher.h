/* From translated code to the cache model. A probe describes some accesses of a block. When they may touch a sampled
 * line, the code appends an event with their addresses to its thread's buffer, which is played to the model later. */
#ifndef WATCHER_H
#define WATCHER_H

#include "bursts.h"
#include "cache.h"

enum { MAX_PROBES = 1 << 21, MAX_ACCESSES = 1 << 22, BUFFERED_EVENTS = 256 };

typedef struct {
    int16_t offset;
    uint8_t bytes; /* a line's at most */
    uint8_t use;
} Access;

typedef enum {
    PROBE_NEARBY, /* accesses at their offsets from `address` */
    PROBE_GATHER, /* for each bit of `count`, the access at `address` plus `scale` times that one of `indices` */
    PROBE_STRING, /* `count` of the first access, running up from `address`, and of any second, from `other` */
    PROBE_ROWS    /* `count` rows of `row_bytes` from `address`, `scale` times `other` apart */
} ProbeKind;

typedef struct {
    uint32_t watch;
    uint32_t first_access;
    uint16_t accesses;
    uint8_t kind;
    uint8_t scale;
    uint8_t index_bytes;
} Probe;

typedef struct {
    uint64_t probe;
    uint64_t address;
    uint64_t other;
    uint64_t count;
    union {
        int32_t indices[16];
        int64_t wide_indices[8];
        uint64_t row_bytes;
    };
} Event;

typedef struct {
    Event *next;
    Event *full;
    Turn turn;
    uint64_t played; /* events, in this turn */
    Watch *watches;
    Event events[BUFFERED_EVENTS + 1]; /* a signal can come between an event and the test for a full buffer */
    Hierarchy hierarchy;
} Watcher;

/* Under the lock. */
bool start_probes(void);
bool has_room_for_probes(size_t count);
uint32_t add_probe(Probe probe, const Access *list);

void start_watcher(Watcher *watcher, Counts *counts);
void play_events(Watcher *watcher);
/* Reports what the thread has done, and takes its next turn. */
void pace_watcher(Watcher *watcher, Progress progress);

#endif
