/* The FLOP and bytes of one instruction. */
#ifndef COST_H
#define COST_H

#include "../count/cache.h"
#include "decode.h"

/* What the varying part of an instruction's work is counted in. */
typedef enum {
    NO_UNIT,
    MASK_BITS,    /* of an AVX-512 mask */
    SIGN_BITS,    /* of an AVX mask vector */
    REPEATS,      /* of a string instruction */
    TILE_BYTES,   /* that an AMX load or store moves */
    TILE_PRODUCTS /* rows x columns x depth, in 4-byte elements */
} UnitKind;

typedef struct {
    Work fixed;
    UnitKind unit;
    Work each; /* unit */
    ZydisRegister mask;
    unsigned lanes;
    unsigned lane_bytes; /* of a mask vector */
} Cost;

Cost cost_of(const Instruction *instruction);
void add_work(Work *sum, const Work *work, unsigned times);

/* Whether the operand is memory that the instruction really reads or writes: not that of a lea, nop or prefetch. */
bool moves_data(const Instruction *instruction, const ZydisDecodedOperand *operand);
Use use_of(const Instruction *instruction, const ZydisDecodedOperand *operand);
/* Of a gather or scatter: 4 or 8. */
unsigned index_bytes(const Instruction *instruction);

#endif
