#include "exits.h"

#include "../count/memory.h"
#include "../count/system.h"
#include "borrow.h"

#include <sys/mman.h>

enum { MAX_EXITS = 1 << 22, EXITS_FOR_A_REGION = 1 << 15 };

/* What an entry of the table costs, with its two jumps. */
enum { ENTRY_INSTRUCTIONS = 10 };

static Exit *exits;
static uint32_t exit_count;

/* By the low 16 bits of a target, a chain of entries that ends in an exit. An entry is code that compares the target
 * with its own. The tables lie below 2 GiB, where an instruction can name them with no register. */
typedef const uint8_t *EntryTable[1 << 16];
static EntryTable *entries;
static const void *lookups[MODES];

bool has_room_for_exits(void) { return exit_count < MAX_EXITS - EXITS_FOR_A_REGION; }

Exit *exit_numbered(uint64_t number) { return &exits[number]; }

Exit *emit_exit(Code *code, Exit exit) {
    exit.mode = (uint8_t)code->mode;
    exit.stub = here(code);
    EMIT(code, MOV, in_thread(offsetof(Thread, slots.exit), sizeof(uint32_t)), number(exit_count));
    EMIT(code, JMP, SLOT(gate));
    exits[exit_count] = exit;
    return &exits[exit_count++];
}

void link_exit(Exit *exit, Block *block) {
    if (exit->linked) return;
    const uint8_t *target = way_into(block, exit->mode);
    if (!reaches(exit->site, (uint64_t)target)) {
        Arena *arena = arena_holding(exit->stub);
        if (!has_room(arena)) return;
        Code bridge = code_at(arena, &arena->cold, exit->mode, exit->pc);
        const void *constant = emit_constant(&bridge, (uint64_t)target);
        target = here(&bridge);
        EMIT(&bridge, JMP, nearby(constant));
    }
    aim_jump(exit->site, exit->condition, target);
    exit->linked = true;
    exit->next_incoming = block->incoming;
    block->incoming = exit;
}

void unlink_block(Block *block) {
    for (Exit *exit = block->incoming; exit; exit = exit->next_incoming) {
        aim_jump(exit->site, exit->condition, exit->stub);
        exit->linked = false;
    }
    block->incoming = NULL;
}

void relink_block(Block *block) {
    Exit *next = block->incoming;
    unlink_block(block);
    while (next) {
        Exit *const exit = next;
        next = exit->next_incoming;
        link_exit(exit, block);
    }
}

Exit *emit_link(Code *code, Condition condition, uint64_t pc) {
    Code stub = code_at(code->arena, &code->arena->cold, code->mode, pc);
    Exit *exit = emit_exit(&stub, (Exit){.kind = EXIT_LINK, .pc = pc, .condition = (uint8_t)condition});
    exit->site = emit_jump(code, condition, exit->stub);
    Block *block = find_block(pc);
    if (block && block->code[code->mode] && !block->suspect) link_exit(exit, block);
    return exit;
}

static Code during_lookup(Arena *arena, Area *area, Mode mode) {
    return (Code){arena, area, mode, .pc_kind = PC_IN_TARGET, .borrowed = TARGET_REGISTER, .spare = RCX};
}

bool start_exits(void) {
    entries = map_memory(0, MODES * sizeof *entries, PROT_READ | PROT_WRITE, MAP_32BIT);
    exits = reserve(MAX_EXITS * sizeof *exits);
    if (!entries || !exits) return false;
    Arena *arena = arena_for((uint64_t)exits);
    for (Mode mode = 0; mode < MODES; mode++) {
        Code code = during_lookup(arena, &arena->cold, mode);
        const Exit *miss = emit_exit(&code, (Exit){.kind = EXIT_LOOKUP});
        for (size_t i = 0; i < LENGTH(*entries); i++) entries[mode][i] = miss->stub;
        code.spare = NO_REGISTER;
        lookups[mode] = here(&code);
        emit_lookup(&code);
    }
    return true;
}

const void *lookup_for(const Thread *thread) { return lookups[thread->mode]; }

/* Neither this nor an entry changes the flags. Each lookup has a jump of its own, for the branch predictor's sake. */
void emit_lookup(Code *code) {
    code->pc = 0;
    code->pc_kind = PC_IN_TARGET;
    take_spare(code, RCX);
    code->added += ENTRY_INSTRUCTIONS;
    EMIT(code, MOVZX, r32(RCX), r16(TARGET_REGISTER));
    EMIT(code, JMP, indexed(NO_REGISTER, RCX, sizeof(void *), (int64_t)entries[code->mode], sizeof(void *)));
}

void add_lookup(const Block *block, Mode mode) {
    const uint64_t pc = block->pc;
    Arena *arena = arena_for(pc);
    const uint8_t *volatile *chain = &entries[mode][pc % LENGTH(*entries)];
    Code code = during_lookup(arena, &arena->hot, mode);
    code.block = number_of_block(block);
    const uint8_t *entry = here(&code);
    EMIT(&code, MOV, r64(RCX), number((int64_t)-pc));
    EMIT(&code, LEA, r64(RCX), indexed(RCX, TARGET_REGISTER, 1, 0, sizeof pc));
    uint8_t *found = emit_short_jump(&code, JRCXZ_OPCODE);
    EMIT(&code, JMP, nearby(emit_constant(&code, (uint64_t)*chain)));
    land_short_jump(&code, found);
    code.pc = pc;
    code.pc_kind = PC_FIXED;
    return_spare(&code);
    give_back(&code);
    emit_link(&code, ALWAYS, pc);
    *chain = entry;
}
