#include "predict.h"

#include "../count/system.h"
#include "copy.h"
#include "translate.h"

enum { HALF_BITS = 32, STUB_INSTRUCTIONS = 2 /* endbr64, and the jump */ };

/* As in the table through which a program calls a library. */
static bool is_linkage_stub(const Source *source) {
    return source->end == ENDS_INDIRECT && source->count <= STUB_INSTRUCTIONS &&
           relative_address(last_instruction(source));
}

/* No compiler passes flags to a function or takes them from one. Assembly does, and a JIT's own stubs may. */
Flags flags_past_ending(const Source *source, const Block *block) {
    bool are_dead = block->module != GENERATED_CODE && (source->end == ENDS_CALL || is_linkage_stub(source));
    if (source->end == ENDS_CALL && source->target) are_dead = are_dead && !reads_flags(source->target);
    if (source->end == ENDS_RETURN) are_dead = !flags_cross_returns();
    return are_dead ? 0 : STATUS_FLAGS;
}

/* Where the target is, if it can be compared in place. Otherwise its type is 0. */
static Operand target_operand(const Code *code, const Source *source) {
    const Instruction *const last = last_instruction(source);
    const ZydisDecodedOperand *const operand = &last->operands[0];
    if (source->end == ENDS_RETURN) return last->info.operand_count_visible ? (Operand){0} : at(RSP, 0, 0);
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) return named(operand->reg.value);
    const uint64_t address = relative_address(last);
    if (address) return reaches(here(code), address) ? nearby(as_pointer(address)) : (Operand){0};
    const bool is_plain = operand->mem.segment != ZYDIS_REGISTER_FS && operand->mem.disp.value < INT32_MAX / 2;
    return is_plain ? address_of(operand) : (Operand){0};
}

/* Memory is compared in halves, which takes no register. */
static void emit_test(Code *code, Operand target, uint64_t likely, uint8_t *misses[2]) {
    if (target.type == ZYDIS_OPERAND_TYPE_REGISTER) {
        EMIT(code, CMP, target, nearby(emit_constant(code, likely)));
        misses[0] = emit_fixed_jump(code, IF_NOT_EQUAL, NULL);
        return;
    }
    target.bytes = sizeof(uint32_t);
    for (int half = 0; half < 2; half++) {
        EMIT(code, CMP, target, number((int32_t)(likely >> half * HALF_BITS)));
        misses[half] = emit_fixed_jump(code, IF_NOT_EQUAL, NULL);
        target.value += target.bytes;
    }
}

/* A hit costs about what the program's own call or return does, so it adds nothing to the count of our instructions. A
 * miss adds this to it. */
enum { MISS_INSTRUCTIONS = 16, EXECUTIONS_FOR_A_RARE_MISS = 16 };

/* It leaves `code` where a miss goes on. */
static void emit_prediction(Code *code, const Source *source, Operand target, uint64_t likely) {
    uint8_t *misses[2] = {NULL, NULL};
    Code hit = *code;
    emit_test(&hit, target, likely, misses);
    if (source->end == ENDS_RETURN) EMIT(&hit, LEA, r64(RSP), at(RSP, sizeof likely, sizeof likely));
    if (source->end == ENDS_CALL) push_return_address(&hit, source);
    go_to(&hit, likely);
    for (size_t i = 0; i < LENGTH(misses) && misses[i]; i++) land_jump(misses[i], here(code));
}

void emit_predicted_ending(Code *code, const Source *source, const Block *node) {
    const bool can_test = computes_target(source) && !flags_past_ending(source, node);
    const Operand target = can_test ? target_operand(code, source) : (Operand){0};
    Code ending = *code;
    if (!target.type) {
        emit_ending(computes_target(source) ? code : &ending, source, 0);
        return;
    }
    for (const uint64_t *likely = node->likely_targets; likely < node->likely_targets + LIKELY_TARGETS; likely++)
        if (find_block(*likely) && !reads_flags(*likely)) emit_prediction(&ending, source, target, *likely);
    EMIT(&ending, ADD, whole_counter(node->counters + COUNTER_ADDED), number(MISS_INSTRUCTIONS));
    emit_ending(&ending, source, node->counters + COUNTER_LAST_TARGET);
}

void learn_targets(uint64_t likely[LIKELY_TARGETS], const Block *node, const uint64_t *counters, uint64_t executions) {
    const uint64_t misses = counters[node->counters + COUNTER_ADDED] / MISS_INSTRUCTIONS;
    const uint64_t missed = counters[node->counters + COUNTER_LAST_TARGET];
    const bool mostly_misses = 2 * misses > executions;
    likely[0] = mostly_misses ? missed : node->likely_targets[0];
    likely[1] = mostly_misses ? node->likely_targets[0] : node->likely_targets[1];
    if (!likely[1] && !mostly_misses && misses * EXECUTIONS_FOR_A_RARE_MISS > executions) likely[1] = missed;
}
