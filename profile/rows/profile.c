#include "profile.h"
#include "functions.h"
#include "loops.h"
#include "samples.h"

#include <sys/stat.h>
#include <unistd.h>

static const double LISTED_SHARE = 0.001; /* of the time or of the FLOP, for a function to have a row */
static const double HOT_SHARE = 0.005;    /* of the time, for a loop to have one */
/* CPU time that no sample saw is worth a caveat above both of these. Loading a program and ending it take some. */
static const double UNSEEN_SHARE = 0.1;
static const double UNSEEN_SECONDS = 0.1;

static void add_caveat(Profile *profile, const char *caveat) {
    FOR_EACH(const char *, earlier, profile->caveats)
        if (same(*earlier, caveat)) return;
    APPEND(profile->caveats, caveat);
}

/* ---- What went amiss ---- */

typedef struct {
    const Options *options;
    Profile *profile;
} Naming;

/* No library can be preloaded into these, so they leave no trace of their own. It fails if the job has removed its own
 * program. */
static void name_unreachable_command(void *state) {
    Profile *const profile = ((Naming *)state)->profile;
    const char *const path = find_program(((Naming *)state)->options->command.at[0]);
    struct stat status;
    if (stat(path, &status) != 0) return;
    const bool changes_user = (status.st_mode & S_ISUID && status.st_uid != getuid()) ||
                              (status.st_mode & S_ISGID && status.st_gid != getgid());
    const char *const kind = is_static_program(path) ? "statically linked" : changes_user ? "setuid or setgid" : NULL;
    if (kind) add_caveat(profile, format("%s was not profiled: it is %s.", profile->program, kind));
}

static void name_losses(const Samples *samples, Ending ending, Profile *profile) {
    FOR_EACH(const char *, loss, samples->losses) add_caveat(profile, *loss);
    if (samples->ranks_seen.count < (size_t)samples->ranks)
        add_caveat(profile,
                   format("Only %zu of the job's %d ranks were profiled.", samples->ranks_seen.count, samples->ranks));
    const double unseen = ending.cpu_seconds - cpu_seconds_in(samples->ticks) - samples->system_seconds;
    if (unseen > UNSEEN_SHARE * ending.cpu_seconds && unseen > UNSEEN_SECONDS)
        add_caveat(profile, format("%s of the CPU time is in no row: it went to starting and ending processes, or to "
                                   "programs that could not be profiled.",
                                   percent(unseen / ending.cpu_seconds)));
}

static void name_unknown_instructions(Rows functions, Profile *profile) {
    FOR_EACH(Row *const, row, functions)
        if ((*row)->has_unknown)
            add_caveat(profile,
                       format("%s was timed but not counted: it has an instruction that the profiler's decoder "
                              "does not know. A newer Zydis may.",
                              (*row)->name));
}

/* ---- Rows ---- */

