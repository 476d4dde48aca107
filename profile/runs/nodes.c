#include "nodes.h"
#include "../files.h"

static int number_in(const char *variable) { return whole_number(getenv(variable)); }

bool ranks_may_span_nodes(Place place) {
    static const char *const RANKS_ON_THIS_NODE[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"};
    if (place.ranks == UNKNOWN_RANKS) return true;
    for (size_t i = 0; i < COUNT(RANKS_ON_THIS_NODE); i++)
        if (getenv(RANKS_ON_THIS_NODE[i])) return number_in(RANKS_ON_THIS_NODE[i]) != place.ranks;
    return number_in("SLURM_STEP_NUM_TASKS") != place.ranks || number_in("SLURM_STEP_NUM_NODES") != 1;
}

/* ---- What the environment says ---- */

static bool is_several(const char *count) { return whole_number(count) > 1; }

static bool is_set(const char *value) { return *value; }

/* The shell of salloc stays on the login node, however few nodes its job has. */
static bool is_allocated_elsewhere(const char *job) { return *job && !getenv("SLURMD_NODENAME"); }

static bool lists_several(const char *hosts) {
    const char *first = NULL;
    for (char *rest = copied(hosts); rest;) {
        const char *const host = strsep(&rest, " \t\n");
        if (!*host || whole_number(host) >= 0) continue; /* a number is a count of slots */
        if (first && !same(host, first)) return true;
        first = host;
    }
    return false;
}

static bool file_lists_several(const char *path) { return lists_several(text_or(read_file(path, NULL), "")); }

static const struct {
    const char *variable;
    bool (*means_other_nodes)(const char *value);
} SIGNS[] = {
    {"SLURM_JOB_NUM_NODES", is_several},
    {"SLURM_NNODES", is_several},
    {"SLURM_JOB_ID", is_allocated_elsewhere},
    {"PBS_NODEFILE", file_lists_several},
    {"OAR_NODEFILE", file_lists_several},
    {"LSB_MCPU_HOSTS", lists_several}, /* LSF */
    {"NHOSTS", is_several},            /* Grid Engine */
    {"FLUX_URI", is_set},
    {"HYDRA_HOST_FILE", is_set},
    {"I_MPI_HYDRA_HOST_FILE", is_set},
    {"OMPI_MCA_orte_default_hostfile", is_set},
    {"PRTE_MCA_prte_default_hostfile", is_set},
};

/* ---- What the command says ---- */

#define REMOTE_LAUNCHERS "srun|salloc|aprun|jsrun|lrun|ibrun|flux"
#define MPI_LAUNCHERS "mpirun*|mpiexec*|orterun|prterun|oshrun"
#define HOST_OPTIONS "-H|-f|-host*|--host*|-*hostfile|-*machinefile|-*rankfile|-*configfile|--app"

static bool names_other_nodes(Strings words) {
    bool is_mpi = false;
    FOR_EACH(const char *, word, words) {
        if (matches(base_name(*word), REMOTE_LAUNCHERS) || (is_mpi && matches(*word, HOST_OPTIONS))) return true;
        is_mpi |= matches(base_name(*word), MPI_LAUNCHERS);
    }
    return false;
}

bool command_may_span_nodes(const Options *options) {
    for (size_t i = 0; i < COUNT(SIGNS); i++) {
        const char *const value = getenv(SIGNS[i].variable);
        if (value && SIGNS[i].means_other_nodes(value)) return true;
    }
    return names_other_nodes(words_in_command(options));
}
