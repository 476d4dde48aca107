#include "cache.h"

#include "system.h"
#include "text.h"

/* A tag is a process, a line's number and these bits. A way is fresh once this burst has filled or used it. */
enum { DIRTY = 1, FRESH = 2, STATE_BITS = 2, OWNER_SHIFT = ADDRESS_BITS - LINE_SHIFT + STATE_BITS };
/* Caches have 8 to 16 ways; a shape takes whichever number fits its size best. */
enum { MIN_WAYS = 8 };
/* L1 takes its set from the offset in a page. One rival in it is mostly chance. */
enum { L1_SETS = PAGE_BYTES / LINE_BYTES, L1_RIVALS = 2 };

/* What a cache held of a line before an access. */
typedef enum { ABSENT, CLEAN, MODIFIED } Held;

static uint64_t sampled_lines(uint64_t bytes) { return ((bytes / LINE_BYTES) * SAMPLING_STEP + (1U << 31)) >> 32; }

static uint32_t clamp(uint64_t value, uint32_t most) { return value < 1 ? 1 : value > most ? most : (uint32_t)value; }

Cache cache_shape(uint64_t bytes) {
    const uint32_t lines = clamp(sampled_lines(bytes), UINT32_MAX);
    uint32_t sets = 1;
    while (lines / (2 * sets) >= MIN_WAYS) sets *= 2;
    return (Cache){.sets = sets, .ways = (lines + sets / 2) / sets};
}

void start_hierarchy(Hierarchy *hierarchy, uint64_t l1_bytes, uint64_t l2_bytes, uint32_t pid) {
    const uint64_t most_l2_bytes = (uint64_t)(MAX_L2_LINES * LINES_FOR_EACH_SAMPLE) * LINE_BYTES;
    memset(hierarchy, 0, offsetof(Hierarchy, l2_tags));
    hierarchy->l1_lines = clamp(sampled_lines(l1_bytes), MAX_L1_LINES);
    for (uint32_t way = 0; way < hierarchy->l1_lines; way++) hierarchy->l1_order[way] = way;
    hierarchy->owner = (uint64_t)pid << OWNER_SHIFT;
    if (!l2_bytes) return;
    hierarchy->l2 = cache_shape(l2_bytes < most_l2_bytes ? l2_bytes : most_l2_bytes);
    hierarchy->l2.tags = hierarchy->l2_tags;
    memset(hierarchy->l2_tags, 0, sizeof(uint64_t) * hierarchy->l2.sets * hierarchy->l2.ways);
}

typedef struct {
    volatile uint64_t *tags;
    uint32_t ways;
} Set;

static Set set_numbered(const Cache *cache, uint64_t number) {
    return (Set){cache->tags + (number & (cache->sets - 1)) * cache->ways, cache->ways};
}

/* L2 takes its set from the low bits of the address, so strides of a power of two conflict as they really do. */
static Set l2_set(const Cache *cache, uint64_t line) { return set_numbered(cache, line); }

/* A last level hashes the address to spread lines evenly. Here, successive sampled lines take successive sets. */
static Set shared_set(const Cache *cache, uint64_t line) { return set_numbered(cache, line * SAMPLING_STEP >> 32); }

void age_cache(Cache cache) {
    for (size_t i = 0; i < (size_t)cache.sets * cache.ways; i++) cache.tags[i] &= ~(uint64_t)FRESH;
}

static bool same_line(uint64_t tag, uint64_t other) { return (tag ^ other) >> STATE_BITS == 0; }

/* Makes the line the latest of its set, and returns the tag that made way: the line's own, or else the oldest.
 * Threads share sets with no lock: a race misplaces one line. */
static uint64_t reorder_set(Set set, uint64_t tag) {
    uint64_t moved = tag;
    for (uint32_t way = 0; way < set.ways; way++) {
        const uint64_t old = set.tags[way];
        set.tags[way] = moved;
        if (same_line(old, tag)) {
            set.tags[0] = old | tag;
            return old;
        }
        moved = old;
    }
    return moved;
}

static void drop_from_set(Set set, uint64_t tag) {
    for (uint32_t way = 0; way < set.ways; way++)
        if (same_line(set.tags[way], tag)) set.tags[way] &= FRESH;
}

static uint64_t tag_of(const Hierarchy *hierarchy, uint64_t line) { return hierarchy->owner ^ (line << STATE_BITS); }

/* The gap may have pushed out a stale line, or brought this one into a way that looks stale. */
static Held use_set(Hierarchy *hierarchy, Set set, uint64_t line, bool write) {
    const uint64_t tag = tag_of(hierarchy, line);
    const uint64_t old = reorder_set(set, tag | FRESH | (write ? DIRTY : 0));
    hierarchy->guesses += !(old & FRESH);
    if (!same_line(old, tag)) return ABSENT;
    return old & DIRTY ? MODIFIED : CLEAN;
}

