/* Returns and computed calls mostly go where they went before. A region tests for that target, and jumps straight
 * there. The test spoils the flags, so it is made only where they are dead. */
#ifndef PREDICT_H
#define PREDICT_H

#include "emit.h"

/* The flags that are live past the block's call, return or computed jump. */
Flags flags_past_ending(const Source *source, const Block *block);
/* That ending, in a node of a region. */
void emit_predicted_ending(Code *code, const Source *source, const Block *node);
/* Gives the targets for a node that takes the place of this one, which has run so often. */
void learn_targets(uint64_t likely[LIKELY_TARGETS], const Block *node, const uint64_t *counters, uint64_t executions);

#endif
