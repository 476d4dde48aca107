/* What is gathered of each function and loop. */
#ifndef ROWS_ROWS_H
#define ROWS_ROWS_H

#include "../count/counts.h"
#include "../names/lines.h"

/* The second happens only with --same-work. */
typedef enum { COUNTED_RUN, NATIVE_RUN, RUNS } RunKind;

/* Places in the model's traffic. */
enum {
    TRAFFIC_BYTES,                                  /* + level */
    TRAFFIC_WRITTEN = TRAFFIC_BYTES + COUNT_LEVELS, /* + level */
    TRAFFIC_FIELDS = TRAFFIC_WRITTEN + COUNT_LEVELS
};

/* Places in a Work. */
enum {
    /* These follow from the instructions. */
    WORK_EXECUTIONS,
    WORK_INSTRUCTIONS,
    WORK_CALLS_AND_RETURNS, /* and computed jumps */
    WORK_FLOP,              /* + type * COUNT_WIDTHS + width */
    WORK_FMA_FLOP = WORK_FLOP + COUNT_TYPES * COUNT_WIDTHS,
    WORK_DIV_FLOP,
    WORK_GATHER_BYTES,
    WORK_L1_BYTES,
    WORK_L1_WRITTEN,
    /* These tell how it was counted. */
    WORK_GAP_INSTRUCTIONS,
    WORK_ADDED_INSTRUCTIONS,
    WORK_LONG_LOOP_EXITS, /* from loops of too many turns for a processor to be sure of foreseeing their end */
    /* These come from the cache model. Once the blocks are settled, they are scaled up to all that each did. */
    WORK_PROBED_BYTES, /* the part of L1's that it should see */
    WORK_MODELLED,
    WORK_TRAFFIC = WORK_MODELLED,                 /* + a place in the traffic */
    WORK_IN_DRAM = WORK_TRAFFIC + TRAFFIC_FIELDS, /* likewise: the part from stretches that went to DRAM */
    WORK_FETCHED_BYTES = WORK_IN_DRAM + TRAFFIC_FIELDS,
    WORK_USED_BYTES,
    WORK_FIELDS
};

typedef struct {
    double at[WORK_FIELDS];
} Work;

/* A sample, ready for the arithmetic. */
typedef struct {
    double time;
    double cpu_seconds;
    float fault_seconds; /* the part of that in page faults */
    float instructions;  /* as in a TakenSample */
    uint32_t thread;     /* numbered across all processes */
    uint16_t host;
    uint8_t running;
    bool at_tick;
    bool is_idle; /* it was spinning in a runtime */
    /* count_working() fills in these. */
    int working;   /* threads that were running, and not idle, at its tick of the kernel or at its thread's last */
    size_t number; /* one more than that of its thread's last */
} Tick;
typedef LIST(Tick) Ticks;

typedef struct Row {
    const char *name;
    const struct Row *function; /* that holds this loop; NULL for a function */
    const Module *module;
    uint64_t address; /* of a function's entry, or of a loop's last instruction */
    Work work;
    Ticks ticks[RUNS];
    bool has_unknown;       /* instruction, whose work is not counted */
    bool is_idle;           /* a runtime's function that waits */
    bool misses_time[RUNS]; /* it ran in a process of which some threads were not sampled */
} Row;
typedef LIST(Row *) Rows;

void add_work(Work *sum, const Work *work);
void forget(Work *work, size_t from); /* makes that field and those after it UNKNOWN */
double flop_in(const Work *work);
double cpu_seconds_in(Ticks ticks);
double fault_seconds_in(Ticks ticks);
/* Those that found their thread running so. The list is the caller's to release. */
Ticks ticks_while(Ticks ticks, Running running);

/* The item in a tsearch() tree that is like this one. If there is none, a copy is added. */
void *find_or_add(void **tree, const void *like, size_t bytes, int (*compare)(const void *, const void *),
                  bool *is_new);

/* Rows, found by their module's name and their own. */
typedef struct {
    void *index;
    Rows rows;
} Table;
/* Adds the row if the table has none like it. */
Row *find_row(Table *table, Row row);

#endif
