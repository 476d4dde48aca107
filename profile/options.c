#include "options.h"
#include "files.h"

#include <getopt.h>

static const char USAGE[] =
    "usage: roofline-profile [options] -- COMMAND...\n"
    "Counts the FLOP, bytes and time of each function and hot loop, for roofline-report.\n"
    "The command runs once, with its own input, output, signals and exit status.\n"
    "\n"
    "  -o FILE          the profile [COMMAND.profile, or COMMAND-2.profile ... if that exists]\n"
    "  --limit SECONDS  cut the command off after this long\n"
    "  --same-work      the command is safe to repeat: run it once more, at native speed, for its times\n"
    "  --counters       run it under perf stat, for one point from the hardware's counters\n"
    "  --alone          under srun or mpirun, do not merge with the other ranks\n"
    "  --then SCRIPT    run this shell script once the profile is written, however the command ended\n"
    "  --check          run nothing: say whether the command can be profiled here\n"
    "  --help, --version\n";

static _Noreturn void print_and_exit(const char *text) {
    fputs(text, stdout);
    exit(fflush(stdout) ? EXIT_PROFILER : EXIT_SUCCESS);
}

static double read_seconds(const char *text) {
    char *end = NULL;
    const double seconds = strtod(text, &end);
    if (*end || !known(seconds) || seconds <= 0)
        fail(EXIT_USAGE, "--limit takes a number of seconds above 0, not '%s'", printable(text));
    return seconds;
}

Options read_options(int argc, char **argv) {
    static const struct option LONG_OPTIONS[] = {
        {"limit", required_argument, NULL, 'l'},
        {"same-work", no_argument, NULL, 's'},
        {"counters", no_argument, NULL, 'p'},
        {"alone", no_argument, NULL, 'a'},
        {"check", no_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {"then", required_argument, NULL, 't'},
        {NULL, 0, NULL, 0},
    };
    Options options = {.limit_seconds = INFINITY};
    /* "+" stops at the command, and ":" leaves the messages to us. */
    for (int at = optind, letter = 0; (letter = getopt_long(argc, argv, "+:o:h", LONG_OPTIONS, NULL)) != -1;
         at = optind) {
        switch (letter) {
        case 'o': options.output = optarg; break;
        case 'l': options.limit_seconds = read_seconds(optarg); break;
        case 't': options.then = optarg; break;
        case 's': options.same_work = true; break;
        case 'p': options.counters = true; break;
        case 'a': options.alone = true; break;
        case 'c': options.check = true; break;
        case 'h': print_and_exit(USAGE);
        case 'v': print_and_exit(PROFILE_VERSION_LINE "\n");
        case ':': fail(EXIT_USAGE, "%s needs a value", printable(argv[at]));
        default: fail(EXIT_USAGE, "%s is not an option (see --help)", printable(argv[at]));
        }
    }
    if (optind == argc) fail(EXIT_USAGE, "no command to profile: roofline-profile [options] -- COMMAND...");
    if (options.output && !*options.output) fail(EXIT_USAGE, "-o needs a file's name");
    for (int i = optind; i < argc; i++) APPEND(options.command, argv[i]);
    options.program = printable(base_name(argv[optind]));
    return options;
}

Strings words_in_command(const Options *options) {
    static const char SEPARATORS[] = " \t\n;&|<>()=\"'";
    Strings words = {0};
    FOR_EACH(const char *, word, options->command) {
        APPEND(words, *word);
        for (char *rest = strpbrk(*word, SEPARATORS) ? copied(*word) : NULL; rest;)
            APPEND(words, strsep(&rest, SEPARATORS));
    }
    return words;
}
