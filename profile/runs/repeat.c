#include "repeat.h"
#include "../files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool is_stream(const struct stat *status) { return S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode); }

static bool is_at_end(int stream) {
    struct pollfd state = {.fd = stream, .events = POLLRDHUP};
    int unread_bytes = 0;
    return poll(&state, 1, 0) == 1 && ioctl(stream, FIONREAD, &unread_bytes) == 0 && unread_bytes == 0;
}

/* Standard input, and any other descriptor that the command inherits just for reading. */
static Positions find_inputs(void) {
    Positions inputs = {0};
    APPEND(inputs, (Position){.file = STDIN_FILENO});
    const Strings paths = list_files("/dev/fd", "[0-9]*");
    FOR_EACH(const char *, path, paths) {
        const int file = whole_number(base_name(*path));
        if (file > STDERR_FILENO && fcntl(file, F_GETFD) == 0 && (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY)
            APPEND(inputs, (Position){.file = file});
    }
    FOR_EACH(Position, input, inputs) input->offset = lseek(input->file, 0, SEEK_CUR);
    return inputs;
}

static bool is_standard_stream(const struct stat *status) {
    struct stat stream;
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fstat(file, &stream) == 0 && is_same_file(status, &stream)) return true;
    return false;
}

static const char *find_obstacle(const Options *options, Place place, Positions inputs) {
    if (place.ranks) return "a launcher cannot start its ranks twice. Put roofline-profile before the launcher";
    struct stat status;
    const Strings words = words_in_command(options);
    FOR_EACH(const char *, word, words)
        if (stat(*word, &status) == 0 && S_ISFIFO(status.st_mode) && !is_standard_stream(&status))
            return "an argument names a pipe, which cannot be read twice. Save its data in a file, and name that";
    FOR_EACH(const Position, input, inputs)
        if (fstat(input->file, &status) == 0 && is_stream(&status) && !is_at_end(input->file))
            return format("%s is a pipe or socket, which cannot be read twice. Redirect it from a file, or from the "
                          "null device if the command needs no input",
                          input->file == STDIN_FILENO ? "standard input" : format("descriptor %d", input->file));
    return NULL;
}

Repeat plan_repeat(const Options *options, Place place) {
    const Positions inputs = find_inputs();
    return (Repeat){find_obstacle(options, place, inputs), inputs};
}

/* A terminal has no offset, and is passed as it is. */
static void move_to(Positions positions) {
    FOR_EACH(const Position, position, positions)
        if (position->offset >= 0) lseek(position->file, position->offset, SEEK_SET);
}

void run_repeat(const Options *options, const Repeat *repeat, Strings environment, Progress *progress) {
    const Command command = {.words = options->command,
                             .environment = environment,
                             .output = open("/dev/null", O_WRONLY | O_CLOEXEC),
                             .limit_seconds = options->limit_seconds,
                             .is_repeat = true};
    if (command.output < 0) return;
    warn("running %s again for its native times, with its output discarded", options->program);
    const Positions after_first_run = find_inputs();
    move_to(repeat->inputs);
    run_command(&command, progress);
    move_to(after_first_run);
    close(command.output);
}
