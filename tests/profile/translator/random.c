/* `random SEED PROGRAMS` runs random instructions, joined by every kind of branch, under a rain of timer signals, and
 * prints a digest of what each program leaves in registers, flags and memory. An instruction that faults adds the state
 * that its handler saw, and is overwritten with nops. The output must be the same under the translator as alone. */
#include <Zydis/Zydis.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

enum {
    CODE_BYTES = 1 << 16,
    DATA_BYTES = 1 << 14,
    LINE = 64,
    PIECES = 24,
    LONG_LOOP = 300000,
    REGISTERS = 16,
    RSP = 4
};
enum { NOP = 0x90, STATUS_FLAGS = 0x8c5 /* but AF, which nothing here reads */ };

typedef struct {
    uint8_t code[CODE_BYTES];
    uint8_t data[DATA_BYTES];
    uint8_t stack[DATA_BYTES];
    uint64_t turns;
    uint64_t caller_stack;
    uint64_t inner_turns;
} Space;

typedef struct {
    ZydisDecodedInstruction info;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

static Space *space;
static uint8_t *next;
static uint32_t undefined_flags;
static uint64_t state;
static uint64_t digest;
static sigjmp_buf after_fault;
static uint8_t *volatile faulted;

static uint64_t draw(uint64_t below) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 24) % below;
}

static void absorb(const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) digest = (digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
}

static bool decode(const uint8_t *bytes, Decoded *decoded) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(
        ZydisDecoderDecodeFull(&decoder, bytes, ZYDIS_MAX_INSTRUCTION_LENGTH, &decoded->info, decoded->operands));
}

static void put(const void *bytes, size_t count) { next = mempcpy(next, bytes, count); }
#define PUT(...) put((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

/* A displacement that ends its instruction. */
static void put_distance(const void *target) { put(&(int32_t){(int32_t)((const uint8_t *)target - next - 4)}, 4); }

static void put_move(unsigned reg, uint64_t value) {
    PUT((uint8_t)(0x48 | reg >> 3), (uint8_t)(0xb8 | (reg & 7)));
    put(&value, sizeof value);
}

static unsigned number_of(ZydisRegister reg) {
    return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg) - ZYDIS_REGISTER_RAX;
}

static bool is_harmless(const Decoded *decoded) {
    static const char KINDS[] =
        " ADOX_ADCX AES AVX AVX2 AVX2GATHER AVX512 BINARY BITBYTE BLEND BMI1 BMI2 BROADCAST CMOV COMPRESS"
        " CONVERT DATAXFER EXPAND GATHER KMASK LOGICAL LOGICAL_FP ROTATE SCATTER SEMAPHORE SETCC"
        " SHIFT SSE VFMA WIDENOP ";
    char kind[32];
    const ZydisDecodedInstruction *info = &decoded->info;
    snprintf(kind, sizeof kind, " %s ", ZydisCategoryGetString(info->meta.category));
    const char *name = ZydisMnemonicGetString(info->mnemonic);
    if (!strstr(KINDS, kind) || info->cpu_flags->tested & undefined_flags || info->address_width != 64) return false;
    if (strstr(name, "mxcsr") || strstr(name, "fx") || strncmp(name, "bt", 2) == 0) return false;
    for (unsigned i = 0; i < info->operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            (number_of(operand->reg.value) == RSP ||
             ZydisRegisterGetClass(operand->reg.value) == ZYDIS_REGCLASS_SEGMENT))
            return false;
        /* A wild gather must find nothing near, with the library or without. */
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB &&
            (uint64_t)space < UINT32_MAX)
            return false;
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
            (!operand->mem.base || operand->mem.base == operand->mem.index || number_of(operand->mem.base) == RSP ||
             operand->mem.segment > ZYDIS_REGISTER_DS))
            return false;
    }
    return true;
}

/* Makes a memory operand point into the data. */
static void aim(uint8_t *bytes, const Decoded *decoded, const ZydisDecodedOperandMem *memory) {
    const uint8_t *target = space->data + LINE * draw(DATA_BYTES / LINE - 1);
    const bool indexed = memory->index && memory->type != ZYDIS_MEMOP_TYPE_VSIB;
    const uint64_t index = indexed ? draw(LINE) : 0;
    if (memory->base == ZYDIS_REGISTER_RIP) {
        memcpy(bytes + decoded->info.raw.disp.offset, &(int32_t){(int32_t)(target - next - decoded->info.length)}, 4);
        return;
    }
    if (indexed) put_move(number_of(memory->index), index);
    put_move(number_of(memory->base), (uint64_t)target - (uint64_t)memory->disp.value - index * memory->scale);
}

