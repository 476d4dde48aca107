/* Writes a region in the program's own order, so that each branch is taken just when the program's would be. */
#include "../count/placement.h"
#include "../count/system.h"
#include "copy.h"
#include "exits.h"
#include "predict.h"
#include "region.h"
#include "rewriting.h"
#include "translate.h"

/* What a jump to an edge's code, and the one on from there, cost in instructions. */
enum { DETOUR_INSTRUCTIONS = 3 };
enum { FUNCTION_ALIGNMENT = 16 };

typedef struct {
    uint8_t *end;
    uint8_t *const *target;
} Jump;

static const RegionPlan *plan;
static Arena *arena;
static uint8_t *bodies[MAX_NODES];
static uint8_t *edge_code[MAX_EDGES];     /* where a jump along an edge lands, if the edge has code */
static uint16_t placed_before[MAX_NODES]; /* the edge whose code runs straight on into each node, or NO_EDGE */
static Jump jumps[MAX_EDGES + MAX_NODES]; /* that are yet to land */
static size_t jump_count;
static Drafted draft[MAX_NODES];
static Padding paddings[MAX_NODES];

static Block *node_at(uint16_t vertex) {
    return vertex == OUTSIDE ? NULL : &plan->region->nodes[node_of_vertex(vertex)];
}

static uint8_t loop_at(uint16_t vertex) { return vertex == OUTSIDE ? 0 : node_at(vertex)->loop; }

static const LoopCounter *loop_numbered(uint8_t number) { return &plan->region->loops[number - 1]; }

/* The state at that end of an edge, with the program standing at `pc`. */
static Code code_for(uint16_t vertex, const Block *node, uint64_t pc) {
    Code code = code_at(arena, &arena->hot, COUNTING, pc);
    code.block = number_of_block(node);
    code.vertex = vertex;
    code.loop = loop_at(vertex);
    return code;
}

static void jump_to(Code *code, Condition condition, uint8_t *const *target) {
    uint8_t *const end = emit_fixed_jump(code, condition, *target);
    if (!*target) jumps[jump_count++] = (Jump){end, target};
}

/* ---- Edges ---- */

static bool has_code(uint16_t number) {
    const Edge *const edge = &plan->region->edges[number];
    return edge->counter || loop_at(edge->from) != loop_at(edge->to) || edge_checks_source(plan, edge);
}

static void emit_check(Code *code, const Edge *edge) {
    Code changed = check_source(code, plan->region->nodes, plan->checked_with[node_of_vertex(edge->to)]);
    if (changed.loop) close_loop(&changed, loop_numbered(changed.loop), true);
    count_passage(&changed, plan->region->departures + edge->to, OUTSIDE, true);
    emit_exit(&changed, (Exit){.kind = EXIT_CHANGED, .block = node_at(edge->to)});
}

/* Returns the state at the edge's far end. */
static Code emit_edge(uint16_t number) {
    Edge *const edge = &plan->region->edges[number];
    const bool flags_live = flags_on_edge(plan, edge);
    const uint8_t next_loop = loop_at(edge->to);
    Code code = code_for(edge->from, node_at(edge->from == OUTSIDE ? edge->to : edge->from), plan->graph.pcs[number]);
    edge_code[number] = here(&code);
    if (code.loop && code.loop != next_loop) close_loop(&code, loop_numbered(code.loop), flags_live);
    if (edge->counter) count_passage(&code, edge->counter, edge->to, flags_live);
    code.vertex = edge->to;
    if (edge->to != OUTSIDE) code.block = number_of_block(node_at(edge->to));
    if (edge_checks_source(plan, edge)) emit_check(&code, edge);
    if (next_loop && !code.loop) open_loop(&code, loop_numbered(next_loop), next_loop, node_of_vertex(edge->to));
    edge->added = (uint16_t)(edge->added + code.added);
    return code;
}

static void jump_to_far_end(Code *code, Condition condition, uint16_t number) {
    const uint16_t to = plan->region->edges[number].to;
    if (to == OUTSIDE) emit_link(code, condition, plan->graph.pcs[number]);
    else jump_to(code, condition, &bodies[node_of_vertex(to)]);
}

static void emit_detour(uint16_t number) {
    if (number == NO_EDGE || edge_code[number] || !has_code(number)) return;
    Code code = emit_edge(number);
    jump_to_far_end(&code, ALWAYS, number);
    plan->region->edges[number].added += DETOUR_INSTRUCTIONS;
}

/* The edge by which the node before runs on into this one, or NO_EDGE. */
static uint16_t edge_from_above(size_t index) {
    const uint16_t onward = index ? plan->graph.nodes[index - 1].onward : NO_EDGE;
    return onward && plan->graph.edges[onward].to == vertex_before(index) ? onward : NO_EDGE;
}

static uint64_t heat_of(uint16_t number) { return number == NO_EDGE ? 0 : plan->graph.heats[number]; }

static uint16_t branch_of(size_t index) {
    return plan->graph.nodes[index].end == ENDS_BRANCH ? plan->graph.nodes[index].taken : NO_EDGE;
}

/* The code of an entry or a taken branch lies out of line, unless it is the hottest way into its node. */
static void place_before(uint16_t number) {
    if (number == NO_EDGE || plan->graph.edges[number].to == OUTSIDE || !has_code(number)) return;
    const size_t node = node_of_vertex(plan->graph.edges[number].to);
    if (heat_of(number) > greater(heat_of(placed_before[node]), heat_of(edge_from_above(node))))
        placed_before[node] = number;
}

/* ---- Nodes ---- */

