#include "watcher.h"

#include "host.h"
#include "memory.h"
#include "system.h"
#include "text.h"

/* Events move the clock too, so that bursts are short where they are dear. */
enum { INSTRUCTIONS_FOR_AN_EVENT = 64 };
/* A batch of events is in DRAM if one in so many of its misses went there. */
enum { MISSES_FOR_EACH_IN_DRAM = 4 };
/* Asking the kernel about a page takes as long as playing a hundred events. */
enum { MISSES_WORTH_A_QUESTION = 16 };

static struct {
    Probe probes[MAX_PROBES];
    Access accesses[MAX_ACCESSES];
} * tables;
static uint32_t probe_count;
static uint32_t access_count;

bool start_probes(void) {
    tables = reserve(sizeof *tables);
    return tables != NULL;
}

bool has_room_for_probes(size_t count) {
    return probe_count + count <= MAX_PROBES && access_count + count <= MAX_ACCESSES;
}

uint32_t add_probe(Probe probe, const Access *list) {
    probe.first_access = access_count;
    memcpy(&tables->accesses[access_count], list, probe.accesses * sizeof *list);
    access_count += probe.accesses;
    tables->probes[probe_count] = probe;
    return probe_count++;
}

void start_watcher(Watcher *watcher, Counts *counts) {
    watcher->next = watcher->events;
    watcher->full = watcher->events + BUFFERED_EVENTS;
    watcher->watches = counts->watches;
    if (!is_modelled()) return;
    watcher->turn = current_turn(host_schedule());
    start_host_hierarchy(&watcher->hierarchy);
    use_nearest_caches(&watcher->hierarchy);
}

/* `touch` comes with whom to charge. */
static inline void touch_bytes(Hierarchy *hierarchy, Touch *touch, uint64_t address, uint64_t bytes, Use use) {
    const uint64_t last = address + bytes - 1;
    if (address < PAGE_BYTES || last >> ADDRESS_BITS) return; /* it is about to fault, or its lanes are masked off */
    for (uint64_t line = address >> LINE_SHIFT; line <= last >> LINE_SHIFT; line++) {
        if (!is_sampled(line)) continue;
        touch->line = line;
        touch->use = use;
        touch->bytes = UINT64_MAX;
        if (line == address >> LINE_SHIFT) touch->bytes &= UINT64_MAX << address % LINE_BYTES;
        if (line == last >> LINE_SHIFT) touch->bytes &= UINT64_MAX >> (LINE_BYTES - 1 - last % LINE_BYTES);
        touch_line(hierarchy, touch);
    }
}

static void play_nearby(Hierarchy *hierarchy, Touch *touch, const Probe *probe, const Event *event) {
    const Access *list = &tables->accesses[probe->first_access];
    for (unsigned i = 0; i < probe->accesses; i++) {
        touch->access = probe->first_access + i;
        touch_bytes(hierarchy, touch, event->address + (uint64_t)list[i].offset, list[i].bytes, list[i].use);
    }
}

static void play_gather(Hierarchy *hierarchy, Touch *touch, const Probe *probe, const Event *event) {
    const Access *access = &tables->accesses[probe->first_access];
    const unsigned most_lanes = sizeof event->indices / probe->index_bytes;
    for (unsigned lane = 0; lane < most_lanes; lane++) {
        if (!(event->count >> lane & 1)) continue;
        const int64_t index = probe->index_bytes == sizeof(int64_t) ? event->wide_indices[lane] : event->indices[lane];
        touch_bytes(hierarchy, touch, event->address + (uint64_t)index * probe->scale, access->bytes, access->use);
    }
}

/* Source and destination advance together, a page at a time. A string is scaled by its elements, not by how often its
 * block ran. Returns the number of events that it is worth. */
