/* `branches SEED PROGRAMS` runs random nests of loops, branches and calls, for long enough to become regions, under a
 * rain of timer signals. Each addition adds 1 to XMM0, so the programs count their own FLOP. It prints a digest of the
 * registers that each leaves, and then all their FLOP. */
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

enum { CODE_BYTES = 1 << 18, LEAVES = 2, DEEPEST = 3, TURNS = 150000, MOST_BREAKS = 64 };
enum { ALWAYS = -1, BELOW = 2, NOT_BELOW = 3, NOT_EQUAL = 5 };
static const uint64_t SENTINEL = 0x1122334455667788;

/* RBX is a random number, RBP points at a State, R8 to R10 count the loops, R13 to R15 hold their next values, and RSI
 * and R12 are never used. */
typedef struct {
    uint64_t turns[DEEPEST + 1];
    const uint8_t *leaves[LEAVES];
} State;

static uint8_t code[CODE_BYTES];
static uint8_t *next;
static const uint8_t *leaves[LEAVES];
static const uint8_t *running;
static uint64_t seed;

static uint8_t draw(unsigned below) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint8_t)((seed >> 33) % below);
}

static void put(const void *bytes, size_t count) { next = mempcpy(next, bytes, count); }
#define PUT(...) put((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void land(uint8_t *end, const uint8_t *target) { memcpy(end - 4, &(int32_t){(int32_t)(target - end)}, 4); }

static uint8_t *put_jump(int condition) {
    if (condition == ALWAYS) PUT(0xe9, 0, 0, 0, 0);
    else PUT(0x0f, (uint8_t)(0x80 | condition), 0, 0, 0, 0);
    return next;
}

static void put_additions(void) {
    for (int count = draw(3); count >= 0; count--) PUT(0xf2, 0x0f, 0x58, 0xc1); /* addsd xmm0, xmm1 */
}

/* Leaves the flags "below" in so many of 128 turns, and at times carries them into another block. */
static void put_chance(uint8_t chance) {
    PUT(0x48, 0x69, 0xdb, 0x95, 0x7f, 0x2d, 0x4c, 0x48, 0xff, 0xc3); /* imul rbx, rbx, constant; inc rbx */
    PUT(0x48, 0x89, 0xd8, 0x48, 0xc1, 0xe8, 57, 0x83, 0xf8, chance); /* mov rax, rbx; shr rax, 57; cmp eax, chance */
    if (draw(4)) return;
    uint8_t *const jump = put_jump(ALWAYS);
    land(jump, next);
    put_additions();
}

static void put_call(void) {
    switch (draw(3)) {
    case 0:
        PUT(0xe8, 0, 0, 0, 0);
        land(next, leaves[draw(LEAVES)]);
        break;
    case 1: PUT(0xff, 0x55, offsetof(State, leaves)); break; /* call [rbp + leaves] */
    default:
        put_chance(draw(128));
        PUT(0x48, 0x8b, 0x45, offsetof(State, leaves));                       /* mov rax, [rbp + leaves] */
        PUT(0x48, 0x0f, 0x42, 0x45, offsetof(State, leaves) + 8, 0xff, 0xd0); /* cmovb rax, the other; call rax */
    }
}

typedef struct {
    uint8_t *jumps[MOST_BREAKS];
    int count;
} Breaks;

static void put_statements(int depth, Breaks *breaks);

/* NOLINTBEGIN(misc-no-recursion): programs nest */
static void put_loop(int depth) {
    const uint8_t kind = draw(5);
    const uint8_t turns = (uint8_t)(1 + draw(depth == DEEPEST - 1 ? 12 : 4));
    const uint8_t reg = (uint8_t)depth;
    const uint8_t in_memory = (uint8_t)(sizeof(uint64_t) * (reg + 1));
    const uint8_t step = (uint8_t)(1 + draw(8));
    Breaks breaks = {.count = 0};
    if (kind == 3) PUT(0x48, 0xc7, 0x45, in_memory, turns, 0, 0, 0); /* mov [rbp + turns], turns */
    else if (kind == 4) PUT(0x41, 0xbd + reg, 0, 0, 0, 0, 0x4d, 0x31, 0xc0 | reg << 3 | reg); /* both to 0 */
    else PUT(0x41, 0xb8 | reg, kind ? turns : 0, 0, 0, 0);                                    /* mov r, turns or 0 */
    uint8_t *const into_middle = draw(4) ? NULL : put_jump(ALWAYS);
    const uint8_t *const head = next;
    if (kind == 4) PUT(0x4d, 0x89, 0xc0 | (5 + reg) << 3 | reg); /* mov r, its next value */
    put_additions();
    if (into_middle) land(into_middle, next);
    if (draw(3)) put_statements(depth + 1, &breaks);
    if (kind == 0) PUT(0x49, 0x83, 0xc0 | reg, step, 0x49, 0x83, 0xf8 | reg, (uint8_t)(step * turns)); /* add; cmp */
    if (kind == 1) PUT(0x41, 0xff, 0xc8 | reg);                                                        /* dec r32 */
    if (kind == 2) PUT(0x49, 0x83, 0xe8 | reg, 1);                                                     /* sub r, 1 */
    if (kind == 3) PUT(0x48, 0xff, 0x4d, in_memory);                                                   /* dec [] */
    if (kind == 4) PUT(0x4d, 0x8d, 0x40 | (5 + reg) << 3 | reg, 1, 0x49, 0x83, 0xf8 | reg, turns);     /* lea; cmp */
    land(put_jump(NOT_EQUAL), head);
    put_additions();
    while (breaks.count) land(breaks.jumps[--breaks.count], next);
}

