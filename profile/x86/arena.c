#include "arena.h"

#include "../count/memory.h"
#include "../count/system.h"
#include "../count/text.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { AREA_BYTES = 1 << 27, ARENA_BYTES = 2 * AREA_BYTES, MAX_MARKS = 1 << 23, MAX_ARENAS = 8 };
enum { BYTES_FOR_A_REGION = 1 << 22, MARKS_FOR_A_REGION = 1 << 17 };

static const uint64_t REACH = INT32_MAX - BYTES_FOR_A_REGION;
static const uint64_t GIB = 1 << 30;

static Arena arenas[MAX_ARENAS];
static _Atomic size_t arena_count;

static bool is_near(const uint8_t *arena, uint64_t pc) {
    return pc - (uint64_t)arena + 2 * GIB - ARENA_BYTES < 2 * (2 * GIB - ARENA_BYTES);
}

/* The kernel takes the hint only if the place is free. */
static bool add_arena(uint64_t hint, uint64_t pc) {
    if (arena_count == MAX_ARENAS) return false;
    uint8_t *const start = map_memory(hint, ARENA_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC, 0);
    if (!start) return false;
    Mark *const marks = !pc || is_near(start, pc) ? reserve(sizeof(Mark) * 2 * MAX_MARKS) : NULL;
    if (!marks) {
        unmap_last();
        return false;
    }
    arenas[arena_count] = (Arena){.hot = {start, start, marks, 0},
                                  .cold = {start + AREA_BYTES, start + AREA_BYTES, marks + MAX_MARKS, 0}};
    arena_count++;
    return true;
}

static Arena *arena_near(uint64_t pc) {
    for (Arena *arena = arenas; arena < arenas + arena_count; arena++)
        if (is_near(arena->hot.start, pc)) return arena;
    return NULL;
}

/* The heap grows up from the program, so its arena goes below it: or, for one linked low, as far above as reaches. */
bool start_arenas(uint64_t program_address) {
    if (!add_arena(0, 0)) return false;
    if (!arena_near(program_address))
        add_arena(program_address > 2 * GIB ? program_address - GIB / 2 : 2 * GIB - ARENA_BYTES, program_address);
    return true;
}

void add_arena_near(uint64_t pc) {
    static uint64_t failed_near; /* so as not to try again for each block */
    if (arena_near(pc) || pc < 2 * GIB || pc / GIB == failed_near) return;
    for (uint64_t below = GIB / 2; below < 2 * GIB; below += GIB / 4)
        if (add_arena((pc - below) & -(uint64_t)PAGE_BYTES, pc)) return;
    failed_near = pc / GIB;
}

bool reaches(const uint8_t *from, uint64_t to) { return to - (uint64_t)from + REACH < 2 * REACH; }

Arena *arena_for(uint64_t pc) { return arena_near(pc) ? arena_near(pc) : arenas; }

Arena *arena_holding(const uint8_t *code) {
    for (Arena *arena = arenas; arena < arenas + arena_count; arena++)
        if ((uint64_t)code - (uint64_t)arena->hot.start < ARENA_BYTES) return arena;
    return NULL;
}

static bool area_has_room(const Area *area) {
    return area->next - area->start < AREA_BYTES - BYTES_FOR_A_REGION &&
           area->mark_count < MAX_MARKS - MARKS_FOR_A_REGION;
}

bool has_room(const Arena *arena) { return area_has_room(&arena->hot) && area_has_room(&arena->cold); }

static uint64_t pc_at(const Mark *mark, uint32_t offset) {
    return mark->pc + (mark->kind == PC_COPIED ? offset - mark->offset : 0);
}

void add_mark(Area *area, Mark mark) {
    const size_t count = area->mark_count;
    mark.offset = (uint32_t)(area->next - area->start);
    if (count) {
        Mark last = area->marks[count - 1];
        last.pc = pc_at(&last, mark.offset);
        last.offset = mark.offset;
        if (memcmp(&last, &mark, sizeof mark) == 0) return;
    }
    area->marks[count] = mark;
    atomic_store_explicit(&area->mark_count, count + 1, memory_order_release);
}

bool find_mark(uint64_t address, Mark *mark) {
    const Arena *const arena = arena_holding(as_pointer(address));
    if (!arena) return false;
    const Area *const area = address < (uint64_t)arena->cold.start ? &arena->hot : &arena->cold;
    const uint64_t offset = address - (uint64_t)area->start;
    size_t low = 0;
    size_t high = area->mark_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (area->marks[middle].offset <= offset) low = middle;
        else high = middle;
    }
    *mark = area->marks[low];
    mark->pc = pc_at(mark, (uint32_t)offset);
    if (mark->kind == PC_COPIED) mark->kind = PC_FIXED;
    return true;
}