/* From the end of the node before to this one's first instruction. */
static void emit_approach(size_t index) {
    const Block *const node = &plan->region->nodes[index];
    const uint16_t from_above = edge_from_above(index);
    const uint16_t placed = placed_before[index];
    const uint16_t through_padding = placed ? NO_EDGE : from_above;
    Code code = code_for(vertex_before(index), node, node->pc);
    if (from_above && placed) jump_to(&code, ALWAYS, &bodies[index]);
    if (!from_above && node->pc % FUNCTION_ALIGNMENT == 0)
        emit_padding(&code, -(uint64_t)here(&code) % FUNCTION_ALIGNMENT);
    draft[index] = (Drafted){.gap = (uint64_t)here(&code), .padding_heat = heat_of(through_padding)};
    emit_padding(&code, padding_bytes(paddings[index], (uint64_t)here(&code)));
    if (through_padding) plan->region->edges[through_padding].added += (uint16_t)code.added;
    if (placed) emit_edge(placed);
    bodies[index] = here(&code);
    draft[index].start = (uint64_t)here(&code);
}

/* The first instruction before which the flags are dead; or the first of all, where the counter must keep them. */
static unsigned place_for_counter(const Source *source) {
    for (unsigned i = 0; i < source->count; i++)
        if (!source->instructions[i].flags_live) return i;
    return 0;
}

static void emit_body(Code *code, size_t index) {
    const Source *const source = &in_hand.source;
    Block *const node = &plan->region->nodes[index];
    const uint32_t counter = plan->region->edges[index].counter;
    const LoopCounter *const loop =
        node->loop && loop_numbered(node->loop)->node == index ? loop_numbered(node->loop) : NULL;
    const unsigned counted_at = counter && !loop ? place_for_counter(source) : source->count;
    if (loop && !loop->is_induction) EMIT(code, LEA, r64(loop->reg), at(loop->reg, 1, sizeof(uint64_t)));
    if (!counter || (loop && !loop->is_induction)) code->vertex = vertex_after(index);
    Probing probing = {.block = node};
    for (unsigned i = 0; i < source->count; i++) {
        const Instruction *const instruction = &source->instructions[i];
        if (i == counted_at) count_passage(code, counter, vertex_after(index), instruction->flags_live);
        emit_instruction(code, &probing, i);
        if (loop && instruction->written & JUST(loop->reg)) code->vertex = vertex_after(index);
    }
    give_all_back(code);
}

/* A node that runs on into the next leaves the last step to emit_approach(). */
static void emit_ways_on(Code *code, size_t index) {
    const Node *const node = &plan->graph.nodes[index];
    if (node->end == ENDS_BRANCH) {
        code->at_instruction = true;
        if (has_code(node->taken)) jump_to(code, condition_of(&in_hand.source), &edge_code[node->taken]);
        else jump_to_far_end(code, condition_of(&in_hand.source), node->taken);
    }
    draft[index].end = (uint64_t)here(code);
    const uint16_t last = node->end == ENDS_JUMP ? node->taken : node->onward;
    const bool is_plain_jump = node->end == ENDS_JUMP && !has_code(last);
    Code past = is_plain_jump ? *code : emit_edge(last);
    past.at_instruction = is_plain_jump;
    const bool runs_on = index + 1 < plan->graph.node_count && edge_from_above(index + 1) == last;
    if (!runs_on) jump_to_far_end(&past, ALWAYS, last);
    if (node->end == ENDS_JUMP) draft[index].end = (uint64_t)here(code);
}

static void emit_node(size_t index) {
    Block *const node = &plan->region->nodes[index];
    emit_approach(index);
    take_in_hand(node);
    find_live_flags(&in_hand.source, plan->live_after[index]);
    Code code = code_for(vertex_before(index), node, node->pc);
    emit_body(&code, index);
    if (leaves_region((BlockEnd)node->end)) {
        code.vertex = OUTSIDE;
        emit_predicted_ending(&code, &in_hand.source, node);
    } else {
        emit_ways_on(&code, index);
    }
    node->added = (uint16_t)code.added;
}

static void open_entries(void) {
    for (size_t i = 0; i < plan->graph.node_count; i++) {
        Block *const source = plan->graph.nodes[i].source;
        const uint16_t entry = plan->graph.nodes[i].entry;
        source->node = &plan->region->nodes[i];
        if (entry == NO_EDGE) continue;
        source->entry = has_code(entry) ? edge_code[entry] : bodies[i];
        source->entered = plan->region;
        relink_block(source);
    }
}

static void emit_all(void) {
    const Graph *const graph = &plan->graph;
    jump_count = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        edge_code[i] = NULL;
        plan->region->edges[i].added = 0;
    }
    for (size_t i = 0; i < graph->node_count; i++) bodies[i] = NULL;
    for (size_t i = 0; i < graph->node_count; i++) emit_node(i);
    for (size_t i = 0; i < graph->node_count; i++) emit_detour(branch_of(i));
    for (size_t i = 0; i < graph->node_count; i++) emit_detour(graph->nodes[i].entry);
    for (size_t i = 0; i < jump_count; i++) land_jump(jumps[i].end, *jumps[i].target);
}

/* A region that has proved hot is written twice. The first is a draft, which shows how long its parts are. */
void emit_region(const RegionPlan *region_plan) {
    plan = region_plan;
    const Graph *const graph = &plan->graph;
    arena = arena_for(plan->region->nodes->pc);
    for (size_t i = 0; i < graph->node_count; i++) {
        placed_before[i] = NO_EDGE;
        paddings[i] = (Padding){0};
    }
    for (size_t i = 0; i < graph->node_count; i++) {
        place_before(graph->nodes[i].entry);
        place_before(branch_of(i));
    }
    emit_all();
    if (plan->region->generation && has_room_at(plan->region->nodes->pc)) {
        plan_padding(graph, draft, paddings);
        emit_all();
    }
    open_entries();
}
