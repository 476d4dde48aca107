/* What the reader of symbols needs to know of x86-64. */
#ifndef NATIVE_H
#define NATIVE_H

/* DWARF's frame address at a function's first instruction: the stack pointer, past the return address. */
enum { ENTRY_FRAME_REGISTER = 7, ENTRY_FRAME_OFFSET = 8 };

#endif