static void put_choice(int depth, Breaks *breaks) {
    static const uint8_t CHANCES[] = {0, 1, 64, 127};
    put_chance(CHANCES[draw(sizeof CHANCES)]);
    uint8_t *const to_other = put_jump(draw(2) ? BELOW : NOT_BELOW);
    put_additions();
    if (!draw(3)) put_statements(depth, breaks);
    uint8_t *const to_end = draw(2) ? put_jump(ALWAYS) : NULL;
    land(to_other, next);
    put_additions();
    if (to_end) land(to_end, next);
}

static void put_statements(int depth, Breaks *breaks) {
    for (int count = 1 + draw(3); count > 0; count--) {
        const uint8_t kind = draw(8);
        if (kind < 3 && depth < DEEPEST) put_loop(depth);
        else if (kind == 3) put_call();
        else if (kind == 4 && breaks && breaks->count < MOST_BREAKS) {
            put_chance(draw(16));
            breaks->jumps[breaks->count++] = put_jump(BELOW);
        } else put_choice(depth, breaks);
    }
}
/* NOLINTEND(misc-no-recursion) */

/* Returns where it starts. */
static size_t put_program(void) {
    next = code;
    for (int i = 0; i < LEAVES; i++) {
        leaves[i] = next;
        put_additions();
        PUT(0xc3);
    }
    const uint8_t *const start = next;
    PUT(0x48, 0x39, 0xc0); /* cmp rax, rax */
    put_statements(0, NULL);
    PUT(0x48, 0xff, 0x4d, 0); /* dec [rbp] */
    land(put_jump(NOT_EQUAL), start);
    PUT(0xc3);
    return (size_t)(start - code);
}

/* As a library's code, as sealed code of a JIT's, or as code that stays writable. */
static uint8_t *map_program(long number) {
    char name[] = "code-XXXXXX";
    const int file = mkstemp(name);
    if (write(file, code, sizeof code) != sizeof code) abort();
    const int protection = PROT_READ | PROT_EXEC | (number % 3 ? PROT_WRITE : 0);
    uint8_t *const place = mmap(NULL, sizeof code, protection, MAP_PRIVATE | (number % 3 ? MAP_ANONYMOUS : 0), file, 0);
    if (number % 3) memcpy(place, code, sizeof code);
    if (number % 3 == 1) mprotect(place, sizeof code, PROT_READ | PROT_EXEC);
    close(file);
    unlink(name);
    return place;
}

static void on_timer(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    const greg_t *const registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const bool is_inside = (uint64_t)registers[REG_RIP] - (uint64_t)running < CODE_BYTES;
    if (is_inside && ((uint64_t)registers[REG_RSI] != SENTINEL || (uint64_t)registers[REG_R12] != SENTINEL)) abort();
}

/* Returns its FLOP. */
static uint64_t run(const uint8_t *start) {
    State state = {.turns = {TURNS}};
    for (int i = 0; i < LEAVES; i++) state.leaves[i] = running + (leaves[i] - code);
    uint64_t digest = 1;
    uint64_t flop = (uint64_t)start;
    __asm__ volatile("sub $128, %%rsp; push %%rbp; mov %%rdi, %%rbp; mov %%rsi, %%r12; mov %%rsi, %%rdx\n"
                     "xor %%r8d, %%r8d; xor %%r9d, %%r9d; xor %%r10d, %%r10d; pxor %%xmm0, %%xmm0\n"
                     "cvtsi2sd %%rbx, %%xmm1; call *%%rax; cvttsd2si %%xmm0, %%rax; pop %%rbp; add $128, %%rsp\n"
                     ".irp r, rdx, rsi, r8, r9, r10, r12; rol $7, %%rbx; add %%\\r, %%rbx; .endr"
                     : "+a"(flop), "+b"(digest)
                     : "D"(&state), "S"(SENTINEL)
                     : "rdx", "r8", "r9", "r10", "r12", "r13", "r14", "r15", "xmm0", "xmm1", "memory", "cc");
    printf("%016llx\n", (unsigned long long)digest);
    return flop;
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    seed = strtoull(arguments[1], NULL, 10);
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    uint64_t flop = 0;
    for (long program = strtol(arguments[2], NULL, 10); program > 0; program--) {
        const size_t start = put_program();
        running = map_program(program);
        flop += run(running + start);
    }
    printf("%llu\n", (unsigned long long)flop);
    return 0;
}
