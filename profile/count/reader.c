/* Turns a run's records into blocks with their whole work, and samples. This file is part of roofline-profile, not of
 * the library. */
#include "../../report/base/base.h"
#include "../files.h"
#include "record.h"

static const char *const SENTENCES[LOSSES] = {
    [LOSS_INSTRUCTION] = "was not counted whole: a thread met an instruction that the profiler cannot follow, and ran "
                         "natively from there",
    [LOSS_UNREADABLE_CODE] = "was not counted whole: a thread ran code that the profiler could not read",
    [LOSS_TOO_MUCH_CODE] = "was not counted whole: it ran more code than the profiler can hold",
    [LOSS_MEMORY] = "was not counted whole: the profiler could not get the address space that it needs. See ulimit -v",
    [LOSS_WRITABLE_CODE] = "was timed but not counted: this system refuses memory that is both written and run",
    [LOSS_SANITIZER] = "was timed but not counted: it is built with a sanitizer",
    [LOSS_OLD_CPU] = "was timed but not counted: this processor has no XSAVE",
    [LOSS_RSEQ] =
        "was timed but not counted: it has restartable sequences, since " TUNABLES_VARIABLE " lacks " TUNABLES_SETTING,
    [LOSS_FILTER] = "was not profiled after it had put a filter on its own system calls",
};
static const char NOT_LOADED[] = "was not profiled: it is static, setuid or 32-bit, or could not load the library";
static const char NOT_ENDED[] = "was not profiled to its end: it was killed or still running, or could no longer write "
                                "its record. Its rows hold its first %s s of CPU time";

enum { NUMBER_BITS = 64, BITS_IN_A_BYTE = 7, MORE_BYTES = 0x80, NS_PER_US = 1000 };

/* ---- Numbers and texts ---- */

typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    bool is_cut; /* it has ended inside an entry, or has one that makes no sense */
} Stream;

static uint64_t take_number(Stream *stream) {
    uint64_t number = 0;
    for (int shift = 0; shift < NUMBER_BITS && stream->next < stream->end; shift += BITS_IN_A_BYTE) {
        const uint8_t byte = *stream->next++;
        number |= (uint64_t)(byte & (MORE_BYTES - 1)) << shift;
        if (byte < MORE_BYTES) return number;
    }
    stream->is_cut = true;
    return 0;
}

static void take_fields(Stream *stream, int64_t *fields, size_t count) {
    const uint64_t present = take_number(stream);
    for (size_t i = 0; i < count; i++) fields[i] = present >> i & 1 ? unfold_sign(take_number(stream)) : 0;
}

static char *take_text(Stream *stream) {
    uint64_t length = take_number(stream);
    stream->is_cut |= length > (uint64_t)(stream->end - stream->next);
    if (stream->is_cut) length = 0;
    stream->next += length;
    return format("%.*s", (int)length, (const char *)stream->next - length);
}

static Work take_work(Stream *stream) {
    int64_t fields[WORK_WORDS];
    uint32_t words[WORK_WORDS];
    take_fields(stream, fields, WORK_WORDS);
    for (size_t i = 0; i < WORK_WORDS; i++) words[i] = (uint32_t)fields[i];
    Work work;
    memcpy(&work, words, sizeof work);
    return work;
}

/* ---- One image ---- */

typedef struct {
    int64_t fields[BLOCK_FIELDS]; /* with the whole offset and module */
    int64_t counts[COUNTS_FIELDS];
    Work work;
    uint64_t watched[WATCHED_WORDS];
    size_t first_unit;
    size_t unit_count;
} Block;

typedef struct {
    Work work;
    int64_t shift;
    int64_t counter;
    uint64_t watched[WATCHED_WORDS];
} Unit;

typedef struct {
    RecordedProcess process;
    Strings modules;
    LIST(Block) blocks;
    LIST(Unit) units;
    LIST(TakenSample) samples;
    int64_t time_us;
    int64_t losses;
    bool has_ended;
    const uint8_t *whole_to; /* the end of its last entry that counts */
    const char *next_program;
} Image;

static bool has_item(Stream *stream, int64_t number, size_t count) {
    stream->is_cut |= number < 0 || (size_t)number >= count;
    return !stream->is_cut;
}

