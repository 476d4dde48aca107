/* The plan of a region: which blocks it takes in, how they lead to each other, and how often. Callers hold the lock. */
#ifndef GRAPH_H
#define GRAPH_H

#include "flow.h"

__extension__ typedef unsigned __int128 NodeSet;
static inline NodeSet only_node(size_t node) { return (NodeSet)1 << node; }
static inline bool has_node(NodeSet set, size_t node) { return set >> node & 1; }

enum { REGION_SPAN = 1 << 25 }; /* of its addresses, at most */
enum { NO_EDGE = 0 };           /* edge 0 is the first node's own, and so never a way in or on */

typedef struct {
    Block *source;
    uint64_t next_pc; /* where it is cut, if another node starts inside its block */
    BlockEnd end;
    uint64_t heat;       /* its executions so far */
    uint64_t older_heat; /* the part of that in regions */
    bool follows_call;
    bool heads_loop;
    uint16_t entry; /* edges, or NO_EDGE */
    uint16_t taken; /* to its branch's target; out of the region, if it calls, returns or computes its target */
    uint16_t onward;
} Node;

typedef struct {
    Node nodes[MAX_NODES];
    size_t node_count;
    Edge edges[MAX_EDGES];
    uint64_t heats[MAX_EDGES]; /* estimates */
    uint64_t pcs[MAX_EDGES];   /* where each edge leads, if that is known */
    size_t edge_count;
} Graph;

/* Takes in the hottest blocks that the seed leads to, by one thread's counters. The nodes still have their whole
 * blocks. */
void gather_nodes(Graph *graph, Block *seed, const uint64_t *counters);
/* Takes in the blocks of that region again. */
void gather_nodes_again(Graph *graph, const Region *region, const uint64_t *counters);
/* Once the nodes are cut. Where they were gathered again, `exact` has the counts of their region's edges; else NULL. */
void join_nodes(Graph *graph, const Block *seed, const uint64_t *counters, const int64_t *exact);
/* The nodes among `allowed` that lie on cycles through that one, by edges of at least that heat. */
NodeSet cycles_through(const Graph *graph, size_t node, NodeSet allowed, uint64_t least_heat);
/* The hottest of the set, which is not empty. */
size_t hottest_node(const Graph *graph, NodeSet set);
NodeSet all_nodes(const Graph *graph);
/* Whether it goes on at an address that a region does not follow. */
static inline bool leaves_region(BlockEnd end) {
    return end == ENDS_CALL || end == ENDS_INDIRECT || end == ENDS_RETURN;
}
static inline bool holds_vertex(NodeSet set, uint16_t vertex) {
    return vertex != OUTSIDE && has_node(set, node_of_vertex(vertex));
}

#endif
