#include "calls.h"

bool has_two_sizes(const Point *point) {
    return point->counted.large_seconds > 0 && point->counted.large_seconds < point->seconds;
}

static double part_of(double whole, double large, CallSize size) { return size == LARGE_CALLS ? large : whole - large; }

/* What the large calls move at DRAM also passes through L3 and L2. */
static void divide_traffic(double bytes[COUNTED_LEVELS], double large_share, CallSize size) {
    const double at_dram = bytes[COUNTED_LEVELS - 1];
    for (size_t level = 0; level < COUNTED_LEVELS; level++)
        bytes[level] = part_of(bytes[level], level ? fmin(bytes[level], at_dram) : large_share * bytes[level], size);
}

Point calls_of_size(const Point *whole, CallSize size) {
    const double of_work = part_of(1, whole->counted.large_share, size);
    const double of_time = part_of(1, whole->counted.large_seconds / whole->seconds, size);
    Point part = *whole;
    part.seconds *= of_time;
    part.seconds_range.low *= of_time;
    part.seconds_range.high *= of_time;
    part.time_share *= of_time;
    part.flops *= of_work;

    Counted *const counted = &part.counted;
    counted->fma_flops *= of_work;
    counted->division_flops *= of_work;
    counted->gather_bytes *= of_work;
    divide_traffic(counted->bytes, counted->large_share, size);
    divide_traffic(counted->written_bytes, counted->large_share, size);
    counted->work = (Works){0};
    FOR_EACH(const Work, work, whole->counted.work)
        if (of_work > 0) APPEND(counted->work, (Work){work->type, work->bits, work->operations * of_work});
    return part;
}