static void put_random_instruction(void) {
    static const char *const STARTS[] = {"",         "\x48",     "\x4d",     "\x66",         "\x0f",
                                         "\x49\x0f", "\x66\x0f", "\xf2\x0f", "\x66\x0f\x38", "\xc5",
                                         "\xc4\xe2", "\xc4\x41", "\x62\xf1", "\x62\x52"};
    const char *start = STARTS[draw(sizeof STARTS / sizeof *STARTS)];
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    Decoded decoded;
    do {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)(i < strlen(start) ? (uint8_t)start[i] : draw(256));
        if (decode(bytes, &decoded) && decoded.info.raw.modrm.offset && !draw(6))
            bytes[decoded.info.raw.modrm.offset] = (uint8_t)(draw(8) << 3 | 5); /* RIP-relative */
    } while (!decode(bytes, &decoded) || !is_harmless(&decoded));
    for (unsigned i = 0; i < decoded.info.operand_count; i++)
        if (decoded.operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY) aim(bytes, &decoded, &decoded.operands[i].mem);
    put(bytes, decoded.info.length);
    undefined_flags |= decoded.info.cpu_flags->undefined & STATUS_FLAGS;
}

static void define_flags(void) {
    if (undefined_flags) PUT(0x48, 0x39, 0xd8); /* cmp rax, rbx */
    undefined_flags = 0;
}

/* Ends with the flags folded into RDX, so that none is lost unseen. */
static void put_straight_code(void) {
    for (uint64_t count = draw(3); count > 0; count--) put_random_instruction();
    define_flags();
    PUT(0x0f, (uint8_t)(0x90 | draw(16)), 0xc1, 0x48, 0x8d, 0x14, 0x51); /* setcc cl; lea rdx, [rcx + 2 rdx] */
}

/* Straight code that the short branch just written may skip. */
static void put_skipped_code(void) {
    uint8_t *start = next;
    put_straight_code();
    start[-1] = (uint8_t)(next - start);
}

static void put_loop_end(const uint64_t *turns, const uint8_t *start) {
    PUT(0x48, 0xff, 0x0d); /* dec [turns] */
    put_distance(turns);
    PUT(0x0f, 0x85); /* jnz */
    put_distance(start);
}

static void put_short_loop(void) {
    PUT(0xc6, 0x05); /* mov byte [inner_turns], from 1 to 9 */
    put_distance((uint8_t *)&space->inner_turns - 1);
    PUT((uint8_t)(1 + draw(9)));
    const uint8_t *start = next;
    put_straight_code();
    put_loop_end(&space->inner_turns, start);
}

static void put_piece(void) {
    const uint8_t reg = (uint8_t)draw(8);
    switch (draw(9)) {
    case 0: PUT((uint8_t)(0x70 | draw(16)), 0); break; /* jcc */
    case 1: PUT((uint8_t)(0xe0 | draw(4)), 0); break;  /* loop, jrcxz */
    case 2:
        PUT(0x4c, 0x8d, (uint8_t)(reg << 3 | 5), 3, 0, 0, 0, 0x41, 0xff, 0xe0 | reg, 0xeb, 0);
        return;                                           /* lea; jmp r */
    case 3: PUT(0xe8, 2, 0, 0, 0, 0xeb, 1, 0xc3); return; /* call; jmp; ret */
    case 4:
        PUT(0x50, 0x4c, 0x8d, 0x1d, 5, 0, 0, 0, 0x41, 0xff, 0xd3, 0xeb, 3, 0xc2, 8, 0);
        return;                                        /* call r11; ret 8 */
    case 5: PUT(0x48, 0x87, 0x54, 0x24, 0x80); return; /* xchg rdx, [rsp - 128]: the end of the red zone */
    case 6: put_short_loop(); return;
    default: put_straight_code(); return;
    }
    put_skipped_code();
}

