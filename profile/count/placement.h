/* An inner loop's speed depends on where it lies in the lines of the instruction cache, by a third or more. So its copy
 * is placed as the program's own is. The padding that does so goes where it is seldom run. */
#ifndef PLACEMENT_H
#define PLACEMENT_H

#include "graph.h"

/* Where a node lay in a draft of its region that had no padding. */
typedef struct {
    uint64_t gap;          /* the place before it where padding can go */
    uint64_t start;        /* of its first instruction */
    uint64_t end;          /* of its branch */
    uint64_t padding_heat; /* how often padding there would be run */
} Drafted;

/* What the padding before a node is to do for a loop that starts there, or soon after. */
typedef struct {
    uint64_t offsets;  /* in a line, a bit for each that will do; 0 if it has nothing to do */
    uint64_t distance; /* from the padding to the loop */
} Padding;

/* Gives a Padding for each node. */
void plan_padding(const Graph *graph, const Drafted *draft, Padding *paddings);
/* The fewest bytes that do it, at that address. */
size_t padding_bytes(Padding padding, uint64_t address);

#endif
