#include "syscalls.h"

#include "../count/host.h"
#include "../count/memory.h"
#include "../count/recorder.h"
#include "../count/system.h"
#include "actions.h"
#include "signal_stack.h"
#include "signals.h"
#include "translate.h"

#include <asm/prctl.h>
#include <errno.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Older headers lack these. */
enum { SECCOMP_CALL = 317, EXECVEAT_CALL = 322, PKEY_MPROTECT_CALL = 329, RSEQ_CALL = 334, CLONE3_CALL = 435 };
enum { SET_STRICT_MODE = 0, SET_FILTER = 1 };

typedef const void *Handler(Thread *thread, const Exit *exit);

static const void *let_through(const Exit *exit) { return exit->site - SYSCALL_BYTES; }

static const void *answer(Thread *thread, const Exit *exit, long result) {
    thread->registers[RAX] = (uint64_t)result;
    thread->registers[R11] = thread->flags;
    return exit->site;
}

/* Under the lock, or another thread could map new code there and still run the old. */
static const void *change_memory(Thread *thread, const Exit *exit) {
    const uint64_t *r = thread->registers;
    if (r[RAX] == SYS_mmap && !(r[R10] & MAP_FIXED)) return let_through(exit);
    lock();
    const long result = system_call((long)r[RAX], r[RDI], r[RSI], r[RDX], r[R10], r[R8], r[R9]);
    forget_code(r[RDI], r[RDI] + r[RSI] + -r[RSI] % PAGE_BYTES);
    if (r[RAX] == SYS_mremap && result > 0) forget_code((uint64_t)result, (uint64_t)result + r[RDX]);
    unlock();
    return answer(thread, exit, result);
}

static const void *lock_memory(Thread *thread, const Exit *exit) {
    lock();
    const long result = lock_programs_memory((int)thread->registers[RDI]);
    unlock();
    return answer(thread, exit, result);
}

static const void *change_action(Thread *thread, const Exit *exit) {
    const uint64_t *r = thread->registers;
    return answer(thread, exit, set_action(thread, (int)r[RDI], as_pointer(r[RSI]), as_pointer(r[RDX]), r[R10]));
}

static const void *change_signal_stack(Thread *thread, const Exit *exit) {
    const uint64_t *r = thread->registers;
    return answer(thread, exit, set_programs_stack(thread, as_pointer(r[RDI]), as_pointer(r[RSI]), r[RSP]));
}

static const void *leave_handler(Thread *thread, const Exit *exit) {
    (void)exit;
    end_handler(thread);
}

/* A thread can have only one area. */
bool has_registered_rseq(void) {
    enum { AREA_BYTES = 32, UNREGISTER = 1 };
    static _Alignas(AREA_BYTES) uint8_t area[AREA_BYTES];
    const long result = system_call(RSEQ_CALL, area, AREA_BYTES, 0, 0);
    if (result == 0) system_call(RSEQ_CALL, area, AREA_BYTES, UNREGISTER, 0);
    return result == -EINVAL;
}

/* Its users fall back on other ways, as they do on an older kernel. */
static const void *refuse_rseq(Thread *thread, const Exit *exit) { return answer(thread, exit, -ENOSYS); }

/* The program makes the call itself, and runs natively from there. */
static const void *detach_at_call(Thread *thread, const Exit *exit, Loss loss) {
    detach_thread(thread, loss);
    return as_pointer(exit->pc - SYSCALL_BYTES);
}

static const void *clone_task(Thread *thread, const Exit *exit) {
    long result = 0;
    if (!clone_thread(thread, exit->site, &result)) return detach_at_call(thread, exit, LOSS_MEMORY);
    return answer(thread, exit, result);
}

static const void *leave_thread(Thread *thread, const Exit *exit) {
    (void)exit;
    end_thread(thread);
}

static const void *leave_process(Thread *thread, const Exit *exit) {
    end_image(thread);
    return let_through(exit);
}

/* No gate sees SIGKILL, and the process may be among those that it is sent to. */
static const void *send_signal(Thread *thread, const Exit *exit) {
    const uint64_t *r = thread->registers;
    if ((r[RAX] == SYS_kill ? r[RSI] : r[RDX]) != SIGKILL) return let_through(exit);
    lock();
    write_checkpoint(false);
    unlock();
    return let_through(exit);
}

static const void *set_segment(Thread *thread, const Exit *exit) {
    return thread->registers[RDI] == ARCH_SET_GS ? detach_at_call(thread, exit, LOSS_INSTRUCTION) : let_through(exit);
}

/* A filter may end the program at any system call of ours, so the thread makes no more. */
static const void *filter_calls(Thread *thread, const Exit *exit) {
    const uint64_t *r = thread->registers;
    const bool filters = r[RAX] == SYS_prctl ? r[RDI] == PR_SET_SECCOMP : r[RDI] <= SET_FILTER;
    const bool is_strict = r[RAX] == SYS_prctl ? r[RSI] == SECCOMP_MODE_STRICT : r[RDI] == SET_STRICT_MODE && !r[RSI];
    if (!filters || !(is_strict || r[RDX])) return let_through(exit); /* with no filter, it only asks what there is */
    const void *const call = detach_at_call(thread, exit, LOSS_FILTER);
    end_image(thread);
    if (thread->held_by_parent) return call;
    process.is_recorded = false;
    abandon_record();
    system_call(SYS_sigaltstack, &thread->programs_stack, NULL);
    for (int number = 1; number <= LAST_SIGNAL; number++)
        if (number != SAMPLE_SIGNAL) restore_action(number);
    return call;
}

