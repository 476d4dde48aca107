/* Samples each thread on its own CPU clock. Such a clock stands still while the thread sleeps, so no blocking call is
 * interrupted. Each sample is weighed by the CPU time since the last, so the rate may be anything: a POSIX timer works
 * everywhere but only at the kernel's tick, and perf's software clock is added where it is allowed. */
#ifndef SAMPLER_H
#define SAMPLER_H

#include "../count/counts.h"

#include <signal.h>

/* glibc keeps this signal for itself, to change the user of all threads. So it lets no program handle, block or wait
 * for it, and its own handler ignores any that it did not send. */
enum { SAMPLE_SIGNAL = 33 };

enum { RING_SAMPLES = 2048 };

/* Where a signal found a thread. */
typedef struct {
    uint64_t offset; /* in the module; where it ran natively, the address */
    uint64_t instructions;
    uint16_t module;
    uint8_t running;
} Spot;

/* See TakenSample. */
typedef struct {
    Spot spot;
    uint64_t time_ns;
    uint32_t own_us;
    uint32_t fault_us;
    uint32_t system_us;
    uint32_t thread;
    bool at_tick;
} Sample;

typedef struct {
    uint64_t faults;
    uint64_t kernel_ns;
} Usage;

/* One thread's. */
typedef struct Sampler {
    bool is_running;
    int timer;
    void *perf_page;  /* holds the event open, with no descriptor for the program to trip over */
    uint32_t periods; /* that perf's clock has had */
    uint32_t thread;
    uint64_t signalled_ns; /* its CPU clock at the last signal */
    Usage usage;           /* and what it had used then */
    uint64_t own_ns;       /* not yet in a sample */
    uint64_t fault_ns;
    uint64_t system_ns;
    uint64_t profiler_ns;
    Spot spot; /* of the last signal */
    _Atomic uint64_t written;
    _Atomic uint64_t drained;
    Sample ring[RING_SAMPLES];
    struct Sampler *next;
} Sampler;

/* Under the lock. */
void add_sampler(Sampler *sampler);
/* In the child of a fork, which has only this one left. */
void keep_only_sampler(Sampler *sampler);
void drain_samples(void (*take)(const Sample *sample));

/* The rest are for the sampler's own thread, with signals blocked. */
void start_sampler(Sampler *sampler);
/* Its last moments go where it was last seen. No signal of its own is left pending. */
void stop_sampler(Sampler *sampler);
bool is_sample(const siginfo_t *info);
/* perf's signals queue, and for one that the queue has no room for the kernel sends SIGIO, which is fatal. Returns
 * whether this may be such a one. perf's clock is then stopped. */
bool take_overflow(Sampler *sampler, const siginfo_t *info);
/* The CPU time since the last signal, and the part of it in page faults. */
typedef struct {
    uint64_t ns;
    uint64_t fault_ns;
} Passed;
Passed add_sample(Sampler *sampler, const siginfo_t *info, Spot spot);
/* Puts the time since add_sample() down to the profiler. */
void end_sample(Sampler *sampler);
bool needs_draining(const Sampler *sampler);

#endif
