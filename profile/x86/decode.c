#include "decode.h"

#include "../count/system.h"
#include "../count/text.h"
#include "unknown.h"

_Static_assert(ZYDIS_VERSION_MAJOR(ZYDIS_VERSION) == 4, "later versions decode registers past R15");

enum { SHIFT_COUNT_BITS = 31, FLAGS_LOOKAHEAD = 24 /* instructions */ };

Register general_register(ZydisRegister reg) {
    if (reg < ZYDIS_REGISTER_AL || reg > ZYDIS_REGISTER_R15) return NO_REGISTER;
    if (reg < ZYDIS_REGISTER_AX) reg = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    return (Register)((reg - ZYDIS_REGISTER_AX) % REGISTERS);
}

const ZydisDecodedOperand *memory_operand(const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->info.operand_count; i++)
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY) return &instruction->operands[i];
    return NULL;
}

uint64_t relative_address(const Instruction *instruction) {
    const ZydisDecodedOperand *operand = memory_operand(instruction);
    if (!operand || operand->mem.base != ZYDIS_REGISTER_RIP) return 0;
    return pc_after(instruction) + (uint64_t)operand->mem.disp.value;
}

/* GS is ours, and a far branch may leave 64-bit code. */
static bool is_supported(const Instruction *instruction) {
    switch (instruction->info.mnemonic) {
    case ZYDIS_MNEMONIC_WRGSBASE:
    case ZYDIS_MNEMONIC_IRET:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_IRETQ:
    case ZYDIS_MNEMONIC_SYSENTER: return false;
    default: break;
    }
    const ZydisDecodedOperand *memory = memory_operand(instruction);
    if (memory && (memory->mem.segment == ZYDIS_REGISTER_GS || memory->mem.base == ZYDIS_REGISTER_EIP)) return false;
    return instruction->info.meta.branch_type != ZYDIS_BRANCH_TYPE_FAR;
}

static void note_registers(Instruction *instruction) {
    instruction->mentioned = 0;
    instruction->written = 0;
    for (unsigned i = 0; i < instruction->info.operand_count; i++) {
        const ZydisDecodedOperand *operand = &instruction->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            instruction->mentioned |=
                JUST(general_register(operand->mem.base)) | JUST(general_register(operand->mem.index));
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER) continue;
        const RegisterSet reg = JUST(general_register(operand->reg.value));
        instruction->mentioned |= reg;
        if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) instruction->written |= reg;
    }
    instruction->mentioned &= ~JUST(NO_REGISTER);
    instruction->written &= ~JUST(NO_REGISTER);
}

bool traps(const Instruction *instruction) {
    const ZydisDecodedInstruction *const info = &instruction->info;
    return info->meta.category == ZYDIS_CATEGORY_SYSCALL || info->meta.category == ZYDIS_CATEGORY_INTERRUPT ||
           info->mnemonic == ZYDIS_MNEMONIC_UD2 || info->mnemonic == ZYDIS_MNEMONIC_HLT;
}

/* A shift by zero, and a string instruction that repeats no times, leave the flags as they were. */
static bool may_keep_flags(const Instruction *instruction) {
    const ZydisInstructionCategory category = instruction->info.meta.category;
    if (category != ZYDIS_CATEGORY_SHIFT && category != ZYDIS_CATEGORY_ROTATE)
        return category == ZYDIS_CATEGORY_STRINGOP;
    const ZydisDecodedOperand *count = &instruction->operands[instruction->info.operand_count_visible - 1];
    return count->type != ZYDIS_OPERAND_TYPE_IMMEDIATE || !(count->imm.value.u & SHIFT_COUNT_BITS);
}

static void note_flags(Instruction *instruction) {
    const ZydisAccessedFlags *flags = instruction->info.cpu_flags;
    const Flags set = (flags->modified | flags->set_0 | flags->set_1 | flags->undefined) & STATUS_FLAGS;
    instruction->flags_read = traps(instruction) ? STATUS_FLAGS : flags->tested & STATUS_FLAGS;
    instruction->flags_replaced = may_keep_flags(instruction) ? 0 : set;
    instruction->touches_flags = set | instruction->flags_read;
}

