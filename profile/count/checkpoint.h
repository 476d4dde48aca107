/* Threads count in memory of their own. A checkpoint adds to the record what they have counted and sampled since the
 * last. Callers hold the lock, except where it says otherwise. */
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include "blocks.h"

/* What the model has seen of one block or string, in one thread. */
typedef struct {
    Watched watched;
    Traffic sorted;       /* `watched.all` at the end of the last batch of events that touched it */
    uint64_t missed_line; /* one that it has read from DRAM in this batch, or 0 */
    uint32_t misses;      /* how many it has read so */
    bool reads_zeros;     /* as last found */
    bool is_in_batch;
} Watch;

/* A thread that starts takes over those of one that has ended, and adds to them. */
typedef struct Counts {
    _Alignas(4096) uint64_t counters[MAX_COUNTERS];
    Watch watches[MAX_WATCHES];
    struct Counts *next;
} Counts;

/* For a process that is counted. */
bool start_counts(void);
void add_counts(Counts *counts);
/* Starts the clocks of an image. In the child of a fork, `kept` is its one thread's counts, or NULL if it has none. */
void restart_checkpoints(Counts *kept);

/* These need no lock. */
bool is_checkpoint_due(void);
void note_loss(Loss loss);
void withdraw_loss(Loss loss);

void write_checkpoint(bool is_last);

#endif
