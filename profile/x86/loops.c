#include "loops.h"

#include "../count/system.h"
#include "borrow.h"

/* A sample settles the count, and a register with such steps cannot wrap round between two of them. */
enum { LONGEST_STEP_32 = 16, LONGEST_STEP_64 = 1 << 20, HALF_BITS = 32, WHOLE_BITS = 64 };
/* Rough costs: of a counter in memory, of stepping a spare register, and of opening and closing a loop once. A counter
 * in memory is dear since each addition waits for the last, and takes a place in the queue of stores. */
enum { COUNTER_COST = 8, STEP_COST = 2, OPEN_AND_CLOSE_COST = 20 };
/* Loops that are so much colder than a region's hottest node are not looked for. */
enum { COLDEST_LOOP = 256 };

/* ---- Registers ---- */

/* Its register is NO_REGISTER unless the instruction writes such a sum to a register of 32 or 64 bits. */
static Sum sum_of(const Instruction *instruction) {
    static const Sum NONE = {.reg = NO_REGISTER};
    const ZydisDecodedOperand *const to = &instruction->operands[0];
    const ZydisDecodedOperand *const by = &instruction->operands[1];
    if (to->type != ZYDIS_OPERAND_TYPE_REGISTER || to->size < HALF_BITS) return NONE;
    const uint8_t own = (uint8_t)general_register(to->reg.value);
    const uint8_t bits = (uint8_t)to->size;
    const int32_t immediate = (int32_t)by->imm.value.s;
    const bool has_immediate = by->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && immediate != INT32_MIN;
    switch (own == NO_REGISTER ? ZYDIS_MNEMONIC_INVALID : instruction->info.mnemonic) {
    case ZYDIS_MNEMONIC_INC: return (Sum){1, own, bits};
    case ZYDIS_MNEMONIC_DEC: return (Sum){-1, own, bits};
    case ZYDIS_MNEMONIC_ADD: return has_immediate ? (Sum){immediate, own, bits} : NONE;
    case ZYDIS_MNEMONIC_SUB: return has_immediate ? (Sum){-immediate, own, bits} : NONE;
    case ZYDIS_MNEMONIC_MOV:
        return by->type == ZYDIS_OPERAND_TYPE_REGISTER ? (Sum){0, (uint8_t)general_register(by->reg.value), bits}
                                                       : NONE;
    case ZYDIS_MNEMONIC_LEA:
        if (by->mem.index || instruction->info.address_width < bits) return NONE;
        return (Sum){(int32_t)by->mem.disp.value, (uint8_t)general_register(by->mem.base), bits};
    default: return NONE;
    }
}

static bool is_small_step(Sum sum) {
    const int32_t longest = sum.bits == WHOLE_BITS ? LONGEST_STEP_64 : LONGEST_STEP_32;
    return sum.constant && sum.constant >= -longest && sum.constant <= longest;
}

RegisterUse register_use(const Source *source) {
    RegisterUse use = {.first_written = NO_REGISTER};
    for (const Instruction *next = source->instructions; next < source->instructions + source->count; next++) {
        const Sum sum = sum_of(next);
        use.sums &= ~next->written;
        if (sum.reg != NO_REGISTER && !(use.written & next->written)) {
            const Register reg = general_register(next->operands[0].reg.value);
            use.sums |= JUST(reg);
            use.sum_in[reg] = sum;
            if (next == source->instructions) use.first_written = reg;
        }
        use.mentioned |= next->mentioned;
        use.written |= next->written;
    }
    return use;
}

/* ---- Choosing ---- */

typedef struct {
    NodeSet nodes;
    LoopCounter counter;
    int64_t gain;
} Choice;

static uint64_t leaving_heat(const Graph *graph, NodeSet set) {
    uint64_t heat = 0;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (holds_vertex(set, graph->edges[i].from) && !holds_vertex(set, graph->edges[i].to)) heat += graph->heats[i];
    return heat;
}

static void prefer(Choice *best, Choice choice) {
    if (choice.gain > best->gain) *best = choice;
}

static LoopCounter induction(size_t node, Register reg, Sum step, Register via) {
    return (LoopCounter){.step = step.constant,
                         .node = (uint8_t)node,
                         .reg = (uint8_t)reg,
                         .via = (uint8_t)via,
                         .bits = step.bits,
                         .is_induction = true};
}

/* The one node of the set that leads to this one, or MAX_NODES. */
static size_t only_node_before(const Graph *graph, size_t node, NodeSet set) {
    size_t found = MAX_NODES;
    for (const Edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        if (edge->to != vertex_before(node) || !holds_vertex(set, edge->from)) continue;
        if (found != MAX_NODES) return MAX_NODES;
        found = node_of_vertex(edge->from);
    }
    return found;
}

/* Its step is 0 if the node has none. `once` are the registers that just one node of the set writes.
 *
 * GCC often works out a register's next value in another, and copies that back as the next turn starts. */
static LoopCounter induction_in(const Graph *graph, const RegisterUse *uses, size_t node, NodeSet set,
                                RegisterSet once) {
    const RegisterUse *const use = &uses[node];
    for (Register reg = RAX; reg < REGISTERS; reg++)
        if (use->sums & once & JUST(reg) && use->sum_in[reg].reg == reg && is_small_step(use->sum_in[reg]))
            return induction(node, reg, use->sum_in[reg], NO_REGISTER);
    const Register reg = use->first_written;
    if (!(use->sums & once & JUST(reg)) || use->sum_in[reg].constant) return (LoopCounter){0};
    const Register via = use->sum_in[reg].reg;
    const size_t before = only_node_before(graph, node, set);
    if (before == MAX_NODES || !(uses[before].sums & once & JUST(via))) return (LoopCounter){0};
    const Sum step = uses[before].sum_in[via];
    const bool comes_back = step.reg == reg && step.bits == use->sum_in[reg].bits && is_small_step(step);
    return comes_back ? induction(node, reg, step, via) : (LoopCounter){0};
}

