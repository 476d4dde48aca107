#include "point.h"

const char *const COUNTED_LEVEL_NAMES[COUNTED_LEVELS] = {"L1", "L2", "L3", "DRAM"};

static const Counted NOT_COUNTED = {
    .fma_flops = UNKNOWN,
    .division_flops = UNKNOWN,
    .bytes = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
    .written_bytes = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
    .gather_bytes = UNKNOWN,
    .line_use = UNKNOWN,
    .fault_share = UNKNOWN,
    .samples = UNKNOWN,
    .large_share = UNKNOWN,
    .large_seconds = UNKNOWN,
};

Point new_point(const char *name, const char *source) {
    return (Point){
        .name = name,
        .source = source,
        .flops = UNKNOWN,
        .bytes = UNKNOWN,
        .seconds = UNKNOWN,
        .seconds_range = NO_RANGE,
        .gflops = UNKNOWN,
        .gb_per_s_reached = UNKNOWN,
        .flop_per_byte = UNKNOWN,
        .least_flop_per_byte = UNKNOWN,
        .time_share = UNKNOWN,
        .planned_speedup = UNKNOWN,
        .units = UNKNOWN,
        .counted = NOT_COUNTED,
        .peak_gflops = UNKNOWN,
        .gb_per_s = UNKNOWN,
        .ridge = UNKNOWN,
        .roof_gflops = UNKNOWN,
        .share = UNKNOWN,
        .most_gain = UNKNOWN,
        .best_seconds = UNKNOWN,
        .seconds_to_save = UNKNOWN,
        .program_speedup = UNKNOWN,
        .planned_program_speedup = UNKNOWN,
        .units_per_second = UNKNOWN,
        .best_units_per_second = UNKNOWN,
        .series_gain = UNKNOWN,
    };
}

double flop_per_byte_at(const Point *point, size_t level) {
    const double bytes = point->counted.bytes[level];
    return bytes > 0 ? point->flops / bytes : UNKNOWN;
}

bool is_slight(const Point *point) {
    const double least_share = 0.01;
    const double least_intensity = 0.001;
    return point->counted.profile && (point->time_share < least_share || point->flop_per_byte < least_intensity);
}

/* Tuning can remove operations, so time counts before the rate of FLOP. */
Range gain_over(const Point *point, const Point *earlier) {
    const Range gains[] = {
        exactly(point->units_per_second / earlier->units_per_second),
        quotient(RANGE_OF(earlier, seconds), RANGE_OF(point, seconds)),
        exactly(point->gflops / earlier->gflops),
        exactly(point->gb_per_s_reached / earlier->gb_per_s_reached),
    };
    if (point->counted.withheld || earlier->counted.withheld) return NO_RANGE;
    for (size_t i = 0; i < COUNT(gains); i++)
        if (known(gains[i].low) && gains[i].high > 0) return gains[i];
    return NO_RANGE;
}

const char *duration(double seconds) {
    static const struct {
        const char *unit;
        double seconds;
    } SCALES[] = {{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
    if (!known(seconds)) return "unknown";
    size_t i = 0;
    while (seconds > 0 && seconds < SCALES[i].seconds && i + 1 < COUNT(SCALES)) i++;
    return format("%s %s", figure(seconds / SCALES[i].seconds), SCALES[i].unit);
}

void add_caveat(Point *point, const char *sentence) {
    if (!point->caveat || !strstr(point->caveat, sentence)) point->caveat = joined(point->caveat, " ", sentence);
}
