/* Where the process has code, from /proc/self/maps. Callers hold the lock. */
#ifndef MAPPINGS_H
#define MAPPINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t readable_end; /* past `end` if more code follows at once: an instruction may lie across the two */
    uint64_t bias;         /* an address less this is an offset in the module */
    uint16_t module;
    bool readable;
    bool rewritable; /* it can change with no system call: it is writable, or shared with a mapping that may be */
    bool is_stack;
} Mapping;

enum { GENERATED_CODE = 0 }; /* the module with no path */

bool start_mappings(void);
/* Returns NULL if the address cannot be executed. Where the list cannot be read, the mapping is an unreadable one. */
const Mapping *find_mapping(uint64_t address);
/* To be told of every range that is unmapped, replaced or protected anew. Returns whether it held code. */
bool forget_mappings(uint64_t start, uint64_t end);

/* Modules are numbered as they are met, and never forgotten. */
uint32_t module_count(void);
const char *module_path(uint32_t module);

typedef struct {
    uint64_t start;
    uint64_t end;
    const char *access; /* such as "r-xp" */
    uint64_t offset;
    const char *path;
} MapsLine;
bool read_maps(void (*visit)(const MapsLine *line, void *context), void *context);

#endif
