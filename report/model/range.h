/* The least and the most that a figure may be. An exact figure is a range whose ends are equal. */
#ifndef MODEL_RANGE_H
#define MODEL_RANGE_H

#include "../base/base.h"

typedef struct {
    double low;
    double high;
} Range;
static const Range NO_RANGE = {UNKNOWN, UNKNOWN};

static inline Range exactly(double value) { return (Range){value, value}; }
static inline Range between_ends(double a, double b) { return (Range){fmin(a, b), fmax(a, b)}; }
static inline bool is_wide(Range range) { return range.low < range.high; }
static inline Range quotient(Range over, Range under) { return (Range){over.low / under.high, over.high / under.low}; }
/* Of a range of ratios, the one that claims least: the nearest to 1. */
static inline double surest_ratio(Range ratios) {
    return ratios.low > 1 ? ratios.low : ratios.high >= 1 ? 1 : ratios.high;
}

typedef const char *Wording(double value);
/* "40 to 80%", or "40%" where the ends read the same. NULL if it is not known. */
const char *range_text(Range range, Wording *wording);
/* "40-80%". */
const char *narrow_range_text(Range range, Wording *wording);

#endif