static void take_block(Stream *stream, Image *image) {
    Block block = {.first_unit = image->units.count};
    take_fields(stream, block.fields, BLOCK_FIELDS);
    block.work = take_work(stream);
    block.counts[COUNTS_GAP_EXECUTIONS] = block.fields[BLOCK_GAP_EXECUTIONS];
    if (image->blocks.count) {
        const Block *const last = &image->blocks.at[image->blocks.count - 1];
        block.fields[BLOCK_OFFSET] += last->fields[BLOCK_OFFSET];
        block.fields[BLOCK_MODULE] += last->fields[BLOCK_MODULE];
    }
    if (has_item(stream, block.fields[BLOCK_MODULE], image->modules.count)) APPEND(image->blocks, block);
}

static void take_unit(Stream *stream, Image *image) {
    int64_t fields[UNIT_FIELDS];
    take_fields(stream, fields, UNIT_FIELDS);
    const Unit unit = {.work = take_work(stream), .shift = fields[UNIT_SHIFT]};
    if (!has_item(stream, 0, image->blocks.count) || !has_item(stream, unit.shift, NUMBER_BITS)) return;
    APPEND(image->units, unit);
    image->blocks.at[image->blocks.count - 1].unit_count++;
}

static void take_counts(Stream *stream, Image *image) {
    int64_t fields[COUNTS_FIELDS];
    take_fields(stream, fields, COUNTS_FIELDS);
    if (!has_item(stream, fields[COUNTS_BLOCK], image->blocks.count)) return;
    for (size_t i = COUNTS_BLOCK + 1; i < COUNTS_FIELDS; i++)
        image->blocks.at[fields[COUNTS_BLOCK]].counts[i] += fields[i];
}

static void take_units(Stream *stream, Image *image) {
    int64_t fields[UNITS_FIELDS];
    take_fields(stream, fields, UNITS_FIELDS);
    if (has_item(stream, fields[UNITS_UNIT], image->units.count))
        image->units.at[fields[UNITS_UNIT]].counter += fields[UNITS_COUNT];
}

static void take_traffic(Stream *stream, Image *image) {
    int64_t fields[TRAFFIC_FIRST_WORD + WATCHED_WORDS];
    take_fields(stream, fields, COUNT(fields));
    const int64_t unit = fields[TRAFFIC_UNIT];
    if (!has_item(stream, fields[TRAFFIC_BLOCK], image->blocks.count) ||
        !has_item(stream, unit, image->units.count + 1))
        return;
    uint64_t *const words = unit ? image->units.at[unit - 1].watched : image->blocks.at[fields[TRAFFIC_BLOCK]].watched;
    for (size_t i = 0; i < WATCHED_WORDS; i++) words[i] += (uint64_t)fields[TRAFFIC_FIRST_WORD + i];
}

static void take_sample(Stream *stream, Image *image) {
    int64_t fields[SAMPLE_FIELDS];
    take_fields(stream, fields, SAMPLE_FIELDS);
    if (!has_item(stream, fields[SAMPLE_MODULE], image->modules.count)) return;
    image->time_us += fields[SAMPLE_TIME_US];
    APPEND(image->samples, (TakenSample){.module = image->modules.at[fields[SAMPLE_MODULE]],
                                         .offset = (uint64_t)fields[SAMPLE_OFFSET],
                                         .time_ns = (uint64_t)image->time_us * NS_PER_US,
                                         .thread = (uint32_t)fields[SAMPLE_THREAD],
                                         .running = (Running)fields[SAMPLE_RUNNING],
                                         .at_tick = fields[SAMPLE_AT_TICK],
                                         .own_us = (uint32_t)fields[SAMPLE_OWN_US],
                                         .fault_us = (uint32_t)fields[SAMPLE_FAULT_US],
                                         .system_us = (uint32_t)fields[SAMPLE_SYSTEM_US],
                                         .instructions = (uint64_t)fields[SAMPLE_INSTRUCTIONS]});
}

static void take_checkpoint(Stream *stream, Image *image) {
    int64_t fields[CHECKPOINT_FIELDS];
    take_fields(stream, fields, CHECKPOINT_FIELDS);
    image->process.cpu_ns = (uint64_t)fields[CHECKPOINT_CPU_NS];
    image->losses = fields[CHECKPOINT_LOSSES];
    image->has_ended |= fields[CHECKPOINT_IS_LAST];
}

