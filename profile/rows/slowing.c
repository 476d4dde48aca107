/* Bursts slow code by an amount that cannot be known, so their work is given the pace of the gaps. In the gaps our own
 * instructions remain. Code that is bound by how many it runs pays for each, and code that waits mostly pays nothing.
 * But ours may also crowd out the loads that such code overlaps, so the bound is in proportion, whatever its pace. */
#include "slowing.h"

/* As measured beside native runs by bench/profile.sh. One of our instructions usually takes this long, but no more than
 * this many of the program's own. At worst it takes the time of so many. */
static const double USUAL_ADDED_SECONDS = 0.06e-9;
static const double USUAL_ADDED_WEIGHT = 0.9;
static const double WORST_ADDED_WEIGHT = 1.5;
/* Calls and returns become jumps, which are usually quicker by about one of our instructions. Each may have been
 * quicker or slower by this much, and a sample that comes during one may find the other side of it. */
static const double CALL_MARGIN_SECONDS = 0.8e-9;
/* Whether a processor foresees the end of such a loop depends on the addresses of the branches before it, which a copy
 * cannot keep. This is the cost of a miss. */
static const double LOOP_EXIT_MARGIN_SECONDS = 5e-9;
/* Work in bursts may have had up to this many times the pace of that in the gaps, or as small a part. */
static const double PACE_MARGIN = 1.5;
/* Code that ran only in bursts is taken to be slowed so, and at worst so. Its page faults are not slowed. */
static const double USUAL_BURST_SLOWING = 3;
static const double WORST_BURST_SLOWING = 30;
static const double TRUSTED_SHARE = 0.1;
static const double CHANCE_DEVIATIONS = 2;
enum { SAMPLES_FOR_A_PACE = 4 };

typedef struct {
    double least;
    double best;
    double most;
} Bounds;

/* What is left of the gaps' time without our instructions. */
static Bounds native_share(const Work *work, double gap_cpu_seconds) {
    const double gap_share = work->at[WORK_GAP_INSTRUCTIONS] / work->at[WORK_INSTRUCTIONS];
    if (!(gap_share > 0 && gap_cpu_seconds > 0)) return (Bounds){1, 1, 1};
    const double calls = gap_share * work->at[WORK_CALLS_AND_RETURNS];
    const double loop_exits = gap_share * work->at[WORK_LONG_LOOP_EXITS];
    const double margin = (CALL_MARGIN_SECONDS * calls + LOOP_EXIT_MARGIN_SECONDS * loop_exits) / gap_cpu_seconds;
    const double added = fmax(work->at[WORK_ADDED_INSTRUCTIONS], 0);
    const double felt = fmax(added - calls, 0);
    const double instructions = work->at[WORK_GAP_INSTRUCTIONS];
    const double best =
        fmax(1 - USUAL_ADDED_SECONDS * felt / gap_cpu_seconds, 1 / (1 + USUAL_ADDED_WEIGHT * felt / instructions));
    return (Bounds){1 / (1 + WORST_ADDED_WEIGHT * added / instructions + margin), best, 1 + margin};
}

/* What the bursts' work would have taken in the gaps. */
static Bounds burst_seconds(const Work *work, Timing gaps, Timing bursts) {
    const double more_work = work->at[WORK_INSTRUCTIONS] / work->at[WORK_GAP_INSTRUCTIONS] - 1;
    if (gaps.samples < SAMPLES_FOR_A_PACE || !known(more_work)) {
        const double in_faults = bursts.seconds * fmin(known_or(bursts.fault_seconds / bursts.cpu_seconds, 0), 1);
        const double slowed = bursts.seconds - in_faults;
        return (Bounds){in_faults + slowed / WORST_BURST_SLOWING, in_faults + slowed / USUAL_BURST_SLOWING,
                        bursts.seconds};
    }
    const double at_pace = gaps.seconds * more_work;
    const double best = bursts.samples < SAMPLES_FOR_A_PACE ? at_pace : fmin(at_pace, bursts.seconds);
    return (Bounds){best / PACE_MARGIN, best, best * PACE_MARGIN};
}

static Timing timing_while(Ticks ticks, Running running) {
    const Ticks chosen = ticks_while(ticks, running);
    const Timing timing = timing_of(chosen);
    release(chosen.at);
    return timing;
}

Estimate estimate_time(Ticks ticks, const Work *work) {
    const Timing gaps = timing_while(ticks, IN_GAP);
    const Timing native = timing_while(ticks, IN_NATIVE);
    const Bounds bursts = burst_seconds(work, gaps, timing_while(ticks, IN_BURST));
    const Bounds share = native_share(work, gaps.cpu_seconds);
    const double best = native.seconds + share.best * (gaps.seconds + bursts.best);
    const double least = native.seconds + share.least * (gaps.seconds + bursts.least);
    const double most = native.seconds + share.most * (gaps.seconds + bursts.most);

    Estimate estimate = {native.seconds > gaps.seconds ? native : gaps, UNKNOWN, UNKNOWN};
    const double fault_share = known_or(estimate.timing.fault_seconds / estimate.timing.cpu_seconds, 0);
    const double threads = known_or(estimate.timing.cpu_seconds / estimate.timing.seconds, 1);
    estimate.timing.seconds = best;
    estimate.timing.cpu_seconds = best * threads;
    estimate.timing.fault_seconds = best * threads * fault_share;
    estimate.timing.samples = gaps.samples + native.samples;
    if (best <= (1 + TRUSTED_SHARE) * least && best >= (1 - TRUSTED_SHARE) * most) return estimate;
    const double chance = 1 + CHANCE_DEVIATIONS / sqrt(fmax((double)estimate.timing.samples, 1));
    estimate.least_seconds = least / chance;
    estimate.most_seconds = most * chance;
    return estimate;
}
