#include "emit.h"

#include "../count/system.h"
#include "../count/text.h"

enum { JMP_OPCODE = 0xe9, JCC_ESCAPE = 0x0f, JCC_OPCODE = 0x80, JMP_BYTES = 5, JCC_BYTES = 6 };
enum { SHORT_JCC_OPCODE = 0x70, SHORT_JUMP_BYTES = 2, LONGEST_NOP = 9 };
enum { FORM_BITS = 11 };

static uint16_t name_of(Register reg) { return reg == NO_REGISTER ? ZYDIS_REGISTER_NONE : r64(reg).reg; }

Operand indexed(Register base, Register index, unsigned scale, int64_t displacement, unsigned bytes) {
    return (Operand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                     .bytes = (uint8_t)bytes,
                     .scale = (uint8_t)scale,
                     .reg = name_of(base),
                     .index = name_of(index),
                     .value = displacement};
}

Operand in_thread(size_t offset, unsigned bytes) {
    Operand operand = at(NO_REGISTER, (int64_t)offset, bytes);
    operand.segment = 'g';
    return operand;
}

Operand nearby(const void *address) {
    Operand operand = at(NO_REGISTER, (int64_t)address, sizeof(uint64_t));
    operand.reg = ZYDIS_REGISTER_RIP;
    return operand;
}

Operand address_of(const ZydisDecodedOperand *operand) {
    Operand address = at(NO_REGISTER, operand->mem.disp.value, sizeof(uint64_t));
    address.reg = (uint16_t)operand->mem.base;
    if (general_register(operand->mem.index) == NO_REGISTER) return address;
    address.index = (uint16_t)operand->mem.index;
    address.scale = operand->mem.scale;
    return address;
}

Code code_at(Arena *arena, Area *area, Mode mode, uint64_t pc) {
    return (Code){arena, area, mode, pc, PC_FIXED, .borrowed = NO_REGISTER, .spare = NO_REGISTER};
}

Code cold(const Code *code) {
    Code copy = *code;
    copy.area = &code->arena->cold;
    return copy;
}

uint8_t *emit_bytes(Code *code, const void *bytes, size_t count) {
    add_mark(code->area, (Mark){.pc = code->pc,
                                .kind = (uint8_t)code->pc_kind,
                                .borrowed = (uint8_t)code->borrowed,
                                .spare = (uint8_t)code->spare,
                                .flags_saved = code->flags_saved,
                                .at_instruction = code->at_instruction,
                                .block = code->block,
                                .vertex = code->vertex,
                                .loop = code->loop,
                                .mode = (uint8_t)code->mode});
    uint8_t *start = memcpy(here(code), bytes, count);
    code->area->next += count;
    return start;
}

void emit_padding(Code *code, size_t count) {
    uint8_t nops[LINE_BYTES];
    if (count && ZYAN_SUCCESS(ZydisEncoderNopFill(nops, count))) emit_bytes(code, nops, count);
    code->added += (unsigned)(count + LONGEST_NOP - 1) / LONGEST_NOP;
}

const void *emit_constant(Code *code, uint64_t value) {
    Area *area = &code->arena->cold;
    area->next += -(uint64_t)area->next % sizeof value;
    const void *constant = memcpy(area->next, &value, sizeof value);
    area->next += sizeof value;
    return constant;
}

/* Encoding is slow, so each form of instruction is encoded once, with stand-ins for the values that need 4 or 8 bytes,
 * and is then copied and filled in. */
typedef struct {
    Operand operands[MAX_OPERANDS];
    uint16_t mnemonic;
    uint8_t length;
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    uint8_t value_at[MAX_OPERANDS];
} Form;

/* 0 for a value that is part of the form. */
static size_t value_bytes(const Operand *operand) {
    if (operand->reg == ZYDIS_REGISTER_RIP) return sizeof(int32_t);
    if (operand->value == (int8_t)operand->value) return 0;
    return operand->value == (int32_t)operand->value ? sizeof(int32_t) : sizeof(int64_t);
}

static int64_t stand_in(size_t bytes, int operand) {
    return (bytes == sizeof(int32_t) ? 0x7a7b7c71 : 0x7a7b7c7d7a7b7c71) + operand;
}

static void encode(Form *form) {
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64, .mnemonic = form->mnemonic};
    for (const Operand *from = form->operands; request.operand_count < MAX_OPERANDS && from->type; from++) {
        ZydisEncoderOperand *to = &request.operands[request.operand_count++];
        to->type = from->type;
        if (from->type == ZYDIS_OPERAND_TYPE_REGISTER) to->reg.value = from->reg;
        if (from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) to->imm.s = from->value;
        if (from->type != ZYDIS_OPERAND_TYPE_MEMORY) continue;
        to->mem = (struct ZydisEncoderOperandMem_){from->reg, from->index, from->scale, from->value, from->bytes};
        if (from->segment)
            request.prefixes = from->segment == 'g' ? ZYDIS_ATTRIB_HAS_SEGMENT_GS : ZYDIS_ATTRIB_HAS_SEGMENT_FS;
    }
    ZyanUSize length = sizeof form->bytes;
    if (ZYAN_FAILED(ZydisEncoderEncodeInstruction(&request, form->bytes, &length))) __builtin_trap(); /* our mistake */
    form->length = (uint8_t)length;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        uint8_t place = 0;
        while (memcmp(form->bytes + place, &form->operands[i].value, value_bytes(&form->operands[i])) != 0) place++;
        form->value_at[i] = place;
    }
}

