/* A process's record, which recorder.c writes and reader.c reads.
 *
 * It is a stream of entries. Each is a kind and then a fixed list of fields, and some have a text or a Work after
 * those. A list is a number with a bit for each field that is not 0, and then those fields. A number takes seven bits a
 * byte, the lowest first. A text is its length and its bytes. What follows the last checkpoint of an image is ignored.
 */
#ifndef RECORD_H
#define RECORD_H

#include "counts.h"

#include <stddef.h>

#define RECORD_SUFFIX ".record"

/* The model watches the lines whose number, times SAMPLING_STEP, is below SAMPLING_STEP in its low 32 bits: one in
 * about 28, evenly spaced. The step was searched for, so that those lines spread evenly over the sets of a cache, and
 * common strides meet their share of them. */
enum { LINE_SHIFT = 6, LINE_BYTES = 1 << LINE_SHIFT, SAMPLING_STEP = 153877583 };
#define LINES_FOR_EACH_SAMPLE (0x1p32 / SAMPLING_STEP)

typedef enum {
    ENTRY_IMAGE = 1,  /* IMAGE_FIELDS; the program's name; the host's */
    ENTRY_MODULE,     /* its path. Modules are numbered in order, from 0. */
    ENTRY_BLOCK,      /* BLOCK_FIELDS; a Work. Blocks are numbered in order, from 0. */
    ENTRY_UNIT,       /* UNIT_FIELDS; a Work. Units are numbered likewise. */
    ENTRY_COUNTS,     /* COUNTS_FIELDS */
    ENTRY_UNITS,      /* UNITS_FIELDS */
    ENTRY_TRAFFIC,    /* the fields below, with what is added to each word of a Watched */
    ENTRY_SAMPLE,     /* SAMPLE_FIELDS */
    ENTRY_CHECKPOINT, /* CHECKPOINT_FIELDS */
    ENTRY_EXEC,       /* the name of the next program, whose image follows unless it could not load the library */
    ENTRY_EXEC_FAILED
} EntryKind;

enum { IMAGE_PID, IMAGE_RANK, IMAGE_RANKS, IMAGE_TICK_NS, IMAGE_FIELDS };

/* To be short, the offset and module are changes from the last block's, and the addresses are from the offset. A new
 * block comes with its first counts. */
enum {
    BLOCK_OFFSET,
    BLOCK_SIZE,
    BLOCK_INSTRUCTIONS,
    BLOCK_KIND, /* a BlockEnd, and the flags below */
    BLOCK_TARGET,
    BLOCK_GAP_EXECUTIONS,
    BLOCK_MODULE,
    BLOCK_MENTIONS,
    BLOCK_FIELDS
};
enum { KIND_END_BITS = 7, KIND_PROBED = 8, KIND_HAS_TARGET = 16, KIND_MENTIONS = 32, KIND_UNKNOWN = 64 };

/* A unit is what varies from one execution of the last block to the next: an active lane, or an element of a string. */
enum { UNIT_SHIFT /* it adds 1 << this to its counter */, UNIT_FIELDS };

/* These have what is added to the counts of a block or a unit. */
enum { COUNTS_BLOCK, COUNTS_GAP_EXECUTIONS, COUNTS_WATCHED_EXECUTIONS, COUNTS_ADDED_INSTRUCTIONS, COUNTS_FIELDS };

enum { UNITS_UNIT, UNITS_COUNT, UNITS_FIELDS };
enum { TRAFFIC_BLOCK, TRAFFIC_UNIT /* plus 1, or 0 for the block's own */, TRAFFIC_FIRST_WORD };

/* The time is a change from the last sample's. */
enum {
    SAMPLE_TIME_US,
    SAMPLE_OWN_US,
    SAMPLE_MODULE,
    SAMPLE_OFFSET,
    SAMPLE_INSTRUCTIONS,
    SAMPLE_THREAD,
    SAMPLE_AT_TICK,
    SAMPLE_RUNNING,
    SAMPLE_FAULT_US,
    SAMPLE_SYSTEM_US,
    SAMPLE_FIELDS
};

enum { CHECKPOINT_CPU_NS, CHECKPOINT_LOSSES /* a bit for each Loss */, CHECKPOINT_IS_LAST, CHECKPOINT_FIELDS };

/* Why a thread or a process ran natively. */
typedef enum {
    LOSS_INSTRUCTION,
    LOSS_UNREADABLE_CODE,
    LOSS_TOO_MUCH_CODE,
    LOSS_MEMORY,
    LOSS_WRITABLE_CODE,
    LOSS_SANITIZER,
    LOSS_OLD_CPU,
    LOSS_FILTER,
    LOSS_RSEQ,
    LOSSES
} Loss;

/* Of one execution, or one unit. It is written as a list of words. */
typedef struct {
    uint32_t read_bytes;
    uint32_t written_bytes;
    uint32_t gather_bytes;
    uint32_t fma_flop;
    uint32_t div_flop;
    uint32_t flop[COUNT_TYPES][COUNT_WIDTHS];
} Work;
enum { WORK_WORDS = sizeof(Work) / sizeof(uint32_t) };

/* What the model saw of a block, or of a string's elements. Every field is multiplied by the weight of the burst that
 * saw it, and all but `units` are bytes of the sampled lines alone. */
typedef struct {
    uint64_t units;
    uint64_t read[COUNT_LEVELS];
    uint64_t written[COUNT_LEVELS];
} Traffic;

typedef struct {
    Traffic all;
    Traffic in_dram;
    uint64_t used;
    uint64_t fetched;
} Watched;
enum { WATCHED_WORDS = sizeof(Watched) / sizeof(uint64_t) };

/* Fields are signed. This puts the sign in the lowest bit, so that small numbers of either sign are short. */
static inline uint64_t fold_sign(int64_t value) { return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0); }
static inline int64_t unfold_sign(uint64_t number) { return (int64_t)(number >> 1 ^ -(number & 1)); }

#endif
