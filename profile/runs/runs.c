#include "runs.h"
#include "../files.h"
#include "../keeper.h"
#include "../output.h"
#include "../rows/profile.h"
#include "../work_folder.h"
#include "caveats.h"
#include "preload.h"

#include <errno.h>
#include <time.h>

static const char COUNTED[] = "counted";
static const char NATIVE[] = "native";

typedef struct {
    const Options *options;
    time_t began;
    Job job;
    Output output;
    Repeat repeat;
} Plan;

static const char *records_in(const char *work_folder, const char *run) { return format("%s/%s", work_folder, run); }

/* ---- In the keeper ---- */

static Runs describe_runs(const Plan *plan, const Logbook *logbook, Outcome outcome) {
    const Options *const options = plan->options;
    Runs runs = {.options = options,
                 .began = plan->began,
                 .counted = {records_in(plan->job.own_folder, COUNTED), outcome.ending},
                 .caveats = caveats_on_job(options, &plan->job, outcome)};
    if (!options->same_work) return runs;
    const char *const caveat = caveat_on_repeat(options, &plan->repeat, outcome.ending, &logbook->repeat);
    if (caveat) APPEND(runs.caveats, caveat);
    else runs.native = (Run){records_in(plan->job.own_folder, NATIVE), logbook->repeat.ending};
    return runs;
}

static const char *text_of(const Profile *profile) {
    char *buffer = NULL;
    size_t size = 0;
    FILE *const out = open_memstream(&buffer, &size);
    if (out) write_profile(out, profile);
    if (!out || fclose(out) != 0) fail(EXIT_PROFILER, "out of memory");
    const char *const text = copied(buffer);
    free(buffer);
    return text;
}

static bool is_among(Strings texts, const char *wanted) {
    FOR_EACH(const char *, text, texts)
        if (same(*text, wanted)) return true;
    return false;
}

/* The caveats on the runs are told first, since the user needs them even if no profile can be made. */
static void write_if_last(const void *state, const Logbook *logbook) {
    const Plan *const plan = state;
    if (!plan->job.folder) return;
    const Outcome outcome = leave_job(&plan->job, &logbook->first);
    if (!outcome.ranks || logbook->first.began == 0) return;
    const Runs runs = describe_runs(plan, logbook, outcome);
    FOR_EACH(const char *, caveat, runs.caveats) warn("%s", *caveat);
    const Profile profile = make_profile(&runs);
    FOR_EACH(const char *, caveat, profile.caveats)
        if (!is_among(runs.caveats, *caveat)) warn("%s", *caveat);
    publish(&plan->output, text_of(&profile));
}

/* ---- Before the job ---- */

static void find_library(void *unused) {
    (void)unused;
    check_library();
}

/* One rank's refusal would make the launcher kill those that have started, so a rank refuses nothing. */
static Plan make_plan(const Options *options, Launch launch) {
    Plan plan = {.options = options, .began = time(NULL), .output = plan_output(options, launch.name)};
    if (options->same_work) plan.repeat = plan_repeat(options, launch.place);
    const char *const lack = attempt(find_library, NULL);
    if (!lack) plan.job = join_job(options, launch);
    if (!plan.job.folder) warn("%s runs without being profiled: %s", options->program, text_or(lack, NO_WORK_FOLDER));
    return plan;
}

/* It is empty if the run can have no folder for its records. */
static Strings environment_for(const Job *job, const char *run) {
    const char *const folder = job->folder ? records_in(job->folder, run) : NULL;
    if (!folder || (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)) return (Strings){0};
    return preload_environment(folder, run == COUNTED);
}

/* ---- The runs ---- */

/* Ctrl-C during the repeat must still stop a script that called us. Otherwise the first run's ending stands. */
static Ending ending_of(const Logbook *logbook) {
    const Ending repeat = logbook->repeat.ending;
    return repeat.signal && repeat.signal == repeat.interruption ? repeat : logbook->first.ending;
}

static void run_all(const Plan *plan, Logbook *logbook) {
    const Options *const options = plan->options;
    const bool may_repeat = options->same_work && !plan->repeat.obstacle;
    const Command command = {.words = options->command,
                             .environment = environment_for(&plan->job, COUNTED),
                             .limit_seconds = options->limit_seconds,
                             .last_run_of = may_repeat ? NULL : options};
    run_command(&command, &logbook->first);
    if (!may_repeat || !ended_well(logbook->first.ending) || interruption()) return;
    const Strings environment = environment_for(&plan->job, NATIVE);
    if (environment.count) run_repeat(options, &plan->repeat, environment, &logbook->repeat);
}

Ending profile_functions(const Options *options) {
    const Launch launch = find_launch();
    if (options->check || !launch.name) {
        check_output(options);
        check_library();
    }
    if (options->check) {
        if (!choose_work_place(options, false)) fail(EXIT_PROFILER, NO_WORK_FOLDER);
        return (Ending){0};
    }
    const Plan plan = make_plan(options, launch);
    const Keeper keeper = start_keeper(options, plan.job.own_folder, write_if_last, &plan);
    run_all(&plan, keeper.logbook);
    await_keeper(keeper);
    return ending_of(keeper.logbook);
}
