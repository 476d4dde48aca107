#include "probes.h"

#include "../count/system.h"
#include "exits.h"

/* Accesses through the same registers share a probe while they lie within so many bytes. */
enum { MAX_SPAN = 8 * LINE_BYTES };
/* An access of up to this size is taken to lie in one line. */
enum { SMALL_ACCESS = 8 };
/* Room for a displacement to be moved within a span. */
static const int64_t MAX_DISPLACEMENT = INT32_MAX - MAX_SPAN;

#define EVENT(field) at(RCX, offsetof(Event, field), sizeof(uint64_t))

/* A function's frame, and variables at fixed addresses, are taken to stay in L1. */
static bool is_watched(const Instruction *instruction, const ZydisDecodedOperand *operand) {
    if (!moves_data(instruction, operand) || operand->mem.segment == ZYDIS_REGISTER_FS) return false;
    if (operand->mem.disp.value > MAX_DISPLACEMENT || operand->mem.disp.value < -MAX_DISPLACEMENT) return false;
    const Register base = general_register(operand->mem.base);
    return operand->mem.index != ZYDIS_REGISTER_NONE || (base != NO_REGISTER && base != RSP);
}

/* String comparisons have no probe: their length is not known beforehand. */
static bool has_probe(const Instruction *instruction, const Cost *cost) {
    if (cost->unit == REPEATS && instruction->touches_flags) return false;
    for (unsigned i = 0; i < instruction->info.operand_count; i++)
        if (is_watched(instruction, &instruction->operands[i])) return true;
    return false;
}

static ProbeKind probe_kind(const Cost *cost) {
    if (cost->unit == REPEATS) return PROBE_STRING;
    if (cost->unit == TILE_BYTES) return PROBE_ROWS;
    return cost->unit != NO_UNIT && cost->each.gather_bytes ? PROBE_GATHER : PROBE_NEARBY;
}

bool has_probes(const Plan *plan, const Source *source) {
    for (unsigned i = 0; i < source->count; i++)
        if (has_probe(&source->instructions[i], &plan->costs[i])) return true;
    return false;
}

static Access access_of(const Instruction *instruction, const ZydisDecodedOperand *operand, int64_t offset) {
    const unsigned bytes = operand->size / CHAR_BIT;
    return (Access){(int16_t)offset,
                    (uint8_t)(bytes > LINE_BYTES ? LINE_BYTES
                              : bytes            ? bytes
                                                 : 1),
                    (uint8_t)use_of(instruction, operand)};
}

/* The accesses of one probe, by their offsets from the first. */
typedef struct {
    Access accesses[2 * MAX_INSTRUCTIONS];
    uint16_t count;
    int64_t low;
    int64_t high; /* the last byte that may be in a line of its own */
} Group;

static bool join_group(Group *group, const Instruction *instruction, const ZydisDecodedOperand *operand,
                       int64_t offset) {
    const Access access = access_of(instruction, operand, offset);
    const int64_t last = offset + (access.bytes > SMALL_ACCESS ? access.bytes - 1 : 0);
    const int64_t low = offset < group->low ? offset : group->low;
    const int64_t high = last > group->high ? last : group->high;
    if (high - low >= MAX_SPAN || group->count == LENGTH(group->accesses)) return false;
    group->accesses[group->count++] = access;
    group->low = low;
    group->high = high;
    return true;
}

static bool same_registers(const ZydisDecodedOperandMem *a, const ZydisDecodedOperandMem *b) {
    return a->base == b->base && a->index == b->index && a->scale == b->scale;
}

/* Takes in every access from instruction `i` on that is near `first`, until its registers change. */
static void gather_group(Group *group, Probing *probing, const Source *source, const Plan *plan, unsigned i,
                         const ZydisDecodedOperandMem *first) {
    const RegisterSet registers = JUST(general_register(first->base)) | JUST(general_register(first->index));
    for (; i < source->count; i++) {
        const Instruction *instruction = &source->instructions[i];
        for (unsigned k = 0; k < instruction->info.operand_count && probe_kind(&plan->costs[i]) == PROBE_NEARBY; k++) {
            const ZydisDecodedOperand *operand = &instruction->operands[k];
            if (probing->covered[i] >> k & 1 || !is_watched(instruction, operand) ||
                !same_registers(first, &operand->mem))
                continue;
            if (join_group(group, instruction, operand, operand->mem.disp.value - first->disp.value))
                probing->covered[i] |= (uint16_t)(1U << k);
        }
        if (instruction->written & registers) return;
    }
}

