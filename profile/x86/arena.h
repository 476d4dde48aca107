/* The memory of the code cache, and the way back from an address in it to the program's state. It is never reused, so
 * a thread or a signal frame may stay in old code for as long as it likes. Writers hold the lock. */
#ifndef ARENA_H
#define ARENA_H

#include "registers.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    PC_FIXED,    /* our own code: the program stands at `pc` */
    PC_COPIED,   /* its code: it stands as far past `pc` as the address is past the mark */
    PC_IN_TARGET /* it stands at the address in TARGET_REGISTER */
} PcKind;

/* How the processor's state differs from the program's, from one place in the cache until the next mark. It has no
 * padding, since it is compared as bytes. */
typedef struct {
    uint64_t pc;
    uint32_t offset;
    uint32_t block;  /* the number of the one whose time this is, or 0 */
    uint16_t vertex; /* where its region's counters have the thread */
    uint8_t kind;
    uint8_t borrowed; /* the registers whose values are in the slots of these names, or NO_REGISTER */
    uint8_t spare;
    uint8_t loop; /* of its region, from 1, whose count is in a register; or 0 */
    uint8_t mode;
    uint8_t flags_saved : 1;
    uint8_t at_instruction : 7; /* of the program, with nothing of ours half done: a thread may change its code here */
} Mark;

typedef struct {
    uint8_t *start;
    uint8_t *next;
    Mark *marks;
    _Atomic size_t mark_count;
} Area;

/* Code that seldom runs is kept out of the way of the rest. */
typedef struct {
    Area hot;
    Area cold;
} Arena;

/* Arenas lie near the code that they copy, so that RIP-relative operands can mostly reach. */
bool start_arenas(uint64_t program_address);
/* Makes one near that address, if there is none and it can. */
void add_arena_near(uint64_t pc);
Arena *arena_for(uint64_t pc);
Arena *arena_holding(const uint8_t *code);
/* For any one block or region. */
bool has_room(const Arena *arena);
bool reaches(const uint8_t *from, uint64_t to);

/* Marks the area's next instruction, unless the last mark holds for it too. */
void add_mark(Area *area, Mark mark);
/* Returns false if the address is outside the cache. A PC_COPIED mark comes back as PC_FIXED. It needs no lock. */
bool find_mark(uint64_t address, Mark *mark);

#endif
