#include "times.h"

static const char *fault_in_range(Range range, double seconds) {
    if (known(range.low) != known(range.high)) return "the range of its time needs both its least and its most";
    if (range.low > range.high)
        return format("the range of its time, %g to %g s, is upside down", range.low, range.high);
    if (seconds < range.low || seconds > range.high)
        return format("its time, %g s, is outside its range, %g to %g s", seconds, range.low, range.high);
    return NULL;
}

static const char *fault_in_large_calls(const Counted *counted, double seconds) {
    if (known(counted->large_share) != known(counted->large_seconds))
        return "large_share and large_seconds must be given together";
    if (counted->large_share > 1) return format("large_share, %g, is more than 1", counted->large_share);
    if (counted->large_seconds > seconds)
        return format("large_seconds, %g, is more than its time, %g s", counted->large_seconds, seconds);
    return NULL;
}

const char *fault_in_times(const Point *point) {
    return text_or(fault_in_range(point->seconds_range, point->seconds),
                   fault_in_large_calls(&point->counted, point->seconds));
}