static bool decode(Instruction *instruction, uint64_t pc, const uint8_t *bytes, size_t length) {
    static ZydisDecoder decoder;
    static bool ready;
    if (!ready) ready = ZYAN_SUCCESS(ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64));
    instruction->pc = pc;
    instruction->bytes = bytes;
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, length, &instruction->info, instruction->operands)))
        return describe_unknown(instruction, &decoder, length);
    note_registers(instruction);
    note_flags(instruction);
    return is_supported(instruction);
}

static uint64_t direct_target(const Instruction *instruction) {
    const ZydisDecodedOperand *first = &instruction->operands[0];
    const bool direct =
        instruction->info.operand_count && first->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && first->imm.is_relative;
    return direct ? pc_after(instruction) + first->imm.value.u : 0;
}

/* Notes how the block ends, if it ends here. */
static bool ends_block(Source *source, const Instruction *instruction) {
    source->target = direct_target(instruction);
    const bool direct = source->target;
    switch (instruction->info.mnemonic) {
    case ZYDIS_MNEMONIC_JMP: source->end = direct ? ENDS_JUMP : ENDS_INDIRECT; return true;
    case ZYDIS_MNEMONIC_CALL: source->end = ENDS_CALL; return true;
    case ZYDIS_MNEMONIC_RET: source->end = ENDS_RETURN; return true;
    default: source->end = direct ? ENDS_BRANCH : ENDS_PLAINLY; return direct || traps(instruction);
    }
}

bool cut_block(Source *source, uint64_t pc) {
    for (unsigned i = 1; i < source->count; i++) {
        if (source->instructions[i].pc != pc) continue;
        source->count = i;
        source->next_pc = pc;
        source->end = ENDS_PLAINLY;
        source->target = 0;
        return true;
    }
    return false;
}

Flags find_live_flags(Source *source, Flags at_end) {
    Flags live = at_end;
    for (unsigned i = source->count; i-- > 0;) {
        Instruction *instruction = &source->instructions[i];
        live = (live & ~instruction->flags_replaced) | instruction->flags_read;
        instruction->flags_live = live;
    }
    return live;
}

/* No instruction starts at `size` or later, but one may reach as far as `readable`. */
static void decode_bytes(Source *source, uint64_t pc, const uint8_t *bytes, size_t size, size_t readable) {
    source->count = 0;
    source->pc = pc;
    source->next_pc = pc;
    source->end = ENDS_PLAINLY;
    source->target = 0;
    for (size_t done = 0; source->count < MAX_INSTRUCTIONS && done < size; done = source->next_pc - pc) {
        Instruction *const instruction = &source->instructions[source->count];
        const size_t length = lesser(readable - done, ZYDIS_MAX_INSTRUCTION_LENGTH);
        if (!decode(instruction, pc + done, memcpy(source->bytes + done, bytes + done, length), length)) break;
        source->count++;
        source->next_pc = pc_after(instruction);
        if (ends_block(source, instruction)) break;
    }
    /* The code before a loop ends at the loop's head, so that the first iteration counts as the loop's. */
    if (source->end == ENDS_BRANCH) cut_block(source, source->target);
    find_live_flags(source, STATUS_FLAGS);
}

bool decode_block(Source *source, uint64_t pc, const Mapping *mapping) {
    decode_bytes(source, pc, as_pointer(pc), mapping->end - pc, mapping->readable_end - pc);
    return source->count > 0;
}

void decode_again(Source *source, const Block *block) {
    decode_bytes(source, block->pc, block->bytes, block->size, block->size);
}

bool reads_flags(uint64_t pc) {
    static Instruction instruction;
    const Mapping *const mapping = find_mapping(pc);
    Flags unset = STATUS_FLAGS;
    for (int i = 0; i < FLAGS_LOOKAHEAD && unset; i++) {
        if (!mapping || !mapping->readable || pc < mapping->start || pc >= mapping->end) return false;
        const size_t length = lesser(mapping->readable_end - pc, ZYDIS_MAX_INSTRUCTION_LENGTH);
        if (!decode(&instruction, pc, as_pointer(pc), length) || traps(&instruction)) return false;
        if (instruction.flags_read & unset) return true;
        unset &= ~instruction.flags_replaced;
        const ZydisMnemonic mnemonic = instruction.info.mnemonic;
        if (mnemonic == ZYDIS_MNEMONIC_CALL || mnemonic == ZYDIS_MNEMONIC_RET) return false;
        pc = mnemonic == ZYDIS_MNEMONIC_JMP ? direct_target(&instruction) : pc_after(&instruction);
    }
    return false;
}