static void load_address(Code *code, Register into, const Instruction *instruction, Operand address) {
    address.bytes = instruction->info.address_width / CHAR_BIT;
    EMIT(code, LEA, r64(into), address);
}

/* Starts an event with the address in that register. RCX then points at the event. */
static void begin_event(Code *code, uint32_t probe, Register address) {
    take_spare(code, RCX);
    EMIT(code, MOV, r64(RCX), SLOT(watcher.next));
    EMIT(code, MOV, EVENT(probe), number(probe));
    EMIT(code, MOV, EVENT(address), r64(address));
}

/* Leaves the flags "below" unless the buffer is now full. */
static void end_event(Code *code) {
    EMIT(code, ADD, r64(RCX), number(sizeof(Event)));
    EMIT(code, MOV, SLOT(watcher.next), r64(RCX));
    EMIT(code, CMP, r64(RCX), SLOT(watcher.full));
    return_spare(code);
}

static void end_event_in_line(Code *code) {
    end_event(code);
    Code full = cold(code);
    Exit *exit = emit_exit(&full, (Exit){.kind = EXIT_EVENTS});
    exit->site = emit_jump(code, IF_NOT_BELOW, exit->stub);
}

/* One of n lines is sampled if the last one's number, times the step, is below n steps. */
static void probe_group(Code *code, Rest rest, uint32_t watch, const ZydisDecodedOperand *first, const Group *group) {
    const Register scratch = borrow_any(code, rest);
    const int64_t lines = (group->high - group->low + LINE_BYTES - 1) / LINE_BYTES + 1;
    Operand last = address_of(first);
    last.value += group->high;
    Code event = cold(code);
    load_address(code, scratch, rest.next, last);
    EMIT(code, SHR, r64(scratch), number(LINE_SHIFT));
    EMIT(code, IMUL, r32(scratch), r32(scratch), number(SAMPLING_STEP));
    EMIT(code, CMP, r32(scratch), number(lines * SAMPLING_STEP));
    uint8_t *onward = emit_jump(code, IF_BELOW, here(&event));

    load_address(&event, scratch, rest.next, address_of(first));
    begin_event(&event, add_probe((Probe){watch, .accesses = group->count, .kind = PROBE_NEARBY}, group->accesses),
                scratch);
    end_event(&event);
    emit_jump(&event, IF_BELOW, onward);
    emit_exit(&event, (Exit){.kind = EXIT_EVENTS, .site = onward});
}

static void probe_nearby(Code *code, Rest rest, Probing *probing, const Source *source, const Plan *plan, unsigned i) {
    for (unsigned k = 0; k < rest.next->info.operand_count; k++) {
        const ZydisDecodedOperand *operand = &rest.next->operands[k];
        if (probing->covered[i] >> k & 1 || !is_watched(rest.next, operand)) continue;
        Group group = {.count = 0};
        gather_group(&group, probing, source, plan, i, &operand->mem);
        free_flags(code, rest);
        probe_group(code, rest, probing->block->watch, operand, &group);
    }
}

static void probe_gather(Code *code, Rest rest, const Cost *cost, uint32_t watch) {
    const ZydisDecodedOperand *memory = memory_operand(rest.next);
    const Access access = access_of(rest.next, memory, 0);
    const Probe probe = {watch, .accesses = 1, .kind = PROBE_GATHER, .scale = memory->mem.scale,
                         .index_bytes = (uint8_t)index_bytes(rest.next)};
    const Operand indices = at(RCX, offsetof(Event, indices), register_bytes(memory->mem.index));
    const Register scratch = borrow_any(code, rest);
    load_address(code, scratch, rest.next, address_of(memory));
    begin_event(code, add_probe(probe, &access), scratch);
    if (cost->unit == MASK_BITS) EMIT(code, VMOVDQU64, indices, named(ZYDIS_REGISTER_K0), named(memory->mem.index));
    else EMIT(code, VMOVDQU, indices, named(memory->mem.index));
    load_active_lanes(code, scratch, cost);
    EMIT(code, MOV, EVENT(count), r64(scratch));
    end_event_in_line(code);
}

