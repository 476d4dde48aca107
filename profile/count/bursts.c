#include "bursts.h"

#include "system.h"

#include <stdatomic.h>

typedef enum { GAP, WARM_UP, MEASURING, PHASES } Phase;

/* The first gap covers the start of most programs, which is much code that runs once. */
static const uint64_t FIRST_GAP_NS = UINT64_C(30) * NS_PER_MS;
/* Samples move the clock, so a burst may seem to take less than one of them. */
static const uint64_t SHORTEST_BURST_NS = UINT64_C(2) * NS_PER_MS;
/* A warm-up that has lasted this long, and one part in so many of the run, is taken to be over. The caches fill so
 * slowly then that their traffic bounds nothing. */
static const uint64_t LONG_WARM_UP_NS = UINT64_C(50) * NS_PER_MS;
enum { PARTS_FOR_A_WARM_UP = 200 };
/* Measuring is cut short after this long, or as long as the warm-up, so that slow code has gaps too. */
static const uint64_t LONG_MEASURING_NS = UINT64_C(15) * NS_PER_MS;
/* These are in instructions. */
static const uint64_t WARM_UP_STEP = 1 << 22;
static const uint64_t SHORTEST_MEASURING = 1 << 23;
/* Bursts take one part in so many of the time: less in a long run, which has bursts enough. */
enum { FEWEST_PARTS = 16, MOST_PARTS = 40, BURSTS_FOR_EACH_MORE_PART = 4 };
/* Code that needs a burst ends a gap, until they have taken this long and one part in so many more. */
static const struct {
    uint64_t ns;
    uint64_t parts;
} ALLOWANCES[] = {[NEEDS_BURST] = {UINT64_C(30) * NS_PER_MS, 20},
                  [NEEDS_BURST_SOON] = {UINT64_C(200) * NS_PER_MS, 14},
                  [NEEDS_BURST_NOW] = {UINT64_C(200) * NS_PER_MS, 3}};
enum { SHORTEST_GAP = 4 /* bursts */ };
/* The most guesses that may be ignored. Each is a sampled line, so this is a byte in about 300 instructions. */
enum { INSTRUCTIONS_FOR_EACH_GUESS = 1 << 19 };
/* What is seen outside measuring counts only for code that is never measured. */
enum { SLIGHT_WEIGHT = 1, FULL_WEIGHT = 256 };

static Phase phase_of(uint64_t phase_and_end) { return (Phase)(phase_and_end % PHASES); }

static uint64_t end_of(uint64_t phase_and_end) { return phase_and_end ? phase_and_end / PHASES : FIRST_GAP_NS; }

static uint64_t until(Phase phase, uint64_t end) { return end * PHASES + phase; }

/* The gap lasts until all bursts so far have only their share of the time. It is then made from half to one and a half
 * times as long, so that bursts do not keep step with the program's own period. */
static uint64_t begin_gap(Schedule *schedule, Turn now) {
    schedule->is_in_burst = false;
    schedule->gap_start = now.instructions;
    const uint64_t burst_ns = now.ns - schedule->burst_start_ns;
    schedule->all_bursts_ns += greater(burst_ns - lesser(schedule->burst_fault_ns, burst_ns), SHORTEST_BURST_NS);
    const uint64_t parts = lesser(FEWEST_PARTS + schedule->bursts / BURSTS_FOR_EACH_MORE_PART, MOST_PARTS);
    const uint64_t owed_ns = greater(parts * schedule->all_bursts_ns, now.ns) - now.ns;
    const uint64_t mean = greater(owed_ns, SHORTEST_GAP * schedule->all_bursts_ns / schedule->bursts);
    return until(GAP, now.ns + mean / 2 + (scramble(schedule->bursts) >> 24) % (mean + 1));
}

static uint64_t begin_warm_up(Schedule *schedule, Turn now) {
    schedule->is_in_burst = true;
    schedule->bursts++;
    schedule->burst_start_ns = now.ns;
    schedule->burst_fault_ns = 0;
    schedule->warm_up_start = now.instructions;
    return until(WARM_UP, now.instructions + WARM_UP_STEP);
}

