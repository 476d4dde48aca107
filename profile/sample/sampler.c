#include "sampler.h"

#include "../count/system.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    /* 300 samples in 0.3 s. Each costs two interrupts, which is up to 25 us in a virtual machine. */
    PERIOD_NS = 1000000,
    /* A sample holds up its thread, so with one period a program that has a rhythm of its own would fall into step with
     * it. The period is drawn afresh, from a range this wide, after so many samples. */
    PERIOD_SPREAD_NS = 600000,
    SAMPLES_OF_A_PERIOD = 16,
    /* The timer is to be due at every tick that finds its thread running. */
    TIMER_PERIOD_NS = 10000,
    /* After so many the kernel's tick gives about enough, and it costs no interrupt. */
    PERF_PERIODS = 16384 / SAMPLES_OF_A_PERIOD,
    /* Samples thin out as a process ages, to about this many for each e-fold of its time: an hour takes 1 MB a thread.
     */
    SAMPLES_PER_AGE = 8192,
    /* To map a small page and clear it. */
    USUAL_FAULT_NS = 1000,
    /* perf's clock is not started where the queue of signals is shorter. */
    LEAST_SIGNAL_QUEUE = 4096,
    NO_TIMER = -1
};

static Sampler *samplers;
static _Atomic uint32_t threads_started;
static uint64_t began_ns;
static uint64_t tick_ns;
static Spot last_ended_spot; /* a race spoils one sample */

