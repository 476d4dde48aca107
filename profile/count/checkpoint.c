#include "checkpoint.h"

#include "../sample/sampler.h"
#include "flow.h"
#include "memory.h"
#include "recorder.h"
#include "system.h"
#include "text.h"

/* A process that is killed loses what it did since its last checkpoint: at most this part of its life. */
enum { CHECKPOINTS_FOR_AN_AGE = 8 };
static const uint64_t SHORTEST_INTERVAL_NS = UINT64_C(20) * NS_PER_MS;
static const uint64_t LONGEST_INTERVAL_NS = UINT64_C(30) * NS_PER_SECOND;
/* Fewer than so many are not worth an entry of their own. */
enum { FEWEST_ADDED_INSTRUCTIONS = 10000 };

static struct {
    _Alignas(PAGE_BYTES) uint64_t sums[MAX_COUNTERS];
    uint64_t recorded[MAX_COUNTERS];
    Watched recorded_watches[MAX_WATCHES];
} * tables;
static Counts *all_counts;

static _Atomic uint32_t losses[LOSSES];
static _Atomic uint64_t due_ns;
static struct {
    uint64_t began_ns;
    uint64_t cpu_before_ns; /* the clock runs on through exec */
    uint32_t modules;       /* that are in the record */
    uint32_t blocks;
    uint32_t units;
    const Block *last_block;
    uint64_t last_sample_us;
} image;

bool start_counts(void) {
    tables = reserve(sizeof *tables);
    return tables != NULL;
}

void add_counts(Counts *counts) {
    counts->next = all_counts;
    all_counts = counts;
}

void restart_checkpoints(Counts *kept) {
    memset(&image, 0, sizeof image);
    image.began_ns = clock_ns(CLOCK_MONOTONIC);
    image.cpu_before_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    due_ns = image.began_ns + SHORTEST_INTERVAL_NS;
    all_counts = NULL;
    if (!kept) return;
    clear_pages(tables, sizeof *tables);
    clear_pages(kept, sizeof *kept);
    add_counts(kept);
}

bool is_checkpoint_due(void) { return clock_ns(CLOCK_MONOTONIC) >= due_ns; }

void note_loss(Loss loss) { losses[loss]++; }

void withdraw_loss(Loss loss) { losses[loss]--; }

static void put_new_modules(void) {
    for (; image.modules < module_count(); image.modules++) {
        put_entry(ENTRY_MODULE);
        put_text(module_path(image.modules));
    }
}

/* ---- Blocks ---- */

/* A block's counter of its last target is no count, so in this table its place holds the block's number in the record
 * plus 1, or 0. */
static uint64_t *number_in_record(const Block *block) {
    return &tables->recorded[block->counters + COUNTER_LAST_TARGET];
}

static int64_t unrecorded(uint32_t counter, uint64_t total) { return (int64_t)(total - tables->recorded[counter]); }

static int64_t take_unrecorded(uint32_t counter, uint64_t total) {
    const int64_t change = unrecorded(counter, total);
    tables->recorded[counter] = total;
    return change;
}

static void put_work(const Work *work) {
    uint32_t words[WORK_WORDS];
    int64_t fields[WORK_WORDS];
    memcpy(words, work, sizeof words);
    for (size_t i = 0; i < WORK_WORDS; i++) fields[i] = words[i];
    put_fields(fields, WORK_WORDS);
}

