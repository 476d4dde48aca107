#include "thread.h"

#include "../count/memory.h"
#include "../count/recorder.h"
#include "../count/system.h"
#include "../count/text.h"
#include "gates.h"
#include "signal_stack.h"

#include <asm/prctl.h>
#include <sched.h>

Process process;

/* Those of ended threads stay here, to be used again. */
static Thread *_Atomic threads;

static void restart_watcher(Thread *thread) {
    start_watcher(&thread->watcher, &thread->counts);
    thread->mode = thread->watcher.turn.watching ? WATCHING : COUNTING;
}

static Thread *new_thread(void) {
    Thread *thread = reserve(process.is_counted ? sizeof *thread : offsetof(Thread, watcher));
    if (!thread) return NULL;
    if (process.is_counted) add_counts(&thread->counts);
    add_sampler(&thread->sampler);
    thread->self = thread;
    thread->stack_top = thread->stack + sizeof thread->stack;
    thread->gate = exit_gate;
    thread->next = threads;
    threads = thread;
    return thread;
}

Thread *take_thread(void) {
    Thread *thread = threads;
    while (thread && thread->in_use) thread = thread->next;
    if (!thread) thread = new_thread();
    if (!thread) return NULL;
    thread->id = 0;
    thread->in_use = true;
    thread->is_native = !process.is_counted;
    thread->held_by_parent = false;
    thread->has_just_given_up = false;
    thread->programs_stack = (stack_t){.ss_flags = SS_DISABLE};
    if (process.is_counted) restart_watcher(thread);
    return thread;
}

Thread *own_thread(void) {
    const long id = system_call(SYS_gettid);
    Thread *thread = threads;
    while (thread && !(thread->in_use && thread->id == id)) thread = thread->next;
    return thread;
}

/* The child of a vfork is in its parent's memory, and has an exec to make at once. */
void begin_thread(Thread *thread) {
    thread->id = system_call(SYS_gettid);
    thread->last_sampled = NULL;
    if (!thread->is_native) system_call(SYS_arch_prctl, ARCH_SET_GS, thread);
    if (install_signal_stack(thread) && !thread->held_by_parent && process.is_recorded) start_sampler(&thread->sampler);
}

void begin_forked_process(Thread *thread) {
    process.id = system_call(SYS_getpid);
    thread->held_by_parent = false;
    thread->next = NULL;
    threads = thread;
    keep_only_sampler(&thread->sampler);
    if (process.is_recorded) restart_record();
    restart_checkpoints(thread->is_native ? NULL : &thread->counts);
    if (!thread->is_native) restart_watcher(thread);
    begin_thread(thread);
}

void take_turn(Thread *thread, Progress progress) {
    pace_watcher(&thread->watcher, progress);
    thread->mode = thread->watcher.turn.watching ? WATCHING : COUNTING;
}

void detach_thread(Thread *thread, Loss loss) {
    thread->is_native = true;
    thread->gave_up_for = loss;
    process.has_native_threads = true;
    if (loss != LOSSES) note_loss(loss);
}

void end_image(Thread *thread) {
    if (thread && process.is_counted) play_events(&thread->watcher);
    if (thread) stop_sampler(&thread->sampler);
    lock();
    write_checkpoint(true);
    unlock();
}

void prepare_exec(Thread *thread, const char *path) {
    end_image(thread);
    lock();
    announce_exec(path);
    unlock();
}

void recover_from_exec(Thread *thread) {
    lock();
    withdraw_exec();
    unlock();
    if (thread) begin_thread(thread);
}

/* ---- Threads that start and end in the code cache ---- */

static uint64_t clone_flags(const uint64_t *registers) {
    switch (registers[RAX]) {
    case SYS_fork: return 0;
    case SYS_vfork: return CLONE_VM | CLONE_VFORK;
    case SYS_clone: return registers[RDI];
    default: return registers[RDI] ? *(const uint64_t *)as_pointer(registers[RDI]) : 0; /* clone3's first field */
    }
}

/* The lock is held across it, so that the child's copy of everything is whole. */
static long fork_process(Thread *thread) {
    lock();
    thread->forked = true;
    const long result = spawn(thread->registers, thread);
    thread->forked = false;
    unlock();
    return result;
}

bool clone_thread(Thread *thread, const uint8_t *next, long *result) {
    const uint64_t flags = clone_flags(thread->registers);
    thread->resume = next;
    if (!(flags & CLONE_VM)) {
        *result = fork_process(thread);
        return true;
    }
    lock();
    Thread *child = take_thread();
    unlock();
    if (!child) return false;
    memcpy(child, thread, offsetof(Thread, self));
    memcpy(child->vectors, thread->vectors, sizeof child->vectors);
    child->tiles = thread->tiles;
    child->held_by_parent = flags & CLONE_VFORK;
    if (child->held_by_parent) child->programs_stack = thread->programs_stack;
    *result = spawn(thread->registers, child);
    if (*result < 0 || flags & CLONE_VFORK) child->in_use = false;
    return true;
}

void begin_child(Thread *child) {
    child->registers[RAX] = 0;
    child->registers[R11] = child->flags;
    if (!child->forked) {
        begin_thread(child);
        return;
    }
    child->forked = false;
    begin_forked_process(child);
    unlock();
}

static bool is_last_thread(const Thread *thread) {
    for (const Thread *other = threads; other; other = other->next)
        if (other != thread && other->in_use) return false;
    return true;
}

void end_thread(Thread *thread) {
    static _Atomic bool no_flag;
    play_events(&thread->watcher);
    stop_sampler(&thread->sampler);
    if (is_last_thread(thread)) end_image(thread);
    exit_thread(thread->held_by_parent ? &no_flag : &thread->in_use, thread->registers[RDI]);
}
