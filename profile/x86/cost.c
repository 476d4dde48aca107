#include "cost.h"

#include "../count/system.h"
#include "../count/text.h"

typedef enum { PLAIN, FUSED, DIVIDING } Operation;

/* What an instruction does in each lane. */
typedef struct {
    unsigned flop;
    Operation operation;
    CountType type;
    unsigned lane_bytes;
    bool scalar;
} Arithmetic;

/* SSE, AVX and AVX-512 arithmetic is named [v] STEM [digits] p|s d|s|h. These count, as they do for the processors'
 * own counters; comparisons, conversions, rounding and logic do not. A complex number takes one lane of two elements.
 */
static const struct {
    const char *stem;
    unsigned flop;
    Operation operation;
    unsigned elements;
} STEMS[] = {
    {"add", 1, PLAIN, 1},      {"sub", 1, PLAIN, 1},      {"mul", 1, PLAIN, 1},    {"addsub", 1, PLAIN, 1},
    {"hadd", 1, PLAIN, 1},     {"hsub", 1, PLAIN, 1},     {"min", 1, PLAIN, 1},    {"max", 1, PLAIN, 1},
    {"rcp", 1, PLAIN, 1},      {"rsqrt", 1, PLAIN, 1},    {"div", 1, DIVIDING, 1}, {"sqrt", 1, DIVIDING, 1},
    {"fmadd", 2, FUSED, 1},    {"fmsub", 2, FUSED, 1},    {"fnmadd", 2, FUSED, 1}, {"fnmsub", 2, FUSED, 1},
    {"fmaddsub", 2, FUSED, 1}, {"fmsubadd", 2, FUSED, 1}, {"dp", 2, FUSED, 1},     {"fmaddc", 8, FUSED, 2},
    {"fcmaddc", 8, FUSED, 2},  {"fmulc", 6, FUSED, 2},    {"fcmulc", 6, FUSED, 2},
};

static const struct {
    char letter;
    CountType type;
    unsigned bytes;
} PRECISIONS[] = {{'d', COUNT_FP64, 8}, {'s', COUNT_FP32, 4}, {'h', COUNT_FP16, 2}};

/* Those that are named otherwise, with a space on each side. Some are newer than Zydis 4.0. */
static const struct {
    const char *names;
    Arithmetic lane;
} OTHERS[] = {
    {" fadd faddp fiadd fsub fsubp fsubr fsubrp fisub fisubr fmul fmulp fimul ", {1, PLAIN, COUNT_FP64, 8, true}},
    {" fdiv fdivp fdivr fdivrp fidiv fidivr fsqrt ", {1, DIVIDING, COUNT_FP64, 8, true}},
    {" vdpbf16ps tdpbf16ps ", {4, FUSED, COUNT_BF16, 4, false}},
    {" tdpfp16ps ", {4, FUSED, COUNT_FP16, 4, false}},
    {" pmaddubsw vpmaddubsw ", {4, FUSED, COUNT_INT8, 2, false}},
    {" vpdpbusd vpdpbusds vpdpbssd vpdpbssds vpdpbsud vpdpbsuds vpdpbuud vpdpbuuds ", {8, FUSED, COUNT_INT8, 4, false}},
    {" tdpbssd tdpbsud tdpbusd tdpbuud ", {8, FUSED, COUNT_INT8, 4, false}},
};

static Arithmetic arithmetic_named(const char *name) {
    char word[32] = " ";
    append_text(word, sizeof word, name);
    append_text(word, sizeof word, " ");
    for (size_t i = 0; i < LENGTH(OTHERS); i++)
        if (strstr(OTHERS[i].names, word)) return OTHERS[i].lane;
    name += name[0] == 'v';
    const size_t length = strlen(name);
    if (length < 2 || (name[length - 2] != 'p' && name[length - 2] != 's')) return (Arithmetic){0};
    size_t stem = length - 2;
    while (stem && name[stem - 1] >= '0' && name[stem - 1] <= '9') stem--;
    for (size_t s = 0; s < LENGTH(STEMS); s++) {
        if (strlen(STEMS[s].stem) != stem || !past_prefix(name, STEMS[s].stem)) continue;
        for (size_t p = 0; p < LENGTH(PRECISIONS); p++)
            if (PRECISIONS[p].letter == name[length - 1])
                return (Arithmetic){STEMS[s].flop, STEMS[s].operation, PRECISIONS[p].type,
                                    PRECISIONS[p].bytes * STEMS[s].elements, name[length - 2] == 's'};
    }
    return (Arithmetic){0};
}

