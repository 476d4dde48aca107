#include "counters.h"
#include "../report/facts/events.h"
#include "files.h"
#include "keeper.h"
#include "output.h"
#include "work_folder.h"

#include <ctype.h>
#include <errno.h>

static const char *cpuinfo_value(const char *cpuinfo, const char *label) {
    const char *const line = strstr(cpuinfo, format("\n%s\t", label));
    const char *const colon = line ? strchr(line, ':') : NULL;
    return colon ? trim(format("%.*s", (int)strcspn(colon + 1, "\n"), colon + 1)) : "";
}

const char *name_cpu(const char *cpuinfo) {
    if (*cpuinfo_value(cpuinfo, "CPU implementer"))
        return strstr(format(" %s ", cpuinfo_value(cpuinfo, "Features")), " sve ") ? "ARM-sve" : "ARM";
    const char *const vendor = cpuinfo_value(cpuinfo, "vendor_id");
    if (!*vendor) return "unknown";
    return format("%s-%02lx-%02lx", vendor, strtoul(cpuinfo_value(cpuinfo, "cpu family"), NULL, 10),
                  strtoul(cpuinfo_value(cpuinfo, "model"), NULL, 10));
}

/* perf's own numbers are in the C locale, so that no decimal comma runs into them. */
static Command perf_stat(const char *events, bool whole_machine) {
    Command command = {.limit_seconds = INFINITY};
    const char *const words[] = {"perf", "stat", "-x", ";", "-e", events};
    for (size_t i = 0; i < COUNT(words); i++) APPEND(command.words, words[i]);
    if (whole_machine) APPEND(command.words, "-a");
    APPEND(command.environment, "LC_ALL=C");
    return command;
}

/* ---- Choosing events ---- */

/* "<not counted>" is no refusal: on a hybrid CPU it says only that `true` ran on the other type of core. */
static bool perf_accepts(const char *events, bool whole_machine) {
    FILE *const output = tmpfile();
    if (!output) fail(EXIT_PROFILER, "cannot make a temporary file: %s", strerror(errno));
    Command probe = perf_stat(events, whole_machine);
    APPEND(probe.words, "true");
    probe.output = fileno(output);
    Progress progress = {0};
    run_command(&probe, &progress);
    const int signal = progress.ending.interruption;
    if (signal) end_like((Ending){.status = EXIT_SIGNAL + signal, .signal = signal});
    bool refused = progress.ending.status != 0;
    bool counts = false;
    rewind(output);
    for (char line[BUFSIZ]; fgets(line, sizeof line, output);) {
        refused |= after(line, "<not supported>;") != NULL;
        counts |= after(line, "<not counted>;") || (isdigit((unsigned char)*line) && strchr(line, ';'));
    }
    fclose(output);
    return counts && !refused;
}

/* "x%d*3" is "x0,x1,x2": an event for each memory channel. */
static const char *spell_out(const char *spelling) {
    const char *const number = strstr(spelling, "%d");
    const char *const star = strrchr(spelling, '*');
    if (!number || !star) return spelling;
    const char *const rest = number + strlen("%d");
    const char *list = NULL;
    for (long channel = 0; channel < strtol(star + 1, NULL, 10); channel++) {
        const char *const name =
            format("%.*s%ld%.*s", (int)(number - spelling), spelling, channel, (int)(star - rest), rest);
        list = joined(list, ",", name);
    }
    return list;
}

/* Only the first: two spellings of one event would take two counters, and be added twice. */
static const char *accepted_spelling(const Event *event, const char *cpu) {
    const char *spellings = event->ask;
    if (event->raw_on && matches(cpu, event->raw_on)) spellings = joined(spellings, "|", format("r%04x", event->raw));
    for (char *rest = spellings ? format("%s", spellings) : NULL; rest;) {
        const char *const spelling = spell_out(strsep(&rest, "|"));
        if (perf_accepts(spelling, event->counts == DRAM_BYTES)) return spelling;
    }
    return NULL;
}

/* All of them: the two core types of a hybrid CPU have events of their own for the same work. */
static const char *flop_events(const char *cpu) {
    const char *list = NULL;
    for (const Event *event = EVENTS; event < EVENTS + EVENT_COUNT; event++) {
        const bool counts_flop = event->counts == FLOP || event->counts == FLOP_PER_128_BITS;
        const char *const spelling = counts_flop ? accepted_spelling(event, cpu) : NULL;
        if (spelling) list = joined(list, ",", spelling);
    }
    return list;
}

