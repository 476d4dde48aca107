/* roofline-profile counts and times a command's work, and judges nothing: that is roofline-report's job.
 * The files in this folder need only a C compiler. Those below it need x86-64 Linux, Zydis and elfutils. */
#include "command.h"
#include "counters.h"
#ifdef HAVE_TRANSLATOR
#include "runs/runs.h"
#endif

#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

/* A file of ours would otherwise take the number of a standard stream that the caller has closed. The command finds
 * the stream closed again. */
static void reserve_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR | O_CLOEXEC) < 0) exit(EXIT_PROFILER);
}

int main(int argc, char **argv) {
    program_name = "roofline-profile";
    setlocale(LC_CTYPE, "C.UTF-8");
    reserve_standard_streams();
    const Options options = read_options(argc, argv);
    find_program(options.command.at[0]);
    take_over_signals();
    adopt_orphans();
#ifdef HAVE_TRANSLATOR
    if (!options.counters) end_like(profile_functions(&options));
#endif
    end_like(profile_with_counters(&options));
}
