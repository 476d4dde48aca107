/* A rank has a file in the folder `running`, which it moves to `ended` with its Ending in it. It then tries to remove
 * `running`. That succeeds for just one rank, the last, even over NFS, and no rank can join afterwards. */
#include "ranks.h"
#include "../files.h"
#include "../work_folder.h"
#include "nodes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* A short job may end in one rank before it starts in another. These are counted from the job's start. */
static const double ARRIVAL_SECONDS = 5;
static const double UNSIZED_ARRIVAL_SECONDS = 1;
static const double POLL_SECONDS = 0.1;
enum { MOST_FOLDERS = 100 };

static const char *running(const char *folder) { return format("%s/running", folder); }
static const char *ended(const char *folder) { return format("%s/ended", folder); }
static const char *marker(const char *roll, int rank) { return format("%s/%d", roll, rank); }

/* ---- Joining ---- */

/* A folder that has seen this rank before is that of an earlier command. */
static bool enter(const char *folder, int rank) {
    struct stat status;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid()) return false;
    if (access(marker(ended(folder), rank), F_OK) == 0) return false;
    const int file = open(marker(running(folder), rank), O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    return file >= 0 && close(file) == 0;
}

/* Returns a new folder with this rank in it, or NULL. */
static const char *found(const char *place, int rank) {
    const char *const folder = make_work_folder(place);
    if (!folder) return NULL;
    if (mkdir(running(folder), S_IRWXU) == 0 && mkdir(ended(folder), S_IRWXU) == 0 && enter(folder, rank))
        return folder;
    remove_folder(folder);
    return NULL;
}

/* The folder appears whole, by a rename, which fails if another rank's is there first. */
static bool enter_or_found(const char *folder, int rank) {
    if (enter(folder, rank)) return true;
    const char *const own = found(folder_of(folder), rank);
    if (own && rename(own, folder) == 0) return true;
    if (own) remove_folder(own);
    return enter(folder, rank);
}

static Job share_folder(const Options *options, Launch launch) {
    const char *const place = choose_work_place(options, ranks_may_span_nodes(launch.place));
    const char *const name = digest(format("%s %s", launch.name, text_or(options->output, options->program)));
    const int rank = launch.place.rank;
    for (int number = 1; place && number <= MOST_FOLDERS; number++) {
        const char *const folder = work_folder_named(place, format("%s-%d", name, number));
        if (enter_or_found(folder, rank))
            return (Job){launch.place, folder, format("%s-%d-%d", folder, rank, getpid())};
    }
    return (Job){.place = launch.place};
}

Job join_job(const Options *options, Launch launch) {
    if (launch.name && !options->alone) return share_folder(options, launch);
    const bool spans_nodes = !launch.name && command_may_span_nodes(options);
    const char *const folder = found(choose_work_place(options, spans_nodes), 0);
    return (Job){{.rank = 0, .ranks = 1}, folder, folder};
}

/* ---- Leaving ---- */

static bool have_all_joined(const Job *job) {
    const size_t have_ended = list_files(ended(job->folder), "*").count; /* first, so that none is counted twice */
    const size_t joined = have_ended + list_files(running(job->folder), "*").count;
    return job->place.ranks != UNKNOWN_RANKS && joined >= (size_t)job->place.ranks;
}

static void await_late_ranks(const Job *job, double began) {
    const double deadline = began + (job->place.ranks == UNKNOWN_RANKS ? UNSIZED_ARRIVAL_SECONDS : ARRIVAL_SECONDS);
    while (seconds_now() < deadline && !have_all_joined(job)) pause_for(POLL_SECONDS);
}

typedef enum { ENDED_WELL, WAS_INTERRUPTED, WAS_ENDED, FAILED_BY_ITSELF } Blame;

/* The launcher ends the other ranks when one fails, and it is that one's status that tells what happened. */
static Blame blame_of(const Ending *ending) {
    if (!ending->status) return ending->interruption ? WAS_INTERRUPTED : ENDED_WELL;
    return ending->interruption || ending->signal == SIGKILL ? WAS_ENDED : FAILED_BY_ITSELF;
}

static void add_ending(Ending *all, const Ending *ending) {
    if (blame_of(ending) > blame_of(all)) {
        all->status = ending->status;
        all->signal = ending->signal;
        all->interruption = ending->interruption;
    }
    if (!*all->left_behind) memcpy(all->left_behind, ending->left_behind, sizeof all->left_behind);
    all->cut_off |= ending->cut_off;
    all->seconds = fmax(all->seconds, ending->seconds);
    all->cpu_seconds += ending->cpu_seconds;
}

/* On a full disk the others' files may be empty, but this rank's own ending is always known. */
static Outcome gather(const Job *job, Ending own) {
    const Strings markers = list_files(ended(job->own_folder), "*");
    Outcome outcome = {own, (int)markers.count};
    FOR_EACH(const char *, path, markers) {
        size_t size = 0;
        const Ending *const ending = (const Ending *)read_file(*path, &size);
        const bool is_own = whole_number(base_name(*path)) == job->place.rank;
        if (ending && size == sizeof *ending && !is_own) add_ending(&outcome.ending, ending);
    }
    return outcome;
}

Outcome leave_job(const Job *job, const Progress *own) {
    const char *const path = marker(running(job->folder), job->place.rank);
    if (access(path, F_OK) != 0)
        fail(EXIT_PROFILER, "no profile is written: the work folder was removed during the job");
    if (!own->ending.status) await_late_ranks(job, own->began);
    write_and_close(open(path, O_WRONLY), &own->ending, sizeof own->ending);
    if (rename(path, marker(ended(job->folder), job->place.rank)) != 0) unlink(path);
    if (rmdir(running(job->folder)) != 0) return (Outcome){0};
    if (rename(job->folder, job->own_folder) != 0)
        fail(EXIT_PROFILER, "no profile is written: %s: %s", printable(job->folder), strerror(errno));
    return gather(job, own->ending);
}
