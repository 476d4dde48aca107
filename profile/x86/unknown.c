#include "unknown.h"

#include "../count/system.h"
#include "../count/text.h"

/* A VEX or EVEX prefix names a table of opcodes. In these, each opcode has a ModRM byte and none branches. */
static const struct {
    uint8_t prefix;
    uint8_t prefix_bytes;
    uint8_t table_bits; /* in its second byte */
    uint8_t tables;     /* a bit for each */
    ZydisInstructionEncoding encoding;
} FORMS[] = {{0xc4, 3, 0x1f, 1 << 2 | 1 << 3 | 1 << 5, ZYDIS_INSTRUCTION_ENCODING_VEX},
             {0x62, 4, 0x0f, 1 << 1 | 1 << 2 | 1 << 3 | 1 << 5 | 1 << 6, ZYDIS_INSTRUCTION_ENCODING_EVEX}};
enum { TABLE_WITH_IMMEDIATE = 3, INVERTED_B_SHIFT = 5, MOV_OPCODE = 0x8b };

/* An ordinary move with the same ModRM byte has the same operand. */
static bool decode_operand(Instruction *instruction, const ZydisDecoder *decoder, size_t opcode_at, size_t length) {
    uint8_t move[ZYDIS_MAX_INSTRUCTION_LENGTH];
    memcpy(move, instruction->bytes + opcode_at, length - opcode_at);
    move[0] = MOV_OPCODE;
    ZydisDecodedInstruction *const info = &instruction->info;
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(decoder, move, length - opcode_at, info, instruction->operands)))
        return false;
    info->mnemonic = ZYDIS_MNEMONIC_INVALID;
    info->length = (uint8_t)(info->length + opcode_at);
    info->raw.modrm.offset = (uint8_t)(info->raw.modrm.offset + opcode_at);
    info->raw.disp.offset = (uint8_t)(info->raw.disp.offset + opcode_at);
    ZydisDecodedOperand *const operand = &instruction->operands[1];
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) operand->mem.type = ZYDIS_MEMOP_TYPE_AGEN; /* so no bytes count */
    return true;
}

bool describe_unknown(Instruction *instruction, const ZydisDecoder *decoder, size_t length) {
    const uint8_t *const bytes = instruction->bytes;
    for (size_t i = 0; i < LENGTH(FORMS); i++) {
        if (bytes[0] != FORMS[i].prefix || length <= FORMS[i].prefix_bytes) continue;
        const unsigned table = bytes[1] & FORMS[i].table_bits;
        if (!(FORMS[i].tables >> table & 1) || !decode_operand(instruction, decoder, FORMS[i].prefix_bytes, length))
            return false;
        ZydisDecodedInstruction *const info = &instruction->info;
        if (table == TABLE_WITH_IMMEDIATE) info->length++;
        info->encoding = FORMS[i].encoding;
        if (info->encoding == ZYDIS_INSTRUCTION_ENCODING_VEX) info->raw.vex.B = bytes[1] >> INVERTED_B_SHIFT & 1;
        else info->raw.evex.B = bytes[1] >> INVERTED_B_SHIFT & 1;
        instruction->mentioned = JUST(REGISTERS) - 1;
        instruction->written = instruction->mentioned;
        instruction->flags_read = STATUS_FLAGS;
        instruction->flags_replaced = 0;
        instruction->touches_flags = true;
        return info->length <= length;
    }
    return false;
}
