#include "gains.h"

double amdahl(double time_share, double speedup) { return 1 / (1 - time_share + time_share / speedup); }

/* The same work under the same roof, in another time. The rest of the program takes as long as before. */
static Point *taking(const Point *point, double seconds) {
    const double stretch = seconds / point->seconds;
    Point *const other = allocate(sizeof *other);
    *other = *point;
    other->seconds = seconds;
    other->gflops /= stretch;
    other->gb_per_s_reached /= stretch;
    other->share /= stretch;
    other->time_share = point->time_share * stretch / (1 - point->time_share + point->time_share * stretch);
    return other;
}

static void find_gain(Point *point) {
    point->most_gain = fmax(1 / point->share, 1);
    point->seconds_to_save = point->seconds - point->seconds / point->most_gain;
    point->program_speedup = amdahl(point->time_share, point->most_gain);
}

void find_gains(Point *point) {
    if (is_wide(point->seconds_range) && known(point->seconds)) {
        Point *const ends[] = {taking(point, point->seconds_range.low), taking(point, point->seconds_range.high)};
        for (size_t i = 0; i < COUNT(ends) && ends[1]->share <= ABOVE_SHARE; i++) find_gain(ends[i]);
        point->fastest = ends[0];
        point->slowest = ends[1];
    }
    if (slowest(point)->share <= ABOVE_SHARE) find_gain(point);
}
