/* The program's blocks that have been translated, and where each counts. Callers hold the lock. */
#ifndef BLOCKS_H
#define BLOCKS_H

#include "mappings.h"
#include "record.h"

enum { MAX_BLOCKS = 1 << 20, MAX_COUNTERS = 1 << 23, MAX_WATCHES = 1 << 19 };

/* A block has a translation for the gaps, and one with probes for the bursts. */
typedef enum { COUNTING, WATCHING, MODES } Mode;

/* A block's counters, in each thread. The first two count its executions in each Mode. Its units' counters follow. */
enum {
    COUNTER_SKIPPED = MODES, /* what was added to the bursts' counter only to move its ticks */
    COUNTER_ADDED,           /* instructions of ours that only some executions take */
    COUNTER_LAST_TARGET,     /* no count: where its computed branch last went */
    BLOCK_COUNTERS
};

typedef struct {
    Work work;
    uint8_t shift;     /* one adds 1 << shift to the counter */
    uint32_t watch;    /* where the model counts a string's traffic, or 0 */
    uint32_t recorded; /* its number in the record */
} Unit;

enum { LIKELY_TARGETS = 2 };

typedef struct Exit Exit;
typedef struct Region Region;

/* A block that was reached runs to the next branch, so blocks overlap. A region cuts them into nodes, which do not.
 * A node is a Block too, with counters of its own. */
typedef struct Block {
    uint64_t pc;
    const uint8_t *bytes; /* as they were translated */
    uint64_t target;      /* of its direct branch, or 0 */
    uint64_t mentions;    /* the last code in its mapping whose address it takes, or 0 */
    uint64_t bias;        /* its mapping's */
    uint16_t module;
    uint16_t size; /* less than a page */
    uint8_t instructions;
    uint8_t end;   /* a BlockEnd */
    uint8_t shift; /* an execution adds 1 << shift to its counter */
    uint8_t unit_count;
    uint16_t added; /* instructions of ours in each execution in a gap */
    bool rewritable;
    bool probed;
    bool has_unknown;
    bool stays_alone;         /* no region may take it in */
    bool suspect;             /* its bytes may have changed */
    _Atomic uint16_t samples; /* that have found it while no burst had met it */
    uint32_t counters;        /* the first */
    uint32_t watch;           /* where the model counts its traffic, or 0 */

    uint8_t *code[MODES];
    uint8_t *_Atomic body[MODES]; /* past the counter; it may be read without the lock */
    Exit *incoming;               /* the jumps that are linked to it */
    struct Block *node;           /* that was last made of it */
    uint8_t *entry;               /* into a region, in place of code[COUNTING] */
    Region *entered;              /* that region */

    Region *region;                          /* of a node */
    struct Block *source;                    /* the block that a node was made of */
    uint64_t older_heat;                     /* a node's executions in the regions before its own */
    uint64_t likely_targets[LIKELY_TARGETS]; /* of a node's computed branch, or 0 */
    uint8_t loop;                            /* of a node's region, from 1; or 0 */

    struct Block *next_by_pc;
    struct Block *next_by_page;
    Unit *units;
    Work work;
} Block;

bool start_blocks(void);
/* For so many blocks of any size. */
bool has_room_for_blocks(size_t count);
/* Zeroed memory that is never given back. has_room_for_blocks() allows for what each block and its region need. */
void *keep(size_t bytes);

/* Blocks are numbered from 1, in the order of their making. These need no lock. */
Block *block_numbered(uint32_t number);
uint32_t number_of_block(const Block *block);
uint32_t last_block(void);

/* Adds a copy, with counters of its own. Unless it is a node, it replaces any block that starts at the same address. */
Block *add_block(const Block *like);
/* The latest block that starts there, or NULL. */
Block *find_block(uint64_t pc);
/* Nodes too. */
void for_blocks_in(uint64_t start, uint64_t end, void (*visit)(Block *block));

/* Each returns the first of its new ones, which is never 0. */
uint32_t add_counters(size_t count);
uint32_t add_watch(void);
uint32_t counters_used(void);

#endif