static void describe_block(Block *block, uint64_t gap_executions) {
    static const Block NONE = {0};
    const Block *const last = image.last_block ? image.last_block : &NONE;
    const int64_t fields[BLOCK_FIELDS] = {
        [BLOCK_OFFSET] = (int64_t)((block->pc - block->bias) - (last->pc - last->bias)),
        [BLOCK_SIZE] = block->size,
        [BLOCK_INSTRUCTIONS] = block->instructions,
        [BLOCK_KIND] = block->end | (block->probed ? KIND_PROBED : 0) | (block->target ? KIND_HAS_TARGET : 0) |
                       (block->mentions ? KIND_MENTIONS : 0) | (block->has_unknown ? KIND_UNKNOWN : 0),
        [BLOCK_TARGET] = block->target ? (int64_t)(block->target - block->pc) : 0,
        [BLOCK_GAP_EXECUTIONS] = take_unrecorded(block->counters + COUNTING, gap_executions),
        [BLOCK_MODULE] = block->module - last->module,
        [BLOCK_MENTIONS] = block->mentions ? (int64_t)(block->mentions - block->pc) : 0};
    put_entry(ENTRY_BLOCK);
    put_fields(fields, BLOCK_FIELDS);
    put_work(&block->work);
    image.last_block = block;
    *number_in_record(block) = ++image.blocks;
    for (Unit *unit = block->units; unit < block->units + block->unit_count; unit++) {
        put_entry(ENTRY_UNIT);
        put_fields((const int64_t[UNIT_FIELDS]){[UNIT_SHIFT] = unit->shift}, UNIT_FIELDS);
        put_work(&unit->work);
        unit->recorded = image.units++;
    }
}

static void put_traffic(const Block *block, int64_t unit_field, uint32_t watch) {
    if (!watch) return;
    uint64_t sums[WATCHED_WORDS] = {0};
    uint64_t words[WATCHED_WORDS];
    for (const Counts *counts = all_counts; counts; counts = counts->next) {
        memcpy(words, &counts->watches[watch].watched, sizeof words);
        for (size_t i = 0; i < WATCHED_WORDS; i++) sums[i] += words[i];
    }
    memcpy(words, &tables->recorded_watches[watch], sizeof words);
    if (memcmp(words, sums, sizeof sums) == 0) return;
    int64_t fields[TRAFFIC_FIRST_WORD + WATCHED_WORDS] = {(int64_t)*number_in_record(block) - 1, unit_field};
    for (size_t i = 0; i < WATCHED_WORDS; i++) fields[TRAFFIC_FIRST_WORD + i] = (int64_t)(sums[i] - words[i]);
    put_entry(ENTRY_TRAFFIC);
    put_fields(fields, LENGTH(fields));
    memcpy(&tables->recorded_watches[watch], sums, sizeof sums);
}

static void put_units(const Block *block, bool with_traffic) {
    for (uint32_t i = 0; i < block->unit_count; i++) {
        const uint32_t counter = block->counters + BLOCK_COUNTERS + i;
        const int64_t fields[UNITS_FIELDS] = {block->units[i].recorded,
                                              take_unrecorded(counter, tables->sums[counter])};
        if (fields[UNITS_COUNT]) {
            put_entry(ENTRY_UNITS);
            put_fields(fields, UNITS_FIELDS);
        }
        if (with_traffic) put_traffic(block, block->units[i].recorded + 1, block->units[i].watch);
    }
}

/* Traffic may come a little after the executions that it is for, so the last checkpoint looks at all of it. */
static void put_block(Block *block, bool is_last) {
    const uint32_t first = block->counters;
    const uint64_t *const sums = tables->sums + first;
    const uint64_t in_gaps = sums[COUNTING] >> block->shift;
    const uint64_t watched = (sums[WATCHING] - sums[COUNTER_SKIPPED]) >> block->shift;
    const uint64_t added = sums[COUNTER_ADDED] + in_gaps * block->added;
    if (!*number_in_record(block) && !in_gaps && !watched) return;
    if (!*number_in_record(block)) describe_block(block, in_gaps);
    const bool with_traffic = is_last || unrecorded(first + WATCHING, watched);
    if (unrecorded(first + COUNTING, in_gaps) || unrecorded(first + WATCHING, watched) ||
        unrecorded(first + COUNTER_ADDED, added) >= FEWEST_ADDED_INSTRUCTIONS) {
        const int64_t fields[COUNTS_FIELDS] = {[COUNTS_BLOCK] = (int64_t)*number_in_record(block) - 1,
                                               [COUNTS_GAP_EXECUTIONS] = take_unrecorded(first + COUNTING, in_gaps),
                                               [COUNTS_WATCHED_EXECUTIONS] = take_unrecorded(first + WATCHING, watched),
                                               [COUNTS_ADDED_INSTRUCTIONS] =
                                                   take_unrecorded(first + COUNTER_ADDED, added)};
        put_entry(ENTRY_COUNTS);
        put_fields(fields, COUNTS_FIELDS);
    }
    put_units(block, with_traffic);
    if (with_traffic) put_traffic(block, 0, block->watch);
}