static const Arithmetic *arithmetic_of(ZydisMnemonic mnemonic) {
    static Arithmetic arithmetic[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    static bool looked_up[LENGTH(arithmetic)];
    if (!looked_up[mnemonic]) arithmetic[mnemonic] = arithmetic_named(ZydisMnemonicGetString(mnemonic));
    looked_up[mnemonic] = true;
    return &arithmetic[mnemonic];
}

void add_work(Work *sum, const Work *work, unsigned times) {
    for (int type = 0; type < COUNT_TYPES; type++)
        for (int width = 0; width < COUNT_WIDTHS; width++) sum->flop[type][width] += times * work->flop[type][width];
    sum->fma_flop += times * work->fma_flop;
    sum->div_flop += times * work->div_flop;
    sum->read_bytes += times * work->read_bytes;
    sum->written_bytes += times * work->written_bytes;
    sum->gather_bytes += times * work->gather_bytes;
}

bool moves_data(const Instruction *instruction, const ZydisDecodedOperand *operand) {
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY) return false;
    switch (instruction->info.meta.category) {
    case ZYDIS_CATEGORY_WIDENOP:
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_PREFETCH:
    case ZYDIS_CATEGORY_PREFETCHWT1:
    case ZYDIS_CATEGORY_CLDEMOTE:
    case ZYDIS_CATEGORY_CLFLUSHOPT:
    case ZYDIS_CATEGORY_CLWB: return false;
    default: break;
    }
    return instruction->info.mnemonic != ZYDIS_MNEMONIC_CLFLUSH &&
           (operand->mem.type == ZYDIS_MEMOP_TYPE_MEM || operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB);
}

static bool repeats(const Instruction *instruction) {
    return instruction->info.meta.category == ZYDIS_CATEGORY_STRINGOP &&
           instruction->info.attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
}

Use use_of(const Instruction *instruction, const ZydisDecodedOperand *operand) {
    if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)) return USE_READ;
    if (strstr(ZydisMnemonicGetString(instruction->info.mnemonic), "movnt")) return USE_STREAM;
    if (repeats(instruction)) return USE_OVERWRITE;
    return operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? USE_UPDATE : USE_WRITE;
}

/* Gathers and scatters with 64-bit indices have odd opcodes. */
unsigned index_bytes(const Instruction *instruction) { return instruction->info.opcode & 1 ? 8 : 4; }

static void add_bytes(Work *work, const ZydisDecodedOperand *operand, unsigned bytes) {
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) work->read_bytes += bytes;
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) work->written_bytes += bytes;
}

static void add_operands(Work *work, const Instruction *instruction) {
    for (unsigned i = 0; i < instruction->info.operand_count; i++)
        if (moves_data(instruction, &instruction->operands[i]))
            add_bytes(work, &instruction->operands[i], instruction->operands[i].size / CHAR_BIT);
}

static Work lane_work(const Arithmetic *lane, CountWidth width) {
    Work work = {0};
    work.flop[lane->type][width] = lane->flop;
    if (lane->operation == FUSED) work.fma_flop = lane->flop;
    if (lane->operation == DIVIDING) work.div_flop = lane->flop;
    return work;
}

static bool has_mask(const Instruction *instruction) { return instruction->info.avx.mask.reg > ZYDIS_REGISTER_K0; }

/* A memory operand with an element for each lane is read or written in active lanes alone. A broadcast is not. */
static void add_masked_operand(Cost *cost, const Instruction *instruction) {
    const ZydisDecodedOperand *memory = memory_operand(instruction);
    cost->unit = MASK_BITS;
    cost->mask = instruction->info.avx.mask.reg;
    if (!memory) return;
    const unsigned bytes = memory->size / CHAR_BIT;
    if (instruction->info.avx.broadcast.mode) add_bytes(&cost->fixed, memory, bytes);
    else add_bytes(&cost->each, memory, bytes / cost->lanes);
}

