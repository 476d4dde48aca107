#include "blocks.h"

#include <errno.h>
#include <search.h>

static bool is_generated(const char *path) {
    if (*path != '/') return !same(path, "[vdso]");
    return after(path, "/memfd:") || after(path, "/dev/zero");
}

Code *find_code(Program *program, const char *path, ProcessName process) {
    char own_key[32];
    snprintf(own_key, sizeof own_key, "%d", process.pid);
    const char *const key = is_generated(path) ? own_key : path;
    FOR_EACH(Code *, code, program->modules)
        if (same((*code)->key, key)) return *code;
    Code *const code = allocate(sizeof *code);
    code->key = format("%s", key);
    code->module = key == path ? open_module(path) : open_generated_code(process.pid, process.name, program->began);
    APPEND(program->modules, code);
    return code;
}

static void put_traffic(double *fields, const SeenTraffic *traffic) {
    memcpy(fields + TRAFFIC_BYTES, traffic->bytes, sizeof traffic->bytes);
    memcpy(fields + TRAFFIC_WRITTEN, traffic->written, sizeof traffic->written);
}

static Work work_of(const CountedBlock *block) {
    const bool leaves = block->end == ENDS_CALL || block->end == ENDS_RETURN || block->end == ENDS_INDIRECT;
    Work work = {{[WORK_EXECUTIONS] = (double)block->executions,
                  [WORK_INSTRUCTIONS] = block->instructions,
                  [WORK_CALLS_AND_RETURNS] = leaves ? (double)block->executions : 0,
                  [WORK_FMA_FLOP] = block->fma_flop,
                  [WORK_DIV_FLOP] = block->div_flop,
                  [WORK_GATHER_BYTES] = block->gather_bytes,
                  [WORK_L1_BYTES] = block->bytes,
                  [WORK_L1_WRITTEN] = block->written_bytes,
                  [WORK_GAP_INSTRUCTIONS] = block->gap_instructions,
                  [WORK_ADDED_INSTRUCTIONS] = block->added_instructions,
                  [WORK_PROBED_BYTES] = block->is_probed ? block->bytes : 0,
                  [WORK_FETCHED_BYTES] = block->fetched_bytes,
                  [WORK_USED_BYTES] = block->used_bytes}};
    memcpy(&work.at[WORK_FLOP], block->flop, sizeof block->flop);
    put_traffic(&work.at[WORK_TRAFFIC], &block->seen);
    put_traffic(&work.at[WORK_IN_DRAM], &block->in_dram);
    return work;
}

