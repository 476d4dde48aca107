#include "actions.h"

#include "../count/system.h"
#include "gates.h"

#include <errno.h>

enum { HAS_RESTORER = 0x04000000, FIRST_PROCESS = 1 };

static const uint64_t UNBLOCKABLE = SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP);
static const uint64_t HARMLESS_BY_DEFAULT = SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) |
                                            SIGNAL_BIT(SIGWINCH) | SIGNAL_BIT(SIGTSTP) | SIGNAL_BIT(SIGTTIN) |
                                            SIGNAL_BIT(SIGTTOU);

static Action actions[LAST_SIGNAL + 1];

/* The first process of a container is not ended by a signal's default action. */
static bool needs_gate(int number, const Action *action) {
    if (number == SAMPLE_SIGNAL) return true;
    if (!process.is_counted || action->handler == IGNORING_HANDLER) return false;
    const bool is_fatal = !(SIGNAL_BIT(number) & (HARMLESS_BY_DEFAULT | UNBLOCKABLE)) && process.id != FIRST_PROCESS;
    return action->handler != DEFAULT_HANDLER || is_fatal;
}

static Action gate_for(int number, const Action *action) {
    const bool restarts = number == SAMPLE_SIGNAL || action->handler == DEFAULT_HANDLER;
    const uint64_t kept_flags = action->flags & (SA_RESTART | SA_NOCLDSTOP | SA_NOCLDWAIT);
    return (Action){.handler = (uint64_t)signal_gate,
                    .flags = kept_flags | SA_SIGINFO | SA_ONSTACK | HAS_RESTORER | (restarts ? SA_RESTART : 0),
                    .restorer = (uint64_t)signal_restorer,
                    .mask = UINT64_MAX};
}

/* The child of a vfork has actions of its own, but its parent's table. It only ever takes handlers away. */
long set_action(const Thread *thread, int number, const Action *action, Action *old, uint64_t mask_bytes) {
    if (number < 1 || number > LAST_SIGNAL) return -EINVAL;
    const Action wanted = action ? *action : (Action){0};
    const bool is_borrowed = thread && thread->held_by_parent && wanted.handler <= IGNORING_HANDLER;
    const bool is_gated = action && !is_borrowed && needs_gate(number, &wanted);
    const Action given = is_gated ? gate_for(number, &wanted) : wanted;
    lock();
    const long result = system_call(SYS_rt_sigaction, number, action ? &given : NULL, old, mask_bytes);
    if (result == 0 && old && old->handler == (uint64_t)signal_gate) *old = actions[number];
    if (result == 0 && is_gated) {
        actions[number] = wanted;
        actions[number].mask &= ~UNBLOCKABLE;
    }
    unlock();
    return result;
}

void adopt_action(int number) {
    Action action = {0};
    if (system_call(SYS_rt_sigaction, number, NULL, &action, sizeof action.mask) != 0) return;
    if (action.handler != (uint64_t)signal_gate && needs_gate(number, &action))
        set_action(NULL, number, &action, NULL, sizeof action.mask);
}

void restore_action(int number) {
    Action action = {0};
    if (set_action(NULL, number, NULL, &action, sizeof action.mask) == 0)
        system_call(SYS_rt_sigaction, number, &action, NULL, sizeof action.mask);
}

Action programs_action(int number) {
    lock();
    const Action action = actions[number];
    unlock();
    return action;
}

Action take_action(const Thread *thread, int number) {
    const Action action = programs_action(number);
    Action reset = action;
    reset.handler = DEFAULT_HANDLER;
    if (action.flags & SA_RESETHAND) set_action(thread, number, &reset, NULL, sizeof reset.mask);
    return action;
}