static Register environment_register(uint64_t number) { return number == SYS_execve ? RDX : R10; }

/* The new program inherits the signal mask, so the call is made from the code cache, where the mask is the program's.
 */
static const void *exec(Thread *thread, const Exit *exit) {
    uint64_t *r = thread->registers;
    const char *path = as_pointer(r[RAX] == SYS_execve ? r[RDI] : r[RSI]);
    const bool is_absent = r[RAX] == SYS_execve && system_call(SYS_access, path, F_OK) == -ENOENT; /* as along PATH */
    if (!path || is_absent) return let_through(exit);
    prepare_exec(thread, path);
    thread->exec_register = environment_register(r[RAX]);
    thread->exec_environment = r[thread->exec_register];
    const char *const *const variables = as_pointer(thread->exec_environment);
    if (entries_needed(variables) <= MAX_VARIABLES) {
        with_our_variables(variables, thread->environment, &thread->joined_lists);
        r[thread->exec_register] = (uint64_t)thread->environment;
    }

    lock();
    Arena *arena = arena_for(exit->pc);
    Code code = code_at(arena, &arena->cold, exit->mode, exit->pc - SYSCALL_BYTES);
    const void *call = let_through(exit);
    if (has_room_at(exit->pc)) {
        call = here(&code);
        EMIT(&code, SYSCALL, {0});
        code.pc = exit->pc;
        emit_exit(&code, (Exit){.kind = EXIT_EXEC_FAILED, .site = exit->site});
    }
    unlock();
    return call;
}

const void *after_failed_exec(Thread *thread, const Exit *exit) {
    recover_from_exec(thread);
    thread->registers[thread->exec_register] = thread->exec_environment;
    return exit->site;
}

static Handler *const HANDLERS[] = {
    [SYS_mmap] = change_memory,
    [SYS_munmap] = change_memory,
    [SYS_mremap] = change_memory,
    [SYS_mprotect] = change_memory,
    [PKEY_MPROTECT_CALL] = change_memory,
    [SYS_mlockall] = lock_memory,
    [SYS_sigaltstack] = change_signal_stack,
    [RSEQ_CALL] = refuse_rseq,
    [SYS_prctl] = filter_calls,
    [SECCOMP_CALL] = filter_calls,
    [SYS_rt_sigaction] = change_action,
    [SYS_rt_sigreturn] = leave_handler,
    [SYS_clone] = clone_task,
    [CLONE3_CALL] = clone_task,
    [SYS_fork] = clone_task,
    [SYS_vfork] = clone_task,
    [SYS_kill] = send_signal,
    [SYS_tgkill] = send_signal,
    [SYS_exit] = leave_thread,
    [SYS_exit_group] = leave_process,
    [SYS_execve] = exec,
    [EXECVEAT_CALL] = exec,
    [SYS_arch_prctl] = set_segment,
};

const void *take_system_call(Thread *thread, const Exit *exit) {
    const uint64_t number = thread->registers[RAX];
    return number < LENGTH(HANDLERS) && HANDLERS[number] ? HANDLERS[number](thread, exit) : let_through(exit);
}

/* By the low 16 bits of a call's number, whether it has a handler. It lies below 2 GiB, to be named with no register.
 */
static uint8_t *is_handled;

bool start_system_calls(void) {
    is_handled = map_memory(0, 1 << 16, PROT_READ | PROT_WRITE, MAP_32BIT);
    for (size_t number = 0; is_handled && number < LENGTH(HANDLERS); number++)
        is_handled[number] = HANDLERS[number] != NULL;
    return is_handled != NULL;
}

/* A thread that mostly sleeps may get no sample in a whole burst, so it looks for one as it wakes. */
static void join_any_burst(Code *code) {
    Code waking = cold(code);
    EMIT(code, MOV, r64(RCX), number((int64_t)&host_schedule()->is_in_burst));
    EMIT(code, MOV, r64(RCX), at(RCX, 0, sizeof(uint64_t)));
    uint8_t *in_gap = emit_short_jump(code, JRCXZ_OPCODE);
    emit_jump(code, ALWAYS, here(&waking));
    land_short_jump(code, in_gap);
    EMIT(&waking, MOV, r64(RCX), number((int64_t)code->pc));
    emit_exit(&waking, (Exit){.kind = EXIT_WAKING, .pc = code->pc});
}

/* The instruction overwrites RCX with its own end, so RCX is free before it and needs mending after. */
void emit_system_call(Code *code, uint64_t next_pc) {
    Code stub = cold(code);
    Exit *exit = emit_exit(&stub, (Exit){.kind = EXIT_SYSTEM_CALL, .pc = next_pc});
    EMIT(code, MOVZX, r32(RCX), r16(RAX));
    EMIT(code, MOVZX, r32(RCX), at(RCX, (int64_t)is_handled, 1));
    uint8_t *unhandled = emit_short_jump(code, JRCXZ_OPCODE);
    emit_jump(code, ALWAYS, exit->stub);
    land_short_jump(code, unhandled);
    EMIT(code, SYSCALL, {0});
    exit->site = here(code);
    code->pc = next_pc;
    if (code->mode == COUNTING && is_modelled()) join_any_burst(code);
    EMIT(code, MOV, r64(RCX), number((int64_t)next_pc));
}