/* Adds to the sums of a region's nodes what follows from its edges. */
static void count_nodes(const Region *region) {
    int64_t counts[MAX_EDGES];
    solve_flow(region, tables->sums, counts);
    for (size_t i = 0; i < region->edge_count; i++) {
        const Edge *const edge = &region->edges[i];
        const Block *const node = &region->nodes[node_of_vertex(edge->from == OUTSIDE ? edge->to : edge->from)];
        tables->sums[node->counters + COUNTER_ADDED] += (uint64_t)counts[i] * edge->added;
        if (i < region->node_count) tables->sums[node->counters + COUNTING] += (uint64_t)counts[i];
    }
}

static void put_blocks(bool is_last) {
    const size_t used = counters_used();
    memcpy(tables->sums, all_counts->counters, used * sizeof(uint64_t));
    for (const Counts *counts = all_counts->next; counts; counts = counts->next)
        for (size_t i = 0; i < used; i++) tables->sums[i] += counts->counters[i];
    for (uint32_t number = 1; number <= last_block(); number++) {
        Block *const block = block_numbered(number);
        if (block->region && block == block->region->nodes) count_nodes(block->region);
        put_block(block, is_last);
    }
}

/* ---- Samples ---- */

static void put_sample(const Sample *sample) {
    Spot spot = sample->spot;
    if (spot.running == IN_NATIVE) {
        const Mapping *const mapping = find_mapping(spot.offset);
        spot.module = mapping ? mapping->module : GENERATED_CODE;
        spot.offset -= mapping ? mapping->bias : 0;
        put_new_modules();
    }
    const uint64_t time_us = sample->time_ns / NS_PER_US;
    const int64_t fields[SAMPLE_FIELDS] = {[SAMPLE_TIME_US] = (int64_t)(time_us - image.last_sample_us),
                                           [SAMPLE_OWN_US] = sample->own_us,
                                           [SAMPLE_MODULE] = spot.module,
                                           [SAMPLE_OFFSET] = (int64_t)spot.offset,
                                           [SAMPLE_INSTRUCTIONS] = (int64_t)spot.instructions,
                                           [SAMPLE_THREAD] = sample->thread,
                                           [SAMPLE_AT_TICK] = sample->at_tick,
                                           [SAMPLE_RUNNING] = spot.running,
                                           [SAMPLE_FAULT_US] = sample->fault_us,
                                           [SAMPLE_SYSTEM_US] = sample->system_us};
    image.last_sample_us = time_us;
    put_entry(ENTRY_SAMPLE);
    put_fields(fields, SAMPLE_FIELDS);
}

/* ---- All of it ---- */

void write_checkpoint(bool is_last) {
    const uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    const uint64_t interval_ns = (now_ns - image.began_ns) / CHECKPOINTS_FOR_AN_AGE;
    due_ns = now_ns + lesser(greater(interval_ns, SHORTEST_INTERVAL_NS), LONGEST_INTERVAL_NS);
    if (!open_record()) return;
    int64_t fields[CHECKPOINT_FIELDS] = {[CHECKPOINT_CPU_NS] =
                                             (int64_t)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - image.cpu_before_ns),
                                         [CHECKPOINT_IS_LAST] = is_last};
    for (int loss = 0; loss < LOSSES; loss++) fields[CHECKPOINT_LOSSES] |= (int64_t)(losses[loss] != 0) << loss;
    put_new_modules();
    drain_samples(put_sample);
    if (all_counts) put_blocks(is_last);
    put_entry(ENTRY_CHECKPOINT);
    put_fields(fields, CHECKPOINT_FIELDS);
    close_record();
}
