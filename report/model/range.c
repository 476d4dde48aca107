#include "range.h"

/* The length of the number that starts the text. The rest is its unit. */
static size_t number_length(const char *text) { return strspn(text, "0123456789.e+-"); }

static const char *ends_joined(Range range, Wording *wording, const char *joint) {
    if (!known(range.low)) return NULL;
    const char *const low = wording(range.low);
    if (!known(range.high)) return format("%s or more", low);
    const char *const high = wording(range.high);
    if (same(low, high)) return low;
    const bool one_unit = same(low + number_length(low), high + number_length(high));
    return format("%.*s%s%s", (int)(one_unit ? number_length(low) : strlen(low)), low, joint, high);
}

const char *range_text(Range range, Wording *wording) { return ends_joined(range, wording, " to "); }
const char *narrow_range_text(Range range, Wording *wording) { return ends_joined(range, wording, "-"); }
