/* Appends entries to this process's record. The file is open only between open_record() and close_record(), so the
 * program never meets a descriptor of ours. Callers hold the lock. */
#ifndef RECORDER_H
#define RECORDER_H

#include "record.h"

#include <limits.h>

/* Keeps the folder's path. */
bool use_folder(const char *folder);
/* The path of this host's file with that number and suffix. A folder may be shared by the nodes of a cluster. */
void run_file(char path[PATH_MAX], long number, const char *suffix);
/* Makes the record, or goes on with the one that this process had before an exec, and starts an image in it. */
bool start_record(const char *program_path, Place place);
/* In the child of a fork. */
void restart_record(void);
/* Nothing is written after this. */
void abandon_record(void);

/* Returns false if nothing can be written just now. A write that fails abandons the record. */
bool open_record(void);
void close_record(void);
void put_entry(EntryKind kind);
void put_fields(const int64_t *fields, size_t count);
void put_text(const char *text);

/* An exec is announced, and then either fails or starts a new image. These may be called in the child of a vfork. */
void announce_exec(const char *program_path);
void withdraw_exec(void);

#endif
