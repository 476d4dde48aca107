#include "text.h"

#pragma GCC visibility push(hidden)

typedef uint64_t __attribute__((aligned(1), may_alias)) Word;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *memmove(void *to, const void *from, size_t count) {
    uint8_t *const out = to;
    const uint8_t *const in = from;
    if ((uintptr_t)to - (uintptr_t)from < count) {
        while (count--) out[count] = in[count];
        return to;
    }
    size_t done = 0;
    for (; count - done >= sizeof(Word); done += sizeof(Word)) *(Word *)(out + done) = *(const Word *)(in + done);
    for (; done < count; done++) out[done] = in[done];
    return to;
}

void *memcpy(void *to, const void *from, size_t count) { return memmove(to, from, count); }

void *memset(void *to, int byte, size_t count) {
    for (size_t i = 0; i < count; i++) ((uint8_t *)to)[i] = (uint8_t)byte;
    return to;
}

int memcmp(const void *first, const void *second, size_t count) {
    const uint8_t *const a = first;
    const uint8_t *const b = second;
    size_t i = 0;
    while (count - i >= sizeof(Word) && *(const Word *)(a + i) == *(const Word *)(b + i)) i += sizeof(Word);
    while (i < count && a[i] == b[i]) i++;
    return i < count ? a[i] - b[i] : 0;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

int strcmp(const char *a, const char *b) {
    for (; *a && *a == *b; a++) b++;
    return (uint8_t)*a - (uint8_t)*b;
}

char *strstr(const char *text, const char *part) {
    for (; !past_prefix(text, part); text++)
        if (!*text) return NULL;
    return (char *)text;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

bool append_text(char *buffer, size_t size, const char *text) {
    size_t length = strlen(buffer);
    while (*text && length + 1 < size) buffer[length++] = *text++;
    buffer[length] = '\0';
    return !*text;
}

bool append_number(char *buffer, size_t size, uint64_t number) {
    char digits[sizeof "18446744073709551615"] = "";
    char *first = digits + sizeof digits - 1;
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    return append_text(buffer, size, first);
}

uint64_t take_number(const char **text, unsigned base) {
    for (uint64_t number = 0;; ++*text) {
        const unsigned digit = (unsigned)(**text >= 'a' ? **text - 'a' + 10 : **text <= '9' ? **text - '0' : -1);
        if (digit >= base) return number;
        number = number * base + digit;
    }
}

const char *past_prefix(const char *text, const char *prefix) {
    while (*prefix)
        if (*text++ != *prefix++) return NULL;
    return text;
}

const char *file_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (*path == '/') name = path + 1;
    return name;
}
