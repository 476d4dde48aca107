/* Instructions that are newer than the decoder. Most have a length that follows from their form, and so can be copied
 * though their work is not known. */
#ifndef UNKNOWN_H
#define UNKNOWN_H

#include "decode.h"

/* The instruction comes with its address and bytes, of which `length` can be read. It is taken to use every register
 * and flag. Returns false if it has no such form. */
bool describe_unknown(Instruction *instruction, const ZydisDecoder *decoder, size_t length);

#endif
