/* The ways out of a block: jumps to other blocks, and exits to the library. Callers hold the lock. */
#ifndef EXITS_H
#define EXITS_H

#include "emit.h"

typedef enum {
    EXIT_LINK,        /* a direct branch to `pc`, whose jump ends at `site` and is not linked yet */
    EXIT_LOOKUP,      /* an indirect one, to a target that is not in the table */
    EXIT_CHANGED,     /* the bytes of `block`, or of others in its region, are no longer those that were translated */
    EXIT_TICK,        /* `block` has been counted, and has now run another tick's worth of instructions */
    EXIT_EVENTS,      /* the buffer is full; the code goes on at `site` */
    EXIT_SYSTEM_CALL, /* one that concerns us; `site` is past the syscall instruction, and `pc` past the program's */
    EXIT_WAKING,      /* a system call has returned to `pc` in the middle of a burst */
    EXIT_EXEC_FAILED  /* `site` as for the system call */
} ExitKind;

struct Exit {
    uint64_t pc;
    uint8_t *stub; /* the code that takes this exit */
    union {
        uint8_t *site;
        Block *block;
    };
    Exit *next_incoming;
    uint8_t kind;
    uint8_t mode;
    uint8_t condition;
    bool linked;
};

enum { SYSCALL_BYTES = 2 };

bool start_exits(void);
bool has_room_for_exits(void);
Exit *exit_numbered(uint64_t number);

/* Writes the stub, here. */
Exit *emit_exit(Code *code, Exit exit);
/* A jump to the program's address, with nothing borrowed. */
Exit *emit_link(Code *code, Condition condition, uint64_t pc);
void link_exit(Exit *exit, Block *block);
void unlink_block(Block *block);
/* Aims its incoming jumps at the way into it that it has now. */
void relink_block(Block *block);

/* A jump to the program's address in TARGET_REGISTER, which is borrowed. */
void emit_lookup(Code *code);
/* Code that does just that, in the thread's mode. It needs no lock. */
const void *lookup_for(const Thread *thread);
/* Adds a block's address to the table of those. */
void add_lookup(const Block *block, Mode mode);
/* Where a jump to the block lands. */
static inline const uint8_t *way_into(const Block *block, Mode mode) {
    return mode == COUNTING && block->entry ? block->entry : block->code[mode];
}

#endif