/* movs has a destination and a source; stos and lods have one of them. */
static void probe_string(Code *code, Rest rest, uint32_t watch) {
    const ZydisDecodedOperand *first = memory_operand(rest.next);
    const bool copies = first[1].type == ZYDIS_OPERAND_TYPE_MEMORY;
    const Access accesses[] = {access_of(rest.next, first, 0), access_of(rest.next, first + copies, 0)};
    const Register scratch = borrow_any(code, rest);
    EMIT(code, MOV, r64(scratch), r64(RCX));
    begin_event(code, add_probe((Probe){watch, .accesses = 1 + copies, .kind = PROBE_STRING}, accesses),
                general_register(first->mem.base));
    EMIT(code, MOV, EVENT(other), r64(RSI));
    EMIT(code, MOV, EVENT(count), r64(scratch));
    end_event_in_line(code);
}

/* A tile's operand is the address of its first row, with the stride in place of an index. */
static void probe_rows(Code *code, Rest rest, uint32_t watch) {
    const ZydisDecodedOperand *memory = memory_operand(rest.next);
    const Access access = access_of(rest.next, memory, 0);
    const Register stride = general_register(memory->mem.index);
    const Probe probe = {watch, .accesses = 1, .kind = PROBE_ROWS,
                         .scale = stride == NO_REGISTER ? 0 : memory->mem.scale};
    const Register scratch = borrow_any(code, rest);
    EMIT(code, LEA, r64(scratch), at(general_register(memory->mem.base), memory->mem.disp.value, sizeof(uint64_t)));
    begin_event(code, add_probe(probe, &access), scratch);
    EMIT(code, MOV, r64(scratch), stride == RCX || stride == NO_REGISTER ? SLOT(slots.spare) : r64(stride));
    EMIT(code, MOV, EVENT(other), r64(scratch));
    EMIT(code, MOVZX, r32(scratch), tile_rows(moved_tile(rest.next)));
    EMIT(code, MOV, EVENT(count), r64(scratch));
    EMIT(code, MOVZX, r32(scratch), tile_row_bytes(moved_tile(rest.next)));
    EMIT(code, MOV, EVENT(row_bytes), r64(scratch));
    end_event_in_line(code);
}

static void weigh_execution(Code *code, Rest rest, uint32_t watch) {
    const size_t watched = offsetof(Thread, counts.watches) + watch * sizeof(Watch);
    free_flags(code, rest);
    const Register weight = borrow_any(code, rest);
    EMIT(code, MOV, r64(weight), SLOT(watcher.turn.weight));
    EMIT(code, ADD, in_thread(watched + offsetof(Watch, watched.all.units), sizeof(uint64_t)), r64(weight));
}

void emit_probes(Code *code, Probing *probing, const Source *source, const Plan *plan, unsigned i) {
    const Rest rest = rest_of(source, i);
    const Cost *cost = &plan->costs[i];
    const ProbeKind kind = probe_kind(cost);
    if (code->mode != WATCHING || (probing->strings_only && kind != PROBE_STRING) || !has_probe(rest.next, cost))
        return;
    uint32_t *const watch =
        kind == PROBE_STRING ? &probing->block->units[plan->unit_of[i]].watch : &probing->block->watch;
    if (!*watch) *watch = add_watch();
    if (kind != PROBE_STRING && !probing->weighed) {
        weigh_execution(code, rest, *watch);
        probing->weighed = true;
    }
    if (kind != PROBE_NEARBY) free_flags(code, rest);
    switch (kind) {
    case PROBE_NEARBY: probe_nearby(code, rest, probing, source, plan, i); break;
    case PROBE_GATHER: probe_gather(code, rest, cost, *watch); break;
    case PROBE_STRING: probe_string(code, rest, *watch); break;
    case PROBE_ROWS: probe_rows(code, rest, *watch); break;
    }
}