static void take_start(Stream *stream, Image *image) {
    int64_t fields[IMAGE_FIELDS];
    take_fields(stream, fields, IMAGE_FIELDS);
    image->process = (RecordedProcess){.pid = (int)fields[IMAGE_PID],
                                       .place = {(int)fields[IMAGE_RANK], (int)fields[IMAGE_RANKS]},
                                       .tick_ns = (uint64_t)fields[IMAGE_TICK_NS]};
    image->process.program = take_text(stream);
    image->process.host = take_text(stream);
}

static void take_module(Stream *stream, Image *image) { APPEND(image->modules, take_text(stream)); }

static void take_exec(Stream *stream, Image *image) { image->next_program = take_text(stream); }

static void take_failed_exec(Stream *stream, Image *image) {
    (void)stream;
    image->next_program = NULL;
    image->has_ended = false;
}

static const struct {
    void (*take)(Stream *stream, Image *image);
    bool ends_whole; /* all that comes before it counts */
} ENTRIES[] = {
    [ENTRY_IMAGE] = {take_start, true},
    [ENTRY_MODULE] = {take_module, false},
    [ENTRY_BLOCK] = {take_block, false},
    [ENTRY_UNIT] = {take_unit, false},
    [ENTRY_COUNTS] = {take_counts, false},
    [ENTRY_UNITS] = {take_units, false},
    [ENTRY_TRAFFIC] = {take_traffic, false},
    [ENTRY_SAMPLE] = {take_sample, false},
    [ENTRY_CHECKPOINT] = {take_checkpoint, true},
    [ENTRY_EXEC] = {take_exec, true},
    [ENTRY_EXEC_FAILED] = {take_failed_exec, true},
};

/* Up to the next image. The child of a vfork announces its exec with no image of its own. */
static Image take_image(Stream *stream) {
    Image image = {.whole_to = stream->next};
    for (const uint8_t *const start = stream->next; stream->next < stream->end && !stream->is_cut;) {
        if (*stream->next == ENTRY_IMAGE && stream->next != start) break;
        const int64_t kind = (int64_t)take_number(stream);
        if (!has_item(stream, kind - ENTRY_IMAGE, COUNT(ENTRIES) - ENTRY_IMAGE)) break;
        ENTRIES[kind].take(stream, &image);
        if (ENTRIES[kind].ends_whole && !stream->is_cut) image.whole_to = stream->next;
    }
    return image;
}

static void release_image(Image *image) {
    release(image->blocks.at);
    release(image->units.at);
    release(image->samples.at);
}

/* A record that ends inside a checkpoint is read again, as far as the one before. */
static Image take_whole_image(Stream *stream) {
    const uint8_t *const start = stream->next;
    Image image = take_image(stream);
    if (!stream->is_cut && image.whole_to == stream->next) return image;
    release_image(&image);
    return take_image(&(Stream){.next = start, .end = image.whole_to});
}

/* ---- What the visitor is given ---- */

static void add_work(CountedBlock *block, const Work *work, double units) {
    for (int type = 0; type < COUNT_TYPES; type++)
        for (int width = 0; width < COUNT_WIDTHS; width++) block->flop[type][width] += units * work->flop[type][width];
    block->fma_flop += units * work->fma_flop;
    block->div_flop += units * work->div_flop;
    block->bytes += units * (work->read_bytes + work->written_bytes);
    block->written_bytes += units * work->written_bytes;
    block->gather_bytes += units * work->gather_bytes;
}

/* Scales up from the sampled lines to all lines. */
static void add_traffic(SeenTraffic *seen, const Traffic *traffic, double bytes_of_a_unit) {
    seen->bytes[COUNT_L1] += bytes_of_a_unit * (double)traffic->units;
    for (int level = COUNT_L2; level < COUNT_LEVELS; level++) {
        seen->bytes[level] += LINES_FOR_EACH_SAMPLE * (double)(traffic->read[level] + traffic->written[level]);
        seen->written[level] += LINES_FOR_EACH_SAMPLE * (double)traffic->written[level];
    }
}

