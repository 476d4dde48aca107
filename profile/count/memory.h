/* The library's memory, which must not count against the program. Callers hold the lock. */
#ifndef MEMORY_H
#define MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These return NULL on failure. The memory is zeroed, costs nothing until it is touched, is never locked, and stays out
 * of core dumps. Under a limit on address space, all of it together takes at most a tenth. */
void *reserve(size_t bytes);
void *map_memory(uint64_t hint, size_t bytes, int protection, int flags);
/* Gives back what was mapped last. */
void unmap_last(void);
size_t ranges_mapped(void);
/* Makes whole pages zero again. */
void clear_pages(void *start, size_t bytes);

/* Does what mlockall() would if none of our memory were there. */
long lock_programs_memory(int flags);
/* Whether the address is in memory that has only been read, and so is the kernel's one page of zeros. No lock. */
bool is_zero_page(uint64_t address);

#endif