static uint64_t play_string(Hierarchy *hierarchy, Touch *touch, const Probe *probe, const Event *event) {
    const Access *list = &tables->accesses[probe->first_access];
    const uint64_t bytes = event->count * list[0].bytes;
    touch->watch->watched.all.units += touch->weight * event->count;
    for (uint64_t done = 0; done < bytes; done += PAGE_BYTES) {
        const uint64_t part = bytes - done < PAGE_BYTES ? bytes - done : PAGE_BYTES;
        if (probe->accesses > 1) touch_bytes(hierarchy, touch, event->other + done, part, list[1].use);
        touch_bytes(hierarchy, touch, event->address + done, part, list[0].use);
    }
    return (uint64_t)((double)(bytes * probe->accesses) / (LINES_FOR_EACH_SAMPLE * LINE_BYTES));
}

static void play_rows(Hierarchy *hierarchy, Touch *touch, const Probe *probe, const Event *event) {
    const Use use = tables->accesses[probe->first_access].use;
    for (uint64_t row = 0; row < event->count && event->row_bytes; row++)
        touch_bytes(hierarchy, touch, event->address + row * event->other * probe->scale, event->row_bytes, use);
}

/* Memory that was never written is one page, which stays in L1. The line that is asked about stands for all that the
 * block read in this batch. */
static void forget_reads_of_zeros(Watch *watch) {
    if (watch->misses >= MISSES_WORTH_A_QUESTION) watch->reads_zeros = is_zero_page(watch->missed_line << LINE_SHIFT);
    if (watch->misses && watch->reads_zeros)
        memcpy(watch->watched.all.read, watch->sorted.read, sizeof watch->sorted.read);
}

static void sort_traffic(Watch *watch, bool is_in_dram) {
    const Traffic *const all = &watch->watched.all;
    Traffic *const in_dram = &watch->watched.in_dram;
    forget_reads_of_zeros(watch);
    if (is_in_dram) in_dram->units += all->units - watch->sorted.units;
    for (int level = COUNT_L2; is_in_dram && level < COUNT_LEVELS; level++) {
        in_dram->read[level] += all->read[level] - watch->sorted.read[level];
        in_dram->written[level] += all->written[level] - watch->sorted.written[level];
    }
    watch->sorted = *all;
    watch->misses = 0;
    watch->is_in_batch = false;
}

void play_events(Watcher *watcher) {
    if (watcher->next == watcher->events) return;
    Hierarchy *hierarchy = &watcher->hierarchy;
    Watch *in_batch[LENGTH(watcher->events)];
    size_t count = 0;
    use_nearest_caches(hierarchy);
    hierarchy->l1_misses = 0;
    hierarchy->dram_misses = 0;
    for (const Event *event = watcher->events; event < watcher->next; event++) {
        const Probe *probe = &tables->probes[event->probe];
        Touch touch = {
            .watch = &watcher->watches[probe->watch], .access = probe->first_access, .weight = watcher->turn.weight};
        if (!touch.watch->is_in_batch) in_batch[count++] = touch.watch;
        touch.watch->is_in_batch = true;
        switch ((ProbeKind)probe->kind) {
        case PROBE_NEARBY: play_nearby(hierarchy, &touch, probe, event); break;
        case PROBE_GATHER: play_gather(hierarchy, &touch, probe, event); break;
        case PROBE_STRING: watcher->played += play_string(hierarchy, &touch, probe, event); break;
        case PROBE_ROWS: play_rows(hierarchy, &touch, probe, event); break;
        }
    }
    const bool is_in_dram = hierarchy->dram_misses * MISSES_FOR_EACH_IN_DRAM > hierarchy->l1_misses;
    for (size_t i = 0; i < count; i++) sort_traffic(in_batch[i], is_in_dram);
    watcher->played += (uint64_t)(watcher->next - watcher->events);
    watcher->next = watcher->events;
}

void pace_watcher(Watcher *watcher, Progress progress) {
    if (!is_modelled()) return;
    Hierarchy *hierarchy = &watcher->hierarchy;
    progress.instructions += INSTRUCTIONS_FOR_AN_EVENT * watcher->played;
    progress.guesses = hierarchy->guesses;
    hierarchy->guesses = 0;
    watcher->played = 0;
    const uint64_t last_burst = watcher->turn.burst;
    watcher->turn = next_turn(host_schedule(), watcher->turn, progress);
    if (watcher->turn.burst == last_burst) return;
    age_cache(hierarchy->l2);
    age_shared_caches(watcher->turn.burst);
}