static const Form *find_form(ZydisMnemonic mnemonic, const Operand operands[MAX_OPERANDS]) {
    static Form forms[1 << FORM_BITS];
    uint64_t hash = mnemonic;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        uint64_t kind;
        memcpy(&kind, &operands[i], sizeof kind);
        hash = scramble((hash >> 32) + kind) + scramble((uint64_t)operands[i].value);
    }
    Form *form = &forms[hash >> (64 - FORM_BITS)];
    if (form->mnemonic == mnemonic && memcmp(form->operands, operands, sizeof form->operands) == 0) return form;
    form->mnemonic = (uint16_t)mnemonic;
    memcpy(form->operands, operands, sizeof form->operands);
    encode(form);
    return form;
}

void emit(Code *code, ZydisMnemonic mnemonic, const Operand operands[MAX_OPERANDS]) {
    Operand general[MAX_OPERANDS];
    size_t bytes[MAX_OPERANDS];
    for (int i = 0; i < MAX_OPERANDS; i++) {
        general[i] = operands[i];
        bytes[i] = value_bytes(&operands[i]);
        if (bytes[i]) general[i].value = stand_in(bytes[i], i);
    }
    const Form *form = find_form(mnemonic, general);
    uint8_t *start = emit_bytes(code, form->bytes, form->length);
    code->added++;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const int64_t value = operands[i].value - (operands[i].reg == ZYDIS_REGISTER_RIP ? (int64_t)here(code) : 0);
        if (bytes[i]) memcpy(start + form->value_at[i], &value, bytes[i]);
    }
}

/* Returns its length. A jump to the next instruction becomes a nop. */
static size_t encode_jump(uint8_t bytes[JCC_BYTES], Condition condition, int64_t distance) {
    const size_t length = condition == ALWAYS ? JMP_BYTES : JCC_BYTES;
    const int32_t displacement = (int32_t)distance;
    bytes[0] = condition == ALWAYS ? JMP_OPCODE : JCC_ESCAPE;
    bytes[1] = (uint8_t)(JCC_OPCODE | condition);
    memcpy(bytes + length - sizeof displacement, &displacement, sizeof displacement);
    if (!distance) ZydisEncoderNopFill(bytes, length);
    return length;
}

/* One store within one cache line, which other processors see whole or not at all. */
void aim_jump(uint8_t *end, Condition condition, const uint8_t *target) {
    typedef uint64_t __attribute__((aligned(1), may_alias)) Window;
    uint8_t bytes[JCC_BYTES];
    const size_t length = encode_jump(bytes, condition, target - end);
    const size_t in_line = (uint64_t)(end - length) % LINE_BYTES;
    const size_t before = in_line + sizeof(Window) > LINE_BYTES ? in_line + sizeof(Window) - LINE_BYTES : 0;
    volatile Window *place = (Window *)(end - length - before);
    uint64_t window = *place;
    memcpy((uint8_t *)&window + before, bytes, length);
    *place = window;
}

uint8_t *emit_jump(Code *code, Condition condition, const uint8_t *target) {
    uint8_t bytes[JCC_BYTES];
    const size_t length = condition == ALWAYS ? JMP_BYTES : JCC_BYTES;
    const size_t left_in_line = LINE_BYTES - (uint64_t)here(code) % LINE_BYTES;
    if (left_in_line < length) emit_padding(code, left_in_line);
    emit_bytes(code, bytes, encode_jump(bytes, condition, target - (here(code) + length)));
    return here(code);
}

uint8_t *emit_fixed_jump(Code *code, Condition condition, const uint8_t *target) {
    uint8_t bytes[JCC_BYTES];
    if (target && here(code) + SHORT_JUMP_BYTES - target <= -INT8_MIN) {
        uint8_t *const end =
            emit_short_jump(code, (uint8_t)(condition == ALWAYS ? SHORT_JMP_OPCODE : SHORT_JCC_OPCODE | condition));
        end[-1] = (uint8_t)(target - end);
        return end;
    }
    emit_bytes(code, bytes, encode_jump(bytes, condition, INT32_MAX));
    if (target) land_jump(here(code), target);
    return here(code);
}

void land_jump(uint8_t *end, const uint8_t *target) {
    const int32_t displacement = (int32_t)(target - end);
    memcpy(end - sizeof displacement, &displacement, sizeof displacement);
}

uint8_t *emit_short_jump(Code *code, uint8_t opcode) {
    const uint8_t bytes[] = {opcode, 0};
    emit_bytes(code, bytes, sizeof bytes);
    return here(code);
}

void land_short_jump(const Code *code, uint8_t *end) { end[-1] = (uint8_t)(here(code) - end); }
