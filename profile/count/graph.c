#include "graph.h"

#include "system.h"

/* ---- Heat ---- */

static uint64_t entries_of(const Block *block, const uint64_t *counters) {
    const uint64_t *const own = counters + block->counters;
    return (own[COUNTING] + own[WATCHING] - own[COUNTER_SKIPPED]) >> block->shift;
}

/* The last region that was solved for this plan. Neighbouring blocks mostly have the same one. */
static struct {
    const Region *region;
    int64_t counts[MAX_EDGES];
} solved;

static uint64_t heat_in_regions(const Block *block, const uint64_t *counters) {
    const Block *const node = block->node;
    if (!node || !node->region) return 0;
    if (solved.region != node->region) solve_flow(node->region, counters, solved.counts);
    solved.region = node->region;
    const int64_t count = solved.counts[node - node->region->nodes];
    return node->older_heat + (count > 0 ? (uint64_t)count : 0);
}

static Node node_for(Block *block, const uint64_t *counters) {
    const uint64_t older_heat = heat_in_regions(block, counters);
    return (Node){.source = block,
                  .next_pc = block->pc + block->size,
                  .end = (BlockEnd)block->end,
                  .heat = older_heat + entries_of(block, counters),
                  .older_heat = older_heat};
}

/* ---- Nodes ---- */

/* Those that were taken come first, and then those that they lead to. */
typedef struct {
    Node nodes[2 * MAX_NODES + 1];
    size_t count;
} Frontier;

static void offer(Frontier *frontier, uint64_t pc, const uint64_t *counters) {
    const Block *const seed = frontier->nodes[0].source;
    Block *const block = find_block(pc);
    if (!block || block->suspect || block->stays_alone) return;
    if (block->module != seed->module || block->bias != seed->bias || block->rewritable != seed->rewritable) return;
    if (pc - seed->pc + REGION_SPAN / 2 >= REGION_SPAN) return;
    for (size_t i = 0; i < frontier->count; i++)
        if (frontier->nodes[i].source == block) return;
    frontier->nodes[frontier->count++] = node_for(block, counters);
}

static bool runs_on(BlockEnd end) { return end == ENDS_PLAINLY || end == ENDS_BRANCH; }

static bool jumps(BlockEnd end) { return end == ENDS_BRANCH || end == ENDS_JUMP; }

static void insert_by_address(Graph *graph, Node node) {
    size_t place = graph->node_count++;
    for (; place && graph->nodes[place - 1].source->pc > node.source->pc; place--)
        graph->nodes[place] = graph->nodes[place - 1];
    graph->nodes[place] = node;
}

void gather_nodes(Graph *graph, Block *seed, const uint64_t *counters) {
    static Frontier frontier;
    solved.region = NULL;
    frontier.nodes[0] = node_for(seed, counters);
    frontier.count = 1;
    graph->node_count = 0;
    for (size_t taken = 0; taken < frontier.count && taken < MAX_NODES; taken++) {
        size_t hottest = taken;
        for (size_t i = taken; i < frontier.count; i++)
            if (frontier.nodes[i].heat > frontier.nodes[hottest].heat) hottest = i;
        const Node node = frontier.nodes[hottest];
        frontier.nodes[hottest] = frontier.nodes[taken];
        frontier.nodes[taken] = node;
        insert_by_address(graph, node);
        if (jumps(node.end)) offer(&frontier, node.source->target, counters);
        if (runs_on(node.end) || node.end == ENDS_CALL) offer(&frontier, node.next_pc, counters);
    }
}

void gather_nodes_again(Graph *graph, const Region *region, const uint64_t *counters) {
    solved.region = NULL;
    graph->node_count = region->node_count;
    for (size_t i = 0; i < graph->node_count; i++) graph->nodes[i] = node_for(region->nodes[i].source, counters);
}

/* ---- Edges ---- */

