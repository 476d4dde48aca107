#include "interrupted.h"

#include "borrow.h"
#include "exits.h"
#include "gates.h"
#include "loops.h"

const int IN_CONTEXT[REGISTERS] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                   REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

static bool between(greg_t address, const void *start, const void *end) {
    return address >= (greg_t)start && address < (greg_t)end;
}

void step_out_of_gates(const Thread *thread, greg_t *context) {
    const greg_t address = context[REG_RIP];
    const bool leaving = between(address, resume_unblocked, resume_end);
    if (leaving || between(address, exit_gate_saved, exit_gate_blocked))
        for (int reg = 0; reg < REGISTERS; reg++) context[IN_CONTEXT[reg]] = (greg_t)thread->registers[reg];
    if (leaving) context[REG_RIP] = (greg_t)thread->resume;
    if (address >= (greg_t)exit_gate && address < (greg_t)exit_gate_blocked)
        context[REG_RIP] = (greg_t)exit_numbered(thread->slots.exit)->stub;
}

static void exchange(greg_t *context, uint8_t reg, uint64_t *slot) {
    if (reg == NO_REGISTER) return;
    const greg_t held = context[IN_CONTEXT[reg]];
    context[IN_CONTEXT[reg]] = (greg_t)*slot;
    *slot = (uint64_t)held;
}

/* Between our values and the program's, either way. */
static void exchange_borrowed(greg_t *context, const Mark *mark, Slots *slots) {
    exchange(context, mark->borrowed, &slots->borrowed);
    exchange(context, mark->spare, &slots->spare);
}

static const LoopCounter *open_loop_at(const Mark *mark) {
    return mark->loop ? &block_numbered(mark->block)->region->loops[mark->loop - 1] : NULL;
}

static uint64_t *departures_at(Thread *thread, const Mark *mark) {
    return &thread->counts.counters[block_numbered(mark->block)->region->departures + mark->vertex];
}

Hidden show_program(Thread *thread, greg_t *context, const Mark *mark) {
    Hidden hidden = {.address = (uint64_t)context[REG_RIP], .pc = mark->pc, .slots = thread->slots};
    if (mark->kind == PC_IN_TARGET) hidden.pc = (uint64_t)context[IN_CONTEXT[TARGET_REGISTER]];
    context[REG_RIP] = (greg_t)hidden.pc;
    exchange_borrowed(context, mark, &hidden.slots);
    hidden.slots.own_flags = (uint32_t)context[REG_EFL];
    if (mark->flags_saved) context[REG_EFL] = (greg_t)with_saved_flags((uint64_t)context[REG_EFL], hidden.slots.flags);
    if (mark->vertex != OUTSIDE) ++*departures_at(thread, mark);
    const LoopCounter *const loop = open_loop_at(mark);
    if (!loop) return hidden;
    greg_t *const reg = &context[IN_CONTEXT[loop->reg]];
    uint64_t *const counter = &thread->counts.counters[loop->counter];
    if (loop->is_induction) {
        hidden.settled = distance_stepped(loop, hidden.slots.loop_start, (uint64_t)*reg);
        *counter += hidden.settled;
    } else {
        *counter = (uint64_t)*reg;
        *reg = (greg_t)hidden.slots.loop_start;
    }
    return hidden;
}

void hide_program(Thread *thread, greg_t *context, const Mark *mark, Hidden hidden) {
    const LoopCounter *const loop = open_loop_at(mark);
    if (loop) {
        greg_t *const reg = &context[IN_CONTEXT[loop->reg]];
        uint64_t *const counter = &thread->counts.counters[loop->counter];
        *counter -= hidden.settled;
        if (!loop->is_induction) {
            hidden.slots.loop_start = (uint64_t)*reg;
            *reg = (greg_t)*counter;
        }
    }
    if (mark->vertex != OUTSIDE) --*departures_at(thread, mark);
    if (mark->flags_saved) context[REG_EFL] = hidden.slots.own_flags;
    exchange_borrowed(context, mark, &hidden.slots);
    thread->slots = hidden.slots;
    context[REG_RIP] = (greg_t)hidden.address;
}

void keep_settled(Hidden *hidden, const greg_t *context, const Mark *mark) {
    const LoopCounter *const loop = open_loop_at(mark);
    hidden->settled = 0;
    if (loop) hidden->slots.loop_start = (uint64_t)context[IN_CONTEXT[loop->reg]];
}

void enter_cache(Thread *thread, greg_t *context) {
    thread->slots.borrowed = (uint64_t)context[REG_RIP];
    exchange(context, TARGET_REGISTER, &thread->slots.borrowed);
    context[REG_RIP] = (greg_t)lookup_for(thread);
}
