#include "fortran.h"
#include "../options.h"

#include <regex.h>

enum { GROUPS = 3 }; /* the whole symbol, its scopes and its procedure */

/* Fortran's own names are in lower case, so capitals and dots part the scopes in each group of a pattern. */
#define NAME "[a-z][a-z0-9_$]*"
static const char SCOPE_MARKS[] = ".MSF";
static const char *const FORMS[] = {
    "^__([a-z][a-z0-9_$.]*)_MOD_([a-z0-9_$]+)$", /* gfortran */
    "^([a-z][a-z0-9_$.]*)_mp_(" NAME ")_$",      /* ifx and ifort */
    "^([a-z][a-z0-9_$.]*)_MP_(" NAME ")_$",      /* the same, with -standard-semantics */
    "^_Q([MSF][MSFa-z0-9_$]*)P(" NAME ")$",      /* flang: modules, submodules and hosts, then the procedure */
};

/* A profile has thousands of symbols, so each form is compiled once. */
static const regex_t *compiled(size_t form) {
    static regex_t patterns[COUNT(FORMS)];
    static bool ready[COUNT(FORMS)];
    if (!ready[form]) ready[form] = regcomp(&patterns[form], FORMS[form], REG_EXTENDED) == 0;
    return ready[form] ? &patterns[form] : NULL;
}

static const char *scoped_name(const char *symbol, const regmatch_t groups[GROUPS]) {
    const char *name = NULL;
    for (size_t i = 1; i < GROUPS; i++) {
        char *rest = format("%.*s", (int)(groups[i].rm_eo - groups[i].rm_so), symbol + groups[i].rm_so);
        while (rest) {
            const char *const scope = strsep(&rest, SCOPE_MARKS);
            if (*scope) name = joined(name, "::", scope);
        }
    }
    return name;
}

const char *fortran_name(const char *symbol) {
    if (same(symbol, "_QQmain")) return "MAIN__"; /* as the other compilers call the main program */
    regmatch_t groups[GROUPS];
    for (size_t form = 0; form < COUNT(FORMS); form++) {
        const regex_t *const pattern = compiled(form);
        if (pattern && regexec(pattern, symbol, GROUPS, groups, 0) == 0) return scoped_name(symbol, groups);
    }
    return NULL;
}
