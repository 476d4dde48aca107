#include "copy.h"

#include "../count/system.h"
#include "../count/text.h"
#include "exits.h"
#include "syscalls.h"

/* ModRM: RIP-relative is mode 0 with this in its low bits, and mode 2 is a register plus the same displacement. */
enum { RM_BITS = 7, MODE_DISP32 = 0x80 };
enum { CONDITION_BITS = 15 };

static uint8_t *copy_bytes(Code *code, const Instruction *instruction) {
    code->pc_kind = PC_COPIED;
    code->at_instruction = true;
    uint8_t *copy = emit_bytes(code, instruction->bytes, instruction->info.length);
    code->pc_kind = PC_FIXED;
    code->at_instruction = false;
    return copy;
}

/* The prefix bit that extends a base register. RIP-relative operands ignore it, so it may be either. */
static bool extends_base(const ZydisDecodedInstruction *info) {
    switch (info->encoding) {
    case ZYDIS_INSTRUCTION_ENCODING_VEX: return !info->raw.vex.B;
    case ZYDIS_INSTRUCTION_ENCODING_EVEX: return !info->raw.evex.B;
    case ZYDIS_INSTRUCTION_ENCODING_XOP: return !info->raw.xop.B;
    default: return info->raw.rex.B;
    }
}

/* A register stands in for RIP, so that one byte changes and the prefixes stay as they are. */
static void copy_with_far_operand(Code *code, const Instruction *instruction) {
    const Register first = extends_base(&instruction->info) ? R8 : RAX;
    Register base = first + RDI;
    while (instruction->mentioned & JUST(base) || base == first + RSP) base--;
    borrow(code, base);
    EMIT(code, MOV, r64(base), number((int64_t)pc_after(instruction)));
    uint8_t *modrm = copy_bytes(code, instruction) + instruction->info.raw.modrm.offset;
    *modrm = (uint8_t)((*modrm & ~(unsigned)RM_BITS) | MODE_DISP32 | (base & RM_BITS));
    code->pc = pc_after(instruction);
    if (base == RAX || base == RCX) give_back(code);
}

void copy_instruction(Code *code, Rest rest) {
    const Instruction *instruction = rest.next;
    const uint64_t address = relative_address(instruction);
    prepare_for(code, instruction);
    if (address && !reaches(here(code), address)) {
        copy_with_far_operand(code, instruction);
        return;
    }
    uint8_t *copy = copy_bytes(code, instruction);
    const int32_t displacement = (int32_t)(address - (uint64_t)here(code));
    if (address) memcpy(copy + instruction->info.raw.disp.offset, &displacement, sizeof displacement);
    code->pc = pc_after(instruction);
}

static bool ends_in_system_call(const Source *source) {
    return last_instruction(source)->info.mnemonic == ZYDIS_MNEMONIC_SYSCALL;
}

bool has_ending(const Source *source) { return source->end != ENDS_PLAINLY || ends_in_system_call(source); }

void go_to(Code *code, uint64_t pc) {
    code->pc = pc;
    emit_link(code, ALWAYS, pc);
}

Condition condition_of(const Source *source) { return last_instruction(source)->info.opcode & CONDITION_BITS; }

/* Other branches test only the flags. */
bool has_odd_ending(const Source *source) {
    return traps(last_instruction(source)) ||
           (source->end == ENDS_BRANCH && last_instruction(source)->mentioned != 0) ||
           last_instruction(source)->info.mnemonic == ZYDIS_MNEMONIC_XBEGIN;
}

static void emit_branch(Code *code, const Source *source) {
    const ZydisDecodedInstruction *info = &last_instruction(source)->info;
    if (info->mnemonic == ZYDIS_MNEMONIC_XBEGIN) { /* a transaction may always abort, and this one does at once */
        EMIT(code, MOV, r32(RAX), number(0));
        go_to(code, source->target);
    } else if (has_odd_ending(source)) { /* loop and jrcxz have only a short form */
        uint8_t *taken = copy_bytes(code, last_instruction(source)) + info->length;
        go_to(code, source->next_pc);
        land_short_jump(code, taken);
        go_to(code, source->target);
    } else {
        emit_link(code, condition_of(source), source->target);
        go_to(code, source->next_pc);
    }
}

static void load_target(Code *code, const Instruction *instruction) {
    const ZydisDecodedOperand *operand = &instruction->operands[0];
    prepare_for(code, instruction);
    borrow(code, TARGET_REGISTER);
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) EMIT(code, MOV, r64(TARGET_REGISTER), named(operand->reg.value));
    else load_operand(code, TARGET_REGISTER, instruction, 0);
}

/* The stack holds the program's own return addresses, so unwinders, longjmp and coroutines see nothing odd. */
void push_return_address(Code *code, const Source *source) {
    if (source->next_pc <= INT32_MAX) EMIT(code, PUSH, number((int64_t)source->next_pc));
    else EMIT(code, PUSH, nearby(emit_constant(code, source->next_pc)));
}

static void pop_target(Code *code, const Instruction *instruction) {
    borrow(code, TARGET_REGISTER);
    EMIT(code, POP, r64(TARGET_REGISTER));
    if (instruction->info.operand_count_visible)
        EMIT(code, LEA, r64(RSP), at(RSP, instruction->operands[0].imm.value.s, sizeof(uint64_t)));
}

static void emit_computed_branch(Code *code, const Source *source, uint32_t last_target) {
    if (source->end == ENDS_RETURN) pop_target(code, last_instruction(source));
    else load_target(code, last_instruction(source));
    if (source->end == ENDS_CALL) push_return_address(code, source);
    code->pc = 0;
    code->pc_kind = PC_IN_TARGET;
    if (last_target) EMIT(code, MOV, whole_counter(last_target), r64(TARGET_REGISTER));
    emit_lookup(code);
}

void emit_ending(Code *code, const Source *source, uint32_t last_target) {
    restore_flags(code);
    if (computes_target(source)) {
        emit_computed_branch(code, source, last_target);
        return;
    }
    give_back(code);
    if (ends_in_system_call(source)) emit_system_call(code, source->next_pc);
    if (source->end == ENDS_CALL) push_return_address(code, source);
    if (source->end == ENDS_BRANCH) emit_branch(code, source);
    else go_to(code, source->end == ENDS_PLAINLY ? source->next_pc : source->target);
}