/* The first that count reads and writes, with nothing counted twice. */
static const char *byte_events(const char *cpu, Quantity quantity) {
    const char *list = NULL;
    unsigned covered = 0;
    for (const Event *event = EVENTS; event < EVENTS + EVENT_COUNT; event++) {
        const bool wanted = event->counts == quantity && !(event->covers & covered);
        const char *const spelling = wanted ? accepted_spelling(event, cpu) : NULL;
        if (!spelling) continue;
        list = joined(list, ",", spelling);
        covered |= event->covers;
    }
    return list;
}

Choice choose_events(const char *cpu) {
    Choice choice = {.cpu = cpu};
    const char *const flop = flop_events(cpu);
    if (!flop) return choice;
    const char *const dram = byte_events(cpu, DRAM_BYTES);
    const char *const bytes = dram ? dram : byte_events(cpu, MISSED_BYTES);
    choice.events = format("duration_time,%s", flop);
    if (bytes) choice.events = joined(choice.events, ",", bytes);
    choice.whole_machine = dram != NULL;
    return choice;
}

/* ---- The run ---- */

static _Noreturn void explain_no_counters(const Options *options) {
    warn("no FLOP counters can be read here: perf is missing, kernel.perf_event_paranoid forbids it, this is a virtual "
         "machine, or the CPU has none (Intel up to Haswell, Neoverse N1, Cortex-A76 and A78).");
    if (!options->counters)
        warn("On x86-64 Linux, a build with Zydis and elfutils needs no counters: see docs/profiling.md.");
    fail(EXIT_PROFILER, "Or count in your program, print a table like this, and run: roofline-report run.txt "
                        "points.csv\nname,flops,bytes,seconds\nmy kernel,2e9,12e9,0.8");
}

typedef struct {
    const Options *options;
    Choice choice;
    Output output;
    const char *folder;
} Plan;

static const char *counts_file(const Plan *plan) { return format("%s/counts", plan->folder); }

/* perf exits with 0 when its command dies of a signal, so a shell turns the signal into a status. A second shell notes
 * its own id, and becomes the job. */
#define RUN_JOB "shift; sh -c 'echo $$ >\"$0\"; exec \"$@\"' \"$@\"; exit $?"

static Command under_perf(const Plan *plan) {
    const char *const locale = getenv("LC_ALL");
    const char *const script = locale ? "LC_ALL=$1; " RUN_JOB : "unset LC_ALL; " RUN_JOB;
    Command command = perf_stat(plan->choice.events, plan->choice.whole_machine);
    command.job_file = format("%s/job", plan->folder);
    command.limit_seconds = plan->options->limit_seconds;
    const char *const words[] = {
        "-o", counts_file(plan), "--", "sh", "-c", script, "sh", text_or(locale, ""), command.job_file};
    for (size_t i = 0; i < COUNT(words); i++) APPEND(command.words, words[i]);
    FOR_EACH(const char *, word, plan->options->command) APPEND(command.words, *word);
    return command;
}

static void write_point(const void *state, const Logbook *logbook) {
    const Plan *const plan = state;
    const Ending ending = logbook->first.ending;
    if (ending.status && !ending.interruption)
        fail(EXIT_PROFILER, "the command failed with status %d, so it has no point", ending.status);
    char *counts = read_file(counts_file(plan), NULL);
    if (!counts || !strchr(counts, ';')) fail(EXIT_PROFILER, "perf wrote no counts");
    const char *text =
        format(PERF_HEADING "\nrun-profile: %s\nrun-perf-scope: %s\nrun-perf-cpu: %s\n", plan->options->program,
               plan->choice.whole_machine ? "machine" : "command", printable(plan->choice.cpu));
    while (counts) {
        const char *const line = strsep(&counts, "\n");
        if (*line && *line != '#') text = format("%s%s\n", text, line);
    }
    publish(&plan->output, text);
}

Ending profile_with_counters(const Options *options) {
    check_output(options);
    const Choice choice = choose_events(name_cpu(text_or(read_file("/proc/cpuinfo", NULL), "")));
    if (!choice.events) explain_no_counters(options);
    if (options->check) return (Ending){0};
    const char *const folder = make_work_folder(choose_work_place(options, false));
    if (!folder) fail(EXIT_PROFILER, NO_WORK_FOLDER);
    const Plan plan = {options, choice, plan_output(options, NULL), folder};
    const Keeper keeper = start_keeper(options, folder, write_point, &plan);
    const Command command = under_perf(&plan);
    run_command(&command, &keeper.logbook->first);
    await_keeper(keeper);
    Ending ending = keeper.logbook->first.ending;
    if (ending.status == EXIT_SIGNAL + ending.interruption) ending.signal = ending.interruption;
    return ending;
}
