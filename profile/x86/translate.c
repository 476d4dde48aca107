#include "translate.h"

#include "../count/system.h"
#include "../count/text.h"
#include "copy.h"
#include "exits.h"
#include "rewriting.h"

/* A loop of one block starts on such a boundary, as compilers would have it. */
enum { LOOP_ALIGNMENT = 64 };

Decoded in_hand;
static bool has_met_flags_across_return;

bool flags_cross_returns(void) { return has_met_flags_across_return; }

bool has_room_at(uint64_t pc) {
    return has_room_for_blocks(MAX_NODES) && has_room(arena_for(pc)) && has_room_for_exits() &&
           has_room_for_probes((size_t)2 * MAX_NODES * MAX_INSTRUCTIONS);
}

/* ---- Code that changes ---- */

bool has_same_bytes(const Block *block) { return memcmp(as_pointer(block->pc), block->bytes, block->size) == 0; }

void retire_region(Region *region) {
    if (region->retired) return;
    region->retired = true;
    for (const Block *node = region->nodes; node < region->nodes + region->node_count; node++) {
        if (node->source->entered != region) continue;
        node->source->entered = NULL;
        node->source->entry = NULL;
        unlink_block(node->source);
    }
}

void suspect_block(Block *block) {
    if (block->region) retire_region(block->region);
    block->suspect = true;
    unlink_block(block);
}

void forget_code(uint64_t start, uint64_t end) {
    if (forget_mappings(start, end)) for_blocks_in(start, end, suspect_block);
}

static bool is_unchanged(const Block *block, const Mapping *mapping) {
    return block->module == mapping->module && block->bias == mapping->bias &&
           block->rewritable == mapping->rewritable && block->pc + block->size <= mapping->readable_end &&
           has_same_bytes(block);
}

/* Regions take a return to leave the flags dead. The first call that shows otherwise has not run yet. */
static void look_past_call(uint64_t return_address) {
    if (has_met_flags_across_return || !reads_flags(return_address)) return;
    has_met_flags_across_return = true;
    for (uint32_t number = 1; number <= last_block(); number++)
        if (block_numbered(number)->region) retire_region(block_numbered(number)->region);
}

/* ---- Blocks ---- */

void take_in_hand(const Block *block) {
    decode_again(&in_hand.source, block);
    plan_work(&in_hand.plan, &in_hand.source);
}

