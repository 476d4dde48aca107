/* When the cache model runs. All threads and processes of a host follow one schedule, since they share a cache:
 * a burst warms the model up and then measures, and a gap follows. The model is warm while it seldom has to guess what
 * the gap left in the caches. Bursts are measured out in instructions, and gaps in CPU time, so that bursts take a set
 * share of the run however much they slow it. Both clocks are those of the busiest thread. */
#ifndef BURSTS_H
#define BURSTS_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros is the start. */
typedef struct {
    _Atomic uint64_t instructions;
    _Atomic uint64_t ns;
    _Atomic uint64_t phase_and_end; /* in one word, so that exactly one thread moves it on */
    _Atomic uint64_t guesses;       /* in this step of the warm-up, or this measuring */
    _Atomic uint64_t gap_start;     /* these three are in instructions */
    _Atomic uint64_t warm_up_start;
    _Atomic uint64_t measuring; /* its length */
    _Atomic uint64_t weight;
    _Atomic uint64_t bursts;
    _Atomic uint64_t burst_start_ns;
    _Atomic uint64_t burst_fault_ns;
    _Atomic uint64_t measuring_end_ns; /* at the latest */
    _Atomic uint64_t all_bursts_ns;
    _Atomic uint64_t is_in_burst; /* for translated code to look at */
} Schedule;

/* How much the code that a thread is in needs a burst, which none has met at its present pace. */
typedef enum { NO_NEED, NEEDS_BURST, NEEDS_BURST_SOON, NEEDS_BURST_NOW } BurstNeed;

/* What a thread has done since it last asked. */
typedef struct {
    uint64_t instructions;
    uint64_t ns;
    uint64_t guesses;
    bool is_watched;   /* it ran those instructions with probes */
    uint64_t fault_ns; /* the part of `ns` in page faults, which a burst does not slow */
    BurstNeed need;
} Progress;

typedef struct {
    uint64_t instructions; /* the clocks */
    uint64_t ns;
    uint64_t burst; /* the number of the latest */
    bool watching;
    uint64_t weight; /* how much of the run each thing that it sees now stands for */
} Turn;

Turn current_turn(const Schedule *schedule);
Turn next_turn(Schedule *schedule, Turn last, Progress progress);

#endif
