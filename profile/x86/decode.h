/* A block of the program, decoded. */
#ifndef DECODE_H
#define DECODE_H

#include "../count/blocks.h"
#include "registers.h"

#include <Zydis/Zydis.h>
#include <limits.h>

enum { MAX_INSTRUCTIONS = 128 };

typedef ZydisAccessedFlagsMask Flags;
#define STATUS_FLAGS \
    (ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF)

typedef struct {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    uint64_t pc;
    const uint8_t *bytes;
    RegisterSet mentioned;
    RegisterSet written;
    Flags flags_read;
    Flags flags_replaced; /* whatever they were */
    Flags flags_live;     /* just before it */
    bool touches_flags;
} Instruction;

typedef struct {
    Instruction instructions[MAX_INSTRUCTIONS];
    unsigned count;
    uint8_t bytes[MAX_INSTRUCTIONS * ZYDIS_MAX_INSTRUCTION_LENGTH]; /* read once: another thread may be patching them */
    uint64_t pc;
    uint64_t next_pc;
    BlockEnd end;
    uint64_t target;
} Source;

/* Returns false if the first instruction is invalid, or one that cannot run from the code cache. */
bool decode_block(Source *source, uint64_t pc, const Mapping *mapping);
/* From the bytes that the block was translated from. */
void decode_again(Source *source, const Block *block);
/* Ends the block before the instruction at that address, if it has one there that is not its first. */
bool cut_block(Source *source, uint64_t pc);
/* Decoding takes all flags to be live at the end of a block. This works them out anew, and returns those at its start.
 */
Flags find_live_flags(Source *source, Flags at_end);
/* Whether the code there reads flags that it has not set, before it calls, returns or jumps to a computed address. */
bool reads_flags(uint64_t pc);
/* Whether the kernel looks at the state after it. What follows may not be code. */
bool traps(const Instruction *instruction);
static inline bool is_unknown(const Instruction *instruction) {
    return instruction->info.mnemonic == ZYDIS_MNEMONIC_INVALID;
}

/* The general register of which this is all or part, or NO_REGISTER. */
Register general_register(ZydisRegister reg);
/* The first memory operand, or NULL. */
const ZydisDecodedOperand *memory_operand(const Instruction *instruction);
/* The address of a RIP-relative operand, or 0 if it has none. */
uint64_t relative_address(const Instruction *instruction);

static inline unsigned register_bytes(ZydisRegister reg) {
    return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg) / CHAR_BIT;
}
static inline uint64_t pc_after(const Instruction *instruction) { return instruction->pc + instruction->info.length; }
static inline const Instruction *last_instruction(const Source *source) {
    return &source->instructions[source->count - 1];
}

#endif
