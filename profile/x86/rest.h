/* Lets a thread change its mode, or leave a region, at whichever instruction a sample finds it. */
#ifndef REST_H
#define REST_H

#include "../count/blocks.h"

/* Code that runs the rest of a block from that instruction, whose counting has been done, and goes on in that mode.
 * NULL if there is no room. Under the lock. */
const uint8_t *rest_of_block(Block *block, uint64_t pc, Mode mode);

#endif
