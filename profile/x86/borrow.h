/* Lends the program's registers and flags to our own instructions. Their values wait in the thread's slots: never on
 * the stack, where a function may keep data below the pointer. */
#ifndef BORROW_H
#define BORROW_H

#include "emit.h"

/* The rest of a block, from the instruction that is about to be copied. */
typedef struct {
    const Instruction *next;
    const Instruction *end;
} Rest;

static inline Rest rest_of(const Source *source, unsigned i) {
    return (Rest){&source->instructions[i], &source->instructions[source->count]};
}

/* Returns a register that the next instruction does not mention, and that is not RAX or RCX. It stays borrowed until an
 * instruction needs it. */
Register borrow_any(Code *code, Rest rest);
void borrow(Code *code, Register reg);
void give_back(Code *code);

/* A second register, for a few of our own instructions. */
void take_spare(Code *code, Register reg);
void return_spare(Code *code);

/* Lets our instructions change the flags. No register may be spare. */
void free_flags(Code *code, Rest rest);
void save_flags(Code *code);
void restore_flags(Code *code);
/* What restore_flags() would make of these flags, from that value of the slot. */
uint64_t with_saved_flags(uint64_t flags, uint64_t slot);

/* Gives back whatever this instruction needs. */
void prepare_for(Code *code, const Instruction *instruction);
void give_all_back(Code *code);

/* Loads the 8 bytes at `offset` from an instruction's memory operand. */
void load_operand(Code *code, Register into, const Instruction *instruction, int offset);

#endif
