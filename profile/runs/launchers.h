/* How launchers tell a process its place in a parallel job. The preloaded library reads this too, so it calls nothing
 * in the C library. */
#ifndef PROFILE_LAUNCHERS_H
#define PROFILE_LAUNCHERS_H

#include <stdbool.h>
#include <stddef.h>

enum { UNKNOWN_RANKS = -1 };

typedef struct {
    int rank;
    int ranks; /* 0 under no launcher, and UNKNOWN_RANKS if the launcher gives no size */
} Place;

/* Returns -1 for NULL, and for any text that is not a whole number of at most nine digits. */
static inline int whole_number(const char *text) {
    enum { MOST_DIGITS = 9, BASE = 10 };
    if (!text || !*text) return -1;
    int number = 0;
    for (size_t i = 0; text[i]; i++) {
        if (i == MOST_DIGITS || text[i] < '0' || text[i] > '9') return -1;
        number = BASE * number + (text[i] - '0');
    }
    return number;
}

/* `variable` is as getenv(). `has_terminal` says whether standard input or standard error is a terminal. */
static inline Place place_in_job(const char *(*variable)(const char *name), bool has_terminal) {
    /* Slurm starts other launchers' daemons, whose ranks inherit its variables, so it comes after them. */
    static const struct {
        char rank[24];
        char ranks[24];
        char shell[24]; /* marks an interactive shell, whose tasks inherit the variable but not the terminal */
    } LAUNCHERS[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", ""},
        {"PMI_RANK", "PMI_SIZE", ""}, /* MPICH and Intel MPI */
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_PTY_PORT"},
        {"PALS_RANKID", "", ""}, /* HPE Cray */
        {"PMIX_RANK", "", ""},
    };
    for (size_t i = 0; i < sizeof LAUNCHERS / sizeof *LAUNCHERS; i++) {
        const int rank = whole_number(variable(LAUNCHERS[i].rank));
        if (rank < 0 || (has_terminal && *LAUNCHERS[i].shell && variable(LAUNCHERS[i].shell))) continue;
        if (!*LAUNCHERS[i].ranks) return (Place){rank, UNKNOWN_RANKS};
        const int ranks = whole_number(variable(LAUNCHERS[i].ranks));
        if (ranks > 0) return (Place){rank, ranks};
    }
    return (Place){0, 0};
}

#endif
