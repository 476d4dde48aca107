#include "functions.h"
#include "../names/names.h"

#include <inttypes.h>

enum { MOST_CALLERS = 8 }; /* to climb through in search of a name; calls may go round in a circle */

/* ---- Where functions start ---- */

static double executions(const Block *block) { return block->work.at[WORK_EXECUTIONS]; }

static Block *block_starting(const Code *code, uint64_t address) {
    Block *const *const block = block_at(code->blocks, address);
    return block && (*block)->start == address ? *block : NULL;
}

static void note_caller(Block *block, const Block *caller) {
    if (block && (!block->caller || executions(caller) > executions(block->caller))) block->caller = caller;
}

static void mark_edges(const Code *code) {
    FOR_EACH(Block *const, item, code->blocks) {
        const Block *const block = *item;
        Block *const next = block_starting(code, block->end);
        Block *const target = block_starting(code, block->target);
        const bool runs_on = block->ending == ENDS_PLAINLY || block->ending == ENDS_BRANCH;
        if (next && runs_on) next->is_reached = true;
        if (target && block->ending == ENDS_BRANCH) target->is_reached = true;
        if (target && block->ending == ENDS_CALL) target->is_called = true;
        if (block->ending == ENDS_CALL || (block->ending == ENDS_JUMP && block->target != block->start))
            note_caller(target, block);
        note_caller(block_starting(code, block->mentions), block);
    }
}

/* Symbols decide where there are any. Between them, calls and the unwinding tables do. */
static bool starts_stretch(const Module *module, const Block *block, const Block *first) {
    if (!first) return true;
    const Symbol *const symbol = symbol_at(module, block->start);
    const Symbol *const before = symbol_at(module, first->start);
    if (symbol || (before && before->size)) return symbol != before;
    return module->is_file && (block->is_called || (!block->is_reached && starts_frame(module, block->start)));
}

/* ---- Names ---- */

static Row *named_function(const Module *module, const Symbol *symbol, Table *functions) {
    const char *name = module->is_file ? function_name(symbol->name) : generated_name(symbol->name);
    const char *const file = symbol->has_namesake ? source_of_function(module, symbol->start).file : NULL;
    if (file) name = format("%s (%s)", name, file);
    else if (symbol->has_namesake) name = format("%s (+0x%" PRIx64 ")", name, symbol->start);
    Row *const row = find_row(functions, (Row){.name = name, .module = module, .address = symbol->start});
    /* A part that a compiler has split off has the function's own symbol and a suffix. */
    const Symbol *const earlier = symbol_at(module, row->address);
    if (earlier && strlen(symbol->name) < strlen(earlier->name)) row->address = symbol->start;
    return row;
}

static Row *function_at(const Module *module, uint64_t address, Table *functions) {
    const Symbol *const symbol = symbol_at(module, address);
    if (symbol) return named_function(module, symbol, functions);
    return find_row(functions, (Row){.name = module->name, .module = module});
}

/* Code with no symbol that lies between two blocks of one function is a part of it that the counted run passed by. */
Row *function_around(const Code *code, uint64_t address, Table *functions) {
    Block *const *const next = first_block_after(code->blocks, address);
    const bool is_inside = next && next > code->blocks.at && next[-1]->first == (*next)->first;
    return is_inside && !symbol_at(&code->module, address) ? (*next)->function
                                                           : function_at(&code->module, address, functions);
}

static bool has_own_name(const Symbol *symbol) { return symbol && !is_orphan_region(symbol->name); }

typedef struct {
    const Block *block;   /* the nearest that leads here from a function with a name, or NULL */
    const Symbol *symbol; /* that function */
    bool only_calls;      /* no step on the way merely took an address */
} Caller;

static Caller named_caller(const Module *module, const Block *first) {
    bool only_calls = true;
    for (int i = 0; first->caller && i < MOST_CALLERS; i++) {
        const Block *const block = first->caller;
        only_calls &= block->target == first->start;
        first = block->first;
        const Symbol *const symbol = symbol_at(module, first->start);
        if (has_own_name(symbol)) return (Caller){block, symbol, only_calls};
    }
    return (Caller){0};
}

/* "libblas+0x4a10, called by dgemm_" */
static const char *name_by_address(const Module *module, uint64_t address, Caller caller) {
    static const char *const SUFFIXES[] = {".cpython-", ".so"};
    char *const stem = format("%s", module->name);
    for (size_t i = 0; i < COUNT(SUFFIXES); i++)
        if (strstr(stem, SUFFIXES[i])) *strstr(stem, SUFFIXES[i]) = 0;
    const char *const name = format("%s+0x%" PRIx64, stem, address);
    if (!caller.block) return name;
    return format("%s, %s by %s", name, caller.only_calls ? "called" : "set up", function_name(caller.symbol->name));
}

static Row *function_of_stretch(const Module *module, const Block *first, Table *functions) {
    const Symbol *const symbol = symbol_at(module, first->start);
    if (has_own_name(symbol) || !module->elf) return function_at(module, first->start, functions);
    const Caller caller = named_caller(module, first);
    Row row = {.module = module, .address = first->start};
    if (!symbol) {
        row.name = name_by_address(module, first->start, caller);
        return find_row(functions, row);
    }
    /* A parallel region's parent is the function that hands it to the runtime, which may have been inlined. */
    if (!caller.block) return named_function(module, symbol, functions);
    const char *const parent = written_in(module, caller.block->end - 1);
    if (!parent || is_orphan_region(parent) || same(function_name(parent), function_name(caller.symbol->name)))
        return named_function(module, caller.symbol, functions);
    row.name = function_name(parent);
    return find_row(functions, row);
}

void find_functions(Code *code, Table *functions) {
    mark_edges(code);
    const Block *first = NULL;
    FOR_EACH(Block *const, block, code->blocks) {
        if (starts_stretch(&code->module, *block, first)) first = *block;
        (*block)->first = first;
    }
    FOR_EACH(Block *const, item, code->blocks) {
        Block *const block = *item;
        block->function = block == block->first ? function_of_stretch(&code->module, block, functions) //
                                                : block->first->function;
        add_to_row(block->function, block);
    }
}

static bool is_idle(const Row *function) {
    static const char RUNTIMES[] = "libgomp[.-]*|libomp[.-]*|libiomp5*|libnvomp*|libmpi[._]*|libmpich*|libopen-pal*|"
                                   "libopen-rte*|mca_*|libpmix*|libuc[cmpst][._]*|libfabric*|lib*-fi.so*|libpsm2*|"
                                   "libibverbs*|libmlx[45][.-]*|libhcoll*|libcxi.*|libcraymp*|libtbb.*";
    static const char WAITS[] = "sched_yield|gomp_*wait*|__kmp_*wait*|__kmp_*barrier*|blas_thread_server|"
                                "*set up by blas_thread_init|exec_blas_async_wait";
    const double least_flop_per_block = 0.5; /* of an MPI reduction, which is work; timeouts take far fewer */
    const Work *const work = &function->work;
    const bool computes = flop_in(work) > least_flop_per_block * work->at[WORK_EXECUTIONS];
    return !computes && (matches(function->module->name, RUNTIMES) || matches(function->name, WAITS));
}

void mark_idle(Rows functions) {
    FOR_EACH(Row *const, function, functions) (*function)->is_idle = is_idle(*function);
}
