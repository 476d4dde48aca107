/* A region is hot code that is translated as a whole, and counted with as few counters as can be.
 *
 * Its flow graph has two vertices for each node, joined by an edge that stands for the node's executions, and one
 * vertex for all the code outside. What flows into a vertex flows out of it. So the edges of a spanning tree need no
 * counters: their counts follow from those of the others (Knuth and Stevenson, 1973). The tree takes the dearest edges.
 */
#ifndef FLOW_H
#define FLOW_H

#include "blocks.h"

enum { MAX_NODES = 128, MAX_VERTICES = 2 * MAX_NODES + 1 };
/* Each node has its own edge, an entry and two ways on. The first edges are the nodes' own, in order. */
enum { MAX_EDGES = 4 * MAX_NODES };

enum { OUTSIDE = 0 };
static inline uint16_t vertex_before(size_t node) { return (uint16_t)(2 * node + 1); }
static inline uint16_t vertex_after(size_t node) { return (uint16_t)(2 * node + 2); }
static inline size_t node_of_vertex(uint16_t vertex) { return (vertex - 1U) / 2; }

typedef struct {
    uint16_t from;
    uint16_t to;
    uint16_t added;   /* instructions of ours along it */
    uint32_t counter; /* 0 for an edge of the tree */
    int32_t step;     /* what one passage adds to it */
} Edge;

/* Within a loop, one node's executions are kept in a register, and reach their counter when the loop is left. */
typedef struct {
    uint32_t counter;
    int32_t step;
    uint8_t node;
    uint8_t reg;
    uint8_t via;       /* the register that the node copies the next value from, if it does not step its own */
    uint8_t bits;      /* of the register that count */
    bool is_induction; /* the program itself steps the register; otherwise the loop has no use for it, and we do */
} LoopCounter;

enum { PACES = 16 }; /* powers of two, of instructions in a microsecond */

struct Region {
    Block *nodes; /* in order of address */
    Edge *edges;
    uint16_t *tree; /* its edges, each before those that are nearer to OUTSIDE */
    LoopCounter *loops;
    uint16_t node_count;
    uint16_t edge_count;
    uint32_t departures; /* the first of the counters, one for each vertex, of threads that left there by no edge */
    uint32_t progress;   /* no count: a thread's instructions in the region, at its last sample there */
    _Atomic uint32_t samples;
    _Atomic uint16_t samples_at_pace[PACES]; /* that have found it while no burst had met it at that pace */
    uint8_t generation;                      /* how often it has been made again from its own counts */
    _Atomic bool retired;
};

/* Fills `tree` and gives a counter to each edge outside it. `costs` has what each counter would cost, and 0 for an edge
 * that has one already. */
void choose_tree(Region *region, const uint64_t *costs);
/* Gives the count of every edge, from one thread's counters or from their sums. */
void solve_flow(const Region *region, const uint64_t *counters, int64_t *counts);

#endif