static Cost arithmetic_cost(const Instruction *instruction, const Arithmetic *lane) {
    const unsigned bytes = lane->scalar ? lane->lane_bytes : register_bytes(instruction->operands[0].reg.value);
    const CountWidth width = bytes == 64 ? COUNT_512 : bytes == 32 ? COUNT_256 : bytes == 16 ? COUNT_128 : COUNT_SCALAR;
    Cost cost = {.each = lane_work(lane, width), .lanes = bytes / lane->lane_bytes};
    if (has_mask(instruction)) {
        add_masked_operand(&cost, instruction);
    } else {
        add_work(&cost.fixed, &cost.each, cost.lanes);
        add_operands(&cost.fixed, instruction);
    }
    return cost;
}

static Cost gather_cost(const Instruction *instruction, const ZydisDecodedOperand *memory) {
    const unsigned bytes = memory->size / CHAR_BIT;
    const unsigned widest = bytes > index_bytes(instruction) ? bytes : index_bytes(instruction);
    const bool has_k = has_mask(instruction);
    Cost cost = {.unit = has_k ? MASK_BITS : SIGN_BITS,
                 .each.gather_bytes = bytes,
                 .mask = has_k ? instruction->info.avx.mask.reg : instruction->operands[2].reg.value,
                 .lanes = instruction->info.avx.vector_length / CHAR_BIT / widest,
                 .lane_bytes = bytes};
    add_bytes(&cost.each, memory, bytes);
    return cost;
}

static Cost mask_move_cost(const Instruction *instruction, const ZydisDecodedOperand *memory, unsigned lane_bytes) {
    Cost cost = {.unit = SIGN_BITS,
                 .mask = instruction->operands[1].reg.value,
                 .lanes = memory->size / CHAR_BIT / lane_bytes,
                 .lane_bytes = lane_bytes};
    add_bytes(&cost.each, memory, lane_bytes);
    return cost;
}

/* Other masked instructions, such as permutations, may need all of their operand. */
static bool moves_active_lanes(const Instruction *instruction) {
    const ZydisInstructionCategory category = instruction->info.meta.category;
    return has_mask(instruction) && (category == ZYDIS_CATEGORY_DATAXFER || category == ZYDIS_CATEGORY_COMPRESS ||
                                     category == ZYDIS_CATEGORY_EXPAND);
}

static Cost memory_cost(const Instruction *instruction, const ZydisDecodedOperand *memory) {
    Cost cost = {0};
    switch (instruction->info.mnemonic) {
    case ZYDIS_MNEMONIC_VMASKMOVPS:
    case ZYDIS_MNEMONIC_VPMASKMOVD: return mask_move_cost(instruction, memory, sizeof(float));
    case ZYDIS_MNEMONIC_VMASKMOVPD:
    case ZYDIS_MNEMONIC_VPMASKMOVQ: return mask_move_cost(instruction, memory, sizeof(double));
    case ZYDIS_MNEMONIC_TILELOADD:
    case ZYDIS_MNEMONIC_TILELOADDT1: return (Cost){.unit = TILE_BYTES, .each.read_bytes = 1};
    case ZYDIS_MNEMONIC_TILESTORED: return (Cost){.unit = TILE_BYTES, .each.written_bytes = 1};
    default: break;
    }
    if (memory->mem.type == ZYDIS_MEMOP_TYPE_VSIB) return gather_cost(instruction, memory);
    if (moves_active_lanes(instruction) && memory->element_count) {
        cost.lanes = memory->element_count;
        add_masked_operand(&cost, instruction);
    } else if (repeats(instruction)) {
        cost.unit = REPEATS;
        add_operands(&cost.each, instruction);
    } else {
        add_operands(&cost.fixed, instruction);
    }
    return cost;
}

Cost cost_of(const Instruction *instruction) {
    const Arithmetic *lane = arithmetic_of(instruction->info.mnemonic);
    if (lane->flop && instruction->info.meta.category == ZYDIS_CATEGORY_AMX_TILE)
        return (Cost){.unit = TILE_PRODUCTS, .each = lane_work(lane, COUNT_TILE)};
    if (lane->flop) return arithmetic_cost(instruction, lane);
    const ZydisDecodedOperand *memory = memory_operand(instruction);
    return memory && moves_data(instruction, memory) ? memory_cost(instruction, memory) : (Cost){0};
}
