#include "blocks.h"

#include "memory.h"
#include "system.h"

enum { PC_BITS = 18, PAGE_BUCKETS = 1 << 12, KEPT_BYTES = 1 << 27 };
/* The most that one block may need, with its part of a region. */
enum { COUNTERS_FOR_A_BLOCK = 1 << 8, WATCHES_FOR_A_BLOCK = 1 << 8, KEPT_FOR_A_BLOCK = 1 << 15 };

static struct {
    Block *by_pc[1 << PC_BITS];
    Block *by_page[PAGE_BUCKETS];
    Block blocks[MAX_BLOCKS];
    _Alignas(uint64_t) uint8_t kept[KEPT_BYTES];
} * tables;
static _Atomic uint32_t block_count;
static size_t kept_bytes;
static uint32_t counter_count = 1;
static uint32_t watch_count = 1;

bool start_blocks(void) {
    tables = reserve(sizeof *tables);
    return tables != NULL;
}

bool has_room_for_blocks(size_t count) {
    return block_count + count < MAX_BLOCKS && counter_count + count * COUNTERS_FOR_A_BLOCK < MAX_COUNTERS &&
           watch_count + count * WATCHES_FOR_A_BLOCK < MAX_WATCHES &&
           kept_bytes + count * KEPT_FOR_A_BLOCK < KEPT_BYTES;
}

void *keep(size_t bytes) {
    void *const start = tables->kept + kept_bytes;
    kept_bytes += bytes + -bytes % sizeof(uint64_t);
    return start;
}

Block *block_numbered(uint32_t number) { return &tables->blocks[number]; }

uint32_t number_of_block(const Block *block) { return (uint32_t)(block - tables->blocks); }

uint32_t last_block(void) { return block_count; }

uint32_t add_counters(size_t count) {
    const uint32_t first = counter_count;
    counter_count += (uint32_t)count;
    return first;
}

uint32_t add_watch(void) { return watch_count++; }

uint32_t counters_used(void) { return counter_count; }

/* Neighbours have buckets near each other, so a small program touches few pages of the table. */
static Block **pc_bucket(uint64_t pc) { return &tables->by_pc[(pc / 8 + (pc >> PC_BITS)) % LENGTH(tables->by_pc)]; }

static Block **page_bucket(uint64_t page) { return &tables->by_page[page % PAGE_BUCKETS]; }

static Block **place_of(uint64_t pc) {
    Block **place = pc_bucket(pc);
    while (*place && (*place)->pc != pc) place = &(*place)->next_by_pc;
    return place;
}

Block *find_block(uint64_t pc) { return *place_of(pc); }

Block *add_block(const Block *like) {
    Block *const block = &tables->blocks[++block_count];
    *block = *like;
    block->counters = add_counters(BLOCK_COUNTERS + like->unit_count);
    block->next_by_page = *page_bucket(block->pc / PAGE_BYTES);
    *page_bucket(block->pc / PAGE_BYTES) = block;
    if (block->region) return block;
    Block **const place = place_of(block->pc);
    block->next_by_pc = *place ? (*place)->next_by_pc : NULL;
    *place = block;
    return block;
}

void for_blocks_in(uint64_t start, uint64_t end, void (*visit)(Block *block)) {
    const uint64_t first_page = start / PAGE_BYTES - 1; /* a block can reach in from the page before */
    const uint64_t pages = end / PAGE_BYTES - first_page + 1;
    for (uint64_t i = 0; i < pages && i < PAGE_BUCKETS; i++)
        for (Block *block = *page_bucket(first_page + i); block; block = block->next_by_page)
            if (block->pc < end && block->pc + block->size > start) visit(block);
}
