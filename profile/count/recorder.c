#include "recorder.h"

#include "system.h"
#include "text.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { NUMBER_AND_SUFFIX_BYTES = 32, BUFFER_BYTES = 1 << 16, MORE_BYTES = 0x80, BITS_IN_A_BYTE = 7 };

static struct utsname host;
static char host_prefix[PATH_MAX - NUMBER_AND_SUFFIX_BYTES];
static char program[NAME_MAX + 1];
static Place place_of_rank;
static long owner; /* the process whose record it is, or 0 once it is abandoned */

static long file = -1;
static uint8_t buffer[BUFFER_BYTES];
static size_t buffered;

bool use_folder(const char *folder) {
    return system_call(SYS_uname, &host) == 0 && append_text(host_prefix, sizeof host_prefix, folder) &&
           append_text(host_prefix, sizeof host_prefix, "/") &&
           append_text(host_prefix, sizeof host_prefix, host.nodename) &&
           append_text(host_prefix, sizeof host_prefix, ".");
}

void run_file(char path[PATH_MAX], long number, const char *suffix) {
    path[0] = '\0';
    append_text(path, PATH_MAX, host_prefix);
    append_number(path, PATH_MAX, (uint64_t)number);
    append_text(path, PATH_MAX, suffix);
}

/* ---- The file ---- */

static bool open_for(long pid, int flags) {
    static char path[PATH_MAX];
    run_file(path, pid, RECORD_SUFFIX);
    file = open_file(path, O_WRONLY | O_APPEND | flags);
    if (file >= 0 && !has_disk_to_spare(file)) close_record();
    return file >= 0;
}

bool open_record(void) { return owner && owner == system_call(SYS_getpid) && open_for(owner, 0); }

void abandon_record(void) { owner = 0; }

/* A write past the program's limit on files would raise a signal. */
static void write_buffer(void) {
    const uint64_t end = (uint64_t)system_call(SYS_lseek, file, 0L, SEEK_END) + buffered;
    const bool fits = owner && end <= soft_limit(RLIMIT_FSIZE);
    if (!fits || system_call(SYS_write, file, buffer, buffered) != (long)buffered) abandon_record();
    buffered = 0;
}

void close_record(void) {
    if (buffered) write_buffer();
    system_call(SYS_close, file);
    file = -1;
}

/* ---- Entries ---- */

static void put_byte(uint8_t byte) {
    if (buffered == BUFFER_BYTES) write_buffer();
    buffer[buffered++] = byte;
}

static void put_number(uint64_t number) {
    for (; number >= MORE_BYTES; number >>= BITS_IN_A_BYTE) put_byte((uint8_t)(number | MORE_BYTES));
    put_byte((uint8_t)number);
}

void put_entry(EntryKind kind) { put_number(kind); }

void put_fields(const int64_t *fields, size_t count) {
    uint64_t present = 0;
    for (size_t i = 0; i < count; i++) present |= (uint64_t)(fields[i] != 0) << i;
    put_number(present);
    for (size_t i = 0; i < count; i++)
        if (fields[i]) put_number(fold_sign(fields[i]));
}

void put_text(const char *text) {
    put_number(strlen(text));
    while (*text) put_byte((uint8_t)*text++);
}

/* ---- Images ---- */

void restart_record(void) {
    struct timespec tick = {0};
    system_call(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
    buffered = 0;
    owner = system_call(SYS_getpid);
    if (!open_for(owner, O_CREAT)) {
        abandon_record();
        return;
    }
    const int64_t fields[IMAGE_FIELDS] = {[IMAGE_PID] = owner,
                                          [IMAGE_RANK] = place_of_rank.rank,
                                          [IMAGE_RANKS] = place_of_rank.ranks,
                                          [IMAGE_TICK_NS] = tick.tv_nsec};
    put_entry(ENTRY_IMAGE);
    put_fields(fields, IMAGE_FIELDS);
    put_text(program);
    put_text(host.nodename);
    close_record();
}

bool start_record(const char *program_path, Place place) {
    append_text(program, sizeof program, file_name(program_path));
    place_of_rank = place;
    restart_record();
    return owner != 0;
}

void announce_exec(const char *program_path) {
    if (!owner || !open_for(system_call(SYS_getpid), O_CREAT)) return;
    put_entry(ENTRY_EXEC);
    put_text(file_name(program_path));
    close_record();
}

void withdraw_exec(void) {
    if (!owner || !open_for(system_call(SYS_getpid), 0)) return;
    put_entry(ENTRY_EXEC_FAILED);
    close_record();
}
