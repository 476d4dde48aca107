/* Code that can be rewritten with no system call takes its source's checksum each time that it is entered. */
#ifndef REWRITING_H
#define REWRITING_H

#include "../count/graph.h"
#include "emit.h"

/* Checks those of the blocks, which are in order of address, that are in the set. Returns the place in the cold area
 * where the code goes on if their bytes are no longer those that were translated. */
Code check_source(Code *code, const Block *blocks, NodeSet set);

#endif
