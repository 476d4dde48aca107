#include "rest.h"

#include "../count/system.h"
#include "copy.h"
#include "translate.h"

enum { REMEMBERED = 1 << 12 };

typedef struct {
    const Block *block;
    uint64_t pc;
    const uint8_t *code[MODES];
} Remembered;

/* A string may move gigabytes in one instruction, so a burst sees what is left of one that it interrupts. */
static const uint8_t *emit_rest(Block *block, uint64_t pc, Mode mode) {
    const Source *const source = &in_hand.source;
    const Plan *const plan = &in_hand.plan;
    Arena *const arena = arena_for(block->pc);
    Code code = code_at(arena, &arena->hot, mode, pc);
    const uint8_t *const start = here(&code);
    code.block = number_of_block(block);
    take_in_hand(block);
    unsigned first = 0;
    while (source->instructions[first].pc != pc) first++;
    Probing probing = {.block = block, .strings_only = true};
    if (first + 1 < source->count || !has_ending(source)) {
        const uint32_t counter = block->counters + BLOCK_COUNTERS + plan->unit_of[first];
        emit_probes(&code, &probing, source, plan, first);
        copy_instruction(&code, rest_of(source, first));
        uncount_leftover(&code, rest_of(source, first), &plan->costs[first], counter);
    }
    for (unsigned i = first + 1; i < source->count; i++) emit_instruction(&code, &probing, i);
    emit_ending(&code, source, 0);
    return start;
}

const uint8_t *rest_of_block(Block *block, uint64_t pc, Mode mode) {
    static Remembered all[REMEMBERED];
    Remembered *const rest = &all[(scramble(pc) >> 32) % REMEMBERED];
    if (rest->block != block || rest->pc != pc) *rest = (Remembered){.block = block, .pc = pc};
    if (!rest->code[mode] && has_room_at(block->pc)) rest->code[mode] = emit_rest(block, pc, mode);
    return rest->code[mode];
}