static void put_program(void) {
    next = space->code;
    PUT(0x48, 0x89, 0x25); /* mov [caller_stack], rsp */
    put_distance(&space->caller_stack);
    for (unsigned reg = 0; reg < REGISTERS; reg++)
        put_move(reg, reg == RSP ? (uint64_t)&space->turns : draw(UINT64_MAX));
    undefined_flags = STATUS_FLAGS;
    define_flags();
    const uint8_t *loop = next;
    for (int i = 0; i < PIECES; i++) put_piece();
    put_loop_end(&space->turns, loop);
    for (uint8_t reg = 0; reg < 8; reg++) PUT(0x50 | reg, 0x41, 0x50 | reg); /* push each */
    PUT(0x48, 0x8b, 0x25);                                                   /* mov rsp, [caller_stack] */
    put_distance(&space->caller_stack);
    PUT(0xc3);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    absorb(&number, sizeof number);
    absorb(&info->si_addr, sizeof info->si_addr);
    absorb(registers, (REG_RIP + 1) * sizeof *registers);
    memcpy((void *)&faulted, &registers[REG_RIP], sizeof faulted);
    siglongjmp(after_fault, 1);
}

static void on_timer(int number) { (void)number; }

/* XSAVE's image of x87, SSE, AVX and AVX-512. */
enum { VECTOR_PARTS = 0xe7, XMM_AT = 160, XMM_BYTES = 256, PRESENT_AT = 512, AVX_AT = 576, VECTOR_BYTES = 2688 };
static _Alignas(LINE) uint8_t vectors[VECTOR_BYTES];

/* Small 64-bit numbers, so that many gathers stay in the data. */
static void fill(uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i += sizeof(uint64_t))
        memcpy(bytes + i, &(uint64_t){draw(2) ? draw(8) : ~draw(8)}, sizeof(uint64_t));
}

static void run(uint64_t turns) {
    uint32_t supported;
    __asm__("xgetbv" : "=a"(supported) : "c"(0) : "rdx");
    memset(vectors, 0, sizeof vectors);
    __asm__ volatile("xsave %0" : "+m"(vectors) : "a"(2), "d"(0));
    vectors[PRESENT_AT] = (uint8_t)(supported & VECTOR_PARTS & ~1U);
    fill(vectors + XMM_AT, XMM_BYTES);
    fill(vectors + AVX_AT, VECTOR_BYTES - AVX_AT);
    space->turns = turns;
    __asm__ volatile("sub $128, %%rsp; push %%rbp; push %%rsi; xrstor (%%rsi); call *%%rdi; pop %%rsi; pop %%rbp\n"
                     "mov %3, %%eax; xor %%edx, %%edx; xsave (%%rsi); emms; add $128, %%rsp"
                     : "+D"((uint8_t *){space->code}), "+a"((uint64_t){VECTOR_PARTS}), "+d"((uint64_t){0})
                     : "i"(VECTOR_PARTS), "S"(vectors)
                     : "rbx", "rcx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "memory", "cc");
    absorb(vectors + XMM_AT, XMM_BYTES);
}

static void protect(int protection) {
    if (mprotect(space->code, CODE_BYTES, protection) != 0) abort();
}

/* The code is sealed before it runs, or stays writable. */
static void try_program(bool sealed, uint64_t turns) {
    protect(PROT_READ | PROT_WRITE | (sealed ? 0 : PROT_EXEC));
    put_program();
    fill(space->data, DATA_BYTES);
    if (sigsetjmp(after_fault, 1)) {
        Decoded decoded;
        if (sealed) protect(PROT_READ | PROT_WRITE);
        if (!decode(faulted, &decoded)) abort();
        memset(faulted, NOP, decoded.info.length);
    }
    if (sealed) protect(PROT_READ | PROT_EXEC);
    run(turns);
    absorb(space->data, sizeof space->data + sizeof space->stack);
}

static Space *map_space(uint64_t address) {
    void *wanted;
    memcpy(&wanted, &address, sizeof wanted);
    if (mmap(wanted, sizeof *space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != wanted) abort();
    return wanted;
}

int main(int count, char **arguments) {
    static char signal_stack[1 << 17];
    if (count != 3) return 2;
    state = strtoull(arguments[1], NULL, 10);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    const int faults[] = {SIGILL, SIGSEGV, SIGBUS, SIGFPE};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigaction(faults[i], &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_ONSTACK | SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    /* Linked low, this program has the first within reach of its code cache, and the second far from any. */
    Space *const spaces[] = {map_space(0x30000000), map_space(0x200000000000)};
    for (long program = strtol(arguments[2], NULL, 10); program > 0; program--) {
        space = spaces[draw(2)];
        const bool sealed = draw(2);
        try_program(sealed, draw(16) ? 3 : LONG_LOOP);
        printf("%016llx\n", (unsigned long long)digest);
    }
    return 0;
}
