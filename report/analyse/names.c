#include "names.h"

#include "../base/text.h"

enum { MOST_PARTS = 64 };

/* The bytes at the start of the text whose brackets open no list: an operator's name, or Go's receiver, as in
 * "main.(*Grid).Smooth". 0 for any other text. */
static size_t literal_length(const char *text) {
    if (after(text, ".(*") && strchr(text, ')')) return strcspn(text, ")") + 1;
    const char *const sign = after(text, "operator");
    if (!sign) return 0;
    return (size_t)(sign - text) + (after(sign, "()") ? strlen("()") : strspn(sign, "<>=-"));
}

/* "a::Grid::relax" for Rust's "<a::Grid>::relax" and "<a::Grid as a::Relax>::relax". */
static const char *with_plain_type(const char *name) {
    if (*name != '<') return name;
    const char *end_of_type = NULL;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        depth += (*at == '<') - (*at == '>');
        if (!end_of_type && (!depth || (depth == 1 && after(at, " as ")))) end_of_type = at;
        if (!depth) return format("%.*s%s", (int)(end_of_type - name - 1), name + 1, at + 1);
    }
    return name;
}

/* With no parameters and no template arguments, or NULL if its brackets do not pair. */
static char *without_lists(const char *name) {
    char *const bare = allocate(strlen(name) + 1);
    size_t length = 0;
    int depth = 0;
    for (const char *at = name; *at && depth >= 0;) {
        if (after(at, "::<")) at += strlen("::"); /* Rust's colons before a list go with it */
        const size_t whole = literal_length(at);
        const size_t step = whole ? whole : 1;
        depth += *at == '(' || *at == '<';
        if (!depth) {
            memcpy(bare + length, at, step);
            length += step;
        }
        depth -= *at == ')' || *at == '>';
        at += step;
    }
    return depth ? NULL : bare;
}

/* "b::c" for "a::b::c". */
static const char *last_two_scopes(const char *word) {
    const char *start = word;
    const char *last = word;
    for (const char *colons = strstr(word, "::"); colons; colons = strstr(last, "::")) {
        start = last;
        last = colons + strlen("::");
    }
    return after(start, "::") ? last : start;
}

static const char *brief(const char *name) {
    char *const bare = without_lists(with_plain_type(name));
    char *words[MOST_PARTS];
    const size_t count = bare ? split_words(bare, words, COUNT(words)) : 0;
    const char *text = NULL;
    for (size_t i = 0; i < count && count <= COUNT(words); i++) {
        if (same(words[i], "const,")) text = joined(text, "", ",");
        else if (!matches(words[i], "void|const")) text = joined(text, " ", last_two_scopes(words[i]));
    }
    return text_or(text, name);
}

/* Without the caller that stands in for a stripped function's name: "libx+0x10, called by solve". */
static const char *terse(const char *brief_name) {
    char *clauses[MOST_PARTS];
    const size_t count = split_at(format("%s", brief_name), ',', clauses, COUNT(clauses));
    if (count > COUNT(clauses) || !strstr(clauses[0], "+0x")) return brief_name;
    const char *text = clauses[0];
    for (size_t i = 1; i < count; i++)
        if (!strstr(clauses[i], " by ")) text = joined(text, ", ", clauses[i]);
    return text;
}

typedef struct {
    const char **short_name;
    const char *longer_name;
} Naming;
typedef LIST(Naming) Namings;

static int by_short_name(const void *a, const void *b) {
    return strcmp(*((const Naming *)a)->short_name, *((const Naming *)b)->short_name);
}

static void keep_distinct(Namings namings) {
    if (namings.count) qsort(namings.at, namings.count, sizeof(Naming), by_short_name);
    for (size_t first = 0, end = 0; first < namings.count; first = end) {
        bool ambiguous = false;
        for (; end < namings.count && !by_short_name(&namings.at[first], &namings.at[end]); end++)
            ambiguous |= !same(namings.at[end].longer_name, namings.at[first].longer_name);
        for (size_t i = first; ambiguous && i < end; i++) *namings.at[i].short_name = namings.at[i].longer_name;
    }
}

void shorten_names(Points points) {
    Namings briefs = {0};
    Namings terses = {0};
    FOR_EACH(Point, point, points) {
        if (!point->counted.profile) continue;
        point->brief_name = brief(point->name);
        APPEND(briefs, (Naming){&point->brief_name, point->name});
    }
    keep_distinct(briefs);
    FOR_EACH(Point, point, points) {
        if (!point->counted.profile) continue;
        point->terse_name = terse(point->brief_name);
        APPEND(terses, (Naming){&point->terse_name, point->brief_name});
    }
    keep_distinct(terses);
}
