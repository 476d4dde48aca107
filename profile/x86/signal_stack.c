#include "signal_stack.h"

#include "../count/system.h"
#include "../count/text.h"

#include <cpuid.h>
#include <errno.h>

enum { RED_ZONE_BYTES = 128, STATE_ALIGNMENT = 64, KERNELS_LEAST_STACK = 2048, FRAME_HEAD_BYTES = 1024 };
/* The saved vectors start with FXSAVE's image, in whose spare words the kernel gives the size of them all. */
enum { FXSAVE_BYTES = 512, MAGIC_AT = 464, SIZE_AT = 468, XSAVE_MAGIC = 0x46505853, XSAVE_LEAF = 0xd };
static const int DISARMS = INT32_MIN; /* SS_AUTODISARM */

static stack_t our_stack(const Thread *thread) {
    return (stack_t){.ss_sp = (void *)thread->signal_stack, .ss_size = sizeof thread->signal_stack};
}

static bool is_set(const stack_t *stack) { return stack->ss_size && !(stack->ss_flags & SS_DISABLE); }

static bool is_on(const stack_t *stack, uint64_t pointer) {
    return is_set(stack) && !(stack->ss_flags & DISARMS) && pointer - (uint64_t)stack->ss_sp - 1 < stack->ss_size;
}

static size_t largest_frame(void) {
    unsigned unused;
    unsigned state_bytes = FXSAVE_BYTES;
    __get_cpuid_count(XSAVE_LEAF, 0, &unused, &state_bytes, &unused, &unused);
    return state_bytes + FRAME_HEAD_BYTES;
}

bool install_signal_stack(const Thread *thread) {
    const bool shares = !process.is_counted && is_set(&thread->programs_stack);
    const stack_t stack = shares ? thread->programs_stack : our_stack(thread);
    system_call(SYS_sigaltstack, &stack, NULL);
    return !shares || stack.ss_size >= 2 * largest_frame();
}

long set_programs_stack(Thread *thread, const stack_t *stack, stack_t *old, uint64_t stack_pointer) {
    stack_t before = thread->programs_stack;
    const bool is_in_use = is_on(&before, stack_pointer);
    if (stack) {
        const int mode = stack->ss_flags & ~DISARMS;
        if (is_in_use) return -EPERM;
        if (mode != 0 && mode != SS_DISABLE && mode != SS_ONSTACK) return -EINVAL;
        if (mode != SS_DISABLE && stack->ss_size < KERNELS_LEAST_STACK) return -ENOMEM;
        thread->programs_stack = mode == SS_DISABLE ? (stack_t){.ss_flags = SS_DISABLE} : *stack;
        thread->programs_stack.ss_flags &= ~SS_ONSTACK;
    }
    if (is_in_use) before.ss_flags |= SS_ONSTACK;
    if (old) *old = before;
    return 0;
}

static size_t state_bytes(const uint8_t *state) {
    uint32_t magic;
    uint32_t size;
    memcpy(&magic, state + MAGIC_AT, sizeof magic);
    memcpy(&size, state + SIZE_AT, sizeof size);
    return magic == XSAVE_MAGIC ? size : FXSAVE_BYTES;
}

/* A frame is a return address, the context, the signal's details and then the vectors. */
ucontext_t *move_frame(Thread *thread, ucontext_t *context, bool on_own_stack) {
    const stack_t kernels = context->uc_stack;
    const bool is_ours = thread && kernels.ss_sp == thread->signal_stack;
    const stack_t programs = is_ours ? thread->programs_stack : kernels;
    const uint64_t pointer = (uint64_t)context->uc_mcontext.gregs[REG_RSP] - RED_ZONE_BYTES;
    const bool kernel_switched = is_set(&kernels) && !is_on(&kernels, pointer);
    const bool switches = on_own_stack && is_set(&programs) && !is_on(&programs, pointer);
    if (!kernel_switched || (switches && !is_ours)) return context;

    const uint64_t frame = (uint64_t)context - sizeof(void *);
    const uint64_t state = (uint64_t)context->uc_mcontext.fpregs;
    const size_t bytes = state_bytes(as_pointer(state));
    const uint64_t top = switches ? (uint64_t)programs.ss_sp + programs.ss_size : pointer;
    const uint64_t distance = ((top - bytes) & -(uint64_t)STATE_ALIGNMENT) - state;
    if ((switches || is_on(&programs, pointer)) && frame + distance < (uint64_t)programs.ss_sp) return NULL;
    memcpy(as_pointer(frame + distance), as_pointer(frame), state + bytes - frame);
    ucontext_t *const moved = as_pointer((uint64_t)context + distance);
    moved->uc_mcontext.fpregs = as_pointer(state + distance);
    if (!is_ours || thread->is_native) return moved;
    moved->uc_stack = programs;
    if (programs.ss_flags & DISARMS) thread->programs_stack = (stack_t){.ss_flags = SS_DISABLE};
    return moved;
}

void return_to_our_stack(Thread *thread, ucontext_t *context) {
    if (context->uc_stack.ss_sp != thread->signal_stack)
        set_programs_stack(thread, &context->uc_stack, NULL, (uint64_t)context->uc_mcontext.gregs[REG_RSP]);
    context->uc_stack = our_stack(thread);
}