/* The counted node must lie on a cycle, as all of the set's do. RAX and RCX are left for our own brief uses. */
static void try_set(Choice *best, const Graph *graph, const RegisterUse *uses, NodeSet set) {
    RegisterSet mentioned = JUST(RSP) | JUST(RAX) | JUST(RCX);
    RegisterSet written = JUST(RSP);
    RegisterSet written_again = JUST(RSP);
    for (size_t i = 0; i < graph->node_count; i++) {
        if (!has_node(set, i)) continue;
        mentioned |= uses[i].mentioned;
        written_again |= written & uses[i].written;
        written |= uses[i].written;
    }
    const int64_t cost = OPEN_AND_CLOSE_COST * (int64_t)leaving_heat(graph, set);
    for (size_t i = 0; i < graph->node_count; i++) {
        if (!has_node(set, i)) continue;
        const LoopCounter counter = induction_in(graph, uses, i, set, ~written_again);
        if (counter.step) prefer(best, (Choice){set, counter, COUNTER_COST * (int64_t)graph->nodes[i].heat - cost});
    }
    const RegisterSet unused = ~mentioned & (JUST(REGISTERS) - 1);
    if (!unused) return;
    const size_t hottest = hottest_node(graph, set);
    const LoopCounter counter = {
        .step = 1, .node = (uint8_t)hottest, .reg = (uint8_t)__builtin_ctz(unused), .bits = WHOLE_BITS};
    prefer(best, (Choice){set, counter, (COUNTER_COST - STEP_COST) * (int64_t)graph->nodes[hottest].heat - cost});
}

/* A whole nest of loops is opened most seldom, and its hottest cycle alone leaves most registers to choose from. */
static Choice best_loop(const Graph *graph, const RegisterUse *uses, size_t node, NodeSet allowed) {
    static const uint64_t COLDEST_EDGES[] = {UINT64_MAX, 1024, 64, 16, 6, 3, 2}; /* as parts of the node's heat */
    Choice best = {0};
    NodeSet last = 0;
    for (size_t i = 0; i < LENGTH(COLDEST_EDGES); i++) {
        const NodeSet set = cycles_through(graph, node, allowed, graph->nodes[node].heat / COLDEST_EDGES[i]);
        if (!set) break;
        if (set != last) try_set(&best, graph, uses, set);
        last = set;
    }
    const NodeSet alone = cycles_through(graph, node, only_node(node), 0);
    if (alone && alone != last) try_set(&best, graph, uses, alone);
    return best;
}

size_t choose_loops(const Graph *graph, const RegisterUse *uses, LoopCounter *loops, uint8_t *loop_of) {
    size_t count = 0;
    NodeSet free = all_nodes(graph);
    const uint64_t least_heat = graph->nodes[hottest_node(graph, free)].heat / COLDEST_LOOP;
    for (size_t i = 0; i < graph->node_count; i++) loop_of[i] = 0;
    for (NodeSet untried = free; untried;) {
        const size_t node = hottest_node(graph, untried);
        if (graph->nodes[node].heat < least_heat) break;
        const Choice choice = best_loop(graph, uses, node, free);
        untried &= ~(only_node(node) | choice.nodes);
        if (!choice.nodes) continue;
        free &= ~choice.nodes;
        loops[count++] = choice.counter;
        for (size_t i = 0; i < graph->node_count; i++)
            if (has_node(choice.nodes, i)) loop_of[i] = (uint8_t)count;
    }
    return count;
}

/* ---- Code ---- */

uint64_t distance_stepped(const LoopCounter *loop, uint64_t start, uint64_t now) {
    if (loop->bits == WHOLE_BITS) return now - start;
    return (uint32_t)(loop->step < 0 ? start - now : now - start);
}

int32_t counter_step(const LoopCounter *loop) {
    return loop->bits == HALF_BITS && loop->step < 0 ? -loop->step : loop->step;
}

void open_loop(Code *code, const LoopCounter *loop, uint8_t number, size_t first_node) {
    /* A thread that comes in at the copy is made to look as if it had come round. The copy then replaces the register.
     */
    if (loop->is_induction && loop->via != NO_REGISTER && first_node == loop->node)
        EMIT(code, LEA, r64(loop->reg), at(loop->via, -loop->step, sizeof(uint64_t)));
    EMIT(code, MOV, SLOT(slots.loop_start), r64(loop->reg));
    if (!loop->is_induction) EMIT(code, MOV, r64(loop->reg), whole_counter(loop->counter));
    code->loop = number;
}

static void add_distance(Code *code, const LoopCounter *loop) {
    const bool is_half = loop->bits == HALF_BITS;
    const Operand reg = is_half ? r32(loop->reg) : r64(loop->reg);
    take_spare(code, loop->reg);
    EMIT(code, SUB, reg, in_thread(offsetof(Thread, slots.loop_start), loop->bits / CHAR_BIT));
    if (is_half && loop->step < 0) EMIT(code, NEG, reg);
    EMIT(code, ADD, whole_counter(loop->counter), r64(loop->reg));
    code->loop = 0;
    return_spare(code);
}

void close_loop(Code *code, const LoopCounter *loop, bool flags_live) {
    if (loop->is_induction) {
        if (flags_live) save_flags(code);
        add_distance(code, loop);
        restore_flags(code);
        return;
    }
    EMIT(code, MOV, whole_counter(loop->counter), r64(loop->reg));
    EMIT(code, MOV, r64(loop->reg), SLOT(slots.loop_start));
    code->loop = 0;
}
