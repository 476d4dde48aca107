/* The variables that make a process recorded, and their way through exec. */
#ifndef ENVIRONMENT_H
#define ENVIRONMENT_H

#include <limits.h>
#include <stddef.h>

enum { LIST_VARIABLES = 3 };

/* Room for the lists that we add an item to, while exec reads them. */
typedef struct {
    char text[LIST_VARIABLES][PATH_MAX];
} JoinedLists;

/* Returns NULL if it is not set. */
const char *variable_value(const char *const *variables, const char *name);
/* Copies ours, because programs write over their environment to change their title. */
void keep_variables(const char *const *variables);
/* For with_our_variables(). `variables` may be NULL. */
size_t entries_needed(const char *const *variables);
/* Fills `entries` with `variables`, and with those of ours put back that it lacks. */
void with_our_variables(const char *const *variables, const char **entries, JoinedLists *lists);

#endif
