#include "steps.h"

typedef LIST(Point *) Order;

static int by_series(const void *a, const void *b) {
    const Point *const x = *(Point *const *)a;
    const Point *const y = *(Point *const *)b;
    const int order = strcmp(x->series, y->series);
    return order ? order : (x > y) - (x < y);
}

/* The points that are in a series: each series together, and in its own order. */
static Order in_series(Points points) {
    Order order = {0};
    FOR_EACH(Point, point, points)
        if (point->series) APPEND(order, point);
    if (order.count) qsort(order.at, order.count, sizeof *order.at, by_series);
    return order;
}

static const Profile *last_profile(Points points) {
    const Profile *last = NULL;
    FOR_EACH(const Point, point, points)
        if (point->counted.profile) last = point->counted.profile;
    return last;
}

void link_steps(Points points) {
    const Profile *const last = last_profile(points);
    bool several = false;
    FOR_EACH(Point, point, points) {
        point->superseded = point->counted.profile && point->counted.profile != last;
        several |= point->superseded;
    }
    FOR_EACH(Point, point, points)
        if (several && point->counted.profile) point->series = point->name;

    const Order order = in_series(points);
    for (size_t i = 1; i < order.count; i++) {
        Point *const before = order.at[i - 1];
        Point *const step = order.at[i];
        const bool namesakes = step->counted.profile && step->counted.profile == before->counted.profile;
        if (!same(before->series, step->series) || namesakes) continue;
        before->superseded = true;
        step->series_gain = surest_ratio(gain_over(step, before));
    }
}

/* By what is sure to be saved. Points with seconds come first, then those with only a share of the program's time. */
static int by_saving(const void *a, const void *b) {
    const Point *const x = *(Point *const *)a;
    const Point *const y = *(Point *const *)b;
    const double keys[][2] = {
        {known_or(fastest(x)->seconds_to_save, -1), known_or(fastest(y)->seconds_to_save, -1)},
        {known_or(x->seconds_to_save, -1), known_or(y->seconds_to_save, -1)},
        {known_or(x->seconds, -1), known_or(y->seconds, -1)},
        {known_or(x->program_speedup, -1), known_or(y->program_speedup, -1)},
    };
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? 1 : -1;
    return (x > y) - (x < y);
}

void rank_points(Points points) {
    Order timed = {0};
    FOR_EACH(Point, point, points)
        if (!point->superseded && (known(point->seconds) || known(point->program_speedup))) APPEND(timed, point);
    if (timed.count) qsort(timed.at, timed.count, sizeof *timed.at, by_saving);
    for (size_t i = 0; i < timed.count; i++) timed.at[i]->rank = (int)i + 1;

    const Order steps = in_series(points);
    for (size_t i = steps.count; i > 1; i--) {
        Point *const before = steps.at[i - 2];
        const Point *const step = steps.at[i - 1];
        if (before->superseded && same(before->series, step->series)) before->rank = step->rank;
    }
}
