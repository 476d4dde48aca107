/* A function's wall time is that of the thread that spent longest in it, stretch by stretch. That is too short if its
 * threads took turns, so it is never less than their CPU time shared among the threads that were at work then. */
#include "seconds.h"

/* A stretch ends when one thread has this many samples in it: enough to tell an imbalance of a quarter from chance. */
enum { STRETCH_SAMPLES = 128 };
static const double CHANCE_DEVIATIONS = 3;
/* The samples of one tick of the kernel come within this part of its period. */
static const double TICK_SPREAD = 0.6;
/* Two clocks take samples, so one may follow another at once. It counts as a sample if it stands for this long. */
static const double SHORTEST_SAMPLE_SECONDS = 0.0003;

/* ---- How many threads were working ---- */

static int compare_doubles(double a, double b) { return (a > b) - (a < b); }

static int compare_hosts_and_times(const void *first, const void *second) {
    const Tick *const a = *(const Tick *const *)first;
    const Tick *const b = *(const Tick *const *)second;
    return a->host != b->host ? a->host - b->host : compare_doubles(a->time, b->time);
}

/* The kernel's tick comes to all CPUs of a host at once, and samples each thread that is running then. Other hosts are
 * taken to be as busy. */
void count_working(Ticks all, double tick_seconds, int hosts) {
    LIST(Tick *) order = {0};
    FOR_EACH(Tick, tick, all)
        if (tick->at_tick) APPEND(order, tick);
    if (order.count) qsort(order.at, order.count, sizeof(Tick *), compare_hosts_and_times);
    for (size_t first = 0, end = 0; first < order.count; first = end) {
        const Tick *const start = order.at[first];
        int working = 0;
        for (; end < order.count && order.at[end]->host == start->host; end++) {
            if (end > first && order.at[end]->time - start->time > TICK_SPREAD * tick_seconds) break;
            working += !order.at[end]->is_idle;
        }
        for (size_t i = first; i < end; i++) order.at[i]->working = hosts * (working + order.at[i]->is_idle);
    }
    release(order.at);
    FOR_EACH(Tick, tick, all) {
        tick->number = (size_t)(tick - all.at);
        if (!tick->at_tick) tick->working = tick > all.at && tick[-1].thread == tick->thread ? tick[-1].working : hosts;
    }
}

/* ---- One function ---- */

typedef struct {
    size_t thread;
    size_t samples;
    size_t visits; /* unbroken runs of them */
    double cpu_seconds;
} Share;
typedef LIST(Share) Shares;

static Share *share_of(Shares *shares, size_t thread) {
    FOR_EACH(Share, share, *shares)
        if (share->thread == thread) return share;
    return APPEND(*shares, (Share){.thread = thread});
}

/* The largest of many noisy figures is too large, so this is the mean of those that cannot be told from it. Chance
 * adds or drops about a sample at each visit. */
static double longest_share(Shares shares) {
    Share longest = {0};
    size_t visits = 0;
    FOR_EACH(const Share, share, shares) {
        if (share->cpu_seconds >= longest.cpu_seconds) longest = *share;
        if (share->visits > visits) visits = share->visits;
    }
    const double least = longest.cpu_seconds * (1 - CHANCE_DEVIATIONS * sqrt((double)visits) / (double)longest.samples);
    double sum = 0;
    double count = 0;
    FOR_EACH(const Share, share, shares) {
        if (share->cpu_seconds < least) continue;
        sum += share->cpu_seconds;
        count++;
    }
    return sum / count;
}

typedef struct {
    const Tick *tick;
    bool starts_visit; /* its thread's last sample was elsewhere */
} Step;
typedef LIST(Step) Steps;

static int compare_times(const void *a, const void *b) {
    return compare_doubles(((const Step *)a)->tick->time, ((const Step *)b)->tick->time);
}

static Steps in_order_of_time(Ticks ticks) {
    Steps steps = {0};
    FOR_EACH(const Tick, tick, ticks) {
        const bool goes_on = tick > ticks.at && tick[-1].thread == tick->thread && tick[-1].number + 1 == tick->number;
        APPEND(steps, (Step){tick, !goes_on});
    }
    if (steps.count) qsort(steps.at, steps.count, sizeof(Step), compare_times);
    return steps;
}

/* One stretch of a function's samples. */
typedef struct {
    Shares shares;
    double cpu_seconds;
    double kernel_ticks;
    double wall_shares; /* at each of those, one part in as many as were working */
} Stretch;

static double wall_seconds_of(const Stretch *stretch) {
    const double shared = known_or(stretch->cpu_seconds * stretch->wall_shares / stretch->kernel_ticks, 0);
    return fmax(longest_share(stretch->shares), shared);
}

Timing timing_of(Ticks ticks) {
    Timing timing = {.cpu_seconds = cpu_seconds_in(ticks), .fault_seconds = fault_seconds_in(ticks), .threads = 1};
    if (!(timing.cpu_seconds > 0)) return timing;
    const Steps steps = in_order_of_time(ticks);
    Stretch stretch = {0};
    FOR_EACH(const Step, step, steps) {
        const Tick *const tick = step->tick;
        Share *const share = share_of(&stretch.shares, tick->thread);
        timing.samples += tick->cpu_seconds >= SHORTEST_SAMPLE_SECONDS;
        share->samples++;
        share->visits += step->starts_visit;
        share->cpu_seconds += tick->cpu_seconds;
        stretch.cpu_seconds += tick->cpu_seconds;
        stretch.kernel_ticks += tick->at_tick;
        stretch.wall_shares += tick->at_tick ? 1.0 / tick->working : 0;
        if (share->samples < STRETCH_SAMPLES && step < steps.at + steps.count - 1) continue;
        timing.seconds += wall_seconds_of(&stretch);
        stretch = (Stretch){.shares.at = stretch.shares.at};
    }
    release(steps.at);
    release(stretch.shares.at);
    /* Threads that are out of balance still ran, so less than a half rounds up. */
    const double least_of_a_thread = 0.25;
    timing.threads = (int)ceil(timing.cpu_seconds / timing.seconds - least_of_a_thread);
    return timing;
}
