#include "samples.h"
#include "functions.h"
#include "seconds.h"

#include <errno.h>

/* A process is sampled whole if it misses less of its CPU time than the larger of these. Starting and ending a thread
 * take some, and its last moments are lost if the process exits around it. */
static const double MISSED_SHARE = 0.15;
static const double MISSED_SECONDS = 0.05;

typedef struct {
    Tick tick;
    Spot spot;
} Taken;

typedef struct {
    RunKind run;
    Program *program;
    Table *functions;
    Samples samples;
    uint64_t epoch_ns; /* keeps times small enough for a double */
    double tick_seconds;
    uint32_t threads; /* of the processes before this one */

    RecordedProcess process; /* that is being read */
    uint16_t host;
    LIST(Taken) taken;
    double sampled_seconds;
    const char *path; /* of the last sample's module */
    const Code *code;
} Reader;

static size_t index_of(Strings *strings, const char *text) {
    FOR_EACH(const char *, known_text, *strings)
        if (same(*known_text, text)) return (size_t)(known_text - strings->at);
    APPEND(*strings, copied(text));
    return strings->count - 1;
}

static void note_rank(Samples *samples, Place place) {
    if (!place.ranks) return;
    if (place.ranks > samples->ranks) samples->ranks = place.ranks;
    FOR_EACH(const int, rank, samples->ranks_seen)
        if (*rank == place.rank) return;
    APPEND(samples->ranks_seen, place.rank);
}

static void on_loss(void *context, const char *program, const char *sentence) {
    Reader *const reader = context;
    index_of(&reader->samples.losses, format("%s %s.", printable(program), sentence));
}

static Spot spot_of(Reader *reader, const TakenSample *sample) {
    if (sample->running == IN_PROFILER) return (Spot){NULL, NULL};
    if (!same(sample->module, reader->path)) {
        reader->code =
            find_code(reader->program, sample->module, (ProcessName){reader->process.pid, reader->process.program});
        reader->path = sample->module;
    }
    const Code *const code = reader->code;
    if (same(code->module.name, PRELOADED_LIBRARY)) return (Spot){NULL, NULL};
    const uint64_t address = address_in(&code->module, sample->offset);
    Block *const *const block = block_at(code->blocks, address);
    if (block) return (Spot){(*block)->function, *block};
    return (Spot){function_around(code, address, reader->functions), NULL};
}

static void on_sample(void *context, const TakenSample *sample) {
    Reader *const reader = context;
    if (!reader->epoch_ns) reader->epoch_ns = sample->time_ns;
    const Tick tick = {.time = 1e-9 * (double)(int64_t)(sample->time_ns - reader->epoch_ns),
                       .cpu_seconds = 1e-6 * sample->own_us,
                       .fault_seconds = 1e-6F * (float)sample->fault_us,
                       .instructions = (float)sample->instructions,
                       .thread = reader->threads + sample->thread,
                       .host = reader->host,
                       .running = (uint8_t)sample->running,
                       .at_tick = sample->at_tick,
                       .number = reader->taken.count};
    APPEND(reader->taken, (Taken){tick, spot_of(reader, sample)});
    reader->samples.system_seconds += 1e-6 * sample->system_us;
    reader->sampled_seconds += tick.cpu_seconds + 1e-6 * sample->system_us;
}

static int compare_threads(const void *first, const void *second) {
    const Tick *const a = &((const Taken *)first)->tick;
    const Tick *const b = &((const Taken *)second)->tick;
    if (a->thread != b->thread) return a->thread < b->thread ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void end_process(Reader *reader) {
    const double cpu_seconds = 1e-9 * (double)reader->process.cpu_ns;
    const bool misses_time = cpu_seconds - reader->sampled_seconds > fmax(MISSED_SHARE * cpu_seconds, MISSED_SECONDS);
    if (misses_time)
        on_loss(reader, reader->process.program, "was not timed whole: some of its threads could not be sampled");
    if (!reader->taken.count) return;
    qsort(reader->taken.at, reader->taken.count, sizeof(Taken), compare_threads);
    FOR_EACH(const Taken, taken, reader->taken) {
        APPEND(reader->samples.ticks, taken->tick);
        APPEND(reader->samples.spots, taken->spot);
        if (taken->spot.function) taken->spot.function->misses_time[reader->run] |= misses_time;
        reader->threads = taken->tick.thread + 1;
    }
    reader->samples.processes++;
}

static void on_process(void *context, const RecordedProcess *process) {
    Reader *const reader = context;
    end_process(reader);
    reader->process = *process;
    reader->process.program = copied(process->program);
    reader->host = (uint16_t)index_of(&reader->samples.hosts, process->host);
    reader->taken.count = 0;
    reader->sampled_seconds = 0;
    reader->path = NULL;
    reader->tick_seconds = 1e-9 * (double)process->tick_ns;
    note_rank(&reader->samples, process->place);
}

Samples read_samples(const char *folder, RunKind run, Program *program, Table *functions) {
    Reader reader = {.run = run, .program = program, .functions = functions};
    const RecordVisitor visitor = {.context = &reader, .process = on_process, .sample = on_sample, .loss = on_loss};
    if (!read_records(folder, &visitor)) fail(EXIT_PROFILER, "cannot read the samples: %s", strerror(errno));
    end_process(&reader);
    release(reader.taken.at);
    const Samples samples = reader.samples;
    mark_idle(functions->rows);
    for (size_t i = 0; i < samples.ticks.count; i++)
        samples.ticks.at[i].is_idle = samples.spots.at[i].function && samples.spots.at[i].function->is_idle;
    count_working(samples.ticks, reader.tick_seconds, (int)samples.hosts.count);
    for (size_t i = 0; i < samples.ticks.count; i++)
        if (samples.spots.at[i].function) APPEND(samples.spots.at[i].function->ticks[run], samples.ticks.at[i]);
    return samples;
}

void give_ticks_to_loops(const Samples *samples, RunKind run) {
    for (size_t i = 0; i < samples->ticks.count; i++) {
        const Block *const block = samples->spots.at[i].block;
        if (block && block->loop) APPEND(block->loop->ticks[run], samples->ticks.at[i]);
    }
}
