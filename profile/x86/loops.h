/* Counts a loop with no counter inside it. If the loop steps a register by a constant, the count follows from that
 * register's values on the way in and on the way out, and the loop is copied as it stands. If it leaves a register
 * unused, the count is kept there. */
#ifndef LOOPS_H
#define LOOPS_H

#include "../count/graph.h"
#include "emit.h"

typedef struct {
    int32_t constant;
    uint8_t reg;
    uint8_t bits;
} Sum;

/* What one node does to the general registers. */
typedef struct {
    RegisterSet mentioned;
    RegisterSet written;
    RegisterSet sums; /* written once, with the sum of a constant and a register */
    Sum sum_in[REGISTERS];
    Register first_written; /* the one of those that its first instruction writes, or NO_REGISTER */
} RegisterUse;

RegisterUse register_use(const Source *source);
/* Chooses sets of nodes that share none, and a counter for each. `loop_of` gets each node's loop, from 1, or 0.
 * Returns their number. */
size_t choose_loops(const Graph *graph, const RegisterUse *uses, LoopCounter *loops, uint8_t *loop_of);

/* On an edge into the set, and on one out of it. `number` is the loop's, from 1. */
void open_loop(Code *code, const LoopCounter *loop, uint8_t number, size_t first_node);
void close_loop(Code *code, const LoopCounter *loop, bool flags_live);
/* What closing adds to the counter of a loop with an induction register. */
uint64_t distance_stepped(const LoopCounter *loop, uint64_t start, uint64_t now);
/* What one execution adds to it. */
int32_t counter_step(const LoopCounter *loop);

#endif
