#include "samples.h"

#include "../count/flow.h"
#include "../count/system.h"
#include "gates.h"
#include "interrupted.h"
#include "region.h"
#include "rest.h"
#include "translate.h"

/* So many samples that find code unmet give it each need. */
static const uint16_t UNMET_SAMPLES[] = {[NEEDS_BURST] = 2, [NEEDS_BURST_SOON] = 16, [NEEDS_BURST_NOW] = 256};
enum { MET = UINT16_MAX };
/* A pace is not taken from less. */
enum { SHORTEST_PACED_NS = 400000 };

static Spot spot_in(const Block *block, const Mark *mark) {
    const bool is_inside = mark->kind != PC_IN_TARGET && mark->pc - block->pc < block->size;
    const uint64_t pc = is_inside ? mark->pc : block->pc + block->size - 1;
    return (Spot){
        .offset = pc - block->bias, .module = block->module, .running = mark->mode == WATCHING ? IN_BURST : IN_GAP};
}

/* What the thread has run in the region since its last sample there. */
static uint64_t take_progress(Thread *thread, const Region *region) {
    int64_t counts[MAX_EDGES];
    uint64_t *const counters = thread->counts.counters;
    solve_flow(region, counters, counts);
    int64_t instructions = 0;
    for (size_t i = 0; i < region->node_count; i++) instructions += counts[i] * region->nodes[i].instructions;
    const int64_t progress = instructions - (int64_t)counters[region->progress];
    counters[region->progress] = (uint64_t)instructions;
    return progress > 0 ? (uint64_t)progress : 0;
}

static BurstNeed count_unmet_sample(_Atomic uint16_t *samples) {
    if (*samples == MET) return NO_NEED;
    if (*samples < UNMET_SAMPLES[NEEDS_BURST_NOW]) ++*samples;
    BurstNeed need = NEEDS_BURST_NOW;
    while (*samples < UNMET_SAMPLES[need]) need--;
    return need;
}

/* Code that changes its pace has probably turned to data of another size. Returns PACES if it has none just now. */
static size_t pace_of(const Block *block, Spot spot, Passed passed) {
    if (!block->probed || !spot.instructions || passed.fault_ns || passed.ns < SHORTEST_PACED_NS) return PACES;
    const uint64_t in_a_us = spot.instructions * NS_PER_US / passed.ns;
    return lesser((size_t)(63 - __builtin_clzll(in_a_us | 1)), PACES - 1);
}

static void meet_paces_near(Region *region, size_t pace) {
    for (size_t near = pace ? pace - 1 : 0; near <= pace + 1 && near < PACES; near++)
        region->samples_at_pace[near] = MET;
}

static void move_schedule_on(Thread *thread, Block *block, Progress progress, size_t pace) {
    Block *const source = block->region ? block->source : block;
    if (block->probed && !source->body[WATCHING]) progress.need = count_unmet_sample(&source->samples);
    const BurstNeed at_pace = pace < PACES ? count_unmet_sample(&block->region->samples_at_pace[pace]) : NO_NEED;
    if (at_pace >= NEEDS_BURST_SOON && at_pace > progress.need) progress.need = at_pace; /* a few may be chance */
    take_turn(thread, progress);
    if (thread->mode != WATCHING) return;
    source->samples = MET;
    if (pace < PACES) meet_paces_near(block->region, pace);
}

/* A loop checks its source only on the way in. Under the lock, its code stays mapped unless the region is retired. */
static void check_loop(const Mark *mark) {
    Block *const node = block_numbered(mark->block);
    const Region *const region = node->region;
    if (!region || !node->rewritable || !try_lock()) return;
    for (Block *other = region->nodes; other < region->nodes + region->node_count && !region->retired; other++)
        if (!has_same_bytes(other)) suspect_block(other);
    unlock();
}

/* A region is planned on estimates, from its code's first moments. Once it has had time to show its real counts, it is
 * made again, and again at longer intervals in case the program has changed its ways. */
static void review_region(Thread *thread, Region *region) {
    enum { SAMPLES_FOR_A_FIRST_REVIEW = 4, INTERVAL_BITS = 3, GENERATIONS = 4 };
    if (!region || region->generation == GENERATIONS) return;
    if (++region->samples != (uint32_t)SAMPLES_FOR_A_FIRST_REVIEW << INTERVAL_BITS * region->generation) return;
    lock();
    remake_region(region, thread->counts.counters);
    unlock();
}

/* The context has the program's state, and the thread has departed from any vertex. */
static bool change_code(Thread *thread, greg_t *context, const Mark *mark) {
    Block *const block = block_numbered(mark->block);
    const bool is_stale = mark->vertex != OUTSIDE && block->region->retired;
    if (thread->mode == mark->mode && !is_stale) return false;
    lock();
    const uint8_t *const rest = rest_of_block(block, mark->pc, thread->mode);
    unlock();
    if (!rest) return false;
    if (mark->vertex != OUTSIDE && mark->vertex == vertex_before(node_of_vertex(mark->vertex)))
        thread->counts.counters[block->counters + COUNTING]++;
    context[REG_RIP] = (greg_t)rest;
    return true;
}

static void write_checkpoint_if_due(const Thread *thread) {
    if (!(needs_draining(&thread->sampler) || is_checkpoint_due()) || !try_lock()) return;
    write_checkpoint(false);
    unlock();
}

static void sample_in_block(Thread *thread, const siginfo_t *info, greg_t *context, const Mark *mark) {
    Block *const block = block_numbered(mark->block);
    Hidden hidden = show_program(thread, context, mark);
    Spot spot = spot_in(block, mark);
    spot.instructions = block->region ? take_progress(thread, block->region) : 0;
    const bool has_stayed = block->region == thread->last_sampled;
    thread->last_sampled = block->region;
    const Passed passed = add_sample(&thread->sampler, info, spot);
    if (mark->at_instruction) play_events(&thread->watcher);
    const Progress progress = {.instructions = spot.instructions,
                               .ns = passed.ns,
                               .fault_ns = passed.fault_ns,
                               .is_watched = mark->mode == WATCHING};
    move_schedule_on(thread, block, progress, has_stayed ? pace_of(block, spot, passed) : PACES);
    check_loop(mark);
    review_region(thread, block->region);
    write_checkpoint_if_due(thread);
    if (mark->at_instruction && change_code(thread, context, mark)) return;
    if (mark->at_instruction) keep_settled(&hidden, context, mark);
    hide_program(thread, context, mark, hidden);
}

void take_sample(Thread *thread, const siginfo_t *info, greg_t *context) {
    if (!thread->sampler.is_running) return;
    const uint64_t address = (uint64_t)context[REG_RIP];
    Mark mark = {0};
    if (!thread->is_native && find_mark(address, &mark) && mark.block) {
        sample_in_block(thread, info, context, &mark);
    } else {
        const bool is_on_its_way = is_in_gates(address) || (thread->has_just_given_up && address == thread->gave_up_at);
        const bool is_native = thread->is_native && !is_on_its_way;
        if (is_native) thread->has_just_given_up = false;
        const Spot spot = is_native ? (Spot){.offset = address, .running = IN_NATIVE} : (Spot){.running = IN_PROFILER};
        const Passed passed = add_sample(&thread->sampler, info, spot);
        if (!thread->is_native) take_turn(thread, (Progress){.ns = passed.ns});
        thread->last_sampled = NULL;
        write_checkpoint_if_due(thread);
    }
    end_sample(&thread->sampler);
}
