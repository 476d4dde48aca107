#include "counters.h"

#include "../count/system.h"
#include "exits.h"

/* A block's counter goes up in such steps that its low half carries after about 2^TICK_BITS instructions. The carry is
 * a tick. In a gap it shows that the block is hot. In a burst it moves the schedule on, with no need of a timer. */
enum { TICK_BITS = 19, HALF_BITS = 32 };
/* Two of a tile product's three factors are counted in bytes, four to an element. */
enum { TILE_PRODUCT_SHIFT = 4 };
enum { MASK_REGISTERS = 8, LONG_BLOCK = 32 /* instructions */ };

uint8_t execution_shift(const Source *source) {
    const int size_bits = HALF_BITS - __builtin_clz(source->count);
    return (uint8_t)(HALF_BITS - TICK_BITS + size_bits);
}

uint64_t instructions_per_tick(const Block *block) {
    return (uint64_t)block->instructions << (HALF_BITS - block->shift);
}

/* The blocks of one loop run equally often. If they all ticked in the same turn, a whole burst could pass in it. So at
 * its first tick each counter skips ahead by an amount of its own. */
void stagger_ticks(Thread *thread, const Block *block) {
    uint64_t *const counters = thread->counts.counters + block->counters;
    if (counters[WATCHING] != UINT64_C(1) << HALF_BITS) return;
    counters[COUNTER_SKIPPED] = scramble(block->counters) >> (HALF_BITS + block->shift) << block->shift;
    counters[WATCHING] += counters[COUNTER_SKIPPED];
}

static void forget_written_masks(const Instruction *instruction, const Cost *last_user[MASK_REGISTERS]) {
    for (unsigned i = 0; i < instruction->info.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER || !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        const unsigned mask = operand->reg.value - ZYDIS_REGISTER_K0;
        if (mask < MASK_REGISTERS) last_user[mask] = NULL;
    }
}

void plan_work(Plan *plan, const Source *source) {
    const Cost *last_user[MASK_REGISTERS] = {0};
    plan->work = (Work){0};
    plan->unit_count = 0;
    for (unsigned i = 0; i < source->count; i++) {
        Cost *cost = &plan->costs[i];
        *cost = cost_of(&source->instructions[i]);
        const Cost *earlier = cost->unit == MASK_BITS ? last_user[cost->mask - ZYDIS_REGISTER_K0] : NULL;
        const bool shares = earlier && earlier->lanes == cost->lanes;
        plan->counts_units[i] = cost->unit != NO_UNIT && !shares;
        plan->unit_of[i] = shares                  ? plan->unit_of[earlier - plan->costs]
                           : plan->counts_units[i] ? plan->unit_count++
                                                   : 0;
        Unit *unit = &plan->units[plan->unit_of[i]];
        if (plan->counts_units[i]) *unit = (Unit){.shift = cost->unit == TILE_PRODUCTS ? TILE_PRODUCT_SHIFT : 0};
        if (cost->unit != NO_UNIT) add_work(&unit->work, &cost->each, 1);
        add_work(&plan->work, &cost->fixed, 1);
        if (cost->unit == MASK_BITS) last_user[cost->mask - ZYDIS_REGISTER_K0] = cost;
        forget_written_masks(&source->instructions[i], last_user);
    }
}

static void count_with_flags(Code *code, Block *block, uint32_t counter, int64_t step) {
    Code tick = cold(code);
    EMIT(code, ADD, counter_at(counter, 0, sizeof(uint32_t)), number(step));
    emit_jump(code, IF_CARRY, here(&tick));
    EMIT(&tick, ADD, counter_at(counter, sizeof(uint32_t), sizeof(uint32_t)), number(1));
    emit_exit(&tick, (Exit){.kind = EXIT_TICK, .block = block});
}

static void tick_if_ecx_is_zero(Code *code, Block *block) {
    Code tick = cold(code);
    EMIT(code, MOV, r32(RCX), r32(RCX));
    uint8_t *carried = emit_short_jump(code, JRCXZ_OPCODE);
    uint8_t *onward = emit_short_jump(code, SHORT_JMP_OPCODE);
    land_short_jump(code, carried);
    emit_jump(code, ALWAYS, here(&tick));
    land_short_jump(code, onward);
    return_spare(&tick);
    emit_exit(&tick, (Exit){.kind = EXIT_TICK, .block = block});
}

/* It leaves the register spare, with the sum in it. */
static void add_without_flags(Code *code, Register spare, uint32_t counter, int64_t step) {
    take_spare(code, spare);
    EMIT(code, MOV, r64(spare), whole_counter(counter));
    EMIT(code, LEA, r64(spare), at(spare, step, sizeof step));
    EMIT(code, MOV, whole_counter(counter), r64(spare));
}

