#include "mappings.h"

#include "memory.h"
#include "system.h"
#include "text.h"

#include <fcntl.h>
#include <limits.h>

enum { MAX_MAPPINGS = 1 << 15, MAX_MODULES = 1 << 12, PATHS_BYTES = 1 << 20 };

static struct {
    Mapping mappings[MAX_MAPPINGS];
    const char *modules[MAX_MODULES];
    char paths[PATHS_BYTES];
} * tables;
static size_t mapping_count;
static uint32_t modules_met = GENERATED_CODE + 1;
static size_t paths_used;
static bool current;

bool start_mappings(void) {
    tables = reserve(sizeof *tables);
    if (tables) tables->modules[GENERATED_CODE] = "";
    return tables != NULL;
}

uint32_t module_count(void) { return modules_met; }

const char *module_path(uint32_t module) { return tables->modules[module]; }

/* Returns GENERATED_CODE if there is no room. */
static uint16_t module_number(const char *path) {
    for (uint32_t i = 0; i < modules_met; i++)
        if (strcmp(tables->modules[i], path) == 0) return (uint16_t)i;
    const size_t bytes = strlen(path) + 1;
    if (modules_met == MAX_MODULES || paths_used + bytes > PATHS_BYTES) return GENERATED_CODE;
    tables->modules[modules_met] = memcpy(tables->paths + paths_used, path, bytes);
    paths_used += bytes;
    return (uint16_t)modules_met++;
}

/* ---- The kernel's list ---- */

static const char *next_field(const char *text) {
    while (*text && *text != ' ') text++;
    while (*text == ' ') text++;
    return text;
}

/* A line is "START-END rwxp OFFSET DEVICE INODE PATH". */
static MapsLine parse_line(const char *text) {
    MapsLine line = {.start = take_number(&text, 16)};
    text++;
    line.end = take_number(&text, 16);
    line.access = next_field(text);
    text = next_field(line.access);
    line.offset = take_number(&text, 16);
    line.path = next_field(next_field(next_field(text)));
    return line;
}

bool read_maps(void (*visit)(const MapsLine *line, void *context), void *context) {
    static char text[4 * PATH_MAX];
    /* The second is empty once the first thread has ended, but old kernels have no other. */
    long file = open_file("/proc/thread-self/maps", O_RDONLY);
    if (file < 0) file = open_file("/proc/self/maps", O_RDONLY);
    if (file < 0) return false;
    size_t held = 0;
    long got;
    while ((got = system_call(SYS_read, file, text + held, sizeof text - held)) > 0) {
        const char *start = text;
        char *const end = text + held + got;
        for (char *next = text + held; next < end; next++) {
            if (*next != '\n') continue;
            *next = '\0';
            const MapsLine line = parse_line(start);
            visit(&line, context);
            start = next + 1;
        }
        held = (size_t)(end - start);
        memmove(text, start, held);
    }
    system_call(SYS_close, file);
    return got == 0;
}

/* JITs that map their code twice do so through a file that has no name in any folder. */
static bool is_module(const char *path, bool shared) {
    return strcmp(path, "[vdso]") == 0 || (path[0] == '/' && !shared);
}

static void add_mapping(const MapsLine *line, void *context) {
    size_t *const count = context;
    if (line->access[2] != 'x' || *count == MAX_MAPPINGS) return;
    const bool shared = line->access[3] == 's';
    Mapping mapping = {.start = line->start,
                       .end = line->end,
                       .readable_end = line->end,
                       .readable = line->access[0] == 'r',
                       .rewritable = line->access[1] == 'w' || shared,
                       .is_stack = strcmp(line->path, "[stack]") == 0};
    if (is_module(line->path, shared)) mapping.module = module_number(line->path);
    if (mapping.module != GENERATED_CODE) mapping.bias = line->start - line->offset;
    Mapping *const next = &tables->mappings[*count];
    if (*count && next[-1].end == mapping.start && mapping.readable) next[-1].readable_end = mapping.end;
    *next = mapping;
    ++*count;
}

/* ---- Finding one ---- */

/* The first mapping that ends above the address, or the end of the list. */
static size_t first_above(uint64_t address) {
    size_t low = 0;
    size_t high = mapping_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (tables->mappings[middle].end <= address) low = middle + 1;
        else high = middle;
    }
    return low;
}

static const Mapping *overlapping(uint64_t start, uint64_t end) {
    const size_t first = first_above(start);
    return first < mapping_count && tables->mappings[first].start < end ? &tables->mappings[first] : NULL;
}

const Mapping *find_mapping(uint64_t address) {
    static const Mapping UNKNOWN = {.readable = false};
    if (!current || !overlapping(address, address + 1)) {
        size_t count = 0;
        const bool has_read = read_maps(add_mapping, &count);
        if (count) mapping_count = count;
        if (!has_read) return &UNKNOWN;
        current = true;
    }
    return overlapping(address, address + 1);
}

bool forget_mappings(uint64_t start, uint64_t end) {
    if (!overlapping(start, end)) return false;
    current = false;
    return true;
}