static uint64_t begin_measuring(Schedule *schedule, Turn now) {
    const uint64_t length = greater(now.instructions - schedule->warm_up_start, SHORTEST_MEASURING);
    schedule->measuring = length;
    schedule->measuring_end_ns = now.ns + greater(now.ns - schedule->burst_start_ns, LONG_MEASURING_NS);
    schedule->weight = FULL_WEIGHT * (now.instructions + length - schedule->gap_start) / length;
    return until(MEASURING, now.instructions + length);
}

static bool is_cold(const Schedule *schedule, Phase phase, Turn now) {
    if (now.ns - schedule->burst_start_ns >= LONG_WARM_UP_NS + now.ns / PARTS_FOR_A_WARM_UP) return false;
    const uint64_t length = phase == MEASURING ? schedule->measuring : WARM_UP_STEP;
    return phase != GAP && schedule->guesses > length / INSTRUCTIONS_FOR_EACH_GUESS;
}

/* Measuring goes back to warming up if the program turns to data that this burst has not seen. */
static uint64_t following(Schedule *schedule, Phase phase, Turn now) {
    const bool cold = is_cold(schedule, phase, now);
    schedule->guesses = 0;
    if (cold) return until(WARM_UP, now.instructions + WARM_UP_STEP);
    switch (phase) {
    case GAP: return begin_warm_up(schedule, now);
    case WARM_UP: return begin_measuring(schedule, now);
    default: return begin_gap(schedule, now);
    }
}

Turn current_turn(const Schedule *schedule) {
    const Phase phase = phase_of(schedule->phase_and_end);
    return (Turn){.instructions = schedule->instructions,
                  .ns = schedule->ns,
                  .burst = schedule->bursts,
                  .watching = phase != GAP,
                  .weight = phase == MEASURING ? schedule->weight : SLIGHT_WEIGHT};
}

/* Moves a clock up to `time`, if it is not there yet, and returns it. */
static uint64_t advance(_Atomic uint64_t *clock, uint64_t time) {
    uint64_t seen = *clock;
    while (seen < time && !atomic_compare_exchange_weak(clock, &seen, time)) continue;
    return greater(seen, time);
}

static bool is_over(const Schedule *schedule, uint64_t phase_and_end, Turn now, BurstNeed need) {
    const Phase phase = phase_of(phase_and_end);
    if (phase == MEASURING && now.ns >= schedule->measuring_end_ns) return true;
    if (phase != GAP) return now.instructions >= end_of(phase_and_end) || is_cold(schedule, phase, now);
    const bool can_afford =
        need != NO_NEED && schedule->all_bursts_ns < ALLOWANCES[need].ns + now.ns / ALLOWANCES[need].parts;
    return now.ns >= end_of(phase_and_end) || can_afford;
}

Turn next_turn(Schedule *schedule, Turn last, Progress progress) {
    uint64_t seen = schedule->phase_and_end;
    const Phase phase = phase_of(seen);
    const bool is_late = phase != GAP && !progress.is_watched; /* for a burst, which must not pass it by */
    const Turn now = {.instructions =
                          advance(&schedule->instructions, last.instructions + (is_late ? 0 : progress.instructions)),
                      .ns = advance(&schedule->ns, last.ns + progress.ns)};
    if (progress.guesses) schedule->guesses += progress.guesses;
    if (progress.fault_ns && now.ns == last.ns + progress.ns) schedule->burst_fault_ns += progress.fault_ns;
    /* The thread that wins prolongs the phase while it works out the next. If it is killed then, another takes over. */
    const uint64_t prolonged = until(phase, (phase == GAP ? now.ns : now.instructions) + WARM_UP_STEP);
    if (is_over(schedule, seen, now, progress.need) &&
        atomic_compare_exchange_strong(&schedule->phase_and_end, &seen, prolonged))
        schedule->phase_and_end = following(schedule, phase, now);
    return current_turn(schedule);
}
