/* The code that counts: a block's executions, and the units of its instructions whose work varies. */
#ifndef COUNTERS_H
#define COUNTERS_H

#include "borrow.h"
#include "cost.h"

/* A block's work, and which of its units each instruction counts in. Every translation arrives at the same plan. */
typedef struct {
    Cost costs[MAX_INSTRUCTIONS];
    unsigned unit_of[MAX_INSTRUCTIONS];
    bool counts_units[MAX_INSTRUCTIONS]; /* it is the first of its unit; those after it have the same mask */
    Work work;
    Unit units[MAX_INSTRUCTIONS];
    unsigned unit_count;
} Plan;

void plan_work(Plan *plan, const Source *source);
uint8_t execution_shift(const Source *source);
uint64_t instructions_per_tick(const Block *block);
void stagger_ticks(Thread *thread, const Block *block);

/* At the start of a block that is in no region. */
void count_execution(Code *code, const Source *source, Block *block);
/* Adds 1 to a region's counter, which brings the thread to that vertex. */
void count_passage(Code *code, uint32_t counter, uint16_t vertex, bool flags_live);
/* Before the instruction, and after it. */
void count_units(Code *code, Rest rest, const Cost *cost, uint32_t counter);
void uncount_leftover(Code *code, Rest rest, const Cost *cost, uint32_t counter);
/* Before an ldtilecfg. */
void note_tile_shapes(Code *code, Rest rest);

/* Leaves a bit for each active lane in the register. It changes the flags. */
void load_active_lanes(Code *code, Register into, const Cost *cost);
/* The shape of the tile in that operand. */
Operand tile_rows(const ZydisDecodedOperand *tile);
Operand tile_row_bytes(const ZydisDecodedOperand *tile);
const ZydisDecodedOperand *moved_tile(const Instruction *instruction);

#endif