static int compare_results(const void *first, const void *second) {
    const Result *const a = first;
    const Result *const b = second;
    if (a->time.timing.seconds != b->time.timing.seconds)
        return a->time.timing.seconds > b->time.timing.seconds ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Two modules may each have a function of one name. */
static void put_in_order(Results results) {
    FOR_EACH(Result, result, results)
        FOR_EACH(const Result, other, results)
            if (other != result && same(other->row->name, result->row->name))
                result->name = format("%s (%s)", result->row->name, result->row->module->name);
    if (results.count) qsort(results.at, results.count, sizeof(Result), compare_results);
}

static void add_to_rest(Result *rest, const Result *result) {
    for (size_t i = 0; i < WORK_FIELDS; i++) rest->work.at[i] += known_or(result->work.at[i], 0);
    rest->time.timing.seconds += result->time.timing.seconds;
    rest->time.timing.samples += result->time.timing.samples;
    rest->counted_time.timing.seconds += result->counted_time.timing.seconds;
}

static Results results_of(Rows rows, RunKind timed_run) {
    Results results = {0};
    FOR_EACH(Row *const, row, rows)
        if (!same((*row)->module->name, PRELOADED_LIBRARY)) APPEND(results, result_of(*row, timed_run));
    return results;
}

static double cpu_seconds_of(Results results) {
    double seconds = 0;
    FOR_EACH(const Result, result, results) seconds += result->time.timing.cpu_seconds;
    return seconds;
}

static void list_functions(Results all, Profile *profile) {
    const Estimate none = {.timing.threads = 1, .least_seconds = UNKNOWN, .most_seconds = UNKNOWN};
    const double cpu_seconds = cpu_seconds_of(all);
    double flop = 0;
    FOR_EACH(const Result, result, all) flop += flop_in(&result->row->work);
    profile->rest = (Result){.name = "(the rest)",
                             .time = none,
                             .counted_time = none,
                             .large = {UNKNOWN, UNKNOWN},
                             .withheld = "many small functions"};
    FOR_EACH(const Result, result, all) {
        const double seconds = result->time.timing.cpu_seconds;
        const bool matters = seconds > LISTED_SHARE * cpu_seconds || flop_in(&result->row->work) > LISTED_SHARE * flop;
        if ((matters || seconds > 0) && result->row->is_idle) profile->idle_seconds += seconds;
        else if (matters) APPEND(profile->functions, *result);
        else add_to_rest(&profile->rest, result);
    }
    put_in_order(profile->functions);
    FOR_EACH(const Result, result, profile->functions)
        if (!result->withheld && result->time.timing.threads > profile->threads)
            profile->threads = result->time.timing.threads;
}

static void list_loops(Results all, double cpu_seconds, Profile *profile) {
    FOR_EACH(const Result, result, all)
        if (result->time.timing.cpu_seconds > HOT_SHARE * cpu_seconds && !result->row->function->is_idle)
            APPEND(profile->loops, *result);
    put_in_order(profile->loops);
}

/* ---- The whole command ---- */

/* The part of the wall time that they take: threads that work at once share it. */
static double wall_seconds_in(Ticks ticks) {
    double seconds = 0;
    FOR_EACH(const Tick, tick, ticks) seconds += tick->is_idle ? 0 : tick->cpu_seconds / tick->working;
    return seconds;
}

/* The counted run's wall time, less our own and less what counting added to each function. */
static double seconds_alone(Ending counted, const Samples *samples, Results functions) {
    double kept = 0;
    FOR_EACH(const Result, result, functions) {
        const Ticks ticks = result->row->ticks[COUNTED_RUN];
        kept += wall_seconds_in(ticks) * known_or(result->counted_time.timing.cpu_seconds / cpu_seconds_in(ticks), 1);
    }
    return fmax(counted.seconds - wall_seconds_in(samples->ticks), 0) + kept;
}

Profile make_profile(const Runs *runs) {
    const Run *const by_kind[RUNS] = {[COUNTED_RUN] = &runs->counted, [NATIVE_RUN] = &runs->native};
    Profile profile = {.program = runs->options->program,
                       .status = runs->counted.ending.status,
                       .timed_run = runs->native.folder ? NATIVE_RUN : COUNTED_RUN,
                       .counted_run_seconds = runs->counted.ending.seconds,
                       .threads = 1};
    FOR_EACH(const char *, caveat, runs->caveats) add_caveat(&profile, *caveat);
    attempt(name_unreachable_command, &(Naming){runs->options, &profile});
    Program program = read_program(runs->counted.folder, runs->began);
    Table functions = {0};
    FOR_EACH(Code *const, code, program.modules) {
        settle_blocks(*code);
        find_functions(*code, &functions);
    }
    Samples samples[RUNS] = {0};
    for (RunKind run = COUNTED_RUN; run < RUNS && by_kind[run]->folder; run++) {
        samples[run] = read_samples(by_kind[run]->folder, run, &program, &functions);
        name_losses(&samples[run], by_kind[run]->ending, &profile);
    }
    name_unknown_instructions(functions.rows, &profile);
    const Results results = results_of(functions.rows, profile.timed_run);
    const double cpu_seconds = cpu_seconds_of(results);
    Table loops = {0};
    FOR_EACH(Code *const, code, program.modules) find_loops(*code, HOT_SHARE * cpu_seconds, &loops);
    for (RunKind run = COUNTED_RUN; run < RUNS; run++) give_ticks_to_loops(&samples[run], run);
    list_functions(results, &profile);
    list_loops(results_of(loops.rows, profile.timed_run), cpu_seconds, &profile);

    const Samples *const timed = &samples[profile.timed_run];
    profile.seconds =
        runs->native.folder ? runs->native.ending.seconds : seconds_alone(runs->counted.ending, timed, results);
    profile.system_seconds = timed->system_seconds;
    profile.processes = timed->processes;
    profile.nodes = (int)fmax((double)timed->hosts.count, 1);
    return profile;
}
