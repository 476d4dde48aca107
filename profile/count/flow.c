#include "flow.h"

static void sort_by_falling_cost(uint16_t *order, size_t count, const uint64_t *costs) {
    static const size_t GAPS[] = {132, 57, 23, 10, 4, 1}; /* Ciura's, for Shell's sort */
    for (size_t i = 0; i < count; i++) order[i] = (uint16_t)i;
    for (const size_t *gap = GAPS; gap < GAPS + sizeof GAPS / sizeof *GAPS; gap++)
        for (size_t i = *gap; i < count; i++) {
            const uint16_t moved = order[i];
            size_t place = i;
            for (; place >= *gap && costs[order[place - *gap]] < costs[moved]; place -= *gap)
                order[place] = order[place - *gap];
            order[place] = moved;
        }
}

static uint16_t root_of(uint16_t *parents, uint16_t vertex) {
    while (parents[vertex] != vertex) {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    return vertex;
}

/* The edges of the tree that meet at a vertex. Where one is left, `mixed` is that one. */
typedef struct {
    uint16_t count;
    uint16_t mixed; /* their numbers, joined by exclusive or */
} Meeting;

static void toggle_edge(Meeting *meetings, const Edge *edges, uint16_t edge, int change) {
    const uint16_t ends[] = {edges[edge].from, edges[edge].to};
    for (size_t i = 0; i < 2; i++) {
        meetings[ends[i]].count = (uint16_t)(meetings[ends[i]].count + change);
        meetings[ends[i]].mixed ^= edge;
    }
}

static uint16_t other_end(const Edge *edge, uint16_t vertex) { return edge->from == vertex ? edge->to : edge->from; }

/* An item of the tree's list is an edge's number, doubled, plus 1 if the edge leads to its leaf. */
static void list_from_leaves(Region *region, Meeting *meetings) {
    size_t listed = 0;
    for (int start = OUTSIDE + 1; start <= 2 * region->node_count; start++)
        for (uint16_t leaf = (uint16_t)start; leaf != OUTSIDE && meetings[leaf].count == 1;) {
            const uint16_t edge = meetings[leaf].mixed;
            region->tree[listed++] = (uint16_t)(2 * edge + (region->edges[edge].to == leaf));
            toggle_edge(meetings, region->edges, edge, -1);
            leaf = other_end(&region->edges[edge], leaf);
        }
}

/* Kruskal's method. An edge that has a counter lies on a cycle of its own, so the tree is whole without it. */
void choose_tree(Region *region, const uint64_t *costs) {
    uint16_t order[MAX_EDGES];
    uint16_t parents[MAX_VERTICES];
    Meeting meetings[MAX_VERTICES] = {0};
    sort_by_falling_cost(order, region->edge_count, costs);
    for (int vertex = 0; vertex < MAX_VERTICES; vertex++) parents[vertex] = (uint16_t)vertex;
    for (size_t i = 0; i < region->edge_count; i++) {
        Edge *const edge = &region->edges[order[i]];
        if (edge->counter) continue;
        const uint16_t from = root_of(parents, edge->from);
        const uint16_t to = root_of(parents, edge->to);
        if (from == to) {
            edge->counter = add_counters(1);
            edge->step = 1;
        } else {
            parents[from] = to;
            toggle_edge(meetings, region->edges, order[i], 1);
        }
    }
    list_from_leaves(region, meetings);
}

void solve_flow(const Region *region, const uint64_t *counters, int64_t *counts) {
    int64_t surplus[MAX_VERTICES]; /* what has come to each vertex, less what has gone */
    const size_t tree_edges = 2 * (size_t)region->node_count;
    for (size_t vertex = 0; vertex <= tree_edges; vertex++)
        surplus[vertex] = -(int64_t)counters[region->departures + vertex];
    for (size_t i = 0; i < region->edge_count; i++) {
        const Edge *const edge = &region->edges[i];
        if (!edge->counter) continue;
        counts[i] = (int64_t)counters[edge->counter];
        if (edge->step != 1) counts[i] /= edge->step;
        surplus[edge->from] -= counts[i];
        surplus[edge->to] += counts[i];
    }
    for (size_t i = 0; i < tree_edges; i++) {
        const size_t number = region->tree[i] / 2;
        const Edge *const edge = &region->edges[number];
        counts[number] = region->tree[i] % 2 ? -surplus[edge->to] : surplus[edge->from];
        surplus[edge->from] -= counts[number];
        surplus[edge->to] += counts[number];
    }
}
