#include "caveats.h"

static const char *name_signal(int signal) { return format("signal %d (%s)", signal, strsignal(signal)); }

/* It must not have ended well. */
static const char *describe_ending(const Options *options, Ending ending) {
    if (ending.cut_off) return format("was cut off after %s s", figure(options->limit_seconds));
    const char *const status = format("ended with status %d", ending.status);
    if (ending.interruption)
        return format("was interrupted by %s, and %s after %s s", name_signal(ending.interruption), status,
                      figure(ending.seconds));
    return ending.signal ? format("%s, from %s", status, name_signal(ending.signal)) : status;
}

Strings caveats_on_job(const Options *options, const Job *job, Outcome outcome) {
    const Ending ending = outcome.ending;
    Strings caveats = {0};
    if (!ended_well(ending))
        APPEND(caveats, format("%s %s%s.", options->program, describe_ending(options, ending),
                               ending.cut_off || ending.interruption ? ": this is only its start" : ""));
    if (*ending.left_behind)
        APPEND(caveats, format("%s was not counted whole: it was still running when the command ended.",
                               printable(ending.left_behind)));
    if (job->place.ranks == UNKNOWN_RANKS)
        APPEND(caveats, format("The launcher does not say how many ranks it started, and this profile has %d. If there "
                               "were more, put roofline-profile before the launcher.",
                               outcome.ranks));
    else if (outcome.ranks < job->place.ranks)
        APPEND(caveats,
               format("The ranks did not all meet. To merge all %d, give each the same -o in a folder that all "
                      "nodes share, or put roofline-profile before the launcher.",
                      job->place.ranks));
    return caveats;
}

static const char *why_skipped(const Repeat *repeat, Ending first) {
    if (repeat->obstacle) return repeat->obstacle;
    if (!ended_well(first)) return "only a command that ends by itself with status 0 is repeated";
    return "the profiler was interrupted, or could not start it";
}

const char *caveat_on_repeat(const Options *options, const Repeat *repeat, Ending first, const Progress *progress) {
    if (progress->began == 0)
        return format("The native run of --same-work was skipped: %s.", why_skipped(repeat, first));
    if (ended_well(progress->ending)) return NULL;
    return format("The native run of --same-work %s, so its times are not used. It may have changed the files that %s "
                  "wrote: check them.",
                  describe_ending(options, progress->ending), options->program);
}
