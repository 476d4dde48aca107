#include "borrow.h"

#include "../count/system.h"

void give_back(Code *code) {
    if (code->borrowed == NO_REGISTER) return;
    EMIT(code, MOV, r64(code->borrowed), SLOT(slots.borrowed));
    code->borrowed = NO_REGISTER;
}

void borrow(Code *code, Register reg) {
    if (code->borrowed == reg) return;
    give_back(code);
    EMIT(code, MOV, SLOT(slots.borrowed), r64(reg));
    code->borrowed = reg;
}

/* A register takes several cycles to come back from its slot. With turns among them, one wait need not follow another.
 */
static Register next_among(RegisterSet choices) {
    static Register last;
    do last = (last + 1) % REGISTERS;
    while (!(choices & JUST(last)));
    return last;
}

/* One that the block does without for longest. */
Register borrow_any(Code *code, Rest rest) {
    if (code->borrowed != NO_REGISTER && !(rest.next->mentioned & JUST(code->borrowed))) return code->borrowed;
    RegisterSet unused = (JUST(REGISTERS) - 1) & ~(JUST(RAX) | JUST(RCX) | JUST(RSP));
    for (const Instruction *later = rest.next; later < rest.end && unused & ~later->mentioned; later++)
        unused &= ~later->mentioned;
    borrow(code, next_among(unused));
    return code->borrowed;
}

void take_spare(Code *code, Register reg) {
    EMIT(code, MOV, SLOT(slots.spare), r64(reg));
    code->spare = reg;
}

void return_spare(Code *code) {
    EMIT(code, MOV, r64(code->spare), SLOT(slots.spare));
    code->spare = NO_REGISTER;
}

/* lahf and sahf are much quicker than pushf and popf, but miss the overflow flag, which goes through AL. */
void free_flags(Code *code, Rest rest) {
    if (code->flags_saved || !rest.next->flags_live) return;
    save_flags(code);
}

void save_flags(Code *code) {
    take_spare(code, RAX);
    EMIT(code, LAHF, {0});
    EMIT(code, SETO, named(ZYDIS_REGISTER_AL));
    EMIT(code, MOV, SLOT(slots.flags), r64(RAX));
    return_spare(code);
    code->flags_saved = true;
}

void restore_flags(Code *code) {
    if (!code->flags_saved) return;
    take_spare(code, RAX);
    EMIT(code, MOV, r64(RAX), SLOT(slots.flags));
    EMIT(code, ADD, named(ZYDIS_REGISTER_AL), number(INT8_MAX));
    EMIT(code, SAHF, {0});
    return_spare(code);
    code->flags_saved = false;
}

uint64_t with_saved_flags(uint64_t flags, uint64_t slot) {
    const uint64_t in_ah = slot >> CHAR_BIT & UINT8_MAX;
    const uint64_t overflow = slot & 1 ? ZYDIS_CPUFLAG_OF : 0;
    return (flags & ~(UINT8_MAX | ZYDIS_CPUFLAG_OF)) | in_ah | overflow;
}

void prepare_for(Code *code, const Instruction *instruction) {
    if (instruction->touches_flags) restore_flags(code);
    if (instruction->mentioned & JUST(code->borrowed)) give_back(code);
}

void give_all_back(Code *code) {
    restore_flags(code);
    give_back(code);
}

void load_operand(Code *code, Register into, const Instruction *instruction, int offset) {
    const ZydisDecodedOperand *memory = memory_operand(instruction);
    const uint64_t address = relative_address(instruction);
    Operand operand = address_of(memory);
    if (address && reaches(here(code), address)) {
        operand = nearby(as_pointer(address));
    } else if (address) {
        EMIT(code, MOV, r64(into), number((int64_t)address));
        operand = at(into, 0, sizeof(uint64_t));
    }
    operand.value += offset;
    if (memory->mem.segment == ZYDIS_REGISTER_FS) operand.segment = 'f';
    EMIT(code, MOV, r64(into), operand);
}
