/* Decides where a thread goes on, each time that it leaves translated code. */
#include "../count/system.h"
#include "exits.h"
#include "gates.h"
#include "region.h"
#include "syscalls.h"
#include "translate.h"

/* Under the lock. What cannot be translated is run natively, and so is all that the thread does after it. */
static Block *find_code(Thread *thread, uint64_t pc, Mode mode) {
    Loss cause = LOSSES;
    Block *const block = translated(pc, mode, &cause);
    thread->resume = block ? way_into(block, mode) : as_pointer(pc);
    if (block) return block;
    detach_thread(thread, cause);
    thread->has_just_given_up = true;
    thread->gave_up_at = pc;
    return NULL;
}

static void after_link(Thread *thread, Exit *exit) {
    Block *const block = find_code(thread, exit->pc, exit->mode);
    if (block) link_exit(exit, block);
}

static void after_lookup(Thread *thread, Mode mode) {
    const uint64_t pc = thread->registers[TARGET_REGISTER];
    thread->registers[TARGET_REGISTER] = thread->slots.borrowed;
    thread->registers[RCX] = thread->slots.spare;
    const Block *const block = find_code(thread, pc, mode);
    if (block && has_room_at(pc)) add_lookup(block, mode);
}

/* Which of a region's nodes has changed is found out when each is reached again. */
static void after_change(Thread *thread, const Exit *exit) {
    const Region *const region = exit->block->region;
    for (size_t i = 0; region && i < region->node_count; i++) suspect_block(region->nodes[i].source);
    suspect_block(exit->block);
    find_code(thread, exit->block->pc, exit->mode);
}

/* The block has been counted, so the thread goes on in the body of whichever translation its turn calls for. */
static void after_tick(Thread *thread, const Exit *exit) {
    Block *const block = exit->block;
    if (exit->mode == WATCHING) stagger_ticks(thread, block);
    play_events(&thread->watcher);
    take_turn(thread, (Progress){.instructions = instructions_per_tick(block), .is_watched = exit->mode == WATCHING});
    const bool has_turned_hot = exit->mode == COUNTING && !block->stays_alone;
    if (has_turned_hot || !block->body[thread->mode]) {
        Loss ignored;
        lock();
        if (has_turned_hot) make_region(block, thread->counts.counters);
        translated(block->pc, thread->mode, &ignored);
        unlock();
    }
    const uint8_t *body = block->body[thread->mode];
    thread->resume = body ? body : block->body[exit->mode];
}

static void after_waking(Thread *thread, const Exit *exit) {
    take_turn(thread, (Progress){0});
    lock();
    find_code(thread, exit->pc, thread->mode);
    unlock();
}

static void after_branch(Thread *thread, Exit *exit) {
    lock();
    if (exit->kind == EXIT_LINK) after_link(thread, exit);
    else if (exit->kind == EXIT_LOOKUP) after_lookup(thread, exit->mode);
    else after_change(thread, exit);
    unlock();
}

void take_exit(Thread *thread) {
    Exit *exit = exit_numbered(thread->slots.exit);
    switch ((ExitKind)exit->kind) {
    case EXIT_LINK:
    case EXIT_LOOKUP:
    case EXIT_CHANGED: after_branch(thread, exit); break;
    case EXIT_TICK: after_tick(thread, exit); break;
    case EXIT_WAKING: after_waking(thread, exit); break;
    case EXIT_EVENTS:
        play_events(&thread->watcher);
        thread->resume = exit->site;
        break;
    case EXIT_SYSTEM_CALL: thread->resume = take_system_call(thread, exit); break;
    case EXIT_EXEC_FAILED: thread->resume = after_failed_exec(thread, exit); break;
    }
}
