/* The code that shows a block's accesses to the cache model. */
#ifndef PROBES_H
#define PROBES_H

#include "counters.h"

/* The state of one translation. It starts as zeros, with `block` set. */
typedef struct {
    Block *block;
    bool strings_only;                  /* it starts part of the way through the block, so it is no whole execution */
    bool weighed;                       /* this execution has been added to those that the model saw */
    uint16_t covered[MAX_INSTRUCTIONS]; /* a bit for each operand that an earlier probe includes */
} Probing;

/* Whether the block has accesses that the model should see. */
bool has_probes(const Plan *plan, const Source *source);
/* Before instruction `i`. */
void emit_probes(Code *code, Probing *probing, const Source *source, const Plan *plan, unsigned i);

#endif
