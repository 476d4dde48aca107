/* Writes instructions into the code cache, through Zydis's encoder. */
#ifndef EMIT_H
#define EMIT_H

#include "arena.h"
#include "decode.h"
#include "thread.h"

/* A place to write, and how the state there differs from the program's. */
typedef struct {
    Arena *arena;
    Area *area;
    Mode mode;
    uint64_t pc;
    PcKind pc_kind;
    Register borrowed;
    Register spare;
    bool flags_saved;
    bool at_instruction; /* these four are as in a Mark */
    uint32_t block;
    uint16_t vertex;
    uint8_t loop;
    unsigned added; /* instructions of ours so far */
} Code;

/* It has no padding, since it is compared as bytes. */
typedef struct {
    uint8_t type;  /* a ZydisOperandType */
    uint8_t bytes; /* of memory */
    uint8_t scale;
    uint8_t segment; /* 'f', 'g' or 0 */
    uint16_t reg;    /* or the base */
    uint16_t index;
    int64_t value; /* or the displacement */
} Operand;

static inline Operand named(ZydisRegister reg) {
    return (Operand){.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg = (uint16_t)reg};
}
static inline Operand r64(Register reg) { return named(ZYDIS_REGISTER_RAX + reg); }
static inline Operand r32(Register reg) { return named(ZYDIS_REGISTER_EAX + reg); }
static inline Operand r16(Register reg) { return named(ZYDIS_REGISTER_AX + reg); }
static inline Operand number(int64_t value) { return (Operand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .value = value}; }

/* Memory. Either register may be NO_REGISTER. */
Operand indexed(Register base, Register index, unsigned scale, int64_t displacement, unsigned bytes);
static inline Operand at(Register base, int64_t displacement, unsigned bytes) {
    return indexed(base, NO_REGISTER, 0, displacement, bytes);
}
Operand in_thread(size_t offset, unsigned bytes);
#define SLOT(field) in_thread(offsetof(Thread, field), sizeof(uint64_t))
static inline Operand counter_at(uint32_t counter, size_t offset, unsigned bytes) {
    return in_thread(offsetof(Thread, counts.counters) + counter * sizeof(uint64_t) + offset, bytes);
}
static inline Operand whole_counter(uint32_t counter) { return counter_at(counter, 0, sizeof(uint64_t)); }
/* Eight bytes within reach of the code. */
Operand nearby(const void *address);
/* The address of a program's operand that is not RIP-relative, for a lea. A vector index is left out. */
Operand address_of(const ZydisDecodedOperand *operand);

Code code_at(Arena *arena, Area *area, Mode mode, uint64_t pc);
/* The same state, in the cold area. */
Code cold(const Code *code);
static inline uint8_t *here(const Code *code) { return code->area->next; }

enum { MAX_OPERANDS = 3 };
void emit(Code *code, ZydisMnemonic mnemonic, const Operand operands[MAX_OPERANDS]);
#define EMIT(code, mnemonic, ...) emit(code, ZYDIS_MNEMONIC_##mnemonic, (const Operand[MAX_OPERANDS]){__VA_ARGS__})
/* Returns where they are. */
uint8_t *emit_bytes(Code *code, const void *bytes, size_t count);
void emit_padding(Code *code, size_t count);
const void *emit_constant(Code *code, uint64_t value);

/* As the low bits of a conditional jump's opcode have them. */
typedef enum { IF_CARRY = 2, IF_BELOW = 2, IF_NOT_BELOW = 3, IF_NOT_EQUAL = 5, ALWAYS = 16 } Condition;
/* These return the jump's end. A near one may be aimed anew while other threads run it. */
uint8_t *emit_jump(Code *code, Condition condition, const uint8_t *target);
void aim_jump(uint8_t *end, Condition condition, const uint8_t *target);
/* For a jump that is not aimed anew once it may run. Its target lies behind it, or is NULL until land_jump(). */
uint8_t *emit_fixed_jump(Code *code, Condition condition, const uint8_t *target);
void land_jump(uint8_t *end, const uint8_t *target);
enum { JRCXZ_OPCODE = 0xe3, SHORT_JMP_OPCODE = 0xeb };
uint8_t *emit_short_jump(Code *code, uint8_t opcode);
void land_short_jump(const Code *code, uint8_t *end);

#endif
