/* roofline-report: the pipeline read -> model -> write. It never looks at the live machine. */
#include "report/analyse/analysis.h"
#include "report/analyse/compare.h"
#include "report/analyse/findings.h"
#include "report/analyse/gate.h"
#include "report/analyse/theory.h"
#include "report/data_sheet.h"
#include "report/folder.h"
#include "report/options.h"
#include "report/read/ert_config.h"
#include "report/read/inputs.h"
#include "report/write/comparison.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>

static const char VERSION[] = "roofline-report 1.2.0, reads formats 1 and 2";

/* ---- What a gate holds the runs to, where the user does not say ---- */

/* What the arguments gave. */
typedef struct {
    Inputs inputs;
    bool first_by_chance; /* the first run merely sorts first in a fleet or a folder */
    bool in_batches;      /* some argument gave several runs */
} Given;

/* After each argument, with what had been read before it. */
static void note_argument(Given *given, const Inputs *before) {
    const Inputs *const now = &given->inputs;
    if (now->runs.count < before->runs.count + 2) return;
    given->in_batches = true;
    if (!before->runs.count)
        given->first_by_chance = now->paths.count > before->paths.count + 1 || now->runs.at[0].on_node;
}

static void read_paths(Given *given, Strings paths) {
    FOR_EACH(const char *, path, paths) {
        const Inputs before = given->inputs;
        read_path(&given->inputs, *path);
        note_argument(given, &before);
    }
}

static Gate settle_gate(Gate gate, const Given *given, Machines machines) {
    if (!gate.least_shares.count) {
        if (gate.against != AGAINST_UNSAID) fail(EXIT_USAGE, "--against needs --fail-below");
        return gate;
    }
    const bool has_sheet = is_sheet(machines, &machines.at[machines.count - 1]);
    const size_t runs = machines.count - has_sheet;
    if (gate.against == AGAINST_UNSAID) {
        const bool lone_node = runs == 1 && (gate.expected.count || gate.expected.hosts.count);
        const bool listed_nodes = !given->in_batches && machines.at[0].on_node && runs >= LEAST_FOR_OUTLIERS;
        const bool has_reference =
            !given->first_by_chance && !lone_node && !(listed_nodes && machines.at[0].run.failure);
        gate.against = has_sheet ? AGAINST_SHEET : has_reference ? AGAINST_FIRST : AGAINST_MEDIAN;
        gate.first_is_node = gate.against == AGAINST_FIRST && listed_nodes;
    }
    if (gate.against == AGAINST_FIRST && runs < 2)
        fail(EXIT_USAGE, "--fail-below needs two runs or more, or --against theory");
    return gate;
}

/* ---- The pipeline ---- */

static void analyse(Machine *machine, const Typed *typed, const Focus *focus) {
    add_warnings(machine);
    compute_theory(machine, typed);
    memory_theory(machine, typed);
    if (!machine->run.failure) judge_points(machine, typed, focus);
    list_findings(machine, typed);
}

/* One node that lacks a case must not end a fleet's report. */
static Machines machines_to_draw(const Report *report) {
    Machine *fullest = report->machines.at;
    FOR_EACH(Machine, machine, report->machines)
        if (machine->run.rows.count > fullest->run.rows.count) fullest = machine;
    return report->comparison.fleet ? (Machines){fullest, 1} : report->machines;
}

static Report make_report(Given *given, const Options *options) {
    const Figure *const figure = &options->figure;
    Report report = {.machines = join_inputs(&given->inputs),
                     .focus = {sole_threads(figure), sole_precision(figure), options->by_loop},
                     .figure = *figure};
    if (report.machines.count > 1 && has_typed_theory(options) && options->gate.against != AGAINST_THEORY)
        fail(EXIT_USAGE, "typed theory describes one machine, or all with --against theory, and there are %zu runs",
             report.machines.count);
    add_typed_roofs(&report.machines, options, report.focus.precision);
    const Gate gate = settle_gate(options->gate, given, report.machines);
    Machines with_missing = report.machines;
    add_missing_nodes(&with_missing, &gate);
    report.machines.at = with_missing.at;
    FOR_EACH(Machine, machine, with_missing) {
        const bool sheet = is_sheet(report.machines, machine);
        if (sheet && machine != report.machines.at && !machine->points.count)
            machine->points = points_for_sheet(report.machines.at);
        analyse(machine, sheet ? &(Typed){0} : &options->typed, &report.focus);
    }
    report.comparison = compare(with_missing, report.focus.threads);
    check_figure(figure, machines_to_draw(&report));
    report.verdict = apply_gate(&gate, &report.comparison, report.focus.threads);
    return report;
}

static int run_report(const Options *options) {
    if (!options->paths.count && !has_typed_theory(options) && !has_typed_roofs(options))
        fail(EXIT_USAGE, "give a file, or figures such as --peak and --bandwidth (see --help)");
    Given given = {0};
    read_paths(&given, options->paths);
    const Report report = make_report(&given, options);
    const bool written = !options->folder || write_folder(options->folder, report, given.inputs.paths);
    options->format->write(stdout, &report);
    if (options->format->is_bare) warn_of_runs(&report);
    warn_of_verdict(&report);
    if (!report.verdict.passed) return EXIT_BELOW;
    bool any_ran = false;
    FOR_EACH(const Machine, machine, report.machines) any_ran |= !machine->run.failure;
    return written && any_ran ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int report_main(int argc, char *const *argv) {
    const Options options = read_options(argc, argv);
    int status = EXIT_SUCCESS;
    if (options.help) print_help(stdout);
    else if (options.version) puts(VERSION);
    else if (options.folder_to_check) check_folder(options.folder_to_check);
    else if (options.ert_config) print_ert_config(stdout, options.ert_config);
    else status = run_report(&options);
    if (fflush(stdout) != 0 || ferror(stdout)) fail(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return status;
}

#ifndef REPORT_NO_MAIN
int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* text is UTF-8, and numbers are read and written alike in every locale */
    signal(SIGXFSZ, SIG_IGN);       /* a file-size limit is then a failed write like any other */
    return report_main(argc, argv);
}
#endif