static int compare_addresses(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static int compare_ends(const void *first, const void *second) {
    const Block *const a = first;
    const Block *const b = second;
    return a->end != b->end ? compare_addresses(a->end, b->end) : compare_addresses(a->start, b->start);
}

static int order_by_end(const void *a, const void *b) { return compare_ends(*(Block *const *)a, *(Block *const *)b); }

static int order_by_start(const void *a, const void *b) {
    const int order = compare_addresses((*(Block *const *)a)->start, (*(Block *const *)b)->start);
    return order ? order : order_by_end(a, b);
}

void add_block(Code *code, const CountedBlock *counted) {
    const Module *const module = &code->module;
    Block like = {.start = address_in(module, counted->offset), .ending = counted->end};
    like.end = like.start + counted->size;
    if (counted->target) like.target = address_in(module, counted->target);
    if (counted->mentions) like.mentions = address_in(module, counted->mentions);
    bool is_new = false;
    Block *const block = find_or_add(&code->index, &like, sizeof like, compare_ends, &is_new);
    if (is_new) APPEND(code->blocks, block);
    const Work work = work_of(counted);
    add_work(&block->work, &work);
    block->has_unknown |= counted->has_unknown;
}

typedef struct {
    Program program;
    ProcessName process;
    const char *path; /* of the last block's module */
    Code *code;
} Reader;

static void on_process(void *context, const RecordedProcess *process) {
    Reader *const reader = context;
    reader->process = (ProcessName){process->pid, copied(process->program)};
    reader->path = NULL;
}

static void on_block(void *context, const CountedBlock *block) {
    Reader *const reader = context;
    if (!same(block->module, reader->path)) reader->code = find_code(&reader->program, block->module, reader->process);
    reader->path = block->module;
    add_block(reader->code, block);
}

Program read_program(const char *folder, time_t began) {
    Reader reader = {.program.began = began};
    const RecordVisitor visitor = {.context = &reader, .process = on_process, .block = on_block};
    if (!read_records(folder, &visitor)) fail(EXIT_PROFILER, "cannot read the counts: %s", strerror(errno));
    return reader.program;
}

static double share_of(double part, double whole) { return whole > 0 ? fmin(part / whole, 1) : 0; }

/* `tail` is the last part of `whole`, so each execution of the whole did what one of the tail does. */
static void move_tail(Work *whole, Work *tail) {
    const double executions = whole->at[WORK_EXECUTIONS];
    const double times = executions / tail->at[WORK_EXECUTIONS];
    const double instruction_share = share_of(times * tail->at[WORK_INSTRUCTIONS], whole->at[WORK_INSTRUCTIONS]);
    const double byte_share = share_of(times * tail->at[WORK_PROBED_BYTES], whole->at[WORK_PROBED_BYTES]);
    for (size_t i = WORK_EXECUTIONS + 1; i < WORK_FIELDS; i++) {
        double moved = byte_share * whole->at[i];
        if (i < WORK_PROBED_BYTES) moved = instruction_share * whole->at[i];
        if (i < WORK_GAP_INSTRUCTIONS) moved = fmin(round(times * tail->at[i]), whole->at[i]);
        whole->at[i] -= moved;
        tail->at[i] += moved;
    }
    tail->at[WORK_EXECUTIONS] += executions;
}

/* The block before a loop runs on through the loop's first pass. That pass is the loop's, as its samples are. */
static void split_at_entries(Blocks blocks) {
    qsort(blocks.at, blocks.count, sizeof(Block *), order_by_end);
    for (size_t i = 1; i < blocks.count; i++) {
        Block *const whole = blocks.at[i - 1];
        Block *const tail = blocks.at[i];
        if (whole->end != tail->end) continue;
        move_tail(&whole->work, &tail->work);
        whole->end = tail->start;
        whole->ending = ENDS_PLAINLY;
        whole->target = 0;
    }
}

/* What still overlaps is long blocks that the translator has cut in different places, or code that was rewritten. */
static void trim_overlaps(Blocks *blocks) {
    qsort(blocks->at, blocks->count, sizeof(Block *), order_by_start);
    Block **last = blocks->at;
    for (Block **next = last + 1; next < blocks->at + blocks->count; next++) {
        if ((*next)->start == (*last)->start) {
            add_work(&(*next)->work, &(*last)->work);
            (*next)->has_unknown |= (*last)->has_unknown;
        } else {
            if ((*last)->end > (*next)->start) (*last)->end = (*next)->start;
            last++;
        }
        *last = *next;
    }
    blocks->count = (size_t)(last + 1 - blocks->at);
}

static void scale_traffic(Work *work) {
    const double seen = work->at[WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L1];
    const double scale = seen > 0 ? work->at[WORK_PROBED_BYTES] / seen : 0;
    for (size_t i = WORK_MODELLED; i < WORK_FIELDS; i++) work->at[i] *= scale;
}

/* The block after a loop's last runs once for each time that the loop is left there. */
static void count_loop_exits(Blocks blocks) {
    enum { FORESEEN_TURNS = 16 };
    for (size_t i = 1; i < blocks.count; i++) {
        Block *const last = blocks.at[i - 1];
        const double exits = blocks.at[i]->work.at[WORK_EXECUTIONS];
        const bool goes_back =
            last->ending == ENDS_BRANCH && last->target < last->end && blocks.at[i]->start == last->end;
        if (goes_back && last->work.at[WORK_EXECUTIONS] > FORESEEN_TURNS * exits)
            last->work.at[WORK_LONG_LOOP_EXITS] = exits;
    }
}

static void keep_block(void *block) { (void)block; }

void settle_blocks(Code *code) {
    tdestroy(code->index, keep_block);
    code->index = NULL;
    if (!code->blocks.count) return;
    split_at_entries(code->blocks);
    trim_overlaps(&code->blocks);
    count_loop_exits(code->blocks);
    FOR_EACH(Block *const, block, code->blocks) scale_traffic(&(*block)->work);
}

void add_to_row(Row *row, const Block *block) {
    add_work(&row->work, &block->work);
    row->has_unknown |= block->has_unknown;
}

Block *const *first_block_after(Blocks blocks, uint64_t address) {
    size_t low = 0;
    size_t high = blocks.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (blocks.at[middle]->end <= address) low = middle + 1;
        else high = middle;
    }
    return low < blocks.count ? &blocks.at[low] : NULL;
}

Block *const *block_at(Blocks blocks, uint64_t address) {
    Block *const *const block = first_block_after(blocks, address);
    return block && (*block)->start <= address ? block : NULL;
}