static Node *node_at(Graph *graph, uint64_t pc) {
    for (Node *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
        if (node->source->pc == pc) return node;
    return NULL;
}

static uint16_t add_edge(Graph *graph, uint16_t from, uint16_t to, uint64_t pc, uint64_t heat) {
    graph->edges[graph->edge_count] = (Edge){.from = from, .to = to};
    graph->pcs[graph->edge_count] = pc;
    graph->heats[graph->edge_count] = heat;
    return (uint16_t)graph->edge_count++;
}

/* It starts with the heat of the code that it leads to. */
static uint16_t add_way_on(Graph *graph, size_t from, uint64_t pc, const uint64_t *counters) {
    Node *const to = node_at(graph, pc);
    if (to) {
        to->heads_loop |= to <= &graph->nodes[from];
        return add_edge(graph, vertex_after(from), vertex_before((size_t)(to - graph->nodes)), pc, to->heat);
    }
    Block *const block = find_block(pc);
    return add_edge(graph, vertex_after(from), OUTSIDE, pc, block ? node_for(block, counters).heat : 0);
}

/* The colder target of a branch is taken to get all its heat from there, but no more than half of the branch's. */
static void share_heat(Graph *graph, const Node *node) {
    uint64_t *const taken = &graph->heats[node->taken];
    uint64_t *const onward = &graph->heats[node->onward];
    if (node->end != ENDS_BRANCH) {
        *(node->taken ? taken : onward) = node->heat;
        return;
    }
    uint64_t *const colder = *taken < *onward ? taken : onward;
    uint64_t *const hotter = *taken < *onward ? onward : taken;
    *colder = lesser(*colder, node->heat / 2);
    *hotter = lesser(*hotter, node->heat - *colder);
}

static void add_ways_on(Graph *graph, size_t index, const uint64_t *counters) {
    Node *const node = &graph->nodes[index];
    const uint64_t target = node->source->target;
    if (jumps(node->end)) node->taken = add_way_on(graph, index, target, counters);
    if (leaves_region(node->end)) node->taken = add_edge(graph, vertex_after(index), OUTSIDE, target, 0);
    if (runs_on(node->end)) node->onward = add_way_on(graph, index, node->next_pc, counters);
    Node *const return_site = node->end == ENDS_CALL ? node_at(graph, node->next_pc) : NULL;
    if (return_site) return_site->follows_call = true;
    share_heat(graph, node);
}

/* An entry to code that may be rewritten has to check it, which takes much room. So such code has few. */
static void add_entry(Graph *graph, size_t index, const Block *seed) {
    Node *const node = &graph->nodes[index];
    const Block *const source = node->source;
    if (source->rewritable && source != seed && !source->entry && !node->follows_call && !node->heads_loop) return;
    uint64_t from_inside = 0;
    for (size_t i = graph->node_count; i < graph->edge_count; i++)
        if (graph->edges[i].to == vertex_before(index)) from_inside += graph->heats[i];
    const uint64_t heat = node->heat - lesser(from_inside, node->heat);
    node->entry = add_edge(graph, OUTSIDE, vertex_before(index), source->pc, heat);
}

void join_nodes(Graph *graph, const Block *seed, const uint64_t *counters, const int64_t *exact) {
    graph->edge_count = 0;
    for (size_t i = 0; i < graph->node_count; i++) {
        Node *const node = &graph->nodes[i];
        /* A block that was cut here has run on through this node, with no entry to its block. */
        const bool is_run_through = i && node[-1].next_pc < node[-1].source->pc + node[-1].source->size;
        if (is_run_through) node->heat += node[-1].heat - node[-1].older_heat;
        add_edge(graph, vertex_before(i), vertex_after(i), node->source->pc, node->heat);
    }
    for (size_t i = 0; i < graph->node_count; i++) add_ways_on(graph, i, counters);
    for (size_t i = 0; exact && i < graph->edge_count; i++) {
        graph->heats[i] = exact[i] > 0 ? (uint64_t)exact[i] : 0;
        if (i < graph->node_count) graph->nodes[i].heat = graph->heats[i];
    }
    for (size_t i = 0; i < graph->node_count; i++) add_entry(graph, i, seed);
}

/* ---- Cycles ---- */

NodeSet all_nodes(const Graph *graph) { return ~(NodeSet)0 >> (MAX_NODES - graph->node_count); }

size_t hottest_node(const Graph *graph, NodeSet set) {
    size_t hottest = MAX_NODES;
    for (size_t i = 0; i < graph->node_count; i++)
        if (has_node(set, i) && (hottest == MAX_NODES || graph->nodes[i].heat > graph->nodes[hottest].heat))
            hottest = i;
    return hottest;
}

static NodeSet successors(const Graph *graph, size_t node, uint64_t least_heat) {
    const uint16_t ways[] = {graph->nodes[node].taken, graph->nodes[node].onward};
    NodeSet set = 0;
    for (size_t i = 0; i < LENGTH(ways); i++)
        if (ways[i] != NO_EDGE && graph->edges[ways[i]].to != OUTSIDE && graph->heats[ways[i]] >= least_heat)
            set |= only_node(node_of_vertex(graph->edges[ways[i]].to));
    return set;
}

NodeSet cycles_through(const Graph *graph, size_t node, NodeSet allowed, uint64_t least_heat) {
    NodeSet reached = successors(graph, node, least_heat) & allowed;
    for (NodeSet done = 0; done != reached;)
        for (size_t i = 0; i < graph->node_count; i++) {
            if (!has_node(reached & ~done, i)) continue;
            done |= only_node(i);
            reached |= successors(graph, i, least_heat) & allowed;
        }
    if (!has_node(reached, node)) return 0;
    NodeSet cycles = only_node(node);
    for (NodeSet before = 0; before != cycles;) {
        before = cycles;
        for (size_t i = graph->node_count; i-- > 0;)
            if (has_node(reached & ~cycles, i) && successors(graph, i, least_heat) & cycles) cycles |= only_node(i);
    }
    return cycles;
}
