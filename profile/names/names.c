#include "names.h"
#include "fortran.h"

#include <fnmatch.h>

/* The C++ runtime's demangler. Its header is for C++ alone. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);
/* libiberty's. Each system keeps its header in another place. */
char *rust_demangle(const char *symbol, int options);

/* What compilers add after a dot, for a part or a copy of a function. Other dots belong to the name, as in Go. */
static const char *const SUFFIXES[] = {
    /* Parts, and copies for some of the callers. */
    "cold", "part.[0-9]*", "isra.[0-9]*", "constprop.[0-9]*", "specialized.[0-9]*", "simdclone.[0-9]*",
    /* Names that are made unique or local. */
    "[0-9]*", "lto_priv.[0-9]*", "llvm.[0-9]*", "__uniq.[0-9]*", "localalias",
    /* Parallel regions. */
    "_omp_fn.[0-9]*", "_omp_cpyfn.[0-9]*", "_loopfn.[0-9]*", "omp_outlined*", ".omp_par", "DIR.OMP.*", "extracted",
    /* Copies for one kind of CPU, and what chooses among them. */
    "default", "resolver", "arch_*", "sse[2-4]", "sse4_[12]", "avx", "avx2", "avx512f",
    /* Go's assembly. */
    "abi0"};

static bool is_suffix(const char *text) {
    for (size_t i = 0; i < COUNT(SUFFIXES); i++) {
        char *const with_more = format("%s.*", SUFFIXES[i]);
        const bool fits = fnmatch(SUFFIXES[i], text, 0) == 0 || fnmatch(with_more, text, 0) == 0;
        release(with_more);
        if (fits) return true;
    }
    return false;
}

/* Without its version, such as @GLIBC_2.29, or any suffix. A symbol that starts with a dot names no parent. */
static const char *parent_symbol(const char *symbol) {
    if (*symbol == '.') return symbol;
    char *const parent = format("%.*s", (int)strcspn(symbol, "@"), symbol);
    char *dot = strchr(parent, '.');
    while (dot && !is_suffix(dot + 1)) dot = strchr(dot + 1, '.');
    if (dot) *dot = 0;
    return parent;
}

/* Takes over a demangler's result, which may be NULL. */
static const char *kept(char *demangled) {
    const char *const name = demangled ? copied(demangled) : NULL;
    free(demangled);
    return name;
}

static const char *rust_name(const char *symbol) {
#ifdef HAVE_LIBIBERTY
    return kept(rust_demangle(symbol, 0));
#else
    (void)symbol;
    return NULL;
#endif
}

static const char *cpp_name(const char *symbol) {
    if (!after(symbol, "_Z")) return NULL;
    return kept(__cxa_demangle(format("%.*s", (int)strcspn(symbol, "."), symbol), NULL, NULL, NULL));
}

/* Rust's older symbols are valid in C++ too, so Rust comes first. */
static const char *(*const DEMANGLERS[])(const char *symbol) = {rust_name, cpp_name, fortran_name};

const char *function_name(const char *symbol) {
    const char *const parent = parent_symbol(symbol);
    const char *name = NULL;
    for (size_t i = 0; i < COUNT(DEMANGLERS) && !name; i++) name = DEMANGLERS[i](parent);
    return printable(text_or(name, parent));
}

bool is_orphan_region(const char *symbol) { return after(symbol, ".omp") != NULL; }

/* A folder's name may hold spaces, so all goes from the word with the first slash to the last slash. */
const char *generated_name(const char *symbol) {
    const char *start = strchr(symbol, '/');
    if (!start) return printable(symbol);
    while (start > symbol && start[-1] != ' ') start--;
    return printable(format("%.*s%s", (int)(start - symbol), symbol, strrchr(symbol, '/') + 1));
}
