#include "relay.h"
#include "signals.h"

#include <signal.h>
#include <unistd.h>

static const double SWEEP_SECONDS = 0.1; /* for a sender to go through the job's processes one by one */
static const double POLL_SECONDS = 0.005;

/* All its signals are blocked, so those that it gets stay pending until it is asked. */
static _Noreturn void bear_witness(int socket) {
    for (int signal = 0; read(socket, &signal, sizeof signal) == sizeof signal;) {
        const bool saw = take_pending(signal);
        if (write(socket, &saw, sizeof saw) != sizeof saw) break;
    }
    _exit(EXIT_SUCCESS);
}

static Companion start_witness(void) {
    const Companion witness = fork_companion("signal-witness");
    if (witness.id == 0) bear_witness(witness.socket);
    return witness;
}

Relay start_relay(void) {
    const Companion outsider = start_witness();
    if (outsider.id > 0) setpgid(outsider.id, outsider.id);
    return (Relay){.insider = start_witness(), .outsider = outsider};
}

static bool has_seen(Companion witness, int signal, double patience_seconds) {
    const double deadline = seconds_now() + patience_seconds;
    for (bool saw = false;; pause_for(POLL_SECONDS)) {
        if (write(witness.socket, &signal, sizeof signal) != sizeof signal) return false;
        if (read(witness.socket, &saw, sizeof saw) != sizeof saw) return false;
        if (saw || seconds_now() >= deadline) return saw;
    }
}

void pass_on(const Relay *relay, int signal, pid_t job) {
    if (!has_seen(relay->insider, signal, SWEEP_SECONDS)) {
        kill(job, signal);
        return;
    }
    take_pending(signal); /* the witness has merged any second one with the first */
    /* A job such as timeout makes a group of its own. Without us, it would have been leading ours. */
    const bool leads_a_group = getpgid(job) == job;
    const bool went_to_all = has_seen(relay->outsider, signal, leads_a_group ? SWEEP_SECONDS : 0);
    if (leads_a_group && !went_to_all) kill(-job, signal);
}

void end_relay(const Relay *relay) {
    await_companion(relay->insider);
    await_companion(relay->outsider);
}