static void add_watched(CountedBlock *block, const uint64_t *words, double bytes_of_a_unit) {
    Watched watched;
    memcpy(&watched, words, sizeof watched);
    add_traffic(&block->seen, &watched.all, bytes_of_a_unit);
    add_traffic(&block->in_dram, &watched.in_dram, bytes_of_a_unit);
    block->fetched_bytes += LINES_FOR_EACH_SAMPLE * (double)watched.fetched;
    block->used_bytes += LINES_FOR_EACH_SAMPLE * (double)watched.used;
}

/* A thread that the end of its process has stopped inside a region may leave a count there a little under 0. */
static void visit_block(const Image *image, const Block *read, const RecordVisitor *visitor) {
    const int64_t *const fields = read->fields;
    const int64_t kind = fields[BLOCK_KIND];
    const int64_t in_gaps = read->counts[COUNTS_GAP_EXECUTIONS] > 0 ? read->counts[COUNTS_GAP_EXECUTIONS] : 0;
    const int64_t executions = in_gaps + read->counts[COUNTS_WATCHED_EXECUTIONS];
    if (executions <= 0) return;
    CountedBlock block = {.module = image->modules.at[fields[BLOCK_MODULE]],
                          .offset = (uint64_t)fields[BLOCK_OFFSET],
                          .size = (uint32_t)fields[BLOCK_SIZE],
                          .end = (BlockEnd)(kind & KIND_END_BITS),
                          .is_probed = kind & KIND_PROBED,
                          .has_unknown = kind & KIND_UNKNOWN,
                          .executions = (uint64_t)executions,
                          .instructions = (double)executions * (double)fields[BLOCK_INSTRUCTIONS],
                          .gap_instructions = (double)in_gaps * (double)fields[BLOCK_INSTRUCTIONS],
                          .added_instructions = (double)read->counts[COUNTS_ADDED_INSTRUCTIONS]};
    if (kind & KIND_HAS_TARGET) block.target = block.offset + (uint64_t)fields[BLOCK_TARGET];
    if (kind & KIND_MENTIONS) block.mentions = block.offset + (uint64_t)fields[BLOCK_MENTIONS];
    add_work(&block, &read->work, (double)executions);
    double string_bytes = 0; /* which the model sees apart, element by element */
    for (size_t i = 0; i < read->unit_count; i++) {
        const Unit *const unit = &image->units.at[read->first_unit + i];
        const double units = (double)((uint64_t)unit->counter >> unit->shift);
        const double bytes = unit->work.read_bytes + unit->work.written_bytes;
        add_work(&block, &unit->work, units);
        add_watched(&block, unit->watched, bytes);
        if (unit->watched[0]) string_bytes += units * bytes;
    }
    add_watched(&block, read->watched, (block.bytes - string_bytes) / (double)executions);
    visitor->block(visitor->context, &block);
}

static void visit_losses(const Image *image, bool is_last, const RecordVisitor *visitor) {
    void *const context = visitor->context;
    const char *const program = image->process.program;
    if (is_last && image->next_program) visitor->loss(context, image->next_program, NOT_LOADED);
    for (int loss = 0; loss < LOSSES; loss++)
        if (image->losses >> loss & 1) visitor->loss(context, program, SENTENCES[loss]);
    if (program && !image->has_ended)
        visitor->loss(context, program, format(NOT_ENDED, figure(1e-9 * (double)image->process.cpu_ns)));
}

static void visit_image(const Image *image, const RecordVisitor *visitor) {
    visitor->process(visitor->context, &image->process);
    if (visitor->block)
        FOR_EACH(const Block, block, image->blocks) visit_block(image, block, visitor);
    if (visitor->sample)
        FOR_EACH(const TakenSample, sample, image->samples) visitor->sample(visitor->context, sample);
}

bool read_records(const char *folder, const RecordVisitor *visitor) {
    const Strings paths = list_files(folder, "*" RECORD_SUFFIX);
    FOR_EACH(const char *, path, paths) {
        size_t size = 0;
        uint8_t *const bytes = (uint8_t *)read_file(*path, &size);
        if (!bytes) return false;
        for (Stream stream = {bytes, bytes + size, false}; stream.next < stream.end && !stream.is_cut;) {
            Image image = take_whole_image(&stream);
            if (image.process.program) visit_image(&image, visitor);
            if (visitor->loss) visit_losses(&image, stream.next == stream.end, visitor);
            release_image(&image);
        }
        release(bytes);
    }
    return true;
}
