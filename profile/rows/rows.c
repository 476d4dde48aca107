#include "rows.h"

#include <search.h>

void add_work(Work *sum, const Work *work) {
    for (size_t i = 0; i < WORK_FIELDS; i++) sum->at[i] += work->at[i];
}

void forget(Work *work, size_t from) {
    for (size_t i = from; i < WORK_FIELDS; i++) work->at[i] = UNKNOWN;
}

double flop_in(const Work *work) {
    double flop = 0;
    for (size_t i = WORK_FLOP; i < WORK_FMA_FLOP; i++) flop += work->at[i];
    return flop;
}

double cpu_seconds_in(Ticks ticks) {
    double seconds = 0;
    FOR_EACH(const Tick, tick, ticks) seconds += tick->cpu_seconds;
    return seconds;
}

double fault_seconds_in(Ticks ticks) {
    double seconds = 0;
    FOR_EACH(const Tick, tick, ticks) seconds += tick->fault_seconds;
    return seconds;
}

Ticks ticks_while(Ticks ticks, Running running) {
    Ticks chosen = {0};
    FOR_EACH(const Tick, tick, ticks)
        if (tick->running == running) APPEND(chosen, *tick);
    return chosen;
}

void *find_or_add(void **tree, const void *like, size_t bytes, int (*compare)(const void *, const void *),
                  bool *is_new) {
    void **const node = tsearch(like, tree, compare);
    if (!node) fail(EXIT_PROFILER, "out of memory");
    *is_new = *node == like;
    if (*is_new) *node = memcpy(allocate(bytes), like, bytes);
    return *node;
}

static int compare_rows(const void *first, const void *second) {
    const Row *const a = first;
    const Row *const b = second;
    const int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->module->name, b->module->name);
}

Row *find_row(Table *table, Row row) {
    bool is_new = false;
    Row *const found = find_or_add(&table->index, &row, sizeof row, compare_rows, &is_new);
    if (is_new) APPEND(table->rows, found);
    return found;
}
