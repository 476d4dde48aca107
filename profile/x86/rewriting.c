#include "rewriting.h"

#include "../count/system.h"
#include "borrow.h"

#include <nmmintrin.h>

/* Reads are aligned, since a program may have turned alignment checks on: Java does, to tell a 386 from a 486. */
static unsigned aligned_bytes(uint64_t address, uint64_t end) {
    unsigned bytes = sizeof(uint64_t);
    while (address % bytes || address + bytes > end) bytes /= 2;
    return bytes;
}

/* crc32 leaves the flags alone, and it must: those that the old code had no use for, the new code may need. */
static void add_range(Code *code, uint64_t start, uint64_t end, uint64_t base) {
    while (start < end) {
        Operand part = base ? at(TARGET_REGISTER, (int64_t)(start - base), 0) : nearby(as_pointer(start));
        part.bytes = (uint8_t)aligned_bytes(start, end);
        EMIT(code, CRC32, part.bytes == sizeof(uint64_t) ? r64(RCX) : r32(RCX), part);
        start += part.bytes;
    }
}

/* Blocks that follow each other are one range. Returns what the checksum should be. */
static uint32_t load_checksum(Code *code, const Block *blocks, NodeSet set, uint64_t base) {
    uint32_t checksum = 0;
    uint64_t start = 0;
    uint64_t end = 0;
    EMIT(code, MOV, r32(RCX), number(0));
    for (const Block *block = blocks; set; block++, set >>= 1) {
        if (!(set & 1)) continue;
        for (unsigned i = 0; i < block->size; i++) checksum = _mm_crc32_u8(checksum, block->bytes[i]);
        if (block->pc != end) {
            add_range(code, start, end, base);
            start = block->pc;
        }
        end = block->pc + block->size;
    }
    add_range(code, start, end, base);
    return checksum;
}

Code check_source(Code *code, const Block *blocks, NodeSet set) {
    const bool near = reaches(here(code), blocks->pc - REGION_SPAN) && reaches(here(code), blocks->pc + REGION_SPAN);
    if (!near) {
        borrow(code, TARGET_REGISTER);
        EMIT(code, MOV, r64(TARGET_REGISTER), number((int64_t)blocks->pc));
    }
    take_spare(code, RCX);
    Code changed = cold(code);
    const uint32_t checksum = load_checksum(code, blocks, set, near ? 0 : blocks->pc);
    EMIT(code, LEA, r32(RCX), at(RCX, (int32_t)-checksum, sizeof(uint64_t)));
    uint8_t *same = emit_short_jump(code, JRCXZ_OPCODE);
    emit_jump(code, ALWAYS, here(&changed));
    land_short_jump(code, same);
    return_spare(code);
    give_back(code);
    return_spare(&changed);
    give_back(&changed);
    return changed;
}
