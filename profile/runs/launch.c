#include "launch.h"
#include "../files.h"

#include <inttypes.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

/* FNV-1a. */
const char *digest(const char *text) {
    const uint64_t offset_basis = 0xcbf29ce484222325;
    const uint64_t prime = 0x100000001b3;
    uint64_t hash = offset_basis;
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * prime;
    return format("%016" PRIx64, hash);
}

static const char *variable(const char *name) { return getenv(name); }

static const char *value_of(const char *name) { return text_or(getenv(name), ""); }

/* The launcher's process on this node. A PMI socket leads to it even from inside a wrapper script. */
static pid_t local_launcher(void) {
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    getsockopt(whole_number(getenv("PMI_FD")), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    return peer.pid > 0 ? peer.pid : getppid();
}

/* ---- Ways to name a launch. Each gives NULL where it does not apply ---- */

/* Open MPI 4's namespace has only 16 bits that vary, but it also makes a random key. Slurm's step is no use here:
 * mpirun starts the ranks of its own node outside any step. */
static const char *by_pmix(Place place) {
    (void)place;
    const char *const name = getenv("PMIX_NAMESPACE");
    return name ? format("%s %s", name, value_of("OMPI_MCA_orte_precondition_transports")) : NULL;
}

static const char *by_pals(Place place) {
    (void)place;
    return getenv("PALS_APID");
}

/* MPICH sets no variable for it, but its proxy on each node is told the one address of mpiexec. */
static const char *by_hydra(Place place) {
    (void)place;
    size_t size = 0;
    const char *const words = read_file(format("/proc/%d/cmdline", local_launcher()), &size);
    for (const char *word = words; words && word < words + size; word += strlen(word) + 1)
        if (same(word, "--control-port")) return word + strlen(word) + 1;
    return NULL;
}

/* A step of another size is that of a shell or a daemon, inside which many launches may start. */
static const char *by_slurm(Place place) {
    if (whole_number(getenv("SLURM_STEP_NUM_TASKS")) != place.ranks || !getenv("SLURM_STEP_ID")) return NULL;
    return format("%s %s", value_of("SLURM_STEP_ID"), value_of("SLURM_SRUN_COMM_PORT"));
}

static const char *start_time_of(pid_t process) {
    enum { SPACES_FROM_NAME = 20 }; /* it is field 22 of /proc/ID/stat, and the name is field 2 */
    const char *field = strrchr(text_or(read_file(format("/proc/%d/stat", process), NULL), ""), ')');
    for (int i = 0; field && i < SPACES_FROM_NAME; i++) field = strchr(field + 1, ' ');
    return field ? format("%llu", strtoull(field, NULL, 10)) : "";
}

/* This always applies, but joins only the ranks of one node. */
static const char *by_process(Place place) {
    (void)place;
    struct utsname system;
    uname(&system);
    const pid_t launcher = local_launcher();
    return format("%s %d %s", system.nodename, launcher, start_time_of(launcher));
}

static const char *name_launch(Place place) {
    static const char *(*const WAYS[])(Place) = {by_pmix, by_pals, by_hydra, by_slurm, by_process};
    const char *name = NULL;
    for (size_t i = 0; !name && i < COUNT(WAYS); i++) name = WAYS[i](place);
    return digest(format("%s %s %s", value_of("SLURM_JOB_ID"), value_of("SLURM_RESTART_COUNT"), name));
}

Launch find_launch(void) {
    const Place place = place_in_job(variable, isatty(STDIN_FILENO) || isatty(STDERR_FILENO));
    const bool has_others = place.ranks > 1 || place.ranks == UNKNOWN_RANKS;
    return (Launch){place, has_others ? name_launch(place) : NULL};
}
