/* Before and after: the first profile against the last, matched by name. */
#include "writers.h"

enum { TICKET_CHANGES = 5, PAGE_CHANGES = 30 };

typedef struct {
    const Profile *profile;
    Points points; /* of its machine, so with other profiles' among them */
} Side;

typedef struct {
    const Point *before; /* NULL if it is new */
    const Point *after;  /* NULL if it is gone */
} Change;
typedef LIST(Change) Changes;

static const Point *namesake(const Side *side, const Point *point) {
    FOR_EACH(const Point, other, side->points)
        if (other->counted.profile == side->profile && same(other->name, point->name)) return other;
    return NULL;
}

static double seconds_of(const Point *point) { return point ? known_or(point->seconds, 0) : 0; }

static int longest_first(const void *a, const void *b) {
    const Change *const x = a;
    const Change *const y = b;
    const double first = fmax(seconds_of(x->before), seconds_of(x->after));
    const double second = fmax(seconds_of(y->before), seconds_of(y->after));
    return (first < second) - (first > second);
}

static Changes find_changes(const Side *before, const Side *after) {
    Changes changes = {0};
    FOR_EACH(const Point, point, before->points)
        if (point->counted.profile == before->profile) APPEND(changes, (Change){point, namesake(after, point)});
    FOR_EACH(const Point, point, after->points)
        if (point->counted.profile == after->profile && !namesake(before, point))
            APPEND(changes, (Change){NULL, point});
    if (changes.count) qsort(changes.at, changes.count, sizeof(Change), longest_first);
    return changes;
}

static void add_change(Table *table, const Change *change, const Document *document) {
    const bool plain = document->plain;
    const Point absent = new_point(NULL, NULL);
    const Point *const before = change->before ? change->before : &absent;
    const Point *const after = change->after ? change->after : &absent;
    ADD_CELLS(table, name_cell(document, change->after ? after : before),
              change->before ? range_cell(document, RANGE_OF(before, seconds), duration) : "new",
              change->after ? range_cell(document, RANGE_OF(after, seconds), duration) : "gone",
              range_cell(document, gain_over(after, before), gain_cell),
              plain ? NULL : range_text(RANGE_OF(before, gflops), figure),
              plain ? NULL : range_text(RANGE_OF(after, gflops), figure),
              range_cell(document, RANGE_OF(before, share), percent),
              range_cell(document, RANGE_OF(after, share), percent));
}

static Range whole_time(const Profile *profile) {
    return is_wide(profile->seconds_range) ? profile->seconds_range : exactly(profile->seconds);
}

static void add_whole_program(Table *table, Range before, Range after, const Document *document) {
    ADD_CELLS(table, "the whole program", range_cell(document, before, duration), range_cell(document, after, duration),
              range_cell(document, quotient(before, after), gain_cell), NULL, NULL, NULL, NULL);
}

void put_profile_changes(Document *document, Machines machines) {
    Side before = {0};
    Side after = {0};
    FOR_EACH(const Machine, machine, machines)
        FOR_EACH(const Profile *, profile, machine->profiles) {
            after = (Side){*profile, machine->points};
            if (!before.profile) before = after;
        }
    if (before.profile == after.profile) return;
    const Changes changes = find_changes(&before, &after);
    const size_t most = document->plain ? TICKET_CHANGES : PAGE_CHANGES;
    Table table = {"lrrrrrrr", {0}};
    ADD_CELLS(&table, "Code", "Before", "After", "Gain", "GFLOP/s before", "GFLOP/s after", "Share before", "after");
    add_whole_program(&table, whole_time(before.profile), whole_time(after.profile), document);
    for (size_t i = 0; i < changes.count && i < most; i++) add_change(&table, &changes.at[i], document);
    put_heading(document, 2, "Before and after");
    put_table(document, &table);
    Strings caveats = {0};
    FOR_EACH(const char *, caveat, before.profile->caveats) APPEND(caveats, format("Before: %s", *caveat));
    put_list(document, caveats);
}
