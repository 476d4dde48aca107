/* Strings. The library has its own copies of the few functions of <string.h> that it or the compiler calls, since a
 * sanitizer's would crash this early, and some programs have no thread-local storage for the C library's. */
#ifndef TEXT_H
#define TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* These add to a string in a buffer of `size` bytes, and return false if they had to cut it. */
bool append_text(char *buffer, size_t size, const char *text);
bool append_number(char *buffer, size_t size, uint64_t number);
/* Reads digits in base 10 or 16, and moves `text` past them. */
uint64_t take_number(const char **text, unsigned base);
/* What follows the prefix, or NULL if the text does not start with it. */
const char *past_prefix(const char *text, const char *prefix);
const char *file_name(const char *path);

#endif
