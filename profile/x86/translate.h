/* Finds or makes the translation of the block at an address. Callers hold the lock. */
#ifndef TRANSLATE_H
#define TRANSLATE_H

#include "probes.h"

/* Returns a block that has code in that mode. Otherwise it returns NULL and sets the cause, which is LOSSES where the
 * address holds no code at all. */
Block *translated(uint64_t pc, Mode mode, Loss *cause);
/* For a block or a region. */
bool has_room_at(uint64_t pc);
/* Whether a call has been met whose caller reads the flags that its callee leaves. No compiler writes such code. */
bool flags_cross_returns(void);

/* The block in hand. It is too large for a stack. */
typedef struct {
    Source source;
    Plan plan;
} Decoded;
extern Decoded in_hand;
/* Takes a block in hand again. */
void take_in_hand(const Block *block);
/* Adds the block in hand. `like` has what does not follow from its instructions. */
Block *add_block_in_hand(Block like);
/* Writes one instruction of the block in hand, with what counts and probes it. An ending is left to the caller. */
void emit_instruction(Code *code, Probing *probing, unsigned i);

/* Whether the program's bytes are still the block's. They must be readable. */
bool has_same_bytes(const Block *block);
/* Nothing enters it any more, and a thread that is in it leaves at its next sample. */
void retire_region(Region *region);
/* It will be compared with the program's bytes before it runs again. A node's region is given up. */
void suspect_block(Block *block);
/* For a range that has been unmapped, replaced or protected anew. */
void forget_code(uint64_t start, uint64_t end);

#endif
