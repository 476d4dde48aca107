/* The code that ran, module by module, with the counts of all processes added up. */
#ifndef ROWS_BLOCKS_H
#define ROWS_BLOCKS_H

#include "rows.h"

typedef struct Block {
    uint64_t start;
    uint64_t end;
    BlockEnd ending;
    uint64_t target;
    uint64_t mentions; /* code whose address it takes */
    bool has_unknown;  /* instruction */
    Work work;
    /* Filled in later. */
    bool is_called;
    bool is_reached;            /* by a branch, or from the block before it */
    const struct Block *caller; /* the busiest that calls, jumps to or mentions it */
    const struct Block *first;  /* of its stretch: a function, or a part split off from one */
    Row *function;
    Row *loop; /* the innermost, or NULL */
} Block;
typedef LIST(Block *) Blocks;

typedef struct {
    const char *key;
    Module module;
    Blocks blocks;
    void *index; /* of the blocks, until they are settled */
} Code;

typedef struct {
    LIST(Code *) modules;
    time_t began;
} Program;

typedef struct {
    int pid;
    const char *name;
} ProcessName;

/* `path` is as /proc/PID/maps gives it. Generated code is the process's own; files are everybody's. */
Code *find_code(Program *program, const char *path, ProcessName process);
void add_block(Code *code, const CountedBlock *counted);
/* The blocks in a run's records. */
Program read_program(const char *folder, time_t began);
/* Puts the blocks in order of address, with no overlaps, and scales the model's traffic up to all that each did. */
void settle_blocks(Code *code);
/* The place in a settled list of the block that holds the address, or NULL. */
Block *const *block_at(Blocks blocks, uint64_t address);
/* Likewise, of the first that ends past it. */
Block *const *first_block_after(Blocks blocks, uint64_t address);
/* Gives the row the block's work. */
void add_to_row(Row *row, const Block *block);

#endif
