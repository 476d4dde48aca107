#include "environment.h"

#include "counts.h"
#include "system.h"
#include "text.h"

/* The lists come first. Ours is one item of each, beside any of the program's. */
static const char *const NAMES[] = {"LD_PRELOAD",    SANITIZER_VARIABLE, TUNABLES_VARIABLE,
                                    FOLDER_VARIABLE, NATIVE_VARIABLE,    CACHES_VARIABLE};
enum { OURS = LENGTH(NAMES) };
static char kept[OURS][PATH_MAX]; /* "NAME=VALUE", or empty */

static const char *value_if_named(const char *variable, const char *name) {
    const char *const rest = past_prefix(variable, name);
    return rest && *rest == '=' ? rest + 1 : NULL;
}

const char *variable_value(const char *const *variables, const char *name) {
    for (; variables && *variables; variables++) {
        const char *value = value_if_named(*variables, name);
        if (value) return value;
    }
    return NULL;
}

/* The item of LD_PRELOAD that is this library: the one with its name, or else the first. */
static void keep_library(const char *list, char *entry) {
    const char *start = strstr(list, PRELOADED_LIBRARY);
    if (!start) start = list;
    while (start > list && start[-1] != ':' && start[-1] != ' ') start--;
    char *end = entry + strlen(entry);
    append_text(entry, PATH_MAX, start);
    while (*end && *end != ':' && *end != ' ') end++;
    *end = '\0';
}

void keep_variables(const char *const *variables) {
    static const char *const SETTINGS[OURS] = {NULL, SANITIZER_SETTING, TUNABLES_SETTING};
    for (size_t i = 0; i < OURS; i++) {
        const char *const value = variable_value(variables, NAMES[i]);
        if (!value) continue;
        append_text(kept[i], PATH_MAX, NAMES[i]);
        append_text(kept[i], PATH_MAX, "=");
        if (i == 0) keep_library(value, kept[i]);
        else append_text(kept[i], PATH_MAX, SETTINGS[i] ? SETTINGS[i] : value);
    }
}

size_t entries_needed(const char *const *variables) {
    size_t count = 0;
    while (variables && variables[count]) count++;
    return count + OURS + 1;
}

static const char *with_our_item(const char *variable, JoinedLists *lists) {
    for (size_t i = 0; i < LIST_VARIABLES; i++) {
        const char *const theirs = value_if_named(variable, NAMES[i]);
        if (!theirs || !kept[i][0] || strstr(theirs, value_if_named(kept[i], NAMES[i]))) continue;
        char *const joined = lists->text[i];
        joined[0] = '\0';
        append_text(joined, PATH_MAX, kept[i]);
        if (append_text(joined, PATH_MAX, ":") && append_text(joined, PATH_MAX, theirs)) return joined;
    }
    return variable;
}

void with_our_variables(const char *const *variables, const char **entries, JoinedLists *lists) {
    for (size_t i = 0; variables && variables[i]; i++) *entries++ = with_our_item(variables[i], lists);
    for (size_t i = 0; i < OURS; i++)
        if (kept[i][0] && !variable_value(variables, NAMES[i])) *entries++ = kept[i];
    *entries = NULL;
}