/* To tick with no flags is dear, so in a burst only long blocks do, and those that may close a loop. The others keep
 * off the registers of a lookup, which would have to wait for theirs to come back from the slot. */
void count_execution(Code *code, const Source *source, Block *block) {
    const int64_t step = INT64_C(1) << block->shift;
    const uint32_t counter = block->counters + code->mode;
    if (!source->instructions[0].flags_live) {
        count_with_flags(code, block, counter, step);
        return;
    }
    const bool goes_back = source->end != ENDS_CALL && source->target && source->target < source->next_pc;
    const bool ticks = code->mode == COUNTING || goes_back || source->count >= LONG_BLOCK;
    add_without_flags(code, ticks ? RCX : R10, counter, step);
    if (ticks) tick_if_ecx_is_zero(code, block);
    return_spare(code);
}

void count_passage(Code *code, uint32_t counter, uint16_t vertex, bool flags_live) {
    if (flags_live) add_without_flags(code, code->borrowed == R10 ? R9 : R10, counter, 1);
    else EMIT(code, ADD, whole_counter(counter), number(1));
    code->vertex = vertex;
    if (flags_live) return_spare(code);
}

void load_active_lanes(Code *code, Register into, const Cost *cost) {
    if (cost->unit == SIGN_BITS && cost->lane_bytes == sizeof(double))
        EMIT(code, VMOVMSKPD, r32(into), named(cost->mask));
    else if (cost->unit == SIGN_BITS) EMIT(code, VMOVMSKPS, r32(into), named(cost->mask));
    else if (cost->lanes == 64) EMIT(code, KMOVQ, r64(into), named(cost->mask));
    else if (cost->lanes == 32) EMIT(code, KMOVD, r32(into), named(cost->mask));
    else EMIT(code, KMOVW, r32(into), named(cost->mask));
    if (cost->lanes < 16) EMIT(code, AND, r32(into), number((1 << cost->lanes) - 1));
}

static size_t tile_number(const ZydisDecodedOperand *tile) { return tile->reg.value - ZYDIS_REGISTER_TMM0; }

Operand tile_rows(const ZydisDecodedOperand *tile) {
    return in_thread(offsetof(Thread, tiles.rows) + tile_number(tile), 1);
}

Operand tile_row_bytes(const ZydisDecodedOperand *tile) {
    return in_thread(offsetof(Thread, tiles.row_bytes) + tile_number(tile) * sizeof(uint16_t), sizeof(uint16_t));
}

const ZydisDecodedOperand *moved_tile(const Instruction *instruction) {
    return &instruction->operands[instruction->operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY];
}

void note_tile_shapes(Code *code, Rest rest) {
    const Register scratch = borrow_any(code, rest);
    for (size_t offset = 0; offset < sizeof(TileShapes); offset += sizeof(uint64_t)) {
        load_operand(code, scratch, rest.next, (int)offset);
        EMIT(code, MOV, in_thread(offsetof(Thread, tiles) + offset, sizeof(uint64_t)), r64(scratch));
    }
}

/* A product's depth is the row of its first source. */
static void load_tile_units(Code *code, Register into, const Instruction *instruction, UnitKind unit) {
    EMIT(code, MOVZX, r32(into), tile_rows(moved_tile(instruction)));
    EMIT(code, IMUL, r16(into), tile_row_bytes(moved_tile(instruction)));
    if (unit != TILE_PRODUCTS) return;
    take_spare(code, RCX);
    EMIT(code, MOVZX, r32(RCX), tile_row_bytes(&instruction->operands[1]));
    EMIT(code, IMUL, r32(into), r32(RCX));
    return_spare(code);
}

void count_units(Code *code, Rest rest, const Cost *cost, uint32_t counter) {
    free_flags(code, rest);
    const Register units = cost->unit == REPEATS ? RCX : borrow_any(code, rest);
    if (cost->unit == MASK_BITS || cost->unit == SIGN_BITS) {
        load_active_lanes(code, units, cost);
        EMIT(code, POPCNT, r64(units), r64(units));
    } else if (cost->unit != REPEATS) {
        load_tile_units(code, units, rest.next, cost->unit);
    }
    EMIT(code, ADD, whole_counter(counter), r64(units));
}

/* A string comparison may stop early, and leaves in RCX what it did not do. Its flags are then live. */
void uncount_leftover(Code *code, Rest rest, const Cost *cost, uint32_t counter) {
    if (cost->unit != REPEATS || !rest.next->touches_flags) return;
    const Register sum = borrow_any(code, rest);
    EMIT(code, MOV, r64(sum), whole_counter(counter));
    EMIT(code, NOT, r64(sum));
    EMIT(code, LEA, r64(sum), indexed(sum, RCX, 1, 0, sizeof(uint64_t)));
    EMIT(code, NOT, r64(sum));
    EMIT(code, MOV, whole_counter(counter), r64(sum));
}
