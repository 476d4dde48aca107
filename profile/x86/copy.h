/* The program's own instructions, as they run from the code cache. */
#ifndef COPY_H
#define COPY_H

#include "borrow.h"

/* Any instruction but a branch or a system call. */
void copy_instruction(Code *code, Rest rest);
/* Whether the block's last instruction is left to emit_ending(). */
bool has_ending(const Source *source);
/* That instruction, if there is one, and the ways on to the next blocks. A target that it computes is noted in the
 * counter `last_target`, unless that is 0. */
void emit_ending(Code *code, const Source *source, uint32_t last_target);

static inline bool computes_target(const Source *source) { return source->end != ENDS_PLAINLY && !source->target; }
/* Whether it ends in a trap, or in a branch that does more than test the flags. */
bool has_odd_ending(const Source *source);
/* Of the block's branch. */
Condition condition_of(const Source *source);
void push_return_address(Code *code, const Source *source);
/* A jump to the program's address, with nothing borrowed. */
void go_to(Code *code, uint64_t pc);

#endif
