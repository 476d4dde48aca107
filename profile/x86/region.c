#include "region.h"

#include "../count/system.h"
#include "../count/text.h"
#include "copy.h"
#include "predict.h"
#include "translate.h"

/* What a counter costs, each time that it counts. Of two equal places, one inside a node is the better. */
static const uint64_t IN_NODE_COST = 8;
static const uint64_t ON_EDGE_COST = 9;
static const uint64_t LIVE_FLAGS_COST = 16;
static const uint64_t EXTRA_JUMP_COST = 12;
/* A cycle is checked as a whole without edges this much colder than it, if it has no more bytes than this. */
enum { COLDEST_CHECKED_EDGE = 64, MOST_CHECKED_BYTES = 4096 };

/* What the first decoding of a node shows. */
typedef struct {
    Flags reads; /* before it replaces them */
    Flags keeps;
    Flags past_ending;
    bool has_dead_flags; /* somewhere, whatever follows it */
} FlagUse;

static RegionPlan plan;
static FlagUse flag_uses[MAX_NODES];
static RegisterUse register_uses[MAX_NODES];

/* ---- Nodes ---- */

static FlagUse flag_use(Source *source, const Block *node) {
    FlagUse use = {.keeps = find_live_flags(source, STATUS_FLAGS)};
    for (unsigned i = 0; i < source->count; i++) use.has_dead_flags |= !source->instructions[i].flags_live;
    use.reads = find_live_flags(source, 0);
    if (source->end == ENDS_CALL || computes_target(source)) use.past_ending = flags_past_ending(source, node);
    return use;
}

static void add_node(size_t index) {
    Node *const planned = &plan.graph.nodes[index];
    Block *const source = planned->source;
    decode_again(&in_hand.source, source);
    for (const Node *later = planned + 1; later < plan.graph.nodes + plan.graph.node_count; later++)
        if (later->source->pc >= planned->next_pc || cut_block(&in_hand.source, later->source->pc)) break;
    plan_work(&in_hand.plan, &in_hand.source);
    planned->next_pc = in_hand.source.next_pc;
    planned->end = in_hand.source.end;
    Block *const node = add_block_in_hand((Block){.bytes = source->bytes,
                                                  .mentions = source->mentions,
                                                  .bias = source->bias,
                                                  .module = source->module,
                                                  .rewritable = source->rewritable,
                                                  .region = plan.region,
                                                  .source = source,
                                                  .older_heat = planned->older_heat});
    if (!index) plan.region->nodes = node;
    flag_uses[index] = flag_use(&in_hand.source, node);
    register_uses[index] = register_use(&in_hand.source);
}

/* Of the blocks that end in this node's last instruction, the one that was entered most knows best where it goes. */
static uint64_t likely_target(size_t index, const uint64_t *counters) {
    const uint64_t end = plan.graph.nodes[index].next_pc;
    const uint64_t *best = counters + plan.graph.nodes[index].source->counters;
    for (const Node *node = plan.graph.nodes; node < plan.graph.nodes + index; node++) {
        const uint64_t *const own = counters + node->source->counters;
        if (node->source->pc + node->source->size == end && own[COUNTING] > best[COUNTING]) best = own;
    }
    return best[COUNTER_LAST_TARGET];
}

/* ---- Checks of code that may be rewritten ---- */

static size_t bytes_in(NodeSet set) {
    size_t bytes = 0;
    for (size_t i = 0; i < plan.graph.node_count; i++)
        if (has_node(set, i)) bytes += plan.region->nodes[i].size;
    return bytes;
}

static void check_together(NodeSet set) {
    if (bytes_in(set) > MOST_CHECKED_BYTES) return;
    for (size_t i = 0; i < plan.graph.node_count; i++)
        if (has_node(set, i)) plan.checked_with[i] = set;
}

/* The one edge that leads to the node, or NULL if there are more. */
static const Edge *only_way_to(size_t node) {
    const Edge *found = NULL;
    for (const Edge *edge = plan.graph.edges; edge < plan.graph.edges + plan.graph.edge_count; edge++) {
        if (edge->to != vertex_before(node)) continue;
        if (found) return NULL;
        found = edge;
    }
    return found;
}

/* A cycle makes no call, so only another thread can rewrite it while it runs, and the next sample then finds that out.
 * A node that mostly follows just one other is checked with that one. */
static void group_checks(void) {
    const Graph *const graph = &plan.graph;
    NodeSet alone = all_nodes(graph);
    for (size_t i = 0; i < graph->node_count; i++) plan.checked_with[i] = only_node(i);
    for (NodeSet untried = alone; untried;) {
        const size_t node = hottest_node(graph, untried);
        const NodeSet cycles = cycles_through(graph, node, alone, graph->nodes[node].heat / COLDEST_CHECKED_EDGE);
        check_together(cycles);
        alone &= ~cycles;
        untried &= ~(cycles | only_node(node));
    }
    for (size_t i = 0; i < graph->node_count; i++) {
        const Edge *const way = has_node(alone, i) ? only_way_to(i) : NULL;
        if (!way || way->from == OUTSIDE) continue;
        const size_t before = node_of_vertex(way->from);
        if (has_node(alone, before) && 2 * graph->nodes[i].heat >= graph->nodes[before].heat)
            check_together(plan.checked_with[before] | plan.checked_with[i]);
    }
}