void add_sampler(Sampler *sampler) {
    if (!samplers) {
        struct timespec tick = {0};
        system_call(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
        tick_ns = greater((uint64_t)tick.tv_nsec, 1);
        began_ns = clock_ns(CLOCK_MONOTONIC);
    }
    sampler->next = samplers;
    samplers = sampler;
}

void keep_only_sampler(Sampler *sampler) {
    samplers = NULL;
    sampler->drained = sampler->written;
    add_sampler(sampler);
}

void drain_samples(void (*take)(const Sample *sample)) {
    for (Sampler *sampler = samplers; sampler; sampler = sampler->next)
        for (const uint64_t end = sampler->written; sampler->drained < end; sampler->drained++)
            take(&sampler->ring[sampler->drained % RING_SAMPLES]);
}

bool needs_draining(const Sampler *sampler) { return sampler->written - sampler->drained >= RING_SAMPLES / 2; }

/* ---- perf's clock ---- */

/* A mapped page keeps the clock alive, so that it needs no descriptor. It replaces the clock of `old_page`, if any. */
static void *open_perf_clock(void *old_page) {
    const uint64_t chance = (scramble(clock_ns(CLOCK_MONOTONIC)) >> 32) % PERIOD_SPREAD_NS;
    const struct perf_event_attr clock = {.type = PERF_TYPE_SOFTWARE,
                                          .size = sizeof clock,
                                          .config = PERF_COUNT_SW_TASK_CLOCK,
                                          .sample_period = PERIOD_NS - PERIOD_SPREAD_NS / 2 + chance,
                                          .disabled = 1,
                                          .exclude_kernel = 1,
                                          .exclude_hv = 1};
    const long event = system_call(SYS_perf_event_open, &clock, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (event < 0) return NULL;
    const struct f_owner_ex owner = {F_OWNER_TID, (pid_t)system_call(SYS_gettid)};
    const bool signals = system_call(SYS_fcntl, event, F_SETOWN_EX, &owner) == 0 &&
                         system_call(SYS_fcntl, event, F_SETSIG, SAMPLE_SIGNAL) == 0 &&
                         system_call(SYS_fcntl, event, F_SETFL, O_ASYNC) == 0;
    const int flags = MAP_SHARED | (old_page ? MAP_FIXED : 0);
    const long page = signals ? system_call(SYS_mmap, old_page, PAGE_BYTES, PROT_READ, flags, event, 0L) : -1;
    if (page >= 0) system_call(SYS_ioctl, event, PERF_EVENT_IOC_REFRESH, SAMPLES_OF_A_PERIOD);
    system_call(SYS_close, event);
    return page < 0 ? NULL : as_pointer((uint64_t)page);
}

static void stop_perf_clock(Sampler *sampler) {
    if (sampler->perf_page) system_call(SYS_munmap, sampler->perf_page, PAGE_BYTES);
    sampler->perf_page = NULL;
}

static void begin_next_period(Sampler *sampler) {
    sampler->periods++;
    const bool goes_on = sampler->perf_page && sampler->periods < PERF_PERIODS;
    if (!goes_on || !open_perf_clock(sampler->perf_page)) stop_perf_clock(sampler);
}

/* ---- Samples ---- */

static Usage read_usage(void) {
    struct rusage usage = {0};
    system_call(SYS_getrusage, RUSAGE_THREAD, &usage);
    return (Usage){(uint64_t)(usage.ru_minflt + usage.ru_majflt),
                   (uint64_t)usage.ru_stime.tv_sec * NS_PER_SECOND + (uint64_t)usage.ru_stime.tv_usec * NS_PER_US};
}

/* The kernel knows its own time only to a tick. */
static uint64_t fault_ns_between(Usage before, Usage after) {
    return greater(after.kernel_ns - before.kernel_ns, (after.faults - before.faults) * USUAL_FAULT_NS);
}

static uint64_t take_cpu_time(Sampler *sampler) {
    const uint64_t passed_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - sampler->signalled_ns;
    sampler->signalled_ns += passed_ns;
    return passed_ns;
}

/* perf's clock skips the kernel, so a late signal means time spent there. Page faults are the cost of the code that is
 * running; a system call is not. The timer's signal comes as a call returns, and so finds the call itself. */
static Passed account_time(Sampler *sampler, bool skips_kernel) {
    const uint64_t passed_ns = take_cpu_time(sampler);
    const Usage usage = read_usage();
    const bool faults = usage.faults != sampler->usage.faults;
    const uint64_t late_ns = passed_ns > 3 * PERIOD_NS / 2 ? passed_ns - PERIOD_NS : 0;
    const uint64_t system_ns = skips_kernel && !faults ? late_ns : 0;
    const uint64_t fault_ns = !faults ? 0 : sampler->perf_page ? late_ns : fault_ns_between(sampler->usage, usage);
    sampler->fault_ns += fault_ns;
    sampler->own_ns += passed_ns - system_ns;
    sampler->system_ns += system_ns;
    sampler->usage = usage;
    return (Passed){passed_ns, fault_ns};
}

static uint32_t take_us(uint64_t *ns) {
    const uint64_t us = lesser(*ns / NS_PER_US, UINT32_MAX);
    *ns -= us * NS_PER_US;
    return (uint32_t)us;
}

static bool has_room(const Sampler *sampler) { return sampler->written - sampler->drained < RING_SAMPLES; }

static void write_sample(Sampler *sampler, Sample sample) {
    sample.time_ns = clock_ns(CLOCK_REALTIME);
    sample.thread = sampler->thread;
    sampler->ring[sampler->written % RING_SAMPLES] = sample;
    sampler->written++;
}

static void write_own_time(Sampler *sampler, bool at_tick) {
    if (!has_room(sampler)) return;
    write_sample(sampler, (Sample){.spot = sampler->spot,
                                   .own_us = take_us(&sampler->own_ns),
                                   .fault_us = take_us(&sampler->fault_ns),
                                   .system_us = take_us(&sampler->system_ns),
                                   .at_tick = at_tick});
    sampler->spot.instructions = 0;
}

/* All threads keep the same ticks, so that their samples still show who ran together. */
static bool keeps_this_tick(void) {
    const uint64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    uint64_t stride = 1;
    while (2 * stride * tick_ns * SAMPLES_PER_AGE <= now_ns - began_ns) stride *= 2;
    return (now_ns + tick_ns / 4) / tick_ns % stride == 0;
}

bool is_sample(const siginfo_t *info) {
    return info->si_code == POLL_IN || info->si_code == POLL_HUP ||
           (info->si_code == SI_TIMER && info->si_value.sival_ptr == &samplers);
}

bool take_overflow(Sampler *sampler, const siginfo_t *info) {
    if (info->si_signo != SIGIO || info->si_code != SI_KERNEL || !sampler->perf_page) return false;
    stop_perf_clock(sampler);
    return true;
}

Passed add_sample(Sampler *sampler, const siginfo_t *info, Spot spot) {
    const bool at_tick = info->si_code == SI_TIMER;
    const Passed passed = account_time(sampler, !at_tick && spot.running != IN_PROFILER);
    if (spot.instructions) spot.instructions += sampler->spot.instructions; /* of ticks that were not kept */
    sampler->spot = spot;
    if (!at_tick || keeps_this_tick()) write_own_time(sampler, at_tick);
    if (info->si_code == POLL_HUP) begin_next_period(sampler);
    return passed;
}

void end_sample(Sampler *sampler) {
    sampler->profiler_ns += take_cpu_time(sampler);
    if (sampler->profiler_ns < PERIOD_NS || !has_room(sampler)) return;
    write_sample(sampler, (Sample){.spot.running = IN_PROFILER, .own_us = take_us(&sampler->profiler_ns)});
}

/* ---- Starting and stopping ---- */

static int start_timer(long id) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
    event.sigev_value.sival_ptr = &samplers;
    event._sigev_un._tid = (pid_t)id;
    int timer = NO_TIMER;
    if (system_call(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return NO_TIMER;
    const struct itimerspec period = {{0, TIMER_PERIOD_NS}, {0, TIMER_PERIOD_NS}};
    system_call(SYS_timer_settime, timer, 0, &period, NULL);
    return timer;
}

void start_sampler(Sampler *sampler) {
    const long id = system_call(SYS_gettid);
    sampler->thread = threads_started++;
    sampler->timer = start_timer(id);
    sampler->perf_page = soft_limit(RLIMIT_SIGPENDING) < LEAST_SIGNAL_QUEUE ? NULL : open_perf_clock(NULL);
    sampler->periods = 0;
    sampler->signalled_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    sampler->usage = read_usage();
    sampler->own_ns = 0;
    sampler->fault_ns = 0;
    sampler->system_ns = id == system_call(SYS_getpid) ? 0 : sampler->signalled_ns; /* what starting a thread took */
    sampler->spot = (Spot){.running = IN_PROFILER};
    sampler->is_running = true;
}

/* A signal that stayed pending through exec would kill a program that has no handler for it. */
static void discard_pending_samples(void) {
    const uint64_t ours = SIGNAL_BIT(SAMPLE_SIGNAL);
    siginfo_t info;
    while (system_call(SYS_rt_sigtimedwait, &ours, &info, &(struct timespec){0}, sizeof ours) > 0) {
        if (is_sample(&info)) continue;
        system_call(SYS_rt_tgsigqueueinfo, system_call(SYS_getpid), system_call(SYS_gettid), SAMPLE_SIGNAL, &info);
        return;
    }
}

/* A thread too brief to be seen is taken to be like the one before. */
void stop_sampler(Sampler *sampler) {
    if (!sampler->is_running) return;
    sampler->is_running = false;
    account_time(sampler, false);
    if (sampler->timer != NO_TIMER) system_call(SYS_timer_delete, sampler->timer);
    stop_perf_clock(sampler);
    discard_pending_samples();
    if (sampler->spot.running != IN_PROFILER) last_ended_spot = sampler->spot;
    else if (last_ended_spot.offset) sampler->spot = last_ended_spot;
    sampler->spot.instructions = 0;
    if (sampler->spot.offset) write_own_time(sampler, false);
}
