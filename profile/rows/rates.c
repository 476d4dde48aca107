#include "rates.h"

enum { LEAST_SAMPLES = 20 };
/* The model's traffic is scaled up to the whole only if it met this much of the code that it should have. */
static const double LEAST_MET = 0.1;

static Work whole_work(const Row *row, LargeShare large) {
    Work work = row->work;
    if (known(large.work)) weigh_sizes(&work, large.work);
    const double probed = work.at[WORK_PROBED_BYTES];
    const double met = work.at[WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L1];
    if (met < LEAST_MET * probed) forget(&work, WORK_MODELLED);
    for (size_t i = WORK_MODELLED; i < WORK_FIELDS && met < probed; i++) work.at[i] *= probed / met;
    return work;
}

static const Row *function_of(const Row *row) { return row->function ? row->function : row; }

bool ran_natively(const Row *row) {
    FOR_EACH(const Tick, tick, row->ticks[COUNTED_RUN])
        if (tick->running == IN_NATIVE) return true;
    return false;
}

static const char *why_uncounted(const Row *row) {
    if (ran_natively(function_of(row))) return "it ran natively, and was not counted";
    if (row->has_unknown) return "it has an instruction that the profiler does not know";
    return row->work.at[WORK_EXECUTIONS] > 0 ? NULL : "the counted run never came to it";
}

Result result_of(const Row *row, RunKind timed_run) {
    Result result = {.row = row,
                     .name = row->name,
                     .counted_time = estimate_time(row->ticks[COUNTED_RUN], &row->work),
                     .large = find_large_calls(row->ticks[COUNTED_RUN], &row->work),
                     .withheld = why_uncounted(row)};
    result.work = whole_work(row, result.large);
    result.time = result.counted_time;
    if (timed_run == NATIVE_RUN) result.time = (Estimate){timing_of(row->ticks[NATIVE_RUN]), UNKNOWN, UNKNOWN};
    if (result.withheld) {
        forget(&result.work, 0);
        result.large = (LargeShare){UNKNOWN, UNKNOWN};
    } else if (function_of(row)->misses_time[timed_run]) {
        result.withheld = "some of its threads could not be timed";
    } else if (result.time.timing.samples < LEAST_SAMPLES) {
        result.withheld = "too few samples to time it";
    }
    return result;
}
