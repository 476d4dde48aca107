/* What passes between roofline-profile and the library that it preloads to count and time a program's work.
 *
 * In: LD_PRELOAD names the library, and the variables below say what it is to do. Every process that descends from the
 * command is recorded, even one that is given an empty environment.
 * Out: a record for each process, in a folder. A process adds a checkpoint to its record now and then, and when it
 * ends. Counts and samples always reach the same checkpoint. read_records() is the only reader of the folder. */
#ifndef COUNTS_H
#define COUNTS_H

#include "../runs/launchers.h"

#include <stdbool.h>
#include <stdint.h>

#define PRELOADED_LIBRARY "libroofline-count.so"

/* The absolute path of a folder for one run's records. Without it the library does nothing. */
#define FOLDER_VARIABLE "ROOFLINE_COUNT_FOLDER"
/* If it is set, the program runs natively, and is only timed. */
#define NATIVE_VARIABLE "ROOFLINE_NATIVE"
/* Unset: model this machine's caches. "off": count FLOP and L1 bytes alone.
 * "49152,1048576,33554432": model caches of these sizes in bytes, of which the last is shared. */
#define CACHES_VARIABLE "ROOFLINE_COUNT_CACHES"

/* Settings of others, each an item of a list with colons. AddressSanitizer would refuse to start after a preloaded
 * library. The kernel cannot restart a restartable sequence that runs from a copy, so they are switched off. */
#define SANITIZER_VARIABLE "ASAN_OPTIONS"
#define SANITIZER_SETTING "verify_asan_link_order=0"
#define TUNABLES_VARIABLE "GLIBC_TUNABLES"
#define TUNABLES_SETTING "glibc.pthread.rseq=0"

/* x87 arithmetic counts as scalar FP64. */
typedef enum { COUNT_FP64, COUNT_FP32, COUNT_FP16, COUNT_BF16, COUNT_INT8, COUNT_TYPES } CountType;
typedef enum { COUNT_SCALAR, COUNT_128, COUNT_256, COUNT_512, COUNT_TILE, COUNT_WIDTHS } CountWidth;
typedef enum { COUNT_L1, COUNT_L2, COUNT_L3, COUNT_DRAM, COUNT_LEVELS } CountLevel;

/* A block's last instruction. */
typedef enum {
    ENDS_PLAINLY,  /* it runs on into the next */
    ENDS_BRANCH,   /* to `target`, or on into the next */
    ENDS_JUMP,     /* to `target` */
    ENDS_CALL,     /* of `target`, which is 0 if it is computed */
    ENDS_INDIRECT, /* a jump to a computed address */
    ENDS_RETURN
} BlockEnd;

/* What the cache model saw, with each burst weighed by the part of the run that it stands for. Only the ratios mean
 * anything. At L1 it is what the instructions moved. Below, it is the traffic between that level and the one above,
 * with write-backs; DRAM has write-allocate too. A machine with no L3 has 0 there. */
typedef struct {
    double bytes[COUNT_LEVELS];
    double written[COUNT_LEVELS]; /* the part of `bytes` that is stores or write-backs */
} SeenTraffic;

/* Straight-line code, with the work of all its executions by all threads of one process. Blocks may overlap, and an
 * offset may come twice: add them up, for no work is in two of them. */
typedef struct {
    const char *module; /* the file's path as in /proc/PID/maps, "[vdso]", or "" for generated code */
    uint64_t offset;    /* in that file (not its virtual address); for generated code, the address */
    uint32_t size;      /* bytes of code */
    BlockEnd end;
    uint64_t target;   /* an offset like `offset` */
    uint64_t mentions; /* the offset of the last code in its module whose address it takes, or 0 */
    bool is_probed;    /* it has accesses that the cache model should see */
    bool has_unknown;  /* instruction, whose work is missing here */
    uint64_t executions;
    double instructions;
    double gap_instructions;   /* the part of them that ran between the model's bursts */
    double added_instructions; /* of ours, that ran among those */
    double flop[COUNT_TYPES][COUNT_WIDTHS];
    double fma_flop; /* the part of `flop` from fused multiply-adds and dot products */
    double div_flop; /* and from divisions and square roots */
    double bytes;    /* that the instructions read and write */
    double written_bytes;
    double gather_bytes;  /* the part of `bytes` from gathers and scatters */
    SeenTraffic seen;     /* all of it */
    SeenTraffic in_dram;  /* the part from stretches in which the thread's misses mostly went to DRAM */
    double fetched_bytes; /* whole lines that this block brought into L1, weighed like `seen` */
    double used_bytes;    /* what was read or written of those lines while they stayed there */
} CountedBlock;

/* How a thread was running. */
typedef enum {
    IN_GAP,      /* counted */
    IN_BURST,    /* counted, and slowed by the cache model's probes */
    IN_PROFILER, /* our own code, at no place in the program */
    IN_NATIVE    /* not counted */
} Running;

typedef struct {
    const char *module; /* as for a block */
    uint64_t offset;
    uint64_t time_ns; /* of the day, which nodes share */
    uint32_t thread;  /* numbered within its process */
    Running running;
    bool at_tick;          /* the kernel's tick took it, and so took one of each other running thread at that moment */
    uint32_t own_us;       /* the thread's CPU time since its last sample */
    uint32_t fault_us;     /* the part of that in page faults, roughly */
    uint32_t system_us;    /* more of its time, in system calls that have since returned */
    uint64_t instructions; /* that it has run in this region since its last sample there; 0 outside regions */
} TakenSample;

/* One program image: a process has a new one after each exec. */
typedef struct {
    int pid;
    const char *program; /* with no folder */
    const char *host;
    Place place;
    uint64_t tick_ns; /* the period of the kernel's tick */
    uint64_t cpu_ns;  /* of all its threads, sampled or not */
} RecordedProcess;

/* Strings and blocks last only as long as the call that is given them. All but `process` may be NULL. */
typedef struct {
    void *context;
    /* Its blocks and samples follow. */
    void (*process)(void *context, const RecordedProcess *process);
    /* Only blocks that were executed. */
    void (*block)(void *context, const CountedBlock *block);
    void (*sample)(void *context, const TakenSample *sample);
    /* Work that is missing: the program's file name with no folder, and a sentence that reads on from it. The command
     * itself leaves no trace if it is static or setuid: then there is no process. */
    void (*loss)(void *context, const char *program, const char *sentence);
} RecordVisitor;

/* Call it when the processes have ended. Returns false, with errno set, if the folder or a record cannot be read. */
bool read_records(const char *folder, const RecordVisitor *visitor);

#endif