/* The last address of code in the same mapping that the block takes. OpenMP's outlined parts are passed so. */
static uint64_t mentioned_code(const Source *source, const Mapping *mapping) {
    for (unsigned i = source->count; i-- > 0;) {
        const Instruction *instruction = &source->instructions[i];
        const ZydisDecodedOperand *from = &instruction->operands[1];
        uint64_t address = 0;
        if (instruction->info.mnemonic == ZYDIS_MNEMONIC_LEA) address = relative_address(instruction);
        if (instruction->info.mnemonic == ZYDIS_MNEMONIC_MOV && from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
            address = from->imm.value.u;
        if (address >= mapping->start && address < mapping->end) return address;
    }
    return 0;
}

Block *add_block_in_hand(Block like) {
    const Source *const source = &in_hand.source;
    const Plan *const plan = &in_hand.plan;
    like.pc = source->pc;
    like.size = (uint16_t)(source->next_pc - source->pc);
    like.instructions = (uint8_t)source->count;
    like.end = (uint8_t)source->end;
    like.target = source->target;
    like.stays_alone = has_odd_ending(source);
    like.probed = has_probes(plan, source);
    like.work = plan->work;
    like.unit_count = (uint8_t)plan->unit_count;
    like.units = memcpy(keep(plan->unit_count * sizeof(Unit)), plan->units, plan->unit_count * sizeof(Unit));
    for (unsigned i = 0; i < source->count; i++) like.has_unknown |= is_unknown(&source->instructions[i]);
    return add_block(&like);
}

/* An unknown instruction may use any register, so none can stand in for RIP. */
static bool can_be_copied(const Instruction *instruction) {
    const uint64_t address = relative_address(instruction);
    const Arena *const arena = arena_for(instruction->pc);
    return !is_unknown(instruction) || !address ||
           (reaches(arena->hot.start, address) && reaches(arena->cold.start, address));
}

static Block *new_block(uint64_t pc, const Mapping *mapping) {
    Source *const source = &in_hand.source;
    if (!decode_block(source, pc, mapping) || !can_be_copied(source->instructions)) return NULL;
    for (unsigned i = 1; i < source->count; i++)
        if (!can_be_copied(&source->instructions[i])) cut_block(source, source->instructions[i].pc);
    find_live_flags(source, STATUS_FLAGS);
    plan_work(&in_hand.plan, source);
    const size_t size = source->next_pc - pc;
    Block *const block = add_block_in_hand((Block){.bytes = memcpy(keep(size), source->bytes, size),
                                                   .mentions = mentioned_code(source, mapping),
                                                   .bias = mapping->bias,
                                                   .module = mapping->module,
                                                   .rewritable = mapping->rewritable,
                                                   .shift = execution_shift(source)});
    if (source->end == ENDS_CALL && source->next_pc < mapping->end) look_past_call(source->next_pc);
    return block;
}

void emit_instruction(Code *code, Probing *probing, unsigned i) {
    const Source *const source = &in_hand.source;
    const Plan *const plan = &in_hand.plan;
    const Rest rest = rest_of(source, i);
    const uint32_t counter = probing->block->counters + BLOCK_COUNTERS + plan->unit_of[i];
    emit_probes(code, probing, source, plan, i);
    if (plan->counts_units[i]) count_units(code, rest, &plan->costs[i], counter);
    if (rest.next->info.mnemonic == ZYDIS_MNEMONIC_LDTILECFG) note_tile_shapes(code, rest);
    if (i + 1 == source->count && has_ending(source)) return;
    copy_instruction(code, rest);
    uncount_leftover(code, rest, &plan->costs[i], counter);
}

static void emit_block(Block *block, Mode mode) {
    const Source *const source = &in_hand.source;
    Arena *arena = arena_for(block->pc);
    Code code = code_at(arena, &arena->hot, mode, block->pc);
    code.block = number_of_block(block);
    if (source->target == source->pc) emit_padding(&code, -(uint64_t)here(&code) % LOOP_ALIGNMENT);
    block->code[mode] = here(&code);
    code.added = 0;
    if (block->rewritable) {
        Code changed = check_source(&code, block, only_node(0));
        emit_exit(&changed, (Exit){.kind = EXIT_CHANGED, .block = block});
    }
    count_execution(&code, source, block);
    uint8_t *const body = here(&code);
    Probing probing = {.block = block};
    for (unsigned i = 0; i < source->count; i++) emit_instruction(&code, &probing, i);
    emit_ending(&code, source, block->counters + COUNTER_LAST_TARGET);
    if (mode == COUNTING) block->added = (uint16_t)code.added;
    block->body[mode] = body;
}

static Block *refuse(Loss *cause, Loss why) {
    *cause = why;
    return NULL;
}

Block *translated(uint64_t pc, Mode mode, Loss *cause) {
    Block *block = find_block(pc);
    if (block && !block->suspect && block->code[mode]) return block;
    const Mapping *mapping = find_mapping(pc);
    if (!mapping) return refuse(cause, LOSSES);
    if (!mapping->readable) return refuse(cause, LOSS_UNREADABLE_CODE);
    if (block && !is_unchanged(block, mapping)) {
        suspect_block(block);
        block = NULL;
    }
    if (block) block->suspect = false;
    if (block && block->code[mode]) return block;
    if (!mapping->is_stack) add_arena_near(pc); /* below a stack it would be in the way */
    if (!has_room_at(pc)) return refuse(cause, LOSS_TOO_MUCH_CODE);
    if (block) take_in_hand(block);
    else block = new_block(pc, mapping);
    if (!block) return refuse(cause, LOSS_INSTRUCTION);
    emit_block(block, mode);
    return block;
}