/* Makes the line the latest, in the place of the oldest if it is absent. Returns whether it was there.
 *
 * Of the lines that one operand walks over, a sampled one stands for more than a set has ways. So where several that
 * are later than this one share its set, as down the column of a matrix, it has been pushed out, however empty the
 * other sets are. Lines of different operands stand only for themselves: arrays that line up are sampled together. */
static bool reorder_l1(Hierarchy *hierarchy, uint64_t line, uint32_t access) {
    uint64_t *order = hierarchy->l1_order;
    uint64_t moved = order[0];
    unsigned rivals = 0;
    for (uint32_t way = 1; way < hierarchy->l1_lines && moved / MAX_L1_LINES != line; way++) {
        const bool shares_set = (moved / MAX_L1_LINES - line) % L1_SETS == 0;
        rivals += shares_set && hierarchy->l1[moved % MAX_L1_LINES].access == access;
        const uint64_t old = order[way];
        order[way] = moved;
        moved = old;
    }
    order[0] = line * MAX_L1_LINES + moved % MAX_L1_LINES;
    return moved / MAX_L1_LINES == line && rivals < L1_RIVALS;
}

static uint64_t count_bytes(uint64_t bits) { return (uint64_t)__builtin_popcountll(bits); }

static Held use_l1(Hierarchy *hierarchy, const Touch *touch) {
    const bool absent = !reorder_l1(hierarchy, touch->line, touch->access);
    L1Line *line = &hierarchy->l1[hierarchy->l1_order[0] % MAX_L1_LINES];
    if (absent) {
        *line = (L1Line){.fetcher = &touch->watch->watched, .weight = touch->weight};
        touch->watch->watched.fetched += touch->weight * LINE_BYTES;
        hierarchy->l1_misses++;
    }
    const Held held = absent ? ABSENT : line->dirty ? MODIFIED : CLEAN;
    line->fetcher->used += line->weight * count_bytes(touch->bytes & ~line->used);
    line->used |= touch->bytes;
    line->access = touch->access;
    line->dirty |= touch->use != USE_READ;
    return held;
}

static void stream_line(Hierarchy *hierarchy, const Touch *touch) {
    const uint64_t tag = tag_of(hierarchy, touch->line);
    hierarchy->l1_misses++;
    hierarchy->dram_misses++;
    for (uint32_t way = 0; way < hierarchy->l1_lines; way++)
        if (hierarchy->l1_order[way] / MAX_L1_LINES == touch->line) hierarchy->l1_order[way] %= MAX_L1_LINES;
    if (hierarchy->l2.sets) drop_from_set(l2_set(&hierarchy->l2, touch->line), tag);
    drop_from_set(shared_set(&hierarchy->shared, touch->line), tag);
    touch->watch->watched.all.written[COUNT_DRAM] += touch->weight * count_bytes(touch->bytes);
}

/* What the levels above leave for the next one to do. */
typedef struct {
    bool fetch;
    bool write_back;
} Need;

/* Charges `level` with what the one above it could not settle, and returns whether there was any.
 *
 * A write-back is charged when the line turns dirty, so that it falls on the code that wrote it. A fetch for a store
 * is charged at DRAM alone: the roofs of the caches come from kernels that count only the bytes they read and write. */
static inline bool pass_down(Need *need, Held above, CountLevel level, const Touch *touch) {
    need->fetch &= above == ABSENT;
    need->write_back &= above != MODIFIED;
    const bool reads = touch->use == USE_READ || touch->use == USE_UPDATE;
    const bool allocates = touch->use == USE_WRITE && level == COUNT_DRAM;
    if (need->fetch && (reads || allocates)) touch->watch->watched.all.read[level] += touch->weight * LINE_BYTES;
    if (need->write_back) touch->watch->watched.all.written[level] += touch->weight * LINE_BYTES;
    return need->fetch || need->write_back;
}

void touch_line(Hierarchy *hierarchy, const Touch *touch) {
    if (touch->use == USE_STREAM) {
        stream_line(hierarchy, touch);
        return;
    }
    Need need = {.fetch = true, .write_back = touch->use != USE_READ};
    Held held = use_l1(hierarchy, touch);
    if (!pass_down(&need, held, COUNT_L2, touch)) return;
    if (hierarchy->l2.sets) {
        held = use_set(hierarchy, l2_set(&hierarchy->l2, touch->line), touch->line, need.write_back);
        if (!pass_down(&need, held, COUNT_L3, touch)) return;
    }
    held = use_set(hierarchy, shared_set(&hierarchy->shared, touch->line), touch->line, need.write_back);
    hierarchy->dram_misses += pass_down(&need, held, COUNT_DRAM, touch);
    if (!need.fetch || touch->use != USE_READ) return;
    touch->watch->misses++;
    if (scramble(touch->line) >> 32 <= UINT32_MAX / touch->watch->misses) touch->watch->missed_line = touch->line;
}
