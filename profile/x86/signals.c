/* A signal is delivered at once. Its context is rewritten to the program's state, and what that hides is kept in the
 * frame. If the handler returns to the same place, the thread goes on exactly where it was in the cache; a handler that
 * never returns leaves nothing to clear up. */
#include "signals.h"

#include "../count/system.h"
#include "../count/text.h"
#include "actions.h"
#include "gates.h"
#include "interrupted.h"
#include "samples.h"
#include "signal_stack.h"

/* Of the flags: single steps, the direction, and the one that resumes after a breakpoint. */
enum { CLEARED_FOR_A_HANDLER = 0x100 | 0x400 | 0x10000 };

/* It lies in words of the context that the kernel reserves and never touches. */
_Static_assert(sizeof(Hidden) <= sizeof(((mcontext_t *)0)->__reserved1), "it must fit");

typedef struct {
    int number;
    siginfo_t *info;
    ucontext_t *context;
    Thread *thread; /* NULL if it started out of our sight */
} Signal;

static uint64_t *mask_in(ucontext_t *context) { return (uint64_t *)&context->uc_sigmask; }

/* A thread that has faulted at once on what it was sent to run natively has done no uncounted work. */
static void attach_again(Thread *thread, const greg_t *context) {
    if (!thread->has_just_given_up || thread->gave_up_at != (uint64_t)context[REG_RIP]) return;
    if (thread->gave_up_for != LOSSES) withdraw_loss(thread->gave_up_for);
    thread->has_just_given_up = false;
    thread->is_native = false;
}

static void show_signal(const Signal *signal) {
    greg_t *const interrupted = signal->context->uc_mcontext.gregs;
    Thread *const thread = signal->thread;
    Hidden hidden = {0};
    Mark mark;
    step_out_of_gates(thread, interrupted);
    attach_again(thread, interrupted);
    if (find_mark((uint64_t)interrupted[REG_RIP], &mark)) hidden = show_program(thread, interrupted, &mark);
    const bool names_instruction = signal->number == SIGILL || signal->number == SIGFPE || signal->number == SIGTRAP;
    if (names_instruction && hidden.address && (uint64_t)signal->info->si_addr == hidden.address)
        signal->info->si_addr = as_pointer(hidden.pc);
    memcpy(signal->context->uc_mcontext.__reserved1, &hidden, sizeof hidden);
    if (thread->watcher.next >= thread->watcher.full) play_events(&thread->watcher);
}

/* The signal comes again as this one returns, so a core dump has the program's own state. */
static void end_process(void *argument) {
    const Signal *const signal = argument;
    end_image(signal->thread);
    system_call(SYS_rt_sigaction, signal->number, &(Action){.handler = DEFAULT_HANDLER}, NULL, sizeof(uint64_t));
    system_call(SYS_rt_tgsigqueueinfo, system_call(SYS_getpid), system_call(SYS_gettid), signal->number, signal->info);
    *mask_in(signal->context) &= ~SIGNAL_BIT(signal->number);
}

static void sample(void *argument) {
    const Signal *const signal = argument;
    take_sample(signal->thread, signal->info, signal->context->uc_mcontext.gregs);
}

/* The stack that the signal came on may be the program's, and small. */
static void call_with_room(void (*function)(void *argument), Signal *signal) {
    if (signal->thread) call_on_stack(function, signal, signal->thread->stack_top);
    else function(signal);
}

/* A return from a context with no vectors sets the mask, the stack and the registers in one step, as delivery does. */
static _Noreturn void start_handler(const Signal *signal, const Action *action, ucontext_t *moved) {
    ucontext_t start;
    memcpy(&start, signal->context, offsetof(ucontext_t, uc_sigmask) + sizeof(uint64_t));
    greg_t *const registers = start.uc_mcontext.gregs;
    uint64_t *const return_address = (uint64_t *)moved - 1;
    *return_address = action->restorer;
    registers[REG_RAX] = 0;
    registers[REG_RDI] = signal->number;
    registers[REG_RSI] = (greg_t)signal->info + ((greg_t)moved - (greg_t)signal->context);
    registers[REG_RDX] = (greg_t)moved;
    registers[REG_RSP] = (greg_t)return_address;
    registers[REG_RIP] = (greg_t)action->handler;
    registers[REG_EFL] &= ~(greg_t)CLEARED_FOR_A_HANDLER;
    start.uc_mcontext.fpregs = NULL;
    *mask_in(&start) |= action->mask | (action->flags & SA_NODEFER ? 0 : SIGNAL_BIT(signal->number));
    if (signal->thread && !signal->thread->is_native) enter_cache(signal->thread, registers);
    return_from_signal(&start);
}

void take_signal(int number, siginfo_t *info, ucontext_t *context) {
    Signal signal = {number, info, context, own_thread()};
    if (number == SAMPLE_SIGNAL && is_sample(info)) {
        if (signal.thread) call_with_room(sample, &signal);
        return;
    }
    const Action action = take_action(signal.thread, number);
    if (action.handler == IGNORING_HANDLER) return;
    if (action.handler == DEFAULT_HANDLER && signal.thread && take_overflow(&signal.thread->sampler, info)) return;
    if (signal.thread && process.is_counted) show_signal(&signal);
    if (action.handler != DEFAULT_HANDLER) {
        ucontext_t *const moved = move_frame(signal.thread, context, action.flags & SA_ONSTACK);
        if (moved) start_handler(&signal, &action, moved);
        signal.number = SIGSEGV; /* as the kernel does for a frame that does not fit */
    }
    call_with_room(end_process, &signal);
}

void end_handler(Thread *thread) {
    ucontext_t *context = as_pointer(thread->registers[RSP]);
    greg_t *resumed = context->uc_mcontext.gregs;
    Hidden hidden;
    Mark mark;
    memcpy(&hidden, context->uc_mcontext.__reserved1, sizeof hidden);
    return_to_our_stack(thread, context);
    if (find_mark(hidden.address, &mark) && (uint64_t)resumed[REG_RIP] == hidden.pc)
        hide_program(thread, resumed, &mark, hidden);
    else enter_cache(thread, resumed);
    return_from_signal(context);
}
