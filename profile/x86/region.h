/* Makes a region of hot code: plans where it counts, and writes it. Callers hold the lock. */
#ifndef REGION_H
#define REGION_H

#include "loops.h"

typedef struct {
    Graph graph;
    Region *region;
    Flags live_before[MAX_NODES];
    Flags live_after[MAX_NODES];
    /* Nodes that may be rewritten are checked together, on each edge that comes from elsewhere. */
    NodeSet checked_with[MAX_NODES];
} RegionPlan;

/* From here on, jumps to the blocks that it takes in lead to the region. `counters` are the calling thread's. */
void make_region(Block *seed, const uint64_t *counters);
/* Makes it again, now that the counts of its edges and the targets that it misses are known, and retires it. */
void remake_region(Region *region, const uint64_t *counters);

bool edge_checks_source(const RegionPlan *plan, const Edge *edge);
/* The flags that are live along it. */
Flags flags_on_edge(const RegionPlan *plan, const Edge *edge);
/* region_code.c */
void emit_region(const RegionPlan *plan);

#endif
