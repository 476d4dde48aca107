/* What each thread has of its own. Translated code reaches it through GS, which Linux programs leave unused. */
#ifndef THREAD_H
#define THREAD_H

#include "../count/blocks.h"
#include "../count/environment.h"
#include "../count/watcher.h"
#include "../sample/sampler.h"
#include "layout.h"
#include "registers.h"

enum { VECTOR_STATE_BYTES = 2688, LIBRARY_STACK_BYTES = 1 << 17, SIGNAL_STACK_BYTES = 1 << 18 };
enum { MAX_VARIABLES = 1 << 15 };

/* Where translated code keeps things for a few instructions. A signal handler saves them like registers. */
typedef struct {
    uint64_t borrowed;
    uint64_t spare;
    uint64_t flags;
    uint64_t loop_start; /* a loop counter's register, as it was on the way in */
    uint32_t exit;
    uint32_t own_flags; /* while a handler is shown the program's */
} Slots;

/* The operand of ldtilecfg. */
typedef struct {
    uint8_t palette[16];
    uint16_t row_bytes[16];
    uint8_t rows[16];
} TileShapes;

typedef struct Thread {
    /* The program's state, while the thread is in the library. */
    uint64_t registers[REGISTERS];
    uint64_t flags;
    uint64_t signal_mask;
    const void *resume;
    struct Thread *self;
    void *stack_top;
    _Alignas(64) uint8_t vectors[VECTOR_STATE_BYTES];

    Slots slots;
    void (*gate)(void);
    TileShapes tiles;
    Mode mode;
    _Atomic bool in_use;
    _Atomic long id;
    bool is_native;         /* it runs the program's own code, and so is only timed */
    bool held_by_parent;    /* the child of a vfork */
    bool forked;            /* it is the copy in the child of a fork, which has not begun yet */
    bool has_just_given_up; /* it was sent to run natively, and has not been seen to do so yet */
    uint64_t gave_up_at;
    Loss gave_up_for;          /* or LOSSES */
    uint64_t exec_environment; /* the program's own, in case the exec fails */
    Register exec_register;
    const Region *last_sampled; /* the region that its last sample found it in, or NULL */
    stack_t programs_stack;     /* for signals, as the program believes it to be */
    void *(*routine)(void *);   /* that a thread which starts natively is to run */
    void *argument;
    struct Thread *next;
    Sampler sampler;
    _Alignas(16) uint8_t signal_stack[SIGNAL_STACK_BYTES];
    _Alignas(16) uint8_t stack[LIBRARY_STACK_BYTES];

    /* The threads of a process that is not counted end here. */
    Watcher watcher;
    JoinedLists joined_lists;
    const char *environment[MAX_VARIABLES];
    Counts counts;
} Thread;

_Static_assert(offsetof(Thread, registers) == AT_REGISTERS && offsetof(Thread, flags) == AT_FLAGS &&
                   offsetof(Thread, signal_mask) == AT_SIGNAL_MASK && offsetof(Thread, resume) == AT_RESUME &&
                   offsetof(Thread, self) == AT_SELF && offsetof(Thread, stack_top) == AT_STACK_TOP &&
                   offsetof(Thread, vectors) == AT_VECTORS,
               "layout.h");

/* What the library does in this process. */
typedef struct {
    long id;
    bool is_recorded;
    bool is_counted; /* or was at first: its signals pass through our gate */
    _Atomic bool has_native_threads;
} Process;
extern Process process;

/* Under the lock. Returns NULL if there is no memory. */
Thread *take_thread(void);
/* The calling thread's, or NULL if it started out of our sight. */
Thread *own_thread(void);

/* The rest are for the calling thread, with signals blocked. */
void begin_thread(Thread *thread);
/* In the child of a fork, under the lock. */
void begin_forked_process(Thread *thread);
/* Reports what it has done to the schedule of bursts, and sets its mode. */
void take_turn(Thread *thread, Progress progress);
/* It runs natively from here on. `loss` is why, or LOSSES if it is about to fault. */
void detach_thread(Thread *thread, Loss loss);
/* These bring the record up to date, before the process ends or makes an exec. `thread` may be NULL. */
void end_image(Thread *thread);
void prepare_exec(Thread *thread, const char *path);
void recover_from_exec(Thread *thread);

/* Makes the system call in the registers: clone, clone3, fork or vfork. The child goes on from `next`. Returns false if
 * there is no memory for it. */
bool clone_thread(Thread *thread, const uint8_t *next, long *result);
_Noreturn void end_thread(Thread *thread);

#endif
