/* Starts the library in a new program. It is counted if it can be, and otherwise runs natively and is only timed. */
#include "../count/host.h"
#include "../count/memory.h"
#include "../count/recorder.h"
#include "../count/system.h"
#include "actions.h"
#include "exits.h"
#include "gates.h"
#include "syscalls.h"

#include <cpuid.h>
#include <elf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma GCC visibility push(default)
/* Where the kernel left the arguments, the environment and the auxiliary vector. The loader sets it first of all. */
extern const uint64_t *__libc_stack_end;
/* A sanitizer keeps most addresses for itself, and its checks are no part of the program's work. */
extern const char __asan_init[] __attribute__((weak));
extern const char __tsan_init[] __attribute__((weak));
extern const char __msan_init[] __attribute__((weak));
extern const char __hwasan_init[] __attribute__((weak));
extern const char __lsan_do_leak_check[] __attribute__((weak));
/* What Zydis takes from the C library. */
extern const char their_memcpy[], their_memset[], their_strlen[];
#pragma GCC visibility pop
__asm__(".symver their_memcpy, memcpy@GLIBC_2.14\n"
        ".symver their_memset, memset@GLIBC_2.2.5\n"
        ".symver their_strlen, strlen@GLIBC_2.2.5");

static const char *const *variables;

static const char *variable(const char *name) { return variable_value(variables, name); }

static uint64_t auxiliary_value(uint64_t type) {
    const char *const *last = variables;
    while (*last) last++;
    while (!*last) last++; /* unsetenv() leaves more than one */
    for (const Elf64_auxv_t *entry = (const Elf64_auxv_t *)last; entry->a_type != AT_NULL; entry++)
        if (entry->a_type == type) return entry->a_un.a_val;
    return 0;
}

static bool has_terminal(void) {
    struct winsize size;
    return system_call(SYS_ioctl, STDIN_FILENO, TIOCGWINSZ, &size) == 0 ||
           system_call(SYS_ioctl, STDERR_FILENO, TIOCGWINSZ, &size) == 0;
}

static bool has_xsave(void) {
    unsigned unused;
    unsigned features;
    return __get_cpuid(1, &unused, &unused, &features, &unused) && features & bit_OSXSAVE;
}

static bool may_write_code(void) {
    if (!map_memory(0, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC, 0)) return false;
    unmap_last();
    return true;
}

/* Returns LOSSES if it can count. */
static Loss start_counting(void) {
    if (__asan_init || __tsan_init || __msan_init || __hwasan_init || __lsan_do_leak_check) return LOSS_SANITIZER;
    if (!has_xsave()) return LOSS_OLD_CPU;
    if (has_registered_rseq()) return LOSS_RSEQ;
    if (!may_write_code()) return LOSS_WRITABLE_CODE;
    const bool has_memory = start_arenas(auxiliary_value(AT_PHDR)) && start_blocks() && start_probes() &&
                            start_counts() && start_exits() && start_system_calls();
    if (has_memory) start_host(variable(CACHES_VARIABLE));
    return has_memory ? LOSSES : LOSS_MEMORY;
}

static Thread *first_thread(void) {
    const size_t ranges_before = ranges_mapped();
    Loss loss = start_counting();
    process.is_counted = loss == LOSSES;
    Thread *const thread = process.is_counted ? take_thread() : NULL;
    if (thread) return thread;
    process.is_counted = false;
    note_loss(loss == LOSSES ? LOSS_MEMORY : loss);
    while (ranges_mapped() > ranges_before) unmap_last();
    return NULL;
}

static bool is_in_program(const void *address) {
    const Elf64_Phdr *const segments = as_pointer(auxiliary_value(AT_PHDR));
    uint64_t bias = 0;
    for (const Elf64_Phdr *segment = segments; segment < segments + auxiliary_value(AT_PHNUM); segment++) {
        if (segment->p_type == PT_PHDR) bias = (uint64_t)segments - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (uint64_t)address - bias - segment->p_vaddr < segment->p_memsz) return true;
    }
    return false;
}

static bool decoder_needs_program(void) {
    return is_in_program(their_memcpy) || is_in_program(their_memset) || is_in_program(their_strlen) ||
           is_in_program((const void *)ZydisDecoderDecodeFull);
}

/* The program itself is relocated after this library. If it has its own copy of something that we need, the library
 * starts later: from its constructor, or as the first thread is made.
 *
 * A native process starts to be sampled later, in wrappers.c, when the C library has set up its own signals. */
Thread *start_library(bool is_relocating) {
    static bool has_started;
    if (has_started || !__libc_stack_end) return NULL;
    const uint64_t argument_count = *__libc_stack_end;
    variables = (const char *const *)__libc_stack_end + 1 + argument_count + 1;
    if (is_relocating && decoder_needs_program()) return NULL;
    has_started = true;
    const char *const folder = variable(FOLDER_VARIABLE);
    const char *const program = as_pointer(auxiliary_value(AT_EXECFN));
    if (!folder || !program || !use_folder(folder) || !start_mappings()) return NULL;
    keep_variables(variables);
    process.id = system_call(SYS_getpid);
    process.is_recorded = start_record(program, place_in_job(variable, has_terminal()));
    if (!process.is_recorded) return NULL;
    restart_checkpoints(NULL);
    Thread *const thread = variable(NATIVE_VARIABLE) ? NULL : first_thread();
    process.has_native_threads = !thread;
    if (!thread) return NULL;
    const uint64_t mask = block_signals();
    for (int number = 1; number <= LAST_SIGNAL; number++) adopt_action(number);
    begin_thread(thread);
    thread->signal_mask = mask & ~SIGNAL_BIT(SAMPLE_SIGNAL);
    thread->resume = lookup_for(thread);
    return thread;
}