bool edge_checks_source(const RegionPlan *planned, const Edge *edge) {
    return planned->region->nodes->rewritable && edge->to != OUTSIDE &&
           !holds_vertex(planned->checked_with[node_of_vertex(edge->to)], edge->from);
}

/* ---- Flags ---- */

/* Code that has not been checked yet may have come to need any flag. */
Flags flags_on_edge(const RegionPlan *planned, const Edge *edge) {
    if (edge->to == OUTSIDE || edge_checks_source(planned, edge)) return STATUS_FLAGS;
    return planned->live_before[node_of_vertex(edge->to)];
}

static Flags flags_after(size_t index) {
    const Node *const node = &plan.graph.nodes[index];
    if (leaves_region(node->end)) return flag_uses[index].past_ending;
    const Flags on_taken = node->taken ? flags_on_edge(&plan, &plan.graph.edges[node->taken]) : 0;
    return on_taken | (node->onward ? flags_on_edge(&plan, &plan.graph.edges[node->onward]) : 0);
}

static void find_region_flags(void) {
    for (size_t i = 0; i < plan.graph.node_count; i++) plan.live_before[i] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = plan.graph.node_count; i-- > 0;) {
            plan.live_after[i] = flags_after(i);
            const Flags before = flag_uses[i].reads | (plan.live_after[i] & flag_uses[i].keeps);
            changed |= before != plan.live_before[i];
            plan.live_before[i] = before;
        }
    }
}

/* ---- Counters ---- */

static uint64_t counter_cost(size_t number) {
    const Edge *const edge = &plan.graph.edges[number];
    const uint64_t heat = plan.graph.heats[number] + 1;
    if (number < plan.graph.node_count) {
        const bool has_place = flag_uses[number].has_dead_flags || !plan.live_before[number] ||
                               (!plan.live_after[number] && plan.graph.nodes[number].end != ENDS_BRANCH);
        return heat * (IN_NODE_COST + (has_place ? 0 : LIVE_FLAGS_COST));
    }
    const Node *const from = edge->from == OUTSIDE ? NULL : &plan.graph.nodes[node_of_vertex(edge->from)];
    if (from && leaves_region(from->end)) return UINT64_MAX; /* it has no place for one */
    const bool is_taken = from && from->end == ENDS_BRANCH && from->taken == number;
    return heat *
           (ON_EDGE_COST + (flags_on_edge(&plan, edge) ? LIVE_FLAGS_COST : 0) + (is_taken ? EXTRA_JUMP_COST : 0));
}

static void place_counters(void) {
    static LoopCounter loops[MAX_NODES];
    static uint64_t costs[MAX_EDGES];
    uint8_t loop_of[MAX_NODES];
    Region *const region = plan.region;
    const Graph *const graph = &plan.graph;
    const size_t loop_count = choose_loops(graph, register_uses, loops, loop_of);
    region->edge_count = (uint16_t)graph->edge_count;
    region->edges = memcpy(keep(graph->edge_count * sizeof(Edge)), graph->edges, graph->edge_count * sizeof(Edge));
    region->loops = memcpy(keep(loop_count * sizeof *loops), loops, loop_count * sizeof *loops);
    region->tree = keep(2 * graph->node_count * sizeof *region->tree);
    region->departures = add_counters(2 * graph->node_count + 1);
    region->progress = add_counters(1);
    for (size_t i = 0; i < graph->node_count; i++) region->nodes[i].loop = loop_of[i];
    for (LoopCounter *loop = region->loops; loop < region->loops + loop_count; loop++) {
        loop->counter = add_counters(1);
        region->edges[loop->node].counter = loop->counter;
        region->edges[loop->node].step = counter_step(loop);
    }
    for (size_t i = 0; i < graph->edge_count; i++) costs[i] = counter_cost(i);
    choose_tree(region, costs);
}

static void add_nodes(void) {
    plan.region = keep(sizeof(Region));
    plan.region->node_count = (uint16_t)plan.graph.node_count;
    for (size_t i = 0; i < plan.graph.node_count; i++) add_node(i);
}

static void finish_region(void) {
    if (plan.region->nodes->rewritable) group_checks();
    find_region_flags();
    place_counters();
    emit_region(&plan);
}

void make_region(Block *seed, const uint64_t *counters) {
    if (seed->entry || seed->suspect || seed->stays_alone || !has_room_at(seed->pc)) return;
    gather_nodes(&plan.graph, seed, counters);
    add_nodes();
    join_nodes(&plan.graph, seed, counters, NULL);
    for (size_t i = 0; i < plan.graph.node_count; i++)
        plan.region->nodes[i].likely_targets[0] = likely_target(i, counters);
    finish_region();
}

void remake_region(Region *region, const uint64_t *counters) {
    static int64_t counts[MAX_EDGES];
    if (region->retired || !has_room_at(region->nodes->pc)) return;
    for (size_t i = 0; i < region->node_count; i++)
        if (region->nodes[i].source->suspect) return;
    solve_flow(region, counters, counts);
    gather_nodes_again(&plan.graph, region, counters);
    add_nodes();
    join_nodes(&plan.graph, NULL, counters, counts);
    for (size_t i = 0; i < region->node_count; i++)
        learn_targets(plan.region->nodes[i].likely_targets, &region->nodes[i], counters, plan.graph.nodes[i].heat);
    for (size_t pace = 0; pace < PACES; pace++) plan.region->samples_at_pace[pace] = region->samples_at_pace[pace];
    plan.region->generation = region->generation + 1;
    finish_region();
    retire_region(region);
}
