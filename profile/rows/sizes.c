#include "sizes.h"

/* Two sizes differ by at least these factors: in DRAM bytes for each byte of L1, and in pace. */
static const double TRAFFIC_CONTRAST = 4;
static const double PACE_CONTRAST = 2.5;
/* This part of the time is left out at each end of the paces, as chance. */
static const double OUTLYING_SHARE = 0.04;
/* A stretch within this factor of the slowest pace is all in large calls. */
static const double SLOW_MARGIN = 1.5;
/* So many of the row's samples must follow another of its own. They do not if it takes quick turns with other code, and
 * then they give no pace. */
static const double LEAST_UNBROKEN = 0.7;
/* Something else was slow unless the large calls take this much from DRAM, and bursts have met them about as much as
 * their work or their time deserves: within this factor in the odds. */
static const double LEAST_DRAM_BYTES_PER_SECOND = 1e9;
static const double ODDS_MARGIN = 20;
/* A shorter one is joined to the next. */
static const double SHORTEST_SECONDS = 0.0004;
enum { FEWEST_STRETCHES = 20 };

/* One sample, or a few short ones. */
typedef struct {
    double seconds;
    double instructions;
    bool is_broken; /* a sample before it was elsewhere, so it has the instructions of more than its own time */
} Stretch;
typedef LIST(Stretch) Stretches;

static double pace_of(Stretch stretch) { return stretch.seconds / stretch.instructions; }

static void add_stretch(Stretch *sum, Stretch stretch) {
    sum->seconds += stretch.seconds;
    sum->instructions += stretch.instructions;
    sum->is_broken |= stretch.is_broken;
}

/* Empty if the samples give no pace. */
static Stretches stretches_in(Ticks ticks) {
    Stretches stretches = {0};
    Stretch open = {0};
    double unbroken = 0;
    FOR_EACH(const Tick, tick, ticks) {
        const bool goes_on = tick > ticks.at && tick[-1].number + 1 == tick->number;
        unbroken += goes_on;
        if (tick->running != IN_GAP || tick->instructions == 0 || tick->fault_seconds > 0) continue;
        add_stretch(&open, (Stretch){tick->cpu_seconds, tick->instructions, !goes_on});
        if (open.seconds < SHORTEST_SECONDS) continue;
        APPEND(stretches, open);
        open = (Stretch){0};
    }
    if (unbroken < LEAST_UNBROKEN * (double)ticks.count) stretches.count = 0;
    return stretches;
}

static int compare_paces(const void *first, const void *second) {
    const double a = pace_of(*(const Stretch *)first);
    const double b = pace_of(*(const Stretch *)second);
    return (a > b) - (a < b);
}

/* The pace that this much of the time is quicker than. */
static double pace_after(Stretches sorted, double seconds) {
    const Stretch *stretch = sorted.at;
    while ((seconds -= stretch->seconds) > 0 && stretch + 1 < sorted.at + sorted.count) stretch++;
    return pace_of(*stretch);
}

/* How many of a stretch and its two neighbours are slow. */
static int slow_around(Stretches stretches, size_t i, double least_slow_pace) {
    int count = pace_of(stretches.at[i]) >= least_slow_pace;
    count += pace_of(stretches.at[i ? i - 1 : i]) >= least_slow_pace;
    return count + (pace_of(stretches.at[i + 1 < stretches.count ? i + 1 : i]) >= least_slow_pace);
}

/* The stretches at the start and the end of a large call hold both sizes, in the parts that their pace shows. Where
 * hardly any are of one size alone, the quickest or the slowest stand for it. */
static LargeShare share_by_pace(Stretches stretches, Stretch all, double quickest_pace, double slowest_pace) {
    enum { QUICK = 0, SLOW = 3 };
    Stretch sums[SLOW + 1] = {0};
    for (size_t i = 0; i < stretches.count; i++)
        add_stretch(&sums[slow_around(stretches, i, slowest_pace / SLOW_MARGIN)], stretches.at[i]);
    const double quick = sums[QUICK].seconds > OUTLYING_SHARE * all.seconds ? pace_of(sums[QUICK]) : quickest_pace;
    const double slow = sums[SLOW].seconds > OUTLYING_SHARE * all.seconds ? pace_of(sums[SLOW]) : slowest_pace;
    const double work = fmin(fmax((pace_of(all) - quick) / (slow - quick), 0), 1);
    return (LargeShare){work, fmin(work * slow / pace_of(all), 1)};
}

static bool has_two_kinds_of_traffic(const Work *work) {
    const double *const all = &work->at[WORK_TRAFFIC + TRAFFIC_BYTES];
    const double *const large = &work->at[WORK_IN_DRAM + TRAFFIC_BYTES];
    const double small_rate = (all[COUNT_DRAM] - large[COUNT_DRAM]) / (all[COUNT_L1] - large[COUNT_L1]);
    return large[COUNT_L1] < all[COUNT_L1] && large[COUNT_DRAM] / large[COUNT_L1] > TRAFFIC_CONTRAST * small_rate;
}

static double seen_large_share(const Work *work) {
    return work->at[WORK_IN_DRAM + TRAFFIC_BYTES + COUNT_L1] / work->at[WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L1];
}

static double odds(double share) { return share / (1 - share); }

static bool is_explained_by_dram(LargeShare share, const Work *work, double cpu_seconds) {
    const double seen = seen_large_share(work);
    const double dram_bytes = work->at[WORK_IN_DRAM + TRAFFIC_BYTES + COUNT_DRAM] * share.work / seen;
    return dram_bytes >= LEAST_DRAM_BYTES_PER_SECOND * share.time * cpu_seconds &&
           odds(seen) <= ODDS_MARGIN * odds(share.time) && odds(share.work) <= ODDS_MARGIN * odds(seen);
}

LargeShare find_large_calls(Ticks ticks, const Work *work) {
    LargeShare share = {UNKNOWN, UNKNOWN};
    if (!has_two_kinds_of_traffic(work)) return share;
    const Stretches stretches = stretches_in(ticks);
    Stretch all = {0};
    Stretch unbroken = {0};
    Stretches sorted = {0};
    FOR_EACH(const Stretch, stretch, stretches) {
        add_stretch(&all, *stretch);
        if (stretch->is_broken) continue;
        add_stretch(&unbroken, *stretch);
        APPEND(sorted, *stretch);
    }
    if (sorted.count >= FEWEST_STRETCHES) {
        qsort(sorted.at, sorted.count, sizeof(Stretch), compare_paces);
        const double quickest = pace_after(sorted, OUTLYING_SHARE * unbroken.seconds);
        const double slowest = pace_after(sorted, (1 - OUTLYING_SHARE) * unbroken.seconds);
        if (slowest >= PACE_CONTRAST * quickest) share = share_by_pace(stretches, all, quickest, slowest);
    }
    if (!is_explained_by_dram(share, work, cpu_seconds_in(ticks))) share = (LargeShare){UNKNOWN, UNKNOWN};
    release(stretches.at);
    release(sorted.at);
    return share;
}

void weigh_sizes(Work *work, double large_share) {
    double *const all = &work->at[WORK_TRAFFIC];
    double *const large = &work->at[WORK_IN_DRAM];
    const double seen_share = seen_large_share(work);
    for (size_t i = 0; i < TRAFFIC_FIELDS; i++) {
        const double small = (all[i] - large[i]) * (1 - large_share) / (1 - seen_share);
        large[i] *= large_share / seen_share;
        all[i] = small + large[i];
    }
}
